"""The time zone in which a forum prints its dates."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from threadmod.forums.html import text_of
from threadmod.forums.session import Session
from threadmod.forums.smf import layout
from threadmod.forums.smf.dates import QUARTER_HOUR, read_dates


def utc_offset(guest: Session) -> timedelta | None:
    """A member's clock would include an offset of their own."""
    reply = guest.get("index.php")
    clock = layout.header_clock(layout.parse(reply.text, reply.status))
    if clock is None:
        return None
    (as_if_utc,) = read_dates([text_of(clock)], None, ZoneInfo("UTC"), reply.time)
    return timedelta(seconds=round((as_if_utc.likeliest - reply.time.timestamp()) / QUARTER_HOUR) * QUARTER_HOUR)
