"""From a PM to ranked lists.

A list is a run of names with nothing between them but punctuation, numbers and words like "then". Anything else
between two names must be a heading, or the PM is asked about: a list that is misread plays a whole game wrongly.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from threadmod.engine import Slot
from threadmod.reading.english import is_ordinary
from threadmod.reading.names import Names
from threadmod.rulesets.daynight.orders import cues as common
from threadmod.rulesets.lists import cues
from threadmod.rulesets.lists.marking import MARK, MOST_NAMES, Marked, Named, marked

MAX_CHARACTERS = 8000
_BREAK = re.compile(r"\n|(?<![\d.!?])[.!?]+(?=\s|$)")
_ACTIONS = frozenset({"kill", "protect", "inspect", "action"})
_NAME_OR_LINE = re.compile(f"({common.NAME}|\n)")
_BRACKETED = re.compile(rf"(?<={common.NAME}) ?\(([^()\n]{{0,300}})\)")
_REMARKED = re.compile(
    rf"^(?P<item>(?P<number>\W{{0,3}}\d{{1,3}}\W{{0,3}})?\W{{0,3}}{common.NAME}) ?[-–—:] (?P<remark>[^\n]*)",
    re.MULTILINE,
)


@dataclass
class Section:
    kinds: list[str]  # Keys of `cues.HEADINGS`. Empty for a list with no heading.
    names: list[Named] = field(default_factory=list)
    numbers: list[int | None] = field(default_factory=list)


@dataclass
class Reading:
    """With a `doubt`, the sections are only a guess."""

    sections: list[Section] = field(default_factory=list)
    doubt: str = ""  # Completes "The PM ...".
    stops_sheeping: bool = False
    revises: bool = False  # It says that it replaces something.

    def question(self, why: str) -> None:
        self.doubt = self.doubt or why


def read_lists(said: str, names: Names, sender: Slot, living: Collection[Slot], subject: str = "") -> Reading:
    if len(said) > MAX_CHARACTERS:
        return Reading(doubt=f"was not read, because it is over {MAX_CHARACTERS:,} characters long")
    pm = marked(said, names, sender, living)
    if len(pm.cast) > MOST_NAMES:
        return Reading(doubt=f"was not read, because it has over {MOST_NAMES} names")
    reading = Reading(
        revises=bool(common.REVISION.search(pm.words) or re.search(r"\b(?:new|revis|updat|fix)", pm.words))
    )
    words = _without_asides(pm, sender, reading)
    gaps, cast = MARK.split(words), [pm.named(mark) for mark in MARK.findall(words)]
    if not any(named.slots for named in cast) and not (cast and _kinds(words)):
        return Reading(stops_sheeping=reading.stops_sheeping)
    for gap, named in zip(gaps, cast, strict=False):
        if not reading.sections or not _only_joins(gap, reading):
            _open_section(gap, reading)
        elif reading.sections[-1].kinds == ["sheep"] and "\n" in gap and _number_ending(gap) == 1:
            reading.sections.append(Section(["backup"]))
        reading.sections[-1].names.append(named)
        reading.sections[-1].numbers.append(_number_ending(gap))
    _read_ending(gaps[-1], reading)
    if not reading.sections[0].kinds and not subject.lower().startswith(("re:", "fw")):
        reading.sections[0].kinds = _kinds(subject[:200].lower())
    if cues.BACKWARDS.search(f"{words} {cues.FORWARDS.sub(' ', subject[:200].lower())}"):
        reading.question("may not run from the top of the list down")
    for section in reading.sections:
        _put_in_order(section, reading)
    first = reading.sections[0]
    if (
        first.names[0].slots == (sender,)
        and not (first.kinds or any(first.numbers))
        and re.match(r"\W*\n|:", "".join(gaps[1:2]))
    ):
        reading.question("starts with its sender's name, which may be only a heading")
    return reading


def _without_asides(pm: Marked, sender: Slot, reading: Reading) -> str:
    """Drop the sender's signature, the reasons given beside names, and stock phrases that would mislead."""
    words = "".join(common.COURTESY.sub(" ", piece) for piece in _NAME_OR_LINE.split(pm.words))
    words = cues.FORWARDS.sub(" ", words)
    if (signed := cues.SIGN_OFF.search(words)) and pm.named(signed[1]).slots in ((sender,), ()):
        words = words[: signed.start()]
    if (introduced := cues.INTRODUCTION.match(words)) and pm.named(introduced[1]).slots == (sender,):
        words = words[introduced.end() :]
    words = cues.BARE_ROLE.sub(r"\1 list:", words)
    words, stops = cues.STOPS_SHEEPING.subn(" ", words)
    reading.stops_sheeping = bool(stops)
    words = cues.IF_SHEEPING_FAILS.sub(" backup ", words)

    def is_remark(remark: str, *, is_numbered: bool) -> bool:
        """Otherwise it stays, to be read as more of the list or asked about."""
        is_prose = any(is_ordinary(word) or word == "obv" for word in set(cues.WORD.findall(remark)) - cues.GLUE)
        return is_prose and not cues.REARRANGES.search(remark) and (is_numbered or not _kinds(remark))

    def shortened(line: re.Match[str]) -> str:
        runs_on = cues.NUMBER.search(line["remark"]) and MARK.search(line["remark"])
        is_idle = is_remark(line["remark"], is_numbered=bool(line["number"])) and not runs_on
        return line["item"] if is_idle and not re.search(rf"[-–—,>] ?{common.NAME}", line["remark"]) else line[0]

    def is_aside(remark: str) -> bool:
        return is_remark(remark, is_numbered=False) and not cues.DIRECTION.search(remark)

    words = _BRACKETED.sub(lambda aside: " " if is_aside(aside[1]) else aside[0], words)
    return _REMARKED.sub(shortened, words)


