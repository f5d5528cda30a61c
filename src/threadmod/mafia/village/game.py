"""Starting a game, and making a rule set of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import fields

from threadmod.engine import Closing, Rulings, Table
from threadmod.errors import Problem
from threadmod.mafia.customs import customs
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.mafia.roles import Role
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.taking_over import take_over
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.phases import VillageConfirmation, VillageDay, VillageNight, VillageTwilight
from threadmod.mafia.village.rules import VillagePhase
from threadmod.mafia.village.setup import OpenOptions, deal_roles, proofread, read_roles
from threadmod.mafia.village.state import Village, VillageSeat

Deal = Callable[[Table[Any]], tuple[Sequence[Role | None], Sequence[str]]]
"""Gives each slot's role, and a trace of how the setup came about."""

_PHASES: dict[str, type] = {"confirmation": VillageConfirmation, "day": VillageDay, "twilight": VillageTwilight}


def rule_set(
    name: str,
    options: type[VillageOptions] = OpenOptions,
    deal: Deal = deal_roles,
    rules: type[VillagePhase] = VillagePhase,
    night: type[VillageNight] = VillageNight,
    **more: Any,
) -> NightRuleSet[Village, Any]:
    """A game with ordinary roles. What `rules` overrides holds in every phase; `more` is passed on to `RuleSet`."""
    phases: dict[str, Any] = {
        stage: phase if issubclass(phase, rules) else type(phase.__name__, (rules, phase), {})
        for stage, phase in (_PHASES | {"night": night}).items()
    }
    more.setdefault("customs", partial(_customs, options))
    return NightRuleSet(
        name=name,
        options=options,
        state=Village,
        start=lambda table: _start(rules, table, *deal(table)),
        phase=lambda village, table: phases[village.stage](village, table),
        roles=lambda village: {slot: role.title for slot, role in village.roles().items()},
        rulings=Rulings(*phases.values()),
        joins_under_way=True,
        proofread=(lambda table: proofread(table, deal(table)[0])) if issubclass(options, OpenOptions) else None,
        lone_night=lambda written, table: phases["night"](_at_nightfall(written, table.options), table),
        **{"script": f"{__package__}.script:SCRIPT", "rules_post": rules_post, **more},
    )


def _customs(options: type[VillageOptions], site: str) -> dict[str, object]:
    """A variant that gives an option a default of its own keeps it."""
    ours, theirs = ({field.name: field.default for field in fields(each)} for each in (OpenOptions, options))
    usual = customs(site, "flips", "clock", "votes", "roles")
    return {key: value for key, value in usual.items() if theirs.get(key) == ours.get(key)}


def _start(
    rules: type[VillagePhase], table: Table[VillageOptions], roles: Sequence[Role | None], trace: Sequence[str]
) -> Closing[Village]:
    may_choose = table.options.confirm_hours and not table.under_way
    village = Village([VillageSeat(role if may_choose or not role else role.with_default_perk()) for role in roles])
    setup = rules(village, table)
    trace = [*trace, *(f"{table.roster.name(slot)} is the {role.title}." for slot, role in village.roles().items())]
    if table.under_way:
        joined = take_over(setup, trace, all_dealt=bool(village.roles()))
        setup.catch_up(joined.next)
        return joined
    if setup.ending():
        raise Problem(
            "rules.roles: one side has won before the game begins. Give the Town enemies, but fewer than half."
        )
    return setup.open_game(trace)


def _at_nightfall(written: Sequence[str], options: VillageOptions) -> Village:
    roles = read_roles(written, options.catalogue(), "players")
    return Village([VillageSeat(role.with_default_perk()) for role in roles], stage="night")
