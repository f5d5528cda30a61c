"""Games that the moderator resolves: those whose roles are prose, and those that are only counted."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from threadmod.engine import PUBLIC, Choice, Closing, Event, Message, Rest, Ruling, Slot, Table, To
from threadmod.errors import Problem
from threadmod.mafia import Report, VillagePhase
from threadmod.mafia.announcing import View
from threadmod.mafia.roles import Role
from threadmod.mafia.state import Death, Ending
from threadmod.mafia.village.phases import VillageNight
from threadmod.mafia.village.setup import deal_roles
from threadmod.mafia.village.state import Village
from threadmod.reading.names import Found
from threadmod.reading.text import Marked, Style, Text
from threadmod.rulesets.mafia.prose_options import Part, ProseOptions
from threadmod.rulesets.mafia.redaction import Redacted, as_sent, redact

_UNRESOLVED = (
    "You resolve this night, and have entered nothing. Use `threadmod rule --sheet` with `kill` and `result`, "
    "or approve it as it is."
)
_CHECK_FLIP = (
    "Check that the role PM in it gives nothing away. Lines were left out by a guess, as it marks no [secret]."
)


def deal(table: Table[ProseOptions]) -> tuple[Sequence[Role | None], Sequence[str]]:
    if not table.options.in_prose:
        return deal_roles(table)
    table.options.check_prose(table.roster)
    return [None] * len(table.roster.slots), []


def titles(village: Village) -> dict[Slot, str]:
    named = {slot: seat.role.title if seat.role else seat.prose_role for slot, seat in enumerate(village.seats)}
    return {slot: title for slot, title in named.items() if title}


class ProsePhase(VillagePhase):
    """It changes nothing in a game whose roles threadmod knows."""

    options: ProseOptions
    _won_after_the_end = False

    def __init__(self, state: Village, table: Table[Any]) -> None:
        super().__init__(state, table)
        if self.plan.kind == "Set-up":
            for slot, part in self._parts.items():
                state.seats[slot].prose_role, state.seats[slot].counters = part.role, dict(part.counters)

    @cached_property
    def _parts(self) -> dict[Slot, Part]:
        return self.options.parts(self.roster)

    @cached_property
    def _pms(self) -> dict[Slot, str]:
        return self.options.pms(self.roster)

    def sides(self) -> Mapping[str, list[Slot]]:
        return self._grouped({slot: [part.side] for slot, part in self._parts.items() if part.side}) or super().sides()

    def chat_members(self) -> Mapping[str, list[Slot]]:
        return self._grouped({slot: part.chats for slot, part in self._parts.items()}) or super().chat_members()

    @staticmethod
    def _grouped(groups: Mapping[Slot, Sequence[str]]) -> dict[str, list[Slot]]:
        """Under the first spelling of each name, so that "Town" and "town" are one."""
        spellings: dict[str, str] = {}
        members: dict[str, list[Slot]] = {}
        for slot, names in groups.items():
            for name in dict.fromkeys(spellings.setdefault(each.casefold(), each) for each in names):
                members.setdefault(name, []).append(slot)
        return members

    # Role PMs and flips.

    @property
    def sends_roles(self) -> bool:
        return bool(self._pms) or super().sends_roles

    def role_pm(self, slot: Slot, *, confirm: bool = False) -> Event:
        if not self._pms:
            return super().role_pm(slot, confirm=confirm)
        view = {"text": as_sent(self._pms[slot]), "chats": self.chats_of(slot), "day_talk": self.day_talk}
        return Event("role", To(slot), "Your role", "prose/role", view | {"confirm": confirm})

    def recast(self, slot: Slot, role: str) -> None:
        """The PM that follows is the one now in the game file."""
        if not self.options.in_prose:
            super().recast(slot, role)
        elif not self._pms:
            raise Problem("There is no role PM to send. Give the new role as the FLIP when they die.")
        else:
            self.state.seats[slot].prose_role = role

    def usual_flip(self, slot: Slot) -> str:
        if not self.options.in_prose:
            return super().usual_flip(slot)
        flips = {"none": "", "alignment": self._parts.get(slot, Part()).side}
        return flips.get(self.options.flips, self._role_and_side(slot))

    def _role_and_side(self, slot: Slot) -> str:
        """A role that a ruling has renamed may have changed sides, which only the moderator knows."""
        role, part = self.state.seats[slot].prose_role, self._parts.get(slot, Part())
        if role != part.role or {*part.side.casefold().split()} <= {*re.findall(r"[^\s(),]+", role.casefold())}:
            return role
        return f"{role} ({part.side})" if role else part.side

    def flipped_role_pm(self, slot: Slot) -> View:
        if not (shown := self._redacted(slot)):
            return super().flipped_role_pm(slot)
        return {"role_pm": {"template": "prose/role", "view": {"text": shown.text, "chats": [], "confirm": False}}}

    def _redacted(self, slot: Slot) -> Redacted | None:
        def names_another(words: str) -> bool:
            matches = (mention.match for mention in self.names.mentions(words))
            return any(not isinstance(match, Found) or (match.slot != slot and match.sure) for match in matches)

        return redact(self._pms[slot], names_another) if self._pms and self.shows_role_pm(slot) else None

    def _with_cuts_shown(self, post: Event, dead: Iterable[Slot]) -> Event:
        cuts = {slot: shown.left_out for slot in dead if (shown := self._redacted(slot)) and shown.left_out}
        remarks = [f"Left out of {self.roster.name(slot)}'s role PM: {line}" for slot in cuts for line in cuts[slot]]
        is_guess = any("[secret]" not in self._pms[slot].lower() for slot in cuts)
        return replace(post, remarks=(*post.remarks, *remarks), warnings=(*post.warnings, *[_CHECK_FLIP] * is_guess))

    def sudden_death(self, slot: Slot) -> Event:
        return self._with_cuts_shown(super().sudden_death(slot), [slot])

    def unmasked(self, slot: Slot) -> View:
        role = self._role_and_side(slot)
        return super().unmasked(slot) | ({"role": role} if role else {})

    # From phase to phase.

    def go_on(self, deaths: Sequence[Death] = (), **more: Any) -> Closing[Village]:
        closing = super().go_on(deaths, **more)
        if self.state.roles() or closing.next is None:
            return closing
        events = list(closing.events)
        last = max(index for index, event in enumerate(events) if event.audience == PUBLIC)
        post = self._with_cuts_shown(events[last], [death.slot for death in deaths])
        remarks, warnings = (*post.remarks, *self.notebook()), (*post.warnings, *self.closing_warnings())
        events[last] = replace(post, remarks=remarks, warnings=warnings)
        return Closing(closing.state, closing.next, events, closing.trace)

    def closing_warnings(self) -> Sequence[str]:
        return ()

    def rule_win(self, made: Ruling, result: Rest) -> None:
        if not self.ruled_ending:
            self._won_after_the_end = made.late
        super().rule_win(made, result)

    def is_decided(self) -> bool:
        """A win that is ruled once the phase has ended follows from its vote, which therefore stands."""
        return not (self.options.in_prose and self._won_after_the_end) and super().is_decided()

    def final_word(self) -> Ending | None:
        """Asks once one side is left, one that began as a minority has half of the living, or one has just died out."""
        if (ended := super().final_word()) or not self.options.in_prose:
            return ended
        living, sides = {*self.living()}, self.sides()
        left = {side: len(living.intersection(members)) for side, members in sides.items()}
        in_play = [side for side in sides if left[side]]
        signs = {
            f"won {side}": (f"{side} has {left[side]} of the {len(living)} living.", [side])
            for side in in_play
            if left[side] == len(living)
            or (2 * len(sides[side]) < len(self.roster.slots) and 2 * left[side] >= len(living))
        } or {
            f"gone {side}": (f"{side} has nobody left.", in_play)
            for side, members in sides.items()
            if in_play and not left[side] and any(self.state.seats[s].fate.endswith(self.plan.name) for s in members)
        }
        for key, (sign, winners) in signs.items():
            choices = [*(Choice(f"{side} wins", f"{side} wins") for side in winners), Choice("on", "Play on")]
            if (answer := self.ask(key, f"{sign} Is the game over?", choices)) not in (None, "on"):
                return self.declared(str(answer))
        return None


def _word_for_word(text: Text) -> str:
    """Unlabelled, an order that was struck out or quoted back would look as if it stood."""
    labels = {Style.QUOTE: "quoted", Style.STRUCK: "struck out"}
    runs = groupby(text.spans, key=lambda span: next((labels[each] for each in labels if span.style & each), ""))
    pieces = ((label, "".join(span.text for span in spans)) for label, spans in runs)
    return "".join(f"({label}: {words.strip()}) " if label else words for label, words in pieces).strip()


class ProseNight(ProsePhase, VillageNight):
    """Without the roles, each message is kept word for word for the moderator to resolve."""

    def __init__(self, state: Village, table: Table[Any]) -> None:
        super().__init__(state, table)
        self._kept: list[tuple[Slot, str]] = []

    def on_message(self, message: Message) -> None:
        if self.state.roles() or message.slot not in self.living():
            super().on_message(message)
            return
        is_reply = message.chat or message.subject.casefold().startswith("re:")
        words = "\n".join(filter(None, ["" if is_reply else message.subject, _word_for_word(message.text)]))
        self._kept.append((message.slot, words))
        self.marked[message.key] = Marked(words)
        self.read_as(message, "Kept for you to resolve at dawn.")
        if message.chat is None and "?" in message.text.said:
            self.tell_moderator(f"question {message.slot}", f"{message.author} has a question", words[:1000])

    def summary(self) -> Sequence[str]:
        if self.state.roles():
            return super().summary()
        sent = [f"{self.roster.name(slot)}: {' '.join(words.split())}" for slot, words in self._kept]
        return [*(sent or ["Nothing has been sent yet."]), *self.notebook()]

    def results(self, reports: Iterable[Report], dead: Collection[Slot] = ()) -> list[Event]:
        """What the moderator writes to the dying is sent too."""
        return super().results(reports, dead if self.state.roles() else ())

    def fates_in_words(self) -> list[str]:
        return super().fates_in_words() or ["Nobody dies."] * bool(self._kept)

    def closing_warnings(self) -> Sequence[str]:
        return [_UNRESOLVED] if self._kept and not (self.fates or self.ruled_results) else []

    def is_decided(self) -> bool:
        """A win that is ruled for a night follows from its deaths, so they still happen."""
        return not (self.options.in_prose and self.fates) and super().is_decided()
