"""mafiascum's newer style and its alt switcher, on the practice forum."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.practice.forum_rig import rigged
from threadmod.forums.errors import Refused, Unavailable
from threadmod.forums.model import Login
from threadmod.forums.phpbb import SOFTWARE, pages
from threadmod.practice import phpbb
from threadmod.practice.phpbb import members, threads
from threadmod.reading.markup import read_html


@pytest.fixture
def rig():
    with rigged("mafiascum") as rig:
        rig.board.limits.style = "mafScum"
        yield rig


def is_locked(rig):
    return rig.board.topics[rig.topic].locked


def test_the_login_holds_although_the_alt_switcher_has_replaced_the_logout_link(rig):
    session = rig.session()
    assert SOFTWARE.connect(session, Login("Mod", lambda: "practice")).whoami().name == "Mod"
    header = session.get("index.php").text
    assert "alt-switcher/logout-current" in header and "mode=logout" not in header


def test_a_members_website_does_not_pass_for_the_logout_link():
    link = '<a href="http://a.test/?mode=logout">Website</a>'
    assert not pages.is_logged_in(LexborHTMLParser(f'<div class="post"><dl class="postprofile">{link}</dl></div>'))
    assert pages.is_logged_in(LexborHTMLParser(f"<ul>{link}</ul>"))


@pytest.mark.parametrize("styles_are_listed", [True, False])
def test_a_style_without_the_lock_form_is_changed_for_one_that_has_it(rig, monkeypatch, styles_are_listed):
    if not styles_are_listed:
        monkeypatch.setattr(members, "STYLES", {})
    for locked in (True, False):
        rig.mod.set_locked(rig.topic, locked)
        assert is_locked(rig) == locked


def test_where_no_other_style_is_given_the_moderator_is_told_which_to_choose(rig):
    rig.board.limits.style_is_forced = True
    with pytest.raises(Refused, match=r"may not lock.*mafScum style.*Choose mafBlack"):
        rig.mod.set_locked(rig.topic, True)
    assert not is_locked(rig)
    before = rig.clock.monotonic()
    assert len(rig.read()) == 1
    assert rig.clock.monotonic() - before < 2 * rig.server.site.request_seconds  # It does not ask again.


def test_a_login_form_that_cannot_be_read_is_asked_for_in_another_style(rig, monkeypatch):
    def log_in(visit):
        return members.log_in(visit) if visit.asked_style == 7 else threads.index(visit)

    monkeypatch.setitem(phpbb.CONTROL_PANEL, "login", log_in)
    assert rig.mod.whoami().name == "Mod"
    rig.board.limits.style_is_forced = True
    with pytest.raises(Unavailable, match=r"not the login form.*mafScum style"):
        rig.connect("Ann").whoami()


@pytest.mark.parametrize("locked", [True, False])
def test_a_lock_that_the_forum_only_says_it_changed_is_an_error(rig, monkeypatch, locked):
    def undone(visit):
        answer = threads.lock(visit)
        rig.board.topics[rig.topic].locked = not locked
        return answer

    rig.board.topics[rig.topic].locked = not locked
    monkeypatch.setitem(phpbb.SCRIPTS, "lock", undone)
    with pytest.raises(Refused, match="still open" if locked else "still locked"):
        rig.mod.set_locked(rig.topic, locked)


def test_mafscum_marks_absence_in_its_own_way(rig):
    rig.board.set_away("Ann", True)
    rig.say("Ann", "Back on Monday.")
    (page,) = rig.connect(None).read_thread(rig.topic)
    assert [post.away for post in page.posts] == [False, True]


@pytest.mark.parametrize("heading", ['<a href="#p9">In #12</a>, <a>Alder</a>', "In post 12, Alder", "Alder"])
def test_the_author_of_a_quote(heading):
    cite = f'<cite><span class="quote-attribution">{heading} wrote:</span><span>Mon Mar 01, 2027</span></cite>'
    assert list(read_html(f"<blockquote><div>{cite}Hello</div></blockquote>").quoted) == ["Alder"]
