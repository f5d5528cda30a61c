"""Target cards have no names in the game's own text, so players may describe them instead."""

import re
from collections.abc import Collection, Iterable

from threadmod.rulesets.cards.catalogue import Aim, Card

_NUMBERS = {"one": 1, "1": 1, "an": 1, "two": 2, "2": 2, "three": 3, "3": 3}
_NUMBER = "|".join(_NUMBERS)
_OPENING = rf"(?:up to )?(?:{_NUMBER}) actions? on"
_WORDS = (
    f"{_NUMBER}|up to|a|any|some|all|the|other|another|living|dead|or alive|alive|or dead|random|every|everyone|"
    "targets?|target's|players?|player's|who is|targeting|your|yourself|you|during|by day|day|at once|or fewer"
)
DESCRIPTION = re.compile(
    rf"""(?<=["\[]){_OPENING}[^"\]\n]{{1,200}}(?=["\]])"""
    rf"""|\b{_OPENING}(?:,? (?:{_WORDS})(?![\w']))+(?: \([^()\n]{{1,100}}\))?"""
    r"""(?:\. gain another slot of any kind)?""",
    re.IGNORECASE,
)
_AIMS: dict[Aim, str] = {
    "my visitors": r"targeting (?:you|yourself|me)\b",
    "their visitors": r"targeting",
    "their target": r"'s target",
    "random": r"random",
    "everyone": r"\b(?:every|all)\b",
    "self": r"yourself",
}


def described(words: str, cards: Iterable[Card], held: Collection[str]) -> list[Card]:
    """The target cards that fit. Where the words leave several, those that the player holds."""
    words = words.lower()
    aim = next((aim for aim, sign in _AIMS.items() if re.search(sign, words)), "named")
    numbers = [_NUMBERS[word] for word in re.findall(rf"\b(?:{_NUMBER})\b", words)]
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
