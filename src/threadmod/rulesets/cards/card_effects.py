"""Actions that move cards and xp, and those that look at them. Each is given the one player whom it has reached."""

from threadmod.engine import Slot
from threadmod.mafia.resolver import Action, Report
from threadmod.rulesets.cards.board import force
from threadmod.rulesets.cards.catalogue import RARITIES, Card, CardType
from threadmod.rulesets.cards.resolution import CardResolution
from threadmod.rulesets.cards.state import Copy, first_copy


def fruit(night: CardResolution, action: Action, target: Slot) -> None:
    night.dealer.holdings[target].fruit += 1
    night.dealer.tell(target, "fruit")


def steal(night: CardResolution, action: Action, target: Slot) -> None:
    if copy := _loose(night, action, target):
        night.dealer.award(action.actor, night.dealer.take(target, copy))


def gift(night: CardResolution, action: Action, target: Slot) -> None:
    if copy := _offered(night, action):
        night.dealer.award(target, night.dealer.take(action.actor, copy))


def swap(night: CardResolution, action: Action, target: Slot) -> None:
    dealer = night.dealer
    if target != action.actor and (mine := _offered(night, action)) and (theirs := _loose(night, action, target)):
        dealer.award(target, dealer.take(action.actor, mine))
        dealer.award(action.actor, dealer.take(target, theirs))


def reveal(night: CardResolution, action: Action, target: Slot) -> None:
    if copy := _loose(night, action, target):
        night.dealer.revealed.append((target, copy.card))


def share(night: CardResolution, action: Action, target: Slot) -> None:
    night.dealer.pass_xp(action.actor, target, night.deeds[action].use.amount or 0, action.ability.name)


def sap(night: CardResolution, action: Action, target: Slot) -> None:
    night.dealer.pass_xp(target, action.actor, night.dealer.holdings[target].xp, action.ability.name)


def grant(night: CardResolution, action: Action, target: Slot) -> None:
    for copy in _granted(night, action, target):
        night.dealer.award(target, copy)


def curse(night: CardResolution, action: Action, target: Slot) -> None:
    for copy in _granted(night, action, target):
        _inflict(night, target, copy)


def besmirch(night: CardResolution, action: Action, target: Slot) -> None:
    dealer, named = night.dealer, night.deeds[action].use.detail
    flaws = sorted({copy.card for copy in dealer.holdings[action.actor].copies() if dealer.card(copy).type == "flaw"})
    if not flaws:
        night.fail(action, "no card", "its user has no flaw card")
        return
    flaw = named if named in flaws else dealer.dice.of("besmirch", action.actor).pick(flaws)
    _inflict(night, target, dealer.mint(flaw))


def mixed_blessing(night: CardResolution, action: Action, target: Slot) -> None:
    """The Virtuous get the loose card without the flaw."""
    dealer = night.dealer
    if dealer.on_board(target, "flaw"):
        night.fail(action, "flawed", "the target has a flaw already")
        return
    is_spared = dealer.stopped_by(target, "mixed_blessing")

    def bless() -> None:
        rarities = [rarity for rarity in RARITIES for _ in dealer.catalogue.pool(rarity, "flaw")]
        rarity = dealer.dice.of("mixed blessing", target).pick(rarities or RARITIES)
        if not is_spared and (flaw := dealer.deal(target, rarity, "flaw")):
            rarity = dealer.card(flaw).rarity
            dealer.award(target, flaw)
            force(dealer, target, flaw)
        if copy := dealer.deal(target, rarity):
            dealer.award(target, copy)

    dealer.later.append(bless)


def upgrade(night: CardResolution, action: Action, target: Slot) -> None:
    """Every rarer card is as likely. A rare stays as it is."""
    dealer, catalogue = night.dealer, night.dealer.catalogue
    if copy := _loose(night, action, target):
        higher = [rarity for rarity in RARITIES[dealer.card(copy).value :] for _ in catalogue.pool(rarity)]
        if higher and (better := dealer.deal(target, dealer.dice.of("upgrade", target).pick(higher))):
            dealer.destroy(target, copy)
            dealer.award(target, better)


def mulligan(night: CardResolution, action: Action, target: Slot) -> None:
    dealer = night.dealer
    for copy in list(dealer.holdings[target].hand):
        dealer.destroy(target, copy)
        if fresh := dealer.deal(target, dealer.card(copy).rarity):
            dealer.award(target, fresh)


def loosen(night: CardResolution, action: Action, target: Slot) -> None:
    def clear_board() -> None:
        holding = night.dealer.holdings[target]
        for copy in [*holding.board, *holding.alibi]:
            night.dealer.loosen(target, copy)

    night.dealer.later.append(clear_board)


