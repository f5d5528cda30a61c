"""List Mafia: Day 1 is played in the thread, and the rest of the game follows from each player's ranked lists."""

from threadmod.engine import RuleSet
from threadmod.mafia.confirmation import CONFIRMATION_RULINGS
from threadmod.mafia.day import DAY_RULINGS
from threadmod.mafia.night import NIGHT_RULINGS
from threadmod.rulesets.lists import setup
from threadmod.rulesets.lists.flow import LIST_RULINGS
from threadmod.rulesets.lists.options import Options
from threadmod.rulesets.lists.state import Town

RULES = RuleSet(
    name="lists",
    options=Options,
    state=Town,
    start=setup.start,
    phase=setup.phase,
    roles=lambda town: {slot: seat.role for slot, seat in enumerate(town.seats)},
    rulings=DAY_RULINGS | CONFIRMATION_RULINGS | NIGHT_RULINGS | LIST_RULINGS,
)
