"""Cuts a line into sentences."""

from collections.abc import Iterable, Iterator

from threadmod.rulesets.hedge.reading.clauses import MOVING, TROOPS, WEAK, Clause, is_concrete
from threadmod.rulesets.hedge.reading.tokens import Token, at

_DOUBTFUL = ("if", "unless", "else", "not", "later", "earlier", "home", "correction", "counsel", "modal")
_KIT = ("siege_weapon", "boat", "ship")
_PARTS = (TROOPS, ("wood",), ("stone",), *((item,) for item in _KIT))


def sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each with its closing mark. A remark in brackets that has its own verb follows as a sentence of its own."""
    main: list[Token] = []
    asides: list[list[Token]] = []
    for index, token in enumerate(tokens):
        main.append(token)
        if token.aside:
            if not at(tokens, index - 1).aside or not asides:
                asides.append([])
            asides[-1].append(token)
        if index + 1 == len(tokens) or (token.kind == "stop" and not token.aside):
            apart = [aside for aside in asides if _stands_alone(aside) or len(aside) == len(main)]
            for word in (moved := {word for aside in apart for word in aside}):
                word.aside = False
            yield from filter(None, [[word for word in main if word not in moved], *apart])
            main, asides = [], []


def _stands_alone(aside: list[Token]) -> bool:
    clause = Clause(aside)
    acts = clause.verb not in ("", *WEAK) and not clause.head.noun
    return (acts or clause.has("later", "earlier", "home")) and not aside[0].means("if", "or", "hedge", "unless")


def joined(found: Iterable[list[Token]]) -> Iterator[list[Token]]:
    """One order may take two sentences: "Attack the lair at I8. Send 7 armies"."""
    held: list[Token] = []
    for sentence in found:
        if held and held[-1].kind == "stop" and completes(Clause(held), Clause(sentence)):
            held = held[:-1] + [token for token in sentence if not token.means("state")]
            continue
        if held:
            yield held
        held = sentence
    if held:
        yield held


def completes(first: Clause, second: Clause) -> bool:
    """Whether the first aims an order at a square, and the second holds nothing but parts that the order lacks."""
    if not first.has("square") or first.has(*_DOUBTFUL) or second.has(*_DOUBTFUL) or "?" in first.tokens[-1].text:
        return False
    if second.has("square", "site", "name", "gold", "tally", "received", "befell", "foe"):
        return False
    if not all(verb.means("go", "spend") for verb in second.find("verb")):
        return False
    parts = [part for part in _PARTS if any(token.count for token in second.find(*part))]
    if not parts or any(first.has(*part) for part in parts):
        return False
    if first.has("fort") and first.verb in ("", "build") and not first.has("state", "foe"):
        return not second.has(*_KIT)
    only_a_target = all(token.means("square", "to", "on", "with", "break", "stop", *TROOPS) for token in first.tokens)
    is_move = only_a_target or (first.verb in MOVING and first.verb != "scout")
    return is_move and not second.has("wood", "stone") and (TROOPS in parts or is_concrete(second))
