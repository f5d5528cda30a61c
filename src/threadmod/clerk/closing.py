"""Starting a game, and opening, closing and reopening its phases. Each is one transaction."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from typing import Any

import msgspec

from threadmod.clerk import ballots, code_digest, counts, drafts, locks, postgame
from threadmod.clerk.chores import chats, opening_post, schedule
from threadmod.clerk.chores.signups import FULL_KEY, SignUps
from threadmod.clerk.game import Game
from threadmod.clerk.replay import BEGINNING, Replay
from threadmod.drafting.voting_record import Vote
from threadmod.engine import Closing, Event, Message, Roster, Team, To
from threadmod.engine.dice import Draw
from threadmod.engine.events import Public
from threadmod.errors import Problem
from threadmod.gamefile import SETUP, SIGN_UPS
from threadmod.store import accounts, chores, evidence, games, intray, outbox
from threadmod.store.games import PhaseRecord

CLOSING_KEY = "closing"


def start(game: Game, seed: str | None = None) -> None:
    """Deal, and draft the role PMs and the opening post. A game with sign-ups opens them instead."""
    db, now = game.db, game.clock.now()
    with db.transaction():
        if games.is_started(db, game.name):
            raise Problem(f"{game.name} has already been started.")
        db.insert(
            "games",
            game=game.name,
            site=game.site.name,
            account=game.settings.account,
            topic=game.topic,
            snapshot=game.file.snapshot,
            seed=seed or secrets.token_hex(16),
            roster=Roster() if game.settings.signups else Roster.of(game.settings.players),
            started=now,
        )
        db.insert("topics", game=game.name, topic=game.topic)
        game.add_given_topics()
        if game.settings.signups:
            db.insert("phases", game=game.name, seq=0, plan=SIGN_UPS, state="null", since=BEGINNING, opened=now)
            games.change_phase(db, game.phase, read_by=code_digest.of(game))
            return
        db.insert("phases", game=game.name, seq=0, plan=SETUP, state="null", since=now, opened=now, ends=now)
        table = game.table(SETUP, {})
        _store_deal(game, game.file.rules.start(table), table.dice.draws)
        if game.settings.under_way:
            accounts.forget_seen(db, game.site.name, game.settings.account)


def close_signups(replay: Replay) -> None:
    """Deal to those who signed up or, if the rules cannot be played with them, leave sign-ups open."""
    game, signups = replay.game, replay.phase
    assert isinstance(signups, SignUps)
    roster = signups.players()
    listed = Game(game.db, game.clock, game.name, game.file.with_players(roster))
    table = replace(listed.table(SETUP, {}), roster=roster)
    try:
        if not roster.slots:
            raise Problem("Nobody has signed up.")
        deal = listed.file.rules.start(table)
    except Problem as problem:
        title = f"The game cannot start with {len(roster.slots)} players, so sign-ups stay open"
        game.note(f"no deal {replay.play.ends}", title, str(problem))
        games.change_phase(game.db, replay.record, ended=None, deadline=None, ends=None, due=None)
        games.recompute(game.db, game.name)
        return
    drafts.withdraw(game, [draft for draft in outbox.pending(game.db, game.name) if not draft.in_order])
    intray.set_recomputed(game.db, game.name, replay.record.seq, [])
    intray.withdraw_note(game.db, game.name, f"{replay.record.seq} {drafts.SAID_KEY} {FULL_KEY}")
    chores.remember(game.db, game.name, "reserves", signups.reserves())
    games.change(game.db, game.name, roster=roster)
    games.change_phase(game.db, replay.record, plan=SETUP, since=game.clock.now())
    _store_deal(listed, deal, table.dice.draws)


def _store_deal(game: Game, deal: Closing[Any], draws: Sequence[Draw]) -> None:
    """The seed's hash is posted before anything else that is public. A game begun by hand was not dealt from it."""
    events = list(deal.events)
    first_public = next((index for index, event in enumerate(events) if isinstance(event.audience, Public)), None)
    if not game.settings.under_way and first_public is not None:
        events.insert(first_public, postgame.commitment(game))
    _store(game, game.phase, replace(deal, events=events), {}, draws, since=game.clock.now())
    if deal.next:
        schedule.before_opening(game, game.phase)


