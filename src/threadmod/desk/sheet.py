"""A phase's sheet: what each player sent, how it was read, what came of it, and the drafts that follow."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from threadmod.clerk import ballots, corrections, rereading
from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.game import Game
from threadmod.desk import review
from threadmod.desk.acts import Done
from threadmod.desk.desk import Desk
from threadmod.desk.queue import DraftItem, draft_items
from threadmod.desk.readings import as_sentences, readings_of
from threadmod.engine import Roster, Slot
from threadmod.engine.rulings import by_verb
from threadmod.errors import Problem
from threadmod.reading.targets import NOBODY
from threadmod.reading.text import Marked
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.evidence import Seen
from threadmod.store.games import PhaseRecord
from threadmod.store.intray import Note

_QUOTED = re.compile(r'"([^"\n]+)"')
_MOST_NAMED = 3
_AROUND_A_VOTE = 60  # Characters.


@dataclass(frozen=True)
class Sent:
    """A PM, a post, or an order that the moderator entered."""

    key: str
    where: str  # "PM", "post #12", "Mafia chat" or "your correction".
    public: bool
    words: Marked
    readings: tuple[str, ...]

    @property
    def is_set_aside(self) -> bool:
        """Its reading then says why, and is no reading of the words."""
        return bool(self.readings) and self.readings[0].startswith("Not ")

    @property
    def read_as(self) -> str:
        return as_sentences(self.readings) or "no order."

    def pieces(self) -> Iterator[tuple[str, str]]:
        """All the words, in stretches that are "used", "unread" or "" for a pleasantry."""
        text, used, unread = self.words
        edges = sorted({0, len(text), *(edge for span in (*used, *unread) for edge in span)})
        for start, end in pairwise(edges):
            marks = (mark for mark, spans in (("used", used), ("unread", unread)) for a, b in spans if a <= start < b)
            yield text[start:end], next(marks, "")


@dataclass(frozen=True)
class Line:
    slot: Slot
    player: str
    sent: tuple[Sent, ...]
    order: str  # As last read, for a correction to start from. By day, the final vote; in the deal, the role.
    outcome: tuple[str, ...]  # The steps of the trace that are first about this player. Secret.


@dataclass(frozen=True)
class Sheet:
    """All of it is secret but `title`, the messages and drafts that say they are public, and a day's votes."""

    game: str
    seq: int
    title: str  # "Night 2", or "The deal".
    kind: str  # "deal", "votes" or "orders": what a line's `order` is.
    lines: tuple[Line, ...]
    silent: tuple[str, ...]  # Who owed an order, or by day a vote, and sent none.
    rulings: tuple[str, ...]
    rest: tuple[str, ...]  # The steps of the trace that name no player.
    notes: tuple[Note, ...]
    drafts: tuple[DraftItem, ...]  # Those that are not yet approved, in the order of sending.
    final: str | None  # Why it can no longer be corrected.
    can_fix: bool  # It is not final and, if it is a deal, has roles that can be changed.

    @property
    def sound(self) -> list[DraftItem]:
        """What `approve_all` approves."""
        return [item for item in self.drafts if item.is_sound]

    @property
    def stamp(self) -> str:
        """What an act is bound to, so that it is never carried out on a sheet that has changed since it was shown."""
        shown = [(each.serial, each.draft.version, each.draft.status, each.draft.warnings) for each in self.drafts]
        return hashlib.sha256(repr((self.game, self.seq, shown, self.lines)).encode()).hexdigest()[:16]


def waiting_phase(game: Game) -> PhaseRecord | None:
    """The closed phase whose sheet waits: some of what it drafted has not gone out."""
    closed = games.last_closed(game.db, game.name)
    waits = closed and any(draft.status in outbox.UNSENT for draft in corrections.announcements(game, closed))
    return closed if waits else None


