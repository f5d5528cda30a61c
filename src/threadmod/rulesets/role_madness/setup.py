"""Starting a game, or one night outside any game."""

from collections.abc import Sequence

from msgspec.structs import asdict

from threadmod.engine import Closing, Event, Table
from threadmod.errors import Problem
from threadmod.mafia.confirmation import Confirmation
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.taking_over import take_over
from threadmod.rulesets.role_madness import dealing
from threadmod.rulesets.role_madness.announcing import power_view
from threadmod.rulesets.role_madness.day import MadnessDay
from threadmod.rulesets.role_madness.night import MadnessNight, ZombieTwilight
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.position import TypedMadnessSeat
from threadmod.rulesets.role_madness.rulings import MadnessPhase
from threadmod.rulesets.role_madness.state import Madness

_STATED = (
    "zombie_hours", "endgame", "day_talk", "mafia_kill_blocked", "mafia_kill_doubled", "abducted_are_safe", "outright",
    "announce", "blocked_are_seen", "theft_takes",
)  # fmt: skip


class MadnessConfirmation(MadnessPhase, Confirmation[Madness, MadnessOptions]):
    pass


PHASES: dict[str, type[MadnessPhase]] = {
    "Night": MadnessNight,
    "Day": MadnessDay,
    "Twilight": ZombieTwilight,
    "Confirmation": MadnessConfirmation,
}


def start(table: Table[MadnessOptions]) -> Closing[Madness]:
    options, roster = table.options, table.roster
    game = Madness(dealing.deal_seats(options, roster, table.dice, as_written=bool(table.under_way)), begun=False)
    setup = MadnessPhase(game, table)
    trace = [f"{roster.name(slot)} is dealt {seat.dealt}." for slot, seat in enumerate(game.seats)]
    if table.under_way:
        return take_over(setup, trace, TypedMadnessSeat)
    if setup.ending():
        key = "professions" if options.professions else "deal"
        raise Problem(f"rules.{key}: one side has won before the game begins. Give the Town enemies, but under half.")
    return setup.open_game(trace)


def rules(table: Table[MadnessOptions]) -> Event:
    """Every Profession and Trait that there could be, and nothing of which were dealt."""
    options = table.options
    view = {name: getattr(options, name) for name in _STATED}
    powers = [asdict(power) | power_view(name, options) for name, power in options.powers.items()]
    return rules_post(table, "role-madness/rules", powers=powers, **view)


def lone_night(written: Sequence[str], table: Table[MadnessOptions]) -> MadnessNight:
    return MadnessNight(Madness(dealing.seats_as_written(written, table.options), number=table.plan.number or 1), table)
