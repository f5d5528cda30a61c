"""A started game: its rows in the store, its game file, its site and its templates."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from threadmod import steps
from threadmod.clerk import lock_wording, profiles, switching
from threadmod.clock import Clock
from threadmod.drafting import blanks
from threadmod.drafting.render import Press
from threadmod.engine import Dice, Event, Plan, Roster, Table, To
from threadmod.errors import Problem, about
from threadmod.files import convert
from threadmod.forums import software_of
from threadmod.gamefile import GameFile, Snapshot, from_snapshot, load_game_file
from threadmod.sites import Site, load_site
from threadmod.store import accounts, chores, evidence, games, health, intray, outbox
from threadmod.store.database import Database

LARGEST_TOPIC = 10**12
NEWLY_NAMED = "newly named"
"""The memo of a chat's topic that has yet to be searched for what closed phases missed."""
MISSED_KEY = "missed posts in"
NO_FILE_KEY = "no game file"


def game_path(state: Path, name: str) -> Path:
    return state / "games" / f"{name}.toml"


def topic_number(site: Site, written: int | str) -> int | None:
    """A topic as a game file gives it: its number or its URL on the site."""
    if isinstance(written, int) or written.strip().isdecimal():
        number: int | None = int(written)
    else:
        number = software_of(site).topic_in(written) if site.hosts(written) else None
    if number and abs(number) > LARGEST_TOPIC:
        raise Problem(f"{number} is too long for a topic's number. Give a chat that is elsewhere by its link.")
    return number


