"""Role PMs and the posts that open each phase. Each view lists what its readers may know."""

from collections.abc import Sequence
from typing import Any, get_args

from threadmod.engine import PUBLIC, Event, Plan, Roster, Slot, To
from threadmod.rulesets.role_madness.options import Options
from threadmod.rulesets.role_madness.powers import MAFIA_KILL
from threadmod.rulesets.role_madness.state import Happening, Madness, News
from threadmod.rulesets.role_madness.winning import Ending

MAFIA_CHAT, DEAD_CHAT = "Mafia", "Dead"
_TOPICS = {"saved": "saves", "deathproof": "deathproof", "cloned": "clones", "clone died": "clones"}


def role_pm(game: Madness, slot: Slot, roster: Roster, options: Options, *, changed: bool = False) -> Event:
    """Never the Passive Traits."""
    seat, mafia = game.seats[slot], game.on_side("mafia", options)
    selves = [action.lower() for action in options.self_targets]
    powers = [
        {
            "name": name,
            "is_trait": power.is_trait,
            "action": power.action,
            "once": power.once,
            "self_target": (power.action or "").lower() in selves,
            "text": power.text,
        }
        for name in seat.powers
        if (power := options.powers[name])
    ]
    view = {
        "player": roster.name(slot),
        "changed": changed,
        "profession": seat.profession,
        "side": options.powers[seat.profession].kind,
        "powers": powers,
        "partners": [roster.name(other) for other in mafia if other != slot and slot in mafia],
        "chat": MAFIA_CHAT,
        "day_talk": options.day_talk,
        "may_kill_self": MAFIA_KILL in selves,
        "endgame": options.endgame,
    }
    return Event("role", To(slot), "Your role now" if changed else "Your role", "role-madness/role", view)


def player_list(game: Madness, roster: Roster, options: Options) -> dict[str, Any]:
    living = [
        {
            "name": roster.name(slot),
            "worn": not seat.deathproof and "deathproof" in options.announce,
            "cloned": bool(seat.clones) and "clones" in options.announce,
            "abducted": seat.abducted,
        }
        for slot, seat in enumerate(game.seats)
        if seat.alive
    ]
    dead = [{"name": roster.name(slot), "fate": seat.fate} for slot, seat in enumerate(game.seats) if not seat.alive]
    return {"living": living, "dead": dead}


def opening(game: Madness, plan: Plan, roster: Roster, options: Options) -> Event:
    is_first = plan.name == "Night 1"
    view = player_list(game, roster, options) | {
        "is_first": is_first,
        "intro": options.intro if is_first else "",
        "news": _shown(game.news, roster, options),
        "is_day": plan.kind == "Day",
        "majority": len(game.living()) // 2 + 1,
        "needs_majority": options.hammer or options.at_deadline == "majority",
        "no_lynch": options.no_elimination,
        "votes": "red" if options.bold_and_red else options.votes,
        "abducted_are_safe": options.abducted_are_safe,
        "fast": options.fast_nights,
    }
    return Event("phase", PUBLIC, plan.name, "role-madness/opening", view, lock=_unlock(options))


def game_over(game: Madness, ended: Ending, roster: Roster, options: Options) -> Event:
    view = {
        "news": _shown(game.news, roster, options),
        "result": ended.result,
        "winners": [roster.name(slot) for slot in ended.winners],
        "joined_by": [{"name": roster.name(slot), "role": game.seats[slot].profession} for slot in ended.joined_by],
        "cast": [{"name": roster.name(slot), "role": s.dealt, "fate": s.fate} for slot, s in enumerate(game.seats)],
    }
    return Event("phase", PUBLIC, "Game over", "role-madness/game_over", view, lock=_unlock(options))


def farewell(slot: Slot) -> Event:
    return Event("notice", To(slot), "You are out", "daynight/farewell", {"chat": DEAD_CHAT})


def _shown(news: Sequence[News], roster: Roster, options: Options) -> list[dict[str, str]]:
    """By player and then in a set order. The true order would tell a Magician from a save, and hint at causes."""
    ordered = sorted(news, key=lambda each: (each.slot, get_args(Happening).index(each.what)))
    return [
        {"name": roster.name(each.slot), "what": each.what}
        for each in ordered
        if each.what not in _TOPICS or _TOPICS[each.what] in options.announce
    ]


def _unlock(options: Options) -> bool | None:
    return False if options.lock_at_hammer else None
