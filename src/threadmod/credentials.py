"""Forum passwords: systemd's credentials first, then the keyring, then a file that only its owner can read."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import keyring
from keyring.errors import KeyringError

from threadmod.files import read_text, write_private
from threadmod.forums.errors import NeedsModerator


def credential_name(site: str, account: str) -> str:
    return f"{site}.{quote(account.lower(), safe='').replace('%', '_')}"


def password_file(state: Path, site: str, account: str) -> Path:
    return state / "credentials" / credential_name(site, account)


def cookie_file(state: Path, site: str, account: str) -> Path:
    return state / "cookies" / credential_name(site, account)


def store_password(state: Path, site: str, account: str, password: str, *, in_file: bool) -> None:
    """Raises `KeyringError` where there is no keyring."""
    if in_file:
        write_private(password_file(state, site, account), password)
        with suppress(KeyringError):  # An older password there would win over the file.
            keyring.delete_password("threadmod", credential_name(site, account))
    else:
        keyring.set_password("threadmod", credential_name(site, account), password)
        password_file(state, site, account).unlink(missing_ok=True)


def find_password(state: Path, site: str, account: str) -> str:
    name = credential_name(site, account)
    from_systemd = os.environ.get("CREDENTIALS_DIRECTORY")
    if from_systemd and (Path(from_systemd) / name).exists():
        return read_text(Path(from_systemd) / name).rstrip("\n")
    with suppress(KeyringError):
        if password := keyring.get_password("threadmod", name):
            return password
    file = password_file(state, site, account)
    if not file.exists():
        raise NeedsModerator(f"no password is stored for {account}. Run `threadmod login {site}`")
    if file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise NeedsModerator(f"others can read {file}. Run `chmod 600` on it")
    return read_text(file).rstrip("\n")
