"""One line of a post as tokens: squares, verbs, amounts, names and the small words that relate them."""

import re
from collections.abc import Mapping, Sequence

from threadmod.reading.english import is_ordinary
from threadmod.rulesets.hedge.reading.senses import in_context
from threadmod.rulesets.hedge.reading.tokens import NOTHING, Token, at
from threadmod.rulesets.hedge.reading.vocabulary import Meaning, Phrase, is_plain, mended, words_of
from threadmod.rulesets.hedge.squares import parse_square

_PIECE = re.compile(
    r"""(?P<skip>https?://\S+|(?<=(?i:boat|ship)\ )\#\d\b|^\W{0,4}\d{1,2}[.)](?!\d)|^\W{0,4}[A-Fa-f]\)
        |\b(?i:action|order|step)\ ?\#?\d{1,2}(?=[:)])|^\W{0,4}(?:\[[AD]\])+|\b(?i:buy/sell)(?=:)
        |(?<=\b(?i:boat|ship))\ \d(?=:)
        |\b(?i:turn|round|part)\ ?\#?\d+\b(?!\ (?:wood|stone|gold))
        |^T\d+(?=\ (?i:orders)|:\s*$)|^T\d(?=\s*$)|\b\d*d\d+[+-]\d\b(?!\d)|\b\d+d\d+\b|:[()DP]\B|:[DP]\b)
    |(?P<dated>\b(?i:(?:on|by|in)\ turn)\ ?\d+\b)
    |(?P<label>(?:^\W{0,4}|(?<=[.;]\ ))(?i:army|unit|scout)\ ?\#?\d(?=:|\ [-–—]\ ))
    |(?P<sum>(?<![\w-])\d{1,4}(?:\ ?[-+*]\ ?\d{1,4}){1,9}\ ?=\ ?-?\d{1,4}|(?<![\w/-])\d{1,3}/\d{1,3}\b)
    |(?P<times>\bx\ ?\d{1,2}\b|×\ ?\d{1,2})
    |(?P<square>\b[A-Za-z]-?\d{1,2}\b|\b[B-HJ-T]\ \d{1,2}\b|\b\d{1,2}-[A-Za-z]\b|\b\d{1,2}[B-FH-RTb-fh-rt]\b
        |(?:(?<=on\ )|(?<=to\ )|(?<=at\ ))\d{1,2}[AGS]\b)
    |(?P<short>\b\d{1,3}[agswAGSW]\b)
    |(?P<word>\b\d(?:nd|rd|th)\b|\b[wW]/|[^\W\d_]+(?:['’][^\W\d_]+)?)
    |(?P<number>\d+(?:\.\d+)?(?:[x×](?![^\W\d]))?)
    |(?P<arrow>[-=]{0,3}>|[→⇒➔])
    |(?P<link>(?<=\w)[-–/](?=\w)|(?<=\d\ )[-–/](?=\ [A-Za-z]-?\d))
    |(?P<stop>(?<!incl)(?<!inc)(?<!vs)[.!?…;|]+)
    |(?P<break>[,:&+—–]|(?<=\ )[-/](?=\ ))
    |(?P<bracket>[()\[\]])
    |(?P<quote>["“”])""",
    re.VERBOSE,
)
_SHORT = {"a": "armies", "g": "gold", "s": "stone", "w": "wood"}
_AUXILIARIES = ("may", "can", "will", "shall", "is", "are", "i", "we", "i'll", "we'll", "i'm", "i'd", "am")
_ADVERBS = ("also", "freely", "then", "hereby")  # After an auxiliary they neither end a clause nor break a phrase.
_LONGEST_PHRASE = 5


class Lexer:
    def __init__(self, vocabulary: Mapping[Phrase, Meaning], lords: Mapping[str, Sequence[str]]) -> None:
        self._vocabulary = vocabulary
        self._lords = {name.lower(): lord for lord, others in lords.items() for name in others if name.strip()}
        self._lords |= {lord.lower(): lord for lord in lords if lord.strip()}
        # A lord called "Scout" or "K9" is only recognised behind an @.
        forms = [
            ("@" if self.is_taken(name) else "@?") + re.escape(name) for name in sorted(self._lords, key=len)[::-1]
        ]
        self._lord = re.compile(rf"(?<!\w)({'|'.join(forms) or '(?!)'})(?:['’]s)?(?!\w)", re.IGNORECASE)

    def is_taken(self, name: str) -> bool:
        """Whether the name already means something in an order."""
        return words_of(name) in self._vocabulary or bool(parse_square(name)) or name.isdigit() or is_ordinary(name)

    def tokens(self, line: str) -> list[Token]:
        tokens = self._phrases(self._pieces(line), line)
        return _amounts(in_context(_names(tokens)))

    def _pieces(self, line: str) -> list[Token]:
        pieces = [
            Token("name", self._lords.get(lord[1].lower().removeprefix("@"), lord[1]), *lord.span(), lord[0])
            for lord in self._lord.finditer(line)
        ]
        blanked = self._lord.sub(lambda lord: "\0" * len(lord[0]), line)
        pieces += [_piece(match) for match in _PIECE.finditer(blanked) if match.lastgroup != "skip"]
        kept: list[Token] = []
        aside = spoken = False
        for piece in sorted(pieces, key=lambda piece: piece.start):
            if piece.kind == "bracket":
                aside = piece.text in "(["
            elif piece.kind == "quote":
                spoken = piece.text == "“" or (piece.text == '"' and not spoken)
            elif not (piece.value in _ADVERBS and at(kept, len(kept) - 1).value in _AUXILIARIES):
                piece.aside, piece.spoken = aside, spoken
                kept.append(piece)
        return kept

    def _phrases(self, pieces: list[Token], line: str) -> list[Token]:
        keys = [self._key(piece) for piece in pieces]
        tokens = []
        index = 0
        while index < len(pieces):
            token, length = pieces[index], 1
            for size in range(min(_LONGEST_PHRASE, len(pieces) - index), 0, -1) if keys[index] else ():
                if meaning := self._vocabulary.get(tuple(keys[index : index + size])):
                    token.kind, token.value, token.inflected = meaning
                    token.end, length = pieces[index + size - 1].end, size
                    token.text = line[token.start : token.end]
                    token.count = int(token.value) if token.kind == "number" else None
                    break
            tokens.append(token)
            index += length
        return tokens

    def _key(self, piece: Token) -> str:
        if piece.kind != "word":
            return ""
        word = "with" if piece.value == "w/" else re.sub("['’]", "", piece.value)
        return word if (word,) in self._vocabulary else mended(word)


