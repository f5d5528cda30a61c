"""Site profiles: everything that differs between two forums on the same software."""

import codecs
import re
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Meta, Struct

from threadmod.errors import Problem
from threadmod.files import convert, parse_toml, read_text
from threadmod.paths import shipped

Escape = Literal["entities", "zero-width"]


class Site(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of `sites/NAME.toml`; docs/sites.md describes them."""

    name: str
    software: str
    url: Annotated[str, Meta(pattern=r"^https?://[^/?#@\s]+(/[^?#\s]*)?$")]
    charset: str = "utf-8"
    time_zone: str = "UTC"
    votes: Literal["red", "bold"] = "bold"
    escape: Escape = "zero-width"
    tags: tuple[str, ...] = ()
    posts_per_page: Annotated[int, Meta(ge=1)] = 25
    post_length: Annotated[int, Meta(ge=1000)] = 20_000
    pms_per_hour: Annotated[int, Meta(ge=1)] | None = None
    flood_seconds: Annotated[float, Meta(ge=0)] = 15
    request_seconds: Annotated[float, Meta(ge=2)] = 2
    poll_minutes: Annotated[float, Meta(ge=1)] = 5
    private_forum: int | None = None
    vote_counter: int | None = None

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.charset)
        except LookupError:
            raise ValueError(f"charset: {self.charset!r} is not known") from None
        try:
            ZoneInfo(self.time_zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f'time_zone: {self.time_zone!r} is not a zone name like "America/Chicago"') from None

    def is_vote_counter(self, member_id: int | None) -> bool:
        return member_id is not None and member_id == self.vote_counter

    def hosts(self, url: str) -> bool:
        """Whether a pasted URL is on this site, with or without `www.` and `https`."""
        return _host(url) == _host(self.url)


def _host(url: str) -> str:
    return re.sub(r"^(https?://)?(www\.)?|[/?#].*", "", url.strip().lower())


def load_site(name: str, state: Path | None = None) -> Site:
    """A profile by name, the moderator's own in `STATE/sites/` first, or by the path of its file."""
    if name.lower().endswith(".toml"):
        return _read(Path(name))
    profiles = _profiles(state)
    if name.lower() not in profiles:
        raise Problem(f"No site is called {name!r}. Known sites: {', '.join(site_names(state))}.")
    return _read(profiles[name.lower()])


def known_sites(state: Path | None = None) -> list[Site]:
    return [_read(path) for path in _profiles(state).values()]


def site_names(state: Path | None = None) -> list[str]:
    return sorted(_profiles(state))


def _profiles(state: Path | None) -> dict[str, Path]:
    folders = [shipped("sites"), *([state / "sites"] if state else [])]
    return {path.stem.lower(): path for folder in folders for path in sorted(folder.glob("*.toml"))}


def _read(path: Path) -> Site:
    return convert(parse_toml(read_text(path), str(path)) | {"name": path.stem.lower()}, Site, str(path))
