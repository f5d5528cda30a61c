import pytest

from threadmod.reading.markup import read_bbcode
from threadmod.rulesets.hedge.reading import Sheet, read_sheet
from threadmod.rulesets.hedge.tables import load_tables

FORM = """[b]Marchioness Orla Venn[/b]
Background: armorer (one of each)
Castle Name: Highmere
Castle Location (Anywhere from 13-15): n-13
Border Colour: [Teal]
Army: 3/12
Features: Tower x2, keep (+3 defence)"""


def test_a_filled_in_form_is_read():
    features = ("Tower", "Tower", "Keep")
    expected = Sheet("Orla Venn", "Marchioness", "Armourer", "Highmere", "N13", "Teal", features, 1, 1)
    assert read_sheet(read_bbcode(FORM)) == expected


def test_an_unknown_feature_is_a_fault_and_chat_is_no_sheet():
    assert read_sheet(read_bbcode(FORM + ", Sauna")).faults == ("“Sauna” is not a castle feature.",)
    assert read_sheet(read_bbcode("In! Sheet to follow.")) is None


@pytest.mark.parametrize(("written", "square"), [("T13", "T13"), ("13G", "G13"), ("15a", "A15")])
def test_a_castle_square_is_not_taken_for_a_turn_or_an_amount(written, square):
    assert read_sheet(read_bbcode(FORM.replace("n-13", written))).castle == square


def test_features_pasted_from_the_rules_run_on_below_their_label():
    pasted = "Tower: +4/4 defence, and room for +1 army\nKeep: +3/+3 defence\nMoat\nHope I can keep up!"
    sheet = read_sheet(read_bbcode(FORM.replace("Tower x2, keep (+3 defence)", pasted)))
    assert (sheet.features, sheet.faults) == (("Tower", "Keep", "Moat"), ())


def test_the_shipped_tables_are_the_default():
    assert read_sheet(read_bbcode(FORM), load_tables()) == read_sheet(read_bbcode(FORM))


def test_a_sign_up_in_prose_is_not_passed_over():
    assert read_sheet(read_bbcode("I'll be Marquess Tam, a Spymaster at E14 with a Library and 2 Towers.")).faults
