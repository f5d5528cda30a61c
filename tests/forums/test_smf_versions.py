"""What differs between SMF 2.0 in either charset and SMF 2.1, none of which a profile has to state."""

import re
from contextlib import closing
from datetime import timedelta

import httpx
import pytest
from msgspec.structs import replace

from tests.chores.village import first_day
from tests.forums.smf_stub import ME, URL, Stub, redirect
from threadmod.clock import FastClock
from threadmod.drafting.escaping import escape
from threadmod.forums.errors import Refused
from threadmod.forums.model import Login, Member, Source
from threadmod.forums.session import Session
from threadmod.forums.smf import SOFTWARE
from threadmod.practice.server import PracticeForum
from threadmod.practice.smf import markup, visit
from threadmod.sites import load_site

BAY12 = load_site("bay12")
WORDS = "“Zoë” € 雪"


@pytest.fixture
def smf(respx_mock):
    stub = Stub(date_format="%b %d, %Y, %I:%M %p", content_type="text/html; charset=UTF-8")
    stub.head = '<script>var smf_session_var = "abc";</script>'
    stub.add_post(ME, time=stub.clock.now() - timedelta(hours=1))
    respx_mock.route(host="forum.test").mock(side_effect=stub)
    return stub


@pytest.fixture
def session(smf):
    return Session(replace(BAY12, url=URL), smf.clock)


@pytest.fixture
def forum(session):
    return SOFTWARE.connect(session, Login("host", lambda: "right"))


def posts(forum, since=None):
    return [post for page in forum.read_thread(1, since) for post in page.posts]


@pytest.mark.parametrize(("real", "stated"), [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_the_declared_charset_outranks_the_profiles(real, stated):
    clock = FastClock(Stub().clock.now())
    with PracticeForum(replace(BAY12, charset=real), clock) as server:
        board = server.board
        board.join("Zoë", "pässword")
        topic = board.start_topic("Zoë", "Game", WORDS)
        with closing(Session(replace(server.site, charset=stated), clock)) as session:
            forum = SOFTWARE.connect(session, Login("Zoë", lambda: "pässword"))
            assert forum.find_member("Zoë") == Member(board.member("Zoë").id, "Zoë")
            forum.post(topic, WORDS, WORDS)
            assert [(post.author, post.html) for post in next(forum.read_thread(topic)).posts] == [("Zoë", WORDS)] * 2
        assert board.posts(topic)[-1].bbcode == WORDS


@pytest.mark.parametrize(
    ("content_type", "head", "charset"),
    [
        ("text/html", '<meta charset="UTF-8">', "utf-8"),
        ("text/html; charset=ISO-8859-1", '<meta charset="UTF-8">', "cp1252"),
        ("text/html", "", "cp1252"),
        ("text/html; charset=zlib", "", "cp1252"),
    ],
)
def test_a_redirect_does_not_change_what_a_page_declared(smf, session, content_type, head, charset):
    page = httpx.Response(200, content=f"{head}“ë”".encode(charset), headers={"Content-Type": content_type})
    moved = httpx.Response(302, headers={"Content-Type": "text/html; charset=koi8-r"})
    smf.instead[""] = [page, moved]
    assert session.get("index.php").text.endswith("“ë”")
    session.get("index.php")
    assert session.charset == charset


def test_an_edit_carries_neither_the_reason_nor_a_live_bracket(smf, forum):
    text = "[\u2060b]\u2060 &amp;#91; [nobbc]&#91;i&#93;[/nobbc]"
    stored = (
        f'<smf><subject><![CDATA[Game]]></subject>\n<message id="msg_10"><![CDATA[{text}]]></message>\n'
        '<reason time="0" name=""><![CDATA[typo]]></reason></smf>'
    )
    smf.instead["action=quotefast"] = [httpx.Response(200, text=stored)]
    source = forum.source(1, 10)
    assert source == Source("Game", "&#91;b&#93; &#38;#91; [nobbc]&#91;i&#93;[/nobbc]")
    forum.edit(1, 10, source)
    assert smf.sent[-1]["message"] == "[\u2060b]\u2060 &\u2060#91; [nobbc][i][/nobbc]"


@pytest.mark.parametrize("frame", ["{}", "[nobbc]{}[/nobbc]"])
def test_players_text_stays_inert_where_entities_are_not_kept(smf, forum, frame):
    typed = "[/nobbc][color=red]Ann[/color] &#91; :)"
    forum.send_pm(Member(3, "Ann"), "Quoted", frame.format(escape(typed, BAY12.escape)))
    sent = smf.sent[-1]["message"]
    assert sent.replace("\u2060", "") == frame.format(typed)
    assert sent.count("[/nobbc]") == frame.count("[/nobbc]")
    assert "nobbc" in frame or not re.search(r"\[/?color|:\)", sent)


def test_a_full_inbox_is_a_refusal_and_no_lost_reply(smf, forum):
    report = "PM could not be sent to 'Ann' as their inbox is full!"
    smf.instead["action=pm;sa=send2"] = [f'<div class="windowbg noup"><span class="error">{report}</span></div>']
    with pytest.raises(Refused, match="inbox is full"):
        forum.send_pm(Member(3, "Ann"), "Role", "Cop")


def test_text_that_a_filter_turns_away_stops_only_its_own_draft(smf, forum):
    smf.instead["action=post2"] = [httpx.Response(403, text="<html>Forbidden</html>"), redirect("topic=1.0")]
    with pytest.raises(Refused, match="403"):
        forum.post(1, "Re", "DROP TABLE")


def test_dates_without_seconds_keep_their_order_and_cost_nothing(smf, session, forum):
    for _ in range(2):
        smf.clock.sleep(11)
        smf.add_post()
    first = posts(forum)
    assert len(smf.requests) == 1
    smf.add_post()
    smf.clock.sleep(120)
    for reader in (forum, SOFTWARE.connect(session, None)):
        smf.requests.clear()
        read = posts(reader, first[-1])
        assert len(smf.requests) == 2  # One for each page.
        assert [post.time for post in read] == sorted(post.time for post in read)
        for post, real in zip(read, smf.posts, strict=True):
            assert real.time <= post.time < real.time.replace(second=0) + timedelta(minutes=1)


@pytest.mark.parametrize("locked", [False, True])
def test_the_seconds_are_looked_up_beside_a_cutoff(smf, session, forum, locked):
    start = smf.clock.now()
    for seconds in (3, 14):
        smf.add_post(time=start + timedelta(seconds=seconds))
    smf.clock.sleep(90)
    smf.locked, session.cutoffs = locked, [start + timedelta(seconds=10)]
    assert [post.time for post in posts(forum)[1:]] == [post.time for post in smf.posts[1:]]


@pytest.mark.long
def test_a_day_that_is_ended_in_mid_minute_counts_only_the_votes_before(rig, monkeypatch):
    monkeypatch.setattr(visit, "date", lambda *args, **more: re.sub(r":\d\d ", " ", markup.date(*args, **more)))
    first_day(rig)
    rig.clock.sleep(60 - rig.clock.now().second)
    rig.vote("Ann", "Dee")
    rig.clock.sleep(5)
    rig.rule("end")
    rig.clock.sleep(5)
    for voter in ("Bob", "Cy"):
        rig.board.post(rig.game.topic, voter, "[color=red]Eve[/color]")
    rig.send_all()
    assert [rig.game.roster.name(slot) for slot in rig.game.phase.living] == ["Ann", "Bob", "Cy", "Eve"]
