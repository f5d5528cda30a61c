"""What a count tells the thread of who is away, who has been prodded, and who is being replaced."""

from datetime import datetime, timedelta
from typing import Any

from threadmod.clerk.chores.prods import PROD_KEY, REQUEST_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.store import chores, evidence, outbox


def mod_notes(replay: Replay, now: datetime) -> dict[str, Any]:
    """Empty if there are none. Reminders are left out, since they would show who has an action."""
    game, roster, living = replay.game, replay.phase.roster, sorted(replay.phase.living())
    away = [
        {"name": roster.name(slot), "until": _last_day(game, absence.until) if absence.source == "declared" else ""}
        for slot in living
        for absence in [each for each in chores.absences(game.db, game.name, slot, now) if each.slot is not None][:1]
        if absence.since <= now
    ]
    unanswered: dict[str, list[str]] = {PROD_KEY: [], REQUEST_KEY: []}
    for draft in outbox.of_kind(game.db, game.name, "prod", (PROD_KEY, REQUEST_KEY)):
        kind, written, spell = draft.key.rsplit(maxsplit=2)
        slot = int(written)
        if draft.sent and slot in living and roster.holder(slot).speaks_at(draft.sent):
            post = evidence.last_post_by(game.db, game.name, game.topic, roster.accounts[slot])
            if spell.endswith("-asked") or not (post and post.time > draft.sent):
                unanswered[kind].append(roster.name(slot))
    replacing = list(dict.fromkeys(unanswered[REQUEST_KEY]))
    prodded = [name for name in dict.fromkeys(unanswered[PROD_KEY]) if name not in replacing]
    notes = {"away": away, "prodded": prodded, "replacing": replacing}
    return {"mod_notes": notes} if any(notes.values()) else {}


def _last_day(game: Game, until: datetime) -> str:
    day = (until - timedelta(seconds=1)).astimezone(game.file.calendar.zone)
    return f"{day:%A} {day.day} {day:%B}"
