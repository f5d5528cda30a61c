"""JK9++, a semi-open setup for thirteen players from the mafiascum wiki."""

from threadmod.mafia import rule_set
from threadmod.rulesets.jk9.setup import Options, deal_roles

RULES = rule_set("jk9", Options, deal_roles)
