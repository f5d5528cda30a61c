"""A game that was begun by hand, from a typed position. The pool, the rogues and the dead come from `rules.tables`."""

from typing import Annotated

from msgspec import Meta, Struct

from threadmod.engine import PUBLIC, Closing, Event, Plan, Table, UnderWay
from threadmod.engine.position import Position
from threadmod.errors import Problem, about
from threadmod.rulesets.heroes.changes import find_among
from threadmod.rulesets.heroes.city import BASES, INCOMES, Base, City, Income, Team, known_place, name_key
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.round_file import prepare, reveal
from threadmod.rulesets.heroes.tables import HERO_COLUMNS, read_row
from threadmod.rulesets.heroes.views import city_view

Figure = Annotated[int, Meta(ge=-9999, le=9999)]
Lines = Annotated[list[str], Meta(max_length=50)]


class _Team(Struct, forbid_unknown_fields=True):
    team: str
    members: Annotated[list[str], Meta(min_length=1, max_length=50)]
    location: str
    income: Income
    base: Base
    description: str = ""
    ethos: Lines = []
    fame: Figure | None = None  # None: the members' average.
    infamy: Figure | None = None
    reputation: dict[str, Figure] | None = None
    crossovers: Lines = []
    away: Lines = []


class _City(Struct, forbid_unknown_fields=True):
    missions_played: Annotated[int, Meta(ge=0, le=99999)]
    in_pool_since: dict[str, Annotated[int, Meta(ge=1)]] = {}


def take_over(city: City, table: Table[Options], begun: UnderWay) -> Closing[City]:
    """The books are drafted, so that each player can check what was typed."""
    city.round = begun.number_of("Recruitment", "Missions", "Opportunities")
    roster, options = table.roster, table.options
    position = Position.required(options.position, roster, "docs/games/heroes.md")
    rest = position.rest(_City)
    city.missions_done = rest.missions_played
    for hero in city.everyone():
        hero.known_since = city.round
    for slot, typed in position.players(_Team, [slot for slot in roster.slots if slot not in begun.dead]):
        with position.about_player(slot):
            team = city.teams[slot] = _founded(city, typed)
            _fill(city, team, typed)
    if not city.teams:
        raise Problem("players: a game under way needs its players listed.")
    for name, since in rest.in_pool_since.items():
        with position.about(f"in_pool_since.{name}"):
            find_among(city.pool, city, name, "in the pool").known_since = since
    if options.first_round:
        prepare(city, options.first_round.text, f"rules.first_round: {options.first_round.name}")
    reveal(city, begun.kind)
    if not getattr(city, begun.kind.lower(), True):
        raise Problem(f"rules.first_round: name a file with this round's {begun.kind.lower()}.")
    shown = Event("phase", PUBLIC, "Where the game stands", "heroes/overview", city_view(city, roster, options))
    return Closing(city, Plan(begun.kind, city.round, options.hours), [shown])


def _founded(city: City, typed: _Team) -> Team:
    with about("team"):
        city.check_new_name(typed.team)
    with about("location"):
        location = known_place(typed.location)
    with about("reputation"):
        reputation = {known_place(place): amount for place, amount in (typed.reputation or {}).items()}
    return Team(
        name=typed.team.strip(),
        members=[],
        location=location,
        income=INCOMES.index(typed.income),
        base=BASES.index(typed.base),
        description=typed.description,
        ethos=typed.ethos,
        reputation={location: 1} if typed.reputation is None else reputation,
        crossovers=typed.crossovers,
    )


def _fill(city: City, team: Team, typed: _Team) -> None:
    """A member is a row, or the name of someone in the tables. A row takes the place of its namesake there."""
    with about("members"):
        for line in typed.members:
            free = [*city.pool, *city.rogues]
            hero = read_row(line, HERO_COLUMNS) if "|" in line else find_among(free, city, line, "free to join")
            for namesake in (each for each in free if name_key(each.name) == name_key(hero.name)):
                hero.villain = namesake.villain
                city.remove(namesake)
            city.check_new_name(hero.name)
            team.members.append(hero)
    with about("away"):
        for name in typed.away:
            find_among(team.members, city, name, "on this team").away = True
    team.fame_bonus = 0 if typed.fame is None else typed.fame - team.fame
    team.infamy_bonus = 0 if typed.infamy is None else typed.infamy - team.infamy
    city.player_traits = list(dict.fromkeys([*city.player_traits, *team.members[0].traits]))
