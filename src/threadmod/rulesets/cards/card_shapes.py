"""What each of the patterns in vocabulary.toml orders, given the sender's hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.orders import Slots, Token, UnclearError
from threadmod.rulesets.cards.aiming import NAMES_A_CARD, NAMES_TWO_PLAYERS
from threadmod.rulesets.cards.catalogue import Card, Catalogue
from threadmod.rulesets.cards.orders import XP, Buy, Cancel, Give, Killer, Order, Play, Theft, Use, card_of
from threadmod.rulesets.cards.transactions import only

KINDS: dict[str, list[type[Order]]] = {
    "buy": [Buy],
    "play": [Play],
    "give": [Give],
    "theft": [Theft],
    "all": [Buy, Play, Give, Theft, Use],
}
_MOST_PACKS = 100
_BEFORE_A_TARGET = ("targeting", "on", "at", "onto", "against", "both", ":", ">", "-", "—", "(")


@dataclass(frozen=True, kw_only=True)
class Hand:
    """What the moderator knows of a PM's sender."""

    slot: Slot
    loose: Sequence[str]
    played: Sequence[str]  # With those they have ordered played.
    is_mafia: bool
    standing: Sequence[Order]

    @property
    def held(self) -> set[str]:
        return {*self.loose, *self.played}


