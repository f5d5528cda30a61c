"""Turn posts and sign-up sheets as players write them, and orders in plain words.

`turn` cuts a post into `lines`, and `reader` takes each from `lexer` to `sentences` to `clauses` to `grammar`, which
hands each clause to `moves`, `scouting` or `trades`. Two checks make a gap in the grammar a question and not a mistake:
`wording` withholds an order that has an unexplained word in its sentence, and `audit` asks about every square, amount
and order verb that no order accounts for.
"""

from threadmod.rulesets.hedge.reading.describing import describe
from threadmod.rulesets.hedge.reading.records import Doubt, Sheet, Turn
from threadmod.rulesets.hedge.reading.sheets import read_sheet
from threadmod.rulesets.hedge.reading.turn import read_turn

__all__ = ["Doubt", "Sheet", "Turn", "describe", "read_sheet", "read_turn"]
