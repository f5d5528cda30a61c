"""The practice forum's HTTP server, on loopback only."""

import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import format_datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Self
from urllib.parse import urlsplit

from msgspec.structs import replace

from threadmod.clock import Clock
from threadmod.errors import Problem
from threadmod.practice.board import Board
from threadmod.practice.exchange import Face, Fields, Request, Response, to_number
from threadmod.practice.faults import Fault, Faults, challenge_page, proxy_page
from threadmod.practice.phpbb import PhpbbFace
from threadmod.practice.rehearsal import Rehearsal
from threadmod.practice.smf import SmfFace
from threadmod.sites import Site

HOST = "127.0.0.1"
MAX_FORM_BYTES = 2_000_000
FACES: dict[str, Callable[[Board], Face]] = {"smf": SmfFace, "phpbb": PhpbbFace}

# No script runs and nothing is fetched from elsewhere, whatever a post holds.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'"


class PracticeForum:
    """Serves while it is open as a context manager. With `skip`, the rehearsal pages can move the clock on."""

    def __init__(self, site: Site, clock: Clock, port: int = 0, skip: Callable[[float], None] | None = None) -> None:
        if site.software not in FACES:
            raise Problem(f"The practice forum imitates {' and '.join(FACES)}, not {site.software!r}.")
        try:
            self._server = _Server(port, self._answer)
        except (OSError, OverflowError) as error:
            raise Problem(f"The practice forum cannot use port {port}: {error}. Choose another.") from None
        self.port = self._server.server_address[1]
        origin = f"http://{HOST}:{self.port}"
        self.site = replace(site, url=f"{origin}{urlsplit(site.url).path.rstrip('/')}/")
        self.rehearsal_url = f"{origin}/practice/"
        self.board = Board(self.site, clock)
        self.faults = Faults()
        self.requests = 0  # The rehearsal pages are not counted, and meet no faults.
        self._delayed: list[tuple[datetime, Request]] = []
        self._face = FACES[site.software](self.board)
        self.rehearsal = Rehearsal(self.board, self._face, skip)

    def __enter__(self) -> Self:
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()

    def _answer(self, method: str, url: str, headers: dict[str, str], body: str) -> tuple[bytes, bool]:
        """The bytes to send, and whether the connection stays open."""
        path, _, query = url.partition("?")
        rehearsing = f"{path}/".startswith("/practice/")
        charset = "utf-8" if rehearsing else self.site.charset
        request = Request(method, url, path, Fields(query.replace(";", "&"), charset), Fields(body, charset), headers)
        if headers.get("host") not in (f"{HOST}:{self.port}", f"localhost:{self.port}"):  # Against DNS rebinding.
            return self._encode(proxy_page(421, "The practice forum answers only at its own address"), charset), True
        if rehearsing:
            return self._encode(self.rehearsal.respond(request), charset), True
        if headers.get("sec-fetch-mode") == "navigate":  # A person followed a link from a draft or a post.
            return self._encode(self.rehearsal.counterpart(request), charset), True
        return self._answer_as_forum(request)

    def _answer_as_forum(self, request: Request) -> tuple[bytes, bool]:
        if before := self.faults.before:
            before(request)
        fault = self.faults.take(request)
        with self.board.lock:
            self.requests += 1
            while self._delayed and self._delayed[0][0] <= self.board.now():
                self._face.respond(self._delayed.pop(0)[1])
            response = self._respond(request, fault)
            # Dated under the lock, so that no post missing from the page is older than the page.
            sent = self._encode(response, self.site.charset)
        if after := self.faults.after:
            after(request, response)
        if fault in (Fault.DROPPED, Fault.DELAYED, Fault.LOST_REPLY):
            return b"", False
        if fault is Fault.CUT_OFF:
            return sent[: len(sent) // 2], False
        return sent, True

    def _respond(self, request: Request, fault: Fault | None) -> Response:
        match fault:
            case Fault.DROPPED | Fault.UNAVAILABLE:
                return proxy_page(503, "503 Service Temporarily Unavailable")
            case Fault.DELAYED:
                self._delayed.append((self.board.now() + timedelta(minutes=1), request))
                return Response()
            case Fault.RATE_LIMITED:
                return proxy_page(429, "429 Too Many Requests", ("Retry-After", str(self.faults.retry_after)))
            case Fault.MAINTENANCE:
                return self._face.maintenance(request)
            case Fault.CHALLENGE:
                return challenge_page()
            case Fault.LOGOUT:
                self.board.log_out()
        response = self._face.respond(request)
        if fault is Fault.GATEWAY_TIMEOUT:
            return proxy_page(504, "504 Gateway Time-out")
        if fault is Fault.TRUNCATED:
            response.text = response.text[: len(response.text) // 2]
        return response

    def _encode(self, response: Response, charset: str) -> bytes:
        body = response.text.encode(charset, "xmlcharrefreplace")
        declared = "ISO-8859-1" if charset == "cp1252" else charset.upper()  # SMF's own misstatement.
        lines = [
            f"HTTP/1.1 {response.status} {HTTPStatus(response.status).phrase}",
            f"Date: {format_datetime(self.board.now(), usegmt=True)}",
            f"Content-Type: {response.content_type}; charset={declared}",
            f"Content-Length: {len(body)}",
            f"Content-Security-Policy: {_POLICY}",
            "Cache-Control: no-store",
            *(f"{name}: {value}" for name, value in response.headers),
        ]
        return "\r\n".join([*lines, "", ""]).encode() + body


class _Server(socketserver.ThreadingTCPServer):
    """Stops at once, where `serve_forever` would wait out a poll and leave kept-alive connections open."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, port: int, answer: Callable[[str, str, dict[str, str], str], tuple[bytes, bool]]) -> None:
        super().__init__((HOST, port), _Handler)
        self.answer = answer
        self.connections: set[socket.socket] = set()
        self.stopping = False
        self._thread = threading.Thread(target=self._accept, name="practice forum", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self.stopping = True
        socket.create_connection((HOST, self.server_address[1])).close()  # Wakes the accepting thread.
        self._thread.join()
        self.server_close()
        for connection in self.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while not self.stopping:
            self.handle_request()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        try:
            with suppress(ConnectionError):  # Fault tests kill clients.
                if not self.server.stopping:
                    super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def do_GET(self) -> None:
        length = to_number(self.headers.get("Content-Length", ""))
        if length > MAX_FORM_BYTES:
            self.send_error(413)
            return
        body = self.rfile.read(length)
        if len(body) < length:  # The client died while sending, and half a form must not be stored.
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply, stay_open = self.server.answer(self.command, self.path, headers, body.decode("latin-1"))
        self.wfile.write(reply)
        if not stay_open:
            self.close_connection = True

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        """The terminal belongs to the demo."""
