"""What the moderator can do with each thing in the queue. The fronts reach the queue itself through here too."""

from collections.abc import Sequence
from datetime import datetime

from threadmod.clerk import closing, counts, drafts
from threadmod.clerk.game import Game, topic_number
from threadmod.clerk.updater import Updater
from threadmod.daemon import images
from threadmod.desk import automatic
from threadmod.desk.acts import Done, act
from threadmod.desk.answers import answer as answer
from threadmod.desk.desk import Desk
from threadmod.desk.offers import Offer, offer
from threadmod.desk.queue import NEXT_ROUND as NEXT_ROUND
from threadmod.desk.queue import DraftItem as DraftItem
from threadmod.desk.queue import Item as Item
from threadmod.desk.queue import QuestionItem as QuestionItem
from threadmod.desk.queue import draft_item as draft_item
from threadmod.desk.queue import find_draft, waits_for
from threadmod.desk.queue import outgoing as outgoing
from threadmod.desk.queue import picture_file as picture_file
from threadmod.desk.queue import queue as queue
from threadmod.drafting.splitting import ROOM_FOR_BLANKS
from threadmod.errors import Problem
from threadmod.store import games, intray, outbox
from threadmod.store.intray import Note
from threadmod.store.outbox import Draft


class Overtaken(Problem):
    """A draft went out of date while it was being looked at."""

    def __init__(self, message: str, successor: int | None) -> None:
        super().__init__(message)
        self.successor = successor


def take_to_send(desk: Desk, serial: int) -> Offer:
    """The moderator is about to copy it, so its picture is published now, and not before."""
    draft = _waiting(desk, serial)
    game = desk.game(draft.game)
    offered = offer(game, draft, desk.clock.now())
    if offered is None:
        raise Problem(f"Draft {serial} is threadmod's to send. `threadmod by-hand {draft.step}` makes it yours.")
    if offered.waits:
        raise Problem(offered.todo)
    return offer(game, images.published(game, draft), desk.clock.now()) or offered


def to_edit(desk: Desk, serial: int) -> DraftItem:
    """It is refused before any words are typed, if it has been sent or withdrawn."""
    return draft_item(desk, _waiting(desk, serial).serial)


def approve(desk: Desk, serial: int, version: int | None = None) -> Done:
    """`version` is that of the draft as it was shown. For a failed or unknown draft this means "send it again"."""
    with desk.db.transaction():
        draft = outbox.get(desk.db, serial)
        if not (draft and draft.status == "rejected" and _is_owed(draft) and version is None):
            draft = _waiting(desk, serial, version)
        game = desk.game(draft.game)
        with act(game, f"your approval of draft {serial}", remedy=_remedy(draft)):
            _approve(game, draft)
        if draft.step in game.by_hand:
            return Done(f"Draft {serial} is yours to send again.")
        return Done(f"Approved draft {serial}. It waits for {waits_for(desk, game, draft)}.")


def _approve(game: Game, draft: Draft) -> None:
    serial, by_hand = draft.serial, draft.step in game.by_hand
    if by_hand and draft.status == "draft":
        raise Problem(f"Draft {serial} is yours to send: `threadmod review --copy {serial}`, then `--sent {serial}`.")
    intray.withdraw_note(game.db, game.name, f"rejected {serial}")
    outbox.change(game.db, draft, status="draft" if by_hand else "approved", error=None)
    if draft.status == "unknown":
        games.recompute(game.db, game.name)  # It may have gone stale meanwhile.


def _remedy(draft: Draft) -> str:
    if draft.kind == "count":
        return "`threadmod rule count` drafts a new count."
    if draft.deadline_of > draft.seq > 0:
        return "`threadmod rule reopen` takes the phase back, though what was sent stays sent."
    return ""


def approve_several(desk: Desk, serials: Sequence[int], *, dismissing: Sequence[Note] = ()) -> Done:
    """All or none, and one step for `undo` in each game."""
    with desk.db.transaction():
        chosen = [_waiting(desk, serial) for serial in serials]
        for name in dict.fromkeys(draft.game for draft in chosen):
            game, own = desk.game(name), [draft for draft in chosen if draft.game == name]
            what = f"draft {own[0].serial}" if len(own) == 1 else f"{len(own)} drafts"
            with act(game, f"your approval of {what}", remedy=_remedy(own[0])):
                for draft in own:
                    _approve(game, draft)
                for note in dismissing:
                    dismiss(desk, note.serial)
    return Done(f"Drafts approved: {len(chosen)}.")


def approve_all(desk: Desk, game: str | None) -> tuple[int, int]:
    """How many drafts were approved, and how many were left for a warning, a fault or sending by hand."""
    with desk.db.transaction():
        waiting = [item for item in queue(desk, game) if isinstance(item, DraftItem)]
        sound = [item.serial for item in waiting if item.is_sound]
        approve_several(desk, sound)
    return len(sound), len(waiting) - len(sound)


def approve_from_now_on(desk: Desk, serial: int, version: int | None = None) -> Done:
    """Approve a draft, and have its kind go out by itself. One with a warning will still wait."""
    with desk.db.transaction():
        draft = _waiting(desk, serial, version)
        game, kinds = desk.game(draft.game), automatic.KINDS[draft.kind]
        remedy = f'The web page\'s Settings, or `{draft.kind} = "review"` under [review] in the game file, stops it.'
        with act(game, f"sending {kinds} unasked", remedy=remedy) as doing:
            _approve(game, draft)
            doing.policy = draft.kind, automatic.set_policy(game, draft.kind, "auto")
            Updater(desk.game(game.name)).update()
    return Done(f"Approved draft {serial}. From now on {kinds} go out by themselves, unless they carry a warning.")


