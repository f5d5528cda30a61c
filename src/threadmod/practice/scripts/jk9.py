"""JK9++ is played as any game with ordinary roles is."""

from threadmod.practice.scripts.mafia import SCRIPT

__all__ = ["SCRIPT"]
