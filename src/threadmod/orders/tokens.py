"""A message as words and marks, each of which knows where it stands in the text."""

import re
import tomllib
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from threadmod.paths import packaged
from threadmod.reading.text import Span, Style, Text


@cache
def data(name: str, package: str = __package__) -> dict[str, Any]:
    """A package's TOML file. All callers share what it gives, so none may change it."""
    return tomllib.loads(packaged(package, name))


ENGLISH = data("english.toml")
SENTENCE_ENDS = frozenset(".!?…;\n")
BULLET = "•"

_PIECE = re.compile(
    r"""(?P<skip>https?://\S+|(?<!\w)[:;=]-?[()DPp](?!\w))
    |(?P<emoji>[\U0001F300-\U0001FAFF]+)
    |(?P<bullet>^[ \t]{0,8}(?:\#?(?P<place>\d{1,3})[.)](?!\d)|[-*•·–](?![->\d])))
    |(?P<word>[^\W_](?:[^\W_]|[\u0300-\u036f]|['’](?=[^\W\d_]))*)
    |(?P<arrow><?[-=]{0,3}>+|[→⇒➔➡⟶↔])
    |(?P<dots>\.{2,}|…)
    |(?P<dash>(?<!\S)[-–]+(?!\S)|—|--)
    |(?P<mark>[!?]+|[\n.,;:()\[\]/+&=<|@\#×"“”*–-])""",
    re.VERBOSE | re.MULTILINE,
)
_MARKS = {"arrow": ">", "dots": "…", "dash": "—", "bullet": BULLET, "emoji": "*"}
_SAME_MARK = {"[": "(", "]": ")", "“": '"', "”": '"', "–": "-", "|": ",", "&": "and", "×": "x"}
_APOSTROPHE = re.compile("['’]")
_DRAWN_OUT = re.compile(r"(?<=[a-z])([a-z])\1{2,}$")  # "Nooo".
_WE_ARE = re.compile(r"were (\w{2,20}ing|gonna)\b", re.IGNORECASE)
_NUMBER = re.compile(r"x?([0-9]{1,6})x?")
_ORDINAL = re.compile(r"([0-9]{1,3})(?:st|nd|rd|th)")
_NUMBERS = {word: number for number, word in enumerate(ENGLISH["numbers"].split())} | ENGLISH["amounts"]
_ORDINALS = {word: number for number, word in enumerate(ENGLISH["ordinals"].split(), 1)}
_STRESS = Style.BOLD | Style.RED | Style.VOTE_TAG


class Sense(NamedTuple):
    """What a token may mean as one kind of thing."""

    values: tuple[Any, ...]  # The likeliest first.
    sure: bool = True  # False if the spelling only resembles them.
    weak: bool = False  # An everyday word, such as "him" or "one", which means this only where an order uses it.
    form: str = ""  # "s", "ing" or "past", if it is inflected. "own" for the sender's name.


@dataclass(eq=False, slots=True)
class Token:
    """A word, a mark, or a name of several words."""

    word: str  # In lower case and spelt out: "won't" is the two tokens "will" and "not".
    start: int
    end: int
    text: str  # As typed.
    style: Style = Style.NONE
    senses: dict[str, Sense] = field(default_factory=dict)  # By kind: "number", "ordinal", "verb" or a game's noun.
    index: int = 0
    sentence: int = 0
    line: int = 0

    def value(self, kind: str) -> Any:
        """Its likeliest meaning as that kind of thing, or None."""
        return self.senses[kind].values[0] if kind in self.senses else None

    @property
    def is_mark(self) -> bool:
        return not self.word[0].isalnum()

    @property
    def is_plain(self) -> bool:
        return not self.is_mark and all(sense.weak for sense in self.senses.values())

    @property
    def is_the_sender(self) -> bool:
        return any(sense.form == "own" for sense in self.senses.values())

    @property
    def stressed(self) -> bool:
        return bool(self.style & _STRESS)

    @property
    def nouns(self) -> list[str]:
        """The kinds of thing that it names even outside an order."""
        return [kind for kind, sense in self.senses.items() if kind != "verb" and not sense.weak]


def plain(words: str) -> Text:
    return Text((Span(words, Style.NONE),))


