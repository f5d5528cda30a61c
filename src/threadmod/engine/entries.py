"""What a phase is fed, in the order it happened: posts, messages and the moderator's rulings."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from msgspec import Struct

from threadmod.engine.roster import Slot
from threadmod.reading.markup import read_html
from threadmod.reading.text import Text


class Entry(Struct, kw_only=True, dict=True):
    kind: str  # "post", "PM" or "order", the last being one that the moderator passed on.
    id: int
    slot: Slot | None
    author: str
    time: datetime
    html: str
    author_id: int | None = None
    revision: str = ""  # Changes with an edit.

    @property
    def key(self) -> str:
        return f"{self.kind} {self.id}"

    @cached_property
    def text(self) -> Text:
        """Parsed on first use: most posts can be dismissed by a look at `html`."""
        return read_html(self.html)


class Post(Entry, kw_only=True):
    """A post in the game thread. `slot` is None for anyone who is not playing."""

    kind: str = "post"
    number: int = 0
    by_moderator: bool = False  # Written by hand. The phase is never fed threadmod's own posts.
    by_counter: bool = False  # Posted by the site's own vote counter.
    early: bool = False  # Made before the phase was announced. Only with `reads_between_phases`.


class Message(Entry, kw_only=True):
    """Something a player said in private: a PM, a post in a private topic, or an order passed on from elsewhere."""

    kind: str = "PM"
    slot: Slot
    subject: str = ""
    chat: str | None = None  # The private topic it was posted in, where most talk is not meant as an order.
    carried: bool = False  # A PM sent before this phase opened, and so perhaps meant for the last.


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """`threadmod rule VERB WORDS...`."""

    verb: str
    words: tuple[str, ...] = ()
    body: str = ""  # The contents of `--file`.
    id: int = 0
    time: datetime
    replayed: bool = False  # It was accepted when it was made, so a stricter check on its wording must let it stand.
    late: bool = False  # The phase had ended by then, as it has for a ruling on its sheet.

    @property
    def key(self) -> str:
        return f"ruling {self.id}"

    @property
    def text(self) -> str:
        return " ".join(self.words)
