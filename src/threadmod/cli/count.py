"""`threadmod count`: a vote count from saved pages or a URL, with no account or set-up."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC
from itertools import pairwise
from pathlib import Path

import click

from threadmod.cli import completion
from threadmod.cli.count_page import count_page
from threadmod.cli.count_scope import Asked, Scope, find_scope, pages_for
from threadmod.cli.options import json_option, state_option
from threadmod.cli.sources import (
    Thread,
    fresh_option,
    from_option,
    read_enough,
    site_for,
    site_option,
    sources_argument,
    to_option,
)
from threadmod.drafting.escaping import printable
from threadmod.drafting.render import Press
from threadmod.engine import Post, Roster
from threadmod.engine.events import Moderator
from threadmod.errors import Problem
from threadmod.files import convert, read_text, write_private
from threadmod.forums.html import TOO_DEEP
from threadmod.mafia.count import target_name
from threadmod.mafia.day import NOBODY, DayOptions
from threadmod.mafia.day_options import vote_rules
from threadmod.mafia.lone_day import LoneDay, living_at_dawn
from threadmod.reading.markup import past_limit
from threadmod.reading.players import Listed, read_players
from threadmod.sites import Site


@click.command()
@sources_argument
@site_option
@click.option(
    "--players",
    "listed",
    metavar="A,B,C|FILE",
    shell_complete=completion.files,
    help="A file can mark the dead and replaced.",
)
@click.option("--day", "number", type=click.IntRange(0), metavar="N", help="Count Day N, and not the current day.")
@from_option
@to_option
@click.option("--rule", "rules", multiple=True, metavar="KEY[=VALUE]", help="A house rule, such as tags_only.")
@click.option("--history", is_flag=True, help="Also list every vote and unvote.")
@click.option("--explain", is_flag=True, help="Also say how each vote and near-vote was read.")
@click.option("--activity", is_flag=True, help="Also list each player's number of posts.")
@click.option("--page", type=click.Path(dir_okay=False, path_type=Path), help="Where to write the page to share.")
@fresh_option
@json_option
@state_option
def count(
    sources: tuple[str, ...],
    site_name: str | None,
    listed: str | None,
    number: int | None,
    first: int | None,
    last: int | None,
    rules: tuple[str, ...],
    history: bool,
    explain: bool,
    activity: bool,
    page: Path | None,
    fresh: bool,
    as_json: bool,
    state: Path,
) -> None:
    """Count a thread's votes, as BBCode.

    Each SOURCE is a saved page of the thread, or its URL, which is read as a guest. The players and the day are
    worked out from the thread. What was taken, and anything doubtful, is reported on standard error.
    """
    players, settings = None if listed is None else _players(listed), _settings(rules)
    options = convert(settings, DayOptions, "--rule")
    site = site_for(sources, site_name, state)
    asked = Asked(vote_rules(options, site.votes).convention, players, number, first, last, "hammer" in settings)
    thread = read_enough(sources, site, state, last, lambda pages: pages_for(asked, pages), fresh=fresh)
    scope = find_scope(asked, thread)
    if scope.hammer is not None:
        options = convert(settings | {"hammer": str(scope.hammer).lower()}, DayOptions, "--rule")
    posts, roster = _seated(thread, scope, site)
    day = LoneDay(roster, living_at_dawn(scope.players, scope.dawn), site.votes, options, scope.number)
    day.read(posts, scope.players)

    _tell(*scope.taken)
    event = day.standing() if not day.over else day.final_count()
    if as_json:
        click.echo(json.dumps(_as_json(day, posts, scope), indent=2))
    else:
        sections = [Press(site=site, zone=UTC, post_url=thread.post_url).render(event)]
        sections += ["\n".join(["Vote history", *_history(day)])] if history else []
        sections += ["\n".join(["How the posts were read", *_explanations(day, posts)])] if explain else []
        sections += ["\n".join(["Posts per player", *_activity(day, posts)])] if activity else []
        click.echo(printable("\n\n".join(sections)))
        _tell(*_questions(day, scope), *_remarks(day, posts))
    if page or thread.kept_in:
        _write_page(page, thread, count_page(day, event, posts, thread, list(_questions(day, scope))), day.plan.name)


def _tell(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


def _write_page(chosen: Path | None, thread: Thread, html: str, day: str) -> None:
    if chosen:
        try:
            chosen.write_text(html, encoding="utf-8")
        except OSError as error:
            raise Problem(f"{chosen}: {error.strerror}.") from None
        _tell(f"A page to share: {chosen}")
    elif thread.kept_in:
        path = thread.kept_in.with_name(f"{thread.kept_in.stem}-{day.lower().replace(' ', '-')}.html")
        with suppress(OSError):  # Nobody asked for it, and the count has been given.
            write_private(path, html)
            _tell(f"A page to share: {path}")


def _players(listed: str) -> list[Listed]:
    if os.path.exists(listed):  # noqa: PTH110  Path.exists raises on a list too long to be a file name.
        return read_players(read_text(Path(listed)), listed)
    if re.fullmatch(r"[^,\n]*(?:/[^,\n]*|\.(?:txt|csv|md))", listed, re.IGNORECASE):
        raise Problem(f"{listed}: no such file.")
    return read_players(listed, "--players")


def _settings(rules: Sequence[str]) -> dict[str, str]:
    settings = (rule.partition("=") for rule in rules)
    return {key.strip().lower().replace("-", "_"): value.strip().lower() or "true" for key, _, value in settings}


def _seated(thread: Thread, scope: Scope, site: Site) -> tuple[list[Post], Roster]:
    """The posts to count, with their slots."""
    roster = Roster.of(player.accounts for player in scope.players)
    for member, name in dict.fromkeys((post.author_id, post.author) for post in thread.posts):
        roster = roster if member is None else roster.having_seen(member, name)
    posts = []
    for post in thread.between(scope.first, scope.last):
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
                by_moderator=slot is None
                and post.author in scope.moderators
                and not site.is_vote_counter(post.author_id),
                by_counter=site.is_vote_counter(post.author_id),
            )
        )
    return posts, roster


def _questions(day: LoneDay, scope: Scope) -> Iterator[str]:
    yield from (question.text for question in day.questions())
    yield from map(scope.as_text, scope.doubts)


def _as_json(day: LoneDay, posts: list[Post], scope: Scope) -> dict[str, object]:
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
        ]
        + [{"post": doubt.post, "text": scope.as_text(doubt), "choices": doubt.choices} for doubt in scope.doubts],
        "day": {"number": scope.number, "first_post": posts[0].number, "last_post": posts[-1].number},
        "players": [
            {"accounts": player.accounts, "alive": slot in day.living()} for slot, player in enumerate(scope.players)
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
    for post in posts:
        told = any(line.startswith("Not read") for line in day.readings.get(post.key, ()))
        why = "its tags are nested too deeply" if TOO_DEEP in post.html else past_limit(post.html)
        if why and not told:
            yield f"Post {post.number}, by {post.author}, was not read in full: {why}."
    for earlier, later in pairwise(posts):
        if later.number > earlier.number + 1:
            yield f"Posts {earlier.number + 1} to {later.number - 1} are missing from the pages given."
    posters = {post.slot for post in posts}
    if silent := [day.roster.name(slot) for slot in day.living() if slot not in posters]:
        yield f"Counted as alive, with no post here: {', '.join(silent)}."
    outsiders = [post.author for post in posts if post.slot is None and not (post.by_moderator or post.by_counter)]
    if outsiders:
        yield f"Not in the player list, so not counted: {', '.join(dict.fromkeys(outsiders))}."
