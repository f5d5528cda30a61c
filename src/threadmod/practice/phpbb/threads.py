"""Reading and locking phpBB's threads."""

from threadmod.practice.board import Topic
from threadmod.practice.exchange import Response, page_starts
from threadmod.practice.phpbb.visit import Visit

MAX_PER_PAGE = 200
TOPICS_PER_PAGE = 25


def index(visit: Visit) -> Response:
    """One forum's topics, or all of them, the most recently posted in first."""
    forum, start = visit.request.query.number("f"), visit.request.query.number("start")
    topics = [each for each in visit.board.topics.values() if forum in (0, each.forum) and each.admits(visit.member)]
    topics.sort(key=lambda topic: -topic.posts[-1].id)
    return visit.page(
        "index",
        "Practice forum",
        forum=forum,
        topics=topics[start : start + TOPICS_PER_PAGE],
        start=start,
        total=len(topics),
        starts=page_starts(start, len(topics), TOPICS_PER_PAGE),
        per_page=TOPICS_PER_PAGE,
    )


def thread(visit: Visit) -> Response:
    query = visit.request.query
    per_page = min(query.number("ppp"), MAX_PER_PAGE) or visit.board.site.posts_per_page
    if "p" in query:
        post = visit.board.posts_by_id.get(query.number("p"))
        topic = visit.topic(post.topic if post else 0)
        start = topic.position(query.number("p")) // per_page * per_page
    else:
        topic = visit.topic(query.number("t"))
        start = query.number("start")
        if start >= len(topic.posts):
            start = (len(topic.posts) - 1) // per_page * per_page
    return visit.page(
        "thread",
        _shown_title(topic),
        topic=topic,
        posts=topic.posts[start : start + per_page],
        start=start,
        starts=page_starts(start, len(topic.posts), per_page),
        per_page=per_page,
    )


def lock(visit: Visit) -> Response:
    """The starter's own lock, which asks for confirmation first."""
    member, query, form = visit.require_member(), visit.request.query, visit.request.form
    topic = visit.topic(query.number("t"))
    action = form["action"]
    if member is not topic.starter or action not in ("lock", "unlock"):
        raise visit.refuse("You are not authorised to access this area.", 403)
    key = visit.session.id[:10].upper()
    if form["confirm"] == "Yes" and query["confirm_key"] == key and form["sess"] == visit.session.id:
        topic.locked = action == "lock"
        return visit.notice(f"The selected topic has been {action}ed.", link=f"viewtopic.php?t={topic.id}")
    return visit.page("confirm", f"{action.title()} topic", topic=topic, action=action, key=key)


def _shown_title(topic: Topic) -> str:
    return topic.title if topic.invited is None else f"PRIVATE TOPIC: {topic.title}"
