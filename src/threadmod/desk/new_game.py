"""The commented game file that `threadmod new` writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import msgspec
import tomlkit

from threadmod.engine import RuleSet
from threadmod.gamefile import read_settings
from threadmod.paths import shipped
from threadmod.reading.players import Listed
from threadmod.sites import Site


@dataclass(frozen=True)
class NewGame:
    title: str
    rules: RuleSet[Any, Any]
    site: Site
    thread: str
    account: str
    players: Sequence[Listed]
    count_only: bool
    phase: str | None
    post: int | None
    signups: int | None = None  # How many places there are.
    by_hand: Sequence[str] = ()
    moderators: Sequence[str] = ()  # Besides `account`.
    hammer: bool | None = None  # As the thread states it.
    prose_roles: bool = False


def game_file_text(game: NewGame, path: Path) -> str:
    """Raises `Problem` if what the moderator gave does not make a valid file."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("templates")), trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["toml"] = lambda value: tomlkit.item(value).as_string()
    environment.globals["shipped_templates"] = shipped("templates")
    required = [field.encode_name for field in msgspec.structs.fields(game.rules.options) if field.required]
    template = environment.get_template("game-file.toml.j2")
    customs = {**game.rules.customs(game.site.name), **({"count_only": True} if game.count_only else {})}
    if game.hammer is not None and "hammer" in game.rules.options.__struct_fields__:
        customs["hammer"] = game.hammer
    settings = {key: customs.pop(key) for key in ("weekends_count", "prod_hours") if key in customs}
    defaults = [(key, value) for key, value in _defaults(game.rules) if key not in customs]
    text = template.render(game=game, required=required, customs=customs, settings=settings, defaults=defaults)
    read_settings(path, text)
    return text


def _defaults(rules: RuleSet[Any, Any]) -> Iterator[tuple[str, object]]:
    """The options that have a simple default, to be listed as comments."""
    for field in msgspec.structs.fields(rules.options):
        if isinstance(field.default, bool | int | float | str) and field.name not in getattr(
            rules.options, "unused", ()
        ):
            yield field.encode_name, field.default
