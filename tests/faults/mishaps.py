"""Faults of the forum and of the machine. Each is arranged for one of the daemon's rounds."""

from contextlib import contextmanager, suppress

from tests.faults.games import MODERATOR, SPECTATOR
from tests.faults.record import EDITED
from threadmod.desk import review, undo
from threadmod.errors import Problem
from threadmod.practice.board import INBOX_SIZE, Message
from threadmod.practice.faults import Fault

DAY = 24 * 3600

ON_THE_WIRE = {
    "dropped connection": Fault.DROPPED,
    "timeout": Fault.DELAYED,
    "HTTP 429": Fault.RATE_LIMITED,
    "HTTP 503": Fault.UNAVAILABLE,
    "HTTP 504 after the forum accepted": Fault.GATEWAY_TIMEOUT,
    "reply lost after the forum accepted": Fault.LOST_REPLY,
    "truncated page": Fault.TRUNCATED,
    "connection cut mid-page": Fault.CUT_OFF,
    "maintenance page": Fault.MAINTENANCE,
    "logout": Fault.LOGOUT,
    "bot challenge": Fault.CHALLENGE,
}
IN_A_ROUND = (
    *ON_THE_WIRE,
    "inbox unreadable",
    "SIGKILL at a random step",
    "full disk",
    "flood limit",
    "hourly PM limit",
    "player's inbox full",
    "clock jump",
    "second daemon",
    "review racing the daemon",
    "undo racing the daemon",
)
_WHILE_SENDING = (
    "HTTP 504 after the forum accepted",
    "reply lost after the forum accepted",
    "timeout",
    "flood limit",
    "hourly PM limit",
    "player's inbox full",
    "review racing the daemon",
    "undo racing the daemon",
)
_WHILE_READING = tuple(kind for kind in IN_A_ROUND if kind not in _WHILE_SENDING or kind == "timeout")
AT_THE_DESK = ("review racing the daemon", "undo racing the daemon")
_REFUSALS = {
    "flood limit": ("seconds ago", "cannot make another post so soon"),
    "hourly PM limit": ("personal messages per hour",),
}


def likely_to_strike(run):
    """The kinds to choose among. Those that need something to send come up more often while there is."""
    kinds = [*IN_A_ROUND, *_WHILE_SENDING * 3] if run.ready else _WHILE_READING
    if any(draft.action == "pm" for draft in run.ready):
        kinds = [*kinds, *("hourly PM limit", "player's inbox full") * 4]
    return kinds


@contextmanager
def arranged(run, kind, order):
    limits, rng = run.board.limits, run.rng
    usual = limits.flood_seconds, limits.pms_per_hour
    run.faults.after = lambda _, response: _notice_refusal(run, kind, response)
    if kind in ON_THE_WIRE:
        _fail_requests(run, kind, order)
    elif kind == "inbox unreadable":
        run.faults.queue(Fault.UNAVAILABLE, lambda request: "=pm" in request.url, times=100)
    elif kind in ("SIGKILL at a random step", "full disk"):
        order["trap"] = (
            "round",
            rng.randint(1, rng.choice((15, 80)) if _is_busy(run) else 8),
            "full" if kind == "full disk" else "kill",
        )
    elif kind == "flood limit":
        limits.flood_seconds = rng.choice((25, 600, 3000))
    elif kind == "hourly PM limit" and limits.pms_per_hour:
        limits.pms_per_hour = 0  # As if the moderator had used up the hour's PMs by hand.
    elif kind == "player's inbox full":
        _fill_players_inboxes(run)
    elif kind == "clock jump":
        order["skew"] = rng.choice((-1, 1)) * rng.choice((90, 3600, 5 * DAY, 400 * DAY))
        run.struck[kind] += 1
    elif kind == "second daemon":
        _at_some_request(run, _start_a_second_daemon)
    elif kind == "review racing the daemon":
        _at_some_request(run, _edit_what_is_approved)
    elif kind == "undo racing the daemon":
        _at_some_request(run, _undo_the_last_approval)
    yield
    if run.faults.fired:
        run.struck[kind] += 1
    run.faults.fired.clear()
    run.faults.clear()
    run.faults.before = run.faults.after = None
    limits.flood_seconds, limits.pms_per_hour = usual
    _empty_players_inboxes(run)


def _fail_requests(run, kind, order):
    """A read is tried three times, so a longer outage is as likely as a single failure."""
    skip = iter(range(run.rng.choice((0, 0, 1, 2, 3, 5) if _is_busy(run) else (0, 1))))
    only_sends = "accepted" in kind or kind == "timeout" or (run.ready and run.rng.random() < 0.5)
    skip = iter(range(run.rng.choice((0, 0, 0, 1)))) if only_sends else skip

    def when(request):
        return (request.is_send or not only_sends) and next(skip, None) is None

    order["slow"] = kind == "timeout"
    if kind == "timeout" and not run.ready:
        run.faults.queue(Fault.DROPPED, times=3)
    else:
        run.faults.queue(ON_THE_WIRE[kind], when, times=1 if only_sends else run.rng.choice((1, 4)))


def _is_busy(run):
    """A round with nothing to send or close is short, and a fault that waits for long would miss it."""
    phase = run.game.phase
    return bool(run.ready or (phase.ends and not phase.closed and phase.ends <= run.clock.now()))


def _notice_refusal(run, kind, response):
    if any(words in response.text for words in _REFUSALS.get(kind, ())):
        run.struck[kind] += 1
        run.faults.after = None


def _at_some_request(run, action):
    countdown = iter(range(run.rng.randint(0, 3 if _is_busy(run) else 1)))

    def before(_):
        if next(countdown, None) is None:
            run.faults.before = None
            action(run)

    run.faults.before = before


def _start_a_second_daemon(run):
    run.struck["second daemon"] += 1
    with suppress(Problem), run.stage.daemon() as intruder:
        intruder.db.run("UPDATE games SET result = 'A second daemon started'")


def _edit_what_is_approved(run):
    sent = set(map(key_of_sent, run.board.log))
    for draft in run.pending:
        key = key_of_draft(run, draft)
        if draft.status in ("approved", "sending") and draft.in_order and EDITED not in draft.body:
            run.struck["review racing the daemon"] += 1
            with suppress(Problem):  # Too late, and the moderator is told so.
                review.edit(run.desk, draft.serial, draft.body + EDITED)
                run.edited |= {key} - sent
            return


def _undo_the_last_approval(run):
    if any(act.what.startswith("your approval") for act in undo.recent(run.desk, count=1)):
        run.struck["undo racing the daemon"] += 1
        with suppress(Problem):
            undo.undo(run.desk)


def _fill_players_inboxes(run):
    junk_from = run.board.member(SPECTATOR)
    for member in run.board.members.values():
        if member.name != MODERATOR:
            member.received += [Message(0, 0, junk_from, member, "", "", run.board.now(), "inbox")] * INBOX_SIZE


def _empty_players_inboxes(run):
    for member in run.board.members.values():
        member.received[:] = [message for message in member.received if message.id]


def key_of_draft(run, draft):
    """What `key_of_sent` will give once it is on the forum."""
    return draft.subject, None if draft.slot is None else run.member(run.game.roster.name(draft.slot)).id


def key_of_sent(sent):
    return sent.subject, sent.reader.id if isinstance(sent, Message) else None
