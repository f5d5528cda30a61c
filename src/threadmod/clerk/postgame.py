"""The hashes posted at the start of a game, and everything that can be told once it is over."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import msgspec

from threadmod.clerk import ballots
from threadmod.clerk.chores.replacements import HANDOVER_KEY
from threadmod.clerk.game import Game
from threadmod.drafting import blanks
from threadmod.drafting.preview import to_html
from threadmod.drafting.voting_record import Day, Vote
from threadmod.engine import PUBLIC, Event, Slot
from threadmod.engine.dice import Draw, seed_hash
from threadmod.engine.events import Image
from threadmod.fairness import proof, setups
from threadmod.reading.markup import read_html
from threadmod.reading.targets import NOBODY
from threadmod.store import evidence, games, outbox
from threadmod.store.games import PhaseRecord

_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) ")


def commitment(game: Game) -> Event:
    """Call it as the game starts: the set-up is kept as it then stands."""
    seed = game.record.seed
    if setup := setups.setup_of(game.file, seed):
        game.db.run("INSERT OR IGNORE INTO deals VALUES (?, ?)", game.name, setups.encoded(setup))
    code = _setup_code(game)
    view: dict[str, Any] = {"seed_hash": seed_hash(seed), "setup_hash": code and setups.setup_hash(code, seed)}
    if setup and setups.deal(setup, seed) == setups.deal(setup, f"not {seed}"):
        view["is_assigned"] = True
    return Event("notice", PUBLIC, "The dice are sealed", "postgame/commitment", view)


def events(game: Game) -> dict[str, Event]:
    """Of the same kind as the post that ends the game, so that they never go out unasked while it is held back."""
    assert game.record.result, "these posts give everything away"
    closed = [phase for phase in games.phases(game.db, game.name) if phase.closed]
    roles = _roles(game, closed[-1])
    ballots.fill_in(game)
    posts = {
        "topics": _private_topics(game),
        "story": _story(game, closed[1:]),
        "votes": _votes(game, closed[1:], roles),
        "proof": _roles_and_dice(game, closed, roles),
    }
    return {part: post for part, post in posts.items() if post}


def _private_topics(game: Game) -> Event | None:
    """A chat elsewhere is left out, as its link may be an invitation."""
    view = {"chats": list(game.chat_topics())}
    return Event("phase", PUBLIC, "Post-game: the private topics", "postgame/topics", view) if view["chats"] else None


def _setup_code(game: Game) -> str:
    return str(game.db.value("SELECT setup FROM deals WHERE game = ?", game.name) or "")


def _roles(game: Game, closed: PhaseRecord) -> dict[Slot, str]:
    rules = game.file.rules
    return dict(sorted(rules.roles(rules.load_state(games.state_after(game.db, closed))).items()))


def _roles_and_dice(game: Game, closed: Sequence[PhaseRecord], roles: dict[Slot, str]) -> Event:
    """The deal is the stored one, not one dealt again, or checking it would prove nothing."""
    code, roster = _setup_code(game), game.roster
    first = [accounts[0] for accounts in setups.decoded(code).players] if code else []
    dealt = {slot: (first[slot], role) for slot, role in _roles(game, closed[0]).items() if slot < len(first)}
    stored = game.db.column("SELECT draws FROM closings WHERE game = ? ORDER BY seq", game.name)
    view = {
        "dealt": proof.deal_lines(dealt.values()),
        "at_the_end": [
            {
                "player": roster.name(slot),
                "role": role,
                "seat_of": dealt[slot][0] if slot in dealt else "",
                "replaced_in": roster.holder(slot).since is not None,
            }
            for slot, role in roles.items()
            if dealt.get(slot) != (roster.name(slot), role)
        ],
        "seed": proof.SEED + game.record.seed,
        "setup": proof.setup_lines(code),
        "dice": proof.dice_lines([draw for draws in stored for draw in msgspec.convert(draws, list[Draw])]),
    }
    return Event("phase", PUBLIC, "Post-game: roles and dice", "postgame/proof", view)


def _story(game: Game, closed: Sequence[PhaseRecord]) -> Event | None:
    """The parts of a turn, such as "Turn 2, part 3", are told as one."""
    told = []
    for name, group in groupby(closed, key=lambda phase: phase.plan.name.partition(",")[0]):
        parts = list(group)
        steps = [step for part in parts for step in games.trace(game.db, part)]
        told.append({"name": name, "steps": steps, "results": [pm for part in parts for pm in _results(game, part)]})
    view = {"phases": [phase for phase in told if phase["steps"] or phase["results"]]}
    return Event("phase", PUBLIC, "Post-game: what happened", "postgame/story", view) if view["phases"] else None


def _results(game: Game, phase: PhaseRecord) -> Iterator[dict[str, str]]:
    """The last night's results may still be waiting. A replacement's copies say nothing new."""
    condition = "game = ? AND seq = ? AND kind = 'result' AND in_postgame AND status NOT IN ('superseded', 'rejected')"
    drafts = [
        draft
        for draft in outbox.where(game.db, condition, game.name, phase.seq)
        if not draft.key.startswith(HANDOVER_KEY)
    ]
    for addressee, body in dict.fromkeys((_reader_of(game, draft), draft.body) for draft in drafts):
        pieces = map(str.strip, _SENTENCE_END.split(read_html(to_html(body)).plain))
        told = [each for each in pieces if each and not blanks.chats_in(each)]  # The topics have a post of their own.
        yield {"addressee": addressee, "text": " ".join(each + "." * each[-1].isalnum() for each in told)}


def _reader_of(game: Game, draft: outbox.Draft) -> str:
    """Whoever held the slot when it was sent."""
    if draft.slot is None or draft.attempt is None:
        return game.addressee(draft)
    return f"to {game.roster.name_at(draft.slot, draft.attempt.time)}"


def _votes(game: Game, closed: Sequence[PhaseRecord], roles: dict[Slot, str]) -> Event | None:
    played = [(phase, day) for phase in closed if phase.plan.kind == "Day" and (day := _day(game, phase)).votes]
    days = [day for _, day in played]
    if not days:
        return None
    roster = game.roster
    names = {slot: roster.name(slot) for slot in roster.slots} | {NOBODY: "No Elimination"}
    view = {"days": [{"name": day.name, "votes": list(_shown(game, phase, day.votes))} for phase, day in played]}
    for slot in roster.slots:  # A lane is a slot's, whoever held it.
        holders = (roster.name_at(slot, time) for phase, _ in played for time in (phase.opened, phase.closed) if time)
        names[slot] = " / ".join(dict.fromkeys(holders))
    from threadmod.drafting.chart import vote_history  # Pillow would take 4 MB for the whole game, to be used once.

    picture = Image("votes.png", vote_history(game.settings.title, days, names, roles))
    return Event("phase", PUBLIC, "Post-game: the votes", "postgame/votes", view, image=picture)


def _day(game: Game, phase: PhaseRecord) -> Day:
    votes = ballots.stored(game, phase)
    return Day(phase.plan.name, sorted({*phase.living, *(vote.voter for vote in votes)}), votes)


def _shown(game: Game, phase: PhaseRecord, votes: Sequence[Vote]) -> Iterator[dict[str, Any]]:
    """Under the names of those who held the slots then. A ruling is taken to follow the vote before it."""
    roster, time = game.roster, phase.opened or phase.since
    sql = "SELECT number, id FROM entries WHERE game = ? AND topic = ? AND closed_in = ?"
    has_changes = bool(roster.name_changes())
    ids = dict(game.db.run(sql, game.name, game.topic, phase.seq).fetchall()) if has_changes else {}
    for vote in votes:
        post = evidence.latest(game.db, game.name, f"post {ids[vote.post]}") if vote.post in ids else None
        time = post.time if post else time
        target = vote.target is not None and (
            "No Elimination" if vote.target == NOBODY else roster.name_at(vote.target, time)
        )
        yield {"voter": roster.name_at(vote.voter, time), "target": target, "post": vote.post}
