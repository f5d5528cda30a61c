"""What `Forum` promises, held against both real adapters over HTTP."""

import random
from datetime import UTC, datetime

import pytest

from tests.practice.forum_rig import SITES, rigged
from threadmod.forums.errors import Missing, NeedsModerator, NewPosts, Refused, TooSoon
from threadmod.forums.model import Member, Source

pytestmark = pytest.mark.long


@pytest.fixture(params=SITES)
def rig(request):
    with rigged(request.param) as rig:
        yield rig


@pytest.fixture
def smf():
    with rigged("bay12") as rig:
        yield rig


@pytest.fixture
def phpbb():
    with rigged("mafiascum") as rig:
        yield rig


def test_the_account_and_other_members_are_identified(rig):
    assert rig.mod.whoami() == rig.member("Mod")
    for name in ("Annabel", "O'Dell & Son", "[Ash] Jr.", "Søren 林"):
        rig.board.join(name)
        assert rig.mod.find_member(name.swapcase()) == rig.member(name)
    assert rig.mod.find_member("Ann") == rig.member("Ann")
    assert rig.mod.find_member("An") is None


def test_a_wrong_password_is_tried_once(rig):
    forum = rig.connect("Mod", "guess")
    for _ in range(4):
        with pytest.raises(NeedsModerator, match="login refused"):
            forum.whoami()
    assert rig.board.member("Mod").failed_logins == 1


def test_three_wrong_passwords_put_the_right_one_behind_a_captcha(phpbb):
    for guess in "abc":
        with pytest.raises(NeedsModerator):
            phpbb.connect("Mod", guess).whoami()
    with pytest.raises(NeedsModerator, match="login attempts"):
        phpbb.mod.whoami()


def test_a_long_thread_reads_as_it_was_written(rig):
    for number in range(210):
        rig.say(("Ann", "Bob")[number % 2], f"“Café” <{number}> 林")
        rig.clock.sleep(1500)
    posts, written = rig.read(), rig.board.posts(rig.topic)
    assert [(post.id, post.author, post.author_id, post.time) for post in posts] == [
        (post.id, post.author, post.writer.id, post.time) for post in written
    ]
    assert [post.number for post in posts] == list(range(211))
    assert posts[1].html == "“Café” &lt;0&gt; 林"


def test_a_guest_reads_but_cannot_post(rig):
    guest = rig.connect(None)
    assert [page.title for page in guest.read_thread(rig.topic)] == ["Quarry Mafia"]
    with pytest.raises(NeedsModerator):
        guest.post(rig.topic, "Hello", "Hello")


def test_a_missing_topic_is_missing(rig):
    with pytest.raises(Missing):
        list(rig.mod.read_thread(99))
    with pytest.raises(Missing):
        rig.mod.post(99, "Count", "Count")


def test_an_idle_poll_is_one_request_for_the_thread_and_one_for_the_inbox(rig):
    for number in range(29):
        rig.say("Ann", "Hm.")
        rig.board.send_pm("Ann", "Mod", f"Note {number}", "Hm.")
    last, known = rig.read()[-1], {message.id for message in rig.inbox().messages}
    before = rig.server.requests
    assert rig.read(last)[-1] == last
    assert rig.inbox(known).messages == ()
    assert rig.server.requests - before == 2


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 6))])
def test_deletions_between_requests_hide_no_post(rig, seed):
    dice = random.Random(seed)
    for _ in range(60):
        rig.say("Ann", "Early.")
    since = rig.read()[-1]
    later = [rig.say("Bob", "Late.").id for _ in range(215)]

    def delete_early_posts(_):
        early = [post for post in rig.board.posts(rig.topic) if post.author == "Ann"]
        for post in dice.sample(early, min(len(early), dice.randint(1, 4))):
            rig.board.delete(post.id)

    rig.board.delete(since.id)
    rig.faults.before = delete_early_posts
    assert [post.id for post in rig.read(since) if post.id > since.id] == later


