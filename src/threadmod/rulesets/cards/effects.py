"""Every effect that a card can have, and the one list that orders them."""

from collections.abc import Callable
from typing import Any

from threadmod.engine import Slot
from threadmod.errors import Problem
from threadmod.mafia.resolver import Action, Effect, NightRules
from threadmod.rulesets.cards import action_effects as acts
from threadmod.rulesets.cards import card_effects as cards
from threadmod.rulesets.cards import house_steps
from threadmod.rulesets.cards.catalogue import Card
from threadmod.rulesets.cards.resolution import HOUSE, CardResolution

REFLEXIVES = (
    "alibi", "bloodthirsty", "bounty_hunter", "cautious", "cheapskate", "circumspect", "double_voter", "explosive",
    "healer", "radiant", "resurrection", "silent", "super_saint", "thrill_seeker",
)  # fmt: skip
FLAWS = (
    "basic", "blinkered", "dense", "fragile", "generous", "guilty_conscience", "insidious", "intermittent", "lover",
    "magnetic", "mercenary", "minimalist", "mole", "one_shot", "pariah", "sentimental", "simple", "unreliable",
)  # fmt: skip


def _aimed(
    work: Callable[[CardResolution, Action, Slot], None], *, reports: bool = False, whole: bool = True
) -> Effect:
    """With `whole`, a card of the target's that stops the effect stops all of it."""

    def apply(night: CardResolution, action: Action) -> None:
        for target in action.targets:
            if shield := whole and night.dealer.stopped_by(target, action.ability.effects[0]):
                night.fail(action, "stopped", f"the target has {shield}")
            else:
                if not reports:  # Otherwise the finding has a line of its own.
                    night.trace.append(
                        f"{night.name(action.actor)} uses {action.ability.name} on {night.name(target)}."
                    )
                work(night, action, target)

    return Effect(apply=apply, reports=reports)


def _house(step: Callable[[CardResolution], None]) -> dict[str, Effect]:
    def apply(night: Any, action: Action) -> None:
        step(night)

    return {f"{HOUSE} {step.__name__}": Effect(apply=apply, targets=0)}


_STEPS: list[dict[str, Effect]] = [
    {"hide": Effect(apply=acts.hide, targets=0)},
    _house(house_steps.aim_early),
    {"chi_block": _aimed(acts.chi_block)},
    {"delay": _aimed(acts.delay)},
    {"randomise": _aimed(acts.randomise), "redirect": _aimed(acts.redirect), "taunt": _aimed(acts.taunt)},
    _house(house_steps.aim_late),
    {"reflect": _aimed(acts.reflect)},
    _house(house_steps.bounce),
    {"copycat": _aimed(acts.copycat)},
    _house(house_steps.radiate),
    {"protect": _aimed(acts.protect)},
    {"poison": _aimed(acts.afflict), "infect": _aimed(acts.afflict)},
    _house(house_steps.spread),
    {"cleanse": _aimed(acts.cleanse)},
    {
        "besmirch": _aimed(cards.besmirch),
        "blackmail": _aimed(acts.blackmail),
        "curse": _aimed(cards.curse),
        "fruit": _aimed(cards.fruit),
        "gift": _aimed(cards.gift),
        "grant": _aimed(cards.grant),
        "loosen": _aimed(cards.loosen),
        "mixed_blessing": _aimed(cards.mixed_blessing, whole=False),
        "mulligan": _aimed(cards.mulligan),
        "nerf": _aimed(cards.nerf),
        "pardon": _aimed(acts.pardon),
        "recall": _aimed(cards.recall, whole=False),
        "return": _aimed(cards.sell),
        "reveal": _aimed(cards.reveal),
        "sap": _aimed(cards.sap),
        "share": _aimed(cards.share),
        "steal": _aimed(cards.steal),
        "swap": _aimed(cards.swap),
        "upgrade": _aimed(cards.upgrade),
        "vote_steal": _aimed(acts.vote_steal),
    },
    _house(house_steps.shatter),
    _house(house_steps.limit_kills),
    {"kill": _aimed(acts.kill)},
    _house(house_steps.reap),
    {
        "count": _aimed(cards.count, reports=True),
        "manual": _aimed(acts.manual),
        "patrol": _aimed(cards.patrol, reports=True),
        "power_cop": _aimed(cards.power_cop, reports=True),
        "scan": _aimed(cards.scan, reports=True),
        "target_cop": _aimed(cards.target_cop, reports=True),
        "track": _aimed(cards.track, reports=True),
        "visit": _aimed(acts.visit),
    },
]
NIGHT_RULES = NightRules(
    effects={name: effect for step in _STEPS for name, effect in step.items()},
    priority=[tuple(step) for step in _STEPS],
    fixed_order=True,
)
ACTIONS = tuple(sorted(name for name in NIGHT_RULES.effects if not name.startswith(HOUSE)))


def check_card(card: Card) -> None:
    """A card from a game file must be made of effects that exist."""
    known = {"action": ACTIONS, "target": ("",)}.get(card.type, ("", *REFLEXIVES, *FLAWS))
    if card.effect not in known:
        choices = ", ".join(filter(None, known)) or "no effect"
        raise Problem(f"rules.cards.{card.name}: effect: a card of this type takes {choices}.")
    if unknown := [effect for effect in card.stops if effect not in ACTIONS]:
        raise Problem(f"rules.cards.{card.name}: stops: no action has the effect {unknown[0]!r}.")
    if card.effect in ("grant", "curse") and not card.gives:
        raise Problem(f'rules.cards.{card.name}: gives: say what it deals, as in [{{ rarity = "common" }}].')
