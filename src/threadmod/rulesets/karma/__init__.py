"""A Little Thing Called Karma: Townies buy their own powers, and each day's player list shows karma in colour."""

from threadmod.mafia.confirmation import CONFIRMATION_RULINGS
from threadmod.mafia.day import DAY_RULINGS
from threadmod.mafia.night import NIGHT_RULINGS
from threadmod.mafia.rule_set import NightRuleSet
from threadmod.rulesets.karma import setup
from threadmod.rulesets.karma.flow import KARMA_RULINGS
from threadmod.rulesets.karma.night import BUY_RULING
from threadmod.rulesets.karma.options import Options
from threadmod.rulesets.karma.state import Town

RULES = NightRuleSet(
    name="karma",
    options=Options,
    state=Town,
    start=setup.start,
    phase=setup.phase,
    roles=lambda town: {slot: seat.role for slot, seat in enumerate(town.seats)},
    rulings=DAY_RULINGS | CONFIRMATION_RULINGS | NIGHT_RULINGS | BUY_RULING | KARMA_RULINGS,
    lone_night=setup.lone_night,
)
