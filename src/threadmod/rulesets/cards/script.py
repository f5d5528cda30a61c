"""Scripted card players, who buy, equip, act, thieve and trade in one untidy PM."""

from collections.abc import Iterator

from threadmod.engine import Act, Scene, Script, Slot, Writes
from threadmod.mafia import scripted_talk
from threadmod.rulesets.cards.aiming import NAMES_A_PLAYER, NAMES_TWO_PLAYERS
from threadmod.rulesets.cards.catalogue import TYPES, Card
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.rulings import CardPhase
from threadmod.rulesets.cards.state import TOWN

_TOWN_INSIGHT = 0.2  # How often the day's wagon is sure to be on the Mafia.
_BUYS = ("Buy a {pack}.", "I'll take a {pack}, please.", "One {pack} for me!", "[b]{pack}[/b].")
_PLAYS = ("Play {cards}.", "Equip {cards}.", "I'd like to play {cards}.", "Playing {cards}.")
_USES = ("{card} {whom}.", "Use {card} on {whom}.", "[b]{card} on {whom}[/b].", "{when} I'll {card} {whom}.")
_BONUSES = ("", " for the xp", " for an action slot", " for a target slot")


def acts(scene: Scene) -> Iterator[Act]:
    phase = scene.phase
    assert isinstance(phase, CardPhase)
    living = phase.state.living()
    for slot in living:
        player = _Player(scene, phase.dealer, slot)
        if phase.plan.kind == "Night":
            lines = player.night()
        elif phase.plan.kind == "Day":
            lines = player.act([phase.dealer.card(copy) for copy in player.holding.board], by_day=True)
        else:
            lines = ["Confirm!", *player.buy()]
        if lines:
            yield Writes(scene.name(slot), scene.rng.choice(" \n").join(lines))
    if phase.plan.kind == "Day":
        mafia = [slot for slot in living if phase.state.team(slot) != TOWN]
        yield from scripted_talk.play_day(scene, mafia if scene.rng.random() < _TOWN_INSIGHT else living)


class _Player:
    def __init__(self, scene: Scene, dealer: Dealer, slot: Slot) -> None:
        self.holding = dealer.holdings[slot]
        self._scene = scene
        self._rng = scene.rng
        self._dealer = dealer
        self._slot = slot
        self._is_mafia = dealer.game.team(slot) != TOWN
        self._loose = [dealer.card(copy) for copy in self.holding.hand]

    def night(self) -> list[str]:
        board, chosen = [self._dealer.card(copy) for copy in self.holding.board], []
        for kind in TYPES:
            cards = [card for card in self._loose if card.type == kind]
            has_room = self._dealer.free_slots(self._slot, kind) > 0
            if cards and self._rng.random() < (0.9 if has_room else 0.2):
                chosen.append(self._rng.choice(cards))
                self._loose.remove(chosen[-1])
                board = [card for card in board if has_room or card.type != kind] + chosen[-1:]
        names = [card.name + (self._rng.choice(_BONUSES) if card.type == "flaw" else "") for card in chosen]
        lines = [self._rng.choice(_PLAYS).format(cards=", ".join(names))] if names else []
        lines += self.act(board, by_day=False)
        if self._is_mafia and self._rng.random() < 0.7:
            lines.append(self._rng.choice(("Theft on {}.", "Theft: take Single Mark from {}.")).format(self._other()))
        if self._loose and self._rng.random() < 0.2:
            lines.append(f"Give {self._rng.choice(self._loose).name} to {self._other()}.")
        return lines + self.buy()

    def buy(self) -> list[str]:
        packs = [pack for pack in self._dealer.catalogue.packs.values() if pack.price <= self.holding.xp]
        return [self._rng.choice(_BUYS).format(pack=self._rng.choice(packs).name)] if packs else []

    def act(self, board: list[Card], *, by_day: bool) -> list[str]:
        actions = [card for card in board if card.type == "action"]
        carriers = [card for card in board if card.type == "target" and card.by_day == by_day]
        if not (actions and carriers):
            return []
        via = self._rng.choice(carriers)
        return [self._use(card, via) for card in actions[: via.actions]]

    def _use(self, card: Card, via: Card) -> str:
        if card.effect == "hide":
            return f"I'll {card.name}."
        whom = self._other(dead=via.among == "dead") if via.aim in NAMES_A_PLAYER else ""
        if self._is_mafia and not via.by_day and self._rng.random() < 0.7:
            return f"Subvert {card.name}{f' to kill {whom}' * bool(whom)}."
        if card.effect in NAMES_TWO_PLAYERS:
            whom += f" onto {self._other()}"
        detail = self._detail(card)
        if detail or not whom:
            return f"Use {card.name} {detail}{f' on {whom}' * bool(whom)}."
        return self._rng.choice(_USES).format(card=card.name, whom=whom, when="Today" if via.by_day else "Tonight")

    def _detail(self, card: Card) -> str:
        if card.effect in ("gift", "swap") and self._loose:
            return f"({self._rng.choice(self._loose).name})"
        if card.effect in ("return", "nerf", "recall"):
            return f"({self._rng.choice(self._dealer.options.card_catalogue.pool('common', 'action')).name})"
        return {"share": "1 xp", "power_cop": "(flaws)"}.get(card.effect, "")

    def _other(self, *, dead: bool = False) -> str:
        game = self._dealer.game
        others = [slot for slot in self._dealer.roster.slots if slot != self._slot]
        fitting = [slot for slot in others if game.seats[slot].alive != dead and slot not in game.partners(self._slot)]
        return scripted_talk.nickname(self._scene, self._rng.choice(fitting or others))


SCRIPT = Script(acts)
