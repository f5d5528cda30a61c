from pathlib import Path

import pytest

from tests.rig import Rig

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """Reference material that is kept beside the checkout, never in it."""
    if not SHARED.is_dir():
        pytest.skip("../shared is not here")
    return SHARED


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture(params=["bay12", "mafiascum"])
def either_site(tmp_path, request):
    with Rig(tmp_path, request.param) as rig:
        yield rig
