"""JK9++, a semi-open setup for thirteen players from the mafiascum wiki."""

from threadmod.mafia import rule_set
from threadmod.mafia.customs import customs
from threadmod.paths import shipped
from threadmod.rulesets.jk9.setup import Jk9Options, deal_roles, rules

RULES = rule_set(
    "jk9",
    Jk9Options,
    deal_roles,
    rules_post=rules,
    example=shipped("examples") / "jk9.toml",
    customs=lambda site: customs(site, "flips", "clock"),
)
