import pytest

from tests.web.chromium import CHROMIUM
from tests.web.phone import Phone


@pytest.fixture
def phone(rig):
    return Phone(rig)


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
