"""Work out the game in each thread given as a JSON line on standard input, with the code that `count` and `new` use.

With `--from-the-end` it reads as `count URL` does: the first page, then from the last page back until the current day
is settled. docs/measurements.md has the protocol and the figures.
"""

import sys
from datetime import datetime

import msgspec
from msgspec import Struct

from threadmod.reading.thread.game import Game, read_game
from threadmod.sites import Site, load_site


class Post(Struct, gc=False):
    number: int
    author: str
    time: datetime
    html: str


def decoded(line: bytes) -> tuple[str, Site, list[Post]]:
    task = msgspec.json.decode(line)
    posts = [Post(p["number"], p["author"], datetime.fromisoformat(p["time"]), p["html"]) for p in task["posts"]]
    return task["id"], load_site(task["site"]), posts


def from_the_end(posts: list[Post], site: Site) -> tuple[Game, int]:
    """The game, and how many posts were read. A page holds 200 posts on mafiascum, which lets a reader ask for that."""
    size = 200 if site.software == "phpbb" else site.posts_per_page
    for start in range((len(posts) - 1) // size * size, size, -size):
        read = posts[:size] + posts[start:]
        game = read_game(read, site.votes)
        if game.is_settled(game.days[-1]):
            return game, len(read)
    return read_game(posts, site.votes), len(posts)


if __name__ == "__main__":
    total = total_read = 0
    for line in sys.stdin.buffer:
        name, site, posts = decoded(line)
        game, read = from_the_end(posts, site) if "--from-the-end" in sys.argv else (read_game(posts, site.votes), 0)
        total, total_read = total + len(posts), total_read + read
        days = [{"day": day.number, "first_post": day.first_post, "living": day.living} for day in game.days]
        reply = {"id": name, "slots": game.slots, "days": days, "questions": [doubt.day for doubt in game.doubts]}
        sys.stdout.buffer.write(msgspec.json.encode(reply) + b"\n")
    if total_read:
        print(f"Read {total_read / total:.0%} of the posts.", file=sys.stderr)
