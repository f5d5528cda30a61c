"""Orders that spend or move goods: trade, gifts, debt, equipment and works."""

from collections.abc import Sequence
from typing import Any

from threadmod.orders import UnclearError
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.frames import EQUIPMENT, Frame, MissingError, SurplusError
from threadmod.rulesets.hedge.reading.parts import ALL, Part
from threadmod.rulesets.hedge.squares import Square

GOODS = ("wood", "stone", "armies")
_SITES = ("fort", "mine", "quarry", "forest", "village", "lair", "castle")
_RUINED_BY = {"burn": "forest", "torch": "forest", "flood": "quarry", "fill": "mine", "wall": "lair"}


def acquire(frame: Frame) -> list[o.Order]:
    """Buying, building and adding features, which players put in the same words. What is named tells them apart."""
    frame.take("buy", "hire", "build", "expand")
    is_paid_for = frame.find("spend", ">") or (frame.find("wood", "stone", "gold") and frame.find("into", "for"))
    features = [
        part for part in frame.find("feature") if is_paid_for or not frame.before(part).means("on", "into", "from")
    ]
    items = frame.find(*EQUIPMENT)
    prices = frame.take("gold", *["wood"] * bool(items), *["stone"] * bool(features))
    if any(part.count and not (part.means("gold") or _is_a_price(frame, part)) for part in prices):
        raise SurplusError  # "Buy 2 wood and a boat" is two frames.
    buys_goods = frame.find("buy", "hire", "get", "grab", "gold", "+") or "buy" in frame.verbs
    orders: list[o.Order] = []
    for part in frame.parts:
        if part in features and frame.after(part).means(":") and items:
            raise SurplusError  # "Shipyard: 1 boat" says only where it is built.
        if part in features:
            at = frame.place() if frame.find("square") else o.CASTLE
            orders += [o.Expand(part.value, at)] * min(max(part.count or 1, 1), 9)
        elif part in items:
            orders.append(o.Build(part.value, _afforded(frame, part, "wood", frame.holdings.price(part.value))))
        elif part.means(*GOODS) and buys_goods and part not in prices and not (part.soft and (features or items)):
            if frame.after(part).means("buy") or frame.before(part).means("spend", "with"):
                raise SurplusError  # Goods cannot be paid in goods.
            orders.append(o.Buy(part.value, _afforded(frame, part, "gold", o.BUYING_PRICE)))
        else:
            continue
        frame.taken.add(part)
    if not orders and frame.find("hire") and (count := frame.count(bare=True)) and count != ALL:
        orders = [o.Buy("armies", count)]
    if not orders:
        raise MissingError("what is bought or built")
    frame.taken.update(part for part in frame.find("number") if frame.after(part).word == "of")  # "6 of it".
    _check_price(frame, orders, "gold", [(o.BUYING_PRICE, each.count) for each in orders if isinstance(each, o.Buy)])
    built = [(frame.holdings.price(each.item), each.count) for each in orders if isinstance(each, o.Build)]
    _check_price(frame, orders, "wood", built if frame.holdings.are_known else [])
    return orders


def _check_price(frame: Frame, orders: list[o.Order], currency: str, bill: Sequence[tuple[float, int]]) -> None:
    """A price that is not the rules' may mean that the count is a slip. It may be for one, for each kind or for all."""
    totals = [price * count for price, count in bill]
    right = {int(each) for each in (*totals, sum(totals), *(price for price, _ in bill))}
    if bill and any(part.count not in right for part in frame.amounts(currency)):
        raise UnclearError(f"quotes a price that is not {int(sum(totals))} {currency}", orders)


def _is_a_price(frame: Frame, part: Part) -> bool:
    piece = next(piece for piece in frame.pieces if part in piece.parts)
    is_bought = frame.before(part).means("buy", "get", "grab")
    is_paid = piece.has("spend", "for", "with", "into", "on", "from", "to", ">", "buy", "-")
    return not is_bought and (piece.bracketed or is_paid)


