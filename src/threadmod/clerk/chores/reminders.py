"""A private word to whoever still owes an order as the deadline nears."""

from datetime import datetime, timedelta

from threadmod.clerk import drafts
from threadmod.clerk.drafts import Wanted
from threadmod.clerk.replay import Replay
from threadmod.engine import Event, To
from threadmod.store import outbox

REMINDER_KEY = "reminder"
_GRACE = timedelta(hours=1)  # Nobody is reminded of a phase that has only just opened.


def keep_up(replay: Replay, now: datetime) -> None:
    game, record, deadline = replay.game, replay.record, replay.play.deadline
    hours, name = game.settings.activity.remind_hours, record.plan.name
    wanted = []
    doubt = ("Look in your inbox first: threadmod knows only the PMs that you gave it.",) * (
        "reading-pms" in game.by_hand
    )
    if hours and deadline and now < min(deadline, replay.play.ends or deadline):
        due = deadline - timedelta(hours=hours)
        for slot in sorted(replay.phase.owing()) if replay.play.timing.opened + _GRACE < due <= now else ():
            event = Event("prod", To(slot), f"{name} reminder", "chores/reminder", {"phase": name}, warnings=doubt)
            key = f"{REMINDER_KEY} {name} {slot} {replay.phase.roster.holder(slot).since}"
            wanted.append(Wanted(key, event, f"Nothing has come from them, and under {hours:g} hours are left."))
    earlier = outbox.of_kind(game.db, game.name, "prod", (f"{REMINDER_KEY} {name}",))
    drafts.keep_waiting(game, record.seq, wanted, earlier)
