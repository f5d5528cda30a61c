"""The queue of questions, drafts and notes, and what the moderator can do with each."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from threadmod.clerk import closing, drafts, locks, rereading
from threadmod.clerk.following import FOLLOW
from threadmod.clerk.game import Game, topic_number
from threadmod.clerk.updater import Updater
from threadmod.daemon import images
from threadmod.desk.desk import Desk
from threadmod.desk.following import follow
from threadmod.desk.offers import Offer, offer
from threadmod.drafting.splitting import ROOM_FOR_BLANKS
from threadmod.engine import Choice, Question
from threadmod.errors import Problem
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.intray import ALL_IN_KEY, EDIT_KEY, FOLLOW_KEY, LOCK_KEY, ROUTE_KEY, Asked, Note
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


Item = QuestionItem | DraftItem | Note


def queue(desk: Desk, name: str | None = None) -> list[Item]:
    """Questions first, since an answer can change a draft."""
    items: list[Item] = []
    for record in [games.get(desk.db, name)] if name else games.all_games(desk.db):
        questions = intray.open_questions(desk.db, record.game)
        waiting = [each for each in outbox.pending(desk.db, record.game) if each.status not in ("approved", "sending")]
        waiting.sort(key=lambda draft: draft.action != "topic")  # Ahead of the PMs that link them.
        if questions or waiting:
            game = desk.game(record.game)
            items += [_question_item(game, asked) for asked in questions]
            items += [_draft_item(game, draft) for draft in waiting]
        items += intray.open_notes(desk.db, record.game)
    return sorted(items, key=lambda item: (not isinstance(item, QuestionItem), isinstance(item, DraftItem)))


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
    text = game.filled(draft, now)
    return DraftItem(game.name, draft, game.addressee(draft), text, tuple(consequences), offer(game, draft, now))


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


def approve(desk: Desk, serial: int, version: int | None = None) -> None:
    """`version` is that of the draft as it was shown. For a failed or unknown draft this means "send it again"."""
    with desk.db.transaction():
        draft = outbox.get(desk.db, serial)
        if draft and draft.status == "rejected" and _is_owed(draft) and version is None:
            intray.withdraw_note(desk.db, draft.game, f"rejected {serial}")
        else:
            draft = _waiting(desk, serial, version)
        by_hand = draft.step in desk.game(draft.game).by_hand
        if by_hand and draft.status == "draft":
            raise Problem(
                f"Draft {serial} is yours to send: `threadmod review --copy {serial}`, then `--sent {serial}`."
            )
        outbox.change(desk.db, draft, status="draft" if by_hand else "approved", error=None)
        if draft.status == "unknown":
            games.recompute(desk.db, draft.game)  # It may have gone stale meanwhile.


def approve_all(desk: Desk, game: str | None) -> tuple[int, int]:
    """How many drafts were approved, and how many were left for a warning, a fault or sending by hand."""
    with desk.db.transaction():
        waiting = [item for item in queue(desk, game) if isinstance(item, DraftItem)]
        sound = [item for item in waiting if item.is_sound]
        for item in sound:
            approve(desk, item.serial)
    return len(sound), len(waiting) - len(sound)


def reject(desk: Desk, serial: int) -> None:
    with desk.db.transaction():
        draft = _waiting(desk, serial)
        outbox.change(desk.db, draft, status="rejected")
        game = desk.game(draft.game)
        game.log(f"Rejected “{draft.subject}” {game.addressee(draft)}.", secret=not draft.public)
        if _is_owed(draft):
            text = f"The game goes on without it. If that was a slip, `threadmod review --approve {serial}` sends it."
            game.note(f"rejected {serial}", f"You rejected “{draft.subject}” {game.addressee(draft)}", text)
        closing.open_when_announced(game)
        drafts.hold_upkeep_if_flip_rejected(game)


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
        outbox.change(
            desk.db, draft, body=body, warnings=warnings, version=draft.version + 1, status="draft", error=None
        )


def _waiting(desk: Desk, serial: int, version: int | None = None) -> Draft:
    draft = outbox.get(desk.db, serial)
    if draft is None:
        raise Problem(f"There is no draft {serial}.")
    if draft.status == "superseded":
        raise Problem(f"Draft {serial} went out of date and has been withdrawn.")
    if draft.status in ("sending", "sent", "rejected"):
        raise Problem(f"Draft {serial} is already {draft.status}.")
    if version is not None and version != draft.version:
        raise Problem(f"Draft {serial} has changed since you saw it. Look at it again.")
    return draft


def dismiss(desk: Desk, serial: int) -> None:
    if not desk.db.update("notes", {"serial": serial}, dismissed=True):
        raise Problem(f"There is no note {serial}. It may have been brought up to date under a new number.")


def answer(desk: Desk, serial: int, given: str, *, remember: bool = False) -> None:
    """`given` is a choice's label or value or, where the question allows it, the moderator's own words."""
    with desk.db.transaction():
        asked = intray.question(desk.db, serial)
        if asked is None or asked.answer is not None:
            raise Problem(f"Question {serial} is not open. It may have been settled meanwhile.")
        game, question = desk.game(asked.game), asked.question
        rereading.check(game)
        choice = _choice(question, given.strip())
        if remember:
            slot = choice.slot if choice in question.choices else game.roster.find(choice.value)
            if not question.alias or slot is None:
                raise Problem("There is no nickname and player here to remember.")
            games.change(desk.db, game.name, roster=game.roster.with_alias(question.alias, slot))
        desk.db.update("questions", {"serial": serial}, answer=choice.value)
        source = evidence.latest(desk.db, game.name, question.about) if question.about else None
        game.log(f"Asked: {question.text} Answer: {choice.label}", secret=not source or source.topic != game.topic)
        games.recompute(desk.db, game.name)
        if question.key.startswith(ROUTE_KEY):
            _route(desk, question, choice.value)
        elif question.key.startswith(FOLLOW_KEY) and choice.value == FOLLOW:
            follow(game, question.key)
        elif question.key.startswith(LOCK_KEY):
            locks.take_word(game, asked, choice.value)
        elif question.key.startswith(EDIT_KEY) and choice.value != "keep":
            _use_edit(game, asked)
        Updater(game).update()


def _choice(question: Question, given: str) -> Choice:
    for field in ("value", "label"):
        for choice in question.choices:
            if getattr(choice, field).casefold() == given.casefold():
                return choice
    if question.in_words and given:
        return Choice(given, given)
    labels = "; ".join(choice.label for choice in question.choices)
    raise Problem(f"The answer is one of: {labels}." if labels else "The answer is empty.")


def _route(desk: Desk, question: Question, chosen: str) -> None:
    """The question was put in every game that the PM could be for, and one answer settles them all."""
    desk.db.update("questions", {"key": question.key}, answer=chosen)
    message = evidence.latest(desk.db, chosen, question.about)
    if message:
        evidence.change(desk.db, message, unrouted=False)
    games.recompute(desk.db, chosen)


def _use_edit(game: Game, asked: Asked) -> None:
    phase = games.phase(game.db, game.name, asked.seq)
    if phase and phase.closed and closing.reopen(game).seq != asked.seq:
        raise Problem(
            f"Another phase has closed since {phase.plan.name}. Reopen that first, or keep the post as it was."
        )
    evidence.count_late_edits(game.db, game.name, asked.question.about)