def _afforded(frame: Frame, part: Part, currency: str, price: int) -> int:
    """The count, or for "2 wood on bows" what the sum buys."""
    if part.count and part.count != ALL:
        return part.count
    numbers = [each for each in frame.find("number") if not each.soft]
    if len(numbers) == 1 and frame.before(numbers[0]) is part:
        return frame.count(bare=True) or 0
    spent = next((each.count for each in frame.find(currency) if each.count), None)
    spent = frame.holdings.stock.get(currency) if spent == ALL and not frame.so_far.orders else spent
    if not spent or spent < 0 or not price or spent % price or len(frame.find(*EQUIPMENT, *GOODS, "gold")) != 2:
        raise MissingError(f"the amount of {part.value.replace('_', ' ')}")
    return spent // price


def sell(frame: Frame) -> list[o.Order]:
    frame.take("sell", "gold")
    amounts = _amounts(frame, frame.take(*GOODS))
    orders: list[o.Order] = [o.Sell(what, count) for what, count in amounts]
    _check_price(frame, orders, "gold", [(1 / o.BUYING_PRICE, count) for _, count in amounts])
    return orders


def give(frame: Frame) -> list[o.Order]:
    frame.take("give")
    goods = [part for part in frame.take(*GOODS, "gold") if part.count]
    bought = next((at for at, part in enumerate(goods) if at and frame.before(part).means("for")), len(goods))
    is_asked_for = not {"me", "gives me"}.isdisjoint(frame.words())
    if is_asked_for or any(frame.before(part).means("from") for part in frame.find("player")):
        raise SurplusError
    lord = frame.lord()
    return [o.Give(lord, what, count) for what, count in _amounts(frame, goods[:bought])]


def _amounts(frame: Frame, goods: list[Part]) -> list[tuple[Any, int]]:
    """ "All my wood" is what the last report showed, unless the post has already made other use of it."""
    if not goods:
        raise MissingError("what is sold or given")
    amounts = []
    for part in goods:
        is_known = not part.means("armies") and all(isinstance(each, o.March | o.Scout) for each in frame.so_far.orders)
        count = frame.holdings.stock.get(part.value) if part.count == ALL and is_known else part.count
        if not count or count == ALL:
            raise MissingError(f"the amount of {part.value}")
        amounts.append((part.value, count))
    return amounts


def repay(frame: Frame) -> list[o.Order]:
    is_whole = frame.take("march") or any(part.word.endswith("off") for part in frame.find("repay"))
    frame.take("repay", "give")
    gold = frame.count("gold", bare=True)
    if not frame.find("gold") and (gold == ALL or (gold is None and is_whole)):
        gold = frame.holdings.stock.get("debt")
    if not gold or gold == ALL:
        raise MissingError("how much is repaid")
    return [o.Repay(gold)]


def repair(frame: Frame) -> list[o.Order]:
    frame.take("repair")
    wood, stone = (frame.count(what) or 0 for what in ("wood", "stone"))
    at = _place_of(frame, "fort" if frame.find("fort") else "castle" if frame.find("castle") else "")
    if not wood + stone or ALL in (wood, stone):
        raise MissingError("what the repair is made with")
    return [o.Repair(at, wood, stone)]


def dismantle(frame: Frame) -> list[o.Order]:
    verb = frame.take("dismantle")[0].word
    frame.take("stone")
    named = [site for site in _SITES if frame.find(site)]
    at = _place_of(frame, named[0] if named else "")
    last = next(reversed(frame.so_far.orders), None)
    implied = "fort" if isinstance(last, o.Garrison) and last.at == at else frame.holdings.sites.get(at)
    what: Any = named[0] if named else implied
    if what not in _SITES or (not named and any(word in verb and site != what for word, site in _RUINED_BY.items())):
        raise MissingError(f"what is destroyed at {at}")
    return [o.Dismantle(what, at)]


def _place_of(frame: Frame, site: str) -> Square:
    """ "The fort" is the one just spoken of, or else the lord's only one."""
    if frame.find("square") or not site:
        return frame.place()
    if site == "castle":
        return o.CASTLE
    last, own = frame.so_far.square, frame.own(site)
    return last if last and (last in own or not frame.holdings.are_known or frame.take("there")) else frame.place(own)


def allow(frame: Frame) -> list[o.Order]:
    frame.take("allow", "march", "give", "stay")
    frame.taken.update(part for part in frame.find("cue") if part.word == "may")
    return [o.AllowPassage(frame.lord())]
