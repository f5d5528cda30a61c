"""Putting together an order that is spread over several clauses, as in "Action: kill. Target: Ann. Bob does it."""

from dataclasses import replace
from itertools import pairwise

from threadmod.mafia.orders import cues, figures, remarks
from threadmod.mafia.orders.clauses import MARK, Named
from threadmod.mafia.orders.statements import Says, Sender, Statement
from threadmod.reading.names import Found


def joined(statements: list[Statement], sender: Sender) -> list[Statement]:
    statements = [replace(each, targets=list(each.targets)) for each in statements]
    _set_signature_aside(statements, sender)
    _set_lists_aside(statements)
    _set_reads_aside(statements)
    _promote_figure(statements, sender)
    _promote_bold_names(statements)
    _resolve_pronouns(statements)
    _mark_revisions(statements)
    _carry_conditions(statements)
    statements = _with_targets(statements)
    statements = _without_idle_verbs(statements, sender)
    _assign_performers(statements, sender)
    return statements


def _orders(statements: list[Statement]) -> list[Statement]:
    return [each for each in statements if each.says is Says.ORDER]


def _set_aside(statement: Statement) -> None:
    statement.says, statement.targets, statement.doubt, statement.listed = Says.TALK, [], "", True


def _set_lists_aside(statements: list[Statement]) -> None:
    """Bare names are no order where they go on a list of names, or stand under a heading such as "Town reads:"."""
    for before, each in pairwise(statements):
        words = before.clause.words
        is_same_sentence = before.clause.sentence == each.clause.sentence
        is_heading = words.endswith(":") and remarks.READS.search(words) and not before.clause.verbs
        runs_on = is_same_sentence and MARK.fullmatch(words[-1]) and remarks.BARE_NAMES.fullmatch(each.clause.words)
        is_next_line = before.listed and not is_same_sentence and remarks.BARE_NAMES.fullmatch(each.clause.words)
        is_item = (each.bare and not each.clause.bold) or each.clause.words.isdigit()
        if before.says is Says.TALK and is_item and (is_heading or runs_on or is_next_line):
            _set_aside(each)


def _set_reads_aside(statements: list[Statement]) -> None:
    """ "Ann - town" is an opinion, if an order in so many words comes after it."""
    for at, (each, remark) in enumerate(pairwise(statements)):
        is_remarked_on = remark.says is Says.TALK and remark.clause.sentence == each.clause.sentence
        is_overruled = any(later.abilities and later.targets for later in _orders(statements[at + 1 :]))
        if each.bare and is_remarked_on and is_overruled and remarks.BARE_NAMES.fullmatch(each.clause.words):
            _set_aside(each)


def _set_signature_aside(statements: list[Statement], sender: Sender) -> None:
    """The sender's own name is no target where it introduces or signs a PM that is whole without it."""
    for each in statements:
        if not each.bare or [_who(name) for name in each.targets] != [sender.slot]:
            continue
        others = [other for other in statements if other is not each]
        stands_apart = each.clause.words.endswith(" here") or (
            each is statements[-1]
            and remarks.SIGNATURE.fullmatch(each.clause.words)
            and all(other.clause.sentence != each.clause.sentence for other in others)
            and not any(cues.REVISION.search(other.clause.words) for other in others)
            and not any(ability.self_target for ability in sender.abilities)
        )
        if stands_apart and any(other.says is Says.PASS or other.targets for other in others):
            _set_aside(each)


def _promote_figure(statements: list[Statement], sender: Sender) -> None:
    """A figure of speech is the order if the PM holds no other and names nobody else.

    It is too weak to replace an earlier order, or to order a day action, which cannot be taken back.
    """
    if sender.by_day or sender.standing:
        return
    allies = {sender.slot, *sender.partners}
    named = {_who(name): name for each in statements for name in each.clause.names if _who(name) not in allies}
    for each in statements:
        clause = each.clause
        is_open = each.says is Says.TALK and not (clause.asks or clause.conditional)
        ability = figures.ability_in(clause, sender.abilities) if is_open else None
        rest = [other for other in statements if other is not each]
        is_alone = ability and all(other.says is Says.TALK and figures.is_harmless(other.clause) for other in rest)
        is_plain_whom = all(_who(name) in named for name in clause.names or clause.cast)
        if ability and is_alone and is_plain_whom and ability.targets == len(named):
            each.says, each.abilities, each.targets = Says.ORDER, (ability,), list(named.values())


def _promote_bold_names(statements: list[Statement]) -> None:
    """With no order in so many words, a name that alone is in bold is the target."""
    if any(each.says is Says.PASS or (each.says is Says.ORDER and each.targets) for each in statements):
        return
    for each in statements:
        clause = each.clause
        bold = [name for name in clause.names if name.bold]
        cued = any(cue.search(clause.words) for cue in (cues.NEGATOR, cues.BYGONE, cues.HEDGE, cues.LATER))
        if each.says is Says.TALK and bold and not (cued or clause.asks or clause.conditional):
            each.says, each.targets, each.bare = Says.ORDER, bold, True


def _resolve_pronouns(statements: list[Statement]) -> None:
    """ "Shoot him" is clear only if one player has been named."""
    earlier: dict[object, Named] = {}
    for each in statements:
        unused = [name for name in each.clause.names if name not in each.targets and name is not each.performer]
        if each.pronoun:
            earlier |= {_who(name): name for name in unused}
            each.targets = [*earlier.values(), *each.targets]
            wanted = max((ability.targets for ability in each.abilities), default=1)
            if len(each.targets) != wanted and each.says is Says.ORDER:
                each.doubt = each.doubt or "does not make clear whom it means"
        earlier |= {_who(name): name for name in each.clause.names if name is not each.performer}


