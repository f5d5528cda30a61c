"""Turning legal orders into actions for the shared resolver: costs, the flaws that spoil them, and targets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from threadmod.engine import Phase, Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.loops import first_knot
from threadmod.mafia.resolver import Action, NightPlayer, NightRules, Resolution
from threadmod.rulesets.cards.aiming import NAMES_A_PLAYER
from threadmod.rulesets.cards.catalogue import Card
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.deaths import Deaths
from threadmod.rulesets.cards.orders import Use
from threadmod.rulesets.cards.state import first_copy

HOUSE = "house"  # Begins the name of a step that the rules take by themselves, such as applying the kill limit.
STEERING = ("randomise", "redirect", "taunt")
_LASTING = ("delay", *STEERING)  # By day these also meet what is done later.
_ORDER_IS_MOOT = ("hide", "chi_block", "reflect", "protect", "poison", "kill", "track")  # One of each such step.


@dataclass
class Deed:
    """What an action has in a game of cards that it has in no other."""

    use: Use
    sent: int  # Its order's place among the phase's. The actions of one order share it.
    waiting: bool = False  # Its targets depend on other actions, and are not known yet.
    echo: bool = False  # Radiant's copy.
    reflected: bool = False
    movers: set[Slot] = field(default_factory=set)  # Those who changed its target.


class CardResolution(Resolution):
    """One phase's actions. A night calls `perform` once, and a day once for each PM."""

    def __init__(self, phase: Phase[Any, Any], dealer: Dealer, rules: NightRules) -> None:
        super().__init__({slot: NightPlayer(name=dealer.name(slot)) for slot in dealer.roster.slots}, rules)
        self.reports, self.trace = dealer.reports, dealer.trace
        self.dealer = dealer
        self.plan, self.ask = phase.plan, phase.ask
        self.catalogue = dealer.options.card_catalogue
        self.toll = Deaths(dealer)
        self.dead: list[Slot] = []  # Whom the last `perform` killed.
        self.deeds: dict[Action, Deed] = {}
        self.batch: list[Action] = []  # Those of the last `perform`.
        self.mirrors: dict[Slot, Slot] = {}  # Who is reflected, and by whom.
        self.chosen_killers: dict[str, Slot] = {}  # Whose kill each team has said is the one that counts.
        self.contagious = {slot for slot in dealer.living() if "infect" in dealer.holdings[slot].ailments}
        self.boards: list[list[Card]] = []  # Each player's, as they stood after Theft.
        self.alibis: list[list[Card]] = []
        self._sent = count(1)

    def perform(self, uses: Sequence[tuple[Slot, Use]], *, ruled: Iterable[tuple[Slot, Use]] = ()) -> None:
        """`uses` are in the order sent. The moderator's `ruled` ones cost nothing and need no cards."""
        dealer, self.batch = self.dealer, []
        self.away = {slot: "is hiding" for slot in dealer.living() if dealer.holdings[slot].hidden}
        self.boards = [[*map(dealer.card, holding.board)] for holding in dealer.holdings]
        self.alibis = [[*map(dealer.card, holding.alibi)] for holding in dealer.holdings]
        self.pending += [each for each in self.deeds if each.ability.effects[0] in _LASTING and not each.failed]
        self._resume_delayed()
        for actor, use in ruled:
            self.enter(actor, Deed(use, next(self._sent)), use.target)
        for actor, together in self._grouped(uses):
            self._launch(actor, together)
        for slot in dealer.living():
            self.blinker(slot)
        for step in self.rules.priority:
            if step[0].startswith(HOUSE):
                self.add(Order(0, Ability(name=step[0], effects=tuple(step))), reflex=True)
        self._break_ties()
        self.run([])

    # What effects call.

    def enter(self, actor: Slot, deed: Deed, target: Slot | None) -> Action:
        use = deed.use
        effect = "visit" if use.decoy else "kill" if use.subvert else self.catalogue[use.card].effect
        name = "decoy" if use.decoy else f"subverted {use.card}".strip() if use.subvert else use.card
        action = self.add(Order(actor, Ability(name=name, effects=(effect,)), () if target is None else (target,)))
        self.deeds[action] = deed
        self.batch.append(action)
        return action

    def copy(self, actor: Slot, deed: Deed, target: Slot) -> Action:
        """An action that arises in mid-phase. It meets any Reflect that has gone before it."""
        action = self.enter(actor, deed, target)
        self.bounce(action)
        return action

    def unresolved(self, actor: Slot | None = None) -> list[Action]:
        """The aimed actions still to come, of one player or of all."""
        aimed = (each for each in self.pending if each in self.batch and (each.targets or self.deeds[each].waiting))
        return [action for action in aimed if actor in (None, action.actor)]

    def steer(self, action: Action, target: Slot, mover: Slot) -> None:
        """An order that reached many players lands only once on each."""
        deed = self.deeds[action]
        self.move(action, [target])
        deed.waiting = False
        deed.movers.add(mover)
        twins = (each for each in self.unresolved(action.actor) if self.deeds[each].sent == deed.sent)
        if any(each is not action and (each.ability, each.targets) == (action.ability, [target]) for each in twins):
            self.forget(action)

    def bounce(self, action: Action) -> None:
        """Reflect turns an action back on whoever used it, and it does not bounce again."""
        deed = self.deeds[action]
        mirror = self.mirrors.get(action.targets[0]) if action.targets else None
        if mirror is None or deed.reflected or action.ability.effects == ("reflect",) or action.targets[0] in self.away:
            return
        deed.reflected = True
        if not self.dealer.active(action.actor, "cautious"):
            self.steer(action, action.actor, mirror)

    def forget(self, action: Action) -> None:
        """It does not happen in this phase, so nobody sees it."""
        self.pending.remove(action)
        self.batch.remove(action)
        del self.deeds[action]

    def aimed_at(self, actor: Slot) -> list[Slot]:
        return sorted({target for action in self.deeds if action.actor == actor for target in action.targets})

    def visitors(self, slot: Slot) -> list[Slot]:
        return sorted({action.actor for action in self.deeds if slot in action.targets})

    def _tell_of_failure(self, action: Action, because: str) -> None:
        """Only the Circumspect learn why."""
        about = next(iter(action.submitted), None)
        if self.deeds[action].echo:
            return
        if self.dealer.active(action.actor, "circumspect"):
            self.dealer.tell(action.actor, "failed", f"{action.ability.name} failed: {because}", about)
        elif self.rules.effects[action.ability.effects[0]].reports:
            self.dealer.tell(action.actor, "no result", action.ability.name, about)

    # From an order to its actions.

    def _resume_delayed(self) -> None:
        game = self.dealer.game
        for due in [each for each in game.delayed if each.until == self.plan.name]:
            game.delayed.remove(due)
            deed = Deed(due.use, next(self._sent), waiting=not due.aimed)
            self.enter(due.actor, deed, due.use.target if due.aimed else None)

    def _grouped(self, uses: Sequence[tuple[Slot, Use]]) -> list[tuple[Slot, list[Use]]]:
        """One action that its target card sends to several players is paid for, and fails, as one."""
        groups: dict[object, tuple[Slot, list[Use]]] = {}
        for place, (actor, use) in enumerate(uses):
            spreads = use.via and not use.decoy and self.catalogue[use.via].actions < self.catalogue[use.via].players
            groups.setdefault((actor, use.card, use.via) if spreads else place, (actor, []))[1].append(use)
        return list(groups.values())

    def _launch(self, actor: Slot, uses: list[Use]) -> None:
        dealer, sent, first = self.dealer, next(self._sent), uses[0]
        via = self.catalogue[first.via] if first.via else None
        waits = via is not None and via.aim in (*NAMES_A_PLAYER[1:], "my visitors")
        why = self._hindrance(actor, first)
        actions = [
            self.enter(actor, Deed(use, sent, waiting=waits), target)
            for use in uses
            for target in ([None] if via is None or waits or why else self._targets(actor, use, via))
        ]
        if why:
            self.fail(actions[0], "unused", why)
            self.pending = [action for action in self.pending if action not in actions]
        elif via and not first.decoy and dealer.played(actor, "magnetic") and dealer.even_chance("magnetic", actor):
            for action in actions:
                self.steer(action, actor, actor)

    def _hindrance(self, actor: Slot, use: Use) -> str:
        """Pays for the action, and says why it does not happen, if it does not."""
        dealer = self.dealer
        if any(name and all(card.name != name for card in self.boards[actor]) for name in (use.card, use.via)):
            return "a card that it needed was no longer on the board"
        if use.decoy:
            return ""
        cost = self.catalogue[use.card].cost + (use.card in dealer.game.nerfed) + len(dealer.played(actor, "mercenary"))
        if cost and not dealer.active(actor, "cheapskate") and not dealer.spend(actor, cost, use.card):
            return f"it costs {cost} xp"
        if dealer.played(actor, "one_shot") and (copy := first_copy(dealer.holdings[actor].board, use.card)):
            dealer.destroy(actor, copy, "used up: One-Shot")
        fizzles = dealer.played(actor, "unreliable") and dealer.even_chance("unreliable", actor, use.card)
        return "its user is Unreliable" if fizzles else ""

    def _targets(self, actor: Slot, use: Use, via: Card) -> list[Slot | None]:
        if via.aim in ("named", "self"):
            return [actor if via.aim == "self" else use.target]
        living = self.dealer.living()
        others = (slot for slot in self.players if slot != actor)
        pool: list[Slot | None] = [s for s in others if via.among in ("anyone", "living" if s in living else "dead")]
        return [self.dealer.dice.of("aim", actor).pick(pool)] if via.aim == "random" and pool else pool

    def blinker(self, actor: Slot) -> None:
        """Blinkered: of the players that their cards would reach, they reach one."""
        aimed = [action for action in self.unresolved(actor) if action.targets]
        if aimed and self.dealer.played(actor, "blinkered"):
            kept = self.dealer.dice.of("blinkered", actor).pick(sorted({action.targets[0] for action in aimed}))
            for action in aimed:
                if action.targets != [kept]:
                    self.forget(action)

    def _break_ties(self) -> None:
        """Ties within a step go in random order, and a loop goes to the moderator."""
        ordered: list[Action] = []
        for step in self.rules.priority:
            tied = [action for action in self.pending if action.ability.effects[0] in step]
            if len(tied) > 1 and set(step).isdisjoint(_ORDER_IS_MOOT):
                tied = self.dealer.dice.of("ties", step[0]).shuffled(tied)
            ordered += self._untangled(tied) if step[0] in _LASTING else tied
        self.pending = ordered

    def _untangled(self, tied: list[Action]) -> list[Action]:
        left = [action for action in tied if action in self.batch]
        while left:
            knot = first_knot(left, lambda other: [each for each in left if other.actor in each.targets])
            left[:] = [action for action in left if action not in knot]
            if len({action.actor for action in knot}) > 1:
                labels = sorted(map(self.describe, knot))
                name = f"loop {sorted((each.actor, each.ability.name) for each in knot)}"
                first = self.ask(name, f"These form a loop: {'; '.join(labels)}. Which goes first?", labels)
                tied = [*(each for each in tied if self.describe(each) == first), *tied]
        return list(dict.fromkeys(tied))
