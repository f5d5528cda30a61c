"""Setting up a game with known roles, and reading one PM in it."""

from pathlib import Path

from threadmod.cli.resolve import NightFile, try_night
from threadmod.drafting.preview import to_html
from threadmod.engine import Dice, Message, Plan, Roster, Table
from threadmod.rulesets import jk9, mafia
from threadmod.testing import Game

BYSTANDERS = ["Thistle", "Ondine", "Kestrel77", "Old Mill", "Marsh Hen", "Marsh Warbler"]


def night(roles, messages, ruleset="jk9", **rules):
    return try_night(NightFile(ruleset, roles, messages, rules=rules))


def game_of(deal, rules=mafia.RULES, **options):
    """A game at its first day or night, in which everyone has the role given."""
    return Game(rules, list(deal), {"deal": deal, "confirm_hours": 0} | options)


def eliminate(game, name):
    for slot in list(game.phase.living()):
        game.post(game.roster.name(slot), f"[color=red]{name}[/color]")
    assert game.close()


def alive(game):
    return [game.roster.name(slot) for slot in game.state.living()]


def labelled(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n").split(" | ") for line in lines if not line.startswith("#")]


def night_after(role, pm, **sent):
    roles = {"Sender": role, "Rook": "JOAT", "Vesper": "Goon"} | dict.fromkeys(BYSTANDERS, "Vanilla")
    table = Table(options=jk9.RULES.options(), roster=Roster.of(roles), plan=Plan("Night", 2), dice=Dice(""))
    phase = jk9.RULES.lone_night(list(roles.values()), table)
    phase.on_message(Message(id=1, slot=0, author="Sender", time=None, html=to_html(pm), **sent))
    return phase


def reading_of(role, pm, **sent):
    """What a JK9++ night makes of one PM, in the notation of pms.txt."""
    phase = night_after(role, pm, **sent)
    roster = phase.roster
    orders = [
        f"{roster.name(o.actor) + '>' if o.actor else ''}{o.ability.name} {'+'.join(map(roster.name, o.targets))}"
        for o in phase.book.orders()
    ]
    if phase.questions():
        return "ask"
    if orders:
        return ", ".join(order.strip() for order in orders)
    if "Refused" in str(phase.readings):
        return "refused"
    return "pass" if phase.book.placed else "nothing"
