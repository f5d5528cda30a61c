"""Starting a game, taking over one that has begun, or trying one night outside any game."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from threadmod.engine import Closing, Event, Slot, Table
from threadmod.engine.position import slots_named
from threadmod.errors import Problem, about
from threadmod.mafia.dealing import deal, placed
from threadmod.mafia.options import MafiaOptions
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.taking_over import TypedSeat, take_over
from threadmod.rulesets.lists.options import ListOptions
from threadmod.rulesets.lists.phases import ListConfirmation, ListDay, ListNight, ThreadDay
from threadmod.rulesets.lists.rules import ListPhase, role_named
from threadmod.rulesets.lists.state import ACTION_LISTS, ListSeat, ListTown, Role

Players = Annotated[tuple[str, ...], Meta(max_length=200)]

_FEWEST_PLAYERS = 7
PHASES: dict[str, type[ListPhase]] = {
    "confirmation": ListConfirmation,
    "thread": ThreadDay,
    "night": ListNight,
    "day": ListDay,
}


class TypedListSeat(TypedSeat):
    """What a typed position may say of a player."""

    ranking: Players = ()
    sheep: str = ""
    targets: Players = ()  # A Goon's is the team's kill list.
    findings: dict[str, Literal["town", "mafia"]] = {}

    def apply(self, game: ListPhase, slot: Slot) -> None:
        super().apply(game, slot)
        seat, roster = game.state.seats[slot], game.roster
        seat.ranking = slots_named(self.ranking, roster, "ranking")
        seat.last_ranking = [] if seat.alive else list(seat.ranking)
        if self.sheep:
            (seat.shepherd,) = slots_named([self.sheep], roster, "sheep")
            if seat.shepherd == slot:
                raise Problem("sheep: name another player.")
        if targets := slots_named(self.targets, roster, "targets"):
            if seat.role not in ACTION_LISTS:
                raise Problem(f"targets: a {seat.role} has no night action.")
            if game.state.action_list(slot) not in ([], targets):
                raise Problem("targets: the Mafia has one kill list, and another Goon's differs.")
            game.state.action_list(slot)[:] = targets
        if self.findings and seat.role != "Town Cop":
            raise Problem("findings: only the Cop has any.")
        inspected = slots_named(self.findings, roster, "findings")
        seat.findings = [
            (each, found == "mafia") for each, found in zip(inspected, self.findings.values(), strict=True)
        ]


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
    fixed = placed(options.deal, table.roster, role_named)
    dealt = [*fixed.values()].count("Mafia Goon") if len(fixed) == players else 0
    goons = options.goons or dealt or players * 2 // 7
    if 2 * goons >= players:
        raise Problem(f"rules.goons: {goons} among {players} players would have won already.")
    counts: dict[Role, int] = {"Mafia Goon": goons, "Town Cop": 1, "Town Doctor": 1}
    counts["Vanilla Townie"] = players - sum(counts.values())
    return [role for role, count in counts.items() for _ in range(count)], fixed
