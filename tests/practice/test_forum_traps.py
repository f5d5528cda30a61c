"""The traps of the real software, which the adapters step round, must be there for a careless client to fall into."""

import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.practice.forum_rig import SITES, rigged
from threadmod.errors import Problem
from threadmod.forums.html import read_form
from threadmod.reading.markup import read_html


class Client:
    """Logged in as Mod, and doing only what it is told."""

    def __init__(self, rig):
        self.rig, self.session = rig, rig.session()
        if rig.server.site.software == "smf":
            self.send(self.form("index.php?action=login"), user="Mod", passwrd="practice")
        else:
            self.send(self.form("ucp.php?mode=login"), username="Mod", password="practice", login="Login")

    def page(self, url):
        return LexborHTMLParser(self.session.get(url).text)

    def form(self, url):
        return read_form(self.page(url).css_first("#frmLogin, #postmodify, form#login, #postform"))

    def send(self, form, **changes):
        return self.session.post(form.action, form.filled(changes))


@pytest.fixture
def smf():
    with rigged("bay12") as rig:
        yield Client(rig)


@pytest.fixture
def phpbb():
    with rigged("mafiascum") as rig:
        yield Client(rig)


def test_smf_spends_a_seqnum_on_a_flood_refusal_and_restarts_the_wait(smf):
    first, second, third = (smf.form("index.php?action=post;topic=1.0") for _ in range(3))
    assert smf.send(first, message="One").status == 302
    smf.rig.clock.sleep(4)
    assert "less than 5 seconds" in smf.send(second, message="Two", last_msg=None).text
    smf.rig.clock.sleep(4)
    assert "less than 5 seconds" in smf.send(third, message="Two", last_msg=None).text
    smf.rig.clock.sleep(60)
    assert "already submitted" in smf.send(second, message="Two", last_msg=None).text
    assert smf.rig.replies() == ["One"]


def test_an_smf_form_dies_with_its_idle_session(smf):
    form = smf.form("index.php?action=post;topic=1.0")
    smf.rig.clock.sleep(3600)
    reply = smf.send(form, message="Late")
    assert "session timed out" in reply.text
    assert "action=logout" in reply.text


def test_smf_smilies_eat_a_count_unless_it_is_escaped(smf):
    smf.rig.say("Ann", "Not voting (8): all")
    smf.rig.say("Ann", "Not voting (&#56;): all")
    eaten, escaped = smf.page("index.php?topic=1.0").css("div.inner")[1:]
    assert (eaten.text(), escaped.text()) == ("Not voting (: all", "Not voting (8): all")


def test_the_smf_edit_form_turns_entities_into_live_tags(smf):
    post = smf.rig.say("Mod", "&#91;b&#93;")
    assert smf.form(f"index.php?action=post;msg={post.id};topic=1.0").get("message") == "[b]"


def test_smf_says_latin_1_and_sends_windows_1252(smf):
    smf.rig.say("Ann", "’林")
    reply = smf.session.get("index.php?topic=1.0")
    assert reply.headers["Content-Type"].endswith("ISO-8859-1")
    assert "’&#26519;" in reply.text


def test_smf_keeps_no_copy_unasked_and_reports_success_for_nobody(smf):
    for recipient in (smf.rig.member("Ann").id, 999):
        smf.rig.clock.sleep(10)
        form = smf.form("index.php?action=pm;sa=send")
        assert smf.send(form, message="Cop", **{"recipient_to[]": str(recipient)}).location.endswith("done=sent")
    assert len(smf.rig.board.inbox("Ann")) == 1
    assert "No messages" in smf.page("index.php?action=pm;f=sent").text()


def test_a_start_past_the_end_gives_the_last_page(smf, phpbb):
    for client, url, bodies in (
        (smf, "index.php?topic=1.900", "div.inner"),
        (phpbb, "viewtopic.php?t=1&start=900", "div.content"),
    ):
        for number in range(client.rig.server.site.posts_per_page):
            client.rig.say("Ann", f"Post {number + 1}")
        assert [body.text() for body in client.page(url).css(bodies)] == [f"Post {number + 1}"]


