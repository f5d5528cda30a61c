"""Which clauses of a sentence are about another turn."""

from collections.abc import Iterator

from threadmod.rulesets.hedge.reading.clauses import Clause, Unclear, is_concrete


def plans(found: list[Clause], planned: bool = False) -> Iterator[Clause]:
    """The clauses about a later turn. A plan runs on to the end of its sentence, or to a "now", "but" or "so"."""
    for index, clause in enumerate(found):
        turns_back = clause.has("now") or (index > 0 and clause.tokens[0].text.lower() in ("but", "so"))
        planned = (planned and not turns_back) or clause.has("later")
        if planned:
            yield clause


def is_history(clause: Clause, sentence: list[Clause]) -> bool:
    dated = any(token.text.lower() != "already" for token in clause.find("earlier"))
    may_be_present = clause.has("now") or (clause.verb and not (dated and clause.head.inflected))
    if clause.has("earlier") and is_concrete(clause) and may_be_present:
        raise Unclear("Is that for this turn, or a record of an earlier one?")
    so_far = sentence[: sentence.index(clause) + 1]
    looks_back = any(earlier.has("earlier") for earlier in so_far) and not clause.has("now")
    return dated or (looks_back and clause.head.inflected)
