"""What threadmod does by itself in a game, and setting it going again when the forum has stopped it."""

from flask import Blueprint, g, render_template, request, url_for
from werkzeug import Response

from threadmod.desk import accounts, automatic, by_hand
from threadmod.steps import STEPS, in_order
from threadmod.web import taps
from threadmod.web.games import load

pages = Blueprint("settings", __name__, url_prefix="/games/<name>/settings")


@pages.get("")
def show(name: str) -> str:
    game = load(name)
    return render_template(
        "settings.html", game=game, steps=STEPS, stopped=accounts.why_stopped(game), unasked=automatic.unasked(game)
    )


@pages.post("/review")
def review_again(name: str) -> Response:
    return taps.done(automatic.review_again(load(name), request.form["kind"]), url_for(".show", name=name))


@pages.post("/steps")
def set_steps(name: str) -> Response:
    chosen = by_hand.read_steps(request.form.getlist("step"))
    by_hand.set_steps(g.desk, load(name).file.path, chosen)
    listed = ", ".join(in_order(chosen)) or "nothing"
    return taps.done(f"By hand from now on: {listed}.", url_for("games.one", name=name))


@pages.post("/again")
def try_again(name: str) -> Response:
    return taps.done(accounts.try_again(load(name), request.form.get("password", "")), url_for("games.one", name=name))
