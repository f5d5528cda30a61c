"""Team and dead chats: private topics where the site has them, and the moderator's own links elsewhere."""

from collections.abc import Sequence
from typing import Any

import tomlkit

from threadmod.clerk import drafts
from threadmod.clerk.game import Game
from threadmod.drafting import blanks
from threadmod.engine import Chat, Event, Phase, Roster, Team
from threadmod.store import chores, games, intray, outbox
from threadmod.store.games import PhaseRecord
from threadmod.store.outbox import Draft

CHAT_KEY = "chat"


def keep_up(game: Game, record: PhaseRecord, phase: Phase[Any, Any]) -> None:
    chats = phase.chats()
    if not chats:
        return
    waiting, topics = outbox.pending(game.db, game.name), game.chat_topics()
    linked = {name for draft in waiting if not draft.public for name in blanks.chats_in(draft.body)}
    history = outbox.of_kind(game.db, game.name, "upkeep", (CHAT_KEY,))
    flip_waits = any(draft.public and draft.in_order for draft in waiting)
    can_create = game.site.private_forum is not None and game.settings.private_topics.create
    for chat in chats:
        earlier = [draft for draft in history if draft.chat == chat.name]
        names = _accounts(game, phase.roster, chat)
        given = chat.name in game.settings.chats
        settled = any(draft.action == "topic" and draft.status in ("sent", "rejected") for draft in earlier)
        if given or not can_create or (settled and chat.name not in topics):
            drafts.withdraw(game, earlier)
            _leave_to_moderator(game, chat, names, missing=chat.name in linked and not given, flip_waits=flip_waits)
        elif earlier or chat.name in linked or _needs_no_link(game, phase, chat):
            guests = (*game.settings.moderators, *game.settings.private_topics.guests.get(chat.name, ()))
            _keep_topic(game, record, chat, sorted({*names, *guests}), earlier)
        if chat.name in topics and record.opened and not flip_waits:
            _keep_lock(game, chat, topics[chat.name])


def open_to_all(game: Game, record: PhaseRecord) -> None:
    """Once the game is over, offer to let in everyone who played. The warning keeps it from being done unasked."""
    everyone = {account.name for slot in game.roster.accounts for account in slot}
    history = outbox.of_kind(game.db, game.name, "upkeep", (CHAT_KEY,))
    for chat in game.chat_topics():
        made = [each for each in history if each.chat == chat and each.status == "sent"]
        if made and chat not in game.settings.chats and (added := sorted(everyone - {*made[-1].members})):
            members = sorted({*added, *made[-1].members})
            view = {"members": members, "added": added, "removed": []}
            warning = "It lets everyone who played read the topic. Reject it if its members would rather not."
            event = Event(
                "upkeep", Team(chat, ()), f"Open the {chat} chat", "chores/members", view, warnings=(warning,)
            )
            address = {"action": "members", "chat": chat, "members": members}
            key, reason = f"{CHAT_KEY} members {chat}", "The game is over."
            drafts.propose(
                game, record.seq, key, event, reason, deadline_of=record.seq + 1, repeats=True, address=address
            )


def _accounts(game: Game, roster: Roster, chat: Chat) -> list[str]:
    """Somebody who died and then replaced into another slot no longer speaks for the first."""
    accounts = [(slot, account) for slot in chat.members for account in roster.accounts[slot] if account.until is None]
    now = max([game.clock.now(), *(account.since for slot in roster.accounts for account in slot if account.since)])
    return sorted(account.name for slot, account in accounts if roster.slot_of(account.id, account.name, now) == slot)


def _needs_no_link(game: Game, phase: Phase[Any, Any], chat: Chat) -> bool:
    """A team that threadmod dealt gets its topic even if no PM links it."""
    return len(chat.members) > 1 and not game.settings.under_way and bool(game.file.rules.roles(phase.state))


def _keep_topic(game: Game, record: PhaseRecord, chat: Chat, names: list[str], earlier: Sequence[Draft]) -> None:
    """A topic never waits for a flip, since a PM ahead of the flip may link it. So in mid-game it starts empty."""

    def propose(action: str, event: Event, members: list[str], reason: str) -> list[Draft]:
        key, address = f"{CHAT_KEY} {action} {chat.name}", {"action": action, "chat": chat.name, "members": members}
        facts = drafts.facts_of(event, members)
        return drafts.propose(game, record.seq, key, event, reason, facts=facts, repeats=True, address=address)

    audience, title = Team(chat.name, ()), f"{game.short_title}: {chat.name} chat"
    creation = [draft for draft in earlier if draft.action == "topic"]
    before_play = record.seq == 1 and not record.opened
    if not creation or (before_play and creation[-1].status in outbox.UNSENT):
        event = Event("upkeep", audience, title, "chores/private_topic", {"chat": chat.name})
        creation = (
            propose("topic", event, names if before_play else [], "Its members need a place to talk.") or creation
        )

    changes = [draft for draft in earlier if draft.action == "members"]
    if changes and list(changes[-1].members) == names:
        return
    may_be_made = any(draft.attempt and draft.status in outbox.UNSENT for draft in changes)  # Its reply was lost.
    drafts.withdraw(game, changes)
    last = [*creation, *(draft for draft in changes if draft.status not in outbox.UNSENT)][-1]
    if list(last.members) != names or may_be_made:
        view = {
            "members": names,
            "added": [name for name in names if name not in last.members],
            "removed": [name for name in last.members if name not in names],
        }
        event = Event("upkeep", audience, f"Members of the {chat.name} chat", "chores/members", view)
        propose("members", event, names, "Who belongs in it has changed. It waits until any flip is posted.")


def _keep_lock(game: Game, chat: Chat, topic: int) -> None:
    """Only when the rules change their mind, so that a lock which the moderator turns by hand stays turned."""
    key = f"{CHAT_KEY} open {topic}"
    if (chores.recall(game.db, game.name, key) or [True]) != [chat.open]:
        chores.remember(game.db, game.name, key, [chat.open])
        games.change_topic(game.db, game.name, topic, should_lock=not chat.open)


def _leave_to_moderator(game: Game, chat: Chat, names: list[str], *, missing: bool, flip_waits: bool) -> None:
    key = f"{CHAT_KEY} {chat.name}"
    if missing:
        text = (
            f'Add `{tomlkit.key(chat.name).as_string()} = "LINK"` under [chats] in the game file. '
            "Until you do, PMs that would give the link tell their readers to talk by PM, with you copied in."
        )
        game.note(key, f"The {chat.name} chat has no link", text)
    if chat.name not in game.settings.chats:
        return
    intray.withdraw_note(game.db, game.name, key)
    before = chores.recall(game.db, game.name, key)
    if before == names or (flip_waits and (before is not None or game.phase.seq > 1)):  # It may yet be corrected.
        return
    chores.remember(game.db, game.name, key, names)
    must_be_invited = chat.name in game.given_topics()  # Elsewhere, the link is the invitation.
    if before is not None and (must_be_invited or set(before) - set(names)):
        text = f"It should now hold {', '.join(names) or 'no player'}. It held {', '.join(before) or 'none'}."
        game.note(f"{key} members", f"Change who is in the {chat.name} chat", text)
