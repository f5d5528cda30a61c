"""SMF 2.0 with the Core theme, as Bay 12 runs it."""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta

from threadmod.practice.board import Board, Message, Post
from threadmod.practice.exchange import Refusal, Request, Response, set_cookie, to_number
from threadmod.practice.faults import proxy_page
from threadmod.practice.smf import members, messages, threads
from threadmod.practice.smf.markup import SmfMarkup
from threadmod.practice.smf.visit import PhpSession, Visit

SESSION_LIFE = timedelta(minutes=48)
ACTIONS: dict[str, Callable[[Visit], Response]] = {
    "login": members.login_form,
    "login2": members.log_in,
    "profile": members.profile,
    "suggest": members.suggest,
    "post": threads.form,
    "post2": threads.submit,
    "lock": threads.toggle_lock,
    "quotefast": threads.quote,
    ".xml": threads.feed,
    "pm": messages.respond,
}


class SmfFace:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._sessions: dict[str, PhpSession] = {}
        self._last_tries: dict[str, datetime] = {}

    def respond(self, request: Request) -> Response:
        session_id = self._session_id(request)
        member_id, _, key = request.cookie(members.LOGIN_COOKIE).partition("-")
        member = self._board.members.get(to_number(member_id))
        if member and key not in member.login_keys:
            member = None
        visit = Visit(self._board, request, self._sessions[session_id], member, self._last_tries)
        without_topic = threads.to_post if "msg" in request.query else threads.index
        default = threads.thread if "topic" in request.query else without_topic
        try:
            response = ACTIONS.get(request.query["action"], default)(visit)
        except Refusal as refusal:
            response = refusal.response
        if session_id != request.cookie("PHPSESSID"):
            response.headers.append(set_cookie("PHPSESSID", session_id))
        return response

    def maintenance(self, request: Request) -> Response:
        return proxy_page(503, "Maintenance Mode")

    def html(self, written: Post | Message) -> str:
        return SmfMarkup(self._board, written.smilies).html(written.bbcode)

    def _session_id(self, request: Request) -> str:
        """An idle session dies with its tokens, though the member stays logged in."""
        now = self._board.now()
        self._sessions = {key: each for key, each in self._sessions.items() if now - each.seen <= SESSION_LIFE}
        session_id = request.cookie("PHPSESSID")
        if session_id not in self._sessions:
            session_id = secrets.token_hex(13)
            self._sessions[session_id] = PhpSession(now, request.headers.get("user-agent", ""))
        self._sessions[session_id].seen = now
        return session_id
