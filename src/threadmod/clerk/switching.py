"""What has to change when a step passes from threadmod to the moderator, or back."""

from threadmod.gamefile import Settings
from threadmod.steps import GUEST, STEPS
from threadmod.store import accounts, games, intray, outbox
from threadmod.store.database import Database

WAS_OFFERED = "This was yours to send by hand. If you did, say that it is on the forum."


def switch(db: Database, game: str, site: str, old: Settings, new: Settings) -> None:
    taken = [step for step in STEPS if step in new.by_hand and step not in old.by_hand]
    returned = [step for step in STEPS if step in old.by_hand and step not in new.by_hand]
    if taken:  # Whatever stopped the site may be among them.
        accounts.try_again(db, site, new.account)
        intray.withdraw_note(db, game, "site")
    if "reading-thread" in returned:
        accounts.try_again(db, site, GUEST)
    if "reading-pms" in returned:
        accounts.forget_unstored(db, site, new.account)
    if returned:  # The pages that were given may have gaps.
        db.update("topics", {"game": game}, reread=None)
    thread_is_read = "reading-thread" not in new.by_hand
    for draft in outbox.pending(db, game):
        # A post will be seen in the thread, and an edit or a list of members is safe to repeat.
        unseen = draft.action in ("pm", "topic") or (draft.action == "post" and not thread_is_read)
        if draft.status == "approved" and draft.step in taken:
            outbox.change(db, draft, status="draft")
        elif draft.status in outbox.UNSENT and draft.step in returned and unseen and WAS_OFFERED not in draft.warnings:
            outbox.change(db, draft, warnings=[*draft.warnings, WAS_OFFERED])
    games.recompute(db, game)
