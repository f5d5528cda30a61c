"""Putting a draft's picture where the forum's readers can see it."""

import re
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

from threadmod.clerk.game import Game
from threadmod.forums.errors import Refused


def publish(game: Game, name: str, png: bytes) -> str:
    """Return its URL."""
    images = game.settings.images
    name = f"{game.name}-{Path(name).name}"
    try:
        if images.command:
            return _upload(game, name, png)
        file = game.file.beside(images.folder) / name
        file.write_bytes(png)
        file.chmod(0o644)  # The web server has to read it.
    except (OSError, subprocess.SubprocessError) as error:
        raise Refused(f"the picture could not be published: {error}") from None
    return f"{images.url.rstrip('/')}/{quote(name)}"


def _upload(game: Game, name: str, png: bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / name
        file.write_bytes(png)
        command = [*game.settings.images.command, str(file)]
        done = subprocess.run(
            command, cwd=game.file.path.parent, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=True
        )
    urls = re.findall(r"https?://\S+", done.stdout.decode(errors="replace"))
    if not urls:
        raise Refused("images.command printed no URL")
    return str(urls[-1])
