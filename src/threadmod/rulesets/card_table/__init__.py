"""A table for any forum card game. It keeps the cards, and the moderator judges what they do."""

from threadmod.engine import PUBLIC, Closing, Event, Plan, RuleSet, Rulings, Slot, Table
from threadmod.engine.position import refuse_position
from threadmod.errors import Problem, about
from threadmod.paths import shipped
from threadmod.rulesets.card_table.catalogue import Card, Catalogue
from threadmod.rulesets.card_table.decks import Decks
from threadmod.rulesets.card_table.importing import read_catalogue
from threadmod.rulesets.card_table.options import LARGEST_DECK, Options
from threadmod.rulesets.card_table.position import take_over
from threadmod.rulesets.card_table.rulings import Dealer
from threadmod.rulesets.card_table.state import CardTable
from threadmod.rulesets.card_table.turns import Turn
from threadmod.rulesets.card_table.views import in_words

_MOST_CARDS_LISTED = 150  # More would not fit in a post.
_STATED = ("deck_hours", "turn_hours", "illegal_cards", "opening_hand", "dealt_each_turn", "turn_order", "counters")


def _cards(options: Options) -> list[Card]:
    with about("rules.catalogue"):
        return read_catalogue(options.catalogue.text, options.catalogue.name)


def _deck_limits(options: Options) -> dict[str, int | None]:
    return {
        "smallest": options.smallest_deck if options.smallest_deck > 1 else None,
        "largest": options.largest_deck if options.largest_deck < LARGEST_DECK else None,
        "copies": options.most_copies if options.most_copies < LARGEST_DECK else None,
    }


def _rules_post(table: Table[Options]) -> Event:
    options, cards = table.options, _cards(table.options)
    view = {name: getattr(options, name) for name in (*_STATED, "dice", "counter_posts")} | _deck_limits(options)
    view |= {"cards": cards if len(cards) <= _MOST_CARDS_LISTED else []}
    return Event("notice", PUBLIC, "The rules", "card-table/rules", view)


def _start(table: Table[Options]) -> Closing[CardTable]:
    options = table.options
    if not table.roster.slots:
        raise Problem("players: list at least one.")
    if options.smallest_deck > options.largest_deck:
        raise Problem("rules.smallest_deck: it is larger than largest_deck.")
    cards = _cards(options)
    if table.under_way:
        return take_over(CardTable(cards), table, table.under_way)
    refuse_position(options.position)
    view = {"players": [table.roster.name(slot) for slot in table.roster.slots], **_deck_limits(options)}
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
    rules_post=_rules_post,
    joins_under_way=True,
    customs=lambda site: {"dice": True, "counter_posts": "apply"},
    reads_between_phases=True,
    example=shipped("examples") / "card-table.toml",
    script=f"{__name__}.script:SCRIPT",
    commands=f"{__name__}.commands:card_table",
)