def split(text: Text | str) -> list[Token]:
    """Words and marks, with numbers read."""
    spans = plain(text).spans if isinstance(text, str) else text.spans
    ends = list(accumulate(len(span.text) for span in spans))
    tokens: list[Token] = []
    for piece in _PIECE.finditer("".join(span.text for span in spans)):
        kind, typed = piece.lastgroup or "", piece[0]
        if kind == "skip":
            continue
        style = spans[bisect_right(ends, piece.start())].style
        mark = _MARKS.get(kind) or ("?" if "?" in typed else _SAME_MARK.get(typed, typed[0]))
        opens = not tokens or tokens[-1].is_mark or tokens[-1].word in ("so", "ok", "tonight")
        typed_as = "we're" if opens and _WE_ARE.match(piece.string, piece.start()) else typed
        for word in _spelt_out(typed_as) if kind == "word" else (mark,):
            senses = {"place": Sense((int(piece["place"]),), weak=True)} if piece["place"] else _as_number(word)
            tokens.append(Token(word, piece.start(), piece.end(), typed, style, senses))
        if kind == "word" and tokens[-1].word == "s" and len(typed) > 2:  # "Ann's" holds the name "Ann".
            tokens[-2].end = tokens[-1].start = piece.end() - 2
            tokens[-2].text, tokens[-1].text = typed[:-2], typed[-2:]
    return numbered(tokens)


@lru_cache(maxsize=8192)
def spelling_of(phrase: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """Its words, and the marks among them."""
    tokens = split(phrase)
    return tuple(each.word for each in tokens if not each.is_mark), frozenset(t.word for t in tokens if t.is_mark)


def words_of(phrase: str) -> tuple[str, ...]:
    return spelling_of(phrase)[0]


def numbered(tokens: list[Token]) -> list[Token]:
    """Give each token its place. A line that ends in a colon or an arrow runs on into the next."""
    sentence = line = 0
    runs_on = False
    for index, token in enumerate(tokens):
        token.index, token.sentence, token.line = index, sentence, line
        line += token.word == "\n"
        runs_on = token.word in ":>" or (runs_on and token.word == "\n")
        sentence += token.word in SENTENCE_ENDS and not runs_on
    return tokens


def naming(tokens: Iterable[Token], kind: str) -> list[Token]:
    """Those that name such a thing even outside an order."""
    return [token for token in tokens if kind in token.nouns]


def in_order(tokens: Iterable[Token]) -> list[Token]:
    return sorted(set(tokens), key=lambda token: token.index)


def sentences(tokens: Sequence[Token]) -> list[list[Token]]:
    return [list(run) for _, run in groupby(tokens, lambda token: token.sentence)]


def lines(tokens: Sequence[Token]) -> list[list[Token]]:
    return [list(run) for _, run in groupby(tokens, lambda token: token.line)]


@lru_cache(maxsize=4096)
def _spelt_out(typed: str) -> tuple[str, ...]:
    word = "".join(each for each in unicodedata.normalize("NFKD", typed.casefold()) if each.isalnum() or each in "'’")
    stem, *rest = _APOSTROPHE.split(_DRAWN_OUT.sub(r"\1", word))
    if (whole := "".join([stem, *rest])) in ENGLISH["short"]:
        return tuple(ENGLISH["short"][whole].split())
    if stem and len(rest) == 1 and (rest[0] == "s" or rest[0] in ENGLISH["endings"]):
        return stem, ENGLISH["endings"].get(rest[0], "s")
    return (whole or typed,)


def _as_number(word: str) -> dict[str, Sense]:
    if digits := _NUMBER.fullmatch(word):
        return {"number": Sense((int(digits[1]),))}
    if word in _NUMBERS:
        return {"number": Sense((_NUMBERS[word],), weak=word == "one")}
    if (digits := _ORDINAL.fullmatch(word)) or word in _ORDINALS:
        return {"ordinal": Sense((int(digits[1]) if digits else _ORDINALS[word],), weak=True)}
    return {}


def translated(tokens: list[Token], taught: Mapping[str, Sequence[Token]]) -> Iterator[Token]:
    """Put in place of each taught word the tokens of its meaning, which take on its place in the text."""
    meanings = {words_of(written): meaning for written, meaning in taught.items()}
    sizes = sorted({len(words) for words in meanings if words}, reverse=True)
    at = 0
    while at < len(tokens):
        runs = (tokens[at : at + size] for size in sizes)
        if run := next((run for run in runs if tuple(token.word for token in run) in meanings), None):
            for each in meanings[tuple(token.word for token in run)]:
                yield Token(each.word, run[0].start, run[-1].end, run[0].text, run[0].style, dict(each.senses))
        else:
            yield tokens[at]
        at += len(run) if run else 1
