"""Feeding a phase: what came in time, what came too late, and what is past a limit."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from threadmod.engine.calendar import Calendar
from threadmod.engine.entries import Entry, Message, Post, Ruling
from threadmod.engine.events import Choice, Question
from threadmod.engine.phase import Closing, Phase
from threadmod.engine.roster import Slot
from threadmod.errors import Problem

MAX_PMS_PER_PHASE = 100  # From one slot.
REPLACED = "replaced"


def skip_key(entry: str, revision: str) -> str:
    """An entry is not fed to the phase once the question with this key has an answer."""
    return f"{entry} {revision} skip"


@dataclass(frozen=True)
class Timing:
    opened: datetime
    deadline: datetime | None = None
    extension_included: timedelta = timedelta()  # How much of the phase's own extension `deadline` already holds.
    ended: datetime | None = None  # By the moderator.


class Play:
    def __init__(self, phase: Phase[Any, Any], timing: Timing, calendar: Calendar, *, strict: bool = False) -> None:
        """With `strict`, a fault in the rule set is raised instead of being put to the moderator."""
        self.phase = phase
        self.timing = timing
        self.late: list[Entry] = []
        self._calendar = calendar
        self._strict = strict
        self._over_at = timing.opened if phase.over else None
        self._pms: Counter[Slot] = Counter()
        self._faults: list[Question] = []

    @property
    def deadline(self) -> datetime | None:
        further = self.phase.extension - self.timing.extension_included
        if self.timing.deadline is None or further <= timedelta():
            return self.timing.deadline
        return self._calendar.add(self.timing.deadline, further)

    @property
    def ends(self) -> datetime | None:
        """When the phase ended or will end, as things stand."""
        hard_deadline = None if self.phase.plan.soft else self.deadline
        return min(filter(None, (self._over_at, self.timing.ended, hard_deadline)), default=None)

    def questions(self) -> list[Question]:
        return [*self._faults, *self.phase.questions()]

    def feed(self, entry: Entry | Ruling) -> None:
        if isinstance(entry, Ruling):
            try:
                self.rule(replace(entry, replayed=True))
            except Problem as problem:
                title = f"The ruling `{entry.verb} {entry.text}` no longer applies"
                self.phase.tell_moderator(entry.key, title, str(problem))
        elif entry.kind != "order" and self._is_late(entry):
            self.late.append(entry)
            if isinstance(entry, Post):
                self.phase.on_late_post(entry)
        elif self._within_limits(entry):
            self._deliver(entry)
            self._note_end(entry.time)

    def rule(self, ruling: Ruling) -> None:
        """The moderator is never too late. If this undoes an early end, what was posted since counts after all."""
        self.phase.on_ruling(replace(ruling, late=self.ends is not None and ruling.time >= self.ends))
        self._note_end(ruling.time)
        late, self.late = self.late, []
        for entry in late:
            self.feed(entry)

    def close(self) -> Closing[Any] | None:
        """None while a question holds the phase. Either way this play is spent."""
        if self._held():
            return None
        closing = self.phase.close()
        return None if self._held() else closing

    def _held(self) -> bool:
        return any(question.holds for question in self.questions())

    def _is_late(self, entry: Entry) -> bool:
        ends = self.ends
        return self._over_at is not None or (ends is not None and entry.time > ends)

    def _note_end(self, time: datetime) -> None:
        self._over_at = (self._over_at or max(time, self.timing.opened)) if self.phase.over else None

    def _within_limits(self, entry: Entry) -> bool:
        if not isinstance(entry, Message) or entry.kind != "PM":
            return True
        self._pms[entry.slot] += 1
        if self._pms[entry.slot] == MAX_PMS_PER_PHASE + 1:
            self.phase.tell_moderator(
                f"too many PMs {entry.slot}",
                f"{entry.author} has sent over {MAX_PMS_PER_PHASE} PMs in {self.phase.plan.name}",
                "The rest are kept but not read. Enter any order among them with `threadmod rule order`.",
            )
        return self._pms[entry.slot] <= MAX_PMS_PER_PHASE

    def _deliver(self, entry: Entry) -> None:
        skip = skip_key(entry.key, entry.revision)
        if answer := self.phase.table.answers.get(skip):
            if answer == REPLACED:
                self.phase.read_as(entry, "Not carried out: your correction takes its place.")
            return
        try:
            if isinstance(entry, Post):
                self.phase.on_post(entry)
            elif isinstance(entry, Message):
                self.phase.on_message(entry)
        except Exception as error:  # One post that trips a rule set must not stall the game.
            if self._strict:
                raise
            text = f"The rule set failed on {entry.author}'s {entry.key} ({error!r}). Enter what it says by ruling."
            choices = (Choice("skip", "Go on without it"),)
            self._faults.append(Question(key=skip, text=text, choices=choices, about=entry.key))
