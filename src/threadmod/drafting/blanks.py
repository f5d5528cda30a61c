"""Facts that are only known at the moment of sending. They look like tags, so a player's text cannot forge one."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, tzinfo

from threadmod.drafting.escaping import as_url
from threadmod.sites import Site

DEADLINE = "[deadline]"
TIME_LEFT = "[time left]"
IMAGE = "[image]"
_CHAT = re.compile(r"\[chat=([^\[\]]*)\]")
_POINTING_TO_CHAT = re.compile(rf"((?: here)?: )?{_CHAT.pattern}")


def in_words(time: datetime, zone: tzinfo) -> str:
    local = time.astimezone(zone)
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M %Z}"


def length_of_time(hours: float) -> str:
    """As moderators say it: 72 hours, but 10 days."""
    amount, unit = (hours / 24, "day") if hours > 96 and hours % 24 == 0 else (hours, "hour")
    return f"{amount:g} {unit}{'' if amount == 1 else 's'}"


def chats_in(bbcode: str) -> list[str]:
    return _CHAT.findall(bbcode)


def fill(
    bbcode: str,
    site: Site,
    zone: tzinfo,
    *,
    deadline: datetime | None,
    chats: Mapping[str, str],
    image_url: str = "",
    now: datetime | None = None,
) -> str:
    def chat_link(match: re.Match[str]) -> str:
        lead, name = match[1] or "", match[2]
        if url := as_url(chats.get(name, "")):
            return f"{lead}[url={url}]{url}[/url]"
        return " by PM, with me copied in." if lead else "by PM, with me copied in"

    bbcode = bbcode.replace(DEADLINE, _deadline(deadline, site, zone)).replace(TIME_LEFT, _time_left(deadline, now))
    return _POINTING_TO_CHAT.sub(chat_link, bbcode.replace(IMAGE, f"[img]{as_url(image_url)}[/img]"))


def _time_left(deadline: datetime | None, now: datetime | None) -> str:
    hours = round((deadline - now) / timedelta(hours=1)) if deadline and now else None
    return "a while" if hours is None else f"about {length_of_time(hours)}" if hours > 0 else "under an hour"


def _deadline(deadline: datetime | None, site: Site, zone: tzinfo) -> str:
    if deadline is None:
        return "a time to be announced"
    if "countdown" not in site.tags:
        return in_words(deadline, zone)
    return f"{in_words(deadline, zone)} ([countdown]{deadline.astimezone(UTC):%Y-%m-%d %H:%M:%S} 0.00[/countdown])"
