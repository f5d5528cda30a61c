"""Reading a thread: one page, and the walk over its pages."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from threadmod.forums.errors import ForumError, Refused, TooLarge, Unavailable
from threadmod.forums.html import attribute, inner_html, text_of
from threadmod.forums.model import Page, Post
from threadmod.forums.phpbb import dates, pages, refusals
from threadmod.forums.phpbb.browser import Browser
from threadmod.forums.phpbb.pages import Html

LONGEST_PAGE = 200  # mafiascum's cap on `ppp`. Other boards ignore that parameter.
SHORT_PAGE = 5
GUEST_ID = 1

_POST_ID = re.compile(r"p([0-9]{1,18})")
_TOTAL = re.compile(r"\b([0-9]{1,9}) posts?\b")


def thread_url(topic: int, start: int = 0, size: int = LONGEST_PAGE) -> str:
    """The order is spelt out, or the account's own preferences would apply."""
    return f"viewtopic.php?t={topic}&start={start}&ppp={size}&sk=t&sd=a&st=0"


def read_thread(browser: Browser, topic: int, since: Post | None) -> Iterator[Page]:
    """Each request starts at the last post seen, which proves that none was skipped and makes an idle poll one post."""
    page = unsent = _page_reaching(browser, topic, since)
    reached: set[Post] = set()
    while not page.last:
        if page.posts[-1] in reached:
            yield unsent
            raise Unavailable("the thread's pages do not advance")
        reached.add(page.posts[-1])
        # A page waits for the next one, because a style that prints no total may offer a next page with nothing new.
        try:
            page = _page_reaching(browser, topic, page.posts[-1])
        except ForumError:
            yield unsent
            raise
        if fresh := tuple(post for post in page.posts if _order(post) > _order(unsent.posts[-1])):
            yield unsent
            unsent = replace(page, posts=fresh)
    yield replace(page, posts=unsent.posts)


def page_with(browser: Browser, topic: int, post: Post) -> Page:
    return _page_reaching(browser, topic, post, size=1)


def page_at(browser: Browser, topic: int, start: int, size: int = LONGEST_PAGE) -> Page:
    try:
        with browser.session.whole_pages():
            return read_page(browser.read(thread_url(topic, start, size)).page)
    except TooLarge:  # Or a player could stop the thread being read with a run of huge posts.
        return read_page(browser.read(thread_url(topic, start, min(size, SHORT_PAGE))).page)


def first_post(browser: Browser, topic: int) -> Page:
    return read_page(browser.read_as_member(thread_url(topic, size=1)).page)


def read_page(page: Html) -> Page:
    nodes = [node for node in pages.own(page, ".post[id]") if _POST_ID.fullmatch(attribute(node, "id"))]
    if not nodes:
        if page.css_first(".post .date"):
            raise Refused("this is a print view, which has no post ids or exact times. Save the ordinary page.")
        raise refusals.unexpected(page, "a thread")
    if _chosen(page, "sk") not in ("", "t") or _chosen(page, "st") not in ("", "0"):
        raise Refused("this page is not sorted by time, or leaves out older posts. Save it with all posts, by time.")

    offset, total, is_final_page = _offset(page, nodes), _total(page), not pages.has_next(page)
    posts = [_post(page, node, offset + index) for index, node in enumerate(nodes)]
    if _chosen(page, "sd") == "d" or _order(posts[0]) > _order(posts[-1]):
        if is_final_page:
            total = offset + len(posts)
        posts = _turned_round(posts, nodes, total)
        last = offset == 0
    else:
        # From a start that is not a page's first post, phpBB offers a next page even when this one reaches the end.
        last = is_final_page or (total is not None and offset + len(posts) >= total)
    if total is None:
        total = offset + len(posts) if is_final_page else _last_page_start(page) + len(posts)

    # Staff are still shown soft-deleted posts.
    deleted = {attribute(node, "id") for node in nodes if pages.own(node, ".deleted, .post_deleted_msg")}
    shown = tuple(post for post in posts if f"p{post.id}" not in deleted)
    if not shown:
        raise Unavailable("every post on the page has been deleted")
    title = text_of(pages.first_own(page, ".topic-title"))
    locked = bool(shows_locked(page))
    counter = any(text_of(link).lower() == "manage game" for link in pages.own(page, "a.topic-tools"))
    return Page(title=title, posts=shown, last=last, locked=locked, total=total, offers_counter=counter)


