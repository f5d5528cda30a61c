"""A moderator's own game on the stage, which takes up at once whatever they change, on the forum or in its files."""

from threadmod.daemon.core import Daemon
from threadmod.errors import Problem
from threadmod.gamefile import GameFile, load_game_file
from threadmod.practice.rehearsal import Played
from threadmod.practice.stage import Stage
from threadmod.store import games, intray

_FAULT_KEY = "rehearsed file"


class RehearsedGame:
    def __init__(self, stage: Stage, daemon: Daemon, file: GameFile) -> None:
        self._stage = stage
        self._daemon = daemon
        self._file = file
        self._game = stage.start(file)
        self._stamp = _stamp(file)
        self._logged = 0
        self._posts: dict[int, str] = {}

    def step(self) -> str:
        """Call it every second. Returns any news of the game file."""
        news = self._copy_file_if_changed()
        self._daemon.tick(poll_now=self._forum_has_changed())
        game = self._stage.desk.game(self._game.name) if news else self._game
        self._game, phase, record = game, game.phase, game.record
        is_running = phase.ends == phase.due and not (phase.closed or record.paused)
        deadline = phase.due if is_running else None
        played = Played(game.settings.account, game.file.calendar.zone, phase.plan.name, deadline)
        self._stage.forum.rehearsal.played = played
        return news

    def _forum_has_changed(self) -> bool:
        """Each poll skips a few seconds of pacing, so polling for nothing would make the clock run fast."""
        board, game = self._stage.board, self._game
        with board.lock:
            posts, logged = {post.id: post.bbcode for post in board.posts_by_id.values()}, len(board.log)
        was_edited = not self._posts.items() <= posts.items()
        if was_edited:  # Only a rereading shows that, and the next could be hours away.
            for topic in games.topics(game.db, game.name):
                games.change_topic(game.db, game.name, topic.topic, reread=None)
        has_grown = logged != self._logged
        self._posts, self._logged = posts, logged
        return was_edited or has_grown

    def _copy_file_if_changed(self) -> str:
        path, game = self._file.path, self._game
        stamp = _stamp(self._file)
        if stamp == self._stamp:
            return ""
        self._stamp = stamp
        try:
            self._file = load_game_file(path)
        except Problem as problem:
            game.note(_FAULT_KEY, "The game file has a fault, so the last good one is in use", str(problem))
            return f"The last good game file stays in use. {problem}"
        intray.withdraw_note(game.db, game.name, _FAULT_KEY)
        copy = load_game_file(self._stage.copy(self._file, game.topic))
        if self._stage.desk.game(game.name).file.snapshot != copy.snapshot:
            return f"That change to {path.name} cannot be made in a game under way. A note in review says why."
        return f"{path.name} has changed, and the rehearsal has taken that up."


def _stamp(file: GameFile) -> list[int]:
    paths = [file.path, *map(file.beside, file.snapshot.files)]
    return [each.stat().st_mtime_ns if each.exists() else 0 for each in paths]
