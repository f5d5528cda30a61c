"""Pages captured from SMF itself, against what its database held."""

import gzip
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from threadmod.clock import FastClock
from threadmod.forums.errors import Missing, NeedsModerator, NewPosts, Refused, ReplyLost, TooSoon, Unavailable
from threadmod.forums.html import read_form
from threadmod.forums.model import Login
from threadmod.forums.session import Session, decode
from threadmod.forums.smf import SOFTWARE, layout
from threadmod.forums.smf.folder_page import read_folder_page
from threadmod.forums.smf.refusals import StaleForm, form_refusal, refusal
from threadmod.forums.smf.thread_page import read_thread_page
from threadmod.sites import load_site

BAY12 = load_site("bay12")
PLAIN_VIEWS = ("thread/print.html", "thread/wap2.html")


@pytest.fixture(scope="module")
def captures(shared):
    return shared / "forums" / "smf"


def expected(captures, kind):
    pages = json.loads((captures / "expected.json").read_text())["pages"]
    return {name: page for name, page in pages.items() if page["kind"] == kind and name not in PLAIN_VIEWS}


def parsed(path):
    return layout.parse(decode(BAY12, path.read_bytes()))


def unix(text):
    return int(datetime.fromisoformat(text).timestamp())


def test_saved_thread_pages_read_as_the_database_has_them(captures):
    for name, truth in expected(captures, "thread").items():
        page = SOFTWARE.read_page(BAY12, (captures / name).read_bytes())
        posts = sorted(truth["posts"], key=lambda post: post["id"])
        assert [(p.id, p.number, p.author, p.author_id, p.edited) for p in page.posts] == [
            (p["id"], p["position"], p["author"], p["author_id"] or None, p["edited"]) for p in posts
        ], name
        assert page.last == (posts[-1]["position"] + 1 == truth["total_posts"]), name
        assert truth["total_posts"] <= page.total < truth["total_posts"] + 15, name
        assert page.locked == (name == "thread/locked.html"), name
        # A saved page shows neither the viewer's offset nor seconds that its format leaves out.
        offset = timedelta(hours=truth["viewer"]["time_offset_hours"])
        times = [datetime.fromisoformat(post["time_utc"]) + offset for post in posts]
        if "%S" not in truth["viewer"]["time_format"]:
            times = [time.replace(second=0) for time in times]
        assert [post.time for post in page.posts] == times, name


def test_the_http_date_gives_away_the_viewers_offset(captures):
    for name, truth in expected(captures, "thread").items():
        page = read_thread_page(parsed(captures / name), BAY12, datetime.fromisoformat(truth["captured_utc"]))
        stamps = {entry.id: entry.stamp for entry in page.entries}
        for post in truth["posts"]:
            assert unix(post["time_utc"]) in stamps[post["id"]].possible, name
            repeated = "01:30" in post["bbcode"]
            assert stamps[post["id"]].will_do(()) != repeated, name


def test_pm_pages_read_as_the_database_has_them(captures):
    for name, truth in expected(captures, "pm").items():
        page = read_folder_page(parsed(captures / name), BAY12, datetime.fromisoformat(truth["captured_utc"]))
        assert [row.id for row in page.rows] == sorted(truth["listed_ids"]), name
        assert page.conversations == ("conversation" in name)
        assert [(pm.id, pm.sender, pm.sender_id, pm.subject, pm.stamp.possible) for pm in page.shown] == [
            (pm["id"], pm["author"], pm["author_id"] or None, pm["subject"], (unix(pm["time_utc"]),))
            for pm in sorted(truth["pms"], key=lambda pm: pm["id"])
        ], name
        bodies = {pm.id: pm.html for pm in page.shown}
        for pm in truth["pms"]:
            assert re.findall(r"[A-Za-z]+", re.sub(r"\[.*?\]", " ", pm["bbcode"]))[-1] in bodies[pm["id"]], name
            assert "<hr" not in bodies[pm["id"]] and "motto" not in bodies[pm["id"]]


