"""What a moderator does now and then, and must be able to do without a trace: undo, post by hand, restore."""

import shlex
from contextlib import suppress
from pathlib import Path

from tests.faults.games import MODERATOR
from tests.faults.record import EDITED
from threadmod.clerk.chores import opening_post
from threadmod.desk import backup, by_hand, review, rulings, undo
from threadmod.errors import Problem
from threadmod.store import accounts, games, health, intray, outbox
from threadmod.store.database import FILE_NAME

RESTORE = "damaged database, and a restore"
PAGE = 4096
_WORDS = ("1", "+1", "+24h", "gold", "life", "Cop", "nobody", "pass", "Zoe")


def undo_a_mistake(run):
    """The daemon has a round or two in between, with its own faults. Nothing is approved, so nothing goes out.

    A restored game refuses to take back a closing, which another copy may have announced.
    """
    if run.game.record.restored or any(draft.status != "draft" for draft in run.pending) or _is_unannounced(run):
        return
    last, phase = undo.recent(run.desk, count=1), run.game.phase
    for mistake in _mistakes(run):
        with suppress(Problem):
            mistake()
        if undo.recent(run.desk, count=1) != last:
            for _ in range(run.rng.randint(1, 2)):
                run.round(slips=False)
            run.clock.sleep(2)  # A backup is named for the second of its closing, and nobody is that quick.
            try:
                undo.undo(run.desk)
                run.struck["undo"] += 1
            except Problem as refusal:  # A rejected receipt stays so once its phase, which would withdraw it, closes.
                assert "the game has moved on from draft" in str(refusal) and run.has_closed(phase), refusal
            return


def _mistakes(run):
    """Most rulings made of random words are refused, so there are several to try."""
    game, rng = run.game, run.rng
    names = [game.roster.name(slot) for slot in game.roster.slots] or ["Zoe"]
    if run.pending and rng.random() < 0.4:
        draft = rng.choice(run.pending)
        yield rng.choice(
            (lambda: review.reject(run.desk, draft.serial), lambda: review.edit(run.desk, draft.serial, "A mistake."))
        )
    for usage in rng.sample(sorted(rulings.usages(game)), 6):
        verb, *labels = usage.split()
        words = [
            rng.choice(names if label.strip("[.]") in ("PLAYER", "VOTER", "TARGET") else _WORDS) for label in labels
        ]
        yield lambda verb=verb, words=words: rulings.rule(game, verb, words)


def send_by_hand(run):
    """Take over posting and PMs, send some of what waits, and hand them back."""
    if not run.pending or not run.has_time() or _is_unannounced(run):
        return
    _switch(run, "posting", "sending-pms")
    for _ in range(run.rng.randint(1, 4)):
        run.until_a_clean_round()
        items = [item for item in run.to_review() if not isinstance(item, intray.Note)]
        if not all(isinstance(item, review.DraftItem) and item.by_hand for item in items):
            break
        draft = next((item.draft for item in items if not item.offer.waits), None)
        if draft is None or draft.action not in ("post", "pm") or len(items) < len(run.pending):
            break
        _carry_out(run, draft)
        run.sent_by_hand.add(draft.serial)
        if run.rng.random() < 0.25:
            run.struck["sent by hand, and handed back with no word"] += 1
            break
        run.struck["sent by hand"] += 1
        if draft.action == "pm" or run.rng.random() < 0.3:
            review.mark_sent(run.desk, draft.serial)
    _switch(run)


def _is_unannounced(run):
    """Something that the moderator has sent is not yet known to be, and they would not send or change it again."""
    return any(draft.serial in run.sent_by_hand for draft in run.pending)


def _switch(run, *steps):
    by_hand.set_steps(run.desk, run.game.file.path, steps)
    run.game = run.desk.game(run.game.name)


def _carry_out(run, draft):
    if draft.lock:  # First, as the daemon does, or the post would not say so.
        run.thread.locked = True
        run.until_a_clean_round()
    text = review.take_to_send(run.desk, draft.serial).text
    run.clock.sleep(20)
    if draft.action == "pm":
        run.board.send_pm(MODERATOR, run.member(run.game.roster.name(draft.slot)).name, draft.subject, text)
    else:
        topic = run.board.topics[run.game.topic_of(draft).topic]
        run.board.store_post(topic, run.board.member(MODERATOR), draft.subject, text + EDITED)
        if draft.opens and topic.locked:  # Faults that put the unlocking off would rightly move the deadline.
            run.order(poll=True)


def go_back_to_the_backup(run):
    """Damage the database, and do as the daemon then says, and as docs/state.md does."""
    state, closed = run.stage.state, games.last_closed(run.db, run.game.name)
    kept = health.kept_backups(state)
    if not (closed and kept and kept[0].name.startswith(f"{closed.closed:%Y%m%d-%H%M%S}") and run.has_time()):
        return
    if not games.unfinished(run.db):
        return
    seq = run.game.phase.seq
    run.check_edits()
    tables = run.db.column("SELECT rootpage FROM sqlite_master WHERE name IN ('games', 'phases', 'topics', 'accounts')")
    sections, retry_at = _sections_sent(run), run.account.retry_at
    run.machine.order(die=True)
    with (state / FILE_NAME).open("r+b") as file:
        file.seek((run.rng.choice(tables) - 1) * PAGE)
        file.write(bytes(PAGE))
    sent = len(run.board.log)
    run.sleep_until(retry_at or run.clock.now())  # Until then the daemon may not come upon the damage.
    run.clock.sleep(120)
    assert run.order(poll=True, expect="damaged")["ailment"] == health.current(state) == "damaged"
    assert len(run.board.log) == sent, "sent from a damaged database"
    run.machine.order(die=True)

    command = shlex.split(health.describe(state, "damaged").split("`")[1])
    files = {path: path.read_bytes() for path in state.glob("*/*.toml")}
    backup.restore(state, Path(command[2]), run.clock)
    for path, content in files.items():  # The backup has them as they were then, with any slip.
        path.write_bytes(content)
    run.sit_down()
    run.forgotten_sections |= sections - _sections_sent(run)
    accounts.try_again(run.db, run.game.site.name)  # The backup may be from while a bot check had stopped it.
    run.until_a_clean_round()
    for _, time, act in [each for each in run.rulings if each[0] == seq]:
        rulings.rule(run.game, act.verb, act.words, body=act.body, at=time)
    rulings.rule(run.game, "resume")
    run.struck[RESTORE] += 1


def _sections_sent(run):
    sent = outbox.where(run.db, "game = ? AND action = 'edit' AND attempt IS NOT NULL", run.game.name)
    return {draft.attempt.text for draft in sent}


def clear_the_opening_post(run):
    """As the refusal says. It is right only if a restore has made the daemon forget that it wrote what is there."""
    post = run.thread.posts[0]
    before, section, after = opening_post.section_of(post.bbcode)
    assert any(opening_post.reads_alike(section, each) for each in run.forgotten_sections), f"refused over {section!r}"
    run.board.edit(post.id, f"{before}\n\n{after}")


DOINGS = {
    "undo": undo_a_mistake,
    "sent by hand": send_by_hand,
    RESTORE: go_back_to_the_backup,
}
