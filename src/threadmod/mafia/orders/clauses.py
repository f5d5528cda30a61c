"""A PM cut into sentences and clauses, with the players' names picked out."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from threadmod.mafia.orders import cues, remarks
from threadmod.mafia.orders.verbs import Lexicon, Verb
from threadmod.reading.english import is_ordinary
from threadmod.reading.names import Found, Mention, Names, Unsure
from threadmod.reading.text import NOT_SAID, Style, Text

MARK = re.compile(cues.NAME)
_TARGET = re.compile(rf"{cues.NAME}|\bmyself(?= and\b)")
_EMPHASIS = Style.BOLD | Style.RED | Style.VOTE_TAG
_APOSTROPHE = re.compile("['’`]")
_BEFORE_A_NAME = re.compile(r"(\w*)\W*$")
_NIGHT_NUMBER = re.compile(r"[nd]\d+|\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Named:
    written: str
    match: Found | Unsure
    bold: bool


@dataclass(frozen=True)
class Clause:
    words: str  # In the form that the cues expect.
    cast: tuple[Named, ...]  # Every name in the PM, by its mark.
    verbs: tuple[Verb, ...]
    sentence: int
    bold: bool
    asks: bool  # Its sentence is a question.
    conditional: bool  # Its sentence has a condition.
    bracketed: bool = False
    imagined: bool = False  # It follows "if I were the Mafia".

    def named(self, mark: str) -> Named:
        return self.cast[ord(mark) - cues.FIRST_MARK]

    @property
    def names(self) -> list[Named]:
        return [self.named(mark) for mark in MARK.findall(self.words)]


def clauses_of(text: Text, lexicon: Lexicon, names: Names, among: Collection[int]) -> list[Clause]:
    words, bold, cast = _marked(text, lexicon, names, among)
    for courtesy in cues.COURTESY.finditer(words):
        if not any(verb.sense.abilities for verb in lexicon.find(courtesy[0])) or not MARK.search(courtesy[0]):
            words = words[: courtesy.start()] + " " * len(courtesy[0]) + words[courtesy.end() :]
    words = cues.LOOKS_FOR.sub(r"\1   ", words)  # Each of these keeps the length, so that `bold` still lines up.
    words = cues.PRECAUTION.sub("because", words)
    clauses = []
    for number, (start, end) in enumerate(_sentences(words)):
        sentence = words[start:end]
        asks = bool("?" in sentence or cues.ASKING.search(sentence)) and not cues.REQUEST.search(sentence)
        whole = Clause(
            "", cast, (), number, False, asks, bool(cues.CONDITION.search(remarks.IN_THEIR_SHOES.sub("", sentence)))
        )
        imagined = False
        for first, last in _pieces(words, start, end, lexicon):
            piece = " ".join(words[first:last].split()).strip(".!?…,;()[]|–— ")
            if piece.strip("- "):
                verbs = tuple(lexicon.find(piece))
                imagined = bool(remarks.IN_THEIR_SHOES.search(piece)) or (imagined and not piece.startswith("so "))
                clause = replace(whole, words=piece, verbs=verbs, bold=any(bold[first:last]), imagined=imagined)
                clauses.append(replace(clause, bracketed=words[first - 1 : first] == "("))
    return clauses


def _marked(
    text: Text, lexicon: Lexicon, names: Names, among: Collection[int]
) -> tuple[str, list[bool], tuple[Named, ...]]:
    """The author's own words with a mark for each name, whether each character is bold, and the names."""
    spans = text.without(NOT_SAID).spans
    said = MARK.sub(" ", "".join(span.text for span in spans))
    bold = [bool(span.style & _EMPHASIS) and letter.isalnum() for span in spans for letter in span.text]
    found = (_trimmed(said, each, names) for each in names.mentions(said, among))
    mentions = {each.start: each for each in found if _is_name(said, each, lexicon, names)}
    letters: list[tuple[str, bool]] = []
    cast: list[Named] = []
    position = 0
    while position < len(said):
        if mention := mentions.get(position):
            letters.append((chr(cues.FIRST_MARK + len(cast)), bold[position]))
            cast.append(Named(said[position : mention.end], mention.match, bold[position]))
        elif not _APOSTROPHE.match(said[position]):
            letters.append((said[position].lower()[0], bold[position]))
        position = mention.end if mention else position + 1
    return "".join(letter for letter, _ in letters), [is_bold for _, is_bold in letters], tuple(cast)


