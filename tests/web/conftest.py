import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache

from tests.web.chromium import CHROMIUM
from tests.web.phone import Phone


@pytest.fixture(autouse=True)
def compiled_once(monkeypatch, tmp_path_factory):
    """Each test makes an app of its own, which would otherwise compile every page again."""
    monkeypatch.setattr(
        Flask, "jinja_options", {"bytecode_cache": FileSystemBytecodeCache(tmp_path_factory.getbasetemp())}
    )


@pytest.fixture
def phone(rig):
    return Phone(rig)


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
