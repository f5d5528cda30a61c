import random

import httpx
import pytest
from msgspec.structs import replace

from tests.forums.phpbb_board import SITE, START, connect, form, hidden, notice, page, post
from threadmod.forums.errors import Missing, NeedsModerator, NewPosts, Refused, ReplyLost, TooSoon, Unavailable
from threadmod.forums.model import Login, Member, Source
from threadmod.forums.phpbb import SOFTWARE

ANN, BOB, CY = Member(3, "Ann"), Member(4, "Bob"), Member(5, "Cy")
STYLES = ["mafBlack", "mafScum", "prosilver"]
PRIVATE_FORM = (
    '<input type="radio" name="topic_privacy" value="0"><input type="radio" name="topic_privacy" value="1" checked>'
    '<input name="subject" value="Mafia PT"><textarea name="message">Plot here.</textarea>'
    + hidden("pt_users[]", 3)
    + hidden("pt_users[]", 4)
    + hidden("pt_mods[]", 9)
)


def posts(forum, since=None):
    return [post for page in forum.read_thread(1, since) for post in page.posts]


def saved(body):
    return SOFTWARE.read_page(SITE, page(body).encode())


def everyone(*sender):
    return True


def submissions(board):
    return [request for request in board.requests if request.method == "POST"]


def on_submit(board, action):
    board.before = lambda request: action() if request.method == "POST" and "posting" in request.url.path else None


# Logging in


def test_a_refused_password_is_not_sent_again_until_it_is_changed(board):
    passwords = ["wrong", "wrong", "secret"]
    forum = connect(Login("Mod", lambda: passwords.pop(0)), board.clock)
    for _ in range(2):
        with pytest.raises(NeedsModerator, match="incorrect password"):
            forum.whoami()
    assert len(submissions(board)) == 1
    assert forum.whoami().name == "Mod"


def test_a_login_form_with_a_captcha_is_not_submitted(respx_mock):
    respx_mock.get().respond(html=page(form("login", "ucp.php", '<input name="confirm_code">'), logged_in=False))
    with pytest.raises(NeedsModerator, match="CAPTCHA"):
        connect().whoami()


def test_a_guests_page_is_not_taken_for_the_members_even_if_a_post_links_to_the_logout(board, forum):
    board.logged_in = False
    board.thread_extras = post(2, '<a href="./ucp.php?mode=logout">click</a>')
    posts(forum)
    assert board.logged_in


def test_a_lost_login_is_not_a_lost_post(board, forum):
    board.logged_in = False
    board.before = lambda request: httpx.Response(502) if request.method == "POST" else None
    with pytest.raises(Unavailable):
        forum.post(1, "Count", "Text")


def test_a_guest_reads_threads_and_nothing_else(board):
    guest = connect(None)
    assert len(posts(guest)) == 1
    with pytest.raises(NeedsModerator, match="guest"):
        guest.read_inbox((), everyone)
    assert not submissions(board)


@pytest.mark.parametrize(
    ("response", "error"),
    [
        (
            httpx.Response(200, html=page(notice("You have been <b>for ever</b> banned from this board."), False)),
            NeedsModerator,
        ),
        (httpx.Response(403, html="<html><title>Just a moment...</title></html>"), NeedsModerator),
        (httpx.Response(301, headers={"Location": "https://moved.test/"}), NeedsModerator),
        (httpx.Response(302, headers={"Location": "ucp.php?i=profile&mode=reg_details"}), NeedsModerator),
        (httpx.Response(302, headers={"Location": "maintenance.html"}), Unavailable),
        (httpx.Response(200, html=page(notice("Back after lunch!"))), Unavailable),
        (httpx.Response(200, html=page(post(1) + post(2))[:-90]), Unavailable),
        (httpx.Response(404, html=page(notice("The requested topic does not exist."))), Missing),
    ],
)
def test_a_thread_that_cannot_be_read(respx_mock, response, error):
    respx_mock.get(host="board.test").mock(response)
    with pytest.raises(error):
        posts(connect())


# Threads


@pytest.mark.parametrize("style", STYLES)
def test_a_thread_is_read_once_through_and_then_polled_with_one_request(board, forum, style):
    board.style, board.posts = style, list(range(10, 23))
    read = list(forum.read_thread(1))
    seen = [post for page in read for post in page.posts]
    assert [(post.id, post.number) for post in seen] == [(10 + number, number) for number in range(13)]
    assert [page.last for page in read] == [False] * (len(read) - 1) + [True]
    assert read[-1].total == 13
    board.requests.clear()
    assert posts(forum, seen[-1]) == seen[-1:]
    assert len(board.requests) == 1


