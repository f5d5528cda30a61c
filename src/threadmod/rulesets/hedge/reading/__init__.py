"""Turn posts and sign-up sheets as players write them, and orders in plain words.

A post goes from `lexer` to `sentences` to `clauses` to `grammar`, which hands each clause to `moves`, `scouting` or
`trades`; `turn` drives them. `audit` then asks about every square, amount and order verb that they left over.
"""

from threadmod.rulesets.hedge.reading.describing import describe
from threadmod.rulesets.hedge.reading.records import Doubt, Sheet, Turn
from threadmod.rulesets.hedge.reading.sheets import read_sheet
from threadmod.rulesets.hedge.reading.turn import read_turn

__all__ = ["Doubt", "Sheet", "Turn", "describe", "read_sheet", "read_turn"]
