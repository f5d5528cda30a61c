"""The moderator's forum accounts: how far each inbox has been read, and whether the site is answering."""

from datetime import datetime

from msgspec import Struct

from threadmod.store.database import Database


class AccountRecord(Struct, frozen=True):
    site: str
    account: str
    member_id: int | None = None
    inbox_read_to: datetime | None = None
    inbox_used: float | None = None
    inbox_full: bool = False
    inbox_last_full: datetime | None = None
    halted: str | None = None
    failing_since: datetime | None = None
    failure: str | None = None
    retry_at: datetime | None = None
    next_pm_at: datetime | None = None


def get(db: Database, site: str, account: str) -> AccountRecord:
    record = db.first(AccountRecord, "SELECT * FROM accounts WHERE site = ? AND account = ?", site, account)
    return record or AccountRecord(site, account)


def change(db: Database, site: str, account: str, **changes: object) -> None:
    with db.transaction():
        db.run("INSERT OR IGNORE INTO accounts (site, account) VALUES (?, ?)", site, account)
        db.update("accounts", {"site": site, "account": account}, **changes)


def stopped(db: Database) -> list[AccountRecord]:
    return db.all(AccountRecord, "SELECT * FROM accounts WHERE halted IS NOT NULL ORDER BY site, account")


def try_again(db: Database, site: str, account: str | None = None) -> None:
    """With no account, all those of the site."""
    db.update("accounts", {"site": site} | ({"account": account} if account else {}), halted=None, retry_at=None)


def seen_pms(db: Database, site: str, account: str) -> set[int]:
    return set(db.column("SELECT id FROM seen_pms WHERE site = ? AND account = ?", site, account))


def mark_seen(db: Database, site: str, account: str, pm: int) -> None:
    db.run("INSERT OR IGNORE INTO seen_pms VALUES (?, ?, ?)", site, account, pm)


def forget_unstored(db: Database, site: str, account: str) -> None:
    """Have the PMs listed again that were passed over, for a game whose inbox was being read by hand."""
    stored = "SELECT id FROM entries JOIN games USING (game) WHERE kind = 'PM' AND site = ?1 AND account = ?2"
    db.run(f"DELETE FROM seen_pms WHERE site = ?1 AND account = ?2 AND id NOT IN ({stored})", site, account)


def forget_seen(db: Database, site: str, account: str) -> None:
    """Have the inbox read again, for a game that joins with its PMs already sent."""
    db.run("DELETE FROM seen_pms WHERE site = ? AND account = ?", site, account)
