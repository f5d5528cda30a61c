"""Copy half of the corpus to a new folder, whole or as its threads would have looked in mid-game.

    python benchmarks/cut_threads.py GAMES_DIR NEW_DIR {tuned,unseen} [--cut] [--today]

In order of file name, the first game and every second one after it are those that the reader was tuned on.
"""

import argparse
import gzip
import json
import random
import re
from pathlib import Path
from typing import Any

from rapidfuzz.fuzz import partial_ratio
from selectolax.lexbor import LexborHTMLParser


def cut(game: dict[str, Any]) -> None:
    """Stop at a player's post, and take every line that names a player out of the moderator's opening posts."""
    accounts = {account.lower() for slot in game["slots"] for account in slot}
    posts = game["posts"]
    playing = [place for place, post in enumerate(posts) if post["author"].lower() in accounts]
    del posts[random.Random(game["id"]).choice(playing[len(playing) // 10 : len(playing) * 9 // 10]) + 1 :]
    for post in posts[: playing[0]]:
        lines = re.split(r"<br ?/?>|</?(?:li|tr)>", post["html"])
        post["html"] = "<br>".join(line for line in lines if not _names_one(line, accounts))
    game["days"] = [day for day in game["days"] if day["first_post"] <= posts[-1]["number"]]


def _names_one(html: str, accounts: set[str]) -> bool:
    line = LexborHTMLParser(html).text().lower()
    return any(
        account in line or (len(line) >= len(account) > 4 and partial_ratio(account, line) > 85) for account in accounts
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("half", choices=["tuned", "unseen"])
    parser.add_argument("--cut", action="store_true", help="stop in mid-game, without the opening posts' lists")
    parser.add_argument("--today", action="store_true", help="score only the last day")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(given.games.glob("*.json.gz"))[given.half == "unseen" :: 2]:
        game = json.loads(gzip.decompress(path.read_bytes()))
        if given.cut and game["posts"]:
            cut(game)
        game["days"] = game["days"][-1:] if given.today else game["days"]
        (given.folder / path.name).write_bytes(gzip.compress(json.dumps(game).encode(), compresslevel=1))
