"""Choose Your Own Spheres: players trace a route through a graph, and the moderator makes a role of it."""

from threadmod.rulesets.spheres.game import RULES

__all__ = ["RULES"]
