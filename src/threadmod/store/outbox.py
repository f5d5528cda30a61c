"""Drafts, from written to sent.

draft -> approved -> sending -> sent
  |         |           |-> failed, unknown -> approved, rejected or sent, as the moderator says
  `---------`-> rejected, superseded
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from threadmod.engine import Slot
from threadmod.steps import Step
from threadmod.store.database import Database

Status = Literal["draft", "approved", "sending", "sent", "superseded", "rejected", "failed", "unknown"]

UNSENT = ("draft", "approved", "failed")
"""Known not to be on the forum, so still free to replace."""

ON_ITS_WAY = ("approved", "sending")
MAYBE_SENT = ("sending", "sent", "unknown")

IN_ORDER = ("phase", "hammer", "notice", "role", "result")
"""The kinds that tell the game's story, and so keep their order."""

OF_THE_MOMENT = ("count", "deadline", "receipt", "prod")
"""The kinds that mean nothing once their phase has closed."""


class Attempt(Struct, frozen=True):
    """Written before the request is made, so that we know what to look for if the reply is lost."""

    time: datetime
    text: str
    after: int = 0  # The topic's last post.
    deadline: datetime | None = None  # As printed in `text`.
    member: tuple[int, str] | None = None
    members: tuple[tuple[int, str], ...] = ()  # Of a private topic.


class Draft(Struct, frozen=True):
    serial: int
    game: str
    seq: int
    key: str
    facts: str
    kind: str
    action: str  # "post", "pm", "edit" (the opening post), "topic" (start a private one) or "members" (of one).
    slot: Slot | None
    chat: str | None
    members: tuple[str, ...]
    subject: str
    rendered: str
    body: str
    version: int
    reason: str
    remarks: tuple[str, ...]
    warnings: tuple[str, ...]
    deadline_of: int
    opens: bool
    lock: bool | None
    image_name: str | None
    image_url: str | None
    at_number: int
    created: datetime
    status: Status
    attempt: Attempt | None
    sent: datetime | None
    post: int | None
    error: str | None

    @property
    def public(self) -> bool:
        return self.slot is None and self.chat is None

    @property
    def step(self) -> Step:
        return "sending-pms" if self.action == "pm" else "posting"

    @property
    def in_order(self) -> bool:
        return self.kind in IN_ORDER

    @property
    def shows_flips(self) -> bool:
        return self.action in ("members", "edit")

    def waits_for(self, earlier: "Draft") -> bool:
        """Results go out before the day opens, and nothing gets ahead of the flip that it would give away."""
        if self.action == "topic":  # It tells nobody anything, and PMs that the flip waits for may link it.
            return False
        same_reader = (self.slot, self.chat) == (earlier.slot, earlier.chat)
        return earlier.in_order and (earlier.public or (self.in_order and (self.public or same_reader)))

    def needs(self, other: "Draft") -> bool:
        """Whichever was drafted first: a topic is made before it is used, and upkeep never runs ahead of a flip."""
        if other.action == "topic" and self.action != "topic":
            return self.chat == other.chat or f"[chat={other.chat}]" in self.body
        return self.shows_flips and other.public and other.in_order


_DRAFT = f"SELECT {', '.join(Draft.__struct_fields__)} FROM drafts"


def where(db: Database, condition: str, *values: object) -> list[Draft]:
    return db.all(Draft, f"{_DRAFT} WHERE {condition} ORDER BY serial", *values)


def get(db: Database, serial: int) -> Draft | None:
    return db.first(Draft, f"{_DRAFT} WHERE serial = ?", serial)


def last_serial(db: Database) -> int:
    return int(db.value("SELECT coalesce(max(serial), 0) FROM drafts"))


def pending(db: Database, game: str) -> list[Draft]:
    return where(db, "game = ? AND status IN ('draft', 'approved', 'sending', 'failed', 'unknown')", game)


def under_key(db: Database, game: str, seq: int, key: str) -> list[Draft]:
    return where(db, "game = ? AND seq = ? AND key = ? AND status != 'superseded'", game, seq, key)


def last_under_key(db: Database, game: str, seq: int, key: str) -> Draft | None:
    sql = f"{_DRAFT} WHERE game = ? AND seq = ? AND key = ? AND status != 'superseded' ORDER BY serial DESC"
    return db.first(Draft, sql, game, seq, key)


def of_kind(db: Database, game: str, kind: str, keys: Sequence[str]) -> list[Draft]:
    """From every phase, those whose keys are one of these words and then more."""
    condition = "game = ?1 AND kind = ?2 AND key > ?3 || ' ' AND key < ?3 || '!' AND status != 'superseded'"
    sql = f"{_DRAFT} INDEXED BY drafts_by_kind WHERE {condition}"
    return sorted(
        (draft for key in keys for draft in db.all(Draft, sql, game, kind, key)), key=lambda each: each.serial
    )


def last_of_action(db: Database, game: str, action: str) -> Draft | None:
    sql = f"{_DRAFT} WHERE game = ? AND action = ? AND status != 'superseded' ORDER BY serial DESC"
    return db.first(Draft, sql, game, action)


def ready(db: Database, game: str) -> list[Draft]:
    """Approved drafts that wait for no other, the game's story first."""
    queue = pending(db, game)
    free = [draft for draft in queue if draft.status == "approved" and ahead_of(draft, queue) is None]
    return sorted(free, key=lambda draft: (not draft.in_order, draft.kind == "receipt"))


def ahead_of(draft: Draft, queue: Sequence[Draft]) -> Draft | None:
    """The first of a game's pending drafts that has to go out before this one."""
    ahead = (each for each in queue if draft.needs(each) or (each.serial < draft.serial and draft.waits_for(each)))
    return next(ahead, None)


def change(db: Database, draft: Draft, **changes: object) -> bool:
    """False, with nothing changed, if someone else has moved or edited the draft since it was read."""
    return db.update("drafts", {"serial": draft.serial, "status": draft.status, "version": draft.version}, **changes)


def hold(db: Database, draft: Draft, warning: str) -> None:
    """Back to review, where the warning keeps it from going out unasked."""
    change(db, draft, status="draft", warnings=[*draft.warnings, warning])


def image(db: Database, draft: Draft) -> bytes | None:
    png: bytes | None = db.value("SELECT image FROM drafts WHERE serial = ?", draft.serial)
    return png


def pms_sent_since(db: Database, site: str, account: str, since: datetime) -> int:
    sql = "SELECT count(*) FROM drafts JOIN games USING (game) WHERE site = ? AND account = ? AND action = 'pm'"
    return int(db.value(f"{sql} AND sent > ?", site, account, since))


def story_pm_waits(db: Database, site: str, account: str) -> bool:
    sql = "SELECT 1 FROM games JOIN drafts USING (game) WHERE site = ? AND account = ? AND NOT paused AND action = 'pm'"
    return bool(db.value(f"{sql} AND status = 'approved' AND kind IN ('role', 'result')", site, account))
