"""The posts of a thread, from saved pages or from its URL, for the commands that need no account."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

import click
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from threadmod.clock import SystemClock
from threadmod.errors import Problem
from threadmod.forums import software_of
from threadmod.forums.errors import Unavailable
from threadmod.forums.model import Page, Post
from threadmod.forums.session import MAX_PAGE_BYTES, Session
from threadmod.reading.markup import read_html
from threadmod.sites import Site

_LONGEST_HEAD = 30_000
_FORUM_ROOT = re.compile(r"(https?://[^/?#@\s]+/(?:[^?#\s]*?/)??)(?:\w+\.php|[?#]|$)", re.IGNORECASE)

sources_argument = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
site_option = click.option("--site", "site_name", required=True, metavar="SITE", help="Such as bay12 or mafiascum.")
from_option = click.option("--from", "first", type=click.IntRange(0), metavar="N", help="Start at post number N.")
to_option = click.option("--to", "last", type=click.IntRange(0), metavar="N", help="Stop after post number N.")


@dataclass(frozen=True)
class Thread:
    posts: list[Post]  # Oldest first, each once.
    post_url: str  # With `{post}` to fill in. Empty if the topic's id is needed and not known.

    def between(self, first: int | None, last: int | None) -> list[Post]:
        if first is not None and last is not None and first > last:
            raise Problem(f"--from {first} is after --to {last}.")
        chosen = [post for post in self.posts if (first or 0) <= post.number and (last is None or post.number <= last)]
        if not chosen:
            numbers = f"{self.posts[0].number} to {self.posts[-1].number}" if self.posts else "none"
            raise Problem(f"No post is in that range. The posts read are numbered {numbers}.")
        return chosen


def read_thread(sources: Sequence[str], site: Site, last: int | None) -> Thread:
    """A URL is read no further than `last`."""
    software = software_of(site)
    posts: dict[int, Post] = {}
    titles = set()
    root, topic = site.url, None
    for source in sources:
        if re.match(r"https?://", source, re.IGNORECASE):
            root, topic = _locate(source, site)
            pages = list(_fetch(replace(site, url=root), topic, last))
        else:
            page, own_url = _saved_page(Path(source), site)
            pages, topic = [page], software.topic_in(own_url) or topic
        for post in (post for page in pages for post in page.posts):
            posts[post.id] = _newer(posts[post.id], post) if post.id in posts else post
        titles |= {page.title for page in pages}
    if len(titles) > 1:
        click.echo(f"Warning: these pages have {len(titles)} different titles. Are they one thread?", err=True)
    link = software.links["post"].replace("{topic}", str(topic or "{topic}"))
    post_url = "" if "{topic}" in link else urljoin(root.rstrip("/") + "/", link)
    return Thread(sorted(posts.values(), key=lambda post: (post.number, post.id)), post_url)


def _newer(first: Post, second: Post) -> Post:
    """Of two copies of a post, one that is marked as edited or, failing that, the one given later."""
    kept = first if first.edited and not second.edited else second
    if read_html(first.html).said != read_html(second.html).said:
        which = "marked as edited" if first.edited != second.edited else "given last"
        click.echo(f"Warning: two copies of post {kept.number} differ. The one {which} is used.", err=True)
    return kept


def _locate(url: str, site: Site) -> tuple[str, int]:
    """The forum's root and the topic. A guest has no password to protect, so the URL's own host is used."""
    root, topic = _FORUM_ROOT.match(url), software_of(site).topic_in(url)
    if root is None or topic is None:
        example = urljoin(site.url, software_of(site).links["topic"].format(topic=123))
        raise Problem(f"That is not the URL of a thread. On {site.name} they look like {example}")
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
    try:
        with path.open("rb") as file:
            body = file.read(MAX_PAGE_BYTES + 1)
        if len(body) > MAX_PAGE_BYTES:
            raise Problem(f"larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB.")
        page = software_of(site).read_page(site, body)
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}.") from None
    except Unavailable as problem:
        raise Problem(f"{path}: {problem}. Is it a whole thread page, and is --site {site.name} right?") from None
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None
    link = LexborHTMLParser(body.partition(b"</head>")[0][:_LONGEST_HEAD]).css_first("link[rel=canonical]")
    return page, (link.attributes.get("href") or "") if link else ""
