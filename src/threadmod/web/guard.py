"""Who may use the page, and what a browser may do with it."""

import hmac
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from flask import Flask, abort, g, redirect, render_template, request
from werkzeug import Response

from threadmod.errors import Problem
from threadmod.files import read_text, write_private

TOKEN_FILE = "web-token"
SHORTEST_TOKEN = 20
LOOPBACK = ("127.0.0.1", "localhost")
SIGNED_IN_FOR = timedelta(days=30)

_PORT = re.compile(r":\d{1,5}$")
_HOST = re.compile(r"(?:https://)?([a-z0-9.-]{1,253}(?::\d{1,5})?)/?")
_POLICY = "default-src 'none'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # Under `no-referrer` a browser sends our own forms with a null Origin.
    "X-Content-Type-Options": "nosniff",
}


def token_for(state: Path) -> str:
    """It outlasts a restart, so that a phone stays signed in. Deleting its file makes a new one."""
    file = state / TOKEN_FILE
    if not file.exists():
        write_private(file, secrets.token_urlsafe(24))
    token = read_text(file).strip()
    if len(token) < SHORTEST_TOKEN or file.stat().st_mode & 0o077:
        raise Problem(f"{file} is too short, or others can read it. Delete it to get a new token.")
    return token


def read_proxy_host(written: str) -> str:
    if not (match := _HOST.fullmatch(written.strip().lower())):
        raise Problem(f"--proxy-host: {written!r} is not a host name like mod.example.org or mod.example.org:8443.")
    return match[1].removesuffix(":443")


@dataclass(frozen=True)
class Guard:
    token: str
    proxy_host: str | None

    def install(self, app: Flask) -> None:
        app.secret_key = self._derived("messages")
        app.config.update(SESSION_COOKIE_NAME=f"{self._cookie}-message", SESSION_COOKIE_SAMESITE="Strict")
        app.jinja_env.globals["form_key"] = self._derived("forms")
        app.before_request(self._admit)
        app.after_request(_restrict)

    def _derived(self, purpose: str) -> str:
        return hmac.digest(self.token.encode(), purpose.encode(), "sha256").hex()

    @property
    def _cookie(self) -> str:
        """Cookies ignore ports, so two state folders on one machine need different names."""
        return f"threadmod-{self._derived('name')[:8]}"

    def _admit(self) -> Response | None:
        g.nonce = secrets.token_urlsafe(16)
        host = request.headers.get("Host", "").lower()
        name = _PORT.sub("", host)  # A tunnel may end on any port.
        proxied = self.proxy_host is not None and name == _PORT.sub("", self.proxy_host)
        if not proxied and name not in LOOPBACK:
            abort(400, "This page does not answer to that host name. Behind a proxy, name it with --proxy-host.")
        origin = f"https://{self.proxy_host}" if proxied else f"http://{host}"
        asked_by = request.headers.get("Sec-Fetch-Site", "none")
        if request.headers.get("Origin", origin) != origin or asked_by not in ("none", "same-origin"):
            if request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document":
                return Response(render_template("arrived.html"), 403, mimetype="text/html")  # By an alert's link, say.
            abort(403, "That request came from another site. Type or paste this page's address instead.")
        if request.endpoint == "static":
            return None
        if request.path == "/" and "token" in request.values:
            return self._sign_in(secure=proxied)
        if not _same(request.cookies.get(self._cookie, ""), self._derived("signed in")):
            return _ask_for_token(wrong=False)
        if request.method not in ("GET", "HEAD") and not _same(request.form.get("key", ""), self._derived("forms")):
            abort(403, "That form is not one of this page's. Reload the page and try again.")
        g.admitted = True
        return None

    def _sign_in(self, *, secure: bool) -> Response:
        token = request.values["token"].rpartition("token=")[2]  # The whole link will do.
        if not _same(token.strip(), self.token):
            return _ask_for_token(wrong=True)
        response = redirect("/", 303)
        response.set_cookie(
            self._cookie, self._derived("signed in"), SIGNED_IN_FOR, secure=secure, httponly=True, samesite="Strict"
        )
        return response


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _ask_for_token(*, wrong: bool) -> Response:
    return Response(render_template("sign_in.html", wrong=wrong), 403, mimetype="text/html")


def _restrict(response: Response) -> Response:
    response.headers.update(_HEADERS)
    nonce = f"'nonce-{g.get('nonce', '')}'"
    scripts = f"; script-src {nonce}" if g.get("copies") else ""
    response.headers["Content-Security-Policy"] = f"{_POLICY}; style-src 'self' {nonce}{scripts}"
    return response
