"""A post's tokens as the parts that orders are made of: verbs, squares, and things with their counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from operator import contains
from typing import Any

from threadmod.orders import Claim, Grammar, Lexicon, Shaped, Slots, Token, Vocabulary, Words
from threadmod.orders.clauses import IDLE, OPENERS, WEIGHTY, Phrase
from threadmod.orders.lexicons import listed
from threadmod.orders.tokens import data, plain
from threadmod.reading.english import is_grammar
from threadmod.rulesets.hedge.squares import parse_square
from threadmod.rulesets.hedge.tables import Tables, load_tables

ALL = -1
"""The count of "everyone" or "the rest", until the whole post has been read."""

_DATA = dict(data("vocabulary.toml", __package__))
_WORDS: dict[str, dict[str, str]] = _DATA.pop("words")
VOCABULARY = Vocabulary(**_DATA)

_FOES = {name for foe in listed(_WORDS["foe"]["foe"]) for name in (foe, foe.title())}
WEAK_VERBS = ("go", "get", "grab", "spend")
_SHORT_FOR = {"a": "armies", "g": "gold", "w": "wood", "s": "stone"}
_PLACES = ("site", "feature")
_KINDS = ("square", "short", "aside", "artefact", "thing", "special", "foe", *_PLACES, "verb", "number", "role")
_ANCHORS = ("verb", "square", "thing", "special", "number", "artefact", *_PLACES, "foe", "player")
_DEALINGS = ("buy", "hire", "sell", "give", "build", "repay", "repair", "dismantle")
_COMMANDS = ("march", "scout", "patrol", "sally", *_DEALINGS)
_BREAKS = (",", "(", ")", "who", "where", "/", '"', "•")
_STATES = ("is", "are", "was", "were", "has", "have", "had")


class _Verbs:
    """Everyday verbs are marked as such, so that the judge takes "I can't stay long" for talk."""

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        for claim in VOCABULARY.lexicons["verb"].find(text, tokens):
            yield claim._replace(sense=claim.sense._replace(weak=claim.sense.values[0] in (*WEAK_VERBS, "stay")))


def nouns_of(tables: Tables) -> dict[str, Lexicon]:
    """The vocabulary's, and whatever the game's tables add."""
    units = {name: unit for name, unit in tables.units.items() if unit.people != "alkabrian"}
    special = tuple((name, unit.plural or name) for name, unit in units.items() if unit.undead or name not in _FOES)
    return _lexicons(tuple(tables.features), tuple(tables.artefacts), special)


@lru_cache(maxsize=8)
def _lexicons(features: Sequence[str], artefacts: Sequence[str], units: Sequence[Sequence[str]]) -> dict[str, Lexicon]:
    names: dict[str, dict[Any, list[str]]] = {
        kind: {int(key) if key.isdigit() else key: listed(words) for key, words in things.items()}
        for kind, things in _WORDS.items()
    }
    for kind, added in (("feature", zip(features)), ("artefact", zip(artefacts)), ("special", units)):
        for each in added:
            names[kind].setdefault(each[0], []).extend(each)
    return {
        # W and X are left out, since "w2" and "x2" are amounts.
        "square": Shaped(r"(?:[a-vyz]|(?-i:W|X(?=\d\d)))-?\d\d?|\d\d?-[a-z]", lambda found: parse_square(found[0])),
        "short": Shaped(r"(\d{1,3})([agws])", lambda found: (_SHORT_FOR[found[2].lower()], int(found[1]))),
        "verb": _Verbs(),
        **{kind: Words(things, weak=True) for kind, things in names.items()},
    }


@dataclass(eq=False)
class Part:
    kind: str  # A kind of noun or pattern, "verb", "cue" (left to the judge), "state", "mark" or "word".
    value: Any
    tokens: list[Token]
    count: int | None = None
    soft: bool = False  # The count is only implied, as in "the boat", "another" or "everyone".

    def means(self, *names: str) -> bool:
        return self.kind in names or (self.value in names and self.kind != "player")

    @property
    def word(self) -> str:
        return self.tokens[0].word if len(self.tokens) == 1 else " ".join(token.word for token in self.tokens)

    @property
    def form(self) -> str:
        """How its last word is inflected."""
        sense = self.tokens[-1].senses.get(self.kind)
        return sense.form if sense else ""

    @property
    def is_anchor(self) -> bool:
        return self.kind in _ANCHORS

    @property
    def is_strange(self) -> bool:
        return self.kind == "word" and self.value is None

    @property
    def is_idle(self) -> bool:
        return self.kind == "word" and not (self.value or frozenset()).isdisjoint(IDLE)

    @property
    def is_someone(self) -> bool:
        """A subject, which tells the judge whose order it is."""
        is_cued = self.kind == "word" and not (self.value or frozenset()).isdisjoint(("speaker", "other"))
        return is_cued or self.means("you", "they", "him")


@dataclass(eq=False)
class Piece:
    """The parts between two commas or conjunctions."""

    parts: list[Part] = field(default_factory=list)
    after: str = ""  # What sets it off from the one before.
    bracketed: bool = False
    before: str = "\n"  # And from the next.

    def has(self, *names: str) -> bool:
        return any(part.means(*names) for part in self.parts)

    @property
    def first(self) -> Token:
        return self.parts[0].tokens[0]


class _SetPhrases(Grammar[Part]):
    """The vocabulary's patterns, each of which makes one part."""

    vocabulary = VOCABULARY

    def build(self, name: str, slots: Slots) -> Sequence[Part]:
        kind = name if name == "bookkeeping" else "condition"
        return [Part(kind, (name, slots.get("square")), list(slots.tokens))]


