"""Clauses that build, buy, sell, give, mend or pull down."""

import re
from typing import cast

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.clauses import FACTS, Clause, Unclear
from threadmod.rulesets.hedge.reading.context import Context
from threadmod.rulesets.hedge.reading.moves import head_count
from threadmod.rulesets.hedge.reading.tokens import Token, at

EQUIPMENT = ("bows", "siege_weapon", "boat", "ship")
RESOURCES = ("wood", "stone", "armies")
MATERIALS = ("wood", "stone", "gold")
FORT_MATERIALS = 5
PRICE = 2  # Gold for one resource, and resources for one gold.

_CROSSING = re.compile("pass|cross|through|open|way", re.IGNORECASE)
_DESTROYS = {"burn": ("forest", "village"), "fill": ("mine",), "flood": ("quarry",), "wall": ("lair",)}
_SITES = ("castle", "fort", "mine", "quarry", "forest", "village", "lair")


def _count(token: Token) -> int:
    if not token.count:
        raise Unclear(f"How many: {token.text}?")
    return token.count


def acquire(clause: Clause, context: Context) -> list[o.Order]:
    """Building, buying and expanding are told apart by what is got, since players use the verbs freely."""
    only_a_fort_fits = clause.verb == "build" and clause.has("square") and not clause.has(*EQUIPMENT, "feature")
    if (
        clause.has("fort")
        or (only_a_fort_fits and context.nearby.has("fort"))
        or clause.head.text.lower().startswith("fortif")
    ):
        return [_fort(clause, context)]
    if len(clause.find("feature")) > 1 and any(clause.lead(token).means("for") for token in clause.find("feature")):
        raise Unclear("Features cannot be exchanged: which is to be built?")
    if not clause.has(*FACTS):  # "I can afford a Moat, so build it".
        named = [token for token in context.nearby.find("feature") if token.start < clause.head.start]
        if len(named) == 1 and any(token.text.lower() in ("it", "that") for token in clause.after(clause.head)):
            return [o.Expand(named[0].value, o.CASTLE)]
    made: list[o.Order] = []
    equipment = clause.has(*EQUIPMENT)
    names_castle = clause.has("feature") and clause.has("square")
    castle = context.place(clause, "Which castle gets that?") if names_castle else o.CASTLE
    for token in clause.take(*EQUIPMENT, "feature", *(RESOURCES if clause.verb == "buy" else ())):
        if token.kind == "feature":
            discount = equipment and token.value in ("Shipyard", "Bowyer's Workshop") and not clause.has("stone")
            already_built = discount or clause.lead(token).means("from", "with", "on", "filler")
            if not already_built or _paid_for(clause, token) or (clause.verb == "expand" and not equipment):
                made += [o.Expand(token.value, castle)] * min(_count(token), 5)
        elif token.means(*EQUIPMENT):
            made.append(o.Build(cast(o.Item, token.value), _items(clause, token)))
        elif _is_payment(token, clause):
            clause.taken.discard(token)
        else:
            made.append(o.Buy(cast(o.Resource, token.value), _bought(clause, token)))
    if not made:
        return _recruit(clause)
    bought = [order.resource for order in made if isinstance(order, o.Buy)]
    if len(set(bought)) < len(bought):
        raise Unclear("Is the second amount bought too, or is it a total?")
    _take_costs(clause, made)
    return made


def buy(clause: Clause, context: Context) -> list[o.Order]:
    lords = [name for name in clause.find("name") if at(clause.before(name), 0).means("from", "for", "title")]
    if any(clause.lead(lord).means("from", "for") for lord in lords):
        raise Unclear("Is that a purchase at the market, or a deal with another lord?")
    for aim in clause.find("feature", *EQUIPMENT):  # "Buy 3 stone towards a Tower".
        bought = [goods for goods in clause.find("wood", "stone") if clause.head.start < goods.start < aim.start]
        if bought and clause.lead(aim).means("to", "for"):
            raise Unclear(f"Is “{aim.text}” built now, or only saved for?")
    return acquire(clause, context)