def test_a_quick_edit_leaves_no_trace_and_a_later_one_does(rig):
    vote = rig.say("Ann", "Bob")
    rig.board.edit(vote.id, "Cy")
    assert [(post.html, post.edited) for post in rig.read()[1:]] == [("Cy", False)]
    rig.clock.sleep(100)
    rig.say("Bob", "Hm.")
    rig.board.edit(vote.id, "Nobody")
    assert rig.read()[1].edited


def test_a_rename_keeps_the_member_id(rig):
    rig.say("Ann", "Hello.")
    rig.board.rename("Ann", "Anneke")
    post = rig.read()[1]
    assert Member(post.author_id, post.author) == rig.member("Anneke")


def test_a_declared_absence_shows(phpbb):
    phpbb.say("Ann", "Back on Monday.")
    phpbb.board.set_away("Ann", True)
    assert [post.away for post in phpbb.read()] == [False, True]


@pytest.mark.parametrize("locked", [False, True])
def test_times_are_exact_in_the_hour_that_autumn_repeats(locked):
    with rigged("bay12", datetime(2027, 11, 7, 6, 10, tzinfo=UTC)) as rig:
        for _ in range(3):
            rig.clock.sleep(1500)
            rig.say("Ann", "Still up.")
        rig.board.topics[rig.topic].locked = locked
        assert [post.time for post in rig.read()] == [post.time for post in rig.board.posts(rig.topic)]


def test_posts_in_a_row_wait_out_flood_control(rig):
    rig.board.limits.flood_seconds = rig.server.site.flood_seconds * 2
    ids = [rig.mod.post(rig.topic, "Count", f"“Count” {number} 林 (8) :)") for number in range(3)]
    stored = rig.board.posts(rig.topic)[1:]
    assert [(post.id, post.bbcode) for post in stored] == [(ids[n], f"“Count” {n} 林 (8) :)") for n in range(3)]
    assert "<img" not in rig.read()[-1].html


def test_a_long_flood_interval_is_handed_to_the_caller(rig):
    rig.mod.post(rig.topic, "Count", "First")
    rig.board.limits.flood_seconds = 600
    with pytest.raises(TooSoon):
        rig.mod.post(rig.topic, "Count", "Second")
    assert rig.replies() == ["First"]


def test_a_post_can_depend_on_nothing_new_having_arrived(rig):
    seen = rig.say("Ann", "One")
    rig.faults.before = lambda request: request.is_send and rig.say("Bob", "Two")
    with pytest.raises(NewPosts):
        rig.mod.post(rig.topic, "Count", "Stale", after=seen.id)
    rig.faults.before = None
    rig.mod.post(rig.topic, "Count", "Fresh", after=rig.read()[-1].id)
    assert rig.replies() == ["One", "Two", "Fresh"]


def test_text_that_is_too_long_is_refused(rig):
    rig.board.limits.post_length = 1000
    with pytest.raises(Refused, match="1000"):
        rig.mod.post(rig.topic, "Count", "x" * 1001)
    with pytest.raises(Refused, match="1000"):
        rig.mod.send_pm(rig.member("Ann"), "Role", "x" * 1001)
    assert len(rig.board.log) == 1


def test_emoji_do_not_stop_a_post(rig):
    rig.mod.post(rig.topic, "Count", "Ann \N{DECIDUOUS TREE}")
    assert rig.replies() in (["Ann \N{DECIDUOUS TREE}"], ["Ann (deciduous tree)"])


@pytest.mark.parametrize("lock_by_reply", [False, True])
def test_a_locked_topic_is_posted_in_and_edited_and_stays_locked(rig, lock_by_reply):
    rig.board.limits.lock_by_reply = lock_by_reply
    rig.mod.set_locked(rig.topic, True)
    rig.mod.set_locked(rig.topic, True)
    flip = rig.mod.post(rig.topic, "Flip", "Ann was a Goon.")
    rig.mod.edit(rig.topic, flip, Source("Flip", "Ann was the Cop."))
    assert rig.replies() == ["Ann was the Cop."]
    assert [page.locked for page in rig.mod.read_thread(rig.topic)] == [True]
    with pytest.raises(Refused):
        rig.connect("Bob").post(rig.topic, "Wait", "Wait!")
    rig.mod.set_locked(rig.topic, False)
    assert not rig.board.topics[rig.topic].locked


