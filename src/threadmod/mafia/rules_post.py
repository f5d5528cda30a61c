"""The rules that every Mafia game states from its options. A game's own post includes `daynight/common_rules.j2`."""

from typing import Any

from msgspec.structs import asdict

from threadmod.engine import PUBLIC, Event, Table
from threadmod.mafia.day_options import DayOptions, vote_rules

# Listed one by one, since a game's other options hold its setup.
_OF_THE_GAME = ("start", "day_hours", "night_hours", "lock_at_night", "fast_nights", "flips", "count_only")


def rules_post(table: Table[Any], template: str = "daynight/rules", **more: object) -> Event:
    """For `RuleSet.rules_post`. `more` is what a game's own template needs besides `rules`."""
    options = table.options
    rules = {name: getattr(options, name, None) for name in (*DayOptions.__struct_fields__, *_OF_THE_GAME)}
    view = {"rules": rules | asdict(vote_rules(options, table.site_votes)), **more}
    return Event("notice", PUBLIC, "The rules", template, view)
