"""`count URL`, `new URL` and `new --queue` on the real forum software, for a game that threadmod did not run."""

import json
import re
import tomllib
from functools import cache

import pytest

from tests.reading.threads import THREADS
from tests.real import phpbb, smf
from tests.real.moderator import Moderator
from tests.real.venues import on_phpbb, on_smf
from threadmod.forums import software_of
from threadmod.forums.model import Source

PARTS = ("Mod", "Ann", "Bob", "Cy", "Dorothea", "7hatwolf", "Flo", "Gus", "Hazel", "Ivo")
CHATTER = [(0, part, f"Still reading, {number}.") for number in range(4) for part in PARTS[1:6]]


class Table:
    """The forum's ten accounts, each in a part of a scripted thread."""

    def __init__(self, venue, accounts):
        self.venue, self.cast, self.connect = venue, dict(zip(PARTS, accounts, strict=True)), cache(venue.connect)

    def recast(self, text):
        return re.sub(rf"\b(?:{'|'.join(PARTS)})\b", lambda part: self.cast[part[0]], text)

    def say(self, part, text, topic=None):
        return self.connect(self.cast[part]).post(topic or self.venue.topic, "Re: Quarry", self.recast(text))

    def play(self):
        venue, script = self.venue, THREADS[self.venue.site.name]
        (_, _, opening), *replies = script[:11] + CHATTER + script[11:]
        host = self.connect(venue.moderator)
        first = next(host.read_thread(venue.topic)).posts[0]
        host.edit(venue.topic, first.id, Source("Quarry Mafia - Day 2", self.recast(opening)))
        self.ids = {text: self.say(part, text) for _, part, text in replies}


@pytest.fixture(scope="module", params=[on_smf, on_phpbb])
def table(request):
    venue = request.param("Quarry Mafia")
    if request.param is on_smf:
        table = Table(venue, [login.account for login in smf.accounts()])
    else:
        table = Table(venue, phpbb.board_from_environment().accounts)
    table.play()
    return table


def link_of(venue, topic, post):
    return venue.site.url + software_of(venue.site).links["post"].format(topic=topic, post=post)


def written(moderator):
    return tomllib.loads((moderator.state / "games/quarry-mafia.toml").read_text())


def test_a_url_is_counted_and_then_counted_again(table, tmp_path):
    moderator, cast, venue = Moderator(tmp_path, table.venue.site), table.cast, table.venue
    first = json.loads(moderator.run("count", venue.url, "--json"))
    living = [player["accounts"][0] for player in first["players"] if player["alive"]]
    assert living == [cast[part] for part in ("Ann", "Dorothea", "7hatwolf", "Hazel", "Gus")]
    assert (first["votes"][cast["Ann"]], first["votes"][cast["Hazel"]]) == (cast["Hazel"], cast["Ann"])

    vote = table.say("Gus", venue.vote.format("Dorothea"))
    second = json.loads(moderator.run("count", venue.url, "--json"))
    assert second["votes"] == first["votes"] | {cast["Gus"]: cast["Dorothea"]}
    assert second == json.loads(moderator.run("count", link_of(venue, venue.topic, vote), "--json", "--fresh"))


def test_a_game_under_way_is_taken_over(table, tmp_path):
    moderator, cast, venue = Moderator(tmp_path, table.venue.site), table.cast, table.venue
    moderator.run("new", venue.url, "--count-only")
    game = written(moderator)
    (dawn,) = (post for text, post in table.ids.items() if re.search("Day (Two has started|2[.]$)", text))
    assert game["account"] == venue.moderator and [cast["Hazel"], cast["Flo"]] in game["players"]
    assert game["under_way"] == {"phase": "Day 2", "post": dawn, "dead": [cast["Bob"], cast["Cy"]]}

    moderator.run("login", venue.site.name, venue.moderator, "--file", typed=venue.password)
    for command in (["check"], ["start"], ["run", "--once"]):
        moderator.run(*command)
    assert table.recast("Ann, Dorothea") in moderator.run("status")


def test_the_list_is_taken_from_a_queue_post(table, tmp_path):
    moderator, venue = Moderator(tmp_path, table.venue.site), table.venue
    queue = (on_smf if venue.site.software == "smf" else on_phpbb)("The queue").topic
    post = table.say("Ivo", "Ivo's game:\n1. Flo\n2. Gus\n3. Hazel\n\nMod's game:\n1) Ann\n2) Bob\n3) Cy", queue)
    link = link_of(venue, queue, post)
    moderator.run("new", venue.url, "--title", "Quarry Mafia", "--account", venue.moderator, "--queue", link)
    assert written(moderator)["players"] == [table.cast[part] for part in ("Ann", "Bob", "Cy")]