def test_saving_a_source_again_changes_nothing(rig):
    post = rig.mod.post(rig.topic, 'A "count" & more', "[b]Ann[/b] <3 &amp; &#91;b&#93; “林” (8) :)\n\nEnd")
    before = rig.read()[-1].html
    source = rig.mod.source(rig.topic, post)
    rig.mod.edit(rig.topic, post, source)
    assert source.subject == 'A "count" & more'
    assert rig.read()[-1].html == before


def test_editing_the_opening_post_retitles_the_thread(rig):
    rig.mod.edit(rig.topic, rig.read()[0].id, Source("Quarry Mafia: Night 1", "Night falls."))
    assert rig.board.topics[rig.topic].title == "Quarry Mafia: Night 1"


def test_a_sent_pm_arrives_and_can_be_found_again(rig):
    since = rig.clock.now()
    rig.mod.send_pm(rig.member("Ann"), "Your “role” & more", "You are the [b]Cop[/b].")
    assert [(pm.sender, pm.subject, pm.bbcode) for pm in rig.board.inbox("Ann")] == [
        ("Mod", "Your “role” & more", "You are the [b]Cop[/b].")
    ]
    assert rig.mod.pm_was_sent(rig.member("Ann"), "Your “role” & more", since) is True
    rig.board.collect(rig.board.member("Ann"))
    assert rig.mod.pm_was_sent(rig.member("Ann"), "Your “role” & more", since) is True
    assert rig.mod.pm_was_sent(rig.member("Bob"), "Your “role” & more", since) is False
    rig.clock.sleep(3600)
    assert rig.mod.pm_was_sent(rig.member("Ann"), "Your “role” & more", rig.clock.now()) is False


def test_a_pm_is_found_under_a_long_subject_that_the_forum_may_cut(rig):
    since, subject = rig.clock.now(), "Quarry Mafia, in which nobody trusts the foreman: your result for Night 2"
    rig.mod.send_pm(rig.member("Ann"), subject, "Bob is town.")
    assert rig.mod.pm_was_sent(rig.member("Ann"), subject, since) is True


def test_a_pm_to_nobody_or_to_a_member_who_takes_none_is_not_sent(rig):
    rig.board.member("Ann").accepts_pms = False
    with pytest.raises(Refused):
        rig.mod.send_pm(rig.member("Ann"), "Role", "Cop")
    with pytest.raises((Missing, Refused)):  # phpBB's words do not say which.
        rig.mod.send_pm(Member(999, "Nobody"), "Role", "Cop")
    assert rig.mod.find_member("Ann") == rig.member("Ann")
    assert len(rig.board.log) == 1


@pytest.mark.parametrize(
    ("site", "mode"), [("bay12", "all"), ("bay12", "one"), ("bay12", "conversation"), ("mafiascum", "all")]
)
def test_every_pm_is_read_from_an_inbox_of_several_pages(site, mode):
    with rigged(site) as rig:
        rig.board.member("Mod").inbox_mode = mode
        role = rig.board.send_pm("Mod", "Ann", "Role", "Cop")
        for number in range(27):
            rig.clock.sleep(11)
            rig.board.send_pm("Ann", "Mod", f"Night {number}", f"Check {number}", role.id if number < 3 else None)
        rig.board.send_pm("Cy", "Mod", "Off topic", "Private")
        inbox = rig.mod.read_inbox((), lambda _, name: name == "Ann")
        *actions, other = sorted(inbox.messages, key=lambda pm: pm.id)
        assert [(pm.id, pm.sender, pm.subject, pm.html, pm.time) for pm in actions] == [
            (pm.id, "Ann", pm.subject, pm.bbcode, pm.time) for pm in rig.board.inbox("Mod")[:-1]
        ]
        assert (other.sender, other.html, inbox.full) == ("Cy", "", False)
        assert rig.board.member("Mod").inbox_mode == mode


