"""A fresh thread with a moderator and five players, on either real forum."""

from dataclasses import dataclass

import msgspec
import tomlkit

from tests.real import phpbb, smf
from threadmod.files import write_private
from threadmod.sites import Site


@dataclass
class Venue:
    site: Site
    moderator: str
    password: str
    url: str
    topic: int
    players: dict  # A forum connection for each of five players, by name.
    vote: str


def on_smf(title):
    moderator, *logins = smf.accounts()
    topic = smf.start_topic(moderator, title, "Rules go here.")
    players = {login.account: smf.connect(login) for login in logins[:5]}
    url = f"{smf.site().url}index.php?topic={topic}.0"
    return Venue(smf.site(), moderator.account, moderator.password(), url, topic, players, "[color=red]{}[/color]")


def on_phpbb(title):
    board = phpbb.board_from_environment()
    topic = board.visitor(board.moderator).start_topic(title)
    players = {name: board.visitor(name).forum for name in board.players[:5]}
    url = f"{board.site.url}viewtopic.php?t={topic}"
    return Venue(board.site, board.moderator, board.accounts[board.moderator], url, topic, players, "[vote]{}[/vote]")


def write_profile(state, site):
    profile = {key: value for key, value in msgspec.to_builtins(site).items() if value is not None}
    write_private(state / f"sites/{site.name}.toml", tomlkit.dumps(profile | {"request_seconds": 2, "poll_minutes": 1}))
