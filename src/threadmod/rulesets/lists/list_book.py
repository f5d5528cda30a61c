"""Taking in lists: deciding which list is which, asking about what is unclear, and sending receipts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from threadmod.engine import Choice, Event, Message, Phase, Slot, Team, To
from threadmod.mafia.state import MAFIA_CHAT
from threadmod.reading.text import NOT_SAID, Style
from threadmod.rulesets.lists import cues
from threadmod.rulesets.lists.marking import Named
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.rankings import completed
from threadmod.rulesets.lists.reader import Reading, read_lists
from threadmod.rulesets.lists.sections import Section
from threadmod.rulesets.lists.state import ACTION_LISTS, ListTown

_IGNORE = "not a list"
_MOST_GUESSES = 6


@dataclass
class Submission:
    """What one PM hands in, under the keys `sheep`, `backup`, `elimination`, `kill`, `protect` and `inspect`."""

    lists: dict[str, list[Slot]] = field(default_factory=dict)
    stops_sheeping: bool = False
    doubt: str = ""
    unclear: Named | None = None  # The first name that is not clearly one player's.


class ListBook:
    """Each list replaces the last of its kind, and the Mafia share one kill list."""

    def __init__(self, phase: Phase[ListTown, ListOptions]) -> None:
        self._phase = phase
        self._town = phase.state

    def action_kind(self, slot: Slot) -> str | None:
        return ACTION_LISTS.get(self._town.seats[slot].role) if self._phase.options.action_lists else None

    def owed_by(self, slot: Slot) -> list[str]:
        seat, kind = self._town.seats[slot], self.action_kind(slot)
        owed = [] if seat.ranking or seat.shepherd is not None else ["elimination"]
        return [*owed, kind] if kind and not self._town.action_list(slot) else owed

    def read(self, message: Message) -> None:
        slot, said = message.slot, message.text.said
        if message.chat is not None and not self._is_team_business(message):
            return
        reading = self._read(said, slot, message.subject if message.chat is None else "")
        if message.text.refused:
            reading = Reading(doubt=f"was not read, because {message.text.refused}")
        if self.action_kind(slot) and not all(section.kinds for section in reading.sections):
            reading.question(_why_label_is_needed(message))
        submission = self._submission(reading, slot)
        if message.chat is not None and "kill" not in submission.lists:
            return
        if submission.doubt:
            submission = self._ruled_on(message, reading, submission)
        elif "?" in said and message.chat is None:
            self._phase.tell_moderator(f"question {slot}", f"{message.author} has a question", said[:1000])
        if submission.lists or submission.stops_sheeping:
            self._file(message, submission)

    def _is_team_business(self, message: Message) -> bool:
        """In the Mafia's topic, only a post that calls itself a kill list is one."""
        said = message.text.said.lower()
        in_topic = (message.chat or "").casefold() == MAFIA_CHAT.casefold() and self.action_kind(message.slot) == "kill"
        return in_topic and bool(cues.HEADINGS["kill"].search(said) and cues.LIST_WORD.search(said))

    def _read(self, said: str, slot: Slot, subject: str = "") -> Reading:
        return read_lists(said, self._phase.names, slot, self._town.living(), subject)

    def _submission(self, reading: Reading, slot: Slot, meant: Slot | None = None) -> Submission:
        """`meant` stands in for the first unclear name."""
        submission = Submission(stops_sheeping=reading.stops_sheeping, doubt=reading.doubt)
        for section in reading.sections:
            slots = self._slots(section, submission, meant)
            if section.is_turned and not section.kinds and self.action_kind(slot):
                submission.doubt = submission.doubt or "runs from Town to scum, and does not say which list it is"
            for kind in section.kinds or ["elimination"]:
                if kind == "action" and len(section.kinds) > 1 and not self.action_kind(slot):
                    continue  # "For everything", from one who has only the one list.
                self._add(submission, slot, (self.action_kind(slot) or kind) if kind == "action" else kind, slots)
        seat, lists = self._town.seats[slot], submission.lists
        if "sheep" in lists and "elimination" in lists:
            lists.setdefault("backup", lists.pop("elimination"))
        elif "elimination" in lists and not (reading.revises or reading.stops_sheeping):
            is_unlabelled = len(reading.sections) == 1 and not reading.sections[0].kinds
            is_whole = set(self._town.living()) <= {*seat.ranking, slot}
            if seat.shepherd is not None:
                submission.doubt = submission.doubt or "may be a backup, or the end of their sheeping"
            elif is_unlabelled and is_whole and self.owed_by(slot):
                submission.doubt = submission.doubt or "does not say which of their lists it is"
        return submission

    def _slots(self, section: Section, submission: Submission, meant: Slot | None) -> list[Slot]:
        slots = []
        for named in section.names:
            if named.sure:
                slots.append(named.slots[0])
            elif submission.unclear in (None, named):
                submission.unclear = named
                slots += [] if meant is None else [meant]
                submission.doubt = submission.doubt or f'has a name, "{named.written}", that is not clearly one player'
        return slots

    def _add(self, submission: Submission, slot: Slot, kind: str, slots: list[Slot]) -> None:
        if kind not in ("elimination", "backup", "sheep", self.action_kind(slot)):
            submission.doubt = submission.doubt or f"gives a list ({kind}) that they do not have"
            kind = "elimination"
        elif kind in submission.lists:
            submission.doubt = submission.doubt or "gives the same kind of list twice"
        elif kind == "sheep" and slot in slots:
            submission.doubt = submission.doubt or "sheeps its own sender"
        if slots := [each for each in dict.fromkeys(slots) if kind != "sheep" or each != slot]:
            submission.lists.setdefault(kind, slots[:1] if kind == "sheep" else slots)

    def _guesses(
        self, reading: Reading, submission: Submission, slot: Slot
    ) -> Iterator[tuple[Submission, Slot | None]]:
        """What the moderator is offered, each with the player whom it takes an unclear name for."""
        if unclear := submission.unclear:
            listed = [set(slots) for slots in submission.lists.values()] or [set()]
            unlisted = [each for each in self._town.living() if not all(each in slots for slots in listed)]
            for meant in dict.fromkeys([*unclear.slots, *sorted(unlisted, key=lambda each: each == slot)]):
                yield self._submission(reading, slot, meant), meant
        yield submission, None
        if len(submission.lists) == 1 and (ranking := submission.lists.get("elimination")):
            if self._town.seats[slot].shepherd is not None:
                yield Submission({"backup": ranking}), None
            if kind := self.action_kind(slot):
                yield Submission({kind: ranking}), None
        yield Submission({kind: slots[::-1] for kind, slots in submission.lists.items()}), None

    def _ruled_on(self, message: Message, reading: Reading, submission: Submission) -> Submission:
        """Ask about a doubtful PM. Returns what the moderator made of it, or nothing until they answer."""
        slot, phase = message.slot, self._phase
        offers = islice((each for each in self._guesses(reading, submission, slot) if each[0].lists), _MOST_GUESSES)
        guesses = {self._in_words(guess): (guess, meant) for guess, meant in offers}
        choices = [Choice(label, label, meant) for label, (_, meant) in guesses.items()]
        choices.append(Choice(_IGNORE, "It is not a list: any earlier ones stand"))
        text, part = f"{message.author}'s {message.kind} {submission.doubt}. What do they hand in?", "lists"
        alias = submission.unclear.written if submission.unclear else ""
        topic = ("lists", slot, "action" if set(submission.lists) == {self.action_kind(slot)} else "elimination")
        draft = next(iter(guesses), "")
        while answer := phase.ask(
            message, text, choices, part=part, topic=topic, in_words=True, start_from=draft, alias=alias
        ):
            if answer == _IGNORE:
                phase.read_as(message, "Not a list, by your ruling.")
                return Submission()
            if answer in guesses:
                return guesses[answer][0]
            typed = self._read(answer, slot)
            typed.revises = True
            if (ruled := self._submission(typed, slot)).lists and not ruled.doubt:
                return ruled
            text, part, draft = f"Your answer {ruled.doubt or 'gives no list'}. Try again.", f"{part} again", answer
        phase.read_as(message, f"Not taken until you rule on it: it {submission.doubt}.")
        return Submission()

    def _file(self, message: Message, submission: Submission) -> None:
        slot, lists = message.slot, submission.lists
        seat, kind = self._town.seats[slot], self.action_kind(slot)
        if submission.stops_sheeping or "elimination" in lists:
            seat.shepherd = None
        if "sheep" in lists:
            seat.shepherd = lists["sheep"][0]
        seat.ranking = lists.get("elimination") or lists.get("backup") or seat.ranking
        if kind in lists:
            self._town.action_list(slot)[:] = lists[kind]
            self._phase.withdraw(("lists", slot, "action"))
        # An open question about an earlier PM may concern both lists, so one new list does not always settle it.
        if lists.keys() - {kind} and (kind is None or self._town.action_list(slot)):
            self._phase.withdraw(("lists", slot, "elimination"))
        self._phase.read_as(message, self._in_words(submission) or "Stops sheeping.")
        self._send_receipt(slot)
        partners = tuple(goon for goon in self._town.living("Mafia Goon") if goon != slot)
        if "kill" in lists and partners and message.chat is None:
            view = {"sender": self._phase.roster.name(slot), "targets": self._names(lists["kill"])}
            event = Event("receipt", Team(MAFIA_CHAT, partners), "Your team's kill list", "lists/kill_list", view)
            self._phase.say("kill list", event)

    def _in_words(self, submission: Submission) -> str:
        """As the reader would take it back."""
        lines = (f"{kind.capitalize()}: {', '.join(self._names(slots))}." for kind, slots in submission.lists.items())
        return " ".join(lines)

    def _names(self, slots: list[Slot]) -> list[str]:
        return [self._phase.roster.name(slot) for slot in slots]

    def _send_receipt(self, slot: Slot) -> None:
        """All that stands for the player, and what they should fix."""
        town, phase, kind = self._town, self._phase, self.action_kind(slot)
        seat, living = town.seats[slot], town.living()
        targets = [each for each in town.action_list(slot) if each in living] if kind else []
        missing = [each for each in living if each not in seat.ranking and each != slot] if seat.ranking else []
        own_side = [each for each in targets if kind == "kill" and each in town.side(mafia=True)]
        view = {
            "ranking": self._names(completed(seat.ranking, slot, living)) if seat.ranking else [],
            "missing": self._names(missing),
            "ignored": phase.options.incomplete == "ignore",
            "shepherd": "" if seat.shepherd is None else phase.roster.name(seat.shepherd),
            "shepherd_is_dead": seat.shepherd not in living,
            "action": kind or "",
            "targets": self._names(targets),
            "own_side": self._names(own_side),
        }
        # A game can turn receipts off, but a player must still be asked for a fix.
        sort: Literal["notice", "receipt"] = "notice" if missing or own_side else "receipt"
        phase.say(f"receipt {slot}", Event(sort, To(slot), "Your lists", "lists/receipt", view))


def _why_label_is_needed(message: Message) -> str:
    """For a list with no heading, from one who has an action list too. Otherwise it is their elimination list."""
    if any(span.style & Style.SPOILER for span in message.text.without(NOT_SAID).spans):
        return "has a list in a spoiler, whose title is not read"
    return "may be giving a list for the night" if cues.AT_NIGHT.search(message.text.said.lower()) else ""