def sell(night: CardResolution, action: Action, target: Slot) -> None:
    """Return: one played copy is sold, and its owner gets the xp as the next phase opens."""
    dealer = night.dealer
    if copy := first_copy(dealer.holdings[target].board, night.deeds[action].use.detail):
        dealer.destroy(target, copy)
        dealer.later.append(lambda: dealer.earn(target, dealer.card(copy).value, f"selling {copy.card}"))
    else:
        night.fail(action, "no card", "that card is not on the target's board")


def recall(night: CardResolution, action: Action, target: Slot) -> None:
    dealer, name = night.dealer, night.deeds[action].use.detail
    if name and name not in dealer.game.recalled:
        dealer.game.recalled.append(name)
    for slot, holding in enumerate(dealer.holdings):
        copies = [copy for copy in holding.copies() if copy.card == name]
        if copies and not dealer.stopped_by(slot, "recall"):
            for copy in copies:
                dealer.destroy(slot, copy)
                dealer.earn(slot, dealer.card(copy).value, f"selling {name}")


def nerf(night: CardResolution, action: Action, target: Slot) -> None:
    name = night.deeds[action].use.detail
    if name in night.dealer.game.nerfed:
        night.fail(action, "nerfed", f"{name} has been nerfed already")
    elif name:
        night.dealer.game.nerfed.append(name)
        night.trace.append(f"{name} now costs 1 xp more.")


def scan(night: CardResolution, action: Action, target: Slot) -> None:
    _report(night, action, "scan", str(night.dealer.holdings[target].xp))


def count(night: CardResolution, action: Action, target: Slot) -> None:
    holding = night.dealer.holdings[target]
    _report(night, action, "count", f"{len(holding.board) + len(holding.alibi)} played, {len(holding.hand)} loose")


def target_cop(night: CardResolution, action: Action, target: Slot) -> None:
    cards = _seen(night, target, "target")
    _report(night, action, "target_cop", night.dealer.dice.of("cop", action.actor).pick(cards).name if cards else "")


def power_cop(night: CardResolution, action: Action, target: Slot) -> None:
    kinds: dict[str, CardType] = {"reflexive": "reflexive", "flaw": "flaw"}
    kind = kinds.get(night.deeds[action].use.detail, "action")
    _report(night, action, f"{kind}_cop", ", ".join(card.name for card in _seen(night, target, kind)))


def track(night: CardResolution, action: Action, target: Slot) -> None:
    seen = night.aimed_at(target)
    _report(night, action, "track", players=[] if seen and night.dealer.active(target, "silent") else seen)


def patrol(night: CardResolution, action: Action, target: Slot) -> None:
    others = [slot for slot in night.visitors(target) if slot != action.actor]
    _report(night, action, "watch", players=[slot for slot in others if not night.dealer.active(slot, "silent")])


def _report(
    night: CardResolution, action: Action, kind: str, finding: str = "", players: list[Slot] | None = None
) -> None:
    """It goes under the name that the action set out for, which hides any change of target."""
    about, seen = (action.submitted or action.targets)[0], tuple(players or ())
    night.reports.append(Report(to=action.actor, kind=kind, about=about, finding=finding, players=seen))
    night.trace.append(f"{night.describe(action)} finds {finding or night.name(*seen) or 'nothing'}.")


def _seen(night: CardResolution, target: Slot, kind: CardType) -> list[Card]:
    """Alibi: a cop is shown a dummy card in place of the real ones."""
    dummies = [card for card in night.alibis[target] if card.type == kind]
    if dummies and night.dealer.active(target, "alibi"):
        return dummies
    return [card for card in night.boards[target] if card.type == kind]


def _loose(night: CardResolution, action: Action, target: Slot) -> Copy | None:
    copy = night.dealer.random_loose(target, action.ability.name, action.actor)
    if copy is None:
        night.fail(action, "no card", "the target has no loose card")
    return copy


def _offered(night: CardResolution, action: Action) -> Copy | None:
    copy = first_copy(night.dealer.holdings[action.actor].hand, night.deeds[action].use.detail)
    if copy is None:
        night.fail(action, "no card", "its user no longer has the card")
    return copy


def _granted(night: CardResolution, action: Action, target: Slot) -> list[Copy]:
    use = night.deeds[action].use
    offers = night.catalogue[use.card].gives
    offer = night.dealer.dice.of("grant", action.actor).pick([o for o in offers if o.rarity == use.detail] or offers)
    return [copy for _ in range(offer.count) if (copy := night.dealer.deal(target, offer.rarity, offer.type))]


def _inflict(night: CardResolution, target: Slot, copy: Copy) -> None:
    night.dealer.award(target, copy)
    night.dealer.later.append(lambda: force(night.dealer, target, copy))
