"""The pages at /practice/, as a browser uses them, and the server around them."""

import socket

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.practice.forum_rig import SITES, START, rigged
from threadmod.clock import FastClock
from threadmod.errors import Problem
from threadmod.forums import software_of
from threadmod.practice.server import PracticeForum
from threadmod.sites import load_site


@pytest.fixture(params=SITES)
def rig(request):
    with rigged(request.param) as rig:
        yield rig


@pytest.fixture
def browser(rig):
    headers = {"Sec-Fetch-Mode": "navigate"}
    with httpx.Client(
        base_url=rig.server.rehearsal_url, headers=headers, follow_redirects=True, verify=False
    ) as client:
        yield client


def submit(browser, path, fields, **headers):
    token = LexborHTMLParser(browser.get(path).text).css_first("input[name=token]").attributes["value"]
    return browser.post(path, data={"token": token, **fields}, headers=headers)


def test_a_moderator_plays_any_part_without_a_password(rig, browser):
    page = submit(browser, f"topic/{rig.topic}", {"as": "Ann", "message": "Søren 林\r\nagain"})
    submit(browser, f"inbox/{rig.member('Bob').id}", {"to": "Mod", "subject": "Night 1", "message": "Kill Ann"})
    assert "Søren 林" in page.text
    assert (rig.read()[-1].author, rig.replies()) == ("Ann", ["Søren 林\nagain"])
    assert [(pm.sender, pm.html) for pm in rig.inbox().messages] == [("Bob", "Kill Ann")]
    assert "Kill Ann" in browser.get(f"inbox/{rig.member('Mod').id}").text


def test_a_refused_post_keeps_what_was_typed(rig, browser):
    rig.board.topics[rig.topic].locked = True
    assert not LexborHTMLParser(browser.get(f"topic/{rig.topic}").text).css("textarea")
    page = LexborHTMLParser(submit(browser, f"topic/{rig.topic}", {"as": "Ann", "message": "Wait!"}).text)
    assert "is locked" in page.css_first(".error").text()
    assert (page.css_first("#reply textarea").text(), rig.replies()) == ("Wait!", [])


def test_the_clock_can_be_moved_on(rig, browser):
    assert "Wed 03 Mar 2027" in submit(browser, "", {"skip": "1440"}).text
    assert rig.clock.monotonic() == 86_400


def test_the_forums_own_links_open_the_rehearsal_pages(rig, browser):
    posts = [rig.say("Ann", "Hm.") for _ in range(60)]
    links = software_of(rig.server.site).links
    page = browser.get(rig.server.site.url + links["post"].format(topic=rig.topic, post=posts[30].id))
    assert LexborHTMLParser(page.text).css_first(f"article#p{posts[30].id}")
    page = browser.get(rig.server.site.url + links["topic"].format(topic=rig.topic))
    assert page.url.path == f"/practice/topic/{rig.topic}"
    assert browser.get("topic/99").status_code == 404


def test_other_sites_can_neither_read_nor_post(rig, browser):
    path, fields = f"topic/{rig.topic}", {"as": "Ann", "message": "Forged"}
    assert browser.get(path, headers={"Host": f"elsewhere.test:{rig.server.port}"}).status_code == 421
    assert browser.post(path, data=fields).status_code == 403
    assert submit(browser, path, fields, Origin="http://elsewhere.test").status_code == 403
    assert browser.post("", data={"skip": "60", "token": "é"}).status_code == 403
    assert (rig.replies(), rig.clock.monotonic()) == ([], 0)


def test_players_text_stays_text(rig, browser):
    name = '<script>x</script>" onclick="x'
    tags = ("color", "size", "font", "url", "quote", "spoiler", "area", "abbr", "post", "list", "b")
    bbcode = f"{name} [url=javascript:x]a[/url] [img]http://a.test/{name}[/img] [url]http://a.test/{name}[/url]"
    bbcode += "".join(f"[{tag}={name}]a[/{tag}]" for tag in tags) + f'[quote author=a link="onclick="x date=5]{name}'
    member = rig.board.join(name)
    topic = rig.board.start_topic(name, name, bbcode, members=[name])
    rig.board.send_pm(name, name, name, bbcode)
    for path in ("", f"topic/{topic}", f"inbox/{member.id}"):
        page = LexborHTMLParser(browser.get(path).text)
        assert not page.css('script, [onclick], [href^="javascript"]')
        assert name in page.body.text()


def test_closing_frees_the_port_and_ends_open_connections():
    with PracticeForum(load_site("bay12"), FastClock(START)) as forum:
        with pytest.raises(Problem, match="cannot use port"):
            PracticeForum(load_site("bay12"), FastClock(START), forum.port)
        idle = socket.create_connection(("127.0.0.1", forum.port), timeout=5)
    with idle, PracticeForum(load_site("bay12"), FastClock(START), forum.port):
        assert idle.recv(1) == b""


def test_a_post_can_be_edited_and_deleted(rig, browser):
    post = rig.board.post(rig.topic, "Ann", "First thoughts")
    path = f"topic/{rig.topic}"
    submit(browser, path, {"edit": str(post.id), "message": "Second thoughts"})
    assert post.bbcode == "Second thoughts"
    submit(browser, path, {"delete": str(post.id)})
    assert post not in rig.board.posts(rig.topic)


def test_a_refused_edit_is_shown_at_its_post(rig, browser):
    first, *_ = [rig.say("Ann", "Hm.") for _ in range(60)]
    long = "x" * (rig.board.limits.post_length + 1)
    page = LexborHTMLParser(submit(browser, f"topic/{rig.topic}", {"edit": str(first.id), "message": long}).text)
    assert "over this forum's limit" in page.css_first(f"#p{first.id} details[open] .error").text()
    assert (page.css_first(f"#p{first.id} textarea").text(), page.css_first("#reply textarea").text()) == (long, "")
