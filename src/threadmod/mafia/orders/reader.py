"""From a free-text PM to orders. The sender's abilities say what they can mean, and the rest is asked about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, permutations, product

from threadmod.engine import Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders import cues, remarks
from threadmod.mafia.orders.accounting import Account
from threadmod.mafia.orders.clauses import Named, clauses_of
from threadmod.mafia.orders.joining import joined
from threadmod.mafia.orders.statements import Says, Sender, Statement, statement_of
from threadmod.mafia.orders.verbs import lexicon
from threadmod.reading.names import Found
from threadmod.reading.text import Span, Style, Text

__all__ = ["MAX_CHARACTERS", "MAX_NAMES", "Reading", "Sender", "read_orders"]

MAX_CHARACTERS = 4000  # Of the author's own words.
MAX_NAMES = 60
MAX_CLAUSES = 250
_MOST_GUESSES = 6
_PLAIN_ORDER = 8  # In a chat, a post of more words than this is talk unless it is bold or addressed to the moderator.


@dataclass(frozen=True)
class Reading:
    """With a `doubt`, nothing in the PM is carried out until the moderator has ruled."""

    orders: tuple[Order, ...] = ()
    passes: tuple[Ability, ...] = ()
    withdrawn: tuple[Order, ...] = ()  # "Don't shoot Ann": these are dropped if they stand.
    foreign: bool = False  # It orders something that the sender has no ability for.
    asks: bool = False  # It holds a question for the moderator.
    doubt: str = ""  # Completes "The PM ...".
    guesses: tuple[Order, ...] = ()  # What a doubtful PM, or talk in a chat, may have meant.
    idles: bool = False  # Its pass names no action, so it does not speak for the sender's team.
    nickname: str = ""  # A name as written that is all the doubt is about.


class _UnclearError(Exception):
    def __init__(self, why: str, nickname: str = "") -> None:
        self.why = why
        self.nickname = nickname


def read_orders(text: Text, sender: Sender, *, subject: str = "", chat: bool = False) -> Reading:
    """With `chat`, the text is a post in a team's private topic, where only a clear order is one."""
    if text.refused or len(text.said) > MAX_CHARACTERS:
        bold = Text(tuple(Span(f"{run}\n", Style.BOLD) for run in text.without(Style.QUOTE).runs(Style.BOLD)))
        if chat and not text.refused and len(bold.said) <= MAX_CHARACTERS:
            return read_orders(bold, sender, chat=True)
        why = text.refused or f"it is over {MAX_CHARACTERS:,} characters long"
        return Reading(doubt=f"was not read, because {why}")
    statements = _statements(text, sender)
    if statements and len(statements[0].clause.cast) > MAX_NAMES:
        return Reading() if chat else Reading(doubt=f"was not read, because it has over {MAX_NAMES} names")
    if len(statements) > MAX_CLAUSES:
        return Reading() if chat else Reading(doubt=f"was not read, because it has over {MAX_CLAUSES} clauses")
    if chat:
        return _read_chat(text, statements, sender)
    is_reply = subject.lower().startswith(("re:", "fw"))
    headed = [] if is_reply else _statements(_plain(subject[:200]), sender)
    headed = [each for each in headed if each.says in (Says.ORDER, Says.PASS) and not each.doubt]
    if not any(each.says not in (Says.TALK, Says.PERFORMER) for each in statements):
        statements = [each for each in headed if each.targets or each.abilities or each.says is Says.PASS] + statements
    quoted = Text(tuple(Span(span.text, Style.NONE) for span in text.spans if span.style & Style.QUOTE))
    context = headed + (_statements(quoted, sender) if 0 < len(quoted.plain) < 200 else [])
    hinted = tuple(dict.fromkeys(ability for each in context for ability in each.abilities))
    reading = _read(statements, replace(sender, likeliest=hinted or sender.likeliest), text)
    if reading.orders and not sender.by_day and not is_reply and sender.means_another_phase(subject[:200].lower()):
        return Reading(doubt="has another night in its subject", guesses=reading.orders, asks=reading.asks)
    return reading


