"""What each kind of statement orders."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.rulesets.cards.aiming import NAMES_A_CARD, NAMES_TWO_PLAYERS
from threadmod.rulesets.cards.catalogue import RARITIES, Aim, Card
from threadmod.rulesets.cards.orders import XP, Buy, Give, Play, Theft, Use
from threadmod.rulesets.cards.reading.statements import EXCHANGES, Statement
from threadmod.rulesets.cards.reading.tokens import Token

_TYPES = {
    **dict.fromkeys(("action", "actions", "power", "powers"), "action"),
    **dict.fromkeys(("target", "targets"), "target"),
    **dict.fromkeys(("reflexive", "reflexives", "auto", "autos"), "reflexive"),
    **dict.fromkeys(("flaw", "flaws"), "flaw"),
}
_PICKS = ("for", "take", "taking", "get", "with", "bonus", "(")
_MOST_PACKS = 100


class UnclearError(Exception):
    """Its text completes "The PM ..."."""


def buys(statement: Statement) -> Iterator[Buy]:
    tokens = statement.tokens
    for place, token in enumerate(tokens):
        if token.word in ("of", "than") and any(each.pack for each in tokens[:place]):
            return  # "Instead of a Lucky Dip."
        if token.kind == "pack":
            before = [
                each
                for each in tokens[max(place - 1, 0) : place]
                if each.end + 2 >= token.start and XP not in each.word
            ]
            after = [each for each in tokens[place + 1 : place + 2] if each.word.startswith("x")]
            count = next((each.number for each in (*after, *before) if each.kind == "number"), 1)
            yield from [Buy(token.pack)] * min(count, _MOST_PACKS)


def plays(statement: Statement) -> list[Play]:
    """Each card with the words that follow it: what it replaces, and which bonus it takes."""
    found: list[Play] = []
    verb, *rest = statement.tokens
    is_swap = verb.card.effect == "swap" if verb.card else verb.word in EXCHANGES
    waiting = ""  # The old card of "replace Protect with Track".
    for card, before, after in _cards_in_context(rest if is_swap else statement.tokens):
        words = {token.word for token in before}
        if is_swap and not waiting and (not found or words & {"and", ","}):
            waiting = card.name
        elif found and words & {"over", "instead", "replacing", "destroying", "place"}:
            found[-1] = replace(found[-1], over=card.name, bonus=found[-1].bonus or _bonus(after))
        elif found and card.effect == "alibi" and words & {"as", "in", "into"}:
            found[-1] = replace(found[-1], dummy=True)
        elif "not" not in words:
            bonus = _bonus(after) or (() if found else _bonus(before))
            dummy = any(token.word == "dummy" for token in after)
            found.append(Play(card.name, waiting, bonus if card.type == "flaw" or card.slots else (), dummy))
            waiting = ""
    if waiting:
        raise UnclearError(f"does not say what replaces {waiting}")
    return found


def lone_bonus(statement: Statement) -> tuple[str, ...]:
    """As in "Bonus: an action slot", which follows its card."""
    return () if statement.cards() else _bonus(statement.tokens)


def _cards_in_context(tokens: Sequence[Token]) -> Iterator[tuple[Card, Sequence[Token], Sequence[Token]]]:
    edges = [-1, *(place for place, token in enumerate(tokens) if token.card), len(tokens)]
    for previous, place, following in zip(edges, edges[1:], edges[2:], strict=False):
        if card := tokens[place].card:
            yield card, tokens[previous + 1 : place], tokens[place + 1 : following]


def _bonus(tokens: Sequence[Token]) -> tuple[str, ...]:
    """Only what follows "for" or the like counts, since "in my flaw slot" picks nothing."""
    found: list[str] = []
    marked = False
    for before, token in pairwise([Token("mark", 0, 0), *tokens]):
        if token.word.endswith(XP) or token.word == "experience":
            return (XP,)
        marked = token.word in _PICKS or (marked and token.word not in ("in", "\n"))
        if marked and token.word in _TYPES:
            found += [_TYPES[token.word]] * (2 if before.number == 2 else 1)
    return tuple(found)


def gifts(statement: Statement) -> list[Give]:
    pairs = _paired(statement)
    if any(slot is None or not cards for slot, cards in pairs):
        raise UnclearError("does not say which card goes to whom")
    return [Give(card.name, slot) for slot, cards in pairs if slot is not None for card in cards]


def thefts(statement: Statement) -> list[Theft]:
    pairs = _paired(statement)
    if any(slot is None or len(cards) > 1 for slot, cards in pairs):
        raise UnclearError("does not say which card Theft is to take from whom")
    return [Theft(slot, cards[0].name if cards else "") for slot, cards in pairs if slot is not None]


def _paired(statement: Statement) -> list[tuple[Slot | None, list[Card]]]:
    """Each player with their cards: those before a "to" or "from", or else those that follow the name."""
    tokens = statement.tokens
    if tokens and tokens[0].card and tokens[0].card.effect in ("steal", "gift"):
        tokens = tokens[1:]  # It was the verb.
    things = [token for token in tokens if token.card or token.kind == "player"]
    cards_lead = bool(things and things[0].card)
    pairs: list[tuple[Slot | None, list[Card]]] = []
    cards: list[Card] = []
    for place, token in enumerate(tokens):
        if token.kind == "player":
            pairs.append((token.slot, cards))
            cards = []
        elif token.card and pairs and not cards_lead and not _leads_to_a_player(tokens[place + 1 : place + 3]):
            pairs[-1][1].append(token.card)
        elif token.card:
            cards.append(token.card)
    return pairs + [(None, cards)] * bool(cards)


def _leads_to_a_player(tokens: Sequence[Token]) -> bool:
    return len(tokens) == 2 and tokens[0].word in ("to", "from") and tokens[1].kind == "player"


def uses(statement: Statement, sender: Slot) -> list[Use]:
    """One for each player named. With none named, one that is left for its target card to aim."""
    cards, words = statement.cards(), statement.words()
    actions = [card for card in cards if card.type == "action"]
    kills = [card for card in actions if card.effect == "kill"]
    subvert = statement.verb == "subvert" or (bool(kills) and actions[0] not in kills and not _names_a_card(actions[0]))
    action = next((card for card in actions if not (subvert and card in kills)), None)
    use = Use(action.name if action else "", aim=_aim(statement), subvert=subvert)
    if statement.verb == "decoy":
        use = Use("", decoy=True)
    elif action and not subvert:
        use = _with_details(use, action, [card for card in cards if card is not action] or cards[1:], statement)
    carriers = [card.name for card in cards if card.type == "target" and card.name != use.detail]
    use = replace(use, via=carriers[0] if carriers else "")
    players = _players(statement.tokens)
    if not players and use.aim is None and {"myself", "self", "me"} & set(words[:3]):
        players = [sender]
    if action and action.effect in NAMES_TWO_PLAYERS and not subvert and players:
        if len(players) > 2:
            raise UnclearError(f"names more than two players for {action.name}")
        return [replace(use, target=players[0], second=players[1] if players[1:] else None)]
    return [replace(use, target=player) for player in players] or [use]


def _names_a_card(action: Card) -> bool:
    return action.effect in NAMES_A_CARD


def _with_details(use: Use, action: Card, others: list[Card], statement: Statement) -> Use:
    words = statement.words()
    if _names_a_card(action) or action.effect == "besmirch":
        return replace(use, detail=others[0].name if others else "")
    if action.effect == "share":
        return replace(use, amount=next((token.number for token in statement.tokens if token.kind == "number"), None))
    if action.effect == "power_cop":
        return replace(use, detail=next((_TYPES[word] for word in words if _TYPES.get(word, "target") != "target"), ""))
    rarities = (rarity for rarity in RARITIES if {rarity, f"{rarity}s"} & set(words))
    return replace(use, detail=next(rarities, "")) if len(action.gives) > 1 else use


def _players(tokens: Sequence[Token]) -> list[Slot]:
    """Without those set aside, as in "Bob, not Ann" and "Bob instead of Ann"."""
    found: list[Slot] = []
    for before, token in pairwise([Token("mark", 0, 0), *tokens]):
        is_set_aside = before.word == "not" or (before.word in ("of", "than") and found)
        if token.slot is not None and not is_set_aside:
            found.append(token.slot)
    return found


def _aim(statement: Statement) -> Aim | None:
    words = statement.words()
    if {"targeting", "visiting", "visitors"} & set(words) or (("who", "targets") in pairwise(words)):
        return "their visitors" if statement.has_player() else "my visitors"
    if ("s", "target") in pairwise(words):
        return "their target"
    if statement.has_player():
        return None
    if {"random", "randomly"} & set(words):
        return "random"
    return "everyone" if {"everyone", "everybody", "every", "all"} & set(words) else None
