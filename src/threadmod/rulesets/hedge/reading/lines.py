"""A post as lines, and what can be told of a line before its sentences are read."""

from collections.abc import Iterator
from typing import NamedTuple

from threadmod.reading.text import NOT_SAID, Style, Text
from threadmod.rulesets.hedge.reading.clauses import TROOPS, Clause
from threadmod.rulesets.hedge.reading.lexer import Lexer
from threadmod.rulesets.hedge.reading.sentences import completes
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.totals import claims_in, is_record

ITALIC, STRUCK, SPOILER = "\x01", "\x02", "\x03"

_LONGEST_FORM = 30  # Tokens.


class Line(NamedTuple):
    text: str
    mask: str
    tokens: list[Token]


def masked_lines(text: Text) -> Iterator[tuple[str, str]]:
    """Each line that the author says, with a mask as long as it that marks italics, spoilers and strike-outs."""
    pieces = []
    for span in text.spans:
        if not span.style & NOT_SAID:
            mark = ITALIC if span.style & Style.ITALIC else SPOILER if span.style & Style.SPOILER else " "
            pieces.append((span.text, mark))
            continue
        if span.style & Style.STRUCK:
            pieces.append((" ", STRUCK))
        if "\n" in span.text:
            pieces.append(("\n", " "))
    said = "".join(words for words, _ in pieces)
    mask = "".join(mark * len(words) for words, mark in pieces)
    start = 0
    for line in said.split("\n"):
        yield line, mask[start : start + len(line)]
        start += len(line) + 1


def gathered(lines: list[Line], lexer: Lexer) -> list[Line]:
    """One order may be set out like a form, with its square on one line and the rest on those below."""
    found: list[Line] = []
    for index, line in enumerate(lines):
        if found and _fills_in(found[-1], lines[index - 1], line, lines[index + 1 : index + 2]):
            text = f"{found[-1].text}, {line.text}"
            found[-1] = Line(text, f"{found[-1].mask}  {line.mask}", lexer.tokens(text))
        else:
            found.append(line)
    return found


def _fills_in(form: Line, previous: Line, line: Line, following: list[Line]) -> bool:
    if not form.tokens or not line.tokens or len(form.tokens) > _LONGEST_FORM or is_record(form.text):
        return False
    if form is previous and Clause(form.tokens).has(*TROOPS):
        return False  # The order was whole on its own line.
    if any(claims_in(other.text).keys() - {"army"} or at(other.tokens, 0).means("gold") for other in following):
        return False  # The line opens a sheet.
    if is_record(line.text) and (":" not in form.text or "/" in line.text or not line.tokens[0].inflected):
        return False  # "Armies: 5" is a force in a form. Anywhere else, or as "Army: 5", it is a total.
    return completes(Clause(form.tokens), Clause(line.tokens))


def is_on_the_sheet(line: str, tokens: list[Token]) -> bool:
    return is_record(line) and not _holds_command(tokens)


def _holds_command(tokens: list[Token]) -> bool:
    """Whether a line that starts like a sheet's goes on to give an order: "Army: 3 march on K12"."""
    clause = Clause([token for token in tokens if not token.aside])
    if (clause.has("square") and clause.has("to")) or (tokens[0].text.lower() == "fort" and clause.has("wood")):
        return True
    verbs = [verb for verb in clause.find("verb") if not verb.inflected and not verb.noun]
    if tokens[0].means("castle") and at(tokens, 1).text == ":":  # Otherwise the line holds its name, in any words.
        return bool(verbs) and clause.has("stone", "feature", "armies")
    return any(not verb.means("stay", "get", "garrison") for verb in verbs) and not tokens[0].means("word", "castle")


def dealings_noted(tokens: list[Token]) -> set[str]:
    """The trades that a line of a sheet mentions: "Gold: 1 (bought 2 stone)"."""
    clause = Clause(tokens)
    if clause.has("earlier", "later"):
        return set()
    noted = {verb.value for verb in clause.find("buy", "sell", "build", "repay", "give", "repair")}
    if clause.has("from"):
        noted.discard("give")
    if tokens and tokens[0].means("debt") and clause.has("spend"):
        noted.add("repay")
    if clause.has("feature") and any(token.text.lower() == "new" for token in tokens):
        noted.add("build")
    return noted
