"""What a PM can hand in: ranked lists under their headings, sheeping, and changes to an earlier list.

A misread list plays a whole game wrongly, so unread words that could say how it runs are asked about.
"""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any, NamedTuple

from threadmod.engine import Phase, Slot
from threadmod.orders import Grammar, Match, Slots, Token, UnclearError, Vocabulary, Words, sentences
from threadmod.orders.lexicons import listed
from threadmod.orders.tokens import plain
from threadmod.rulesets.lists.edits import edited
from threadmod.rulesets.lists.rankings import completed
from threadmod.rulesets.lists.rows import ListedPlayers, Row, RowFinder
from threadmod.rulesets.lists.state import ListTown

_DATA = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
_EVERYDAY = {
    kind: Words({thing: listed(words) for thing, words in things.items()}, weak=True)
    for kind, things in _DATA.pop("everyday").items()
}
# In a remark beside a name, "Ann follows Bob" is no order.
_EVERYDAY["verb"] = Words({verb: listed(words) for verb, words in _DATA["verbs"].items()}, weak=True, verbs=True)
_SUSPECTS = {"elimination", "backup"}
_WHICH_IS_WHICH = "does not make clear which list is which"
_EDITS = ("move", "swap", "turn")
_SHORT = 3  # Words, in what may be a heading or a description of a player.


class Ranking(NamedTuple):
    kind: str  # `elimination`, `backup`, `kill`, `protect`, `inspect` or `sheep`.
    slots: tuple[Slot, ...]  # Empty for the end of sheeping.


class _Note(NamedTuple):
    """What words beside a row say of it."""

    pattern: str
    kinds: tuple[str, ...] = ()
    is_turned: bool = False  # It runs from the Town end or, for a copy, the other way from its model.


@dataclass
class _Section:
    row: Row
    notes: list[Match[Any]] = field(default_factory=list)

    def said(self, *patterns: str) -> list[_Note]:
        return [match.orders[0] for match in self.notes if match.orders[0].pattern in patterns]


