"""Events become drafts here, once each however often the phase is recomputed."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from threadmod.clerk import leaks, lock_wording
from threadmod.clerk.game import Game
from threadmod.drafting import blanks
from threadmod.drafting.splitting import split
from threadmod.engine import Event, Team, To
from threadmod.engine.events import Moderator, Public
from threadmod.store import evidence, games, outbox
from threadmod.store.outbox import UNSENT, Draft

SAID_KEY = "said"
LONGEST_SUBJECT = 60  # phpBB silently cuts a PM's subject here.
_POSTED_BEFORE = "An earlier version of this has been posted."
_TOLD_BEFORE = "They have been sent an earlier version of this, and would learn from both."
_FLIP_REJECTED = "You rejected the post that announces this. Approve it only if the thread has been told."
SAID_BY_HAND = "You seem to have posted this news by hand. See the question about that post."
_DROPS_EDIT = "It would undo the edit that you made to the last version."


class Wanted(NamedTuple):
    key: str
    event: Event
    reason: str


def facts_of(event: Event, *more: object) -> str:
    return _digest(_shown(event, more))


def _shown(event: Event, more: tuple[object, ...] = ()) -> str:
    shown = (event.kind, event.audience, event.template, event.view, event.lock, more)
    return msgspec.json.encode(shown, order="deterministic").decode()


def _digest(shown: str) -> str:
    return hashlib.sha256(shown.encode()).hexdigest()[:16]


def _differs_only_by_renames(game: Game, told: Draft, event: Event) -> bool:
    """A player's new name is no reason to tell anybody the same thing again."""
    accounts = [account for slot in game.roster.accounts for account in slot]
    then = {_in_json(each.name): _in_json((*each.names_at(told.created), each.name)[0]) for each in accounts}
    if all(new == old for new, old in then.items()):
        return False
    names = "|".join(map(re.escape, sorted(then, key=len, reverse=True)))
    whole_name = rf"(?:(?<!\w)|(?<=\\n))(?:{names})(?!\w)"
    return told.facts == _digest(re.sub(whole_name, lambda name: then[name[0]], _shown(event)))


def _in_json(name: str) -> str:
    return msgspec.json.encode(name).decode()[1:-1]


def text_of(game: Game, event: Event, deadline_of: int) -> str:
    phase = games.phase(game.db, game.name, deadline_of)
    return game.press.render(event, has_deadline=bool(phase and (phase.plan.hours is not None or phase.deadline)))


def propose(
    game: Game,
    seq: int,
    key: str,
    event: Event,
    reason: str,
    *,
    facts: str | None = None,
    deadline_of: int | None = None,
    opens: bool = False,
    repeats: bool = False,
    address: dict[str, Any] | None = None,
) -> list[Draft]:
    """Draft an event, unless these facts are the latest drafted under this key. Returns the new drafts.

    `repeats` is for what is posted again and again under one key, such as a count. `address` gives the columns of
    a draft that is neither a post nor a PM, and so is never split.
    """
    if isinstance(event.audience, Moderator):
        game.note(f"{seq} {key}", event.title, game.press.render(event))
        return []
    if event.kind == "receipt" and not game.settings.notices.receipts:
        return []
    facts = facts or facts_of(event)
    earlier = outbox.under_key(game.db, game.name, seq, key)
    stale = [draft for draft in earlier if draft.status in UNSENT and draft.facts != facts]
    kept = [draft for draft in earlier if draft not in stale]
    is_known = kept and (kept[-1].facts == facts or _differs_only_by_renames(game, kept[-1], event))
    if is_known and (kept[-1].status in UNSENT or not repeats):
        withdraw(game, stale)
        for draft in kept:
            if draft.status in UNSENT and draft.remarks != event.remarks:
                outbox.change(game.db, draft, remarks=event.remarks)
        return []

    deadline_of = seq if deadline_of is None else deadline_of
    text = text_of(game, event, deadline_of)
    lock_wording.learn(game.db, game.name, event, lambda version: text_of(game, version, deadline_of))
    posted_before = not repeats and any(draft.public and draft.status != "rejected" for draft in kept)
    warnings = [*event.warnings, *[_POSTED_BEFORE] * posted_before]
    is_public = isinstance(event.audience, Public)
    last_post = evidence.last_post(game.db, game.name, game.topic)
    for draft in stale:  # First, so that their subjects are free again.
        outbox.change(game.db, draft, status="superseded")
    whole = {"subject": event.title[:LONGEST_SUBJECT], "rendered": text, "body": text}
    serials = [
        game.db.insert(
            "drafts",
            game=game.name,
            seq=seq,
            key=key,
            facts=facts,
            kind=event.kind,
            reason=reason,
            remarks=event.remarks,
            warnings=warnings + (leaks.warnings(game, row["body"]) if is_public else []),
            deadline_of=deadline_of,
            in_postgame=event.in_postgame or key.startswith(SAID_KEY),
            at_number=last_post.number if last_post else 0,
            # A count that keeps being replaced must not keep restarting its veto period.
            created=stale[0].created if stale and repeats else game.clock.now(),
            **row,
        )
        for row in ([address | whole] if address else _rows(game, event, text, opens))
    ]
    created = [new for serial in serials if (new := outbox.get(game.db, serial))]
    withdraw(game, stale, successor=created[0] if len(created) == 1 else None)
    return created


