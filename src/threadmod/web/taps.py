"""A tap acts once, says first what it would set off, and says afterwards what it did.

Each page carries a ticket, so the same form sent twice from it is known for a repeat. What was done is kept here and
not in a cookie, as it can be long and secret.
"""

import hashlib
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from flask import Flask, flash, g, get_flashed_messages, redirect, render_template, request
from werkzeug import Response

from threadmod.desk.acts import Done, foresee
from threadmod.desk.correcting import Difference
from threadmod.store import acts

REMEMBERED = 500  # Taps.


@dataclass(frozen=True)
class Receipt:
    text: str
    differences: Sequence[Difference]
    game: str | None
    act: int | None  # What Undo would take back.
    next: str


@dataclass
class _Tap:
    id: str
    lock: threading.Lock = field(default_factory=threading.Lock)  # A repeat can come while the first is at work.
    receipt: Receipt | None = None


class Taps:
    def __init__(self) -> None:
        self._taps: dict[str, _Tap] = {}
        self._lock = threading.Lock()

    def install(self, app: Flask) -> None:
        app.before_request(self._begin)
        app.after_request(_keep_receipt)
        app.teardown_request(_end)
        app.jinja_env.globals["receipts"] = self._receipts

    def _begin(self) -> Response | None:
        g.ticket = secrets.token_urlsafe(12)
        if request.method != "POST" or "desk" not in g:
            return None
        tap = self._tap(_identity())
        tap.lock.acquire()
        g.tap = tap
        g.last_act = max((act.serial for act in acts.latest(g.desk.db, None, 1)), default=0)
        return _page("repeat.html", 409, receipt=tap.receipt) if tap.receipt else None

    def _tap(self, id: str) -> _Tap:
        with self._lock:
            if len(self._taps) > REMEMBERED:
                del self._taps[next(iter(self._taps))]
            return self._taps.setdefault(id, _Tap(id))

    def _receipts(self) -> list[Receipt]:
        taps = [self._taps.get(str(id)) for id in get_flashed_messages()] if "desk" in g else []
        return [tap.receipt for tap in taps if tap and tap.receipt]


def _identity() -> str:
    files = [file.filename for _, file in request.files.items(multi=True)]
    sent = (request.form.get("ticket", g.ticket), request.path, sorted(request.form.items(multi=True)), files)
    return hashlib.sha256(repr(sent).encode()).hexdigest()[:24]


def _keep_receipt(response: Response) -> Response:
    """Not before now, when its transaction has gone through."""
    if "receipt" in g and response.status_code == 303:
        g.tap.receipt = g.receipt
        flash(g.tap.id)
    return response


def _end(_: BaseException | None) -> None:
    if tap := g.pop("tap", None):
        tap.lock.release()


def done(what: Done | str, next: str, differences: Sequence[Difference] = ()) -> Response:
    """Go on to a page, which starts by saying what was done."""
    new = [act for act in acts.latest(g.desk.db, None, 2) if act.serial > g.last_act]
    game, act = (new[0].game, new[0].serial) if len(new) == 1 else (None, None)
    g.receipt = Receipt(str(what), differences, game, act, next)
    return redirect(next, 303)


def second_thought(act: Callable[[], Done], back: str) -> Response | None:
    """A page that says what the act would set off, unless that is nothing, or the moderator has been told just that."""
    warning = " ".join(foresee(g.desk.db, act).consequences) if "ticket" in request.form else ""
    if warning in ("", request.form.get("sure")):
        return None
    fields = [(name, value) for name, value in request.form.items(multi=True) if name not in ("key", "ticket", "sure")]
    return _page("sure.html", 200, warning=warning, fields=fields, back=back)


def _page(name: str, status: int, **variables: object) -> Response:
    return Response(render_template(name, **variables), status, mimetype="text/html")
