"""Notes that gather what players do, so that nobody can flood the queue."""

from threadmod.clerk.game import Game
from threadmod.store import intray
from threadmod.store.evidence import Seen

LONGEST_EXCERPT = 600
MOST_FROM_ONE_AUTHOR = 5
LONGEST_NOTE = 8000
_MORE = "There is more: see the thread and your inbox."


def gather(game: Game, key: str, title: str, seen: Seen, words: str) -> None:
    """Add a post or PM to the open note under this key. Once the note is dismissed, the next one starts it afresh."""
    earlier = intray.open_note_text(game.db, game.name, key)
    where = game.link("post", topic=seen.topic, post=seen.id) if seen.topic else f"PM, {game.when(seen.time)}"
    theirs = sum(line.startswith(f"{seen.author} (") for line in earlier.splitlines())
    if theirs < MOST_FROM_ONE_AUTHOR and len(earlier) < LONGEST_NOTE:
        game.note(key, title, f"{earlier}\n{seen.author} ({where}): {excerpt(words)}".strip())
    elif _MORE not in earlier.splitlines():
        game.note(key, title, f"{earlier}\n{_MORE}")


def excerpt(words: str) -> str:
    """On one line, so that it cannot pass for somebody else's."""
    line = " ".join(words[: 4 * LONGEST_EXCERPT].split())
    return line if len(line) <= LONGEST_EXCERPT else f"{line[:LONGEST_EXCERPT]}…"
