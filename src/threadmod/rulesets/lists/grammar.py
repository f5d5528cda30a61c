"""What a PM can hand in: ranked lists under their headings, sheeping, and changes to an earlier list.

A misread list plays a whole game wrongly, so unread words that could say how it runs are asked about.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from threadmod.engine import Phase, Slot
from threadmod.orders import Grammar, Match, Slots, Token, UnclearError, Vocabulary, in_order, naming, sentences
from threadmod.orders.lexicons import everyday
from threadmod.orders.tokens import data, plain
from threadmod.rulesets.lists.edits import edited
from threadmod.rulesets.lists.rankings import completed
from threadmod.rulesets.lists.rows import ListedPlayers, RowFinder
from threadmod.rulesets.lists.sections import (
    SHORT,
    SUSPECTS,
    Note,
    Ranking,
    Section,
    Writer,
    is_a_note,
    opens_a_line,
    sectioned,
)
from threadmod.rulesets.lists.state import ListTown

# In a remark beside a name, "Ann follows Bob" is no order.
_VERBS = everyday(data("vocabulary.toml", __package__)["verbs"], verbs=True)
_OF_A_LIST = ("list", "order", "first", "two", "rest", "name", "them", "from")


class ListOrders(Grammar[Any]):
    """Gives each `Ranking`. `by_moderator` words are taken as they stand, whatever the player has sent before."""

    vocabulary = Vocabulary.load(__package__)
    longest = 8000
    checks_reasons = True

    def __init__(
        self, phase: Phase[ListTown, Any], slot: Slot, action: str | None, subject: str, *, by_moderator: bool
    ) -> None:
        self._town, self._roster, self._slot, self._action = phase.state, phase.roster, slot, action
        self._seat, self._living = phase.state.seats[slot], phase.state.living()
        self._writer = Writer(slot, self._living, action, self._seat.shepherd is not None, by_moderator)
        self.plan = phase.plan
        self.nouns = {"player": ListedPlayers(phase.names, self._living, slot), "verb": _VERBS}
        self._sections: list[Section] = []
        self._edited: dict[str, list[Slot]] = {}
        titles = [match for match in super().match(self.tokenise(plain(subject))) if is_a_note(match)]
        self._subject = [replace(match, tokens=()) for match in titles if not is_a_note(match, "copy")]

    def describe(self, order: Any) -> str:
        names = ", ".join(map(self._roster.name, order.slots))
        return f"{order.kind.capitalize()}: {names}" if names else "Stop sheeping"

    def clash(self, earlier: Any, later: Any) -> bool:
        return bool(earlier.kind == later.kind and bool(earlier.slots) == bool(later.slots))

    def build(self, name: str, slots: Slots) -> Sequence[Any] | None:
        named, words = (*slots.all("heading"), *slots.all("owner")), [token.word for token in slots.tokens]
        kinds = tuple(self._action or "elimination" if kind == "action" else kind for kind in named)
        if any("player" in each.senses and not (each.nouns or each.senses["player"].sure) for each in slots.tokens):
            return None
        match name:
            case "move" if slots.all("way") and not slots.says("up to"):
                return None
            case "move" | "swap" | "turn":
                return self._edit(name, slots, kinds)
            case "heading" if words[-1] == "\n" and not opens_a_line(slots.tokens[0], self.tokens):
                return None
            case "plain":
                return []
            case "unsheep":
                return [Ranking("sheep", ())]
            case "sheep" if slots["player"] == self._slot:
                raise UnclearError("sheeps its own sender")
            case "sheep":
                return [Ranking("sheep", (slots["player"],))]
            case "both":
                return [Note("heading", ("elimination", *filter(None, [self._action])))]
            case "backup":
                return [Note("heading", ("backup",))] if kinds in ((), ("backup",)) else None
            case "direction":
                lead = words[: slots.tokens.index(slots.token("pole"))]
                degree = next((word for word in lead if word in ("most", "least")), "")
                turns = (slots["pole"] == "town") + (degree == "least") + slots.says("bottom", "last")
                return [Note(name, is_turned=turns % 2 == 1)]
        is_turned = name == "copy" and slots.says("reverse", "reversed", "backwards", "flipped", "inverted")
        return [Note(name, kinds, is_turned)]

    def _edit(self, name: str, slots: Slots, kinds: Sequence[str]) -> list[Ranking]:
        own = "elimination" if self._seat.shepherd is None else "backup"
        sent = {own: self._seat.ranking, self._action or "": self._town.action_list(self._slot) if self._action else []}
        meant = [own if kind in SUSPECTS else kind for kind in kinds] or list(sent)
        readings = []
        for kind in filter(sent.get, meant):
            whole = completed(sent[kind], self._slot, self._living) if kind == own else sent[kind]
            before = [each for each in whole if each != self._slot or each in sent[kind]]
            if after := edited(self._edited.get(kind, before), name, slots):
                readings.append([Ranking(kind, tuple(after))])
        if len(readings) != 1:
            raise UnclearError("changes a list, but not clearly one that they have sent", *readings)
        self._edited[readings[0][0].kind] = list(readings[0][0].slots)
        return readings[0]

    def match(self, tokens: Sequence[Token]) -> Iterable[Match[Any]]:
        self.tokens, self._edited = tokens, {}
        found = list(super().match(tokens))
        rows = list(RowFinder(tokens, {token for match in found for token in match.tokens}, self._slot).rows())
        remarks = {token for row in rows for entry in row.entries for token in entry.remark}
        found = [each for each in found if each.tokens[0] not in remarks or is_a_note(each, "direction")]
        sections = sectioned(rows, list(filter(is_a_note, found)), self._subject, tokens)
        self._sections = [Section(row, notes, self._writer) for row, notes in sections]
        others = [match for match in found if not is_a_note(match)]
        is_sheep = any(order.kind == "sheep" and order.slots for match in others for order in match.orders)
        edits = [match for match in others if match.orders and match.orders[0].kind != "sheep"]
        matches = [match for match in others if match not in edits]
        if edits:  # Each has built on the one before.
            orders = list({match.orders[0].kind: match.orders[0] for match in edits}.values())
            doubt = "gives a list and a change to one" if self._sections else max(match.doubt for match in edits)
            matches.append(Match(orders, [token for match in edits for token in match.tokens], doubt, edits[-1].others))
        matches += [section.match(tokens, self._sections, is_sheep=is_sheep) for section in self._sections]
        used = {*remarks, *(token for match in matches for token in match.tokens)}
        signatures = (each for each in naming(tokens, "player") if each.value("player") == self._slot)
        matches += [Match((), [each]) for each in signatures if self._sections and each not in used]
        # In a remark beside a name, "probably" is said of the player and not of the list.
        asides = self.vocabulary.cues.phrases(in_order(remarks), None)
        matches += [Match((), each.tokens) for each in asides if each.of("hedge")]
        return sorted(matches, key=lambda match: match.tokens[0].index)

    # The last look.

    def check(self, orders: Sequence[Any], unread: Sequence[Token]) -> None:
        remarks = {token for section in self._sections for entry in section.row.entries for token in entry.remark}
        listed_slots = {self._slot, *(slot for order in orders for slot in order.slots)}
        first = self._sections[0].row.tokens[0].index if self._sections else len(self.tokens)
        sheeps = max((t.index for t in self.tokens if t.value("verb") == "sheeping" and t not in unread), default=0)
        for words in sentences(unread):
            is_why = words[-1].index < sheeps and not self._sections and not naming(words, "player")[1:]
            if is_why or not (orders or self.told(words) or naming(words, "player")):
                continue
            prose = [token for token in words if token not in remarks]
            set_off = (token for token in words if token in prose or self.tokens[token.index - 1].is_mark)
            named = {self._town.seats[token.value("player")].role for token in naming(words, "player")}
            is_a_premise = words[-1].index < first or named == {self._seat.role}  # Or it is about a partner.
            is_a_premise &= {each.kind for each in orders} == {self._action}
            if not is_a_premise and any(t.value("player") not in listed_slots for t in naming(set_off, "player")):
                raise UnclearError("speaks of a player, but not as part of a list")
            may_sheep = not (orders and self.told(words)) or naming(prose, "player")
            if may_sheep and any(token.value("verb") == "sheeping" for token in prose):
                raise UnclearError("may mean to sheep someone")
            follows = words[0].index > first and bool(self.told(words))
            if _may_bear_on_order(words, prose, orders, follows=follows) or (orders and self._may_be_part(prose)):
                raise UnclearError("has words that may bear on a list", *self._guesses())
        if not self._writer.is_moderator:
            self._check_against_earlier_lists(orders)

    def _guesses(self) -> Iterator[Sequence[Any]]:
        if len(self._sections) == 1:
            match = self._sections[0].match(self.tokens, self._sections)
            yield from (match.orders, *match.others)

    def _may_be_part(self, words: Sequence[Token]) -> bool:
        """Words against a row may be its heading ("Clears:", "good to bad:") or one of its names ("the quiet one")."""
        for section in self._sections if words else ():
            first, last = section.row.tokens[0].index, section.row.end - 1
            start, end = (words[-1].index, first) if words[0].index < first else (last, words[0].index)
            between = self.tokens[start + 1 : end]
            is_apart = any(token.word in ".!?" for token in between)
            headings = {token.sentence for note in section.notes if is_a_note(note, "heading") for token in note.tokens}
            if is_apart and words[0].index < first and words[0].sentence in headings:
                return True  # "I'll send my doctor list soon." heads nothing.
            if len(between) > SHORT or is_apart:
                continue
            is_heading = words[0].index < first and any(token.word == ":" for token in between)
            if is_heading and (len(words) == 1 or any(token.word in ("to", "s") for token in words)):
                return True
            if not is_heading and len(words) <= SHORT + 1 and any(token.word in ("the", "not") for token in words):
                return True
        return False

    def _check_against_earlier_lists(self, orders: Sequence[Any]) -> None:
        kinds, signs = {order.kind for order in orders}, {token.value("sign") for token in self.tokens}
        is_unlabelled = any(not section.said("heading", "label") for section in self._sections)
        if {"backup", self._action} == kinds and self._seat.shepherd is None:
            raise UnclearError("has a fallback, which may be part of the list before it")
        if "elimination" not in kinds or self._edited:
            return
        if self._action and is_unlabelled and self._action not in kinds:
            has_ranked = set(self._living) <= {*self._seat.ranking, self._slot}
            is_second = has_ranked and not self._town.action_list(self._slot)
            if "night" in signs or (is_second and "new" not in signs):
                raise UnclearError("does not say which of their lists it is", *self._guesses())
        if self._seat.shepherd is not None and "sheep" not in kinds and "new" not in signs:
            raise UnclearError("may be a backup, or the end of their sheeping", *self._guesses())


def _may_bear_on_order(words: Sequence[Token], prose: Sequence[Token], orders: Sequence[Any], *, follows: bool) -> bool:
    signs = {"order" if "number" in token.nouns else token.value("sign") for token in words}
    is_of_a_list = any(t.senses.keys() & {"heading", "pole"} or t.nouns or t.word in _OF_A_LIST for t in words)
    is_pointed = follows or is_of_a_list or len(words) <= SHORT + 1 or len(prose) < len(words)
    if "order" in signs or ("place" in signs and is_pointed):
        return True
    if any(token.word in ("first", "never") and token not in prose for token in words[-1:]):
        return True
    kinds = {order.kind for order in orders} | {"elimination" for o in orders if o.slots[1:] or o.kind == "sheep"}
    if any(token.value("heading") not in (None, *kinds) for token in prose):
        return True
    is_of_all = any(token.value("sign") == "names" or token.word.endswith("iest") for token in prose)
    has_a_pole = any("pole" in token.senses for token in prose) and not naming(prose, "player")
    return bool(orders) and (is_of_all or has_a_pole)
