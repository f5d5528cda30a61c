"""Following a moderator who posts by hand: each piece of news becomes a question that offers the matching rulings."""

from collections.abc import Iterator
from datetime import datetime

from threadmod.clerk import closing
from threadmod.clerk.drafts import SAID_BY_HAND
from threadmod.clerk.game import Game
from threadmod.clerk.hand_posts import HandPost, Offer, announces_closing, hand_posts, living_in, offers_for
from threadmod.engine import Choice, Question
from threadmod.store import chores, evidence, intray, outbox
from threadmod.store.intray import FOLLOW_KEY

FOLLOW = "follow"
_SETTLED, _AWAITED = "hand posts settled", "opening by hand"


def offer(game: Game) -> None:
    """Ask about what is new, and take back the questions that a ruling, an edit or time has made pointless."""
    waiting = outbox.pending(game.db, game.name)
    if game.record.restored or any(draft.status in ("sending", "unknown") for draft in waiting):
        return  # A post of our own could be taken for the moderator's.
    wanted = {} if game.record.result else {key: (post, each) for key, post, each in _open_offers(game)}
    asked_before = {asked.question.key: asked for asked in intray.open_questions(game.db, game.name)}
    for key, asked in asked_before.items():
        if key.startswith(FOLLOW_KEY) and key not in wanted:
            intray.withdraw_question(game.db, asked)
    for key, (post, each) in wanted.items():
        choices = (Choice(FOLLOW, each.act), Choice("leave", "Leave it"))
        text = f"{post.seen.author}'s post {post.seen.number} says that {each.news}."
        question = Question(key=key, text=text, choices=choices, holds=each.holds, about=post.seen.key)
        intray.ask(game.db, game.name, asked_before[key].seq if key in asked_before else game.phase.seq, question)
    for draft in waiting:  # The warning keeps it from going out by itself.
        repeats = any(each.repeats(draft) for _, each in wanted.values())
        if draft.status in outbox.UNSENT and repeats != (SAID_BY_HAND in draft.warnings):
            others = [warning for warning in draft.warnings if warning != SAID_BY_HAND]
            status = "draft" if repeats and draft.status == "approved" else draft.status
            outbox.change(game.db, draft, status=status, warnings=others + [SAID_BY_HAND] * repeats)


def _open_offers(game: Game) -> Iterator[tuple[str, HandPost, Offer]]:
    """A post with nothing left to offer is not read again, or a later ruling would make it look like news."""
    before = chores.recall(game.db, game.name, _SETTLED) or []
    posts, settled = hand_posts(game, before)
    awaited = chores.recall(game.db, game.name, _AWAITED)
    for post in posts:
        if awaited and post.seen.id >= awaited["post"]:
            break
        keyed = {_key(post, each): each for each in offers_for(game, post)}
        offers = {key: each for key, each in keyed.items() if not intray.was_answered(game.db, game.name, key)}
        yield from ((key, post, each) for key, each in offers.items())
        if not offers:
            settled += post.versions
        elif any(each.opens for each in offers.values()):
            break  # Later posts are about the phase that it opens.
    if settled != before:
        chores.remember(game.db, game.name, _SETTLED, settled)


def _key(post: HandPost, each: Offer) -> str:
    return f"{FOLLOW_KEY} {post.seen.id} {each.what}"


def accepted(game: Game, key: str) -> tuple[HandPost, Offer] | None:
    posts, _ = hand_posts(game, chores.recall(game.db, game.name, _SETTLED) or [])
    return next(((post, each) for post in posts for each in offers_for(game, post) if _key(post, each) == key), None)


def await_opening(game: Game, post: HandPost, each: Offer, seq: int) -> None:
    """The phase before must close first, and that waits for the forum to be read once more."""
    deadline = each.deadline and each.deadline.isoformat()
    awaited = {"post": post.seen.id, "seq": seq, "deadline": deadline, "kind": each.opens, "living": each.living}
    chores.remember(game.db, game.name, _AWAITED, awaited)


def open_if_accepted(game: Game) -> None:
    """If the closing came out otherwise than the post says, nothing opens, and the post is offered again."""
    awaited, phase = chores.recall(game.db, game.name, _AWAITED), game.phase
    if not awaited or (phase.seq < awaited["seq"] and phase.ends and not phase.closed and not game.record.paused):
        return
    chores.forget(game.db, game.name, _AWAITED)
    post = evidence.latest(game.db, game.name, f"post {awaited['post']}")
    if post is None or phase.opened or (phase.seq, phase.plan.kind) != (awaited["seq"], awaited["kind"]):
        return
    if living_in(game, phase) == awaited["living"]:
        for draft in outbox.pending(game.db, game.name):
            if draft.status in outbox.UNSENT and announces_closing(draft):
                outbox.change(game.db, draft, status="rejected")
        deadline = awaited["deadline"] and datetime.fromisoformat(awaited["deadline"])
        closing.open_phase(game, phase, post.time, post.id, deadline)
