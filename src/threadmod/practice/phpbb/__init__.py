"""phpBB 3.3 with mafiascum's style and extensions."""

from collections.abc import Callable
from datetime import datetime, timedelta

from threadmod.practice.board import Board, Member, Message, Post
from threadmod.practice.exchange import Refusal, Request, Response, set_cookie, to_number
from threadmod.practice.phpbb import members, messages, posting, threads
from threadmod.practice.phpbb.markup import PhpbbMarkup
from threadmod.practice.phpbb.visit import BoardSession, Visit

COOKIE = "phpbb3_practice"
GUEST_ID = 1
SESSION_LIFE = timedelta(hours=1)
CONTROL_PANEL = {"login": members.log_in, "personal": members.preferences}
SCRIPTS: dict[str, Callable[[Visit], Response]] = {
    "viewtopic.php": threads.thread,
    "lock": threads.lock,
    "posting.php": posting.respond,
    "memberlist.php": members.profile,
    "ucp.php": lambda visit: CONTROL_PANEL.get(visit.request.query["mode"], messages.respond)(visit),
}


class PhpbbFace:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._sessions: dict[str, BoardSession] = {}
        self._last_posts: dict[Member, datetime] = {}

    def respond(self, request: Request) -> Response:
        return self._serve(request, SCRIPTS.get(request.path.rpartition("/")[2], threads.index))

    def maintenance(self, request: Request) -> Response:
        return self._serve(request, lambda visit: visit.notice("Sorry but this board is currently unavailable."))

    def html(self, written: Post | Message) -> str:
        return PhpbbMarkup.of(self._board, written).html(written.bbcode)

    def _serve(self, request: Request, script: Callable[[Visit], Response]) -> Response:
        session = self._session(request)
        try:
            response = script(Visit(self._board, request, session, self._last_posts))
        except Refusal as refusal:
            response = refusal.response
        cookies = {
            f"{COOKIE}_u": str(session.member.id if session.member else GUEST_ID),
            f"{COOKIE}_k": session.key if session.remembered else "",
            f"{COOKIE}_sid": session.id,
        }
        response.headers += [
            set_cookie(name, value) for name, value in cookies.items() if request.cookie(name) != value
        ]
        return response

    def _session(self, request: Request) -> BoardSession:
        """A session ends after an idle hour. The autologin key starts another, and is replaced in doing so."""
        now, agent = self._board.now(), request.headers.get("user-agent", "")
        self._sessions = {key: each for key, each in self._sessions.items() if _is_alive(each, now)}
        session = self._sessions.get(request.cookie(f"{COOKIE}_sid"))
        if session is None or session.agent != agent:
            session = BoardSession(now, agent)
            self._sessions[session.id] = session
            member = self._board.members.get(to_number(request.cookie(f"{COOKIE}_u")))
            if member and (key := request.cookie(f"{COOKIE}_k")) in member.login_keys:
                member.login_keys.remove(key)
                session.log_in(member, remembered=True)
        session.seen = now
        return session


def _is_alive(session: BoardSession, now: datetime) -> bool:
    logged_out = session.member is not None and session.key not in session.member.login_keys
    return now - session.seen <= SESSION_LIFE and not logged_out
