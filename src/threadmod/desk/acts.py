"""Every act of the moderator's goes through here, so that it can be tried first, told afterwards, and undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.store import acts, evidence, journal, outbox
from threadmod.store.database import Database
from threadmod.store.games import PhaseRecord


@dataclass
class Doing:
    what: str  # Words to follow "Undo".
    secret: bool = False
    remedy: str = ""  # What would put it right once it is too late to undo.
    policy: tuple[str, str | None] | None = None


@dataclass(frozen=True)
class Done:
    text: str  # "Bob's vote is on Gus."
    consequences: list[str] = field(default_factory=list)  # What deserves a second thought: "That ends Day 1."
    secret: bool = False

    def __str__(self) -> str:
        return " ".join([self.text, *self.consequences])


@contextmanager
def act(game: Game, what: str, *, secret: bool = False, remedy: str = "") -> Iterator[Doing]:
    """One transaction, and one step for `undo`. An inner act is part of the outer."""
    db, doing = game.db, Doing(what, secret, remedy)
    if journal.is_recording(db):
        yield doing
        return
    with db.transaction():
        with journal.recording(db) as changes:
            yield doing
        if changes or doing.policy:
            phase = game.phase
            acts.add(
                db,
                game.name,
                time=game.clock.now(),
                open_seq=phase.seq + bool(phase.closed),
                waiting=[draft.serial for draft in outbox.pending(db, game.name) if draft.status in outbox.UNSENT],
                last_draft=outbox.last_serial(db),
                changes=changes,
                **vars(doing),
            )


@contextmanager
def trial(db: Database) -> Iterator[None]:
    """Whatever is done inside is rolled back."""
    with db.transaction():
        db.run("SAVEPOINT trial")
        try:
            yield
        finally:
            if db.connection.in_transaction:
                db.run("ROLLBACK TO trial")
                db.run("RELEASE trial")


def foresee(db: Database, carry_out: Callable[[], Done]) -> Done:
    """What an answer, a rejection or a ruling would do, with nothing done. It raises what the act would."""
    with trial(db):
        return carry_out()


def moment(game: Game) -> datetime:
    """Now, and after everything that the moderator can have seen, even if our clock is behind the forum's."""
    phase = game.phase
    times = (game.clock.now(), evidence.last_time(game.db, game.name), phase.opened, phase.since)
    return max(filter(None, times))


def consequences(game: Game, before: PhaseRecord) -> list[str]:
    """Whether an act has ended the phase, or made it go on."""
    after, now = game.phase, moment(game)
    if after.seq != before.seq or after.closed or before.closed or not before.opened:
        return []
    had_ended, has_ended = before.has_ended(now), after.has_ended(now)
    if had_ended == has_ended:
        return []
    if had_ended:
        return [f"{after.plan.name} goes on."]
    is_hammer = getattr(Replay(game, after).phase, "hammered", None) is not None
    return [f"That {'is the hammer, and ' * is_hammer}ends {after.plan.name}."]
