"""The SMF adapter over HTTP, with the faults that are hard to provoke on the real software."""

import random
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from msgspec.structs import replace

from tests.forums.smf_stub import ME, URL, Stub, fatal, form, redirect
from threadmod.forums.errors import NeedsModerator, NewPosts, Refused, ReplyLost, TooSoon, Unavailable
from threadmod.forums.model import Login, Member
from threadmod.forums.session import Session
from threadmod.forums.smf import SOFTWARE
from threadmod.forums.smf.stored import as_typed
from threadmod.sites import load_site

SITE = replace(load_site("bay12"), url=URL)
PLAYER = Member(3, "Member 3")
FLOOD = "The last posting from your IP was less than {} seconds ago. Please try again later."
MODES = ("all", "one", "conversation")


@pytest.fixture
def smf(respx_mock):
    stub = Stub()
    stub.add_post(ME, time=stub.clock.now() - timedelta(days=100))
    respx_mock.route(host="forum.test").mock(side_effect=stub)
    return stub


def connect(smf, password=lambda: "right"):
    return SOFTWARE.connect(Session(SITE, smf.clock), Login("host", password))


@pytest.fixture
def forum(smf):
    return connect(smf)


def posts(forum, since=None):
    return [post for page in forum.read_thread(1, since) for post in page.posts]


def everyone(member_id, name):
    return True


@pytest.mark.parametrize(
    ("url", "topic"),
    [
        ("http://forum.test/smf/index.php?topic=123.msg456#msg456", 123),
        ("http://forum.test/index.php?PHPSESSID=ab&topic=7.15", 7),
        ("http://forum.test/index.php/topic,88.0.html", 88),
        ("http://forum.test/index.php?board=20.0", None),
    ],
)
def test_a_threads_url_gives_its_topic(url, topic):
    assert SOFTWARE.topic_in(url) == topic


def test_a_guests_page_is_never_returned_to_a_member(smf, forum):
    smf.logged_in = False
    assert len(posts(forum)) == 1
    assert smf.requests == ["topic=1.0", "action=login", "action=login2", "topic=1.0"]


def test_a_refused_password_is_not_tried_again_but_a_new_one_is(smf):
    smf.logged_in, passwords = False, ["wrong", "wrong", "right"]
    forum = connect(smf, lambda: passwords.pop(0))
    for _ in range(2):
        with pytest.raises(NeedsModerator, match="login refused"):
            forum.whoami()
    assert forum.whoami() == Member(ME, "Host")
    assert [fields["passwrd"] for fields in smf.sent] == ["wrong", "right"]


def test_plain_http_carries_only_a_hash_of_the_password(smf, forum):
    smf.logged_in = False
    smf.instead["action=login"] = [form("frmLogin", "login2", hash_passwrd="", abc="0" * 32)]
    with pytest.raises(NeedsModerator):
        forum.whoami()
    assert (smf.sent[0]["passwrd"], len(smf.sent[0]["hash_passwrd"])) == ("", 40)


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (fatal("Sorry Host, you are banned from using this forum!"), NeedsModerator),
        (redirect("action=agreement"), NeedsModerator),
        (httpx.Response(301, headers={"Location": "https://forum.test/"}), NeedsModerator),
        (httpx.Response(403, text='<html><form id="challenge-form"></form></html>'), NeedsModerator),
        (httpx.Response(403, text="<html><h1>Forbidden</h1></html>"), NeedsModerator),
        ('<div id="maintenance_mode"></div>', Unavailable),
        ("An index of boards", Unavailable),
        (httpx.Response(200, text=""), Unavailable),
    ],
)
def test_another_page_is_never_an_empty_thread_or_inbox(smf, forum, answer, error):
    smf.instead[""] = [answer, answer]
    with pytest.raises(error):
        posts(forum)
    with pytest.raises(error):
        forum.read_inbox((), everyone)


def test_a_player_cannot_type_an_error(smf, forum):
    smf.add_post(text='you are banned, captcha, <a href="?topic=1.900;action=logout;a=b">topic is locked</a>')
    [page] = forum.read_thread(1)
    assert (page.title, len(page.posts), page.last, page.locked) == ("Orchard", 2, True, False)


def test_crossed_tags_do_not_pull_the_signature_into_a_post(smf, forum):
    smf.add_post(text="<div><marquee><div>hello</div></div></marquee>")
    smf.add_post(text="<div>unclosed")
    assert [post.html for post in posts(forum)[1:]] == [
        "<div><marquee><div>hello</div></marquee></div>",
        "<div>unclosed</div>",
    ]