def _trimmed(said: str, mention: Mention, names: Names) -> Mention:
    """A short word after a name can pass for a misspelling of its end, and a swallowed "no" reverses an order."""
    written = said[mention.start : mention.end]
    head, _, last = written.rpartition(" ")
    head = head.rstrip(",.;:!? ")
    if head and is_ordinary(last) and not names.is_name(written) and names.mentions(head):
        return mention._replace(end=mention.start + len(head))
    return mention


def _is_name(said: str, mention: Mention, lexicon: Lexicon, names: Names) -> bool:
    """A verb is not the start of someone's name, and "I will" does not name a player called Will."""
    written = said[mention.start : mention.end]
    if not names.is_name(written):
        word = written.lower()
        return not (lexicon.knows(word) or word in cues.LINKS or _NIGHT_NUMBER.fullmatch(word) or cues.PASS.match(word))
    if not is_ordinary(written) or not written.islower():
        return True
    before = _BEFORE_A_NAME.search(said[max(mention.start - 30, 0) : mention.start].lower())
    previous = before[1] if before else ""
    return lexicon.knows(previous) or previous in ("", "on", "and", "with", "behind", "or", "up", "out")


def _sentences(words: str) -> Iterator[tuple[int, int]]:
    cuts = (cut.end() for pattern in (cues.SENTENCE_END, remarks.NEW_THOUGHT) for cut in pattern.finditer(words))
    ends = sorted({0, *cuts, len(words)})
    return ((start, end) for start, end in pairwise(ends) if words[start:end].strip())


def _pieces(words: str, start: int, end: int, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    we = cues.NAME_AND_I.match(words, start, end)
    cuts = [start, *(cut.end() for cut in cues.CLAUSE_BREAK.finditer(words, we.end() if we else start, end)), end]
    for first, last in pairwise(cuts):
        inner = [first + cut for cut in _second_orders(words[first:last], lexicon)]
        yield from pairwise([first, *inner, last])


def _second_orders(clause: str, lexicon: Lexicon) -> Iterator[int]:
    """Where a clause runs on into another action, as in "swap Ann and Bob and kill Cy"."""
    start, acted = 0, None
    for verb in lexicon.find(clause):
        target = _TARGET.search(clause, acted, verb.start) if acted is not None else None
        fresh = [each.start() for each in cues.FRESH_START.finditer(clause, start + 1, verb.start)]
        if target and cues.DOER.fullmatch(clause, target.start() - 2, verb.start) and MARK.search(clause, verb.end):
            start = target.start()
            yield start
        elif target:
            joints = [each.start() for each in cues.CONJUNCTION.finditer(clause, target.end(), verb.start)]
            joints = [at for at in joints if len(MARK.findall(clause, at, verb.start)) <= 1]
            if joints and not (MARK.search(clause, joints[-1], verb.start) and not MARK.search(clause, verb.end)):
                start = joints[-1]
                yield start
            elif MARK.search(clause, verb.end) and not clause.endswith("s", verb.start, verb.end):
                start = fresh[-1] if fresh and fresh[-1] > target.start() else verb.start
                yield start
        elif fresh and _is_preamble(clause[start : fresh[-1]]):
            start = fresh[-1]
            yield start
        if acted is None or start > acted:
            acted = verb.end


def _is_preamble(words: str) -> bool:
    """As in "since Ann claimed I'll shoot Bob", where the comma has been left out."""
    return bool(cues.REASON.match(words) or cues.NEGATOR.search(words)) and not cues.NEGATED.search(words)
