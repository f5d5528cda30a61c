"""Knowing a draft when the moderator has posted it by hand, with whatever they wrote around and inside it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from threadmod.clerk import drafts, lock_wording
from threadmod.clerk.game import Game
from threadmod.drafting import blanks
from threadmod.drafting.escaping import visible
from threadmod.drafting.preview import to_html
from threadmod.reading.emoji import spelt_out
from threadmod.reading.markup import read_html
from threadmod.store import games, intray, outbox
from threadmod.store.evidence import Seen
from threadmod.store.games import Topic
from threadmod.store.outbox import Attempt, Draft

FLAVOUR_IN_A_LINE = 60  # Words. Between lines there may be any number.
SHORT = 12  # Words. So few could turn up in any long post, so they must stand together, with their deadline.
REWORDED = 0.6  # How many of its words are left in a draft that the moderator says they posted.
_CLOCKS_DIFFER = timedelta(minutes=2)
_TIME_TO_APPEAR = timedelta(minutes=10)
_OLD_VERSIONS = 30
_PRINTED_TIME = re.compile(r"\d{1,2} [A-Z][a-z]+ \d{4}, \d\d:\d\d")


def recognise(game: Game) -> None:
    """Mark as sent each draft that is among the moderators' posts, and tie it to its post."""
    for topic in games.topics(game.db, game.name):
        wanted = _looked_for(game, topic)
        for post in _unexplained(game, topic, wanted):
            in_time = [draft for draft in wanted if post.time >= draft.created - _CLOCKS_DIFFER]
            for draft in _drafts_in(game, post, in_time):
                _take(game, draft, post)
                wanted = [each for each in wanted if not _is_version_of(each, draft)]
        _match_reworded(game, topic, [draft for draft in wanted if draft.status == "sent"])


def _looked_for(game: Game, topic: Topic) -> list[Draft]:
    """A draft can go out of date between being copied and being posted, so recent versions are looked for too."""
    by_hand = "posting" in game.by_hand
    condition = "game = ? AND action = 'post' AND chat IS ? AND post IS NULL AND seq >= ? AND status != 'rejected'"
    condition += "" if by_hand else " AND status != 'superseded'"
    unposted = outbox.where(game.db, condition, game.name, topic.chat, game.phase.seq - 1)
    if any(draft.status == "sending" for draft in unposted):  # The sender is looking for a post of its own.
        return []
    if game.record.restored:  # So is the search for what the other copy sent.
        return [draft for draft in unposted if draft.attempt and draft.status in (*outbox.UNSENT, "sent")]
    statuses = (*outbox.UNSENT, "sent", *["unknown"] * (by_hand or not game.reads(topic)))
    old = [draft for draft in unposted if draft.status == "superseded"]
    return [draft for draft in unposted if draft.status in statuses] + old[-_OLD_VERSIONS:]


def _unexplained(game: Game, topic: Topic, wanted: Sequence[Draft]) -> list[Seen]:
    if not wanted:
        return []
    return game.posted_by_hand(topic.topic, min(draft.created for draft in wanted) - _CLOCKS_DIFFER)


def _drafts_in(game: Game, post: Seen, candidates: Sequence[Draft]) -> Iterator[Draft]:
    """One post may hold several drafts. The longest takes its words first, and of its versions the closest."""
    words = _words(post.text)
    lines = {draft.serial: _lines(game, draft) for draft in candidates}
    if not _PRINTED_TIME.search(post.text):
        candidates = [
            each for each in candidates if blanks.DEADLINE not in each.body or not _is_short(lines[each.serial])
        ]

    def rank(draft: Draft, places: list[int]) -> tuple[int, int, bool, int]:
        return -len(places), places[-1] - places[0], draft.status == "superseded", -draft.serial

    while found := [(draft, places) for draft in candidates if (places := _places(lines[draft.serial], words))]:
        best, places = min(found, key=lambda each: rank(*each))
        yield best
        candidates = [draft for draft, _ in found if not _is_version_of(draft, best)]
        for place in places:
            words[place] = ""


def _is_version_of(one: Draft, other: Draft) -> bool:
    return (one.seq, one.key, one.subject) == (other.seq, other.key, other.subject)


def _lines(game: Game, draft: Draft) -> list[list[str]]:
    """Without what depends on the moment at which it was copied."""
    body = lock_wording.left_out(game.db, game.name, draft.body) if draft.lock else draft.body
    body = body.replace(blanks.IMAGE, "").replace(blanks.DEADLINE, "\n").replace(blanks.TIME_LEFT, "\n")
    shown = read_html(to_html(game.filled(replace(draft, body=body), draft.created))).plain
    return [words for line in shown.splitlines() if (words := _words(line))]