def parts_in(words: str, tables: Tables | None = None) -> list[Part]:
    """For a few words that are no turn post, such as a line of a sign-up sheet."""
    grammar = _SetPhrases()
    grammar.nouns = nouns_of(tables or load_tables())
    return parts_of(grammar.tokenise(plain(words)))


def parts_of(line: Sequence[Token]) -> list[Part]:
    set_phrases = {match.tokens[0]: match.orders[0] for match in _SetPhrases().match(line)}
    cues = {phrase.tokens[0]: phrase for phrase in VOCABULARY.cues.phrases(line, None)}
    parts: list[Part] = []
    at = 0
    while at < len(line):
        part = set_phrases.get(line[at])
        if part is None or not _stands_alone(part, line[at + len(part.tokens) :][:1]):
            part = _labelled(line, at, cues.get(line[at]) or Phrase(line[at : at + 1]))
        at += len(part.tokens)
        parts.append(_counted(parts, part))
    return [part for part in parts if part.tokens]


def _stands_alone(part: Part, following: Sequence[Token]) -> bool:
    """Unlike "if we win the argument" and "I have 3 armies attack"."""
    if part.kind == "bookkeeping":
        is_a_duty = "have" in part.word and any(each.word == "to" for each in following)
        return not (is_a_duty or any(each.senses.keys() & {"verb", "square", "thing"} for each in following))
    is_ended = all(token.is_mark or token.senses or token.word in ("then", "i", "we") for token in following)
    return is_ended or part.word.endswith(":")


