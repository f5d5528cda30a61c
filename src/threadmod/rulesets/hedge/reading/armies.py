"""Orders that give armies a job: marches, scouting, patrols, forts and sieges."""

from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.frames import EQUIPMENT, Frame, MissingError, SurplusError
from threadmod.rulesets.hedge.reading.parts import ALL, Part
from threadmod.rulesets.hedge.squares import Square, distance


def march(frame: Frame) -> list[o.Order]:
    frame.take("march", "reinforce", "expand", "continue")
    if any(frame.before(part, past=()).word == "to" for part in frame.find("number")):  # "Bringing it to 3".
        raise SurplusError
    if any(_is_origin(frame, part) or frame.before(part).means("via") for part in frame.find("square")):
        raise SurplusError
    if frame.find("reinforce") and len(frame.find("armies", "number")) > 1:  # "One joins the other 3".
        raise SurplusError
    if any(each.word == "the" and frame.after(each).is_strange for each in map(frame.after, frame.find("with"))):
        raise SurplusError  # An artefact by a name that is not known.
    archers, added = _archers(frame)
    armies, kit = _armies(frame), {**_kit(frame, "siege_weapon"), **_lords(frame), "special": _special(frame)}
    if armies is None and not (added or kit["special"]):
        frame.squares()
        frame.check_all_taken([])
        raise MissingError("how many armies march")
    armies = ALL if armies == ALL else (armies or 0) + added
    squares = frame.squares() if len(frame.find("square")) > 1 and frame.find("each") else [frame.place()]
    return [o.March(square, armies, archers, **kit) for square in squares]


def scout(frame: Frame) -> list[o.Order]:
    frame.take("scout", "continue", "runs")
    runs = [[part.value for part in piece.parts if part.kind == "square"] for piece in frame.pieces]
    path, scouts, kit = frame.squares(), frame.count("armies", bare=True), _kit(frame)
    if not path:
        frame.check_all_taken([])
        raise MissingError("which squares are scouted")
    is_broken = any(distance(*step) > 1 for step in pairwise(path))
    if is_broken or sum(len(run) > 1 for run in runs) > 1 or ((scouts or 1) > 1 and len(path) == 1):
        raise SurplusError
    return [o.Scout(tuple(path), **kit)]


def patrol(frame: Frame) -> list[o.Order]:
    frame.take("patrol", "garrison", "stay", "build")
    is_kept_up = frame.take("continue", "same") or frame.find("stay")
    if is_kept_up and not frame.find("square") and frame.holdings.patrols:
        return list(frame.holdings.patrols)
    fort = _origin(frame) if len(frame.find("square")) != 2 or frame.find("fort") else None
    fort = fort or (frame.so_far.square if "its" in frame.parts[0].tokens[0].text.lower() else None)
    squares, armies, kit = frame.squares(), _armies(frame), _kit(frame)
    if len(squares) > 2:
        raise SurplusError
    if len(squares) < 2 or (distance(*squares) > 1 and not frame.find("boat", "ship")):
        raise MissingError("which two adjacent squares are patrolled")
    if armies is None and is_kept_up:
        armies = next((each.armies for each in frame.holdings.patrols if set(each.squares) == set(squares)), None)
    if fort and armies in (None, ALL):
        armies = _garrison_of(frame, fort)
    return [o.Patrol((squares[0], squares[1]), armies or 1, fort, **kit)]


def build_fort(frame: Frame) -> list[o.Order]:
    frame.take("build", "garrison", "stay", "buy")
    wood, stone = (frame.count(what) for what in ("wood", "stone"))
    at, armies = frame.place(), frame.count("armies", bare=True)
    if not wood or not stone:  # One material, or none named, makes the whole fort.
        is_stone = frame.find("stone") and not frame.find("wood")
        amount = max(wood or 0, stone or 0) or o.FORT_MATERIALS
        wood, stone = (0, amount) if is_stone else (amount, 0)
    order = o.BuildFort(at, wood, stone, armies or 0)
    frame.check_all_taken([order])
    if wood + stone != o.FORT_MATERIALS:
        raise MissingError(f"which {o.FORT_MATERIALS} of wood and stone make the fort")
    if armies is None:
        raise MissingError(f"how many armies man the fort at {at}", [replace(order, armies=1)])
    return [order]


def garrison(frame: Frame) -> list[o.Order]:
    """Into a fort, out of one, or from one to another."""
    frame.take("garrison", "reinforce", "stay")
    leaves = frame.take("withdraw") or any(frame.before(part).means("from") for part in frame.find("fort", "square"))
    origin = _origin(frame) if leaves and len(frame.find("square")) == 2 else None
    at, armies = frame.place(frame.own("fort")), _armies(frame)
    if leaves and (armies == ALL or (not armies and frame.words()[0].startswith(("empt", "evac", "aband")))):
        armies = _garrison_of(frame, origin or at)
    is_a_total = any(frame.before(part, past=()).word in ("to", "now") for part in frame.find("number", "armies"))
    if not armies or is_a_total or frame.find("stay"):
        raise MissingError("how many armies join or leave the fort")
    if origin:
        return [o.Garrison(origin, -armies), o.Garrison(at, armies)]
    if armies == ALL:
        raise MissingError("how many armies join the fort")
    return [o.Garrison(at, -armies if leaves else armies)]


def siege(frame: Frame) -> list[o.Order]:
    """To go on with one, or give it up."""
    is_lifted = frame.take("withdraw")
    frame.take("continue", "stay")
    frame.taken.update(part for part in frame.find("march") if part.form == "ing")
    at = frame.place(frame.holdings.sieges)
    return [o.Withdraw(at) if is_lifted else o.ContinueSiege(at)]


