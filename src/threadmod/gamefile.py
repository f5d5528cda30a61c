"""The game file: one TOML file per game, written by the moderator. docs/game-file.md describes its keys."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, get_args

from msgspec import Meta, Struct, structs

from threadmod.clock import time_zone
from threadmod.engine import Dice, Plan, Roster, RuleSet, Table, TextFile, UnderWay
from threadmod.engine.calendar import Calendar
from threadmod.engine.events import Kind
from threadmod.errors import Problem, about
from threadmod.files import at_home, convert, parse_toml, read_text
from threadmod.rulesets import load_ruleset
from threadmod.steps import Step

MAX_PLAYERS = 200
MAX_NAME = 80
MAX_TITLE = 60

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Hours = Annotated[float, Meta(ge=0, le=24 * 366)]

_POLICY = re.compile(r"review|auto(?: after (\d{1,4}(?:\.\d+)?) *(m|min|minutes?|h|hours?))?")
_PHASE = re.compile(r"(\D+?)\s*(\d{1,4})?")


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Begun(Section, frozen=True, kw_only=True):
    phase: str
    post: int  # The id of the post that opened it.
    deadline: datetime | None = None
    dead: tuple[Name, ...] = ()


class Counts(Section, frozen=True, kw_only=True):
    every_posts: Annotated[int, Meta(ge=0)] = 0
    every_hours: Hours = 24
    new_page: bool = True
    on_request: bool = True


class Notices(Section, frozen=True, kw_only=True):
    hours_before: tuple[Hours, ...] = (24,)
    receipts: bool = True


class Images(Section, frozen=True, kw_only=True):
    folder: str = ""
    url: str = ""
    command: tuple[str, ...] = ()


class Activity(Section, frozen=True, kw_only=True):
    prod_hours: Hours = 48
    answer_hours: Hours = 24
    replace_at_prod: Annotated[int, Meta(ge=0)] = 3
    weekends_count: bool | None = None
    vla_days: Annotated[float, Meta(gt=0, le=366)] = 3
    longest_vla_days: Annotated[float, Meta(gt=0, le=366)] = 14
    remind_hours: Hours = 12


class PrivateTopics(Section, frozen=True, kw_only=True):
    create: bool = True
    guests: dict[str, tuple[Name, ...]] = {}


class OpeningPost(Section, frozen=True, kw_only=True):
    keep_current: bool = False
    phase_in_title: bool = True


class Signups(Section, frozen=True, kw_only=True):
    players: Annotated[int, Meta(ge=1, le=MAX_PLAYERS)]


class Settings(Section, frozen=True, kw_only=True):
    title: Annotated[str, Meta(min_length=1, max_length=MAX_TITLE)]
    ruleset: str
    site: str
    thread: int | str
    account: Name
    moderators: tuple[Name, ...] = ()
    players: Annotated[
        tuple[Name | Annotated[tuple[Name, ...], Meta(min_length=1)], ...], Meta(max_length=MAX_PLAYERS)
    ] = ()
    time_zone: str = "UTC"
    weekends_count: bool | None = None
    templates: str = ""
    rules_post: bool = False
    by_hand: tuple[Step, ...] = ()
    rules: dict[str, Any] = {}
    under_way: Begun | None = None
    review: dict[str, str] = {}
    counts: Counts = Counts()
    notices: Notices = Notices()
    chats: dict[str, int | str] = {}
    images: Images = Images()
    activity: Activity = Activity()
    private_topics: PrivateTopics = PrivateTopics()
    opening_post: OpeningPost = OpeningPost()
    signups: Signups | None = None


class Snapshot(Struct, frozen=True):
    """A game file's text and that of the files it names, so that the database alone holds the whole game."""

    text: str
    files: dict[str, str] = {}


@dataclass(frozen=True)
class GameFile:
    path: Path
    snapshot: Snapshot
    settings: Settings
    rules: RuleSet[Any, Any]
    options: Any
    calendar: Calendar

    def beside(self, name: str) -> Path:
        return _beside(self.path, name)

    def with_players(self, roster: Roster) -> "GameFile":
        """As if those who signed up had been listed."""
        players = tuple(tuple(account.name for account in slot) for slot in roster.accounts)
        settings = structs.replace(self.settings, players=players, signups=None)
        return replace(self, settings=settings, rules=_rule_set(settings))

    def veto_period(self, kind: str) -> timedelta | None:
        """How long a draft of this kind waits before it goes out by itself. None: until it is approved."""
        review = self.settings.review
        return _veto_period(review.get(kind, review.get("default", "review")))

    def table(self, roster: Roster, plan: Plan, dice: Dice, answers: Mapping[str, str], site_votes: Any) -> Table[Any]:
        begun = self.settings.under_way if plan == SETUP else None
        return Table(
            options=self.options,
            roster=roster,
            plan=plan,
            dice=dice,
            answers=answers,
            site_votes=site_votes,
            moderators=(self.settings.account, *self.settings.moderators),
            under_way=_under_way(begun, roster) if begun else None,
        )


SETUP = Plan("Set-up")
"""The plan under which `RuleSet.start` runs."""

