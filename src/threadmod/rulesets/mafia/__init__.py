"""Mafia with the common roles, a moderator's own setup, or no roles at all."""

from threadmod.mafia.village.game import rule_set
from threadmod.rulesets.mafia.setup import Options, deal_roles

RULES = rule_set("mafia", Options, deal_roles)
