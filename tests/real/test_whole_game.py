"""A game of Mafia from sign-ups to its end on the real forum software, with every chore that the forum allows.

It runs in real time, with flood control and pacing on, so each forum takes about a quarter of an hour.
"""

import secrets
import time

import pytest

from tests.real import smf
from tests.real.moderator import Moderator
from tests.real.venues import on_phpbb, on_smf
from threadmod.forums.errors import Missing, Refused
from threadmod.forums.model import Source
from threadmod.reading.markup import read_html
from threadmod.store import accounts
from threadmod.store.database import FILE_NAME, Database


class Village:
    """Each method that is named after a stretch of the game plays it, and checks what the players see."""

    def __init__(self, venue, title, state):
        self.venue, self.title = venue, title
        self.moderator = Moderator(state, venue.site)
        self.cop, self.doctor, self.idler, self.mislynch, self.victim = venue.players
        self.goon = venue.reserve  # Once they have replaced the idler.
        self.players = venue.players | {self.goon: venue.connect(self.goon)}

    def say(self, player, text):
        post = self.players[player].post(self.venue.topic, self.title, text)
        time.sleep(self.venue.site.flood_seconds + 1)
        return post

    def vote(self, voters, target):
        return [self.say(voter, f"“Sorry” about this.\n{self.venue.vote.format(target)}") for voter in voters]

    def write(self, player, text):
        forum = self.players[player]
        forum.send_pm(forum.find_member(self.venue.moderator), f"Re: {self.title}", text)
        time.sleep(self.venue.site.flood_seconds + 1)

    def pms_of(self, player, subject=""):
        inbox = self.players[player].read_inbox((), lambda member_id, name: name == self.venue.moderator)
        ours = (pm for pm in inbox.messages if self.title in pm.subject and subject in pm.subject)
        return [read_html(pm.html).plain for pm in ours]

    def pages(self):
        return list(self.players[self.cop].read_thread(self.venue.topic))

    def posted(self):
        posts = (post for page in self.pages() for post in page.posts)
        return [read_html(post.html).plain for post in posts if post.author == self.venue.moderator]

    def dead_chat(self):
        """Who can read it."""
        topic = self.venue.connect_moderator().find_private_topic(f"{self.title}: Dead chat")

        def admits(forum):
            try:
                return bool(next(forum.read_thread(topic)).posts)
            except (Missing, Refused):
                return False

        return {name for name, forum in self.players.items() if admits(forum)}

    def set_up(self):
        venue, moderator = self.venue, self.moderator
        moderator.run("new", venue.url, "--title", self.title, "--account", venue.moderator, "--signups", "5")
        moderator.run("login", venue.site.name, venue.moderator, "--file", typed=venue.password)
        moderator.run("check")
        moderator.run("start")

    def sign_ups(self):
        self.moderator.approve_until("Sign-ups")
        self.say(self.goon, "In as a replacement.")
        for player, words in zip(
            self.venue.players, ("/in", "[b]In[/b]!", "Count me in.", "I’m in", "In."), strict=True
        ):
            self.say(player, words)
        roles = {self.cop: "Cop", self.doctor: "Doctor", self.idler: "Goon"}
        self.moderator.change("rules", roles=list(roles.values()), deal=roles, confirm_share=0.4)
        self.moderator.change("rules", hammer=True, lock_at_hammer=True, lock_at_night=True)
        self.moderator.run("rule", "end")
        assert self.moderator.approve_until("Confirmation")["living"] == list(self.venue.players)
        self.write(self.cop, "confirm")
        self.write(self.doctor, "Got it!")
        self.moderator.approve_until("Day 1")

    def a_prod_and_a_replacement(self):
        moderator = self.moderator
        (self.first_vote,) = self.vote([self.cop], self.victim)
        moderator.change("activity", prod_hours=0.01)
        (prod,) = moderator.wait_for(
            "a prod", lambda: [draft for draft in moderator.queue(kind="prod") if self.idler in draft["to"]]
        )
        moderator.run("review", "--approve", str(prod["id"]))
        moderator.wait_for("the prod to arrive", lambda: self.pms_of(self.idler, "Prod"))
        moderator.change("activity", prod_hours=48)
        moderator.wait_for("the other prods to be withdrawn", lambda: not moderator.queue(kind="prod"))
        moderator.run("rule", "replace", self.idler, self.goon)
        moderator.approve_until("Day 1")
        assert "Goon" in self.pms_of(self.goon)[0]
        assert any(f"{self.goon} replaces {self.idler}" in text for text in self.posted())

    def an_edited_vote_and_a_hammer(self):
        changed = Source(self.title, self.venue.vote.format(self.mislynch))
        self.players[self.cop].edit(self.venue.topic, self.first_vote, changed)
        self.moderator.run("rule", "count")
        self.moderator.wait_for("the count", lambda: self.moderator.queue(kind="count"))
        self.moderator.approve_until("Day 1")
        assert self.moderator.queue(subject=f"{self.cop} changed a post")
        count = [text for text in self.posted() if "Vote Count" in text][-1]
        assert f"{self.mislynch} (1): {self.cop}" in count and f"{self.victim} (1)" not in count
        self.vote([self.doctor, self.goon], self.mislynch)
        self.moderator.approve_until("Night 1")
        first = self.pages()[0]
        assert (first.locked, first.title) == (True, f"{self.title} [Night 1]")

    def night(self):
        self.write(self.cop, f"I'd like to check {self.goon} tonight.")
        self.write(self.doctor, f"[b]Protect {self.cop}[/b]")
        self.write(self.goon, f"kill {self.victim.lower()}")
        if self.venue.site.pms_per_hour:
            self.dawn_behind_the_hourly_limit()
        else:
            self.set_a_deadline()
        assert self.moderator.approve_until("Day 2")["living"] == [self.cop, self.doctor, self.goon]

    def set_a_deadline(self):
        self.moderator.run("rule", "deadline", time.strftime("%Y-%m-%d %H:%M", time.gmtime(time.time() + 75)))

    def dawn_behind_the_hourly_limit(self):
        """The Cop's result has to wait, and the day waits for it."""
        moderator, venue = self.moderator, self.venue

        def refused():
            moderator.run("review", "--approve-all")
            limited = accounts.get(db, venue.site.name, venue.moderator).next_pm_at
            return limited and moderator.status["phase"] == "Day 2"

        db = Database(moderator.state / FILE_NAME)
        with smf.hourly_limit_reached(smf.accounts()[0]):
            self.set_a_deadline()
            moderator.wait_for("the forum to refuse a PM", refused)
            moderator.run("review", "--approve-all")
            time.sleep(30)
            assert moderator.status["state"] == "not open yet"
            assert not any("is not Town" in text for text in self.pms_of(self.cop))
        accounts.change(db, venue.site.name, venue.moderator, next_pm_at=None)  # In place of waiting out the hour.
        db.close()

    def a_return_from_the_dead_chat(self):
        assert self.dead_chat() == {self.mislynch, self.victim}
        self.moderator.run("rule", "replace", self.doctor, self.mislynch)
        self.doctor = self.mislynch
        self.moderator.wait_for("the change of members", lambda: self.moderator.queue(kind="upkeep"))
        self.moderator.approve_until("Day 2")
        assert self.dead_chat() == {self.victim}

    def the_last_day(self):
        self.vote([self.cop, self.doctor], self.goon)
        if self.venue.site.private_forum:
            self.the_dead_chat_is_opened()
        assert self.moderator.approve_until("Day 2", "over")["result"] == "Town wins"

    def the_dead_chat_is_opened(self):
        """That draft carries a warning, so approving them all passes it over."""

        def offered():
            self.moderator.run("review", "--approve-all")
            return self.moderator.queue(subject="Open the Dead chat")

        (draft,) = self.moderator.wait_for("the offer to open the dead chat", offered)
        assert self.cop not in self.dead_chat()
        self.moderator.run("review", "--approve", str(draft["id"]))
        self.moderator.approve_until("Day 2", "over")
        assert self.dead_chat() == set(self.players)


@pytest.mark.parametrize("venue_for", [on_smf, on_phpbb])
def test_a_whole_game(venue_for, tmp_path):
    if venue_for is on_smf:
        smf.delete_pms(smf.accounts())  # An earlier run would leave too little of the hourly limit.
    title = f"Café {secrets.token_hex(3)}"
    game = Village(venue_for(title), title, tmp_path / "state")
    game.set_up()
    with game.moderator.daemon():
        game.sign_ups()
        game.a_prod_and_a_replacement()
        game.an_edited_vote_and_a_hammer()
        game.night()
        if game.venue.site.private_forum:
            game.a_return_from_the_dead_chat()
        game.the_last_day()

    role, *later = game.pms_of(game.cop)
    assert "Town Cop" in role and sum(f"{game.goon} is not Town" in text for text in later) == 1
    assert [name for name in game.players if game.pms_of(name, "Prod")] == [game.idler]
    opening, *_ = posted = game.posted()
    assert opening.count("Where the game stands") == 1 and opening.strip().endswith("End of the current standings.")
    assert len(posted) == len(set(posted))
    assert any(f"{game.victim} has been killed" in text for text in posted)
    assert not any("[" in text or "]" in text or "&#" in text for text in posted)