class Game:
    def __init__(self, db: Database, clock: Clock, name: str, file: GameFile, site: Site | None = None) -> None:
        self.db = db
        self.clock = clock
        self.name = name
        self.file = file
        self.settings = file.settings
        self.by_hand = frozenset(self.settings.by_hand)
        with about(f"{file.path}: site"):
            self.site = site or load_site(self.settings.site, db.path.parent)
            self._links = software_of(self.site).links
        with about(f"{file.path}: chats"):
            self.given_topics()
        with about(f"{file.path}: thread"):
            topic = topic_number(self.site, self.settings.thread)
        if topic is None:
            raise Problem(f"{file.path}: thread: {self.settings.thread!r} is not a thread on {self.site.name}.")
        self.topic = topic
        self.has_faulty_file = False  # The last good game file or profile is in use.
        activity, weekends_count = self.settings.activity, file.calendar.weekends_count
        prods_at_weekends = weekends_count if activity.weekends_count is None else activity.weekends_count
        self.press = Press(
            site=self.site,
            zone=file.calendar.zone,
            game=self.settings.title,
            post_url=self.link("post", topic=topic, post="{post}"),
            folders=(file.beside(self.settings.templates),) if self.settings.templates else (),
            game_templates=file.rules.templates,
            shows_images=bool(self.settings.images.folder or self.settings.images.command),
            thread_url=self.link("topic", topic=topic),
            weekends_count=weekends_count,
            activity=asdict(activity) | {"weekends_count": prods_at_weekends},
        )

    @classmethod
    def load(cls, db: Database, clock: Clock, name: str) -> "Game":
        """Take up any change to its files. If one has been broken, say so and carry on with the last good one."""
        path = game_path(db.path.parent, name)
        snapshot = convert(db.value("SELECT snapshot FROM games WHERE game = ?", name), Snapshot, name)
        game = cls._on_its_site(db, clock, name, from_snapshot(path, snapshot))
        try:
            file = load_game_file(path) if path.exists() else game.file
            game = game if file.snapshot == snapshot else game._changed_to(file)
        except Exception as error:
            if health.is_the_stores(error):
                raise
            fault = str(error) if isinstance(error, Problem) else f"{path}: {error!r}"
            game.note(health.GAME_FILE_NOTE, "The game file has a fault, so the last good one is in use", fault)
            game.has_faulty_file = True
        else:
            intray.withdraw_note(db, name, health.GAME_FILE_NOTE)
        if path.exists() or game.record.result:
            intray.withdraw_note(db, name, NO_FILE_KEY)
        else:
            game.note(NO_FILE_KEY, "The game file is missing, so the last good one is in use", f"Put {path} back.")
        return game

    @classmethod
    def _on_its_site(cls, db: Database, clock: Clock, name: str, file: GameFile) -> "Game":
        try:
            game = cls(db, clock, name, file)
        except Problem as problem:
            game = cls(db, clock, name, file, profiles.last_good(db, games.get(db, name).site))
            game.note(health.PROFILE_NOTE, "The site profile has a fault, so the last good one is in use", str(problem))
            game.has_faulty_file = True
        else:
            profiles.keep(db, game.site)
            intray.withdraw_note(db, name, health.PROFILE_NOTE)
        return game

    def is_set_up_like(self, other: "Game") -> bool:
        return (self.file.snapshot, self.site) == (other.file.snapshot, other.site)

    def _changed_to(self, file: GameFile) -> "Game":
        for key in ("ruleset", "site", "thread", "players"):
            if getattr(file.settings, key) != getattr(self.settings, key):
                hint = " Use `threadmod rule replace` or `account`." if key == "players" else ""
                raise Problem(f"{file.path}: {key}: this cannot change once the game has started.{hint}")
        if file.settings.signups is None and self.takes_signups:
            raise Problem(f"{file.path}: signups: they are still open. `threadmod rule end` closes them.")
        if file.settings.templates != self.settings.templates and not file.beside(file.settings.templates).is_dir():
            raise Problem(f"{file.path}: templates: there is no folder {file.beside(file.settings.templates)}.")
        game = Game(self.db, self.clock, self.name, file, self.site)
        game.has_faulty_file = self.has_faulty_file
        with self.db.transaction():
            games.change(self.db, self.name, snapshot=file.snapshot, account=file.settings.account)
            for chat, topic in self.given_topics().items() - game.given_topics().items():
                self._drop_topic(chat, topic)
            game.add_given_topics()
            for _, topic in game.given_topics().items() - self.given_topics().items():
                chores.remember(self.db, self.name, f"{NEWLY_NAMED} {topic}", [True])
            if file.settings.account != self.settings.account:  # That account's other games passed over its PMs.
                accounts.forget_unstored(self.db, self.site.name, file.settings.account)
                intray.withdraw_note(self.db, self.name, "site")
            if game.by_hand != self.by_hand:
                switching.switch(self.db, self.name, self.site.name, self.settings, file.settings)
            games.recompute(self.db, self.name)
            self.log("The game file changed.")
        return game

    def file_stamp(self) -> list[int]:
        """Changes when the game file, a file that it names or the moderator's own site profile does."""
        own_profile = self.db.path.parent / "sites" / f"{self.site.name}.toml"
        paths = [self.file.path, own_profile, *map(self.file.beside, self.file.snapshot.files)]
        return [path.stat().st_mtime_ns if path.exists() else 0 for path in paths]

    @property
    def short_title(self) -> str:
        """As it starts the subject of a PM."""
        return self.settings.title[:30].strip()

    @property
    def record(self) -> games.GameRecord:
        return games.get(self.db, self.name)

    @property
    def roster(self) -> Roster:
        return self.record.roster

    @property
    def phase(self) -> games.PhaseRecord:
        return games.latest_phase(self.db, self.name)

    @property
    def takes_signups(self) -> bool:
        return self.phase.seq == 0 and not self.phase.closed

    @property
    def thread(self) -> games.Topic:
        return games.topics(self.db, self.name)[0]

    @property
    def visitor(self) -> str:
        return steps.visitor(self.settings.account, self.by_hand)

    @property
    def member_id(self) -> int | None:
        """Of the moderator's account, once it has logged in."""
        return accounts.get(self.db, self.site.name, self.settings.account).member_id

    def posted_by_hand(self, topic: int, since: datetime) -> list[evidence.Seen]:
        """The moderators' posts that no draft is known to have made, but for the opening post, which repeats others."""
        names = (self.settings.account, *self.settings.moderators)
        posts = evidence.unclaimed_since(self.db, self.name, topic, since, self.member_id, names)
        return [post for post in posts if post.number > 0]

    def reads(self, topic: games.Topic) -> bool:
        """Whether threadmod reads a topic itself. A guest is not shown a private one."""
        return "reading-thread" not in self.by_hand and (topic.chat is None or steps.logs_in(self.by_hand))

    def topic_of(self, draft: outbox.Draft) -> games.Topic | None:
        return next((topic for topic in games.topics(self.db, self.name) if topic.chat == draft.chat), None)

    def turns_lock(self, topic: int) -> bool:
        """False where that is done by hand, or the forum has just refused."""
        return "locking" not in self.by_hand and not chores.recall(self.db, self.name, f"{intray.LOCK_KEY} {topic}")

    def table(self, plan: Plan, answers: Mapping[str, str]) -> Table[Any]:
        record = self.record
        return self.file.table(record.roster, plan, Dice(record.seed, plan.name), answers, self.site.votes)

    def link(self, kind: str, **ids: object) -> str:
        return f"{self.site.url.rstrip('/')}/{self._links[kind].format(**ids)}"

    def form(self, kind: str, **ids: object) -> str:
        """The link to one of the forum's forms or, if the adapter knows none, to the thread."""
        return self.link(kind, **ids) if kind in self._links else self.link("topic", topic=self.topic)

    def given_topics(self) -> dict[str, int]:
        """The chats in the game file that are topics on the game's own site, and so can be read."""
        numbers = {name: topic_number(self.site, link) for name, link in self.settings.chats.items()}
        return {name: topic for name, topic in numbers.items() if topic}

    def add_given_topics(self) -> None:
        """A topic of the same chat that could never be read was a slip, which an earlier version did not drop."""
        for chat, topic in self.given_topics().items():
            never_read = "game = ? AND chat = ? AND topic != ? AND title = ''"
            self.db.run(f"DELETE FROM topics WHERE {never_read}", self.name, chat, topic)
            self.db.run("INSERT OR IGNORE INTO topics (game, topic, chat) VALUES (?, ?, ?)", self.name, topic, chat)
            self.db.update("entries", {"game": self.name, "topic": topic}, unrouted=False)

    def _drop_topic(self, chat: str, topic: int) -> None:
        """What was read in it is kept, and no longer counts in the open phase."""
        if self.db.run("DELETE FROM topics WHERE game = ? AND chat = ? AND topic = ?", self.name, chat, topic).rowcount:
            evidence.set_aside(self.db, self.name, topic)
            chores.forget(self.db, self.name, f"{NEWLY_NAMED} {topic}")
            self.db.run("DELETE FROM notes WHERE game = ? AND key LIKE ?", self.name, f"% {MISSED_KEY} {topic}")

    def chat_topics(self) -> dict[str, int]:
        return {topic.chat: topic.topic for topic in games.topics(self.db, self.name) if topic.chat}

    def chat_links(self) -> dict[str, str]:
        given = {name: link for name, link in self.settings.chats.items() if isinstance(link, str)}
        return given | {name: self.link("topic", topic=topic) for name, topic in self.chat_topics().items()}

    def deadline_if_opened(self, plan: Plan, opened: datetime) -> datetime | None:
        if plan.hours is None:
            return None
        whole_minute = (opened + timedelta(seconds=59)).replace(second=0, microsecond=0)
        return self.file.calendar.add(whole_minute, timedelta(hours=plan.hours))

    def deadline_for(self, draft: outbox.Draft, now: datetime) -> datetime | None:
        phase = games.phase(self.db, self.name, draft.deadline_of)
        if phase is None:
            return None
        return (phase.due or phase.deadline) if phase.opened else self.deadline_if_opened(phase.plan, now)

    def filled(self, draft: outbox.Draft, now: datetime) -> str:
        """A draft as it would read if it were sent now. The sender takes a lock before it says so."""
        locks_first = draft.lock and "posting" not in self.by_hand and self.turns_lock(self.topic)
        stays_open = draft.lock and not (locks_first or self.thread.locked)
        text = blanks.fill(
            lock_wording.left_out(self.db, self.name, draft.body) if stays_open else draft.body,
            self.site,
            self.file.calendar.zone,
            deadline=self.deadline_for(draft, now),
            chats=self.chat_links(),
            image_url=draft.image_url or "",
            now=now,
        )
        if draft.slot is None:
            return text
        footer = self.press.render(Event("notice", To(draft.slot), draft.subject, "pm_footer"))
        return text if footer in text else f"{text}\n\n{footer}"

    def mark_sent(
        self, draft: outbox.Draft, attempt: outbox.Attempt, post: int | None, *, by_hand: bool = False
    ) -> None:
        """For a new private topic, `post` is the topic's id."""
        with self.db.transaction():
            if draft.action == "topic" and post:
                sql = "INSERT OR IGNORE INTO topics (game, topic, chat, title) VALUES (?, ?, ?, ?)"
                self.db.run(sql, self.name, post, draft.chat, draft.subject)  # With no title it would pass for a slip.
                games.recompute(self.db, self.name)
                post = None
            outbox.change(self.db, draft, status="sent", attempt=attempt, sent=attempt.time, post=post, error=None)
            if draft.action == "edit":
                chores.forget(self.db, self.name, chores.EDITS_FORGOTTEN)
            if draft.lock is not None:
                games.change_topic(self.db, self.name, self.topic, should_lock=draft.lock)
            how = " by hand" if by_hand else ""
            self.log(f"Sent “{draft.subject}” {self.addressee(draft)}{how}.", secret=not draft.public)

    def addressee(self, draft: outbox.Draft) -> str:
        if draft.slot is not None:
            return f"to {self.roster.name(draft.slot)}"
        if draft.action == "topic":
            return "as a new private topic"
        if draft.action == "members":
            return f"as a change to the {draft.chat} topic"
        if draft.action == "edit":
            return "in the opening post"
        return f"in the {draft.chat} topic" if draft.chat else "in the thread"

    def when(self, time: datetime) -> str:
        return blanks.in_words(time, self.file.calendar.zone)

    def note(self, key: str, title: str, text: str) -> None:
        intray.note(self.db, self.name, key, title, text, self.clock.now())

    def log(self, text: str, *, secret: bool = False) -> None:
        intray.log(self.db, self.name, self.clock.now(), text, secret=secret)
