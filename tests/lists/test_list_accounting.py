"""A list is taken only if the rest of its PM is accounted for. The PMs are model-written and model-labelled."""

import json
import random
from pathlib import Path

import pytest

from threadmod.orders import read
from threadmod.rulesets.lists import RULES
from threadmod.testing import Game

PLAYERS = ["Aldous", "Bramble Jam", "corvid", "Dovetail", "Ember42", "Foxglove", "Gilt Edge"]
PMS = [json.loads(line) for line in Path(__file__).with_name("pms.jsonl").read_text(encoding="utf-8").splitlines()]


def reading_of(role, pm, subject=""):
    """Initials after `e:` for the elimination list, `a:` for the action list and `s:` for a shepherd; or `ask`."""
    game = Game(RULES, PLAYERS, {"confirm_hours": 0, "deal": {"Aldous": role, "Bramble Jam": "Goon"}})
    game.close()
    game.pm("Aldous", pm, subject=subject)
    town, seat = game.phase.state, game.phase.state.seats[0]
    lists = {"e": seat.ranking, "a": town.action_list(0), "s": [] if seat.shepherd is None else [seat.shepherd]}
    taken = {f"{kind}:{''.join('ABCDEFG'[slot] for slot in slots)}" for kind, slots in lists.items() if slots}
    return taken | ({"ask"} if game.questions else set())


@pytest.mark.parametrize("case", PMS, ids=lambda case: case["pm"][-40:])
def test_a_pm_is_read_as_labelled(case):
    assert reading_of(case["role"], case["pm"], case.get("subject", "")) == set(case["read"].split())


@pytest.mark.long
def test_a_stray_number_or_ordering_word_anywhere_in_a_list_is_asked_about():
    rng, game = random.Random(8), Game(RULES, PLAYERS, {"confirm_hours": 0, "deal": {"Aldous": "VT"}})
    game.close()
    grammar = game.phase.lists.grammar(0)
    strays = ["12", "higher", "tied", "reversed", "or", "swap", "unless", "bottom", "towniest to start", "except"]
    for _ in range(200):
        entries, joint = rng.sample(PLAYERS[1:], 6), rng.choice([", ", " > ", "\n"])
        assert not read(joint.join(entries), grammar).doubt
        entries.insert(rng.randint(0, 6), rng.choice(strays))
        assert read(joint.join(entries), grammar).doubt, entries