@pytest.mark.parametrize("newest_first", [False, True])
def test_no_deletion_between_requests_hides_a_post(smf, forum, newest_first):
    smf.newest_first, dice = newest_first, random.Random(1)
    for _ in range(15):
        while len(smf.posts) < 11:
            smf.add_post()
        since, read = dice.choice(posts(forum)[1:]), []
        del smf.posts[dice.randrange(1, 11)]
        for page in forum.read_thread(1, since):
            read += [post.id for post in page.posts]
            del smf.posts[dice.randrange(1, len(smf.posts))]
        assert read[0] <= since.id
        assert {post.id for post in smf.posts if post.id >= since.id} <= set(read)


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("total", [1, 3, 4])
def test_a_quiet_thread_costs_one_request(smf, forum, newest_first, total):
    smf.newest_first, smf.date_format = newest_first, "%d.%m.%y %H:%M"
    while len(smf.posts) < total:
        smf.add_post()
    read = posts(forum)
    assert [post.number for post in read] == list(range(total))
    smf.requests.clear()
    assert posts(forum, read[-1])[-1] == read[-1]
    assert len(smf.requests) == 1


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize(
    ("date_format", "hours", "newest_first"),
    [
        ("%B %d, %Y, %I:%M:%S %p", 0, False),
        ("%a %d-%m-%Y, %H:%M:%S", 8, True),
        ("%H:%M:%S %d %b", 5.75, False),
        ("%Y-%m-%d, %H:%M:%S %z", 0.1, False),
    ],
)
def test_times_are_exact_across_the_repeated_hour(smf, forum, date_format, hours, newest_first, locked):
    smf.date_format, smf.offset, smf.newest_first, smf.locked = (
        date_format,
        timedelta(hours=hours),
        newest_first,
        locked,
    )
    change = datetime(2026, 11, 1, 7, tzinfo=UTC) - smf.offset
    for seconds in (-4000, -1234, 59, 2366, 4000):
        smf.add_post(time=change + timedelta(seconds=seconds))
    assert [post.time for post in posts(forum)] == [post.time for post in smf.posts]


def test_a_time_that_nothing_can_settle_stays_as_first_read(smf, forum):
    smf.date_format, smf.locked = "%m.%d.%y %H:%M", True  # 10.12 could be either of two days.
    smf.posts[0].time += timedelta(seconds=25)
    smf.instead["action=.xml"] = [httpx.Response(200)]
    [post] = posts(forum)
    smf.locked = False
    assert post.time.second == 59
    assert posts(forum) == posts(connect(smf), since=post) == [post]


def test_a_date_that_could_be_read_two_ways_is_looked_up(smf, forum):
    smf.clock.sleep((datetime(2027, 5, 5, 18, tzinfo=UTC) - smf.clock.now()).total_seconds())
    smf.date_format, smf.posts[0].time = "%m/%d/%Y %H:%M:%S", datetime(2027, 4, 3, 18, tzinfo=UTC)
    assert posts(forum)[0].time == smf.posts[0].time


def test_a_format_with_no_time_of_day_names_the_cure(smf, forum):
    smf.date_format = "%B %d"
    with pytest.raises(NeedsModerator, match="Look and Layout"):
        posts(forum)


@pytest.mark.parametrize(
    "refusal", [fatal(FLOOD.format(5)), '<div id="errors"><p id="error_list">Your session timed out</p></div>']
)
def test_a_passing_refusal_is_met_with_a_new_form(smf, forum, refusal):
    smf.instead["action=post2"] = [refusal]
    assert forum.post(1, "Re", "count", after=10) == smf.posts[-1].id == 12
    assert smf.requests.count("action=post;topic=1.0") == 2


def test_a_long_flood_wait_is_handed_on(smf, forum):
    smf.instead["action=post2"] = [fatal(FLOOD.format(120))]
    with pytest.raises(TooSoon) as refusal:
        forum.post(1, "Re", "count")
    assert refusal.value.wait == 120 > smf.clock.monotonic()


@pytest.mark.parametrize(
    "answer",
    [
        httpx.ReadTimeout("lost"),
        httpx.Response(502),
        httpx.Response(200, text='<html><div id="bodyarea">'),
        redirect("action=help"),
        fatal("Please try again. If you come back to this error screen, report the error to an administrator."),
        fatal("You already submitted this post!"),
        "Some other page",
    ],
)
def test_whatever_may_have_been_stored_is_a_lost_reply(smf, forum, answer):
    smf.instead |= {"action=post2": [answer], "action=pm;sa=send2": [answer]}
    with pytest.raises(ReplyLost):
        forum.post(1, "Re", "count")
    with pytest.raises(ReplyLost):
        forum.send_pm(PLAYER, "Role", "Cop")
    assert smf.requests.count("action=post2") == smf.requests.count("action=pm;sa=send2") == 1


def test_a_post_that_cannot_be_read_back_is_a_lost_reply(smf, forum):
    smf.instead["topic="] = [httpx.Response(503)] * 3
    with pytest.raises(ReplyLost, match="accepted"):
        forum.post(1, "Re", "count")


@pytest.mark.parametrize("after", [9, 11])
def test_a_changed_thread_is_not_posted_in_and_keeps_its_lock(smf, forum, after):
    smf.locked = True
    with pytest.raises(NewPosts):
        forum.post(1, "Re", "count", after=after)
    assert smf.locked and not smf.sent


