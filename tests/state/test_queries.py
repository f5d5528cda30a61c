"""What each poll asks of the store must not grow with the thread."""

from datetime import UTC, datetime

import pytest

from threadmod.store import evidence

NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)


@pytest.mark.long
def test_the_moderators_posts_are_found_without_a_walk_through_the_players(rig):
    topic, db, steps = rig.start().topic, rig.desk.db, []

    def add(post, author, author_id):
        evidence.add(
            db, "game", "post", post, "Hello", NOON, topic=topic, author=author, author_id=author_id, time=NOON
        )

    def work():
        """In SQLite's own instructions, which are the same on every run."""
        steps.clear()
        db.connection.set_progress_handler(lambda: steps.append(1), 1)
        found = evidence.unclaimed_since(db, "game", topic, NOON, 1, ["mod", "Comod"])
        db.connection.set_progress_handler(None, 1)
        assert [post.id for post in found] == [1000, 1001]
        return len(steps)

    with db.transaction():
        add(1000, "Old name", 1)
        add(1001, "COMOD", None)
        add(1002, "Ann", 2)
        at_first = work()
        for post in range(1003, 1200):
            add(post, "Ann", 2)
        assert work() < 1.5 * at_first
