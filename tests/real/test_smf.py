"""Every `Forum` method against SMF itself. They wait out its flood control, so they take a few minutes."""

import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import httpx
import pytest
from msgspec.structs import replace

from tests.real import smf
from threadmod.drafting.escaping import visible
from threadmod.forums.errors import Missing, NeedsModerator, NewPosts, Refused, ReplyLost
from threadmod.forums.model import Login, Member, Source
from threadmod.forums.smf import SOFTWARE

AWKWARD = (
    "[b]Vote Count[/b] &#91;color=red&#93;x&#91;/color&#93; <script>alert('&')</script> \"q\" &amp; &#38;#91;\n"
    "&#47;me (&#56;) &#58;) ]]>  two  spaces «ë» € 雪 🙂 \\n [nobbc][i]a@b[/i][/nobbc]\n"
    "[spoiler=More][code]a\n  <b>[/code][/spoiler][url=http://forum.test/?action=logout;a=b]link[/url]"
)
DEFAULT_LOOK = {
    "time_format": "",
    "time_offset": "0",  # SMF 2.0
    "timezone": "America/Chicago",  # SMF 2.1
    "default_options[view_newest_first]": "0",
    "default_options[messages_per_page]": "0",
}


@pytest.fixture(scope="module")
def logins():
    return smf.accounts()[-3:]


@pytest.fixture(scope="module")
def host(logins):
    return smf.connect(logins[0])


@pytest.fixture(scope="module")
def player(logins):
    return smf.connect(logins[1])


@pytest.fixture(scope="module")
def topic(logins):
    return smf.start_topic(logins[0], "Adapter trial", "Opening post")


def posts(forum, topic, since=None):
    return [post for page in forum.read_thread(topic, since) for post in page.posts]


def to_the_minute(posts):
    return [replace(post, time=post.time.replace(second=0)) for post in posts]


def is_locked(forum, topic):
    return next(forum.read_thread(topic)).locked


def everyone(member_id, name):
    return True


@contextmanager
def replies_lost():
    """The forum acts on each accepted POST, and its answer never arrives."""
    send = httpx.HTTPTransport.handle_request

    def losing(transport, request):
        response = send(transport, request)
        if request.method == "POST" and response.is_redirect:
            raise httpx.ReadTimeout("lost", request=request)
        return response

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpx.HTTPTransport, "handle_request", losing)
        yield


@contextmanager
def requests_counted():
    send, requests = httpx.HTTPTransport.handle_request, []

    def counting(transport, request):
        requests.append(request)
        return send(transport, request)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpx.HTTPTransport, "handle_request", counting)
        yield requests


def test_members_are_found_by_their_whole_name(host, player, logins):
    member = player.whoami()
    assert member.name == logins[1].account
    assert host.find_member(member.name.upper()) == member
    assert host.find_member(member.name[:-1]) is None
    assert host.find_member("*;action=logout&") is None


def test_a_wrong_password_stops_everything(logins):
    with pytest.raises(NeedsModerator, match="Password incorrect"):
        smf.connect(Login(logins[2].account, lambda: "wrong")).whoami()


def test_stored_cookies_spare_the_password(logins, tmp_path):
    member = smf.connect(logins[1], tmp_path / "cookies").whoami()
    assert smf.connect(Login(logins[1].account, pytest.fail), tmp_path / "cookies").whoami() == member


def test_posts_in_quick_succession_wait_out_flood_control(host, player, topic):
    began = time.monotonic()
    first = host.post(topic, "Re: trial", "one")
    second = player.post(topic, "Re: trial", "[color=red]two[/color]", after=first)
    *_, one, two = posts(smf.connect(None), topic)
    assert (one.id, two.id, two.author_id) == (first, second, player.whoami().id)
    assert time.monotonic() - began >= smf.site().flood_seconds
    assert abs(datetime.now(UTC) - two.time) < timedelta(seconds=30)
    with pytest.raises(NewPosts):
        host.post(topic, "Re: trial", "stale", after=first)
    assert posts(host, topic)[-1].id == two.id


