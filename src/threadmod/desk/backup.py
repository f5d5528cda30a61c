"""Backing up and restoring the state folder, and handing one game to another moderator."""

import shutil
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Any

import tomlkit

from threadmod.clerk.game import Game, game_path
from threadmod.clock import Clock
from threadmod.desk.desk import Desk
from threadmod.desk.status import daemon_is_running
from threadmod.engine import Choice, Question
from threadmod.errors import Problem, about
from threadmod.files import convert
from threadmod.gamefile import Snapshot, from_snapshot
from threadmod.rulesets import load_ruleset, ruleset_names
from threadmod.sites import known_sites
from threadmod.store import accounts, backup, games, health, intray
from threadmod.store.database import FILE_NAME, Database, between_rounds
from threadmod.store.intray import HANDOVER_KEY


def back_up(desk: Desk, file: Path) -> None:
    _refuse_to_overwrite(file)
    if not games.all_games(desk.db):
        raise Problem(f"No game has been started in {desk.state}, so there is nothing to back up.")
    backup.write(desk.db, file)


def restore(
    state: Path, file: Path, clock: Clock, on_replacing: Callable[[Path, Path], None] = lambda *_: None
) -> tuple[list[str], Path | None]:
    """Returns the games restored, and where what they replaced is kept. Games started since are left alone.

    `on_replacing` is given each file that has been edited since the backup, and the copy that is kept of it.
    """
    with backup.opened(file, state) as copy, between_rounds(state):
        records, files = games.all_games(copy), backup.carried(copy)
        if not records:
            raise Problem(f"{file} holds no game. Nothing was changed.")
        _check_paths(file, files)
        if _is_export(copy):
            raise Problem(f"{file} is an exported game. Take it up with `threadmod import`.")
        for record in records:
            _check_state(copy, record.game)
        others = set((state / "games").glob("*.toml")) - {game_path(state, record.game) for record in records}
        named = {name for record in records for name in _named_files(state, copy, record.game)}
        files = {name: data for name, data in files.items() if state / name not in others - named}
        aside = _unused_name(state, clock)
        kept = _keep_what_is_replaced(state, clock, aside.with_suffix(".sqlite"))
        _keep_edited_files(state, files, aside, on_replacing)
        with Desk(state, clock) as desk, backup.copying(copy, desk.db):
            for record in records:
                backup.copy_game(desk.db, record.game)
                backup.copy_account(desk.db, record.site, record.account)
                backup.mark_restored(desk.db, record.game)
                intray.log(desk.db, record.game, clock.now(), f"Restored from {file.name}, and paused.")
            _write(state, files)
        health.record(state, None)
    return [record.game for record in records], kept


def export(game: Game, file: Path) -> None:
    _refuse_to_overwrite(file)
    state = game.db.path.parent
    templates = game.file.beside(game.settings.templates)
    own = backup.files_in(templates, f"{_own_folder(game.name)}/templates", "*.j2")
    files = dict(own) if game.settings.templates else {}
    if (profile := state / "sites" / f"{game.site.name}.toml").exists():
        files[f"sites/{profile.name}"] = profile.read_bytes()
    backup.insist_on_sound(game.db.path)
    with backup.scratch(state) as path, closing(Database(path)) as copy:
        with backup.copying(game.db, copy):
            backup.copy_game(copy, game.name)
        games.change(copy, game.name, snapshot=_portable(game.file.snapshot, game.name, game.settings.account))
        backup.carry(copy, files)
        copy.run("PRAGMA application_id = 1")
        copy.run("VACUUM")  # Or what was taken out of the game file would linger in a free page.
        copy.copy_to(file)


def take_over(desk: Desk, file: Path, account: str | None) -> Game:
    """Import an exported game, to be run from `account`."""
    with backup.opened(file, desk.state) as copy, between_rounds(desk.state):
        if not _is_export(copy):
            raise Problem(f"{file} is a backup, not an exported game. Use `threadmod restore`.")
        record = games.all_games(copy)[0]
        name, account = record.game, (account or record.account).strip()
        _refuse_a_second_copy(desk, record)
        _check_state(copy, name)
        if record.roster.slot_of(None, account, desk.clock.now()) is not None:
            raise Problem(f"{account} plays in {name}, and so cannot moderate it.")
        exported = convert(copy.value("SELECT snapshot FROM games"), Snapshot, str(file))
        snapshot = _portable(exported, name, account)
        game_file = from_snapshot(game_path(desk.state, name), snapshot)
        files = _files_of_game(desk.state, record, snapshot, backup.carried(copy))
        _check_paths(file, files)
        with backup.copying(copy, desk.db):
            backup.copy_game(desk.db, name)
            games.change(desk.db, name, snapshot=snapshot, account=account)
            backup.mark_restored(desk.db, name)
            accounts.forget_seen(desk.db, record.site, account)
            _write(desk.state, files)
            game = Game(desk.db, desk.clock, name, game_file)
            game.log(f"Imported from {record.account}'s copy, and paused.")
            if account.casefold() != record.account.casefold() and not record.result:
                intray.ask(desk.db, name, game.phase.seq, _about_the_old_inbox(game, record.account))
    return game


def _about_the_old_inbox(game: Game, earlier: str) -> Question:
    """Silence in the new inbox proves nothing while players still write to the old one."""
    restored = game.record.restored
    assert restored, "set on importing"
    return Question(
        key=f"{HANDOVER_KEY} {restored}",
        text=f"PMs sent to {earlier} after {game.when(restored)} are not in this copy. Tell the players to write to "
        f"{game.settings.account}, and to send those again, or enter them with `threadmod rule order`.",
        choices=(Choice("done", "That is done"),),
    )


