"""What goes on in every phase: teams join, and the moderator amends the books."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from itertools import count
from typing import Any, TypeVar

from threadmod.engine import PUBLIC, Choice, Closing, Entry, Event, File, Plan, Post, Rest, Ruling, Slot, To, ruling
from threadmod.engine.events import Kind
from threadmod.engine.phase import UnansweredError
from threadmod.errors import Problem
from threadmod.orders.posted import PostedOrders
from threadmod.reading.text import Style
from threadmod.rulesets.heroes.changes import CHANGES, Setting
from threadmod.rulesets.heroes.city import City, Team, name_key
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.pool import drop_out
from threadmod.rulesets.heroes.round_file import prepare, reveal
from threadmod.rulesets.heroes.sheets import build_team, read_fields
from threadmod.rulesets.heroes.tables import read_tables
from threadmod.rulesets.heroes.views import city_view

T = TypeVar("T")

FIELDS_IN_A_SHEET = 3  # With fewer, a newcomer's post is only talk.
NOTHING = "(nothing)"


class CityPhase(PostedOrders[City, Options]):
    def living(self) -> list[Slot]:
        """A player whose sheet is waiting or refused has not left the game."""
        return sorted({*self.state.teams, *self.state.sheets})

    def overview(self) -> Event:
        return self.public("upkeep", "The city", "overview")

    def summary(self) -> list[str]:
        city, prepared = self.state, self.state.prepared
        waiting = [f"{hero.name} (round {hero.known_since})" for hero in city.pool]
        return [
            f"Missions played: {city.missions_done} of {city.missions_to_play(self.options)}",
            f"Prepared: {len(prepared.missions)} missions, {len(prepared.heroes)} heroes and villains, "
            f"{len(prepared.opportunities)} opportunities",
            f"In the pool since: {', '.join(waiting) or 'nobody'}",
            f"Players' traits, for new heroes: {', '.join(city.player_traits) or 'none yet'}",
        ]

    def on_order(self, entry: Entry, slot: Slot) -> None:
        """A post by a player with a team, other than a sheet."""

    def on_entry(self, entry: Entry) -> None:
        slot = self.roster.slot_of(entry.author_id, entry.author, entry.time) if entry.slot is None else entry.slot
        if entry.text.refused:
            self.tell_moderator(f"unread {entry.author}", f"{entry.author}'s post was not read", entry.text.refused)
        elif slot in self.state.teams and slot not in self.state.sheets:
            self.on_order(entry, slot)
        elif fields := self._sheet_in(entry, amending=slot in self.state.sheets):
            slot = self.seat(entry) if isinstance(entry, Post) else slot
            assert slot is not None, "a message has a slot"
            self._take_sheet(entry, slot, fields)
        elif slot in self.state.teams:
            self.on_order(entry, slot)
        elif slot in self.state.sheets and self.plan.kind != "Sign-up":
            self.read_as(entry, "no order: their sheet has not been accepted")
            title = f"{entry.author} posted, but their sheet has not been accepted"
            self.tell_moderator(f"no team {slot}", title, entry.text.said[:500])

    def _sheet_in(self, entry: Entry, *, amending: bool) -> dict[str, str]:
        fields = read_fields(entry.text.said)
        if len(fields) >= (1 if amending else FIELDS_IN_A_SHEET):
            return fields
        # Some players box their sheet in a quote or code tag.
        boxed = {} if entry.text.quoted else read_fields(entry.text.without(Style.STRUCK).plain)
        if len(boxed) < FIELDS_IN_A_SHEET:
            return {}
        question = f"Is the boxed sheet {entry.author}'s own?"
        return boxed if self.ask(entry, question, ("yes", "no"), topic=("boxed", entry.author)) == "yes" else {}

    def _take_sheet(self, entry: Entry, slot: Slot, fields: dict[str, str]) -> None:
        """A sheet may come in parts, and be mended by posting only the lines that change."""
        sheet = self.state.sheets[slot] = self.state.sheets.get(slot, {}) | fields
        self.withdraw(("sheet", slot))
        try:
            team = build_team(sheet, lambda *doubt: self._settle(entry, slot, *doubt))
            self._check_names(slot, team)
            self._assign_power(entry, slot, team)
        except UnansweredError:
            self.read_as(entry, "a sheet, waiting for your answer")
        except Problem as problem:
            self.read_as(entry, f"a sheet, not accepted: {problem}")
            self.tell_player(slot, "Your team sheet", "sheet_refused", reason=str(problem))
        else:
            self.state.teams[slot] = team
            self.said.pop(f"receipt {slot}", None)
            self.read_as(entry, f"founds {team.name}")
            self.say(f"sheet {slot}", self.public("notice", f"{team.name} joins", "founded", founded=team.name))

    def _settle(self, entry: Entry, slot: Slot, field: str, written: str, allowed: Sequence[str]) -> str:
        question = f"{entry.author}'s sheet gives {field} as {written[:200]!r}. Which is that?"
        choices: list[Choice | str] = [*allowed, Choice(NOTHING, "None: ask them again")]
        answer = self.must_ask(f"sheet {slot} {field} {written[:200]}", question, choices, topic=("sheet", slot))
        if answer not in allowed:
            raise Problem(f"For {field}, pick one of: {'; '.join(allowed)}.")
        return answer

    def _check_names(self, slot: Slot, team: Team) -> None:
        others = deepcopy(self.state)
        others.teams.pop(slot, None)
        others.prepared.heroes = []  # A refusal must not give away who is to come.
        others.check_new_name(team.name)
        others.check_new_name(team.members[0].name)
        if name_key(team.name) == name_key(team.members[0].name):
            raise Problem("The team and its leader need different names.")

    def _assign_power(self, entry: Entry, slot: Slot, team: Team) -> None:
        """The player names a theme and the moderator the power. Which traits are negative is a judgement too."""
        leader = team.members[0]
        theme, traits = leader.powers[0], ", ".join(leader.traits)
        answer = self.must_ask(
            f"sheet {slot} {theme[:200]} {traits[:200]}",
            f"{entry.author}'s sheet for {team.name} adds up. {leader.name} has the traits {traits}, of which one "
            f"must be negative. Type the power that you assign for the theme {theme!r}.",
            (Choice("(theme)", "Accept, with the theme as the power"), Choice(NOTHING, "Refuse: no negative trait")),
            topic=("sheet", slot),
            in_words=True,
        )
        if answer == NOTHING:
            raise Problem("At least one of the leader's traits must be broadly negative.")
        leader.powers = [theme if answer == "(theme)" else " ".join(answer.split()) or theme]

    def on_ruling(self, ruling: Ruling) -> None:
        if ruling.verb in CHANGES.declared:
            line = self.amend(lambda city: CHANGES.carry_out(Setting(city), ruling))
            self.state.sheets = {slot: each for slot, each in self.state.sheets.items() if slot not in self.state.teams}
            self.say(ruling.key, Event("notice", PUBLIC, "City news", "heroes/news", {"changes": [line]}))
            self.read_as(ruling, line)
        else:
            super().on_ruling(ruling)
        self.trace.append(f"Ruling: {self.readings[ruling.key][-1]}")

    @ruling("Add missions, heroes, villains and opportunities from a round file, each shown when its phase opens")
    def rule_prepare(self, made: Ruling, file: File) -> str:
        held = self.amend(prepare, file, "--file")
        before = city_view(self.state, self.roster, self.options)
        reveal(self.state, self.plan.kind)
        if city_view(self.state, self.roster, self.options) != before:
            self.say(made.key, self.call_for_orders("notice", f"{self.plan.name}, updated", self.plan.kind))
        return f"Prepared {held}."

    @ruling("Import hero, villain or memorial tables")
    def tables(self, made: Ruling, file: File) -> str:
        tables = read_tables(file, "--file")
        self.amend(tables.add_to)
        line = "\n".join([f"Imported {len(tables.living)} living and {len(tables.dead)} dead.", *tables.warnings])
        self.tell_moderator(made.key, "Hero tables", line)
        return line

    @ruling("Roll dice, such as 2d6, for your eyes only")
    def roll(self, made: Ruling, dice: str) -> str:
        match = re.fullmatch(r"([1-9]\d?)?d([1-9]\d{0,3})", dice.lower())
        if not match:
            raise Problem("Write the dice like 2d6: up to 99 dice of up to 9999 sides.")
        rolls = [self.dice.of("ruling", made.id).roll(int(match[2])) for _ in range(int(match[1] or 1))]
        line = f"{match[0]}: {' + '.join(map(str, rolls))} = {sum(rolls)}"
        self.tell_moderator(made.key, "Your roll", line)
        return line

    @ruling("Change the count of missions played; =12 sets it", rest="+1")
    def rule_missions(self, change: Rest) -> str:
        if not (match := re.fullmatch(r"=(\d{1,5})|([+-]\d{1,5})", change.replace(" ", ""))):
            raise Problem("Write it like +1, -1 or =12.")
        self.state.missions_done = int(match[1]) if match[1] else max(self.state.missions_done + int(match[2]), 0)
        return f"Missions played: {self.state.missions_done}."

    def amend(self, change: Callable[..., T], *details: str) -> T:
        """Change the books wholly or, on a `Problem`, not at all."""
        city = deepcopy(self.state)
        result = change(city, *details)
        self.state = city
        return result

    def ask_in_words(
        self, about: str, text: str, choices: Iterable[Choice], take: Callable[[City, str], T], draft: str = ""
    ) -> T | None:
        """Ask until `take` accepts the answer. A refused answer comes back with the reason, so nothing is lost."""
        question, choices, refused = text, tuple(choices), draft
        for attempt in count(1):
            answer = self.ask(about, question, choices, part=f"try {attempt}", in_words=True, start_from=refused)
            if answer is None:
                break
            try:
                return self.amend(take, answer)
            except Problem as problem:
                question, refused = f"{problem}\nNothing was changed. You wrote:\n\n{answer}\n\n{text}", answer
        return None

    def ask_for(self, what: str) -> None:
        """Hold the phase when nothing is prepared for the next one."""
        text = (
            f"No {what} are prepared for round {self.state.round}. "
            "Run `threadmod rule prepare --file ROUND.toml`, or type the file's contents here."
        )
        choices = [Choice(NOTHING, f"Go on without {what}")]
        self.ask_in_words(what, text, choices, lambda city, toml: toml == NOTHING or prepare(city, toml, "Your answer"))

    def tell_player(self, slot: Slot, title: str, template: str, **view: Any) -> None:
        self.say(f"receipt {slot}", Event("receipt", To(slot), title, f"heroes/{template}", view))

    def public(self, kind: Kind, title: str, template: str, **view: Any) -> Event:
        view = deepcopy(city_view(self.state, self.roster, self.options)) | view
        return Event(kind, PUBLIC, title, f"heroes/{template}", view)

    def call_for_orders(self, kind: Kind, title: str, phase: str) -> Event:
        return self.public(kind, title, phase.lower(), idle=not self.state.anyone_can_act(phase, self.options))

    def open_next(self, kind: str, *events: Event) -> Closing[City]:
        city = self.state
        for slot in [slot for slot in city.sheets if slot in city.teams]:
            del city.sheets[slot]
        leaders_traits = (trait for team in city.teams.values() for hero in team.members[:1] for trait in hero.traits)
        city.player_traits = list(dict.fromkeys([*city.player_traits, *leaders_traits]))
        if kind == "Recruitment" and (dropped := drop_out(city, self.options, self.dice, self.trace)):
            events = (*events, self.public("phase", "Gone from the pool", "dropped", dropped=dropped))
        reveal(city, kind)
        plan = Plan(kind, city.round, None if kind == "Reports" else self.options.hours)
        title = f"Missions {city.round} under way" if kind == "Reports" else plan.name
        return Closing(city, plan, [*events, self.call_for_orders("phase", title, kind)], self.trace)


class SignUp(CityPhase):
    def living(self) -> list[Slot]:
        return list(self.roster.slots)

    def owing(self) -> list[Slot]:
        return [slot for slot in self.roster.slots if slot not in self.state.teams]

    def close(self) -> Closing[City]:
        if self.state.teams:
            return self.open_next("Recruitment")
        self.ask("no teams", "No team has signed up. Move the deadline, or:", ["Call the game off"])
        notice = Event("phase", PUBLIC, "Game over", "heroes/news", {"changes": ["No team signed up."]})
        return Closing(self.state, None, [notice], result="Called off")
