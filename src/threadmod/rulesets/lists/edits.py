"""Changes to a list that was sent earlier: "move Jim to the top", "swap Ann and Bob", "reverse my list"."""

from collections.abc import Sequence

from threadmod.engine import Slot
from threadmod.orders import Slots


def edited(ranking: Sequence[Slot], how: str, slots: Slots) -> list[Slot] | None:
    """The list after the pattern `how`, or None if that cannot be done to it."""
    player, other = slots.get("player"), slots.get("other")
    words = {token.word for token in slots.tokens}
    if how == "turn":
        return list(reversed(ranking))
    if how == "swap" and player is None and ranking[1:]:
        player, other = ranking[-2:] if words & {"bottom", "last"} else ranking[:2]
    if other is not None and (other == player or other not in ranking):
        return None
    if how == "swap":
        return [{player: other, other: player}.get(slot, slot) for slot in ranking] if player in ranking else None
    rest = [slot for slot in ranking if slot != player]
    if other is not None:
        place = rest.index(other) + words.isdisjoint({"above", "before", "ahead"})
    elif words & {"bottom", "last", "end"}:
        place = len(rest)
    elif words & {"top", "first"}:
        place = 0
    elif slots.all("steps") or ("1" not in words and not slots.all("number") + slots.all("ordinal")):
        if player not in ranking:
            return None
        place = ranking.index(player) + slots.get("steps", 1) * (-1 if "up" in words else 1)
    else:
        place = slots.get("number", slots.get("ordinal", 1)) - 1
    return [*rest[:place], player, *rest[place:]] if 0 <= place <= len(rest) else None
