"""Prods for the silent, and a call for a replacement when a prod goes unanswered or comes too often."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from threadmod.clerk import drafts
from threadmod.clerk.chores import absences
from threadmod.clerk.drafts import Wanted
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.engine import PUBLIC, Event, Slot, To
from threadmod.store import chores, evidence, games, outbox
from threadmod.store.outbox import Draft

PROD_KEY = "prod"
REQUEST_KEY = "replacement wanted"
_LEAVING = "leaving"


def keep_up(replay: Replay, now: datetime) -> None:
    game, phase, ends = replay.game, replay.phase, replay.play.ends
    leavers = _leavers(replay)
    if not (game.settings.activity.prod_hours or chores.recall(game.db, game.name, _LEAVING)):
        return
    earlier = outbox.of_kind(game.db, game.name, "prod", (PROD_KEY, REQUEST_KEY))
    staying = {each.key for each in earlier if each.status == "rejected"}
    leavers = {slot: each for slot, each in leavers.items() if each.key not in staying}
    watched = set(phase.living()).difference(phase.silenced(), leavers) if game.settings.activity.prod_hours else ()
    last_posts = {
        slot: evidence.last_post_by(game.db, game.name, game.topic, phase.roster.accounts[slot])
        for slot in sorted(watched)
    }
    absences.follow_profile(game, [slot for slot, post in last_posts.items() if post and post.away], now)
    wanted = list(leavers.values())
    read_to = games.topics(game.db, game.name)[0].read_to  # An outage is not silence.
    if phase.talk and read_to and (ends is None or now < ends):
        floor = replay.play.timing.opened if phase.takes_turns else None
        for slot in sorted(last_posts.keys() & phase.owing()) if phase.takes_turns else last_posts:
            post, holder = last_posts[slot], phase.roster.holder(slot)
            heard = max(filter(None, (post.time if post else None, holder.since, floor)), default=None)
            wanted += _due(replay, slot, heard or _first_opened(game), min(now, read_to), earlier)
    drafts.keep_waiting(game, replay.record.seq, wanted, earlier)


def note_leaving(game: Game, slot: Slot, asked: datetime) -> None:
    leaving = chores.recall(game.db, game.name, _LEAVING) or {}
    chores.remember(game.db, game.name, _LEAVING, leaving | {str(slot): asked.isoformat()})


def _leavers(replay: Replay) -> dict[Slot, Wanted]:
    """A call for a replacement for each player who asked for one, until they are replaced or out of the game."""
    game, wanted = replay.game, {}
    for written, asked in (chores.recall(game.db, game.name, _LEAVING) or {}).items():
        slot, time = int(written), datetime.fromisoformat(asked)
        if slot in replay.phase.living() and (holder := replay.phase.roster.holder(slot)).speaks_at(time):
            reason = f"{holder.name} asked to be replaced. If you reject this, they are prodded as usual."
            wanted[slot] = Wanted(f"{REQUEST_KEY} {slot} {asked}-asked", _request(game, holder.name), reason)
    return wanted


def _due(replay: Replay, slot: Slot, heard: datetime, now: datetime, earlier: Sequence[Draft]) -> Iterator[Wanted]:
    game, rules, holder = replay.game, replay.game.settings.activity, replay.phase.roster.holder(slot)
    if now - heard < timedelta(hours=rules.prod_hours):
        return
    theirs = [each for each in earlier if each.key.split()[-2] == str(slot)]
    excused = (each.created for each in theirs if each.status == "rejected")
    start = max([heard, *excused])
    away = chores.absences(game.db, game.name, slot, start)
    is_away = any(each.since <= game.clock.now() < each.until for each in away)
    if is_away or _hours(game, start, now, away) < rules.prod_hours:
        return

    spell = f"{slot} {start.isoformat()}"
    sent = {each.key: each.sent for each in theirs if each.slot == slot and each.sent and holder.speaks_at(each.sent)}
    prodded = sent.pop(f"{PROD_KEY} {spell}", None)
    number = len(sent) + 1
    view = {
        "player": holder.name,
        "hours": f"{rules.prod_hours:g}",
        "answer_hours": f"{rules.answer_hours:g}",
        "number": number,
        "limit": rules.replace_at_prod,
    }
    prod = Event("prod", To(slot), "Prod", "chores/prod", view)
    yield Wanted(f"{PROD_KEY} {spell}", prod, f"{holder.name} has not posted since {game.when(heard)}.")

    if prodded and 0 < rules.replace_at_prod <= number:
        reason = f"{holder.name} has been prodded {number} times."
    elif prodded and _hours(game, prodded, now, away) >= rules.answer_hours:
        reason = f"{holder.name} has not posted since the prod of {game.when(prodded)}."
    else:
        return
    yield Wanted(f"{REQUEST_KEY} {spell}", _request(game, holder.name), reason)


def _request(game: Game, player: str) -> Event:
    reserves = chores.recall(game.db, game.name, "reserves") or []
    free = [name for name in reserves if not game.roster.knows(None, name)]
    remarks: tuple[str, ...] = ("When you have someone: `threadmod rule replace PLAYER NEWCOMER`.",)
    remarks += (f"Reserves: {', '.join(free)}.",) * bool(free)
    return Event("prod", PUBLIC, "Replacement wanted", "chores/replacement_wanted", {"player": player}, remarks)


def _first_opened(game: Game) -> datetime:
    first = games.phase(game.db, game.name, 1)
    return first.opened if first and first.opened else game.record.started


def _hours(game: Game, start: datetime, now: datetime, away: Sequence[chores.Absence]) -> float:
    """How long a player could have posted for: in phases of talk, outside V/LA and, if so set, on weekdays."""
    weekends_count, calendar = game.settings.activity.weekends_count, game.file.calendar
    calendar = calendar if weekends_count is None else replace(calendar, weekends_count=weekends_count)
    total = timedelta()
    for opened, ended in games.times_of_talk(game.db, game.name, start):
        begin, end = max(start, opened), min(now, ended or now)
        for absence in away:
            total += calendar.between(begin, max(begin, min(absence.since, end)))
            begin = max(begin, absence.until)
        total += calendar.between(begin, max(begin, end))
    return total / timedelta(hours=1)