def test_a_lock_that_an_outage_left_open_is_closed_by_the_next_post(smf, forum):
    smf.locked = True
    smf.instead["action=post2"] = [httpx.ConnectError("down")]
    smf.instead["topic=1.0"] = [smf.thread("0"), smf.thread("0").replace("_locked", ""), *[httpx.Response(503)] * 3]
    with pytest.raises(Unavailable):
        forum.post(1, "Re", "night falls")
    assert not smf.locked
    forum.post(1, "Re", "night falls")
    assert smf.locked


def test_locking_is_safe_to_repeat(smf, forum):
    for wanted in (True, True, False, False):
        forum.set_locked(1, wanted)
        assert smf.locked == wanted


@pytest.mark.parametrize(
    ("subject", "text"), [("s" * 101, "x"), ("雪" * 40, "x"), ("s", "x\n" * 9500), ("s", "🙂" * 7500)]
)
def test_text_that_would_be_cut_is_not_sent(smf, forum, subject, text):
    with pytest.raises(Refused, match="cut"):
        forum.post(1, subject, text)
    with pytest.raises(Refused, match="cut"):
        forum.send_pm(PLAYER, subject, text)
    assert not smf.sent


def test_stored_text_keeps_the_entities_that_escape_it():
    assert (
        as_typed("&#91;b&#93; &lt;i&gt; &amp;lt; &#38;#91; it&#39;s &#38634;")
        == "&#91;b&#93; <i> &lt; &#38;#91; it's 雪"
    )


@pytest.mark.parametrize("mode", MODES)
def test_every_new_pm_is_read_once_and_then_the_inbox_costs_one_request(smf, forum, mode):
    smf.pm_mode, dice, known = mode, random.Random(2), set()
    for arrivals in (0, 1, 12, 2, 7):
        for _ in range(arrivals):
            smf.add_pm(dice.choice([3, 4, 9, ME] if known else [3]), chain=dice.choice([None, None, 1]))
        messages = forum.read_inbox(known, lambda member, name: member != 9).messages
        assert [(message.id, message.html) for message in messages] == [
            (pm.id, "" if pm.author == 9 else pm.text) for pm in smf.inbox if pm.id not in known and pm.author != ME
        ]
        known |= {message.id for message in messages}
        smf.requests.clear()
        assert forum.read_inbox(known, everyone).messages == ()
        assert smf.requests == ["action=pm;f=inbox;sort=date;desc;start=0"]


def test_a_strangers_pm_is_left_unopened(smf, forum):
    smf.pm_mode = "one"
    smf.add_pm(3)
    smf.add_pm(9)
    assert len(forum.read_inbox((), lambda member, name: member == 3).messages) == 2
    assert len(smf.requests) == 1


def test_a_pm_deleted_between_two_pages_hides_no_other(smf, forum):
    for _ in range(7):
        smf.add_pm()
    smf.instead["action=pm"] = [smf.folder({})]
    del smf.inbox[-1]
    assert [message.id for message in forum.read_inbox((), everyone).messages] == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(("width", "used"), [("99%", 0.99), ("100%", 1), ("2.5em", 0.25), ("10.4em", 1)])
def test_a_full_inbox_says_so(smf, forum, width, used):
    smf.capacity = f'<div class="capacity_bar"><div class="full" style="width: {width};"></div></div>'
    inbox = forum.read_inbox((), everyone)
    assert (inbox.used, inbox.full) == (used, used == 1)


def test_the_hourly_limit_lasts_until_the_oldest_pm_is_an_hour_old(smf, forum):
    forum.send_pm(PLAYER, "Role", "Cop")
    assert (smf.sent[0]["recipient_to[]"], smf.sent[0]["outbox"]) == ("3", "1")
    smf.clock.sleep(3000)
    smf.instead["action=pm"] = [fatal("You have exceeded the limit of 20 personal messages per hour.")]
    with pytest.raises(TooSoon) as refusal:
        forum.send_pm(PLAYER, "Role", "Cop")
    assert refusal.value.wait == pytest.approx(600, abs=5)


def test_a_captcha_on_the_form_stops_before_anything_is_sent(smf, forum):
    smf.instead["action=pm"] = ['<form id="postmodify"><div class="verification_control"></div></form>']
    with pytest.raises(NeedsModerator, match="CAPTCHA"):
        forum.send_pm(PLAYER, "Role", "Cop")
    assert not smf.sent


def test_the_sent_items_settle_a_lost_reply_only_when_they_can(smf, forum):
    smf.clock.sleep(30)
    smf.add_pm(PLAYER.id)
    sent = smf.clock.now()
    assert forum.pm_was_sent(PLAYER, "Subject", sent) is True
    assert forum.pm_was_sent(PLAYER, "Another", sent) is False
    assert forum.pm_was_sent(PLAYER, "Subject", sent + timedelta(seconds=20)) is False
    smf.date_format = "%B %d, %Y, %H:%M"
    assert forum.pm_was_sent(PLAYER, "Subject", sent + timedelta(seconds=20)) is None
