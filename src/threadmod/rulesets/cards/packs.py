"""Drawing cards and opening packs."""

from threadmod.engine import Dice
from threadmod.rulesets.cards.catalogue import RARITIES, Card, CardType, Catalogue, Pack, Rarity


def draw(
    catalogue: Catalogue, dice: Dice, rarity: Rarity, kind: CardType | None = None, *, basic: bool = False
) -> Card | None:
    """By weight, with replacement. None if bans and recalls have left no such card."""
    pool = catalogue.pool(_as_dealt(rarity, dice, basic), kind)
    return dice.pick(pool) if pool else None


def open_pack(catalogue: Catalogue, pack: Pack, dice: Dice, *, basic: bool = False) -> list[Card]:
    """A pack that promises a target card and drew none has one of its cards redrawn as a target just as rare."""
    if pack.exact:
        rarities = exact_rarities(pack)
    else:
        faces = [rarity for rarity in RARITIES for _ in range(pack.mix.get(rarity, 0))]
        rarities = [dice.pick(faces) for _ in range(pack.size)]
    pools = {rarity: catalogue.pool(rarity) for rarity in RARITIES}
    cards = [dice.pick(pools[_as_dealt(rarity, dice, basic)]) for rarity in rarities]
    if pack.has_target and not any(card.type == "target" for card in cards):
        place = dice.pick(range(len(cards)))
        cards[place] = dice.pick(catalogue.pool(cards[place].rarity, "target"))
    return cards


def exact_rarities(pack: Pack) -> list[Rarity]:
    """The pack's proportions at its size. Cards left over by rounding go to the largest remainders."""
    total = sum(pack.mix.values())
    shares = {rarity: divmod(pack.mix.get(rarity, 0) * pack.size, total) for rarity in RARITIES}
    left_over = pack.size - sum(whole for whole, _ in shares.values())
    rounded_up = sorted(RARITIES, key=lambda rarity: -shares[rarity][1])[:left_over]
    return [rarity for rarity in RARITIES for _ in range(shares[rarity][0] + (rarity in rounded_up))]


def _as_dealt(rarity: Rarity, dice: Dice, basic: bool) -> Rarity:
    return "common" if basic and rarity != "common" and dice.roll(2) == 1 else rarity
