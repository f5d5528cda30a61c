"""A form for each ruling."""

from flask import Blueprint, abort, g, render_template, request, url_for
from werkzeug import Response

from threadmod.clerk.game import Game
from threadmod.desk import correcting, rulings
from threadmod.desk.acts import Done
from threadmod.desk.forms import Form, forms
from threadmod.errors import Problem
from threadmod.web import taps
from threadmod.web.games import load

pages = Blueprint("rulings", __name__, url_prefix="/games/<name>/rulings")

SHORTCUTS = {"deadline": ("+12h", "+24h", "+48h")}  # Each is a button that fills in the ruling's only field.


@pages.get("")
def every(name: str) -> str:
    game = load(name)
    return render_template("rulings.html", game=game, forms=forms(game).values())


@pages.get("/<verb>")
def form(name: str, verb: str) -> str:
    game = load(name)
    return _shown(game, _form(game, verb))


@pages.post("/<verb>")
def make(name: str, verb: str) -> Response | tuple[str, int]:
    game = load(name)
    try:
        with game.db.transaction():
            return _make(game, _form(game, verb))
    except Problem as problem:
        return _shown(game, _form(game, verb), str(problem)), 409


def _make(game: Game, form: Form) -> Response:
    """A form is for the phase that it named, so one that was left open cannot rule on a later phase."""
    phase = next((each for each in form.phases if request.form.get("phase") == f"{each.seq} {each.plan.name}"), None)
    if phase is None:
        moved_on = "The game has moved on since you opened this form, so nothing was done."
        raise Problem(moved_on if "phase" in request.form else "Choose which phase it is for.")
    typed = {field.name: request.form.getlist(f"given-{field.name}") for field in form.fields}
    words, body = ([request.form["shortcut"]], "") if "shortcut" in request.form else form.read(typed)
    reason, back = request.form.get("reason", "").strip(), url_for("games.one", name=game.name)
    if phase.closed and form.verb not in rulings.OF_NO_PHASE:
        corrected = correcting.rule_on_sheet(g.desk, game.name, form.verb, words, body=body, reason=reason)
        return taps.done(corrected.text, url_for("queue.drafts"), corrected.differences)

    def rule() -> Done:
        return rulings.make(game, form.verb, words, body=body, reason=reason)

    return taps.second_thought(rule, back) or taps.done(rule(), back)


def _form(game: Game, verb: str) -> Form:
    return forms(game, [verb]).get(verb) or abort(404, "This game has no such ruling.")


def _shown(game: Game, form: Form, refusal: str = "") -> str:
    return render_template("ruling.html", game=game, form=form, refusal=refusal, shortcuts=SHORTCUTS.get(form.verb))
