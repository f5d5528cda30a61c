"""The last check on a PM: its orders are carried out only if all the rest of it is accounted for.

A clause that names a player or an action, or holds a negation, a second thought, a condition or a time, must be part
of an order or a known kind of harmless remark. Whatever the reader does not understand thus becomes a question.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders import cues, figures, remarks
from threadmod.mafia.orders.clauses import MARK, Clause, Named
from threadmod.mafia.orders.statements import Says, Sender, Statement
from threadmod.mafia.orders.verbs import lexicon
from threadmod.reading.names import Found

_ANOTHER_TIME = "may be meant for another time"
_TAKEN_BACK = "may take back or change its order"
_NOT_THE_TARGET = "may not mean the player it names as the target"
_STRAY_PARTNER = "may be naming a partner to perform it"
_UNCLEAR_ACTION = "speaks of an action, but gives no clear order for it"
_STRAY_NAME = "names another player, and it is not clear why"


@dataclass(frozen=True)
class Account:
    sender: Sender
    statements: Sequence[Statement]  # The whole PM.
    standing: Sequence[Statement]  # Those whose order or pass was not replaced by a later one.
    replacing: Sequence[Statement]  # Those that replaced an earlier one.
    orders: Sequence[Order]
    passes: Sequence[Ability]

    def doubt(self) -> str:
        """Why the PM cannot be taken as read, or nothing. It completes "The PM ..."."""
        has_begun = False
        for at, statement in enumerate(self.statements):
            if statement in self.standing or statement.says is Says.PERFORMER:
                why = self._in_order(statement, follows_one=has_begun)
                has_begun = has_begun or statement in self.standing
            else:
                following = next((each for each in self.statements[at:] if each in self.standing), None)
                why = self._in_remark(statement, is_after=has_begun and following not in self.replacing)
            if why:
                return why
        return ""

    # An order must say nothing besides itself and its reason.

    def _in_order(self, statement: Statement, *, follows_one: bool) -> str:
        is_new = not any(each.abilities == statement.abilities for each in self.standing if each is not statement)
        if follows_one and statement.revises and statement not in self.replacing and is_new and self.orders:
            return "may mean one action in place of another"
        for clause in (statement.clause, *statement.parts):
            words = remarks.MAY_CHANGE.sub("", remarks.AS_BEFORE.sub("", clause.words))
            if self.sender.means_another_phase(words) or remarks.OTHER_TIME.search(words):
                return _ANOTHER_TIME
            if remarks.NOT_FINAL.search(words) and self.orders:
                return "may not be final"
            is_literal = statement.says is Says.ORDER and not figures.ability_in(clause, statement.abilities)
            if is_literal and (why := self._beside_order(statement, clause)):
                return why
        return ""

    def _beside_order(self, statement: Statement, clause: Clause) -> str:
        words = clause.words
        targets = [mark for mark in MARK.finditer(words) if _is_among(clause.named(mark[0]), statement.targets)]
        verb = next((verb for verb in clause.verbs if verb.sense.abilities), next(iter(clause.verbs), None))
        end = max([*(mark.end() for mark in targets), verb.end if verb else 0])
        reason = remarks.EXPLAINS.search(words, end)
        order, rest = words[: reason.start() if reason else None], remarks.MAY_CHANGE.sub("", words[end:])
        if remarks.AWAITS.search(order) or (remarks.LATER_ON.search(words) and "tonight" not in order):
            return _ANOTHER_TIME
        if verb and remarks.HEARSAY.search(cues.FRESH_START.split(words[: verb.start])[-1]):
            return "speaks of an action without clearly ordering it"
        is_a_read = verb is None and remarks.DESCRIBES.search(words) and remarks.READS.search(words)
        if not statement.abilities and (is_a_read or remarks.FOR_THE_DAY.search(words)):
            return "names a player, but gives no clear order"
        is_object = verb and targets and verb.end <= targets[0].start() and not remarks.FINDS_OUT.search(words)
        if any(remarks.POSSESSES.match(words, mark.start()) for mark in targets if verb and verb.end <= mark.start()):
            return _NOT_THE_TARGET
        if is_object and remarks.DESCRIBES.match(words, targets[-1].start()) and words[targets[-1].end()] == " ":
            return _NOT_THE_TARGET
        afterthoughts = {each[0] for each in remarks.SECOND_THOUGHT.finditer(rest)} - {"instead", "rather", "actually"}
        if afterthoughts - {words[each.start : each.end] for each in clause.verbs if each.end <= end}:
            return _TAKEN_BACK
        for negation in remarks.NEGATION.finditer(remarks.HARMLESS_NO.sub(lambda no: " " * len(no[0]), order), end):
            if not MARK.search(order, negation.end()) and not any(v.start > negation.start() for v in clause.verbs):
                return _TAKEN_BACK
        partners = [name for name in map(clause.named, MARK.findall(order)) if self._is_idle_partner(name)]
        if partners and not cues.AGREES.search(order):
            return _STRAY_PARTNER
        others = [mark for mark in MARK.finditer(order) if not self._is_expected(clause.named(mark[0]))]
        return _STRAY_NAME if any(not cues.SET_ASIDE.search(order[: mark.start()]) for mark in others) else ""

    # A remark must be of a kind that leaves the orders alone.

    def _in_remark(self, statement: Statement, *, is_after: bool) -> str:
        """Before an order, most musing is settled by it. After one, anything might undo it."""
        clause = statement.clause
        words = remarks.OUTCOME.sub("", remarks.MAY_CHANGE.sub("", clause.words))
        if remarks.NOT_FINAL.search(words) and self.orders and not clause.asks:
            return "may not be final"
        if clause.conditional and not self._is_idle_condition(clause):
            return "is conditional"
        if remarks.QUOTES.search(words) and self._precedes_an_order(statement):
            return "may be repeating someone else's words"
        if self._sets_another_time(statement, words):
            return _ANOTHER_TIME
        if is_after and self._may_undo(statement, words):
            return _TAKEN_BACK
        if self._is_background(statement):
            return _UNCLEAR_ACTION if self._runs_into_an_order(clause) else ""
        may_perform = cues.PERFORMS.search(words) or statement.says is Says.ORDER or _own_verbs(clause)
        if may_perform and self.orders and any(map(self._is_idle_partner, clause.names)):
            return _STRAY_PARTNER
        if self._may_order_more(statement, is_after=is_after):
            return _UNCLEAR_ACTION
        strays = [name for name in clause.names if not self._is_expected(name)]
        is_opinion = _is_opinion(statement) and not figures.ability_in(clause, self.sender.abilities)
        if strays and not is_opinion and (is_after or not self._is_settled_by_orders(statement)):
            return _STRAY_NAME
        return ""

    def _precedes_an_order(self, statement: Statement) -> bool:
        return any(one is statement and other in self.standing for one, other in pairwise(self.statements))

    def _is_idle_condition(self, clause: Clause) -> bool:
        """As in "If I die, she's scum", a question about the rules, or a plan for another night."""
        sentence = [each for each in self.statements if each.clause.sentence == clause.sentence]
        words = " ".join(each.clause.words for each in sentence)
        is_later = remarks.LATER_ON.search(words) or self.sender.means_another_phase(words)
        strays = [name for each in sentence for name in each.clause.names if not self._is_expected(name)]
        if clause.asks or (is_later and strays and len(sentence) == 1 and "tonight" not in words):
            return True
        rest = remarks.OUTCOME.sub("", words)
        if not rest.strip(" :") and words.startswith("if"):
            return False  # Its consequence is in another sentence, and may be the order.
        has_verb = any(
            verb.sense.abilities and not verb.sense.loose for verb in lexicon(self.sender.abilities).find(rest)
        )
        is_talk = not has_verb and all(each.says is Says.TALK for each in sentence)
        is_talk = is_talk and not (cues.PASS.search(rest) or remarks.INSTRUCTS.match(rest))
        is_outcome = not (cues.CONDITION.search(rest) or remarks.CHOOSING.search(rest))
        return is_talk and (is_outcome or bool(remarks.THEN_BY_DAY.search(words)))

    def _sets_another_time(self, statement: Statement, words: str) -> bool:
        """A time with no subject of its own, such as "For tomorrow:", must be the order's."""
        clause = statement.clause
        is_a_plan = cues.HEDGE.search(words) or cues.FRESH_START.match(words)  # "Not yet. Maybe N3."
        if not self.orders and (is_a_plan or not self.sender.means_another_phase(words)):
            return False
        if clause.asks or remarks.OWN_PLANS.search(words) or remarks.OF_OTHERS.search(MARK.sub("", words)):
            return False
        has_subject = clause.names or any(each not in self._ordered() for each in _own_verbs(clause))
        if remarks.LATER_ON.search(words) or self.sender.means_another_phase(words):
            is_of_target = clause.names and all(map(self._is_expected, clause.names)) and _own_verbs(clause)
            return bool(is_of_target) or not (has_subject or cues.BYGONE.search(remarks.OTHER_TIME.sub("", words)))
        is_beside = any(each.clause.sentence == clause.sentence for each in self.standing)
        is_bare = len(words.split()) <= 4 and not (has_subject or remarks.is_negated(words))
        is_heading = is_bare and remarks.OTHER_TIME.search(remarks.AS_BEFORE.sub("", words))
        return bool((is_heading and (is_beside or words.endswith(":"))) or (is_beside and remarks.AWAITS.match(words)))

    def _may_undo(self, statement: Statement, words: str) -> bool:
        clause = statement.clause
        if remarks.RULES_OUT.match(words) and not any(map(self._is_expected, clause.names)):
            return False
        is_lethal = any("kill" in order.ability.effects for order in self.orders)
        is_spared = is_lethal and remarks.SPARED.search(words) and any(map(self._is_expected, clause.names))
        if is_spared or (self.orders and _qualifies_what_went_before(words)):
            return True
        if statement.says is Says.REFUSAL or (statement.says is Says.PASS and not statement.doubt and not self.orders):
            return False
        if statement.says in (Says.PASS, Says.RETRACTION) and not clause.asks:
            return not statement.abilities or any(each in self._ordered() for each in statement.abilities)
        is_of_others = remarks.OF_OTHERS.search(words)
        thoughts = [each[0] for each in remarks.SECOND_THOUGHT.finditer(words) if not self._names_own_action(each[0])]
        if thoughts and not (is_of_others and set(thoughts) <= {"only"}):
            return True
        if not remarks.is_negated(words) or not self.orders or clause.asks or cues.REASON.match(words):
            return False
        verbs = _own_verbs(clause)
        if verbs and not remarks.OF_OTHERS.search(words[: clause.verbs[0].start]):
            return any(each in self._ordered() for each in verbs)
        if not is_lethal and remarks.FEARS_FOR.search(words):
            return False
        return not (cues.PLAINLY.search(words) or _is_about_someone(words) or _is_about_the_game(words))

    def _is_background(self, statement: Statement) -> bool:
        """A reason, the past, another night's plan, or someone ruled out."""
        words = statement.clause.words
        if statement.says in (Says.REFUSAL, Says.FOREIGN) or cues.REASON.match(words) or remarks.CONCEDES.match(words):
            return True
        is_elsewhen = (
            cues.BYGONE.search(words) or remarks.LATER_ON.search(words) or self.sender.means_another_phase(words)
        )
        return bool(is_elsewhen and "tonight" not in words) or statement.clause.imagined

    def _runs_into_an_order(self, clause: Clause) -> bool:
        """As in "Swap them because they look like power roles and kill Ann"."""
        return bool(cues.REASON.match(clause.words)) and any(
            clause.words.endswith(" and ", 0, verb.start) and MARK.search(clause.words, verb.end)
            for verb in clause.verbs
            if set(verb.sense.abilities) - set(self._ordered())
        )

    def _may_order_more(self, statement: Statement, *, is_after: bool) -> bool:
        clause = statement.clause
        verbs = _own_verbs(clause)
        if not verbs or (clause.asks and not statement.targets):
            return False
        lead_in = clause.words[: clause.verbs[0].start]
        if (
            remarks.OF_OTHERS.search(MARK.sub("", lead_in))
            or remarks.NEGATION.search(lead_in)
            or cues.PASS.search(clause.words)
        ):
            return False
        if any(each not in (*self._ordered(), *self.passes) for each in verbs):
            return True
        return is_after and not all(map(self._is_expected, clause.names))

    def _is_settled_by_orders(self, statement: Statement) -> bool:
        """Musing on a name is settled by what follows, unless it could be the target of an action left unused."""
        unused = [each for each in self.sender.abilities if each not in self._ordered() and not each.variant_of]
        is_plain = all(not each.bare or each.clause.bold or each.revises for each in self.standing)
        clause = statement.clause
        weighs_the_target = cues.HEDGE.search(clause.words) and any(map(self._is_expected, clause.names))
        return statement.says is Says.ORDER or (bool(is_plain or weighs_the_target) and not unused)

    def _ordered(self) -> list[Ability]:
        names = {name for order in self.orders for name in (order.ability.name, order.ability.variant_of)}
        return [ability for ability in self.sender.abilities if ability.name in names]

    def _names_own_action(self, word: str) -> bool:
        return any(word == ability.name.lower() for ability in self.sender.abilities)

    def _is_idle_partner(self, named: Named) -> bool:
        involved = {slot for order in self.orders for slot in (order.actor, *order.targets)}
        return isinstance(named.match, Found) and named.match.slot in set(self.sender.partners) - involved

    def _is_expected(self, named: Named) -> bool:
        """A target, the sender, or a partner."""
        expected = {self.sender.slot, *self.sender.partners, *(s for order in self.orders for s in order.targets)}
        return isinstance(named.match, Found) and named.match.slot in expected


