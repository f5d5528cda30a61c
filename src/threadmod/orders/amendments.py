"""Changes to an order that stands, which name only what is to differ: "I meant I12, not G12"."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Generic, NamedTuple

from threadmod.orders.clauses import besides, has
from threadmod.orders.grammar import Grammar, OrderT
from threadmod.orders.judge import COMMITS
from threadmod.orders.patterns import Pattern
from threadmod.orders.tokens import Token, data, plain

_DATA = data("amendments.toml")
_PATTERNS = [Pattern(source, _DATA["phrases"]) for source in _DATA["patterns"]]


class Amendment(NamedTuple, Generic[OrderT]):
    start: int  # In the message's text.
    end: int
    order: OrderT  # As it stands.
    words: str  # The whole of it, as changed.


def amendments(tokens: Sequence[Token], grammar: Grammar[OrderT]) -> Iterator[Amendment[OrderT]]:
    """Each way to apply the first change that the tokens spell."""
    keys = grammar.keys(tokens, gaps=True)
    fits = ((at, fit) for at in range(len(tokens)) for each in _PATTERNS for fit in each.fit(tokens, keys, at))
    for at, fit in fits:
        if not _stands_apart(tokens[:at], tokens[fit.end :], grammar):
            return
        named = {capture.name: capture.token for capture in fit.captures}
        for order in grammar.standing:
            words = grammar.describe(order)
            said = grammar.tokenise(plain(words))
            old = [each for each in said if {*each.nouns} & {*named["new"].nouns} and not each.is_the_sender]
            is_about_it = "kept" not in named or any(_are_alike(named["kept"], each) for each in said)
            if is_about_it and not any(_are_alike(named["new"], each) for each in old):
                for each in old:
                    if _are_alike(named.get("old", each), each):
                        changed = words[: each.start] + named["new"].text + words[each.end :]
                        yield Amendment(tokens[at].start, tokens[fit.end - 1].end, order, changed)
        return


def _stands_apart(before: Sequence[Token], after: Sequence[Token], grammar: Grammar[OrderT]) -> bool:
    """Unlike the names in "Lynch Bob, not Ann" and "Bob, not Ann, is scum"."""
    phrases = grammar.vocabulary.cues.phrases
    lead = list(takewhile(lambda token: not token.is_mark and token.word not in ("so", "but"), reversed(before)))
    following = list(phrases([token for token in after[:2] if token.word != ","][:1], None))
    return not (besides(list(phrases(lead[::-1], None)), *COMMITS, "permission", "slip") or has(following, "auxiliary"))


def _are_alike(one: Token, other: Token) -> bool:
    return any(one.value(kind) == other.value(kind) for kind in one.senses)
