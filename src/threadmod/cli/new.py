"""`threadmod new`."""

import re
import sys
from dataclasses import replace
from pathlib import Path

import click

from threadmod.clerk.game import game_path
from threadmod.cli import completion
from threadmod.cli.new_from_forum import ACCOUNT, TITLE, from_queue, from_thread, pasted_players, thread_meant
from threadmod.cli.options import state_option
from threadmod.desk.by_hand import read_steps
from threadmod.desk.new_game import NewGame, game_file_text
from threadmod.desk.setup import INBOX_WARNING
from threadmod.errors import Problem
from threadmod.files import MAX_FILE_BYTES, read_text, write_private
from threadmod.gamefile import MAX_PLAYERS
from threadmod.reading.players import Listed, read_players
from threadmod.rulesets import load_ruleset
from threadmod.sites import Site, known_sites, load_site
from threadmod.steps import in_order, logs_in


@click.command("new")
@click.argument("thread", metavar="THREAD_URL")
@click.option("--title", help="It starts the subject of every PM.")
@click.option("--account", help="The account that threadmod posts from.")
@click.option("--ruleset", default="mafia", show_default=True, shell_complete=completion.rule_sets)
@click.option(
    "--players",
    metavar="FILE|A,B,C",
    shell_complete=completion.files,
    help="The list, or - to paste it. Without it the thread is read.",
)
@click.option("--queue", metavar="POST_URL", help="Take the list from this post in a queue thread.")
@click.option("--name", help="What to call the game in commands. The default is made from its title.")
@click.option("--site", "site_name", shell_complete=completion.sites, help="Only needed if the URL does not tell.")
@click.option("--count-only", is_flag=True, help="A homebrew game: threadmod keeps votes and deadlines alone.")
@click.option(
    "--prose-roles", is_flag=True, help="Bring your own role: you paste each role PM, and resolve the nights."
)
@click.option("--phase", metavar='"Day 2"', help="For a game under way: the phase it is in.")
@click.option("--post", type=int, metavar="ID", help="For a game under way: the id of the post that opened that phase.")
@click.option("--signups", type=click.IntRange(1, MAX_PLAYERS), metavar="PLACES", help="Take sign-ups in the thread.")
@click.option(
    "--by-hand",
    multiple=True,
    metavar="STEP",
    shell_complete=completion.hand_steps,
    help="Do a step yourself: see `threadmod by-hand --help`.",
)
@state_option
def new(
    thread: str,
    title: str | None,
    account: str | None,
    ruleset: str,
    players: str | None,
    queue: str | None,
    name: str | None,
    site_name: str | None,
    count_only: bool,
    prose_roles: bool,
    phase: str | None,
    post: int | None,
    signups: int | None,
    by_hand: tuple[str, ...],
    state: Path,
) -> None:
    """Write a commented game file for a thread.

    With no player list it reads the thread as a guest, and fills in what it finds for you to confirm. Given a list,
    by --players or a pipe, it makes no request to the forum, unless it has to find the thread of a post's link.
    """
    site, rules = site_of(thread, site_name, state), load_ruleset(ruleset)
    mine = read_steps(by_hand)
    if (phase is None) != (post is None):
        raise Problem("A game under way needs both --phase and --post.")
    if (count_only or prose_roles) and rules.name != "mafia":
        raise Problem(f"{'--count-only' if count_only else '--prose-roles'} belongs to the mafia rule set.")
    if prose_roles and (count_only or signups):
        raise Problem("--prose-roles needs the list of players, and goes with neither --count-only nor --signups.")
    if queue and players:
        raise Problem("Give the list with --players or with --queue, not both.")
    thread = thread_meant(thread, site, may_ask="reading-thread" not in mine)
    needs_list = not (rules.open_seating or signups) or players is not None
    piped = _piped() if needs_list and not queue and players in (None, "-") else []
    title = title or _next_line(piped)
    account = account or _next_line(piped)
    game = NewGame(title, rules, site, thread, account, [], count_only, phase, post, signups, in_order(mine))
    has_list = players is not None or queue or "".join(piped).strip()
    if needs_list and not has_list and "reading-thread" not in mine:
        game = from_thread(game, state)
    else:
        game = replace(game, title=title or click.prompt(TITLE), account=account or click.prompt(ACCOUNT))
    name = re.sub(r"\W+", "-", (name or game.title).lower()).strip("-")[:60] or "game"
    path = game_path(state, name)
    if path.exists():
        raise Problem(f"{path} exists already. Edit it, or choose another --name.")
    listed = game.players or (from_queue(queue, game) if queue else _players(players, piped) if needs_list else [])
    if game.phase is None and any(player.dead for player in listed):
        raise Problem("The list marks someone as dead. For a game under way, give --phase and --post.")
    write_private(path, game_file_text(replace(game, players=listed, prose_roles=prose_roles), path))
    click.echo(f"Wrote {path}" + (f" with {len(listed)} players." if listed else "."))
    login = f"threadmod login {site.name}; " if logs_in(mine) else ""
    click.echo(f"Read it over, then: {login}threadmod check {name}; threadmod start {name}")
    if "reading-pms" not in mine:
        click.echo(INBOX_WARNING)


def site_of(thread: str, name: str | None, state: Path) -> Site:
    if name:
        return load_site(name, state)
    for site in known_sites(state):
        if site.hosts(thread):
            return site
    raise Problem(f"No site profile matches {thread!r}. Give --site, or add a profile as docs/sites.md shows.")


def _piped() -> list[str]:
    """The lines of standard input, unless it is a terminal or holds only a yes."""
    text = "" if sys.stdin.isatty() else sys.stdin.read(MAX_FILE_BYTES).removeprefix("\ufeff")
    return [] if re.fullmatch(r"(?:\s*y(?:es)?\b)*\s*", text, re.IGNORECASE) else text.splitlines()


def _next_line(piped: list[str]) -> str:
    """A pipe answers the prompts first, and then gives the list."""
    while piped:
        if answer := piped.pop(0).strip():
            return answer
    return ""


def _players(given: str | None, piped: list[str]) -> list[Listed]:
    if given is None or given == "-":
        return read_players("\n".join(piped)) if piped or not sys.stdin.isatty() else pasted_players()
    return read_players(given) if "," in given else read_players(read_text(Path(given)), given)
