"""Bob10110's Role Madness: a Profession, an Active Trait, a hidden Passive Trait and two lives for everyone."""

from threadmod.engine import Rulings
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.rulesets.role_madness import setup
from threadmod.rulesets.role_madness.options import Options
from threadmod.rulesets.role_madness.state import Madness

RULES = NightRuleSet(
    name="role-madness",
    options=Options,
    state=Madness,
    start=setup.start,
    phase=lambda game, table: setup.PHASES[table.plan.kind](game, table),
    roles=lambda game: {slot: seat.dealt for slot, seat in enumerate(game.seats)},
    rulings=Rulings(*setup.PHASES.values()),
    lone_night=setup.lone_night,
)
