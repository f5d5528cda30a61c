"""Finding a Broadcaster's message in a PM, and what a curse does to it."""

from itertools import takewhile
from typing import NamedTuple

from threadmod.engine import Dice, Message
from threadmod.orders import Token, Words
from threadmod.orders.lexicons import claimed
from threadmod.orders.tokens import split
from threadmod.reading.text import Style

MAX_CHARACTERS = 1000
_VERB = {"verb": Words(["broadcast"], verbs=True)}
_BEFORE = frozenset({"/", "please", "my", "today", "s", "i", "will", "can", "could", "you"})
_AFTER = frozenset({"this", "the", "following", "message", "for", "today", "please", ","})
_WRAPPERS = ("<>", '""', "“”")


class BroadcastRequest(NamedTuple):
    before: str  # The rest of the PM.
    words: str


def request_in(message: Message) -> BroadcastRequest | None:
    """The text's "[broadcast <message>]", however loosely typed. The message may stand in a quote or a code block."""
    said = message.text.said
    command = _command_in(said)
    if not command:
        subject = _command_in(message.subject.strip())
        is_all = subject and not (subject.before or subject.words)
        return BroadcastRequest("", _unwrapped(said)) if is_all else None
    boxed = None if command.words else _command_in(message.text.without(Style.STRUCK).plain)
    return BroadcastRequest(command.before, _unwrapped((boxed or command).words))


def speaks_of_broadcasting(message: Message) -> bool:
    return any("verb" in token.senses for token in _tokens(message.text.said))


def _tokens(text: str) -> list[Token]:
    return claimed(text, split(text), _VERB) if "broad" in text.lower() else []


def _command_in(text: str) -> BroadcastRequest | None:
    """The verb must open a clause, give or take a "please", and everything after it is the message."""
    tokens = _tokens(text)
    for verb in (token for token in tokens if "verb" in token.senses and token.senses["verb"].form in ("", "ing")):
        lead = takewhile(lambda token: token.word in _BEFORE, reversed(tokens[max(verb.index - 6, 0) : verb.index]))
        first = [verb, *lead][-1]
        opener = tokens[first.index - 1].text if first.index else "\n"
        if opener[0] not in "[.!?,;\n":
            continue
        heading = [verb, *takewhile(lambda token: token.word in _AFTER, tokens[verb.index + 1 : verb.index + 8])][-1]
        ends = text[heading.end :].lstrip(" ")[:1] in ("", ":", '"', "“", "\n")
        words = text[(heading if ends else verb).end :]
        if opener == "[" and "]" in words[1:] and words[0] != "]":
            words = words[: words.rindex("]")]
        before = text[: first.start].strip().removesuffix("[").strip()
        return BroadcastRequest(before, words.removeprefix("]").lstrip(" \t\n:,-"))
    return None


def garbled(words: str, dice: Dice) -> str:
    """Reversed, the message "might be a little screwy": the words are shuffled, and the longest is backwards."""
    shuffled = dice.shuffled(words.split())
    longest = max(shuffled, key=len)
    return " ".join(word[::-1] if word == longest else word for word in shuffled)


def _unwrapped(words: str) -> str:
    words = words.strip()
    is_wrapped = len(words) > 1 and words[0] + words[-1] in _WRAPPERS and words[-1] not in words[1:-1]
    return words[1:-1].strip() if is_wrapped else words
