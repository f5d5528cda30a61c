"""The steps of a resolution that nobody orders: late targets, reflections, Radiant, contagion, limits and deaths."""

from dataclasses import replace

from threadmod.engine import Slot
from threadmod.mafia.resolver import Action
from threadmod.rulesets.cards.action_effects import sicken
from threadmod.rulesets.cards.orders import Use
from threadmod.rulesets.cards.resolution import STEERING, CardResolution, Deed
from threadmod.rulesets.cards.state import TOWN


def aim_early(night: CardResolution) -> None:
    """Actions that change targets cannot wait for the final ones, so they go by the targets as ordered."""
    early = ("chi_block", "delay", *STEERING)
    _aim(night, [action for action in night.unresolved() if action.ability.effects[0] in early])


def aim_late(night: CardResolution) -> None:
    _aim(night, night.unresolved())


def _aim(night: CardResolution, actions: list[Action]) -> None:
    """Target cards that work from what other players do. All are worked out before any counts as a visit."""
    found = {action: _found(night, action) for action in actions if night.deeds[action].waiting}
    for action, targets in found.items():
        deed = night.deeds[action]
        if not targets:
            night.fail(action, "no target", "its target card found nobody")
            continue
        night.forget(action)
        for target in targets:
            night.enter(action.actor, replace(deed, waiting=False, movers=set()), target)
        night.blinker(action.actor)


def _found(night: CardResolution, action: Action) -> list[Slot]:
    use = night.deeds[action].use
    named = action.actor if use.target is None else use.target
    if night.catalogue[use.via].aim != "their target":
        return [slot for slot in night.visitors(named) if slot != action.actor]
    targets = night.aimed_at(named)
    return [night.dealer.dice.of("aim", action.actor).pick(targets)] if targets else []


def bounce(night: CardResolution) -> None:
    for action in night.unresolved():
        night.bounce(action)


def radiate(night: CardResolution) -> None:
    """Radiant: each action that reaches them is copied onto any living player, and the copy is not copied again."""
    dealer = night.dealer
    for action in [each for each in night.batch if each.targets and not each.failed]:
        deed, target = night.deeds[action], action.targets[0]
        if target in night.away or deed.use.decoy:
            continue
        for _ in dealer.active(target, "radiant"):
            if not dealer.stopped_by(action.actor, "copycat"):
                onto = dealer.dice.of("radiant", target).pick(dealer.living())
                night.trace.append(f"{night.describe(action)} is copied onto {night.name(onto)}.")
                night.copy(action.actor, Deed(deed.use, -deed.sent, echo=True), onto)


def spread(night: CardResolution) -> None:
    """Infection spreads from the phase after it was given, with one roll for each player targeted."""
    dealer = night.dealer
    visits = {(action.actor, target) for action in night.batch if action.failed != "away" for target in action.targets}
    for carrier, target in sorted(visits):
        is_exposed = carrier in night.contagious and target != carrier and target not in night.away
        if not (is_exposed and "infect" in dealer.holdings[carrier].ailments):
            continue
        if dealer.even_chance("infection", carrier, target) and not dealer.stopped_by(target, "infect"):
            night.trace.append(f"{night.name(carrier)} infects {night.name(target)}.")
            sicken(night, target, "infect", carrier)


def shatter(night: CardResolution) -> None:
    """Fragile: a rare action that reaches them is also a kill by its user."""
    for action in [each for each in night.batch if each.targets and each.ability.effects != ("kill",)]:
        deed, target = night.deeds[action], action.targets[0]
        is_rare = not deed.use.decoy and night.catalogue[deed.use.card].rarity == "rare"
        if is_rare and target not in night.away and night.dealer.played(target, "fragile"):
            night.trace.append(f"{night.describe(action)} is also a kill, since {night.name(target)} is Fragile.")
            night.enter(action.actor, replace(deed, use=Use("Kill", target, via=deed.use.via)), target)


def limit_kills(night: CardResolution) -> None:
    """A Mafia team has one Subvert a night and one kill a cycle: the one it names, or else the first sent."""
    game, deeds = night.dealer.game, night.deeds
    kills: dict[str, list[Action]] = {}
    for action in night.unresolved():
        if action.ability.effects == ("kill",) and game.team(action.actor) != TOWN:
            kills.setdefault(game.team(action.actor), []).append(action)
    for team, actions in kills.items():
        actions.sort(key=lambda action: (action.actor != night.chosen_killers.get(team), abs(deeds[action].sent)))
        subverter = next((action.actor for action in actions if deeds[action].use.subvert), None)
        limited = []
        for action in actions:
            use = deeds[action].use
            if deeds[action].echo:
                night.fail(action, "limit", "a Mafia kill cannot be copied")
            elif use.subvert and action.actor != subverter:
                night.fail(action, "limit", "a partner has subverted the rules tonight")
            elif not (use.via and night.catalogue[use.via].beyond_limit):
                limited.append(action)
        _allow_one(night, team, limited)


def _allow_one(night: CardResolution, team: str, kills: list[Action]) -> None:
    """A kill that is then stopped has still used the limit."""
    allowed = None
    if kills and team not in night.dealer.game.has_killed:
        night.dealer.game.has_killed.append(team)
        first_order = [action for action in kills if night.deeds[action].sent == night.deeds[kills[0]].sent]
        allowed = night.dealer.dice.of("kill limit", team).pick(first_order)
    for action in kills:
        if action is not allowed:
            night.fail(action, "limit", "the team has had its kill for this cycle")


def reap(night: CardResolution) -> None:
    if night.plan.kind == "Night":
        night.toll.sicken(night.plan.number or 0)
    night.dead = night.toll.settle()
