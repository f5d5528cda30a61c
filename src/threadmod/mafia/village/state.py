"""What a game remembers between phases."""

from typing import Literal

from threadmod.engine import Plan, Slot
from threadmod.mafia.abilities import Ability, Order, Trigger
from threadmod.mafia.roles import Role
from threadmod.mafia.state import Death, MafiaSeat, MafiaState

Stage = Literal["confirmation", "day", "twilight", "night"]


class VillageSeat(MafiaSeat):
    role: Role | None  # None in a game where threadmod only counts.
    alive: bool = True
    used: dict[str, list[int]] = {}  # The nights on which each ability was used.
    vests_lost: int = 0
    prose_role: str = ""  # Its name, where only the moderator knows what it does.

    def go_out(self, fate: str, flip: str = "") -> None:
        self.alive, self.fate, self.flip = False, fate, flip

    def come_back(self) -> None:
        self.alive, self.fate, self.flip = True, "", ""

    def abilities(self, when: Trigger) -> list[Ability]:
        return [ability for ability in self.role.abilities if ability.when == when] if self.role else []

    def has_left(self, ability: Ability) -> bool:
        return ability.shots is None or len(self.used.get(ability.name, ())) < ability.shots


class Village(MafiaState[VillageSeat]):
    stage: Stage = "confirmation"
    dying: list[Death] = []  # Held back while one of them has a choice to make.
    choosing: list[Slot] = []
    after_twilight: Plan | None = None

    def roles(self) -> dict[Slot, Role]:
        return {slot: seat.role for slot, seat in enumerate(self.seats) if seat.role}

    def partners(self, slot: Slot) -> list[Slot]:
        """The rest of a Mafia team, dead or alive."""
        roles = self.roles()
        if slot not in roles or roles[slot].side != "mafia":
            return []
        return [other for other, role in roles.items() if role.team == roles[slot].team and other != slot]

    def share_an_action(self, one: Order, other: Order) -> bool:
        """Whether both would use up their performer's one action of the phase."""
        is_free = any("free" in order.ability.tags for order in (one, other))
        return not is_free and "multitasking" not in self.roles()[one.actor].traits

    def chat_members(self) -> dict[str, list[Slot]]:
        members: dict[str, list[Slot]] = {}
        for slot, role in self.roles().items():
            for name in (*[role.team] * (role.side == "mafia"), *role.chats):
                members.setdefault(name, []).append(slot)
        return members
