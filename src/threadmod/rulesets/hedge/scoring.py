"""Scores, and when the game is over."""

from typing import Literal

from msgspec import Struct

from threadmod.engine import Choice, Slot
from threadmod.rulesets.hedge.campaign import Campaign, Case
from threadmod.rulesets.hedge.squares import spread
from threadmod.rulesets.hedge.travel import frontier

JOINED, APART = 10, 1

Ending = Literal["", "last lord", "all claimed", "uncontested", "last turn", "ruling"]


class Score(Struct, frozen=True):
    joined: int
    apart: int
    debt: int
    points: int


def score(game: Campaign, slot: Slot) -> Score:
    """Ruling 26. With `water_joins_land`, so does a boat's journey."""
    chart, lord, county = game.chart, game.realm.lords[slot], set(game.realm.county(slot))
    sailing = game.tables.vessels["boat"].squares if game.options.water_joins_land else 0
    seats = [lord.seat] if game.realm.castle(slot) else []
    joined = spread(seats, lambda square: frontier(chart, [square], sailing) & county)
    apart = len(county) - len(joined)
    return Score(len(joined), apart, lord.debt, JOINED * len(joined) + APART * apart - lord.debt)


def ending(game: Campaign) -> Ending:
    realm = game.realm
    unclaimed = {square for square in game.chart.land if realm.owner(square) is None}
    if len(realm.living) < min(len(realm.lords), 2):
        return "last lord"
    if not unclaimed:
        return "all claimed"
    if game.options.last_turn and game.turn >= game.options.last_turn:
        return "last turn"
    claimed = set(game.chart.land) - unclaimed
    if claimed and not unclaimed & frontier(game.chart, claimed, game.tables.vessels["ship"].squares):
        text = "No unclaimed land is in anyone's reach, even by ship. Can any square still be contested?"
        choices = [Choice("end", "No: end the game and score it"), Choice("on", "Yes: play on")]
        return "uncontested" if game.decide(Case("uncontested", text, choices)) == "end" else ""
    return ""
