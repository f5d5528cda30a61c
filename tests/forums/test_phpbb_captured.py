"""Pages captured from phpBB 3.3 with mafiascum's style, against what its database held."""

import json
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.forums.phpbb_board import SITE, connect
from threadmod.forums.errors import Missing, NeedsModerator, NewPosts, Refused, TooSoon, Unavailable
from threadmod.forums.html import text_of
from threadmod.forums.model import Member, Source
from threadmod.forums.phpbb import SOFTWARE, folders, pages
from threadmod.forums.phpbb.dates import read_date


class Captures:
    def __init__(self, folder):
        self.folder = folder
        self.expected = json.loads((folder / "expected.json").read_text())
        self.responses = json.loads((folder / "responses.json").read_text())

    def page(self, name):
        return pages.parse((self.folder / name).read_text())

    def thread(self, name):
        return SOFTWARE.read_page(SITE, (self.folder / name).read_bytes())

    def response(self, name, **headers):
        name += ".html"
        return httpx.Response(
            self.responses[name]["status"], headers=headers, content=(self.folder / name).read_bytes()
        )

    def having(self, key):
        found = {name: entry for name, entry in self.expected.items() if key in entry}
        assert found
        return found


@pytest.fixture(scope="module")
def captures(shared):
    return Captures(shared / "forums" / "phpbb")


def when(text):
    return datetime.fromisoformat(text)


def test_every_thread_page(captures):
    for name, expected in captures.having("posts").items():
        if "print" in name:
            with pytest.raises(Refused, match="print view"):
                captures.thread(name)
            continue
        page = captures.thread(name)
        posts = sorted(expected["posts"], key=lambda post: post["number"])
        assert [(post.id, post.number, post.author, post.author_id, post.time, post.edited) for post in page.posts] == [
            (post["id"], post["number"], post["author"], post["author_id"], when(post["time"]), post["edit_count"] > 0)
            for post in posts
        ], name
        assert page.total == expected["total_posts"], name
        assert page.last == (posts[-1]["number"] + 1 >= page.total), name
        assert page.locked == ("locked" in name), name
        for post, stored in zip(page.posts, posts, strict=True):
            if not set("[:\n") & set(stored["bbcode"]):
                assert text_of(LexborHTMLParser(post.html).body) == " ".join(stored["bbcode"].split()), name


def test_away_marks_every_post_of_one_player(captures):
    posts = captures.thread("thread_ppp200.html").posts
    [away] = {post.author for post in posts if post.away}
    assert all(post.away for post in posts if post.author == away)


def test_every_folder_page(captures):
    for name, expected in captures.having("total_pms").items():
        folder = folders.read_folder(captures.page(name))
        assert (folder.stored, folder.held > 0) == (expected["total_pms"], "full" in name), name
        assert [(row.id, row.subject, row.shown_time) for row in folder.rows] == [
            (pm["id"], pm["subject"], when(pm["time"]).replace(second=0)) for pm in expected["pms"]
        ], name
        for row, pm in zip(folder.rows, expected["pms"], strict=True):
            if "inbox" in name:
                assert row.people == ((pm["author"], pm["author_id"]),)
            else:
                assert {member_id for _, member_id in row.people} == {*pm["to"], *pm["bcc"]}


def test_every_pm_page(captures):
    for name, expected in captures.having("pms").items():
        if "view" in name:
            [pm] = expected["pms"]
            letter = folders.read_letter(captures.page(name), pm["id"])
            last_words = pm["bbcode"].removesuffix("[/b]").rpartition("]")[2].strip()
            assert text_of(LexborHTMLParser(letter.html).body).endswith(last_words), name
            assert (letter.edit_date is not None) == pm["edited"], name
            if pm["edited"]:
                assert timedelta(0) <= when(pm["edit_time"]) - read_date(letter.edit_date, UTC) < timedelta(minutes=1)
    with pytest.raises(Missing, match="removed by the author"):
        folders.read_letter(captures.page("pm_view_withdrawn.html"), 44)


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("board_disabled", Unavailable),
        ("error_no_such_topic", Missing),
        ("private_topic_non_member", Missing),
        ("private_topic_guest", Missing),
        ("pm_logged_out", Missing),
        ("pm_error_edit_after_read", Refused),
    ],
)
def test_a_page_without_posts_is_never_an_empty_thread(captures, name, error):
    with pytest.raises(error):
        captures.thread(f"{name}.html")


