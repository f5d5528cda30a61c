"""Handing a slot over: the newcomer is sent all that the slot was told, and then the thread is told."""

from threadmod.clerk import drafts
from threadmod.clerk.chores import absences
from threadmod.clerk.game import Game
from threadmod.engine import PUBLIC, Event, Slot, To
from threadmod.engine.events import Kind
from threadmod.store import games, outbox

HANDOVER_KEY = "handover"


def hand_over(game: Game, slot: Slot) -> None:
    """Call it once the roster has changed. What the slot has yet to be sent goes to the newcomer by itself."""
    phase, newcomer = game.phase, game.roster.holder(slot)
    absences.set_back(game, slot, game.clock.now())
    told = outbox.where(game.db, "game = ? AND slot = ? AND kind IN ('role', 'result')", game.name, slot)
    drafts.withdraw(game, [each for each in told if each.key.startswith(HANDOVER_KEY)])
    notices = outbox.where(game.db, "game = ? AND key LIKE ?", game.name, f"{HANDOVER_KEY} {slot} % notice")
    drafts.withdraw(game, notices)
    leaver = _known_holder(game, slot, notices)

    if newcomer.name.casefold() == leaver.casefold():
        return

    def propose(what: object, event: Event) -> None:
        key = f"{HANDOVER_KEY} {slot} {len(game.roster.accounts[slot])} {what}"
        # It belongs to no deadline, so that reopening a phase does not withdraw it.
        drafts.propose(game, phase.seq, key, event, f"{newcomer.name} replaces {leaver}.", deadline_of=0)

    for draft in told:
        if draft.attempt and draft.status in outbox.MAYBE_SENT and not draft.key.startswith(HANDOVER_KEY):
            kind: Kind = "role" if draft.kind == "role" else "result"
            view = {"leaver": leaver, "sent": draft.attempt.time, "text": draft.attempt.text}
            title = "Copy: " + draft.subject.removeprefix(f"{game.short_title}: ")
            propose(draft.serial, Event(kind, To(slot), title, "chores/handover", view))
    if game.settings.under_way:
        text = "The game began by hand, so threadmod has no copy of what you sent the slot before it joined."
        game.note(f"{HANDOVER_KEY} {slot}", f"Send {newcomer.name} the role PM and early results", text)
    if phase.opened or phase.seq > 1:  # Before that, the thread has not been told who plays.
        view = {"leaver": leaver, "newcomer": newcomer.name}
        propose("notice", Event("notice", PUBLIC, "Replacement", "chores/replaced", view))


def _known_holder(game: Game, slot: Slot, notices: list[outbox.Draft]) -> str:
    """Who the thread thinks holds the slot. It never heard of a replacement that was mended in time."""
    _, *earlier = game.roster.accounts[slot]
    first = games.phase(game.db, game.name, 1)
    told = [each.created for each in notices if each.status not in (*outbox.UNSENT, "superseded")]
    since = max(told, default=first.opened if first else None)
    return next((each.name for each in earlier if since and each.speaks_at(since)), earlier[0].name)
