"""A Little Thing Called Karma: Townies buy their own powers, and each day's player list shows karma in colour."""

from threadmod.engine import Rulings
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.rulesets.karma import setup
from threadmod.rulesets.karma.options import Options
from threadmod.rulesets.karma.state import Town

RULES = NightRuleSet(
    name="karma",
    options=Options,
    state=Town,
    start=setup.start,
    phase=lambda town, table: setup.PHASES[town.stage](town, table),
    roles=lambda town: {slot: seat.role for slot, seat in enumerate(town.seats)},
    rulings=Rulings(*setup.PHASES.values()),
    lone_night=setup.lone_night,
)
