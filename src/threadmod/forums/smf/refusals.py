"""SMF refuses with status 200 and a sentence. Only the elements that hold such sentences are searched."""

import re

from selectolax.lexbor import LexborHTMLParser

from threadmod.forums.errors import (
    ForumError,
    Missing,
    NeedsModerator,
    NewPosts,
    Refused,
    ReplyLost,
    TooSoon,
    Unavailable,
)
from threadmod.forums.html import text_of


class Maintenance(Unavailable):
    """SMF turns these requests away before it looks at them, so nothing was stored."""


class StaleForm(Unavailable):
    """The session behind a form has ended. Nothing was stored, and a new form will do."""


class Locked(Refused):
    """The topic is locked."""


class Flood(TooSoon):
    """Two posts, PMs or logins came too close together from this IP address."""


class HourlyLimit(TooSoon):
    """The account has sent its PMs for the hour."""


_FLOOD = re.compile(r"(?:was less than|wait about|Please wait) (\d{1,6}) seconds")
_QUOTED_NAME = re.compile(r"'.*'")
_FATAL: tuple[tuple[str, type[ForumError]], ...] = (
    ("you are banned|out of login chances|cookie settings", NeedsModerator),
    ("session verification failed|session timed out|token verification failed", StaleForm),
    ("already submitted", ReplyLost),
    ("topic is locked", Locked),
    ("missing or off limits|doesn't exist|does not exist|no longer", Missing),
    ("not allowed|not permitted|n't allowed|cannot|can't|may not|permission", Refused),
)
_ON_FORM: tuple[tuple[str, type[ForumError]], ...] = (
    ("letters you typed|verification", NeedsModerator),
    ("session timed out", StaleForm),
    ("new repl(y|ies)", NewPosts),
    ("could not be found|unable to find member", Missing),
)


def refusal(page: LexborHTMLParser) -> ForumError | None:
    """The error of a page that came in place of the one asked for."""
    if page.css_first("#maintenance_mode"):
        return Maintenance("the forum is in maintenance mode")
    if not (box := page.css_first("#fatal_error")):
        return None
    said = text_of(box.css_first(".padding") or box)[:300]
    if text_of(box.css_first("h3")) == "Database Error":  # Its sentence may come from the database, in any words.
        return Unavailable("the forum reports a database error")
    if flood := _FLOOD.search(said):
        return Flood(_quoting(said), int(flood[1]))
    if "personal messages per hour" in said:
        return HourlyLimit(_quoting(said), 3600)
    return _kind(said, _FATAL, Unavailable)(_quoting(said))


def form_refusal(page: LexborHTMLParser) -> ForumError | None:
    """Why a reply or PM form came back. A "Send report" has a line for each recipient, and we send to one."""
    report = [text_of(line) for line in page.css(".windowbg .content > span.error, .windowbg > span.error")]
    errors = [text_of(line) for line in page.css("#errors #error_list, .errorbox li.error")]
    if not (said := " ".join(report + errors).strip()[:300]):
        return None
    if any(line.startswith("PM successfully sent") for line in report):
        return ReplyLost(_quoting(said))
    return _kind(_QUOTED_NAME.sub("", said) if report else said, _ON_FORM, Refused)(_quoting(said))


def _kind(said: str, kinds: tuple[tuple[str, type[ForumError]], ...], otherwise: type[ForumError]) -> type[ForumError]:
    return next((kind for phrases, kind in kinds if re.search(phrases, said, re.IGNORECASE)), otherwise)


def _quoting(said: str) -> str:
    return f'the forum says: "{said}"'
