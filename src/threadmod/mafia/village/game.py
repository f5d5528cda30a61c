"""Starting a game, and making a rule set of it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from threadmod.engine import PUBLIC, Closing, Event, Phase, Plan, Slot, Table
from threadmod.errors import Problem, about
from threadmod.mafia.confirmation import CONFIRMATION_RULINGS
from threadmod.mafia.day import DAY_RULINGS
from threadmod.mafia.night import NIGHT_RULINGS
from threadmod.mafia.roles import Catalogue, Role
from threadmod.mafia.rule_set import NightRuleSet
from threadmod.mafia.village import announcing
from threadmod.mafia.village.flow import VILLAGE_RULINGS
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.phases import (
    VillageConfirmation,
    VillageDay,
    VillageNight,
    VillageTwilight,
    first_plan,
)
from threadmod.mafia.village.state import Death, Seat, Stage, Village
from threadmod.mafia.village.winning import ending

OptionsT = TypeVar("OptionsT", bound=VillageOptions)
Dealer = Callable[[Table[OptionsT]], tuple[Sequence[Role | None], Sequence[str]]]
"""Gives each slot's role, and a trace of how the setup came about."""

_PHASES: dict[Stage, Callable[[Village, Table[VillageOptions]], Phase[Village, VillageOptions]]] = {
    "confirmation": VillageConfirmation,
    "day": VillageDay,
    "twilight": VillageTwilight,
    "night": VillageNight,
}


def rule_set(name: str, options: type[OptionsT], dealer: Dealer[OptionsT]) -> NightRuleSet[Village, Any]:
    night_rulings = {usage: text for usage, text in NIGHT_RULINGS.items() if not usage.startswith("kill")}
    return NightRuleSet(
        name=name,
        options=options,
        state=Village,
        start=lambda table: _start(table, *dealer(table)),
        phase=_phase,
        roles=lambda village: {slot: role.title for slot, role in village.roles().items()},
        rulings=DAY_RULINGS | CONFIRMATION_RULINGS | VILLAGE_RULINGS | night_rulings,
        joins_under_way=True,
        lone_night=_lone_night,
    )


def read_roles(written: Iterable[str], catalogue: Catalogue, key: str) -> list[Role]:
    with about(key):
        return [catalogue.role(each) for each in written]


def _phase(village: Village, table: Table[VillageOptions]) -> Phase[Village, VillageOptions]:
    return _PHASES[village.stage](village, table)


def _start(table: Table[VillageOptions], roles: Sequence[Role | None], trace: Sequence[str]) -> Closing[Village]:
    options, roster = table.options, table.roster
    village = Village([Seat(role) for role in roles])
    if ending(village, options.endgame) and not table.under_way:
        raise Problem(
            "rules.roles: one side has won before the game begins. Give the Town enemies, but fewer than half."
        )
    trace = [*trace, *(f"{roster.name(slot)} is the {role.title}." for slot, role in village.roles().items())]
    if table.under_way:
        return _join(village, table, trace)
    confirm = bool(options.confirm_hours and village.roles())
    if not confirm:
        _take_default_perks(village)
    pms = [announcing.role_pm(village, slot, roster, options, confirm=confirm) for slot in village.roles()]
    if confirm:
        view = {"intro": options.intro, "players": [roster.name(slot) for slot in roster.slots]}
        post = Event("phase", PUBLIC, "Role PMs are out", "daynight/welcome", view)
        return Closing(village, Plan("Confirmation", hours=options.confirm_hours), [*pms, post], trace)
    village.stage, plan = options.start, first_plan(options)
    post = announcing.opening(village, plan, announcing.no_news(options.intro), roster, options)
    return Closing(village, plan, [*pms, post], trace)


def _join(village: Village, table: Table[VillageOptions], trace: Sequence[str]) -> Closing[Village]:
    begun, options = table.under_way, table.options
    assert begun
    if begun.kind not in ("Day", "Night") or begun.number is None:
        raise Problem('under_way.phase: write it like "Day 2" or "Night 1".')
    if village.roles() and len(options.deal) < len(village.seats):
        raise Problem("rules.deal: a game under way needs every player's role here.")
    _take_default_perks(village)
    for slot in sorted(begun.dead):
        announcing.bury(village, Death(slot, "killed", ""), options)
        village.seats[slot].fate = f"out before {begun.kind} {begun.number}"
    village.stage = "day" if begun.kind == "Day" else "night"
    hours = options.day_hours if begun.kind == "Day" else options.night_hours
    return Closing(village, Plan(begun.kind, begun.number, hours), trace=trace)


def _take_default_perks(village: Village) -> None:
    roles: dict[Slot, Role] = village.roles()
    for slot, role in roles.items():
        if role.perks:
            village.seats[slot].role = role.with_perk(role.perks[0])


def _lone_night(written: Sequence[str], table: Table[VillageOptions]) -> VillageNight:
    roles = read_roles(written, table.options.catalogue(), "players")
    village = Village([Seat(role) for role in roles], stage="night")
    _take_default_perks(village)
    night = VillageNight(village, table)
    if table.plan.number == 1:  # A night file with no number is tried as Night 1, whichever night its PMs came from.
        night.book.night = None
    return night
