"""Actions that work on other actions, on lives and on votes. Each is given the one player whom it has reached."""

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.mafia.resolver import Action
from threadmod.rulesets.cards.aiming import NAMES_TWO_PLAYERS
from threadmod.rulesets.cards.deaths import reward_healer
from threadmod.rulesets.cards.orders import Use
from threadmod.rulesets.cards.resolution import CardResolution, Deed
from threadmod.rulesets.cards.state import Ailment, Delayed
from threadmod.rulesets.cards.upkeep import vote_weight


def visit(night: CardResolution, action: Action, target: Slot) -> None:
    """Nothing but the visit."""


def manual(night: CardResolution, action: Action, target: Slot) -> None:
    text = f"{night.describe(action)} is yours to resolve. Make any rulings, then type what its user is told."
    if answer := night.ask(f"manual {action.actor} {night.deeds[action].sent} {target}", text, in_words=True):
        night.dealer.tell(action.actor, "text", answer)


def hide(night: CardResolution, action: Action) -> None:
    night.dealer.holdings[action.actor].hidden = True
    night.away[action.actor] = "is hiding"
    night.trace.append(f"{night.name(action.actor)} hides.")


def chi_block(night: CardResolution, action: Action, target: Slot) -> None:
    night.dealer.chi_blocked.add(target)


def delay(night: CardResolution, action: Action, target: Slot) -> None:
    """The action keeps its target, and is added to those of the next cycle."""
    until = replace(night.plan, number=(night.plan.number or 0) + 1).name
    for other in night.unresolved(target):
        deed = night.deeds[other]
        use = deed.use if deed.waiting else replace(deed.use, target=other.targets[0])
        night.dealer.game.delayed.append(Delayed(until, target, use, aimed=not deed.waiting))
        night.fail(other, "delayed", f"it was put off until {until}")
        other.targets = []


def randomise(night: CardResolution, action: Action, target: Slot) -> None:
    for other in night.unresolved(target):
        pool = night.dealer.living(besides=target) or [target]
        night.steer(other, night.dealer.dice.of("randomise", target).pick(pool), action.actor)


def redirect(night: CardResolution, action: Action, target: Slot) -> None:
    """Taunt names no second player, and so draws the actions to its user."""
    onto = night.deeds[action].use.second
    for other in night.unresolved(target):
        night.steer(other, action.actor if onto is None else onto, action.actor)


def reflect(night: CardResolution, action: Action, target: Slot) -> None:
    night.mirrors.setdefault(target, action.actor)


def copycat(night: CardResolution, action: Action, target: Slot) -> None:
    """Each action on the first player's board that takes one target is used on the second player."""
    deed = night.deeds[action]
    for card in night.boards[target]:
        if card.type == "action" and card.effect not in (*NAMES_TWO_PLAYERS, "hide") and deed.use.second is not None:
            night.copy(action.actor, Deed(Use(card.name), deed.sent, echo=deed.echo), deed.use.second)


def protect(night: CardResolution, action: Action, target: Slot) -> None:
    night.toll.protectors.setdefault(target, []).append(action.actor)


def kill(night: CardResolution, action: Action, target: Slot) -> None:
    needed = {action.actor, *night.deeds[action].movers}
    if not night.toll.kill(target, action.actor, f"{night.name(action.actor)}'s {action.ability.name}", needed):
        night.fail(action, "protected", "the target was protected")


def afflict(night: CardResolution, action: Action, target: Slot) -> None:
    sicken(night, target, action.ability.effects[0], action.actor)


def sicken(night: CardResolution, target: Slot, effect: str, by: Slot) -> None:
    """Given in cycle n, it kills at the end of Night n + 1. A second dose does not reset the clock."""
    if target in night.dealer.living():
        night.dealer.holdings[target].ailments.setdefault(effect, Ailment((night.plan.number or 0) + 1, by))


def cleanse(night: CardResolution, action: Action, target: Slot) -> None:
    dealer = night.dealer
    if dealer.holdings[target].ailments:
        dealer.holdings[target].ailments.clear()
        night.trace.append(f"{night.name(target)} is cured.")
        reward_healer(dealer, action.actor, target)
    elif flaws := dealer.on_board(target, "flaw"):
        dealer.destroy(target, dealer.dice.of("cleanse", target).pick(flaws))


def blackmail(night: CardResolution, action: Action, target: Slot) -> None:
    night.dealer.holdings[target].blackmailed = True


def vote_steal(night: CardResolution, action: Action, target: Slot) -> None:
    if not vote_weight(night.dealer, target) or target not in night.dealer.living():
        night.fail(action, "no vote", "the target has no vote")
        return
    night.dealer.holdings[target].votes_moved -= 1
    night.dealer.holdings[action.actor].votes_moved += 1


def pardon(night: CardResolution, action: Action, target: Slot) -> None:
    night.dealer.holdings[target].pardoned = True
