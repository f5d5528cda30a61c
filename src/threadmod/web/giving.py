"""The page on which the moderator pastes a PM or gives saved pages."""

from flask import Blueprint, g, render_template, request, url_for
from werkzeug import Response

from threadmod.clerk import silence
from threadmod.desk import giving
from threadmod.errors import Problem
from threadmod.web import taps

pages = Blueprint("giving", __name__, url_prefix="/games/<name>/give")

LARGEST_UPLOAD = 20_000_000  # Bytes, for all the pages of one form.


@pages.get("")
def form(name: str) -> str:
    game = g.desk.game(name)
    players = [game.roster.name(slot) for slot in game.roster.slots]
    return render_template(
        "give.html", game=game, players=players, ended=giving.has_ended(game), places=silence.read_by_hand(game)
    )


@pages.post("/pm")
def paste(name: str) -> Response:
    form = request.form
    sent = form.get("sent", "").strip() or (giving.IN_TIME if "in_time" in form else "")
    done = giving.paste(g.desk.game(name), form["player"], form["body"], sent=sent, subject=form.get("subject", ""))
    return taps.done(done, url_for(".form", name=name))


@pages.post("/pages")
def upload(name: str) -> Response:
    saved = [giving.Saved(file.filename, file.read()) for file in request.files.getlist("pages") if file.filename]
    if not saved:
        raise Problem("Choose at least one saved page.")
    return taps.done("\n".join(giving.give_pages(g.desk.game(name), saved)), url_for(".form", name=name))
