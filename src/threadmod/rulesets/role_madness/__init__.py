"""Bob10110's Role Madness: a Profession, an Active Trait, a hidden Passive Trait and two lives for everyone."""

from threadmod.engine import Rulings
from threadmod.mafia.customs import customs
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.paths import shipped
from threadmod.rulesets.role_madness import setup
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.state import Madness

RULES = NightRuleSet(
    name="role-madness",
    options=MadnessOptions,
    state=Madness,
    start=setup.start,
    phase=lambda game, table: setup.PHASES[table.plan.kind](game, table),
    roles=lambda game: {slot: seat.dealt for slot, seat in enumerate(game.seats)},
    rulings=Rulings(*setup.PHASES.values()),
    rules_post=setup.rules,
    customs=lambda site: customs(site, "clock"),
    joins_under_way=True,
    lone_night=setup.lone_night,
    example=shipped("examples") / "role-madness.toml",
    script=f"{__name__}.script:SCRIPT",
)