def _is_payment(resource: Token, clause: Clause) -> bool:
    """ "10 stone buys a Moat", "buy a Moat with 10 stone"."""
    if resource.start < clause.head.start and Clause(clause.after(clause.head, 4)).has("thing", "feature"):
        return True
    return clause.has(*EQUIPMENT, "feature") and (resource.aside or clause.lead(resource).means("with", "for"))


def _paid_for(clause: Clause, feature: Token) -> bool:
    """As in "spend 10 stone on a Moat"."""
    return clause.lead(feature).means("on") and any(token.means("stone") for token in clause.before(feature, 4))


def _items(clause: Clause, item: Token) -> int:
    # The rules call one lot "1 bows".
    return 1 if not item.counted and at(clause.before(item), 0).means("a", "another") else _count(item)


def _bought(clause: Clause, goods: Token) -> int:
    gold = clause.find("gold")
    if not goods.count and len(gold) == 1 and gold[0].count and gold[0].count % PRICE == 0:
        return gold[0].count // PRICE
    return 1 if not goods.count and at(clause.before(goods), 0).means("another") else _count(goods)


def _recruit(clause: Clause) -> list[o.Order]:
    """ "Get 2 wood" may only be income, so it is a purchase only when a price is named."""
    goods = clause.find(*RESOURCES)
    if not goods or not clause.has("gold") or clause.has("from") or clause.verb in ("build", "expand"):
        raise Unclear("What is to be built or bought, and how many?")
    made: list[o.Order] = [o.Buy(cast(o.Resource, t.value), _bought(clause, t)) for t in clause.take(*RESOURCES)]
    _take_costs(clause, made)
    return made


def _take_costs(clause: Clause, made: list[o.Order]) -> None:
    """A price explains a number, provided it is the right price."""
    counts = [order.count for order in made if isinstance(order, o.Buy)]
    fair = {PRICE * sum(counts), *(PRICE * count for count in counts), PRICE if clause.has("each") else None, None}
    if counts:
        prices = clause.take("gold")
        unfair = [price for price in prices if price.count not in fair]
        if unfair and (unfair == prices or not all(price.aside for price in unfair)) and not clause.has("state"):
            raise Unclear(f"That costs {PRICE * sum(counts)} gold: which number is meant?")
    for kind, material in ((o.Build, "wood"), (o.Expand, "stone")):
        if any(isinstance(order, kind) for order in made):
            costs = clause.take(material)
            lots = [order.count for order in made if isinstance(order, o.Build) and order.item != "ship"]
            checkable = len(made) == len(lots) == len(costs) == 1 and not clause.has("each", "state")
            if checkable and costs[0].count not in (None, lots[0], 2 * lots[0]):
                raise Unclear("The wood does not match the number built: which is meant?")


def _fort(clause: Clause, context: Context) -> o.Order:
    place = context.place(clause, "Where is the fort to be built?")
    materials = clause.find("wood", "stone")
    if len(materials) < 2 and not any(token.counted for token in materials):  # "A stone fort", "all wood".
        if not materials and (clause.verb != "build" or context.nearby.has("stone", "materials")):
            raise Unclear("Is a fort to be built, and of how much wood and stone?")
        clause.taken.update(word for token in materials for word in [*clause.before(token), token] if word.means("all"))
        stone = FORT_MATERIALS if clause.take("stone") else 0
        wood = FORT_MATERIALS - stone
        clause.take("wood")
    else:
        wood, stone = clause.amount("wood"), clause.amount("stone")
    armies = head_count(clause)
    if wood + stone != FORT_MATERIALS or armies < 0:
        raise Unclear(f"A fort takes {FORT_MATERIALS} wood or stone and 1 to 3 armies: how many of each?")
    context.forts.add(place)
    return o.BuildFort(place, wood, stone, armies)