def _labelled(line: Sequence[Token], at: int, phrase: Phrase) -> Part:
    token, before, ahead = line[at], line[max(at - 1, 0) : at], line[at + 1 : at + 9]
    if token.is_mark:
        return Part("mark", token.word, [token])
    if "player" in token.senses and any(each.word == "@" for each in before):
        return Part("player", token.value("player"), [token])
    around = [each.senses for each in (*line[max(at - 2, 0) : at], *ahead[:1])]
    if token.word == "2" and sum(map(contains, around, ("number", "thing", "square"))) == 3:
        return Part("role", "to", [token])  # "5 men 2 K9".
    if token.word == "turn" and any("thing" in each.senses for each in ahead[1:2]):
        return Part("verb", "spend", [token])  # "Turn 2 wood into bows" is not about Turn 2.
    if len(phrase.tokens) > 1 and phrase.of(*WEIGHTY, *IDLE) and "aside" not in token.senses:
        return Part("word" if phrase.of(*IDLE) else "cue", phrase.cues, list(phrase.tokens))
    is_passive = any("verb" in each.senses and each.senses["verb"].form == "past" for each in ahead[:5])
    if token.word in _STATES and token.text != "its" and (is_passive or not phrase.of("bygone")):
        return Part("state", None, [token])
    # "Withdraw from K9" and "strike K9" are orders, but "withdraw that" and "call off the attack" are for the judge.
    is_of_an_order = any(each.value("verb") in ("march", "scout") for each in ahead[:2])
    is_verb = "verb" in token.senses and ahead and ahead[0].word not in ("that", "this", "it") and not is_of_an_order
    if phrase.of(*WEIGHTY) and token.word not in ("as", "plus") and not (is_verb or "aside" in token.senses):
        return Part("cue", phrase.cues, [token])
    cues = phrase.cues or (frozenset() if is_grammar(token.word) else None)
    return _as_a_game_word(token, before, ahead) or Part("word", cues, [token])


def _as_a_game_word(token: Token, before: Sequence[Token], ahead: Sequence[Token]) -> Part | None:
    kinds = [kind for kind in (*_KINDS, "player") if kind in token.senses]
    if "verb" in kinds and "role" in kinds and token.senses["verb"].form and not token.senses["role"].form:
        kinds = ["role"]  # "Remaining", "using".
    elif "verb" in kinds[1:] and _is_used_as_a_verb(before, ahead):
        kinds = ["verb"]
    if kinds == ["verb"] and token.senses["verb"].form == "past" and any(each.word == "the" for each in before):
        kinds = []  # "The abandoned hill".
    if kinds[:1] == ["short"]:
        return Part("thing", token.value("short")[0], [token], token.value("short")[1])
    if kinds[:1] == ["number"]:
        return Part("number", None, [token], token.value("number"), soft=token.word == "one")
    if kinds and not (kinds[0] == "player" and token.word == "me"):
        return Part(kinds[0], token.value(kinds[0]), [token])
    return None


def _is_used_as_a_verb(before: Sequence[Token], ahead: Sequence[Token]) -> bool:
    """As in "keep 2 at home" or "peeps K9", and not "a Keep" or "5 peeps"."""
    is_object = any(each.word in ("a", "the", "my", ":") or each.senses.keys() & {"number", "verb"} for each in before)
    return not is_object and bool(ahead) and not ahead[0].is_mark and ahead[0].word not in ("and", "please", "n")


def _counted(parts: list[Part], part: Part) -> Part:
    """Join a thing and the words that count it, which are taken off the end of `parts`."""
    last = parts[-1] if parts else part
    if part.kind == "number" and part.word[0] == "x" and last.means("thing", "special", "feature") and last.soft:
        return Part(last.kind, last.value, parts.pop().tokens + part.tokens, part.count)  # "Bows x3".
    if part.means("fort") and last.means("wood", "stone") and last.count == 1:  # "A stone fort" counts no stone.
        last.count = None
    if part.means("siege") and (last.kind == "number" or last.means("+", "with")):
        part = Part("thing", "siege_weapon", part.tokens)
    if part.means("all", "another") or ("ordinal" in part.tokens[0].senses and last.word in ("a", "the")):
        part = Part("number", part.value, part.tokens, ALL if part.means("all") else 1, soft=True)
    if not part.means("thing", "special", "foe", "feature", "number", "runs") or (part.count and part.kind == "thing"):
        return part
    counting = _words_that_count(parts, part)
    del parts[len(parts) - len(counting) :]
    numbers = sorted((each for each in (*counting, part) if each.kind == "number"), key=lambda each: each.soft)
    part.tokens = [token for each in (*counting, part) for token in each.tokens]
    if numbers:
        part.count, part.soft = numbers[0].count, numbers[0].soft and (part.kind == "number" or numbers[0].count == ALL)
    else:
        words = {each.word for each in counting}
        part.count, part.soft = _implied_count(part, words), words.isdisjoint(("a", "an"))
    return part