def test_after_a_logout_a_public_thread_still_loads_for_a_guest(smf, phpbb):
    for client, url in ((smf, "index.php?topic=1.0"), (phpbb, "viewtopic.php?t=1")):
        assert "logout" in client.session.get(url).text
        client.rig.board.log_out("Mod")
        text = client.session.get(url).text
        assert "Day 1 begins." in text
        assert "logout" not in text


def test_phpbb_refuses_a_form_in_the_second_it_was_made_and_two_hours_on(phpbb, monkeypatch):
    form = phpbb.form("posting.php?mode=reply&t=1")
    with monkeypatch.context() as unpaced:
        unpaced.setattr(phpbb.rig.clock, "sleep", lambda _: None)
        assert "form was invalid" in phpbb.send(form, message="Hasty", post="Submit").text
    for _ in range(3):
        phpbb.rig.clock.sleep(3000)
        phpbb.page("index.php")
    assert "form was invalid" in phpbb.send(form, message="Late", post="Submit").text
    assert phpbb.rig.replies() == []


def test_phpbb_fails_on_an_emoji_and_stores_nothing(phpbb):
    reply = phpbb.send(phpbb.form("posting.php?mode=reply&t=1"), message="\N{DECIDUOUS TREE}", post="Submit")
    assert (reply.status, phpbb.rig.replies()) == (503, [])


def test_an_edit_without_the_privacy_fields_makes_a_topic_public(phpbb):
    board = phpbb.rig.board
    topic = board.start_topic("Mod", "Mafia chat", "Plot here.", members=["Ann"])
    with pytest.raises(Problem, match="not a member"):
        board.post(topic, "Bob", "Hello?")
    url = f"posting.php?mode=edit&p={board.posts(topic)[0].id}"
    phpbb.send(phpbb.form(url), post="Submit", **{"pt_users[]": None})
    assert board.topics[topic].members == set()
    phpbb.send(phpbb.form(url), post="Submit", topic_privacy=None)
    assert board.topics[topic].members is None


def test_with_the_lock_permission_a_careless_reply_unlocks(phpbb):
    phpbb.rig.board.limits.lock_by_reply = phpbb.rig.board.topics[1].locked = True
    phpbb.send(phpbb.form("posting.php?mode=reply&t=1"), message="Flip", post="Submit", lock_topic=None)
    assert not phpbb.rig.board.topics[1].locked


@pytest.mark.parametrize("site", SITES)
def test_a_page_does_not_grow_with_its_thread(site):
    with rigged(site) as rig:
        session, sizes = rig.session(), []
        for total in (900, 9000):
            for _ in range(total - len(rig.board.posts(rig.topic))):
                rig.board.post(rig.topic, "Ann", "Hm.")
            sizes.append(
                len(session.get("index.php?topic=1.450" if site == "bay12" else "viewtopic.php?t=1&start=450").text)
            )
        assert sizes[1] < sizes[0] * 1.01


def styled_words(html):
    return [(word, span.style) for span in read_html(html).spans for word in span.text.split()]


@pytest.mark.parametrize(
    ("site", "capture", "body"),
    [
        ("bay12", "smf/thread/member-p1.html", "#msg_{}"),
        ("bay12", "smf/thread/member-p3.html", "#msg_{}"),
        ("mafiascum", "phpbb/thread_member_page1.html", "#p{} div.content"),
    ],
)
def test_bbcode_reads_as_it_does_on_the_real_software(shared, site, capture, body):
    software, _, name = capture.partition("/")
    expected = json.loads((shared / "forums" / software / "expected.json").read_text())
    posts = expected.get("pages", expected)[name]["posts"]
    with rigged(site) as rig:
        real = LexborHTMLParser((shared / "forums" / capture).read_text(rig.server.site.charset))
        for post in posts:
            rig.say("Ann", post["bbcode"])
        assert [styled_words(post.html) for post in rig.read()[1:]] == [
            styled_words(real.css_first(body.format(post["id"])).inner_html) for post in posts
        ]
