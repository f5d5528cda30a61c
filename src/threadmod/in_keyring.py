"""Passwords in the desktop's keyring. Loading it takes 3 MB, so this is imported only when it is needed."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

import keyring
from keyring.errors import KeyringLocked, NoKeyringError

from threadmod.forums.errors import NeedsModerator

T = TypeVar("T")

KEYRING_SECONDS = 10.0
SECONDS_TO_UNLOCK = 120.0  # For someone at a terminal, who may be typing into the keyring's prompt.


def store(name: str, password: str, site: str) -> None:
    _ask_keyring(lambda: keyring.set_password("threadmod", name, password), site, attended=True)


def find(name: str, site: str, *, attended: bool) -> str | None:
    try:
        return _ask_keyring(lambda: keyring.get_password("threadmod", name), site, attended=attended)
    except NoKeyringError:
        return None


def _ask_keyring(call: Callable[[], T], site: str, *, attended: bool) -> T:
    """A locked keyring waits for its prompt for ever, so it is asked from a thread that can be left behind."""
    answer: Future[T] = Future()

    def ask() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, name="keyring", daemon=True).start()
    seconds = SECONDS_TO_UNLOCK if attended and sys.stdin.isatty() else KEYRING_SECONDS
    try:
        return answer.result(seconds)
    except NoKeyringError:
        raise
    except TimeoutError:
        fault = f"the keyring did not answer in {seconds:.0f} seconds, so it is probably locked"
    except KeyringLocked:
        fault = "the keyring is locked, and its prompt was dismissed or could not be shown"
    except Exception as error:  # Each backend lets its own library's errors through.
        fault = f"the keyring could not be opened ({str(error) or type(error).__name__})"
    raise NeedsModerator(f"{fault}. Unlock it, or keep the password in a file with `threadmod login {site} --file`")
