"""The moderator's slips in their files. Each lasts for one round, and counts if the daemon said that it had seen it."""

from contextlib import contextmanager
from itertools import cycle

from threadmod.desk import rulings, status, undo
from threadmod.paths import shipped
from threadmod.store import games, intray

_TYPOS = (
    lambda text: text.replace("templates = ", 'templates = "~templates" # ', 1),
    lambda text: text.replace("[chats]", f"[chats]\nmafia = {'9' * 20}"),
    lambda text: text.replace("[rules]", "[rules"),
    lambda text: text.replace("[rules]", "[rules]\nday_huors = 72"),
    lambda text: text.replace("every_posts = 1", 'every_posts = "one"'),
    lambda text: text.replace("Chicago", "Chicgao"),
    lambda text: text.replace("thread = ", "thread = 7", 1),
    lambda text: "",
)
_BROKEN_PROFILES = (
    lambda text: text.replace("poll_minutes = ", "poll_minutes = 0.5 # "),
    lambda text: text.replace("software = ", 'software = "smff" # '),
    lambda text: text.replace('url = "', "url = ", 1),
)
_BROKEN_TEMPLATES = ("{{ 1 / 0 }}", "{% if title %}", "{{ tilte }}")


@contextmanager
def _changed(path, slip):
    sound = path.read_text()
    path.write_text(slip(sound))
    yield
    path.write_text(sound)


def _with_chats(text):
    return text if "[chats]" in text else f"{text}\n[chats]\n"


def _is_noted(run, key):
    return any(note.key == key for note in intray.open_notes(run.db, run.game.name))


@contextmanager
def _counted_if_noted(run, kind, key):
    """A note that is left from an earlier slip proves nothing about this one."""
    was_noted = _is_noted(run, key)
    yield
    if _is_noted(run, key) and not was_noted:
        run.struck[kind] += 1


@contextmanager
def typo(run, kind):
    slip = run.rng.choice(_TYPOS)
    with _changed(run.game.file.path, lambda text: slip(_with_chats(text))), _counted_if_noted(run, kind, "game file"):
        yield


@contextmanager
def broken_profile(run, kind):
    path = run.stage.state / "sites" / f"{run.game.site.name}.toml"
    with _changed(path, run.rng.choice(_BROKEN_PROFILES)), _counted_if_noted(run, kind, "site profile"):
        yield
        if _is_noted(run, "site profile"):
            assert status.statuses(run.db, run.clock.now())[0].troubles, "`status` hides a broken profile"


@contextmanager
def broken_templates(run, kind):
    """All at once, so that whichever is needed next is broken. The game can still be paused."""
    link, broken = run.templates, run.templates.with_name("broken templates")
    if not broken.exists():
        for file, text in zip(sorted(shipped("templates").rglob("*.j2")), cycle(_BROKEN_TEMPLATES)):
            copy = broken / file.relative_to(shipped("templates"))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text)
    link.unlink()
    link.symlink_to(broken)
    try:
        with _counted_if_noted(run, kind, "trouble"):
            yield
        if run.game.record.trouble:
            rulings.rule(run.game, "pause")
    finally:
        link.unlink()
        link.symlink_to(shipped("templates"))
    if run.game.record.paused:
        undo.undo(run.desk)


@contextmanager
def wrong_chat(run, kind):
    """No topic at all, or one of another game in which these players vote and give orders.

    The second only while nothing waits to be sent, or the daemon would rightly send it where it was told to.
    """
    phase, topic = run.game.phase, 9999
    if not run.pending and run.has_time() and phase.opened and phase.living and run.rng.random() < 0.7:
        topic = run.elsewhere()
        names = [run.member(run.game.roster.name(slot)).name for slot in phase.living]
        for name in names:
            run.board.post(topic, name, f"[b]Kill: {run.rng.choice(names)}[/b]")
    with _changed(run.game.file.path, lambda text: _with_chats(text).replace("[chats]", f"[chats]\nmafia = {topic}")):
        yield
        run.struck[kind] += any(each.topic == topic for each in games.topics(run.db, run.game.name))


SLIPS = {
    "typo in the game file": typo,
    "wrong chat topic": wrong_chat,
    "broken site profile": broken_profile,
    "broken template": broken_templates,
}
