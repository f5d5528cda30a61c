"""A restored or imported game: another copy may have sent any of its drafts, even those it has only just written."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from threadmod.clerk import lock_wording
from threadmod.clerk.drafts import SAID_KEY
from threadmod.clerk.game import Game
from threadmod.daemon import threads
from threadmod.daemon.actions import ACTIONS, Found
from threadmod.daemon.connection import Connection
from threadmod.drafting import blanks
from threadmod.drafting.preview import to_html
from threadmod.forums.errors import Missing, Refused
from threadmod.reading.markup import read_html
from threadmod.store import evidence, games, intray, outbox
from threadmod.store.evidence import Seen
from threadmod.store.intray import HANDOVER_KEY
from threadmod.store.outbox import Attempt, Draft

_MINUTES_TO_SEND = 3  # A deadline is worked out a little before its post is stored.
_IN_DOUBT = "This game was restored, and the forum does not show whether the other copy sent this. Please look."
_MAY_BE_BEHIND = "This game was restored, and you have posted since. Check that the thread is still in this phase."


class Sighting(NamedTuple):
    found: Found
    attempt: Attempt  # As the other copy would have made it.


class Search:
    """A draft's `attempt` marks it as looked for. The game's topics have been read since the restore."""

    def __init__(self, game: Game, line: Connection, since: datetime) -> None:
        self.game = game
        self.db = game.db
        self.line = line
        self.since = since

    def sort_out(self) -> bool:
        """Mark each new draft as sent, unknown or free to go. Returns whether there were any."""
        unsent = [draft for draft in outbox.pending(self.db, self.game.name) if draft.attempt is None]
        missing = [(draft, sighting) for draft in unsent if not (sighting := self.claim(draft)).found.sent]
        for draft, (found, attempt) in missing:
            if found.sent is None or self._was_passed_over(draft):
                outbox.change(self.db, draft, status="unknown", attempt=attempt, error=_IN_DOUBT)
            elif draft.action == "pm" and draft.key.startswith(SAID_KEY) and self._unexplained(None):
                outbox.change(
                    self.db, draft, status="draft", attempt=attempt, warnings=[*draft.warnings, _MAY_BE_BEHIND]
                )
            else:
                outbox.change(self.db, draft, attempt=attempt)
        return bool(unsent)

    def claim(self, draft: Draft) -> Sighting:
        """Look for a draft, and mark it as sent if it is there."""
        try:
            sighting = self._look(draft)
        except (Refused, Missing):  # It could not have been sent, and sending it will say why.
            return Sighting(Found(False), Attempt(self.since, draft.body))
        if sighting.found.sent:
            self.game.mark_sent(draft, sighting.attempt, sighting.found.post)
            if draft.action == "topic":  # What was posted there is looked for next.
                threads.read_new(self.game, self.line)
        return sighting

    def _look(self, draft: Draft) -> Sighting:
        topic = self.game.topic_of(draft)
        unread = topic is not None and topic.read_to is None and not self.game.reads(topic)
        if draft.action == "post" and not unread:
            return self._look_in_topic(draft)
        if draft.action == "post" or draft.step in self.game.by_hand:  # Only the moderator can look.
            in_doubt = not draft.shows_flips and (
                draft.in_order or draft.action == "topic" or draft.created <= self.since
            )
            return Sighting(Found(None if in_doubt else False), self._attempt(draft, self._likely_time(draft, [])))
        action = ACTIONS[draft.action]
        attempt = replace(action.prepare(self.game, self.line, draft), time=self.since)
        if draft.action == "pm" and self._was_handed_over():  # The other account's sent PMs are closed to us.
            return Sighting(Found(None if draft.in_order or draft.created <= self.since else False), attempt)
        if draft.kind == "receipt":
            return self._look_for_receipt(draft, attempt)
        return Sighting(action.look(self.game, self.line, draft, attempt), attempt)

    def _look_in_topic(self, draft: Draft) -> Sighting:
        """Being alike is not enough: a ruling that was lost with the other copy can change one name in a flip."""
        posts = self._unexplained(draft.chat)
        for post in posts:
            for minutes in range(_MINUTES_TO_SEND):
                attempt = self._attempt(draft, post.time - timedelta(minutes=minutes))
                if _holds(post.text, self._shown(draft, attempt)):
                    return self._seen_as(draft, post, replace(attempt, time=post.time))
        if draft.kind == "count":  # Its number has been used, whatever the votes were then.
            title = re.compile(rf"{re.escape(draft.subject)}(?!\.?\d)")
            post_id = next((post.id for post in posts if title.search(post.text)), None)
            time = next((post.time for post in posts if post.id == post_id), self.since)
            return Sighting(Found(post_id is not None, post_id), self._attempt(draft, time))
        later = [post for post in posts if post.id > self._last_explained(draft)]
        in_doubt = draft.in_order and bool(later)
        return Sighting(Found(None if in_doubt else False), self._attempt(draft, self._likely_time(draft, later)))

    def _seen_as(self, draft: Draft, post: Seen, attempt: Attempt) -> Sighting:
        """If a phase ended sooner in the other copy, this one has taken the next phase's orders for its own."""
        phase = games.phase(self.db, self.game.name, draft.seq)
        if not (draft.opens and phase and phase.ends and post.time < phase.ends.replace(microsecond=0)):
            return Sighting(Found(True, post.id), attempt)
        self.game.note(
            f"ended sooner {phase.seq}",
            f"{phase.plan.name} ended sooner than this copy knows",
            f"“{draft.subject}” was posted {self.game.when(post.time)}. So that orders sent since then count, run "
            "`threadmod rule reopen`, set that time with `rule deadline`, `rule resume`, and mark the post as sent.",
        )
        return Sighting(Found(None), attempt)

    def _look_for_receipt(self, draft: Draft, attempt: Attempt) -> Sighting:
        """The other copy may have answered each PM where we answer only the last, and so numbered its subjects on."""
        roster = self.game.roster
        theirs = [
            seen.time
            for seen in evidence.since(self.db, self.game.name, self.since)
            if seen.kind == "PM" and roster.slot_of(seen.author_id, seen.author, seen.time) == draft.slot
        ]
        attempt = replace(attempt, time=max(theirs, default=self.since))
        for subject in _numbered_on(draft.subject, len(theirs)):
            found = ACTIONS["pm"].look(self.game, self.line, replace(draft, subject=subject), attempt)
            if found.sent is not False:
                return Sighting(found, attempt)
        return Sighting(Found(False), attempt)

    def _was_passed_over(self, draft: Draft) -> bool:
        """The other copy went on without sending this, so it was rejected there, or the phase ended otherwise."""
        if not draft.in_order:
            return False
        phase = games.phase(self.db, self.game.name, draft.seq)
        ended = phase.ends if phase and phase.closed else None
        went_on = ended is not None and any(post.time >= ended for post in self._unexplained(None))
        overtaken = outbox.where(self.db, "game = ? AND serial > ? AND status = 'sent'", self.game.name, draft.serial)
        return (went_on and draft.action in ("post", "pm")) or any(later.waits_for(draft) for later in overtaken)

    def _unexplained(self, chat: str | None) -> list[Seen]:
        """The moderators' posts since the backup that no draft accounts for."""
        game, settings = self.game, self.game.settings
        topic = game.topic if chat is None else game.chat_topics().get(chat)
        me = game.member_id
        names = {name.casefold() for name in (settings.account, *settings.moderators)}
        return [
            seen
            for seen in evidence.since(self.db, game.name, self.since - timedelta(seconds=1))
            if seen.topic == topic and (seen.author_id == me or seen.author.casefold() in names)
            if seen.number > 0
        ]

    def _last_explained(self, draft: Draft) -> int:
        sent = outbox.where(self.db, "game = ? AND chat IS ? AND post IS NOT NULL", self.game.name, draft.chat)
        return max((each.post or 0 for each in sent if each.in_order and each.action == "post"), default=0)

    def _likely_time(self, draft: Draft, posts: list[Seen]) -> datetime:
        """From when a phase will count, if the moderator says that its opening post is there after all."""
        phase = games.phase(self.db, self.game.name, draft.seq)
        ended = phase.ends if phase and phase.ends else self.since
        return next((post.time for post in posts if post.time >= ended), self.line.now())

    def _attempt(self, draft: Draft, time: datetime) -> Attempt:
        return Attempt(time, self.game.filled(draft, time), deadline=self.game.deadline_for(draft, time))

    def _shown(self, draft: Draft, attempt: Attempt) -> str:
        """Without the countdown and the picture, which each forum shows in its own way."""
        body = draft.body.replace(blanks.IMAGE, "")
        if draft.lock:
            body = lock_wording.left_out(self.db, self.game.name, body)
        if attempt.deadline:
            body = body.replace(blanks.DEADLINE, self.game.when(attempt.deadline))
        return read_html(to_html(self.game.filled(replace(draft, body=body), attempt.time))).plain

    def _was_handed_over(self) -> bool:
        return intray.was_asked(self.db, self.game.name, f"{HANDOVER_KEY} {self.since}")


def _holds(post: str, draft: str) -> bool:
    """All the draft's words, in order, with few between them. The moderator may have added flavour around it."""
    wanted, words = re.findall(r"\w+", draft), re.findall(r"\w+", post)
    starts = (index for index, word in enumerate(words) if wanted[:1] == [word])
    stretches = (iter(words[start : start + len(wanted) * 5 // 4 + 20]) for start in starts)
    return any(all(word in stretch for word in wanted) for stretch in stretches)


def _numbered_on(subject: str, count: int) -> Iterator[str]:
    numbered = re.fullmatch(r"(.*) \((\d+)\)", subject)
    stem, first = (numbered[1], int(numbered[2])) if numbered else (subject, 1)
    yield subject
    for number in range(first + 1, first + count):
        yield f"{stem} ({number})"
