"""Taking an act back, for as long as nothing that it caused has been sent.

It is one transaction, and the sender claims a draft in another. So a draft is either withdrawn before it is claimed,
or is seen to be on its way, and then nothing is undone.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import takewhile

import msgspec

from threadmod.clerk import corrections, drafts
from threadmod.clerk.counts import COUNT_KEY
from threadmod.clerk.drafts import SAID_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.clerk.updater import Updater
from threadmod.desk import automatic
from threadmod.desk.acts import Done, consequences
from threadmod.desk.desk import Desk
from threadmod.errors import Problem
from threadmod.store import acts, games, journal, outbox
from threadmod.store.acts import Act
from threadmod.store.journal import Change
from threadmod.store.outbox import MAYBE_SENT, UNSENT, Draft

_PAPERWORK = ("drafts", "notes")
_RECOMPUTED = (*_PAPERWORK, "questions", "revisions", "memos")
_A_RULING = "`threadmod rule"
_ANY_RULING = f"{_A_RULING}` lists the rulings that could put it right."


@dataclass(frozen=True)
class Undoable:
    serial: int
    game: str
    time: datetime
    what: str  # Words to follow "Undo".
    secret: bool
    too_late: str | None  # Why, and what would put things right. `undo` may find a reason that this did not.
    after: int | None  # A later act that builds on it, and has to be undone first.


def recent(desk: Desk, name: str | None = None, count: int = 10) -> list[Undoable]:
    """Newest first. The first is what `undo` takes back."""
    found = acts.latest(desk.db, name and games.get(desk.db, name).game, count)
    loaded = {game: desk.game(game) for game in {act.game for act in found}}
    return [_undoable(loaded[act.game], act) for act in found]


def _undoable(game: Game, act: Act) -> Undoable:
    return Undoable(act.serial, act.game, act.time, act.what, act.secret, _too_late(game, act), _built_on(game, act))


def undo(desk: Desk, name: str | None = None, serial: int | None = None) -> Done:
    """The last act, or the one with this serial. Raises `Problem`, and changes nothing, if it is too late."""
    with desk.db.transaction():
        act = _chosen(desk, name, serial)
        game = desk.game(act.game)
        if refusal := _too_late(game, act):
            raise Problem(refusal)
        if later := _built_on(game, act):
            raise Problem(f"Undo act {later} first: it builds on {act.what}.")
        before = game.phase
        with corrections.resolving_again(game) if _has_closed_since(game, act) else nullcontext():
            _take_back(game, act)
        if act.policy:
            automatic.set_policy(game, *act.policy)
            game = desk.game(act.game)
        acts.forget(desk.db, act)
        game.log(f"Undid {act.what}.", secret=act.secret)
        games.recompute(desk.db, game.name)
        Updater(game).update()
        return Done(f"Undid {act.what}.", consequences(game, before), act.secret)


def _chosen(desk: Desk, name: str | None, serial: int | None) -> Act:
    name = name and games.get(desk.db, name).game
    act = next(iter(acts.latest(desk.db, name, 1)), None) if serial is None else acts.get(desk.db, serial)
    if act is None or name not in (None, act.game):
        raise Problem("There is nothing to undo." if serial is None else f"Act {serial} is not there to undo.")
    return act


def _too_late(game: Game, act: Act) -> str | None:
    if sent := _first_sent(act, _caused(game, act)):
        return _refusal(game, act, _gone(sent))
    if _has_closed_since(game, act):
        closed = games.phase(game.db, game.name, act.open_seq)
        assert closed, "it has closed since"
        why = "the roles are dealt" if closed.seq == 0 else corrections.why_final(game, closed)
        if why:
            return _refusal(game, act, f"{closed.plan.name} has closed, and {why}")
    if stale := next(filter(partial(_has_had_its_day, game, act), _rejected_by(game, act)), None):
        return f"It is too late to undo {act.what}: the game has moved on from draft {stale.serial}."
    return None


def _built_on(game: Game, act: Act) -> int | None:
    own = [change for change in act.changes if change.table not in _RECOMPUTED]
    edited = {draft.serial for change in _edits(act) for draft in _holding_edit(game, act, change)}
    for later in acts.latest(game.db, game.name) if own or edited else ():
        edits_again = any(change.key["serial"] in edited for change in _edits(later))
        overlaps = any(one.overlaps(other) for one in own for other in later.changes)
        if later.serial > act.serial and (edits_again or overlaps):
            return later.serial
    return None


def _edits(act: Act) -> list[Change]:
    rewritten = (each for each in act.changed("drafts") if each.before and each.after and "body" in each.after)
    return [each for each in rewritten if "rendered" not in (each.after or {})]


def _holding_edit(game: Game, act: Act, edit: Change) -> list[Draft]:
    """The edited draft, and then the later versions that its words were carried over to."""
    if (draft := outbox.get(game.db, edit.key["serial"])) is None:
        return []
    condition = "game = ? AND seq = ? AND key = ? AND serial > ?"
    return [draft] + [
        each
        for each in outbox.where(game.db, condition, game.name, draft.seq, draft.key, act.last_draft)
        if (each.slot, each.chat) == (draft.slot, draft.chat)
        if each.body != each.rendered and drafts.carry_edits(draft.rendered, draft.body, each.rendered)
    ]


def _rejected_by(game: Game, act: Act) -> list[Draft]:
    changed = (outbox.get(game.db, change.key["serial"]) for change in act.changed("drafts"))
    return [draft for draft in changed if draft and draft.status == "rejected"]


def _has_had_its_day(game: Game, act: Act, draft: Draft) -> bool:
    """Had it not been rejected, a later version or the close of its phase would have withdrawn it."""
    versions = outbox.under_key(game.db, game.name, draft.seq, draft.key)
    is_replaced = any(each.serial > act.last_draft and each.status not in UNSENT for each in versions)
    phase = games.phase(game.db, game.name, act.open_seq)
    return is_replaced or (not draft.in_order and bool(phase and phase.closed))


def _refusal(game: Game, act: Act, why: str) -> str:
    """Once a later phase has closed, the ruling that would have put it right would act on the wrong one."""
    closed, remedy = games.last_closed(game.db, game.name), act.remedy or _ANY_RULING
    announced = remedy.startswith(f"{_A_RULING} reopen")  # So it was about the phase before the open one.
    about = min((change.key["seq"] for change in act.changed("closings")), default=act.open_seq - announced)
    if closed and closed.seq > about:
        remedy = _ANY_RULING if remedy.startswith(_A_RULING) else remedy
    elif closed and closed.seq and (_has_closed_since(game, act) or act.changed("closings")):
        remedy = f"`threadmod rule reopen` takes {closed.plan.name} back. {remedy}"
    return f"It is too late to undo {act.what}: {why}. {remedy}"


def _gone(draft: Draft) -> str:
    return f"draft {draft.serial} {'has been sent' if draft.status == 'sent' else 'may be on the forum'}"


def _has_closed_since(game: Game, act: Act) -> bool:
    """And the act could have had a part in how it came out."""
    phase = games.phase(game.db, game.name, act.open_seq)
    return bool(phase and phase.closed) and any(change.table not in _PAPERWORK for change in act.changes)


def _first_sent(act: Act, candidates: Iterable[Draft]) -> Draft | None:
    """Of those that were still unsent when the act was over, or that it marked as sent itself."""
    moved = [each for each in act.changed("drafts") if each.before is None or "status" in each.before]
    since = {*act.waiting, *(change.key["serial"] for change in moved)}
    gone = (draft for draft in candidates if draft.status in MAYBE_SENT)
    return next((draft for draft in gone if draft.serial in since or draft.serial > act.last_draft), None)


def _caused(game: Game, act: Act) -> list[Draft]:
    """What it drafted, approved or edited, and what it let through by rejecting a draft or by opening a phase."""
    caused: list[Draft] = []
    for change in act.changed("drafts"):
        if (draft := outbox.get(game.db, change.key["serial"])) is None:
            continue
        caused.append(draft)
        if draft.status == "rejected":
            later = outbox.where(game.db, "game = ? AND serial > ?", game.name, draft.serial)
            caused += [each for each in later if draft.in_order and each.waits_for(draft)]
        elif change.before is None and draft.key != COUNT_KEY:  # A count is judged by what it shows.
            caused += outbox.under_key(game.db, game.name, draft.seq, draft.key)
    for change in _edits(act):
        caused += _holding_edit(game, act, change)
    for change in act.changed("closings"):
        if closed := games.phase(game.db, game.name, change.key["seq"]):
            caused += corrections.announcements(game, closed)
    return caused + _drafted_since_opening(game, act)


def _opened_by(act: Act) -> list[int]:
    return [
        each.key["seq"]
        for each in act.changed("phases")
        if each.after and (each.before or {}).get("opened", "") is None
    ]


def _drafted_since_opening(game: Game, act: Act) -> list[Draft]:
    opened = _opened_by(act)
    condition = "game = ? AND seq = ? AND serial > ?"
    return [draft for seq in opened for draft in outbox.where(game.db, condition, game.name, seq, act.last_draft)]


def _take_back(game: Game, act: Act) -> None:
    said_with = _what_is_said(game)
    drafts.withdraw(game, _drafted_since_opening(game, act))
    for edit in _edits(act):
        _take_out_of_later_versions(game, act, edit)
    for change in sorted(act.changes, key=lambda each: each.before is not None):  # New rows make way for the old.
        if change.table == "drafts":
            _put_draft_back(game, act, change)
        else:
            _put_back(game, change)
    for seq in _opened_by(act):  # These are worked out once a phase has opened, and not before.
        game.db.update("phases", {"game": game.name, "seq": seq}, ends=None, due=None, living=[], talk=False)
    said_without, seq = _what_is_said(game), game.phase.seq
    changed = [key for key, facts in said_with.items() if said_without.get(key) != facts]
    shown = [draft for key in changed for draft in outbox.under_key(game.db, game.name, seq, key)]
    if not act.changed("closings") and (sent := _first_sent(act, shown)):
        raise Problem(_refusal(game, act, _gone(sent)))


def _take_out_of_later_versions(game: Game, act: Act, edit: Change) -> None:
    holding, earlier = _holding_edit(game, act, edit), (edit.before or {})["body"]
    for draft in holding[1:]:
        if draft.status in UNSENT:
            body = drafts.carry_edits(holding[0].rendered, earlier, draft.rendered) or draft.rendered
            warnings = drafts.warnings_for(game, draft, body)
            outbox.change(game.db, draft, body=body, warnings=warnings, status="draft", version=draft.version + 1)


def _what_is_said(game: Game) -> dict[str, str]:
    """The facts of all that the open phase would post, by the keys of their drafts."""
    record = game.phase
    if record.closed or not record.opened:
        return {}
    phase = Replay(game, record).phase
    events = {f"{SAID_KEY} {key}": event for key, event in phase.said.items()} | {COUNT_KEY: phase.standing()}
    return {key: drafts.facts_of(event) for key, event in events.items() if event}


def _put_back(game: Game, change: Change) -> None:
    """The daemon adds to the roster too, as it learns a member's id or seats a newcomer."""
    is_turned = _has_turned_a_chats_lock(game, change)
    journal.put_back(game.db, change)
    if is_turned and change.after:
        games.change_topic(game.db, game.name, change.key["topic"], should_lock=not change.after["should_lock"])
    if change.table == "games" and change.before and change.after and "roster" in change.after:
        before, after = (msgspec.json.decode(each["roster"]) for each in (change.before, change.after))
        now = game.db.value("SELECT roster FROM games WHERE game = ?", game.name)
        games.change(game.db, game.name, roster=journal.without_change(before, after, now))