def _is_among(named: Named, targets: Sequence[Named]) -> bool:
    return any(named is target for target in targets)


def _own_verbs(clause: Clause) -> list[Ability]:
    return [ability for verb in clause.verbs if not verb.sense.loose for ability in verb.sense.abilities]


def _qualifies_what_went_before(words: str) -> bool:
    """With no subject of their own, "maybe" and "but not in lylo" can only be about the order."""
    return bool(cues.HEDGE.fullmatch(words) or remarks.QUALIFIES.match(remarks.HARMLESS_NO.sub("", words)))


def _is_about_someone(words: str) -> bool:
    """ "She never votes" is, and "not her" is not."""
    subject, negation = remarks.OF_OTHERS.search(words), remarks.NEGATION.search(words)
    return bool(subject and negation and subject.start() < negation.start())


def _is_about_the_game(words: str) -> bool:
    """ "No way that claim is real" has a topic of its own, whereas "I can't risk it" can only mean the order."""
    has_topic = remarks.READS.search(words) or remarks.GAME_TALK.search(words)
    return bool(has_topic) and not remarks.QUALMS.search(words)


def _is_opinion(statement: Statement) -> bool:
    """It says what a player is or did, and not that they are to be chosen."""
    words = statement.clause.words
    if statement.listed or cues.ADDRESSED.search(words):
        return True
    signs = (remarks.DESCRIBES, remarks.DEALS_WITH, remarks.READS, remarks.HARMLESS_NO)
    is_remark = any(sign.search(words) for sign in signs)
    return statement.says is Says.TALK and is_remark and not remarks.CHOOSING.search(words)
