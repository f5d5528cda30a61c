"""A whole forum adapter, for an imaginary forum that answers in JSON and has no private topics."""

import json
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

import msgspec

from threadmod.forums.errors import Missing, NeedsModerator, NewPosts, Refused, ReplyLost, Unavailable
from threadmod.forums.model import Inbox, Login, Member, Message, Page, Post, Software, Source
from threadmod.forums.session import Reply, Session


class JsonBoard:
    def __init__(self, session: Session, login: Login | None) -> None:
        self._session = session
        self._login = login

    def whoami(self) -> Member:
        return msgspec.convert(self._get("me"), Member)

    def find_member(self, name: str) -> Member | None:
        return msgspec.convert(self._get(f"members?name={quote(name, safe='')}"), Member | None)

    def read_thread(self, topic: int, since: Post | None = None) -> Iterator[Page]:
        yield msgspec.convert(self._get(f"topics/{topic}?from={since.id if since else 0}"), Page)

    def read_inbox(self, known: Collection[int], wanted: Callable[[int | None, str], bool]) -> Inbox:
        new = [pm for pm in msgspec.convert(self._get("inbox"), list[Message]) if pm.id not in known]
        return Inbox(
            messages=tuple(
                pm if wanted(pm.sender_id, pm.sender) else msgspec.structs.replace(pm, html="") for pm in new
            )
        )

    def post(self, topic: int, subject: str, bbcode: str, *, after: int | None = None) -> int:
        return int(self._send(f"topics/{topic}", subject=subject, bbcode=bbcode, after=after or ""))

    def source(self, topic: int, post: int) -> Source:
        return msgspec.convert(self._get(f"posts/{post}"), Source)

    def edit(self, topic: int, post: int, source: Source) -> None:
        self._send(f"posts/{post}", subject=source.subject, bbcode=source.bbcode)

    def set_locked(self, topic: int, locked: bool) -> None:
        self._send(f"topics/{topic}/lock", locked=int(locked))

    def send_pm(self, to: Member, subject: str, bbcode: str) -> None:
        self._send("pms", to=to.id, subject=subject, bbcode=bbcode)

    def pm_was_sent(self, to: Member, subject: str, since: datetime) -> bool | None:
        return None  # This forum keeps no copies, so after a lost reply the moderator is asked.

    def create_private_topic(self, subject: str, bbcode: str, members: Collection[Member]) -> int:
        raise Refused("this forum has no private topics")

    def find_private_topic(self, subject: str) -> int | None:
        return None

    def change_members(self, topic: int, add: Collection[Member], remove: Collection[Member] = ()) -> None:
        raise Refused("this forum has no private topics")

    def _get(self, path: str) -> Any:
        reply = self._logged_in(lambda: self._session.get(path))
        if reply.status == 404:
            raise Missing(f"the forum has no {path}")
        if reply.status != 200:
            raise Unavailable(f"the forum answered HTTP {reply.status}")
        return json.loads(reply.text)

    def _send(self, path: str, **fields: object) -> str:
        reply = self._logged_in(lambda: self._session.post(path, [(key, str(value)) for key, value in fields.items()]))
        if reply.status == 409:
            raise NewPosts("somebody has posted since")
        if reply.status >= 500:
            raise ReplyLost(f"the forum answered HTTP {reply.status}")
        if reply.status != 200:
            raise Refused(f"the forum answered HTTP {reply.status}")
        return reply.text

    def _logged_in(self, request: Callable[[], Reply]) -> Reply:
        reply = request()
        if reply.status != 401 or self._login is None:
            return reply
        if (
            self._session.post("login", [("name", self._login.account), ("password", self._login.password())]).status
            != 200
        ):
            raise NeedsModerator("the login was refused")
        return request()


SOFTWARE = Software(
    connect=JsonBoard,
    read_page=lambda site, saved: msgspec.json.decode(saved, type=Page),
    topic_in=lambda url: int(number) if (number := url.rpartition("topics/")[2]).isdecimal() else None,
    links={"topic": "topics/{topic}", "post": "posts/{post}"},
)
