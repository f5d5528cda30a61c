"""The karma system: which colour each living player shows in the day's list."""

from threadmod.engine import Slot
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import ROLES, Colour
from threadmod.rulesets.karma.state import KarmaSeat, KarmaTown


def red_order(town: KarmaTown) -> list[Slot]:
    """The living Mafiosi as they turn red: most kill confirmations first, then the latest one, then by lot."""

    def priority(slot: Slot) -> tuple[int, int, int]:
        nights = town.seats[slot].confirmations
        return -len(nights), -max(nights, default=-1), town.red_lots.index(slot)

    return sorted(town.living("Mafioso"), key=priority)


def reveal(seat: KarmaSeat, options: KarmaOptions, *, interrogated: bool) -> None:
    """An interrogation always brings out blue. What else a check of either kind shows is an option."""
    colour = ROLES[seat.role].karma
    if colour in options.checks_reveal or (interrogated and colour == "blue"):
        seat.revealed = colour


def carry_blue(seat: KarmaSeat) -> None:
    """For a player whom tonight's check found blue. A blue role delivered after the check does not undo it."""
    if ROLES[seat.role].karma == "blue":
        seat.revealed = "blue"


def draw_up_list(town: KarmaTown, options: KarmaOptions) -> None:
    """Set what everyone shows until the next dawn. For every two living Suspects, one Mafioso is red."""
    marked = red_order(town)[: len(town.living("Suspect")) // 2]
    for slot in town.living():
        seat = town.seats[slot]
        seat.shown = "red" if slot in marked else _own_colour(seat)
        if slot in marked and options.stays_red:
            seat.revealed = "red"


def _own_colour(seat: KarmaSeat) -> Colour:
    """Red, purple, blue, green, yellow: the first that applies."""
    if seat.role == "Suspect":
        return "red"
    if seat.revealed:
        return seat.revealed
    if not seat.good_karma:
        return "yellow"
    return "blue" if ROLES[seat.role].karma == "blue" else "green"
