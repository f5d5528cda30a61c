"""Superhero teams, after Superhero Manager on Bay12. The moderator tells the story, and this keeps the books."""

from dataclasses import replace

from msgspec.structs import asdict

from threadmod.engine import PUBLIC, Closing, Event, Plan, RuleSet, Rulings, Slot, Table
from threadmod.engine.events import note
from threadmod.engine.position import refuse_position
from threadmod.errors import about
from threadmod.paths import packaged, shipped
from threadmod.rulesets.heroes.changes import CHANGES
from threadmod.rulesets.heroes.city import BASE_MODIFIERS, BASES, INCOMES, NEIGHBOURHOODS, POINTS, City
from threadmod.rulesets.heroes.missions import Missions, Reports
from threadmod.rulesets.heroes.opportunities import Opportunities
from threadmod.rulesets.heroes.options import Options
from threadmod.rulesets.heroes.phase import CityPhase, SignUp
from threadmod.rulesets.heroes.position import take_over
from threadmod.rulesets.heroes.recruitment import Recruitment
from threadmod.rulesets.heroes.round_file import prepare
from threadmod.rulesets.heroes.tables import read_tables

_PHASES: dict[str, type[CityPhase]] = {
    "Sign-up": SignUp,
    "Recruitment": Recruitment,
    "Missions": Missions,
    "Reports": Reports,
    "Opportunities": Opportunities,
}


def _start(table: Table[Options]) -> Closing[City]:
    options, city = table.options, City()
    if options.starting_pool:
        read_tables(packaged(__name__, "pool.txt"), "pool.txt").add_to(city)
    notes = []
    for file in options.tables:
        with about("rules.tables"):
            tables = read_tables(file.text, file.name)
            tables.add_to(city)
        if tables.warnings:
            notes.append(note(f"Check {file.name}", "\n".join(tables.warnings)))
    if table.under_way:
        resumed = take_over(city, table, table.under_way)
        return replace(resumed, events=[*notes, *resumed.events])
    refuse_position(options.position)
    if options.first_round:
        prepare(city, options.first_round.text, f"rules.first_round: {options.first_round.name}")
    view = {"points": POINTS, "incomes": INCOMES, "bases": BASES, "neighbourhoods": NEIGHBOURHOODS}
    opening = Event("phase", PUBLIC, "Sign-up", "heroes/sign_up", view)
    return Closing(city, Plan("Sign-up", hours=options.sign_up_hours), [*notes, opening])


def _rules_post(table: Table[Options]) -> Event:
    """The options that name files are left out, since a round file is secret."""
    stated = {name: value for name, value in asdict(table.options).items() if isinstance(value, str | int | float)}
    view = {"points": POINTS, "incomes": INCOMES, "bases": dict(zip(BASES, BASE_MODIFIERS, strict=True)), **stated}
    return Event("notice", PUBLIC, "The rules", "heroes/rules", view)


def _phase(city: City, table: Table[Options]) -> CityPhase:
    return _PHASES[table.plan.kind](city, table)


def _roles(city: City) -> dict[Slot, str]:
    return {slot: team.name for slot, team in city.teams.items()}


RULES = RuleSet(
    name="heroes",
    options=Options,
    state=City,
    start=_start,
    phase=_phase,
    roles=_roles,
    rulings=Rulings(CityPhase, CHANGES),
    rules_post=_rules_post,
    customs=lambda site: {"suggest_tryouts": True, "drop_out_after": 3},
    joins_under_way=True,
    open_seating=True,
    reads_between_phases=True,
    example=shipped("examples") / "heroes.toml",
    script=f"{__name__}.script:SCRIPT",
    commands=f"{__name__}.commands:heroes",
)
