"""`threadmod rule`: the moderator outranks the engine, and every ruling is logged."""

import html
from collections.abc import Mapping, Sequence
from datetime import datetime

from threadmod.clerk import closing, counts, drafts
from threadmod.clerk.chores import absences, replacements, signups
from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.clerk.updater import Updater
from threadmod.desk.acts import Done, act, consequences, moment
from threadmod.desk.times import read_time
from threadmod.engine import Player, Prose, Rest, Ruling, Rulings, ruling
from threadmod.engine.roster import Account
from threadmod.engine.rulings import by_verb
from threadmod.errors import Problem
from threadmod.gamefile import MAX_NAME
from threadmod.store import accounts, chores, evidence, games, outbox

OF_NO_PHASE = ("pause", "resume", "reopen", "replace", "away", "back", "count", "rules-post", "open", "end")
"""The rulings that could not change how a phase that has ended comes out."""

AFTER_THE_END = ("reopen", "pause", "resume")

_OPPOSITES = {"kill": "revive", "modkill": "revive", "revive": "modkill", "pause": "resume", "resume": "pause"} | {
    verb: opposite
    for pair in (("give", "take"), ("grant", "revoke"), ("away", "back"), ("in", "out"))
    for verb, opposite in (pair, pair[::-1])
}


def rule(
    game: Game, verb: str, words: Sequence[str] = (), *, body: str = "", reason: str = "", at: datetime | None = None
) -> str:
    """Carry out a ruling, as of `at` or now, or raise `Problem` and change nothing. Returns what it did."""
    return str(make(game, verb, words, body=body, reason=reason, at=at))


def make(
    game: Game, verb: str, words: Sequence[str] = (), *, body: str = "", reason: str = "", at: datetime | None = None
) -> Done:
    """As `rule`, with the consequences apart. It is for the open phase: `correcting` has the one that has ended."""
    verb = verb.lower()
    is_common, written = verb in EVERY_GAME.declared, " ".join([verb, *words])
    secret = verb == "order" or not (is_common or verb == "vote")  # A rule set's own may name a role or an action.
    with game.db.transaction():
        if game.record.result and verb not in AFTER_THE_END:
            raise Problem(f"{game.name} is over. `threadmod rule reopen` takes its last phase back.")
        _update(game, verb)
        before, number = game.phase, games.next_ruling_id(game.db, game.name)
        made = Ruling(verb=verb, words=tuple(words), body=body, id=number, time=at or moment(game))
        with act(game, f"the ruling `{written}`", secret=secret, remedy=_remedy(game, made)):
            done = EVERY_GAME.carry_out(game, made) if is_common else _by_rule_set(game, made)
            game.log(f"Ruling: {written}." + (f" Reason: {reason}" if reason else ""), secret=secret)
            games.recompute(game.db, game.name)
            _update(game, verb)
        return Done(done, [] if verb in ("end", "deadline", "resume") else consequences(game, before), secret)


def _update(game: Game, verb: str) -> None:
    """A game can be paused even if a broken template keeps it from being brought up to date."""
    if verb != "pause":
        Updater(game).update()


def _remedy(game: Game, made: Ruling) -> str:
    """The ruling that would put this one right, once the players have been told of it."""
    known, due = by_verb(usages(game)), game.phase.due
    if made.verb == "deadline" and due:
        usage = f"deadline {due.astimezone(game.file.calendar.zone):%Y-%m-%d %H:%M}"
    else:
        usage = known.get(_OPPOSITES.get(made.verb, "")) or known.get(made.verb, "")
    takes_words = " " in usage or made.verb in _OPPOSITES
    return f"`threadmod rule {usage}` would put it right." if takes_words else ""


def usages(game: Game) -> dict[str, str]:
    return {**rule_set_usages(game), **EVERY_GAME}


def rule_set_usages(game: Game) -> Mapping[str, str]:
    return Rulings(signups.SignUps) if game.takes_signups else game.file.rules.rulings


def _by_rule_set(game: Game, made: Ruling) -> str:
    if made.verb not in by_verb(rule_set_usages(game)):
        raise Problem(f"There is no ruling {made.verb!r} in {game.file.rules.name}. `threadmod rule` alone lists them.")
    phase = game.phase
    replay = Replay(game, phase)
    replay.play.rule(made)
    games.add_ruling(game.db, phase, made)
    done = " ".join(replay.phase.readings.get(made.key, [])) or f"Entered for {phase.plan.name}."
    if games.drop_later_copy(game.db, phase, made):
        return f"{done} You had made the same ruling for the next phase, and that one is dropped."
    return done


