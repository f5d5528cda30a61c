"""A message that names a command is shown with a link to the page that does the same."""

import re

from flask import g, url_for
from markupsafe import Markup

from threadmod.drafting.escaping import printable

# The verb before it is the terminal's too. A second command in a sentence may be written without `threadmod`.
_COMMAND = re.compile(r"(?:\b([Rr])un )?`(?:threadmod |(?=rule\b|--sent\b))([^`\n]{1,200})`( alone)?")
_DRAFT = re.compile(r"--(?:approve|copy|sent) (\d{1,12})\b")
_PAGES = {
    "review": ("the queue", "queue.drafts"),
    "status": ("the Games page", "games.every"),
    "undo": ("Undo", "undoing.recent"),
}
_GAME_PAGES = {
    "rule": ("All rulings", "rulings.every"),
    "log": ("the log", "games.secrets"),
    "give": ("Give", "giving.form"),
    "by-hand": ("the Forum page", "forum.steps"),
    "check": ("the Forum page", "forum.steps"),
    "login": ("the Forum page", "forum.steps"),
}
_TITLES = {"deadline": "More time", "vote": "Set a vote", "order": "Enter an order"}


def title(verb: str) -> str:
    return _TITLES.get(verb) or verb.replace("-", " ").capitalize()


def linked(text: str, game: str | None = None) -> Markup:
    """All the rest is escaped. A command that the page has no counterpart of stays as it was written."""
    text, pieces, position = printable(text), [], 0
    for found in _COMMAND.finditer(text):
        if place := _place(found[2], game or _only_game()):
            use = {"R": "Use ", "r": "use "}.get(found[1], "")
            pieces += [text[position : found.start()] + use, Markup('<a href="{1}">{0}</a>').format(*place)]
            position = found.end()
    return Markup().join([*pieces, text[position:]])


def _only_game() -> str | None:
    statuses = g.get("statuses", [])
    return statuses[0].game if len(statuses) == 1 else None


def _place(command: str, game: str | None) -> tuple[str, str] | None:
    name, _, rest = command.partition(" ")
    if draft := _DRAFT.search(command):
        return f"draft {draft[1]}'s card", url_for("queue.card", serial=int(draft[1]))
    if name in _PAGES:
        return _PAGES[name][0], url_for(_PAGES[name][1])
    if name not in _GAME_PAGES:
        return None
    if game is None:
        return "the game's page", url_for("games.every")
    if name == "rule" and rest:
        verb, _, words = rest.partition(" ")
        given = " ".join(word for word in words.split() if not re.search(r"^--|^\W*[A-Z]{2}", word))  # Not `PLAYER`.
        return title(verb) + f" ({given})" * bool(given), url_for("rulings.form", name=game, verb=verb)
    return _GAME_PAGES[name][0], url_for(_GAME_PAGES[name][1], name=game)
