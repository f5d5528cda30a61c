"""Starting a game, taking over one that has begun, or trying one night outside any game."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from threadmod.engine import Closing, Event, Slot, Table
from threadmod.errors import Problem, about
from threadmod.mafia.confirmation import Confirmation
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.taking_over import TypedSeat, Words, take_over
from threadmod.rulesets.role_madness import dealing
from threadmod.rulesets.role_madness.announcing import power_view
from threadmod.rulesets.role_madness.day import MadnessDay
from threadmod.rulesets.role_madness.night import MadnessNight, ZombieTwilight
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import LOVERS
from threadmod.rulesets.role_madness.rulings import MadnessPhase
from threadmod.rulesets.role_madness.state import Madness

Things = Annotated[tuple[Words, ...], Meta(max_length=50)]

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


class TypedMadnessSeat(TypedSeat):
    """What a typed position may say of a player."""

    gained: Things = ()  # As the `give` and `take` rulings name them.
    lost: Things = ()
    lover: str = ""  # Where Lovers are not paired in the order of the player list.
    cursed: bool = False
    immune: bool = False
    lynched: bool = False

    def apply(self, game: MadnessPhase, slot: Slot) -> None:
        seat = game.state.seats[slot]
        for key, things, change in (("gained", self.gained, game.rule_give), ("lost", self.lost, game.rule_take)):
            with about(key):
                for thing in things:
                    change(slot, thing)
        super().apply(game, slot)
        if self.lover:
            with about("lover"):
                partner, bonds = game.roster.find(self.lover), [each for each in seat.passives if each.name == LOVERS]
                if not bonds or partner == slot:
                    raise Problem("give it for both of a pair whom rules.deal makes Lovers.")
            bonds[0].partner = partner
        if self.lynched and seat.alive:
            raise Problem("lynched: it is for a player who is listed in under_way.dead.")
        seat.cursed, seat.immune, seat.lynched = self.cursed, self.immune, self.lynched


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
