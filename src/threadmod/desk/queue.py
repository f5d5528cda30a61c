"""The queue of questions, drafts and notes that wait for the moderator, and the drafts that wait for the daemon."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from threadmod.clerk import drafts, holdups, locks
from threadmod.clerk.game import Game
from threadmod.desk import automatic
from threadmod.desk.desk import Desk
from threadmod.desk.offers import Offer, offer
from threadmod.desk.status import daemon_is_running
from threadmod.drafting import blanks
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

Item = QuestionItem | DraftItem | Note


@dataclass(frozen=True)
class Outgoing:
    """A draft that has been approved and not yet sent."""

    game: str
    draft: Draft
    addressee: str
    waits_for: str  # Words to follow "It waits for".


def queue(desk: Desk, name: str | None = None) -> list[Item]:
    """Questions first, since an answer can change a draft."""
    items: list[Item] = []
    for record in _records(desk, name):
        questions = intray.open_questions(desk.db, record.game)
        if questions or any(each.status not in outbox.ON_ITS_WAY for each in outbox.pending(desk.db, record.game)):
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
    waiting = [each for each in outbox.pending(game.db, game.name) if each.status not in outbox.ON_ITS_WAY]
    waiting.sort(key=lambda draft: draft.action != "topic")  # Ahead of the PMs that link them.
    return [_draft_item(game, draft) for draft in waiting]


def outgoing(desk: Desk, name: str | None = None) -> list[Outgoing]:
    found: list[Outgoing] = []
    for record in _records(desk, name):
        if approved := [each for each in outbox.pending(desk.db, record.game) if each.status in outbox.ON_ITS_WAY]:
            try:
                game = desk.game(record.game)
            except Problem:  # `queue` says so.
                continue
            found += [Outgoing(game.name, each, game.addressee(each), waits_for(desk, game, each)) for each in approved]
    return found


def waits_for(desk: Desk, game: Game, draft: Draft) -> str:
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
    draft = find_draft(desk, serial)
    return _draft_item(desk.game(draft.game), draft)


def find_draft(desk: Desk, serial: int) -> Draft:
    draft = outbox.get(desk.db, serial)
    if draft is None:
        raise Problem(f"There is no draft {serial}.")
    return draft
