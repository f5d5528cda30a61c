"""How Mafia is usually run on each site, for `threadmod new` to write. The data is in customs.toml."""

from collections.abc import Mapping

from threadmod.files import packaged_toml


def customs(site: str, *topics: str) -> Mapping[str, object]:
    """For `RuleSet.customs`. A game names the topics on which its own text is silent."""
    table = packaged_toml(__package__, "customs.toml", dict)
    parts = (table[topic].get(place, {}) for topic in topics for place in ("anywhere", site))
    return {key: value for part in parts for key, value in part.items()}
