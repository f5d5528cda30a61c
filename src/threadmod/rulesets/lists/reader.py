"""From a PM to ranked lists.

A list is a run of names with nothing between them but punctuation, places and words like "then". It is taken only if
every other name, number and ordering word in the PM is accounted for: a misread list plays a whole game wrongly.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from threadmod.engine import Slot
from threadmod.mafia.orders import cues as common
from threadmod.reading.names import Names
from threadmod.rulesets.lists import cues
from threadmod.rulesets.lists.asides import pruned
from threadmod.rulesets.lists.marking import MARK, MOST_NAMES, marked
from threadmod.rulesets.lists.phrases import Note, kinds_in, note_of, quoted, subject_note
from threadmod.rulesets.lists.sections import Entry, Section, places_in

MAX_CHARACTERS = 8000
_WHICH_IS_WHICH = "does not make clear which list is which"
_LEADING_PLACE = re.compile(rf"(?:{cues.NUMBER.pattern}|(?<!\w )\bfirst(?: is)?){cues.GAP}*$")
_TRAILING_PLACE = re.compile(rf"[ :=(#-]*(?:dead |goes )?(?:{cues.PLACE.pattern})\)?(?= ?(?:[\n,;.!]|$))")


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
    words, leanings, discussed, stops_sheeping = pruned(pm, sender)
    revises = bool(common.REVISION.search(pm.words) or cues.REPLACES.search(pm.words))
    reading = Reading(stops_sheeping=stops_sheeping, revises=revises)
    gaps, cast = MARK.split(words), [pm.named(mark) for mark in MARK.findall(words)]
    if not any(named.slots for named in cast) and not (cast and kinds_in(words)) and len(cast) < 3:
        if discussed or _may_change_a_list(words):
            reading.question("gives no list, but may be meant as one or as a change to one")
        return reading
    for gap, named in zip(gaps, cast, strict=False):
        if reading.sections and _only_joins(gap, reading.sections[-1]):
            places = _join(gap, reading)
        else:
            places = _open_section(gap, reading, subject_note(subject))
        reading.sections[-1].entries.append(Entry(named, places))
    _close_section(_sentences(_without_last_place(gaps[-1], reading.sections[-1])), reading)
    for section in reading.sections:
        reading.question(section.doubt(sender, living, leanings))
    if any(slots and slots[0] in living for slots in discussed - {(sender,), *(named.slots for named in cast)}):
        reading.question("speaks of a player who is not on its list")
    first = reading.sections[0].copies or reading.sections[0]
    if first.names[0].slots == (sender,) and not (first.kinds or first.scum_first):
        reading.question("starts with its sender's name, which may be a heading or the Town end of the list")
    return reading


def _may_change_a_list(words: str) -> bool:
    """As "Reverse my list" and "Use the same for protects" do, with no name in them."""
    sentences = [each for each in _sentences(words) if not each.endswith("?") or re.search(r"\b(?:you|my)\b", each)]
    return any(
        cues.REARRANGES.search(cues.IDIOMS.sub(" ", each))
        or common.RETRACTION.search(each)
        or (kinds_in(each) and not each.endswith("?"))
        or (cues.LIST_WORD.search(each) and note_of(each).doubt and not each.endswith("?"))
        or note_of(each).scum_first
        for each in sentences
    )


def _sentences(gap: str) -> list[str]:
    """Each with its closing mark. The first is what follows a name in its sentence, and the last what leads to one."""
    pieces = cues.SENTENCE_END.split(gap)
    return [f"{words}{end}".strip() for words, end in zip(pieces[::2], [*pieces[1::2], ""], strict=True)]


def _only_joins(gap: str, section: Section) -> bool:
    starts_backup = section.kinds == ["sheep"] and "\n" in gap
    return set(cues.WORD.findall(cues.PLACE.sub(" ", gap))) <= cues.GLUE and not starts_backup


def _join(gap: str, reading: Reading) -> list[int]:
    """Give the last name any place written after it, and return those written before the next."""
    section = reading.sections[-1]
    if cues.TIE.search(gap) or re.search(r"\bwith\b|(?<![\d.])\)|\((?!\d)|\bafter\b(?! that)", gap):
        reading.question("does not settle on one order")
    section.joints += [joint for joint in cues.JOINTS if joint in re.sub(r"[&+]|\band\b(?! then)", ",", gap)][:1]
    *after, before = cues.NEXT_ENTRY.split(gap, maxsplit=1)
    section.entries[-1].places_after = places_in("".join(after))
    return places_in(before)


def _without_last_place(gap: str, section: Section) -> str:
    if place := _TRAILING_PLACE.match(gap):
        section.entries[-1].places_after = places_in(place[0])
        return gap[place.end() :]
    return gap


def _open_section(gap: str, reading: Reading, subject: Note) -> list[int]:
    """The gap is the end of any list before, perhaps some talk, and then a heading. Returns the first name's place."""
    previous = reading.sections[-1] if reading.sections else None
    gap = _without_last_place(gap, previous) if previous else gap
    place = _LEADING_PLACE.search(cues.PHASE.sub(lambda phase: "_" * len(phase[0]), gap))
    sentences = _sentences(gap[: place.start()] if place else gap)
    if previous and len(sentences) == 1:
        sentences = _parted(sentences[0], reading)
    notes = [note_of(each, touches_names=at == len(sentences) - 1) for at, each in enumerate(sentences)]
    heading = max((at for at, note in enumerate(notes) if note.kinds), default=len(notes) - 1)
    section = Section(notes[heading].kinds)
    if previous:
        if previous.kinds == ["sheep"] and (not section.kinds or heading == 0 < len(notes) - 1):
            heading, section.kinds = max(heading, len(notes) > 1), _kinds_after_sheeping(notes[0], sentences, reading)
        elif not section.kinds:
            reading.question(f'has words among its names: "{quoted(gap)}"')
            return []
        elif heading == 0 < len(notes) - 1 and not re.match(r"\W*[,;|]", sentences[0]):
            reading.question(_WHICH_IS_WHICH)
        if cues.POINTS_BACK.match(sentences[heading]) and not sentences[heading].endswith(":"):
            reading.question(_WHICH_IS_WHICH)
        _close_section(sentences[:heading], reading)
        notes = notes[heading:]
    else:
        if any(note.kinds and not {*section.kinds} <= {*note.kinds} for note in notes):
            reading.question(_WHICH_IS_WHICH)
        section.kinds = section.kinds or subject.kinds
        notes.append(subject)
    for note in notes:
        reading.question(note.doubt)
        section.scum_first |= note.scum_first
    if len(section.kinds) > 1 and ({"sheep", "backup"} & {*section.kinds} or not cues.BOTH.search(sentences[heading])):
        reading.question(_WHICH_IS_WHICH)
    if not section.kinds and re.search(r"\bboth\b", gap):
        section.kinds = ["elimination", "action"]
    reading.sections.append(section)
    return places_in(place[0]) if place else []


