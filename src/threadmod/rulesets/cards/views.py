"""What each player is told of their own cards. Each view lists what its reader may know."""

from collections.abc import Sequence
from typing import Any

from threadmod.engine import Event, Plan, Slot, To
from threadmod.mafia.announcing import results_view
from threadmod.mafia.resolver import Report
from threadmod.rulesets.cards.catalogue import TYPES
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.state import TOWN, Copy, listed
from threadmod.rulesets.cards.upkeep import vote_weight


def role_pm(dealer: Dealer, slot: Slot) -> Event:
    team = dealer.game.team(slot)
    view = {
        "player": dealer.name(slot),
        "team": team,
        "is_mafia": team != TOWN,
        "partners": [dealer.name(partner) for partner in dealer.game.partners(slot)],
        "day_talk": dealer.options.day_talk,
        "team_theft": dealer.options.theft == "team",
        "xp": dealer.holdings[slot].xp,
        "packs": packs_view(dealer),
        "bold_only": dealer.options.team_orders == "bold",
        "common_flaws_buy_reflexives": dealer.options.common_flaws_buy_reflexives,
    }
    return Event("role", To(slot), "Your role", "cards/role", view)


def packs_view(dealer: Dealer) -> list[dict[str, Any]]:
    return [{"name": pack.name, "price": pack.price, "size": pack.size} for pack in dealer.catalogue.packs.values()]


def sheet(dealer: Dealer, slot: Slot, plan: Plan, reports: Sequence[Report]) -> Event:
    """The player's results, board, hand and xp. Only the Circumspect are told of poison and infection."""
    holding, slots = dealer.holdings[slot], dealer.slots(slot)

    def shown(copy: Copy) -> dict[str, Any]:
        card = dealer.card(copy)
        return {key: getattr(card, key) for key in ("name", "type", "rarity", "text")} | {
            "cost": card.cost + (card.name in dealer.game.nerfed),
            "slots": copy.slots,
            "paid": copy.paid,
            "owed": copy.owed,
            "beloved": "" if copy.beloved is None else dealer.name(copy.beloved),
        }

    view = results_view(reports, dealer.roster) | {
        "phase": plan.name,
        "is_night": plan.kind == "Night",
        "xp": holding.xp,
        "board": [
            {"type": kind, "slots": slots[kind], "cards": [*map(shown, dealer.on_board(slot, kind))]} for kind in TYPES
        ],
        "alibi": [copy.card for copy in holding.alibi],
        "hand": sorted(map(shown, holding.hand), key=lambda card: (TYPES.index(card["type"]), card["name"])),
        "fruit": holding.fruit,
        "ailments": sorted(holding.ailments) if dealer.played(slot, "circumspect") else [],
        "hidden": holding.hidden,
        "votes": vote_weight(dealer, slot),
        "votes_moved": bool(holding.votes_moved),
        "packs": packs_view(dealer),
    }
    return Event("result", To(slot), f"Your cards for {plan.name}", "cards/sheet", view, in_postgame=False)


def holding_in_words(dealer: Dealer, slot: Slot) -> str:
    """For the moderator."""
    holding = dealer.holdings[slot]
    board, hand = listed(holding.board) or "nothing", listed(holding.hand) or "nothing"
    ills = "".join(f" {effect} kills on Night {ill.fatal_on}." for effect, ill in holding.ailments.items())
    return f"{dealer.name(slot)}: {holding.xp} xp. Played: {board}. Loose: {hand}.{ills}"
