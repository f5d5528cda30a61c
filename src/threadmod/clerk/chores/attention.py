"""Things for the moderator's eye. Each post and PM is looked at once, after the phase has read it."""

from threadmod.clerk.chores import prods, wishes
from threadmod.clerk.chores.notes import LONGEST_EXCERPT, gather
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.engine import Slot
from threadmod.reading import markup
from threadmod.store import accounts, evidence, games, intray
from threadmod.store.evidence import Seen

NEARLY_FULL = 0.8

_LEAVING_WORDS = ("replac", "sub out", "subbing", "drop")


def notice(replay: Replay, seen: Seen, *, late: bool, is_quoted: bool = False) -> None:
    """If another note quotes it whole, nobody need be told that a PM holds no order."""
    game, record = replay.game, replay.record
    if seen.html is None or seen.kind == "order" or replay.is_moderator(seen):
        return
    slot = replay.phase.roster.slot_of(seen.author_id, seen.author, seen.time)
    if seen.key not in replay.inputs:
        if not _fell_between_phases(replay, seen):
            return
        _report_early(replay, seen, slot)
    elif slot is not None and (refused := _refusal(seen.html)):
        words = f"Not read: {refused.rstrip('.')}. Enter any vote or order in it with `threadmod rule`."
        gather(game, f"{record.seq} unread {slot}", f"{seen.author} sent something that was not read", seen, words)
        return
    elif slot in replay.phase.living() and slot is not None and _is_leaving(seen):
        prods.note_leaving(game, slot, seen.time)
        gather(game, f"{record.seq} request {slot}", f"{seen.author} asks to be replaced", seen, seen.said)
        return
    elif slot is not None and _report_out_of_turn(replay, seen, slot, late, is_quoted) and seen.kind == "PM":
        return
    _report_request(replay, seen, slot)


def watch_inbox(game: Game) -> None:
    account = accounts.get(game.db, game.site.name, game.settings.account)
    if account.inbox_full:
        game.note("inbox", "Your inbox is full", "PMs from players are being refused or held back. Delete some.")
    elif (account.inbox_used or 0) >= NEARLY_FULL:
        text = "Delete some PMs before it fills and turns an order away. Those that threadmod has read are stored."
        game.note("inbox", f"Your inbox is at least {NEARLY_FULL:.0%} full", text)
    else:
        intray.withdraw_note(game.db, game.name, "inbox")


def _refusal(html: str) -> str:
    """Only a post with this many tags can be past a limit, which spares parsing the rest."""
    large = len(html) > markup.MAX_CHARACTERS or html.count("<") >= markup.MAX_DEPTH
    return markup.read_html(html).refused if large else ""


def _fell_between_phases(replay: Replay, seen: Seen) -> bool:
    """As against one from before the game, or one that an earlier phase has read."""
    game = replay.game
    if seen.topic != game.topic or seen.closed_in is not None or seen.readings or seen.time < game.record.started:
        return False
    previous = games.phase(game.db, game.name, replay.record.seq - 1)
    return bool(previous and previous.ends and seen.time >= previous.ends.replace(microsecond=0))


def _report_early(replay: Replay, seen: Seen, slot: Slot | None) -> None:
    game, name = replay.game, replay.record.plan.name
    if slot is not None:
        evidence.set_readings(game.db, game.name, seen.key, seen.n, [f"Not counted: it came before {name} opened."])
        gather(game, f"{replay.record.seq} early", f"Posted before {name} opened, so not counted", seen, seen.said)


def _report_out_of_turn(replay: Replay, seen: Seen, slot: Slot, late: bool, is_quoted: bool) -> bool:
    """Whether there was anything to report."""
    game, phase, seq, name = replay.game, replay.phase, replay.record.seq, replay.record.plan.name
    in_thread, was_read = seen.topic == game.topic, seen.key in phase.readings
    if in_thread and slot in phase.out_of_play():
        key, title = f"dead {slot}", f"{seen.author} is out of the game, but posted"
    elif late and in_thread and (was_read or game.file.rules.reads_between_phases):
        return False  # This phase has pointed it out, or the next one reads it.
    elif late and in_thread:
        key, title = "late", f"Posted after {name} ended, so not counted"
    elif late and (seen.kind == "PM" or not phase.talk):  # By day, what is said in a private topic is only talk.
        key, title = f"late {slot}", f"{seen.author} wrote after {name} ended, too late to count in it"
    elif in_thread and not phase.talk and not was_read and phase.plan.number is not None:
        key, title = f"night {slot}", f"{seen.author} posted during {name}"
    elif seen.kind == "PM" and not (was_read or is_quoted or _is_asked_about(replay, seen)):
        fault = "was not acted on, since they are out of the game" if slot in phase.out_of_play() else "holds no order"
        key, title = f"PM {slot}", f"A PM from {seen.author} {fault}"
    else:
        return False
    gather(game, f"{seq} {key}", title, seen, seen.said)
    return True


def _is_asked_about(replay: Replay, seen: Seen) -> bool:
    return any(question.about == seen.key for question in replay.play.questions())


def _is_leaving(seen: Seen) -> bool:
    html = seen.html or ""
    return any(word in html.lower() for word in _LEAVING_WORDS) and wishes.asks_to_leave(markup.read_html(html))


def _report_request(replay: Replay, seen: Seen, slot: Slot | None) -> None:
    """Onlookers share one note."""
    names = ("moderator", "mod", "gm", *(name.lower() for name in replay.phase.table.moderators))
    html = (seen.html or "").lower()
    if not any(word.split()[0] in html for word in (*names, *_LEAVING_WORDS) if word.strip()):
        return
    said = seen.said
    if (at := wishes.request_at(said, names)) is not None:
        start = max(said.rfind("\n", 0, at + 1), at - LONGEST_EXCERPT // 3, 0)
        title = f"{'An onlooker' if slot is None else seen.author} has a request for you"
        gather(replay.game, f"{replay.record.seq} request {slot}", title, seen, said[start:])
