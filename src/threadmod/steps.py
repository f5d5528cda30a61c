"""The five things that threadmod does on a forum, any of which a moderator may do by hand instead."""

from collections.abc import Collection
from typing import Literal, get_args

Step = Literal["posting", "sending-pms", "reading-pms", "reading-thread", "locking"]

STEPS: tuple[Step, ...] = get_args(Step)
NEED_A_LOGIN: tuple[Step, ...] = ("posting", "sending-pms", "reading-pms", "locking")
GROUPS: dict[str, tuple[Step, ...]] = {"no-password": NEED_A_LOGIN, "all": STEPS}

GUEST = "(guest)"
NOBODY = "(nobody)"


def logs_in(by_hand: Collection[Step]) -> bool:
    return any(step not in by_hand for step in NEED_A_LOGIN)


def visitor(account: str, by_hand: Collection[Step]) -> str:
    """Who goes to the forum for a game. Faults are kept under this name, so a refused login stops no guest."""
    if logs_in(by_hand):
        return account
    return NOBODY if "reading-thread" in by_hand else GUEST


def in_order(chosen: Collection[Step]) -> list[Step]:
    return [step for step in STEPS if step in chosen]
