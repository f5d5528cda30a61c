"""Mafia with the common roles, a moderator's own setup, or no roles at all."""

from threadmod.mafia import rule_set
from threadmod.mafia.customs import customs
from threadmod.paths import shipped

RULES = rule_set(
    "mafia",
    example=shipped("examples") / "mafia.toml",
    customs=lambda site: customs(site, "flips", "clock", "votes", "roles"),
)
