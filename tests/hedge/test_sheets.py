from threadmod.reading.markup import read_bbcode
from threadmod.rulesets.hedge.reading import Sheet, read_sheet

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
