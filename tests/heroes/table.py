"""A heroes game at the table, with sheets filled in."""

from threadmod.rulesets.heroes import RULES
from threadmod.testing import Game

ROUND = """
[[missions]]
name = "Bank Siege"
neighbourhood = "downtown"
notes = "The manager is in on it."
[[missions]]
name = "Fire at the Cannery"
neighbourhood = "Docks"
[[missions]]
name = "Missing Children"
neighbourhood = "Warren"
[[opportunities]]
name = "Secondment"
"""


def sheet(player, income="Tight", base="Appropriate", place="Docks"):
    names = {"Ann": ("Night Shift", "Lamplighter"), "Bob": ("Odd Jobs", "Mulligan"), "Cy": ("Gilded Age", "Dowager")}
    team, leader = names[player]
    return (
        f"Team Name: {team}\nIncome: {income}\nBase Size: {base}\nBase Location: {place}\n"
        "Killing: never\nCivilians: civilians first\nCollateral Damage: we pay for it\n\n"
        f"Name: {leader}\nPower: lanterns\nTraits: Patient, Dry, Stubborn"
    )


def answer(game, text=None):
    """Answer the first question, by default with its first choice."""
    question = game.questions[0]
    game.answer(question, question.choices[0].value if text is None else text)


def join(game, player, *details):
    game.post(player, sheet(player, *details))
    answer(game)


def close(game):
    while not game.close():
        answer(game)


def recruiting(*teams, dice=None, **options):
    """A game in its first Recruitment. Each team is (income, base)."""
    game = Game(RULES, options=options, dice=dice)
    for player, details in zip(("Ann", "Bob", "Cy"), teams or [()], strict=False):
        join(game, player, *details)
    game.rule("prepare", body=ROUND)
    close(game)
    return game


def on_missions(*teams, **options):
    game = recruiting(*teams, **options)
    close(game)
    return game


def team(game, slot=0):
    return game.phase.state.teams[slot]


def figures(game, slot=0):
    """Fame, members and the most it may hold."""
    return team(game, slot).fame, len(team(game, slot).members), team(game, slot).most_members(game.options)
