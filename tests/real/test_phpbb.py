"""The phpBB adapter against the real software, with flood control on. tests/real/phpbb.py says how to give it one."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import cache

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.real.phpbb import VARIABLES, board_from_environment, unique
from threadmod.forums.errors import Missing, NeedsModerator, NewPosts, Refused, ReplyLost
from threadmod.forums.model import Member, Source

AWKWARD = "[\u200bb]Vote: Ann[\u200b/b] <script>alert(1)</script> &amp; :) http://a.test “Zoë” 木 🌳 𝐀"
AWKWARD_AS_READ = AWKWARD.replace("🌳 𝐀", "(deciduous tree) A")


@pytest.fixture(scope="module")
def board():
    return board_from_environment()


@pytest.fixture(scope="module")
def visitor(board):
    return cache(board.visitor)


@pytest.fixture(scope="module")
def mod(board, visitor):
    return visitor(board.moderator)


@pytest.fixture(scope="module")
def players(board, visitor):
    return [visitor(name) for name in board.players]


@pytest.fixture
def topic(mod):
    return mod.start_topic(unique("Mafia"))


def everyone(*sender):
    return True


def text(item):
    return LexborHTMLParser(item.html).text()


def is_locked(visitor, topic):
    return next(visitor.forum.read_thread(topic)).locked


def test_a_board_that_is_not_on_loopback_is_refused(monkeypatch):
    for name, value in zip(VARIABLES, ["https://forum.test/", "2", "90", "Ann:secret"], strict=True):
        monkeypatch.setenv(name, value)
    with pytest.raises(pytest.fail.Exception, match="loopback"):
        board_from_environment()


def test_members_are_found_by_name_in_any_case(board, mod, players):
    assert mod.forum.whoami().name == board.moderator
    for player in players[:3]:
        member = player.forum.whoami()
        assert mod.forum.find_member(member.name.upper()) == member
    assert mod.forum.find_member(unique("Nobody")) is None


def test_a_wrong_password_is_sent_once(board):
    stranger = board.visitor(board.players[-1], password="wrong")
    for _ in range(3):
        with pytest.raises(NeedsModerator, match="incorrect password"):
            stranger.forum.whoami()
    assert sum(request.startswith("POST") for request in stranger.session.requests) == 1
    assert board.visitor(board.players[-1]).forum.whoami().name == board.players[-1]


def test_awkward_text_stays_text_and_survives_an_edit(mod, topic):
    post = mod.forum.post(topic, "Vote Count 1.1 <b> 🌳", AWKWARD)
    before = mod.posts(topic)[-1]
    assert (before.id, before.number, text(before)) == (post, 1, AWKWARD_AS_READ)
    assert not LexborHTMLParser(before.html).css("script, img, a, div")

    source = mod.forum.source(topic, post)
    assert source == Source("Vote Count 1.1 <b> (deciduous tree)", AWKWARD_AS_READ)
    mod.forum.edit(topic, post, source)
    assert mod.posts(topic)[-1].html == before.html


def test_a_post_over_the_limit_is_refused(mod, topic):
    with pytest.raises(Refused, match="maximum number of allowed characters"):
        mod.forum.post(topic, "Long", "word " * 12_001)


def test_reading_resumes_across_deletions_and_sees_edits(board, mod, players, topic):
    ids = [player.forum.post(topic, "", f"[vote]{board.players[0]}[/vote]") for player in players[:5]]
    seen = mod.posts(topic)
    assert [post.id for post in seen[1:]] == ids
    assert 'class="bbvote"' in seen[1].html
    assert board.visitor(None).posts(topic) == seen

    mod.session.requests.clear()
    assert mod.posts(topic, seen[-1]) == seen[-1:]
    assert len(mod.session.requests) == 1

    players[0].forum.edit(topic, ids[0], Source("", "[unvote][/unvote]"))
    for post in ids[-2:]:
        mod.delete_post(post)
    later = [player.forum.post(topic, "", "Hello") for player in players[5:8]]
    resumed, now = mod.posts(topic, seen[-1]), mod.posts(topic)
    assert resumed[0].id < seen[-1].id
    assert resumed == now[-len(resumed) :]
    assert [post.id for post in now[1:]] == ids[:-2] + later
    assert [post.number for post in now] == list(range(7))
    assert now[1].edited


def test_a_missing_topic(mod):
    with pytest.raises(Missing):
        mod.posts(99_999_999)
    with pytest.raises(Missing):
        mod.forum.post(99_999_999, "", "Anybody?")


def test_a_count_is_not_posted_over_a_new_vote(mod, players, topic):
    opening = mod.posts(topic)[0].id
    mod.session.before_next_post = lambda: players[0].forum.post(topic, "", "In between")
    for _ in ("as it is sent", "before it is sent"):
        with pytest.raises(NewPosts):
            mod.forum.post(topic, "", "Stale count", after=opening)
    count = mod.forum.post(topic, "", "Fresh count", after=mod.posts(topic)[-1].id)
    assert [(text(post), post.id == count) for post in mod.posts(topic)[1:]] == [
        ("In between", False),
        ("Fresh count", True),
    ]


def test_a_lock_stops_players_and_survives_the_moderators_posts_and_edits(mod, players, topic):
    for _ in range(2):
        mod.forum.set_locked(topic, True)
    with pytest.raises(Refused, match="locked"):
        players[0].forum.post(topic, "", "Too late")
    with pytest.raises(Refused, match="may not unlock"):
        players[0].forum.set_locked(topic, False)
    flip = mod.forum.post(topic, "", "The flip")
    mod.forum.edit(topic, flip, Source("Flip", "The corrected flip"))
    assert is_locked(mod, topic)
    mod.forum.set_locked(topic, False)
    assert not is_locked(players[0], topic)


def test_a_logout_is_mended_whenever_it_comes(mod, topic):
    mod.log_out()
    mod.forum.post(topic, "", "One")
    mod.session.before_next_post = mod.log_out
    mod.forum.post(topic, "", "Two")
    mod.log_out()
    assert [text(post) for post in mod.posts(topic)[1:]] == ["One", "Two"]


def test_posts_and_pms_share_the_flood_timer(board, players, topic):
    ann, bob = players[:2]
    recipient, second_browser = bob.forum.whoami(), board.visitor(board.players[0])
    second_browser.forum.whoami()
    ann.forum.post(topic, "", "One")
    ann.session.requests.clear()
    ann.forum.send_pm(recipient, unique("Two"), "Two")
    assert len(ann.session.requests) == 2  # It waited, and so was not refused.

    second_browser.session.requests.clear()
    second_browser.forum.post(topic, "", "Three")
    assert len(second_browser.session.requests) == 4  # It could not know, and so was refused once.
    assert [text(post) for post in ann.posts(topic)[1:]] == ["One", "Three"]


def test_what_was_sent_can_be_found_after_a_lost_reply(mod, players, topic):
    ann, bob = (player.forum.whoami() for player in players[:2])
    mod.session.lose_next_reply = True
    with pytest.raises(ReplyLost):
        mod.forum.post(topic, "", "Vote Count 1.2")
    assert [text(post) for post in mod.posts(topic)[1:]] == ["Vote Count 1.2"]

    subject, since = unique("Your  role & <alignment> 🌳") + " and more" * 20, mod.session.forum_time()
    assert mod.forum.pm_was_sent(ann, subject, since) is False
    mod.session.lose_next_reply = True
    with pytest.raises(ReplyLost):
        mod.forum.send_pm(ann, subject, "Goon")
    assert mod.forum.pm_was_sent(ann, subject, since) is True
    players[0].forum.read_inbox((), lambda *sender: False)
    assert mod.forum.pm_was_sent(ann, subject, since) is True
    assert mod.forum.pm_was_sent(bob, subject, since) is False
    assert mod.forum.pm_was_sent(ann, subject, mod.session.forum_time() + timedelta(minutes=1)) is False

    title = unique("Mafia PT & co")
    assert mod.forum.find_private_topic(title) is None
    mod.session.lose_next_reply = True
    with pytest.raises(ReplyLost):
        mod.forum.create_private_topic(title, "Plot here.", [ann])
    assert text(players[0].posts(mod.forum.find_private_topic(title))[0]) == "Plot here."


def test_pms_plain_edited_withdrawn_and_unwanted(mod, players):
    mod.empty_inbox()
    me, stranger = mod.forum.whoami(), players[3].forum.whoami()
    started = mod.session.forum_time().replace(microsecond=0)
    for player in players[:4]:
        player.forum.send_pm(me, "Night 1", AWKWARD)
    players[1].edit_pm(players[1].last_uncollected_pm(), "Kill Cy")
    players[2].withdraw_pm(players[2].last_uncollected_pm())

    inbox = mod.forum.read_inbox((), lambda member_id, name: member_id != stranger.id)
    messages = sorted(inbox.messages, key=lambda message: message.id)
    assert [Member(pm.sender_id, pm.sender) for pm in messages] == [each.forum.whoami() for each in players[:4]]
    assert [text(pm) for pm in messages] == [AWKWARD_AS_READ, "Kill Cy", "", ""]
    assert started <= messages[0].time < messages[1].time <= mod.session.forum_time()
    assert not inbox.full
    assert "pm_unread" in mod.session.get("ucp.php?i=pm&folder=inbox").text.split("pmlist")[1].split("</li>")[0]

    mod.session.requests.clear()
    assert mod.forum.read_inbox([pm.id for pm in messages], everyone).messages == ()
    assert len(mod.session.requests) == 1


def test_a_pm_edited_in_a_later_minute_carries_that_minute(mod, players):
    mod.empty_inbox()
    players[0].forum.send_pm(mod.forum.whoami(), "Night 1", "Kill Bob")
    time.sleep(62 - mod.session.forum_time().second)
    deadline = mod.session.forum_time().replace(second=0, microsecond=0)
    players[0].edit_pm(players[0].last_uncollected_pm(), "Kill Cy")
    [pm] = mod.forum.read_inbox((), everyone).messages
    assert (text(pm), pm.time) == ("Kill Cy", deadline)


def test_a_pm_to_nobody(mod):
    with pytest.raises(Refused, match="couldn’t be added"):
        mod.forum.send_pm(Member(9_999_999, "Nobody"), "Your role", "Goon")


def test_a_full_inbox_holds_pms_until_there_is_room(players):
    """It takes the board's limit to be phpBB's default of 50."""
    owner, *senders = players[::-1]
    owner.empty_inbox()
    address = owner.forum.whoami()

    def send(sender, count):
        for number in range(count):
            sender.forum.send_pm(address, f"Filler {number}", "x")

    with ThreadPoolExecutor() as pool:
        list(pool.map(send, senders, [7, 7, 6, 6, 6, 6, 6, 6]))
    inbox = owner.forum.read_inbox((), lambda *sender: False)
    known = [pm.id for pm in inbox.messages]
    assert (len(known), inbox.used, inbox.full) == (50, 1, False)

    send(senders[0], 2)
    for room in (known[:1], known[1:2]):
        inbox = owner.forum.read_inbox(known, everyone)
        assert (inbox.messages, inbox.full) == ((), True)
        owner.delete_pms(room)
    inbox = owner.forum.read_inbox(known, everyone)
    assert ([pm.subject for pm in inbox.messages], inbox.full) == (["Filler 0", "Filler 1"], False)
    owner.empty_inbox()


def test_a_private_topic_stays_private(board, mod, players):
    def readers():
        return [can_read(visitor) for visitor in [*players[:3], board.visitor(None)]]

    def can_read(visitor):
        try:
            return bool(visitor.posts(topic))
        except Missing:
            return False

    ann, bob, cy = (player.forum.whoami() for player in players[:3])
    topic = mod.forum.create_private_topic(unique("Mafia PT"), AWKWARD, [ann, bob])
    assert readers() == [True, True, False, False]
    players[0].forum.post(topic, "", "Kill Cy")

    mod.log_out()
    opening = mod.posts(topic)[0]
    for _ in range(2):
        mod.forum.change_members(topic, [bob, cy], [ann])
    assert readers() == [False, True, True, False]
    assert mod.posts(topic)[0].html == opening.html

    mod.forum.set_locked(topic, True)
    mod.forum.edit(topic, opening.id, Source("Mafia PT | Day 2", "No talking by day."))
    assert readers() == [False, True, True, False]
    assert is_locked(mod, topic)


def test_a_public_topic_has_no_members_to_set(mod, players, topic):
    with pytest.raises(Refused, match="private"):
        mod.forum.change_members(topic, [players[0].forum.whoami()])


def test_the_alt_switcher_runs_and_the_moderators_style_cannot_lock(board, mod, topic):
    """So the other tests show that neither stops the adapter."""
    mod.forum.whoami()
    as_chosen = mod.session.get(f"viewtopic.php?t={topic}").text
    assert "alt-switcher/logout-current" in as_chosen and "mode=logout" not in as_chosen
    assert "styles/mafScum/" in as_chosen and 'value="lock"' not in as_chosen