class ListOrders(Grammar[Any]):
    """Gives each `Ranking`. `by_moderator` words are taken as they stand, whatever the player has sent before."""

    vocabulary = Vocabulary(**_DATA)
    longest = 8000

    def __init__(
        self,
        phase: Phase[ListTown, Any],
        slot: Slot,
        action: str | None,
        subject: str = "",
        *,
        by_moderator: bool = False,
    ) -> None:
        self._town, self._roster, self._slot, self._action = phase.state, phase.roster, slot, action
        self._seat, self._living = phase.state.seats[slot], phase.state.living()
        self._by_moderator = by_moderator
        self.plan = phase.plan
        self.nouns = {"player": ListedPlayers(phase.names, self._living, slot), **_EVERYDAY}
        self._tokens: Sequence[Token] = ()
        self._sections: list[_Section] = []
        self._edited: dict[str, list[Slot]] = {}
        titles = [match for match in super().match(self.tokenise(plain(subject))) if _is_a_note(match)]
        self._subject = [replace(match, tokens=()) for match in titles if match.orders[0].pattern != "copy"]

    def describe(self, order: Any) -> str:
        names = ", ".join(map(self._roster.name, order.slots))
        return f"{order.kind.capitalize()}: {names}" if names else "Stop sheeping"

    def clash(self, earlier: Any, later: Any) -> bool:
        return bool(earlier.kind == later.kind and bool(earlier.slots) == bool(later.slots))

    def build(self, name: str, slots: Slots) -> Sequence[Any] | None:
        kinds, words = (*slots.all("heading"), *slots.all("owner")), [token.word for token in slots.tokens]
        if any(
            not token.senses["player"].sure for token in slots.tokens if "player" in token.senses and not token.nouns
        ):
            return None
        if name in _EDITS:
            return self._edit(name, slots, kinds)
        match name:
            case "heading" if words[-1] == "\n" and not self._opens_a_line(slots.tokens[0]):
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
                return [_Note("heading", ("elimination", *["action"] * bool(self._action)))]
            case "backup":
                return [_Note("heading", ("backup",))] if kinds in ((), ("backup",)) else None
            case "direction":
                degree = next(
                    (word for word in words[: slots.tokens.index(slots.token("pole"))] if word in ("most", "least")), ""
                )
                turns = (slots["pole"] == "town") + (degree == "least") + ("bottom" in words or "last" in words)
                return [_Note(name, is_turned=turns % 2 == 1)]
        return [
            _Note(
                name,
                kinds,
                is_turned=name == "copy"
                and not {"reverse", "reversed", "backwards", "flipped", "inverted"}.isdisjoint(words),
            )
        ]

    def _edit(self, name: str, slots: Slots, kinds: Sequence[str]) -> list[Ranking]:
        own = "elimination" if self._seat.shepherd is None else "backup"
        sent = {own: self._seat.ranking, self._action or "": self._town.action_list(self._slot) if self._action else []}
        meant = [own if kind in _SUSPECTS else self._kind(kind) for kind in kinds] or list(sent)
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

    def _opens_a_line(self, token: Token) -> bool:
        return all(each.is_mark for each in self._tokens[: token.index][-1:])

    def _kind(self, kind: str) -> str:
        return self._action or kind if kind == "action" else kind

    # From rows and the notes beside them to lists.

    def match(self, tokens: Sequence[Token]) -> Iterable[Match[Any]]:
        self._tokens, self._edited = tokens, {}
        found = list(super().match(tokens))
        rows = list(RowFinder(tokens, {token for match in found for token in match.tokens}, self._slot).rows())
        remarks = {token for row in rows for entry in row.entries for token in entry.remark}
        found = [each for each in found if each.tokens[0] not in remarks or (each.orders and _is_direction(each))]
        self._sections = list(self._sectioned(rows, [match for match in found if _is_a_note(match)]))
        others = [match for match in found if not _is_a_note(match)]
        is_sheep = any(order.kind == "sheep" and order.slots for match in others for order in match.orders)
        edits = [match for match in others if match.orders and match.orders[0].kind != "sheep"]
        matches = [match for match in others if match not in edits]
        if edits:  # Each has built on the one before.
            orders = list({match.orders[0].kind: match.orders[0] for match in edits}.values())
            doubt = "gives a list and a change to one" if self._sections else max(match.doubt for match in edits)
            matches.append(Match(orders, [token for match in edits for token in match.tokens], doubt, edits[-1].others))
        matches += [self._listed(section, is_sheep=is_sheep) for section in self._sections]
        used = {*remarks, *(token for match in matches for token in match.tokens)}
        signatures = (each for each in tokens if "player" in each.nouns and each.value("player") == self._slot)
        matches += [Match((), [each]) for each in signatures if self._sections and each not in used]
        return sorted(matches, key=lambda match: match.tokens[0].index)

    def _sectioned(self, rows: Sequence[Row], notes: Sequence[Match[Any]]) -> Iterator[_Section]:
        """A heading is of the row after it. A copy, a label or a last word on direction is of the row before."""
        ends = {match.tokens[-1].index for match in notes}
        section, floor = None, -1
        for row in rows:
            first = row.tokens[0].index
            is_headed = any(
                at in ends and all(t.is_mark for t in self._tokens[at + 1 : first]) for at in range(first - 3, first)
            )
            is_sure = any(entry.name.senses["player"].sure for entry in row.entries)
            if (len(row.entries) < 2 or not is_sure) and not is_headed:
                continue
            ahead = [match for match in notes if floor < match.tokens[0].index < first]
            behind = [match for match in ahead if match.orders[0].pattern in ("copy", "label")]
            last = max((each.tokens[0].sentence for each in ahead if each.orders[0].pattern == "heading"), default=0)
            own = [
                each
                for each in ahead
                if _is_direction(each) or (each not in behind and each.tokens[0].sentence == last)
            ]
            if section:
                section.notes += behind
                yield section
            has_heading = any(each.orders[0].pattern == "heading" for each in own)
            title = [each for each in self._subject if not section and (_is_direction(each) or not has_heading)]
            section, floor = _Section(row, [*title, *own]), first
        if section:
            section.notes += [
                each for each in notes if each.tokens[0].index > floor and each.orders[0].pattern != "heading"
            ]
            yield section

    def _listed(self, section: _Section, *, is_sheep: bool) -> Match[Any]:
        kinds = list(
            dict.fromkeys(self._kind(kind) for note in section.said("heading", "label") for kind in note.kinds)
        )
        kinds = [kind for kind in kinds if kind != "elimination" or "backup" not in kinds]
        is_turned = {note.is_turned for note in section.said("direction")} == {True} and {*kinds} <= _SUSPECTS
        names = [entry.name for entry in section.row.ranked][:: -1 if is_turned else 1]
        sure = [
            name.value("player")
            for name in names
            if name.senses["player"].sure and not name.senses["player"].values[1:]
        ]
        unclear = next(
            (
                name
                for name in names
                if name.value("player") not in sure
                or not name.senses["player"].sure
                or name.senses["player"].values[1:]
            ),
            None,
        )

        def read_with(meant: Slot | None) -> list[Ranking]:
            chosen = (meant if name is unclear else name.value("player") for name in names)
            slots = tuple(dict.fromkeys(slot for slot in chosen if slot is not None))
            lists = [(kind, slots) for kind in kinds or ["elimination"]]
            lists += [
                (self._kind(note.kinds[0]), slots[:: -1 if note.is_turned else 1]) for note in section.said("copy")
            ]
            lists = [(kind if kind in (*_SUSPECTS, self._action) else "elimination", each) for kind, each in lists]
            return [Ranking("backup" if is_sheep and kind in _SUSPECTS else kind, each) for kind, each in lists if each]

        candidates = (
            sorted(unclear.senses["player"].values, key=lambda slot: slot in (*sure, self._slot)) if unclear else []
        )
        orders, *others = map(read_with, [*candidates, None])
        if len(orders) == 1 and orders[0].kind == "elimination":
            alternatives = ["backup"] * (self._seat.shepherd is not None) + [self._action or ""]
            others += [[Ranking(kind, orders[0].slots)] for kind in alternatives if kind]
        others.append([Ranking(order.kind, order.slots[::-1]) for order in orders])
        doubt = self._doubt(section, kinds, sure, is_turned=is_turned)
        if unclear:
            doubt = f'has a name, "{unclear.text[:80]}", that is not clearly one player'
        tokens = sorted(
            {*section.row.tokens, *(token for each in section.notes for token in each.tokens)},
            key=lambda token: token.index,
        )
        is_in_prose = not self._opens_a_line(tokens[0]) and not set(self._living) <= {*sure, self._slot}
        is_bare = (len(names) < _SHORT or is_in_prose) and not section.notes and not section.row.is_numbered
        return Match(orders, tokens, doubt, others, bare=is_bare, name=unclear.text if unclear else "")

    def _doubt(self, section: _Section, kinds: Sequence[str], slots: Sequence[Slot], *, is_turned: bool) -> str:
        row, copies, ways = section.row, section.said("copy"), {note.is_turned for note in section.said("direction")}
        is_whole, ranks_suspects = set(self._living) <= {*slots, self._slot}, {*kinds} <= _SUSPECTS
        given = [*kinds, *(self._kind(note.kinds[0]) for note in copies)]
        if strange := [kind for kind in given if kind not in (*_SUSPECTS, self._action)]:
            return f"gives a list ({strange[0]}) that they do not have"
        is_unlabelled = not kinds and (section is not self._sections[0] or (is_turned and bool(self._action)))
        if (
            len(set(given)) < len(given)
            or (is_unlabelled and len(self._sections) > 1)
            or (is_turned and self._action and not kinds)
        ):
            return _WHICH_IS_WHICH
        if len(row.entries) == 1 and ranks_suspects and not self._by_moderator:
            return "has a list of only one name"
        if len(slots) - len(set(slots)) > 1:
            return "repeats names, and may be two lists"
        if slots[:1] == [self._slot] and not section.notes:
            return "starts with its sender's name, which may be a heading or the Town end of the list"
        is_odd = bool(ways) and ((not ranks_suspects and ways != {kinds[0] != "inspect"}) or row.ranked != row.entries)
        is_turned_copy = any(is_turned or (note.is_turned and not is_whole) for note in copies)
        if len(ways) > 1 or is_odd or is_turned_copy or (is_turned and not is_whole):
            return "may not run from the top of the list down"
        reads = [_read_in(entry.remark) for entry in row.ranked][:: -1 if is_turned else 1]
        if ranks_suspects and (reads[0] == "town" or (is_whole and reads[-1] == "scum")):
            return "gives reads that are at odds with its order"
        return row.doubt(may_end=is_whole or slots[-1:] == [self._slot])

    # The last look.

    def check(self, orders: Sequence[Any], unread: Sequence[Token]) -> None:
        questions = {token.sentence for token in self._tokens if token.word == "?"}
        remarks = {token for section in self._sections for entry in section.row.entries for token in entry.remark}
        listed_slots = {self._slot, *(slot for order in orders for slot in order.slots)}
        for words in sentences(unread):
            if not orders and words[0].sentence in questions and not any("player" in each.nouns for each in words):
                continue
            prose = [token for token in words if token not in remarks]
            set_off = (token for token in words if token in prose or self._tokens[token.index - 1].is_mark)
            if any(token.value("player") not in listed_slots and "player" in token.nouns for token in set_off):
                raise UnclearError("speaks of a player, but not as part of a list")
            may_sheep = not orders or any("player" in token.nouns for token in prose)
            if may_sheep and any(token.value("verb") == "sheeping" for token in prose):
                raise UnclearError("may mean to sheep someone")
            if _may_bear_on_order(words, prose, orders) or (orders and self._may_be_part(prose)):
                raise UnclearError("has words that may bear on a list", *self._guesses())
        if not self._by_moderator:
            self._check_against_earlier_lists(orders)

    def _guesses(self) -> Iterator[Sequence[Any]]:
        for match in (
            self._listed(section, is_sheep=False) for section in self._sections[:1] if not self._sections[1:]
        ):
            yield from (match.orders, *match.others)

    def _may_be_part(self, words: Sequence[Token]) -> bool:
        """Words against a row may be its heading ("Clears:", "good to bad:") or one of its names ("the quiet one")."""
        for section in self._sections if words else ():
            first, last = section.row.tokens[0].index, section.row.end - 1
            between = (
                self._tokens[words[-1].index + 1 : first]
                if words[0].index < first
                else self._tokens[last + 1 : words[0].index]
            )
            if len(between) > _SHORT or any(token.word in ".!?" for token in between):
                continue
            is_heading = words[0].index < first and any(token.word == ":" for token in between)
            if is_heading and (len(words) == 1 or any(token.word in ("to", "s") for token in words)):
                return True
            if not is_heading and len(words) <= _SHORT + 1 and any(token.word in ("the", "not") for token in words):
                return True
        return False

    def _check_against_earlier_lists(self, orders: Sequence[Any]) -> None:
        kinds, signs = {order.kind for order in orders}, {token.value("sign") for token in self._tokens}
        is_unlabelled = any(not section.said("heading", "label") for section in self._sections)
        if "elimination" not in kinds or self._edited:
            return
        if self._action and is_unlabelled and self._action not in kinds:
            is_second = set(self._living) <= {*self._seat.ranking, self._slot} and not self._town.action_list(
                self._slot
            )
            if "night" in signs or (is_second and "new" not in signs):
                raise UnclearError("does not say which of their lists it is", *self._guesses())
        if self._seat.shepherd is not None and "sheep" not in kinds and "new" not in signs:
            raise UnclearError("may be a backup, or the end of their sheeping", *self._guesses())


