"""`threadmod rehearse`, a step at a time."""

from contextlib import ExitStack

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.practice.test_forum_rehearsal import submit
from tests.rig import MONDAY
from threadmod.clock import FastClock
from threadmod.desk.history import secrets_of
from threadmod.gamefile import load_game_file
from threadmod.practice.rehearsed_game import RehearsedGame
from threadmod.practice.stage import Stage
from threadmod.sites import load_site
from threadmod.store import intray

GAME = """
title = "Mill"
ruleset = "mafia"
site = "bay12"
thread = 5
account = "Mod"
time_zone = "America/Chicago"
players = ["Ann", "Bob", "Cy", "Dee", "Eve"]
review = {default = "auto"}
rules = {confirm_hours = 0, deal = {Cy = "Goon"}}
"""


class Rehearsing:
    def __init__(self, folder, stack, text=GAME):
        self.path, clock = folder / "mill.toml", FastClock(MONDAY)
        self.path.write_text(text)
        self.stage = stack.enter_context(Stage(folder / "state", load_site("bay12"), clock, skip=clock.sleep))
        daemon = stack.enter_context(self.stage.daemon())
        for db in (daemon.db, self.stage.desk.db):
            db.run("PRAGMA synchronous = OFF")
        self.step = RehearsedGame(self.stage, daemon, load_game_file(self.path)).step
        url = self.stage.forum.rehearsal_url
        self.browser = stack.enter_context(httpx.Client(base_url=url, follow_redirects=True, verify=False))
        self.step()

    @property
    def game(self):
        return self.stage.desk.game()

    def press(self, path="", **fields):
        page = submit(self.browser, path or f"topic/{self.game.topic}", fields)
        self.step()
        return LexborHTMLParser(page.text)


@pytest.fixture
def rehearsing(tmp_path):
    with ExitStack() as stack:
        yield Rehearsing(tmp_path, stack)


def chosen(page):
    return page.css_first("option[selected]").text()


@pytest.mark.long
def test_edits_and_deletions_are_read_at_once_and_the_player_stays_the_same(rehearsing):
    def wagons():
        return [line for line in secrets_of(rehearsing.game) if "(Bob)" in line]

    assert chosen(rehearsing.press(skip="10")) == "Ann"
    rehearsing.press(message="[color=red]Dee[/color]", **{"as": "Bob"})
    post = str(max(rehearsing.stage.board.posts_by_id))
    assert wagons() == ["Dee: 1 of 3 (Bob)"]
    assert chosen(rehearsing.press(edit=post, message="[color=red]Eve[/color]")) == "Bob"
    assert wagons() == ["Eve: 1 of 3 (Bob)"]
    rehearsing.press(delete=post)
    assert wagons() == []
    assert chosen(rehearsing.press(skip="10")) == "Bob"
    inbox = f"inbox/{rehearsing.stage.board.send_pm('Ann', 'Bob', 'Hello', 'Hello').reader.id}"
    assert chosen(rehearsing.press(inbox, skip="10")) == "Mod"


@pytest.mark.long
def test_the_deadline_is_skipped_to_once_in_the_games_own_zone(rehearsing):
    due = rehearsing.game.phase.due.astimezone(rehearsing.game.file.calendar.zone)
    assert "To the deadline of Day 1" in rehearsing.press(skip="10").text()
    assert rehearsing.press(skip="Day 1").css_first("time").text() == f"{due:%a %d %b %Y, %H:%M} CST"
    rehearsing.press(skip="Day 1")
    assert rehearsing.game.phase.plan.name == "Night 1"


@pytest.mark.long
def test_a_change_to_the_game_file_is_taken_up_or_refused_as_in_a_real_game(rehearsing):
    def save(text):
        rehearsing.path.write_text(text)
        return rehearsing.step(), [note.text for note in intray.open_notes(rehearsing.stage.desk.db, "mill")]

    news, [note] = save(GAME + "titel = 3")
    assert "titel" in news and "titel" in note
    news, [note] = save(GAME.replace("Eve", "Fay"))
    assert "cannot be made" in news and "players: this cannot change" in note
    assert save(GAME.replace("Mill", "Pond")) == ("mill.toml has changed, and the rehearsal has taken that up.", [])
    assert (rehearsing.game.settings.title, rehearsing.step()) == ("Pond", "")


def test_a_game_with_a_typed_position_is_rehearsed_from_there(tmp_path):
    (tmp_path / "now.toml").write_text('players.Eve.fate = "eliminated Day 1"')
    text = GAME.partition("rules =")[0] + (
        'under_way = {phase = "Day 2", post = 8412345, dead = ["Eve"], deadline = 2020-01-01T00:00:00}\n'
        '[rules]\nposition = "now.toml"\n'
        'deal = {Ann = "Cop", Bob = "Townie", Cy = "Goon", Dee = "Townie", Eve = "Townie"}'
    )
    with ExitStack() as stack:
        rehearsing = Rehearsing(tmp_path, stack, text)
        rehearsing.press(message="[color=red]Dee[/color]", **{"as": "Bob"})
        assert (rehearsing.game.phase.plan.name, rehearsing.game.phase.due > MONDAY) == ("Day 2", True)
        assert any("(Bob)" in line for line in secrets_of(rehearsing.game))
