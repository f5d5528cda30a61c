"""A whole turn, in the order of ruling 10: income, each lord's orders as posted, then the world."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from threadmod.engine import Choice, Slot
from threadmod.rulesets.hedge import estate, moves, orders
from threadmod.rulesets.hedge.accounts import gain, totals, yields
from threadmod.rulesets.hedge.assault import assault
from threadmod.rulesets.hedge.campaign import Campaign, Case, Refused
from threadmod.rulesets.hedge.downfall import eliminate_the_beaten, time_out
from threadmod.rulesets.hedge.founding import research
from threadmod.rulesets.hedge.orders import Order
from threadmod.rulesets.hedge.reading import describe
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Force, add
from threadmod.rulesets.hedge.troops import come_home, desert, recall
from threadmod.rulesets.hedge.wilds import STEPS

TIMES_OUT_AFTER = 2

_SIMPLE: dict[type, Callable[[Campaign, Slot, Any], object]] = {
    orders.Buy: estate.buy,
    orders.Give: estate.give,
    orders.Repay: estate.repay,
    orders.Build: estate.build,
    orders.Expand: estate.expand,
    orders.BuildFort: estate.build_fort,
    orders.Repair: estate.repair,
    orders.Dismantle: estate.dismantle,
    orders.Patrol: moves.patrol,
    orders.Garrison: moves.garrison,
    orders.Sally: moves.sally,
    orders.Withdraw: moves.withdraw,
}


class Refusal(NamedTuple):
    slot: Slot
    position: int  # In that lord's orders.
    why: str


@dataclass
class Resolution:
    """`posted` has the orders of each lord who took the turn, in order of play."""

    game: Campaign
    posted: Mapping[Slot, Sequence[Order]]
    refusals: list[Refusal] = field(default_factory=list)
    tallies: dict[Slot, list[dict[str, int]]] = field(default_factory=dict)  # Totals before and after the orders.
    _borders: dict[Slot, list[Square]] = field(default_factory=dict)
    _parties: dict[Square, set[Slot]] = field(default_factory=dict)  # Joint attacks.
    _giving_way: set[tuple[Slot, Square]] = field(default_factory=set)
    _finished: set[Slot] = field(default_factory=set)
    _rested: list[Force] = field(default_factory=list)
    _odd_sales: dict[Slot, str | None] = field(default_factory=dict)
    _done_early: set[tuple[Slot, int]] = field(default_factory=set)

    def run(self) -> "Resolution":
        game, realm = self.game, self.game.realm
        absent = [slot for slot in realm.living if slot not in self.posted]
        for slot in realm.living:
            self._begin(slot)
        if game.options.defences_first:
            self._take_posts()
        if not game.rehearsal:
            self._settle_meetings()
        for slot in (*self.posted, *absent):
            game.chapter = slot
            if slot in realm.living:
                self._take_turn(slot)
        if not game.rehearsal:
            self._end(absent)
        return self

    def _begin(self, slot: Slot) -> None:
        """Income, which waits for a lord who misses the turn, and leave to cross, which lasts into the next turn."""
        game, lord = self.game, self.game.realm.lords[slot]
        self._borders[slot] = game.realm.county(slot)
        add(lord.arrears, yields(game, slot))
        if slot not in self.posted:
            return
        game.chapter = slot
        game.tell("income", goods=game.words(gain(game, slot, lord.arrears, "income")), missed=lord.missed)
        lord.arrears = {}
        self.tallies[slot] = [totals(game, slot)]
        allowed = [o.player for o in self.posted[slot] if isinstance(o, orders.AllowPassage) and not o.condition]
        lord.passage |= {guest: game.turn + 1 for guest in game.realm.living if game.roster.name(guest) in allowed}

    def _take_posts(self) -> None:
        """Ruling 10: all that needs no marching is done before anyone marches, so posting first beats no defence.

        What cannot be done yet waits for its place in the lord's orders. It is tried again, as a gift may pay for it.
        """
        game, done = self.game, -1
        for slot in self.posted:
            recall(game, slot)
        while done < len(self._done_early):
            done = len(self._done_early)
            for slot, ordered in self.posted.items():
                game.chapter = slot
                for position, order in enumerate(ordered):
                    if (slot, position) not in self._done_early and _needs_no_marching(game, slot, order):
                        with suppress(Refused):
                            self._carry_out(slot, order, ordered[position + 1 :])
                            self._done_early.add((slot, position))

    def _settle_meetings(self) -> None:
        """Ruling 10: two lords on one square are the game master's business, unless they agree."""
        game = self.game
        marching: dict[Square, dict[Slot, bool]] = {}
        for slot, ordered in self.posted.items():
            for order in ordered:
                if isinstance(order, orders.March) and game.realm.owner(order.to) != slot:
                    marching.setdefault(order.to, {})[slot] = order.ally is not None
        for square, jointly in marching.items():
            besieging = {force.owner for force in game.realm.attackers(square)}
            if len(jointly) < 2 or besieging >= set(jointly):
                continue
            answer = "joint" if all(jointly.values()) else self._ask_about_meeting(square, list(jointly))
            if answer == "joint":
                self._parties[square] = set(jointly)
            elif answer != "in turn":
                self._giving_way |= {(slot, square) for slot in jointly if str(slot) != answer}

    def _ask_about_meeting(self, square: Square, slots: Sequence[Slot]) -> str:
        names = {slot: self.game.roster.name(slot) for slot in slots}
        choices = [
            *(Choice(str(slot), f"Only {name} marches") for slot, name in names.items()),
            Choice("joint", "They attack together, and the first of them keeps it"),
            Choice("in turn", "Each in order of posting, fighting whoever is there by then"),
        ]
        text = f"{' and '.join(names.values())} march on {square}, and have not all called it a joint attack."
        return self.game.decide(Case(f"meeting {square} {sorted(slots)}", text, choices))

    def _take_turn(self, slot: Slot) -> None:
        game, lord, ordered = self.game, self.game.realm.lords[slot], self.posted.get(slot, ())
        self._rested = []
        if slot not in self.posted:
            game.tell("missed", turns=lord.missed + 1)
        elif not game.options.defences_first:
            recall(game, slot)
        for position, order in enumerate(ordered):
            if (slot, position) in self._done_early:
                continue
            try:
                if not lord.fate and self._condition_holds(slot, order):
                    self._carry_out(slot, order, ordered[position + 1 :])
            except Refused as refused:
                self.refusals.append(Refusal(slot, position, str(refused)))
                game.tell("refused", order=describe(order), why=str(refused))
            if (square := _target(order)) and not any(_is_sure_to_attack(o, square) for o in ordered[position + 1 :]):
                self._assault_if_all_are_here(slot, square)
        for square in sorted({force.at for force in game.realm.forces_of(slot) if force.duty == "attacking"}):
            self._assault_if_all_are_here(slot, square)
        if unsold := self._odd_sales.get(slot):
            game.tell("unsold", goods=game.words({unsold: 1}))
        self._finished.add(slot)
        lord.missed = 0 if slot in self.posted else lord.missed + 1
        self.tallies.setdefault(slot, []).append(totals(game, slot))
        if not game.rehearsal and not lord.fate:
            desert(game, slot)
            research(game, slot)
            eliminate_the_beaten(game)

    def _condition_holds(self, slot: Slot, order: Order) -> bool:
        game, condition = self.game, order.condition
        if condition is None or game.rehearsal:
            return condition is None
        square, outcome = condition.square, condition.outcome
        if outcome in ("taken", "not_taken"):
            holds = (game.realm.owner(square) == slot) == (outcome == "taken")
        elif square not in game.chart or game.realm.tile(square).known != "all":
            raise Refused(f"it depends on {square}, which nobody has seen")
        else:
            holds = any(force.owner != slot for force in game.realm.defenders(square)) == (outcome == "occupied")
        if not holds:
            game.remarks.append(f"{game.roster.name(slot)}'s condition was not met: {describe(order)}.")
            game.tell("refused", order=describe(order), why="its condition was not met")
        return holds

    def _carry_out(self, slot: Slot, order: Order, later: Sequence[Order]) -> None:
        game, lord = self.game, self.game.realm.lords[slot]
        borders = game.realm.county(slot) if game.options.chained_marches else self._borders[slot]
        match order:
            case orders.March(to=square) if (slot, square) in self._giving_way:
                game.tell("gave way", square=square)
            case orders.March(to=square):
                moves.march(game, slot, order, borders, self._party(slot, square))
            case orders.Scout():
                second_run = bool(self._rested)
                runner = moves.scout(game, slot, order, borders, self._rested)
                self._rested = [runner] if lord.missed and not second_run else []
            case orders.ContinueSiege(at=square):
                moves.besieging(game, slot, square)
            case orders.Sell():
                odd = (order.count + bool(self._odd_sales.get(slot))) % 2
                if odd and not any(isinstance(other, orders.Sell) for other in later):
                    raise Refused("resources sell in pairs, and this leaves an odd one")
                self._odd_sales[slot] = estate.sell(game, slot, order, self._odd_sales.get(slot))
            case orders.AllowPassage(player=player):
                lord.passage[game.lord_called(player)] = game.turn + 1
                game.tell("passage", to=game.name(game.lord_called(player)))
            case _:
                _SIMPLE[type(order)](game, slot, order)

    def _party(self, slot: Slot, square: Square) -> set[Slot]:
        """The lords who are on this lord's side there."""
        agreed = self._parties.get(square, set())
        present = {force.owner for force in self.game.realm.attackers(square) if force.owner is not None}
        return (agreed if slot in agreed else {slot}) | (present if slot in present else set())

    def _assault_if_all_are_here(self, slot: Slot, square: Square) -> None:
        """A joint attack is made in the turn of the last lord to play."""
        game, party = self.game, self._party(slot, square)
        if game.rehearsal or not any(force.owner in party for force in game.realm.attackers(square)):
            return
        if all(ally == slot or ally in self._finished or ally not in game.realm.living for ally in party):
            assault(game, square)

    def _end(self, absent: Sequence[Slot]) -> None:
        game, realm = self.game, self.game.realm
        game.chapter = None
        # An ally who fell or never came must not leave the rest waiting.
        for square in sorted({f.at for f in realm.forces if f.duty == "attacking" and f.owner is not None}):
            assault(game, square)
        for step in STEPS:
            step(game)
            eliminate_the_beaten(game)
        come_home(game)
        for slot in absent:
            if slot in realm.living and (missed := realm.lords[slot].missed) >= TIMES_OUT_AFTER:
                text = f"{game.roster.name(slot)} has missed {missed} turns in a row."
                choices = [Choice("wait", "Give them another turn"), Choice("out", "Time them out")]
                if game.decide(Case(f"time-out {slot}", text, choices)) == "out":
                    time_out(game, slot)


def _needs_no_marching(game: Campaign, slot: Slot, order: Order) -> bool:
    """Armies sent into a besieged stronghold have to fight their way there."""
    at = order.at if isinstance(order, orders.Garrison) else None
    fights = at and game.realm.besieged(game.realm.lords[slot].seat if at == orders.CASTLE else at)
    return isinstance(order, orders.AtHome) and not order.condition and not fights


def _target(order: Order) -> Square | None:
    if isinstance(order, orders.March):
        return order.to
    return order.at if isinstance(order, orders.ContinueSiege) else None


def _is_sure_to_attack(order: Order, square: Square) -> bool:
    return _target(order) == square and order.condition is None
