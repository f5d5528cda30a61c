"""Turn posts and sign-up sheets as players write them, and orders in plain words.

A post goes from `tokens` to `clauses` to `grammar`, which hands each clause to `moves` or `trades`; `turn` drives them.
"""

from threadmod.rulesets.hedge.reading.describing import describe
from threadmod.rulesets.hedge.reading.records import Doubt, Sheet, Turn
from threadmod.rulesets.hedge.reading.sheets import read_sheet
from threadmod.rulesets.hedge.reading.turn import read_turn

__all__ = ["Doubt", "Sheet", "Turn", "describe", "read_sheet", "read_turn"]
