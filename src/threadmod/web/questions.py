"""The page of questions."""

import hashlib

from flask import Blueprint, g, render_template, request, url_for
from werkzeug import Response

from threadmod.desk import review
from threadmod.desk.acts import Done
from threadmod.desk.queue import QuestionItem
from threadmod.engine import Question
from threadmod.errors import Problem
from threadmod.store import intray
from threadmod.store.intray import LOCK_KEY
from threadmod.web import privacy, taps
from threadmod.web.games import load
from threadmod.web.queue import SERIAL

pages = Blueprint("questions", __name__, url_prefix="/questions")


@pages.app_template_filter()
def as_asked(question: Question) -> str:
    """What an answer is bound to. A question keeps its number when it is reworded."""
    return hashlib.sha256(repr((question.key, question.text, question.choices)).encode()).hexdigest()[:16]


@pages.get("")
def every() -> str:
    return render_template("questions.html", questions=[(item, _fold(item)) for item in _open()])


def _open() -> list[QuestionItem]:
    return [item for item in review.queue(g.desk) if isinstance(item, QuestionItem)]


def _fold(item: QuestionItem) -> str:
    """Its label, or nothing for a question that anyone may see."""
    game, source = load(item.game), item.source
    if item.question.key.startswith(LOCK_KEY) or (source and source.topic == game.topic):
        return ""
    if source is None:
        return "A private question"
    whose = "a" if privacy.has_roles(game) else f"{source.author}'s"
    return f"About {whose} {'post in a private topic' if source.topic else 'private order'}"


@pages.post(f"/{SERIAL}")
def answer(serial: int) -> Response:
    given = request.form.get("choice") or request.form.get("words", "").replace("\r\n", "\n")

    def give() -> Done:
        return review.answer(g.desk, serial, given, remember="remember" in request.form)

    with g.desk.db.transaction():
        asked = intray.question(g.desk.db, serial)
        if asked and request.form.get("shown") not in (None, as_asked(asked.question)):
            raise Problem(f"Question {serial} has changed since you saw it, so nothing was done.")
        if warning := taps.second_thought(give, url_for(".every")):
            return warning
        done = give()
    return taps.done(done, url_for(".every" if _open() else "queue.drafts"))
