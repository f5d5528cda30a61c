"""A Little Thing Called Karma: Townies buy their own powers, and each day's player list shows karma in colour."""

from threadmod.engine import Rulings
from threadmod.mafia.customs import customs
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.paths import shipped
from threadmod.rulesets.karma import setup
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.state import KarmaTown

RULES = NightRuleSet(
    name="karma",
    options=KarmaOptions,
    state=KarmaTown,
    start=setup.start,
    phase=lambda town, table: setup.PHASES[town.stage](town, table),
    roles=lambda town: {slot: seat.role for slot, seat in enumerate(town.seats)},
    rulings=Rulings(*setup.PHASES.values()),
    rules_post=setup.rules,
    customs=lambda site: customs(site, "flips", "clock", "votes"),
    joins_under_way=True,
    lone_night=setup.lone_night,
    example=shipped("examples") / "karma.toml",
    script=f"{__name__}.script:SCRIPT",
)
