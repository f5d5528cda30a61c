"""Reading an account's inbox, and routing each PM to the game it is meant for."""

from collections.abc import Sequence
from datetime import datetime

from threadmod.clerk import edits, pasted
from threadmod.clerk.game import Game
from threadmod.daemon.connection import Connection
from threadmod.daemon.threads import learn_member
from threadmod.engine import Choice, Question
from threadmod.forums.model import Message
from threadmod.forums.oversized import LEFT_OUT
from threadmod.reading.markup import read_html
from threadmod.store import accounts, evidence, intray
from threadmod.store.intray import ROUTE_KEY


def read_inbox(running: Sequence[Game], line: Connection) -> None:
    db, site, account = running[0].db, line.site.name, line.account
    rosters = [game.roster for game in running if "reading-pms" not in game.by_hand]

    def is_player(member_id: int | None, name: str) -> bool:
        return any(roster.knows(member_id, name) for roster in rosters)

    with line.reading() as reading:
        inbox = line.forum.read_inbox(accounts.seen_pms(db, site, account), is_player)
    with db.transaction():
        for message in inbox.messages:
            route(running, message)
            accounts.mark_seen(db, site, account, message.id)
        accounts.change(db, site, account, inbox_read_to=reading.began, inbox_used=inbox.used, inbox_full=inbox.full)
        if inbox.full:
            accounts.change(db, site, account, inbox_last_full=line.now())


def route(running: Sequence[Game], message: Message) -> None:
    db = running[0].db
    if any(is_known(game, message) for game in running):
        return
    begun = [game for game in running if had_begun(game, message)]
    candidates = _likeliest([game for game in begun if _slot(game, message) is not None], message)
    if not candidates and (current := [game for game in begun if message.time >= _start_of(game)]):
        current[0].note(
            f"PM from {message.sender}",
            f"A PM from {message.sender}, who is not playing",
            f"It came {current[0].when(message.time)}. It is not stored, and may now show as read in your inbox.",
        )
    for game in candidates if message.html else ():
        store(game, message, unrouted=len(candidates) > 1)
        if len(candidates) > 1:
            intray.ask(db, game.name, game.phase.seq, _which_game(candidates, message))


def is_known(game: Game, message: Message) -> bool:
    """A PM that the moderator pasted is tied to the forum's own copy when that is first seen."""
    return evidence.latest(game.db, game.name, f"PM {message.id}") is not None or pasted.stands_for(game, message)


def had_begun(game: Game, message: Message) -> bool:
    return game.settings.under_way is not None or message.time >= _start_of(game)


def store(game: Game, message: Message, *, unrouted: bool = False) -> None:
    learn_member(game, message.sender_id, message.sender)
    if message.html == LEFT_OUT:
        edits.name_as_left_out(game, message.sender, f"A PM of {game.when(message.time)}")
    evidence.add(
        game.db,
        game.name,
        "PM",
        message.id,
        message.html,
        game.clock.now(),
        author=message.sender,
        author_id=message.sender_id,
        time=message.time,
        subject=message.subject,
        unrouted=unrouted,
    )


def _start_of(game: Game) -> datetime:
    return game.record.started.replace(microsecond=0)


def _slot(game: Game, message: Message) -> int | None:
    return game.roster.slot_of(message.sender_id, message.sender, message.time)


def _likeliest(candidates: list[Game], message: Message) -> list[Game]:
    """The game named in the subject, else in the text, else those in which the sender is still alive."""
    if len(candidates) < 2:
        return candidates
    for text in (message.subject, read_html(message.html).plain):
        titles = {game: game.short_title.casefold() for game in candidates}
        named = {game: title for game, title in titles.items() if title in text.casefold()}
        # "Mafia 12" holds "Mafia 1", but names only the one game.
        named = {game: title for game, title in named.items() if not any(title in t != title for t in named.values())}
        if len(named) == 1:
            return list(named)
    alive = [game for game in candidates if not game.phase.opened or _slot(game, message) in game.phase.living]
    return alive or candidates


def _which_game(candidates: Sequence[Game], message: Message) -> Question:
    return Question(
        key=f"{ROUTE_KEY} {candidates[0].site.name} {message.id}",
        text=f"{message.sender} plays in several of your games. Which is this PM for?",
        choices=tuple(Choice(game.name, game.settings.title) for game in candidates),
        about=f"PM {message.id}",
    )
