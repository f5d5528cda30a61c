"""Putting the pages together, and serving them."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from flask import Flask, g, render_template, request
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from threadmod.clock import Clock
from threadmod.desk.desk import Desk
from threadmod.desk.status import daemon_is_running, statuses
from threadmod.errors import Problem
from threadmod.web import games, giving, queue, showing
from threadmod.web.guard import Guard, token_for

LARGEST_FORM = 1_000_000  # Bytes: the longest post, with every character percent-encoded.


def create_app(state: Path, proxy_host: str | None = None, clock: Clock | None = None) -> Flask:
    app = Flask(__name__, template_folder="pages")
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_FORM, MAX_FORM_MEMORY_SIZE=LARGEST_FORM)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(preview=showing.preview, evidence=showing.evidence)

    @app.before_request
    def make_room_for_pages() -> None:
        """Ahead of the guard, which reads the form."""
        if request.endpoint == "giving.upload":
            request.max_content_length = giving.LARGEST_UPLOAD

    Guard(token_for(state), proxy_host).install(app)

    @app.before_request
    def open_the_desk() -> None:
        if g.get("admitted"):
            g.desk = Desk(state, clock)
            g.statuses = statuses(g.desk.db, g.desk.clock.now())
            g.daemon_stopped = not daemon_is_running(state)
            g.unfolded = "private" in request.args

    @app.teardown_request
    def close_the_desk(_: BaseException | None) -> None:
        if "desk" in g:
            g.desk.db.close()

    for kind in (HTTPException, Problem, sqlite3.OperationalError):
        app.register_error_handler(kind, _explain)
    app.register_blueprint(queue.pages)
    app.register_blueprint(games.pages)
    app.register_blueprint(giving.pages)
    return app


def _explain(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        text, status = error.description, error.code or 500
    elif isinstance(error, Problem):
        text, status = str(error), 409
    else:
        text, status = f"The state database could not be used: {error}. Nothing was changed.", 503
    typed = (request.form.get("body") or request.form.get("words")) if g.get("admitted") else None
    return render_template("problem.html", text=text, typed=typed), status


def serve(state: Path, port: int, proxy_host: str | None, say: Callable[[str], None]) -> None:
    app, token = create_app(state, proxy_host), token_for(state)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(app, host="127.0.0.1", port=port, max_request_body_size=giving.LARGEST_UPLOAD)
    except OSError as error:
        raise Problem(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    say(f"Review at http://127.0.0.1:{getattr(server, 'effective_port', port)}/?token={token}")
    if proxy_host:
        say(f"or, through your proxy, at https://{proxy_host}/?token={token}")
    say("Whoever has that link can see every role. Ctrl-C stops the page.")
    with suppress(KeyboardInterrupt):
        server.run()