def _has_turned_a_chats_lock(game: Game, change: Change) -> bool:
    """Putting the row back only withdraws the request, which is too late once the daemon has carried it out."""
    if change.table != "topics" or (change.after or {}).get("should_lock") is None:
        return False
    topics = games.topics(game.db, game.name)
    return any(each.topic == change.key["topic"] and each.chat and each.should_lock is None for each in topics)


def _put_draft_back(game: Game, act: Act, change: Change) -> None:
    draft = outbox.get(game.db, change.key["serial"])
    if draft is None or change.after is None:
        return
    versions = outbox.under_key(game.db, game.name, draft.seq, draft.key)
    later: Sequence[Draft] = [each for each in versions if each.serial > act.last_draft]
    if change.before is None:
        outbox.change(game.db, draft, status="superseded")
        if draft.key == COUNT_KEY:  # One that is only brought up to date keeps its reason. Any other has its own.
            later = list(takewhile(lambda each: each.status in UNSENT and each.reason == draft.reason, later))
        drafts.withdraw(game, later)
    elif "status" not in change.after or all(each.status in UNSENT for each in later):
        if change.after.get("status") == draft.status:
            drafts.withdraw(game, later)
        journal.put_back(game.db, change)
        if change.after.get("status") == "approved":
            _keep_in_review(game, draft.serial)


def _keep_in_review(game: Game, serial: int) -> None:
    """Its veto period may have run out, and it would be approved again at once."""
    draft = outbox.get(game.db, serial)
    if draft and (due := drafts.goes_out_unasked(game, draft)) and due <= game.clock.now():
        outbox.change(game.db, draft, version=draft.version + 1)
