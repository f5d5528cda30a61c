"""The queue of questions, drafts and notes, and what the moderator can do with each."""

from dataclasses import dataclass
from pathlib import Path

from threadmod.clerk import closing, drafts, rereading
from threadmod.clerk.books import Books
from threadmod.clerk.game import Game
from threadmod.desk.desk import Desk
from threadmod.drafting.splitting import ROOM_FOR_BLANKS
from threadmod.engine import Choice, Question
from threadmod.errors import Problem
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.intray import EDIT_KEY, ROUTE_KEY, Asked, Note
from threadmod.store.outbox import Draft


@dataclass(frozen=True)
class QuestionItem:
    game: str
    serial: int
    question: Question
    source: evidence.Seen | None  # The post or PM that it is about.
    link: str | None


@dataclass(frozen=True)
class DraftItem:
    game: str
    draft: Draft
    addressee: str  # "to Ann", "in the thread".
    text: str  # As it would be sent now.
    consequences: tuple[str, ...]

    @property
    def serial(self) -> int:
        return self.draft.serial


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
    return QuestionItem(game.name, asked.serial, asked.question, source, link)


def _draft_item(game: Game, draft: Draft) -> DraftItem:
    consequences = [] if draft.lock is None else [f"It {'locks' if draft.lock else 'unlocks'} the thread."]
    if draft.action == "topic":
        consequences.append(f"Besides you, it is for {', '.join(draft.members) or 'nobody yet'}.")
    if due := drafts.goes_out_unasked(game, draft):
        consequences.append(f"Unless you reject it, it goes out {game.when(due)}.")
    text = game.filled(draft, game.clock.now())
    return DraftItem(game.name, draft, game.addressee(draft), text, tuple(consequences))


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
        outbox.change(desk.db, draft, status="approved", error=None)
        if draft.status == "unknown":
            games.recompute(desk.db, draft.game)  # It may have gone stale meanwhile.


def approve_all(desk: Desk, game: str | None) -> tuple[int, int]:
    """How many drafts were approved, and how many were left because they carry a warning or have failed."""
    with desk.db.transaction():
        waiting = [item.draft for item in queue(desk, game) if isinstance(item, DraftItem)]
        sound = [draft for draft in waiting if draft.status == "draft" and not draft.warnings]
        for draft in sound:
            approve(desk, draft.serial)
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


def mark_sent(desk: Desk, serial: int) -> None:
    """The moderator has found it on the forum, or has sent it by hand."""
    with desk.db.transaction():
        draft, now = _waiting(desk, serial), desk.clock.now()
        game = desk.game(draft.game)
        by_hand = outbox.Attempt(now, game.filled(draft, now), deadline=game.deadline_for(draft, now))
        attempt = draft.attempt if draft.status == "unknown" and draft.attempt else by_hand
        game.mark_sent(draft, attempt, None)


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
        elif question.key.startswith(EDIT_KEY) and choice.value != "keep":
            _use_edit(game, asked)
        Books(game).update()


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
