"""The one path by which requests reach a site: paced, bounded, and sent only to the site's own host."""

import codecs
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http.cookiejar import LoadError, LWPCookieJar
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

import httpx
import tenacity
from selectolax.lexbor import LexborHTMLParser

from threadmod.clock import Clock
from threadmod.files import write_private
from threadmod.forums.errors import Forbidden, NeedsModerator, Refused, ReplyLost, TooLarge, TooSoon, Unavailable
from threadmod.forums.html import refuse_challenge
from threadmod.forums.oversized import Bodies, fitted
from threadmod.forums.transport import TIMEOUT_SECONDS, Transport
from threadmod.sites import Site

USER_AGENT = f"threadmod/{version('threadmod')} (forum game moderator's assistant)"
MAX_PAGE_BYTES = 8_000_000
MAX_BYTES_TO_FIT = 128_000_000  # Fifty of SMF's longest posts, all smileys.
LONGEST_WAIT_IN_PLACE = 30.0  # A longer Retry-After is handed to the caller, who has other games to serve.

_META_CHARSET = re.compile(rb"""<meta [^<>]{0,80}charset=["']?([\w-]{1,40})""", re.IGNORECASE)


@dataclass(frozen=True)
class Reply:
    status: int
    url: str
    location: str | None  # Absolute. Redirects are never followed here: on these forums some have side effects.
    headers: Mapping[str, str]
    text: str
    time: datetime  # By the forum's clock.


class Pace:
    """Keeps the requests of every account on one site apart."""

    def __init__(self, clock: Clock, seconds: float) -> None:
        self._clock = clock
        self._seconds = seconds
        self._next = clock.monotonic()

    def wait(self) -> None:
        remaining = self._next - self._clock.monotonic()
        if remaining > max(LONGEST_WAIT_IN_PLACE, self._seconds):
            raise Unavailable("the forum asked us to wait", remaining)
        self._clock.sleep(remaining)

    def rest(self, at_least: float = 0) -> None:
        self._next = self._clock.monotonic() + max(self._seconds, at_least)


def decode(site: Site, body: bytes) -> str:
    """A page that was saved from a browser."""
    return body.decode(_charset("utf-8" if body.startswith(codecs.BOM_UTF8) else None, body, site.charset), "replace")


def _charset(label: str | None, body: bytes, otherwise: str) -> str:
    """The one that a page declares, by `label` or in its head. As in browsers, ISO-8859-1 means Windows-1252."""
    if not label and (meta := _META_CHARSET.search(body)):
        label = meta[1].decode()
    try:
        "é".encode(label or "", "xmlcharrefreplace")  # Python also has codecs that are not charsets.
    except (LookupError, ValueError):
        return otherwise
    name = codecs.lookup(label or "").name
    return "cp1252" if name in ("iso8859-1", "ascii") else name


