"""Role PMs, flips and the posts that open each phase. Each view lists what its readers may know."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from threadmod.engine import PUBLIC, Event, Plan, Roster, Slot, To
from threadmod.mafia.village.options import VillageOptions
from threadmod.mafia.village.state import DEAD_CHAT, Death, Village
from threadmod.mafia.village.winning import Ending

_MASONS = "Masons"


def role_pm(village: Village, slot: Slot, roster: Roster, options: VillageOptions, *, confirm: bool = False) -> Event:
    role = village.roles()[slot]
    chats = [
        {
            "name": name,
            "others": [roster.name(other) for other in members if other != slot],
            "trusted": name == _MASONS,
            "is_team": name == role.team,
        }
        for name, members in village.chat_members().items()
        if slot in members
    ]
    view = {
        "player": roster.name(slot),
        "role": role.title,
        "side": role.side,
        "flavour": role.flavour,
        "abilities": [asdict(ability) for ability in role.abilities],
        "traits": role.traits,
        "vests": role.vests,
        "perks": [asdict(perk) for perk in role.perks],
        "chats": chats,
        "day_talk": options.day_talk,
        "act_and_kill": options.act_and_kill,
        "blocked_are_seen": options.blocked_are_seen,
        "endgame": options.endgame,
        "confirm": confirm,
    }
    return Event("role", To(slot), "Your role", "daynight/role", view)


def bury(village: Village, death: Death, options: VillageOptions) -> None:
    seat = village.seats[death.slot]
    role = seat.role
    flips = {"role": role.title, "alignment": role.team or role.seen_as} if role else {}
    seat.alive, seat.fate, seat.flip = False, f"{death.how} {death.phase}", death.flip or flips.get(options.flips, "")


def flips(village: Village, deaths: Sequence[Death], roster: Roster) -> list[dict[str, str]]:
    return [{"name": roster.name(d.slot), "how": d.how, "flip": village.seats[d.slot].flip} for d in deaths]


def farewells(village: Village, deaths: Sequence[Death]) -> list[Event]:
    """Invitations to the dead chat, which must follow the flip."""
    view = {"chat": DEAD_CHAT}
    return [Event("notice", To(d.slot), "You are out", "daynight/farewell", view) for d in deaths if village.roles()]


def player_list(village: Village, roster: Roster) -> dict[str, Any]:
    dead = [(slot, seat) for slot, seat in enumerate(village.seats) if not seat.alive]
    return {
        "living": [roster.name(slot) for slot in village.living()],
        "dead": [{"name": roster.name(slot), "flip": seat.flip, "fate": seat.fate} for slot, seat in dead],
    }


def opening(village: Village, plan: Plan, news: dict[str, Any], roster: Roster, options: VillageOptions) -> Event:
    """`news` is what the phase just ended has to announce: see `no_news`."""
    is_day = village.stage == "day"
    view = news | player_list(village, roster)
    view |= {
        "stage": village.stage,
        "majority": len(village.living()) // 2 + 1,
        "hammer": options.hammer,
        "plurality": options.at_deadline == "plurality",
        "votes": "red" if options.bold_and_red else options.votes,
        "fast": options.fast_nights and bool(village.roles()),
    }
    may_be_locked = options.lock_at_hammer or options.lock_at_night
    lock = (options.lock_at_night and not is_day) if may_be_locked else None
    return Event("phase", PUBLIC, plan.name, "daynight/opening", view, lock=lock)


def no_news(intro: str = "") -> dict[str, Any]:
    return {"intro": intro, "after": "", "deaths": []}


def game_over(village: Village, ended: Ending, news: dict[str, Any], roster: Roster, options: VillageOptions) -> Event:
    cast = [
        {"name": roster.name(slot), "role": seat.role.title if seat.role else seat.flip, "fate": seat.fate}
        for slot, seat in enumerate(village.seats)
    ]
    view = news | {"result": ended.result, "winners": [roster.name(slot) for slot in ended.winners], "cast": cast}
    lock = False if options.lock_at_hammer or options.lock_at_night else None
    return Event("phase", PUBLIC, "Game over", "daynight/game_over", view, lock=lock)
