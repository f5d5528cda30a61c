"""Taking out of a PM what is known not to be part of a list: a signature, reasons beside names, and stock phrases."""

import re
from typing import NamedTuple

from threadmod.engine import Slot
from threadmod.mafia.orders import cues as common
from threadmod.mafia.orders.remarks import DESCRIBES, NEGATION, OUTCOME, SECOND_THOUGHT
from threadmod.rulesets.lists import cues
from threadmod.rulesets.lists.marking import MARK, Marked
from threadmod.rulesets.lists.phrases import kinds_in

_NAME_OR_LINE = re.compile(f"({common.NAME}|\n)")
_BRACKETED = re.compile(rf"(?P<name>{common.NAME}) ?\((?P<remark>[^()\n]{{0,300}})\)")
_ENTRY = re.compile(
    rf"(?P<item>(?P<number>{cues.GAP}{{0,3}}\d{{1,3}}(?:st|nd|rd|th)?)?{cues.GAP}{{0,4}}(?P<name>{common.NAME}))"
    r"(?P<remark>.*)"
)
_SET_OFF = re.compile(r" ?[-–—:,.]+ | (?=because|since|for )")
_RUNS_ON = re.compile(
    rf"(?:[-–—,>;:]|\bthen) ?{common.NAME}(?:{cues.GAP}*$| ?[,>])|(?:\bthen|^\W*(?:and|also|plus|&|\+)) {common.NAME}"
)
_IF_A_SIDE = re.compile(r"(?:shocked|surprised|amazed) if")
_MOST_IN_AN_OPINION = 3


class Pruned(NamedTuple):
    words: str
    leanings: dict[tuple[Slot, ...], bool]  # Whom the remarks call scum (True) or Town.
    discussed: set[tuple[Slot, ...]]  # Who is named in sentences of opinion.
    stops_sheeping: bool


def pruned(pm: Marked, sender: Slot) -> Pruned:
    words = _unsigned(pm, sender)
    words, stops = cues.STOPS_SHEEPING.subn(" ", cues.ELSEWHERE.sub(" ", words))
    for phrase, plainly in cues.PARAPHRASES:
        words = phrase.sub(plainly, words)
    remarks = _Remarks(pm)
    words = _BRACKETED.sub(remarks.unbracketed, words)
    words = "".join(map(remarks.unvoiced, cues.SENTENCE_END.split(remarks.unremarked(words))))
    return Pruned(_with_ends_spelt_out(words), remarks.leanings, remarks.discussed, bool(stops))


def _with_ends_spelt_out(words: str) -> str:
    """ "Scummiest" above a list means "scummiest first". A lone "Scum" may head only part of one."""
    marks, labels = list(MARK.finditer(words)), list(cues.END_LABEL.finditer(words))

    def spelt_out(label: re.Match[str]) -> str:
        if not marks or not (len(labels) == 2 or cues.SUPERLATIVE.search(label[1])):
            return label[0]
        if label.end() <= marks[0].start():
            return f"{label[1]} first"
        return f"{label[1]} last" if label.start() >= marks[-1].end() else label[0]

    return cues.END_LABEL.sub(spelt_out, words)


def _unsigned(pm: Marked, sender: Slot) -> str:
    words = "".join(common.COURTESY.sub(" ", piece) for piece in _NAME_OR_LINE.split(pm.words))
    if (signed := cues.SIGN_OFF.search(words)) and pm.named(signed[1]).slots in ((sender,), ()):
        words = words[: signed.start()]
    if (introduced := cues.INTRODUCTION.match(words)) and pm.named(introduced[1]).slots == (sender,):
        words = words[introduced.end() :]
    return words


class _Remarks:
    """Drops what is said about a player, unless it could move them. What stays is read, or asked about."""

    def __init__(self, pm: Marked) -> None:
        self.leanings: dict[tuple[Slot, ...], bool] = {}
        self.discussed: set[tuple[Slot, ...]] = set()
        self._pm = pm

    def unbracketed(self, aside: re.Match[str]) -> str:
        name, remark = aside["name"], aside["remark"]
        is_same_player = MARK.fullmatch(remark) and self._pm.named(remark).slots == self._pm.named(name).slots
        is_idle = not kinds_in(remark) and self._take(name, remark)
        return name if is_same_player or is_idle else aside[0]

    def unremarked(self, words: str) -> str:
        """Only in a list with a name to each line is the rest of a line about that name."""
        lines = words.split("\n")
        entries = [_ENTRY.fullmatch(line) for line in lines]
        if sum(map(bool, entries)) < 2:
            return words
        return "\n".join(self._shortened(entry) if entry else line for line, entry in zip(lines, entries, strict=True))

    def unvoiced(self, sentence: str) -> str:
        """Nothing, for a sentence that only says what its author thinks of a player or two."""
        marks = MARK.findall(sentence)
        is_read = any(cue.search(sentence) for cue in (cues.JUDGES, cues.SCUMMY, cues.TOWNY, DESCRIBES))
        if not (0 < len(marks) <= _MOST_IN_AN_OPINION and is_read) or re.search(r"[:>?]|\bthen\b", sentence):
            return sentence
        may_instruct = kinds_in(sentence) or cues.CHOOSES.search(sentence) or SECOND_THOUGHT.search(sentence)
        is_prose = len(set(cues.WORD.findall(sentence)) - cues.GLUE) > 1 or DESCRIBES.search(sentence)
        remark = MARK.sub(" ", re.sub(r"\bif\b", " ", sentence) if OUTCOME.search(sentence) else sentence)
        if may_instruct or not is_prose or not self._take(marks[0] if len(marks) == 1 else "", remark):
            return sentence
        self.discussed |= {self._pm.named(mark).slots for mark in marks}
        return " "

    def _shortened(self, entry: re.Match[str]) -> str:
        remark = entry["remark"]
        is_about_name = _SET_OFF.match(remark) or (entry["number"] and not MARK.search(remark))
        is_heading = kinds_in(remark) not in ([], ["elimination"]) or remark.rstrip().endswith(":")
        is_idle = is_about_name and not is_heading and self._take(entry["name"], remark)
        return entry["item"] if is_idle else entry[0]

    def _take(self, name: str, remark: str) -> bool:
        """Whether the remark can go. If so, any read that it gives is noted."""
        remark = cues.POST_NUMBER.sub("", cues.PHASE.sub("", cues.IDIOMS.sub(" so ", remark)))
        others = [self._pm.named(mark) for mark in MARK.findall(remark)]
        is_prose = set(cues.WORD.findall(remark)) - {"and", "then", "or", "next"} or "??" in remark
        is_odd_word = len(others) == 1 and not others[0].slots
        if any(other.slots for other in others) and (_RUNS_ON.search(remark) or re.search(r"\bor\b|[=/]", remark)):
            return False
        if (
            cues.REARRANGES.search(_IF_A_SIDE.sub("", remark))
            or cues.NUMBER.search(remark)
            or cues.COMPARES.search(remark)
        ):
            return False
        if not (is_prose or is_odd_word) or cues.SPARES.search(remark):
            return False
        is_scum, is_town = bool(cues.SCUMMY.search(remark)), bool(cues.TOWNY.search(remark))
        if name and is_scum != is_town and not (NEGATION.search(remark) or _IF_A_SIDE.search(remark)):
            self.leanings[self._pm.named(name).slots] = is_scum != ("least" in remark)
        return True
