"""One adapter per forum software, over one paced HTTP session. Nothing here knows a game."""

from functools import cache
from importlib.metadata import entry_points

from threadmod.errors import Problem
from threadmod.forums.model import Software
from threadmod.sites import Site


@cache
def software_of(site: Site) -> Software:
    adapters = entry_points(group="threadmod.forums")
    if site.software not in adapters.names:
        raise Problem(f"{site.name}: software: {site.software!r} is not one of {', '.join(sorted(adapters.names))}.")
    software: Software = adapters[site.software].load()
    return software
