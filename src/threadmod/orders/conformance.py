"""The same sentences tried on any game's grammar, so that no game judges them in a way of its own."""

from collections.abc import Iterable, Iterator

from threadmod.orders.grammar import Grammar, OrderT
from threadmod.orders.reader import Reading, read
from threadmod.orders.tokens import data
from threadmod.reading.markup import read_bbcode


def check_grammar(grammar: Grammar[OrderT], examples: Iterable[str], *, other: str = "Somebody") -> None:
    """Raise `AssertionError`, listing each sentence that is misread or needlessly asked about.

    Each of `examples` is a plain order that could follow "I will". `other` is a player whom none of them names.
    """
    if faults := [fault for example in examples for fault in _faults(grammar, example, other)]:
        raise AssertionError("\n".join(faults))


def _faults(grammar: Grammar[OrderT], example: str, other: str) -> Iterator[str]:
    def fault(text: str, reading: Reading[OrderT], wanted: object) -> str:
        outcome = f"is asked about: it {reading.doubt}" if reading.doubt else f"gives {reading.orders or 'nothing'}"
        return f"{text!r} {outcome}. Expected {wanted}."

    plainly = read(example, grammar)
    if plainly.doubt or not plainly.orders:
        yield fault(example, plainly, "an order")
        return
    shapes = data("shapes.toml")
    described = "; ".join(map(grammar.describe, plainly.orders))
    if (again := read(described, grammar)).doubt or again.orders != plainly.orders:
        yield f"Its description, {fault(described, again, plainly.orders)}"
    for shape in (*shapes["meant"], *shapes["not_meant"]):
        text = shape.format(o=example, O=example[0].upper() + example[1:], other=other)
        reading = read(read_bbcode(text), grammar)
        is_carried_out = not reading.doubt and reading.orders == plainly.orders
        if is_carried_out != (shape in shapes["meant"]):
            yield fault(text, reading, "a question or no order" if is_carried_out else plainly.orders)
