"""Recruitment: each team tries for one known hero or villain, holds a tryout, or passes."""

from collections.abc import Sequence
from typing import Any

from threadmod.engine import Choice, Closing, Slot, Table
from threadmod.errors import Problem
from threadmod.rulesets.heroes.changes import find_among
from threadmod.rulesets.heroes.city import CRITERIA, City, Hero, Team
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.orders import Attempt, Recruiting
from threadmod.rulesets.heroes.phase import NOTHING
from threadmod.rulesets.heroes.pool import suggested_tryout
from threadmod.rulesets.heroes.tables import HERO_COLUMNS, read_row
from threadmod.rulesets.heroes.taking_orders import TakingOrders
from threadmod.rulesets.heroes.views import hero_line, hero_view


class Recruitment(TakingOrders[Attempt]):
    one_order_each = True

    def __init__(self, state: City, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.attempts: dict[Slot, Attempt] = {}

    def owing(self) -> list[Slot]:
        teams = self.state.teams
        return [slot for slot in teams if slot not in self.attempts and teams[slot].spots(self.options)]

    def grammar(self, slot: Slot) -> Recruiting:
        team = self.state.teams[slot]
        own_names = [team.name, *(hero.name for hero in team.members)]
        grammar = Recruiting([hero.name for hero in self.state.pool + self.state.rogues], own_names)
        grammar.standing = [self.attempts[slot]] if slot in self.attempts else []
        return grammar

    def guesses(self, clear: Sequence[Attempt], slot: Slot) -> list[list[Attempt]]:
        return [[Attempt()], *([Attempt(criterion=criterion)] for criterion in CRITERIA)]

    def take(self, orders: Sequence[Attempt], slot: Slot) -> str:
        if reason := self._bar(slot, orders[0]):
            return reason
        self.attempts[slot] = orders[0]
        self.forget_doubts(slot)
        return ""

    def orders_of(self, slot: Slot) -> list[str]:
        if slot in self.attempts:
            return [str(self.attempts[slot])]
        return [] if self.state.teams[slot].spots(self.options) else ["no open spot"]

    def _bar(self, slot: Slot, attempt: Attempt) -> str:
        hero = next((hero for hero in self.state.pool + self.state.rogues if hero.name == attempt.hero), None)
        if attempt.hero and not hero:
            return f"{attempt.hero} is no longer to be had"
        return "" if attempt == Attempt() else self.state.teams[slot].bar_to_recruiting(hero, self.options)

    def close(self) -> Closing[City]:
        self.ask_about_the_silent()
        attempts = {slot: self.attempts[slot] for slot in self.state.teams if slot in self.attempts}
        barred = {slot: reason for slot, attempt in attempts.items() if (reason := self._bar(slot, attempt))}
        standing = {slot: attempt for slot, attempt in attempts.items() if slot not in barred}
        wanted = dict.fromkeys(attempt.hero for attempt in standing.values() if attempt.hero)
        recruits = [self._recruit(name, [slot for slot in standing if standing[slot].hero == name]) for name in wanted]
        # Who is left for a tryout depends on the answers before it.
        tryouts = [
            self._tryout(slot, attempt) for slot, attempt in standing.items() if attempt.criterion and not self._waits()
        ]
        if not self.state.missions and not self.state.prepared.missions:
            self.ask_for("missions")
        if self.idle:
            return self.open_next("Missions")
        teams = self.state.teams
        results = self.public(
            "phase",
            f"{self.plan.name} results",
            "recruited",
            recruits=recruits,
            tryouts=tryouts,
            barred=[{"team": teams[slot].name, "reason": reason} for slot, reason in barred.items()],
            passed=[team.name for slot, team in teams.items() if attempts.get(slot, Attempt()) == Attempt()],
        )
        return self.open_next("Missions", results)

    def _waits(self) -> bool:
        return any(question.holds for question in self.questions())

    def _recruit(self, name: str, slots: list[Slot]) -> dict[str, Any]:
        """An attempt is likely to succeed unless ethos, personality or a rival gets in the way: the moderator says."""
        hero = next(hero for hero in self.state.everyone() if hero.name == name)
        teams = [self.state.teams[slot] for slot in slots]
        names = [team.name for team in teams]
        rolled = self.dice.of("contest", name).pick(names) if names[1:] and self.options.contested == "roll" else None
        lines = [f"Whom does {name} join?", hero_line(hero), *map(_team_lines, teams)]
        if rolled:
            lines.append(f"An even roll among them chose {rolled}.")
        likeliest_first = sorted(names, key=lambda team: team != rolled)
        choices = [*(Choice(team, f"Joins {team}") for team in likeliest_first), Choice(NOTHING, "Joins nobody")]
        answer = self.ask(f"recruit {name} {slots}", "\n".join(lines), choices)
        joined = next((team for team in teams if team.name == answer), None)
        if joined:
            self.state.enlist(hero, joined)
        roll = f" The roll chose {rolled}." if rolled else ""
        wanted = "" if joined and len(names) == 1 else f", wanted by {' and '.join(names)},"
        self.trace.append(f"{name}{wanted} joined {joined.name if joined else 'nobody'}.{roll}")
        by_roll = rolled is not None and rolled == answer
        return {"hero": name, "teams": names, "joined": joined and joined.name, "by_roll": by_roll}

    def _tryout(self, slot: Slot, attempt: Attempt) -> dict[str, Any] | None:
        """2d4 heroes attend, and the spots that were open at the start are filled by the team's criterion."""
        team = self.state.teams[slot]
        rolls = [self.dice.of("tryout", slot).roll(4) for _ in range(2)]
        spots = min(attempt.spots or team.spots(self.options), team.spots(self.options))
        limit = f", of fame {team.fame} or less," if self.options.tryout_fame_limit else ""
        text = [
            f"{team.name} holds a tryout for {attempt.criterion}. 2d4 = {rolls[0]} + {rolls[1]}: {sum(rolls)} attend.",
            _team_lines(team),
            f"List them, one a line, with * before those picked{limit} for {spots} open spot(s).",
            "Name a hero from the pool, or write a new one as NAME | POWERS | TRAITS | FAME. In the pool:",
            *(f"  {hero_line(hero)}" for hero in self.state.pool),
            f"Traits that players have used: {', '.join(self.state.player_traits)}",
        ]

        def hold(city: City, answer: str) -> dict[str, Any]:
            lines = [] if answer == NOTHING else [line.strip() for line in answer.splitlines() if line.strip()]
            if answer != NOTHING and len(lines) != sum(rolls):
                raise Problem(f"{sum(rolls)} attend, and this lists {len(lines)}.")
            attendees = [_attendee(city, line.strip("* ")) for line in lines]
            if len({hero.name for hero in attendees}) < len(attendees):
                raise Problem("A hero is listed twice.")
            picked = [hero for hero, line in zip(attendees, lines, strict=True) if "*" in (line[0], line[-1])]
            self._check_picks(picked, team, spots)
            for hero in picked:
                city.enlist(hero, city.teams[slot])
            return {
                "team": team.name,
                "criterion": attempt.criterion,
                "rolls": rolls,
                "attendees": [hero_view(hero) for hero in attendees],
                "picked": [hero.name for hero in picked],
            }

        choices, draft = [Choice(NOTHING, "It falls through")], ""
        if self.options.suggest_tryouts:
            dice = self.dice.of("hopefuls", slot)
            draft = suggested_tryout(self.state, team, attempt.criterion, sum(rolls), spots, dice)
            text += ["", "Suggested, for you to accept or rewrite:", draft]
            choices.insert(0, Choice(draft, "Accept the suggestion"))
        held = self.ask_in_words(f"tryout {slot}", "\n".join(text), choices, hold, draft)
        if held:
            picked = ", ".join(held["picked"]) or "nobody"
            self.trace.append(f"{team.name} held a tryout for {sum(rolls)}, and picked {picked}.")
        return held

    def _check_picks(self, picked: list[Hero], team: Team, spots: int) -> None:
        if len(picked) > spots:
            raise Problem(f"{len(picked)} are picked, for {spots} spot(s).")
        for hero in picked:
            if self.options.tryout_fame_limit and hero.fame > team.fame:
                raise Problem(f"{hero.name} has fame {hero.fame}, over the team's {team.fame}.")


def _attendee(city: City, line: str) -> Hero:
    if "|" in line:
        return city.introduce(read_row(line, HERO_COLUMNS))
    return find_among(city.pool, city, line, "in the pool")


def _team_lines(team: Team) -> str:
    members = (f"  {hero_line(hero)}" for hero in team.members)
    return "\n".join([f"{team.name}. {'. '.join(team.ethos)}.", *members])
