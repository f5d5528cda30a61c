"""Forum passwords: systemd's credentials first, then a file that only its owner can read, then the keyring.

Only root may be able to change a credential, so one that the forum has refused goes to the back.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from threadmod.files import read_text, write_private
from threadmod.forums.errors import ForumError, LoginRefused, NeedsModerator, Unavailable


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
    credential = _from_systemd(site, account)
    if credential is not None and not _refusal_mark(state, site, account).exists():
        return credential
    password = _from_file(state, site, account)
    if password is None:
        from threadmod import in_keyring

        password = in_keyring.find(credential_name(site, account), site, attended=attended) or credential
    if password is None:
        raise NeedsModerator(f"no password is stored for {account}. Run `threadmod login {site}`")
    return password


def after_refusal(state: Path, site: str, account: str, refusal: LoginRefused) -> ForumError:
    """What to report. The account is not stopped while the moderator's own password has yet to be tried."""
    credential, mark = _from_systemd(site, account), _refusal_mark(state, site, account)
    if credential is None:
        return refusal
    if not mark.exists():
        write_private(mark, "")
        with suppress(NeedsModerator):
            if _from_file(state, site, account) not in (None, credential):
                return Unavailable("the systemd credential was refused, so the stored password is tried next")
    return LoginRefused(
        f"{str(refusal).rstrip('.')}. Since the systemd credential was refused, a password from the review page or "
        f"from `threadmod login {site} --file` comes first. `threadmod login {site} --again` undoes that"
    )


def trust_systemd_again(state: Path, site: str, account: str) -> None:
    _refusal_mark(state, site, account).unlink(missing_ok=True)


def _refusal_mark(state: Path, site: str, account: str) -> Path:
    return state / "credentials" / f"refused {credential_name(site, account)}"


def _from_systemd(site: str, account: str) -> str | None:
    folder = os.environ.get("CREDENTIALS_DIRECTORY")
    if folder and (file := Path(folder) / credential_name(site, account)).exists():
        return read_text(file).rstrip("\n")
    return None


def _from_file(state: Path, site: str, account: str) -> str | None:
    file = password_file(state, site, account)
    if not file.exists():
        return None
    if file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise NeedsModerator(f"others can read {file}. Run `chmod 600` on it")
    return read_text(file).rstrip("\n")