def _is_a_note(match: Match[Any]) -> bool:
    return bool(match.orders) and isinstance(match.orders[0], _Note)


def _is_direction(match: Match[Any]) -> bool:
    return _is_a_note(match) and match.orders[0].pattern == "direction"


def _read_in(remark: Sequence[Token]) -> str:
    """`scum` or `town`, if a remark plainly calls its player so."""
    poles = {token.value("pole") for token in remark if "pole" in token.senses}
    return str(poles.pop()) if len(poles) == 1 and all(token.word not in ("not", "if") for token in remark) else ""


def _may_bear_on_order(words: Sequence[Token], prose: Sequence[Token], orders: Sequence[Any]) -> bool:
    if any(token.value("sign") == "order" or {"number", "ordinal"} & {*token.nouns} for token in words):
        return True
    if any(token.word in ("first", "never") and token not in prose for token in words[-1:]):
        return True
    kinds = {order.kind for order in orders} | {
        "elimination" for order in orders if order.slots[1:] or order.kind == "sheep"
    }
    has_name = any("player" in token.nouns for token in prose)
    return any(
        token.value("heading") not in (None, *kinds)
        or (
            orders
            and (
                token.value("sign") == "names"
                or token.word.endswith("iest")
                or ("pole" in token.senses and not has_name)
            )
        )
        for token in prose
    )
