import pytest

from tests.web.phone import Phone


@pytest.fixture
def phone(rig):
    return Phone(rig)
