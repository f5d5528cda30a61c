"""Starting a game: sides, xp and role PMs."""

from msgspec.structs import fields

from threadmod.engine import PUBLIC, Closing, Event, Plan, Table
from threadmod.errors import Problem
from threadmod.mafia.day_options import DayOptions
from threadmod.mafia.dealing import by_slot, deal
from threadmod.mafia.roles import Role
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.state import DEAD_CHAT, Seat
from threadmod.rulesets.cards import views
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.effects import check_card
from threadmod.rulesets.cards.options import CardOptions
from threadmod.rulesets.cards.state import TOWN, CardGame, Holding, Ledger

_SHARED_KEYS = (
    "deal", "intro", "start", "day_hours", "night_hours", "confirm_hours", "confirm_share", "fast_nights",
    "lock_at_night", "day_talk", "flips", *DayOptions.__struct_fields__,
)  # fmt: skip


def start(table: Table[CardOptions]) -> Closing[CardGame]:
    options, roster = table.options, table.roster
    _check(options)
    teams = _deal_sides(table)
    roles = [Role(name="Collector") if team == TOWN else Role(name="Thief", side="mafia", team=team) for team in teams]
    game = CardGame(
        [Seat(role) for role in roles],
        holdings=[Holding(xp=options.starting_xp) for _ in roles],
        ledger=Ledger(xp_in=options.starting_xp * len(roles)),
    )
    dealer = Dealer(game, options, roster, table.dice)
    view = {"intro": options.intro, "players": [roster.name(slot) for slot in roster.slots]}
    events = [views.role_pm(dealer, slot) for slot in roster.slots]
    events.append(Event("phase", PUBLIC, "Role PMs are out", "daynight/welcome", view))
    trace = [f"{roster.name(slot)} is {team}." for slot, team in enumerate(teams)]
    return Closing(game, Plan("Confirmation", hours=options.confirm_hours), events, trace)


def _check(options: CardOptions) -> None:
    for key in fields(VillageOptions):
        if key.name not in _SHARED_KEYS and getattr(options, key.name) != getattr(VillageOptions(), key.name):
            raise Problem(f"rules.{key.name}: this key is for games with fixed roles, and does nothing in cards.")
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
    spelling = {side.casefold(): side for side in sides}
    fixed = {
        slot: spelling.get(side.casefold(), side)
        for slot, side in by_slot(options.deal, table.roster, "rules.deal").items()
    }
    return deal(sides, fixed, table.roster, table.dice)
