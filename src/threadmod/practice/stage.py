"""A game set up on the practice forum, with its own state folder and the real daemon, for demos and rehearsals."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import msgspec
import tomlkit

from threadmod.clerk.game import Game, game_path
from threadmod.clock import Clock
from threadmod.credentials import password_file
from threadmod.daemon.core import Daemon
from threadmod.desk import setup
from threadmod.desk.desk import Desk
from threadmod.engine import Roster
from threadmod.files import parse_toml, write_private
from threadmod.gamefile import Begun, GameFile
from threadmod.practice.rehearsal import Played
from threadmod.practice.server import PracticeForum
from threadmod.sites import Site

PASSWORD = "practice"


class Stage:
    """Nothing in `state` points at a real forum: its only site profile for `site` has the practice forum's URL."""

    def __init__(
        self, state: Path, site: Site, clock: Clock, port: int = 0, skip: Callable[[float], None] | None = None
    ) -> None:
        self.state = state
        self._real_site = site
        self.clock = clock
        self._resources = ExitStack()
        self.forum = self._resources.enter_context(PracticeForum(site, clock, port, skip))
        self.board = self.forum.board
        profile = {key: value for key, value in msgspec.to_builtins(self.forum.site).items() if value is not None}
        write_private(state / "sites" / f"{site.name}.toml", tomlkit.dumps(profile))
        self.desk = self._resources.enter_context(Desk(state, clock))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def daemon(self) -> Daemon:
        """It is given the practice password, so that the moderator's keyring is never asked for a real one."""
        return Daemon(self.state, self.clock, passwords=lambda site, account: PASSWORD)

    def member(self, name: str) -> str:
        """Register someone unless they are already."""
        return (self.board.find(name) or self.board.join(name, PASSWORD)).name

    def start(self, file: GameFile, seed: str | None = None) -> Game:
        """Start a copy of a game file in a new thread."""
        account, title = self.member(file.settings.account), file.settings.title
        thread = self.board.start_topic(account, title, f"Welcome to {title}.")
        game = setup.start(self.desk, self.copy(file, thread), seed)
        self.forum.rehearsal.played = Played(account, file.calendar.zone)
        return game

    def copy(self, file: GameFile, thread: int) -> Path:
        """Write a game file into the state folder. Nothing in the copy makes a request to anywhere else."""
        settings, site = file.settings, self.forum.site
        accounts = [account.name for slot in Roster.of(settings.players).accounts for account in slot]
        for name in (settings.account, *settings.moderators, *accounts):
            self.member(name)
        write_private(password_file(self.state, site.name, settings.account), PASSWORD)

        copy = parse_toml(file.snapshot.text, file.path.name) | {"site": site.name, "thread": thread}
        for key in ("under_way", "images"):
            copy.pop(key, None)
        if begun := typed_start(file):
            opener = self.board.topics[thread].posts[0]
            copy["under_way"] = {"phase": begun.phase, "dead": list(begun.dead), "post": opener.id}
        links = {name: link for name, link in settings.chats.items() if isinstance(link, str) and "://" in link}
        copy["chats"] = {name: link for name, link in links.items() if not self._real_site.hosts(link)}
        copy = {key: value for key, value in copy.items() if value != {}}
        if settings.templates:
            copy["templates"] = str(file.beside(settings.templates).resolve())
        path = game_path(self.state, file.path.stem)
        copies = {name: f"files/{number}/{Path(name).name}" for number, name in enumerate(file.snapshot.files, 1)}
        for name, text in file.snapshot.files.items():
            write_private(path.parent / copies[name], text)
        write_private(path, tomlkit.dumps(copy | {"rules": _renamed(copy.get("rules", {}), copies)}))
        return path


def typed_start(file: GameFile) -> Begun | None:
    """A typed position says all that the real thread would, so a copy of the game can start from there."""
    return file.settings.under_way if "position" in file.settings.rules else None


def _renamed(value: object, names: Mapping[str, str]) -> object:
    if isinstance(value, dict):
        return {key: _renamed(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_renamed(each, names) for each in value]
    return names.get(value, value) if isinstance(value, str) else value
