"""A fresh thread with a moderator and five players, on either real forum.

`pytest tests/real` skips unless it is given a throwaway forum on loopback, by the variables that `smf.py` and
`phpbb.py` list. Each forum needs flood control on and ten accounts, and takes about half an hour, mostly waiting.

SMF: the time zone is America/Chicago, and there is a `[spoiler]` tag. Members may lock their own topics and change
their names, and have the 5 posts that spare them the CAPTCHA. The stock limit of 20 PMs an hour stays: the whole-game
test frees it by deleting every account's PMs, and so skips the hour's wait.

phpBB: a flood interval of 5 seconds, inboxes of 50, and author moderation in both forums. Members may change their
names, to 30 characters of any kind. The alt switcher is on, and the moderator has chosen a style called mafScum,
which is mafBlack without the lock form.
"""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec
import pytest
import tomlkit

from tests.real import phpbb, smf
from threadmod.clock import SystemClock
from threadmod.files import write_private
from threadmod.forums import software_of
from threadmod.forums.model import Login
from threadmod.forums.session import Session
from threadmod.sites import Site
from threadmod.store import outbox


@dataclass
class Venue:
    site: Site
    moderator: str
    password: str
    url: str
    topic: int
    players: dict  # A forum connection for each of five players, by name.
    vote: str
    rename: Callable  # Takes a key of `players` and a new name, and returns a connection that goes by it.
    reserve: str  # A sixth player.
    connect: Callable  # Takes an account's name.

    def connect_moderator(self):
        login = Login(self.moderator, lambda: self.password)
        return software_of(self.site).connect(Session(self.site, SystemClock()), login)


def on_smf(title, host=0):
    moderator, logins = smf.accounts()[host], smf.accounts()[1:6]
    topic = smf.start_topic(moderator, title, "Rules go here.")
    players = {login.account: smf.connect(login) for login in logins}
    url = f"{smf.site().url}index.php?topic={topic}.0"

    def rename(player, name):
        (login,) = (login for login in logins if login.account == player)
        smf.set_preferences(smf.browser(login), "account", {"real_name": name, "oldpasswrd": login.password()})
        return smf.connect(login)

    def connect(name):
        return smf.connect(next(login for login in smf.accounts() if login.account == name))

    vote = "[color=red]{}[/color]"
    reserve = smf.accounts()[6].account
    return Venue(
        smf.site(), moderator.account, moderator.password(), url, topic, players, vote, rename, reserve, connect
    )


def on_phpbb(title):
    board = phpbb.board_from_environment()
    topic = board.visitor(board.moderator).start_topic(title)
    visitors = {name: board.visitor(name) for name in board.players[:5]}
    players = {name: visitor.forum for name, visitor in visitors.items()}
    url = f"{board.site.url}viewtopic.php?t={topic}"

    def rename(player, name):
        visitors[player].rename(name, board.accounts[player])
        return board.visitor(name, board.accounts[player]).forum

    def connect(name):
        return board.visitor(name).forum

    password, vote = board.accounts[board.moderator], "[vote]{}[/vote]"
    return Venue(board.site, board.moderator, password, url, topic, players, vote, rename, board.players[5], connect)


def write_game(state, venue, title, players):
    """A game of Mafia that begins with Day 1 and needs no review. Return its file."""
    write_profile(state, venue.site)
    settings = {"title": title, "ruleset": "mafia", "site": venue.site.name, "thread": venue.topic, "players": players}
    settings |= {"account": venue.moderator, "review": {"default": "auto"}, "private_topics": {"create": False}}
    write_private(state / "games/trial.toml", tomlkit.dumps(settings | {"rules": {"confirm_hours": 0}}))
    return state / "games/trial.toml"


def empty_outbox(daemon, game):
    for _ in range(30):  # Enough to wait out a reply that was lost after flood control had refused it.
        daemon.tick(poll_now=True)
        if not outbox.pending(game.db, game.name):
            return
        daemon.clock.sleep(20)
    pytest.fail(f"still waiting: {outbox.pending(game.db, game.name)}")


def write_profile(state, site):
    profile = {key: value for key, value in msgspec.to_builtins(site).items() if value is not None}
    write_private(state / f"sites/{site.name}.toml", tomlkit.dumps(profile | {"request_seconds": 2, "poll_minutes": 1}))
