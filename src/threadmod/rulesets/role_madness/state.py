"""What is kept between phases."""

from copy import deepcopy
from typing import Literal

from msgspec import Struct

from threadmod.engine import Plan, Slot
from threadmod.mafia.state import MafiaSeat, MafiaState
from threadmod.rulesets.role_madness.options import MadnessOptions

Happening = Literal["cloned", "immune", "clone died", "deathproof", "saved", "magician", "removed", "abducted", "back"]


class Passive(Struct):
    name: str
    partner: Slot | None = None  # A Lover's.


class MadnessSeat(MafiaSeat, omit_defaults=False):
    profession: str  # As dealt. It sets the side and the win condition, which no theft moves.
    dealt: str  # The whole hand, for the moderator and the post-game.
    powers: list[str] = []  # The Professions and Active Traits that they can use now.
    spent: list[str] = []
    passives: list[Passive] = []
    deathproof: bool = True
    clones: list[int] = []  # The night on which each was made.
    cursed: bool = False
    abducted: bool = False
    immune: bool = False  # To today's lynch.
    lynched: bool = False
    alive: bool = True  # Their `fate` follows once the thread is told, which can wait on a Zombie.

    def go_out(self, fate: str, flip: str = "") -> None:
        self.alive, self.fate, self.flip = False, fate, flip

    def come_back(self) -> None:
        self.alive, self.fate, self.flip, self.clones, self.abducted = True, "", "", [], False

    def has(self, passive: str) -> bool:
        return any(each.name == passive for each in self.passives)

    def use_up(self, passive: str) -> bool:
        """ "Each trait can only resolve once." False if they do not have it."""
        found = next((each for each in self.passives if each.name == passive), None)
        if found:
            self.passives.remove(found)
        return found is not None

    def traits(self, options: MadnessOptions) -> list[str]:
        actives = [name for name in self.powers if options.powers[name].is_trait]
        return [*actives, *(each.name for each in self.passives)]


class News(Struct, frozen=True):
    slot: Slot
    what: Happening


class Madness(MafiaState[MadnessSeat]):
    number: int = 1  # Night 1 is followed by Day 1.
    is_night: bool = True  # It stays so until the morning's post, through any Zombie's choice.
    twilights: int = 0
    begun: bool = True  # False until the first night opens.

    # What the next opening post is waiting to announce or to start.
    news: list[News] = []
    zombies: list[Slot] = []  # Removed, with their choice still to make.
    taken: list[Slot] = []  # Abducted from dawn.
    doomed: list[Slot] = []  # By the moderator's ruling, as are the spared.
    spared: list[Slot] = []
    after_twilight: Plan | None = None

    @property
    def phase_name(self) -> str:
        return f"{'Night' if self.is_night else 'Day'} {self.number}"

    def has_played(self, phase: Plan, current: Plan) -> bool:
        return self.begun and (phase.number or 0, phase.kind == "Day") <= (self.number, not self.is_night)

    def as_announced(self) -> "Madness":
        """A copy with the waiting news undone, so that nothing public runs ahead of the thread."""
        game = deepcopy(self)
        for news in reversed(self.news):
            seat = game.seats[news.slot]
            seat.alive |= news.what == "removed"
            seat.deathproof |= news.what == "deathproof"
            if news.what == "clone died":
                seat.clones.append(self.number)
            elif news.what == "cloned":
                seat.clones = seat.clones[:-1]
        return game

    def within_reach(self, options: MadnessOptions) -> list[Slot]:
        """Who can be voted for and targeted."""
        return [slot for slot in self.living() if not (self.seats[slot].abducted and options.abducted_are_safe)]

    def on_side(self, side: str, options: MadnessOptions) -> list[Slot]:
        """Dead or alive."""
        powers = options.powers
        return [slot for slot, seat in enumerate(self.seats) if powers[seat.profession].kind == side]
