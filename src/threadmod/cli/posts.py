"""`threadmod posts`: a thread's posts as threadmod reads them."""

import json
from itertools import groupby
from pathlib import Path

import click

from threadmod.cli.options import json_option, state_option
from threadmod.cli.sources import from_option, read_thread, site_for, site_option, sources_argument, to_option
from threadmod.drafting.escaping import printable
from threadmod.drafting.preview import as_marked_text
from threadmod.forums.model import Post
from threadmod.reading.markup import read_html
from threadmod.reading.text import Span, Style, Text


@click.command()
@sources_argument
@site_option
@from_option
@to_option
@json_option
@state_option
def posts(
    sources: tuple[str, ...], site_name: str | None, first: int | None, last: int | None, as_json: bool, state: Path
) -> None:
    """Print a thread's posts.

    Each SOURCE is a saved page of the thread, or its URL, which is read as a guest.
    """
    chosen = read_thread(sources, site_for(sources, site_name, state), last).between(first, last)
    if as_json:
        click.echo(json.dumps([_as_json(post) for post in chosen], indent=2))
    else:
        click.echo(printable("\n\n".join(map(_as_text, chosen))))


def _as_json(post: Post) -> dict[str, object]:
    return {
        "id": post.id,
        "author": post.author,
        "author_id": post.author_id,
        "edited": post.edited,
        "time": post.time.isoformat(),
        "text": read_html(post.html).plain,
    }


def _as_text(post: Post) -> str:
    text = read_html(post.html)
    lines = [f"#{post.number} {post.author}, {post.time:%Y-%m-%d %H:%M %Z}{' (edited)' if post.edited else ''}"]
    for quoted, spans in groupby(text.spans, lambda span: Style.QUOTE in span.style):
        words = as_marked_text(Text(tuple(Span(words, style & ~Style.QUOTE) for words, style in spans)))
        lines += [f"  {'> ' if quoted else ''}{line}".rstrip() for line in words.splitlines()]
    return "\n".join([*lines, f"  (Not read: {text.refused}.)"] if text.refused else lines)