SIGN_UPS = Plan("Sign-ups")
"""What the set-up is called while it waits for its players."""


def load_game_file(path: Path) -> GameFile:
    return _parse(path, read_text(path), reader_beside(path))


def from_snapshot(path: Path, snapshot: Snapshot) -> GameFile:
    return _parse(path, snapshot.text, snapshot.files.__getitem__)


def read_settings(path: Path, text: str) -> Settings:
    """All but `[rules]`, which is the rule set's to check."""
    settings = convert(parse_toml(text, str(path)), Settings, str(path))
    with about(path):
        with about("templates"):
            _beside(path, settings.templates)
        _check(settings, load_ruleset(settings.ruleset))
        time_zone(settings.time_zone)
    return settings


def read_options(rules: RuleSet[Any, Any], written: object, source: str, read: Callable[[str], str]) -> Any:
    """A `[rules]` table. `read` gives the text of a file that it names."""

    def named_file(shape: type, name: object) -> TextFile:
        if not isinstance(name, str) or not name.strip():
            raise TypeError("Expected the path of a file")
        try:
            return TextFile(name, read(name))
        except Problem as problem:
            raise ValueError(str(problem)) from None

    return convert(written, rules.options, source, "rules", named_file)


def reader_beside(path: Path) -> Callable[[str], str]:
    """A reader of the files that this one names."""
    return lambda name: read_text(_beside(path, name))


def _beside(path: Path, name: str) -> Path:
    return path.parent / at_home(name)


def _parse(path: Path, text: str, read: Callable[[str], str]) -> GameFile:
    files: dict[str, str] = {}
    settings = read_settings(path, text)
    rules = _rule_set(settings)
    weekends_count = rules.weekends_count if settings.weekends_count is None else settings.weekends_count
    calendar = Calendar(time_zone(settings.time_zone), weekends_count)
    options = read_options(rules, settings.rules, str(path), lambda name: files.setdefault(name, read(name)))
    if settings.signups:
        rules = _awaiting_players(rules, settings.signups.players)
    return GameFile(path, Snapshot(text, files), settings, rules, options, calendar)


def _rule_set(settings: Settings) -> RuleSet[Any, Any]:
    rules = load_ruleset(settings.ruleset)
    return rules.posting_its_rules() if settings.rules_post else rules


def _awaiting_players(rules: RuleSet[Any, Any], places: int) -> RuleSet[Any, Any]:
    """Until sign-ups close there is no state, and the set-up can only be tried with stand-ins in the empty places."""

    def filled(table: Table[Any]) -> Table[Any]:
        stand_ins = Roster.of(f"Player {slot + 1}" for slot in range(len(table.roster.slots), places))
        return replace(table, roster=Roster(table.roster.accounts + stand_ins.accounts))

    return replace(
        rules,
        open_seating=True,
        start=lambda table: rules.start(filled(table)),
        proofread=lambda table: rules.proofread(filled(table)) if rules.proofread else (),
        roles=lambda state: {} if state is None else rules.roles(state),
    )


def _check(settings: Settings, rules: RuleSet[Any, Any]) -> None:
    accounts = [account.name for slot in Roster.of(settings.players).accounts for account in slot]
    listed = Counter(name.casefold() for name in (*accounts, settings.account, *settings.moderators))
    for name in accounts:
        if listed[name.casefold()] > 1:
            raise Problem(f"players: {name} is listed twice, or is also a moderator.")
    for kind, policy in settings.review.items():
        if kind not in ("default", *get_args(Kind)):
            raise Problem(f"review.{kind}: the kinds of draft are default, {', '.join(get_args(Kind))}.")
        if not _POLICY.fullmatch(policy.strip().lower()):
            raise Problem(f'review.{kind}: {policy!r} is not "review", "auto" or like "auto after 2 hours".')
    if settings.rules_post and not rules.rules_post:
        raise Problem(f"rules_post: {rules.name} has none. Take this key out, and post the rules yourself.")
    if settings.under_way and not rules.joins_under_way:
        raise Problem(f"under_way: a game of {rules.name} cannot be joined once it has begun.")
    if settings.under_way and not _PHASE.fullmatch(settings.under_way.phase.strip()):
        raise Problem('under_way.phase: write it like "Day 2".')
    if settings.signups and rules.open_seating:
        raise Problem(f"signups: players join a game of {rules.name} by posting, so it needs no such section.")
    if settings.signups and settings.under_way:
        raise Problem("signups: a game that is under way has its players already.")
    if settings.images.folder and not settings.images.url:
        raise Problem("images.url: give the address at which images.folder is served.")


def _veto_period(policy: str) -> timedelta | None:
    match = _POLICY.fullmatch(policy.strip().lower())
    if not match or match[0] == "review":
        return None
    return timedelta(minutes=float(match[1] or 0) * (60 if (match[2] or "").startswith("h") else 1))


def _under_way(begun: Begun, roster: Roster) -> UnderWay:
    match = _PHASE.fullmatch(begun.phase.strip())
    assert match, "checked on loading"
    with about("under_way.dead"):
        dead = frozenset(map(roster.find, begun.dead))
    return UnderWay(match[1].capitalize(), int(match[2]) if match[2] else None, dead)
