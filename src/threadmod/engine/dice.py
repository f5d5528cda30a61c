"""Chance that anyone can check once the seed is published."""

import hashlib
import hmac
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")


class Draw(Struct, frozen=True):
    key: str
    sides: int
    result: int


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def die(seed: str, key: str, sides: int) -> int:
    """HMAC-SHA256 of the key under the seed, modulo the sides. With 256 bits the bias is beyond measuring."""
    return int.from_bytes(hmac.digest(seed.encode(), key.encode(), "sha256")) % sides + 1


class Dice:
    """Draws under one name. Name each purpose, `dice.of("steal", thief)`, so a new roll elsewhere leaves it alone.

    Draws under the same name are numbered, so a battle can keep rolling the same dice.
    """

    def __init__(self, seed: str, *name: object, script: Iterable[int] | None = None) -> None:
        """With a `script`, results come from it in the order rolled, whatever their names."""
        self._seed = seed
        self._name = name
        self._script = None if script is None else iter(script)
        self._rolled: Counter[str] = Counter()
        self.draws: list[Draw] = []

    def of(self, *name: object) -> "Dice":
        dice = Dice(self._seed, *self._name, *name, script=self._script)
        dice._rolled, dice.draws = self._rolled, self.draws
        return dice

    def roll(self, sides: int) -> int:
        name = "/".join(map(str, self._name))
        self._rolled[name] += 1
        key = f"{name}/{self._rolled[name]}"
        result = die(self._seed, key, sides) if self._script is None else next(self._script, 0)
        if not 1 <= result <= sides:
            raise ValueError(f"the script has no d{sides} for {key}")
        self.draws.append(Draw(key, sides, result))
        return result

    def pick(self, among: Sequence[T]) -> T:
        """`among` must be in a stable order. A choice of one rolls nothing."""
        return among[0] if len(among) == 1 else among[self.roll(len(among)) - 1]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.pick(range(len(left)))) for _ in range(len(left))]
