"""Choose-Your-Own-Collectable-Card-Mafia: players build their roles from booster packs."""

from threadmod.engine import Rulings, Slot
from threadmod.mafia.customs import customs
from threadmod.mafia.night_rule_set import NightRuleSet
from threadmod.paths import shipped
from threadmod.rulesets.cards import setup
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.state import CardGame, listed

_FOR_NEW_GAMES = {"hammer": True, "explain_pardons": True, "team_orders": "any"}  # The cards' texts assume hammers.


def _roles(game: CardGame) -> dict[Slot, str]:
    boards = (listed(holding.board) for holding in game.holdings)
    return {slot: game.team(slot) + f" ({board})" * bool(board) for slot, board in enumerate(boards)}


RULES = NightRuleSet(
    name="cards",
    options=CardOptions,
    state=CardGame,
    start=setup.start,
    phase=lambda game, table: setup.PHASES[game.stage](game, table),
    roles=_roles,
    rulings=Rulings(*setup.PHASES.values()),
    rules_post=setup.rules,
    customs=lambda site: {**customs(site, "clock", "votes"), **_FOR_NEW_GAMES},
    joins_under_way=True,
    lone_night=setup.lone_night,
    example=shipped("examples") / "cards.toml",
    script=f"{__name__}.script:SCRIPT",
    commands=f"{__name__}.commands:cards",
)
