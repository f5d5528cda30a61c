"""Starting a game, or one night outside any game."""

from collections.abc import Sequence

from threadmod.engine import Closing, Event, Slot, Table
from threadmod.errors import Problem, about
from threadmod.mafia.dealing import by_slot, deal
from threadmod.mafia.options import MafiaOptions
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.taking_over import take_over
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.phases import ListConfirmation, ListDay, ListNight, ThreadDay
from threadmod.rulesets.lists.position import TypedListSeat
from threadmod.rulesets.lists.rules import ListPhase, role_named
from threadmod.rulesets.lists.state import ListSeat, ListTown, Role

_FEWEST_PLAYERS = 7
PHASES: dict[str, type[ListPhase]] = {
    "confirmation": ListConfirmation,
    "thread": ThreadDay,
    "night": ListNight,
    "day": ListDay,
}


def start(table: Table[ListOptions]) -> Closing[ListTown]:
    town = ListTown([ListSeat(role) for role in deal(*_setup(table), table.roster, table.dice)])
    trace = [f"{table.roster.name(slot)} is a {seat.role}." for slot, seat in enumerate(town.seats)]
    game = ListPhase(town, table)
    if not (begun := table.under_way):
        return game.open_game(trace)
    game.by_lists = (begun.number or 0) > 1
    return take_over(game, trace, TypedListSeat)


def lone_night(written: Sequence[str], table: Table[ListOptions]) -> ListNight:
    with about("players"):
        return ListNight(ListTown([ListSeat(role_named(each)) for each in written], stage="night"), table)


def rules(table: Table[ListOptions]) -> Event:
    """All of this game's own options are public."""
    own = [name for name in ListOptions.__struct_fields__ if name not in MafiaOptions.__struct_fields__]
    view = {name: getattr(table.options, name) for name in (*own, "day_talk")}
    return rules_post(table, "lists/rules", **view | {"goons": _setup(table)[0].count("Mafia Goon")})


def _setup(table: Table[ListOptions]) -> tuple[list[Role], dict[Slot, Role]]:
    """Every role, and those that the moderator has placed. One Cop and one Doctor: the rest are Goons and Vanillas."""
    options, players = table.options, len(table.roster.slots)
    if players < _FEWEST_PLAYERS:
        raise Problem(f"players: this game needs at least {_FEWEST_PLAYERS}, and has {players}.")
    named = by_slot(options.deal, table.roster, "rules.deal")
    with about("rules.deal"):
        fixed = {slot: role_named(role) for slot, role in named.items()}
    dealt = [*fixed.values()].count("Mafia Goon") if len(fixed) == players else 0
    goons = options.goons or dealt or players * 2 // 7
    if 2 * goons >= players:
        raise Problem(f"rules.goons: {goons} among {players} players would have won already.")
    counts: dict[Role, int] = {"Mafia Goon": goons, "Town Cop": 1, "Town Doctor": 1}
    counts["Vanilla Townie"] = players - sum(counts.values())
    return [role for role, count in counts.items() for _ in range(count)], fixed
