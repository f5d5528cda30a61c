"""Forum passwords: systemd's credentials first, then a file that only its owner can read, then the keyring."""

import os
import stat
from pathlib import Path
from urllib.parse import quote

from threadmod.files import read_text, write_private
from threadmod.forums.errors import NeedsModerator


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
        from threadmod import in_keyring

        in_keyring.store(credential_name(site, account), password, site)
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
    from threadmod import in_keyring

    if password := in_keyring.find(name, site, attended=attended):
        return password
    raise NeedsModerator(f"no password is stored for {account}. Run `threadmod login {site}`")
