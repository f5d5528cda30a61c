"""Turn posts and sign-up sheets as players write them, and orders in plain words.

`parts` labels a post's tokens and cuts them into pieces. `gathering` joins pieces into frames, `kinds` says what
each would be, and `armies` and `dealings` make its orders. `matcher` takes a post through those steps, `grammar`
offers the orders to `threadmod.orders`, which judges whether they are meant, and `turn_post` then counts "the rest".
"""

from threadmod.rulesets.hedge.orders import Sheet
from threadmod.rulesets.hedge.reading.describing import describe
from threadmod.rulesets.hedge.reading.grammar import TurnGrammar
from threadmod.rulesets.hedge.reading.holdings import Holdings, holdings_of
from threadmod.rulesets.hedge.reading.signup_sheets import read_sheet
from threadmod.rulesets.hedge.reading.turn_post import read_turn

__all__ = ["Holdings", "Sheet", "TurnGrammar", "describe", "holdings_of", "read_sheet", "read_turn"]
