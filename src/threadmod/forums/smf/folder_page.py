"""One page of the inbox or the sent items: a list of PMs, and some of them in full."""

import re
from datetime import datetime

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from threadmod.forums.errors import Unavailable
from threadmod.forums.html import attribute, inner_html, text_of
from threadmod.forums.smf import layout
from threadmod.forums.smf.dates import Stamp
from threadmod.sites import Site


class Row(Struct, frozen=True, kw_only=True):
    id: int
    stamp: Stamp
    subject: str
    name: str  # The sender in the inbox, the recipients in the sent items.
    member_ids: tuple[int, ...]


class Shown(Struct, frozen=True, kw_only=True):
    id: int
    stamp: Stamp
    subject: str
    sender: str
    sender_id: int | None
    recipient_ids: tuple[int, ...]
    html: str


class FolderPage(Struct, frozen=True, kw_only=True):
    rows: tuple[Row, ...]  # Oldest first, as is `shown`.
    shown: tuple[Shown, ...]
    conversations: bool  # Each row stands for a whole chain of replies, and one chain is shown.
    offsets: tuple[int, ...]  # Where the other pages start.
    used: float | None


def read_folder_page(page: LexborHTMLParser, site: Site, served: datetime | None) -> FolderPage:
    folder = page.css_first("form[name=pmFolder]")
    if folder is None or not folder.css_first("table.table_grid"):
        raise Unavailable("the page is not a folder of PMs")
    boxes = sorted(folder.css('table.table_grid input[name="pms[]"]'), key=lambda box: _number(attribute(box, "value")))
    cells = [_cells(box) for box in boxes]
    row_stamps = layout.stamps(page, [text_of(date) for date, _, _ in cells], site, served)
    frames = sorted(layout.frames(page), key=_id)
    shown_stamps = layout.stamps(page, [layout.printed_date(frame) for frame in frames], site, served)
    return FolderPage(
        rows=tuple(map(_row, boxes, cells, row_stamps)),
        shown=tuple(map(_shown, frames, shown_stamps)),
        conversations="conversation" in attribute(folder, "action"),
        offsets=tuple(layout.page_offsets(page)),
        used=_used(page),
    )


def _used(page: LexborHTMLParser) -> float | None:
    """Only an inbox with a limit has the bar. A full one is 100% wide in Core and 10em in Curve."""
    width = re.search(r"width: *(\d+(?:\.\d+)?)(%|em)", attribute(page.css_first(".capacity_bar > [style]"), "style"))
    return min(float(width[1]) / (100 if width[2] == "%" else 10), 1.0) if width else None


def _cells(box: LexborNode) -> list[LexborNode]:
    """The date, subject and names in the row of a tick box."""
    cells = box.parent.parent.css("td") if box.parent and box.parent.parent else []
    if len(cells) != 5:
        raise Unavailable("the list of PMs is laid out in an unknown way")
    return cells[1:4]


def _row(box: LexborNode, cells: list[LexborNode], stamp: Stamp) -> Row:
    _, subject, names = cells
    return Row(
        id=_number(attribute(box, "value")),
        stamp=stamp,
        subject=text_of(layout.part(subject, "a")),
        name=text_of(names),
        member_ids=_member_ids(names),
    )


def _shown(frame: LexborNode, stamp: Stamp) -> Shown:
    sender, sender_id = layout.author(frame)
    body = layout.part(frame, "div.personalmessage, div.post > div.inner")
    html = inner_html(body)
    if "personalmessage" in attribute(body, "class") and html.startswith("<hr"):  # Core's rule above the text.
        html = html.partition(">")[2].strip()
    return Shown(
        id=_id(frame),
        stamp=stamp,
        subject=text_of(layout.part(frame, ".keyinfo h5")),
        sender=sender,
        sender_id=sender_id,
        recipient_ids=_member_ids(layout.part(frame, ".keyinfo .smalltext")),
        html=html,
    )


def _id(frame: LexborNode) -> int:
    """Curve has it on an anchor by the sender, and Core on the element around the frame."""
    return _number(attribute(frame.css_first('.poster a[id^="msg"]') or frame.parent, "id").removeprefix("msg"))


def _number(text: str) -> int:
    if not text.isdecimal():
        raise Unavailable("a PM on the page has no id")
    return int(text)


def _member_ids(node: LexborNode) -> tuple[int, ...]:
    return tuple(filter(None, map(layout.member_id, node.css("a"))))
