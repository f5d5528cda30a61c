"""Starting a game."""

from collections.abc import Callable

from threadmod.engine import PUBLIC, Closing, Event, Phase, Plan, Table
from threadmod.errors import Problem, about
from threadmod.mafia.dealing import by_slot, deal
from threadmod.rulesets.lists.announcing import Herald
from threadmod.rulesets.lists.flow import ListPhase, role_named
from threadmod.rulesets.lists.options import Options
from threadmod.rulesets.lists.phases import ListConfirmation, ListDay, ListNight, ThreadDay
from threadmod.rulesets.lists.state import Role, Seat, Town

_FEWEST_PLAYERS = 7
_PHASES: dict[str, Callable[[Town, Table[Options]], ListPhase]] = {
    "confirmation": ListConfirmation,
    "thread": ThreadDay,
    "night": ListNight,
    "day": ListDay,
}


def phase(town: Town, table: Table[Options]) -> Phase[Town, Options]:
    return _PHASES[town.stage](town, table)


def start(table: Table[Options]) -> Closing[Town]:
    options, roster = table.options, table.roster
    town = Town([Seat(role) for role in _deal(table)])
    herald = Herald(town, roster, options)
    trace = [f"{roster.name(slot)} is a {seat.role}." for slot, seat in enumerate(town.seats)]
    pms = [herald.role_pm(slot, confirm=bool(options.confirm_hours)) for slot in roster.slots]
    if options.confirm_hours:
        view = {"intro": options.intro, "players": [roster.name(slot) for slot in roster.slots]}
        post = Event("phase", PUBLIC, "Role PMs are out", "daynight/welcome", view)
        return Closing(town, Plan("Confirmation", hours=options.confirm_hours), [*pms, post], trace)
    town.stage = "thread"
    return Closing(town, Plan("Day", 1, options.day_hours), [*pms, herald.first_day(options.intro)], trace)


def _deal(table: Table[Options]) -> list[Role]:
    """One Cop and one Doctor. A larger game adds only Goons and Vanillas."""
    options, players = table.options, len(table.roster.slots)
    if players < _FEWEST_PLAYERS:
        raise Problem(f"players: this game needs at least {_FEWEST_PLAYERS}, and has {players}.")
    goons = options.goons or players * 2 // 7
    if 2 * goons >= players:
        raise Problem(f"rules.goons: {goons} among {players} players would have won already.")
    named = by_slot(options.deal, table.roster, "rules.deal")
    with about("rules.deal"):
        fixed = {slot: role_named(role) for slot, role in named.items()}
    counts: dict[Role, int] = {"Mafia Goon": goons, "Town Cop": 1, "Town Doctor": 1}
    counts["Vanilla Townie"] = players - sum(counts.values())
    return deal([role for role, count in counts.items() for _ in range(count)], fixed, table.roster, table.dice)