def _parted(sentence: str, reading: Reading) -> list[str]:
    """In "Ann for votes, and protect Bob", the words between the names belong to two lists."""
    tail, *heading = re.split(r"[,;|]|\band\b", sentence, maxsplit=1)
    if not re.match(r"(?:s|for|as|is|are|on|at)\b", tail) or not kinds_in(tail):
        return [sentence]
    if not kinds_in("".join(heading)):
        reading.question(_WHICH_IS_WHICH)
    return [tail, *heading]


def _kinds_after_sheeping(tail: Note, sentences: list[str], reading: Reading) -> list[str]:
    """A list that follows "Sheep Ann", with no heading of its own, is the backup."""
    if tail.kinds not in ([], ["elimination"], ["backup"]):
        reading.question(_WHICH_IS_WHICH)
    if len(sentences) == 1 and not cues.LIST_WORD.search(sentences[0]):
        reading.question(f'has words among its names: "{quoted(sentences[0])}"')
    sentences[0] = cues.HEADINGS["backup"].sub(" ", sentences[0])
    return ["backup"]


def _close_section(sentences: list[str], reading: Reading) -> None:
    """Read what follows a list's last name."""
    section = reading.sections[-1]
    is_sheep = section.kinds == ["sheep"]
    for at, written in enumerate(sentences):
        sentence = cues.THE_REST.sub(" ", written) if at < 2 else written
        sentence = cues.TRUSTS.sub(" ", sentence) if is_sheep else sentence
        is_copy = bool(kinds_in(sentence) and cues.SAME.search(sentence)) and not is_sheep
        is_reversed = bool(is_copy and cues.REVERSED.search(sentence))
        note = note_of(cues.SAME.sub(" ", cues.REVERSED.sub(" ", sentence)) if is_copy else sentence)
        reading.question(note.doubt)
        own = section.kinds or ["elimination"]
        if at == 0 and written.endswith("?"):
            reading.question("is a question")
        if cues.TAKES_BACK.search(written):
            reading.question(f'may change its own list: "{quoted(written)}"')
        if is_copy and not {"sheep", "backup"} & {*note.kinds} and not note.scum_first:
            kinds = [kind for kind in note.kinds if kind not in own]
            reading.sections.insert(-1, Section(kinds, copies=section, is_reversed=is_reversed))
            reading.question("" if kinds else _WHICH_IS_WHICH)
            section.kinds = own
        elif note.kinds and not section.kinds and len(note.kinds) == 1 and cues.POINTS_BACK.match(sentence):
            section.kinds = note.kinds
        elif note.kinds not in ([], own) and not (note.kinds == ["elimination"] and own in (["sheep"], ["backup"])):
            reading.question(_WHICH_IS_WHICH)
        section.scum_first |= note.scum_first
        if note.scum_first and len(reading.sections) > 1 and False in note.scum_first:
            reading.question("does not make clear which list runs which way")
