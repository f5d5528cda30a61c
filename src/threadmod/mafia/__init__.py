"""The kit that every Mafia game is built on. The names here are public; docs/rule-sets.md walks through them."""

from threadmod.mafia.abilities import Ability
from threadmod.mafia.resolver import Action, Effect, Report, Resolution
from threadmod.mafia.roles import RoleEntry
from threadmod.mafia.state import Ending
from threadmod.mafia.village.game import rule_set
from threadmod.mafia.village.rules import VillagePhase
from threadmod.mafia.village.setup import OpenOptions

__all__ = [
    "Ability",
    "Action",
    "Effect",
    "Ending",
    "OpenOptions",
    "Report",
    "Resolution",
    "RoleEntry",
    "VillagePhase",
    "rule_set",
]