def _plain(words: str) -> Text:
    return Text((Span(words, Style.NONE),))


def _statements(text: Text, sender: Sender) -> list[Statement]:
    clauses = clauses_of(text, lexicon(sender.abilities), sender.names, sender.living)
    return [statement_of(clause, sender) for clause in clauses]


def _read_chat(text: Text, statements: list[Statement], sender: Sender) -> Reading:
    if any(each.clause.bold and each.says is not Says.TALK and not each.bare for each in statements):
        bold_sentences = {each.clause.sentence for each in statements if each.clause.bold}
        return _read([each for each in statements if each.clause.sentence in bold_sentences], sender, text)
    reading = _read(statements, sender, text)
    words = " ".join(each.clause.words for each in statements)
    is_terse = len(words.split()) <= _PLAIN_ORDER and all(
        each.says is not Says.TALK and not each.bare and not cues.PROPOSAL.search(each.clause.words)
        for each in statements
    )
    if cues.TO_MODERATOR.search(words) or (is_terse and not reading.doubt and not reading.foreign):
        return reading
    has_verb = any(each.says is Says.ORDER and each.abilities for each in statements)
    return Reading(guesses=(reading.orders or reading.guesses) if has_verb else ())


def _read(statements: list[Statement], sender: Sender, text: Text) -> Reading:
    asks = any(each.clause.asks for each in statements)
    foreign = any(each.says is Says.FOREIGN for each in statements)
    if not sender.abilities:
        tries = any(
            each.says is Says.ORDER and each.targets and not each.bare and not each.doubt for each in statements
        )
        return Reading(foreign=foreign or tries, asks=asks)
    meant = joined(statements, sender)
    plan = _Plan(sender)
    try:
        for statement in _that_count(meant):
            plan.take(statement)
        if not (plan.orders or plan.passes or plan.withdrawn or foreign):
            _check_nothing_is_meant(meant, sender, text)
        elif why := plan.account(meant).doubt():
            raise _UnclearError(why)
    except _UnclearError as unclear:
        return Reading(doubt=unclear.why, guesses=_guesses(meant, sender), nickname=unclear.nickname, asks=asks)
    idles = any(each.says is Says.PASS and not each.abilities for each in meant)
    return Reading(tuple(plan.orders), tuple(plan.passes), tuple(plan.withdrawn), foreign, asks, idles=idles)


def _that_count(statements: list[Statement]) -> list[Statement]:
    """Bold beats musing, and a firm order beats the doubts and rules questions around it."""
    said = [each for each in statements if each.says in (Says.ORDER, Says.PASS, Says.RETRACTION, Says.REFUSAL)]
    firm = [each for each in said if not each.doubt and each.says in (Says.ORDER, Says.PASS)]
    bold = [each for each in firm if each.clause.bold]
    counted: list[Statement] = []
    for each in said:
        is_settled = any(other in counted for other in bold or firm)
        if each.doubt:
            is_idle = not each.targets and (each.doubt == "is a question" or each.says is not Says.ORDER)
            is_overruled = bold or any(not other.bare or other.clause.sentence > each.clause.sentence for other in firm)
            is_musing = is_overruled and not is_settled and each.doubt != "is conditional"
            is_aside = bold and each.clause.asks and not each.clause.bold
            if not (is_musing or is_aside or (is_idle and (firm or each.clause.asks))):
                raise _UnclearError(each.doubt)
        elif (
            not bold
            or (is_settled and (each.revises or not each.bare))
            or each.clause.bold
            or _is_another_action(each, bold)
        ):
            counted.append(each)
    return counted


def _is_another_action(statement: Statement, bold: list[Statement]) -> bool:
    taken = [ability for each in bold for ability in each.abilities]
    if not statement.abilities or not all(each.abilities for each in bold):
        return False
    return not any(_overlap(ability, other) for ability in statement.abilities for other in taken)


def _overlap(one: Ability, other: Ability) -> bool:
    return one == other or (one.team and other.team) or (one.variant_of or one.name) == (other.variant_of or other.name)


