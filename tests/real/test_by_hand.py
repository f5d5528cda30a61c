"""A game of Mafia on the real forum software with no password stored.

threadmod reads the thread as a guest. The moderator follows each link that review offers, and fills in that form.
"""

import json
import secrets
import time

import httpx
import pytest
import tomlkit

from tests.real import phpbb, smf
from tests.real.moderator import Moderator
from tests.real.venues import on_phpbb, on_smf
from threadmod.files import write_private
from threadmod.forums.model import Login
from threadmod.reading.markup import read_html

FLAVOUR = "[i]The wind howls through the village.[/i]"


class SmfBrowser:
    def __init__(self, venue):
        self.member = smf.browser(Login(venue.moderator, lambda: venue.password))
        self.session = self.member.session

    def fill_in(self, link, subject, text):
        def attempt():
            form = self.member.form(link.partition("?")[2])
            self.member.submit(form, {"message": text} | ({"subject": subject} if "action=pm" in link else {}), "")

        self.member.insisting(attempt)

    def address(self, link, member):
        return f"{link.partition(';u=')[0]};u={member.id}"

    def inbox_pages(self, forum):
        self.member.identify()
        return ["index.php?action=pm;sort=date;desc"]


class PhpbbBrowser:
    def __init__(self, venue):
        self.visitor = phpbb.board_from_environment().visitor(venue.moderator)
        self.session = self.visitor.session

    def fill_in(self, link, subject, text):
        fields = {"message": text, "post": "Submit"} | ({"subject": subject} if "ucp.php" in link else {})
        self.visitor._submit(link, "form#postform", fields)

    def address(self, link, member):
        return f"{link.partition('&u=')[0]}&u={member.id}"

    def inbox_pages(self, forum):
        newest = self.visitor.forum.read_inbox((), lambda *_: False).messages[-2:]
        return ["ucp.php?i=pm&folder=inbox", *(f"ucp.php?i=pm&mode=view&p={pm.id}" for pm in newest)]


class Village:
    def __init__(self, venue, browser, title, folder):
        self.venue, self.browser, self.title, self.folder = venue, browser, title, folder
        self.moderator = Moderator(folder / "state", venue.site)
        self.by_hand = venue.connect_moderator()  # For locks and names, which are a click or two in a browser.

    def pause(self):
        time.sleep(self.venue.site.flood_seconds + 1)

    def vote(self, voters, target):
        for voter in voters:
            self.venue.players[voter].post(self.venue.topic, self.title, self.venue.vote.format(target))
            self.pause()

    def write(self, player, text):
        forum = self.venue.players[player]
        forum.send_pm(forum.find_member(self.venue.moderator), f"Re: {self.title}", text)
        self.pause()

    def save(self, *urls):
        paths = [self.folder / f"page-{number}.html" for number in range(len(urls))]
        session = self.browser.session
        with httpx.Client(cookies=session._jar, headers=session._client.headers, trust_env=False) as client:
            for url, path in zip(urls, paths, strict=True):
                path.write_bytes(client.get(httpx.URL(self.venue.site.url).join(url)).content)
        return [str(path) for path in paths]

    def send(self, draft):
        """A post is left for threadmod to recognise."""
        offer = draft["by_hand"]
        link, text = offer["link"], self.moderator.run("review", "--copy", str(draft["id"]))
        is_post = draft["to"] == "in the thread"
        if draft["to"].startswith("to ") and "u=" not in link:
            link = self.browser.address(link, self.by_hand.find_member(draft["to"].removeprefix("to ")))
        if is_post:
            self.by_hand.set_locked(self.venue.topic, False)
        self.browser.fill_in(link, draft["subject"], f"{FLAVOUR}\n\n{text}" if is_post else text)
        if "Then lock it" in offer["todo"]:
            self.by_hand.set_locked(self.venue.topic, True)
        self.pause()
        if is_post and "reading-thread" not in self.moderator.status["by_hand"]:
            self.moderator.wait_for(
                "the post to be recognised", lambda: not self.moderator.queue(id=draft["id"], type="draft")
            )
        else:
            self.moderator.run("review", "--sent", str(draft["id"]))

    def send_until(self, what, has_happened):
        def step():
            while ready := [each for each in self.moderator.queue(type="draft") if not each["by_hand"]["waits"]]:
                self.send(ready[0])
            return has_happened(self.moderator.status)

        self.moderator.wait_for(what, step)

    def send_until_open(self, phase):
        self.send_until(phase, lambda game: (game["phase"], game["state"]) == (phase, "open"))

    def say_all_is_in(self):
        self.send_until("the question", lambda game: "everything is in" in (game["waits_for"] or ""))
        (question,) = self.moderator.queue(type="question", holds=True)
        self.moderator.run("review", "--answer", str(question["id"]), "Everything is in")

    def posts(self):
        return [post for page in self.by_hand.read_thread(self.venue.topic) for post in page.posts]


