"""From a row of names, and the headings and other notes beside it, to the lists that it gives."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from threadmod.engine import Slot
from threadmod.orders import Match, Token, in_order
from threadmod.rulesets.lists.rows import Row

SUSPECTS = {"elimination", "backup"}
SHORT = 3  # Words, in what may be a heading or a description of a player.


class Ranking(NamedTuple):
    kind: str  # `elimination`, `backup`, `kill`, `protect`, `inspect` or `sheep`.
    slots: tuple[Slot, ...]  # Empty for the end of sheeping.


class Note(NamedTuple):
    """What words beside a row say of it."""

    pattern: str
    kinds: tuple[str, ...] = ()
    is_turned: bool = False  # It runs from the Town end or, for a copy, the other way from its model.


class Writer(NamedTuple):
    slot: Slot
    living: Collection[Slot]
    action: str | None  # The kind of list that their role has.
    is_a_sheep: bool
    is_moderator: bool


def is_a_note(match: Match[Any], *patterns: str) -> bool:
    """Of one of these patterns, if any are given."""
    return any(isinstance(each, Note) and (each.pattern in patterns or not patterns) for each in match.orders)


def opens_a_line(token: Token, tokens: Sequence[Token]) -> bool:
    return not token.index or tokens[token.index - 1].is_mark


@dataclass
class Section:
    row: Row
    notes: list[Match[Any]]
    writer: Writer

    def said(self, *patterns: str) -> list[Note]:
        return [match.orders[0] for match in self.notes if is_a_note(match, *patterns)]

    @property
    def kinds(self) -> list[str]:
        kinds = dict.fromkeys(kind for note in self.said("heading", "label") for kind in note.kinds)
        return [kind for kind in kinds if kind != "elimination" or "backup" not in kinds]

    @property
    def is_turned(self) -> bool:
        return {note.is_turned for note in self.said("direction")} == {True} and {*self.kinds} <= SUSPECTS

    def match(self, tokens: Sequence[Token], sections: Sequence["Section"], *, is_sheep: bool = False) -> Match[Any]:
        """`sections` are all of the PM's. With `is_sheep`, it also names someone to sheep."""
        writer, names = self.writer, [entry.name for entry in self.row.ranked][:: -1 if self.is_turned else 1]
        doubtful = [name for name in names if not name.senses["player"].sure or name.senses["player"].values[1:]]
        sure = [name.value("player") for name in names if name not in doubtful]

        def read_with(meant: Slot | None) -> list[Ranking]:
            chosen = (meant if name in doubtful[:1] else name.value("player") for name in names)
            slots = tuple(dict.fromkeys(slot for slot in chosen if slot is not None))
            lists = [(kind, slots) for kind in self.kinds or ["elimination"]]
            lists += [(note.kinds[0], slots[:: -1 if note.is_turned else 1]) for note in self.said("copy")]
            lists = [(kind if kind in (*SUSPECTS, writer.action) else "elimination", each) for kind, each in lists]
            return [Ranking("backup" if is_sheep and kind in SUSPECTS else kind, each) for kind, each in lists if each]

        candidates = [slot for name in doubtful[:1] for slot in name.senses["player"].values]
        orders, *others = map(read_with, [*sorted(candidates, key=lambda slot: slot in (*sure, writer.slot)), None])
        if len(orders) == 1 and orders[0].kind == "elimination":
            alternatives = ["backup"] * writer.is_a_sheep + [writer.action or ""]
            others += [[Ranking(kind, orders[0].slots)] for kind in alternatives if kind]
        others.append([Ranking(order.kind, order.slots[::-1]) for order in orders])
        name = doubtful[0].text if doubtful else ""
        doubt = f'has a name, "{name[:80]}", that is not clearly one player' if name else self._doubt(sure, sections)
        used = in_order([*self.row.tokens, *(token for each in self.notes for token in each.tokens)])
        is_in_prose = not opens_a_line(used[0], tokens) and not set(writer.living) <= {*sure, writer.slot}
        is_bare = (len(names) < SHORT or is_in_prose) and not self.notes and not self.row.is_numbered
        return Match(orders, used, doubt, others, bare=is_bare, name=name)

    def _doubt(self, slots: Sequence[Slot], sections: Sequence["Section"]) -> str:
        row, writer, kinds, is_turned = self.row, self.writer, self.kinds, self.is_turned
        copies, ways = self.said("copy"), {note.is_turned for note in self.said("direction")}
        is_whole, ranks_suspects = set(writer.living) <= {*slots, writer.slot}, {*kinds} <= SUSPECTS
        given = [*kinds, *(note.kinds[0] for note in copies)]
        if strange := [kind for kind in given if kind not in (*SUSPECTS, writer.action)]:
            return f"gives a list ({strange[0]}) that they do not have"
        if len(set(given)) < len(given) or (not kinds and (self is not sections[0] or (is_turned and writer.action))):
            return "does not make clear which list is which"
        if len(row.entries) == 1 and ranks_suspects and not writer.is_moderator:
            return "has a list of only one name"
        if len(slots) - len(set(slots)) > 1:
            return "repeats names, and may be two lists"
        if slots[:1] == [writer.slot] and not self.notes:
            return "starts with its sender's name, which may be a heading or the Town end of the list"
        is_odd = bool(ways) and ((not ranks_suspects and ways != {kinds[0] != "inspect"}) or row.ranked != row.entries)
        is_turned_copy = any(is_turned or (note.is_turned and not is_whole) for note in copies)
        if len(ways) > 1 or is_odd or is_turned_copy or (is_turned and not is_whole):
            return "may not run from the top of the list down"
        reads = [_read_in(entry.remark) for entry in row.ranked][:: -1 if is_turned else 1]
        if ranks_suspects and (reads[0] == "town" or (is_whole and reads[-1] == "scum")):
            return "gives reads that are at odds with its order"
        return row.doubt(may_end=is_whole or slots[-1:] == [writer.slot])