def test_awkward_text_looks_the_same_after_its_source_is_saved_again(host, topic):
    post = host.post(topic, 'A "subject" <&> &#91;1&#93; 雪', AWKWARD)
    before = posts(host, topic)[-1].html
    assert "[color=red]x[/color] &lt;script&gt;" in visible(before)
    assert "«ë» € 雪 🙂" in before and "<img" not in before
    source = host.source(topic, post)
    host.edit(topic, post, source)
    assert (posts(host, topic)[-1].html, host.source(topic, post)) == (before, source)
    assert source.subject == 'A "subject" <&> &#91;1&#93; 雪'


def test_a_locked_topic_is_written_in_and_stays_locked(host, player, topic):
    for _ in range(2):
        host.set_locked(topic, True)
    with pytest.raises(Refused):
        player.post(topic, "Re: trial", "let me in")
    post = host.post(topic, "Re: trial", "Night falls")
    assert is_locked(host, topic)
    host.edit(topic, post, Source("Re: trial", host.source(topic, post).bbcode + " again"))
    with pytest.raises(NewPosts):
        host.post(topic, "Re: trial", "stale", after=post - 1)
    assert is_locked(host, topic) and posts(host, topic)[-1].html == "Night falls again"
    for _ in range(2):
        host.set_locked(topic, False)
    assert not is_locked(host, topic)


def test_a_logout_goes_unnoticed(host, logins, topic):
    host.whoami()
    smf.log_out(logins[0])
    assert host.post(topic, "Re: trial", "still here") == posts(host, topic)[-1].id


def test_a_post_whose_reply_is_lost_blocks_its_own_repeat(host, topic):
    last = posts(host, topic)[-1]
    with replies_lost(), pytest.raises(ReplyLost):
        host.post(topic, "Re: trial", "only once", after=last.id)
    with pytest.raises(NewPosts):
        host.post(topic, "Re: trial", "only once", after=last.id)
    assert [post.html for post in posts(host, topic, last) if post.id > last.id] == ["only once"]


def test_what_cannot_be_done_is_refused(host, topic):
    with pytest.raises(Refused, match="maximum allowed length"):
        host.post(topic, "Re: trial", "x" * 20_001)
    with pytest.raises(Refused, match="cut"):
        host.post(topic, "Re: trial", "x\n" * 9500)
    with pytest.raises(Missing):
        posts(host, 999_999)
    with pytest.raises(Missing):
        posts(smf.connect(None), 999_999)
    with pytest.raises(Missing):
        host.source(topic, 999_999)
    with pytest.raises(Missing):
        host.send_pm(Member(999_999, "Nobody"), "Hello", "Anyone?")
    with pytest.raises(Refused):
        host.create_private_topic("Mafia", "Hello", [])
    with pytest.raises(Refused):
        host.change_members(topic, [])
    assert host.find_private_topic("Mafia") is None


@pytest.mark.parametrize("newest_first", "01")
@pytest.mark.parametrize("locked", [False, True])
def test_the_accounts_preferences_change_nothing(host, logins, topic, newest_first, locked):
    while len(posts(host, topic)) < 6:
        host.post(topic, "Re: trial", "filler")
    reader = smf.browser(logins[2])
    look = ("%m/%d/%y %I:%M %p", "-2.5", "Asia/Kolkata", newest_first, "5")
    smf.set_preferences(reader, "theme", dict(zip(DEFAULT_LOOK, look, strict=True)))
    host.set_locked(topic, locked)
    try:
        forum = smf.connect(logins[2])
        assert len(list(forum.read_thread(topic))) > 1
        assert to_the_minute(posts(forum, topic)) == to_the_minute(posts(host, topic))
    finally:
        host.set_locked(topic, False)
        smf.set_preferences(reader, "theme", DEFAULT_LOOK)


