"""Mafia with the common roles, a moderator's own setup, roles in prose, or no roles at all."""

from dataclasses import replace

from threadmod.mafia import rule_set
from threadmod.mafia.customs import customs
from threadmod.paths import shipped
from threadmod.rulesets.mafia import prose
from threadmod.rulesets.mafia.prose_options import ProseOptions

RULES = replace(
    rule_set("mafia", ProseOptions, prose.deal, prose.ProsePhase),
    roles=prose.titles,
    example=shipped("examples") / "mafia.toml",
    customs=lambda site: customs(site, "flips", "clock", "votes", "roles"),
)
