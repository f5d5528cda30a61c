"""Reading the choice that some roles make before the game."""

from collections.abc import Sequence

from threadmod.mafia.roles import RolePerk
from threadmod.orders import Grammar, Slots, Token, UnclearError, Vocabulary, Words


class PerkChoice(Grammar[RolePerk]):
    vocabulary = Vocabulary(
        verbs={"take": "take, pick, get, give me, make me"},
        patterns={"perk": ["<take> {perk+}", "{perk+} $"]},
    )

    def __init__(self, perks: Sequence[RolePerk]) -> None:
        self.nouns = {"perk": Words({perk: [perk.name, *perk.words] for perk in perks}, partly=True)}

    def build(self, name: str, slots: Slots) -> list[RolePerk] | None:
        return [slots["perk"]] if len(set(slots.all("perk"))) == 1 else None

    def describe(self, order: RolePerk) -> str:
        return order.name

    def clash(self, earlier: RolePerk, later: RolePerk) -> bool:
        return True

    def check(self, orders: Sequence[RolePerk], unread: Sequence[Token]) -> None:
        if not orders and any("perk" in token.nouns for token in unread):
            raise UnclearError("names a perk without clearly choosing it")
