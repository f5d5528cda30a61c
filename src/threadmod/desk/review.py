"""The queue of questions, drafts and notes, and what the moderator can do with each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from threadmod.clerk import closing, counts, drafts, holdups, locks
from threadmod.clerk.game import Game, topic_number
from threadmod.clerk.updater import Updater
from threadmod.daemon import images
from threadmod.desk import automatic
from threadmod.desk.acts import Done, act
from threadmod.desk.answers import answer as answer
from threadmod.desk.desk import Desk
from threadmod.desk.offers import Offer, offer
from threadmod.desk.status import daemon_is_running
from threadmod.drafting import blanks
from threadmod.drafting.splitting import ROOM_FOR_BLANKS
from threadmod.engine import Question
from threadmod.errors import Problem
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.intray import ALL_IN_KEY, Asked, Note
from threadmod.store.outbox import Draft


@dataclass(frozen=True)
class QuestionItem:
    game: str
    serial: int
    question: Question
    source: evidence.Seen | None  # The post or PM that it is about.
    link: str | None

    @property
    def takes_evidence(self) -> bool:
        """It asks whether everything is in, so the moderator may first have PMs or pages to give."""
        return self.question.key.startswith(ALL_IN_KEY)


@dataclass(frozen=True)
class DraftItem:
    game: str
    draft: Draft
    addressee: str  # "to Ann", "in the thread".
    text: str  # As it would be sent now.
    consequences: tuple[str, ...]
    offer: Offer | None = None
    may_go_unasked: bool = False  # Its kind waits for review, and `approve_from_now_on` would change that.

    @property
    def serial(self) -> int:
        return self.draft.serial

    @property
    def by_hand(self) -> bool:
        """The moderator is to send it, so there is nothing to approve."""
        return self.offer is not None and self.draft.status == "draft"

    @property
    def is_sound(self) -> bool:
        """It may be approved along with others."""
        return self.draft.status == "draft" and not self.draft.warnings and not self.by_hand


NEXT_ROUND = "the daemon's next round"
_ON_ITS_WAY = ("approved", "sending")

Item = QuestionItem | DraftItem | Note


@dataclass(frozen=True)
class Outgoing:
    """A draft that has been approved and not yet sent."""

    game: str
    draft: Draft
    addressee: str
    waits_for: str  # Words to follow "It waits for".


class Overtaken(Problem):
    """A draft went out of date while it was being looked at."""

    def __init__(self, message: str, successor: int | None) -> None:
        super().__init__(message)
        self.successor = successor


def queue(desk: Desk, name: str | None = None) -> list[Item]:
    """Questions first, since an answer can change a draft."""
    items: list[Item] = []
    for record in _records(desk, name):
        questions = intray.open_questions(desk.db, record.game)
        if questions or any(each.status not in _ON_ITS_WAY for each in outbox.pending(desk.db, record.game)):
            try:
                game = desk.game(record.game)
                items += [*(_question_item(game, asked) for asked in questions), *draft_items(game)]
            except Problem as problem:  # The other games are still reviewed.
                intray.note(
                    desk.db, record.game, "trouble", "This game cannot be loaded", str(problem), desk.clock.now()
                )
        items += intray.open_notes(desk.db, record.game)
    return sorted(items, key=lambda item: (not isinstance(item, QuestionItem), isinstance(item, DraftItem)))


def draft_items(game: Game) -> list[DraftItem]:
    waiting = [each for each in outbox.pending(game.db, game.name) if each.status not in _ON_ITS_WAY]
    waiting.sort(key=lambda draft: draft.action != "topic")  # Ahead of the PMs that link them.
    return [_draft_item(game, draft) for draft in waiting]


def outgoing(desk: Desk, name: str | None = None) -> list[Outgoing]:
    found: list[Outgoing] = []
    for record in _records(desk, name):
        if approved := [each for each in outbox.pending(desk.db, record.game) if each.status in _ON_ITS_WAY]:
            try:
                game = desk.game(record.game)
            except Problem:  # `queue` says so.
                continue
            found += [
                Outgoing(game.name, each, game.addressee(each), _waits_for(desk, game, each)) for each in approved
            ]
    return found


def _waits_for(desk: Desk, game: Game, draft: Draft) -> str:
    daemon = NEXT_ROUND if daemon_is_running(desk.state) else "the daemon, which is not running"
    return holdups.waits_for(game, draft, desk.clock.now()) or daemon


def _records(desk: Desk, name: str | None) -> list[games.GameRecord]:
    return [games.get(desk.db, name)] if name else games.all_games(desk.db)


def _question_item(game: Game, asked: Asked) -> QuestionItem:
    revisions = evidence.revisions(game.db, game.name, asked.question.about) if asked.question.about else []
    source = next((each for each in reversed(revisions) if each.html is not None), None)
    link = game.link("post", topic=source.topic, post=source.id) if source and source.topic else None
    if topic := locks.topic_asked_about(asked.question):
        link = game.link("topic", topic=topic)
    return QuestionItem(game.name, asked.serial, asked.question, source, link)


def _draft_item(game: Game, draft: Draft) -> DraftItem:
    consequences = []
    if draft.lock is not None and "locking" not in game.by_hand:
        consequences.append(f"It {'locks' if draft.lock else 'unlocks'} the thread.")
    if draft.action == "topic":
        consequences.append(f"Besides you, it is for {', '.join(draft.members) or 'nobody yet'}.")
    if due := drafts.goes_out_unasked(game, draft):
        consequences.append(f"Unless you reject it, it goes out {game.when(due)}.")
    now = game.clock.now()
    text = game.filled(replace(draft, body=_with_links_to_come(game, draft.body)), now)
    asks = (
        game.file.veto_period(draft.kind) is None and draft.step not in game.by_hand and draft.kind in automatic.KINDS
    )
    return DraftItem(game.name, draft, game.addressee(draft), text, tuple(consequences), offer(game, draft, now), asks)


def _with_links_to_come(game: Game, body: str) -> str:
    """A draft that links a private topic waits until that has been made, and is then sent with its link."""
    for draft in outbox.pending(game.db, game.name) if blanks.chats_in(body) else ():
        if draft.action == "topic" and draft.chat not in game.chat_links():
            body = body.replace(f"[chat={draft.chat}]", f"(the link of the topic that draft {draft.serial} starts)")
    return body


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


def picture_file(desk: Desk, draft: Draft) -> Path | None:
    """A copy of the draft's picture for the moderator to open."""
    png = outbox.image(desk.db, draft)
    if png is None:
        return None
    path = desk.state / "pictures" / f"{draft.game}-{Path(draft.image_name or '').name}"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(png)
    return path


def draft_item(desk: Desk, serial: int) -> DraftItem:
    draft = outbox.get(desk.db, serial)
    if draft is None:
        raise Problem(f"There is no draft {serial}.")
    return _draft_item(desk.game(draft.game), draft)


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
        return Done(f"Approved draft {serial}. It waits for {_waits_for(desk, game, draft)}.")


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
    draft = outbox.get(desk.db, serial)
    if draft is None:
        raise Problem(f"There is no draft {serial}.")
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