def _check_state(copy: Database, game: str) -> None:
    """A newer rule set can store what this one cannot read, in a database of the same format."""
    state = copy.value("SELECT state FROM closings WHERE game = ? ORDER BY seq DESC LIMIT 1", game)
    snapshot = convert(copy.value("SELECT snapshot FROM games WHERE game = ?", game), Snapshot, game)
    ruleset = str(tomlkit.parse(snapshot.text)["ruleset"]).lower()
    if state and ruleset in ruleset_names():  # A plug-in may be installed afterwards.
        with about(game):
            load_ruleset(ruleset).load_state(state)


def _refuse_a_second_copy(desk: Desk, record: games.GameRecord) -> None:
    for other in games.all_games(desk.db):
        if other.game == record.game or ((other.site, other.topic) == (record.site, record.topic) and not other.result):
            raise Problem(f"{other.game} is here already. Import into another folder, with --state.")
    if (path := game_path(desk.state, record.game)).exists():
        raise Problem(f"{path} is in the way. Move it first.")


def _files_of_game(
    state: Path, record: games.GameRecord, snapshot: Snapshot, carried: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Somebody else's profile never replaces a known site's, since it says where the password is sent."""
    files = {name: data for name, data in carried.items() if name.startswith(f"{_own_folder(record.game)}/")}
    profile = f"sites/{record.site}.toml"
    if profile in carried and all(site.name != record.site for site in known_sites(state)):
        files[profile] = carried[profile]
    texts = {f"{record.game}.toml": snapshot.text, **snapshot.files}
    if "templates" in tomlkit.parse(snapshot.text):  # The folder must exist, even with no template in it.
        files[f"{_own_folder(record.game)}/templates/.keep"] = b""
    return files | {f"games/{name}": text.encode() for name, text in texts.items()}


def _portable(snapshot: Snapshot, game: str, account: str) -> Snapshot:
    """The game file with nothing in it that belongs to one machine: no outside path, and no command to run."""
    settings, folder = tomlkit.parse(snapshot.text), f"{game}-files"
    moved: dict[str, str] = {}
    for number, name in enumerate(snapshot.files, 1):
        plain = f"{folder}/{Path(name).name}"
        moved[name] = f"{folder}/{number}/{Path(name).name}" if plain in moved.values() else plain
    _rename_files(settings.get("rules"), moved)
    settings.pop("images", None)
    if settings.get("templates"):
        settings["templates"] = f"{folder}/templates"
    earlier = str(settings["account"])
    if earlier.casefold() != account.casefold():
        others = [str(name) for name in settings.get("moderators", []) if name.casefold() != account.casefold()]
        settings["account"], settings["moderators"] = account, [*others, earlier]
    return Snapshot(tomlkit.dumps(settings), {moved[name]: text for name, text in snapshot.files.items()})


def _rename_files(value: Any, moved: Mapping[str, str]) -> None:
    if not isinstance(value, MutableMapping | MutableSequence):
        return
    for key in list(value) if isinstance(value, MutableMapping) else range(len(value)):
        if isinstance(value[key], str) and value[key] in moved:
            value[key] = moved[value[key]]
        else:
            _rename_files(value[key], moved)


def _named_files(state: Path, copy: Database, game: str) -> list[Path]:
    """A position or a table may lie beside the game files, and be TOML too."""
    snapshot = convert(copy.value("SELECT snapshot FROM games WHERE game = ?", game), Snapshot, game)
    return [state / "games" / name for name in snapshot.files]


def _unused_name(state: Path, clock: Clock) -> Path:
    stem = f"before-restore-{clock.now():%Y%m%d-%H%M%S}"
    return state / f"{stem}-{len(list(state.glob(f'{stem}-*'))) + 1}"


def _keep_edited_files(
    state: Path, files: Mapping[str, bytes], folder: Path, on_replacing: Callable[[Path, Path], None]
) -> None:
    """A damaged database cannot carry them, and a sound one gives them back only by undoing the restore."""
    for name, content in files.items():
        if (path := state / name).is_file() and (edited := path.read_bytes()) != content:
            _write(state, {f"{folder.name}/{name}": edited})
            on_replacing(path, folder / name)


def _keep_what_is_replaced(state: Path, clock: Clock, kept: Path) -> Path | None:
    live = state / FILE_NAME
    if not live.exists():
        return None
    if backup.is_sound(live):
        with Desk(state, clock) as desk:
            back_up(desk, kept)
    elif daemon_is_running(state):
        raise Problem(f"{live} is damaged. Stop the daemon, so that it can be set aside, and restore again.")
    else:
        shutil.move(live, kept)
        live.with_name(f"{FILE_NAME}-journal").unlink(missing_ok=True)
    return kept


def _is_export(copy: Database) -> bool:
    return bool(copy.value("PRAGMA application_id")) and len(games.all_games(copy)) == 1


def _own_folder(game: str) -> str:
    return f"games/{game}-files"


def _check_paths(file: Path, files: Mapping[str, bytes]) -> None:
    for name in files:
        parts = PurePosixPath(name).parts
        if len(parts) < 2 or parts[0] not in backup.FOLDERS or ".." in parts:
            raise Problem(f"{file} holds a file that belongs outside the state folder: {name}. Nothing was changed.")


def _write(state: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = state / name
        for folder in reversed(path.relative_to(state).parents):
            (state / folder).mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(content)


def _refuse_to_overwrite(file: Path) -> None:
    if file.exists():
        raise Problem(f"{file} exists already. Choose another name.")
    if not file.parent.is_dir():
        raise Problem(f"There is no folder {file.parent}.")
