"""`count URL` and `new URL` with nothing else to go on, against the practice forum."""

import json
import re
import sys
import tomllib

import pytest

from tests.reading.threads import THREADS, play
from threadmod.cli import sources
from threadmod.clock import SkippingClock
from threadmod.forums import software_of
from threadmod.practice.stage import Stage
from threadmod.sites import load_site


@pytest.fixture(params=["bay12", pytest.param("mafiascum", marks=pytest.mark.long)])
def forum(request, state, monkeypatch):
    clock = SkippingClock(state)
    clock.sleep(0)
    monkeypatch.setattr(sources, "SystemClock", lambda: clock)
    with Stage(state, load_site(request.param), clock) as stage:
        site = stage.forum.site
        stage.script, stage.is_bay12 = THREADS[request.param], request.param == "bay12"
        stage.link = lambda kind, **ids: site.url + software_of(site).links[kind].format(**ids)
        stage.play = lambda script, topic=None: play(stage.board, clock, script, topic)
        stage.vote = ("[color=red]{}[/color]" if stage.is_bay12 else "[vote]{}[/vote]").format
        stage.topic = stage.play(stage.script)
        stage.url = stage.link("topic", topic=stage.topic)
        yield stage


def counted(threadmod, *arguments):
    return json.loads(threadmod("count", *arguments, "--json").out)


def requests_made(forum, act):
    before = forum.forum.requests
    return act(), forum.forum.requests - before


def test_the_current_day_is_counted_and_its_grounds_are_given(threadmod, forum):
    result = threadmod("count", forum.url)
    assert "With 5 alive" in result.out and "Gus" in result.out.split("Not voting")[1]
    assert "Day 2 is taken to be posts 17 to 22." in result.err
    assert "5 alive, of 7 players taken from post 0: Ann, Dorothea, 7hatwolf, Hazel, Gus." in result.err
    assert f"Dead: Bob (post 15), Cy (post {17 if forum.is_bay12 else 16})." in result.err
    assert re.search(r"Replaced: Flo by Hazel \(post 1[23]\)", result.err)
    assert "Taken as" not in result.err
    assert ("There is no hammer" if forum.is_bay12 else "A majority ends the day") in result.err


@pytest.mark.long
@pytest.mark.parametrize("forum", ["mafiascum"], indirect=True)
def test_the_link_of_a_post_stands_for_its_thread(threadmod, forum):
    link = forum.link("post", post=forum.board.posts(forum.topic)[3].id)
    assert "t=" not in link and counted(threadmod, link) == counted(threadmod, forum.url)
    assert "Has that post been deleted?" in threadmod("count", forum.link("post", post=999_999), ok=False).err


def test_an_earlier_day_and_each_flag_overrides(threadmod, forum):
    first = counted(threadmod, forum.url, "--day", 1)
    assert [voter for voter, target in first["votes"].items() if target == "Bob"] == ["Ann", "Cy", "Dorothea", "Hazel"]
    assert first["hammer"] == (None if forum.is_bay12 else "Bob")
    assert counted(threadmod, forum.url, "--day", 1, "--rule", "hammer")["hammer"] == "Bob"
    assert counted(threadmod, forum.url, "--to", 10)["votes"]["Flo"] == "Ann"
    assert list(counted(threadmod, forum.url, "--from", 20)["votes"]) == ["Dorothea", "7hatwolf"]
    assert counted(threadmod, forum.url, "--players", "Ann,Dorothea,Hazel")["hammer"] == (
        None if forum.is_bay12 else "Hazel"
    )
    everyone = threadmod("count", forum.url, "--players", "Ann,Bob,Cy,Dorothea,7hatwolf,Flo,Gus")
    assert "The thread has reached Day 2." in everyone.err


@pytest.mark.long
def test_a_saved_page_tells_its_own_site(threadmod, forum, tmp_path):
    with sources.closing(sources.Session(forum.forum.site, sources.SystemClock())) as session:
        (tmp_path / "page.html").write_text(session.get(forum.url).text, encoding="utf-8-sig")
    assert counted(threadmod, tmp_path / "page.html", "--day", 1, "--state", tmp_path)["votes"]["Ann"] == "Bob"


def test_a_saved_page_from_the_middle_of_a_day_says_that_more_is_missing(threadmod, shared):
    pages = [shared / f"forums/phpbb/thread_guest_page{number}.html" for number in (1, 2, 3)]
    assert "The pages given begin at post 50" in threadmod("count", pages[-1]).err
    assert "The pages given" not in threadmod("count", *pages).err


