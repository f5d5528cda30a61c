"""How Mafia is usually run on each site, for `threadmod new` to write. The data is in customs.toml."""

from collections.abc import Mapping
from importlib.resources import files

from threadmod.files import parse_toml


def customs(site: str, *topics: str) -> Mapping[str, object]:
    """For `RuleSet.customs`. A game names the topics on which its own text is silent."""
    table = parse_toml(files(__package__).joinpath("customs.toml").read_text("utf-8"), "customs.toml")
    parts = (table[topic].get(place, {}) for topic in topics for place in ("anywhere", site))
    return {key: value for part in parts for key, value in part.items()}