def _piece(match: re.Match[str]) -> Token:
    kind, text = match.lastgroup or "", match[0]
    token = Token(kind, text.lower(), *match.span(), text)
    if kind == "square":
        token.value = parse_square(text) or ""
        token.kind = "square" if token.value else "word"
    elif kind == "short":
        token.kind, token.value, token.count, token.counted = "thing", _SHORT[text[-1].lower()], int(text[:-1]), True
    elif kind in ("number", "times"):
        digits = text.strip("x× ")
        if digits.isdigit() and len(digits) < 5:
            token.count = int(digits)
        else:
            token.kind, token.value = "cue", "hedge"
    elif kind == "label" and "scout" in token.value:  # The 2 of "Scout 2:" or "Army 2:" counts nothing.
        token.kind, token.value = "verb", "scout"
    elif kind == "label":
        token.kind, token.value, token.count = "thing", "armies", 1
    elif kind == "dated":  # The reader is not told which turn this is.
        token.kind, token.value = "cue", "hedge"
    elif kind == "arrow":
        token.value = "to"
    return token


def _names(tokens: list[Token]) -> list[Token]:
    """Capitalised words that mean nothing else are taken for names, and neighbouring ones for one name."""
    named: list[Token] = []
    for index, token in enumerate(tokens):
        before, after = at(named, len(named) - 1), at(tokens, index + 1)
        bare = re.sub("['’]s$", "", token.text)
        if token.kind == "word" and bare[0].isupper() and "'" not in bare and "’" not in bare:
            opens = before is NOTHING or before.kind == "stop" or before.text == ":"
            addressed = after.text in (",", ":") or after.means("allow", "state", "get", "give") or bare != token.text
            addressed |= after.text in ("can", "may")
            addressed |= after.text == "and" and at(tokens, index + 2).text in ("I", "me")
            addressed &= not is_plain(bare)
            if before.means("title") or (not is_ordinary(bare) and (not opens or addressed)):
                if before.kind == "name" and before.noun and before.end + 1 == token.start:
                    before.value, before.end = f"{before.value} {bare}", token.end
                    continue
                token.kind, token.value, token.noun = "name", bare, True
        named.append(token)
    return named


def _amounts(tokens: list[Token]) -> list[Token]:
    """Join each number to what it counts: "2 more armies", "three of my best men", "bows x2", "Boats: 2"."""
    joined: list[Token] = []
    for index, token in enumerate(tokens):
        before = at(joined, len(joined) - 1)
        if token.kind == "times":
            if before.means("thing", "special", "feature") and not before.counted:
                before.count, before.counted, before.end = token.count, True, token.end
                continue
            token.kind = "number"
        elif token.kind == "number" and _fills_a_label(joined, at(tokens, index + 1), at(tokens, index + 2)):
            joined.pop()
            joined[-1].count, joined[-1].counted, joined[-1].end = token.count, True, token.end
            continue
        elif token.means("thing", "special", "foe", "feature", "runs") and not token.counted:
            _count(token, joined)
        joined.append(token)
    return joined


def _fills_a_label(before: list[Token], after: Token, further: Token) -> bool:
    label = at(before, len(before) - 2)
    ends = after.means("nothing", "break", "stop") or further.text == ":"
    return label.kind == "thing" and label.count is None and before[-1].text == ":" and ends


def _count(thing: Token, before: list[Token]) -> None:
    mass = thing.means("wood", "stone", "gold") and not at(before, len(before) - 1).means("a")
    thing.count = None if thing.inflected or mass or thing.text.lower() in ("infantry", "siege equipment") else 1
    for index in range(len(before) - 1, max(len(before) - 6, -1), -1):
        token = before[index]
        if token.kind == "number" and token.aside == thing.aside:
            thing.count, thing.counted, thing.opening = token.count, True, token.start
            del before[index]
            return
        if token.means("all", "rest") or (token.means("my", "the") and thing.means("armies")):
            thing.count = None  # "My army" is all of it, not one.
        if not token.means("word", "measure", "my", "the", "more", "name", "rest", "foe") or token.means("a"):
            return
