"""Words that go back on an earlier order of the same post."""

import re

from msgspec.structs import replace

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.clauses import FACTS, MOVING, Clause, is_concrete
from threadmod.rulesets.hedge.reading.conditions import split_condition
from threadmod.rulesets.hedge.reading.context import Context, Entry, squares_of
from threadmod.rulesets.hedge.reading.tokens import at

_DROPPING = ("scratch", "scrap", "drop", "forget", "skip", "ditch", "nix", "remove")
_AMENDING = re.compile(r"((edit|actually|no|wait|sorry) )*make (that|it)")


def corrects(sentence: Clause, context: Context) -> bool:
    if not context.entries or sentence.has("if", "else", "unless") or _explains_a_strike(sentence, context):
        return False
    ordered = {square for entry in context.entries for square in squares_of(entry.order)}
    if any(s.value in ordered and Clause(sentence.before(s)).has("not") for s in sentence.find("square")):
        return True
    if _reopens(sentence, context):
        return True
    if sentence.has("instead") or any(token.text.lower() != "actually" for token in sentence.find("correction")):
        return is_concrete(sentence) or sentence.verb in MOVING or len(sentence.tokens) <= 6
    return sentence.has("correction") and (is_concrete(sentence) or sentence.has("not"))


def _reopens(sentence: Clause, context: Context) -> bool:
    """ "Edit: K12", "edit: swap those", "drop the patrol", "the scout stays home"."""
    is_edit = sentence.tokens[0].text.lower() == "edit"
    if is_concrete(sentence):
        return is_edit and not sentence.verb
    kinds = {entry.kind for entry in context.entries}
    for token in sentence.tokens:
        lead_up = [word.text.lower() for word in sentence.before(token, 2)]
        is_ordered = (token.kind == "verb" and token.noun and token.value in kinds) or token.kind == "thing"
        if is_ordered and lead_up[-1:] == ["the"] and (is_edit or lead_up[0] in _DROPPING):
            return True
        if token.noun and token.value in kinds and Clause(sentence.after(token, 2)).has("stay"):
            return True
    return is_edit and any(token.text.lower() in ("those", "them", "that") for token in sentence.after(sentence.head))


def _explains_a_strike(sentence: Clause, context: Context) -> bool:
    """It stands beside struck-out words, or speaks of a kind of order that now appears nowhere else."""
    if not context.struck or is_concrete(sentence) or context.on_this_line():
        return False
    kinds = {entry.kind for entry in context.entries}
    return context.line in context.struck or sentence.verb in {"march", "scout", "patrol"} - kinds


def limits(sentence: Clause, context: Context) -> bool:
    """A sentence that only puts a string on the order before it: "That's only if Orla agrees", "Abort on contact"."""
    before, condition, after = split_condition(sentence.tokens)
    points_back = sentence.tokens[0].text.lower() in ("that", "this", "those", "these", "that's", "that’s")
    if points_back and at(sentence.tokens, 1).means("is", "for", "ahead") and sentence.has("later", "ahead"):
        return bool(context.entries) and not sentence.has("verb", *FACTS)
    if not context.entries or Clause(before + after).has(*FACTS, "later"):
        return False
    if not condition:
        return sentence.tokens[0].means("cancel", "or") and bool(context.on_this_line())
    stands_alone = not after and all(token.means("break", "is", "the") for token in before)
    return (stands_alone and not Clause(condition).has("you", "verb")) or sentence.tokens[0].text.lower() == "only"


def amend(sentence: Clause, context: Context) -> bool:
    """Apply "make that 5", provided that the post leaves only one number for it to replace."""
    entries, facts = context.on_this_line() or context.entries, sentence.find(*FACTS)
    if len(entries) != 1 or len(facts) != 1 or not (count := facts[0].count):
        return False
    words = [token.text.lower() for token in sentence.tokens if not token.means("break", "stop", "filler")]
    if words[-1] != facts[0].text.lower() or not _AMENDING.fullmatch(" ".join(words[:-1])):
        return False
    match entries[0].order:
        case o.March(archers=0, siege_weapons=0, boats=0, ships=0) as march if not march.special:
            if not facts[0].means("number", "armies"):
                return False
            entries[0].order = replace(march, armies=count)
        case o.Buy() | o.Sell() as trade if facts[0].means("number", trade.resource):
            entries[0].order = replace(trade, count=count)
        case _:
            return False
    return True


def taken_back(words: Clause, context: Context) -> list[Entry]:
    """The orders that the words name by square or by verb; failing that those beside them, or else all."""
    named = {token.value for token in words.find("square")}
    return (
        [entry for entry in context.entries if named & set(squares_of(entry.order))]
        or [entry for entry in context.entries if entry.kind in {verb.value for verb in words.find("verb")}]
        or context.on_this_line()[0 if is_concrete(words) else -1 :]
        or context.entries
    )
