"""phpBB's private messages: the folders, one message, and sending."""

import re
from collections.abc import Sequence

from threadmod.practice.board import Member, Message
from threadmod.practice.exchange import Response, page_starts
from threadmod.practice.phpbb.markup import saved
from threadmod.practice.phpbb.visit import INVALID_FORM, TOO_SOON, Visit, refuse_emoji

PER_PAGE = 25
MAX_RECIPIENTS = 5
SUBJECT_LENGTH = 60  # Longer ones are cut without a word.
FOLDER_IDS = {"inbox": "0", "sentbox": "-1", "outbox": "-2"}
NO_SUCH_USERS = "The requested users to be added do not exist."
NO_PERMISSION = "Some users couldn’t be added as they do not have permission to read private messages."

_ADDRESS = re.compile(r"address_list\[u\]\[(\d{1,9})\]")


def respond(visit: Visit) -> Response:
    member, query = visit.require_member(), visit.request.query
    if query["mode"] == "compose":
        return _compose(visit, member)
    return _view(visit, member) if "p" in query else _folder(visit, member)


def _folder(visit: Visit, member: Member) -> Response:
    query = visit.request.query
    asked = query["folder"] or query["f"]
    folder = next((name for name, number in FOLDER_IDS.items() if asked in (name, number)), "inbox")
    if folder == "inbox":
        visit.board.collect(member, release=bool(query.number("release")))
        stored = member.inbox
    else:
        stored = [each for each in member.sent if (each.place == "inbox") == (folder == "sentbox")]
    if folder == "sentbox" and visit.board.limits.inbox_size:  # It drops its oldest.
        stored = stored[-visit.board.limits.inbox_size :]
    if query["sd"] != "a":
        stored.reverse()
    start = query.number("start")
    return visit.page(
        "folder",
        "User Control Panel - View messages",
        folder=FOLDER_IDS[folder],
        messages=stored[start : start + PER_PAGE],
        total=len(stored),
        held=sum(message.place == "held" for message in member.received),
        capacity=visit.board.limits.inbox_size,
        start=start,
        starts=page_starts(start, len(stored), PER_PAGE),
        per_page=PER_PAGE,
    )


def _view(visit: Visit, member: Member) -> Response:
    message = _asked_for(visit, member)
    if message.reader is member:
        message.read = True
        if message.place == "held":
            raise visit.refuse("You are not authorised to read private messages that are on hold.")
    return visit.page("message", "User Control Panel - View message", message=message)


def _asked_for(visit: Visit, member: Member) -> Message:
    number = visit.request.query.number("p")
    message = next((each for each in (*member.received, *member.sent) if each.id == number), None)
    if message is None:
        raise visit.refuse("Private message could not be found.")
    if message.withdrawn:
        raise visit.refuse("You are not able to read this message because it was removed by the author.", 403)
    return message


def _compose(visit: Visit, member: Member) -> Response:
    query, sent, board = visit.request.query, visit.request.form, visit.board
    ids = [query.number("u"), *(int(found[1]) for name, _ in sent.pairs if (found := _ADDRESS.fullmatch(name)))]
    readers = [board.members[each] for each in dict.fromkeys(ids) if each in board.members]
    if sent["username_list"]:  # This only adds recipients, whichever button was pressed.
        named = [reader for line in sent["username_list"].splitlines() if (reader := board.find(line.strip()))]
        errors = _refusals(named) if named else [NO_SUCH_USERS]
        return _form(visit, [*readers, *(reader for reader in named if reader.accepts_pms)], errors)
    if any(each and each not in board.members for each in ids):
        return _form(visit, readers, [NO_PERMISSION])
    if "post" not in sent:
        return _form(visit, readers, quoted=_asked_for(visit, member) if query["action"] == "quote" else None)
    subject, bbcode = saved(sent["subject"])[:SUBJECT_LENGTH], saved(sent["message"])
    if errors := _errors(visit, member, readers, subject) + visit.length_errors(bbcode):
        return _form(visit, readers, errors)
    refuse_emoji(bbcode, "message_text")
    for reader in readers:
        message = board.send_pm(member.name, reader.name, subject, bbcode)
        message.smilies = "disable_smilies" not in sent
    visit.last_posts[member] = board.now()
    return visit.notice("This message has been sent successfully.", link=f"ucp.php?i=pm&mode=view&p={message.id}")


def _errors(visit: Visit, member: Member, readers: Sequence[Member], subject: str) -> list[str]:
    checks = {
        INVALID_FORM: not visit.has_token("pm"),
        TOO_SOON: visit.too_soon(member),
        "No recipient defined.": not readers,
        "You tried to send a private message to too many recipients.": len(readers) > MAX_RECIPIENTS,
        "You must specify a subject when composing a new message.": not subject,
    }
    return _refusals(readers) + [error for error, applies in checks.items() if applies]


def _refusals(readers: Sequence[Member]) -> list[str]:
    if all(reader.accepts_pms for reader in readers):
        return []
    return ["Some users couldn’t be added as they have disabled private message receipt."]


def _form(
    visit: Visit, readers: Sequence[Member], errors: Sequence[str] = (), quoted: Message | None = None
) -> Response:
    title = "User Control Panel - Compose message"
    return visit.page("compose", title, readers=readers, errors=errors, quoted=quoted, sent=visit.request.form)
