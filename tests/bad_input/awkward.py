"""Posts and PMs that no reader was written for, shared by the tests and `benchmarks/bad_input.py`."""

import random

from threadmod.gamefile import load_game_file
from threadmod.paths import shipped
from threadmod.practice.performance import script_for
from threadmod.rulesets import load_ruleset
from threadmod.testing import Game

LONGEST = 60_000  # What phpBB accepts.
_ORDERS = "vote unvote kill protect investigate march scout build buy sell give draw play discard recruit tryout pass"
_GLUE = "equip sheep extend shorten /in V/LA until mod: not if or and then instead me nobody -> > , ; : . ? ! ( ) |"
_NUMBERS = "0 -1 3 99999999999999999999 1e9 ½ ² ٣ K12 A0 Z99"
_MARKUP = '[b] [/b] [color=red] [/color] [quote] [/quote] [vote] [/vote] [s] [*] [spoiler=x] {{7*7}} {% <b> &#91; "'
WORDS = [*f"{_ORDERS} {_GLUE} {_NUMBERS} {_MARKUP}".split(), "\n", "\n\n", "\x1b[31m", "\u202e", "🙂", "İ", "ß"]


def nonsense(rng, names, most_words=25):
    return " ".join(rng.choices([*WORDS, *names * 4], k=rng.randrange(1, most_words)))


def floods(names):
    """Each as long as a post can be."""
    first, second, *_ = names
    pieces = {
        "one word": "a",
        "spaces": " ",
        "line breaks": "\n",
        "digits": "9",
        "open brackets": "[",
        "open parentheses": "(",
        "nested quotes": "[quote]",
        "nested colours": "[color=red][b]",
        "vote tags": f"[vote]{first}[/vote]",
        "red names": f"[color=red]{first}x[/color] [b]vote {second}[/b]\n",
        "names": f"{first}, {second} > ",
        "orders in one sentence": f"kill {first} and march 3 to K12 and play 2 and ",
        "orders in lines": f"March 3 to K12. Kill {first}. Draw 1. Recruit {second}.\n",
        "sheet fields": "Name: x\nBackground: y\n",
        "emoji": "🙂",
    }
    for name, piece in pieces.items():
        yield name, piece * (LONGEST // len(piece))
    yield "an order, then separators", "Buy 1 army" + "; " * (LONGEST // 2 - 5)
    rng = random.Random(0)
    yield "nonsense", " ".join(nonsense(rng, names) for _ in range(LONGEST // 40))[:LONGEST]


def example_game(ruleset, seed="seed", site="bay12", path=None):
    """A rule set's example, at the table."""
    file = load_game_file(path or shipped("examples") / f"{ruleset}.toml")
    rules = load_ruleset(ruleset)
    return Game(rules, file.settings.players, file.options, seed=seed, site=site), script_for(ruleset)


def players_of(game):
    """Who is still in the game."""
    return [game.roster.name(slot) for slot in game.phase.living()]
