"""Bob10110's Role Madness: a Profession, an Active Trait, a hidden Passive Trait and two lives for everyone."""

from collections.abc import Callable, Sequence

from threadmod.engine import Closing, Phase, Plan, Table
from threadmod.errors import Problem
from threadmod.mafia.day import DAY_RULINGS
from threadmod.mafia.night import NIGHT_RULINGS
from threadmod.mafia.rule_set import NightRuleSet
from threadmod.rulesets.role_madness import announcing, dealing
from threadmod.rulesets.role_madness.day import MadnessDay
from threadmod.rulesets.role_madness.night import MadnessNight, ZombieTwilight
from threadmod.rulesets.role_madness.options import Options
from threadmod.rulesets.role_madness.rulings import RULINGS
from threadmod.rulesets.role_madness.state import Madness
from threadmod.rulesets.role_madness.winning import ending

__all__ = ["RULES"]

_PHASES: dict[str, Callable[[Madness, Table[Options]], Phase[Madness, Options]]] = {
    "Night": MadnessNight,
    "Day": MadnessDay,
    "Twilight": ZombieTwilight,
}


def _start(table: Table[Options]) -> Closing[Madness]:
    """ "Play begins with a Night Phase #1"."""
    options, roster = table.options, table.roster
    game = Madness(dealing.deal_seats(options, roster, table.dice))
    if ending(game, options):
        key = "professions" if options.professions else "deal"
        raise Problem(f"rules.{key}: one side has won before the game begins. Give the Town enemies, but under half.")
    plan = Plan("Night", 1, options.night_hours)
    pms = [announcing.role_pm(game, slot, roster, options) for slot in roster.slots]
    trace = [f"{roster.name(slot)} is dealt {seat.dealt}." for slot, seat in enumerate(game.seats)]
    return Closing(game, plan, [*pms, announcing.opening(game, plan, roster, options)], trace)


def _lone_night(written: Sequence[str], table: Table[Options]) -> MadnessNight:
    return MadnessNight(Madness(dealing.seats_as_written(written, table.options), table.plan.number or 1), table)


RULES = NightRuleSet(
    name="role-madness",
    options=Options,
    state=Madness,
    start=_start,
    phase=lambda game, table: _PHASES[table.plan.kind](game, table),
    roles=lambda game: {slot: seat.dealt for slot, seat in enumerate(game.seats)},
    rulings=DAY_RULINGS
    | {usage: text for usage, text in NIGHT_RULINGS.items() if usage.startswith(("action", "result"))}
    | RULINGS,
    lone_night=_lone_night,
)