def _is_short(lines: Sequence[list[str]]) -> bool:
    return sum(map(len, lines)) < SHORT


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", visible(spelt_out(text)).casefold())


def _places(lines: Sequence[list[str]], words: list[str]) -> list[int]:
    """Where each word of the lines stands in a post, in order. Empty unless they are all there."""
    places: list[int] = []
    flavour = 0 if _is_short(lines) else FLAVOUR_IN_A_LINE
    for line in lines:
        starts = (n for n in range(places[-1] + 1 if places else 0, len(words)) if words[n] == line[0])
        found = next(filter(None, (_line_at(line, words, start, flavour) for start in starts)), None)
        if found is None:
            return []
        places += found
    return places


def _line_at(line: list[str], words: list[str], start: int, flavour: int) -> list[int] | None:
    places, end = [start], start + len(line) + flavour
    try:
        for word in line[1:]:
            places.append(words.index(word, places[-1] + 1, end))
    except ValueError:
        return None
    return places


def _match_reworded(game: Game, topic: Topic, said_to_be_sent: Sequence[Draft]) -> None:
    for draft in said_to_be_sent:
        ours = Counter(word for line in _lines(game, draft) for word in line)
        kept = {post: (ours & Counter(_words(post.text))).total() for post in _unexplained(game, topic, [draft])}
        said = draft.sent or draft.created
        alike = [post for post in kept if kept[post] >= REWORDED * ours.total() and post.time <= said + _TIME_TO_APPEAR]
        if alike:
            _take(game, draft, max(alike, key=kept.__getitem__))
        elif "posting" in game.by_hand and topic.read_to and topic.read_to > said + _TIME_TO_APPEAR:
            title = f"You marked “{draft.subject}” as posted, but threadmod sees no post like it"
            game.note(f"unseen {draft.serial}", title, f"If it is missing, post this:\n\n{game.filled(draft, said)}")


def _take(game: Game, draft: Draft, post: Seen) -> None:
    deadline = _deadline_in(game, draft, post)
    attempt = Attempt(post.time, game.filled(draft, post.time), deadline=deadline)
    if draft.status == "sent":
        outbox.change(game.db, draft, attempt=attempt, sent=post.time, post=post.id)
        intray.withdraw_note(game.db, game.name, f"unseen {draft.serial}")
        _correct_the_clock(game, draft, post, deadline)
    else:
        game.mark_sent(draft, attempt, post.id, by_hand=True)
    if draft.status == "superseded":
        drafts.was_sent_out_of_date(game, draft)
    games.recompute(game.db, game.name)  # It may have been read as an ordinary post.


def _deadline_in(game: Game, draft: Draft, post: Seen) -> datetime | None:
    """The text was copied some time before it was posted, and players go by what it says."""
    usual = game.deadline_for(draft, post.time)
    if usual is None or not draft.opens or blanks.DEADLINE not in draft.body:
        return usual
    ahead = [time for time in _printed_times(game, post.text) if time > post.time]
    if ahead:
        return min(ahead, key=lambda time: abs(time - usual))
    if draft.status != "sent":
        text = f"The phase runs from that post until {game.when(usual)}. `threadmod rule deadline` moves it."
        game.note(f"no deadline {draft.serial}", f"threadmod finds no coming deadline in “{draft.subject}”", text)
    return usual


def _printed_times(game: Game, text: str) -> Iterator[datetime]:
    for printed in _PRINTED_TIME.findall(text):
        with suppress(ValueError):
            local = datetime.strptime(printed, "%d %B %Y, %H:%M").replace(tzinfo=game.file.calendar.zone)
            times = [local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)]
            yield next((time for time in times if game.when(time) in text), times[0])


def _correct_the_clock(game: Game, draft: Draft, post: Seen, deadline: datetime | None) -> None:
    """It started on the moderator's word. One that has been moved since, or that waited for an unlock, stays."""
    phase = game.phase
    if not (draft.opens and draft.attempt and phase.seq == draft.deadline_of and phase.opened) or phase.closed:
        return
    games.change_phase(game.db, phase, opening_post=phase.opening_post or post.id)
    if phase.opened == draft.attempt.time:
        games.change_phase(game.db, phase, opened=post.time)
    if deadline and deadline != phase.deadline == draft.attempt.deadline:
        games.change_phase(game.db, phase, deadline=deadline, due=deadline)
        game.log(f"{phase.plan.name} runs until {game.when(deadline)}, by its opening post.")
