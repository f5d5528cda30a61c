"""Starting a game, taking over one that has begun, or trying one night outside any game."""

import re
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from threadmod.engine import Closing, Event, Slot, Table
from threadmod.errors import Problem, about
from threadmod.mafia.confirmation import Confirmation
from threadmod.mafia.dealing import deal, placed
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.taking_over import Figure, TypedSeat, take_over
from threadmod.rulesets.karma.announcing import house_rules
from threadmod.rulesets.karma.colours import draw_up_list
from threadmod.rulesets.karma.day import KarmaDay
from threadmod.rulesets.karma.night import KarmaNight
from threadmod.rulesets.karma.options import KarmaOptions
from threadmod.rulesets.karma.perks import ITEMS, ROLES, Colour, Item, Role, one_of
from threadmod.rulesets.karma.rules import KARMAS, KarmaPhase
from threadmod.rulesets.karma.state import Bomb, KarmaSeat, KarmaTown

_MAFIA_SHARE = 5 / 18
_DETAIL = re.compile(r"[,+;()]|\bwith\b|\band\b", re.IGNORECASE)
_REVEALED: dict[str, Colour] = {"blue karma": "blue", "purple karma": "purple"}
_COUNT = re.compile(r"([0-9]{1,4}) (point|confirmation)s?", re.IGNORECASE)


class KarmaConfirmation(KarmaPhase, Confirmation[KarmaTown, KarmaOptions]):
    pass


PHASES: dict[str, type[KarmaPhase]] = {"confirmation": KarmaConfirmation, "day": KarmaDay, "night": KarmaNight}


class TypedKarmaSeat(TypedSeat):
    """What a typed position may say of a player."""

    points: Figure | None = None  # None: they have spent nothing.
    items: Annotated[tuple[str, ...], Meta(max_length=100)] = ()
    karma: str | tuple[str, ...] = ()
    confirmations: tuple[Figure, ...] = ()
    bomb: str = ""

    def apply(self, game: KarmaPhase, slot: Slot) -> None:
        super().apply(game, slot)
        town, seat = game.state, game.state.seats[slot]
        # The first night of a game pays nothing, and each later one a point.
        unspent = 0 if seat.role == "Mafioso" else game.options.starting_points + max(_nights_begun(game) - 1, 0)
        seat.points = unspent if self.points is None else self.points
        with about("items"):
            seat.items += [one_of(ITEMS, each) for each in self.items]
        with about("karma"):
            typed = [one_of(KARMAS, each) for each in ([self.karma] if isinstance(self.karma, str) else self.karma)]
        for karma in sorted(typed, key=KARMAS.index):
            game.rule_karma(slot, karma)
        if self.confirmations and seat.role != "Mafioso":
            raise Problem("confirmations: only a Mafioso confirms kills.")
        seat.confirmations = sorted(self.confirmations)
        if self.bomb:
            with about("bomb"):
                town.bombs.append(Bomb(slot, game.roster.find(self.bomb)))


def _nights_begun(game: KarmaPhase) -> int:
    begun = game.table.under_way
    assert begun and begun.number is not None
    return begun.number - (begun.kind == "Day") + (game.options.start == "night")


def start(table: Table[KarmaOptions]) -> Closing[KarmaTown]:
    options, roster = table.options, table.roster
    roles = deal(*_setup(table), roster, table.dice)
    seats = [KarmaSeat(role, points=0 if role == "Mafioso" else options.starting_points) for role in roles]
    town = KarmaTown(seats, red_lots=table.dice.of("red order").shuffled(roster.slots))
    trace = [f"The Mafiosi are {', '.join(map(roster.name, town.side(mafia=True)))}."]
    game = KarmaPhase(town, table)
    if not table.under_way:
        return game.open_game(trace)
    resumed = take_over(game, trace, TypedKarmaSeat)
    town.nights = _nights_begun(game)
    draw_up_list(town, options)
    return resumed


def rules(table: Table[KarmaOptions]) -> Event:
    options = table.options
    stated = ("starting_points", "checks_reveal", "announce_checks", "doctor_stops_bombs", "name_shooter", "stays_red")
    view = house_rules(options) | {name: getattr(options, name) for name in stated}
    return rules_post(table, "karma/rules", mafiosi=_setup(table)[0].count("Mafioso"), **view)


def _setup(table: Table[KarmaOptions]) -> tuple[list[Role], dict[Slot, Role]]:
    """Every role, and those that the moderator has placed."""
    options, players = table.options, len(table.roster.slots)
    starting: tuple[Role, Role] = ("Mafioso", "Townie")
    fixed = placed(options.deal, table.roster, lambda role: one_of(starting, role))
    dealt = [*fixed.values()].count("Mafioso") if len(fixed) == players else 0
    mafiosi = options.mafiosi or dealt or max(round(players * _MAFIA_SHARE), 1)
    if 2 * mafiosi >= players:
        raise Problem(f"rules.mafiosi: {mafiosi} among {players} players would have won already.")
    return [starting[slot >= mafiosi] for slot in table.roster.slots], fixed


def lone_night(written: Sequence[str], table: Table[KarmaOptions]) -> KarmaNight:
    unspent = table.options.starting_points + max((table.plan.number or 1) - 1, 0)
    with about("players"):
        seats = [_seat(each, unspent) for each in written]
    return KarmaNight(KarmaTown(seats, red_lots=list(table.roster.slots), stage="night"), table)


def _seat(written: str, points: int) -> KarmaSeat:
    """From words such as "Soldier, Derringer, 2 points" or "Mafioso, 3 confirmations, good karma"."""
    role, *details = [part.strip() for part in _DETAIL.split(written) if part.strip()] or [""]
    seat = KarmaSeat(one_of(ROLES, role))
    seat.points = 0 if seat.role == "Mafioso" else points
    for detail in details:
        count = _COUNT.fullmatch(detail)
        if count and count[2].lower() == "point":
            seat.points = int(count[1])
        elif count:
            seat.confirmations = [0] * int(count[1])
        elif detail.lower() in ("good karma", "green karma"):
            seat.good_karma = True
        elif colour := _REVEALED.get(detail.lower()):
            seat.revealed = colour
        else:
            seat.items.append(_item(detail))
    return seat


def _item(written: str) -> Item:
    try:
        return one_of(ITEMS, written.removeprefix("a "))
    except Problem:
        others = '"5 points", "2 confirmations", or "good", "blue" or "purple karma"'
        raise Problem(f"after a role, {written!r} should be {', '.join(ITEMS)}, {others}.") from None
