"""Putting closed phases right once a chat's topic has been corrected in the game file."""

from collections.abc import Iterator

from threadmod.clerk import closing, corrections
from threadmod.clerk.chores.notes import gather
from threadmod.clerk.game import MISSED_KEY, NEWLY_NAMED, Game
from threadmod.clerk.replay import Replay
from threadmod.store import chores, evidence, games
from threadmod.store.evidence import Seen
from threadmod.store.games import PhaseRecord, Topic


def newly_named(game: Game) -> list[Topic]:
    """Nothing may be sent until these have been read."""
    chats = [topic for topic in games.topics(game.db, game.name) if topic.chat and game.reads(topic)]
    return [topic for topic in chats if chores.recall(game.db, game.name, f"{NEWLY_NAMED} {topic.topic}")]


def put_right(game: Game) -> None:
    """Call it once the topics that are newly named have been read."""
    with game.db.transaction():
        corrections.take_back_if_misled(game)
        for topic in newly_named(game):
            chores.forget(game.db, game.name, f"{NEWLY_NAMED} {topic.topic}")
            for phase, posts in _missed(game, topic):
                if phase == corrections.unannounced(game):
                    corrections.take_back(game, phase, "it had missed posts in a chat")
                else:
                    _tell(game, phase, topic, posts)


def _missed(game: Game, topic: Topic) -> Iterator[tuple[PhaseRecord, list[Seen]]]:
    """The posts that each closed phase would have made something of, and did not. Mere talk changes nothing."""
    ids = evidence.posts_from(game.db, game.name, topic.topic, 0)
    stored = (evidence.latest(game.db, game.name, f"post {post}") for post in ids)
    unread = [seen for seen in stored if seen and (seen.closed_in is None or not seen.readings)]
    for phase in games.phases(game.db, game.name):
        if not (phase.seq and phase.closed and phase.ends):
            continue
        if in_time := [seen for seen in unread if phase.since <= seen.time <= phase.ends]:
            replay = Replay(game, phase)
            asked = {question.about for question in replay.play.questions()}
            if posts := [seen for seen in in_time if replay.phase.readings.get(seen.key) or seen.key in asked]:
                yield phase, posts


def _tell(game: Game, phase: PhaseRecord, topic: Topic, posts: list[Seen]) -> None:
    """Reopening the phase takes the note away, with the others of its closing."""
    is_last = phase == games.last_closed(game.db, game.name)
    remedy = "Until another phase closes, `threadmod rule reopen` counts them" if is_last else "Rule on them yourself"
    title = f"{phase.plan.name} closed without these posts in the {topic.chat} chat. {remedy}"
    for seen in posts:
        gather(game, f"{phase.seq} {closing.CLOSING_KEY} {MISSED_KEY} {topic.topic}", title, seen, seen.said)
