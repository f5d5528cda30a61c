"""The pages for drafts, notes and questions."""

from datetime import datetime

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

from threadmod.clerk.switching import WAS_OFFERED
from threadmod.desk import review
from threadmod.desk.review import DraftItem, QuestionItem
from threadmod.errors import Problem
from threadmod.store import games, outbox
from threadmod.store.intray import LOCK_KEY, Note

pages = Blueprint("queue", __name__)

SERIAL = "<int(max=999999999999):serial>"


@pages.url_defaults
def stay_unfolded(endpoint: str, values: dict[str, object]) -> None:
    if g.get("unfolded"):
        values.setdefault("private", "shown")


@pages.app_template_filter()
def as_shown(draft: outbox.Draft) -> str:
    """What a button is bound to. With the status in it, a stale page cannot resend what has gone out meanwhile."""
    return f"{draft.serial} {draft.version} {draft.status} {len(draft.warnings)}"


@pages.get("/")
def drafts() -> str:
    items = review.queue(g.desk)
    waiting = [item for item in items if isinstance(item, DraftItem)]
    g.copies = any(item.offer and item.offer.text for item in waiting)
    return render_template(
        "queue.html",
        was_offered=WAS_OFFERED,
        drafts=waiting,
        sound=[item.draft for item in waiting if item.is_sound],
        notes=[item for item in items if isinstance(item, Note)],
    )


@pages.post("/drafts/<any(approve, reject, sent):verb>")
def decide(verb: str) -> Response:
    """Of several drafts, all or none."""
    carry_out, done = {
        "approve": (review.approve, "Approved. The daemon sends it."),
        "reject": (review.reject, "Rejected."),
        "sent": (review.mark_sent, "Marked as sent."),
    }[verb]
    shown = request.form.getlist("shown") or abort(400, "The form names no draft.")
    with g.desk.db.transaction():
        for each in shown:
            carry_out(g.desk, _unchanged(each).serial)
    return _back_to("drafts", done if len(shown) == 1 else f"Done, for {len(shown)} drafts.")


@pages.post("/drafts/done")
def done() -> Response:
    """The moderator has sent it by hand, and the daemon may have seen that first."""
    copied = request.form.get("copied", type=datetime.fromisoformat)
    with g.desk.db.transaction():
        draft = _unchanged(request.form["shown"], unless=("sent", "superseded"))
        link = request.form.get("link", "").strip()
        review.mark_sent(g.desk, draft.serial, link=link, copied=copied if copied and copied.tzinfo else None)
    return _back_to("drafts", "Marked as sent.")


@pages.post("/drafts/publish")
def publish() -> Response:
    review.take_to_send(g.desk, _unchanged(request.form["shown"]).serial)
    return _back_to("drafts", "The picture is published, and the text now shows it.")


def _unchanged(shown: str, unless: tuple[str, ...] = ()) -> outbox.Draft:
    serial = shown.partition(" ")[0]
    draft = outbox.get(g.desk.db, int(serial)) if serial.isdecimal() and len(serial) < 13 else None
    if draft is None:
        abort(400, "The form names no draft.")
    if as_shown(draft) != shown and draft.status not in unless:
        news = (
            "has changed"
            if draft.status == "draft"
            else "has gone out of date"
            if draft.status == "superseded"
            else f"is now {draft.status}"
        )
        raise Problem(f"Draft {serial} {news} since you saw it, so nothing was done. Look at the queue again.")
    return draft


@pages.get(f"/drafts/{SERIAL}/edit")
def editor(serial: int) -> str:
    return render_template("edit.html", item=review.draft_item(g.desk, serial))


@pages.post("/drafts/edit")
def edit() -> Response:
    with g.desk.db.transaction():
        draft = _unchanged(request.form["shown"])
        review.edit(g.desk, draft.serial, request.form["body"], draft.version)
    by_hand = review.draft_item(g.desk, draft.serial).by_hand
    return _back_to("drafts", "Saved." if by_hand else "Saved. It still needs your approval.")


@pages.get(f"/drafts/{SERIAL}/picture.png")
def picture(serial: int) -> Response:
    draft = outbox.get(g.desk.db, serial)
    png = outbox.image(g.desk.db, draft) if draft else None
    return Response(png or abort(404, "That draft has no picture."), mimetype="image/png")


@pages.post(f"/notes/{SERIAL}/dismiss")
def dismiss(serial: int) -> Response:
    review.dismiss(g.desk, serial)
    return _back_to("drafts", "Dismissed.")


@pages.get("/questions")
def questions() -> str:
    asked = [item for item in review.queue(g.desk) if isinstance(item, QuestionItem)]
    return render_template("questions.html", questions=[(item, _is_public(item)) for item in asked])


def _is_public(item: QuestionItem) -> bool:
    if item.question.key.startswith(LOCK_KEY):
        return True
    return item.source is not None and item.source.topic == games.get(g.desk.db, item.game).topic


@pages.post(f"/questions/{SERIAL}")
def answer(serial: int) -> Response:
    given = request.form.get("choice") or request.form.get("words", "").replace("\r\n", "\n")
    review.answer(g.desk, serial, given, remember="remember" in request.form)
    more = any(isinstance(item, QuestionItem) for item in review.queue(g.desk))
    return _back_to("questions" if more else "drafts", "Answered.")


def _back_to(page: str, message: str) -> Response:
    flash(message)
    return redirect(url_for(f".{page}"), 303)
