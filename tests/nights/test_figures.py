import pytest

from tests.nights.table import night, reading_of
from threadmod.orders.patterns import wordings
from threadmod.orders.tokens import data

pytestmark = pytest.mark.long

READINGS = {
    "kill": ("Vigilante", "shoot Thistle"),
    "jail": ("Jailkeeper", "jail Thistle"),
    "protect": ("Doctor", "protect Thistle"),
    "hide": ("Hider", "hide Thistle"),
    "track": ("Tracker", "track Thistle"),
    "role_check": ("Role Cop", "role check Thistle"),
    "gun_check": ("Gunsmith", "gun check Thistle"),
}


def spelt_out(figure):
    """Every wording of each side of the target, at least once."""
    heads, tails = map(wordings, figure.split("*"))
    for at in range(max(len(heads), len(tails))):
        yield f"{heads[at % len(heads)]} Thistle {tails[at % len(tails)]}".strip()


@pytest.mark.parametrize("effect", READINGS)
def test_every_figure_is_read(effect):
    role, reading = READINGS[effect]
    figures = [each for figure in data("figures.toml", "threadmod.mafia.orders")[effect] for each in spelt_out(figure)]
    assert [figure for figure in figures if reading_of(role, figure) != reading] == []


@pytest.mark.parametrize(
    "pm",
    [
        "Okay, Thistle is going to meet her maker tonight.",
        "It's time for Thistle to bite the dust",
        "Thistle knows too much. She has to go.",
        "Thistle sleeps with the fishes. Thanks!",
    ],
)
def test_a_figure_bends_to_its_sentence(pm):
    assert reading_of("Serial Killer", pm) == "kill Thistle"


@pytest.mark.parametrize(
    "pm",
    [
        "Thistle has to go to the dentist",
        "Thistle has to go. I'll vote her tomorrow.",
        "Thistle has to go, but not yet",
        "Thistle has to go?",
        "Ondine says Thistle has to go",
        "If she claims, Thistle has to go",
        "Shoot Ondine. Thistle has to go.",
        "Thistle is my patient",
    ],
)
def test_a_figure_that_could_mean_something_else_is_asked_about(pm):
    assert reading_of("Vigilante", pm) == "ask"


def test_a_figure_does_not_replace_an_earlier_order():
    roles = {"Ann": "Vigilante", "Bob": "Goon", "Cyril": "Vanilla"}
    assert night(roles, {"Ann": ["Shoot Bob", "Cyril has to go"]})["asked"] == ["Ann"]


@pytest.mark.parametrize(
    ("pm", "reading"),
    [
        ("Shoot Thistle\n- Sender", "shoot Thistle"),
        ("Sender here. Shoot Thistle", "shoot Thistle"),
        ("Sender", "refused"),
    ],
)
def test_a_signature_is_no_target(pm, reading):
    assert reading_of("Vigilante", pm) == reading
