"""The pages for where each game stands. Only one of them shows a secret unfolded."""

from datetime import timedelta

from flask import Blueprint, abort, g, render_template, request

from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.desk.forms import forms
from threadmod.desk.history import history, secrets_of
from threadmod.desk.status import Status
from threadmod.drafting import blanks
from threadmod.engine import Event
from threadmod.errors import Problem
from threadmod.store import outbox
from threadmod.web import privacy

pages = Blueprint("games", __name__, url_prefix="/games")

LONGEST_LOG = 300
COMMON = ("deadline", "vote", "replace", "modkill", "order")  # With pause, one tap from the game.


@pages.app_template_global("game_called")
def load(name: str) -> Game:
    """Once in a request."""
    loaded: dict[str, Game] = g.setdefault("games", {})
    if name not in loaded:
        loaded[name] = g.desk.game(_status(name).game)
    return loaded[name]


def _status(name: str) -> Status:
    status: Status | None = next((each for each in g.statuses if each.game == name), None)
    return status or abort(404, "There is no such game.")


@pages.get("")
def every() -> str:
    loaded = [(load(status.game), status) for status in g.statuses]
    return render_template("games.html", games=[(game, status, _map(game)) for game, status in loaded])


@pages.get("/<name>")
def one(name: str) -> str:
    game = load(name)
    try:
        standing = _standing(game)
    except Problem as problem:  # A broken template, say, which must not put Pause out of reach.
        standing = {"fault": str(problem)}
    return render_template("game.html", game=game, status=_status(name), map=_map(game), **standing)


def _standing(game: Game) -> dict[str, object]:
    """The count and the overview as they would be posted now, who owes an order, and the rulings to keep at hand."""
    record, offered = game.phase, forms(game, COMMON)
    common = [verb for verb in COMMON if verb in offered and offered[verb].phases]
    if record.closed or not record.opened:
        return {"common": common}
    phase = Replay(game, record).phase
    owing = [phase.roster.name(slot) for slot in phase.owing()]
    return {
        "common": common,
        "count": _as_posted(game, phase.standing()),
        "overview": _as_posted(game, phase.overview()),
        "takes_orders": bool(owing) or phase.takes_turns or not phase.talk,
        "owing": owing,
        "has_roles": privacy.has_roles(game),
    }


@pages.get("/<name>/secrets")
def secrets(name: str) -> str:
    game = load(name)
    if not privacy.may_show():
        return render_template("hidden.html", game=game)
    log = history(game, secrets=True)[::-1]
    shown = log if "whole" in request.args else log[:LONGEST_LOG]
    return render_template("secrets.html", game=game, secrets=secrets_of(game), log=shown, logged=len(log))


@pages.get("/<name>/map")
def latest_map(name: str) -> str:
    game = load(name)
    return render_template("map.html", game=game, map=_map(game) or abort(404, "This game has no map yet."))


@pages.app_template_global()
def time_left(game: Game) -> str:
    """To the minute, in the two largest units. Nothing if no clock is running."""
    record, phase = game.record, game.phase
    if record.result or not phase.due or phase.ends != phase.due:
        return ""
    minutes = -(((record.clock_stopped or game.clock.now()) - phase.due) // timedelta(minutes=1))
    units = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": 0 if minutes >= 1440 else minutes % 60}
    left = [f"{number} {unit}{'s' * (number != 1)}" for unit, number in units.items() if number]
    return f"{' '.join(left)} left" if minutes > 0 else ""


def _map(game: Game) -> outbox.Draft | None:
    condition = "game = ? AND kind = 'phase' AND image_name IS NOT NULL AND status != 'superseded'"
    drafts = outbox.where(game.db, condition, game.name)
    return next((draft for draft in reversed(drafts) if draft.key.startswith(CLOSING_KEY)), None)


def _as_posted(game: Game, event: Event | None) -> str:
    text = game.press.render(event) if event else ""
    return blanks.fill(text, game.site, game.file.calendar.zone, deadline=game.phase.due, chats={})
