from collections import Counter

import pytest
from click.testing import CliRunner

from threadmod.cli import threadmod
from threadmod.errors import Problem
from threadmod.paths import shipped
from threadmod.rulesets.card_table.catalogue import Catalogue
from threadmod.rulesets.card_table.importing import read_catalogue


@pytest.fixture(scope="module")
def index(shared):
    return read_catalogue((shared / "rules" / "card-index.txt").read_text(), "card-index.txt")


def test_the_real_index_imports_whole(index):
    sizes = Counter(card.set for card in index).values()
    assert (len(index), sum(card.token for card in index), len({card.name for card in index})) == (510, 32, 497)
    assert (len(sizes), min(sizes), max(sizes)) == (49, 3, 24)
    assert Counter(tag for card in index for tag in card.tags) == {"ILLEGAL": 2, "RARE": 1, "2": 1}
    assert sum(bool(card.token_of) for card in index) == 15


def test_i1_a_block_of_tokens_joins_the_set_before_it(index):
    for name, lines, cards, tokens in (("1", (3, 27), 17, 7), ("2", (29, 42), 10, 2)):
        members = [card for card in index if card.set == name]
        assert (members[0].id, members[-1].id) == lines
        assert Counter(card.token for card in members) == {False: cards, True: tokens}


def test_i2_a_repeated_name_is_ambiguous_and_a_dashed_one_is_a_token(index):
    found = Catalogue(index).look_up("new moon")
    assert [card.id for card in found.cards] == [323, 386]
    assert found.card is None
    assert Catalogue(index).look_up("Tentacle Crawler").card.token_of == "Tentacle Biome"


def test_a_loose_line_may_carry_text_and_a_link():
    cat, gull = read_catalogue("Cat [RARE]: Naps: often. https://x.test/cat.png\r\n--- Gull", "cards.txt")
    assert (cat.name, cat.tags, cat.text, cat.image) == ("Cat", ("RARE",), "Naps: often.", "https://x.test/cat.png")
    assert (gull.token, gull.token_of) == (True, "Cat")


@pytest.mark.parametrize(
    "text",
    ["name,token,cost\nGull,yes,1\nTotal,,1", "My cards\n\nNAME;Token\r\n;\r\n Gull ;TRUE", "Card\tToken\nGull\tx"],
)
def test_csv_as_spreadsheets_save_it(text):
    assert [(card.name, card.token) for card in read_catalogue(text, "cards.csv")] == [("Gull", True)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("name,text\nCat,naps, often", "line 2: .*more cells"),
        ("name,token\nCat,maybe", "yes or no"),
        ("Cat,1", "header"),
    ],
)
def test_bad_csv_names_the_cause(text, fault):
    with pytest.raises(Problem, match=fault):
        read_catalogue(text, "cards.csv")


def test_the_commands_try_the_example_files():
    def run(command, file, *words):
        return CliRunner().invoke(threadmod, [command, str(shipped("examples") / file), *words]).output

    assert "Cards: 10. Tokens: 2. Sets: 2." in run("card-table", "card-table-cards.csv")
    assert run("card-table", "card-table-cards.csv", "ferryman").startswith("Salt, the Ferryman")
    assert "Memorial: 1" in run("heroes", "heroes-tables.txt")
