"""The pages for sheets, drafts and notes."""

from datetime import datetime

from flask import Blueprint, abort, g, render_template, request, url_for
from werkzeug import Response

from threadmod.desk import review
from threadmod.desk.acts import Done
from threadmod.desk.desk import Desk
from threadmod.desk.queue import DraftItem
from threadmod.desk.sheet import sheets
from threadmod.errors import Problem
from threadmod.store import outbox
from threadmod.store.intray import Note
from threadmod.web import taps

pages = Blueprint("queue", __name__)

SERIAL = "<int(max=999999999999):serial>"


@pages.app_template_filter()
def as_shown(draft: outbox.Draft) -> str:
    """What a button is bound to. With the status in it, a stale page cannot resend what has gone out meanwhile."""
    return f"{draft.serial} {draft.version} {draft.status} {len(draft.warnings)}"


@pages.get("/")
def drafts() -> str:
    items, waiting = review.queue(g.desk), sheets(g.desk)
    on_sheets = {sheet.game for sheet in waiting}, {note.serial for sheet in waiting for note in sheet.notes}
    others = [item for item in items if isinstance(item, DraftItem) and item.game not in on_sheets[0]]
    g.copies = any(isinstance(item, DraftItem) and _has_text_to_copy(item) for item in items)
    return render_template(
        "queue.html",
        sheets=waiting,
        drafts=others,
        sound=[item.draft for item in others if item.is_sound],
        notes=[item for item in items if isinstance(item, Note) and item.serial not in on_sheets[1]],
        outgoing=review.outgoing(g.desk),
    )


@pages.get(f"/drafts/{SERIAL}")
def card(serial: int) -> str:
    item = review.draft_item(g.desk, serial)
    g.copies = _has_text_to_copy(item)
    return render_template("draft.html", item=item)


def _has_text_to_copy(item: DraftItem) -> bool:
    return bool(item.offer and item.offer.text)


@pages.post("/drafts/<any(approve, reject, sent):verb>")
def decide(verb: str) -> Response:
    """Of several drafts, all or none."""
    shown = request.form.getlist("shown") or abort(400, "The form names no draft.")

    def carry_out() -> Done:
        serials = [_unchanged(each).serial for each in shown]
        if verb == "approve" and len(serials) > 1:
            return review.approve_several(g.desk, serials)
        each = {"approve": review.approve, "reject": review.reject, "sent": _mark_sent}[verb]
        done = [each(g.desk, serial) for serial in serials]
        return Done(" ".join(one.text for one in done), [line for one in done for line in one.consequences])

    with g.desk.db.transaction():
        warning = taps.second_thought(carry_out, url_for(".drafts")) if verb == "reject" else None
        return warning or _back(carry_out())


def _mark_sent(desk: Desk, serial: int, *, link: str = "", copied: datetime | None = None) -> Done:
    review.mark_sent(desk, serial, link=link, copied=copied)
    return Done(f"Marked draft {serial} as sent.")


@pages.post("/drafts/always")
def approve_from_now_on() -> Response:
    with g.desk.db.transaction():
        return _back(review.approve_from_now_on(g.desk, _unchanged(request.form["shown"]).serial))


@pages.post("/drafts/done")
def done() -> Response:
    """The moderator has sent it by hand, and the daemon may have seen that first."""
    copied = request.form.get("copied", type=datetime.fromisoformat)
    with g.desk.db.transaction():
        draft = _unchanged(request.form["shown"], unless=("sent", "superseded"))
        link = request.form.get("link", "").strip()
        return _back(_mark_sent(g.desk, draft.serial, link=link, copied=copied if copied and copied.tzinfo else None))


@pages.post("/drafts/publish")
def publish() -> Response:
    review.take_to_send(g.desk, _unchanged(request.form["shown"]).serial)
    return _back("The picture is published, and the text now shows it.")


def _unchanged(shown: str, unless: tuple[str, ...] = ()) -> outbox.Draft:
    serial = shown.partition(" ")[0]
    draft = outbox.get(g.desk.db, int(serial)) if serial.isdecimal() and len(serial) < 13 else None
    if draft is None:
        abort(400, "The form names no draft.")
    if as_shown(draft) == shown or draft.status in unless:
        return draft
    if draft.status == "superseded":
        raise review.overtaken(g.desk, draft)
    news = "has changed" if draft.status == "draft" else f"is now {draft.status}"
    raise Problem(f"Draft {serial} {news} since you saw it, so nothing was done. Look at the queue again.")


@pages.get(f"/drafts/{SERIAL}/edit")
def editor(serial: int) -> str:
    return render_template("edit.html", item=review.to_edit(g.desk, serial))


@pages.post("/drafts/edit")
def edit() -> Response:
    with g.desk.db.transaction():
        draft = _unchanged(request.form["shown"])
        review.edit(g.desk, draft.serial, request.form["body"], draft.version)
    by_hand = review.draft_item(g.desk, draft.serial).by_hand
    return _back("Saved." if by_hand else "Saved. It still needs your approval.")


@pages.get(f"/drafts/{SERIAL}/picture.png")
def picture(serial: int) -> Response:
    draft = outbox.get(g.desk.db, serial)
    png = outbox.image(g.desk.db, draft) if draft else None
    return Response(png or abort(404, "That draft has no picture."), mimetype="image/png")


@pages.post(f"/notes/{SERIAL}/dismiss")
def dismiss(serial: int) -> Response:
    review.dismiss(g.desk, serial)
    return _back("Dismissed.")


def _back(done: Done | str) -> Response:
    return taps.done(done, url_for(".drafts"))
