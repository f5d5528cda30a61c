"""What `threadmod new` fills in from the game's thread or from a queue post, for the moderator to confirm."""

import re
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from threadmod.clerk.game import topic_number
from threadmod.cli.count_scope import roster_lines
from threadmod.cli.kept_pages import KeptPages
from threadmod.cli.options import read_paste
from threadmod.cli.sources import is_link_of_post, locate, read_enough, read_post, topic_link
from threadmod.desk.new_game import NewGame
from threadmod.drafting.escaping import printable
from threadmod.engine import Roster
from threadmod.errors import Problem
from threadmod.forums.errors import ForumError
from threadmod.forums.model import Post
from threadmod.gamefile import MAX_TITLE
from threadmod.reading.markup import read_html
from threadmod.reading.players import Listed, read_players
from threadmod.reading.thread.game import Game, read_game
from threadmod.reading.thread.lists import lists_in
from threadmod.reading.thread.news import LIVING_HEADING
from threadmod.sites import Site

TITLE, ACCOUNT = "The game's title", "Your forum account"
_STATUS = re.compile(
    r"\s*(?:[-–—|:~,]\s+|[(\[])(?:(?:day|night|[dn]) ?(?:\d+|one|two|three|four|five)\b|game over|sign-?ups|\d+/\d+).*",
    re.IGNORECASE,
)


def thread_meant(given: str, site: Site, *, may_ask: bool) -> str:
    """What to put in the game file. The link of a post may not name its topic, which only the forum can then tell."""
    if topic_number(site, given) is not None:
        return given
    fault = f"{given!r} does not name a thread on {site.name}."
    if may_ask and site.hosts(given) and is_link_of_post(site, given):
        at_the_profile = f"{site.url.rstrip('/')}/{given.rpartition('/')[2]}"  # A pasted link may lack `www.`.
        try:
            return topic_link(site, locate(at_the_profile, site)[1])
        except Problem as problem:
            fault = str(problem) if str(problem).endswith((".", "?")) else f"{problem}."
    raise Problem(f"{fault} Copy the link of the thread's title, like {topic_link(site, 123)}")


def from_thread(given: NewGame, state: Path) -> NewGame:
    """Whatever a flag gave stands. In a terminal each other part is offered, and elsewhere it is only reported."""
    site = given.site
    url = topic_link(site, topic_number(site, given.thread))  # The profile's own address, as the daemon will ask.
    try:
        thread = read_enough([url], site, state, None, _every_page, fresh=True)
    except ForumError as error:
        raise Problem(f"The thread could not be read: {error}. To do without it, give --players.") from None
    game = read_game(thread.posts, site.votes, [given.account] if given.account else [])
    if game.ended is not None:
        _show(f"Post {game.ended} seems to end the game.")
    if len(game.slots) > 2:
        players = [Listed(tuple(accounts), dead=slot in game.deaths) for slot, accounts in enumerate(game.slots)]
        _show(*roster_lines(game, players, thread.posts, thread.posts[-1].number))
        doubts = game.doubts_on(game.days[-1])
        _show(*(f"Check this. {doubt.question} Taken as: {doubt.choices[0]}." for doubt in doubts))
    elif not (players := _listed_by_moderator(game, thread.posts)) and not sys.stdin.isatty():
        raise Problem("The thread does not show who is playing. Give --players, --queue or --signups.")
    written = Counter(post.author for post in thread.posts if not site.is_vote_counter(post.author_id))
    title = given.title or _confirmed(TITLE, (_STATUS.sub("", thread.title) or thread.title)[:MAX_TITLE].strip())
    account = given.account or _confirmed(ACCOUNT, max(game.moderators, key=written.__getitem__, default=""))
    others = [name for name in game.moderators if written[name] and name.casefold() != account.casefold()]
    filled = replace(given, title=title, account=account, moderators=others)
    if game.hammer:
        _show(f"Hammer: {'yes' if game.hammer.hammer else 'no'}, as post {game.hammer.post} says.")
        filled = replace(filled, hammer=game.hammer.hammer)
    if not players or (sys.stdin.isatty() and not click.confirm("Are those the players?", default=True)):
        players = pasted_players()
    if game.begun and not given.phase:
        filled = _with_phase(filled, game, thread.posts)
    return replace(filled, players=_with_dead(players) if filled.phase else players)


def _every_page(pages: KeptPages) -> list[Post]:
    """A game file needs every replacement, wherever it was announced."""
    while pages.unread:
        pages.read_onward()
    return pages.posts


def _listed_by_moderator(game: Game, posts: list[Post]) -> list[Listed]:
    """Until the players have posted, only its heading tells their list from one of rules."""
    for post in (post for post in posts if post.author in game.moderators):
        for heading, names in lists_in(read_html(post.html)).items():
            if LIVING_HEADING.fullmatch(" ".join(re.findall(r"[^\W\d]+", heading))):
                with suppress(Problem):  # Such as a list of empty places.
                    players = read_players(names)
                    _show(f"From post {post.number}: {', '.join(player.accounts[0] for player in players)}.")
                    return players
    return []


def _with_phase(game: NewGame, found: Game, posts: list[Post]) -> NewGame:
    day = found.days[-1]
    phase, opening = ("Day", day.first_post) if day.last_post is None else ("Night", day.last_post)
    phase = _confirmed("The phase", f"{phase} {day.number}")
    number = _confirmed("The number of the post that opens it", str(opening)).lstrip("#")
    ids = {str(post.number): post.id for post in posts}
    if number not in ids:
        raise Problem(f"The thread has no post {number}. Its posts are numbered 0 to {posts[-1].number}.")
    return replace(game, phase=phase, post=ids[number])


def _with_dead(players: list[Listed]) -> list[Listed]:
    offered = ", ".join(player.accounts[0] for player in players if player.dead) or "nobody"
    answer = _confirmed("The dead", offered) if sys.stdin.isatty() else offered
    if answer == offered:
        return players
    roster = Roster.of(player.accounts for player in players)
    dead = set() if answer.lower() == "nobody" else {roster.find(name.strip()) for name in answer.split(",")}
    return [Listed(player.accounts, dead=slot in dead) for slot, player in enumerate(players)]


def from_queue(url: str, game: NewGame) -> list[Listed]:
    """A queue's keeper often posts the lists of several games at once."""
    post = read_post(url, game.site)
    lists = lists_in(read_html(post.html))
    own = [heading for heading in lists if any(w.casefold() in heading.casefold() for w in (game.account, game.title))]
    headings = own if len(own) == 1 else list(lists)
    if not headings:
        raise Problem(f"Post {post.number} of that thread holds no player list. Give one with --players.")
    if len(headings) > 1 and not sys.stdin.isatty():
        raise Problem(f"Post {post.number} of that thread holds {len(lists)} lists. Give yours with --players.")
    if len(headings) > 1:
        _show(*headings)
        headings = [headings[click.prompt("Which list is yours?", type=click.IntRange(1, len(headings))) - 1]]
    players = read_players(lists[headings[0]], f"post {post.number} of the queue")
    _show(f"From post {post.number} of the queue: {', '.join(player.accounts[0] for player in players)}.")
    return players


def pasted_players() -> list[Listed]:
    return read_players(read_paste("the player list"))


def _confirmed(prompt: str, offered: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(prompt, default=printable(offered) or None)).strip()
    _show(f"{prompt}: {offered}")
    return offered


def _show(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))