def keep_waiting(game: Game, seq: int, wanted: Sequence[Wanted], earlier: Sequence[Draft]) -> None:
    """Draft each of `wanted` once in the whole game, and withdraw those of `earlier` that are no longer among them."""
    keys, drafted = {each.key for each in wanted}, {draft.key for draft in earlier}
    withdraw(game, [draft for draft in earlier if draft.key not in keys])
    for key, event, reason in wanted:
        if key not in drafted:
            propose(game, seq, key, event, reason)


def warnings_for(game: Game, draft: Draft, body: str) -> list[str]:
    """The draft's warnings, if this were its text. Only those about its words can be mended by changing them."""
    if not draft.public:
        return list(draft.warnings)
    about_words = {_DROPS_EDIT, *leaks.warnings(game, draft.body)}
    return list(
        dict.fromkeys([*(each for each in draft.warnings if each not in about_words), *leaks.warnings(game, body)])
    )


def warn_if_told_before(game: Game, new: Sequence[Draft]) -> None:
    """After a correction or a reopening, a second result would tell a player two things for one action."""
    for draft in new:
        versions = outbox.under_key(game.db, game.name, draft.seq, draft.key)
        told = any(each.status in outbox.MAYBE_SENT and each.slot == draft.slot for each in versions)
        if told and draft.in_order and not draft.public and _TOLD_BEFORE not in draft.warnings:
            outbox.hold(game.db, draft, _TOLD_BEFORE)


def goes_out_unasked(game: Game, draft: Draft) -> datetime | None:
    """When its veto period ends. One that has a warning, was edited or has a new reader waits for the moderator."""
    veto = game.file.veto_period(draft.kind)
    if veto is None or draft.status != "draft" or draft.warnings or draft.version > 1:
        return None
    return None if draft.step in game.by_hand else draft.created + veto


def was_sent_out_of_date(game: Game, posted: Draft) -> None:
    """The moderator copied a draft that has been replaced since. A count's number is used up, and the rest ask."""
    versions = outbox.under_key(game.db, game.name, posted.seq, posted.key)
    later = [draft for draft in versions if draft.status in UNSENT and draft.slot == posted.slot]
    if posted.kind == "count":
        withdraw(game, [draft for draft in later if draft.subject == posted.subject])
    elif posted.in_order:
        text = "What it says changed after you copied it. Check it against `threadmod review`."
        game.note(f"out of date {posted.serial}", f"You sent a version of “{posted.subject}” that is out of date", text)
        for draft in later:
            outbox.hold(game.db, draft, _POSTED_BEFORE)


def hold_upkeep_if_flip_rejected(game: Game) -> None:
    """A rejected flip no longer holds back what would give it away, and it may not have been posted by hand either."""
    upkeep = [draft for draft in outbox.pending(game.db, game.name) if draft.shows_flips and draft.status in UNSENT]
    unwarned = [draft for draft in upkeep if _FLIP_REJECTED not in draft.warnings]
    sql = "SELECT status FROM drafts WHERE game = ? AND kind = 'phase' AND status != 'superseded' ORDER BY serial DESC"
    if unwarned and game.db.value(sql, game.name) == "rejected":
        for draft in unwarned:
            outbox.hold(game.db, draft, _FLIP_REJECTED)


