"""How many real mafiascum setups deal exactly as their moderators spelt them. `--list` names what is refused."""

import json
import sys
from collections import Counter
from pathlib import Path

from threadmod.errors import Problem
from threadmod.rulesets.mafia import RULES
from threadmod.testing import Game

SETUPS = Path(__file__).parents[2] / "shared" / "corpus" / "setups.jsonl"
LATEST = 75


def refusal(roles: list[str]) -> str:
    try:
        Game(RULES, [f"Player {number}" for number in range(len(roles))], {"roles": roles, "conventions": "normal"})
    except Problem as problem:
        return str(problem)
    return ""


def main() -> None:
    setups = sorted(map(json.loads, SETUPS.read_text("utf-8").splitlines()), key=lambda setup: setup["id"])
    refusals = [refusal(setup["roles"]) for setup in setups]
    for label, among in (("All", refusals), (f"Latest {LATEST}", refusals[-LATEST:])):
        print(f"{label}: {among.count('')} of {len(among)} deal ({among.count('') / len(among):.1%})")
    if "--list" in sys.argv:
        print("\n".join(f"{count} {why}" for why, count in Counter(filter(None, refusals)).most_common()))


if __name__ == "__main__":
    main()
