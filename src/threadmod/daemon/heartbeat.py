"""A request every few minutes to a dead man's switch, which raises the alarm when they stop."""

import logging
from pathlib import Path

import httpx

from threadmod.errors import Problem
from threadmod.files import read_text, write_private
from threadmod.forums.session import USER_AGENT
from threadmod.forums.transport import Transport

log = logging.getLogger(__name__)

URL_FILE = "heartbeat-url"
TIMEOUT_SECONDS = 10


def read_url(state: Path) -> httpx.URL | None:
    file = state / URL_FILE
    return _checked(read_text(file).strip()) if file.exists() else None


def set_url(state: Path, url: str) -> None:
    _checked(url)
    write_private(state / URL_FILE, f"{url}\n")


def beat(state: Path) -> None:
    """Nothing that goes wrong here may reach the daemon."""
    try:
        if url := read_url(state):
            send(url)
    except Problem as problem:
        log.warning("%s", problem)


def send(url: httpx.URL) -> None:
    """No message quotes the URL: whoever has it can keep the switch quiet."""
    transport = Transport(url)
    try:
        with (
            httpx.Client(transport=transport, timeout=TIMEOUT_SECONDS, headers={"User-Agent": USER_AGENT}) as client,
            client.stream("GET", url) as response,
        ):
            fault = None if response.is_success else f"HTTP {response.status_code}"
    except (httpx.HTTPError, UnicodeError) as error:
        fault = type(error).__name__
    if fault:
        raise Problem(f"The heartbeat was not taken by {url.host} ({fault}).")


def _checked(written: str) -> httpx.URL:
    try:
        url = httpx.URL(written)
        if url.scheme in ("http", "https") and url.host and len(written.split()) == 1:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise Problem("A heartbeat URL is one address that starts with https:// or http://.")