def sectioned(
    rows: Sequence[Row], notes: Sequence[Match[Any]], titles: Sequence[Match[Any]], tokens: Sequence[Token]
) -> Iterator[tuple[Row, list[Match[Any]]]]:
    """A heading is of the row after it. A copy, a label or a last word on direction is of the row before.

    `titles` are the subject line's notes, which are of the first row.
    """
    ends = {match.tokens[-1].index for match in notes}
    section, floor = None, -1
    for row in rows:
        first = row.tokens[0].index
        is_headed = any(at in ends and all(t.is_mark for t in tokens[at + 1 : first]) for at in range(first - 3, first))
        if not (is_headed or (row.entries[1:] and any(entry.name.senses["player"].sure for entry in row.entries))):
            continue
        ahead = [match for match in notes if floor < match.tokens[0].index < first]
        behind = [match for match in ahead if is_a_note(match, "copy", "label")]
        last = max((each.tokens[0].sentence for each in ahead if is_a_note(each, "heading")), default=0)
        own = [m for m in ahead if is_a_note(m, "direction") or (m not in behind and m.tokens[0].sentence == last)]
        if section:
            yield section[0], section[1] + behind
        has_heading = any(is_a_note(each, "heading") for each in own)
        title = [each for each in titles if not section and (is_a_note(each, "direction") or not has_heading)]
        section, floor = (row, title + own), first
    if section:
        yield section[0], section[1] + [m for m in notes if m.tokens[0].index > floor and not is_a_note(m, "heading")]


def _read_in(remark: Sequence[Token]) -> str:
    """`scum` or `town`, if a remark plainly calls its player so."""
    poles = {token.value("pole") for token in remark if "pole" in token.senses}
    return str(poles.pop()) if len(poles) == 1 and all(token.word not in ("not", "if") for token in remark) else ""
