import json
from collections import Counter

import pytest
from click.testing import CliRunner

from threadmod.errors import Problem
from threadmod.rulesets.cards.commands import cards


def run(*arguments):
    return json.loads(CliRunner().invoke(cards, [*arguments, "--json"], catch_exceptions=False).stdout)


def test_a_seed_opens_the_same_packs():
    packs = run("pack", "standard", "--count", "50", "--seed", "7")
    assert packs == run("pack", "standard", "--count", "50", "--seed", "7") != run("pack", "standard", "--count", "50")
    for pack in packs:
        assert Counter(card["rarity"] for card in pack) == {"common": 4, "uncommon": 2, "rare": 1}
        assert any(card["type"] == "target" for card in pack)
        assert list(pack[0]) == ["name", "type", "rarity"]


@pytest.mark.parametrize(
    ("pack", "figures"),
    [
        ("standard", [0.8, 0.4, 0.2, 1.4, 1, 0.1877, 3.2130]),
        ("lucky-dip", [1.085, 0.4375, 0.2275, 1.75, 0.6227, 0.1907, 3.1418]),
        ("job-lot", [2.8333, 0.3333, 0.1667, 3.3333, 0.4013, 0.1017, 3.9465]),
    ],
)
def test_the_comparison_agrees_with_figures_worked_out_separately(pack, figures):
    odds = run("compare")[pack]
    found = [
        *odds["per_xp"].values(),
        *(odds[key] for key in ("cards_per_xp", "any_rare", "no_target_drawn", "flaw_xp")),
    ]
    assert found == pytest.approx(figures, abs=5e-5)


@pytest.mark.parametrize("pack", ["standard", "lucky-dip", "job-lot"])
def test_opened_packs_bear_out_the_comparison_at_another_size(pack, tmp_path):
    file = tmp_path / "game.toml"
    file.write_text(f"[rules.packs.{pack}]\nsize = 3\n")
    odds, opened = (
        run("compare", "--size", "3")[pack],
        run("pack", pack, "--count", "1000", "--seed", "1", "--file", file),
    )
    usable = sum({"action", "target"} <= {card["type"] for card in each} for each in opened)
    rares = sum(card["rarity"] == "rare" for each in opened for card in each)
    assert usable / 1000 == pytest.approx(odds["action_and_target"], abs=0.045)
    assert rares / 1000 == pytest.approx(odds["per_pack"]["rare"], abs=0.05)


def test_one_pack_can_be_repriced():
    odds = run("compare", "--price", "job-lot=5")
    assert (odds["job-lot"]["cards_per_xp"], odds["standard"]["price"]) == (2, 5)


@pytest.mark.parametrize(
    "arguments", [["pack", "mega"], ["compare", "--price", "0"], ["compare", "--size", "standard=x"]]
)
def test_bad_arguments_are_explained(arguments):
    with pytest.raises(Problem):
        run(*arguments)


@pytest.mark.parametrize("text", ["", "title = 'Millbrook'", "ruleset = 'jk9'\n[rules]"])
def test_a_file_that_is_no_game_of_cards_is_refused(text, tmp_path):
    file = tmp_path / "game.toml"
    file.write_text(text)
    with pytest.raises(Problem, match="not a game of cards"):
        run("compare", "--file", file)