def reject(desk: Desk, serial: int) -> Done:
    with desk.db.transaction():
        draft = _waiting(desk, serial)
        game = desk.game(draft.game)
        before, named = game.phase, f"“{draft.subject}” {game.addressee(draft)}"
        is_news = draft.public and draft.kind == "phase"
        remedy = f"`threadmod review --approve {serial}` sends it." if _is_owed(draft) else _remedy(draft)
        with act(game, f"your rejection of draft {serial}", remedy=remedy):
            outbox.change(desk.db, draft, status="rejected")
            game.log(f"Rejected {named}.", secret=not draft.public)
            if _is_owed(draft):
                text = f"The game goes on without it. If that was a slip, {remedy}"
                game.note(f"rejected {serial}", f"You rejected {named}", text)
            if is_news:
                drafts.hold_what_follows(game, draft)
            closing.open_when_announced(game)
            drafts.hold_upkeep_if_flip_rejected(game)
        untold = ["The thread is not told this news, unless you post it yourself."] * is_news
        opens = [f"{before.plan.name} starts at once, with no announcement."] * (before.opened != game.phase.opened)
        return Done(f"Rejected draft {serial}.", untold + opens)


def _is_owed(draft: Draft) -> bool:
    """A player cannot do without it, and nothing would draft it again."""
    return draft.kind in ("role", "result") and not draft.public


def mark_sent(desk: Desk, serial: int, *, link: str = "", copied: datetime | None = None) -> None:
    """The moderator has found it on the forum, or has sent it by hand.

    `link` is a new private topic's. `copied` is when its text was filled in, which fixed the deadline that it gives.
    """
    with desk.db.transaction():
        seen = outbox.get(desk.db, serial)
        was_offered = seen is not None and seen.step in desk.game(seen.game).by_hand
        if seen and was_offered and seen.status == "sent":
            return  # The daemon has recognised it meanwhile.
        draft = seen if seen and was_offered and seen.status == "superseded" else _waiting(desk, serial)
        now = desk.clock.now()
        game = desk.game(draft.game)
        deadline = game.deadline_for(draft, copied or now)
        copied = now if copied is None or (deadline and deadline <= now) else copied
        by_hand = outbox.Attempt(now, game.filled(draft, copied), deadline=game.deadline_for(draft, copied))
        attempt = draft.attempt if draft.status == "unknown" and draft.attempt else by_hand
        game.mark_sent(draft, attempt, _new_topic(game, draft, link), by_hand=draft.status != "unknown")
        if draft.status == "superseded":
            drafts.was_sent_out_of_date(game, draft)
        elif (
            draft.opens and draft.status != "unknown" and draft.attempt
        ):  # It was looked for, so no other copy is ahead.
            games.change(desk.db, game.name, restored=None)
        games.recompute(desk.db, game.name)
        Updater(game).update()


def _new_topic(game: Game, draft: Draft, link: str) -> int | None:
    if draft.action != "topic" and link:
        raise Problem(f"Draft {draft.serial} is not a new private topic, so it takes no link.")
    if draft.action != "topic" or not (link or draft.step in game.by_hand):
        return None
    topic = topic_number(game.site, link)
    if topic is None:
        raise Problem(f"Give the link of the new topic's title, like {game.link('topic', topic=123)}")
    if any(each.topic == topic for each in games.topics(game.db, game.name)):
        raise Problem("That link is of another of this game's topics.")
    return topic


def edit(desk: Desk, serial: int, body: str, version: int | None = None) -> None:
    """The edited draft needs approving, whatever the game file says of its kind."""
    body = body.replace("\r\n", "\n").strip()
    with desk.db.transaction():
        draft = _waiting(desk, serial, version)
        game = desk.game(draft.game)
        if draft.status == "unknown":
            raise Problem(f"Draft {serial} may be on the forum already. Say first whether it is.")
        if draft.action == "members":
            raise Problem(
                "This text is not posted. To keep someone in the topic, list them in `private_topics.guests`."
            )
        if not body:
            raise Problem("The text is empty. To drop a draft, reject it.")
        if len(body) > game.site.post_length - ROOM_FOR_BLANKS // 2:
            raise Problem(
                f"The text has {len(body)} characters, too near the forum's limit of {game.site.post_length}."
            )
        warnings = drafts.warnings_for(game, draft, body)
        with act(game, f"your edit of draft {serial}", remedy="Edit it on the forum."):
            changes = {"body": body, "warnings": warnings, "version": draft.version + 1}
            outbox.change(desk.db, draft, status="draft", error=None, **changes)


def _waiting(desk: Desk, serial: int, version: int | None = None) -> Draft:
    draft = find_draft(desk, serial)
    if draft.status == "superseded":
        raise overtaken(desk, draft)
    if draft.status in ("sending", "sent", "rejected"):
        raise Problem(f"Draft {serial} is already {draft.status}.")
    if version is not None and version != draft.version:
        raise Problem(f"Draft {serial} has changed since you saw it. Look at it again.")
    return draft


def overtaken(desk: Desk, draft: Draft) -> Overtaken:
    """Why a superseded draft can no longer be acted on, and what has taken its place."""
    versions = outbox.under_key(desk.db, draft.game, draft.seq, draft.key)
    new = next((each for each in versions if each.serial > draft.serial and each.status in outbox.UNSENT), None)
    words = [f"Draft {draft.serial} went out of date and has been withdrawn."]
    if draft.kind == "count":
        words.append(counts.news_since(desk.game(draft.game), draft))
    if new:
        words.append(f"Draft {new.serial} takes its place.")
    return Overtaken(" ".join(words), new.serial if new else None)


def dismiss(desk: Desk, serial: int) -> None:
    if not desk.db.update("notes", {"serial": serial}, dismissed=True):
        raise Problem(f"There is no note {serial}. It may have been brought up to date under a new number.")
