"""The pages under /practice/, where a moderator reads everything and plays every part."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from threadmod.errors import Problem
from threadmod.practice.board import Board, Member, Topic
from threadmod.practice.exchange import Face, Fields, Request, Response, page_starts, redirect, render, to_number

SKIPS = {10: "10 minutes", 60: "1 hour", 360: "6 hours", 1440: "1 day"}


@dataclass(frozen=True)
class Played:
    """What the pages know of the game on the forum."""

    moderator: str = ""
    zone: tzinfo = UTC
    phase: str = ""
    deadline: datetime | None = None  # None while no clock is running.


class Rehearsal:
    def __init__(self, board: Board, face: Face, skip: Callable[[float], None] | None) -> None:
        self.played = Played()
        self._speaker = ""  # Who last posted from these pages.
        self._board = board
        self._face = face
        self._skip = skip
        self._token = secrets.token_hex(16)

    def respond(self, request: Request) -> Response:
        if request.method == "POST" and not self._is_from_our_page(request):
            return self._notice(403, "That form did not come from this practice forum. Reload the page and try again.")
        if self._skip and request.form["skip"]:
            self._skip(self._skips().get(request.form["skip"], ("", 0))[1])  # Outside the lock: it may wait for a poll.
            return redirect(request.path, 303)
        return self._show(request)

    def _skips(self) -> dict[str, tuple[str, float]]:
        """Each button's label and seconds. That for the deadline names its phase, so a second press skips no other."""
        skips: dict[str, tuple[str, float]] = {str(minutes): (label, minutes * 60) for minutes, label in SKIPS.items()}
        played, now = self.played, self._board.now()
        if played.deadline and played.deadline > now:
            skips[played.phase] = (f"To the deadline of {played.phase}", (played.deadline - now).total_seconds() + 1)
        return skips if self._skip else {}

    def counterpart(self, request: Request) -> Response:
        """Send a browser from either forum's link for a post or topic to the page here that shows it."""
        number, _, place = request.query["topic"].partition(".msg")
        with self._board.lock:
            if post := self._board.posts_by_id.get(request.query.number("p") or to_number(place)):
                start = self._board.topics[post.topic].position(post.id)
                return redirect(f"/practice/topic/{post.topic}?start={start}#p{post.id}")
        topic = request.query.number("t") or to_number(number.partition(".")[0])
        return redirect(f"/practice/topic/{topic}" if topic else "/practice/")

    def _is_from_our_page(self, request: Request) -> bool:
        own = f"http://{request.headers['host']}"
        has_token = secrets.compare_digest(request.form["token"].encode(), self._token.encode())
        return has_token and request.headers.get("origin", own) == own

    def _show(self, request: Request) -> Response:
        board = self._board
        with board.lock:
            match request.path.strip("/").split("/"):
                case ["practice"]:
                    return self._page("index")
                case ["practice", "topic", number] if to_number(number) in board.topics:
                    return self._thread(request, board.topics[int(number)])
                case ["practice", "inbox", number] if to_number(number) in board.members:
                    return self._inbox(request, board.members[int(number)])
            return self._notice(404, "There is no such page.")

    def _thread(self, request: Request, topic: Topic) -> Response:
        error = ""
        if request.method == "POST":
            try:
                return redirect(f"/practice/topic/{topic.id}{self._write(topic, request.form)}", 303)
            except Problem as problem:
                error = str(problem)
        per_page = self._board.site.posts_per_page
        last = len(topic.posts) - 1
        start = min(request.query.number("start"), last) if "start" in request.query else last
        if edited := request.form.number("edit"):
            start = min(topic.position(edited), last)
        speakers = [member.name for member in self._board.members.values() if topic.admits(member)]
        wanted = (request.form["as"], request.query["as"], self._speaker)
        players = (name for name in speakers if name != self.played.moderator)
        start -= start % per_page
        return self._page(
            "topic",
            400 if error else 200,
            topic=topic,
            posts=topic.posts[start : start + per_page],
            start=start,
            starts=page_starts(start, len(topic.posts), per_page),
            per_page=per_page,
            speakers=speakers,
            speaker=next((name for name in (*wanted, *players) if name in speakers), ""),
            refused_edit=edited if edited in self._board.posts_by_id else 0,
            form=request.form,
            error=error,
        )

    def _write(self, topic: Topic, form: Fields) -> str:
        """Post, edit or delete, and return the end of the URL that shows the result."""
        if form.number("delete") and form.number("delete") != topic.posts[0].id:
            self._board.delete(form.number("delete"))
            return ""
        if edited := form.number("edit"):
            self._board.edit(edited, self._message(form))
            return f"?start={topic.position(edited)}#p{edited}"
        post = self._board.post(topic.id, form["as"], self._message(form))
        self._speaker = post.author
        return f"?start={topic.position(post.id)}#p{post.id}"

    def _inbox(self, request: Request, member: Member) -> Response:
        form, error = request.form, ""
        if request.method == "POST":
            try:
                subject = form["subject"].strip() or "(No subject)"
                self._board.send_pm(member.name, form["to"], subject, self._message(form))
                return redirect(f"/practice/inbox/{member.id}", 303)
            except Problem as problem:
                error = str(problem)
        messages = sorted({*member.received, *member.sent}, key=lambda message: -message.id)
        last_sender = member.received[-1].sender if member.received else ""
        to = form["to"] or (last_sender if self.played.moderator in ("", member.name) else self.played.moderator)
        return self._page(
            "inbox", 400 if error else 200, owner=member, messages=messages, to=to, form=form, error=error
        )

    def _message(self, form: Fields) -> str:
        message = form["message"].replace("\r\n", "\n").strip()
        if not message:
            raise Problem("Write something first.")
        if len(message) > self._board.limits.post_length:
            raise Problem(f"That is over this forum's limit of {self._board.limits.post_length:,} characters.")
        return message

    def _notice(self, status: int, text: str) -> Response:
        with self._board.lock:
            return self._page("notice", status, text=text)

    def _page(self, name: str, status: int = 200, **variables: object) -> Response:
        return render(
            f"rehearsal/{name}.html",
            status,
            board=self._board,
            html=self._face.html,
            token=self._token,
            skips=self._skips(),
            zone=self.played.zone,
            **variables,
        )
