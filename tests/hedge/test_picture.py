import io
from itertools import combinations

import pytest
from PIL import Image, ImageDraw

from tests.hedge.sample_view import LORDS, middle_game
from threadmod.rulesets.hedge.chartfile import read_chart
from threadmod.rulesets.hedge.picture import draw_png, draw_text
from threadmod.rulesets.hedge.picture.colours import LEAST_DIFFERENCE, county_colours, difference
from threadmod.rulesets.hedge.picture.ground import CELL, waters
from threadmod.rulesets.hedge.picture.png import wrapped


@pytest.mark.long
def test_both_maps_show_every_lord():
    view = middle_game()
    painted = {colour for _, colour in Image.open(io.BytesIO(draw_png(view))).getcolors(10**6)}
    assert set(county_colours([county.colour for county in view.counties])) <= painted
    assert all(lord in draw_text(view) for lord in LORDS)


def test_an_explored_square_keeps_its_name(monkeypatch):
    written, write = [], ImageDraw.ImageDraw.text
    monkeypatch.setattr(
        ImageDraw.ImageDraw, "text", lambda *given, **more: written.append(given) or write(*given, **more)
    )
    draw_png(view := middle_game())
    on_the_board = {text for _, (x, y), text, *_ in written if x < view.chart.columns * CELL}
    assert view.tiles and on_the_board >= set(view.chart.land)


def test_lords_who_all_want_red_can_be_told_apart():
    assert all(difference(*two) >= LEAST_DIFFERENCE for two in combinations(county_colours(["red"] * 12), 2))


@pytest.mark.parametrize(
    ("grid", "edge"),
    [("ccc ... ...", (1.5, 0)), ("... ... ccc", (1.5, 2.99)), ("c.. c.. c..", (0, 1.5)), ("..c ..c ..c", (2.99, 1.5))],
)
def test_coast_along_any_edge_is_a_shore_and_not_a_river(grid, edge):
    layer = waters(read_chart("\n".join(f"{row} {line}" for row, line in zip("ABC", grid.split(), strict=True)), "m"))
    assert layer.getpixel((int(edge[0] * CELL), int(edge[1] * CELL)))[3]
    assert not layer.crop((CELL // 2, CELL // 2, CELL * 5 // 2, CELL * 5 // 2)).getbbox()


def test_a_long_sighting_is_wrapped_whole():
    horde = "2 bone reckoners, 6 skeletons, 2 skeleton archers, 1 bog cat, 12 wisps"
    lines = wrapped(horde, 12, 260)
    assert len(lines) > 1 and " ".join(lines) == horde
    assert not any(line[-1].isdigit() for line in lines)
