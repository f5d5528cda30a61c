"""One account's visit to a board: staying logged in, and submitting forms at the pace phpBB demands."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

from threadmod.forums.errors import LoginRefused, NeedsModerator, Refused, ReplyLost, TooSoon, Unavailable
from threadmod.forums.html import Form, attribute, read_form, text_of
from threadmod.forums.model import Login, Member
from threadmod.forums.oversized import inside_divs
from threadmod.forums.phpbb import pages, refusals, styles
from threadmod.forums.phpbb.pages import Html
from threadmod.forums.phpbb.refusals import Flooding, StaleForm
from threadmod.forums.session import LONGEST_WAIT_IN_PLACE, Reply, Session, read_answer

LOGIN = "ucp.php?mode=login"
FORM_SECONDS = 1.1  # phpBB rejects a form that is under a second old.
SHORTEST_FLOOD_WAIT = 5.0  # For a board that has flood control although its profile says it has none.
STYLE_SEARCH_SECONDS = 6 * 3600  # How long a board that gave no known style is left unasked.

_CAPTCHA = "input[name=confirm_code], input[name=qa_answer], .g-recaptcha, .h-captcha, .cf-turnstile"

T = TypeVar("T")
Fields = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class View:
    """A page, with the address that its links are relative to."""

    url: str
    page: Html

    def form(self, selector: str, wanted: str) -> Form:
        node = pages.first_own(self.page, selector)
        if node is None:
            raise refusals.unexpected(self.page, wanted)
        if node.css_first(_CAPTCHA):
            raise NeedsModerator(f"{wanted} has a CAPTCHA, which threadmod never works around. Use a browser once.")
        form = read_form(node)
        return Form(urljoin(self.url, form.action), form.fields)


@dataclass(frozen=True)
class Redirect:
    url: str


class Browser:
    def __init__(self, session: Session, login: Login | None) -> None:
        self.session = session
        session.bodies = partial(inside_divs, b'<div class="content">')
        self._login = login
        self._refused: tuple[bytes, str] | None = None  # The digest of a refused password, and the reason.
        self._form_ready = 0.0
        self._flood_ends = 0.0
        self._style: int | None = None  # The id to ask for with each request. The account's own choice stays as it is.
        self._style_searches: dict[str, float] = {}  # When a page that came in no known style may be tried again.

    def read(self, url: str) -> View:
        """A page as the account sees it, or as a guest does if there is no account."""
        view = self._get(url)
        if self._login is None:
            return view
        if not pages.is_logged_in(view.page):
            self._log_in(self._login)
            view = self._get(url)
        if styles.unknown_style(view.page) and self._may_search(styles.PREFERENCES):
            offered = styles.known_ids(self._get(styles.PREFERENCES).page)
            self._find_style(styles.PREFERENCES, offered or styles.LIKELY_IDS)
            view = self._get(url)
        if not pages.is_logged_in(view.page):
            raise Unavailable(f"the forum accepted the login but did not keep it{styles.advice(view.page)}")
        return view

    def read_as_member(self, url: str) -> View:
        if self._login is None:
            raise NeedsModerator("a guest cannot do that. Store an account with `threadmod login`.")
        return self.read(url)

    def whoami(self) -> Member:
        page = self.read_as_member("index.php").page
        name = text_of(page.css_first("#username_logged_in .username, #username_logged_in .username-coloured"))
        profile = attribute(page.css_first('#username_logged_in a[href*="mode=viewprofile"]'), "href")
        member_id = pages.number_in(profile, "u")
        if not name or member_id is None:
            raise refusals.unexpected(page, "one that names the account")
        return Member(member_id, name)

    def with_fresh_forms(self, attempt: Callable[[], T]) -> T:
        """Run `attempt`, which fetches a form and submits it, again after a refusal that a new form can cure."""
        for _ in range(2):
            with suppress(StaleForm, Flooding):
                return attempt()
        return attempt()

    def wait_out_flood(self) -> None:
        """Posts and PMs share one timer. Waiting before the form is fetched keeps the form's news fresh."""
        remaining = self._flood_ends - self.session.clock.monotonic()
        if remaining > LONGEST_WAIT_IN_PLACE:
            raise TooSoon("the forum's flood control allows no post or PM yet", remaining)
        self.session.clock.sleep(remaining)

    def publish(self, url: str, fields: Fields) -> View | Redirect:
        """Submit a new post or PM, which starts the flood timer if it may have been stored."""
        try:
            answer = self.submit(url, fields)
        except ReplyLost:
            self._start_flood_timer(self.session.site.flood_seconds)
            raise
        except Flooding as refusal:
            self._start_flood_timer(refusal.wait)
            raise
        if isinstance(answer, Redirect) or refusals.notice_on(answer.page):
            self._start_flood_timer(self.session.site.flood_seconds)
        return answer

    def submit(self, url: str, fields: Fields) -> View | Redirect:
        """Post a form once and raise any refusal. The caller must still find proof of success in the answer."""
        reply = self._post(url, fields)
        if reply.location:
            return Redirect(reply.location)
        page = _parse_answer(reply)
        refusal = refusals.notice_refusal(page)
        if complaint := refusals.complaint_on(page):
            flood_wait = self.session.site.flood_seconds or SHORTEST_FLOOD_WAIT
            refusal = refusals.form_refusal(complaint, flood_wait)
        turned_away = refusal is not None or page.css_first("form#login") is not None
        if turned_away and not pages.is_logged_in(page) and not isinstance(refusal, NeedsModerator | ReplyLost):
            raise StaleForm("the forum ended the session")
        if refusal:
            raise refusal
        return View(reply.url, page)

    def _get(self, url: str) -> View:
        reply = self.session.get(styles.in_style(url, self._style))
        if reply.location:
            self.session.refuse_elsewhere(reply.location)
            raise _redirected(reply.location)
        page = pages.parse(reply.text, reply.status)
        if isinstance(ban := refusals.notice_refusal(page), NeedsModerator):
            raise ban
        self._form_ready = self.session.clock.monotonic() + FORM_SECONDS
        return View(reply.url, page)

    def _post(self, url: str, fields: Fields) -> Reply:
        self.session.clock.sleep(self._form_ready - self.session.clock.monotonic())
        return self.session.post(styles.in_style(url, self._style), fields)

    def _may_search(self, url: str) -> bool:
        return self.session.clock.monotonic() >= self._style_searches.get(url, 0)

    def _find_style(self, url: str, ids: Iterable[int]) -> None:
        """Ask for `url` in each style until it comes in a known one, and keep to that."""
        self._style, faults = None, 0
        for style in ids:
            try:
                reply = self.session.get_once(styles.in_style(url, style))
                page = pages.parse(reply.text, reply.status)
            except Unavailable:  # phpBB crashes on a style whose files are gone. Several faults are an outage.
                faults += 1
                if faults == 3:
                    raise
                continue
            if not styles.unknown_style(page):
                self._style = style
                return
            if not styles.may_be_asked_for(page):
                break
        self._style_searches[url] = self.session.clock.monotonic() + STYLE_SEARCH_SECONDS

    def _login_form(self) -> Form:
        """A guest is shown the board's default style, whatever the account has chosen."""
        view = self._get(LOGIN)
        missing = not view.page.css_first("form#login") and not refusals.notice_on(view.page)
        if missing and styles.unknown_style(view.page) and self._may_search(LOGIN):
            self._find_style(LOGIN, styles.LIKELY_IDS)
            view = self._get(LOGIN)
        return view.form("form#login", "the login form")

    def _start_flood_timer(self, seconds: float) -> None:
        self._flood_ends = self.session.clock.monotonic() + seconds

    def _log_in(self, login: Login) -> None:
        """Three wrong passwords put the account behind a CAPTCHA, so a refused one is never sent again."""
        password = login.password()
        digest = hashlib.sha256(password.encode()).digest()
        if self._refused and self._refused[0] == digest:
            raise LoginRefused(self._refused[1])
        complaint = self.with_fresh_forms(lambda: self._offer(login.account, password))
        if complaint:
            self._refused = digest, f"login refused for {login.account}; {refusals.says(complaint)}"
            raise LoginRefused(self._refused[1])

    def _offer(self, account: str, password: str) -> str | None:
        """Submit the login form, and return the forum's complaint if it has one."""
        form = self._login_form()
        fields = form.filled({"username": account, "password": password, "autologin": "on", "login": "Login"})
        try:
            reply = self._post(form.action, fields)
        except ReplyLost as lost:  # Whatever the caller was about to send has not been sent.
            raise Unavailable(f"could not log in: {lost}") from None
        if reply.location:
            return None
        page = pages.parse(reply.text, reply.status)
        complaint = refusals.complaint_on(page)
        if not complaint and not page.css_first("form#login"):
            raise refusals.unexpected(page, "an answer to the login")
        if isinstance(stale := refusals.form_refusal(complaint, 0), StaleForm):
            raise stale
        return complaint or "log in again"


def unconfirmed(answer: View | Redirect) -> ReplyLost:
    """For an answer that is neither a known refusal nor the proof of success."""
    notice = refusals.notice_on(answer.page) if isinstance(answer, View) else ""
    return ReplyLost(refusals.says(notice) if notice else "the forum's reply does not say whether it was stored")


def _parse_answer(reply: Reply) -> Html:
    if pages.is_crash(reply.text) and "Incorrect string value" in reply.text and "_text" in reply.text:
        raise Refused("the forum's database cannot store a character in the text")
    if reply.status >= 500 and reply.status != 503:  # Bot challenges come as 403 or 503.
        raise ReplyLost(f"the forum answered HTTP {reply.status}")
    return read_answer(reply, pages.parse)


def _redirected(location: str) -> NeedsModerator | Unavailable:
    if pages.value_in(location, "mode") == "reg_details":
        return NeedsModerator("the forum wants the account's password changed. Do that in a browser, then store it.")
    return Unavailable(f"the forum redirects to {urlsplit(location).path}")