def _who(named: Named) -> object:
    return named.match.slot if isinstance(named.match, Found) else named.match


def _mark_revisions(statements: list[Statement]) -> None:
    signalled = False
    for each in statements:
        words = each.clause.words
        for verb in reversed([verb for verb in each.clause.verbs if verb.sense.abilities]):
            words = f"{words[: verb.start]}_{words[verb.end :]}"
        signalled = signalled or bool(cues.REVISION.search(words))
        each.revises = signalled
        if each.says is Says.PASS or (each.says is Says.ORDER and each.targets):
            signalled = False


def _carry_conditions(statements: list[Statement]) -> None:
    """ "Shoot Ann. Unless she claims." A condition with no order of its own hangs on the order before it."""
    for number, each in enumerate(statements):
        clause = each.clause
        sentence = [other for other in statements if other.clause.sentence == clause.sentence]
        is_proviso = clause.conditional and not clause.asks and cues.PROVISO.match(clause.words)
        if is_proviso and all(other.says is Says.TALK for other in sentence):
            for order in _orders(statements[:number])[-1:]:
                order.doubt = "is conditional"


def _with_targets(statements: list[Statement]) -> list[Statement]:
    """Give an order that is short of targets the names that come next, or that came just before."""
    kept: list[Statement] = []
    for each in statements:
        last = next(reversed(_orders(kept)), None)
        if last and each.says is Says.ORDER and _completes(last, each):
            last.abilities = last.abilities or each.abilities
            last.targets += each.targets
            last.doubt = last.doubt or each.doubt
            last.performer = last.performer or each.performer
            last.clause = replace(last.clause, bold=last.clause.bold or each.clause.bold)
            last.bare, last.parts = last.bare and each.bare, (*last.parts, each.clause)
        else:
            kept.append(each)
    return kept


def _completes(last: Statement, following: Statement) -> bool:
    if following.abilities:
        return bool(last.targets) and not (last.abilities or following.targets or following.doubt)
    if last.doubt and not last.targets:
        return False
    is_short = any(len(last.targets) < ability.targets for ability in last.abilities)
    return is_short and bool(following.targets) and not (last.targets and following.revises)


def _without_idle_verbs(statements: list[Statement], sender: Sender) -> list[Statement]:
    """A verb with no target, beside a whole order, is a heading or a remark, or says how the order is to be done."""
    whole = [each for each in _orders(statements) if each.targets]
    passes = [each for each in statements if each.says is Says.PASS]
    for each in _orders(statements):
        abilities = each.abilities or sender.abilities
        if each.targets or each.pronoun or (each.abilities and any(ability.targets == 0 for ability in abilities)):
            continue
        variants = [ability for ability in each.abilities if ability.variant_of]
        varied = [order for order in whole for a in order.abilities if any(v.variant_of == a.name for v in variants)]
        if varied:
            varied[-1].abilities, varied[-1].doubt = tuple(variants), varied[-1].doubt or each.doubt
            each.says = Says.TALK
        elif _is_remark(each, whole, passes, sender):
            each.says = Says.TALK
    return statements


def _is_remark(idle: Statement, whole: list[Statement], passes: list[Statement], sender: Sender) -> bool:
    if not idle.abilities and any(ability.targets == 0 for ability in sender.abilities):
        is_sole = len(sender.abilities) == 1 and not passes
        return not (is_sole and (cues.YES.match(idle.clause.words) or cues.USES.search(idle.clause.words)))
    if not idle.abilities:
        return bool(whole or passes) or not (idle.doubt or cues.USES.search(idle.clause.words))
    named = {ability.variant_of or ability.name for each in whole for ability in each.abilities or sender.abilities}
    is_covered = any(ability.name in named for ability in idle.abilities)
    return is_covered or bool(passes) or (bool(whole) and idle.clause.words.count(" ") > 3)


def _assign_performers(statements: list[Statement], sender: Sender) -> None:
    team_orders = [
        each
        for each in _orders(statements)
        if each.targets and any(ability.team for ability in each.abilities or sender.abilities)
    ]
    team_passes = [each for each in statements if each.says is Says.PASS and any(a.team for a in each.abilities)]
    for each in statements:
        if each.says is Says.PERFORMER and not team_orders:
            each.says, each.doubt = Says.ORDER, "says who acts, but not on whom"
        elif each.says is Says.PERFORMER:
            for order in team_orders:
                order.performer, order.doubt = each.performer, order.doubt or each.doubt
                if not order.abilities or any(ability.variant_of for ability in each.abilities):
                    order.abilities = each.abilities or order.abilities
        elif each.says is Says.TALK and _may_name_performer(each, sender):
            for order in team_orders or team_passes:
                is_named = order.performer or any(cues.I_PERFORM.search(other.clause.words) for other in statements)
                order.doubt = order.doubt or ("" if is_named else "may be naming a partner to perform it")


def _may_name_performer(statement: Statement, sender: Sender) -> bool:
    clause = statement.clause
    partners = [name for name in clause.names if isinstance(name.match, Found) and name.match.slot in sender.partners]
    if sender.partners and len(clause.cast) > 1 and cues.SOMEONE_PERFORMS.search(clause.words):
        return True
    signs = (cues.AGREES.search, cues.REASON.match, remarks.DEALS_WITH.match)
    is_remark = any(sign(clause.words) for sign in signs) or len(clause.names) > 1
    is_left_open = cues.UNNAMED.search(clause.words) and cues.PERFORMS.search(clause.words) and sender.partners
    return bool(partners or is_left_open) and not is_remark
