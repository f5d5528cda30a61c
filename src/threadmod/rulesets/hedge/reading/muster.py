"""Checks that need the whole post: who "the rest" are, and whether the lord's own sheet has armies enough."""

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.context import THE_REST, Context, Entry, quoted, squares_of
from threadmod.rulesets.hedge.reading.records import Doubt

Verdict = tuple[list[Entry], str]  # The entries in doubt, and why.


def review(context: Context, armies: int | None, claimed: int | None) -> list[Doubt]:
    """Takes the doubtful entries out of the context."""
    doubts = list(_only_on_the_sheet(context))
    counted = _the_rest(context, armies, claimed)
    for checks in (_repeats(context), _set_apart(context), _overlaps(context), _unmanned(context), counted):
        doubts += _strike(context, list(checks))
    if armies is None and claimed is not None:  # Otherwise the rules judge it, from the true accounts.
        doubts += _strike(context, list(_overspent(context, claimed)))
    return doubts


def _strike(context: Context, verdicts: list[Verdict]) -> list[Doubt]:
    struck = {id(entry) for entries, _ in verdicts for entry in entries}
    context.entries = [entry for entry in context.entries if id(entry) not in struck]
    return [Doubt(quoted(entries), why) for entries, why in verdicts if why]


def _repeats(context: Context) -> Iterator[Verdict]:
    """Players often tell an order as story and then again as a list. The same words twice are two orders."""
    orders = [entry.order for entry in context.entries]
    for index, entry in enumerate(context.entries):
        again = [later for later in context.entries[index + 1 :] if later.order == entry.order]
        if again and again[0].words != entry.words:
            restated = entry.in_story or squares_of(entry.order)
            yield [entry], "" if restated else "Is that ordered twice, or only said twice?"
        elif entry.in_story and not squares_of(entry.order) and orders.count(entry.order) == 1:
            yield [entry], "Is that an order, or only story?"


def _set_apart(context: Context) -> Iterator[Verdict]:
    """A spoiler's title is not part of the text, and beside orders in the open it may well be "Plans"."""
    hidden = [entry for entry in context.entries if entry.in_spoiler]
    if hidden and any(not entry.in_spoiler and not entry.in_story for entry in context.entries):
        yield hidden, "Is what the spoiler holds ordered too, or only noted?"


def _overlaps(context: Context) -> Iterator[Verdict]:
    """Two marches on one square, or a run within another, are more often one order told twice than two."""
    plain = [entry for entry in context.entries if not entry.order.condition]
    for one, other in combinations(plain, 2):
        here, there = set(squares_of(one.order)), set(squares_of(other.order))
        alike = isinstance(one.order, o.March | o.Scout) and type(one.order) is type(other.order)
        if alike and (here <= there or there <= here) and "more" not in other.words and one.words != other.words:
            yield [one, other], "Are those two orders, or one told twice?"


def _only_on_the_sheet(context: Context) -> Iterator[Doubt]:
    ordered = [entry.order for entry in context.entries]
    for verb, line in context.noted.items():
        dealings = {"sell": o.Sell, "repay": o.Repay, "give": o.Give, "repair": o.Repair}
        kinds = dealings.get(verb, (o.Buy, o.Build, o.BuildFort, o.Expand))
        if not any(isinstance(order, kinds) for order in ordered):
            yield Doubt(line, "Only the sheet mentions that: is it an order for this turn?")


def _unmanned(context: Context) -> Iterator[Verdict]:
    for entry in context.entries:
        if isinstance(entry.order, o.BuildFort) and not entry.order.armies:
            yield [entry], f"How many armies man the fort at {entry.order.at}?"


def _the_rest(context: Context, armies: int | None, claimed: int | None) -> Iterator[Verdict]:
    open_ended = [entry for entry in context.entries if getattr(entry.order, "armies", 0) == THE_REST]
    open_ended = [entry for entry in open_ended if not isinstance(entry.order, o.Garrison)]
    if not open_ended:
        return
    orders = [entry.order for entry in context.entries]
    changes = [change for order in orders if (change := _change(order))]
    garrisons = sum(order.armies for order in orders if isinstance(order, o.BuildFort))
    # A sheet may have been totted up before or after this turn's purchases and garrisons.
    total = armies if armies is not None else None if changes or garrisons else claimed
    entry, left = open_ended[0], 0
    scouts_known = context.double_runs or not context.may_run_twice or _runs(orders) < 2
    if total is not None and context.at_home is not None and scouts_known and not any(x.condition for x in orders):
        left = total + sum(changes) - garrisons - context.at_home - _in_the_field(context)
    if len(open_ended) > 1 or left < 1:
        yield open_ended, "How many armies is that?"
    else:
        entry.order = replace(entry.order, armies=left)


def _overspent(context: Context, claimed: int) -> Iterator[Verdict]:
    gained = sum(max(_change(entry.order), 0) for entry in context.entries)
    used = _in_the_field(context)
    if used > claimed + gained:
        sent = [entry for entry in context.entries if isinstance(entry.order, o.March | o.Scout | o.Patrol | o.Sally)]
        yield sent, f"The orders use {used} armies but the sheet shows {claimed}: which shrinks or is dropped?"


def _change(order: o.Order) -> int:
    """What an order adds to the armies that are free to be sent."""
    if isinstance(order, o.Buy | o.Sell | o.Give) and order.resource == "armies":
        return order.count if isinstance(order, o.Buy) else -order.count
    return -order.armies if isinstance(order, o.Garrison) else 0


def _in_the_field(context: Context) -> int:
    """Conditional orders are left out, since they may be alternatives."""
    orders = [entry.order for entry in context.entries if not entry.order.condition]
    runs = _runs(orders)
    sent = [order.armies for order in orders if isinstance(order, o.March)]
    sent += [order.armies for order in orders if isinstance(order, o.Patrol) and not order.fort]
    sent += [order.armies for order in orders if isinstance(order, o.Sally) and order.at == o.CASTLE]
    scouts = (runs + 1) // 2 if context.double_runs or context.may_run_twice else runs
    return sum(max(armies, 0) for armies in sent) + scouts


def _runs(orders: list[o.Order]) -> int:
    return sum(isinstance(order, o.Scout) for order in orders)
