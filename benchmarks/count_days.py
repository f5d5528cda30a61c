"""Count game days given as JSON lines on standard input, with the daemon's own day and the site's defaults.

With `--floor` it only parses every post and takes its text, which is the yardstick for speed.
docs/measurements.md describes the corpus and gives the figures.
"""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from threadmod.engine import Post, Roster
from threadmod.mafia.day import NOBODY, DayOptions, Modifiers
from threadmod.mafia.lone_day import LoneDay
from threadmod.sites import load_site

ANY_TIME = datetime(2027, 1, 1, tzinfo=UTC)  # These days have no deadline.


class Player(Struct):
    accounts: list[str]
    alive: bool
    weight: int


class Happening(Struct):
    post: int
    type: Literal["kill", "reset"]
    slot: int | None


class ThreadPost(Struct, gc=False):
    number: int
    author: str
    html: str


class Task(Struct):
    id: str
    site: str
    players: list[Player]
    no_elimination_at_half: bool
    events: list[Happening]
    posts: list[ThreadPost]


site_named = cache(load_site)


def count(task: Task) -> dict[str, object]:
    roster = Roster.of(player.accounts for player in task.players)
    living = [slot for slot, player in enumerate(task.players) if player.alive]
    options = DayOptions(no_elimination_at_half=task.no_elimination_at_half)
    day = LoneDay(roster, living, site_named(task.site).votes, options)
    day.modify(Modifiers(weights={slot: player.weight for slot, player in enumerate(task.players)}))
    slot_of = cache(lambda author: roster.slot_of(None, author, ANY_TIME))

    asked: dict[str, int] = {}  # Every question that is open after any post, as if the daemon polled that often.
    number = posts_read = 0
    for step in _in_thread_order(task):
        if isinstance(step, Happening):
            number = step.post
            if step.type == "kill" and step.slot is not None:
                day.remove(step.slot)
            else:
                day.clear_votes(step.slot)
        else:
            number, author = step.number, step.author
            day.on_post(
                Post(id=number, number=number, slot=slot_of(author), author=author, time=ANY_TIME, html=step.html)
            )
            if len(day.readings) > posts_read:
                posts_read = len(day.readings)
                for question in day.questions():
                    asked[question.key] = int(question.about.split()[1])
        if day.over:
            break
    return {
        "id": task.id,
        "votes": [(ballot.number, ballot.voter, _target(ballot.target)) for ballot in day.history],
        "hammer": None if day.hammered is None else (number, _target(day.hammered)),
        "questions": list(asked.values()),
    }


def _in_thread_order(task: Task) -> Iterator[ThreadPost | Happening]:
    """An event comes after the post whose number it has."""
    events = sorted(task.events, key=lambda event: event.post)
    for post in task.posts:
        while events and events[0].post < post.number:
            yield events.pop(0)
        yield post
    yield from events


def _target(target: int | None) -> int | str | None:
    return "nobody" if target == NOBODY else target


def only_parse(task: Task) -> dict[str, object]:
    for post in task.posts:
        LexborHTMLParser(post.html).text()
    return {"id": task.id, "votes": [], "hammer": None, "questions": []}


if __name__ == "__main__":
    answer = only_parse if "--floor" in sys.argv else count
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(msgspec.json.encode(answer(msgspec.json.decode(line, type=Task))) + b"\n")
