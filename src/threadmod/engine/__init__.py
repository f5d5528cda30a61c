"""Slots, phases, clocks, dice, events and questions: all that a rule set imports. It knows no particular game."""

from threadmod.engine.dice import Dice
from threadmod.engine.entries import Entry, Message, Post, Ruling
from threadmod.engine.events import MODERATOR, PUBLIC, Choice, Event, Image, Question, Team, To
from threadmod.engine.phase import Chat, Closing, Phase, RuleSet
from threadmod.engine.roster import Roster, Slot
from threadmod.engine.table import Plan, Table, TextFile, UnderWay

__all__ = [
    "MODERATOR",
    "PUBLIC",
    "Chat",
    "Choice",
    "Closing",
    "Dice",
    "Entry",
    "Event",
    "Image",
    "Message",
    "Phase",
    "Plan",
    "Post",
    "Question",
    "Roster",
    "RuleSet",
    "Ruling",
    "Slot",
    "Table",
    "Team",
    "TextFile",
    "To",
    "UnderWay",
]
