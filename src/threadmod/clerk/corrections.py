"""Resolving a closed phase again. Until its first draft is sent, nobody but the moderator knows how it came out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from threadmod.clerk import closing, drafts, rereading
from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.updater import Updater
from threadmod.errors import Problem
from threadmod.store import evidence, games, outbox
from threadmod.store.games import PhaseRecord
from threadmod.store.outbox import MAYBE_SENT, UNSENT, Draft


def announcements(game: Game, closed: PhaseRecord) -> list[Draft]:
    """What the closing drafted, the post-game included."""
    condition = "game = ? AND seq = ? AND (key LIKE ? OR key LIKE 'postgame %') AND status != 'superseded'"
    return outbox.where(game.db, condition, game.name, closed.seq, f"{CLOSING_KEY} %")


def why_final(game: Game, closed: PhaseRecord) -> str | None:
    in_doubt = "the game was restored, and another copy may have announced it" if game.record.restored else None
    return _how_made_known(game, closed) or in_doubt


def _how_made_known(game: Game, closed: PhaseRecord) -> str | None:
    if sent := next((draft for draft in announcements(game, closed) if draft.status in MAYBE_SENT), None):
        return f"draft {sent.serial} {'has been' if sent.status == 'sent' else 'may have been'} sent"
    if game.phase.opened and game.phase.seq > closed.seq:
        return f"{game.phase.plan.name} has opened"
    return None


@contextmanager
def resolving_again(game: Game) -> Iterator[PhaseRecord]:
    """Inside it, the last closed phase is the open one. Then it closes again, unless it now runs on or asks something.

    The dice are drawn by name, so they fall as they did. A game that was restored or has gone on is refused.
    """
    closed = games.last_closed(game.db, game.name)
    if closed is None or closed.seq == 0 or closed.ends is None:
        raise Problem("The deal is drawn from the seed, and is never made again.")
    if why := why_final(game, closed):
        raise Problem(f"{closed.plan.name} is final: {why}. `threadmod rule reopen` takes it back all the same.")
    with game.db.transaction():
        last_draft = outbox.last_serial(game.db)
        old = [draft for draft in closing.follow_ups(game, closed) if draft.status in UNSENT]
        for draft in old:
            outbox.change(game.db, draft, status="superseded")
        closing.take_back(game, closed)
        rereading.check(game)  # Before the correction, which would be taken for the work of an upgrade.
        yield closed
        games.recompute(game.db, game.name)
        Updater(game).close_again(closed.ends)
        new = [draft for draft in outbox.pending(game.db, game.name) if draft.serial > last_draft]
        _keep_what_is_unchanged(game, old, new)
        drafts.warn_if_told_before(game, new)


def unannounced(game: Game) -> PhaseRecord | None:
    """The last closed phase, while it can be taken back unseen.

    A restore is no bar: what the next closing drafts is looked for on the forum, like any other draft.
    """
    closed = games.last_closed(game.db, game.name)
    return None if closed is None or _how_made_known(game, closed) else closed


def take_back(game: Game, closed: PhaseRecord, why: str) -> None:
    """The phase is left for the daemon to close again, once it has read everything."""
    drafts.withdraw(game, closing.follow_ups(game, closed))
    closing.take_back(game, closed)
    game.log(f"{closed.plan.name} is open again: {why}.")


def take_back_if_misled(game: Game) -> None:
    """By posts in a topic that the game file has since stopped naming as a chat."""
    with game.db.transaction():
        closed = unannounced(game)
        if closed and (dropped := evidence.dropped_topics_in(game.db, game.name, closed.seq)):
            take_back(game, closed, "it had counted posts in a topic that is no longer a chat")
            for topic in dropped:
                evidence.set_aside(game.db, game.name, topic)


def _keep_what_is_unchanged(game: Game, old: list[Draft], new: Sequence[Draft]) -> None:
    """Drafts go out in the order of their ids, so one that has to follow a new draft cannot keep its own."""
    ahead: list[Draft] = []
    for draft in new:
        same = [each for each in old if (each.key, each.slot, each.chat) == (draft.key, draft.slot, draft.chat)]
        was = next((each for each in same if each.rendered == draft.rendered), same[0] if same else None)
        stands = draft
        if was:
            old.remove(was)
            in_turn = not any(each.serial > was.serial and draft.waits_for(each) for each in ahead)
            if in_turn and _is_same(was, draft):
                stands = was
                warnings = drafts.warnings_for(game, draft, was.body)
                game.db.run("DELETE FROM drafts WHERE serial = ?", draft.serial)
                game.db.update(
                    "drafts", {"serial": was.serial}, status="draft", remarks=draft.remarks, warnings=warnings
                )
            else:
                drafts.pass_on_edits(game, was, draft)
        ahead.append(stands)
    for was in old:
        drafts.pass_on_edits(game, was, None)


def _is_same(one: Draft, other: Draft) -> bool:
    fields = ("facts", "subject", "rendered", "opens", "lock", "members")
    return one.image_name is None and all(getattr(one, name) == getattr(other, name) for name in fields)
