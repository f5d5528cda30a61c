"""phpBB's posting form: replies, edits and new topics."""

from collections.abc import Sequence
from dataclasses import dataclass

from threadmod.practice.board import PUBLIC_FORUM, Member, Post, Topic
from threadmod.practice.exchange import Response, redirect
from threadmod.practice.phpbb.markup import saved
from threadmod.practice.phpbb.visit import INVALID_FORM, TOO_SOON, Visit, refuse_emoji

REVIEWED_POSTS = 25
SUBJECT_LENGTH = 120


@dataclass(frozen=True)
class Target:
    writer: Member
    forum: int
    topic: Topic | None = None  # None for a new one.
    editing: Post | None = None

    @property
    def is_first_post(self) -> bool:
        return self.topic is None or self.editing is self.topic.posts[0]


def respond(visit: Visit) -> Response:
    target, sent = _target(visit), visit.request.form
    if "post" not in sent:
        if target.editing:
            return _form(visit, target, target.editing.subject, target.editing.bbcode)
        return _form(visit, target, f"Re: {target.topic.title}" if target.topic else "", "")
    subject, bbcode = saved(sent["subject"])[:SUBJECT_LENGTH], saved(sent["message"])
    if unseen := _unseen(target, sent.number("topic_cur_post_id")):
        return _form(visit, target, subject, bbcode, unseen=unseen)
    if errors := _errors(visit, target, subject, bbcode):
        return _form(visit, target, subject, bbcode, errors=errors)
    refuse_emoji(bbcode, "post_text")
    post = _store(visit, target, subject, bbcode)
    page = f"t={post.topic}" if target.topic is None else f"p={post.id}#p{post.id}"
    return redirect(f"{visit.board.site.url}viewtopic.php?{page}")


def _target(visit: Visit) -> Target:
    writer, query = visit.require_member(), visit.request.query
    if query["mode"] == "post":
        if query.number("f") not in (PUBLIC_FORUM, visit.board.site.private_forum):
            raise visit.refuse("The forum you selected does not exist.", 404)
        return Target(writer, query.number("f"))
    editing = visit.board.posts_by_id.get(query.number("p")) if query["mode"] == "edit" else None
    if query["mode"] == "edit" and editing is None:
        raise visit.refuse("The requested post does not exist.", 404)
    topic = visit.topic(editing.topic if editing else query.number("t"))
    if writer is not topic.starter:  # Its starter moderates a topic.
        if topic.locked:
            raise visit.refuse("This topic is locked, you cannot edit posts or make further replies.")
        if editing and editing.writer is not writer:
            raise visit.refuse("You cannot edit posts in this forum.")
    return Target(writer, topic.forum, topic, editing)


def _unseen(target: Target, last_seen: int) -> list[Post]:
    """The posts for "Post review". A form without `topic_cur_post_id` skips it."""
    if target.topic is None or target.editing or not last_seen:
        return []
    first = target.topic.position(last_seen + 1)
    return target.topic.posts[first : first + REVIEWED_POSTS]


def _errors(visit: Visit, target: Target, subject: str, bbcode: str) -> list[str]:
    checks = {
        INVALID_FORM: not visit.has_token("posting"),
        TOO_SOON: not target.editing and visit.too_soon(target.writer),
        "You must specify a subject when posting a new topic.": target.is_first_post and not subject,
    }
    return visit.length_errors(bbcode) + [error for error, applies in checks.items() if applies]


def _store(visit: Visit, target: Target, subject: str, bbcode: str) -> Post:
    board, sent, writer = visit.board, visit.request.form, target.writer
    if target.editing:
        post = target.editing
        board.edit(post.id, bbcode, subject)
    elif target.topic:
        post = board.store_post(target.topic, writer, subject, bbcode)
    else:
        post = board.topics[board.start_topic(writer.name, subject, bbcode)].posts[0]
    if not target.editing:
        visit.last_posts[writer] = board.now()
    post.smilies = "disable_smilies" not in sent
    topic = board.topics[post.topic]
    topic.forum = target.forum
    if _may_lock(visit, target):
        topic.locked = "lock_topic" in sent
    if _sets_privacy(visit, target):  # Overwritten even if the form left them out.
        invited = [board.members[each] for each in sent.numbers("pt_users[]") if each in board.members]
        topic.invited = invited if sent["topic_privacy"] == "1" else None
    return post


def _may_lock(visit: Visit, target: Target) -> bool:
    return visit.board.limits.lock_by_reply and target.topic is not None and target.writer is target.topic.starter


def _sets_privacy(visit: Visit, target: Target) -> bool:
    return target.is_first_post and target.forum == visit.board.site.private_forum


def _form(
    visit: Visit, target: Target, subject: str, bbcode: str, errors: Sequence[str] = (), unseen: Sequence[Post] = ()
) -> Response:
    return visit.page(
        "post",
        "Edit post" if target.editing else "Post a reply" if target.topic else "Post a new topic",
        topic=target.topic,
        editing=target.editing,
        forum=target.forum,
        may_lock=_may_lock(visit, target),
        sets_privacy=_sets_privacy(visit, target),
        subject=subject,
        bbcode=bbcode,
        errors=errors,
        unseen=unseen,
    )
