"""A package per game. Each registers a `RuleSet` under the `threadmod.rulesets` entry point."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from threadmod.engine import RuleSet
from threadmod.errors import Problem


def ruleset_names() -> list[str]:
    return sorted(entry_points(group="threadmod.rulesets").names)


@cache
def load_ruleset(name: str) -> RuleSet[Any, Any]:
    for entry in entry_points(group="threadmod.rulesets", name=name.lower()):
        rules: RuleSet[Any, Any] = entry.load()
        return rules
    raise Problem(f"No rule set is called {name!r}. Known rule sets: {', '.join(ruleset_names())}.")
