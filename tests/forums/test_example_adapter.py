from urllib.parse import parse_qs

import httpx
import respx

from tests.rig import MONDAY
from threadmod.clock import FastClock
from threadmod.daemon.core import Daemon
from threadmod.desk import review, setup
from threadmod.desk.desk import Desk
from threadmod.files import write_private
from threadmod.store import intray

GAME = """
title = "Village"
ruleset = "mafia"
site = "elsewhere"
thread = "https://board.test/topics/7"
account = "Mod"
players = ["Ann", "Bob", "Cy"]
rules.count_only = true
under_way = { phase = "Day 1", post = 1 }
review.hammer = "auto"
"""


def test_a_plugged_in_adapter_carries_a_game(tmp_path, monkeypatch):
    write_private(tmp_path / "json_board-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: json-board\nVersion: 1\n")
    entry_point = "[threadmod.forums]\njson-board = examples.json_board:SOFTWARE\n"
    write_private(tmp_path / "json_board-1.dist-info/entry_points.txt", entry_point)
    monkeypatch.syspath_prepend(tmp_path)
    write_private(tmp_path / "sites/elsewhere.toml", 'software = "json-board"\nurl = "https://board.test/"')
    write_private(tmp_path / "games/village.toml", GAME)

    said = [(1, "Mod", "Day 1"), (2, "Ann", "<b>Vote: Cy</b>"), (3, "Bob", "<b>Vote: Cy</b>")]
    posts = [
        {"id": n, "number": n - 1, "author": author, "author_id": n, "time": MONDAY.isoformat(), "html": html}
        for n, author, html in said
    ]
    clock = FastClock(MONDAY)
    with respx.mock(base_url="https://board.test") as board:
        board.get("/me").mock(side_effect=[httpx.Response(401), httpx.Response(200, json={"id": 1, "name": "Mod"})])
        board.post("/login", data={"name": "Mod", "password": "secret"}).respond()
        board.get("/inbox").respond(json=[])
        board.get("/topics/7").respond(json={"title": "Village", "posts": posts, "last": True, "locked": False})
        reply = board.post("/topics/7").respond(text="4")
        with Desk(tmp_path, clock) as desk, Daemon(tmp_path, clock, lambda site, account: "secret") as daemon:
            setup.start(desk, tmp_path / "games/village.toml")
            daemon.tick()
            for asked in intray.open_questions(desk.db, "village"):
                review.answer(desk, asked.serial, asked.question.choices[0].value)
            daemon.tick()
        assert "The vote falls on" in parse_qs(reply.calls[0].request.content.decode())["bbcode"][0]
