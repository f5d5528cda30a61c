"""Letting the daemon go back to a site that stopped it."""

from threadmod.clerk.game import Game
from threadmod.credentials import store_password
from threadmod.errors import Problem
from threadmod.store import accounts


def why_stopped(game: Game) -> str | None:
    return accounts.get(game.db, game.site.name, game.visitor).halted


def try_again(game: Game, password: str = "") -> str:
    """The daemon tries once, and stops again if the fault is still there."""
    site = game.site.name
    if not why_stopped(game):
        raise Problem(f"{site} is not stopped, so nothing was changed.")
    if password:
        store_password(game.db.path.parent, site, game.settings.account, password, in_file=True)
    accounts.change(game.db, site, game.visitor, halted=None, retry_at=None)
    return f"{'The password is stored. ' * bool(password)}The daemon tries {site} again at its next round."
