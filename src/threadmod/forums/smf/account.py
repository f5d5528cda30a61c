"""Being logged in: fetching pages as the member, and submitting forms so that the outcome is never in false doubt."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from hashlib import sha1
from typing import NamedTuple, TypeVar

from selectolax.lexbor import LexborHTMLParser

from threadmod.forums.errors import (
    ForumError,
    LoginRefused,
    Missing,
    NeedsModerator,
    ReplyLost,
    Unavailable,
)
from threadmod.forums.html import Form, read_form, text_of
from threadmod.forums.model import Login, Member
from threadmod.forums.session import Reply, Session, read_answer
from threadmod.forums.smf import layout
from threadmod.forums.smf.entities import without_entities
from threadmod.forums.smf.refusals import Flood, Maintenance, StaleForm, form_refusal, refusal
from threadmod.forums.smf.stored import refuse_if_cut

T = TypeVar("T")

_TRIES = 3
_LOGINS = 2  # One that does not last may be bad luck, and is no reason to stop the site.
_SHORT_WAIT = 10  # Seconds. A flood wait up to this or the profile's is slept through; a longer one is handed on.
_CAPTCHA = ".verification_control, .post_verification, .g-recaptcha"


class Served(NamedTuple):
    page: LexborHTMLParser
    reply: Reply


class Visitor:
    """Queries are what follows `index.php?`. They are joined by hand, since SMF does not understand an encoded `;`."""

    def __init__(self, session: Session, login: Login | None) -> None:
        self.session = session
        self.site = session.site
        session.bodies = layout.bodies  # Only the account's own settings can make a page shorter.
        self.is_2_1 = False  # By the last page read.
        self._login = login
        self._refused: set[str] = set()  # Digests of passwords. More tries with one would lock the member out.

    @cached_property
    def member(self) -> Member:
        return self.identify()

    def identify(self) -> Member:
        page = self.get("action=profile").page
        number = layout.member_id(page.css_first('a[href*="area=showposts"][href*="u="]'))
        if number is None:
            raise Unavailable("the account's profile page does not give its member id")
        return Member(number, layout.viewer_name(page))

    def get(self, query: str, *, guest_will_do: bool = False) -> Served:
        """A page as the member sees it, logging in if need be. `guest_will_do` is for having no account at all."""
        if self._login is None and not guest_will_do:
            raise NeedsModerator("this needs an account on the forum. Store one with `threadmod login`.")
        served = self._fetch(query)
        logins = 0
        while self._login and not layout.session_token(served.page):
            if logins == _LOGINS:
                raise NeedsModerator(
                    "the forum accepts the password but treats us as a guest. Check the site's `url`, and that the "
                    "account has no two-factor login, which threadmod cannot pass."
                )
            self.insisting(partial(self._log_in, self._login))
            served, logins = self._fetch(query), logins + 1
        if error := refusal(served.page):
            raise error
        if served.page.css_first("#frmLogin") and not self._login and not served.page.css_first("#forumposts"):
            raise Missing("the topic is missing, or guests may not read it")
        return served

    def get_xml(self, query: str) -> str:
        """These answers do not show who asked, so they follow a page that does."""
        reply = self.session.get(f"index.php?{query};xml")
        if "</smf>" not in reply.text:
            page = layout.parse(reply.text, reply.status)
            raise refusal(page) or Unavailable("the forum sent a page in place of the data asked for")
        return reply.text

    def form(self, query: str) -> Form:
        """The form for a post or PM."""
        form = self.get(query).page.css_first("form#postmodify")
        if form is None:
            raise Unavailable("the forum's page has no form to write in")
        if form.css_first(_CAPTCHA):
            raise NeedsModerator("the forum asks this account for a CAPTCHA, as SMF does until it has made a few posts")
        return read_form(form)

    def submit(self, form: Form, changes: Mapping[str, str | None], success: str) -> str:
        """Send a form once, and return the redirect that accepts it, which must match `success` and is not followed."""
        if message := changes.get("message"):
            message = without_entities(message) if self.is_2_1 else message
            refuse_if_cut(changes.get("subject") or "", message, self.session.charset)
            changes = {**changes, "message": message}
        reply = self.session.post(form.action, form.filled({"message_mode": "0", **changes}))
        if not reply.location:
            raise _why_not(reply)
        if "action=agreement" in reply.location:
            raise _new_agreement()
        if not re.search(success, reply.location):
            raise ReplyLost("the forum answered with an unexpected redirect")
        return reply.location

    def insisting(self, attempt: Callable[[], T]) -> T:
        """Fetch and send a form again after a refusal that soon passes. Any refusal may have used the old form up."""
        for _ in range(_TRIES - 1):
            try:
                return attempt()
            except StaleForm:
                continue
            except Flood as flood:
                if flood.wait > max(self.site.flood_seconds, _SHORT_WAIT):
                    raise
                self.session.clock.sleep(flood.wait + 1)  # The refused try restarted the wait.
        return attempt()

    def _fetch(self, query: str) -> Served:
        reply = self.session.get(f"index.php?{query}")
        if reply.location:
            raise self._sent_elsewhere(reply.location)
        page = layout.parse(reply.text, reply.status)
        if isinstance(error := refusal(page), NeedsModerator | Maintenance):  # Logging in would not help.
            raise error
        self.is_2_1 = layout.is_2_1(page)
        return Served(page, reply)

    def _sent_elsewhere(self, location: str) -> ForumError:
        if "action=agreement" in location:
            return _new_agreement()
        self.session.refuse_elsewhere(location)
        return Unavailable("the forum redirected to another of its pages")

    def _log_in(self, login: Login) -> None:
        password = login.password()
        digest = sha1(password.encode()).hexdigest()
        if digest in self._refused:
            raise _login_refused("this password was refused before")
        page = self._fetch("action=login").page
        if not (box := page.css_first("form#frmLogin")):
            raise refusal(page) or Unavailable("the forum's login page has no form")
        if box.css_first(_CAPTCHA):
            raise NeedsModerator("the forum's login form has a CAPTCHA, which threadmod never works around")
        form = read_form(box)
        try:
            reply = self.session.post(form.action, form.filled(self._credentials(form, login.account, password)))
        except ReplyLost as lost:  # A login stores nothing that could be stored twice.
            raise Unavailable(str(lost)) from None
        if "sa=check" not in (reply.location or ""):
            reason = self._login_error(reply)
            self._refused.add(digest)
            raise _login_refused(reason)

    def _credentials(self, form: Form, account: str, password: str) -> dict[str, str]:
        """Over plain HTTP the password is hashed with the session's token, as SMF 2.0's own script does it."""
        fields = {"user": account, "passwrd": password, "cookieneverexp": "on", "cookielength": "3153600"}
        tokens = [value for _, value in form.fields if re.fullmatch(r"[0-9a-f]{32}", value)]
        if self.site.url.startswith("https:") or form.get("hash_passwrd") is None or "@" in account or not tokens:
            return fields
        name, secret = (text.encode(self.session.charset, "xmlcharrefreplace") for text in (account, password))
        stored = sha1(name.lower() + secret).hexdigest()
        return fields | {"passwrd": "", "hash_passwrd": sha1((stored + tokens[0]).encode()).hexdigest()}

    def _login_error(self, reply: Reply) -> str:
        """What the forum has against the name or password. Any other failure is raised."""
        if reply.location:
            if "action=reminder" in reply.location:
                return "too many wrong passwords"
            raise self._sent_elsewhere(reply.location)
        page = layout.parse(reply.text, reply.status)
        if said := text_of(page.css_first("#frmLogin .error, .login .errorbox")):
            return said[:200]
        raise refusal(page) or Unavailable("the forum neither accepted nor refused the login")


def _why_not(reply: Reply) -> ForumError:
    """Only a refusal that SMF is known to make before it stores anything proves that it stored nothing."""
    if reply.status == 503 and "<title>Maintenance Mode</title>" in reply.text:
        return Maintenance("the forum is in maintenance mode")
    if reply.status >= 500:
        return ReplyLost(f"the forum answered HTTP {reply.status}")
    page = read_answer(reply, layout.parse)
    error = refusal(page) or form_refusal(page)
    if type(error) is Unavailable:
        return ReplyLost(str(error))
    turned_away = error or page.css_first("#frmLogin")
    if (
        turned_away
        and not layout.session_token(page)
        and not isinstance(error, NeedsModerator | Maintenance | ReplyLost)
    ):
        return StaleForm("the forum logged us out")
    return error or ReplyLost("the forum neither accepted nor refused it")


def _login_refused(reason: str) -> LoginRefused:
    return LoginRefused(f"login refused ({reason}). Store the right name and password with `threadmod login`.")


def _new_agreement() -> NeedsModerator:
    return NeedsModerator("the forum has a new user agreement. Log in with a browser to read and accept it.")
