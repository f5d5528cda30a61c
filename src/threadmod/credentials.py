"""Forum passwords: systemd's credentials first, then a file that only its owner can read, then the keyring."""

import os
import stat
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import keyring
from keyring.errors import KeyringLocked, NoKeyringError

from threadmod.files import read_text, write_private
from threadmod.forums.errors import NeedsModerator

T = TypeVar("T")

KEYRING_SECONDS = 10.0
SECONDS_TO_UNLOCK = 120.0  # For someone at a terminal, who may be typing into the keyring's prompt.


def credential_name(site: str, account: str) -> str:
    return f"{site}.{quote(account.lower(), safe='').replace('%', '_')}"


def password_file(state: Path, site: str, account: str) -> Path:
    return state / "credentials" / credential_name(site, account)


def cookie_file(state: Path, site: str, account: str) -> Path:
    return state / "cookies" / credential_name(site, account)


def store_password(state: Path, site: str, account: str, password: str, *, in_file: bool) -> None:
    """Raises `NoKeyringError` where there is no keyring."""
    if in_file:
        write_private(password_file(state, site, account), password)
    else:
        name = credential_name(site, account)
        _ask_keyring(lambda: keyring.set_password("threadmod", name, password), site, attended=True)
        password_file(state, site, account).unlink(missing_ok=True)  # It would win over the keyring.


def find_password(state: Path, site: str, account: str, *, attended: bool = False) -> str:
    """`attended` is for a command that a person runs, which can wait for them to unlock the keyring."""
    name = credential_name(site, account)
    from_systemd = os.environ.get("CREDENTIALS_DIRECTORY")
    if from_systemd and (Path(from_systemd) / name).exists():
        return read_text(Path(from_systemd) / name).rstrip("\n")
    file = password_file(state, site, account)
    if file.exists():
        if file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise NeedsModerator(f"others can read {file}. Run `chmod 600` on it")
        return read_text(file).rstrip("\n")
    with suppress(NoKeyringError):
        if password := _ask_keyring(lambda: keyring.get_password("threadmod", name), site, attended=attended):
            return password
    raise NeedsModerator(f"no password is stored for {account}. Run `threadmod login {site}`")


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
