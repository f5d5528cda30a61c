"""What a sentence that stands beside a list says of it. Any word that is not accounted for is a doubt."""

import re
from dataclasses import dataclass, field

from threadmod.mafia.orders import cues as common
from threadmod.mafia.orders.remarks import NEGATION, SECOND_THOUGHT
from threadmod.reading.english import is_ordinary
from threadmod.rulesets.lists import cues


@dataclass
class Note:
    kinds: list[str] = field(default_factory=list)  # Keys of `cues.HEADINGS`.
    scum_first: set[bool] = field(default_factory=set)  # Each thing that it says of which way the list runs.
    doubt: str = ""  # Completes "The PM ...".


def kinds_in(words: str) -> list[str]:
    kinds = [kind for kind, heading in cues.HEADINGS.items() if heading.search(words)]
    for outer, inner in (("backup", "sheep"), ("backup", "elimination"), ("sheep", "elimination")):
        kinds = [kind for kind in kinds if kind != inner or outer not in kinds]
    return [kind for kind in kinds if kind != "action" or len(kinds) == 1]


def note_of(sentence: str, *, touches_names: bool = False) -> Note:
    """With `touches_names`, its last clause runs into a list or out of one, so that cannot be small talk."""
    note = Note()
    rest = _without_directions(sentence, note)
    if touches_names and re.search(r"\b(?:me|myself)\W*$", rest) and not re.search(r"\b(?:for|to|from) me", rest):
        note.doubt = "may be listing its own sender"
    for idiom in (cues.IDIOMS, cues.FIRST_PHASE, cues.REPLACES):
        rest = idiom.sub(" ", rest)
    clauses = [clause for clause in cues.CLAUSE_END.split(rest) if re.search(r"\w|<", clause)]
    is_chat = bool(cues.CHAT.search(sentence) or sentence.endswith("?") or _is_everyday(rest))
    headings = []
    for clause in clauses:
        left = _without_headings(clause)
        may_chat = (is_chat or cues.REASON.match(clause)) and not (
            touches_names and clause is clauses[-1] and not rest.endswith("):")
        )
        if _may_bear_on_order(left):
            note.doubt = f'may be saying how its list is to be read: "{quoted(sentence)}"'
        elif set(cues.WORD.findall(left)) <= cues.PLAIN and not sentence.endswith("?"):
            headings.append(clause)
        elif not (may_chat and _is_small_talk(clause)) and not _is_pleasantry(clause):
            note.doubt = note.doubt or f'has words that may bear on its list: "{quoted(sentence)}"'
    note.kinds = kinds_in(" ".join(clauses if note.doubt else headings))
    return note


def subject_note(subject: str) -> Note:
    """A subject is often the game's title, so words that are not known are let by."""
    note = Note()
    if not subject.lower().startswith(("re:", "fw")):
        rest = cues.REPLACES.sub(" ", _without_directions(subject[:200].lower().replace("list mafia", ""), note))
        note.kinds = kinds_in(rest)
        if cues.REARRANGES.search(rest) or cues.RANKS.search(_without_headings(rest)):
            note.doubt = "has a subject that may say how its list is to be read"
    return note


def quoted(words: str) -> str:
    return " ".join(words.split()).strip(" ,;>")[:60]


def _without_directions(sentence: str, note: Note) -> str:
    def noted(phrase: re.Match[str]) -> str:
        parts = phrase.groupdict()
        turns = [
            bool(cues.TOWNY.search(parts["pole"])),
            "least" in parts["pole"],
            parts.get("degree") == "least",
            parts.get("end") in ("bottom", "last"),
        ]
        note.scum_first.add(sum(turns) % 2 == 0)
        return " "

    for direction in cues.DIRECTIONS:
        sentence = direction.sub(noted, sentence)
    return cues.AS_WRITTEN.sub(" ", sentence)


def _without_headings(words: str) -> str:
    for heading in cues.HEADINGS.values():
        words = heading.sub(" ", words)
    return words


def _may_bear_on_order(words: str) -> bool:
    return bool(re.search(r"[\d<]", words) or cues.REARRANGES.search(words) or cues.RANKS.search(words))


def _is_everyday(sentence: str) -> bool:
    """A whole sentence of common words. "The new guy", on a line of its own, is not one."""
    words = cues.WORD.findall(sentence)
    is_whole = len(words) > 2 and (sentence.endswith((".", "!")) or "," in sentence)
    return is_whole and not sentence.startswith(",") and all(is_ordinary(word) or word in cues.PLAIN for word in words)


def _is_small_talk(clause: str) -> bool:
    takes_back = common.RETRACTION.search(clause) or (NEGATION.search(clause) and cues.REFERS_TO_LIST.search(clause))
    may_point = any(cue.search(clause) for cue in (cues.POINTS_AT_NAMES, cues.DESCRIPTION, SECOND_THOUGHT))
    return not (takes_back or may_point) and kinds_in(clause) in ([], ["elimination"])


def _is_pleasantry(clause: str) -> bool:
    rest = common.PLEASANTRY.sub(" ", cues.CHAT.sub(" ", clause))
    return set(cues.WORD.findall(rest)) <= cues.PLAIN and not cues.POINTS_AT_NAMES.search(rest)
