"""Starting a game, or one night outside any game."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from threadmod.engine import Closing, Event, Phase, Table
from threadmod.errors import Problem, about
from threadmod.mafia.dealing import deal, placed
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.state import DEAD_CHAT
from threadmod.mafia.taking_over import take_over
from threadmod.mafia.village.state import VillageSeat
from threadmod.rulesets.cards.catalogue import TYPES
from threadmod.rulesets.cards.effects import check_card
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.phases import CardConfirmation, CardDay, CardNight
from threadmod.rulesets.cards.position import TypedCardSeat
from threadmod.rulesets.cards.rulings import CardPhase
from threadmod.rulesets.cards.state import TOWN, CardGame, Holding, Ledger, role_on

PHASES: dict[str, type[Phase[Any, Any]]] = {"confirmation": CardConfirmation, "day": CardDay, "night": CardNight}
_XP = re.compile(r"([0-9]{1,4}) ?xp", re.IGNORECASE)


def start(table: Table[CardOptions]) -> Closing[Any]:
    _check(table.options)
    teams = _deal_sides(table)
    trace = [f"{table.roster.name(slot)} is {team}." for slot, team in enumerate(teams)]
    game = CardPhase(_new_game(teams, table.options), table)
    return take_over(game, trace, TypedCardSeat) if table.under_way else game.open_game(trace)


def rules(table: Table[CardOptions]) -> Event:
    """From `starting_xp` on, the options are rules of play. Those before it may hold the setup."""
    catalogue, keys = table.options.card_catalogue, CardOptions.__struct_fields__
    view = {key: getattr(table.options, key) for key in keys[keys.index("starting_xp") :]}
    view |= {"cards": [*map(asdict, catalogue.dealt())], "packs": [*map(asdict, catalogue.packs.values())]}
    return rules_post(table, "cards/rules", **view)


def lone_night(written: Sequence[str], table: Table[CardOptions]) -> CardNight:
    """From words such as "Mafia, Kill, Single Mark, loose Protect, 3 xp". A board is taken as it is written."""
    _check(table.options)
    parts = [[part.strip() for part in each.split(",")] for each in written]
    with about("players"):
        night = CardNight(_new_game([table.options.team_named(side) for side, *_ in parts], table.options), table)
        for holding, (_, *details) in zip(night.state.holdings, parts, strict=True):
            for detail in filter(None, details):
                name = re.sub(r"(?i)^loose ", "", detail)
                if xp := _XP.fullmatch(detail):
                    holding.xp = int(xp[1])
                else:
                    pile = holding.board if name == detail else holding.hand
                    pile.append(night.dealer.mint(night.dealer.catalogue.find(name).name))
            if holding.board:  # It gets the slots that it needs.
                types = Counter(night.dealer.card(copy).type for copy in holding.board)
                holding.board[-1].slots = tuple((types - Counter(TYPES)).elements())
    return night


def _new_game(teams: Sequence[str], options: CardOptions) -> CardGame:
    return CardGame(
        [VillageSeat(role_on(team)) for team in teams],
        holdings=[Holding(xp=options.starting_xp) for _ in teams],
        ledger=Ledger(xp_in=options.starting_xp * len(teams)),
    )


def _check(options: CardOptions) -> None:
    if not options.confirm_hours:
        raise Problem("rules.confirm_hours: give the players some time, since this is when they buy their first packs.")
    for card in options.card_catalogue.cards.values():
        check_card(card)


def _deal_sides(table: Table[CardOptions]) -> list[str]:
    """Without `teams`, a quarter of the players are Mafia."""
    options, players = table.options, len(table.roster.slots)
    sizes = options.teams or {"Mafia": max(players // 4, 1)}
    if taken := [team for team in sizes if team.casefold() in (TOWN.casefold(), DEAD_CHAT.casefold())]:
        raise Problem(f"rules.teams: a Mafia team cannot be called {taken[0]}.")
    if sum(sizes.values()) >= players:
        raise Problem(f"rules.teams: that leaves none of the {players} players for the Town.")
    sides = [team for team, size in sizes.items() for _ in range(size)]
    sides += [TOWN] * (players - len(sides))
    fixed = placed(options.deal, table.roster, options.team_named)
    return deal(sides, fixed, table.roster, table.dice)
