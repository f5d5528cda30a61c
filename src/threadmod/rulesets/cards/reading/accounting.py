"""Accounting for the rest of a PM: its orders are carried out only if nothing around them could change them."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from threadmod.mafia.orders import cues, remarks
from threadmod.rulesets.cards.orders import Buy, Give, Order, Theft, Use
from threadmod.rulesets.cards.reading.statements import ADDITIONS, REASONS, REVISIONS, Splitter, Statement, is_strange
from threadmod.rulesets.cards.reading.tokens import Token, in_words

ANOTHER_TIME = "may be meant for another phase"
_SECOND_THOUGHTS = "has second thoughts after an order"
_IN_RIDDLES = "describes what it means instead of naming it"
_BREAKS = (",", ";", ":", "(", ")", "so", *REASONS)
_THINGS = ("card", "pack", "player", "unclear")
_PURPOSE = re.compile(r"\b(?:to|and (?:see|hope|pray))\b.*")
_ALL_BUT = cues.any_of("(?:any|every)(?:one|body|thing) (?:but|other than|apart from); all but; except; besides")
_IN_RETURN = cues.any_of(f"for (?:his|her|their|{cues.NAME}s) card")
_THEIR_CARD = re.compile(
    rf"(?<={cues.NAME})s (?=(?:card|visitor|target|action|power|reflexive|auto|flaw|board|hand|xp)s?\b)"
)
_OF_THEM = re.compile(rf"{cues.NAME} (?:can|will|gave|sent|took|stole|needs)\b")
_KEEPS = cues.any_of("keep\\w*; sav(?:e|ing); stays?; hold(?:ing)? on ?to; card (?:is|are|seems|looks|sucks)")
_OF_MEANS = cues.any_of("\\d*xp; afford; board; cards")
_ANY_CARD = cues.any_of("whatever; whichever; any; anything; best; something")
_JUST_NO = re.compile(r"\W*(?:(?:actually|wait|oh) )?(?:no|nah|nope|not)\W*")


@dataclass(frozen=True)
class _Clause:
    sentence: int
    tokens: Sequence[Token]
    statement: Statement | None  # The order or cancellation that it is part of.

    @property
    def words(self) -> str:
        return remarks.MAY_CHANGE.sub("", cues.COURTESY.sub("", in_words(self.tokens)))


@dataclass(frozen=True, kw_only=True)
class Account:
    split: Splitter
    orders: Sequence[Order]
    held: Collection[str]
    read_otherwise: Collection[int]  # Sentences that were understood without a statement, such as "make it Bob".
    corrections: Collection[int]  # Those of them that changed an order.
    means_another_phase: Callable[[str], bool]

    def doubt(self) -> str:
        """Completes "The PM ...". Empty if all is accounted for."""
        clauses = list(self._clauses())
        for place, clause in enumerate(clauses):
            if clause.statement:
                why = self._of_an_order(clause, clause.statement)
            else:
                why = self._of_a_change(clause, clauses[:place], clauses[place + 1 :]) or self._of_a_remark(clause)
            if why:
                return why
        if any(self._plays_an_unnamed_card(each) for each in self.split.statements):
            return _IN_RIDDLES
        return "names a pack twice, and may not mean two" if self._repeats_a_pack() else ""

    def _plays_an_unnamed_card(self, statement: Statement) -> bool:
        is_a_play = statement.verb == "play" and not statement.is_talk and not statement.cards()
        return is_a_play and bool(_ANY_CARD.search(in_words(statement.tokens)))

    def _repeats_a_pack(self) -> bool:
        tokens = [token for sentence in self.split.sentences for token in sentence]
        places = [place for place, token in enumerate(tokens) if self.orders.count(Buy(token.pack)) > 1]
        return any(
            tokens[first].pack == tokens[second].pack
            and (ADDITIONS | {"and", "+", "&", "second", "more"}).isdisjoint(each.word for each in tokens[first:second])
            for first, second in pairwise(places)
        )

    def _clauses(self) -> Iterator[_Clause]:
        meant = [statement for statement in self.split.statements if not statement.is_talk]
        owners = {token.start: each for each in meant for token in each.tokens if token.kind in _THINGS}
        for number, sentence in enumerate(self.split.sentences):
            runs: list[list[Token]] = [[]]
            for token in sentence:
                is_stray = token.kind in _THINGS and token.start not in owners
                follows_an_order = any(each.start in owners for each in runs[-1])
                if token.word in _BREAKS or (is_stray and follows_an_order):
                    runs.append([])
                runs[-1].append(token)
            for run in runs:
                yield _Clause(number, run, next((owners[each.start] for each in run if each.start in owners), None))

    def _is_elsewhen(self, words: str) -> bool:
        return self.means_another_phase(words) or bool(remarks.LATER_ON.search(words))

    def _of_an_order(self, clause: _Clause, statement: Statement) -> str:
        last = max(place for place, token in enumerate(clause.tokens) if token.kind in _THINGS)
        before, after = in_words(clause.tokens[: last + 1]), _PURPOSE.sub("", in_words(clause.tokens[last + 1 :]))
        words = remarks.AS_BEFORE.sub(
            "", cues.COURTESY.sub("", in_words(clause.tokens[: last + 1 + len(after.split())]))
        )
        if self._is_elsewhen(words) or (statement.verb != "play" and remarks.OTHER_TIME.search(words)):
            return ANOTHER_TIME
        if remarks.AWAITS.search(words) or (statement.verb == "give" and _IN_RETURN.search(words)):
            return "has a condition"
        if _ALL_BUT.search(before) or self._aims_in_riddles(statement, words) or self._is_left_unaimed(clause):
            return _IN_RIDDLES
        return _SECOND_THOUGHTS if cues.RETRACTION.search(after) else ""

    def _aims_in_riddles(self, statement: Statement, words: str) -> bool:
        """ "Whoever voted for Bob" and "Bob's friend" are not Bob."""
        if not statement.has_player() or any(isinstance(order, Use) and order.aim for order in self.orders):
            return False
        lead = re.split(cues.NAME, words)[0].replace("random", "")
        return bool(cues.UNNAMED.search(lead) or remarks.POSSESSES.search(_THEIR_CARD.sub(" ", words)))

    def _is_left_unaimed(self, clause: _Clause) -> bool:
        """An action that names nobody is for its target card to aim, unless other words were meant to."""
        unaimed = {use.card for use in self.orders if isinstance(use, Use) and use.target is None and not use.aim}
        cards = [token.card for token in clause.tokens if token.card and token.card.effect != "hide"]
        return any(card.name in unaimed for card in cards) and any(map(is_strange, clause.tokens))

    def _of_a_change(self, clause: _Clause, earlier: Sequence[_Clause], later: Sequence[_Clause]) -> str:
        """A change of mind is followed only where it opens a sentence that gives the new order."""
        words = clause.words
        if remarks.NOT_FINAL.search(words):
            return "may not be final"
        is_a_change = remarks.SECOND_THOUGHT.search(words) or cues.RETRACTION.search(words) or _JUST_NO.fullmatch(words)
        if not is_a_change or _OF_MEANS.search(words) or clause.sentence in self.corrections:
            return ""
        ordered = [each for each in earlier if each.statement]
        revises = any(token.word in REVISIONS for token in self.split.sentences[clause.sentence])
        gives_another = any(each.statement and each.sentence == clause.sentence for each in later)
        if not ordered or (revises and gives_another and ordered[-1].sentence != clause.sentence):
            return ""
        return _SECOND_THOUGHTS

    def _of_a_remark(self, clause: _Clause) -> str:
        words = clause.words
        untimed = remarks.NIGHT_NUMBER.sub("", remarks.LATER_ON.sub("", words))
        is_bare = set(re.findall(r"[a-z]+", untimed)) <= cues.FILLER | {"actions", "orders"}
        if is_bare and self._is_elsewhen(words):  # A heading: "For Night 2:".
            return ANOTHER_TIME
        acts = any(isinstance(order, Use) for order in self.orders)
        if remarks.AS_EVER.search(words) and not (acts or _OF_MEANS.search(words)):
            return "refers to an earlier order"
        has_a_name = re.search(cues.NAME, words)
        if clause.sentence in self.read_otherwise:
            could_correct = has_a_name and is_bare and any(isinstance(order, Give | Theft) for order in self.orders)
            return "names a player without saying what for" if could_correct else ""
        if self._is_aside(clause):
            return ""
        is_an_opinion = any(each.search(words) for each in (remarks.DESCRIBES, remarks.READS, _OF_THEM, cues.ADDRESSED))
        is_a_choice = remarks.CHOOSING.search(re.sub(r"\btoo (?=\w)", "", words))
        if has_a_name and (is_a_choice or not (is_an_opinion or remarks.HARMLESS_NO.search(words))):
            return "names a player without saying what for"
        names_their_card = any(token.card and token.card.name in self.held for token in clause.tokens)
        if names_their_card and not (has_a_name or _KEEPS.search(words) or remarks.OF_OTHERS.search(words)):
            return "names one of their cards without a clear order"
        return ""

    def _is_aside(self, clause: _Clause) -> bool:
        """A reason, the past, a plan for someone else, or a question, which the moderator is shown."""
        asks = any("?" in token.word for token in self.split.sentences[clause.sentence])
        is_a_reason = any(token.word in REASONS for token in clause.tokens)
        others = {token.slot for token in clause.tokens} - {use.target for use in self.orders if isinstance(use, Use)}
        is_a_plan = others - {None} and remarks.LATER_ON.search(clause.words) and "tonight" not in clause.words
        return bool(asks or is_a_reason or is_a_plan or cues.BYGONE.search(clause.words))
