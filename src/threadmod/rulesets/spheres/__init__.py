"""Choose Your Own Spheres: players trace a route through a graph, and the moderator makes a role of it."""

from threadmod.engine import Rulings
from threadmod.mafia.customs import customs
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.paths import shipped
from threadmod.rulesets.spheres import setup
from threadmod.rulesets.spheres.options import SpheresOptions
from threadmod.rulesets.spheres.state import Spheres

RULES = NightRuleSet(
    name="spheres",
    options=SpheresOptions,
    state=Spheres,
    start=setup.start,
    phase=lambda state, table: setup.PHASES[state.stage](state, table),
    roles=setup.roles,
    rulings=Rulings(*setup.PHASES.values()),
    rules_post=setup.rules,
    customs=lambda site: customs(site, "flips"),
    joins_under_way=True,
    lone_night=setup.lone_night,
    weekends_count=False,
    example=shipped("examples") / "spheres.toml",
    script=f"{__name__}.script:SCRIPT",
    commands=f"{__name__}.commands:spheres",
)