@pytest.mark.parametrize("name", PLAIN_VIEWS)
def test_views_without_colour_are_refused(captures, name):
    with pytest.raises(Refused, match="leave out colours"):
        SOFTWARE.read_page(BAY12, (captures / name).read_bytes())


def test_a_page_in_utf8_keeps_its_accents(captures):
    page = SOFTWARE.read_page(BAY12, (captures / "smf-2.1/thread.html").read_bytes())
    assert "ë" in page.posts[-1].html


def test_the_real_bay12_page_reads(captures):
    body = gzip.decompress((captures / "bay12/topic-96692-full.html.gz").read_bytes())
    page = SOFTWARE.read_page(BAY12, body)
    assert len(page.posts) == len({post.id for post in page.posts}) == 100
    assert len({post.author_id for post in page.posts}) == 1
    assert [post.time for post in page.posts] == sorted(post.time for post in page.posts)
    assert (page.posts[1].time.isoformat(), page.posts[-1].time.month) == ("2011-11-22T07:33:08+00:00", 4)
    assert layout.session_token(layout.parse(decode(BAY12, body)))


ERRORS = {
    StaleForm: "login/no-token pm/error-session-expired post/error-session-expired post/error-user-agent-changed",
    TooSoon: "login/too-fast pm/error-flood pm/error-per-hour post/error-flood",
    ReplyLost: "pm/error-double-submit post/error-double-submit post/error-resubmit-after-flood "
    "pm/error-inbox-full-partial",
    Refused: "pm/error-ignored pm/error-inbox-full pm/error-too-many-recipients post/error-empty post/error-locked "
    "post/error-too-long",
    Missing: "pm/error-unknown-user pm/error-one-unknown-of-two other/topic-missing-member",
    NeedsModerator: "pm/error-captcha-new-account",
    NewPosts: "post/warning-new-replies",
    Unavailable: "other/maintenance-member",
}


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for kind, names in ERRORS.items() for name in names.split()])
def test_each_refusal_is_recognised(captures, name, kind):
    page = parsed(captures / f"{name}.html")
    assert isinstance(refusal(page) or form_refusal(page), kind)


@pytest.mark.parametrize("name", ["post/reply-form", "post/modify-form", "pm/compose", "pm/compose-to-id"])
def test_a_fresh_form_is_no_refusal(captures, name):
    page = parsed(captures / f"{name}.html")
    assert (refusal(page), form_refusal(page)) == (None, None)
    assert bool(read_form(page.css_first("#postmodify")).get("to")) == (name == "pm/compose-to-id")


@pytest.mark.parametrize(
    "name", ["post/error-logged-out", "pm/logged-out", "other/guests-barred", "other/topic-missing-guest"]
)
def test_a_login_page_is_never_an_empty_thread(captures, name):
    assert layout.session_token(parsed(captures / f"{name}.html")) is None
    with pytest.raises(Missing):
        SOFTWARE.read_page(BAY12, (captures / f"{name}.html").read_bytes())


@pytest.mark.parametrize("name", ["database-down", "maintenance-hard", "maintenance-member", "board-index"])
def test_an_outage_is_never_an_empty_thread(captures, name):
    with pytest.raises(Unavailable):
        SOFTWARE.read_page(BAY12, (captures / f"other/{name}.html").read_bytes())


@pytest.mark.parametrize(("name", "reason"), [("wrong-password", "incorrect"), ("unknown-user", "does not exist")])
def test_a_refused_login_is_sent_once(captures, respx_mock, name, reason):
    form = re.sub(rb"http://127\.0\.0\.1:\d+", b"http://forum.test", (captures / "login/form.html").read_bytes())
    respx_mock.get(host="forum.test").respond(content=form)
    login = respx_mock.post(host="forum.test").respond(content=(captures / f"login/{name}.html").read_bytes())
    session = Session(replace(BAY12, url="http://forum.test/smf/"), FastClock(datetime.now(UTC)))
    with pytest.raises(NeedsModerator, match=reason):
        SOFTWARE.connect(session, Login("host", lambda: "wrong")).whoami()
    assert login.call_count == 1
