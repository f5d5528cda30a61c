"""What players and strangers do at the worst moment, and what goes wrong just as a deadline passes."""

from datetime import timedelta

from tests.faults.games import MODERATOR, SPECTATOR, Run
from tests.faults.mishaps import DAY
from tests.faults.record import RENAMED
from threadmod.desk import review
from threadmod.errors import Problem
from threadmod.forums.session import MAX_PAGE_BYTES
from threadmod.practice.board import INBOX_SIZE
from threadmod.practice.scripts import Says, Writes

IN_A_PAIR = ("vote between approval and sending", "edit between approval and sending", "deletion that renumbers")
AT_A_DEADLINE = ("days of downtime across a deadline", "laptop asleep across a deadline", "moderator's inbox full")
HUGE_PMS = "a stranger's oversized PMs"


def play_pair(run, pair, is_last):
    if run.pick(["rename"], 0.25):
        _rename_somebody(run)
    # A closed phase keeps the post numbers that it closed with, so nothing is deleted just after a hammer.
    kinds = [kind for kind in IN_A_PAIR if not (is_last and kind.startswith("deletion"))]
    kind = run.pick(kinds, 0.9) if len(pair) == 2 and all(isinstance(act, Says) for act in pair) else None
    spam = run.spam()
    if kind != "deletion that renumbers":
        run.board.delete(spam.id)
    if kind is None:
        for act in pair:
            run.perform(act)
        if run.game.site.software == "smf" and not run.struck[HUGE_PMS] and run.pick([HUGE_PMS], 0.25):
            _bury_the_inbox(run)
        return
    run.perform(pair[0])
    placeholder = run.perform(Says(pair[1].author, "Let me think.")) if kind.startswith("edit") else None
    run.order(poll=True)
    counts = [draft for draft in run.pending if draft.kind == "count"]
    for count in counts:
        review.approve(run.desk, count.serial)
    run.struck[kind] += bool(counts) or kind.startswith("deletion")
    if placeholder:
        run.board.edit(placeholder.id, pair[1].bbcode)
    elif kind.startswith("deletion"):
        run.board.delete(spam.id)
        run.perform(pair[1])
    else:
        _post_just_before_the_count(run, pair[1])


def _bury_the_inbox(run):
    """Once a game, since it takes a second. The moderator deletes them after the poll."""
    junk = [run.board.send_pm(SPECTATOR, MODERATOR, "Hi", ":) " * 6666) for _ in range(15)]
    sizes = []
    run.faults.after = lambda _, response: sizes.append(len(response.text))
    run.order(poll=True)
    run.faults.after = None
    run.struck[HUGE_PMS] += max(sizes, default=0) > MAX_PAGE_BYTES
    assert not (sizes and run.account.failure), run.account.failure
    for message in junk:
        run.board.delete_pm(message)


def _post_just_before_the_count(run, act):
    """After the daemon has reread the thread: as it asks for the form, or as it submits it."""
    waiting, on_submit = [act], run.rng.random() < 0.5

    def before(request):
        if waiting and (request.is_send if on_submit else "action=post" in request.url or "posting" in request.url):
            run.perform(waiting.pop())

    run.faults.before = before
    run.order(poll=False)
    run.faults.before = None
    for late in waiting:
        run.perform(late)


def _rename_somebody(run):
    """Only once the daemon's last backup has the member's id, since until then the name is all that it has."""
    roster, seq = run.game.roster, run.game.phase.seq
    run.known_since = {each.id: seq for each in map(roster.holder, roster.slots) if each.id} | run.known_since
    known = [run.board.members[member] for member, since in run.known_since.items() if since < seq]
    if known := [member for member in known if not member.name.endswith(RENAMED)]:
        name = run.rng.choice(known).name
        run.board.rename(name, name + RENAMED)
        run.struck["rename"] += 1


def cross_the_deadline(run, last_minute):
    kind, phase = run.pick(AT_A_DEADLINE, 1), run.game.phase
    has_a_pm = bool(last_minute) and isinstance(last_minute[-1], Writes) and run.board.member(MODERATOR).inbox
    if has_a_pm and "moderator's inbox full" in run.kinds and run.rng.random() < 0.7:
        _bounce_the_last_order(run, last_minute, phase)
        return
    Run.cross_the_deadline(run, last_minute)
    if kind == "days of downtime across a deadline":
        run.machine.order(die=True)
        run.clock.sleep(run.rng.randint(2, 6) * DAY)
    elif kind == "laptop asleep across a deadline":
        run.asleep += 3 * DAY
        run.clock.sleep(3 * DAY)
    else:
        return
    run.struck[kind] += 1
    run.tick(poll=False)


def _bounce_the_last_order(run, last_minute, phase):
    *earlier, order = last_minute
    for act in earlier:
        run.perform(act)
    run.board.collect(run.board.member(MODERATOR))
    run.board.limits.inbox_size = len(run.board.member(MODERATOR).inbox)
    bounced = []
    try:
        run.perform(order)  # phpBB takes it, and holds it back.
    except Problem:
        bounced.append(order)
    run.sleep_until(phase.due + timedelta(minutes=10))
    run.order(poll=True)
    run.struck["moderator's inbox full"] += 1
    run.board.limits.inbox_size = INBOX_SIZE
    if run.game.phase.seq == phase.seq and not run.game.record.result:
        run.rule("deadline", "+1h")
        Run.cross_the_deadline(run, bounced)