def _words_that_count(parts: Sequence[Part], noun: Part) -> Sequence[Part]:
    """Back over adjectives to the furthest number or article, as in "five of my finest men"."""
    reach = 0
    for back, each in enumerate(reversed(parts[-5:]), 1):
        follows_a_figure = each.kind == noun.kind == "number" and back == 1 and not (each.soft or noun.soft)
        if follows_a_figure or (noun.kind == "number" and each.is_strange):
            break
        if each.means("number", "other") or each.word in ("a", "an", "the", "my", "our", "his", "her"):
            reach = back
        elif not (each.means("more") or each.is_strange or each.word in ("of", "x", "new", "own", "second")):
            break
        if each.word in ("a", "an"):
            break
    return parts[len(parts) - reach :]


def _implied_count(noun: Part, words: set[str]) -> int | None:
    if words & {"a", "an"}:
        return 1
    if noun.means("wood", "stone", "gold"):
        return ALL if words & {"my", "our"} and "spare" not in words else None
    if noun.form or noun.word.endswith("men") or noun.means("undead"):
        return ALL if words & {"remaining", "other"} or (words and not noun.means("armies")) else None
    return ALL if noun.word in ("my army", "the army", "our army", "my host", "the host") else 1


def pieces_of(parts: Sequence[Part]) -> Iterator[Piece]:
    """Cut a line at its stops, commas, brackets and conjunctions, and before an order's purpose."""
    piece = Piece(after="\n")
    for at, part in enumerate(parts):
        is_joint = part.kind == "cue" and "joint" in part.value
        is_short_for_with = part.word == "/" and parts[at - 1].word == "w"
        in_a_path = part.word == "/" and all(each.kind == "square" for each in parts[max(at - 1, 0) : at + 2 : 2])
        if is_joint or (part.word in (*_BREAKS, *".!?…;\n") and not (is_short_for_with or in_a_path)):
            piece.before = part.word
            yield from [piece] if piece.parts else []
            bracketed = part.word == "(" or (piece.bracketed and part.word != ")")
            piece = Piece([], part.word if piece.parts or not piece.after.isspace() else piece.after, bracketed)
            continue
        opens = (part.kind == "cue" and not part.value.isdisjoint(OPENERS)) or part.means("condition", "bookkeeping")
        opens = opens or _starts_another_order(piece, parts[at : at + 3])
        if piece.parts and (opens or _is_a_purpose(piece, parts[at : at + 14])):
            piece.before = part.word
            yield piece
            piece = Piece([], "" if opens else "to", piece.bracketed)
        piece.parts.append(part)
    yield from [piece] if piece.parts else []


def _starts_another_order(piece: Piece, parts: Sequence[Part]) -> bool:
    """With no stop between them: "sell 4 wood buy 2 stone", "4 G12 2 F13"."""
    if len(piece.parts) < 2 or not piece.parts[-1].means("square", "thing"):
        return False
    if parts[0].means(*_COMMANDS):
        return not parts[0].form and piece.parts[0].means(*_COMMANDS)
    is_sent = piece.parts[-1].kind == "square" and piece.parts[0].means("number", "armies")
    return is_sent and parts[0].means("number", "armies") and any(each.kind == "square" for each in parts)


def _is_a_purpose(piece: Piece, parts: Sequence[Part]) -> bool:
    if parts[0].word != "to" or len(parts) < 2 or not (parts[1].kind == "verb" or parts[1].is_strange):
        return False
    is_ordered = piece.has(*_COMMANDS)
    clause = takewhile(lambda each: each.word not in ",.!;", parts)
    goes_on = any(each.means("square", "player", "debt") or (each.count and not each.soft) for each in clause)
    return not goes_on and (is_ordered or (piece.has("square") and not parts[1].means("scout", "patrol", "garrison")))