@pytest.mark.parametrize(("venue_for", "browser_for"), [(on_smf, SmfBrowser), (on_phpbb, PhpbbBrowser)])
def test_a_whole_game_with_no_password(venue_for, browser_for, tmp_path):
    if venue_for is on_smf:
        smf.delete_pms(smf.accounts())  # An earlier run would leave too little of the hourly limit.
    title = f"Café [{secrets.token_hex(3)}]"
    venue = venue_for(title)
    game = Village(venue, browser_for(venue), title, tmp_path)
    moderator, (cop, doctor, goon, mislynch, victim) = game.moderator, venue.players
    roles = {cop: "Cop", doctor: "Doctor", goon: "Goon"}
    settings = {"title": title, "ruleset": "mafia", "site": venue.site.name, "thread": venue.topic}
    settings |= {"account": venue.moderator, "players": list(venue.players), "private_topics": {"create": False}}
    rules = {"roles": list(roles.values()), "deal": roles, "confirm_hours": 0}
    settings |= {"counts": {"new_page": False}, "rules": rules | {"lock_at_hammer": True, "lock_at_night": True}}
    write_private(moderator.state / "games/village.toml", tomlkit.dumps(settings))
    moderator.run("by-hand", "no-password")
    assert "No password is needed" in moderator.run("check")
    moderator.run("start")

    with moderator.daemon():
        game.send_until_open("Day 1")
        (status,) = json.loads(moderator.run("status", "--json"))
        assert f"{status['deadline'][11:16]} UTC" in read_html(game.posts()[-1].html).plain
        game.vote([cop, doctor, goon], mislynch)
        game.say_all_is_in()
        game.send_until_open("Night 1")

        game.write(cop, f"Investigate {goon}")
        game.write(goon, f"Kill {victim}")
        assert victim in moderator.run("give", "--from", goon, typed=f"Kill {victim}")
        inbox = game.save(*game.browser.inbox_pages(game.by_hand))
        report = moderator.run("give", *inbox)
        assert f"PM from {cop}" in report and f"PM from {goon}" not in report
        assert "no new PM" in moderator.run("give", *inbox)
        moderator.run("rule", "end")
        game.say_all_is_in()
        game.send_until_open("Day 2")

        moderator.run("by-hand", "reading-thread")
        game.vote([cop, doctor], goon)
        assert "2 new posts" in moderator.run("give", *game.save(venue.url))
        game.say_all_is_in()
        game.send_until("the end", lambda status: status["state"] == "over" and not status["drafts"])

    assert not (moderator.state / "credentials").exists()
    assert "Town" in moderator.status["result"]
    posted = [read_html(post.html).plain for post in game.posts()[1:] if post.author == venue.moderator]
    assert len(posted) == len(set(posted)) and all(text.strip().startswith("The wind howls") for text in posted)
    assert any(f"{victim} has been killed" in text for text in posted)
    assert not any("&#" in text or "\ufffd" in text or "is locked" in text for text in posted)
    inbox = venue.players[cop].read_inbox((), lambda member_id, name: name == venue.moderator).messages
    assert sum(f"{goon} is not Town" in read_html(pm.html).plain for pm in inbox if title in pm.subject) == 1
