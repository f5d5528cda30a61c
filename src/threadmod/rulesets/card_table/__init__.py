"""A table for any forum card game. It keeps the cards, and the moderator judges what they do."""

from threadmod.engine import PUBLIC, Closing, Event, Plan, RuleSet, Rulings, Slot, Table
from threadmod.errors import Problem, about
from threadmod.paths import shipped
from threadmod.rulesets.card_table.catalogue import Catalogue
from threadmod.rulesets.card_table.decks import Decks
from threadmod.rulesets.card_table.importing import read_catalogue
from threadmod.rulesets.card_table.options import LARGEST_DECK, Options
from threadmod.rulesets.card_table.rulings import Dealer
from threadmod.rulesets.card_table.state import CardTable
from threadmod.rulesets.card_table.turns import Turn
from threadmod.rulesets.card_table.views import in_words


def _start(table: Table[Options]) -> Closing[CardTable]:
    options = table.options
    if not table.roster.slots:
        raise Problem("players: list at least one.")
    if options.smallest_deck > options.largest_deck:
        raise Problem("rules.smallest_deck: it is larger than largest_deck.")
    with about("rules.catalogue"):
        cards = read_catalogue(options.catalogue.text, options.catalogue.name)
    view = {
        "players": [table.roster.name(slot) for slot in table.roster.slots],
        "smallest": options.smallest_deck if options.smallest_deck > 1 else None,
        "largest": options.largest_deck if options.largest_deck < LARGEST_DECK else None,
        "copies": options.most_copies if options.most_copies < LARGEST_DECK else None,
    }
    opening = Event("phase", PUBLIC, "Decks", "card-table/opening", view)
    return Closing(CardTable(cards), Plan("Decks", hours=options.deck_hours), [opening])


def _phase(state: CardTable, table: Table[Options]) -> Decks | Turn:
    return Turn(state, table) if state.seats else Decks(state, table)


def _roles(state: CardTable) -> dict[Slot, str]:
    catalogue = Catalogue(state.cards)
    return {slot: f"Holding {in_words(seat.hand, catalogue)}" for slot, seat in state.seats.items()}


RULES = RuleSet(
    name="card-table",
    options=Options,
    state=CardTable,
    start=_start,
    phase=_phase,
    roles=_roles,
    rulings=Rulings(Dealer, Turn),
    reads_between_phases=True,
    example=shipped("examples") / "card-table.toml",
    script=f"{__name__}.script:SCRIPT",
    commands=f"{__name__}.commands:card_table",
)
