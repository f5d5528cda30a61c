"""When to post the state of play, and when to warn of a deadline."""

import re
from datetime import datetime, timedelta

from msgspec.structs import replace

from threadmod.clerk import drafts, rereading, site_counter
from threadmod.clerk.chores.mod_notes import mod_notes
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.engine import PUBLIC, Event
from threadmod.store import evidence, outbox
from threadmod.store.games import PhaseRecord

COUNT_KEY = "count"
MOST_NEWS = 8
BETWEEN_REQUESTS = timedelta(hours=1)


def draft_count(replay: Replay, now: datetime, reason: str | None = None) -> bool:
    """Keep a waiting count up to date, or draft one if it is due or a `reason` is given. False if there is none."""
    game, record = replay.game, replay.record
    last = outbox.last_under_key(game.db, game.name, record.seq, COUNT_KEY)
    if last and last.status in ("sending", "unknown"):
        return True
    reason = reason or (last.reason if last and last.status in outbox.UNSENT else _why_needed(replay, last, now))
    standing = _standing(replay, now) if reason else None
    if not reason or standing is None:
        return False
    sql = "SELECT count(*) FROM drafts WHERE game = ? AND seq = ? AND key = ? AND status = 'sent'"
    number = game.db.value(sql, game.name, record.seq, COUNT_KEY) + 1
    numbers = re.findall(r"\b\d+\b", record.plan.name)  # "Turn 6, part 3" has two.
    title = f"{standing.title} {'.'.join([*numbers, str(number)])}"
    facts = drafts.facts_of(standing, replay.play.deadline)
    asked = tuple(f"Still to be answered: {question.text}" for question in replay.play.questions())
    event = replace(standing, kind="count", title=title, remarks=standing.remarks + asked)
    if last and last.status == "approved" and game.file.veto_period("count") is None:
        overtaken = "The count that you approved was overtaken before it went out."
        if last.facts != facts:
            reason = f"{overtaken} {news_since(game, last)}"
        elif any(question not in last.remarks for question in asked):
            outbox.change(game.db, last, status="draft", reason=f"{overtaken} A new question may change it.")
    drafts.propose(game, record.seq, COUNT_KEY, event, reason, facts=facts, repeats=True)
    return True


def news_since(game: Game, count: outbox.Draft) -> str:
    """Who has voted since a count was drafted."""
    news = []
    for seen in evidence.posts_read_after(game.db, game.name, game.topic, count.at_number):
        for order in rereading.orders_in(seen.readings)[-1:]:
            did = "unvoted" if order == "Unvote" else order.replace("Vote: ", "voted for ", 1)
            news.append(f"{seen.author} {'posted' if did == order else did} in post {seen.number}.")
    return " ".join(news[-MOST_NEWS:]) or "An edit, an answer or a ruling changed it."


def _standing(replay: Replay, now: datetime) -> Event | None:
    standing = replay.phase.standing()
    return standing and replace(standing, view=standing.view | mod_notes(replay, now))


def _why_needed(replay: Replay, last: outbox.Draft | None, now: datetime) -> str | None:
    """A deadline notice that shows the votes does for a count, unless it has to wait longer than one would."""
    game, due = replay.game, _warning_due(replay, now)
    if due and _warns_with_a_count(replay):
        warning = outbox.last_under_key(game.db, game.name, replay.record.seq, due[0])
        if warning and warning.sent and not (last and (last.sent or last.created) > warning.sent):
            return _why_due(replay, warning, now)
        is_coming = warning is None or warning.status in ("draft", "approved", "sending")
        if is_coming and game.file.veto_period("deadline") == game.file.veto_period("count"):
            return None
    return _why_due(replay, last, now)


