import io
from itertools import combinations

from PIL import Image

from tests.hedge.sample_view import LORDS, middle_game
from threadmod.rulesets.hedge.picture import draw_png, draw_text
from threadmod.rulesets.hedge.picture.colours import LEAST_DIFFERENCE, county_colours, difference


def test_both_maps_show_every_lord():
    view = middle_game()
    painted = {colour for _, colour in Image.open(io.BytesIO(draw_png(view))).getcolors(10**6)}
    assert set(county_colours([county.colour for county in view.counties])) <= painted
    assert all(lord in draw_text(view) for lord in LORDS)


def test_lords_who_all_want_red_can_be_told_apart():
    assert all(difference(*two) >= LEAST_DIFFERENCE for two in combinations(county_colours(["red"] * 12), 2))