def _open_phase(game: Game) -> games.PhaseRecord:
    phase = game.phase
    if not phase.opened:
        raise Problem(f"{phase.plan.name} has not opened yet: its opening post waits in `threadmod review`.")
    return phase


@ruling("Read a nickname as this player")
def _alias(game: Game, nickname: str, player: Player) -> str:
    if game.roster.slot_of(None, nickname, moment(game)) not in (None, player):
        raise Problem(f"{nickname} is another player's own name.")
    games.change(game.db, game.name, roster=game.roster.with_alias(nickname, player))
    return f"“{nickname}” now means {game.roster.name(player)}."


@ruling("Read a word in orders as another: skellys skeletons")
def _word(game: Game, word: str, meaning: Rest) -> str:
    if not all(0 < len(each.strip()) <= MAX_NAME for each in (word, meaning)):
        raise Problem(f"A word and its meaning each have 1 to {MAX_NAME} characters.")
    games.change(game.db, game.name, roster=game.roster.with_word(word, meaning))
    return f"“{word}” now means “{meaning}”."


def _newcomer(game: Game, name: str) -> Account:
    taken = game.roster.slot_of(None, name, moment(game))
    if taken is not None and (taken in game.phase.living or not game.phase.opened):
        raise Problem(f"{name} already plays in {game.roster.name(taken)}'s slot.")
    if name.strip().casefold() in (each.casefold() for each in (game.settings.account, *game.settings.moderators)):
        raise Problem(f"{name} moderates this game, and so cannot play in it.")
    if not 0 < len(name.strip()) <= MAX_NAME:
        raise Problem(f"A name has 1 to {MAX_NAME} characters.")
    return Account(name.strip())


@ruling("Let another account post for this slot: a hydra head or an alt")
def _account(game: Game, player: Player, account: str) -> str:
    games.change(game.db, game.name, roster=game.roster.with_account(player, _newcomer(game, account)))
    return f"{account} now posts for {game.roster.name(player)}."


@ruling("Hand a slot to someone else, with its role PM and results")
def _replace(game: Game, made: Ruling, player: Player, newcomer: str) -> str:
    roster = game.roster
    games.change(
        game.db, game.name, roster=roster.replaced(player, _newcomer(game, newcomer), made.time.replace(microsecond=0))
    )
    _review_again(game, player)
    replacements.hand_over(game, player)
    return f"{newcomer} replaces {roster.name(player)}."


@ruling("Give the new name of a player whom the forum no longer knows by the old one")
def _renamed(game: Game, player: Player, name: str) -> str:
    holder = game.roster.holder(player)
    if holder.id is not None:
        raise Problem(f"{holder.name} is known by their member id, so a new name is taken up when they next write.")
    games.change(game.db, game.name, roster=game.roster.with_name(player, _newcomer(game, name).name))
    evidence.rename_author(game.db, game.name, holder.name, game.roster.name(player))
    accounts.forget_unstored(game.db, game.site.name, game.settings.account)
    _review_again(game, player)
    return f"{holder.name} is now called {game.roster.name(player)}."


def _review_again(game: Game, player: Player) -> None:
    """Their PMs were approved for another name."""
    for draft in outbox.pending(game.db, game.name):
        if draft.slot == player and draft.status in outbox.UNSENT:
            outbox.change(game.db, draft, status="draft", version=draft.version + 1, error=None)


@ruling("Excuse a player from prods until 2027-01-08 18:00, or for +3d")
def _away(game: Game, player: Player, when: Rest) -> str:
    now = game.clock.now()
    until = read_time(when, game.file.calendar, now)
    if until <= now:
        raise Problem(f"{game.when(until)} is in the past. `threadmod rule back` ends a V/LA.")
    absences.set_away(game, player, now, until, said_at=now)
    return f"{game.roster.name(player)} is not prodded until {game.when(until)}."


@ruling("End a player's V/LA")
def _back(game: Game, player: Player) -> str:
    absences.set_back(game, player, game.clock.now())
    return f"{game.roster.name(player)} is no longer V/LA."


@ruling("Enter an order that came some other way, as if the player had sent it")
def _order(game: Game, made: Ruling, player: Player, words: Prose) -> str:
    phase = game.phase
    holder = game.roster.holder(player)
    order = game.db.value("SELECT coalesce(max(id), 0) + 1 FROM entries WHERE game = ? AND kind = 'order'", game.name)
    text = html.escape(words).replace("\n", "<br>")
    fields = {"author": holder.name, "author_id": holder.id, "time": max(made.time, holder.since or made.time)}
    evidence.add(game.db, game.name, "order", order, text, moment(game), **fields)
    played = Replay(game, phase).phase
    readings = played.readings.get(f"order {order}", [])
    readings += [question.text for question in played.questions() if question.about == f"order {order}"]
    if not readings:
        raise Problem(f"No order for {phase.plan.name} could be read in that, so nothing was entered.")
    return f"{holder.name}: {'; '.join(readings).removeprefix(f'{holder.name}: ').rstrip('.')}."


