"""Requests and responses as the practice forum's pages see them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import parse_qsl

from jinja2 import Environment, PackageLoader, StrictUndefined

from threadmod.practice.board import Message, Post

PAGES = Environment(
    loader=PackageLoader("threadmod.practice", "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


class Fields:
    """A query or a form. As in PHP, the last of a repeated name wins and a missing one is empty."""

    def __init__(self, encoded: str, charset: str) -> None:
        self.pairs = parse_qsl(encoded, keep_blank_values=True, encoding=charset, errors="replace")
        self._last = dict(self.pairs)

    def __contains__(self, name: str) -> bool:
        return name in self._last

    def __getitem__(self, name: str) -> str:
        return self._last.get(name, "")

    def number(self, name: str) -> int:
        return to_number(self[name])

    def numbers(self, name: str) -> list[int]:
        return [to_number(value) for key, value in self.pairs if key == name]


@dataclass(frozen=True)
class Request:
    method: str
    url: str  # The path and query, as sent.
    path: str
    query: Fields
    form: Fields
    headers: Mapping[str, str]  # Names are in lower case.

    @property
    def is_send(self) -> bool:
        """Whether it submits a post, an edit or a PM."""
        return bool(self.form["message"]) and "preview" not in self.form

    def cookie(self, name: str) -> str:
        pairs = (part.strip().partition("=") for part in self.headers.get("cookie", "").split(";"))
        return next((value for key, _, value in pairs if key == name), "")


@dataclass
class Response:
    text: str = ""
    status: int = 200
    headers: list[tuple[str, str]] = field(default_factory=list)
    content_type: str = "text/html"


class Refusal(Exception):
    """Ends a request early with this page, as PHP's `exit` does."""

    def __init__(self, response: Response) -> None:
        self.response = response


class Face(Protocol):
    """One forum software's HTTP, over a board."""

    def respond(self, request: Request) -> Response: ...

    def maintenance(self, request: Request) -> Response: ...

    def html(self, written: Post | Message) -> str: ...


def render(template: str, status: int = 200, **variables: object) -> Response:
    return Response(PAGES.get_template(template).render(variables), status)


def redirect(location: str, status: int = 302) -> Response:
    return Response(status=status, headers=[("Location", location)])


def set_cookie(name: str, value: str) -> tuple[str, str]:
    """Max-Age, since a date from a fast clock may be in the client's past."""
    return "Set-Cookie", f"{name}={value}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"


def to_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def page_starts(start: int, total: int, per_page: int) -> list[int]:
    """The offsets that a page index links: the first, the last and those nearby, however long the thread."""
    current, last = start // per_page, max(total - 1, 0) // per_page
    nearby = range(max(current - 2, 0), min(current + 2, last) + 1)
    return [page * per_page for page in sorted({0, *nearby, last})]
