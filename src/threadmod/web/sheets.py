"""Approving a phase's sheet, and correcting a line of it. The queue shows it."""

from flask import Blueprint, abort, g, render_template, request, url_for
from werkzeug import Response

from threadmod.desk import correcting, sheet
from threadmod.errors import Problem
from threadmod.web import taps

pages = Blueprint("sheets", __name__, url_prefix="/games/<name>/sheet")


@pages.post("/approve")
def approve(name: str) -> Response:
    return taps.done(sheet.approve_all(g.desk, name, request.form["stamp"]), url_for("queue.drafts"))


@pages.post("/correct")
def correct(name: str) -> Response | tuple[str, int]:
    slot, words = request.form.get("slot", type=int), request.form["words"].replace("\r\n", "\n")
    if slot is None:
        abort(400, "The form names no line.")
    try:
        corrected = correcting.correct(g.desk, name, slot, words, request.form["stamp"])
    except Problem as refusal:
        shown = sheet.as_shown(g.desk, name, request.form["stamp"])  # Other words are no help if it has changed.
        line = next((each for each in shown.lines if each.slot == slot), None)
        if line is None or shown.final:
            raise
        return render_template("correct.html", sheet=shown, line=line, words=words, refusal=str(refusal)), 409
    return taps.done(corrected.text, url_for("queue.drafts"), corrected.differences)
