"""One request to SMF: who is asking, and what every page needs."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime

from threadmod.practice.board import Board, Member, Topic
from threadmod.practice.exchange import Refusal, Request, Response, redirect, render
from threadmod.practice.smf.markup import SmfMarkup, date, entities_live

MISSING = "The topic or board you are looking for appears to be either missing or off limits to you."
TIMED_OUT = "Your session timed out while posting. Please try to re-submit your message."
BAD_TOKEN = "Session verification failed. Please try logging out and back in again, and then try again."


@dataclass
class PhpSession:
    seen: datetime
    agent: str
    token_name: str = field(default_factory=lambda: "a" + secrets.token_hex(4))
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    spent_seqnums: set[str] = field(default_factory=set)


@dataclass
class Visit:
    board: Board
    request: Request
    session: PhpSession
    member: Member | None
    last_tries: dict[str, datetime]  # SMF times each kind of request per IP address, and here there is only one.

    @property
    def script(self) -> str:
        return f"{self.board.site.url}index.php"

    def page(self, name: str, title: str, **variables: object) -> Response:
        return render(
            f"smf/{name}.html",
            200,
            title=title,
            script=self.script,
            viewer=self.member,
            session=self.session,
            seqnum=secrets.randbelow(10**12),
            now=date(self.board, self.board.now(), relative=False),
            date=lambda time: date(self.board, time),
            html=lambda written: SmfMarkup(self.board, written.smilies).html(written.bbcode),
            typed=entities_live,
            **variables,
        )

    def xml(self, name: str, **variables: object) -> Response:
        response = render(f"smf/{name}.xml", 200, typed=entities_live, **variables)
        response.content_type = "text/xml"
        return response

    def go_to(self, query: str) -> Response:
        return redirect(f"{self.script}?{query}")

    def fatal(self, text: str) -> Refusal:
        return Refusal(self.page("fatal", "An Error Has Occurred!", text=text))

    def login_first(self, warning: str) -> Refusal:
        return Refusal(self.page("login", "Login", warning=warning, error=""))

    def require_member(self, warning: str = "Only registered members are allowed to access this section.") -> Member:
        if self.member is None:
            raise self.login_first(warning)
        return self.member

    def topic(self, number: int) -> Topic:
        topic = self.board.topics.get(number)
        if topic is None or not topic.admits(self.member):
            raise self.fatal(MISSING) if self.member else self.login_first(MISSING)
        return topic

    def has_token(self) -> bool:
        name, request = self.session.token_name, self.request
        same_agent = request.headers.get("user-agent", "") == self.session.agent
        return same_agent and self.session.token in (request.form[name], request.query[name])

    def refuse_resubmission(self) -> None:
        if self.request.form["seqnum"] in self.session.spent_seqnums:
            raise self.fatal(
                "You already submitted this post! "
                "You might have accidentally double clicked or tried to refresh the page."
            )

    def spend_seqnum(self) -> None:
        if seqnum := self.request.form["seqnum"]:
            self.session.spent_seqnums.add(seqnum)

    def too_soon(self, kind: str, seconds: float) -> bool:
        """A refused try restarts the wait."""
        last, now = self.last_tries.get(kind), self.board.now()
        self.last_tries[kind] = now
        return last is not None and 0 <= (now - last).total_seconds() < seconds

    def refuse_flood(self, kind: str) -> None:
        seconds = self.board.limits.flood_seconds
        if self.too_soon(kind, seconds):
            raise self.fatal(
                f"The last {kind} from your IP was less than {seconds:.0f} seconds ago. Please try again later."
            )
