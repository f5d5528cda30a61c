"""An event's view, through its template, to BBCode."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from threadmod.drafting import blanks
from threadmod.drafting.escaping import BBCode, as_colour, as_label, as_url, defuse_smileys, escape
from threadmod.drafting.lists import with_closed_items
from threadmod.drafting.sandbox import Sandbox, counting_steps
from threadmod.engine.events import Event, Moderator
from threadmod.errors import Problem
from threadmod.paths import shipped
from threadmod.sites import Escape, Site


@dataclass(frozen=True, kw_only=True)
class Press:
    """One game's templates, and the few facts that every template may know."""

    site: Site
    zone: tzinfo
    game: str = ""
    post_url: str = ""  # With `{post}` to fill in.
    folders: tuple[Path, ...] = ()  # The moderator's own templates, which win over the shipped ones.
    game_templates: Path = field(default=shipped("templates"))  # The rule set's.
    shows_images: bool = False
    thread_url: str = ""
    weekends_count: bool = True
    activity: Mapping[str, object] = field(default_factory=dict)  # When players are prodded, for a rules post.

    def render(self, event: Event, *, has_deadline: bool = False) -> str:
        """BBCode with its blanks still to fill or, for a note to the moderator, plain text."""
        method = None if isinstance(event.audience, Moderator) else self.site.escape
        variables: dict[str, Any] = {
            "game": self.game,
            "title": event.title,
            "tags": self.site.tags,
            "site_votes": self.site.votes,
            "post_url": self.post_url,
            "thread_url": self.thread_url,
            "weekends_count": self.weekends_count,
            "activity": self.activity,
            "time_left": BBCode(blanks.TIME_LEFT if has_deadline else ""),
            "deadline": BBCode(blanks.DEADLINE if has_deadline else ""),
            "image": BBCode(blanks.IMAGE if event.image and self.shows_images else ""),
        }
        view = msgspec.to_builtins(event.view, builtin_types=(datetime,))

        def embed(part: Mapping[str, Any]) -> BBCode:
            """Another event's template, which sees only that event's view."""
            name = f"{part['template']}.j2"
            with _explained(name):
                template = self._environment(method).get_template(name)
                return BBCode(template.render(variables | {"embed": embed} | part["view"]).strip())

        with counting_steps():
            text = str(embed({"template": event.template, "view": view}))
        if method and self.site.software == "smf":
            text = with_closed_items(text)
        return defuse_smileys(text, method) if method else text

    def check_templates(self) -> None:
        """Compile the moderator's own."""
        for folder in self.folders:
            if not folder.is_dir():
                raise Problem(f"templates: there is no folder {folder}.")
            # A copy of the whole shipped folder brings the game file's template, which no game uses.
            for file in sorted(set(folder.rglob("*.j2")) - set(folder.glob("*.toml.j2"))):
                with _explained(file.name):
                    self._environment(self.site.escape).get_template(file.relative_to(folder).as_posix())

    def _environment(self, method: Escape | None) -> Sandbox:
        return _environment(method, self.zone, (*self.folders, self.game_templates))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except jinja2.TemplateSyntaxError as error:
        raise Problem(f"{error.filename}, line {error.lineno}: {error.message}") from None
    except jinja2.TemplateNotFound as error:
        raise Problem(f"There is no template {error.name}.") from None
    except (jinja2.TemplateError, UnicodeDecodeError) as error:
        raise Problem(f"Template {name}: {error}.") from None
    except (ArithmeticError, TypeError, ValueError, LookupError, RecursionError) as error:
        raise Problem(f"Template {name}: {type(error).__name__}: {error}.") from None


@cache
def _environment(method: Escape | None, zone: tzinfo, folders: Sequence[Path]) -> Sandbox:
    def finalize(value: object) -> str:
        if value is None or isinstance(value, BBCode):
            return value or ""
        return escape(str(value), method) if method else str(value)

    environment = Sandbox(
        loader=jinja2.FileSystemLoader([*folders, shipped("templates")], encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        bbcode=BBCode,
        label=as_label,
        url=as_url,
        colour=as_colour,
        when=lambda time: blanks.in_words(time, zone),
        series=_series,
        length_of_time=blanks.length_of_time,
    )
    return environment


def _series(items: Iterable[object], word: str = "and") -> str:
    *first, last = [str(item) for item in items] or [""]
    return f"{', '.join(first)} {word} {last}" if first else last
