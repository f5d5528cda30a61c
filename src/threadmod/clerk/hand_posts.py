"""What the moderators have announced in posts of their own, and the rulings that would bring the game into line."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from threadmod.clerk.chores.replacements import HANDOVER_KEY
from threadmod.clerk.closing import CLOSING_KEY
from threadmod.clerk.drafts import SAID_KEY
from threadmod.clerk.game import Game
from threadmod.clerk.replay import fresh_phase
from threadmod.engine import Slot
from threadmod.engine.rulings import by_verb
from threadmod.reading.markup import read_html
from threadmod.reading.thread.accounts import Accounts
from threadmod.reading.thread.deadlines import Deadline, read_deadline
from threadmod.reading.thread.news import News, flip_of, lines_of, read_news, read_replacements
from threadmod.store import games
from threadmod.store.evidence import Seen
from threadmod.store.games import PhaseRecord
from threadmod.store.outbox import Draft, pending


@dataclass(frozen=True)
class HandPost:
    seen: Seen
    versions: list[str]  # Its own, and those of the flips that were posted just before it.
    lines: list[str]
    names: Accounts
    news: News


@dataclass(frozen=True, kw_only=True)
class Offer:
    what: str  # The same each time that the post is read.
    news: str  # Completes "Post 12 says that ...".
    act: str
    rulings: list[tuple[str, ...]] = field(default_factory=list)
    repeats: Callable[[Draft], bool]  # Whether a draft of ours tells the same news.
    holds: bool = False
    opens: str = ""  # The kind of phase that the post opens, with its deadline and who is alive in it.
    deadline: datetime | None = None
    living: list[Slot] = field(default_factory=list)


def hand_posts(game: Game, settled: Collection[str]) -> tuple[list[HandPost], list[str]]:
    """Those of this phase and the last that are not `settled`, and the part of `settled` that is still needed."""
    phase = game.phase
    if phase.seq == 0:
        return [], []
    since = _last_opened(game, phase.seq - 1) if phase.seq > 1 else phase.opened or phase.since
    versions = {f"{seen.id} {seen.hash}": seen for seen in game.posted_by_hand(game.topic, since) if seen.html}
    posts: list[HandPost] = []
    names = Accounts(account.name for slot in game.roster.accounts for account in slot)
    for version, seen in versions.items():
        if version in settled:
            continue
        lines = lines_of(read_html(seen.html or ""))
        post = HandPost(seen, [version], lines, names, read_news(lines, names))
        if posts and _leads_up_to(posts[-1], post):
            earlier = posts.pop()
            lines = earlier.lines + lines
            post = HandPost(seen, [*earlier.versions, version], lines, names, read_news(lines, names))
        posts.append(post)
    return posts, [version for version in settled if version in versions]


def _last_opened(game: Game, seq: int) -> datetime:
    record = games.phase(game.db, game.name, seq) or game.phase
    return record.opened or record.since


def _leads_up_to(earlier: HandPost, post: HandPost) -> bool:
    """A flip in one post and "Day 2 begins" in the next are one announcement."""
    hours = (post.seen.time - earlier.seen.time).total_seconds() / 3600
    is_next = post.seen.number == earlier.seen.number + 1 and hours < 3 and not post.news.roll
    return is_next and bool(earlier.news.flips) and not (earlier.news.dawn or earlier.news.nightfall)


def living_in(game: Game, record: PhaseRecord) -> list[Slot]:
    return sorted(record.living if record.opened else fresh_phase(game, record).living())


def announces_closing(draft: Draft) -> bool:
    return draft.public and draft.action == "post" and draft.key.startswith(CLOSING_KEY)


def offers_for(game: Game, post: HandPost) -> Iterator[Offer]:
    yield from _replacements(game, post)
    phase = game.phase
    playing = phase if phase.opened else games.phase(game.db, game.name, phase.seq - 1) or phase
    if playing.seq and post.seen.time < (playing.opened or playing.since):
        return
    dead = _dead(game, post)
    if opening := _new_phase(game, post, playing, dead):
        yield opening
        return
    yield from _deaths(game, post, dead)
    if phase.opened and (moved := _deadline(game, post, phase.due)):
        yield from _new_deadline(game, moved)


def _slot_of(game: Game, account: str) -> Slot | None:
    held = (slot for slot in game.roster.slots if any(each.name == account for each in game.roster.accounts[slot]))
    return next(held, None)


def _replacements(game: Game, post: HandPost) -> Iterator[Offer]:
    for new, old in read_replacements(post.lines, post.names, strangers=True):
        slot = _slot_of(game, old)
        if slot is None or slot not in living_in(game, game.phase):
            continue

        def repeats(draft: Draft, slot: Slot = slot) -> bool:
            return draft.public and draft.key.startswith(f"{HANDOVER_KEY} {slot} ")

        is_new = _slot_of(game, new) is None and game.roster.name(slot) == old
        yield from _offer(game, f"{new} replaces {old}", [("replace", old, new)] * is_new, repeats)


def _offer(game: Game, news: str, rulings: list[tuple[str, ...]], repeats: Callable[[Draft], bool]) -> Iterator[Offer]:
    """Unless the ruling has been made already, and no draft of it waits."""
    if rulings:
        act = f"Enter it: {_spelt(rulings)}"
        yield Offer(what=news, news=news, act=act, rulings=rulings, repeats=repeats, holds=True)
    elif any(map(repeats, pending(game.db, game.name))):
        yield Offer(what=news, news=news, act="Withdraw threadmod's draft of it", repeats=repeats)


def _spelt(rulings: list[tuple[str, ...]]) -> str:
    return "; ".join(" ".join(ruling) for ruling in rulings)


def _dead(game: Game, post: HandPost) -> dict[Slot, str]:
    """By slot, the name that was used. Flavour may name others beside a plain flip."""
    flips = post.news.flips
    named = [name for name in flips if flips[name] or not any(flips.values())]
    return {slot: name for name in named if (slot := _slot_of(game, name)) is not None}


def _death(game: Game, post: HandPost, verb: str, slot: Slot, name: str) -> tuple[str, ...]:
    """Where threadmod holds the roles it knows the flip already."""
    rules = game.file.rules
    flip = "" if rules.roles(rules.load_state(game.phase.state)) else flip_of(name, post.lines, post.names)
    return verb, game.roster.name(slot), *filter(None, [flip])


def _can_rule(game: Game, verb: str) -> bool:
    return verb in by_verb(game.file.rules.rulings)


def _deaths(game: Game, post: HandPost, dead: dict[Slot, str]) -> Iterator[Offer]:
    verb = "modkill" if re.search(r"mod-?kill|removed", " ".join(post.lines), re.IGNORECASE) else "kill"
    if not (game.phase.opened and _can_rule(game, verb)):
        return
    for slot, name in dead.items():

        def repeats(draft: Draft, name: str = game.roster.name(slot)) -> bool:
            return draft.public and draft.key.startswith(f"{SAID_KEY} ruling ") and name in draft.subject

        rulings = [_death(game, post, verb, slot, name)] * (slot in game.phase.living)
        for offer in _offer(game, f"{game.roster.name(slot)} is dead", rulings, repeats):
            yield replace(offer, holds=offer.holds and post.news.flips[name])


def _deadline(game: Game, post: HandPost, due: datetime | None) -> Deadline | None:
    return read_deadline(post.lines, post.seen.time, game.file.calendar.zone, due)


def _new_deadline(game: Game, moved: Deadline) -> Iterator[Offer]:
    def repeats(draft: Draft) -> bool:
        return draft.key == "new deadline" or (draft.kind == "deadline" and draft.key.startswith(SAID_KEY))

    phase = game.phase
    differs = phase.due is None or abs(phase.due - moved.time) > moved.leeway
    if not moved.leeway and any(map(repeats, pending(game.db, game.name))):
        differs = False  # An extension that has been entered already.
    time = moved.time if differs else phase.due or moved.time
    rulings: list[tuple[str, ...]] = [("deadline", time.isoformat())] * differs
    for offer in _offer(game, f"{phase.plan.name} ends {game.when(time)}", rulings, repeats):
        # An extension is worked out from the deadline, so its words change once it has been entered.
        yield replace(offer, what="deadline", act="Move the deadline" if differs else offer.act)


def _new_phase(game: Game, post: HandPost, playing: PhaseRecord, dead: dict[Slot, str]) -> Offer | None:
    """`playing` is the phase that the thread knows of. Ours may have closed, with its announcement still a draft."""
    phase, news, plan = game.phase, post.news, playing.plan
    alive = living_in(game, playing) if playing.seq else living_in(game, phase)
    dying = {slot: name for slot, name in dead.items() if slot in alive}
    voted_out = next((slot for slot, name in dying.items() if name in news.voted_out), None)
    if plan.kind == "Day":
        is_next_day = news.dawn and (news.day or 0) > (plan.number or 0)
        kind = "Day" if is_next_day else "Night" if news.nightfall or news.spared or voted_out is not None else ""
    else:
        kind = "Day" if news.dawn else "Night" if news.nightfall and plan.kind != "Night" else ""
    if not kind or not _can_rule(game, "eliminate") or post.seen.id == phase.opening_post:
        return None
    living = [slot for slot in alive if slot not in dying]
    rulings: list[tuple[str, ...]] = []
    ours = living_in(game, phase)
    if phase.opened or (playing.seq and (set(ours) - set(living) or kind != phase.plan.kind)):
        rulings += [_death(game, post, "kill", slot, name) for slot, name in dying.items() if slot != voted_out]
        rulings += [("next", kind.lower())] * (plan.kind == kind or (not phase.opened and kind != phase.plan.kind))
        if plan.kind == "Day" and voted_out is not None:
            rulings.append(_death(game, post, "eliminate", voted_out, dying[voted_out]))
        elif plan.kind == "Day" and news.spared:
            rulings.append(("eliminate", "nobody"))
        else:
            rulings += [_death(game, post, "kill", slot, dying[slot]) for slot in dying if slot == voted_out]
            rulings.append(("end",))
        rulings = rulings if phase.opened else [("reopen",), *rulings, ("resume",)]
    elif kind != phase.plan.kind:
        return None
    else:
        living = ours
    deadline = _deadline(game, post, None)
    said = [f"{game.roster.name(slot)} is dead" for slot in dying]
    said.append(f"the {kind.lower()} begins" + (f", to end {game.when(deadline.time)}" if deadline else ""))
    untold = [game.roster.name(slot) for slot in alive if slot not in ours and slot not in dying]
    warning = f". It does not say that {' and '.join(untold)} died, as threadmod has it" if untold else ""
    return Offer(
        what=f"{'ends' if phase.opened else 'follows'} {playing.seq} {post.seen.hash}",
        news=" and ".join(said) + warning,
        act=f"Enter it: {_spelt([*rulings, ('open', str(post.seen.id))])}",
        rulings=rulings,
        repeats=announces_closing,
        opens=kind,
        deadline=deadline.time if deadline else None,
        living=living,
    )
