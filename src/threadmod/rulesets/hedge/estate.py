"""The actions that need no marching: trade, equipment, forts, repairs, features and dismantling."""

from collections.abc import Sequence

from threadmod.engine import Choice, Slot
from threadmod.rulesets.hedge import orders
from threadmod.rulesets.hedge.accounts import check_room, check_stock, features, gain, pay, room, unassigned, wood_price
from threadmod.rulesets.hedge.campaign import Campaign, Case, Refused
from threadmod.rulesets.hedge.downfall import eliminate
from threadmod.rulesets.hedge.orders import BUYING_PRICE, FORT_MATERIALS
from threadmod.rulesets.hedge.reading import describe
from threadmod.rulesets.hedge.squares import Square, parse_square
from threadmod.rulesets.hedge.state import Hold, Tile, add
from threadmod.rulesets.hedge.travel import check_on_map
from threadmod.rulesets.hedge.troops import MOST_IN_A_FORT, garrison_of, reseat, stand_down

WOOD_REPAIRS_TO = 5
FEATURE_STONE = 10
FILLING_STONE, WALLING_STONE = 3, 10
BURNING_GRUDGE, HOLY_GRUDGE = 20, 50


def own_square(game: Campaign, slot: Slot, at: Square) -> tuple[Square, Tile]:
    if at == orders.CASTLE and not game.realm.castle(slot):
        raise Refused("a roving force has no castle")
    square = game.realm.lords[slot].seat if at == orders.CASTLE else at
    check_on_map(game, square)
    if game.realm.owner(square) != slot:
        raise Refused(f"{square} is not in the county")
    return square, game.realm.tile(square)


def own_hold(game: Campaign, slot: Slot, at: Square, *, even_besieged: bool = False) -> tuple[Square, Hold]:
    square, tile = own_square(game, slot, at)
    if tile.hold is None:
        raise Refused(f"there is no fort or castle at {square}")
    if game.realm.besieged(square) and not even_besieged:
        raise Refused(f"{square} is under siege")
    return square, tile.hold


def buy(game: Campaign, slot: Slot, order: orders.Buy) -> None:
    """Ruling 6. With `borrowing`, what cannot be paid becomes debt."""
    lord, price = game.realm.lords[slot], order.count * BUYING_PRICE
    if order.resource == "armies":
        check_room(game, slot, order.count)
    loan = max(price - lord.stock.get("gold", 0), 0) if game.options.borrowing else 0
    lord.debt += loan
    gain(game, slot, {"gold": loan}, "loan")
    pay(game, slot, {"gold": price}, "purchase")
    gain(game, slot, {order.resource: order.count}, "purchase")


def sell(game: Campaign, slot: Slot, order: orders.Sell, odd_one: str | None) -> str | None:
    """Any two resources fetch a gold. Takes and returns the odd one that is waiting for a partner."""
    goods = {str(order.resource): order.count}
    add(goods, {odd_one: 1} if odd_one else {})
    check_stock(game, slot, goods)
    gold, odd = divmod(sum(goods.values()), 2)
    add(goods, {order.resource: -odd})
    pay(game, slot, goods, "sale")
    gain(game, slot, {"gold": gold}, "sale")
    return order.resource if odd else None


def give(game: Campaign, slot: Slot, order: orders.Give) -> None:
    friend, gift = game.lord_called(order.player), {str(order.resource): order.count}
    if friend == slot:
        raise Refused("a gift needs another lord")
    pay(game, slot, gift, "gift")
    arrived = gain(game, friend, gift, "gift")
    game.tell("gift", goods=game.words(gift), to=game.name(friend), turned_away=order.count - sum(arrived.values()))


def repay(game: Campaign, slot: Slot, order: orders.Repay) -> None:
    lord = game.realm.lords[slot]
    if order.gold > lord.debt:
        raise Refused(f"the debt is {lord.debt}")
    pay(game, slot, {"gold": order.gold}, "repayment")
    lord.debt -= order.gold


def build(game: Campaign, slot: Slot, order: orders.Build) -> None:
    discount = sum(feature.discounts.get(order.item, 0) for feature in features(game, slot))
    pay(game, slot, {"wood": wood_price(game.tables, order.item, discount) * order.count}, "equipment")
    gain(game, slot, {order.item: order.count}, "equipment")


def feature_fault(game: Campaign, square: Square, built: Sequence[str], name: str) -> str | None:
    """Why a castle that has `built` cannot add this feature (ruling 4)."""
    feature = game.tables.features.get(name)
    if feature is None:
        return f"there is no feature called {name}"
    if feature.coast and square not in game.chart.coast:
        return f"a {name} needs the coast, and {square} is inland"
    if built.count(name) >= feature.most and not (game.options.repeat_features and feature.most == 1):
        return f"a castle can have only {feature.most} of the {name}"
    return None


def add_feature(game: Campaign, castle: Hold, name: str) -> None:
    castle.features.append(name)
    castle.defence += game.tables.features[name].defence
    castle.most += game.tables.features[name].defence


def expand(game: Campaign, slot: Slot, order: orders.Expand) -> None:
    square, castle = own_hold(game, slot, order.at)
    if castle.kind != "castle":
        raise Refused(f"{square} has a fort, and only castles have features")
    if fault := feature_fault(game, square, castle.features, order.feature):
        raise Refused(fault)
    pay(game, slot, {"stone": FEATURE_STONE}, "feature")
    add_feature(game, castle, order.feature)


