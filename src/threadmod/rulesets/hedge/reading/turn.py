"""Reads a whole turn post: sets the sheet apart, reads the other lines, then checks the orders together."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from threadmod.reading.text import Style, Text
from threadmod.rulesets.hedge.reading.clauses import Clause, is_concrete
from threadmod.rulesets.hedge.reading.context import Context
from threadmod.rulesets.hedge.reading.lexer import Lexer
from threadmod.rulesets.hedge.reading.lines import (
    Line,
    dealings_noted,
    gathered,
    is_on_the_sheet,
    masked_lines,
)
from threadmod.rulesets.hedge.reading.muster import review
from threadmod.rulesets.hedge.reading.reader import MAX_ORDERS, Reader
from threadmod.rulesets.hedge.reading.records import Doubt, Turn
from threadmod.rulesets.hedge.reading.totals import claims_in
from threadmod.rulesets.hedge.reading.vocabulary import vocabulary
from threadmod.rulesets.hedge.squares import Square

MAX_CHARACTERS = 60_000
MAX_SQUARES = 1000  # Enough to list the whole map three times.


def read_turn(
    text: Text,
    lords: Mapping[str, Sequence[str]] = MappingProxyType({}),
    artefacts: Sequence[str] = (),
    features: Sequence[str] = (),
    units: Sequence[str] = (),
    armies: int | None = None,
) -> Turn:
    """`lords` maps the name that orders will carry to that lord's other names (account, castle).

    `artefacts`, `features` and special `units` add to the known ones. `armies` is how many the lord has free after
    income, for "everyone else"; without it the post's own sheet is used. A post past a limit is one doubt.
    """
    if text.refused or len(text.said) > MAX_CHARACTERS:
        return _refused(text.refused or f"it is over {MAX_CHARACTERS:,} characters long")
    lexer = Lexer(vocabulary(tuple(artefacts), tuple(features), tuple(units)), lords)
    reader = Reader(Context(lords, forts=set()))
    claims: dict[str, int] = {}
    lines = [Line(line, mask, lexer.tokens(line)) for line, mask in masked_lines(text)]
    if sum(token.kind == "square" for line in lines for token in line.tokens) > MAX_SQUARES:
        return _refused(f"it names over {MAX_SQUARES:,} squares")
    lines = gathered(lines, lexer)
    for line, _, tokens in lines:
        if line.lower().lstrip("-*• ").startswith("forts"):
            reader.context.forts.update(Square(token.value) for token in tokens if token.kind == "square")
    for line, mask, tokens in lines:
        if is_on_the_sheet(line, tokens):
            claims |= claims_in(line)
            reader.context.heading = ""
            reader.context.noted |= dict.fromkeys(dealings_noted(tokens), line.strip()[:300])
        else:
            reader.read_line(line, mask, tokens)
        if len(reader.context.entries) + len(reader.doubts) > MAX_ORDERS:
            return _refused(f"it holds over {MAX_ORDERS} orders")
    if code := [run for run in text.without(Style.QUOTE | Style.STRUCK).runs(Style.CODE) if _has_orders(run, lexer)]:
        reader.doubts.append(Doubt(code[0][:200], "Are the orders in this code block meant?"))
    if doubts := reader.finish():
        reader.context.at_home = None  # An order in doubt may use armies, so "the rest" cannot be counted.
    if len(set(doubts)) > MAX_ORDERS:
        return _refused(f"it holds over {MAX_ORDERS} orders")
    doubts += review(reader.context, armies, claims.get("army"))
    return Turn(tuple(entry.order for entry in reader.context.entries), tuple(dict.fromkeys(doubts)), claims)


def _refused(why: str) -> Turn:
    return Turn(doubts=(Doubt("", f"The post was not read: {why}."),))


def _has_orders(block: str, lexer: Lexer) -> bool:
    lines = block[:MAX_CHARACTERS].splitlines()
    return any((clause := Clause(lexer.tokens(line))).has("verb") and is_concrete(clause) for line in lines)
