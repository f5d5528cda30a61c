"""A PM as a row of cards, packs, players, numbers and plain words."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from threadmod.engine import Slot
from threadmod.mafia.orders.cues import FIRST_MARK
from threadmod.reading.english import is_ordinary
from threadmod.reading.names import Found, Names
from threadmod.rulesets.cards.catalogue import Card, Catalogue, plain
from threadmod.rulesets.cards.reading.descriptions import DESCRIPTION, described

_PIECE = re.compile(r"[^\W_]+(?:'(?!s\b)[^\W_]+)?|\n|[.!?]+|[,;:&+()]")
_PASTED = re.compile(r"\[?\([CUR]\) ?([ATRF]): ?([^\]\n]{1,400})\]?")  # As the game's own text lists cards.
_DASHED_LABEL = re.compile(r"^(action|target|reflexive|auto|flaw|bonus) ?[-–—=>]{1,3}", re.IGNORECASE | re.MULTILINE)
_COUNT = re.compile(r"x?(\d{1,4})(?:x|xp)?")
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "another": 1}
_JARGON = ("xp", "exp", "theft", "thefts", "subvert", "subverting", "subverted", "equip", "auto", "reflexive", "mod")
_LEADS_TO_A_PLAYER = ("on", "to", "from", "at", "onto")
_LONGEST_NAME = 5  # In words.


@dataclass(frozen=True)
class Token:
    kind: Literal["card", "pack", "player", "unclear", "number", "word", "mark"]
    start: int
    end: int
    word: str = ""  # In lower case: a word or mark. As written: an unclear name.
    card: Card | None = None
    pack: str = ""
    slot: Slot | None = None
    number: int = 0


class Glossary:
    """The ways of writing each card and pack."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.cards: dict[str, Card] = {}
        for card in catalogue.cards.values():
            for name in map(plain, (card.name, *card.aliases)):
                verbs = (f"{name}ing", f"{name[:-1]}ing", f"{name}{name[-1]}ing") if card.type == "action" else ()
                for verb in verbs:
                    self.cards.setdefault(verb, card)
                self.cards[name] = card
        names = ((plain(name), key) for key, pack in catalogue.packs.items() for name in (key, pack.name))
        self.packs = {name + ending: key for name, key in names for ending in ("", "s", "pack", "packs")}


def tidied(text: str) -> str:
    """With straight quotes, colons after labels, and each pasted card cut down to its name or its description."""

    def shortened(pasted: re.Match[str]) -> str:
        return f'"{pasted[2]}"' if pasted[1] == "T" else re.split(r"[(:]| - ", pasted[2])[0].strip()

    text = _DASHED_LABEL.sub(r"\1:", text)
    return _PASTED.sub(shortened, text.translate(str.maketrans("“”‘’\xa0\r", "\"\"''  ")))


def tokenise(
    text: str, glossary: Glossary, names: Names, living: Collection[Slot], held: Collection[str]
) -> list[Token]:
    tokens = list(_quoted_cards(text, glossary, held))
    tokens += _named_things(_masked(text, tokens), glossary, names)
    jargon = [piece for piece in _pieces(text) if piece.word in _JARGON and not names.is_name(piece.word)]
    for start, end, match in names.mentions(_masked(text, [*tokens, *jargon]), living):
        if isinstance(match, Found) and match.sure:
            tokens.append(Token("player", start, end, slot=match.slot))
        else:
            tokens.append(Token("unclear", start, end, text[start:end]))
    tokens += [_misspelt_card(piece, glossary) or piece for piece in _pieces(_masked(text, tokens))]
    return sorted(tokens, key=lambda token: token.start)


def in_words(tokens: Sequence[Token]) -> str:
    """In the form that the shared cues match, so that a card or a player is never taken for a turn of phrase."""
    name = chr(FIRST_MARK)
    stand_ins = {"card": "card", "pack": "pack", "player": name, "unclear": name}
    words = " ".join(stand_ins.get(token.kind, token.word) for token in tokens)
    return re.sub(rf"{name} s\b", f"{name}s", words)


def _masked(text: str, tokens: list[Token]) -> str:
    letters = list(text)
    for token in tokens:
        letters[token.start : token.end] = "§" * (token.end - token.start)
    return "".join(letters)


def _pieces(text: str) -> Iterator[Token]:
    for piece in _PIECE.finditer(text):
        word, (start, end) = piece[0].lower().replace("'", ""), piece.span()
        if count := _COUNT.fullmatch(word):
            yield Token("number", start, end, word, number=int(count[1]))
        elif word in _NUMBERS:
            yield Token("number", start, end, word, number=_NUMBERS[word])
        else:
            yield Token("word" if word[0].isalnum() else "mark", start, end, word)


def _quoted_cards(text: str, glossary: Glossary, held: Collection[str]) -> Iterator[Token]:
    for match in DESCRIPTION.finditer(text):
        fitting = described(match[0], glossary.catalogue.cards.values(), held)
        if len(fitting) == 1:
            yield Token("card", *match.span(), card=fitting[0])
        else:
            yield Token("unclear", *match.span(), match[0])


def _named_things(text: str, glossary: Glossary, names: Names) -> list[Token]:
    words = list(re.finditer(r"[^\W_]+", text))
    found: list[Token] = []
    for place, first in enumerate(words):
        if found and first.start() < found[-1].end:
            continue
        for last in reversed(words[place : place + _LONGEST_NAME]):
            written = text[first.start() : last.end()]
            key = written.casefold().replace(" ", "").replace("-", "")
            if (key in glossary.cards or key in glossary.packs) and not _is_a_player(text, words, place, names, found):
                card, pack = glossary.cards.get(key), glossary.packs.get(key, "")
                found.append(Token("card" if card else "pack", first.start(), last.end(), card=card, pack=pack))
                break
    return found


def _is_a_player(text: str, words: list[re.Match[str]], place: int, names: Names, found: list[Token]) -> bool:
    """A player may be called Silent Bob, or just Santa, who is then known by where the name stands."""
    for first in words[max(place - 2, 0) : place + 1]:
        for last in words[place : place + 3]:
            if first is not last and names.is_name(text[first.start() : last.end()]):
                return True
    if place == 0 or not names.is_name(words[place][0]):
        return False
    follows_a_card = bool(found) and text[found[-1].end : words[place].start()] == " "
    return follows_a_card or words[place - 1][0].lower() in _LEADS_TO_A_PLAYER


def _misspelt_card(piece: Token, glossary: Glossary) -> Token | None:
    if piece.kind != "word" or not 5 <= len(piece.word) <= 20 or piece.word in _JARGON or is_ordinary(piece.word):
        return None
    near = [key for key in glossary.cards if key[0] == piece.word[0] and not piece.word.startswith(key)]
    close = get_close_matches(piece.word, near, n=1, cutoff=0.85)
    return Token("card", piece.start, piece.end, card=glossary.cards[close[0]]) if close else None
