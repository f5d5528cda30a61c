"""Whether words are meant as an order. A game says what can be ordered, and this package knows no game.

text -> tokens -> matches (the game's grammar) -> clauses -> stances (the judge) -> a reading -> the inbox
"""

from threadmod.orders.grammar import Grammar, Match, Slots, UnclearError, Vocabulary
from threadmod.orders.inbox import Inbox
from threadmod.orders.lexicons import Claim, Lexicon, Players, Shaped, Words
from threadmod.orders.reader import Reading, read
from threadmod.orders.tokens import Sense, Token, in_order, lines, naming, sentences

__all__ = [
    "Claim",
    "Grammar",
    "Inbox",
    "Lexicon",
    "Match",
    "Players",
    "Reading",
    "Sense",
    "Shaped",
    "Slots",
    "Token",
    "UnclearError",
    "Vocabulary",
    "Words",
    "in_order",
    "lines",
    "naming",
    "read",
    "sentences",
]
