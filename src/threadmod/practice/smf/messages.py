"""SMF's personal messages: the folders in three display modes, and sending."""

from collections.abc import Sequence
from datetime import timedelta

from threadmod.practice.board import InboxMode, Member, Message
from threadmod.practice.exchange import Response, page_starts
from threadmod.practice.smf.markup import saved
from threadmod.practice.smf.threads import SUBJECT_LENGTH, form_errors
from threadmod.practice.smf.visit import Visit

PER_PAGE = 15
MAX_RECIPIENTS = 10
NEXT_MODE: dict[InboxMode, InboxMode] = {"all": "one", "one": "conversation", "conversation": "all"}
NO_ACCESS = "You are not allowed to access this section"


def respond(visit: Visit) -> Response:
    member = visit.require_member()
    match visit.request.query["sa"]:
        case "send":
            return _compose(visit, member)
        case "send2":
            return _send(visit, member)
    return _folder(visit, member)


def _folder(visit: Visit, member: Member) -> Response:
    query = visit.request.query
    if "view" in query:
        member.inbox_mode = NEXT_MODE[member.inbox_mode]
    folder = "sent" if query["f"] == "sent" else "inbox"
    stored = _copies(member) if folder == "sent" else member.inbox
    rows = _rows(stored, member.inbox_mode)
    if "desc" in query:
        rows.reverse()
    start = _start(visit, rows)
    listed = [_chosen(visit, stored, "pmsg")] if "pmsg" in query else rows[start : start + PER_PAGE]
    current = _chosen(visit, rows, "pmid") if "pmid" in query else listed[-1] if listed else None
    shown = listed if member.inbox_mode == "all" else _opened(member, current)
    if folder == "inbox":
        for message in stored if member.inbox_mode == "all" else shown:
            message.read |= message.reader is member
    return visit.page(
        "folder",
        "Personal Messages Index",
        folder=folder,
        order="sort=date;desc" if "desc" in query else "sort=date",
        listed=listed,
        shown=shown,
        current=current,
        start=start,
        starts=page_starts(start, len(rows), PER_PAGE),
        per_page=PER_PAGE,
        capacity=visit.board.limits.inbox_size,
    )


def _copies(member: Member) -> list[Message]:
    return [message for message in member.sent if message.copy_kept]


def _rows(stored: Sequence[Message], mode: InboxMode) -> list[Message]:
    """Conversation mode lists only the newest PM of each chain."""
    newest = {message.chain if mode == "conversation" else message.id: message for message in stored}
    return sorted(newest.values(), key=lambda message: message.id)


def _start(visit: Visit, rows: list[Message]) -> int:
    """With no `start`, or one past the end, it is the last page."""
    query = visit.request.query
    if "pmid" in query and "kstart" not in query:
        position = rows.index(_chosen(visit, rows, "pmid"))
    elif "start" in query and query.number("start") < len(rows):
        return query.number("start")
    else:
        position = max(len(rows) - 1, 0)
    return position - position % PER_PAGE


def _chosen(visit: Visit, among: Sequence[Message], parameter: str) -> Message:
    for message in among:
        if message.id == visit.request.query.number(parameter):
            return message
    raise visit.fatal(NO_ACCESS)


def _opened(member: Member, current: Message | None) -> list[Message]:
    if current is None:
        return []
    if member.inbox_mode == "one":
        return [current]
    chain = {message for message in (*member.inbox, *_copies(member)) if message.chain == current.chain}
    return sorted(chain, key=lambda message: message.id)


def _refuse_past_hourly_limit(visit: Visit, member: Member) -> None:
    limit = visit.board.limits.pms_per_hour
    hour_ago = visit.board.now() - timedelta(hours=1)
    if limit is not None and sum(message.time > hour_ago for message in member.sent) >= limit:
        raise visit.fatal(f"You have exceeded the limit of {limit} personal messages per hour.")


def _compose(visit: Visit, member: Member) -> Response:
    _refuse_past_hourly_limit(visit, member)
    answering = _chosen(visit, [*member.inbox, *_copies(member)], "pmsg") if "pmsg" in visit.request.query else None
    return _form(visit, answering=answering)


def _send(visit: Visit, member: Member) -> Response:
    sent, board = visit.request.form, visit.board
    _refuse_past_hourly_limit(visit, member)
    visit.refuse_resubmission()
    subject, bbcode = saved(sent["subject"])[:SUBJECT_LENGTH], saved(sent["message"])
    ids = sent.numbers("recipient_to[]") + sent.numbers("recipient_bcc[]")
    named = {name: board.find(name) for part in saved(sent["to"]).split(",") if (name := part.strip(' "'))}
    errors = form_errors(visit, subject, bbcode)
    report = [f"Unable to find member '{name}'." for name, found in named.items() if found is None]
    if report:
        errors.append("One or more 'to'-recipients could not be found.")
    if not ids and not named:
        errors.append("No recipients specified.")
    if len(ids) + len(named) > MAX_RECIPIENTS:
        report.append(f"You may not send personal messages to more than {MAX_RECIPIENTS} recipient(s) at once.")
    if errors or report or "preview" in sent:
        return _form(visit, errors, report)
    visit.refuse_flood("personal message")
    visit.spend_seqnum()
    # An id that nobody has is dropped, and the PM still counts as sent.
    readers = [reader for reader in dict.fromkeys([*map(board.members.get, ids), *named.values()]) if reader]
    refusals = {reader: refusal for reader in readers if (refusal := _refusal(visit, reader))}
    for reader in readers:
        if reader not in refusals:
            message = board.send_pm(member.name, reader.name, subject, bbcode, chain=sent.number("pm_head"))
            message.copy_kept = bool(sent.number("outbox"))
            report.append(f"PM successfully sent to '{reader.name}'.")
    if refusals:
        return _form(visit, report=[*report, *refusals.values()])
    return visit.go_to("action=pm;f=inbox;l=-1;done=sent")


def _refusal(visit: Visit, reader: Member) -> str | None:
    if visit.board.is_full(reader):
        return f"PM could not be sent to '{reader.name}' as their inbox is full!"
    return None if reader.accepts_pms else f"User '{reader.name}' has blocked your personal message."


def _form(
    visit: Visit, errors: Sequence[str] = (), report: Sequence[str] = (), answering: Message | None = None
) -> Response:
    return visit.page(
        "compose",
        "Send message",
        errors=errors,
        report=report,
        addressee=visit.board.members.get(visit.request.query.number("u")),
        answering=answering,
        quoting=answering and "quote" in visit.request.query,
        sent=visit.request.form,
        capacity=visit.board.limits.inbox_size,
    )
