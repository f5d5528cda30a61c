"""Rebuilding a phase from the store, and keeping it up to date without rebuilding it for each new post."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from threadmod.clerk import site_counter
from threadmod.clerk.chores.signups import SignUps
from threadmod.clerk.game import Game
from threadmod.drafting.preview import to_html
from threadmod.engine import Entry, Message, Phase, Post, Ruling
from threadmod.engine.play import Play, Timing
from threadmod.store import evidence, games, intray
from threadmod.store.evidence import Seen
from threadmod.store.games import PhaseRecord

BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)


def fresh_phase(game: Game, record: PhaseRecord) -> Phase[Any, Any]:
    """As it opened, with nothing fed to it."""
    rules, table = game.file.rules, game.table(record.plan, intray.answers(game.db, game.name, record.seq))
    if record.seq == 0:
        return SignUps(table, game.settings)
    return rules.phase(rules.load_state(record.state), site_counter.heeded(game, table, record.since))


def _kept_readings(answers: Mapping[str, str]) -> dict[str, str]:
    """By entry and revision, the words that the moderator last chose to have read for it after an upgrade."""
    asked = [key.rpartition(" ") for key in answers if key.startswith(f"{intray.REREAD_KEY} ")]
    return {
        stem.partition(" ")[2]: answer
        for stem, _, number in sorted(asked, key=lambda each: int(each[2]))
        if (answer := answers[f"{stem} {number}"]) != intray.NEW_READING
    }


def _in_other_words(entry: Entry, bbcode: str) -> Entry:
    """Its subject could hold an order too, and what was answered about its own words is no answer about these."""
    changes = {"html": "" if bbcode == intray.LEAVE_OUT else to_html(bbcode), "revision": f"{entry.revision}+"}
    return msgspec.structs.replace(entry, **changes, **{"subject": ""} if isinstance(entry, Message) else {})


class Replay:
    """A phase fed with everything stored for it. Posts are streamed through, never kept."""

    def __init__(
        self, game: Game, record: PhaseRecord, *, with_late_edits: bool = False, reworded: Mapping[str, str] = {}
    ) -> None:
        """`reworded` gives BBCode to try in place of some entries' own, by their keys."""
        self.game = game
        self.record = record
        self.generation = game.record.generation
        self.inputs: dict[str, int] = {}  # The revision that each entry was fed in.
        self._arrival = evidence.last_arrival(game.db, game.name)
        self._reached = BEGINNING
        self._chats = {topic.topic: topic.chat for topic in games.topics(game.db, game.name)}
        self._moderator = game.member_id
        self._carried: set[str] = set()  # PMs from before the phase opened.

        self.phase = fresh_phase(game, record)
        self._reworded = reworded
        self._kept = _kept_readings(self.phase.table.answers)
        opened = record.opened or game.clock.now()
        timing = Timing(opened, record.deadline, timedelta(seconds=record.extension_included), record.ended)
        self.play = Play(self.phase, timing, game.file.calendar)
        stored = evidence.since(game.db, game.name, self._earliest, with_late_edits=with_late_edits)
        self._feed(heapq.merge(stored, games.rulings(game.db, record), key=lambda each: each.time))

    @property
    def _reads_whole_thread(self) -> bool:
        """Where players join by posting, they may have done so before threadmod was started."""
        if self.game.settings.signups:
            return self.record.seq == 0
        return self.record.seq == 1 and self.game.file.rules.open_seating

    @property
    def _earliest(self) -> datetime:
        return BEGINNING if self._reads_whole_thread else min(self.record.since, self.play.timing.opened)

    def catch_up(self) -> list[str] | None:
        """Feed what has arrived since and return its keys, or None if the phase has to be rebuilt instead."""
        if self.generation != self.game.record.generation:
            return None
        arrived = list(evidence.arrived_after(self.game.db, self.game.name, self._arrival))
        if any(seen.n > 1 or seen.time < self._reached for seen in arrived):
            return None
        self._arrival = max((seen.arrival for seen in arrived), default=self._arrival)
        self._feed(arrived)
        return [seen.key for seen in arrived if seen.key in self.inputs]

    def readings(self, keys: Collection[str]) -> Iterator[tuple[str, list[str]]]:
        """What the phase made of each entry or, for a player's that came at the wrong time, why it made nothing."""
        name = self.record.plan.name
        late = {entry.key for entry in self.play.late if entry.slot is not None} if keys else set()
        for key in keys:
            if key in late:
                yield key, [f"Not counted: it came after {name} ended."]
            elif key in self._carried and key not in self.phase.readings:
                yield key, [f"Not counted: it came after the phase before {name} ended."]
            else:
                yield key, self.phase.readings.get(key, [])

    def _feed(self, stored: Iterable[Seen | Ruling]) -> None:
        for each in stored:
            self._reached = each.time
            if isinstance(each, Ruling):
                self.play.feed(each)
            elif entry := self._entry(each):
                self.inputs[entry.key] = each.n
                if isinstance(entry, Message) and entry.carried:
                    self._carried.add(entry.key)
                if words := self._reworded.get(entry.key) or self._kept.get(f"{entry.key} {entry.revision}"):
                    entry = _in_other_words(entry, words)
                self.play.feed(entry)

    def _entry(self, seen: Seen) -> Entry | None:
        """None for what is not this phase's to read."""
        if seen.html is None or seen.unrouted or seen.closed_in not in (None, self.record.seq):
            return None
        slot = self.phase.roster.slot_of(seen.author_id, seen.author, seen.time)
        if seen.topic == self.game.topic:
            if not self._follows_opening(seen):
                return None
            return Post(
                id=seen.id,
                slot=slot,
                author=seen.author,
                author_id=seen.author_id,
                time=seen.time,
                html=seen.html,
                revision=seen.hash,
                number=seen.number,
                by_moderator=self.is_moderator(seen),
                by_counter=self.game.site.is_vote_counter(seen.author_id),
                early=not (self._reads_whole_thread or self._follows_announcement(seen)),
            )
        if slot is None or seen.time < self.record.since:
            return None
        return Message(
            kind=seen.kind,
            id=seen.id,
            slot=slot,
            author=seen.author,
            author_id=seen.author_id,
            time=seen.time,
            html=seen.html,
            revision=seen.hash,
            subject=seen.subject,
            chat=self._chats.get(seen.topic or 0),
            carried=seen.kind == "PM" and seen.time < self.play.timing.opened and self.record.seq > 1,
        )

    def _follows_opening(self, seen: Seen) -> bool:
        if self._reads_whole_thread:
            return True
        if self.game.file.rules.reads_between_phases:
            return seen.time >= self.record.since
        return self._follows_announcement(seen)

    def _follows_announcement(self, seen: Seen) -> bool:
        if self.record.opening_post is not None:
            return seen.id > self.record.opening_post
        return seen.time >= self.play.timing.opened

    def is_moderator(self, seen: Seen) -> bool:
        if seen.author_id is not None and seen.author_id == self._moderator:
            return True
        return seen.author.casefold() in map(str.casefold, self.phase.table.moderators)
