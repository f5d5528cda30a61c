"""The last site profile that loaded, so that a slip in one stops neither its games nor their rulings."""

from contextlib import suppress
from pathlib import Path

import msgspec

from threadmod.files import write_private
from threadmod.sites import Site
from threadmod.store import accounts
from threadmod.store.database import Database

FOLDER = "last-good-sites"


def last_good(db: Database, name: str) -> Site | None:
    try:
        return msgspec.json.decode(_file(db, name).read_bytes(), type=Site)
    except (OSError, msgspec.DecodeError):
        return None


def keep(db: Database, site: Site) -> None:
    """An account that was stopped at one address is tried again at the next."""
    earlier = last_good(db, site.name)
    if earlier == site:
        return
    if earlier and earlier.url != site.url:
        accounts.try_again(db, site.name)
    with suppress(OSError):
        write_private(_file(db, site.name), msgspec.json.encode(site).decode())


def _file(db: Database, name: str) -> Path:
    """Not in the database: an export would carry it, and a profile says where the password is sent."""
    return db.path.parent / FOLDER / f"{name}.json"
