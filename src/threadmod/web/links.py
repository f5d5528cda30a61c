"""A message that names a command is shown with a link to the page that does the same."""

import re

from flask import g, url_for
from markupsafe import Markup

from threadmod.drafting.escaping import printable

_QUOTED = re.compile(r"(\b[Rr]un )?`([^`\n]{1,200})`( alone)?")  # The words around it are the terminal's too.
_COMMAND = re.compile(r"(?:threadmod |(?=rule\b|--sent\b))(.*)")  # A sentence's second may go without `threadmod`.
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
    "by-hand": ("Settings", "settings.show"),
    "check": ("Settings", "settings.show"),
    "login": ("Settings", "settings.show"),
}
_TITLES = {"deadline": "More time", "vote": "Set a vote", "order": "Enter an order"}


def title(verb: str) -> str:
    return _TITLES.get(verb) or verb.replace("-", " ").capitalize()


def linked(text: str, game: str | None = None) -> Markup:
    """All the rest is escaped. A command that the page has no counterpart of stays as it was written."""
    text, pieces, position = printable(text), [], 0
    for found in _QUOTED.finditer(text):
        run, quoted, alone = found.groups("")
        command = _COMMAND.fullmatch(quoted)
        if command and (place := _place(command[1], game or _only_game())):
            shown = Markup('{}<a href="{}">{}</a>').format(
                {"Run ": "Use ", "run ": "use "}.get(run, ""), place[1], place[0]
            )
        else:
            shown = Markup("{}<code>{}</code>{}").format(run, quoted, alone)
        pieces += [text[position : found.start()], shown]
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
