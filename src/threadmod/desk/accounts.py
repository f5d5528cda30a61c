"""Letting the daemon go back to a site that stopped it."""

from threadmod.clerk.game import Game
from threadmod.credentials import store_password, trust_systemd_again
from threadmod.errors import Problem
from threadmod.store import accounts
from threadmod.store.database import Database


def why_stopped(game: Game) -> str | None:
    return accounts.get(game.db, game.site.name, game.visitor).halted


def try_again(game: Game, password: str = "") -> str:
    """The daemon tries once, and stops again if the fault is still there."""
    site = game.site.name
    if not why_stopped(game):
        raise Problem(f"{site} is not stopped, so nothing was changed.")
    if password:
        store_password(game.db.path.parent, site, game.settings.account, password, in_file=True)
    accounts.try_again(game.db, site, game.visitor)
    return f"{'The password is stored. ' * bool(password)}The daemon tries {site} again at its next round."


def resume(db: Database, site: str, account: str | None) -> str:
    """For a password that only the daemon is given, and that no command can therefore try."""
    stopped = [each.account for each in accounts.stopped(db) if each.site == site]
    if not (chosen := [name for name in stopped if account is None or name.casefold() == account.casefold()]):
        raise Problem(f"{site} is not stopped{f' for {account}' if account else ''}, so nothing was changed.")
    for name in chosen:
        trust_systemd_again(db.path.parent, site, name)
        accounts.try_again(db, site, name)
    return f"The daemon tries {site} again at its next round."
