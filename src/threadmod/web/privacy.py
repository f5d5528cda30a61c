"""What is shown only when asked for, so that the page can be read in company."""

from flask import g, request, session

from threadmod.clerk.game import Game
from threadmod.clerk.replay import fresh_phase
from threadmod.store import games, outbox
from threadmod.store.outbox import Draft

_NOUNS = {"role": "role PM", "result": "result", "receipt": "receipt", "prod": "prod or reminder"}


def take_wishes() -> None:
    """Hiding outdates every address that showed secrets, or the browser's Back would show them again."""
    if "hide" in request.args:
        session["hidden"] = session.get("hidden", 0) + 1
    g.show = f"shown-{session['hidden']}" if "hidden" in session else "shown"
    g.unfolded = "private" in request.args and may_show()


def may_show() -> bool:
    return "hidden" not in session or request.args.get("private") == g.show


def has_roles(game: Game) -> bool:
    """Then who sends an order, or is sent a result, is a secret. Only in a game of turns is that known not to be so."""
    known: dict[str, bool] = g.setdefault("has_roles", {})  # Every folded card asks.
    if game.name not in known:
        known[game.name] = not fresh_phase(game, game.phase).takes_turns
    return known[game.name]


def label(game: Game, draft: Draft) -> str:
    """For a folded draft. It says whose it is if every player gets one like it, or if nobody has a role."""
    if draft.chat:
        return "For a private topic"
    noun = _NOUNS.get(draft.kind, "private message")
    if draft.slot is None or (has_roles(game) and not _is_for_everyone(game, draft)):
        return f"A {noun}"
    return f"{game.roster.name(draft.slot)}'s {noun}"


def _is_for_everyone(game: Game, draft: Draft) -> bool:
    condition = "game = ? AND seq = ? AND kind = ? AND status != 'superseded'"
    readers = {each.slot for each in outbox.where(game.db, condition, game.name, draft.seq, draft.kind)}
    phase = games.phase(game.db, game.name, draft.seq)
    return draft.kind == "role" and readers >= set(phase.living if phase and phase.living else game.roster.slots)
