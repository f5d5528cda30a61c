"""The page on which the moderator pastes a PM or gives saved pages."""

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

from threadmod.clerk import silence
from threadmod.desk import giving
from threadmod.errors import Problem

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
    flash(giving.paste(g.desk.game(name), form["player"], form["body"], sent=sent, subject=form.get("subject", "")))
    return redirect(url_for(".form", name=name), 303)


@pages.post("/pages")
def upload(name: str) -> Response:
    saved = [giving.Saved(file.filename, file.read()) for file in request.files.getlist("pages") if file.filename]
    if not saved:
        raise Problem("Choose at least one saved page.")
    report = giving.give_pages(g.desk.game(name), saved)
    for line in report[:8]:  # They travel in a cookie.
        flash(line[:300])
    if report[8:]:
        flash(f"And {len(report[8:])} more lines, which `threadmod give` would show.")
    return redirect(url_for(".form", name=name), 303)