def sheets(desk: Desk, name: str | None = None) -> list[Sheet]:
    found: list[Sheet | None] = []
    for each in [games.get(desk.db, name).game] if name else games.unfinished(desk.db):
        with suppress(Problem):  # The queue tells of a game that cannot be loaded.
            found.append(sheet_of(desk.game(each)))
    return list(filter(None, found))


def sheet_of(game: Game) -> Sheet | None:
    closed = waiting_phase(game)
    if closed is None:
        return None
    roster, markings = game.roster, games.markings(game.db, closed)
    kind = "deal" if closed.seq == 0 else "votes" if closed.plan.kind == "Day" else "orders"
    sent = _sent(game, closed, markings.marked, last_post_only=kind == "votes")
    orders = _roles(game) if kind == "deal" else _votes(game, closed) if kind == "votes" else _orders(sent)
    steps = _by_player(roster, games.trace(game.db, closed), first=sent if kind == "orders" else ())
    for slot in sent if kind == "orders" else ():
        if (summed_up := _pop_own_orders(roster.name(slot), steps.get(slot, []))) is not None:
            orders[slot] = summed_up
    for slot in orders if kind == "deal" else ():
        steps[slot] = _as_dealt(roster.name(slot), orders[slot], steps.get(slot, []))
    living = markings.living or closed.living
    slots = sorted({*living, *sent, *orders, *(slot for slot in steps if slot is not None)})
    owing = living if kind == "votes" else markings.owing
    final = corrections.why_final(game, closed)
    return Sheet(
        game=game.name,
        seq=closed.seq,
        title=closed.plan.name if kind != "deal" else "The deal" if orders else "The start",
        kind=kind,
        lines=tuple(
            Line(slot, roster.name(slot), tuple(sent.get(slot, ())), orders.get(slot, ""), tuple(steps.get(slot, ())))
            for slot in slots
        ),
        silent=tuple(roster.name(slot) for slot in owing if slot not in (orders if kind == "votes" else sent)),
        rulings=tuple(f"{each.verb} {each.text}".strip() for each in games.rulings(game.db, closed)),
        rest=tuple(steps.get(None, ())),
        notes=tuple(
            n for n in intray.open_notes(game.db, game.name) if n.key.startswith(f"{closed.seq} {CLOSING_KEY}")
        ),
        drafts=tuple(draft_items(game)),
        final=final,
        can_fix=not final and (kind != "deal" or (bool(slots) and "role" in by_verb(game.file.rules.rulings))),
    )


def as_shown(desk: Desk, name: str, stamp: str | None) -> Sheet:
    sheet = sheet_of(desk.game(name))
    if sheet is None:
        raise Problem("No sheet is waiting.")
    if stamp not in (None, sheet.stamp):
        raise Problem("The sheet has changed since you saw it, so nothing was done. Look at it again.")
    return sheet


def approve_all(desk: Desk, name: str, stamp: str | None = None) -> Done:
    """Its notes are dismissed. A draft with a warning or a fault, or one to send by hand, is left in the queue."""
    with desk.db.transaction():
        sheet = as_shown(desk, name, stamp)
        if not sheet.sound:
            raise Problem("No draft on the sheet can be approved with the others.")
        done = review.approve_several(desk, [item.serial for item in sheet.sound], dismissing=sheet.notes)
    left = len(sheet.drafts) - len(sheet.sound)
    return Done(done.text + f" Left for you to look at: {left}." * bool(left), secret=done.secret)


