"""The pages of the PM system: a folder's list, one message, and the form that quotes it."""

import re
from datetime import UTC, datetime, tzinfo

from msgspec import Struct
from selectolax.lexbor import LexborNode

from threadmod.forums.errors import Unavailable
from threadmod.forums.html import attribute, inner_html, text_of
from threadmod.forums.phpbb import pages, refusals
from threadmod.forums.phpbb.dates import read_date, zone_of
from threadmod.forums.phpbb.pages import Html

_STORED = re.compile(r"(\d{1,9}) out of (\d{1,9}) messages? stored")
_LISTED = re.compile(r"(\d{1,9}) messages?")
_HELD = re.compile(r"(\d{1,9}) private messages? currently on hold")
_QUOTE_TIME = re.compile(r"""\s*\[quote=(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[^\s\]]*+)[^\]]*? time=(\d{1,10})\b""")


class Row(Struct, frozen=True, kw_only=True):
    id: int
    subject: str
    people: tuple[tuple[str, int | None], ...]  # Names and ids: the sender in the inbox, elsewhere the recipients.
    date: str  # As printed.
    shown_time: datetime | None  # Usually to the minute.
    withdrawn: bool


class Folder(Struct, frozen=True, kw_only=True):
    """One page of a folder. The figures are the whole folder's."""

    rows: tuple[Row, ...]
    stored: int
    limit: int | None
    held: int  # PMs that did not fit. They are listed nowhere, and their senders saw success.
    release_link: str


class Letter(Struct, frozen=True, kw_only=True):
    html: str
    edit_date: str | None  # As printed.


def read_folder(page: Html) -> Folder:
    folder = page.css_first("form#viewfolder")
    if folder is None:
        raise refusals.unexpected(page, "a folder of PMs")
    zone = zone_of(page)
    rows = tuple(_row(row, zone) for row in folder.css(".pmlist li") if _checkbox(row))
    # The rows are not searched, because a subject can say anything. A folder without a limit has only a count.
    status = " ".join(text_of(part) for part in folder.css("p, .pagination"))
    quota, held = _STORED.search(status), _HELD.search(status)
    count = quota or _LISTED.search(status)
    if count is None and (rows or "no messages" not in status.lower()):
        raise Unavailable("the PM folder does not say how many PMs it holds")
    return Folder(
        rows=rows,
        stored=int(count[1]) if count else 0,
        limit=int(quota[2]) if quota else None,
        held=int(held[1]) if held else 0,
        release_link=attribute(folder.css_first('a[href*="release=1"]'), "href"),
    )


def read_letter(page: Html, pm: int) -> Letter:
    """Earlier PMs of the same chain follow this one on its page."""
    node = page.css_first(f"#post-{pm}")
    body = node.css_first("div.content") if node else None
    if node is None or body is None:
        raise refusals.unexpected(page, "a PM")
    notice = pages.first_own(node, ".notice")
    edit_date = text_of(notice).rpartition(" on ")[2] if notice else None  # The editor's name comes before it.
    return Letter(html=inner_html(body), edit_date=edit_date)


def read_quoted_time(page: Html) -> datetime | None:
    """The quote tag is the only place where phpBB gives a PM's time exactly."""
    box = page.css_first("textarea#message")
    quote = _QUOTE_TIME.match(box.text()) if box else None
    return datetime.fromtimestamp(int(quote[1]), UTC) if quote else None


def _checkbox(row: LexborNode) -> LexborNode | None:
    return row.css_first('input[name="marked_msg_id[]"]')


def _row(row: LexborNode, zone: tzinfo | None) -> Row:
    pm, title = attribute(_checkbox(row), "value"), row.css_first(".topictitle")
    if not pm.isdecimal() or title is None:
        raise Unavailable("a row of the PM folder cannot be read")
    withdrawn = pages.value_in(attribute(title, "href"), "action") == "delete"  # Its only link deletes it.
    names = row.css(".username, .username-coloured")
    date = text_of(row.css_first(".info")) or text_of(row).rpartition("»")[2]
    return Row(
        id=int(pm),
        subject="" if withdrawn else text_of(title),
        people=tuple((text_of(name), pages.number_in(attribute(name, "href"), "u")) for name in names),
        date=date,
        shown_time=read_date(date, zone),
        withdrawn=withdrawn,
    )
