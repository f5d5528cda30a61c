"""V/LA, whether it is declared in a post or a PM, marked in a profile, or ruled."""

from datetime import datetime, timedelta

from threadmod.clerk.chores import leave
from threadmod.clerk.chores.notes import LONGEST_EXCERPT, excerpt
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.engine import Slot
from threadmod.reading.names import Found
from threadmod.store import chores
from threadmod.store.evidence import Seen

_HINTS = (
    "/la",
    "/ la",
    "\\la",
    "vla",
    "away",
    "vacation",
    "holiday",
    "of town",
    "unavailable",
    "offline",
    "access",
    "internet",
)


def notice(replay: Replay, seen: Seen) -> bool:
    """Whether the moderator now has a note that quotes all of it."""
    game, phase, wanted = replay.game, replay.phase, replay.game.settings.activity
    html, longest = (seen.html or "").lower(), timedelta(days=wanted.longest_vla_days)
    if seen.time + longest < game.clock.now() or not any(hint in html for hint in _HINTS):
        return False
    slot = phase.roster.slot_of(seen.author_id, seen.author, seen.time)
    if slot is None or slot not in phase.living():
        return False

    def names_another(words: str) -> bool:
        return any(not isinstance(each.match, Found) or each.match.slot != slot for each in phase.names.mentions(words))

    declared = leave.read_leave(seen.said, seen.time.astimezone(game.file.calendar.zone), names_another)
    if declared is None:
        return False
    asked_for = declared.until or declared.since + timedelta(days=wanted.vla_days)
    until = min(asked_for, declared.since + longest)
    set_away(game, slot, declared.since, until, said_at=seen.time)
    if until <= seen.time:
        game.log(f"{seen.author} is back from V/LA.")
        return False
    text = [
        f"“{excerpt(declared.words)}”",
        f"They are not prodded from {game.when(declared.since)} to {game.when(until)}.",
        *["They gave no end."] * (declared.until is None),
        *[f"They asked for more than the {wanted.longest_vla_days:g} days allowed."] * (until < asked_for),
        "`threadmod rule away` or `back` changes that.",
    ]
    game.note(f"away {slot}", f"{seen.author} is V/LA", "\n".join(text))
    return len(seen.said) <= LONGEST_EXCERPT and seen.said.split() == declared.words.split()


def set_away(game: Game, slot: Slot, since: datetime, until: datetime, *, said_at: datetime) -> None:
    """It takes the place of what was declared before."""
    chores.end_absences(game.db, game.name, slot, "declared", said_at)
    if until > since:
        chores.add_absence(game.db, game.name, slot, "declared", since, until)


def set_back(game: Game, slot: Slot, now: datetime) -> None:
    for source in ("declared", "profile"):
        chores.end_absences(game.db, game.name, slot, source, now)


def follow_profile(game: Game, marked: list[Slot], now: datetime) -> None:
    """The mark shows beside a player's posts, and old posts are not reread, so it too is held to the longest V/LA."""
    before = chores.recall(game.db, game.name, "marked away") or []
    if marked == before:
        return
    chores.remember(game.db, game.name, "marked away", marked)
    for slot in set(before) - set(marked):
        chores.end_absences(game.db, game.name, slot, "profile", now)
    for slot in set(marked) - set(before):
        until = now + timedelta(days=game.settings.activity.longest_vla_days)
        chores.add_absence(game.db, game.name, slot, "profile", now, until)