class Session:
    def __init__(self, site: Site, clock: Clock, cookies: Path | None = None, pace: Pace | None = None) -> None:
        self.site = site
        self.clock = clock
        self.charset = site.charset  # That of the last page, in which its form is sent back.
        self.cutoffs: Collection[datetime] = ()  # When phases end. Near one, a date without seconds will not do.
        self.last_reply: Reply | None = None  # None while a request is unanswered.
        self.bodies: Bodies | None = None  # With it, a page over the limit loses its longest posts and is read.
        self._pace = pace or Pace(clock, site.request_seconds)
        self._base = httpx.URL(site.url.rstrip("/") + "/")
        self._cookie_file = cookies
        self._jar = LWPCookieJar()
        if cookies:
            with suppress(FileNotFoundError, LoadError, UnicodeDecodeError):  # Without them we log in again.
                self._jar.load(str(cookies), ignore_discard=True)
        self._saved = self._jar.as_lwp_str()
        self._transport = Transport(self._base)
        self._client = httpx.Client(
            cookies=self._jar, headers={"User-Agent": USER_AGENT}, timeout=TIMEOUT_SECONDS, transport=self._transport
        )
        self._last_date: tuple[datetime, float] | None = None

    def close(self) -> None:
        self._client.close()

    def forum_time(self) -> datetime:
        """Now by the forum's clock, which stamps the posts. Deadlines are judged by it, not by ours."""
        if self._last_date is None:
            return self.clock.now()
        date, seen = self._last_date
        return date + timedelta(seconds=self.clock.monotonic() - seen)

    def get(self, url: str) -> Reply:
        """Read a page, trying again after a passing fault. `url` may be relative to the site's."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_passing),
            stop=tenacity.stop_after_attempt(3),
            wait=tenacity.wait_exponential(multiplier=2),
            sleep=self.clock.sleep,
            reraise=True,
        )
        return retrying(self.get_once, url)

    @contextmanager
    def whole_pages(self) -> Iterator[None]:
        """For a request that can be made again for a smaller page."""
        bodies, self.bodies = self.bodies, None
        try:
            yield
        finally:
            self.bodies = bodies

    def get_once(self, url: str) -> Reply:
        """For a link that changes something, such as a lock toggle."""
        try:
            reply = self._request("GET", url)
        except httpx.HTTPError as error:
            raise Unavailable(self._transport.explain(error)) from None
        if reply.status == 429 or reply.status >= 500:
            state = "asks for fewer requests" if reply.status == 429 else "is down or overloaded"
            raise Unavailable(f"the forum {state} (HTTP {reply.status}). Try again later.", _retry_after(reply))
        return reply

    def post(self, url: str, fields: Sequence[tuple[str, str]]) -> Reply:
        """Submit a form, once. A 5xx is returned, since only the adapter can tell whether anything was stored."""
        content = urlencode(fields, encoding=self.charset, errors="xmlcharrefreplace")
        try:
            reply = self._request("POST", url, content)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise Unavailable(self._transport.explain(error)) from None
        except httpx.HTTPError as error:
            raise ReplyLost(f"the forum's reply was lost ({type(error).__name__})") from None
        if reply.status == 429:
            raise TooSoon("the forum answered HTTP 429", _retry_after(reply) or 60)
        return reply

    def refuse_elsewhere(self, url: str | httpx.URL) -> None:
        """`url` is absolute, as a reply's `location` is."""
        target = httpx.URL(url)
        if (target.scheme, target.host, target.port) != (self._base.scheme, self._base.host, self._base.port):
            raise NeedsModerator(
                f"the forum points to {target.scheme}://{target.netloc.decode()}, which is not the address in its "
                "profile. If it has moved, change `url` there."
            )

    def _request(self, method: str, url: str, form: str | None = None) -> Reply:
        target = self._base.join(url)
        self.refuse_elsewhere(target)
        headers = {} if form is None else {"Content-Type": "application/x-www-form-urlencoded"}
        self.last_reply = None
        self._pace.wait()
        try:
            with self._client.stream(method, target, content=form, headers=headers) as response:
                body = _bounded(response, self.bodies)
        finally:
            self._pace.rest()
        date = _http_date(response.headers.get("Date", ""))
        if date:
            self._last_date = date, self.clock.monotonic()
        location = response.headers.get("Location")
        charset = _charset(response.charset_encoding, body, self.charset)
        if response.status_code == 200:  # A redirect or a proxy's error page has the web server's, not the forum's.
            self.charset = charset
        reply = self.last_reply = Reply(
            status=response.status_code,
            url=str(target),
            location=str(target.join(location)) if location else None,
            headers=response.headers,
            text=body.decode(charset, "replace"),
            time=date or self.clock.now(),
        )
        self._pace.rest(_retry_after(reply) or 0)
        self._save_cookies()
        if reply.status in (429, 503):  # Some challenges come as these, and must not be retried like an outage.
            refuse_challenge(reply.text)
        return reply

    def _save_cookies(self) -> None:
        cookies = self._jar.as_lwp_str()
        if self._cookie_file and cookies != self._saved:
            with suppress(OSError):  # A full disk must not hide a reply the forum has given. The next one tries again.
                write_private(self._cookie_file, "#LWP-Cookies-2.0\n" + cookies)
                self._saved = cookies


def read_answer(reply: Reply, parse: Callable[[str, int], LexborHTMLParser]) -> LexborHTMLParser:
    """The page that answers a form. If it is not the forum's own, the form may have been stored all the same."""
    try:
        return parse(reply.text, reply.status)
    except Forbidden:  # The form was served a moment ago, so it is the text that a filter dislikes.
        advice = "Reword it, or send it by hand."
        raise Refused(f"the web server turned this text away (HTTP {reply.status}). {advice}") from None
    except Unavailable as fault:
        raise ReplyLost(str(fault)) from None


def _bounded(response: httpx.Response, bodies: Bodies | None) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > (MAX_BYTES_TO_FIT if bodies else MAX_PAGE_BYTES):
            break
    else:
        body = fitted(body, bodies, MAX_PAGE_BYTES) if bodies and len(body) > MAX_PAGE_BYTES else body
    if len(body) > MAX_PAGE_BYTES:
        fault = TooLarge if response.request.method == "GET" else ReplyLost
        raise fault(f"a page is over the limit of {MAX_PAGE_BYTES // 1_000_000} MB")
    return bytes(body)


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, TooLarge):
        return False
    return isinstance(error, Unavailable) and (error.retry_after or 0) <= LONGEST_WAIT_IN_PLACE


def _http_date(text: str) -> datetime | None:
    try:
        return parsedate_to_datetime(text).replace(tzinfo=UTC)
    except ValueError:
        return None


def _retry_after(reply: Reply) -> float | None:
    value = reply.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    date = _http_date(value)
    return max((date - reply.time).total_seconds(), 0) if date else None
