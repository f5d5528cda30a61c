"""Mafia with the common roles, a moderator's own setup, or no roles at all."""

from threadmod.mafia import rule_set

RULES = rule_set("mafia")
