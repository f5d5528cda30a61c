"""Changing a role on the deal's sheet. The deal itself stays on record, so the post-game shows both."""

from threadmod.clerk import corrections, drafts
from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.replay import fresh_phase
from threadmod.clerk.updater import Updater
from threadmod.desk.acts import moment
from threadmod.drafting.splitting import split
from threadmod.engine import Event, Ruling, Slot
from threadmod.engine.rulings import rulings_of
from threadmod.errors import Problem
from threadmod.store import games, outbox
from threadmod.store.outbox import Draft


def recast(game: Game, slot: Slot, role: str) -> str:
    """The first phase starts from the changed state, and every role PM is written again, as partners name each other.

    A `role` ruling would instead send the old PM, and then the new one.
    """
    first, deal, rules, name = game.phase, games.phases(game.db, game.name)[0], game.file.rules, game.roster.name(slot)
    if why := corrections.why_final(game, deal):
        raise Problem(f"The deal is final: {why}. `threadmod rule` lists what can still be changed.")
    phase = fresh_phase(game, first)
    role_pm = getattr(phase, "role_pm", None)
    if role_pm is None or "role" not in rulings_of(type(phase)).declared:
        raise Problem(f"{rules.name} has no roles to change here. `threadmod rule` lists what can be set.")
    phase.on_ruling(Ruling(verb="role", words=(name, role), time=moment(game)))
    games.change_phase(game.db, first, state=rules.dump_state(phase.state))
    for draft in corrections.announcements(game, deal):
        if draft.kind == "role" and draft.slot is not None:
            _write_again(game, draft, role_pm(draft.slot, confirm=first.plan.kind == "Confirmation"))
    game.db.run("DELETE FROM notes WHERE game = ? AND key LIKE ?", game.name, f"0 {CLOSING_KEY} %")  # The old roles.
    game.log(f"Before the role PMs went out, {name} was made {role}.", secret=True)
    games.recompute(game.db, game.name)
    Updater(game).update()
    return f"{name} is now {rules.roles(phase.state)[slot]}. Check that the opening post still holds."


def _write_again(game: Game, draft: Draft, event: Event) -> None:
    """In place, so that it still goes out ahead of the opening post."""
    text = drafts.text_of(game, event, draft.deadline_of)
    parts = outbox.under_key(game.db, game.name, draft.seq, draft.key)
    new = split(text, game.site.post_length)
    if len(new) != len(parts):
        raise Problem("That role PM would need another number of parts. Set the role in the game file instead.")
    rendered = new[parts.index(draft)]
    if rendered != draft.rendered:
        status = "rejected" if draft.status == "rejected" else "draft"
        outbox.change(game.db, draft, rendered=rendered, body=rendered, version=draft.version + 1, status=status)
        drafts.pass_on_edits(game, draft, outbox.get(game.db, draft.serial))
