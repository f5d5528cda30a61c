"""List Mafia: Day 1 is played in the thread, and the rest of the game follows from each player's ranked lists."""

from threadmod.engine import Rulings
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.rulesets.lists import setup
from threadmod.rulesets.lists.options import Options
from threadmod.rulesets.lists.state import Town

RULES = NightRuleSet(
    name="lists",
    options=Options,
    state=Town,
    start=setup.start,
    phase=lambda town, table: setup.PHASES[town.stage](town, table),
    roles=lambda town: {slot: seat.role for slot, seat in enumerate(town.seats)},
    rulings=Rulings(*setup.PHASES.values()),
    lone_night=setup.lone_night,
)