class CardShapes:
    """One for each message, since "use it" depends on what the message has played."""

    def __init__(self, cards: Catalogue, hand: Hand, tokens: Sequence[Token] = ()) -> None:
        self._cards, self._hand, self._tokens = cards, hand, tokens
        self._plays: list[str] = []

    @property
    def board(self) -> list[str]:
        return [*self._hand.played, *self._plays]

    def build(self, name: str, slots: Slots) -> Sequence[Any] | None:
        match name:
            case "keep":
                return [] if self._changes_nothing(slots) else None
            case "cancel":
                return [Cancel(kind) for kind in KINDS[slots["kind"]]]
            case "withdraw":  # An action with that card comes first, and is for the shared patterns to cancel.
                kinds = [type(order) for order in self._hand.standing if card_of(order) == slots["card"]]
                return None if Use in kinds else [Cancel(kind, slots["card"]) for kind in dict.fromkeys(kinds)] or None
            case "killer":
                return [Killer(slots.get("player", self._hand.slot))]
            case "buy":
                counts = [(each["pack"], each.get("times", each.get("number", 1))) for each in slots.items()]
                return [Buy(pack) for pack, count in counts for _ in range(min(count, _MOST_PACKS))]
            case "play" | "seat":
                return self._played(slots, must_be_loose=name == "seat")
            case "theft" | "steal":
                return self._thefts(slots) if name == "theft" or self._hand.is_mafia else None
            case "give":
                return self._gifts(slots)
            case "share":
                card = next(card for card in self._cards.cards.values() if card.effect == "share")
                return [Use(card.name, slots["player"], amount=slots["xp"])]
            case "decoy":
                return self._aimed(Use("", decoy=True), slots)
            case "reuse":
                return self._reused(slots)
        return self._used(slots.get("used", ""), slots, subvert=name == "subvert")

    def is_loose(self, name: str, slots: Slots, orders: Sequence[Any]) -> bool:
        """An action aimed at nobody, or with a card that the sender lacks, is an order only in a clause of its own."""
        use = orders[0]
        if not isinstance(use, Use):
            return False
        is_theirs = name != "use" or use.card in self._hand.held or self._hand.is_mafia or len(slots.tokens) > 2
        return (use.target is None and use.aim is None) or not is_theirs

    def _changes_nothing(self, slots: Slots) -> bool:
        """To keep a played card that is not in use may be a pass."""
        if kind := slots.get("kind"):
            return any(type(order) in KINDS[kind] for order in self._hand.standing)
        is_in_use = any(use.card == slots["card"] for use in only(Use, self._hand.standing))
        return is_in_use or slots["card"] not in self._hand.played

    def _played(self, slots: Slots, *, must_be_loose: bool) -> list[Order] | None:
        items = [each for each in slots.items() or [slots] if each.get("card")]
        if any(map(self._opens_a_use, (each.token("card") for each in items))):
            return None
        plays: list[Play] = []
        for item in items:
            card, bonus = self._cards[item["card"]], self._bonus(item, slots.tokens)
            if bonus and not (card.type == "flaw" or card.slots):
                return None
            may_be_used = must_be_loose or (plays and card.name in self.board)
            if may_be_used and not bonus and card.name not in self._hand.loose:
                return None
            plays.append(Play(card.name, item.get("over", ""), bonus, bool(item.get("dummy"))))
        used = slots.get("used", "")
        uses = self._used(used, slots) if used else []
        if uses is None:
            return None
        if used in self._hand.loose and used not in (*self._hand.played, *(play.card for play in plays)):
            plays.append(Play(used))
        self._plays += [play.card for play in plays if play.card not in self._plays]
        return [*plays, *uses]

    def _bonus(self, item: Slots, tokens: Sequence[Token]) -> tuple[str, ...]:
        """What is picked between this card and the next. "In my flaw slot" picks nothing."""
        kinds = {capture.token for capture, _ in item.held if capture.name == "type"}
        own = (item.token("card"), item.token("over"))
        found: list[str] = []
        count = 1
        for token in tokens[tokens.index(item.token("card")) :]:
            if "card" in token.senses and token not in own and not item.get("dummy"):
                break
            if "xp" in token.senses or token.word in (XP, "exp", "experience"):
                return (XP,)
            if token in kinds:
                found += [token.value("type")] * count
            count = 2 if token.value("number") == 2 or (count == 2 and token.word in ("extra", "new")) else 1
        return tuple(found)

    def _opens_a_use(self, token: Token | None) -> bool:
        """In "Play Holy and protect Bob", Protect is no part of the list before it."""
        if token is None or self._cards[token.value("card")].type != "action":
            return False
        start = token.index + 1 + any(each.word == "targeting" for each in self._tokens[token.index + 2 :][:1])
        ahead = (each for each in self._tokens[start : start + 3] if each.word not in _BEFORE_A_TARGET)
        following = next(ahead, None)
        if following is None:
            return False
        effect = self._cards[token.value("card")].effect
        takes = {"player", "aim", *["card"] * (effect in (*NAMES_A_CARD, "steal")), *["xp"] * (effect == "share")}
        return bool(takes & following.senses.keys())

    def _ends_in_a_use(self, slots: Slots) -> bool:
        cards = (capture.token for capture, _ in slots.held if capture.name in ("card", "detail"))
        return slots.tokens[-1] in cards and self._opens_a_use(slots.tokens[-1])

    def _thefts(self, slots: Slots) -> list[Theft] | None:
        if self._ends_in_a_use(slots):
            return None
        return [Theft(each["player"], each.get("card", "")) for each in slots.items() or [slots]]

    def _gifts(self, slots: Slots) -> list[Give] | None:
        is_the_card = slots.tokens[0].value("card") in self.board and slots.token("card") is not slots.tokens[0]
        if is_the_card or self._ends_in_a_use(slots):
            return None
        gifts = [Give(card, each["player"]) for each in slots.items() for card in each.all("card")]
        if slots.get("price"):
            raise UnclearError("is conditional on a card in return", gifts)
        return gifts

    def _reused(self, slots: Slots) -> Sequence[Order] | None:
        """ "Use it" is of the action just played, or else of the only one."""
        for cards in (self._plays, self._hand.played):
            readings = [self._used(name, slots) for name in dict.fromkeys(cards) if self._cards[name].type == "action"]
            if len(fitting := [each for each in readings if each]) > 1:
                raise UnclearError("does not say which action to use", *fitting)
            if fitting:
                return fitting[0]
        return None

    def _used(self, name: str, slots: Slots, *, subvert: bool = False) -> Sequence[Order] | None:
        card = self._cards[name] if name else None
        if card and card.type != "action":
            return None
        named = {capture.token for capture, _ in slots.held}
        others = [token for token in slots.tokens if token not in named]
        if subvert or any(token.word.startswith(("kill", "subver")) for token in others):
            is_detailed = any(slots.all(detail) for detail in ("detail", "xp", "number", "type", "rarity"))
            kill = Use("" if card is None or card.effect == "kill" else name, subvert=True)
            return None if is_detailed else self._aimed(kill, slots)
        if card is None or (use := self._detailed(card, slots)) is None or self._ends_in_a_use(slots):
            return None
        uses = self._aimed(use, slots)
        if not slots.all("player") and others and all(token.word == "card" for token in others):
            return None  # "I want the Kill card".
        may_be_given = any(token.word in ("give", "send", "to") for token in others)
        if may_be_given and name in self._hand.loose and name not in self.board:
            raise UnclearError(f"may mean to use {name} or to give it away", *filter(None, [uses]))
        if uses and card.effect == "steal" and self._hand.is_mafia and name not in self.board:
            return [Theft(use.target) for use in uses if use.target is not None] or None
        return None if uses and name not in self._hand.held and len(slots.tokens) == 1 else uses

    def _detailed(self, card: Card, slots: Slots) -> Use | None:
        """None if the words name something that this action does not ask for."""
        given = {kind for kind in ("detail", "xp", "number", "type", "rarity") if slots.all(kind)}
        if card.effect in (*NAMES_A_CARD, "besmirch"):
            via = slots.get("via", "")  # In "Besmirch Bob with Mole", Mole is no target card.
            use, takes = Use(card.name, detail=slots.get("detail", "" if via in self.board else via)), {"detail"}
        elif card.effect == "share":
            use, takes = Use(card.name, amount=slots.get("xp", slots.get("number"))), {"xp", "number"}
        elif card.effect == "power_cop" and slots.get("type") != "target":
            use, takes = Use(card.name, detail=slots.get("type", "")), {"type"}
        elif len(card.gives) > 1 and slots.all("rarity"):
            use, takes = Use(card.name, detail=slots["rarity"]), {"rarity", "number"}
        else:
            use, takes = Use(card.name), set()
        return use if given <= takes else None

    def _aimed(self, use: Use, slots: Slots) -> list[Use] | None:
        """One for each player named. With none named, one that is left for its target card to aim."""
        words, via = {token.word for token in slots.tokens}, slots.get("via", "")
        via = "" if via == use.detail and not slots.all("detail") else via
        if via and self._cards[via].type != "target":
            return None
        use, players = replace(use, via=via, aim=slots.get("aim")), slots.all("player") + slots.all("second")
        if (followed := slots.get("followed")) is not None:
            return [replace(use, target=followed, aim="their target")]
        if (visited := slots.get("visited", self._hand.slot)) != self._hand.slot:
            return [replace(use, target=visited, aim="their visitors")]
        if slots.all("visited") or (words & {"you", "visitors"} and not players):
            return [replace(use, aim="my visitors")]
        if use.card and self._cards[use.card].effect in NAMES_TWO_PLAYERS and not use.subvert and players:
            if len(players) > 2:
                raise UnclearError(f"names more than two players for {use.card}")
            return [replace(use, target=players[0], second=players[1] if players[1:] else None)]
        if slots.all("second"):
            return None
        players += [self._hand.slot] * ("yourself" in words)
        return [replace(use, target=player) for player in players] or [use]