@pytest.mark.parametrize(
    ("name", "error", "words"),
    [
        ("post_error_emoji_503", Refused, "cannot store a character"),
        ("post_error_flood", TooSoon, "so soon"),
        ("post_error_locked", Refused, "locked"),
        ("post_error_stale_token", Unavailable, "form was invalid"),
        ("post_error_token_reused", Unavailable, "form was invalid"),
        ("post_error_too_fast", Unavailable, "form was invalid"),
        ("post_error_too_long", Refused, "maximum number"),
        ("post_logged_out", Unavailable, "ended the session"),
        ("post_review_new_posts", NewPosts, "changed while"),
        ("board_disabled", Unavailable, "currently unavailable"),
    ],
)
def test_refused_posts(captures, respx_mock, name, error, words):
    form = captures.page("post_reply_form.html").css_first("input[name=topic_cur_post_id]")
    respx_mock.get().mock(captures.response("post_reply_form"))
    respx_mock.post().mock(captures.response(name))
    with pytest.raises(error, match=words):
        connect().post(4, "Count", "Text", after=int(form.attributes["value"]))


@pytest.mark.parametrize(
    ("name", "error"),
    [("pm_error_flood", TooSoon), ("pm_error_recipient_refuses", Refused), ("pm_error_unknown_recipient", Missing)],
)
def test_refused_pms(captures, respx_mock, name, error):
    respx_mock.get().mock(captures.response("pm_compose_form"))
    respx_mock.post().mock(side_effect=[captures.response("pm_sent_ok"), *[captures.response(name)] * 3])
    forum = connect()
    forum.send_pm(Member(59, "Ann"), "Role", "Goon")
    with pytest.raises(error):
        forum.send_pm(Member(59, "Ann"), "Role", "Goon")


@pytest.mark.parametrize(
    ("name", "error", "words", "tries"),
    [
        ("login_wrong_password", NeedsModerator, "incorrect password", 1),
        ("login_captcha", NeedsModerator, "CAPTCHA", 1),
        ("login_too_fast", Unavailable, "form was invalid", 6),
    ],
)
def test_refused_logins(captures, respx_mock, name, error, words, tries):
    respx_mock.get().mock(captures.response("login_form"))
    logins = respx_mock.post().mock(captures.response(name))
    forum = connect()
    for _ in range(2):
        with pytest.raises(error, match=words):
            forum.whoami()
    assert logins.call_count == tries


def test_finding_members(captures, respx_mock):
    respx_mock.get().mock(captures.response("pm_compose_form"))
    answers = ["pm_compose_one_unknown_of_two"] * 2 + ["pm_error_unknown_recipient"]
    respx_mock.post().mock(side_effect=[captures.response(name) for name in answers])
    known = text_of(captures.page("pm_compose_one_unknown_of_two.html").css_first(".recipients .username"))
    forum = connect()
    assert [forum.find_member(name) for name in (known.upper(), "Ann", "Ann")] == [Member(59, known), None, None]


def test_locking(captures, respx_mock):
    respx_mock.get().mock(side_effect=[captures.response("thread_member_page1"), captures.response("thread_locked")])
    steps = respx_mock.post(path="/app.php/lock")
    steps.mock(side_effect=[captures.response("lock_confirm"), captures.response("lock_done")])
    connect().set_locked(2, True)
    assert b"confirm=Yes" in steps.calls.last.request.content


def test_editing_a_private_topic_sends_its_privacy_and_members_back(captures, respx_mock):
    respx_mock.get(path="/viewtopic.php").mock(captures.response("private_topic_member"))
    respx_mock.get(path="/posting.php").mock(captures.response("private_topic_edit_first_post_form"))
    save = respx_mock.post().respond(302, headers={"Location": "viewtopic.php?p=71#p71"})
    connect().edit(3, captures.thread("private_topic_member.html").posts[0].id, Source("PT", "New text"))
    sent = httpx.QueryParams(save.calls.last.request.content.decode())
    assert (sent["topic_privacy"], sent.get_list("pt_users[]"), sent["message"]) == ("1", ["59"], "New text")
    assert "delete" not in sent
