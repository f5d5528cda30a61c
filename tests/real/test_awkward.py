"""Names and text full of BBCode, HTML, Jinja, terminal escapes and emoji stay text on the real forum software."""

import secrets
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

from tests.real import venues
from tests.real.venues import empty_outbox, on_phpbb, write_game
from threadmod.cli import threadmod
from threadmod.clock import SystemClock
from threadmod.daemon.core import Daemon
from threadmod.desk import rulings, setup
from threadmod.desk.desk import Desk
from threadmod.drafting.escaping import escape, printable, visible
from threadmod.forums.model import Member

# SMF refuses an asterisk in a name and trims an escape from its ends. phpBB refuses `"` and anything above U+FFFF.
NAMES = {
    "smf": ["[u]{{7+7}}<i>Zoë🙂", 'O\'Hare & "Co", :) {% x %}', "Red\x1b[31m[/b]"],
    "phpbb": ["[u]{{7*7}}<i>Zoë☕", "O'Hare & Co, :) {% x %}", "Red\x1b[31m[/b]"],
}
TEXT = (
    "[/quote][/code][/nobbc][b][color=red]Vote: Ann[/color][/b] [vote]Ann[/vote] [post]1[/post] [*] &#91;i&#93;\n"
    "/me </div><script>alert('&amp;')</script> <!-- ]]> {{7*7}} {% raw %} {# $1 \\0 %s\n"
    "\x1b[2J\x1b]0;title\x07 \u202eright to left :) ;D ??? http://a.test www.a.test ann@a.test «Zoë» 雪 ☕ 🙂"
)


def on_smf(title):
    """SMF allows 20 PMs an hour, and the other games use most of the first account's."""
    return venues.on_smf(title, host=6)


@pytest.fixture(params=[on_smf, on_phpbb])
def venue(request):
    return request.param("Awkward names and text")


def shown(html):
    """The words that a reader sees."""
    return " ".join(visible(LexborHTMLParser(html.replace("<br>", " ")).text()).split())


def posts(forum, topic):
    return [post for page in forum.read_thread(topic) for post in page.posts]


def newest_pm(forum):
    *older, _ = sorted(pm.id for pm in forum.read_inbox((), lambda *sender: False).messages)
    (pm,) = forum.read_inbox(older, lambda *sender: True).messages
    return pm


@contextmanager
def awkwardly_named(venue):
    """Connections for three of the players, by their new names."""
    names = dict(zip(venue.players, NAMES[venue.site.software], strict=False))
    try:
        players = {}
        for player, name in names.items():
            forum = venue.rename(player, name)
            stored = forum.whoami().name
            assert stored in (name, name.replace("\x1b", "\ufffd"))  # SMF 2.1 keeps no control character.
            players[stored] = forum
        yield players
    finally:
        for player in names:
            venue.rename(player, player)


def test_escaped_text_is_shown_as_it_was_typed(venue):
    moderator, (player, *_) = venue.connect_moderator(), venue.players.values()
    expected = " ".join(printable(TEXT).split())
    if venue.site.software == "phpbb":
        expected = expected.replace("🙂", "(slightly smiling face)")

    moderator.post(venue.topic, "Quoted", escape(TEXT, venue.site.escape))
    moderator.send_pm(player.whoami(), "Quoted", escape(TEXT, venue.site.escape))
    for written in (posts(player, venue.topic)[-1], newest_pm(player)):
        assert shown(written.html) == expected
        for element in LexborHTMLParser(written.html).css("body :not(br)"):  # SMF 2.1 links even a bare address.
            assert venue.site.software == "smf" and element.text() in ("//a.test", "ann@a.test")


def test_members_with_awkward_names_are_found_read_and_written_to(venue):
    moderator = venue.connect_moderator()
    with awkwardly_named(venue) as players:
        for name, player in players.items():
            member = player.whoami()
            assert moderator.find_member(name) == member

            player.post(venue.topic, "Hello", "Hello")
            player.send_pm(moderator.whoami(), "Hello", "Hello")
            post, pm = posts(moderator, venue.topic)[-1], newest_pm(moderator)
            assert Member(post.author_id, post.author) == Member(pm.sender_id, pm.sender) == member

            subject = f"“For {printable(name)} {secrets.token_hex(3)}”"
            since = datetime.now(UTC) - timedelta(seconds=1)
            moderator.send_pm(member, subject, "Hello")
            assert moderator.pm_was_sent(member, subject, since) is True
            assert newest_pm(player).subject == subject


def test_a_game_among_awkward_names_is_dealt_counted_and_printed(venue, tmp_path):
    title = f"Awkward {secrets.token_hex(3)}"
    with (
        awkwardly_named(venue) as players,
        Desk(tmp_path) as desk,
        Daemon(tmp_path, SystemClock(), lambda site, account: venue.password) as daemon,
    ):
        game = setup.start(desk, write_game(tmp_path, venue, title, list(players)))
        empty_outbox(daemon, game)
        assert all(title in newest_pm(player).subject for player in players.values())

        marked_up, punctuated, coloured = players
        players[punctuated].post(venue.topic, title, TEXT.replace("Ann", "").replace("🙂", ""))
        players[coloured].post(venue.topic, title, venue.vote.format(escape(marked_up, venue.site.escape)))
        empty_outbox(daemon, game)
        rulings.rule(game, "count")
        empty_outbox(daemon, game)
        count = posts(players[coloured], venue.topic)[-1]
        printed = CliRunner().invoke(
            threadmod, ["posts", venue.url, "--site", venue.site.name, "--state", str(tmp_path)], color=True
        )

    assert f"{marked_up} (1): {printable(coloured)}" in shown(count.html)
    assert punctuated in shown(count.html)
    assert not LexborHTMLParser(count.html).css("img, i, script") and "\x1b" not in count.html
    assert printed.exit_code == 0 and printable(coloured) in printed.output and "{{7*7}} {% raw %}" in printed.output
    assert printed.output == printable(printed.output)
