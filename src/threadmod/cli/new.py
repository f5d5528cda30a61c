"""`threadmod new`."""

import re
import sys
from pathlib import Path

import click

from threadmod.clerk.game import game_path, topic_number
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
from threadmod.steps import STEPS, logs_in


@click.command("new")
@click.argument("thread", metavar="THREAD_URL")
@click.option("--title", prompt="The game's title", help="It starts the subject of every PM.")
@click.option("--account", prompt="Your forum account", help="The account that threadmod posts from.")
@click.option("--ruleset", default="mafia", show_default=True)
@click.option("--players", metavar="FILE|A,B,C", help="Without it, paste the list when asked.")
@click.option("--name", help="What to call the game in commands. The default is made from its title.")
@click.option("--site", "site_name", help="Only needed if the URL does not tell.")
@click.option("--count-only", is_flag=True, help="A homebrew game: threadmod keeps votes and deadlines alone.")
@click.option("--phase", metavar='"Day 2"', help="For a game under way: the phase it is in.")
@click.option("--post", type=int, metavar="ID", help="For a game under way: the id of the post that opened that phase.")
@click.option("--signups", type=click.IntRange(1, MAX_PLAYERS), metavar="PLACES", help="Take sign-ups in the thread.")
@click.option("--by-hand", multiple=True, metavar="STEP", help="Do a step yourself: see `threadmod by-hand --help`.")
@state_option
def new(
    thread: str,
    title: str,
    account: str,
    ruleset: str,
    players: str | None,
    name: str | None,
    site_name: str | None,
    count_only: bool,
    phase: str | None,
    post: int | None,
    signups: int | None,
    by_hand: tuple[str, ...],
    state: Path,
) -> None:
    """Write a commented game file for a thread. It makes no request to the forum."""
    site, rules = site_of(thread, site_name, state), load_ruleset(ruleset)
    if topic_number(site, thread) is None:
        raise Problem(f"{thread!r} does not name a thread on {site.name}. Copy the link of the thread's title.")
    mine = read_steps(by_hand)
    if (phase is None) != (post is None):
        raise Problem("A game under way needs both --phase and --post.")
    if count_only and rules.name != "mafia":
        raise Problem("--count-only belongs to the mafia rule set.")
    name = re.sub(r"\W+", "-", (name or title).lower()).strip("-")[:60] or "game"
    path = game_path(state, name)
    if path.exists():
        raise Problem(f"{path} exists already. Edit it, or choose another --name.")
    listed = [] if (rules.open_seating or signups) and players is None else _players(players)
    if phase is None and any(player.dead for player in listed):
        raise Problem("The list marks someone as dead. For a game under way, give --phase and --post.")
    game = NewGame(
        title, rules, site, thread, account, listed, count_only, phase, post, signups, [s for s in STEPS if s in mine]
    )
    write_private(path, game_file_text(game, path))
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


def _players(given: str | None) -> list[Listed]:
    if given is None or given == "-":
        if sys.stdin.isatty():
            click.echo("Paste the player list, then press Ctrl-D on a line of its own:")
        return read_players(sys.stdin.read(MAX_FILE_BYTES).removeprefix("\ufeff"))
    return read_players(given) if "," in given else read_players(read_text(Path(given)), given)