@pytest.mark.long
@pytest.mark.parametrize("style", STYLES)
def test_no_post_is_skipped_whatever_is_deleted_between_requests(board, forum, style):
    def meddle(request):
        for _ in range(min(dice.choice([0, 0, 1, 2, 7]), len(board.posts) - 1)):
            board.posts.remove(dice.choice(board.posts[1:]))

    board.style = style
    for seed in range(20):
        dice = random.Random(seed)
        board.before, board.posts = None, list(range(1, 16))
        since = dice.choice(posts(forum))
        board.before, board.posts = meddle, list(range(1, 40))
        read = list(forum.read_thread(1, since))
        assert read[0].posts[0].id <= since.id
        assert read[-1].last
        seen = {post.id for page in read for post in page.posts}
        assert {post_id for post_id in board.posts if post_id >= since.id} <= seen, seed


def test_a_post_that_awaits_approval_shifts_late_pages_but_not_the_reading(board, forum):
    board.posts, board.uncounted, board.per_page = list(range(1, 30)), 1, 3
    assert [post.id for post in posts(forum)] == board.posts


def test_pages_that_lead_in_a_circle_are_given_up(respx_mock):
    endless = '<div class="pagination"><a rel="next" href="?start=2">Next</a></div>'
    respx_mock.get().respond(html=page(endless + post(1) + post(2)))
    with pytest.raises(Unavailable, match="do not advance"):
        posts(connect())


def test_pages_read_before_an_outage_are_kept(board, forum):
    board.posts = list(range(1, 20))
    board.before = lambda request: httpx.Response(500) if len(board.requests) > 2 else None
    seen = []
    with pytest.raises(Unavailable):
        for read in forum.read_thread(1):
            seen += [(post.id, read.last) for post in read.posts]
    assert seen == [(post_id, False) for post_id in range(1, 10)]


def test_only_the_boards_own_marks_count():
    forged = '<div class="notice">Last edited</div><time datetime="2001-01-01T00:00:00+00:00"></time>'
    marks = '<div class="notice">Last edited by Ann</div><div class="signature">VOTE: Bob</div>'
    first, second = saved(
        post(1, forged, after='<div class="notice">Last bumped by Ann</div>')
        + post(2, after=marks).replace("postprofile", "postprofile vla")
    ).posts
    assert (first.edited, first.away, first.time) == (False, False, START)
    assert (second.edited, second.away, second.html) == (True, True, "Hello")


def test_a_soft_deleted_post_that_staff_can_see_is_left_out():
    read = saved(post(1) + post(2).replace('class="post"', 'class="post deleted"') + post(3))
    assert [(post.id, post.number) for post in read.posts] == [(1, 0), (3, 2)]


def test_a_newest_first_page_is_turned_round_and_renumbered():
    bar = '<div class="pagination">9 posts <a rel="next" href="?start=2">Next</a></div>'
    read = saved(bar + post(30, number=0) + post(20, number=1))
    assert ([(post.id, post.number) for post in read.posts], read.last) == ([(20, 7), (30, 8)], True)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<div class="post"><div class="date">Today</div><div class="content">Hello</div></div>', "print view"),
        (post(1) + '<select name="sk"><option value="a" selected>Author</option></select>', "not sorted by time"),
    ],
)
def test_saved_pages_that_would_miscount_are_refused(body, words):
    with pytest.raises(Refused, match=words):
        saved(body)


def test_topic_ids_in_urls():
    urls = ["viewtopic.php?f=5&t=42&start=25#p9", "viewtopic.php?t=42 ", "viewtopic.php?p=42", "index.php?t=42"]
    assert [SOFTWARE.topic_in(SITE.url + url) for url in urls] == [42, 42, None, None]


# Posting


def test_a_reply_keeps_the_lock_and_holds_nothing_the_database_cannot(board, forum):
    board.form_extras = '<input type="checkbox" name="lock_topic" checked>'
    assert forum.post(1, "Count", "Zoë ☠ 👍🏽 𝐀") == 2
    [sent] = board.stored
    assert sent["message"] == "Zoë ☠ (thumbs up sign) A"
    assert [sent[box] for box in ("lock_topic", "disable_smilies", "disable_magic_url")] == ["on"] * 3


def test_posts_and_pms_wait_for_one_flood_timer_and_are_never_refused(board, forum):
    forum.post(1, "Count", "Text")
    forum.send_pm(ANN, "Role", "Goon")
    forum.post(1, "Count", "Text")
    assert len(board.stored) == len(submissions(board)) == 3
    assert board.stored[1]["address_list[u][3]"] == "to"


def test_the_moderator_has_just_posted_by_hand(board, forum):
    board.last_sent = board.clock.monotonic()
    forum.post(1, "Count", "Text")
    assert (len(submissions(board)), len(board.stored)) == (2, 1)


def test_a_long_flood_wait_is_left_to_the_caller(board):
    forum = connect(clock=board.clock, site=replace(SITE, flood_seconds=120))
    forum.post(1, "Count", "Text")
    with pytest.raises(TooSoon) as refusal:
        forum.send_pm(ANN, "Role", "Goon")
    assert refusal.value.wait == pytest.approx(120)


def test_after_makes_a_post_conditional(board, forum):
    on_submit(board, lambda: board.posts.append(board.posts[-1] + 1))
    for _ in ("as it is sent", "before it is sent"):
        with pytest.raises(NewPosts):
            forum.post(1, "Count", "Text", after=1)
    assert (len(submissions(board)), board.stored) == (1, [])
    assert forum.post(1, "Notice", "Text") == 4


