import pytest

from tests.rig import Rig


@pytest.fixture
def bay12(tmp_path):
    with Rig(tmp_path, "bay12") as rig:
        yield rig


@pytest.fixture
def mafiascum(tmp_path):
    with Rig(tmp_path, "mafiascum") as rig:
        yield rig