def shows_locked(page: Html) -> bool | None:
    """Only the reply button tells, and a viewer who may not reply has none."""
    button = pages.first_own(page, 'a[href*="posting.php"][href*="mode=reply"]')
    return "locked" in f"{attribute(button, 'title')} {text_of(button)}".lower() if button else None


def _page_reaching(browser: Browser, topic: int, post: Post | None, size: int = LONGEST_PAGE) -> Page:
    """A page that starts at or before `post`, which may have moved to a lower number.

    Deletions move it. So does a post of our own that awaits approval: it is listed but not counted, and phpBB
    finds late pages by counting from the end.
    """
    start, step = post.number if post else 0, 1
    while True:
        page = page_at(browser, topic, start, size)
        if post is None or start == 0 or _order(page.posts[0]) <= _order(post):
            return page
        start, step = max(min(start, page.posts[0].number) - step, 0), step * 2


def _order(post: Post) -> tuple[datetime, int]:
    return post.time, post.id


def _post(page: Html, node: LexborNode, position: int) -> Post:
    body = node.css_first("div.content")
    if body is None:
        raise Unavailable("a post on the page has no text")
    author, author_id = pages.author_of(node)
    numbers = _printed_numbers(node)
    edits = [notice for notice in pages.own(node, ".notice") if "edited" in text_of(notice).lower()]
    return Post(
        id=int(attribute(node, "id")[1:]),
        number=numbers[0] if numbers else position,
        author=author,
        author_id=author_id or _isolated_author(node),
        time=_time(node),
        html=inner_html(body),
        edited=bool(edits),
        last_edit=_last_edit(page, node, edits[0]) if edits else None,
        away=bool(pages.own(node, ".postprofile.vla, .profile-vla")),
    )


def _last_edit(page: Html, node: LexborNode, notice: LexborNode) -> datetime | None:
    """The editor's name and reason are in elements of their own, and could hold any date."""
    zone = dates.zone_of(page) or dates.zone_from(text_of(pages.first_own(node, "time[datetime]")), _time(node))
    minute = dates.read_date(notice.text(deep=False).rpartition(" on ")[2], zone)
    return minute and minute.replace(second=59)


def _isolated_author(node: LexborNode) -> int | None:
    """Viewers who may not see profiles get no link to them, but mafiascum's ISO link has the id too."""
    link = pages.first_own(node, 'a[href*="user_select"]')
    author_id = pages.number_in(attribute(link, "href"), "user_select[]")
    return None if author_id == GUEST_ID else author_id


def _time(node: LexborNode) -> datetime:
    try:
        return datetime.fromisoformat(attribute(pages.first_own(node, "time[datetime]"), "datetime")).astimezone(UTC)
    except ValueError:
        raise Unavailable("a post on the page has no exact time, which needs phpBB 3.3") from None


def _printed_numbers(node: LexborNode) -> list[int]:
    """mafiascum prints a post's place in the listing. An ISO prints its place in the thread first."""
    printed = (text_of(number).lstrip("#") for number in pages.own(node, ".post-number-bolded"))
    return list(dict.fromkeys(int(number) for number in printed if number.isdecimal()))


def _offset(page: Html, nodes: list[LexborNode]) -> int:
    """How many posts of the listing come before this page. It is not what was asked for if that was past the end."""
    if numbers := _printed_numbers(nodes[0]):
        return numbers[-1]
    links = pages.own(page, '.topic-title a, link[rel="canonical"]')
    return max((pages.number_in(attribute(link, "href"), "start") or 0 for link in links), default=0)


def _turned_round(posts: list[Post], nodes: list[LexborNode], total: int | None) -> list[Post]:
    """A newest-first page counts from the newest post, except in an ISO."""
    if any(len(_printed_numbers(node)) > 1 for node in nodes):
        return posts[::-1]
    if total is None:
        raise Refused(
            "this page shows the newest post first and does not say how many there are. Save it oldest first."
        )
    return [replace(post, number=total - 1 - post.number) for post in reversed(posts)]


def _total(page: Html) -> int | None:
    bars = (bar.text(separator=" ") for bar in pages.own(page, ".pagination"))
    return next((int(found[1]) for bar in bars if (found := _TOTAL.search(bar))), None)


def _last_page_start(page: Html) -> int:
    links = pages.own(page, ".pagination a")
    return max(pages.number_in(attribute(link, "href"), "start") or 0 for link in links)


def _chosen(page: Html, option: str) -> str:
    return attribute(page.css_first(f'select[name="{option}"] option[selected]'), "value")
