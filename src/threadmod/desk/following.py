"""The one key that enters what a moderator has announced by hand."""

from threadmod.clerk import following
from threadmod.clerk.game import Game
from threadmod.desk.rulings import rule
from threadmod.errors import Problem
from threadmod.store import outbox


def follow(game: Game, key: str) -> None:
    """The rulings date from the post, so that what was posted since is read in their light."""
    found = following.accepted(game, key)
    if found is None:
        raise Problem("That post has changed, or the game has moved on. Look at `threadmod review` again.")
    post, offer = found
    next_phase = game.phase.seq + bool(game.phase.opened)
    was_paused = game.record.paused
    for verb, *words in offer.rulings:
        if verb != "resume" or not was_paused:
            rule(game, verb, words, reason=f"Post {post.seen.number} announced it.", at=post.seen.time)
    if offer.opens:
        following.await_opening(game, post, offer, next_phase)
        return
    for draft in outbox.pending(game.db, game.name):
        if draft.status in outbox.UNSENT and offer.repeats(draft):
            outbox.change(game.db, draft, status="rejected")
