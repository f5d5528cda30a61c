"""The rulings that work differently in a game of many lives, and those that only Role Madness has."""

from threadmod.engine import Rest, Ruling, Slot, ruling
from threadmod.errors import Problem
from threadmod.mafia.rulings import InGame, Out
from threadmod.mafia.state import Death
from threadmod.rulesets.role_madness.dealing import names_in
from threadmod.rulesets.role_madness.powers import LOVERS, PASSIVES
from threadmod.rulesets.role_madness.rules import MadnessRules
from threadmod.rulesets.role_madness.state import Passive

_DEATHPROOF, _CLONE, _ABDUCTION = "Deathproof", "clone", "abduction"
_MOST_SHOTS = 10


class MadnessPhase(MadnessRules):
    @ruling("One death when this phase ends, which no save stops. FLIP is told if it is their last.", rest="FLIP")
    def rule_kill(self, made: Ruling, player: InGame, flip: Rest = "") -> None:
        self.state.seats[player].flip = self.checked_flip(made, flip)
        self.state.spared = [each for each in self.state.spared if each != player]
        self.state.doomed.append(player)

    @ruling("The player loses no life when this phase ends, whatever happens.")
    def rule_spare(self, player: InGame) -> None:
        self.state.spared.append(player)

    def rule_modkill(self, made: Ruling, player: InGame, flip: Rest = "") -> None:
        self.strike_down(made.key, Death(player, "removed", self.state.phase_name, self.checked_flip(made, flip)))

    def rule_revive(self, made: Ruling, player: Out) -> None:
        """A removal that was waiting on a Zombie was never announced, so neither is the return."""
        game = self.state
        game.news = [each for each in game.news if (each.slot, each.what) != (player, "removed")]
        game.zombies = [each for each in game.zombies if each != player]
        if game.seats[player].fate:
            super().rule_revive(made, player)
        else:
            game.seats[player].come_back()

    @ruling("Change a player's Profession, and their side with it.", rest="PROFESSION")
    def rule_role(self, made: Ruling, player: InGame, role: Rest) -> None:
        self.recast(player, role)
        self._send_role(player)

    def recast(self, slot: Slot, role: str) -> None:
        seat, powers = self.state.seats[slot], self.options.powers
        seat.profession = _one_of(role, [name for name in powers if not powers[name].is_trait])
        seat.powers = [seat.profession, *(name for name in seat.powers if powers[name].is_trait)]
        seat.dealt += f"; later {seat.profession}"

    def set_shots(self, slot: Slot, ability: str, left: int) -> None:
        """A once-a-game power is held once for each use that is left."""
        seat, powers = self.state.seats[slot], self.options.powers
        limited = [name for name in dict.fromkeys([*seat.powers, *seat.spent]) if powers[name].once]
        named = [name for name in limited if ability.casefold() in (name.casefold(), powers[name].action)]
        if not named or left > _MOST_SHOTS:
            held = ", ".join(limited) or "none"
            raise Problem(f"Give up to {_MOST_SHOTS} uses of one of that player's once-a-game abilities: {held}.")
        seat.powers = [name for name in seat.powers if name != named[0]] + named[:1] * left
        seat.spent = [name for name in seat.spent if name != named[0]] + named[:1] * (not left)

    @ruling("Give a Profession's ability, a Trait, Deathproof, a clone or an abduction.")
    def rule_give(self, player: InGame, thing: Rest) -> None:
        self._give_or_take(player, thing, gives=True)

    @ruling("Take away anything that `give` can give.")
    def rule_take(self, player: InGame, thing: Rest) -> None:
        self._give_or_take(player, thing, gives=False)

    @ruling("Make two players Lovers.")
    def rule_lovers(self, player: InGame, other: InGame) -> None:
        if player == other:
            raise Problem("Lovers must be two different players.")
        self.state.seats[player].passives.append(Passive(LOVERS, other))
        self.state.seats[other].passives.append(Passive(LOVERS, player))

    def _give_or_take(self, slot: Slot, written: str, *, gives: bool) -> None:
        seat = self.state.seats[slot]
        thing = _one_of(written, [*self.options.powers, *PASSIVES, _DEATHPROOF, _CLONE, _ABDUCTION])
        if thing == _DEATHPROOF:
            seat.deathproof = gives
        elif thing == _ABDUCTION:
            seat.abducted = gives
        elif thing == _CLONE:
            made = self.state.number - self.state.is_night  # So that it goes at the next dawn.
            seat.clones = [*seat.clones, made] if gives else seat.clones[1:]
        elif not gives and thing not in seat.powers and not seat.has(thing):
            raise Problem(f"{self.roster.name(slot)} does not have {thing}.")
        elif thing in self.options.powers:
            (seat.powers.append if gives else seat.powers.remove)(thing)
            self._send_role(slot)
        elif not gives:
            seat.use_up(thing)
        elif thing == LOVERS:
            raise Problem("Lovers come in pairs. Write it like: lovers PLAYER OTHER.")
        else:
            seat.passives.append(Passive(thing))
        self.seats_changed()

    def _send_role(self, slot: Slot) -> None:
        self.say(f"role {slot}", self.role_pm(slot))


def _one_of(written: str, known: list[str]) -> str:
    names = names_in(written, known)
    if len(names) != 1:
        raise Problem(f"Name one of: {', '.join(known)}.")
    return names[0]
