"""One request to phpBB: who is asking, and what every page needs."""

import re
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha1

from threadmod.practice.board import Board, Member, Topic
from threadmod.practice.exchange import Refusal, Request, Response, render
from threadmod.practice.phpbb.markup import PhpbbMarkup, date

STYLES = {4: "mafScum", 7: "mafBlack"}
TOKEN_SECONDS = 7200
INVALID_FORM = "The submitted form was invalid. Try submitting again."
TOO_SOON = "You cannot make another post so soon after your last."

_SALT = secrets.token_hex(8)
_FOUR_BYTES = re.compile("[\U00010000-\U0010ffff]")


@dataclass
class BoardSession:
    seen: datetime
    agent: str
    member: Member | None = None
    key: str = ""  # One of the member's login keys, for as long as the login holds.
    remembered: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(16))

    def log_in(self, member: Member, remembered: bool) -> None:
        self.member, self.key, self.remembered = member, secrets.token_hex(8), remembered
        member.login_keys.add(self.key)


@dataclass
class Visit:
    board: Board
    request: Request
    session: BoardSession
    last_posts: dict[Member, datetime]  # One timer for a member's posts and PMs.

    @property
    def member(self) -> Member | None:
        return self.session.member

    @property
    def asked_style(self) -> int:
        return 0 if self.board.limits.style_is_forced else self.request.query.number("style")

    def page(self, name: str, title: str, status: int = 200, **variables: object) -> Response:
        now = int(self.board.now().timestamp())
        return render(
            f"phpbb/{name}.html",
            status,
            title=title,
            root="./../" if "/app.php/" in self.request.path else "./",
            viewer=self.member,
            style=STYLES.get(self.asked_style, self.board.limits.style),
            asked_style=self.asked_style,
            sid=self.session.id,
            zone=self.board.site.time_zone,
            form_key=lambda kind: {"creation_time": now, "form_token": self._token(kind, now)},
            date=lambda time: date(self.board, time),
            html=lambda written: PhpbbMarkup.of(self.board, written).html(written.bbcode),
            **variables,
        )

    def notice(self, text: str, status: int = 200, link: str = "") -> Response:
        return self.page("notice", "Information", status, text=text, link=link)

    def refuse(self, text: str, status: int = 200) -> Refusal:
        return Refusal(self.notice(text, status))

    def login_form(self, error: str = "", captcha: bool = False) -> Response:
        return self.page("login", "Login", error=error, captcha=captcha)

    def require_member(self) -> Member:
        if self.member is None:
            raise Refusal(self.login_form())
        return self.member

    def topic(self, number: int) -> Topic:
        topic = self.board.topics.get(number)
        if topic is None:
            raise self.refuse("The requested topic does not exist.", 404)
        if not topic.admits(self.member):
            raise self.refuse("You are not authorised to read this forum.")
        return topic

    def has_token(self, kind: str) -> bool:
        """phpBB rejects a form that is under a second old."""
        made = self.request.form.number("creation_time")
        age = abs(self.board.now().timestamp() - made)
        return 0 < age <= TOKEN_SECONDS and self.request.form["form_token"] == self._token(kind, made)

    def too_soon(self, member: Member) -> bool:
        last = self.last_posts.get(member)
        return last is not None and 0 <= (self.board.now() - last).total_seconds() < self.board.limits.flood_seconds

    def length_errors(self, bbcode: str) -> list[str]:
        limit = self.board.limits.post_length
        if len(bbcode) > limit:
            return [
                f"Your message contains {len(bbcode)} characters.",
                f"The maximum number of allowed characters is {limit}.",
            ]
        return [] if bbcode else ["Your message contains too few characters."]

    def _token(self, kind: str, made: int) -> str:
        owner = self.member.id if self.member else self.session.id
        return sha1(f"{_SALT} {made} {kind} {owner}".encode()).hexdigest()


def refuse_emoji(bbcode: str, column: str) -> None:
    """mafiascum's database holds three bytes a character at most."""
    if _FOUR_BYTES.search(bbcode):
        raise Refusal(render("phpbb/sql_error.html", 503, column=column))
