"""A game with a known deal, and short ways to play it."""

from threadmod.rulesets.role_madness import RULES
from threadmod.testing import Game

BYSTANDERS = {"Mafioso": "Roleblocker", "Thistle": "Tracker", "Ondine": "Tracker", "Kestrel": "Tracker"}


def game_of(rules=None, bystanders=BYSTANDERS, **deal):
    """Night 1. Traits that are not named play no part, and the bystanders keep the game from ending."""
    deal |= bystanders
    return Game(RULES, list(deal), {"deal": deal, "random_traits": False} | (rules or {}))


def night(game, **pms):
    assert game.plan.kind in ("Night", "Twilight")
    for name, pm in pms.items():
        game.pm(name, pm)
    assert game.close(), game.questions


def vote(game, target, *voters):
    for voter in voters:
        game.post(voter, f"[color=red]{target}[/color]")


def lynch(game, target):
    vote(game, target, *map(game.roster.name, game.state.living()))
    assert game.close()


def quiet(game, phases=1):
    for _ in range(phases):
        assert game.close()


def seat(game, name):
    return game.state.seats[game.roster.find(name)]


def health(game, *names):
    seats = [seat(game, name) for name in names]
    return " ".join("removed" if not each.alive else "fresh" if each.deathproof else "worn" for each in seats)


def last_pm(game, name):
    return game.pms_to(name)[-1]


def result(game, name):
    audience = game.roster.find(name)
    results = [d for d in game.drafts if d.event.kind == "result" and d.event.audience.slot == audience]
    return results[-1].text if results else ""


def news(game):
    """What the latest post announces above its heading."""
    return game.public[-1].split("[size")[0].replace("[b]", "").replace("[/b]", "").strip().splitlines()
