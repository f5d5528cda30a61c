"""The words by which a post says that the thread is locked, so that they can be left out when it is not."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from msgspec.structs import replace

from threadmod.engine import Event
from threadmod.store import chores
from threadmod.store.database import Database

_KEY = "lock wording"
_CLAIM = re.compile(r"(?:The|This) (?:thread|topic) (?:is|has been) (?:now )?locked\b[^.!\n\[]*[.!]?", re.IGNORECASE)


def learn(db: Database, game: str, event: Event, render: Callable[[Event], str]) -> None:
    """A moderator's template may say it in any way, so note what its variable `locks` changes."""
    if not (event.lock and event.view.get("locks")):
        return
    versions = (event, replace(event, view=event.view | {"locks": False}))
    locked, open_ = (render(each).splitlines() for each in versions)
    changes = {
        "\n".join(locked[start:end]): "\n".join(open_[first:last])
        for change, start, end, first, last in SequenceMatcher(None, locked, open_, autojunk=False).get_opcodes()
        if change != "equal" and "".join(locked[start:end]).strip()
    }
    chores.remember(db, game, _KEY, (chores.recall(db, game, _KEY) or {}) | changes)


def left_out(db: Database, game: str, bbcode: str) -> str:
    """The usual sentence goes too: a template may print it regardless, and an older draft's was never learnt."""
    changes: dict[str, str] = chores.recall(db, game, _KEY) or {}
    for claim, instead in [*changes.items(), *((claim, "") for claim in _CLAIM.findall(bbcode))]:
        bbcode = (bbcode if instead else bbcode.replace(f"\n{claim}\n", "\n")).replace(claim, instead)
    return bbcode.strip()
