"""Reading, posting in and locking SMF's threads."""

from bisect import bisect_left
from email.utils import format_datetime
from itertools import islice

from threadmod.practice.board import Member, Post, Topic
from threadmod.practice.exchange import Response, page_starts, to_number
from threadmod.practice.smf.markup import length, saved
from threadmod.practice.smf.visit import BAD_TOKEN, MISSING, TIMED_OUT, Visit

SUBJECT_LENGTH = 100
LONGEST_FEED = 255


def index(visit: Visit) -> Response:
    topics = [topic for topic in visit.board.topics.values() if topic.admits(visit.member)]
    return visit.page("index", "Practice forum - Index", topics=topics)


def to_post(visit: Visit) -> Response:
    post = visit.board.posts_by_id.get(visit.request.query.number("msg"))
    if post is None:
        raise visit.fatal(MISSING)
    return visit.go_to(f"topic={post.topic}.msg{post.id}#msg{post.id}")


def thread(visit: Visit) -> Response:
    topic, per_page = _topic(visit), visit.board.site.posts_per_page
    place = visit.request.query["topic"].partition(".")[2]
    position = min(_position(topic, place), len(topic.posts) - 1)
    start = position - position % per_page
    return visit.page(
        "thread",
        topic.title,
        topic=topic,
        posts=topic.posts[start : start + per_page],
        first_new=position if place.startswith("from") else None,
        start=start,
        starts=page_starts(start, len(topic.posts), per_page),
        per_page=per_page,
    )


def feed(visit: Visit) -> Response:
    """The newest posts as RSS, whose times are exact."""
    board, limit = visit.board, min(visit.request.query.number("limit") or 5, LONGEST_FEED)
    visible = (post for post in reversed(board.posts_by_id.values()) if board.topics[post.topic].admits(visit.member))
    return visit.xml("feed", posts=islice(visible, limit), script=visit.script, http_date=format_datetime)


def form(visit: Visit) -> Response:
    _, topic, editing = _permitted(visit)
    if editing:
        return _form(visit, topic, editing, editing.subject, editing.bbcode, [])
    return _form(visit, topic, None, f"Re: {topic.title}", "", _new_replies(topic, visit.request.query["last_msg"]))


def submit(visit: Visit) -> Response:
    sent = visit.request.form
    visit.refuse_resubmission()
    member, topic, editing = _permitted(visit)
    subject, bbcode = saved(sent["subject"])[:SUBJECT_LENGTH], saved(sent["message"])
    errors = form_errors(visit, subject, bbcode) + ([] if editing else _new_replies(topic, sent["last_msg"]))
    if errors or "preview" in sent:
        return _form(visit, topic, editing, subject, bbcode, errors)
    visit.spend_seqnum()  # Even if flood control now refuses it.
    if editing:
        visit.board.edit(editing.id, bbcode, subject)
        editing.smilies = "ns" not in sent
    else:
        visit.refuse_flood("posting")
        visit.board.store_post(topic, member, subject, bbcode, smilies="ns" not in sent)
    if sent.number("lock") and member is topic.starter:
        topic.locked = True
    if not sent.number("goback"):
        return visit.go_to("board=1.0")
    return visit.go_to(f"topic={topic.id}." + (f"msg{editing.id}#msg{editing.id}" if editing else "new#new"))


def form_errors(visit: Visit, subject: str, bbcode: str) -> list[str]:
    limit = visit.board.limits.post_length
    checks = {
        TIMED_OUT: not visit.has_token(),
        "No subject was filled in.": not subject,
        "The message body was left empty.": not bbcode,
        f"The message exceeds the maximum allowed length ({limit} characters).": length(bbcode) > limit,
    }
    return [error for error, applies in checks.items() if applies]


def toggle_lock(visit: Visit) -> Response:
    topic = _topic(visit)
    if not visit.has_token():
        raise visit.fatal(BAD_TOKEN)
    not_allowed = "You are not allowed to lock just any topic here."
    if visit.require_member(not_allowed) is not topic.starter:
        raise visit.fatal(not_allowed)
    topic.locked = not topic.locked
    return visit.go_to(f"topic={topic.id}.0")


def quote(visit: Visit) -> Response:
    """A locked topic's posts cannot be quoted, though the quick editor still gets their text."""
    post = visit.board.posts_by_id.get(visit.request.query.number("quote"))
    if post is None or not (topic := visit.board.topics[post.topic]).admits(visit.member):
        return visit.xml("quote", post=None)
    if "modify" in visit.request.query:
        return visit.xml("modify", post=post)
    return visit.xml("quote", post=None if topic.locked else post)


def _topic(visit: Visit) -> Topic:
    named = visit.request.query["topic"] or visit.request.form["topic"]
    return visit.topic(to_number(named.partition(".")[0]))


def _position(topic: Topic, start: str) -> int:
    if start.startswith("msg"):
        return topic.position(to_number(start.removeprefix("msg")))
    if start.startswith("from"):
        since = to_number(start.removeprefix("from"))
        return bisect_left(topic.posts, since, key=lambda post: int(post.time.timestamp()))
    return len(topic.posts) if start == "new" else to_number(start)


def _permitted(visit: Visit) -> tuple[Member, Topic, Post | None]:
    """Who is writing, where, and the post if it is an edit. A lock stops even the topic's starter."""
    topic = _topic(visit)
    member = visit.require_member("You are not permitted to post replies to topics on this board.")
    if topic.locked:
        raise visit.fatal("This topic is locked, you are not allowed to post or modify messages...")
    if "msg" not in visit.request.query:
        return member, topic, None
    post = visit.board.posts_by_id.get(visit.request.query.number("msg"))
    if post is None or post.topic != topic.id:
        raise visit.fatal("The message you are looking for does not exist.")
    if post.writer is not member:
        raise visit.fatal("You aren't allowed to modify just any post.")
    return member, topic, post


def _new_replies(topic: Topic, last_seen: str) -> list[str]:
    count = len(topic.posts) - topic.position(to_number(last_seen) + 1) if last_seen else 0
    if not count:
        return []
    replies = "a new reply has" if count == 1 else f"{count} new replies have"
    return [f"Warning - while you were typing {replies} been posted. You may wish to review your post."]


def _form(visit: Visit, topic: Topic, editing: Post | None, subject: str, bbcode: str, errors: list[str]) -> Response:
    title = "Modify message" if editing else "Post reply"
    return visit.page("post", title, topic=topic, editing=editing, subject=subject, bbcode=bbcode, errors=errors)
