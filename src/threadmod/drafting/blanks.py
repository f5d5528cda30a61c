"""Facts that are only known at the moment of sending. They look like tags, so a player's text cannot forge one."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, tzinfo

from threadmod.drafting.escaping import as_url
from threadmod.sites import Site

DEADLINE = "[deadline]"
IMAGE = "[image]"
_CHAT = re.compile(r"\[chat=([^\[\]]*)\]")


def in_words(time: datetime, zone: tzinfo) -> str:
    local = time.astimezone(zone)
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M %Z}"


def chats_in(bbcode: str) -> list[str]:
    return _CHAT.findall(bbcode)


def fill(
    bbcode: str, site: Site, zone: tzinfo, *, deadline: datetime | None, chats: Mapping[str, str], image_url: str = ""
) -> str:
    def chat_link(match: re.Match[str]) -> str:
        url = as_url(chats.get(match[1], ""))
        return f"[url={url}]{url}[/url]" if url else "(ask the moderator for the link)"

    bbcode = bbcode.replace(DEADLINE, _deadline(deadline, site, zone))
    return _CHAT.sub(chat_link, bbcode.replace(IMAGE, f"[img]{as_url(image_url)}[/img]"))


def _deadline(deadline: datetime | None, site: Site, zone: tzinfo) -> str:
    if deadline is None:
        return "a time to be announced"
    if "countdown" not in site.tags:
        return in_words(deadline, zone)
    return f"{in_words(deadline, zone)} ([countdown]{deadline.astimezone(UTC):%Y-%m-%d %H:%M:%S} 0.00[/countdown])"
