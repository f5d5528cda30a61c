"""Replying, editing and locking, and mafiascum's private topics."""

from collections.abc import Callable, Collection
from urllib.parse import urljoin

from threadmod.forums.errors import NewPosts, Refused, ReplyLost, Unavailable
from threadmod.forums.html import Form, attribute, text_of
from threadmod.forums.model import Member, Source
from threadmod.forums.phpbb import pages, refusals, styles, threads
from threadmod.forums.phpbb.browser import Browser, Fields, Redirect, View, unconfirmed
from threadmod.forums.phpbb.text import new_text_fields, stored_subject, text_fields

PRIVATE_LABEL = "PRIVATE TOPIC: "
MEMBERS = "pt_users[]"
LIST_PAGES = 10  # A topic that was just started is near the top of its forum.


def reply(browser: Browser, topic: int, subject: str, bbcode: str, after: int | None) -> int:
    """The form's ticked boxes go back with it: without `lock_topic`, a reply can unlock the topic."""

    def attempt() -> int:
        browser.wait_out_flood()
        form = _posting_form(browser, f"mode=reply&t={topic}")
        # The forum checks this again as it stores the post, but only where "post review" is turned on.
        if after is not None and form.get("topic_cur_post_id") != str(after):
            raise NewPosts("the thread has changed since it was read")
        fields = new_text_fields(subject or form.get("subject") or "", bbcode)
        fields["topic_cur_post_id"] = None if after is None else str(after)
        answer = browser.publish(form.action, form.filled(fields))
        if after is not None and isinstance(answer, View) and answer.page.css_first("form#postform"):
            raise NewPosts("the thread changed while the post was being sent")
        return _stored(answer, "p")

    return browser.with_fresh_forms(attempt)


def source(browser: Browser, post: int) -> Source:
    return _source_in(_posting_form(browser, f"mode=edit&p={post}"))


def edit(browser: Browser, topic: int, post: int, new: Source) -> None:
    opening = threads.first_post(browser, topic)
    sets_privacy = opening.title.startswith(PRIVATE_LABEL) and opening.posts[0].id == post

    def fill(form: Form) -> Fields:
        if sets_privacy:
            _require_private(form)
        return form.filled(text_fields(new.subject, new.bbcode))

    _save(browser, post, fill)


def set_locked(browser: Browser, topic: int, locked: bool) -> None:
    """The thread is read again afterwards, since posts will tell the players that it is locked, or open."""
    action = "lock" if locked else "unlock"

    def look() -> View:
        thread = browser.read_as_member(threads.thread_url(topic, size=1))
        threads.read_page(thread.page)  # Any other page proves nothing.
        return thread

    def attempt() -> None:
        thread = look()
        if threads.shows_locked(thread.page) == locked:
            return
        form = _ask_to(browser, thread, action).form("form#confirm", f"the question whether to {action}")
        answer = browser.submit(form.action, form.filled({"confirm": "Yes"}))
        try:
            shown = threads.shows_locked(look().page)
        except Unavailable as fault:
            raise ReplyLost(f"could not see whether the topic was {action}ed: {fault}") from None
        if shown is None:
            if isinstance(answer, Redirect) or f"has been {action}ed" not in refusals.notice_on(answer.page):
                raise unconfirmed(answer)
        elif shown != locked:
            raise Refused(f"the forum was asked to {action} the topic, but it is still {'locked' if shown else 'open'}")

    browser.with_fresh_forms(attempt)


def create_private_topic(browser: Browser, subject: str, bbcode: str, members: Collection[Member]) -> int:
    forum = _private_forum(browser)

    def attempt() -> int:
        browser.wait_out_flood()
        form = _posting_form(browser, f"mode=post&f={forum}")
        if form.get("topic_privacy") is None:
            raise Refused(f"forum {forum} does not offer private topics. Check `private_forum` in the site's profile.")
        fields = form.filled(new_text_fields(subject, bbcode) | {"topic_privacy": "1", MEMBERS: None})
        return _stored(browser.publish(form.action, fields + _member_fields(members)), "t")

    return browser.with_fresh_forms(attempt)


