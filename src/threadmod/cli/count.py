"""`threadmod count`: a vote count from saved pages or a URL, with no account or set-up."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC
from itertools import pairwise
from pathlib import Path

import click

from threadmod.cli.options import json_option, state_option
from threadmod.cli.sources import Thread, from_option, read_thread, site_option, sources_argument, to_option
from threadmod.drafting.escaping import printable
from threadmod.drafting.render import Press
from threadmod.engine import Post, Roster
from threadmod.engine.events import Moderator
from threadmod.errors import Problem
from threadmod.files import convert, read_text
from threadmod.mafia.count import target_name
from threadmod.mafia.day import NOBODY, DayOptions
from threadmod.mafia.lone_day import LoneDay, day_openings, living_at_dawn
from threadmod.reading.players import Listed, read_players
from threadmod.sites import Site, load_site


@click.command()
@sources_argument
@site_option
@click.option("--players", "listed", required=True, metavar="A,B,C|FILE", help="A file can mark the dead and replaced.")
@click.option("--day", "number", type=click.IntRange(0), metavar="N", help="Count Day N, from the post that opens it.")
@from_option
@to_option
@click.option("--rule", "rules", multiple=True, metavar="KEY[=VALUE]", help="A house rule, such as tags_only.")
@click.option("--history", is_flag=True, help="Also list every vote and unvote.")
@click.option("--explain", is_flag=True, help="Also say how each vote and near-vote was read.")
@click.option("--activity", is_flag=True, help="Also list each player's number of posts.")
@json_option
@state_option
def count(
    sources: tuple[str, ...],
    site_name: str,
    listed: str,
    number: int | None,
    first: int | None,
    last: int | None,
    rules: tuple[str, ...],
    history: bool,
    explain: bool,
    activity: bool,
    as_json: bool,
    state: Path,
) -> None:
    """Count a thread's votes, as BBCode.

    Each SOURCE is a saved page of the thread, or its URL, which is read as a guest. Doubtful votes, and counts
    of the moderator's that differ, are reported on standard error.
    """
    site, players, options = load_site(site_name, state), _players(listed), _options(rules)
    thread = read_thread(sources, site, last)
    posts, roster = _seated(thread, Roster.of(player.accounts for player in players), site)
    if number is not None:
        first, last = _bounds_of_day(posts, number, first, last)
    chosen = {post.id for post in thread.between(first, last)}
    posts = [post for post in posts if post.id in chosen]
    day = LoneDay(roster, living_at_dawn(players, number), site.votes, options, number)
    day.read(posts, players)

    if number is not None:  # The day's edges were found from the moderator's wording, which can mislead.
        click.echo(f"Day {number} is taken to be posts {posts[0].number} to {posts[-1].number}.", err=True)
    if as_json:
        click.echo(json.dumps(_as_json(day, posts), indent=2))
        return
    event = day.standing() if not day.over else day.final_count()
    sections = [Press(site=site, zone=UTC, post_url=thread.post_url).render(event)]
    sections += ["\n".join(["Vote history", *_history(day)])] if history else []
    sections += ["\n".join(["How the posts were read", *_explanations(day, posts)])] if explain else []
    sections += ["\n".join(["Posts per player", *_activity(day, posts)])] if activity else []
    click.echo(printable("\n\n".join(sections)))
    for line in (*(question.text for question in day.questions()), *_remarks(day, posts)):
        click.echo(printable(line), err=True)


def _players(listed: str) -> list[Listed]:
    if os.path.exists(listed):  # noqa: PTH110  Path.exists raises on a list too long to be a file name.
        return read_players(read_text(Path(listed)), listed)
    if re.fullmatch(r"[^,\n]*(?:/[^,\n]*|\.(?:txt|csv|md))", listed, re.IGNORECASE):
        raise Problem(f"{listed}: no such file.")
    return read_players(listed, "--players")


def _options(rules: Sequence[str]) -> DayOptions:
    settings = (rule.partition("=") for rule in rules)
    keys = {key.strip().lower().replace("-", "_"): value.strip().lower() or "true" for key, _, value in settings}
    return convert(keys, DayOptions, "--rule")


def _seated(thread: Thread, roster: Roster, site: Site) -> tuple[list[Post], Roster]:
    """The posts with their slots. The moderator started the thread or, without its first post, is any outsider."""
    for member, name in dict.fromkeys((post.author_id, post.author) for post in thread.posts):
        roster = roster if member is None else roster.having_seen(member, name)
    starter = next((post.author for post in thread.posts if post.number == 0), None)
    posts = []
    for post in thread.posts:
        slot = roster.slot_of(post.author_id, post.author, post.time)
        posts.append(
            Post(
                id=post.id,
                number=post.number,
                slot=slot,
                author=post.author,
                author_id=post.author_id,
                time=post.time,
                html=post.html,
                by_moderator=slot is None and starter in (None, post.author),
                by_counter=site.is_vote_counter(post.author_id),
            )
        )
    return posts, roster


def _bounds_of_day(posts: list[Post], day: int, first: int | None, last: int | None) -> tuple[int, int | None]:
    openings = day_openings(posts)
    start = first if first is not None else openings.get(day, 0 if day == 1 else None)
    if start is None:
        raise Problem(f"No post by the moderator says that Day {day} begins. Give its first post with --from.")
    ends = [opening - 1 for later, opening in openings.items() if later > day and opening > start]
    return start, last if last is not None else min(ends, default=None)


def _as_json(day: LoneDay, posts: list[Post]) -> dict[str, object]:
    def name(target: int | None) -> str | None:
        return None if target is None else "no elimination" if target == NOBODY else day.roster.name(target)

    numbers = {post.key: post.number for post in posts}
    ballots = sorted((b for wagon in day.tally.wagons().values() for b in wagon), key=lambda ballot: ballot.order)
    written = Counter(post.slot for post in posts)
    return {
        "votes": {name(ballot.voter): name(ballot.target) for ballot in ballots},
        "hammer": name(day.hammered),
        "questions": [
            {"post": numbers[asked.about], "text": asked.text, "choices": [choice.label for choice in asked.choices]}
            for asked in day.questions()
        ],
        "remarks": list(_remarks(day, posts)),
        "history": [{"post": b.number, "voter": name(b.voter), "target": name(b.target)} for b in day.history],
        "readings": [{"post": numbers[key], "text": line} for key, lines in day.readings.items() for line in lines],
        "posts": {name(slot): written[slot] for slot in day.roster.slots},
    }


def _history(day: LoneDay) -> Iterator[str]:
    for ballot in day.history:
        move = "unvotes" if ballot.target is None else f"votes {target_name(ballot.target, day.roster)}"
        yield f"  #{ballot.number} {day.roster.name(ballot.voter)} {move}{' (a guess)' if ballot.guess else ''}"


def _explanations(day: LoneDay, posts: list[Post]) -> Iterator[str]:
    return (f"  #{post.number} {post.author}: {line}" for post in posts for line in day.readings.get(post.key, ()))


def _activity(day: LoneDay, posts: list[Post]) -> Iterator[str]:
    written = Counter(post.slot for post in posts)
    latest = {post.slot: f", the last #{post.number} on {post.time:%Y-%m-%d %H:%M %Z}" for post in posts}
    for slot in sorted(day.living(), key=lambda slot: -written[slot]):
        yield f"  {day.roster.name(slot)}: {written[slot]}{latest.get(slot, '')}"


def _remarks(day: LoneDay, posts: list[Post]) -> Iterator[str]:
    """Whatever might make the count wrong: guesses, the audit, missing pages, and a list that seems wrong."""
    yield from day.standing().remarks
    for event in day.said.values():
        if isinstance(event.audience, Moderator):
            yield f"{event.title}:\n{event.view['text']}"
    for earlier, later in pairwise(posts):
        if later.number > earlier.number + 1:
            yield f"Posts {earlier.number + 1} to {later.number - 1} are missing from the pages given."
    posters = {post.slot for post in posts}
    if silent := [day.roster.name(slot) for slot in day.living() if slot not in posters]:
        yield f"Counted as alive, with no post here: {', '.join(silent)}."
    outsiders = [post.author for post in posts if post.slot is None and not (post.by_moderator or post.by_counter)]
    if outsiders:
        yield f"Not in the player list, so not counted: {', '.join(dict.fromkeys(outsiders))}."