@dataclass
class _Plan:
    """What the PM has asked for so far."""

    sender: Sender
    orders: list[Order] = field(default_factory=list)
    passes: list[Ability] = field(default_factory=list)
    withdrawn: list[Order] = field(default_factory=list)
    sources: dict[Order | Ability, Statement] = field(default_factory=dict)  # Where each order and pass came from.
    replacing: list[Statement] = field(default_factory=list)

    def take(self, statement: Statement) -> None:
        before: list[Order | Ability] = [*self.orders, *self.passes]
        self._apply(statement)
        after: list[Order | Ability] = [*self.orders, *self.passes]
        self.sources |= {each: statement for each in after if each not in before}
        if any(each not in after for each in before):
            self.replacing.append(statement)

    def account(self, statements: list[Statement]) -> Account:
        given: list[Order | Ability] = [*self.orders, *self.passes]
        standing = [self.sources[each] for each in given]
        return Account(self.sender, statements, standing, self.replacing, self.orders, self.passes)

    def _apply(self, statement: Statement) -> None:
        if statement.says is Says.ORDER:
            for action in _each_action(statement):
                self._order(action)
        elif statement.says is Says.REFUSAL:
            refused = _possible(statement.abilities or self.sender.abilities, statement.targets, self.sender.slot)
            self.withdrawn += refused
            self.orders = [order for order in self.orders if order not in refused]
        elif statement.says is Says.RETRACTION:
            self._pass([self.orders[-1].ability] if self.orders else self.sender.abilities)
        else:
            abilities = statement.abilities or self.sender.abilities
            if not statement.revises and any(order.ability in abilities for order in self.orders):
                raise _UnclearError("both gives an order and passes")
            self._pass(abilities)

    def _pass(self, abilities: Sequence[Ability]) -> None:
        names = {ability.name for ability in abilities}
        passed = [each for each in self.sender.abilities if each in abilities or each.variant_of in names]
        self.orders = [order for order in self.orders if order.ability not in passed]
        self.passes += [ability for ability in passed if ability not in self.passes]

    def _order(self, statement: Statement) -> None:
        ability = self._ability(statement)
        actor = _slot(statement.performer) if statement.performer and ability.team else self.sender.slot
        targets = tuple(map(_slot, statement.targets)) if ability.targets else ()
        if len(set(targets)) == ability.targets < len(targets) and ability.per_phase == 1:
            targets = tuple(dict.fromkeys(targets))
        size = ability.targets or 1
        if len(targets) < ability.targets or len(targets) % size or len(targets) > size * ability.per_phase:
            raise _UnclearError(f"names {'too few' if len(targets) < size else 'too many'} players")
        orders = [Order(actor, ability, targets[at : at + size]) for at in range(0, len(targets) or 1, size)]
        if ability.per_phase > 1 and len(orders) == 1 and cues.TWICE.search(statement.clause.words):
            orders *= 2
        rivals = [order for order in self.orders if _overlap(order.ability, ability)]
        if len(rivals) + len(orders) > ability.per_phase or (rivals and statement.revises):
            if statement.bare and [each.targets for each in rivals] == [targets]:
                return
            if not statement.revises and not all(_same_aim(order, orders[0]) for order in rivals):
                raise _UnclearError("gives more than one order for the same action")
            if not statement.revises and rivals[0].ability.variant_of and not ability.variant_of:
                return
            self.orders = [order for order in self.orders if order not in rivals]
        elif statement.bare and not statement.revises and ability in self.passes and not self.withdrawn:
            raise _UnclearError("both names a player and passes")
        self.orders += orders
        self.passes = [each for each in self.passes if each != ability]

    def _ability(self, statement: Statement) -> Ability:
        count = len(statement.targets)
        ordinary = [each for each in self.sender.abilities if not each.variant_of]
        latest = ([order.ability for order in self.orders[-1:]] or self.sender.standing) if statement.revises else []
        for abilities in [statement.abilities] if statement.abilities else [latest, self.sender.likeliest, ordinary]:
            fitting = [each for each in abilities if each.targets == count]
            if len(fitting) == 1 or (len(abilities) == 1 and (statement.abilities or len(ordinary) == 1)):
                return (fitting or abilities)[0]
        raise _UnclearError("does not say which action it means")


