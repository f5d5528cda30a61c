"""PMs that the moderator pasted. They have no id from the forum, so they are known by their sender and their words."""

import re
from datetime import datetime, timedelta

from threadmod.clerk.game import Game
from threadmod.drafting.preview import to_html
from threadmod.engine import Slot
from threadmod.forums.model import Message
from threadmod.reading.markup import read_html
from threadmod.store import chores, evidence, games
from threadmod.store.evidence import Seen

FIRST_ID = 10**12  # Above any forum's.
_KEY = "pasted PMs"
_SAME_TIME = timedelta(minutes=2)


def add(game: Game, slot: Slot, bbcode: str, subject: str, time: datetime, *, dated: bool) -> tuple[Seen, bool]:
    """The PM, and whether it is new. Only a date can show that a player went back to their earlier words."""
    html, holder = to_html(bbcode), game.roster.holder(slot)
    theirs = _from_slot(game, slot, min(_start_of_phase(game, time), time - _SAME_TIME if dated else time))
    for seen in reversed(theirs):
        undated_and_last = seen is theirs[-1] and seen.id >= FIRST_ID and time <= seen.seen
        if _say_the_same(seen.html or "", html) and (
            not dated or abs(seen.time - time) <= _SAME_TIME or undated_and_last
        ):
            return seen, False
    last = game.db.value("SELECT max(id) FROM entries WHERE game = ? AND kind = 'PM'", game.name)
    pm = max(FIRST_ID, (last or 0) + 1)
    fields = {"author": holder.name, "author_id": holder.id, "time": time, "subject": subject}
    evidence.add(game.db, game.name, "PM", pm, html, game.clock.now(), **fields)
    return evidence.revisions(game.db, game.name, f"PM {pm}")[0], True


def stands_for(game: Game, message: Message) -> bool:
    """Whether a pasted PM is this one. Each is tied to one only, whose time it takes unless its phase has closed."""
    tied: dict[str, int] = chores.recall(game.db, game.name, _KEY) or {}
    if message.id in tied.values():
        return True
    slot = game.roster.slot_of(message.sender_id, message.sender, message.time)
    if slot is None or not message.html:
        return False
    for seen in _from_slot(game, slot, _start_of_phase(game, message.time)):
        could_be = _start_of_phase(game, seen.time) - _SAME_TIME <= message.time <= seen.seen + _SAME_TIME
        if seen.id >= FIRST_ID and seen.key not in tied and could_be and _say_the_same(seen.html or "", message.html):
            chores.remember(game.db, game.name, _KEY, tied | {seen.key: message.id})
            if seen.closed_in is None:
                evidence.change(game.db, seen, time=message.time)
                games.recompute(game.db, game.name)
            return True
    return False


def _from_slot(game: Game, slot: Slot, since: datetime) -> list[Seen]:
    roster, pms = game.roster, evidence.pms_from(game.db, game.name, since)
    return [
        seen for seen in pms if not seen.unrouted and roster.slot_of(seen.author_id, seen.author, seen.time) == slot
    ]


def _start_of_phase(game: Game, time: datetime) -> datetime:
    """A PM of the very moment at which a phase ended belongs to it, not to the next."""
    return max((phase.since for phase in games.phases(game.db, game.name) if phase.since < time), default=time)


def _say_the_same(one: str, other: str) -> bool:
    """Apart from quotes, which the moderator may have left out."""
    first, second = (re.findall(r"\w+|\?", read_html(html).said.casefold()) for html in (one, other))
    return first == second