@ruling("Move the deadline: 2027-01-08 18:00, +24h or +2d")
def _deadline(game: Game, when: Rest) -> str:
    phase = _open_phase(game)
    deadline = read_time(when, game.file.calendar, phase.due or game.clock.now())
    if phase.opened and deadline <= phase.opened:
        raise Problem(f"{game.when(deadline)} is before {phase.plan.name} opened. Check the year.")
    _move_deadline(game, phase, deadline)
    passed = " That is in the past, so the phase closes at the next poll." if deadline < game.clock.now() else ""
    return f"{phase.plan.name} now ends {game.when(deadline)}.{passed}"


def _move_deadline(game: Game, phase: games.PhaseRecord, deadline: datetime) -> None:
    included = Replay(game, phase).phase.extension.total_seconds()
    games.change_phase(game.db, phase, deadline=deadline, extension_included=included, ended=None)
    if deadline > game.clock.now():
        counts.announce_deadline(game, phase, deadline)


@ruling("Count the phase from an opening post that you made by hand")
def _open(game: Game, post: int) -> str:
    phase, opening = game.phase, evidence.latest(game.db, game.name, f"post {post}")
    if opening is None or opening.topic != game.topic:
        raise Problem(f"No post with the id {post} has been read in the thread. The id is in the post's link.")
    for draft in outbox.pending(game.db, game.name):
        if draft.opens and draft.status in outbox.UNSENT:
            outbox.change(game.db, draft, status="rejected")
    closing.open_phase(game, phase, opening.time, opening.id)
    return f"{phase.plan.name} counts from that post."


@ruling("End the phase now")
def _end(game: Game, made: Ruling) -> str:
    phase = _open_phase(game)
    games.change_phase(game.db, phase, ended=made.time)
    return f"{phase.plan.name} has ended, and closes once the forum has been read again."


@ruling("Take back the last closing, and pause")
def _reopen(game: Game) -> str:
    left = game.phase
    kept = [] if left.closed else [f"`{each.verb} {each.text}`" for each in games.rulings(game.db, left)]
    phase = closing.reopen(game)
    done = f"{phase.plan.name} is open again and the game is paused. Make your rulings, then `threadmod rule resume`."
    return done + f" {left.plan.name} keeps {', '.join(kept)}, unless you now make the same ruling." * bool(kept)


@ruling("Stop the clock, and close and send nothing")
def _pause(game: Game) -> str:
    if game.record.paused:
        raise Problem(f"{game.name} is paused already.")
    games.change(game.db, game.name, paused=True, clock_stopped=game.clock.now())
    return "Paused: the clock stands still, and nothing is closed or sent."


@ruling("Go on, with the time that was left")
def _resume(game: Game) -> str:
    record, phase, calendar = game.record, game.phase, game.file.calendar
    if not record.paused:
        raise Problem(f"{game.name} is not paused.")
    games.change(game.db, game.name, paused=False, clock_stopped=None)
    if record.clock_stopped:
        chores.add_absence(game.db, game.name, None, "pause", record.clock_stopped, game.clock.now())
    if record.clock_stopped and phase.due and phase.ends == phase.due > record.clock_stopped and not phase.closed:
        deadline = calendar.add(game.clock.now(), calendar.between(record.clock_stopped, phase.due))
        _move_deadline(game, phase, deadline)
        return f"Resumed. {phase.plan.name} now ends {game.when(deadline)}."
    return "Resumed."


@ruling("Draft a count now")
def _count(game: Game) -> str:
    phase = _open_phase(game)
    if not counts.draft_count(Replay(game, phase), game.clock.now(), "You asked for it."):
        raise Problem(f"There is nothing to count in {phase.plan.name}.")
    return "A count is drafted."


@ruling("Draft the game's rules, as they stand now")
def _rules_post(game: Game) -> str:
    phase = Replay(game, game.phase).phase
    post = phase.amended_rules() or game.file.rules.rules_for(phase.table)
    drafts.propose(game, game.phase.seq, "rules post", post, "You asked for it.", repeats=True)
    return "The rules post is drafted."


EVERY_GAME = Rulings(globals())
