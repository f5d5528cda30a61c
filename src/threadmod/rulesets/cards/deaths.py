"""Who dies in a phase: kills and protection, poison, and the cards that a death sets off."""

from collections.abc import Iterable

from threadmod.engine import Slot
from threadmod.rulesets.cards.dealer import Dealer


class Deaths:
    """Causes gather until `settle`, when the deaths fall together."""

    def __init__(self, dealer: Dealer) -> None:
        self.protectors: dict[Slot, list[Slot]] = {}
        self.fates: dict[Slot, bool] = {}  # Whom the moderator has ruled to die, or not to.
        self.rising: list[Slot] = []  # They come back as the next phase opens.
        self._dealer = dealer
        self._causes: dict[Slot, list[set[Slot]]] = {}  # For each cause, the players whose actions it needed.
        self._attackers: dict[Slot, list[Slot]] = {}
        self._saved: set[Slot] = set()

    def doom(self, victim: Slot, why: str, needed: Iterable[Slot] = ()) -> None:
        """A death that no card stops."""
        if victim in self._dealer.living() and self.fates.get(victim, True):
            self._causes.setdefault(victim, []).append(set(needed))
            self._dealer.trace.append(f"{self._dealer.name(victim)} dies: {why}.")

    def kill(self, victim: Slot, killer: Slot, why: str, needed: Iterable[Slot] = ()) -> bool:
        """False if Protect stops it."""
        self._attackers.setdefault(victim, []).append(killer)
        if self._is_saved(victim):
            return False
        self.doom(victim, why, needed)
        return True

    def sicken(self, night: int) -> None:
        """Poison and infection kill at the end of the night on which they fall due."""
        for slot in self._dealer.living():
            ailments = self._dealer.holdings[slot].ailments
            for effect in [effect for effect, ailment in ailments.items() if ailment.fatal_on <= night]:
                by = ailments.pop(effect).by
                if not (self._dealer.options.protect_stops_poison and self._is_saved(slot)):
                    self.doom(slot, "poison" if effect == "poison" else "infection", [] if by is None else [by])

    def settle(self) -> list[Slot]:
        """The newly dead, in the order of the player list, which says nothing of how they died."""
        dealer = self._dealer
        dead: list[Slot] = []
        while wave := sorted(self._causes.keys() - set(dead)):
            dead += wave
            for slot in wave:
                self._set_off(slot)
        for slot in dead:
            for hunter in sorted(set.intersection(*self._causes[slot]) - {slot}):
                for copy in dealer.active(hunter, "bounty_hunter"):
                    dealer.earn(hunter, 1, copy.card)
        for slot in dead:
            if copies := dealer.active(slot, "resurrection"):
                dealer.destroy(slot, copies[0])
                self.rising.append(slot)
        dealer.fallen.update(dead)
        self._causes.clear()
        return sorted(dead)

    def _set_off(self, slot: Slot) -> None:
        dealer = self._dealer
        attackers = [each for each in dict.fromkeys(self._attackers.pop(slot, ())) if each != slot]
        if attackers and dealer.active(slot, "explosive"):
            for attacker in attackers:
                if attacker not in self._causes and not dealer.active(attacker, "cautious"):
                    self.kill(attacker, slot, f"{dealer.name(slot)} was Explosive")
        for lover in dealer.living():
            if any(copy.beloved == slot for copy in dealer.played(lover, "lover")):
                self.doom(lover, f"they loved {dealer.name(slot)}", set.intersection(*self._causes[slot]))

    def _is_saved(self, slot: Slot) -> bool:
        if slot not in self.protectors:
            return False
        if slot not in self._saved and slot in self._dealer.living():
            self._saved.add(slot)
            self._dealer.trace.append(f"Protection saves {self._dealer.name(slot)}.")
            for protector in dict.fromkeys(self.protectors[slot]):
                reward_healer(self._dealer, protector, slot)
        return True


def reward_healer(dealer: Dealer, healer: Slot, patient: Slot) -> None:
    for copy in dealer.active(healer, "healer") if healer != patient else ():
        dealer.earn(healer, 1, copy.card)