def sell(clause: Clause, context: Context) -> list[o.Order]:
    if any(clause.lead(name).means("to", "sell") for name in clause.find("name")):
        raise Unclear("Is that a sale to the market, or a gift to a lord?")
    if any(at(clause.before(other), 0).means("sell", "to") for other in clause.find("me", "you", "him")):
        raise Unclear("Is that a sale to the market, or a deal with another lord?")
    goods = [token for token in clause.find(*RESOURCES) if not clause.lead(token).means("for", "to", "into")]
    if not goods:
        raise Unclear("What is sold, and how much?")
    clause.taken.update(goods)
    proceeds = [token.count for token in clause.take("gold") if token.count and not token.aside]
    if proceeds and proceeds[0] * PRICE != sum(map(_count, goods)) and len(proceeds) == 1:
        raise Unclear(f"Resources sell at {PRICE} for 1 gold: which number is meant?")
    return [o.Sell(cast(o.Resource, token.value), _count(token)) for token in goods]


def exchange(clause: Clause, context: Context) -> list[o.Order]:
    """ "4 wood -> 2 gold", "spend 10 stone on a Moat", "pay Crake 2 gold"."""
    pays_it = clause.has("there") and clause.has("to") and not clause.has(*RESOURCES, "name")
    if clause.has("debt") or (pays_it and context.nearby.has("debt")):
        return repay(clause, context)
    if clause.has(*EQUIPMENT, "feature", "fort") and not names_recipient(clause):
        return acquire(clause, context)
    if clause.has("name", "him") or (clause.has("you") and clause.verb == "go"):
        return give(clause, context)
    for price in clause.find("number")[:1] if clause.verb == "spend" and not clause.has("gold") else ():
        if all(price.start < goods.start for goods in clause.find("thing")) and clause.has("on"):  # "Spend 6 on..."
            price.kind, price.value, price.counted = "thing", "gold", True
    things = clause.find("thing")
    just_sold = any(entry.kind == "sell" for entry in context.on_this_line()[-1:])
    if (
        (just_sold or clause.has("spoils"))
        and len(things) == 1
        and things[0].means(*RESOURCES)
        and clause.lead(things[0]).means("on")
    ):
        return [o.Buy(cast(o.Resource, goods.value), _count(goods)) for goods in clause.take(*RESOURCES)]
    if len(things) < 2 or not clause.has("gold"):
        raise Unclear("What is that spent on?")
    gets_gold = not things[0].means("gold") and things[-1].means("gold")
    if gets_gold and (clause.verb == "spend" or clause.lead(things[-1]).kind == "arrow"):
        return sell(clause, context)
    return _recruit(clause)


def names_recipient(clause: Clause) -> bool:
    """ "Send Cedric 4 wood for his ship" builds no ship."""
    sent_to = any(clause.lead(lord).means("go", "spend", "to") for lord in clause.find("name", "him", "you"))
    return sent_to and clause.has(*MATERIALS) and not clause.has("square")


def give(clause: Clause, context: Context) -> list[o.Order]:
    if clause.has("debt") and not clause.has("name", "you", "him"):
        return repay(clause, context)
    things = clause.take("gold", *RESOURCES)
    price = next((token for token in clause.find("for") if things and token.start > things[0].start), None)
    gifts = [token for token in things if price is None or token.start < price.start]
    clause.taken.update(t for t in clause.find(*EQUIPMENT, "feature") if price and t.start > price.start)
    if (
        not gifts
        or at(clause.after(clause.head), 0).means("me")
        or any(Clause(clause.before(gift)).has("me") for gift in gifts)
        or any(clause.lead(name).means("from") for name in clause.find("name"))
    ):
        raise Unclear("What is given, and to whom?")
    if clause.verb != "give" and any(gift.means("armies") for gift in gifts):
        raise Unclear("Are those armies a gift, or marching to help?")
    if clause.head.text.lower().startswith("accept") and not (clause.has("my") or clause.says("please")):
        raise Unclear("Is that a gift made or a gift received?")
    lord = _recipient(clause, context, "to", "for", "give", "go", "spend")
    return [o.Give(lord, cast(o.Gift, gift.value), _count(gift)) for gift in gifts]


