"""Checking a game file and starting its game."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from threadmod import steps
from threadmod.clerk import closing, profiles, site_counter
from threadmod.clerk.game import Game, game_path
from threadmod.clerk.updater import Updater
from threadmod.daemon import advice
from threadmod.daemon.connection import Connection
from threadmod.desk.desk import Desk
from threadmod.engine import Dice, Roster, Table
from threadmod.errors import Problem, about
from threadmod.forums.errors import ForumError, Missing
from threadmod.gamefile import SETUP, load_game_file
from threadmod.reading.markup import read_bbcode
from threadmod.store import accounts, games

INBOX_WARNING = (
    "Polling can mark every PM to this account as read, personal ones too. PMs from non-players are never stored, "
    "and you are told when one comes."
)


def game_files(state: Path) -> list[Path]:
    return sorted((state / "games").glob("*.toml"))


def find_game_file(state: Path, written: str | None) -> Path:
    """By the game's name or the file's path. With neither, the only one there is."""
    if written is None:
        files = game_files(state)
        if len(files) != 1:
            names = ", ".join(file.stem for file in files)
            raise Problem(
                f"Say which game: {names}." if files else "There is no game file. Begin with `threadmod new`."
            )
        return files[0]
    path = Path(written) if written.lower().endswith(".toml") else game_path(state, written)
    if not path.is_file():
        raise Problem(f"There is no game file {path}.")
    return path


def check_file(desk: Desk, path: Path) -> Game:
    """Deal once with throwaway dice and render what that gives, so that a fault shows now and not in play."""
    game = Game(desk.db, desk.clock, path.stem, load_game_file(path))
    file = game.file
    with about(path):
        game.press.check_templates()
        if file.settings.images.folder and not file.beside(file.settings.images.folder).is_dir():
            raise Problem(f"images.folder: there is no folder {file.beside(file.settings.images.folder)}.")
        table = _trial_table(game)
        if not file.settings.players and not file.rules.open_seating:
            raise Problem("players: list who is playing.")
        for event in file.rules.start(table).events:
            game.press.render(event)
    return game


def proofread(game: Game) -> Iterator[str]:
    """What each role will do, in the words of its PM."""
    file = game.file
    for event in file.rules.proofread(_trial_table(game)) if file.rules.proofread else ():
        yield event.title
        yield from (f"  {line}" for line in read_bbcode(game.press.render(event)).plain.splitlines() if line.strip())


def _trial_table(game: Game) -> Table[Any]:
    return game.file.table(Roster.of(game.settings.players), SETUP, Dice("check"), {}, game.site.votes)


def check_forum(game: Game, line: Connection) -> Iterator[str]:
    """Yield each thing found in order, and raise `Problem` at the first that is not."""
    site, path = game.site.name, game.file.path
    logs_in = steps.logs_in(game.by_hand)
    topics = {"thread": game.topic} | {f"chats.{name}": topic for name, topic in game.given_topics().items() if logs_in}
    if game.by_hand:
        yield f"By hand: {', '.join(steps.in_order(game.by_hand))}."
    try:
        if logs_in:
            with advice.doing("no-password"):
                yield f"Logged in to {site} as {line.forum.whoami().name}."
        for key, topic in () if "reading-thread" in game.by_hand else topics.items():
            try:
                page = next(iter(line.forum.read_thread(topic)))
            except Missing as error:
                hint = "" if logs_in else f"\n{advice.to_take_over(game, 'reading-thread')}"
                raise Problem(f"{path}: {key}: {error}{hint}") from None
            yield f"{key}: “{page.title}”"
            if page.offers_counter and site_counter.is_undecided(game):
                yield "The site offers its vote counter here. If you use it, set `site_counter = true` under [rules]."
        accounts.try_again(game.db, site, line.account)
        if not logs_in:
            yield "No password is needed. Without one the players' names cannot be looked up, so check their spelling."
            return
        roster = game.roster if games.is_started(game.db, game.name) else Roster.of(game.settings.players)
        holders = [roster.holder(slot) for slot in roster.slots]
        unknown = [each.name for each in holders if each.id is None and line.forum.find_member(each.name) is None]
    except ForumError as error:
        raise Problem(f"{site}: {error}\n{advice.for_fault(game, error)}") from None
    if unknown:
        raise Problem(f"{path}: players: {site} has no member called {', '.join(unknown)}.")
    yield f"All {len(holders)} players are members of {site}."


def start(desk: Desk, path: Path, seed: str | None = None) -> Game:
    if path.resolve() != game_path(desk.state, path.stem).resolve():
        raise Problem(f"Move {path}, with any files that it names, into {desk.state / 'games'} first.")
    game = check_file(desk, path)
    with desk.db.transaction():
        for other in games.all_games(desk.db):
            if (other.site, other.topic) == (game.site.name, game.topic) and not other.result:
                raise Problem(f"{other.game} has already been started in that thread.")
        closing.start(game, seed)
        Updater(game).approve_automatically()  # Or an alert could call you to drafts that need no approval.
    profiles.keep(desk.db, game.site)
    return game
