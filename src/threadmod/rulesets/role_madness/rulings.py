"""The moderator's rulings, which every phase takes."""

from collections.abc import Callable

from threadmod.engine import Phase, Ruling, Slot
from threadmod.errors import Problem
from threadmod.mafia.rulings import announcement, is_among
from threadmod.rulesets.role_madness import announcing
from threadmod.rulesets.role_madness.dealing import names_in
from threadmod.rulesets.role_madness.options import Options
from threadmod.rulesets.role_madness.powers import LOVERS, PASSIVES, SERIAL_KILLER
from threadmod.rulesets.role_madness.state import Madness, Passive
from threadmod.rulesets.role_madness.winning import Ending, ending, victory

RULINGS = {
    "kill PLAYER": "The player suffers one death when this phase ends, which no save stops.",
    "spare PLAYER": "The player loses no life when this phase ends, whatever happens.",
    "modkill PLAYER": "Remove a player at once, whatever lives they have.",
    "revive PLAYER": "Bring a removed player back at once.",
    "give PLAYER THING": "Give a Profession's ability, a Trait, Deathproof, a clone or an abduction.",
    "take PLAYER THING": "Take one of those away.",
    "lovers PLAYER PLAYER": "Make two players Lovers.",
    "role PLAYER PROFESSION": "Change a player's Profession, and their side with it.",
    "win RESULT": "End the game now, with Town, Mafia, Serial Killer or a result in your own words.",
}
_DEATHPROOF, _CLONE, _ABDUCTION = "Deathproof", "clone", "abduction"


class RuledPhase(Phase[Madness, Options]):
    ruled_ending: Ending | None = None

    def seats_changed(self) -> None:
        """A ruling has changed who is alive, or what they have."""

    def on_ruling(self, ruling: Ruling) -> None:
        handlers: dict[str, Callable[[Ruling], None]] = {
            "kill": self._doom,
            "spare": self._spare,
            "modkill": self._modkill,
            "revive": self._revive,
            "give": self._give_or_take,
            "take": self._give_or_take,
            "lovers": self._pair,
            "role": self._recast,
            "win": self._declare,
        }
        if is_among(ruling, RULINGS):
            handlers[ruling.verb](ruling)
            self.seats_changed()
        else:
            super().on_ruling(ruling)

    def _player(self, written: str) -> Slot:
        slot = self.roster.find(written)
        if not self.state.seats[slot].alive:
            raise Problem(f"{self.roster.name(slot)} is out of the game.")
        return slot

    def _doom(self, ruling: Ruling) -> None:
        slot = self._player(ruling.text)
        self.state.spared = [each for each in self.state.spared if each != slot]
        self.state.doomed.append(slot)

    def _spare(self, ruling: Ruling) -> None:
        self.state.spared.append(self._player(ruling.text))

    def _modkill(self, ruling: Ruling) -> None:
        slot = self._player(ruling.text)
        seat, name = self.state.seats[slot], self.roster.name(slot)
        seat.alive, seat.fate = False, f"removed {self.state.phase_name}"
        self._announce(ruling, f"{name} is out", [{"name": name, "how": "removed", "flip": ""}])
        self.say(f"{ruling.key} farewell", announcing.farewell(slot))
        if not self.state.zombies and ending(self.state, self.options):
            self.over = True

    def _revive(self, ruling: Ruling) -> None:
        game, slot = self.state, self.roster.find(ruling.text)
        seat, name = game.seats[slot], self.roster.name(slot)
        if seat.alive:
            raise Problem(f"{name} is in the game.")
        was_announced = bool(seat.fate)
        seat.alive, seat.fate, seat.clones, seat.abducted = True, "", [], False
        game.news = [each for each in game.news if (each.slot, each.what) != (slot, "removed")]
        game.zombies = [each for each in game.zombies if each != slot]
        if was_announced:
            self._announce(ruling, f"{name} is back", [], revived=name)

    def _announce(self, ruling: Ruling, title: str, deaths: list[dict[str, str]], revived: str = "") -> None:
        voters = sum(not seat.fate for seat in self.state.seats) if self.plan.kind == "Day" else 0
        self.say(ruling.key, announcement(title, deaths, revived=revived, voters=voters))

    def _one_of(self, ruling: Ruling, known: list[str]) -> str:
        names = names_in(" ".join(ruling.words[1:]), known)
        if len(names) != 1:
            raise Problem(f"Name one of: {', '.join(known)}.")
        return names[0]

    def _give_or_take(self, ruling: Ruling) -> None:
        slot, gives = self._player(ruling.words[0]), ruling.verb == "give"
        seat = self.state.seats[slot]
        thing = self._one_of(ruling, [*self.options.powers, *PASSIVES, _DEATHPROOF, _CLONE, _ABDUCTION])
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
            raise Problem("Lovers come in pairs. Write it like: lovers PLAYER PLAYER.")
        else:
            seat.passives.append(Passive(thing))

    def _pair(self, ruling: Ruling) -> None:
        one, other = self._player(ruling.words[0]), self._player(" ".join(ruling.words[1:]))
        if one == other:
            raise Problem("Lovers must be two different players.")
        self.state.seats[one].passives.append(Passive(LOVERS, other))
        self.state.seats[other].passives.append(Passive(LOVERS, one))

    def _recast(self, ruling: Ruling) -> None:
        slot, powers = self._player(ruling.words[0]), self.options.powers
        seat = self.state.seats[slot]
        seat.profession = self._one_of(ruling, [name for name in powers if not powers[name].is_trait])
        seat.powers = [seat.profession, *(name for name in seat.powers if powers[name].is_trait)]
        seat.dealt += f"; later {seat.profession}"
        self._send_role(slot)

    def _send_role(self, slot: Slot) -> None:
        self.say(f"role {slot}", announcing.role_pm(self.state, slot, self.roster, self.options, changed=True))

    def _declare(self, ruling: Ruling) -> None:
        faction = ruling.text.title()
        is_faction = faction in ("Town", "Mafia", SERIAL_KILLER)
        own_words = Ending(ruling.text.rstrip("."), [], [])
        self.ruled_ending = victory(faction, self.state, self.options) if is_faction else own_words
        self.over = True
