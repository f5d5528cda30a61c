"""What a pack is worth, worked out exactly."""

from collections.abc import Callable
from math import prod

from msgspec import Struct

from threadmod.rulesets.cards.catalogue import RARITIES, Card, Catalogue, Pack, Rarity
from threadmod.rulesets.cards.packs import exact_rarities


class PackOdds(Struct, frozen=True, kw_only=True):
    name: str
    price: int
    size: int
    per_pack: dict[Rarity, float]
    per_xp: dict[Rarity, float]
    cards_per_xp: float
    any_rare: float
    no_target_drawn: float  # Before any guarantee.
    action_and_target: float  # After it.
    flaw_xp: float  # What its flaws would pay, before any guarantee.


def pack_odds(catalogue: Catalogue, pack: Pack) -> PackOdds:
    if pack.exact:
        places = [{rarity: 1.0} for rarity in exact_rarities(pack)]
    else:
        places = [{rarity: share / sum(pack.mix.values()) for rarity, share in pack.mix.items()}] * pack.size
    pools = {rarity: catalogue.pool(rarity) for rarity in RARITIES}

    def expected(measure: Callable[[Card], float]) -> list[float]:
        """For each place in the pack."""
        means = {rarity: sum(map(measure, pool)) / len(pool) for rarity, pool in pools.items()}
        return [sum(chance * means[rarity] for rarity, chance in place.items()) for place in places]

    per_pack = {rarity: sum(place.get(rarity, 0.0) for place in places) for rarity in RARITIES}
    actions, targets = expected(lambda card: card.type == "action"), expected(lambda card: card.type == "target")
    return PackOdds(
        name=pack.name,
        price=pack.price,
        size=pack.size,
        per_pack=per_pack,
        per_xp={rarity: count / pack.price for rarity, count in per_pack.items()},
        cards_per_xp=pack.size / pack.price,
        any_rare=1 - prod(1 - place.get("rare", 0) for place in places),
        no_target_drawn=prod(1 - chance for chance in targets),
        action_and_target=_action_and_target(actions, targets, guaranteed=pack.has_target),
        flaw_xp=sum(expected(lambda card: card.bonus_xp)),
    )


def _action_and_target(actions: list[float], targets: list[float], *, guaranteed: bool) -> float:
    """The lists give each place's chance of being an action card, and of being a target card."""
    neither = [1 - action - target for action, target in zip(actions, targets, strict=True)]
    no_action = prod(1 - chance for chance in actions)
    if not guaranteed:
        return max(1 - no_action - prod(1 - chance for chance in targets) + prod(neither), 0.0)
    # The guarantee can cost a pack its only action card.
    lone_action = sum(chance * prod(neither[:place] + neither[place + 1 :]) for place, chance in enumerate(actions))
    return max(1 - no_action - lone_action / len(actions), 0.0)
