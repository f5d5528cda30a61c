"""The posts of a thread, from saved pages or from its URL, for the commands that need no account."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

import click
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from threadmod.cli import completion
from threadmod.cli.kept_pages import KeptPages
from threadmod.clock import SystemClock
from threadmod.errors import Problem
from threadmod.files import read_bytes
from threadmod.forums import software_of, topic_of
from threadmod.forums.errors import Unavailable
from threadmod.forums.model import Page, Post
from threadmod.forums.session import MAX_PAGE_BYTES, Session
from threadmod.reading.markup import read_html
from threadmod.sites import Site, known_sites, load_site

_LONGEST_HEAD = 30_000
_FORUM_ROOT = re.compile(r"(https?://[^/?#@\s]+/(?:[^?#\s]*?/)??)(?:\w+\.php|[?#]|$)", re.IGNORECASE)
_POST_IN_URL = re.compile(r"(?:msg=?|[?&;]p=|#p)(\d{1,18})")

Plan = Callable[[KeptPages], list[Post]]
"""Reads whichever further pages it needs, and gives the posts to use."""

sources_argument = click.argument(
    "sources", metavar="SOURCE...", nargs=-1, required=True, shell_complete=completion.files
)
site_option = click.option(
    "--site",
    "site_name",
    metavar="SITE",
    shell_complete=completion.sites,
    help="Only needed if the URL or page does not tell.",
)
fresh_option = click.option("--fresh", is_flag=True, help="Read the thread again, to see edits to posts already read.")
from_option = click.option("--from", "first", type=click.IntRange(0), metavar="N", help="Start at post number N.")
to_option = click.option("--to", "last", type=click.IntRange(0), metavar="N", help="Stop after post number N.")


@dataclass(frozen=True)
class Thread:
    posts: list[Post]  # Oldest first, each once.
    post_url: str  # With `{post}` to fill in. Empty if the topic's id is needed and not known.
    title: str
    kept_in: Path | None = None

    def between(self, first: int | None, last: int | None) -> list[Post]:
        if first is not None and last is not None and first > last:
            raise Problem(f"--from {first} is after --to {last}.")
        chosen = [post for post in self.posts if (first or 0) <= post.number and (last is None or post.number <= last)]
        if not chosen:
            numbers = f"{self.posts[0].number} to {self.posts[-1].number}" if self.posts else "none"
            raise Problem(f"No post is in that range. The posts read are numbered {numbers}.")
        return chosen


def site_for(sources: Sequence[str], name: str | None, state: Path) -> Site:
    """The one that is named or that hosts the thread, or else the first whose software fits the URL or page."""
    if name:
        return load_site(name, state)
    source, sites = sources[0], known_sites(state)
    body = b"" if is_url(source) else read_bytes(Path(source), MAX_PAGE_BYTES)
    hosting = [site for site in sites if site.hosts(_own_url(body) if body else source)]
    for site in hosting or sites:
        if hosting or _fits(site, source, body):
            if not hosting:
                click.echo(f"This forum has no profile, so it is read as {site.name}. --site changes that.", err=True)
            return site
    raise Problem(f"{source}: not a thread on a forum that threadmod knows. Give its URL, or a whole saved page.")


def _fits(site: Site, source: str, body: bytes) -> bool:
    if is_url(source):
        return software_of(site).topic_in(source) is not None or is_link_of_post(site, source)
    try:
        return bool(software_of(site).read_page(site, body))
    except Unavailable:
        return False
    except Problem:  # It knows the page, and will say what is wrong with it.
        return True


def is_link_of_post(site: Site, url: str) -> bool:
    script = software_of(site).links["post"].partition("?")[0]
    return f"/{script}?" in url and _POST_IN_URL.search(url) is not None


def is_url(source: str) -> bool:
    return re.match(r"https?://", source, re.IGNORECASE) is not None


def read_thread(sources: Sequence[str], site: Site, last: int | None) -> Thread:
    """Every post, afresh. A URL is read no further than `last`."""
    software = software_of(site)
    posts: dict[int, Post] = {}
    titles: dict[str, None] = {}
    root, topic = site.url, None
    for source in sources:
        if is_url(source):
            root, topic = locate(source, site)
            pages = list(_fetch(replace(site, url=root), topic, last))
        else:
            page, own_url = _saved_page(Path(source), site)
            pages, topic = [page], software.topic_in(own_url) or topic
        for post in (post for page in pages for post in page.posts):
            posts[post.id] = _newer(posts[post.id], post) if post.id in posts else post
        titles |= dict.fromkeys(page.title for page in pages)
    if len(titles) > 1:
        click.echo(f"Warning: these pages have {len(titles)} different titles. Are they one thread?", err=True)
    ordered = sorted(posts.values(), key=lambda post: (post.number, post.id))
    return Thread(ordered, _post_url(site, root, topic), next(reversed(titles), ""))


def read_enough(
    sources: Sequence[str], site: Site, state: Path, last: int | None, plan: Plan, *, fresh: bool
) -> Thread:
    """A lone URL is read at both ends, and then as `plan` sees fit. Its pages are kept under `state`."""
    page_at = software_of(site).page_at
    if len(sources) > 1 or not is_url(sources[0]) or page_at is None:
        return read_thread(sources, site, last)
    root, topic = locate(sources[0], site)
    file = state / "threads" / (re.sub(r"\W+", "-", f"{root.partition('//')[2]} {topic}")[-150:] + ".json")
    with closing(Session(replace(site, url=root), SystemClock())) as session:
        pages = KeptPages(partial(page_at, session, topic), file, last, fresh=fresh)
        try:
            pages.read_both_ends()
            posts = plan(pages)
        finally:
            pages.save()
    if pages.remembered:
        click.echo("Posts that were read before are not read again. If one has been edited, add --fresh.", err=True)
    return Thread(posts, _post_url(site, root, topic), pages.title, file)


def read_post(url: str, site: Site) -> Post:
    """The post that a link points to, in any thread of the site."""
    root, wanted = _FORUM_ROOT.match(url), _POST_IN_URL.search(url)
    if root is None or wanted is None:
        raise Problem(f"{url!r} is not the link of a post. Copy it from the post's subject or number.")
    for post in software_of(site).read_page(site, _follow(url, replace(site, url=root[1]))).posts:
        if post.id == int(wanted[1]):
            return post
    raise Problem(f"The page at {url} does not hold post {wanted[1]}. Has it been deleted?")


def _follow(link: str, site: Site) -> bytes:
    with closing(Session(site, SystemClock())) as session:
        reply = session.get(link.partition("#")[0])
        reply = session.get(reply.location.partition("#")[0]) if reply.location else reply
    return reply.text.encode("utf-8-sig")


def topic_link(site: Site, topic: int | None) -> str:
    return f"{site.url.rstrip('/')}/{software_of(site).links['topic'].format(topic=topic)}"


def _post_url(site: Site, root: str, topic: int | None) -> str:
    link = software_of(site).links["post"].replace("{topic}", str(topic or "{topic}"))
    return "" if "{topic}" in link else urljoin(root.rstrip("/") + "/", link)


def _newer(first: Post, second: Post) -> Post:
    """Of two copies of a post, one that is marked as edited or, failing that, the one given later."""
    kept = first if first.edited and not second.edited else second
    if read_html(first.html).said != read_html(second.html).said:
        which = "marked as edited" if first.edited != second.edited else "given last"
        click.echo(f"Warning: two copies of post {kept.number} differ. The one {which} is used.", err=True)
    return kept


def locate(url: str, site: Site) -> tuple[str, int]:
    """The forum's root and the topic. A guest has no password to protect, so the URL's own host is used."""
    root, topic = _FORUM_ROOT.match(url), software_of(site).topic_in(url)
    if root and topic is None and is_link_of_post(site, url):  # The address bar has one after every reply.
        topic = topic_of(software_of(site), _follow(url, replace(site, url=root[1])))
        if topic is None:
            raise Problem(f"A guest finds no thread at {url}. Has that post been deleted?")
    if root is None or topic is None:
        raise Problem(f"That is not the URL of a thread. On {site.name} they look like {topic_link(site, 123)}")
    return root[1], topic


def _fetch(site: Site, topic: int, last: int | None) -> Iterator[Page]:
    with (
        closing(Session(site, SystemClock())) as session,
        click.progressbar(
            length=100, label="Reading the thread", file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as bar,
    ):
        for page in software_of(site).connect(session, None).read_thread(topic):
            yield page
            read = page.posts[-1].number + 1 if page.posts else 0
            wanted = min(page.total or read, sys.maxsize if last is None else last + 1)
            bar.update(100 if page.last else min(100 * read // max(wanted, 1), 100) - bar.pos)
            if last is not None and read > last:
                break


def _saved_page(path: Path, site: Site) -> tuple[Page, str]:
    """The page, and the URL that it gives as its own, if any."""
    body = read_bytes(path, MAX_PAGE_BYTES)
    try:
        return software_of(site).read_page(site, body), _own_url(body)
    except Unavailable as problem:
        raise Problem(f"{path}: {problem}. Is it a whole thread page, and is --site {site.name} right?") from None
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None


def _own_url(body: bytes) -> str:
    link = LexborHTMLParser(body.partition(b"</head>")[0][:_LONGEST_HEAD]).css_first("link[rel=canonical]")
    return (link.attributes.get("href") or "") if link else ""
