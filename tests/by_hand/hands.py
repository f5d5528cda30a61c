"""A moderator who works the practice forum in a browser, and threadmod through its desk."""

import httpx

from threadmod.clerk.game import topic_number
from threadmod.credentials import cookie_file
from threadmod.daemon.connection import Connection
from threadmod.daemon.core import Daemon
from threadmod.desk import by_hand, giving, review
from threadmod.forums.session import Session
from threadmod.practice.stage import PASSWORD

NO_PASSWORD = ["posting", "sending-pms", "reading-pms", "locking"]
ALL = [*NO_PASSWORD, "reading-thread"]


def withhold_password(rig):
    def never(site, account):
        raise AssertionError("a password was asked for")

    rig.daemon.close()
    rig.daemon = Daemon(rig.stage.state, rig.clock, passwords=never)
    rig.daemon.db.run("PRAGMA synchronous = OFF")


def switch(rig, *steps):
    by_hand.set_steps(rig.desk, rig.game.file.path, steps)
    rig.game = rig.desk.game(rig.game.name)


def offers(rig):
    items = review.queue(rig.desk)
    return [item for item in items if isinstance(item, review.DraftItem) and item.offer and not item.offer.waits]


def post(rig, text, topic=None):
    """As one who may post in a locked topic."""
    rig.clock.sleep(20)
    return rig.board.store_post(rig.board.topics[topic or rig.game.topic], rig.board.member("Mod"), "Re", text)


def carry_out(rig, item):
    """A post in a thread that threadmod reads is left for it to recognise."""
    draft, offer, link = item.draft, item.offer, ""
    if draft.action == "post":
        topic = rig.game.topic_of(draft)
        post(rig, f"[i]The wind howls.[/i]\n\n{offer.text}\n\nGood luck!", topic.topic)
        if draft.lock is not None and "locking" in rig.game.by_hand:
            rig.board.topics[topic.topic].locked = draft.lock
        if rig.game.reads(topic):
            return rig.poll()
    elif draft.action == "pm":
        rig.board.send_pm("Mod", rig.game.roster.name(draft.slot), offer.subject, offer.text)
    elif draft.action == "topic":
        link = rig.game.link("topic", topic=rig.board.start_topic("Mod", offer.subject, offer.text, draft.members))
        assert topic_number(rig.game.site, link)
    return review.mark_sent(rig.desk, item.serial, link=link, copied=offer.at)


def send_everything(rig):
    rig.poll()
    for _ in range(60):
        if not (waiting := offers(rig)):
            return
        carry_out(rig, waiting[0])
    raise AssertionError(f"never recognised: {waiting[0].offer.text}")


def say_all_is_in(rig):
    rig.poll()
    [question] = [item for item in rig.questions if item.takes_evidence]
    review.answer(rig.desk, question.serial, "Everything is in")
    rig.poll()


def saved(rig, url):
    """The page as the moderator's own browser would save it."""
    state, site = rig.folder / "browser", rig.forum.site
    browser = Connection(state, site, "Mod", rig.clock, lambda: PASSWORD)
    browser.forum.whoami()
    browser.close()
    session = Session(site, rig.clock, cookie_file(state, site.name, "Mod"))
    with httpx.Client(cookies=session._jar, follow_redirects=True) as client:
        content = client.get(httpx.URL(site.url).join(url)).content
    session.close()
    return giving.Saved(url, content)


def thread_pages(rig, topic=None):
    topic, size = topic or rig.game.topic, rig.forum.site.posts_per_page
    url = "index.php?topic={}.{}" if rig.forum.site.software == "smf" else "viewtopic.php?t={}&start={}"
    return [saved(rig, url.format(topic, start)) for start in range(0, len(rig.board.posts(topic)), size)]


def inbox_pages(rig):
    if rig.forum.site.software == "smf":
        return [saved(rig, "index.php?action=pm")]
    listing = saved(rig, "ucp.php?i=pm&folder=inbox")
    return [listing, *(saved(rig, f"ucp.php?i=pm&mode=view&p={pm.id}") for pm in rig.inbox("Mod"))]
