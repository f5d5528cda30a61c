"""The books: teams, heroes, missions and the dead."""

from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct, field

from threadmod.engine import Slot
from threadmod.errors import Problem
from threadmod.reading.spelling import spelling
from threadmod.rulesets.heroes.options import Options

POINTS = 4
LONGEST_NAME = 80
Income = Literal["Broke", "Tight", "Modest", "Comfortable", "Opulent"]
Base = Literal["Tiny", "Small", "Appropriate", "Large", "Vast"]
INCOMES: tuple[str, ...] = get_args(Income)
BASES: tuple[str, ...] = get_args(Base)
BASE_MODIFIERS = (0, 1, 2, 3, 5)
NEIGHBOURHOODS = (
    "Downtown", "Oldtown", "Docks", "Dusk Beach", "Silver Row", "Atomic Heights",
    "Montgomery", "Warren", "Greenbelt", "Sandup", "Mireton", "Hermitage",
)  # fmt: skip
CRITERIA = ("Versatility", "Power", "Team Cohesion")


def name_key(name: str) -> str:
    return spelling(name).key or name.strip()


def neighbourhood(written: str) -> str | None:
    key = name_key(written).removeprefix("the")
    return next((place for place in NEIGHBOURHOODS if name_key(place) == key), None)


def known_place(written: str) -> str:
    if not (place := neighbourhood(written)):
        raise Problem(f"{written!r} is not one of {', '.join(NEIGHBOURHOODS)}.")
    return place


class Hero(Struct):
    """A hero or a villain. Either may come to have both fame and infamy."""

    name: str
    powers: list[str] = []
    traits: list[str] = []
    fame: int = 0
    infamy: int = 0
    motivation: str = ""
    villain: bool = False
    away: bool = False
    known_since: int = 1  # The round in which they entered the pool.


class Fallen(Struct):
    hero: Hero
    group: str = ""
    place: str = ""
    cause: str = ""


class Team(Struct):
    name: str
    members: list[Hero]  # The leader first.
    location: str
    income: int = 0  # Ranks count from 0.
    base: int = 0
    description: str = ""
    ethos: list[str] = []
    about_leader: dict[str, str] = {}
    fame_bonus: int = 0
    infamy_bonus: int = 0
    reputation: dict[str, int] = {}
    crossovers: list[str] = []

    @property
    def fame(self) -> int:
        """The members' average, rounded down, plus what missions have granted."""
        return sum(hero.fame for hero in self.members) // max(len(self.members), 1) + self.fame_bonus

    @property
    def infamy(self) -> int:
        return sum(hero.infamy for hero in self.members) // max(len(self.members), 1) + self.infamy_bonus

    @property
    def available(self) -> list[Hero]:
        return [hero for hero in self.members if not hero.away]

    def most_members(self, options: Options) -> int:
        """Two, plus the smaller of the base's modifier and the team's fame."""
        size = 2 + min(BASE_MODIFIERS[self.base], self.fame)
        return max(size, 2) if options.always_room_for_two else size

    def spots(self, options: Options) -> int:
        return max(self.most_members(options) - len(self.members), 0)

    def is_villainous(self, options: Options) -> bool:
        """Infamy is greater than fame. By default a team that is merely unknown, at fame -1, does not count."""
        return self.infamy > self.fame and (self.infamy > 0 or not options.villainy_needs_infamy)

    def bar_to_recruiting(self, hero: Hero | None, options: Options) -> str:
        """Why the team may not recruit this hero or, given None, hold a tryout. Empty if it may."""
        if not self.spots(options):
            return f"the team has no open spot ({len(self.members)} of {self.most_members(options)})"
        if hero and hero.villain:
            reach = max(self.fame, self.infamy)
            return f"{hero.name} has infamy {hero.infamy}, over the team's {reach}" if hero.infamy > reach else ""
        if self.is_villainous(options):
            return "a villainous team cannot recruit from the main pool"
        if hero and hero.fame > self.fame:
            return f"{hero.name} has fame {hero.fame}, over the team's {self.fame}"
        return ""


class Mission(Struct, forbid_unknown_fields=True):
    name: str
    neighbourhood: str = ""
    text: str = ""
    notes: str = ""  # For the briefing only.


class Opportunity(Struct, forbid_unknown_fields=True):
    name: str
    text: str = ""
    choices: list[str] = []  # None: it is simply taken or left.
    teams: list[str] = []  # None: it is open to all.
    lasting: bool = False

    def is_open_to(self, team: Team) -> bool:
        return not self.teams or team.name in self.teams


class Prepared(Struct):
    """What the moderator has written and the players have yet to see."""

    missions: list[Mission] = []
    heroes: list[Hero] = []
    opportunities: list[Opportunity] = []


class City(Struct):
    round: int = 1
    teams: dict[Slot, Team] = {}
    sheets: dict[Slot, dict[str, str]] = {}  # Those that can still be amended by posting.
    pool: list[Hero] = []
    rogues: list[Hero] = []
    memorial: list[Fallen] = []
    player_traits: list[str] = []
    missions: list[Mission] = []
    assignments: dict[Slot, dict[str, str]] = {}  # A hero's or cross-over's name to a mission's; "" for staying in.
    opportunities: list[Opportunity] = []
    prepared: Prepared = field(default_factory=Prepared)
    missions_done: int = 0

    def everyone(self) -> Iterator[Hero]:
        for team in self.teams.values():
            yield from team.members
        yield from self.pool
        yield from self.rogues

    def is_taken(self, name: str) -> bool:
        """Heroes and teams share one stock of names, so that a name in an outcome means one thing."""
        named: list[Hero | Team] = [*self.everyone(), *self.prepared.heroes, *self.teams.values()]
        return any(name_key(each.name) == name_key(name) for each in named)

    def check_new_name(self, name: str) -> None:
        if not 0 < len(name.strip()) <= LONGEST_NAME:
            raise Problem(f"A name takes 1 to {LONGEST_NAME} characters.")
        if self.is_taken(name):
            raise Problem(f"There is already a hero, villain or team called {name}.")

    def team_of(self, hero: Hero) -> Team | None:
        return next((team for team in self.teams.values() if hero in team.members), None)

    def admit(self, hero: Hero) -> None:
        hero.known_since, hero.away = self.round, False
        (self.rogues if hero.villain else self.pool).append(hero)

    def introduce(self, hero: Hero) -> Hero:
        self.check_new_name(hero.name)
        self.admit(hero)
        return hero

    def remove(self, hero: Hero) -> None:
        for heroes in (self.pool, self.rogues, *(team.members for team in self.teams.values())):
            if hero in heroes:
                heroes.remove(hero)

    def enlist(self, hero: Hero, team: Team) -> None:
        self.remove(hero)
        team.members.append(hero)

    def anyone_can_act(self, kind: str, options: Options) -> bool:
        """Whether some team could do more than pass in a phase of this kind."""
        teams = self.teams.values()
        if kind == "Recruitment":
            return any(not team.bar_to_recruiting(hero, options) for team in teams for hero in (None, *self.rogues))
        if kind == "Missions":
            able = (team for team in teams if not team.is_villainous(options))
            return bool(self.missions) and any(team.available or team.crossovers for team in able)
        return kind != "Opportunities" or any(each.is_open_to(team) for each in self.opportunities for team in teams)

    def missions_to_play(self, options: Options) -> int:
        return len(self.teams) * options.missions_per_player
