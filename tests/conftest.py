from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """Reference material that is kept beside the checkout, never in it."""
    if not SHARED.is_dir():
        pytest.skip("../shared is not here")
    return SHARED
