"""Putting a draft's picture where the forum's readers can see it."""

import re
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

from threadmod.clerk.game import Game
from threadmod.drafting import blanks
from threadmod.forums.errors import Refused
from threadmod.store import outbox
from threadmod.store.outbox import Draft


def awaits_picture(draft: Draft) -> bool:
    return blanks.IMAGE in draft.body and draft.image_name is not None and not draft.image_url


def published(game: Game, draft: Draft) -> Draft:
    """The draft, with the URL of any picture that it shows."""
    png = outbox.image(game.db, draft) if awaits_picture(draft) else None
    if png is None:
        return draft
    outbox.change(game.db, draft, image_url=publish(game, f"{draft.facts[:6]}-{draft.image_name}", png))
    return outbox.get(game.db, draft.serial) or draft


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