def test_the_hourly_pm_limit_says_how_long_to_wait(smf):
    smf.board.limits.pms_per_hour = 2
    for name in ("Ann", "Bob"):
        smf.mod.send_pm(smf.member(name), "Role", "Vanilla")
    with pytest.raises(TooSoon) as refusal:
        smf.mod.send_pm(smf.member("Cy"), "Role", "Goon")
    smf.clock.sleep(refusal.value.wait)
    smf.mod.send_pm(smf.member("Cy"), "Role", "Goon")
    assert len(smf.board.inbox("Cy")) == 1


def test_smf_refuses_pms_to_a_full_inbox_on_either_side(smf):
    smf.board.limits.inbox_size = 1
    smf.board.send_pm("Bob", "Ann", "Hi", "Hi")
    with pytest.raises(Refused, match="inbox is full"):
        smf.mod.send_pm(smf.member("Ann"), "Role", "Cop")
    smf.board.send_pm("Bob", "Mod", "Hi", "Hi")
    inbox = smf.inbox()
    assert (inbox.used, inbox.full) == (1, True)


def test_phpbb_holds_pms_until_there_is_room_and_they_are_released(phpbb):
    phpbb.board.limits.inbox_size = 2
    old, newer, action = (phpbb.board.send_pm("Ann", "Mod", subject, "Text") for subject in ("One", "Two", "Kill"))
    inbox = phpbb.inbox()
    assert ([pm.id for pm in inbox.messages], inbox.full) == ([old.id, newer.id], True)
    phpbb.board.delete_pm(old)
    inbox = phpbb.inbox({old.id, newer.id})
    assert ([pm.id for pm in inbox.messages], inbox.full) == ([action.id], False)


def test_an_inbox_without_a_limit_is_never_full(rig):
    rig.board.limits.inbox_size = None
    assert rig.inbox().messages == ()
    rig.board.send_pm("Ann", "Mod", "Night 1", "Kill Bob")
    inbox = rig.inbox()
    assert (len(inbox.messages), inbox.used, inbox.full) == (1, None, False)


def test_a_withdrawn_pm_has_no_text(phpbb):
    phpbb.board.send_pm("Ann", "Mod", "Kill", "Bob").withdrawn = True
    assert [(pm.sender, pm.html) for pm in phpbb.inbox().messages] == [("Ann", "")]


def test_a_private_topic_stays_private_through_edits_and_new_members(phpbb):
    mod, ann, bob = phpbb.mod, phpbb.member("Ann"), phpbb.member("Bob")
    assert mod.find_private_topic("Mafia chat") is None
    topic = mod.create_private_topic("Mafia chat", "Plot here.", [ann])
    assert mod.find_private_topic("Mafia chat") == topic
    mod.edit(topic, phpbb.board.posts(topic)[0].id, Source("Mafia chat", "Plot quietly."))
    assert phpbb.board.topics[topic].members == {"Ann"}
    with pytest.raises(Missing):
        list(phpbb.connect("Bob").read_thread(topic))
    mod.change_members(topic, [ann, bob])
    assert [post.html for page in phpbb.connect("Bob").read_thread(topic) for post in page.posts] == ["Plot quietly."]


def test_smf_has_no_private_topics(smf):
    with pytest.raises(Refused):
        smf.mod.create_private_topic("Mafia chat", "Plot here.", [smf.member("Ann")])
    with pytest.raises(Refused):
        smf.mod.change_members(smf.topic, [])
    assert smf.mod.find_private_topic("Mafia chat") is None


def test_a_login_outlasts_days_of_idleness(rig):
    rig.mod.whoami()
    rig.board.member("Mod").password = "changed"  # So only the cookies can work.
    for day in range(2):
        rig.clock.sleep(86_400)
        rig.mod.post(rig.topic, "Count", f"Day {day}")
    assert rig.replies() == ["Day 0", "Day 1"]
