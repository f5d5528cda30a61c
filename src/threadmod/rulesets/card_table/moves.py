"""From a post to its moves: draw, play, discard, make a token, end turn."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from threadmod.rulesets.card_table.catalogue import Catalogue, key_of, words_of

Verb = Literal["draw", "play", "discard", "make", "end"]

MOST_MOVES = 30
LONGEST_READ = 6000
_MOST_WORDS_IN_A_NAME = 12


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_VERBS: dict[str, Verb] = {
    **dict.fromkeys(_set("draw draws drawing"), "draw"),
    **dict.fromkeys(_set("play plays playing cast casts casting summon summons summoning deploy deploying"), "play"),
    **dict.fromkeys(_set("discard discards discarding pitch pitching"), "discard"),
    **dict.fromkeys(_set("make makes making create creates creating spawn spawning"), "make"),
}
_NUMBERS = {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight"), 1)}
_LEAD_IN = _set(
    "i ill im id am will shall we well then and also now ok okay so just gonna going to lets let me first next finally"
    " lastly right alright anyway go ahead like again simply response in turn my start by for after that of course"
    " , : - > ( ) * guess"
)
_HEDGES = _set(
    "? if unless maybe might may could should would when whenever whether or either not no dont wont cant cannot never"
    " didnt instead until wish hope later tomorrow tonight soon facedown down hidden secretly"
)
_NOUN_BEFORE = _set("nice good bad great lucky terrible awful that the your what a in into of fair well")
_AFTER_A_NAME = _set(
    ", : - > ( ) and then on onto at to targeting for with from into in as by paying using against which so too again"
    " first now face token tokens card cards also"
)
_IN_A_DRAW = _set("card cards more extra another additional new my for the turn a off top of from deck again now too")
_EFFECTS = _set(
    "shuffle shuffles mulligan search tutor mill reveal return exile destroy destroys sacrifice sac scry bounce steal"
    " concede resign forfeit"
)
_UNREAD_MOVES = _set(
    "played drew drawn discarded summoned created undo redo retract cancel scratch kidding jk nevermind wait"
)
_OTHER_DOINGS = _set("attack attacks attacking swing block tap pay paying use activate target targeting hit deal gain")
_LIKE_A_MOVE = re.compile(r"\b(?:take back|(?:pick up|take|grab|deal me|give me) \w+ (?:\w+ )?cards?)\b")
_END = re.compile(
    r"\b(?:end(?:s|ing)?(?: of)?(?: my| the)? turn|pass(?:ing)?(?: my| the)? turn"
    r"|turn (?:is )?(?:over|done|ends?|ended)|your (?:turn|go|move)|over to you|eot"
    r"|thats (?:my turn|it for me|all for me))\b"
    r"|\b(?:end|pass|done)(?=(?: there| here| for now)?(?: [?,)])*$)"
)
_TOKEN = re.compile(r"(?:[^\W_]|['’\u0300-\u036f])+|&|[\n.!?;,:()>*–—-]")
_SENTENCE_ENDS = ("\n", ".", "!", ";")


class Move(NamedTuple):
    verb: Verb
    name: str = ""
    number: int = 1
    zone: str = ""  # Where a discard is from, if the player said.

    def __str__(self) -> str:
        if self.verb in ("draw", "end"):
            return f"draw {self.number}" if self.verb == "draw" else "end turn"
        count = f"{self.number} " if self.number > 1 else ""
        return f"{self.verb} {count}{self.name}" + (self.zone and f" from {self.zone}")


@dataclass
class Reading:
    moves: list[Move] = field(default_factory=list)
    doubt: str = ""  # If there is one, the moves are only a guess.
    mentioned: list[str] = field(default_factory=list)  # Cards named outside any move.
    effects: list[str] = field(default_factory=list)  # Words such as "shuffle", which are for the moderator.


def read_moves(text: str, catalogue: Catalogue) -> Reading:
    if len(text) > LONGEST_READ:
        return Reading(doubt=f"it is over {LONGEST_READ:,} characters long")
    reading = Reading()
    for sentence in _sentences(_tokens(_lists_joined(text, catalogue), catalogue)):
        _read_sentence(sentence, catalogue, reading)
    # "End turn. Your go!" ends it once.
    end = Move("end")
    reading.moves = [move for at, move in enumerate(reading.moves) if move != end or end not in reading.moves[:at]]
    if len(reading.moves) > MOST_MOVES:
        return Reading(doubt=f"it has over {MOST_MOVES} moves")
    if end in reading.moves[:-1]:
        reading.doubt = "it goes on after ending the turn"
    return reading


def _lists_joined(text: str, catalogue: Catalogue) -> str:
    """Put `Play:` and the cards listed under it on one line."""
    lines: list[str] = []
    in_list = False
    for line in filter(None, (line.strip(" *•-") for line in text.splitlines())):
        in_list = in_list and bool(catalogue.named(re.sub(r"^\d{1,2}x? | x\d{1,2}$", "", line)))
        if in_list:
            lines[-1] += f" {line}" if lines[-1].endswith(":") else f", {line}"
        else:
            lines.append(line)
            in_list = line.endswith(":")
    return "\n".join(lines)


def _tokens(text: str, catalogue: Catalogue) -> list[str]:
    """Words and punctuation. A name of several words is one token, so that no word in it is taken for a move."""
    raw = [key_of(token) or token.replace("–", "-").replace("—", "-") for token in _TOKEN.findall(text)]
    tokens, at = [], 0
    while at < len(raw):
        size, token = 1, raw[at]
        for end in range(at + 2, min(at + _MOST_WORDS_IN_A_NAME, len(raw)) + 1) if raw[at].isalnum() else ():
            span = raw[at:end]
            if span[-1] == "\n":
                break
            key = "".join(filter(str.isalnum, span))
            cards = catalogue.by_key.get(key) or catalogue.by_key.get(key.removesuffix("s"))
            if cards and span[-1].isalnum() and all(mark in cards[0].name for mark in span if mark in ".!?;,:"):
                size, token = end - at, "_".join([*words_of(cards[0].name), ""])
        tokens.append(token)
        at += size
    return tokens


def _sentences(tokens: list[str]) -> list[list[str]]:
    sentences: list[list[str]] = [[]]
    for token in tokens:
        if token not in _SENTENCE_ENDS:
            sentences[-1].append(token)
        if token in _SENTENCE_ENDS or token == "?":
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


def _read_sentence(sentence: list[str], catalogue: Catalogue, reading: Reading) -> None:
    words = _END.sub("<end>", " ".join(sentence)).split()
    starts = [at for at, word in enumerate(words) if word in _VERBS or word == "<end>"]
    before = len(reading.moves)
    unread = words[: starts[0]] if starts else words
    for at, end in zip(starts, [*starts[1:], len(words)], strict=False):
        lead_in = [] if words[at - 1] == "to" and len(reading.moves) > before else _last_clause(words[:at])
        moves, rest = _read_clause(words[at], words[at + 1 : end], catalogue)
        is_noun = bool(lead_in) and lead_in[-1] in _NOUN_BEFORE and (not moves or words[at] in ("draw", "draws"))
        if is_noun and lead_in[-1] not in _LEAD_IN:
            moves, rest = [], words[at + 1 : end]
        elif moves is None or (not moves and _is_bare_order(words[at], lead_in, rest)):
            reading.doubt = f"it is not clear what they {_VERBS[words[at]]}"
        elif moves and not all(word in _LEAD_IN or word.isdigit() for word in lead_in):
            reading.doubt = "it may be talk, or about someone else"
        if moves and words[at] in _VERBS and _lists_more(words[at + 1 : end], rest):
            reading.doubt = "it may list a card that is not in the catalogue"
        if moves and words[at] in _VERBS and words[at].endswith("s") and lead_in:
            reading.doubt = "it may be talk, or about someone else"
        reading.moves += moves or []
        unread = [*unread, *rest]
    if len(reading.moves) > before and (not _HEDGES.isdisjoint(words) or "next turn" in " ".join(words)):
        reading.doubt = "it is hedged"
    if not _UNREAD_MOVES.isdisjoint(words) or _LIKE_A_MOVE.search(" ".join(words)):
        reading.doubt = "it may report a move, or take one back"
    if not {"token", "tokens"}.isdisjoint(unread) and _OTHER_DOINGS.isdisjoint(words) and len(reading.moves) == before:
        reading.doubt = "it may make a token"
    reading.mentioned += [word for word in unread if catalogue.named(word)]
    reading.effects += [word for word in words if word in _EFFECTS]


def _is_bare_order(verb: str, lead_in: list[str], rest: list[str]) -> bool:
    """As in "I play Frobnicator", where no such card is known."""
    return _VERBS[verb] == "play" and set(lead_in) <= _LEAD_IN and rest[:1] not in (["nothing"], ["anything"])


def _lists_more(clause: list[str], rest: list[str]) -> bool:
    """Whether a list of cards went on, after a comma or "and", with something that is not one."""
    stopped_at = clause[-len(rest) - 1 :][:1] if rest else []
    return stopped_at in ([","], ["and"]) and not set(rest) <= _LEAD_IN and _OTHER_DOINGS.isdisjoint(rest[:3])


def _last_clause(words: list[str]) -> list[str]:
    breaks = [at for at, word in enumerate(words) if word in (",", "and", "then", "-", "<end>")]
    return words[breaks[-1] + 1 :] if breaks else words


def _read_clause(word: str, words: list[str], catalogue: Catalogue) -> tuple[list[Move] | None, list[str]]:
    """The moves, or None if there seems to be one that cannot be made out; and the words left over."""
    if word == "<end>":
        return [Move("end")], words
    verb = _VERBS[word]
    words = words[1:] if words[:1] in ([":"], ["-"]) else words
    if words[:1] in (["nothing"], ["anything"]):
        return [], words
    if verb == "draw":
        return _draw(words)
    moves: list[Move] = []
    while found := _object(verb, words, catalogue, is_first=not moves):
        moves.append(found[0])
        words = found[1]
        if words[:1] not in ([","], ["and"], ["then"]):
            break
        while words[:1] in ([","], ["and"], ["then"], ["also"]):
            words = words[1:]
    if not moves and (verb == "discard" or not {"token", "tokens", "card", "it", "them", "another"}.isdisjoint(words)):
        return (None if verb != "make" or {"token", "tokens"} & set(words) else []), words
    return moves, words


def _count(word: str) -> int | None:
    digits = word.strip("x")
    return int(digits) if digits.isdecimal() and len(digits) < 4 else _NUMBERS.get(word)


def _draw(words: list[str]) -> tuple[list[Move] | None, list[str]]:
    end = next((at for at, word in enumerate(words) if word in (",", "and", "then", "(", "-", "to")), len(words))
    counts = [count for word in words[:end] if (count := _count(word)) is not None]
    is_plain = all(word in _IN_A_DRAW or _count(word) for word in words[:end]) and words[end : end + 1] != ["to"]
    if not is_plain or len(counts) > 1 or (not counts and "cards" in words[:end]):
        return None, words
    return [Move("draw", number=counts[0] if counts else 1)], words[end:]


def _object(verb: Verb, words: list[str], catalogue: Catalogue, *, is_first: bool) -> tuple[Move, list[str]] | None:
    """A count and a name from the start of `words`."""
    count = 1
    while words and not catalogue.named(words[0]):
        if number := _count(words[0]):
            count = number
        elif words[0] not in ("a", "an", "the", "my", "another", "out", "x", "copy", "copies", "of", "second"):
            break
        words = words[1:]
    end = next((at for at, word in enumerate(words) if at and (word in _AFTER_A_NAME or _count(word))), len(words))
    name, rest = " ".join(words[:end]).replace("_", " ").strip(" ?"), words[end:]
    is_token = rest[:1] in (["token"], ["tokens"])
    rest = rest[1:] if is_token else rest
    found = catalogue.look_up(name)
    if verb == "make" and not (is_token or found.sure):
        return None
    if not key_of(name) or name in ("token", "tokens", "card", "cards", "it") or not (found.cards or is_token):
        return None
    if is_token and not (is_first or found.cards):  # As in "..., which gives me a Gull token".
        return None
    if not (is_first or found.sure or is_token or (len(name) > 3 and name.split()[0] not in _LEAD_IN)):
        return None
    if rest and "x" in rest[0] and (number := _count(rest[0])):
        count, rest = number, rest[1:]
    if len(rest) > 3 and rest[0] == "(" and rest[1] in ("set", "line") and rest[3] == ")":
        name, rest = f"{name} ({rest[1]} {rest[2]})", rest[4:]
    source = re.match(r"from (?:my |the )?(hand|play|table|board|field|\w+)", " ".join(rest))
    zone = "" if not source else "play" if source[1] in ("table", "board", "field") else source[1]
    return Move("make" if is_token and verb == "play" else verb, " ".join(name.split()), count, zone), rest