def _each_action(statement: Statement) -> list[Statement]:
    """ "Block and kill Ann" is two orders."""
    words, verbs = statement.clause.words, [verb for verb in statement.clause.verbs if verb.sense.abilities]
    is_series = all(words[one.end : other.start].strip() in ("and", "&", "+") for one, other in pairwise(verbs))
    is_plain = tuple(verb.sense.abilities for verb in verbs) == tuple((each,) for each in statement.abilities)
    if len(verbs) < 2 or not (is_series and is_plain) or any(each.variant_of for each in statement.abilities):
        return [statement]
    return [replace(statement, abilities=(ability,)) for ability in statement.abilities]


def _same_aim(one: Order, other: Order) -> bool:
    return one.targets == other.targets and one.actor == other.actor


def _slot(named: Named) -> Slot:
    if isinstance(named.match, Found) and named.match.sure:
        return named.match.slot
    raise _UnclearError(f'has a name, "{named.written}", that is not clearly one player', named.written)


def _check_nothing_is_meant(statements: list[Statement], sender: Sender, text: Text) -> None:
    """A PM that gave no order is passed over only if it names nobody, and is a question or a pleasantry."""
    if any(each.clause.names for each in statements):
        raise _UnclearError("names a player, but gives no clear order")
    if any(verb.sense.abilities and not each.clause.asks for each in statements for verb in each.clause.verbs):
        raise _UnclearError("speaks of an action, but gives no clear order")
    written = text.said.strip(" .!")
    if len(written.split()) <= 2 and not cues.PLEASANTRY.search(written.lower()) and written:
        raise _UnclearError("may be a name, but is not clearly one player's", written)
    told = [each.clause for each in statements if not each.clause.asks]
    said = " ".join(clause.words for clause in told)
    if sender.standing and (remarks.SECOND_THOUGHT.search(said) or remarks.is_negated(said)):
        raise _UnclearError("may take back or change an earlier order")
    if remarks.AS_EVER.search(said) or any(
        each.verbs and not remarks.ORDER_TO_COME.search(each.words) for each in told
    ):
        raise _UnclearError("may be an order, but not a clear one")
    is_awaited = sender.likeliest and not (sender.standing or sender.by_day or remarks.ORDER_TO_COME.search(said))
    if is_awaited and said and not cues.PLEASANTRY.search(said) and not any(each.clause.asks for each in statements):
        raise _UnclearError("gives no clear order")


def _candidates(named: Named) -> tuple[Slot, ...]:
    return (named.match.slot,) if isinstance(named.match, Found) else named.match.candidates


def _possible(abilities: Iterable[Ability], targets: Sequence[Named], actor: Slot) -> list[Order]:
    return [
        Order(actor, ability, slots)
        for ability in abilities
        if ability.targets == len(targets)
        for slots in islice(product(*map(_candidates, targets)), _MOST_GUESSES)
    ]


def _guesses(statements: list[Statement], sender: Sender) -> tuple[Order, ...]:
    """The orders that the moderator is offered, the likeliest first."""
    meant = [each for each in statements if each.says is Says.ORDER]
    named = [name for each in meant for name in each.targets] + [n for each in statements for n in each.clause.names]
    slots = [slot for slot in dict.fromkeys(s for name in named for s in _candidates(name)) if slot in sender.living]
    abilities = [ability for each in meant for ability in each.abilities]
    performers = [slot for each in meant if each.performer for slot in _candidates(each.performer)]
    guesses = (
        Order(performers[0] if performers and ability.team else sender.slot, ability, targets)
        for ability in dict.fromkeys(abilities or (each for each in sender.abilities if not each.variant_of))
        for targets in islice(permutations(slots, ability.targets), _MOST_GUESSES)
    )
    return tuple(islice(guesses, _MOST_GUESSES))
