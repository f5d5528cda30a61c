"""How long a thread of 3,000 posts takes once it has been fetched. It fails if that is over two seconds.

The thread is generated: 13 players, five days, a count every 25 posts, and a quote in every other post.
"""

import random
import sys
import time
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from click.testing import CliRunner

from threadmod.cli import count
from threadmod.cli.sources import Thread
from threadmod.forums.model import Post

POSTS, DAYS, LIMIT = 3000, 5, 2.0
NAMES = "Alder Birdsong Cobalt9 DuskRunner Elm Fennel Gorse HazelWren Ivory Juniper Kestrel Larch Marl"
TALK = "I think that the wagon was too fast and your case on them reads like scum who want an easy day"
PLAYERS, WORDS = NAMES.split(), TALK.split()


def generated(chance: random.Random) -> list[Post]:
    living, votes = PLAYERS.copy(), dict[str, str]()
    posts: list[Post] = []

    def add(author: str, html: str, hours: float = 0.3) -> None:
        when = (posts[-1].time if posts else datetime(2027, 1, 4, tzinfo=UTC)) + timedelta(hours=hours)
        posts.append(Post(id=len(posts) + 1, number=len(posts), author=author, author_id=None, time=when, html=html))

    add("Mod", "<br>".join(f"{place}. {name}" for place, name in enumerate(PLAYERS, 1)))
    for day in range(1, DAYS + 1):
        if day > 1:
            add("Mod", f"{living.pop()}, Vanilla Townie, was eliminated.<br>It is now Night {day - 1}.")
            add("Mod", f"{living.pop()}, Town Cop, was killed.<br>Day {day} begins.", hours=48)
            votes.clear()
        while len(posts) < POSTS * day // DAYS:
            author, target = chance.sample(living, 2)
            html = " ".join(chance.choices(WORDS + living, k=chance.randrange(10, 150)))
            if len(posts) % 25 == 0:
                wagons = {on: [voter for voter in votes if votes[voter] == on] for on in votes.values()}
                wagons["Not voting"] = [name for name in living if name not in votes]
                lines = [f"{on} ({len(voters)}): {', '.join(voters)}" for on, voters in wagons.items()]
                author, html = "Mod", "<br>".join([f"Vote Count {day}.1", *lines, f"With {len(living)} alive"])
            elif chance.random() < 0.12 and list(votes.values()).count(target) < len(living) // 2:
                votes[author] = target
                html += f'<br><span class="bbvote">VOTE: {target}</span>'
            if len(posts) % 2 and author != "Mod":
                html = f"<blockquote><div><cite>{target} wrote:</cite>{posts[-1].html[-400:]}</div></blockquote>{html}"
            add(author, html)
    return posts


if __name__ == "__main__":
    thread = Thread(generated(random.Random(1)), "", "A long game")
    started, cpu = time.perf_counter(), time.process_time()
    with patch.object(count, "read_enough", return_value=thread):
        result = CliRunner().invoke(count.count, ["thread", "--site", "mafiascum"], catch_exceptions=False)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    print(*result.stderr.splitlines()[:3], sep="\n")
    print(f"{len(thread.posts):,} posts read and the day counted in {seconds:.2f} s ({cpu:.2f} s of CPU).")
    sys.exit(cpu > LIMIT or f"Day {DAYS} is taken" not in result.stderr)