def build_fort(game: Campaign, slot: Slot, order: orders.BuildFort) -> None:
    """Rulings 8 and 9. Materials that are not named are wood."""
    square, tile = own_square(game, slot, order.at)
    if tile.hold or tile.works or tile.terrain in ("lair", "site"):
        raise Refused(f"{square} already has a {tile.hold.kind if tile.hold else tile.works or tile.terrain}")
    wood = order.wood or FORT_MATERIALS - order.stone
    if wood < 0 or wood + order.stone != FORT_MATERIALS:
        raise Refused(f"a fort takes {FORT_MATERIALS} of wood and stone together")
    if not 1 <= order.armies <= MOST_IN_A_FORT:
        raise Refused(f"a new fort needs from 1 to {MOST_IN_A_FORT} armies")
    check_stock(game, slot, {"armies": order.armies})
    pay(game, slot, {"wood": wood, "stone": order.stone}, "fort")
    defence = game.options.fort_defence + order.stone
    tile.hold = Hold("fort", defence, defence)
    add(unassigned(game, slot).units, {"army": -order.armies})
    add(garrison_of(game, slot, square).units, {"army": order.armies})


def repair(game: Campaign, slot: Slot, order: orders.Repair) -> None:
    """Ruling 8."""
    square, hold = own_hold(game, slot, order.at)
    if not order.wood + order.stone:
        raise Refused("it does not say how much wood or stone to use")
    if order.wood and (hold.kind == "castle" or hold.defence + order.wood > WOOD_REPAIRS_TO):
        raise Refused(f"wood mends only forts, and only up to {WOOD_REPAIRS_TO} defence")
    if hold.defence + order.wood + order.stone > hold.most:
        raise Refused(f"the {hold.kind} at {square} is at {hold.defence}/{hold.most}")
    pay(game, slot, {"wood": order.wood, "stone": order.stone}, "repairs")
    hold.defence += order.wood + order.stone


def dismantle(game: Campaign, slot: Slot, order: orders.Dismantle) -> None:
    square, tile = own_square(game, slot, order.at)
    if order.what not in (tile.terrain, tile.works, tile.hold and tile.hold.kind):
        raise Refused(f"there is no {order.what} at {square}")
    match order.what:
        case "castle" | "fort":
            _pull_down(game, slot, square, order)
        case "mine":
            pay(game, slot, {"stone": FILLING_STONE}, "dismantling")
            tile.works = ""
        case "quarry":
            _flood(game, slot, square)
        case "lair" if tile.walled_up:
            raise Refused(f"the lair at {square} is walled up already")
        case "lair":
            pay(game, slot, {"stone": WALLING_STONE}, "dismantling")
            tile.walled_up = True
        case "forest" | "village":
            game.realm.lords[slot].grudge += HOLY_GRUDGE if tile.holy else BURNING_GRUDGE
            tile.terrain, tile.holy = "blank", False


def _pull_down(game: Campaign, slot: Slot, square: Square, order: orders.Dismantle) -> None:
    realm, (_, hold) = game.realm, own_hold(game, slot, square)
    last_castle = list(realm.holds(slot, "castle")) == [square]
    if last_castle:
        text = f"{game.roster.name(slot)} dismantles their last castle, which puts them out of the game."
        choices = [Choice("no", "Leave the order out"), Choice("yes", "They mean it")]
        if game.decide(Case(f"last castle {slot}", text, choices)) != "yes":
            game.tell("refused", order=describe(order), why="it would put you out of the game")
            return
    garrison = garrison_of(game, slot, square)
    if garrison.base and garrison.armies > room(game, slot):
        raise Refused(f"the army has no room for the garrison of {square}")
    salvage = (
        {"wood": 1, "stone": int(hold.defence > 4)} if hold.kind == "fort" else {"stone": 2 + 2 * len(hold.features)}
    )
    gain(game, slot, salvage, "dismantling")
    realm.tile(square).hold = None
    if garrison.duty == "garrison":
        stand_down(game, garrison)
    reseat(game, slot)
    if last_castle:
        eliminate(game, slot, square)


def _flood(game: Campaign, slot: Slot, square: Square) -> None:
    """Ruling 3: the game master says where the water spills."""
    realm = game.realm
    if realm.tile(square).hold:
        raise Refused(f"the stronghold at {square} must come down first")
    low = [
        s for s in game.chart.adjacent(square) if not realm.tile(s).hold and not realm.defenders(s) + realm.attackers(s)
    ]
    choices = [Choice("none", "Nowhere: the squares around become coast"), *(Choice(s, f"Over {s}") for s in low)]
    text = f"{game.roster.name(slot)} floods the quarry at {square}. Where does the water spill?"
    spill = parse_square(game.decide(Case(f"flood {square}", text, choices)))
    for drowned in (square, spill) if spill else (square,):
        realm.tiles[drowned] = Tile("water", rolled=True, known="all")
    for force in realm.defenders(square):
        force.beat = tuple(step for step in force.beat if step != square)
        force.duty = "patrol" if force.duty == "patrol" else "returning"
    game.reload()
