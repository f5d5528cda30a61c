"""List Mafia: Day 1 is played in the thread, and the rest of the game follows from each player's ranked lists."""

from threadmod.engine import Rulings
from threadmod.mafia.customs import customs
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.paths import shipped
from threadmod.rulesets.lists import setup
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.state import ListTown

_LEFT_OPEN = ("flips", "weekends_count", "prod_hours")  # The rules give the hours and the voting themselves.

RULES = NightRuleSet(
    name="lists",
    options=ListOptions,
    state=ListTown,
    start=setup.start,
    phase=lambda town, table: setup.PHASES[town.stage](town, table),
    roles=lambda town: {slot: seat.role for slot, seat in enumerate(town.seats)},
    rulings=Rulings(*setup.PHASES.values()),
    rules_post=setup.rules,
    customs=lambda site: {key: each for key, each in customs(site, "flips", "clock").items() if key in _LEFT_OPEN},
    joins_under_way=True,
    lone_night=setup.lone_night,
    example=shipped("examples") / "lists.toml",
    script=f"{__name__}.script:SCRIPT",
)