def _kinds(words: str) -> list[str]:
    kinds = [kind for kind, heading in cues.HEADINGS.items() if heading.search(words)]
    for outer, inner in (("backup", "sheep"), ("backup", "elimination"), ("sheep", "elimination")):
        kinds = [kind for kind in kinds if kind != inner or outer not in kinds]
    return [kind for kind in kinds if kind != "action" or len(kinds) == 1]


def _only_joins(gap: str, reading: Reading) -> bool:
    if not set(cues.WORD.findall(gap)) <= cues.GLUE:
        return False
    if cues.TIE.search(gap) or "?" in gap:
        reading.question("does not settle on one order")
    return True


def _open_section(gap: str, reading: Reading) -> None:
    """The gap is the end of what came before, perhaps some talk, and then the heading of the next list."""
    sentences = [each for each in _BREAK.split(gap) if cues.WORD.search(each)]
    heading, earlier = sentences[-1] if sentences else "", " ".join(sentences[:-1])
    follows_sheep = bool(reading.sections) and reading.sections[-1].kinds == ["sheep"]
    if follows_sheep:
        earlier = cues.SHEEP_TAIL.sub("", earlier)
    kinds = _kinds(heading)
    if not kinds and _kinds(earlier) in (["backup"], ["elimination"]):
        kinds = _kinds(earlier)
    elif _kinds(earlier) not in ([], kinds) and (reading.sections or not kinds):
        reading.question("does not make clear which list is which")
    is_set_off = bool(re.search(r"[:\n][\W\d]*$|\n", gap[gap.rfind(heading) :][len(heading.rstrip(": -#1.)")) :]))
    if reading.sections and not kinds and not (follows_sheep and cues.LIST_WORD.search(heading)):
        reading.question(f'has words among its names: "{_quoted(gap)}"')
        return
    if len(kinds) > 1 and ({"sheep", "backup"} & set(kinds) or not cues.BOTH.search(heading)):
        reading.question("does not make clear which list is which")
    if not _is_plain_heading(heading, kinds, is_set_off=is_set_off) or cues.REARRANGES.search(earlier):
        reading.question(f'may not be giving a list: "{_quoted(gap)}"')
    tail = _BREAK.split(gap)[0]
    if reading.sections and tail != heading and _says_more(tail):
        reading.question(f'has words among its names: "{_quoted(gap)}"')
    reading.sections.append(Section(kinds))


