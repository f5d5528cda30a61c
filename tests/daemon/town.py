"""A seven-player game with known roles: Ann is the Cop, Bob the Doctor and Cy the only Goon."""

from tests.rig import ROLES

QUIET = {"new_page": False, "every_hours": 0}


def day_one(rig, rules=None, **settings):
    roles = {"roles": list(ROLES.values()), "deal": ROLES, "confirm_hours": 0}
    rig.start(rules=roles | (rules or {}), **({"counts": QUIET, "notices": {"hours_before": []}} | settings))
    rig.send_all()
    assert rig.game.phase.plan.name == "Day 1"
    return rig


def hammer(rig, target, voters=("Ann", "Bob", "Eve", "Fay")):
    return [rig.vote(voter, target) for voter in voters]


def night_one(rig, rules=None, **settings):
    """Gus has been eliminated."""
    hammer(day_one(rig, rules, **settings), "Gus")
    rig.send_all()
    assert rig.game.phase.plan.name == "Night 1"
    return rig


def drafts(rig, kind):
    return [draft for draft in rig.drafts if draft.kind == kind]


def living(rig):
    return [rig.game.roster.name(slot) for slot in rig.game.phase.living]
