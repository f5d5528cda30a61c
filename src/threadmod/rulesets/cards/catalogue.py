"""The cards and packs as data: catalogue.toml, with a game's additions, changes and bans laid over it."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from threadmod.errors import Problem, about
from threadmod.files import convert, parse_toml
from threadmod.paths import packaged

CardType = Literal["action", "target", "reflexive", "flaw"]
Rarity = Literal["common", "uncommon", "rare"]
Aim = Literal["named", "self", "random", "everyone", "their target", "their visitors", "my visitors"]
TYPES: tuple[CardType, ...] = get_args(CardType)
RARITIES: tuple[Rarity, ...] = get_args(Rarity)
LARGEST_PACK = 100

Name = Annotated[str, Meta(max_length=40, pattern=r"^\w.*\w$")]
Few = Annotated[int, Meta(ge=1, le=10)]
Amount = Annotated[int, Meta(ge=0, le=1000)]


class Grant(Struct, frozen=True, forbid_unknown_fields=True):
    """Random cards that an action deals."""

    rarity: Rarity
    type: CardType | None = None
    count: Few = 1


class Card(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: Name
    type: CardType
    rarity: Rarity
    text: str
    aliases: tuple[Name, ...] = ()
    weight: Amount = 1  # Its share of the draws of its rarity.
    effect: str = ""
    slots: tuple[CardType, ...] = ()  # While played, it brings one slot, of one of these types.
    stops: tuple[str, ...] = ()  # Effects that fail on whoever has it played.

    # Actions.
    cost: Amount = 0
    gives: tuple[Grant, ...] = ()  # Its user chooses one.

    # Targets.
    aim: Aim = "named"
    among: Literal["living", "dead", "anyone"] = "living"
    actions: Few = 1
    players: Few = 1
    repeats: bool = False  # Whether it can carry one action twice.
    in_full: bool = False  # Whether it must carry all its actions, each to a different player.
    by_day: bool = False
    decoys: bool = False
    beyond_limit: bool = False

    @property
    def value(self) -> int:
        """The xp it is sold for."""
        return RARITIES.index(self.rarity) + 1

    @property
    def bonus_xp(self) -> int:
        return self.value + 1 if self.type == "flaw" else 0


class Pack(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: Name
    price: Annotated[int, Meta(ge=1, le=1000)]
    size: Annotated[int, Meta(ge=1, le=LARGEST_PACK)]
    mix: dict[Rarity, Amount]  # Each card's odds or, if `exact`, the proportions of every pack.
    exact: bool = False
    has_target: bool = False


class Catalogue(Struct, frozen=True):
    cards: dict[str, Card]
    packs: dict[str, Pack]
    banned: frozenset[str] = frozenset()  # Never dealt. They stay known, for copies that players already hold.

    def __getitem__(self, name: str) -> Card:
        if name not in self.cards:
            raise Problem(f"rules.cards: {name} is in play, so it cannot be removed. List it in rules.banned instead.")
        return self.cards[name]

    def find(self, written: str) -> Card:
        """The card that a moderator means."""
        for card in self.cards.values():
            if plain(written) in map(plain, (card.name, *card.aliases)):
                return card
        raise Problem(f"No card is called {written!r}.")

    def without(self, names: Collection[str]) -> "Catalogue":
        return Catalogue(self.cards, self.packs, self.banned.union(names))

    def dealt(self) -> list[Card]:
        """Each card that can turn up, by type and then by rarity."""
        cards = (card for card in self.cards.values() if card.weight and card.name not in self.banned)
        return sorted(cards, key=lambda card: (TYPES.index(card.type), card.value))

    def pool(self, rarity: Rarity, kind: CardType | None = None) -> list[Card]:
        """What can be drawn, each card as many times as its weight."""
        fitting = (card for card in self.cards.values() if card.rarity == rarity and kind in (None, card.type))
        return [card for card in fitting if card.name not in self.banned for _ in range(card.weight)]


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def load_catalogue(
    cards: Mapping[str, Mapping[str, Any]], packs: Mapping[str, Mapping[str, Any]], banned: Collection[str]
) -> Catalogue:
    """The arguments are the game file's keys of the same names."""
    known_cards = _laid_over(shipped()["cards"], cards)
    known_packs = _laid_over(shipped()["packs"], packs)
    catalogue = Catalogue(
        {name: convert(keys | {"name": name}, Card, f"rules.cards.{name}") for name, keys in known_cards.items()},
        {name: convert({"name": name} | keys, Pack, f"rules.packs.{name}") for name, keys in known_packs.items()},
    )
    with about("rules.banned"):
        catalogue = catalogue.without([catalogue.find(name).name for name in banned])
    _check(catalogue)
    return catalogue


@cache
def shipped() -> dict[str, Any]:
    return parse_toml(packaged(__package__, "catalogue.toml"), "catalogue")


def _laid_over(under: Mapping[str, Any], over: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    merged = dict(under)
    names = {plain(name): name for name in under}
    for written, keys in over.items():
        name = names.setdefault(plain(written), written)
        merged[name] = {**merged.get(name, {}), **keys}
    return merged


def _check(catalogue: Catalogue) -> None:
    owners: dict[str, str] = {}
    for card in catalogue.cards.values():
        for name in (card.name, *card.aliases):
            if owners.setdefault(plain(name), card.name) != card.name:
                raise Problem(f"rules.cards.{card.name}: {name!r} already means {owners[plain(name)]}.")
    for key, pack in catalogue.packs.items():
        if not any(pack.mix.values()):
            raise Problem(f"rules.packs.{key}: mix: give some rarity a share.")
    for rarity in RARITIES:
        if not catalogue.pool(rarity, "target"):
            raise Problem(f"rules.banned: packs need at least one {rarity} target card to draw.")