def close(replay: Replay, closing: Closing[Any], markings: games.Markings) -> None:
    game, record, ends = replay.game, replay.record, replay.play.ends
    assert ends, "only a phase that has ended is closed"
    late = {entry.key for entry in replay.play.late}
    inputs = {key: n for key, n in replay.inputs.items() if key not in late}
    for key in inputs:
        evidence.mark_closed(game.db, game.name, key, record.seq)
    moot = [draft for draft in outbox.pending(game.db, game.name) if draft.kind in outbox.OF_THE_MOMENT]
    drafts.withdraw(game, moot)
    intray.set_recomputed(game.db, game.name, record.seq, [])
    carried = (each for each in replay.play.late if isinstance(each, Message) or game.file.rules.reads_between_phases)
    since = min([ends, *(entry.time for entry in carried)])
    _store(game, record, closing, inputs, replay.phase.dice.draws, since=since, votes=ballots.cast_in(replay.phase))
    game.db.update("closings", {"game": game.name, "seq": record.seq}, markings=markings)
    if closing.next is None:
        _wrap_up(replay, closing)


def _wrap_up(replay: Replay, closing: Closing[Any]) -> None:
    game, record = replay.game, replay.record
    for part, event in postgame.events(game).items():
        drafts.propose(game, record.seq, f"postgame {part}", event, "The game is over.", deadline_of=record.seq + 1)
    drafts.withdraw(game, [draft for draft in outbox.pending(game.db, game.name) if draft.action == "members"])
    chats.open_to_all(game, record)
    opening_post.finish(game, record, replay.phase, closing)


def _store(
    game: Game,
    record: PhaseRecord,
    closing: Closing[Any],
    inputs: Mapping[str, int],
    draws: Sequence[Draw],
    since: datetime,
    votes: Sequence[Vote] = (),
) -> None:
    db, state = game.db, game.file.rules.dump_state(closing.state)
    events = [msgspec.structs.replace(event, image=None) for event in closing.events]  # The draft keeps the picture.
    db.insert(
        "closings",
        game=game.name,
        seq=record.seq,
        inputs=inputs,
        draws=draws,
        events=events,
        trace=list(closing.trace),
        state=state,
        ballots=votes,
    )
    games.change_phase(db, record, closed=game.clock.now())
    games.recompute(db, game.name)
    if closing.next:
        db.insert("phases", game=game.name, seq=record.seq + 1, plan=closing.next, state=state, since=since)
    else:
        games.change(db, game.name, result=closing.result or "Over")
    game.log(f"{record.plan.name} closed." if closing.next else f"Game over: {closing.result}")

    public = [index for index, event in enumerate(closing.events) if isinstance(event.audience, Public)]
    for index, (event, key, facts) in enumerate(_keyed(game, record, closing.events)):
        opens = closing.next is not None and public[-1:] == [index]
        reason = f"It opens {closing.next.name}." if closing.next and opens else f"{record.plan.name} has ended."
        new = drafts.propose(game, record.seq, key, event, reason, facts=facts, deadline_of=record.seq + 1, opens=opens)
        drafts.warn_if_told_before(game, new)


def _keyed(game: Game, record: PhaseRecord, events: Sequence[Event]) -> Iterator[tuple[Event, str, str]]:
    """Each event with its draft's key and facts. After a reopening, what is said again keeps the key that it had."""
    earlier = {each.key: each for each in _drafted_on_closing(game, record.seq)}
    again: dict[int, outbox.Draft] = {}
    for index, event in enumerate(events):
        for draft in [draft for key, draft in earlier.items() if key.startswith(_stem(event))]:
            if draft.facts == drafts.facts_of(event) or draft.rendered == drafts.text_of(game, event, record.seq + 1):
                again[index] = earlier.pop(draft.key)
                break
    taken = {draft.key for draft in again.values()}
    for index, event in enumerate(events):
        if index in again:
            yield event, again[index].key, again[index].facts
        else:
            key = next(key for number in count(1) if (key := f"{_stem(event)}{number}") not in taken)
            taken.add(key)
            yield event, key, drafts.facts_of(event)


def _drafted_on_closing(game: Game, seq: int) -> list[outbox.Draft]:
    condition = "game = ? AND seq = ? AND key LIKE ? AND status != 'superseded'"
    return outbox.where(game.db, condition, game.name, seq, f"{CLOSING_KEY} %")


def _stem(event: Event) -> str:
    match event.audience:
        case To(slot=slot):
            readers = f"to {slot}"
        case Team(chat=chat):
            readers = f"in {chat}"
        case audience:
            readers = "public" if isinstance(audience, Public) else "moderator"
    return f"{CLOSING_KEY} {event.kind} {readers} #"


