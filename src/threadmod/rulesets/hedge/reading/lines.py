"""A post as lines, and what can be told of a line before its sentences are read."""

from collections.abc import Iterator

from threadmod.reading.text import NOT_SAID, Style, Text
from threadmod.rulesets.hedge.reading.clauses import Clause
from threadmod.rulesets.hedge.reading.tokens import Token, at

ITALIC, STRUCK = "\x01", "\x02"

_HEADING_WORDS = (
    *("plan", "plans", "planned", "result", "results", "recap", "summary", "notes"),
    *("orders", "actions", "my"),
)


def masked_lines(text: Text) -> Iterator[tuple[str, str]]:
    """Each line that the author says, with a mask of the same length that marks italics and strike-outs."""
    pieces = []
    for span in text.spans:
        if not span.style & NOT_SAID:
            pieces.append((span.text, ITALIC if span.style & Style.ITALIC else " "))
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


def heads_another_turn(tokens: list[Token]) -> bool:
    """ "Plans for next turn" heads the lines below it. "Missed last turn" is only a remark."""
    others = [token for token in tokens if not token.means("later", "earlier")]
    return len(others) < len(tokens) and all(token.text.lower() in (":", *_HEADING_WORDS) for token in others)


def holds_command(tokens: list[Token]) -> bool:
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