def hold_what_follows(game: Game, flip: Draft) -> None:
    """The rest of a rejected flip's news, such as "You are out", waits to be looked at."""
    for draft in outbox.pending(game.db, game.name):
        follows = draft.serial > flip.serial and draft.seq == flip.seq and draft.in_order and not draft.public
        if follows and draft.status in UNSENT and _FLIP_REJECTED not in draft.warnings:
            outbox.hold(game.db, draft, _FLIP_REJECTED)


def inherit_edits(game: Game, sent: Draft, successor: Draft) -> None:
    """For a draft that will take the place of an edited one on the forum."""
    if body := carry_edits(sent.rendered, sent.body, successor.rendered):
        outbox.change(game.db, successor, body=body, warnings=warnings_for(game, successor, body))
    else:
        outbox.change(game.db, successor, warnings=[*successor.warnings, _DROPS_EDIT])


def withdraw(game: Game, drafts: Sequence[Draft], successor: Draft | None = None) -> None:
    """Supersede unsent drafts. What the moderator added to one is carried to its successor, or they are told."""
    for draft in drafts:
        if draft.status not in UNSENT:
            continue
        outbox.change(game.db, draft, status="superseded")
        pass_on_edits(game, draft, successor)


def pass_on_edits(game: Game, draft: Draft, successor: Draft | None) -> None:
    if draft.body == draft.rendered:
        return
    body = successor and carry_edits(draft.rendered, draft.body, successor.rendered)
    if successor and body:
        outbox.change(game.db, successor, body=body, warnings=warnings_for(game, successor, body))
    else:
        title = f"Your edit to “{draft.subject}” was not sent, because the draft went out of date"
        game.note(f"lost edit {draft.serial}", title, draft.body)


def carry_edits(old: str, edited: str, new: str) -> str | None:
    """Keep what was added above or below the old text. None if the text itself was changed."""
    if old == new:
        return edited
    before, found, after = edited.partition(old)
    return before + new + after if found else None


def _rows(game: Game, event: Event, text: str, opens: bool) -> Iterator[dict[str, Any]]:
    parts = split(text, game.site.post_length)
    opener = next((part for part in parts if blanks.DEADLINE in part), parts[-1])
    for address in _addresses(game, event):
        for number, part in enumerate(parts, 1):
            title = event.title if len(parts) == 1 else f"{event.title} ({number}/{len(parts)})"
            image = event.image if blanks.IMAGE in part or (number == 1 and blanks.IMAGE not in text) else None
            yield address | {
                "subject": _pm_subject(game, address["slot"], title) if "slot" in address else title[:LONGEST_SUBJECT],
                "rendered": part,
                "body": part,
                "opens": opens and part is opener,
                "lock": event.lock if number == len(parts) else None,
                "image_name": image and image.name,
                "image": image and image.png,
            }


def _addresses(game: Game, event: Event) -> list[dict[str, Any]]:
    """One PM per player: a PM to several can be delivered to only some, and shows each the others."""
    match event.audience:
        case To(slot=slot):
            return [{"action": "pm", "slot": slot}]
        case Team(chat=chat) if chat in game.chat_topics():
            return [{"action": "post", "chat": chat}]
        case Team(members=members):
            return [{"action": "pm", "slot": slot} for slot in members]
    assert isinstance(event.audience, Public)
    return [{"action": "post"}]


def _pm_subject(game: Game, slot: int, title: str) -> str:
    """It names the game, so a reply can be routed, and is unique for its reader, so a lost PM can be looked for."""
    sql = "SELECT subject FROM drafts WHERE game = ? AND slot = ? AND status NOT IN ('superseded', 'rejected')"
    taken = set(game.db.column(sql, game.name, slot))
    subject = stem = f"{game.short_title}: {title}"[: LONGEST_SUBJECT - 6].strip()
    number = 1
    while subject in taken:
        number += 1
        subject = f"{stem} ({number})"
    return subject
