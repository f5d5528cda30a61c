"""A day's count as one page to share or keep, with its vote history and a chart. It needs no other file."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import jinja2

from threadmod.cli.sources import Thread
from threadmod.engine import Event, Post
from threadmod.mafia.count import target_name
from threadmod.mafia.lone_day import LoneDay
from threadmod.mafia.tally import Target
from threadmod.paths import shipped

_COLOURS = ("#d1495b", "#2a7ab9", "#2e9464", "#d98a00", "#8e63c7", "#1b9aaa", "#a66a3f", "#d667ad")
_WIDTH, _ROW = 1000, 100  # A chart is stretched to fit, so these are only its units.


class Wagon(NamedTuple):
    """One row of the chart. Lines on shared axes would hide each other, as most wagons hold one or two votes."""

    name: str
    colour: str
    peak: int
    now: int
    outline: str  # An SVG path.


def count_page(day: LoneDay, count: Event, posts: Sequence[Post], thread: Thread, questions: Sequence[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("templates")), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    by_number = {post.number: post for post in posts}
    sizes = _sizes(day)
    top = max([count.view["majority"], *(size for steps in sizes.values() for _, size in steps)])
    first, last = posts[0].number, posts[-1].number
    ranked = sorted(sizes, key=lambda target: (-sizes[target][-1][1], -max(size for _, size in sizes[target])))
    wagons = [
        Wagon(
            target_name(target, day.roster),
            colour,
            peak=max(size for _, size in sizes[target]),
            now=sizes[target][-1][1],
            outline=_outline(sizes[target], first, last, top),
        )
        for target, colour in zip(ranked, cycle(_COLOURS), strict=False)
    ]
    history = [
        {
            "post": by_number[ballot.number],
            "voter": day.roster.name(ballot.voter),
            "target": None if ballot.target is None else target_name(ballot.target, day.roster),
            "size": None if ballot.target is None else dict(sizes[ballot.target])[ballot.number],
            "guess": bool(ballot.guess),
        }
        for ballot in day.history
        if ballot.number is not None
    ]
    return environment.get_template("count-page.html.j2").render(
        title=thread.title,
        day=day.plan.name if day.plan.number is not None else "",
        count=count.view,
        wagons=wagons,
        colours={wagon.name: wagon.colour for wagon in wagons},
        majority_line=_ROW - _ROW * count.view["majority"] / top,
        ticks=list(dict.fromkeys(first + (last - first) * quarter // 4 for quarter in range(5))),
        history=history,
        questions=questions,
        first=posts[0],
        last=posts[-1],
        link=lambda post: thread.post_url.replace("{post}", str(post)),
    )


def _sizes(day: LoneDay) -> dict[Target, list[tuple[int, int]]]:
    """Each wagon's size after every post that moved a vote or took a player out."""
    votes: dict[int, Target | None] = {}
    sizes: dict[Target, list[tuple[int, int]]] = {}
    moves = [(ballot.number or 0, ballot.voter, ballot.target, False) for ballot in day.history]
    moves += [(number, slot, None, True) for slot, number in day.removed.items()]
    for number, voter, target, died in sorted(moves, key=lambda move: (move[0], not move[3])):
        votes = {each: on for each, on in votes.items() if not (died and on == voter)} | {voter: target}
        if target is not None:
            sizes.setdefault(target, [])
        tally = Counter(votes.values())
        for wagon, steps in sizes.items():
            steps.append((number, tally[wagon]))
    return sizes


def _outline(steps: list[tuple[int, int]], first: int, last: int, top: int) -> str:
    """The last post gets a step's width too, or a hammer would not show."""
    across = _WIDTH * 0.985 / max(last - first, 1)
    changes = (f"H{(number - first) * across:.1f}V{_ROW - _ROW * size / top:.1f}" for number, size in steps)
    return f"M0 {_ROW}{''.join(changes)}H{_WIDTH}V{_ROW}Z"
