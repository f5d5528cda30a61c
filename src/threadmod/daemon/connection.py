"""One account's line to its forum."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from threadmod.clock import Clock
from threadmod.credentials import cookie_file
from threadmod.forums import software_of
from threadmod.forums.model import Login
from threadmod.forums.session import Pace, Session
from threadmod.sites import Site


@dataclass
class Coverage:
    """Everything posted before `began`, by the forum's clock, was there to be read."""

    began: datetime


@dataclass(frozen=True)
class ForumClock:
    """Tells the forum's time, so that a wrong clock on this machine ends no phase and makes no edit late."""

    session: Session

    def now(self) -> datetime:
        return self.session.forum_time()

    def monotonic(self) -> float:
        return self.session.clock.monotonic()

    def sleep(self, seconds: float) -> None:
        self.session.clock.sleep(seconds)


class Connection:
    def __init__(
        self,
        state: Path,
        site: Site,
        account: str,
        clock: Clock,
        password: Callable[[], str] | None,
        pace: Pace | None = None,
    ) -> None:
        """Without a `password` it is a guest's."""
        self.site = site
        self.account = account
        self.session = Session(site, clock, cookie_file(state, site.name, account), pace)
        self.forum = software_of(site).connect(self.session, Login(account, password) if password else None)

    def close(self) -> None:
        self.session.close()

    def now(self) -> datetime:
        return self.session.forum_time()

    @contextmanager
    def reading(self) -> Iterator[Coverage]:
        """The time is worked out afterwards, when the forum has just told us what its clock says."""
        clock = self.session.clock
        reading, began = Coverage(self.now()), clock.monotonic()
        yield reading
        reading.began = self.now() - timedelta(seconds=clock.monotonic() - began)
