"""What a game remembers between phases."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from threadmod.engine import Plan, Slot
from threadmod.mafia.abilities import Ability, Order, Trigger
from threadmod.mafia.roles import NO_CHAT, NO_KILL, Role, key, split_trait
from threadmod.mafia.state import Death, MafiaSeat, MafiaState

Stage = Literal["confirmation", "day", "twilight", "night"]


class VillageSeat(MafiaSeat):
    role: Role | None  # None in a game where threadmod only counts.
    alive: bool = True
    used: dict[str, list[int]] = {}  # The nights on which each ability was used.
    vests_lost: int = 0
    prose_role: str = ""  # Its name, where only the moderator knows what it does.
    aimed_at: dict[str, list[tuple[int, Slot]]] = {}  # Each night and target, for an ability that may not repeat one.
    standing_list: list[Slot] = []  # Whom they target when they must act and send no order.
    is_confirmed: bool = False  # In public, as an Innocent Child.
    gained: str = ""  # A power that they have yet to be sent the PM for.
    poisoned: bool = False  # They die as the next night ends.
    votes_moved: int = 0  # Stolen by or from them, until the next day ends.

    def go_out(self, fate: str, flip: str = "") -> None:
        self.alive, self.fate, self.flip = False, fate, flip
        self.poisoned, self.votes_moved = False, 0

    def come_back(self) -> None:
        self.alive, self.fate, self.flip = True, "", ""

    def abilities(self, when: Trigger) -> list[Ability]:
        return [ability for ability in self.role.abilities if ability.when == when] if self.role else []

    def has_left(self, ability: Ability) -> bool:
        return ability.shots is None or len(self.used.get(ability.name, ())) < ability.shots

    def spend(self, ability: Ability, number: int, targets: Sequence[Slot]) -> None:
        """A special form of the player's own ability spends that too."""
        for name in (ability.name, *[ability.variant_of] * ("strongman" in ability.tags and not ability.team)):
            if name and not ("combined" in ability.tags and number in self.used.get(name, ())):
                self.used.setdefault(name, []).append(number)
        if {"indecisive", "roaming"} & set(ability.tags):
            self.aimed_at.setdefault(ability.name, []).extend((number, target) for target in targets)


class Village(MafiaState[VillageSeat]):
    stage: Stage = "confirmation"
    dying: list[Death] = []  # Held back while one of them has a choice to make.
    choosing: list[Slot] = []
    after_twilight: Plan | None = None
    made_chats: dict[str, list[Slot]] = {}  # Those made in play, each with its founder first.
    put_off: list[Order] = []  # Until the next night.

    def roles(self) -> dict[Slot, Role]:
        return {slot: seat.role for slot, seat in enumerate(self.seats) if seat.role}

    def disabled(self) -> set[str]:
        """The roles whose Enabler is dead."""
        return {kind for seat in self.seats if seat.role and not seat.alive for kind in seat.role.enables}

    def working_role(self, slot: Slot) -> Role | None:
        """The role without the passives that have stopped working, of which its holder is not told."""
        role, lost = self.seats[slot].role, set(map(key, self.disabled()))
        if role is None or not lost:
            return role
        traits = tuple(trait for trait in role.traits if split_trait(trait)[0] not in lost)
        return replace(role, traits=traits, vests=0 if "bulletproof" in lost else role.vests)

    def traits(self, slot: Slot) -> tuple[str, ...]:
        role = self.working_role(slot)
        return role.traits if role else ()

    def vote_weight(self, slot: Slot) -> int:
        return max(1 + ("double voter" in self.traits(slot)) + self.seats[slot].votes_moved, 0)

    def refuses(self, order: Order, number: int) -> str:
        if "resurrect" in order.ability.effects and any(self.seats[target].alive for target in order.targets):
            return "that player is not dead"
        aimed_at = self.seats[order.actor].aimed_at.get(order.ability.name, ())
        earlier = [night for night, target in aimed_at if target in order.targets]
        if "roaming" in order.ability.tags and earlier:
            return "you have targeted that player before"
        is_repeat = "indecisive" in order.ability.tags and number - 1 in earlier
        return "you cannot target the same player twice running" if is_repeat else ""

    def partners(self, slot: Slot) -> list[Slot]:
        """The rest of a Mafia team, dead or alive. One with neither its kill nor its chat stands apart."""
        roles = {slot: role for slot, role in self.roles().items() if not {NO_KILL, NO_CHAT} <= set(role.traits)}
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
            for name in role.all_chats:
                members.setdefault(name, []).append(slot)
        return members | self.made_chats
