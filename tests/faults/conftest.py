import pytest

from tests.rig import Rig


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture(params=["bay12", pytest.param("mafiascum", marks=pytest.mark.long)])
def either_site(tmp_path, request):
    with Rig(tmp_path, request.param) as rig:
        yield rig