def test_a_second_count_fetches_only_what_is_new_and_fresh_sees_an_edit(threadmod, forum):
    counted(threadmod, forum.url)
    forum.play([(1, "Gus", forum.vote("Dorothea"))], forum.topic)
    forum.board.edit(forum.board.posts(forum.topic)[6].id, "Never mind.")
    result, requests = requests_made(forum, lambda: counted(threadmod, forum.url))
    assert (result["votes"]["Gus"], requests) == ("Dorothea", 1)
    voters = [
        [vote["post"] for vote in counted(threadmod, forum.url, "--day", 1, *flag)["history"]]
        for flag in ([], ["--fresh"])
    ]
    assert set(voters[0]) - set(voters[1]) == {6}


@pytest.mark.long
def test_a_deletion_or_a_damaged_copy_makes_it_read_again(threadmod, forum, state):
    counted(threadmod, forum.url)
    forum.board.delete(forum.board.posts(forum.topic)[18].id)
    forum.play([(1, "Gus", "Hello.")], forum.topic)
    assert "Ann" not in counted(threadmod, forum.url)["votes"]
    next((state / "threads").glob("*.json")).write_text("{")
    assert counted(threadmod, forum.url)["votes"]["Hazel"] == "Ann"


@pytest.mark.parametrize("forum", ["bay12"], indirect=True)
def test_the_pages_between_are_not_read(threadmod, forum):
    early = forum.play([*forum.script[:11], *[(0, "Ann", "Hm.")] * 90, *forum.script[11:]])
    today, requests = requests_made(forum, lambda: counted(threadmod, forum.link("topic", topic=early)))
    assert requests <= 4 and today["votes"] == counted(threadmod, forum.url)["votes"] and not today["questions"]
    assert sum(player["alive"] for player in today["players"]) == 5


def test_the_page_to_share_keeps_players_words_as_text(threadmod, forum, tmp_path):
    name = "<i>Jo&"
    forum.play([(1, "Mod", f"{name} replaces Gus."), (1, name, forum.vote("Dorothea"))], forum.topic)
    assert re.search(r"A page to share: \S+day-2.html", threadmod("count", forum.url).err)
    threadmod("count", forum.url, "--page", tmp_path / "day.html")
    page = (tmp_path / "day.html").read_text()
    assert name not in page and "&lt;i&gt;Jo&amp;" in page
    assert (
        page.count("<svg") == 3
        and forum.link("post", topic=forum.topic, post=forum.board.posts(forum.topic)[-1].id) in page
    )


def test_a_post_nested_past_the_limit_is_named(threadmod, forum, tmp_path):
    with sources.closing(sources.Session(forum.forum.site, sources.SystemClock())) as session:
        html = session.get(forum.url).text.replace("Reading.", "<span>" * 600 + "deep" + "</span>" * 600)
    (tmp_path / "page.html").write_text(html, encoding="utf-8-sig")
    remarks = counted(threadmod, tmp_path / "page.html", "--day", 1)["remarks"]
    assert any(re.match(r"Post (9|11), by 7hatwolf, .* nested too deeply", remark) for remark in remarks)


def written(state):
    return tomllib.loads((state / "games/quarry-mafia.toml").read_text())


def test_new_fills_in_a_game_under_way_that_then_runs(threadmod, forum, state):
    threadmod("new", forum.url, "--count-only")
    game = written(state)
    assert (game["title"], game["account"]) == ("Quarry Mafia", "Mod")
    assert game["players"] == ["Ann", "Bob", "Cy", "Dorothea", "7hatwolf", ["Hazel", "Flo"], "Gus"]
    assert game["under_way"] == {"phase": "Day 2", "post": forum.board.posts(forum.topic)[17].id, "dead": ["Bob", "Cy"]}
    assert game["rules"]["hammer"] is not forum.is_bay12
    forum.board.join("Gus")
    threadmod("login", game["site"], "Mod", "--file", typed="practice\n")
    threadmod("start")
    threadmod("run", "--once")
    assert "Ann, Dorothea" in threadmod("status").out


