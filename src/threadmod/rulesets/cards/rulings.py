"""The moderator's rulings on a player's cards, xp and condition."""

import re

from threadmod.engine import Slot
from threadmod.errors import Problem
from threadmod.rulesets.cards.board import force
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.state import Ailment, first_copy

CARD_RULINGS = {
    "xp PLAYER [+|-]NUMBER": "Set a player's xp, or add to it or take from it.",
    "card PLAYER add|play|loosen|destroy CARD": "Deal a card, put it in a free slot, unplay it, or destroy it.",
    "condition PLAYER CONDITION [off]": "Make a player poisoned, infected, hidden, blackmailed or pardoned, or end it.",
}
_AILMENTS = {"poisoned": "poison", "infected": "infect"}


def set_xp(dealer: Dealer, slot: Slot, words: list[str]) -> None:
    number = re.fullmatch(r"([+-]?)\d{1,4}", "".join(words))
    if not number:
        raise Problem("Write it like: xp Ann 3, or xp Ann +1.")
    holding, ledger = dealer.holdings[slot], dealer.game.ledger
    change = max(int(number[0]) - (0 if number[1] else holding.xp), -holding.xp)
    holding.xp += change
    ledger.xp_in += max(change, 0)
    ledger.xp_out += max(-change, 0)


def move_card(dealer: Dealer, slot: Slot, words: list[str]) -> None:
    holding = dealer.holdings[slot]
    piles = {"add": [], "play": holding.hand, "loosen": holding.board + holding.alibi, "destroy": holding.copies()}
    how = words[0].lower() if len(words) > 1 else ""
    if how not in piles:
        raise Problem("Write it like: card Ann add Protect. Or say play, loosen or destroy.")
    card = dealer.catalogue.find(" ".join(words[1:]))
    copy = first_copy(piles[how], card.name)
    if how == "add":
        dealer.hand(slot, dealer.mint(card.name))
    elif copy is None:
        raise Problem(f"{dealer.name(slot)} has no {card.name} to {how}.")
    elif how == "destroy":
        dealer.destroy(slot, copy)
    elif how == "loosen":
        dealer.loosen(slot, copy)
        dealer.tidy(slot)
    elif dealer.free_slots(slot, card.type) > 0:
        force(dealer, slot, copy)
    else:
        raise Problem(f"{dealer.name(slot)} has no free {card.type} slot. Loosen or destroy a card first.")


def set_condition(dealer: Dealer, slot: Slot, words: list[str], cycle: int) -> None:
    holding, (condition, *rest) = dealer.holdings[slot], [word.lower() for word in words or [""]]
    if condition not in (*_AILMENTS, "hidden", "blackmailed", "pardoned") or rest not in ([], ["off"]):
        raise Problem("Write it like: condition Ann poisoned, or condition Ann hidden off.")
    if condition not in _AILMENTS:
        setattr(holding, condition, not rest)
    elif rest:
        holding.ailments.pop(_AILMENTS[condition], None)
    else:
        holding.ailments[_AILMENTS[condition]] = Ailment(cycle + 1)