def test_a_logout_between_the_form_and_its_submission(board, forum):
    def log_out():
        board.logged_in, board.before = False, None

    on_submit(board, log_out)
    forum.post(1, "Count", "Text")
    assert len(board.stored) == 1


@pytest.mark.parametrize(
    "response",
    [
        httpx.Response(502, html="<html>Bad gateway. No captcha needed.</html>"),
        httpx.Response(503, html='<html><body id="errorpage">SQL ERROR: server has gone away</body></html>'),
        httpx.Response(200, html=""),
        httpx.Response(200, html=page(notice("Something new"), logged_in=False)),
        httpx.Response(200, html=page(notice("It will need to be approved by a moderator."))),
        httpx.Response(200, html=page(form("postform", "posting.php"))[:-20]),
        httpx.Response(302, headers={"Location": "index.php"}),
    ],
)
def test_an_unclear_answer_is_a_lost_reply_and_nothing_is_sent_again(board, forum, response):
    board.before = lambda request: response if request.method == "POST" else None
    for send in (lambda: forum.post(1, "Count", "Text"), lambda: forum.send_pm(ANN, "Role", "Goon")):
        with pytest.raises(ReplyLost):
            send()
    assert len(submissions(board)) == 2


def test_staff_lock_by_a_link_and_others_cannot(board, forum):
    def control_panel(request):
        if request.url.path == "/mcp.php":
            done = b"confirm=Yes" in request.content
            return httpx.Response(200, html=page(notice("It has been locked.") if done else form("confirm", "mcp.php")))
        return None

    link = '<a href="./mcp.php?t=1&amp;quickmod=1&amp;action=lock">Lock</a>'
    board.before, board.thread_extras = control_panel, post(2, link)
    with pytest.raises(Refused, match="may not lock"):
        forum.set_locked(1, True)
    board.thread_extras = link
    forum.set_locked(1, True)
    board.thread_extras += '<a href="./posting.php?mode=reply&amp;t=1">Locked</a>'
    forum.set_locked(1, True)
    assert len(submissions(board)) == 1


# Private topics


def test_a_private_topic_is_created_edited_and_given_new_members(board, forum):
    board.title, board.form_extras = "PRIVATE TOPIC: Mafia PT", PRIVATE_FORM
    assert forum.create_private_topic("Mafia PT", "Plot here.", [CY]) == 7
    assert forum.source(7, 1) == Source("Mafia PT", "Plot here.")
    forum.edit(7, 1, Source("Mafia PT", "No talking."))
    forum.change_members(7, [BOB, ANN])
    forum.change_members(7, [CY], [ANN])
    assert [(sent["message"], sent.get_list("pt_users[]")) for sent in board.stored] == [
        ("Plot here.", ["5"]),
        ("No talking.", ["3", "4"]),
        ("Plot here.", ["4", "5"]),
    ]
    assert {(sent["topic_privacy"], sent["pt_mods[]"]) for sent in board.stored} == {("1", "9")}


def test_nothing_is_saved_through_a_form_that_cannot_keep_a_topic_private(board, forum):
    board.title = "PRIVATE TOPIC: Mafia PT"
    with pytest.raises(Refused):
        forum.create_private_topic("Mafia PT", "Ann and Bob are the mafia.", [ANN, BOB])
    with pytest.raises(Refused):
        connect(site=replace(SITE, private_forum=None)).create_private_topic("Mafia PT", "Plot here.", [ANN])
    with pytest.raises(Refused):
        forum.edit(1, 1, Source("Mafia PT", "No talking."))
    with pytest.raises(Refused):
        forum.change_members(1, [ANN])
    assert not submissions(board)


def test_a_players_topic_of_the_same_name_is_not_taken_for_ours(board, forum):
    def lists(request):
        if request.url.path == "/viewforum.php":
            links = (f'<a class="topictitle" href="?t={topic}">PRIVATE TOPIC: Mafia PT</a>' for topic in (8, 7))
            return httpx.Response(200, html=page("".join(links)))
        return httpx.Response(200, html=page(post(1).replace("u=3", "u=2"))) if "t=7&" in str(request.url) else None

    board.before = lists
    assert (forum.find_private_topic("Mafia PT"), forum.find_private_topic("Dead PT")) == (7, None)


def test_a_web_servers_403_is_named_and_is_no_lost_reply(board, forum):
    refusal = httpx.Response(403, html="<html><body>Forbidden</body></html>")
    board.before = lambda request: refusal if request.method == "POST" else None
    with pytest.raises(Refused, match="HTTP 403"):
        forum.post(1, "Count", "Text")
    board.before = lambda request: refusal
    with pytest.raises(NeedsModerator, match="HTTP 403"):
        posts(forum)


def test_only_the_boards_own_button_offers_its_vote_counter():
    button = '<a href="#" class="button topic-tools">\n Manage Game\n</a>'
    assert [saved(body).offers_counter for body in (post(1) + button, post(1, button))] == [True, False]
