"""Ways for the practice forum to fail on cue."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from threadmod.practice.exchange import Request, Response


class Fault(Enum):
    # The request is not carried out.
    DROPPED = auto()  # The connection closes with no reply.
    RATE_LIMITED = auto()  # 429 with Retry-After.
    UNAVAILABLE = auto()  # A proxy's 503.
    MAINTENANCE = auto()  # The forum's own notice: a 503 on SMF, a 200 on phpBB.
    CHALLENGE = auto()  # A bot check in front of the forum.
    LOGOUT = auto()  # Everybody is logged out first, so a guest is answered.
    # The request is carried out.
    DELAYED = auto()  # The connection closes with no reply, and the forum gets round to it a minute later.
    LOST_REPLY = auto()  # The connection closes with no reply.
    GATEWAY_TIMEOUT = auto()  # A proxy's 504.
    TRUNCATED = auto()  # Half the page, in a response that is valid HTTP.
    CUT_OFF = auto()  # The connection closes half-way through the response.


@dataclass
class _Queued:
    fault: Fault
    when: Callable[[Request], bool]
    times: int


class Faults:
    """`before` and `after` are called around every request to the forum, in the server's thread.

    `after` runs when the forum has stored whatever it will, and the client has been told nothing yet. Neither holds
    the board's lock, so they may post, sleep or kill the client. `before` may queue a fault for its own request.
    """

    def __init__(self) -> None:
        self.before: Callable[[Request], object] | None = None
        self.after: Callable[[Request, Response], object] | None = None
        self.retry_after = 60
        self.fired: list[tuple[Fault, Request]] = []
        self._queue: list[_Queued] = []
        self._lock = threading.Lock()

    def queue(self, fault: Fault, when: Callable[[Request], bool] = lambda _: True, times: int = 1) -> None:
        """Fail the next requests that match. A request meets one fault at most: the first that was queued."""
        with self._lock:
            self._queue.append(_Queued(fault, when, times))

    def clear(self) -> None:
        with self._lock:
            self._queue.clear()

    def take(self, request: Request) -> Fault | None:
        with self._lock:
            self._queue = [queued for queued in self._queue if queued.times > 0]
            for queued in self._queue:
                if queued.when(request):
                    queued.times -= 1
                    self.fired.append((queued.fault, request))
                    return queued.fault
        return None


def proxy_page(status: int, title: str, *headers: tuple[str, str]) -> Response:
    page = f"<html><head><title>{title}</title></head><body><h1>{title}</h1></body></html>"
    return Response(page, status, list(headers))


def challenge_page() -> Response:
    page = (
        "<!DOCTYPE html><html><head><title>Just a moment...</title></head><body>"
        '<form id="challenge-form"><noscript>Enable JavaScript and cookies to continue</noscript></form></body></html>'
    )
    return Response(page, 403, [("cf-mitigated", "challenge")])