def _recipient(clause: Clause, context: Context, *leads: str) -> str:
    names = clause.find("name")
    return context.lord([name for name in names if clause.lead(name).means(*leads)] or names or context.names)


def allow(clause: Clause, context: Context) -> list[o.Order]:
    crossing = clause.has("via", "county") or any(_CROSSING.search(verb.text) for verb in clause.find("allow"))
    if clause.head.text.lower().startswith("grant") and not crossing:
        return give(clause, context)
    mine = clause.has("my") or not clause.has("county")
    asking = clause.has("me") or any(t.text in ("I", "i", "we", "We") for t in clause.before(clause.head, 2))
    if not crossing or not mine or (asking and not clause.has("my", "to", "you", "name")) or clause.has("me"):
        raise Unclear("Who may cross whose county?")
    names = clause.find("name")
    if len(names) > 1 and all(at(clause.before(name), 0).means("break") for name in names[1:]):
        return [o.AllowPassage(context.lord([name])) for name in names]
    return [o.AllowPassage(_recipient(clause, context, "to", "allow", "for"))]


def repay(clause: Clause, context: Context) -> list[o.Order]:
    if any(name.start > clause.head.start for name in clause.find("name")) and not clause.has("debt"):
        return give(clause, context)
    amounts = [token for token in clause.find("gold", "number") if not token.aside] or clause.find("gold")
    amounts = [token for token in amounts if token.count] or amounts
    if len(amounts) != 1:
        raise Unclear("How much debt is repaid?")
    clause.take("gold", "number")
    return [o.Repay(_count(amounts[0]))]


def repair(clause: Clause, context: Context) -> list[o.Order]:
    in_castle = clause.has("castle") and not clause.has("fort", "square")
    so_far = Clause([token for token in context.nearby.tokens if token.start <= clause.tokens[-1].start])
    in_castle |= so_far.has("castle") and not so_far.has("fort", "square")
    place = o.CASTLE if in_castle else context.place(clause, "What is repaired: the castle, or which fort?")
    wood, stone = clause.amount("wood"), clause.amount("stone")
    bought = next((entry.order for entry in context.on_this_line()[-1:]), None)
    if isinstance(bought, o.Buy) and not wood and not stone and clause.has("spend") and clause.says("it", "them"):
        wood, stone = (bought.count * (bought.resource == material) for material in ("wood", "stone"))
    if not wood and not stone:
        raise Unclear("How much wood or stone goes into the repair?")
    clause.taken.update(token for token in clause.find("number") if token.count == wood + stone)
    context.forts.add(place)
    return [o.Repair(place, wood, stone)]


def dismantle(clause: Clause, context: Context) -> list[o.Order]:
    possible = _DESTROYS.get(clause.verb, _SITES)
    sites = {token.value for token in clause.find(*possible) if "wall" not in token.text.lower()}
    if not sites and not clause.has("site", "square"):  # "Burn it".
        sites = {token.value for token in context.nearby.find(*possible) if token.start < clause.head.start}
        sites -= {"castle"}
    if not sites and len(possible) == 1 and not clause.has("site"):
        sites = set(possible)
    if len(sites) != 1 or (clause.has("foe", "armies") and clause.verb == "dismantle"):
        raise Unclear("What is to be destroyed, or is this an attack?")
    what = cast(o.Site, sites.pop())
    if what == "castle" and not clause.has("square"):
        if not clause.head.text.lower().startswith("dismantle"):
            raise Unclear("Is the lord really dismantling their own castle?")
        return [o.Dismantle(what, o.CASTLE)]
    clause.take("wood", "stone")  # What it costs or yields is fixed by the rules.
    return [o.Dismantle(what, context.place(clause, f"Which {what}?"))]
