import pytest

from threadmod.errors import Problem
from threadmod.rulesets.hedge.chartfile import read_chart, shipped_map
from threadmod.rulesets.hedge.squares import spread


def test_the_shipped_map_fits_the_boat_example():
    chart = read_chart(shipped_map(), "map")
    assert "T11" in spread(["T13"], chart.by_water, 2) - spread(["T13"], chart.by_water, 1)
    assert "S11" in chart.adjacent("T11") and "R11" in chart.adjacent("S11")


def test_a_ridge_blocks_the_diagonals_through_it():
    assert read_chart("A ..\r\nb . .\r\nMountains: A1/A2, b1 / b2", "m").adjacent("A1") == ["B1"]


@pytest.mark.parametrize("line", ["B .", "B .x", "C ..", "mountains: A1/A9", "sector rows: n A-C", "lakes: A1"])
def test_an_error_names_its_line(line):
    with pytest.raises(Problem, match="m, line 2: "):
        read_chart(f"A ..\n{line}", "m")
