"""Cuts a line into sentences."""

from collections.abc import Iterable, Iterator

from threadmod.rulesets.hedge.reading.clauses import MOVING, WEAK, Clause
from threadmod.rulesets.hedge.reading.tokens import Token, at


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
        if held and _supplies_force(Clause(held), Clause(sentence)):
            held = held[:-1] + [token for token in sentence if not token.means("state")]
            continue
        if held:
            yield held
        held = sentence
    if held:
        yield held


def _supplies_force(first: Clause, second: Clause) -> bool:
    doubtful = ("if", "unless", "else", "not", "later", "earlier", "home", "correction", "counsel", "modal")
    if first.has(*doubtful) or second.has(*doubtful) or "?" in first.tokens[-1].text or first.tokens[-1].kind != "stop":
        return False
    aimed = first.verb in MOVING and first.verb != "scout" and first.has("square")
    if not aimed or first.has("armies", "archers", "number", "rest", "all"):
        return False
    counted = any(token.count for token in second.find("armies", "archers", "number"))
    other_business = second.has("square", "site", "name", "wood", "stone", "gold", "tally", "befell", "foe")
    return counted and not other_business and all(verb.means("go", "spend") for verb in second.find("verb"))
