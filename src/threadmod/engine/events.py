"""What a rule set says, to whom, and what it asks the moderator."""

from typing import Any, Literal

from msgspec import Struct

from threadmod.engine.roster import Slot

Kind = Literal["phase", "hammer", "count", "deadline", "notice", "role", "result", "receipt", "prod", "upkeep"]
"""The moderator chooses, kind by kind, whether drafts wait for review."""


# The tags are stored, and hashed into each draft's facts, so they outlast any renaming.
class Public(Struct, frozen=True, tag="Public"):
    """A post in the game thread."""


class To(Struct, frozen=True, tag="To"):
    """A PM to whoever holds the slot when it is sent."""

    slot: Slot


class Team(Struct, frozen=True, tag="Team"):
    """A post in a chat's private topic or, where there is none, a PM to each of `members`."""

    chat: str
    members: tuple[Slot, ...]


class Moderator(Struct, frozen=True, tag="Moderator"):
    """A note in review. It is never sent."""


Audience = Public | To | Team | Moderator
PUBLIC = Public()
MODERATOR = Moderator()


class Image(Struct, frozen=True):
    name: str  # A file name such as `turn-3.png`.
    png: bytes


class Event(Struct, frozen=True):
    """One post, PM or note. Its template sees `view` and nothing else of the game, so list only what may be known."""

    kind: Kind
    audience: Audience
    title: str  # The subject line: natural text such as "Night 2 result".
    template: str  # Its path under `templates/`, without `.j2`.
    view: dict[str, Any] = {}  # Plain data: text, numbers, times, lists, dicts and Structs of them.
    remarks: tuple[str, ...] = ()  # Shown to the moderator beside the draft.
    warnings: tuple[str, ...] = ()  # Likewise, and with any it is never approved automatically.
    lock: bool | None = None  # Lock or unlock the thread with this post.
    image: Image | None = None
    in_postgame: bool = True  # False for a closing `result` that only restates a hand or the trace.


def note(title: str, text: str) -> Event:
    return Event("notice", MODERATOR, title, "text", {"text": text})


class Choice(Struct, frozen=True):
    value: str  # What `Phase.ask` returns.
    label: str
    slot: Slot | None = None  # The player it names, if the answer can be remembered as an alias.


class Question(Struct, frozen=True, kw_only=True):
    key: str  # The same each time the phase is recomputed, so that the answer finds it.
    text: str
    choices: tuple[Choice, ...] = ()
    holds: bool = True  # The phase cannot close until it is answered.
    in_words: bool = False  # The moderator may type an answer of their own.
    start_from: str = ""  # What their editor opens with, such as an answer that was refused.
    alias: str = ""  # The doubtful name, as written.
    about: str = ""  # The `key` of the post or PM to show beside it.
