import pytest

from threadmod.reading.names import Found, Names, NotFound, Unsure

ACCOUNTS = [
    ["Tonya"], ["Maple Finch"], ["Cy"], ["Killjoy"], ["Saltmarsh"], ["Saltpetre"], ["Zoë", "heron88"], ["Will"],
    ["^_^"],
]  # fmt: skip
NAMES = Names(dict(enumerate(ACCOUNTS)), {"Boss": 0})


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("@tonya's", "Tonya"), ("boss", "Tonya"), ("maplefinch", "Maple Finch"), ("MF", "Maple Finch"),
        ("finch", "Maple Finch"), ("Mapel Finch", "Maple Finch"), ("zoe", "Zoë"), ("heron", "Zoë"), ("^_^", "^_^"),
    ],
)  # fmt: skip
def test_clear_names(written, name):
    found = NAMES.resolve(written)
    assert (ACCOUNTS[found.slot][0], found.sure) == (name, True)


def test_a_loose_resemblance_is_a_guess_and_none_is_not_found():
    assert NAMES.resolve("Kllj") == Found(3, "close to Killjoy", sure=False)
    assert [NAMES.resolve(written) for written in ("Bertie", "", "?", "x" * 9999)] == [NotFound()] * 4


def test_the_living_are_preferred_but_a_clear_name_is_not_bent():
    assert NAMES.resolve("Salt") == Unsure((4, 5))
    assert NAMES.resolve("Salt", among={0, 5}).slot == 5
    assert NAMES.resolve("Saltmarsh", among={0, 5}).slot == 4
    assert NAMES.resolve("Saltmarhs", among={0, 5}).slot == 4


@pytest.mark.parametrize(
    ("sentence", "named"),
    [
        ("Kill cy tonight, not Maple Finch's friend.", ["cy", "Maple Finch"]),
        ("Tonight I protect mapel finch or Salt", ["mapel finch", "Salt"]),
        ("To be honest I may kill nobody.", []),
        ("I will check Tonya", ["Tonya"]),
        ("I think Will is lying", ["Will"]),
        ("kill will", ["will"]),
    ],
)
def test_mentions_leave_ordinary_words_alone(sentence, named):
    assert [sentence[mention.start : mention.end] for mention in NAMES.mentions(sentence)] == named


@pytest.mark.parametrize("written", ["the breadbox", "the baker", "the pirate", "Morgan", "Ted"])
def test_a_far_fetched_resemblance_is_not_found(written):
    names = Names(dict(enumerate([["BobTheBuilder"], ["The Paper Moth"], ["Korrigan"], ["Tumbleweed"]])))
    assert names.resolve(written) == NotFound()


@pytest.mark.parametrize("alias", ["breadbox", "the breadbox"])
@pytest.mark.parametrize("written", ["breadbox", "the breadbox", "The Breadbox!", "that breadbox"])
def test_an_alias_is_sure_with_or_without_an_article(alias, written):
    assert Names({0: ["BobTheBuilder"], 1: ["Ann"]}, {alias: 1}).resolve(written) == Found(1, "an alias", sure=True)
