"""A seeded test runs small by default, and at its full size with `-m long`."""

import pytest


def sizes(quick, full):
    return pytest.mark.parametrize("games", [quick, pytest.param(full, marks=pytest.mark.long)])