def find_private_topic(browser: Browser, subject: str) -> int | None:
    """The newest one. Anybody can start a topic with the same title and add this account, so the starter is checked."""
    forum, title = _private_forum(browser), PRIVATE_LABEL + stored_subject(subject)
    me = browser.whoami()
    url = f"viewforum.php?f={forum}&sk=t&sd=d&st=0"
    for _ in range(LIST_PAGES):
        listing = browser.read_as_member(url)
        if refusals.notice_on(listing.page):
            raise refusals.unexpected(listing.page, "a list of topics")
        links = [link for link in listing.page.css("a.topictitle") if text_of(link) == title]
        topics = {topic for link in links if (topic := pages.number_in(attribute(link, "href"), "t"))}
        for topic in sorted(topics, reverse=True):
            if threads.first_post(browser, topic).posts[0].author_id == me.id:
                return topic
        following = pages.first_own(listing.page, '.pagination a[rel="next"]')
        if following is None:
            break
        url = urljoin(listing.url, attribute(following, "href"))
    return None


def change_members(browser: Browser, topic: int, add: Collection[Member], remove: Collection[Member]) -> None:
    """The members are fields of the first post's edit form."""

    def fill(form: Form) -> Fields | None:
        _require_private(form)
        present = [field for field in form.fields if field[0] == MEMBERS]
        staying = (field for field in present if field not in _member_fields(remove))
        wanted = list(dict.fromkeys([*staying, *_member_fields(add)]))
        if set(present) == set(wanted):
            return None
        unchanged = _source_in(form)
        return form.filled(text_fields(unchanged.subject, unchanged.bbcode) | {MEMBERS: None}) + wanted

    _save(browser, threads.first_post(browser, topic).posts[0].id, fill)


def _save(browser: Browser, post: int, fill: Callable[[Form], Fields | None]) -> None:
    """Every field goes back as it came, since the forum resets those left out: privacy, members, co-mods, the lock."""

    def attempt() -> None:
        form = _posting_form(browser, f"mode=edit&p={post}")
        if fields := fill(form):
            _stored(browser.submit(form.action, fields), "p")

    browser.with_fresh_forms(attempt)


def _posting_form(browser: Browser, query: str) -> Form:
    return browser.read_as_member(f"posting.php?{query}").form("form#postform", "the posting form")


def _source_in(form: Form) -> Source:
    return Source(form.get("subject") or "", form.get("message") or "")


def _stored(answer: View | Redirect, key: str) -> int:
    """Success is a redirect to the new post (`p`) or topic (`t`)."""
    if isinstance(answer, Redirect) and "viewtopic.php" in answer.url and (found := pages.number_in(answer.url, key)):
        return found
    raise unconfirmed(answer)


def _ask_to(browser: Browser, thread: View, action: str) -> View:
    """A topic's starter on mafiascum has a form for locking. Staff, and other boards, have a link."""
    if pages.own(thread.page, f'form[action*="/lock"] option[value="{action}"]'):
        form = thread.form('form[action*="/lock"]', "the lock form")
        answer = browser.submit(form.action, form.filled({"action": action}))
        if isinstance(answer, Redirect):
            raise unconfirmed(answer)
        return answer
    for link in pages.own(thread.page, 'a[href*="quickmod=1"]'):
        if pages.value_in(attribute(link, "href"), "action") == action:
            return browser.read_as_member(urljoin(thread.url, attribute(link, "href")))
    raise Refused(f"this account may not {action} the topic{styles.advice(thread.page)}")


def _private_forum(browser: Browser) -> int:
    site = browser.session.site
    if site.private_forum is None:
        raise Refused(f"{site.name} has no private topics: its profile names no `private_forum`")
    return site.private_forum


def _require_private(form: Form) -> None:
    """A private topic that was moved to another forum has a form without the choice, and saving it opens the topic."""
    if form.get("topic_privacy") != "1":
        raise Refused("the topic's form does not mark it private, so saving it would leave the topic public")


def _member_fields(members: Collection[Member]) -> list[tuple[str, str]]:
    return [(MEMBERS, str(member_id)) for member_id in sorted({member.id for member in members})]