def sally(frame: Frame) -> list[o.Order]:
    frame.take("sally", "march", "garrison")
    at = frame.place(frame.own("fort")) if frame.find("square", "fort") else o.CASTLE
    armies = _armies(frame)
    if armies is None:
        raise MissingError("how many armies sally")
    return [o.Sally(at, _garrison_of(frame, at) if armies == ALL and at != o.CASTLE else armies)]


def _armies(frame: Frame) -> int | None:
    count = frame.count("armies", bare=True)
    if count is None and frame.take("they"):  # Those who were just bought, or were to be sent if things went otherwise.
        last = next(reversed(frame.so_far.orders), None)
        if isinstance(last, o.March) and last.condition:
            return last.armies
        return last.count if isinstance(last, o.Buy) and last.resource == "armies" else None
    return count


def _garrison_of(frame: Frame, fort: Square) -> int:
    if fort not in frame.holdings.garrisons:
        raise MissingError(f"how many armies leave the fort at {fort}")
    return frame.holdings.garrisons[fort]


def _archers(frame: Frame) -> tuple[int, int]:
    """How many there are, and how many of them are on top of the armies that are named."""
    for part in frame.find("archers", "bows"):
        earlier = frame.parts[: frame.parts.index(part)]
        piece = next(piece for piece in frame.pieces if part in piece.parts)
        share = frame.before(part, past=("word", "with", "including", "state", "go"))
        is_share = share.kind == "number" and any(each.count and each is not share for each in earlier) and part.soft
        count = share.count if is_share else part.count
        if count is None or (part.means("bows") and not piece.has("with", "state", "+")):
            continue
        frame.taken.update([part, share] if is_share else [part])
        count = frame.holdings.stock.get("bows", 0) if count == ALL else count
        if not count:
            raise MissingError("how many are archers")
        return count, 0 if is_share or part.means("bows") or piece.bracketed or piece.has("including") else count
    return 0, 0


def _kit(frame: Frame, *more: str) -> dict[str, Any]:
    kit: dict[str, Any] = {"artefacts": tuple(dict.fromkeys(part.value for part in frame.take("artefact")))}
    frame.take(*["give", "stay"] * bool(kit["artefacts"]))  # "Give them the Orb".
    built = [order for order in frame.so_far.orders if isinstance(order, o.Build)]
    for item in ("boat", "ship", *more):
        at_hand = frame.holdings.stock.get(item, 0) + sum(order.count for order in built if order.item == item)
        is_listed = any(len(piece.parts) == 1 and piece.has(item) for piece in frame.pieces)
        if frame.find(item) and not (is_listed and frame.holdings.are_known and not at_hand):  # Or it is one to build.
            count = frame.count(item)
            kit[f"{item}s"] = at_hand if count in (ALL, None) else count
            if not kit[f"{item}s"]:
                raise MissingError(f"how many {item.replace('_', ' ')}s go")
    pointed = [part for part in frame.find("there", "they") if frame.before(part, past=()).means("with", "on", "to")]
    if pointed and frame.find("square") and built and built[-1].item in EQUIPMENT[2 - len(more) :]:
        kit.setdefault(f"{built[-1].item}s", built[-1].count)
    return kit


def _special(frame: Frame) -> dict[str, int]:
    """With a skeleton and a skeleton archer, "both skeletons" is one of each."""
    units, stock = frame.holdings.tables.units, frame.holdings.stock
    undead = {name: stock[name] for name in units if units[name].undead and stock.get(name)}
    special: dict[str, int] = {}
    for part in frame.find("special"):
        if not (units.get(part.value, units["skeleton"]).undead or stock.get(part.value)):
            continue
        if frame.before(part, past=("word",)).means("to", "march") and part.count in (ALL, None):
            frame.taken.add(part)  # They are the enemy.
            continue
        is_every = part.count in (ALL, None) or stock.get(part.value, 0) < (part.count or 0) == sum(undead.values())
        if is_every and not undead:
            raise MissingError("which special units go")
        frame.taken.add(part)
        if is_every and part.means("skeleton", "undead"):
            special |= undead
        else:
            special[part.value] = stock.get(part.value, 1) if is_every else part.count or 1
    return special


def _lords(frame: Frame) -> dict[str, str]:
    lords = {}
    for part in frame.find("player"):
        nearby = frame.parts[frame.parts.index(part) :][:3]
        if frame.find("via") and any(each.means("county", "via") for each in (*nearby, frame.before(part))):
            lords["via"] = part.value
        elif frame.find("joint"):
            lords["ally"] = part.value
        elif not (frame.after(part).word == "s" and nearby[-1].kind == "site"):
            continue
        frame.taken.add(part)
    if frame.find("via") and frame.find("county") and "via" not in lords and "my" not in frame.words():
        raise MissingError("whose land is crossed")
    return lords


def _is_origin(frame: Frame, square: Part) -> bool:
    return frame.before(square, past=("word", "site", "on", "garrison")).means("from")


def _origin(frame: Frame) -> Square | None:
    """The square after "from", or else the one nearest to the word "fort"."""
    squares, forts = frame.find("square"), frame.find("fort")
    found = [part for part in squares if _is_origin(frame, part)]
    if not found and forts and len(squares) > 2:
        found = [min(squares, key=lambda part: abs(frame.parts.index(part) - frame.parts.index(forts[0])))]
    frame.taken.update(found[:1])
    if found or not forts:
        return found[0].value if found else None
    if len(frame.own("fort")) != 1:
        raise MissingError("which fort the armies come from")
    return frame.own("fort")[0]