def _sent(
    game: Game, closed: PhaseRecord, marked: dict[str, Marked], *, last_post_only: bool
) -> dict[Slot, list[Sent]]:
    roster, chats = game.roster, {topic: name for name, topic in game.chat_topics().items()}
    by_slot: dict[Slot, list[Seen]] = {}
    for seen in evidence.read_in(game.db, game.name, closed.seq):
        slot = roster.slot_of(seen.author_id, seen.author, seen.time)
        if slot is None or seen.html is None:
            continue
        if last_post_only and seen.topic == game.topic:
            if not rereading.orders_in(seen.readings):
                continue
            by_slot[slot] = [each for each in by_slot.get(slot, []) if each.topic != game.topic]
        by_slot.setdefault(slot, []).append(seen)

    def shown(seen: Seen) -> Sent:
        public = seen.topic == game.topic
        where = f"post #{seen.number}" if public else f"{chats[seen.topic]} chat" if seen.topic in chats else seen.kind
        words = marked.get(seen.key) or _marked_by_quotes(seen)
        words = _around_marks(words) if public and last_post_only else words
        return Sent(seen.key, "your correction" if seen.kind == "order" else where, public, words, readings_of(seen))

    return {slot: list(map(shown, each)) for slot, each in by_slot.items()}


def _marked_by_quotes(seen: Seen) -> Marked:
    """For a reader that marks no words. Its readings may still quote those that they are about."""
    text = seen.said.strip()
    spans: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    for reading in seen.readings:
        if (quote := _QUOTED.match(reading)) and (start := text.rfind(quote[1])) >= 0:
            spans[bool(rereading.orders_in([reading]))].append((start, start + len(quote[1])))
    return Marked(text, tuple(spans[True]), tuple(spans[False]))


def _around_marks(words: Marked) -> Marked:
    """A vote is a few words of what may be a very long post."""
    edges = [edge for span in (*words.used, *words.unread) for edge in span] or [len(words.text)]
    start, end = max(min(edges) - _AROUND_A_VOTE, 0), max(edges) + _AROUND_A_VOTE
    lead = "…" * (start > 0)
    shift = len(lead) - start
    used, unread = (tuple((a + shift, b + shift) for a, b in spans) for spans in (words.used, words.unread))
    return Marked(lead + words.text[start:end].replace("\n", " ") + "…" * (end < len(words.text)), used, unread)


def _orders(sent: dict[Slot, list[Sent]]) -> dict[Slot, str]:
    read = {slot: [rereading.orders_in(each.readings) for each in messages] for slot, messages in sent.items()}
    return {slot: ". ".join(next(filter(None, reversed(each)), [])) for slot, each in read.items()}


def _votes(game: Game, closed: PhaseRecord) -> dict[Slot, str]:
    ballots.fill_in(game)
    last = {vote.voter: vote.target for vote in ballots.stored(game, closed)}
    return {voter: "nobody" if on == NOBODY else game.roster.name(on) for voter, on in last.items() if on is not None}


def _roles(game: Game) -> dict[Slot, str]:
    rules = game.file.rules
    return dict(rules.roles(rules.load_state(game.phase.state)))


def _as_dealt(player: str, role: str, steps: Sequence[str]) -> list[str]:
    """The line shows the role as it stands, and the trace what was drawn before any correction."""
    drawn = f"{player} is the "
    return [step.replace(drawn, f"{player} was dealt the ", 1) for step in steps if step != f"{drawn}{role}."]


def _by_player(roster: Roster, trace: Sequence[str], first: Collection[Slot]) -> dict[Slot | None, list[str]]:
    """Each step goes to the first player that it names, of `first` if it names any of those."""
    slots = {roster.name(slot): slot for slot in roster.slots}
    names = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, sorted(slots, key=len, reverse=True)))})(?!\w)")
    steps: dict[Slot | None, list[str]] = {}
    for step in trace:
        named = [slots[name] for name in names.findall(step) if name]
        if len(set(named)) > _MOST_NAMED and not names.match(step):
            named = []  # It is about the whole table.
        steps.setdefault(min(named, key=lambda slot: slot not in first, default=None), []).append(step)
    return steps


def _pop_own_orders(player: str, steps: list[str]) -> str | None:
    """Where a turn can be made of several posts, the trace starts with all that stood of them: "Ann: Buy 1 army."."""
    return (
        steps.pop(0).removeprefix(f"{player}: ").rstrip(".") if steps and steps[0].startswith(f"{player}: ") else None
    )