@pytest.mark.parametrize("locked", [False, True])
def test_a_date_without_seconds_is_looked_up_only_beside_a_cutoff(logins, locked):
    writer, reader = smf.connect(logins[0]), smf.browser(logins[2])
    smf.set_preferences(reader, "theme", {"time_format": "%b %d, %Y, %I:%M %p"})
    topic = smf.start_topic(logins[0], "Minutes", "Opening post")
    time.sleep(0 if datetime.now(UTC).second < 30 else 61 - datetime.now(UTC).second)
    writer.post(topic, "Re: Minutes", "in time")
    time.sleep(2)
    cutoff = datetime.now(UTC)
    time.sleep(2)
    writer.post(topic, "Re: Minutes", "late")
    writer.set_locked(topic, locked)
    try:
        with requests_counted() as requests:
            times = [post.time for post in posts(SOFTWARE.connect(reader.session, logins[2]), topic)]
        assert (times, len(requests)) == (sorted(times), 1)
        reader.session.cutoffs = [cutoff]
        _, in_time, late = posts(SOFTWARE.connect(reader.session, logins[2]), topic)
        assert in_time.time < cutoff < late.time
    finally:
        smf.set_preferences(reader, "theme", DEFAULT_LOOK)


def test_reading_goes_on_from_a_deleted_post(host, logins, topic):
    host.post(topic, "Re: trial", "soon gone")
    *kept, gone = posts(host, topic)
    smf.follow(smf.browser(logins[0]), f"action=deletemsg;topic={topic}.0;msg={gone.id}")
    assert posts(host, topic, gone)[-1] == kept[-1]


@pytest.mark.parametrize("mode", "012", ids=["all at once", "one at a time", "conversation"])
def test_a_chain_of_pms_is_read_in_every_display_mode(host, player, logins, mode):
    hosts_browser, players_browser = smf.browser(logins[0]), smf.browser(logins[1])
    smf.set_preferences(hosts_browser, "pm", {"pm_prefs": mode})
    known = {message.id for message in host.read_inbox((), everyone).messages}
    host.send_pm(player.whoami(), "Your role", AWKWARD)
    role = player.read_inbox((), everyone).messages[-1]
    assert role.sender_id == host.whoami().id and "«ë» € 雪 🙂" in role.html
    for order in ("inspect Alder", "no, Birch"):

        def reply(order=order):
            form = players_browser.form(f"action=pm;sa=send;f=inbox;pmsg={role.id};u={role.sender_id}")
            players_browser.submit(form, {"message": order}, "done=sent")

        players_browser.insisting(reply)
    messages = host.read_inbox(known, everyone).messages
    assert [(pm.subject, pm.html) for pm in messages] == [
        ("Re: Your role", "inspect Alder"),
        ("Re: Your role", "no, Birch"),
    ]
    assert [pm.html for pm in host.read_inbox(known, lambda *_: False).messages] == ["", ""]
    assert host.read_inbox(known | {pm.id for pm in messages}, everyone).messages == ()
    smf.set_preferences(hosts_browser, "pm", {"pm_prefs": "0"})


def test_a_pm_whose_reply_is_lost_is_found_among_the_sent(host, player):
    to, subject, since = player.whoami(), f"Result <{uuid4().hex[:8]}> & 雪", datetime.now(UTC)
    assert host.pm_was_sent(to, subject, since) is False
    with replies_lost(), pytest.raises(ReplyLost):
        host.send_pm(to, subject, "Innocent")
    assert host.pm_was_sent(to, subject, since) is True
    assert host.pm_was_sent(host.whoami(), subject, since) is False
    later = since + timedelta(minutes=2)  # Clear of the PM's whole minute, as SMF 2.1 prints no seconds.
    assert host.pm_was_sent(to, subject, later) is False
