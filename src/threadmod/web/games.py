"""The pages for where each game stands. Only one of them holds a secret."""

from flask import Blueprint, abort, g, render_template

from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.desk.history import history, secrets_of
from threadmod.desk.status import Status
from threadmod.drafting import blanks
from threadmod.store import outbox

pages = Blueprint("games", __name__, url_prefix="/games")

LONGEST_LOG = 300


@pages.get("")
def every() -> str:
    loaded = [(g.desk.game(status.game), status) for status in g.statuses]
    return render_template("games.html", games=[(game, status, _map(game)) for game, status in loaded])


@pages.get("/<name>")
def one(name: str) -> str:
    game, status = _load(name)
    return render_template("game.html", game=game, status=status, map=_map(game), standing=_standing(game))


@pages.get("/<name>/secrets")
def secrets(name: str) -> str:
    game, _ = _load(name)
    log = history(game, secrets=True)
    return render_template(
        "secrets.html", game=game, secrets=secrets_of(game), log=log[: -LONGEST_LOG - 1 : -1], logged=len(log)
    )


@pages.get("/<name>/map")
def latest_map(name: str) -> str:
    game, _ = _load(name)
    return render_template("map.html", game=game, map=_map(game) or abort(404, "This game has no map yet."))


def _load(name: str) -> tuple[Game, Status]:
    status = next((each for each in g.statuses if each.game == name), None) or abort(404, "There is no such game.")
    return g.desk.game(name), status


def _map(game: Game) -> outbox.Draft | None:
    condition = "game = ? AND kind = 'phase' AND image_name IS NOT NULL AND status != 'superseded'"
    drafts = outbox.where(game.db, condition, game.name)
    return next((draft for draft in reversed(drafts) if draft.key.startswith(CLOSING_KEY)), None)


def _standing(game: Game) -> list[str]:
    """The count and the overview, as they would be posted now."""
    record = game.phase
    if record.closed or not record.opened:
        return []
    phase = Replay(game, record).phase
    texts = [game.press.render(event) for event in (phase.standing(), phase.overview()) if event]
    return [blanks.fill(text, game.site, game.file.calendar.zone, deadline=record.due, chats={}) for text in texts]
