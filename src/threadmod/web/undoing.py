"""The moderator's last acts, and taking one back."""

from flask import Blueprint, g, render_template, url_for
from werkzeug import Response

from threadmod.desk import undo
from threadmod.web import taps
from threadmod.web.queue import SERIAL

pages = Blueprint("undoing", __name__, url_prefix="/undo")


@pages.get("")
def recent() -> str:
    return render_template("undo.html", acts=undo.recent(g.desk))


@pages.post(f"/{SERIAL}")
def take_back(serial: int) -> Response:
    return taps.done(undo.undo(g.desk, serial=serial), url_for("queue.drafts"))
