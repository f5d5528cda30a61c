"""Choose-Your-Own-Collectable-Card-Mafia: players build their roles from booster packs."""

from typing import Any

from threadmod.engine import Phase, RuleSet, Slot, Table
from threadmod.mafia.confirmation import CONFIRMATION_RULINGS
from threadmod.mafia.day import DAY_RULINGS
from threadmod.mafia.night import NIGHT_RULINGS
from threadmod.mafia.village.flow import VILLAGE_RULINGS
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.phases import CardConfirmation, CardDay, CardNight
from threadmod.rulesets.cards.rulings import CARD_RULINGS
from threadmod.rulesets.cards.setup import start
from threadmod.rulesets.cards.state import CardGame

_SHARED_RULINGS = {
    usage: text
    for usage, text in (DAY_RULINGS | CONFIRMATION_RULINGS | NIGHT_RULINGS | VILLAGE_RULINGS).items()
    if usage != "kill PLAYER" and not usage.startswith(("role ", "shots "))
}


def _phase(game: CardGame, table: Table[CardOptions]) -> Phase[Any, Any]:
    if game.stage == "confirmation":
        return CardConfirmation(game, table)
    return CardDay(game, table) if game.stage == "day" else CardNight(game, table)


def _roles(game: CardGame) -> dict[Slot, str]:
    boards = (", ".join(copy.card for copy in holding.board) for holding in game.holdings)
    return {slot: game.team(slot) + f" ({board})" * bool(board) for slot, board in enumerate(boards)}


RULES = RuleSet(
    name="cards",
    options=CardOptions,
    state=CardGame,
    start=start,
    phase=_phase,
    roles=_roles,
    rulings=_SHARED_RULINGS | CARD_RULINGS,
)
