"""Locks that are the moderator's to turn, and the rule that no clock starts in a locked thread."""

from datetime import timedelta

from threadmod.clerk.game import Game
from threadmod.clerk.replay import fresh_phase
from threadmod.engine import Choice, Question
from threadmod.store import chores, games, intray, outbox
from threadmod.store.games import PhaseRecord, Topic
from threadmod.store.intray import LOCK_KEY, UNLOCK_AWAITED
from threadmod.store.outbox import Draft

TIME_TO_UNLOCK = timedelta(minutes=15)
"""A thread that is seen open this soon after the opening post keeps the deadline which that post gave."""


def shuts_out(game: Game, record: PhaseRecord) -> bool:
    """Whether the thread is locked against a phase that is played in it."""
    joining = record.seq == 1 and record.plan.number is None  # Players sign up or confirm, though nobody owes a post.
    return game.thread.locked and (joining or fresh_phase(game, record).talk)


def holds_back(game: Game, draft: Draft) -> bool:
    """An opening post gives a deadline, so it waits for a lock that threadmod cannot, or was not asked to, turn."""
    phase = game.phase
    if not draft.opens or phase.opened or not shuts_out(game, phase):
        return False
    return not (unlocks(game, draft) and game.turns_lock(game.topic))


def unlocks(game: Game, draft: Draft) -> bool:
    """A long post is sent in parts, of which the last carries the lock."""
    return any(part.lock is False for part in outbox.under_key(game.db, game.name, draft.seq, draft.key))


def leave_to_moderator(game: Game, topic: int, locked: bool, refusal: str = "") -> None:
    with game.db.transaction():
        games.change_topic(game.db, game.name, topic, should_lock=None)
        if refusal:  # An adapter looks before it turns a lock.
            games.change_topic(game.db, game.name, topic, locked=not locked)
        chores.remember(game.db, game.name, f"{LOCK_KEY} {topic}", [locked, refusal])


def turned(game: Game, topic: int, locked: bool) -> None:
    with game.db.transaction():
        games.change_topic(game.db, game.name, topic, locked=locked, should_lock=None)
        chores.forget(game.db, game.name, f"{LOCK_KEY} {topic}")


def keep_up(game: Game) -> None:
    """Ask for each lock that is the moderator's to turn, until it is seen turned or they say that it is."""
    phase_waits = _phase_waits(game)
    if not phase_waits:
        chores.forget(game.db, game.name, UNLOCK_AWAITED)
    elif not chores.recall(game.db, game.name, UNLOCK_AWAITED):
        chores.remember(game.db, game.name, UNLOCK_AWAITED, [True])
    for topic in games.topics(game.db, game.name):
        key = f"{LOCK_KEY} {topic.topic}"
        if topic.should_lock is not None and "locking" in game.by_hand:
            leave_to_moderator(game, topic.topic, topic.should_lock)
        wanted, refusal = chores.recall(game.db, game.name, key) or (None, "")
        if wanted is not None and (wanted == topic.locked or not (refusal or "locking" in game.by_hand)):
            chores.forget(game.db, game.name, key)
            if wanted != topic.locked:
                games.change_topic(game.db, game.name, topic.topic, should_lock=wanted)
            wanted = None
        waiting = phase_waits and topic.chat is None
        _ask(game, topic, False if waiting else wanted, refusal, waiting=waiting)


def _phase_waits(game: Game) -> bool:
    """Not while its opening post is in review: that is no time to let players in."""
    phase, thread = game.phase, game.thread
    if phase.opened or phase.closed or not shuts_out(game, phase):
        return False
    opener = next((draft for draft in outbox.pending(game.db, game.name) if draft.opens), None)
    if opener is None:
        return thread.should_lock is not False or "locking" in game.by_hand
    return opener in outbox.ready(game.db, game.name) and holds_back(game, opener)


def _ask(game: Game, topic: Topic, wanted: bool | None, refusal: str, *, waiting: bool) -> None:
    """Where threadmod reads the topic it will see for itself. Elsewhere it needs the moderator's word."""
    db, key, verb = game.db, f"{LOCK_KEY} {topic.topic}", "lock" if wanted else "unlock"
    name = f"the {topic.chat} chat" if topic.chat else "the thread"
    title = f"Please {verb} {name} by hand"
    reasons = [f"{game.phase.plan.name} waits for it: its clock does not start in a locked thread."] * waiting
    reasons += [f"threadmod could not: {refusal.rstrip('.')}."] * bool(refusal)
    question = Question(
        key=f"{key} {verb}",
        text=" ".join([f"{title}.", *reasons]),
        choices=(Choice(verb, f"It is {verb}ed"),),
        holds=waiting,
    )
    asks = wanted is not None and not game.reads(topic)
    for asked in intray.open_questions(db, game.name):
        if asked.question.key.startswith(f"{key} ") and not (asks and asked.question == question):
            intray.withdraw_question(db, asked)
    if asks and not intray.was_asked(db, game.name, question.key):
        intray.ask(db, game.name, game.phase.seq, question)
    if wanted is None or asks:
        intray.withdraw_note(db, game.name, key)
    else:
        game.note(key, title, "\n".join([*reasons, game.link("topic", topic=topic.topic)]))


def topic_asked_about(question: Question) -> int | None:
    return int(question.key.split()[-2]) if question.key.startswith(LOCK_KEY) else None


def take_word(game: Game, asked: intray.Asked, answer: str) -> None:
    """The question is dropped, since the same lock will be asked for again in a later phase."""
    topic = topic_asked_about(asked.question)
    assert topic is not None, "only for a question about a lock"
    turned(game, topic, answer == "lock")
    intray.withdraw_question(game.db, asked)
