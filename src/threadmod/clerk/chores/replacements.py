"""Handing a slot over: the newcomer is sent all that the slot was told, and then the thread is told."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from threadmod.clerk import drafts
from threadmod.clerk.chores import absences
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.drafting.escaping import visible
from threadmod.drafting.preview import to_html
from threadmod.engine import PUBLIC, Event, Phase, Slot, To
from threadmod.engine.events import Kind
from threadmod.reading.markup import read_html
from threadmod.store import games, outbox

HANDOVER_KEY = "handover"
_SHORT_NOTICE = timedelta(hours=24)


def hand_over(game: Game, slot: Slot) -> None:
    """Call it once the roster has changed. What the slot has yet to be sent goes to the newcomer by itself."""
    waiting = [each for each in outbox.pending(game.db, game.name) if each.status in outbox.UNSENT]
    others = {each.slot for each in waiting if each.kind == "role" and each.key.startswith(HANDOVER_KEY)}
    for each in game.roster.slots:  # Another newcomer's role PM may name the player who has just left.
        if each == slot or each in others:
            _hand_over(game, each)


def _hand_over(game: Game, slot: Slot) -> None:
    phase, newcomer = game.phase, game.roster.holder(slot)
    absences.set_back(game, slot, game.clock.now())
    told = outbox.where(game.db, "game = ? AND slot = ? AND kind IN ('role', 'result')", game.name, slot)
    drafts.withdraw(game, [each for each in told if each.key.startswith(HANDOVER_KEY)])
    notices = outbox.where(game.db, "game = ? AND key LIKE ?", game.name, f"{HANDOVER_KEY} {slot} % notice")
    drafts.withdraw(game, notices)
    leaver = _known_holder(game, slot, notices)

    replay = Replay(game, phase)
    _rename_in_waiting_roles(game, replay.phase)
    if newcomer.name.casefold() == leaver.casefold():
        return

    def propose(what: object, event: Event) -> None:
        key = f"{HANDOVER_KEY} {slot} {len(game.roster.accounts[slot])} {what}"
        # It belongs to no deadline, so that reopening a phase does not withdraw it.
        drafts.propose(game, phase.seq, key, event, f"{newcomer.name} replaces {leaver}.", deadline_of=0)

    sent = [each for each in told if each.status in outbox.MAYBE_SENT and not each.key.startswith(HANDOVER_KEY)]
    last_role = next((each for each in reversed(sent) if each.kind == "role"), None)
    for draft in sent:
        if draft.attempt:
            kind: Kind = "role" if draft.kind == "role" else "result"
            view = {"leaver": leaver, "sent": draft.attempt.time, "text": draft.attempt.text}
            if draft is last_role and (today := _as_of_today(game, replay.phase, draft)):
                view |= {"text": today[1], "is_current": True}
            if swaps := _swaps_in(game, str(view["text"]), draft.attempt.time, slot):
                view |= {"swaps": swaps}
            title = "Copy: " + draft.subject.removeprefix(f"{game.short_title}: ")
            propose(draft.serial, Event(kind, To(slot), title, "chores/handover", view))
    _offer_more_time(replay, slot)
    if game.settings.under_way:
        text = "The game began by hand, so threadmod has no copy of what you sent the slot before it joined."
        game.note(f"{HANDOVER_KEY} {slot}", f"Send {newcomer.name} the role PM and early results", text)
    if phase.opened or phase.seq > 1:  # Before that, the thread has not been told who plays.
        view = {"leaver": leaver, "newcomer": newcomer.name}
        propose("notice", Event("notice", PUBLIC, "Replacement", "chores/replaced", view))


def _as_of_today(game: Game, phase: Phase[Any, Any], role_pm: outbox.Draft) -> tuple[str, str] | None:
    """Its text with today's names, without and with what the moderator added. None if they rewrote it."""
    event = None if role_pm.slot is None else phase.role_now(role_pm.slot)
    # The title may run on, as in "Your role has changed". One part of a split PM, such as "(2/3)", is left as it is.
    if event is None or not re.search(rf": {re.escape(event.title)}[\w ]*(?:\(\d+\))?$", role_pm.subject):
        return None
    text = game.press.render(event)
    edited = drafts.carry_edits(role_pm.rendered, role_pm.body, text)
    return None if edited is None else (text, edited)


def _rename_in_waiting_roles(game: Game, phase: Phase[Any, Any]) -> None:
    """The newcomer's own, and their partners'."""
    gone = [account.name for slot in game.roster.accounts for account in slot if account.until]
    for draft in outbox.pending(game.db, game.name):
        is_waiting = draft.kind == "role" and draft.status in outbox.UNSENT and not draft.key.startswith(HANDOVER_KEY)
        if is_waiting and _named_in(draft.rendered, gone) and (today := _as_of_today(game, phase, draft)):
            outbox.change(game.db, draft, rendered=today[0], body=today[1], status="draft", version=draft.version + 1)


def _swaps_in(game: Game, text: str, sent: datetime, slot: Slot) -> list[dict[str, str]]:
    """The other replacements that a reader of this old text needs to know of."""
    roster = game.roster
    then = {other: roster.name_at(other, sent) for other in roster.slots if other != slot}
    gone = {other: name for other, name in then.items() if name != roster.name(other) and _named_in(text, [name])}
    return [{"leaver": name, "newcomer": roster.name(other)} for other, name in gone.items()]


def _named_in(bbcode: str, names: Sequence[str]) -> bool:
    words = visible(read_html(to_html(bbcode)).plain)
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words) for name in names)


def _offer_more_time(replay: Replay, slot: Slot) -> None:
    game, deadline, name = replay.game, replay.play.deadline, replay.record.plan.name
    if (
        replay.record.opened
        and deadline
        and deadline - game.clock.now() < _SHORT_NOTICE
        and slot in replay.phase.owing()
    ):
        text = (
            f"{name} ends {game.when(deadline)}, and nothing has come from that slot. To give them time, run "
            "`threadmod rule deadline +24h`. The thread is told of the new deadline, and may guess why."
        )
        game.note(f"{HANDOVER_KEY} {slot} time", f"{game.roster.name(slot)} has little time left in {name}", text)


def _known_holder(game: Game, slot: Slot, notices: list[outbox.Draft]) -> str:
    """Who the thread thinks holds the slot. It never heard of a replacement that was mended in time."""
    _, *earlier = game.roster.accounts[slot]
    first = games.phase(game.db, game.name, 1)
    told = [each.created for each in notices if each.status not in (*outbox.UNSENT, "superseded")]
    since = max(told, default=first.opened if first else None)
    return next((each.name for each in earlier if since and each.speaks_at(since)), earlier[0].name)
