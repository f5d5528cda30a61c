"""A game of Mafia from `threadmod new` to its end on the real forum software, with the daemon as a process.

It runs in real time, with flood control and pacing on, so each forum takes about ten minutes.
"""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import tomlkit

from tests.real.venues import on_phpbb, on_smf, write_profile
from threadmod.reading.markup import read_html


class Moderator:
    def __init__(self, state, site):
        self.state = state
        self.environment = os.environ | {
            "THREADMOD_STATE": str(state),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        write_profile(state, site)

    def run(self, *words, typed=""):
        command = [sys.executable, "-m", "threadmod", *words]
        done = subprocess.run(command, input=typed, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextmanager
    def daemon(self):
        with subprocess.Popen([sys.executable, "-m", "threadmod", "run"], env=self.environment) as process:
            try:
                yield
            finally:
                process.send_signal(signal.SIGTERM)
        assert process.returncode == 0

    def approve_until(self, phase, state="open"):
        for _ in range(120):
            self.run("review", "--approve-all")
            (game,) = json.loads(self.run("status", "--json"))
            if (game["phase"], game["state"], game["approved"], game["drafts"]) == (phase, state, 0, 0):
                return game
            time.sleep(4)
        pytest.fail(f"never reached {phase}:\n{self.run('status')}{self.run('review', '--list')}")


@pytest.mark.parametrize("venue_for", [on_smf, on_phpbb])
def test_a_whole_game(venue_for, tmp_path):
    title = f"Village {secrets.token_hex(3)}"
    venue = venue_for(title)
    cop, doctor, goon, mislynch, victim = venue.players
    moderator = Moderator(tmp_path / "state", venue.site)
    inbox_of_moderator = venue.players[cop].find_member(venue.moderator)

    def vote(voters, target):
        for voter in voters:
            venue.players[voter].post(venue.topic, title, f"Sorry about this.\n{venue.vote.format(target)}")
            time.sleep(venue.site.flood_seconds + 1)

    def write(player, text):
        venue.players[player].send_pm(inbox_of_moderator, f"Re: {title}", text)
        time.sleep(venue.site.flood_seconds + 1)

    def pms_of(player):
        inbox = venue.players[player].read_inbox((), lambda member_id, name: name == venue.moderator)
        return [read_html(pm.html).plain for pm in inbox.messages if title in pm.subject]

    moderator.run(
        "new", venue.url, "--title", title, "--account", venue.moderator, "--players", ",".join(venue.players)
    )
    (path,) = (moderator.state / "games").glob("*.toml")
    game_file = tomlkit.parse(path.read_text())
    roles = {cop: "Cop", doctor: "Doctor", goon: "Goon"}
    game_file["rules"].update(roles=list(roles.values()), deal=roles, confirm_share=0.4, lock_at_hammer=True)
    path.write_text(tomlkit.dumps(game_file))
    moderator.run("login", venue.site.name, venue.moderator, "--file", typed=venue.password)
    moderator.run("check")
    moderator.run("start")

    with moderator.daemon():
        moderator.approve_until("Confirmation")
        write(cop, "confirm")
        write(doctor, "Got it!")
        moderator.approve_until("Day 1")
        vote([cop, doctor, goon], mislynch)
        moderator.approve_until("Night 1")
        write(cop, f"I'd like to check {goon} tonight.")
        write(doctor, f"[b]Protect {cop}[/b]")
        write(goon, f"kill {victim.lower()}")
        moderator.run("rule", "deadline", time.strftime("%Y-%m-%d %H:%M", time.gmtime(time.time() + 120)))
        assert moderator.approve_until("Day 2")["living"] == [cop, doctor, goon]
        vote([cop, doctor], goon)
        assert moderator.approve_until("Day 2", "over")["result"] == "Town wins"

    role, receipt, result, *_ = pms_of(cop)
    assert "Town Cop" in role and f"Investigate: {goon}" in receipt and f"{goon} is not Town" in result
    pages = venue.players[cop].read_thread(venue.topic)
    posted = [read_html(post.html).plain for page in pages for post in page.posts if post.author == venue.moderator]
    assert len(posted) == len(set(posted))
    assert any(f"{victim} has been killed" in text for text in posted)
    assert not any("[" in text or "&#" in text for text in posted)