def _why_due(replay: Replay, last: outbox.Draft | None, now: datetime) -> str | None:
    game, wanted = replay.game, replay.game.settings.counts
    newest = evidence.last_post(game.db, game.name, game.topic)
    marker = last.post if last else replay.record.opening_post
    previous = evidence.latest(game.db, game.name, f"post {marker}") if marker else None
    if newest is None or (marker and previous is None):  # Our own last post has yet to be read back.
        return None
    since_time = (last.sent or last.created) if last else replay.play.timing.opened
    since_number = previous.number if previous else last.at_number if last else 0
    if previous is None and (last is None or last.sent):  # One that was sent by hand has no post until it is read.
        before = evidence.last_post(game.db, game.name, game.topic, before=since_time)
        since_number = max(since_number, before.number if before else 0)
    new_posts = newest.number - since_number
    per_page, requested = game.site.posts_per_page, replay.phase.count_requested

    if new_posts <= 0 or (site_counter.runs(game) and not game.takes_signups):
        return None
    may_ask = wanted.on_request and (last is None or now - since_time >= BETWEEN_REQUESTS)
    if may_ask and requested and requested > since_time:
        return "A player asked for it."
    if wanted.every_posts and new_posts >= wanted.every_posts:
        return f"{new_posts} posts since the last one."
    if wanted.new_page and (newest.number + 1) // per_page > (since_number + 1) // per_page:
        return "The thread has reached a new page."
    if wanted.every_hours and now - since_time >= timedelta(hours=wanted.every_hours):
        return f"{wanted.every_hours:g} hours since the last one."
    return None


def announce_deadline(
    game: Game, record: PhaseRecord, deadline: datetime, reason: str = "You moved the deadline."
) -> None:
    event = _deadline_event(record, f"New deadline for {record.plan.name}")
    facts = drafts.facts_of(event, deadline)
    drafts.propose(game, record.seq, "new deadline", event, reason, facts=facts, repeats=True)


def _deadline_event(record: PhaseRecord, title: str) -> Event:
    return Event("deadline", PUBLIC, title, "deadline", {"phase": record.plan.name, "soft": record.plan.soft})


def _warns_with_a_count(replay: Replay) -> bool:
    return replay.record.plan.kind == "Day" and not site_counter.runs(replay.game)


def _warning(replay: Replay, now: datetime) -> Event:
    event = _deadline_event(replay.record, f"{replay.record.plan.name} deadline")
    view = event.view | {"is_warning": True}
    if not _warns_with_a_count(replay) or not (count := _standing(replay, now)):
        return replace(event, view=view)
    shown = {"template": count.template, "view": count.view | {"title": count.title}}
    return replace(event, view=view | {"count": shown}, remarks=count.remarks)


def _warning_due(replay: Replay, now: datetime) -> tuple[str, float] | None:
    """The key and hours of the latest alone, so that a spell offline does not end in a burst of them."""
    deadline = replay.play.deadline
    due = [
        hours
        for hours in replay.game.settings.notices.hours_before
        if deadline and replay.phase.talk and replay.play.timing.opened < deadline - timedelta(hours=hours + 1)
        if deadline - timedelta(hours=hours) <= now < deadline
    ]
    return (f"deadline {deadline} {min(due)}", min(due)) if due else None


def draft_deadline_notice(replay: Replay, now: datetime) -> None:
    """Its count is kept up to date for as long as it waits."""
    game, record, deadline = replay.game, replay.record, replay.play.deadline
    key, hours = _warning_due(replay, now) or ("", 0)
    waiting = [draft for draft in outbox.pending(game.db, game.name) if draft.kind == "deadline"]
    drafts.withdraw(game, [draft for draft in waiting if draft.key != key and draft.key.startswith("deadline ")])
    if key and all(draft.status in outbox.UNSENT for draft in outbox.under_key(game.db, game.name, record.seq, key)):
        drafts.propose(game, record.seq, key, _warning(replay, now), f"Under {hours:g} hours are left.", repeats=True)
    elif deadline and record.plan.soft and now >= deadline:
        text = "Its deadline is soft, so play goes on until you run `threadmod rule end`."
        game.note(f"{record.seq} time is up {deadline}", f"Time is up for {record.plan.name}", text)