@pytest.mark.parametrize("forum", ["mafiascum"], indirect=True)
def test_new_offers_each_part_in_a_terminal_and_knows_the_night(threadmod, forum, state, monkeypatch):
    monkeypatch.setattr("io.StringIO", type("Terminal", (sys.modules["io"].StringIO,), {"isatty": lambda self: True}))
    night = forum.play(forum.script[:16])
    threadmod("new", forum.link("topic", topic=night), typed="\n\ny\n\n\nbob, Gus\n")
    assert written(state)["under_way"] == {
        "phase": "Night 1",
        "post": forum.board.posts(night)[15].id,
        "dead": ["Bob", "Gus"],
    }


@pytest.mark.parametrize("forum", ["bay12"], indirect=True)
@pytest.mark.parametrize(
    ("flags", "typed"),
    [(["--players", "Ann,Bob,Cy"], ""), ([], "Ann\nBob\nCy\n"), (["--signups", 9], ""), (["--ruleset", "heroes"], "")],
)
def test_new_makes_no_request_when_it_needs_none(threadmod, forum, flags, typed):
    typed = f"Quarry Mafia\nMod\n{typed}"
    assert requests_made(forum, lambda: threadmod("new", forum.url, *flags, typed=typed))[1] == 0


@pytest.mark.parametrize("forum", ["bay12"], indirect=True)
def test_a_game_with_sign_ups_is_checked_before_anybody_has_joined(threadmod, forum):
    threadmod("new", forum.url, "--title", "Quarry Mafia", "--account", "Mod", "--signups", 9)
    checked = threadmod("check", "--offline").out
    assert "Goon" in checked and "is sound" in checked


def test_new_takes_the_opening_posts_list_before_any_player_has_posted(threadmod, forum, state):
    fresh = forum.play([(0, "Mod", "Welcome!\n\n[b]Players[/b]\n1. Ann\n2. Zoë\n3. Cy\n\nRoles follow.")])
    assert "Ann, Zoë, Cy" in threadmod("new", forum.link("topic", topic=fresh)).out
    assert (written(state)["account"], written(state)["players"]) == ("Mod", ["Ann", "Zoë", "Cy"])


@pytest.mark.long
@pytest.mark.parametrize("forum", ["bay12"], indirect=True)
def test_new_tells_the_players_from_numbered_rules(threadmod, forum, state):
    rules = "Rules:\n1. Vote in red.\n2. No editing\n3. Have fun!"
    only_rules = forum.play([(0, "Mod", rules)])
    assert "does not show who is playing" in threadmod("new", forum.link("topic", topic=only_rules), ok=False).err
    both = forum.play([(0, "Mod", rules), (0, "Mod", "Player list (3/3):\n1. Ann\n2. Bob\n3. Cy")])
    threadmod("new", forum.link("topic", topic=both))
    assert written(state)["players"] == ["Ann", "Bob", "Cy"]


def test_new_takes_its_own_list_from_a_queue_post(threadmod, forum, state):
    lists = "Two have filled.\n\nIvo's game:\n1. Flo\n2. Gus\n3. Hazel\n\nMod's game:\n1) Ann\n2) Zoë\n3) Cy\nEnjoy!"
    queue = forum.play([(0, "Ivo", "The queue."), (1, "Ann", "/in"), (1, "Ivo", lists)])
    links = [forum.link("post", topic=queue, post=post.id) for post in forum.board.posts(queue)]
    flags = ["new", forum.url, "--title", "Quarry Mafia", "--account", "Mod", "--queue"]
    assert "holds no player list" in threadmod(*flags, links[1], ok=False).err
    threadmod(*flags, links[2])
    assert written(state)["players"] == ["Ann", "Zoë", "Cy"]


def bare_link(forum, post):
    return forum.forum.site.url + (f"index.php?msg={post}" if forum.is_bay12 else f"viewtopic.php?p={post}#p{post}")


def test_new_finds_the_thread_of_a_bare_link_to_a_post(threadmod, forum, state):
    threadmod("new", bare_link(forum, forum.board.posts(forum.topic)[3].id), "--count-only")
    assert (written(state)["thread"], written(state)["title"]) == (forum.url, "Quarry Mafia")


def test_new_says_which_link_to_give_if_it_cannot_or_may_not_follow_one(threadmod, forum):
    wanted = f"Copy the link of the thread's title, like {forum.link('topic', topic=123)}"
    assert f"Has that post been deleted? {wanted}" in threadmod("new", bare_link(forum, 999_999), ok=False).err
    link = bare_link(forum, forum.board.posts(forum.topic)[3].id)
    refused, requests = requests_made(forum, lambda: threadmod("new", link, "--by-hand", "all", ok=False))
    assert wanted in refused.err and requests == 0
