"""Every effect that a card can have, and the one list that orders them."""

from collections.abc import Callable

from threadmod.engine import Slot
from threadmod.errors import Problem
from threadmod.mafia.resolver import Action, Effect, NightRules
from threadmod.rulesets.cards import action_effects as acts
from threadmod.rulesets.cards import card_effects as cards
from threadmod.rulesets.cards import house_steps
from threadmod.rulesets.cards.catalogue import Card, shipped
from threadmod.rulesets.cards.resolution import HOUSE, CardResolution

Work = Callable[[CardResolution, Action, Slot], None]

_STOPPED_IN_PART = (cards.mixed_blessing, cards.recall)  # These look at the cards that stop them themselves.


def _aimed(work: Work, *, reports: bool = False) -> Effect:
    def apply(night: CardResolution, action: Action) -> None:
        for target in action.targets:
            if shield := work not in _STOPPED_IN_PART and night.dealer.stopped_by(target, action.ability.effects[0]):
                night.fail(action, "stopped", f"the target has {shield}")
                continue
            if not reports:  # Otherwise the finding has a line of its own.
                night.trace.append(f"{night.name(action.actor)} uses {action.ability.name} on {night.name(target)}.")
            work(night, action, target)

    return Effect(apply=apply, reports=reports)


def _each(*works: Work, reports: bool = False) -> dict[str, Effect]:
    """The catalogue knows an effect by the name of its function."""
    return {work.__name__: _aimed(work, reports=reports) for work in works}


def _house(step: Callable[[CardResolution], None]) -> dict[str, Effect]:
    return {f"{HOUSE} {step.__name__}": Effect(apply=lambda night, _: step(night), targets=0)}


_STEPS: list[dict[str, Effect]] = [
    {"hide": Effect(apply=acts.hide, targets=0)},
    _house(house_steps.aim_early),
    _each(acts.chi_block),
    _each(acts.delay),
    _each(acts.randomise, acts.redirect) | {"taunt": _aimed(acts.redirect)},
    _house(house_steps.aim_late),
    _each(acts.reflect),
    _house(house_steps.bounce),
    _each(acts.copycat),
    _house(house_steps.radiate),
    _each(acts.protect),
    dict.fromkeys(("poison", "infect"), _aimed(acts.afflict)),
    _house(house_steps.spread),
    _each(acts.cleanse),
    # The dice that break ties are named after a step's first effect, so that one must stay first.
    _each(cards.besmirch, cards.curse, cards.fruit, cards.gift, cards.grant, cards.loosen, cards.mixed_blessing)
    | _each(cards.mulligan, cards.nerf, cards.recall, cards.reveal, cards.sap, cards.share, cards.steal, cards.swap)
    | _each(cards.upgrade, acts.blackmail, acts.pardon, acts.vote_steal)
    | {"return": _aimed(cards.sell)},
    _house(house_steps.shatter),
    _house(house_steps.limit_kills),
    _each(acts.kill),
    _house(house_steps.reap),
    _each(cards.count, cards.patrol, cards.power_cop, cards.scan, cards.target_cop, cards.track, reports=True)
    | _each(acts.manual, acts.visit),
]
NIGHT_RULES = NightRules(
    effects={name: effect for step in _STEPS for name, effect in step.items()},
    priority=[tuple(step) for step in _STEPS],
    fixed_order=True,
)
ACTIONS = tuple(sorted(name for name in NIGHT_RULES.effects if not name.startswith(HOUSE)))


def check_card(card: Card) -> None:
    """A card from a game file must be made of effects that exist."""
    passive = {each["effect"] for each in shipped()["cards"].values() if each["type"] != "action" and "effect" in each}
    known = {"action": ACTIONS, "target": ("",)}.get(card.type, ("", *sorted(passive)))
    if card.effect not in known:
        choices = ", ".join(filter(None, known)) or "no effect"
        raise Problem(f"rules.cards.{card.name}: effect: a card of this type takes {choices}.")
    if unknown := [effect for effect in card.stops if effect not in ACTIONS]:
        raise Problem(f"rules.cards.{card.name}: stops: no action has the effect {unknown[0]!r}.")
    if card.effect in ("grant", "curse") and not card.gives:
        raise Problem(f'rules.cards.{card.name}: gives: say what it deals, as in [{{ rarity = "common" }}].')
