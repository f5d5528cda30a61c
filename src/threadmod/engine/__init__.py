"""Slots, phases, clocks, dice, events and questions: all that a rule set imports. It knows no particular game."""

from threadmod.engine.arguments import Amount, Argument, Dead, File, Living, Player, Prose, Rest
from threadmod.engine.dice import Dice
from threadmod.engine.entries import Entry, Message, Post, Ruling
from threadmod.engine.events import MODERATOR, PUBLIC, Choice, Event, Image, Question, Team, To
from threadmod.engine.phase import Chat, Closing, Phase
from threadmod.engine.roster import Roster, Slot
from threadmod.engine.rule_set import RuleSet
from threadmod.engine.rulings import Rulings, ruling
from threadmod.engine.script import Act, Rules, Says, Scene, Script, Writes
from threadmod.engine.table import Hours, Plan, Table, TextFile, UnderWay
from threadmod.reading.names import Found, Names, Unsure
from threadmod.reading.text import Style, Text

__all__ = [
    "MODERATOR",
    "PUBLIC",
    "Act",
    "Amount",
    "Argument",
    "Chat",
    "Choice",
    "Closing",
    "Dead",
    "Dice",
    "Entry",
    "Event",
    "File",
    "Found",
    "Hours",
    "Image",
    "Living",
    "Message",
    "Names",
    "Phase",
    "Plan",
    "Player",
    "Post",
    "Prose",
    "Question",
    "Rest",
    "Roster",
    "RuleSet",
    "Rules",
    "Ruling",
    "Rulings",
    "Says",
    "Scene",
    "Script",
    "Slot",
    "Style",
    "Table",
    "Team",
    "Text",
    "TextFile",
    "To",
    "UnderWay",
    "Unsure",
    "Writes",
    "ruling",
]
