"""Mafia with the common roles, a moderator's own setup, roles in prose, or no roles at all."""

from dataclasses import replace

from threadmod.engine import Event, Table
from threadmod.mafia import rule_set
from threadmod.mafia.rules_post import rules_post
from threadmod.paths import shipped
from threadmod.rulesets.mafia import prose
from threadmod.rulesets.mafia.prose_options import ProseOptions


def _rules_post(table: Table[ProseOptions]) -> Event:
    """The shipped setups are published ones. A moderator's own may be a secret."""
    options = table.options
    setup = None if options.setups else options.named_setup()
    roles = sorted({options.catalogue().role(each).spoken_title for each in setup.possible_roles()}) if setup else []
    return rules_post(table, setup={"name": options.setup, "roles": roles} if setup else None)


RULES = replace(
    rule_set("mafia", ProseOptions, prose.deal, prose.ProsePhase, prose.ProseNight),
    roles=prose.titles,
    rules_post=_rules_post,
    example=shipped("examples") / "mafia.toml",
)