def open_when_announced(game: Game) -> None:
    """Start the next phase's clock once its opening post is on the forum or rejected, and players can post."""
    phase, begun = game.phase, game.settings.under_way
    if phase.opened:
        return
    if begun and phase.seq == 1:
        _open_under_way(game, phase, begun.post, begun.deadline)
        return
    announcements = _drafted_on_closing(game, phase.seq - 1)
    opener = next((draft for draft in reversed(announcements) if draft.opens), None)
    if opener and opener.status == "sent" and opener.attempt and opener.sent:
        _open_if_unlocked(game, phase, opener.attempt.time, opener.post, opener.attempt.deadline)
    elif all(draft.status in ("sent", "rejected") for draft in ([opener] if opener else announcements)):
        _open_if_unlocked(game, phase, game.clock.now(), None, None)


def _open_if_unlocked(
    game: Game, phase: PhaseRecord, announced: datetime, post: int | None, deadline: datetime | None
) -> None:
    """After a restore the lock may be a later phase's, and says nothing of this one."""
    key, now = "shut out", game.clock.now()
    was_shut = chores.recall(game.db, game.name, key) == [phase.seq]
    if locks.shuts_out(game, phase) and not game.record.restored:
        if not was_shut:
            chores.remember(game.db, game.name, key, [phase.seq])
        return
    waited = was_shut and now - announced > locks.TIME_TO_UNLOCK
    chores.forget(game.db, game.name, key)
    open_phase(game, phase, now if waited else announced, post, None if waited else deadline)
    if waited and (moved := game.phase.deadline):
        counts.announce_deadline(game, game.phase, moved, "The thread was still locked when it was announced.")


def _open_under_way(game: Game, phase: PhaseRecord, post_id: int, deadline: datetime | None) -> None:
    post = evidence.latest(game.db, game.name, f"post {post_id}")
    if post:
        if deadline and deadline.tzinfo is None:
            deadline = deadline.replace(tzinfo=game.file.calendar.zone)
        games.change_phase(game.db, phase, since=post.time)
        open_phase(game, phase, post.time, post_id, deadline)
    elif game.thread.read_to:
        text = f"under_way.post is {post_id}. Give the id in the post's link, not its number in the thread."
        game.note("opening post", f"The post that opened {phase.plan.name} is not in the thread", text)


def open_phase(
    game: Game, phase: PhaseRecord, opened: datetime, post: int | None, deadline: datetime | None = None
) -> None:
    deadline = deadline or game.deadline_if_opened(phase.plan, opened)
    games.change_phase(game.db, phase, opened=opened, opening_post=post, deadline=deadline, due=deadline)
    if not phase.opened:
        games.change_phase(game.db, phase, read_by=code_digest.of(game))
    games.recompute(game.db, game.name)
    game.log(f"{phase.plan.name} opened" + (f", until {game.when(deadline)}." if deadline else "."))


def reopen(game: Game) -> PhaseRecord:
    """Undo the last closing, and pause, or the phase would close again at once. What was sent stays sent."""
    record = games.last_closed(game.db, game.name)
    if record is None or record.seq == 0:
        raise Problem("No phase has closed yet.")
    drafts.withdraw(game, follow_ups(game, record))
    take_back(game, record)
    intray.withdraw_note(game.db, game.name, f"{record.seq} late")
    games.change_phase(game.db, record, ended=None)
    games.change(game.db, game.name, paused=True)
    return record


def follow_ups(game: Game, closed: PhaseRecord) -> list[outbox.Draft]:
    """The waiting drafts that rest on how a phase came out."""
    return [draft for draft in outbox.pending(game.db, game.name) if draft.deadline_of > closed.seq]


def take_back(game: Game, closed: PhaseRecord) -> None:
    """Make the last closed phase the open one. An order that was entered for the next is kept for that."""
    db, seq = game.db, closed.seq
    db.run("DELETE FROM phases WHERE game = ? AND seq > ?", game.name, seq)
    db.run("DELETE FROM closings WHERE game = ? AND seq = ?", game.name, seq)
    db.run("DELETE FROM questions WHERE game = ? AND seq > ? AND answer IS NULL", game.name, seq)
    db.run("DELETE FROM notes WHERE game = ? AND key LIKE ? AND NOT dismissed", game.name, f"{seq} {CLOSING_KEY} %")
    db.update("entries", {"game": game.name, "kind": "order", "closed_in": None}, closed_in=seq + 1)
    db.update("entries", {"game": game.name, "closed_in": seq}, closed_in=None)
    games.change_phase(db, closed, closed=None)
    games.change(db, game.name, result=None)
    games.recompute(db, game.name)
