"""Finding cards in a PM: by name, pasted from a list or, as the game's own text names no target card, described."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from threadmod.orders import Claim, Sense, Shaped, Token, Words
from threadmod.orders.tokens import ENGLISH, split
from threadmod.rulesets.cards.catalogue import Aim, Card

_PASTED = r"\[?\([CUR]\) ?([ATRF]): ?([^\]\n]{1,400})\]?"  # As the game's own text lists cards.
_NUMBER = "|".join(["an", r"\d", *ENGLISH["numbers"].split()])
_OPENING = rf"(?:up to )?(?:{_NUMBER}) actions? on"
_WORDS = (
    f"{_NUMBER}|up to|a|any|some|all|the|other|another|living|dead|or alive|alive|or dead|random|every|everyone|"
    "targets?|target['’]s|players?|player['’]s|who is|targeting|your|yourself|you|during|by day|day|at once|or fewer"
)
DESCRIPTION = re.compile(
    rf"""(?<=["“\[]){_OPENING}[^"”\]\n]{{1,200}}(?=["”\]])"""
    rf"""|\b{_OPENING}(?:,? (?:{_WORDS})(?![\w'’]))+(?: \([^()\n]{{1,100}}\))?"""
    r"""(?:\. gain another slot of any kind)?""",
    re.IGNORECASE,
)
_AIMS: dict[Aim, str] = {
    "my visitors": r"targeting (?:you|yourself|me)\b",
    "their visitors": r"targeting",
    "their target": r"['’]s target",
    "random": r"random",
    "everyone": r"\b(?:every|all)\b",
    "self": r"yourself",
}


class CardWords:
    """Many cards are called by everyday words, so only those in `held` are taken for cards outside an order.

    An action card never is, since its name is a verb.
    """

    def __init__(self, cards: Iterable[Card], held: Collection[str]) -> None:
        self._cards = {card.name: card for card in cards}
        self._held = held

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        for claim in _names(tuple(self._cards.values())).find(text, tokens):
            card = self._cards[claim.sense.values[0]]
            yield claim._replace(sense=claim.sense._replace(weak=card.type == "action" or card.name not in self._held))
        for shaped in (Shaped(_PASTED, self._pasted), Shaped(DESCRIPTION.pattern, lambda m: self._described(m[0]))):
            yield from (claim._replace(sense=Sense(claim.sense.values[0])) for claim in shaped.find(text, tokens))

    def _described(self, words: str) -> tuple[str, ...] | None:
        return tuple(card.name for card in described(words, self._cards.values(), self._held)) or None

    def _pasted(self, pasted: re.Match[str]) -> tuple[str, ...] | None:
        if pasted[1] == "T":
            return self._described(pasted[2])
        claims = _names(tuple(self._cards.values())).find(pasted[2], split(pasted[2]))
        return next((claim.sense.values for claim in reversed(list(claims)) if claim.first == 0), None)


@lru_cache(maxsize=8)
def _names(cards: tuple[Card, ...]) -> Words:
    return Words({card.name: (card.name, *card.aliases) for card in cards})


def described(words: str, cards: Iterable[Card], held: Collection[str]) -> list[Card]:
    """The target cards that fit. Where the words leave several, those that the player holds."""
    words = words.lower()
    aim = next((aim for aim, sign in _AIMS.items() if re.search(sign, words)), "named")
    numbers = [each.value("number") or 1 for each in split(words) if "number" in each.senses or each.word == "an"]
    if not numbers:
        return []
    players = numbers[1] if len(numbers) > 1 else numbers[0] if aim == "random" else 1
    is_dead = "dead" in words and "alive" not in words
    shape = (aim, numbers[0], players, is_dead, "day" in words)
    fitting = [
        card
        for card in cards
        if card.type == "target" and (card.aim, card.actions, card.players, card.among == "dead", card.by_day) == shape
    ]
    signs = {
        "decoys": "nothing|decoy",
        "slots": "slot",
        "repeats": "can be the same|repeats",
        "in_full": "no less|both",
    }
    for key, sign in signs.items():
        if re.search(sign, words):
            fitting = [card for card in fitting if getattr(card, key)] or fitting
    fitting = [card for card in fitting if card.name in held] or fitting
    return [card for card in fitting if not (card.decoys or card.slots)] or fitting
