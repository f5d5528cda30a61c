"""Finding a Broadcaster's message in a PM, and what a curse does to it."""

import re
from typing import NamedTuple

from threadmod.engine import Dice, Message
from threadmod.reading.text import Style

MAX_CHARACTERS = 1000
_MENTION = re.compile(r"\bbroad-?cast", re.IGNORECASE)
_COMMAND = re.compile(
    r"(?:(?P<bracket>\[)|^|(?<=[.!?,;])) {0,3}/?(?:(?:please|pls|my|today'?s|i'?ll|(?:can|could) you) ){0,3}"
    r"broad-?cast(?:ing)?\b"
    r"(?:(?: (?:this|the following|message|for today|today|please),?){1,4} ?(?=[:\"“]|\s?$))?\]?[\s:,-]{0,10}",
    re.IGNORECASE | re.MULTILINE,
)
_WRAPPERS = ("<>", '""', "“”")


class BroadcastRequest(NamedTuple):
    before: str  # The rest of the PM.
    words: str


def request_in(message: Message) -> BroadcastRequest | None:
    """The text's "[broadcast <message>]", however loosely typed. The message may stand in a quote or a code block."""
    said = message.text.said
    command = _COMMAND.search(said)
    if not command:
        in_subject = _COMMAND.fullmatch(message.subject.strip())
        return BroadcastRequest("", _unwrapped(said)) if in_subject else None
    words = said[command.end() :].strip()
    if command["bracket"] and "]" not in command[0] and "]" in words:
        words = words[: words.rindex("]")]
    whole = message.text.without(Style.STRUCK).plain
    if not words and (again := _COMMAND.search(whole)):
        words = whole[again.end() :]
    return BroadcastRequest(said[: command.start()].strip(), _unwrapped(words))


def speaks_of_broadcasting(message: Message) -> bool:
    return bool(_MENTION.search(message.text.said))


def garbled(words: str, dice: Dice) -> str:
    """Reversed, the message "might be a little screwy": the words are shuffled, and the longest is backwards."""
    shuffled = dice.shuffled(words.split())
    longest = max(shuffled, key=len)
    return " ".join(word[::-1] if word == longest else word for word in shuffled)


def _unwrapped(words: str) -> str:
    words = words.strip()
    is_wrapped = len(words) > 1 and words[0] + words[-1] in _WRAPPERS and words[-1] not in words[1:-1]
    return words[1:-1].strip() if is_wrapped else words