def _is_plain_heading(heading: str, kinds: list[str], *, is_set_off: bool) -> bool:
    rest = heading
    for pattern in cues.HEADINGS.values():
        rest = pattern.sub(" ", rest)
    if common.NEGATOR.search(rest) or common.HEDGE.search(rest) or common.BYGONE.search(rest):
        return False
    if (common.CONDITION.search(rest) and kinds != ["backup"]) or cues.REARRANGES.search(rest.replace("top", "")):
        return False
    is_label = is_set_off and bool(kinds or common.PLEASANTRY.match(rest.strip()))
    return is_label or all(word in cues.HEADING_WORDS | cues.GLUE or word == "s" for word in cues.WORD.findall(rest))


def _says_more(tail: str) -> bool:
    """Whether the words after a list's last name say more than "in that order"."""
    words = cues.WORD.findall(cues.SHEEP_TAIL.sub("", cues.THE_REST.sub("", tail)))
    return any(word not in cues.HEADING_WORDS | cues.GLUE | {"in", "s"} or word in ("first", "top") for word in words)


def _read_ending(gap: str, reading: Reading) -> None:
    tail, *later = _BREAK.split(gap)
    last = reading.sections[-1]
    if gap[len(tail) :].startswith("?") or _says_more(tail) or cues.NUMBER.search(cues.PHASE.sub("", tail)):
        reading.question(f'goes on after its last name: "{_quoted(gap)}"')
    elif _kinds(tail) not in ([], last.kinds) and (_kinds(tail) != ["elimination"] or _ACTIONS & {*last.kinds}):
        reading.question("does not make clear which list is which")
    elif gap[len(tail) :].startswith("\n") and _may_be_an_entry(later[0]):
        reading.question(f'ends with something that is not a name: "{_quoted(later[0])}"')
    for sentence in later:
        kinds = _kinds(sentence)
        if cues.REARRANGES.search(sentence) or common.RETRACTION.search(sentence):
            reading.question(f'may change its own list: "{_quoted(sentence)}"')
        elif kinds and cues.SAME.search(sentence) and not ({"sheep", "backup"} & {*kinds, *last.kinds}):
            last.kinds = list(dict.fromkeys([*(last.kinds or ["elimination"]), *kinds]))
        elif kinds not in ([], last.kinds or ["elimination"]):
            reading.question("does not make clear which list is which")


def _may_be_an_entry(line: str) -> bool:
    """As "the new guy" may be, on the line under a list."""
    return len(line.split()) <= 4 and _says_more(line) and not (common.PLEASANTRY.search(line) or _kinds(line))


def _number_ending(gap: str) -> int | None:
    numbers = cues.NUMBER.findall(cues.PHASE.sub("", gap).rpartition("\n")[2])
    return int(numbers[-1]) if numbers else None


def _put_in_order(section: Section, reading: Reading) -> None:
    """Numbers outrank the order of writing."""
    numbers = [number for number in section.numbers if number is not None]
    if len(set(numbers)) == len(section.names) and min(numbers) <= 1:
        section.names = [named for _, named in sorted(zip(numbers, section.names, strict=True))]
    elif numbers:
        reading.question("is not numbered from 1, with each number once")
    slots = [named.slots for named in section.names if named.sure]
    if len(slots) - len(set(slots)) > 1:
        reading.question("repeats names, and may be two lists")
    if len(section.names) == 1 and section.kinds in ([], ["elimination"], ["backup"]):
        reading.question("has a list of only one name")
    if section.kinds == ["sheep"] and len(section.names) > 1:
        reading.question("sheeps more than one player")


def _quoted(gap: str) -> str:
    return " ".join(gap.split()).strip(" ,;>")[:60]
