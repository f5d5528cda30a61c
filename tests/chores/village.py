"""A small game that has reached its first day."""

FIVE = ["Ann", "Bob", "Cy", "Dee", "Eve"]
DEAL = {"Ann": "Cop", "Bob": "Doctor", "Cy": "Goon"}
NO_COUNTS = {"counts": {"every_hours": 0, "new_page": False}, "notices": {"hours_before": [], "receipts": False}}


def start(rig, rules=None, **settings):
    rules = {"confirm_hours": 0, "day_hours": 240, "roles": list(DEAL.values()), "deal": DEAL} | (rules or {})
    rig.start(**({"players": FIVE, "rules": rules} | NO_COUNTS | settings))


def first_day(rig, rules=None, **settings):
    start(rig, rules, **settings)
    rig.send_all()
    rig.desk.db.run("UPDATE notes SET dismissed = 1")


def hammer(rig, target, voters=("Ann", "Bob", "Cy")):
    for voter in voters:
        rig.vote(voter, target)
    rig.poll()


def chat(rig, players):
    for player in players:
        rig.post(player, "Still thinking.")


def waiting(rig, kind):
    """Whom each waiting draft of a kind is for or, if it is not a PM, its subject."""
    drafts = [draft for draft in rig.drafts if draft.kind == kind]
    return [draft.subject if draft.slot is None else rig.game.roster.name(draft.slot) for draft in drafts]


def notes(rig, words):
    return [note for note in rig.notes if words in note]
