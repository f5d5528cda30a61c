"""A draft as the moderator needs it to send it by hand: the text, the forum's form, and what else to do there."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from threadmod.clerk import locks
from threadmod.clerk.chores import opening_post
from threadmod.clerk.game import Game
from threadmod.daemon import images
from threadmod.drafting import blanks
from threadmod.forums import software_of
from threadmod.store import evidence, outbox
from threadmod.store.outbox import Draft


class Offer(Struct, frozen=True):
    todo: str
    link: str = ""
    subject: str = ""  # Empty where the form needs none.
    text: str = ""
    at: datetime | None = None  # When the text was filled in, which its deadline depends on.
    awaits_picture: bool = False  # `text` lacks it until it has been published.
    waits: bool = False  # It must not go out yet, and `todo` says why.


def offer(game: Game, draft: Draft, now: datetime) -> Offer | None:
    """For a draft that is the moderator's to send, or that threadmod failed to."""
    if draft.step not in game.by_hand and draft.status != "failed":
        return None
    if reason := _reason_to_wait(game, draft):
        return Offer(reason, waits=True)
    unpublished = images.awaits_picture(draft)
    shown = replace(draft, body=draft.body.replace(blanks.IMAGE, "")) if unpublished else draft
    offered = _offer(game, draft, software_of(game.site).for_pasting(game.filled(shown, now)))
    attach = " Attach its picture." if draft.image_name and blanks.IMAGE not in draft.body else ""
    return replace(offered, todo=offered.todo + attach, at=now, awaits_picture=unpublished)


def _offer(game: Game, draft: Draft, text: str) -> Offer:
    topic = game.topic_of(draft)
    if draft.slot is not None:
        holder = game.roster.holder(draft.slot)
        link = game.form("pm", member=holder.id) if holder.id else game.form("blank_pm")
        return Offer(f"Send this PM to {holder.name}.", link, draft.subject, text)
    if draft.action == "topic":
        todo = f"Start a private topic for {_members(draft)}, and give threadmod its link."
        return Offer(todo, game.form("new_topic", forum=game.site.private_forum), draft.subject, text)
    if topic is None:
        return Offer(f"The {draft.chat} chat has no topic, so reject this.", waits=True)
    if draft.action == "post":
        return Offer(_how_to_post(game, draft), game.form("reply", topic=topic.topic), "", text)
    first = evidence.first_post(game.db, game.name, topic.topic)
    link = game.form("edit", topic=topic.topic, post=first.id) if first else game.link("topic", topic=topic.topic)
    if draft.action == "members":
        return Offer(f"Edit the topic's first post, so that it is for {_members(draft)}.", link)
    todo = "Edit the opening post: put this in place of the section like it, or at the end."
    title = f" End the title with [{draft.subject}]." if game.settings.opening_post.phase_in_title else ""
    return Offer(todo + title, link, "", opening_post.marked(text))


def _reason_to_wait(game: Game, draft: Draft) -> str | None:
    if game.record.paused:
        return "The game is paused, so this waits for `threadmod rule resume`."
    if game.record.restored and draft.attempt is None:
        return "The game was restored, so this waits until the daemon has looked whether it was sent before."
    if ahead := outbox.ahead_of(draft, outbox.pending(game.db, game.name)):
        return f"This waits for draft {ahead.serial}, which has to be on the forum first."
    return None


def _members(draft: Draft) -> str:
    return f"you and {', '.join(draft.members)}" if draft.members else "you alone"


def _how_to_post(game: Game, draft: Draft) -> str:
    todo = f"Post this in the {draft.chat} topic." if draft.chat else "Post this in the thread."
    if draft.opens and not game.phase.opened and locks.shuts_out(game, game.phase):
        return f"{todo} Leave the thread unlocked: the clock does not start until it is."
    # Even a thread that is locked now may have to be unlocked for the post.
    if draft.lock is not None and (draft.lock or game.thread.locked) and "locking" in game.by_hand:
        return f"{todo} Then {'lock' if draft.lock else 'unlock'} it."
    return todo
