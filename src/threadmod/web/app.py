"""Putting the pages together, and serving them."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from flask import Flask, g, render_template, request
from waitress.server import create_server
from werkzeug.exceptions import HTTPException, NotFound

from threadmod.clerk.switching import WAS_OFFERED
from threadmod.clock import Clock
from threadmod.daemon.alerts import ADDRESS_FILE
from threadmod.desk import automatic, review
from threadmod.desk.desk import Desk
from threadmod.desk.status import daemon_is_running, statuses
from threadmod.drafting.escaping import printable
from threadmod.errors import Problem
from threadmod.files import write_private
from threadmod.web import games, giving, links, privacy, questions, queue, rulings, settings, sheets, showing, undoing
from threadmod.web.guard import TOKEN_FILE, Guard, token_for
from threadmod.web.taps import Taps

LARGEST_FORM = 1_000_000  # Bytes: the longest post, with every character percent-encoded.


def create_app(state: Path, proxy_host: str | None = None, clock: Clock | None = None) -> Flask:
    app = Flask(__name__, template_folder="pages")
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_FORM, MAX_FORM_MEMORY_SIZE=LARGEST_FORM)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        preview=showing.preview, evidence=showing.evidence, linked=links.linked, printable=printable
    )
    app.jinja_env.globals.update(
        title_of=links.title, label_of=privacy.label, kinds=automatic.KINDS, was_offered=WAS_OFFERED
    )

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
            privacy.take_wishes()

    @app.url_defaults
    def stay_unfolded(endpoint: str, values: dict[str, object]) -> None:
        if g.get("unfolded") and endpoint.startswith(("queue.", "questions.", "sheets.", "undoing.")):
            values.setdefault("private", g.show)

    @app.teardown_request
    def close_the_desk(_: BaseException | None) -> None:
        if "desk" in g:
            g.desk.db.close()

    Taps().install(app)
    for kind in (HTTPException, Problem, sqlite3.OperationalError):
        app.register_error_handler(kind, _explain)
    for module in (queue, sheets, questions, undoing, games, rulings, giving, settings):
        app.register_blueprint(module.pages)
    return app


def _explain(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        text = "There is no such page." if error.description == NotFound.description else error.description
        status = error.code or 500
    elif isinstance(error, Problem):
        text, status = str(error), 409
    else:
        text, status = f"The state database could not be used: {error}. Nothing was changed.", 503
    typed = (request.form.get("body") or request.form.get("words")) if g.get("admitted") else None
    serial = error.successor if isinstance(error, review.Overtaken) else None
    successor = review.draft_item(g.desk, serial) if serial else None
    game = (request.view_args or {}).get("name") if "desk" in g else None
    return render_template("problem.html", text=text, typed=typed, successor=successor, game=game), status


def serve(state: Path, port: int, proxy_host: str | None, say: Callable[[str], None]) -> None:
    app, token = create_app(state, proxy_host), token_for(state)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(app, host="127.0.0.1", port=port, max_request_body_size=giving.LARGEST_UPLOAD)
    except OSError as error:
        raise Problem(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    query = "" if _writes_to_the_journal() else f"?token={token}"
    say(f"Review at http://127.0.0.1:{getattr(server, 'effective_port', port)}/{query}")
    if proxy_host:
        write_private(state / ADDRESS_FILE, f"https://{proxy_host}/\n")
        say(f"or, through your proxy, at https://{proxy_host}/{query}")
    if query:
        say("Whoever has that link can see every role. Ctrl-C stops the page.")
    else:
        say(f"Sign in with the token in {state / TOKEN_FILE}")
    with suppress(KeyboardInterrupt):
        server.run()


def _writes_to_the_journal() -> bool:
    """Which others may read. systemd gives the device and inode of the stream that it has connected."""
    out = os.fstat(1)
    return os.environ.get("JOURNAL_STREAM") == f"{out.st_dev}:{out.st_ino}"
