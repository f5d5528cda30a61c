"""Edited and deleted posts. One that comes after its phase ended changes nothing unless the moderator says so."""

import difflib
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.drafting.preview import as_marked_text
from threadmod.engine import Choice, Question
from threadmod.reading.markup import read_html
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.evidence import Seen
from threadmod.store.intray import EDIT_KEY

_LINES_SHOWN = 40
_LINES_COMPARED = 400


def record_changes(game: Game, changes: Sequence[tuple[Seen, str | None]], made: Mapping[int, datetime] = {}) -> None:
    """Store each post's new HTML, None for a deletion, and tell the moderator. Call it inside a transaction.

    `made` has the times of edits, by post id, where the forum gives them. Each call replays a phase that has ended
    twice, however many of its posts have changed.
    """
    now, phase, roster = game.clock.now(), game.phase, game.roster
    late: list[tuple[int, Seen]] = []
    for old, html in changes:
        by_player = roster.slot_of(old.author_id, old.author, old.time) is not None
        # A mark from before the post was last seen is an earlier edit's, and this one left none.
        when = marked if (marked := made.get(old.id)) and marked >= old.seen.replace(microsecond=0) else None
        is_late = phase.ends and old.time <= phase.ends <= now and not (when and when <= phase.ends)
        ended = old.closed_in is not None or bool(is_late)
        evidence.revise(game.db, old, html, now, late=by_player and ended)
        if by_player:
            _tell(game, old, html, phase.seq)
        if by_player and ended:
            late.append((phase.seq if old.closed_in is None else old.closed_in, old))
    for seq, group in groupby(sorted(late, key=lambda each: each[0]), key=lambda each: each[0]):
        _ask_if_it_matters(game, seq, [old for _, old in group])


def name_as_left_out(game: Game, author: str, what: str) -> None:
    key = f"{game.phase.seq} left out {author}"
    advice = "Look there yourself, and enter any vote or order in it with `threadmod rule`."
    text = f"{what}\n{intray.open_note_text(game.db, game.name, key) or advice}"
    game.note(key, f"Something that {author} wrote is too large to read, and was passed over", text[:8000])


def difference(old: str | None, new: str | None) -> str:
    before, after = (as_marked_text(read_html(html or "")).splitlines()[:_LINES_COMPARED] for html in (old, new))
    lines = [line for line in difflib.unified_diff(before, after, n=0, lineterm="") if not line.startswith("@@")]
    return "\n".join(lines[2:][:_LINES_SHOWN]) or "Only its formatting, or text far down the post, changed."


def _tell(game: Game, old: Seen, html: str | None, seq: int) -> None:
    """One note per player and phase, which gathers their changes until it is dismissed."""
    key = f"{seq} edits by {old.author}"
    earlier = intray.open_note_text(game.db, game.name, key)
    link = game.link("post", topic=old.topic, post=old.id)
    change = f"{'Deleted' if html is None else 'Edited'}: {link}\n{difference(old.html, html)}"
    game.note(key, f"{old.author} changed a post", f"{change}\n\n{earlier}"[:8000].strip())


def _ask_if_it_matters(game: Game, seq: int, posts: Sequence[Seen]) -> None:
    record = games.phase(game.db, game.name, seq)
    if record is None or record.opened is None:
        return
    before, after = (Replay(game, record, with_late_edits=late).phase.readings for late in (False, True))
    for post in posts:
        was, now = before.get(post.key, []), after.get(post.key, [])
        if was == now:
            continue
        choices = [Choice("keep", "Keep it as it was")]
        if not record.closed:
            choices.append(Choice("use", "Use the change"))
        elif seq >= game.phase.seq - 1:
            choices.append(Choice("reopen", f"Reopen {record.plan.name} and use the change"))
        unannounced = any(
            each.seq == seq and each.public and each.in_order for each in outbox.pending(game.db, game.name)
        )
        question = Question(
            key=f"{EDIT_KEY} {post.key}",
            text=f"{post.author}'s post changed around or after the end of {record.plan.name}. "
            f"It was read as: {'; '.join(was) or 'nothing'}. Now: {'; '.join(now) or 'nothing'}.",
            choices=tuple(choices),
            holds=not record.closed or unannounced,
            about=post.key,
        )
        game.db.run("DELETE FROM questions WHERE game = ? AND key = ? AND answer IS NOT NULL", game.name, question.key)
        intray.ask(game.db, game.name, seq, question)
