"""Rolls and changes to counters, in a game whose posts may order them."""

import tomllib
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from threadmod.engine import Roster, Slot
from threadmod.orders import Players, Shaped, Slots, Token, UnclearError, Vocabulary, Words
from threadmod.paths import packaged
from threadmod.reading.english import is_grammar
from threadmod.rulesets.card_table.catalogue import Catalogue
from threadmod.rulesets.card_table.moves import Change, Moves, Order, Roll
from threadmod.rulesets.card_table.options import Options
from threadmod.rulesets.card_table.state import CardTable

MOST_DICE, MOST_SIDES = 20, 1000

_DAMAGE = "damage"
_LIFE = ("life", "health", "hp", "hit points")
_LOOSE = ("counter", "number", "signed", "player", "dice")
_DICE = Shaped(
    r"(\d{0,4})d(\d{1,6})s?(?: ?([+-]) ?(\d{1,4})(?! ?d\d))?",
    lambda match: Roll(int(match[1] or 1), int(match[2]), int(f"{match[3]}{match[4]}") if match[3] else 0),
)
_SIGNED = Shaped(r"[+-]\d{1,6}(?!/)", lambda match: int(match[0]))
_NEW_COUNTER = Shaped(
    r"(?:[a-z]{3,20}|[+-]\d/[+-]\d)(?= counters?\b)", lambda match: None if is_grammar(match[0].lower()) else match[0]
)


@cache
def _vocabulary(*names: str) -> Vocabulary:
    parts: dict[str, dict[str, Any]] = {}
    for name in ("vocabulary", *names):
        for part, entries in tomllib.loads(packaged(__package__, f"{name}.toml")).items():
            known = parts.setdefault(part, {})
            known |= {key: known[key] + each if key in known else each for key, each in entries.items()}
    return Vocabulary(**parts)


class _Counters:
    """Those on the table, and any other word that stands before "counter"."""

    def __init__(self, names: Collection[str]) -> None:
        self._known = Words({name: _LIFE if name.casefold() in _LIFE else [name] for name in names})

    def find(self, text: str, tokens: Sequence[Token]) -> list[Any]:
        return [*self._known.find(text, tokens), *_NEW_COUNTER.find(text, tokens)]


class WiderMoves(Moves):
    def __init__(self, state: CardTable, sender: Slot, catalogue: Catalogue, roster: Roster, options: Options) -> None:
        seat, cards = state.seats[sender], catalogue.cards
        shown = {piece.card for each in state.seats.values() for piece in each.play}
        unseen = [cards[piece.card] for piece in seat.hand if piece.card not in shown]
        super().__init__(catalogue, [cards[piece.card] for piece in seat.hand + seat.play], unseen)
        counters = {slot: state.seats[slot].counters for slot in sorted(state.order)}
        self._roster, self._sender, self._counters = roster, sender, counters
        reads_counters = options.counter_posts != "ignore"
        self.vocabulary = _vocabulary(*["dice"] * options.dice, *["counters"] * reads_counters)
        nouns = {**self.nouns, "dice": _DICE} if options.dice else {**self.nouns}
        if reads_counters:
            names = dict.fromkeys([*(name for each in counters.values() for name in each), _DAMAGE])
            players = Players(roster.names(), counters.keys(), sender)
            nouns |= {"player": players, "signed": _SIGNED, "counter": _Counters(names)}
        self.nouns = nouns

    def build(self, name: str, slots: Slots) -> Sequence[Order] | None:
        match name:
            case "roll" | "coin":
                one = slots.get("dice") or Roll(1, 2 if name == "coin" else slots.get("sides", 6))
                roll = Roll(one.dice * slots.get("number", 1), one.sides, one.plus, coins=name == "coin")
                if not (0 < roll.dice <= MOST_DICE and 1 < roll.sides <= MOST_SIDES):
                    raise UnclearError(f"must roll 1 to {MOST_DICE} dice, of 2 to {MOST_SIDES} sides")
                return [roll]
            case "unclear roll":
                raise UnclearError("may roll dice", [slots.get("dice") or Roll(1, 6)])
            case "gain" | "lose" | "suffer" | "signed" | "set":
                is_a_number = any({"counter", "number"} <= each.senses.keys() for each in slots.tokens)
                return None if is_a_number else [self._change(name, slots)]
        return super().build(name, slots)

    def _change(self, way: str, slots: Slots) -> Change:
        words, counter = {token.word for token in slots.tokens}, slots["counter"]
        number = slots.get("signed", slots.get("number", 1))
        amount = -number if way == "lose" else number
        verbs = [token for token in slots.tokens if "verb" in token.senses]
        if counter == _DAMAGE and any(verb.word.startswith(("heal", "recover")) for verb in verbs):
            amount = -number
        if card := slots.get("card"):
            owner = slots.get("player", self._sender if "my" in words else None)
            whose = "" if owner is None else self._roster.name(owner)
            guesses = [Change(owner, whose, counter, amount, way == "set", card)]
        else:
            meant = self._meant(way, slots, words)
            guesses = [each for slot in meant for each in self._of(slot, counter, amount, way == "set")]
        has_amount = words & {"counter", "point"} or slots.all("number") or slots.all("signed")
        doubts = {
            "may speak of the past": any(each.senses["verb"].form == "past" for each in verbs),
            "does not say by how much a counter changes": not has_amount,
            "does not say whose counter changes, or which": len(guesses) != 1,
            f"does not say whether {counter} goes up or down": way == "suffer" and counter != _DAMAGE,
        }
        if why := next((why for why, applies in doubts.items() if applies), ""):
            opposites = [each._replace(amount=-each.amount) for each in guesses if why.endswith("down")]
            raise UnclearError(why, *([each] for each in (*opposites, *guesses)))
        return guesses[0]

    def _meant(self, way: str, slots: Slots, words: Collection[str]) -> list[Slot]:
        """A bare "gain 2 life" is the author's, but "take 2 damage" may be said to anyone."""
        others = [slot for slot in self._counters if slot != self._sender]
        if slots.all("player"):
            return slots.all("player")
        if "you" in words:
            return others
        return [self._sender] if "i" in words or way != "suffer" else [*others, self._sender]

    def _of(self, slot: Slot, counter: str, amount: int, sets: bool = False) -> list[Change]:
        """Damage comes off a player's life, unless the game counts it upwards."""
        held, name = self._counters.get(slot, ()), self._roster.name(slot)
        if counter != _DAMAGE or not held or _DAMAGE in map(str.casefold, held):
            return [Change(slot, name, counter, amount, sets)]
        lives = [each for each in held if each.casefold() in _LIFE]
        lowered = [Change(slot, name, each, -amount) for each in (lives or held) if not sets]
        return lowered if lives else [*lowered, Change(slot, name, counter, amount, sets)]

    def check(self, orders: Sequence[Order], unread: Sequence[Token]) -> None:
        """An amount and a counter that no pattern took, as in "Cat hits Bob for 2 damage"."""
        super().check(orders, unread)
        found = {kind: [each.value(kind) for each in unread if kind in each.senses] for kind in _LOOSE}
        if found["counter"] and (amounts := found["signed"] or found["number"]):
            counter, amount = found["counter"][0], amounts[-1]
            signs = (1,) if counter == _DAMAGE or found["signed"] else (-1, 1)
            slots = found["player"] or sorted(self._counters, key=lambda slot: slot == self._sender)
            changes = [each for slot in slots for sign in signs for each in self._of(slot, counter, sign * amount)]
            raise UnclearError("may change a counter", *([each, *orders] for each in changes))
        if found["dice"]:
            raise UnclearError("may roll dice", [found["dice"][0], *orders])
