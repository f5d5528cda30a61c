"""`threadmod posts` and `threadmod count`, against the practice forum and against captured pages."""

import json

import pytest
from click.testing import CliRunner

from tests.practice.forum_rig import SITES, rigged
from threadmod.cli import sources, threadmod
from threadmod.errors import Problem
from threadmod.forums import software_of


def run(*arguments):
    return CliRunner().invoke(threadmod, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(params=SITES)
def forum(request, monkeypatch, tmp_path):
    monkeypatch.setenv("THREADMOD_STATE", str(tmp_path / "state"))
    with rigged(request.param) as rig:
        monkeypatch.setattr(sources, "SystemClock", lambda: rig.clock)
        site = rig.server.site
        rig.url = site.url + software_of(site).links["topic"].format(topic=rig.topic)
        rig.site = request.param
        form = "[color=red]{}[/color]" if rig.site == "bay12" else "[vote]{}[/vote]"
        rig.board.join("Dot")
        rig.say("Ann", form.format("Dot"))
        rig.say("Bob", form.format("Dot"))
        rig.say("Mod", "Vote count\nDot (1): Ann")
        rig.say("Cy", form.format("Dot"))
        rig.say("Mod", "Dot was a Goon.\nDay 2 has begun.")
        rig.say("Ann", form.format("Bob"))
        rig.say("Bob", form.format("Zebedee"))
        yield rig


def count(forum, *options, players="Ann,Bob,Cy,Dot"):
    return run("count", forum.url, "--site", forum.site, "--players", players, *options)


def test_a_count_from_a_url(forum):
    result = count(forum, "--history", "--explain", "--activity")
    assert "[b]Dot[/b] (3):" in result.stdout
    assert ("[url=" + forum.server.site.url if forum.site == "bay12" else "[post=#") in result.stdout
    assert "#4 Cy votes Dot" in result.stdout
    assert "it comes after the hammer" in result.stdout
    assert "Ann: 2, the last #6" in result.stdout
    assert "The moderator's count in post" in result.stderr and "Your" not in result.stderr
    assert "Bob: it has no vote; threadmod has Dot (post 2)." in result.stderr


def test_any_day_as_of_any_post(forum, tmp_path):
    players = tmp_path / "players.txt"
    players.write_text("1. Ann\n2. Bob\n3. Cy\n4. Dot (lynched Day 1)\n", encoding="utf-8-sig")

    def counted(*options):
        result = json.loads(count(forum, "--json", *options, players=players).stdout)
        return result["votes"], result["hammer"], [question["post"] for question in result["questions"]]

    assert counted("--day", 1) == ({"Ann": "Dot", "Bob": "Dot", "Cy": "Dot"}, "Dot", [])
    assert counted("--day", 1, "--to", 1) == ({"Ann": "Dot"}, None, [])
    assert counted("--day", 2) == counted("--from", 5) == ({"Ann": "Bob"}, None, [7])
    assert counted("--day", 1, "--rule", "hammer=false")[1] is None
    with pytest.raises(Problem, match="Day 3 begins"):
        counted("--day", 3)


def test_saved_pages_read_like_the_url_and_overlap_harmlessly(forum, tmp_path):
    page = tmp_path / "page.html"
    page.write_bytes(forum.session().get(forum.url).text.encode(forum.server.site.charset, "xmlcharrefreplace"))
    fetched, saved = (
        json.loads(run("posts", *source, "--site", forum.site, "--json").stdout)
        for source in ([forum.url], [page, page])
    )
    assert [post["author"] for post in fetched[:3]] == ["Mod", "Ann", "Bob"]
    assert [post | {"time": ""} for post in saved] == [post | {"time": ""} for post in fetched]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.html", "--players", "Ann"], "nowhere.html: No such file"),
        (["http://forum.test/", "--players", "Ann"], "not the URL of a thread"),
        (["page.html", "--players", "players.txt"], "players.txt: no such file"),
        (["page.html", "--players", "Ann", "--rule", "tags"], "unknown key `tags`"),
    ],
)
def test_mistakes_are_named(arguments, cause):
    with pytest.raises(Problem, match=cause):
        run("count", "--site", "bay12", *arguments)


def test_captured_pages_link_to_their_own_topic_and_a_missing_page_is_noticed(shared):
    pages = [shared / f"forums/smf/thread/member-p{number}.html" for number in (3, 1)]
    authors = {post["author"] for post in json.loads(run("posts", *pages, "--site", "bay12", "--json").stdout)}
    result = run("count", *pages, "--site", "bay12", "--players", ";".join(sorted(authors)))
    assert "index.php?topic=2.msg" in result.stdout
    assert "Posts 15 to 29 are missing" in result.stderr


def test_a_living_player_with_no_post_is_pointed_out(forum):
    assert "Counted as alive, with no post here: Dot." in count(forum).stderr


def test_the_edited_copy_of_a_post_wins_in_either_order(shared):
    pages = [shared / "forums/phpbb" / name for name in ("thread_edited_last_post.html", "thread_guest_page3.html")]
    one, other = (run("posts", *each, "--site", "mafiascum", "--json") for each in (pages, pages[::-1]))
    edited = [[post for post in json.loads(result.stdout) if post["edited"]] for result in (one, other)]
    assert edited[0] and edited[0] == edited[1]
    assert "The one marked as edited is used" in one.stderr
