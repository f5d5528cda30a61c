"""Telling the moderator's phone that something waits or has broken.

An alert passes through other people's servers, so it is made of fixed words and the names of a game, a site and a
phase. No draft, question, note or error lends it any text.
"""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from threadmod.daemon.core import DOWN_FOR_LONG
from threadmod.errors import Problem
from threadmod.files import read_text, write_private
from threadmod.store import accounts, games, health, intray, outbox
from threadmod.store.database import FILE_NAME, Database

if TYPE_CHECKING:
    from apprise import Apprise

log = logging.getLogger(__name__)

URLS_FILE = "alert-urls"
TOLD_FILE = "alerts-told.json"
ADDRESS_FILE = "web-address"  # The review page's, without its token.
URGENT_GAP = timedelta(minutes=2)
ROUTINE_GAP = timedelta(minutes=15)  # Also the wait after a failure.
HAMMER_IS_NEWS = timedelta(hours=6)


class Cause(NamedTuple):
    key: str  # The same for as long as the cause lasts.
    text: str
    urgent: bool = False


class Told(msgspec.Struct, frozen=True):
    keys: frozenset[str] = frozenset()
    tried: datetime | None = None
    failed: bool = False


def check(state: Path, now: datetime) -> None:
    """Send one message for all that is new, if it is time."""
    with _contained():
        if (state / URLS_FILE).exists():
            _check(state, now)


def tell(state: Path, text: str) -> bool:
    """Send fixed words now. Whether any service took them."""
    with _contained():
        return _deliver(state, text)
    return False


@contextmanager
def _contained() -> Iterator[None]:
    """Nothing that goes wrong with an alert may reach the daemon."""
    try:
        yield
    except Problem as problem:
        log.warning("alerts: %s", problem)
    except Exception as error:
        log.warning("alerts: not sent (%s)", type(error).__name__)  # Its words could hold a URL's password.


def _check(state: Path, now: datetime) -> None:
    with closing(Database(state / FILE_NAME)) as db:
        causes = [cause for name in games.unfinished(db) for cause in _causes(db, games.get(db, name), now)]
        for record in games.all_games(db):  # These two can outlast the game.
            causes += [*_hammers(db, record.game, now), *_failed_drafts(db, record.game)]
    before = _recall(state)
    told = msgspec.structs.replace(before, keys=before.keys & {cause.key for cause in causes})
    new = sorted((cause for cause in causes if cause.key not in told.keys), key=lambda cause: not cause.urgent)
    gap = URGENT_GAP if new and new[0].urgent and not told.failed else ROUTINE_GAP
    if not new or (told.tried and abs(now - told.tried) < gap):
        if told != before:
            _remember(state, told)
        return
    _remember(state, Told(told.keys, now, failed=True))  # First, so that not even a crash can make a flood.
    if _deliver(state, "\n".join(dict.fromkeys(cause.text for cause in new))):
        _remember(state, Told(told.keys | {cause.key for cause in new}, now))


def _deliver(state: Path, text: str) -> bool:
    urls, address = read_urls(state), state / ADDRESS_FILE
    failures = send(urls, f"{text}\n{read_text(address).strip()}" if address.exists() else text)
    if failures:
        log.warning("alerts: not delivered to service %s; see `threadmod alerts test`", ", ".join(map(str, failures)))
    return len(failures) < len(urls)


def _causes(db: Database, record: games.GameRecord, now: datetime) -> Iterator[Cause]:
    name, site = record.game, record.site
    account = accounts.get(db, site, record.account)
    if account.halted:
        text = f"{site} is stopped: the login failed, or the site wants a person. No phase can close."
        yield Cause(f"{site} {record.account} stopped", text, urgent=True)
    elif account.failing_since and now - account.failing_since >= DOWN_FOR_LONG:
        yield Cause(f"{site} {record.account} down", f"{site} has not answered for over an hour.", urgent=True)
    notes = {note.key for note in intray.open_notes(db, name)}
    if record.trouble or "trouble" in notes:
        yield Cause(f"{name} stuck", f"{name}: the game is stuck.", urgent=True)
    if health.PROFILE_NOTE in notes:
        yield Cause(f"{site} profile", f"{site}: its profile has a fault.", urgent=True)
    for key in notes - {"trouble", "site", health.PROFILE_NOTE}:
        yield Cause(f"{name} note {_digest(key)}", f"{name}: a note waits.")
    for asked in intray.open_questions(db, name):
        holds = asked.question.holds
        text = f"{name}: a question {'holds the phase' if holds else 'waits'}."
        yield Cause(f"{name} question {asked.seq} {holds} {_digest(asked.question.key)}", text, urgent=holds)
    for draft in outbox.where(db, "game = ? AND status = 'draft'", name):
        yield Cause(f"{name} drafts {draft.seq} {draft.kind}", f"{name}: drafts wait for review.", draft.in_order)


def _hammers(db: Database, name: str, now: datetime) -> Iterator[Cause]:
    """Even where the final count goes out by itself."""
    for draft in outbox.where(db, "game = ? AND kind = 'hammer' AND created > ?", name, now - HAMMER_IS_NEWS):
        phase = games.phase(db, name, draft.seq)
        if phase and draft.status != "superseded":
            early = phase.due is None or (phase.ends is not None and phase.ends < phase.due)
            how = "early: a hammer, a Shorten or your ruling" if early else "at its deadline"
            yield Cause(f"{name} hammer {draft.seq}", f"{name}: {phase.plan.name} has ended {how}.", urgent=True)


def _failed_drafts(db: Database, name: str) -> Iterator[Cause]:
    for draft in outbox.where(db, "game = ? AND status IN ('failed', 'unknown')", name):
        yield Cause(f"{name} failed {draft.serial}", f"{name}: a draft may not have been delivered.", urgent=True)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:12]


def _recall(state: Path) -> Told:
    try:
        return msgspec.json.decode((state / TOLD_FILE).read_bytes(), type=Told)
    except (FileNotFoundError, msgspec.DecodeError):
        return Told()


def _remember(state: Path, told: Told) -> None:
    write_private(state / TOLD_FILE, msgspec.json.encode(told).decode())


def read_urls(state: Path) -> list[str]:
    file = state / URLS_FILE
    if not file.exists():
        return []
    if file.stat().st_mode & 0o077:
        raise Problem(f"Others can read {file}. Run `chmod 600` on it.")
    lines = (line.strip() for line in read_text(file).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def add_url(state: Path, url: str) -> None:
    if len(url.split()) != 1 or not _service(url):
        raise Problem("apprise does not know that URL. It looks like ntfys://TOPIC or tgram://TOKEN/CHAT.")
    if url not in (urls := read_urls(state)):
        write_private(state / URLS_FILE, (read_text(state / URLS_FILE).rstrip() + "\n" if urls else "") + url + "\n")


def send(urls: Sequence[str], text: str) -> list[int]:
    """The numbers, from 1, of the services that did not take it."""
    taken = [_service(url).notify(text, title="threadmod", body_format="text") for url in urls]
    return [number for number, delivered in enumerate(taken, 1) if not delivered]


def _service(url: str) -> "Apprise":
    """apprise doubles the daemon's memory, so it is loaded only when there is something to send."""
    try:
        from apprise import Apprise
    except ImportError:
        raise Problem("Alerts need apprise. Install threadmod again with its `alerts` extra.") from None
    logging.getLogger("apprise").disabled = True  # It logs the URLs that it cannot use.
    service = Apprise()
    service.add(url)
    return service
