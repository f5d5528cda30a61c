"""What to do when the forum stops threadmod: try again, or take steps over by hand."""

from flask import Blueprint, g, render_template, request, url_for
from werkzeug import Response

from threadmod.desk import accounts, by_hand
from threadmod.steps import STEPS
from threadmod.web import taps
from threadmod.web.games import load

pages = Blueprint("forum", __name__, url_prefix="/games/<name>/forum")


@pages.get("")
def steps(name: str) -> str:
    game = load(name)
    return render_template("forum.html", game=game, steps=STEPS, stopped=accounts.why_stopped(game))


@pages.post("/steps")
def set_steps(name: str) -> Response:
    chosen = by_hand.read_steps(request.form.getlist("step"))
    by_hand.set_steps(g.desk, load(name).file.path, chosen)
    listed = ", ".join(step for step in STEPS if step in chosen) or "nothing"
    return taps.done(f"By hand from now on: {listed}.", url_for("games.one", name=name))


@pages.post("/again")
def try_again(name: str) -> Response:
    return taps.done(accounts.try_again(load(name), request.form.get("password", "")), url_for("games.one", name=name))
