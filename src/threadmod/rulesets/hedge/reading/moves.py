"""Clauses that send armies somewhere."""

from typing import Any, cast

from msgspec.structs import replace

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.clauses import TROOPS, Clause, Unclear
from threadmod.rulesets.hedge.reading.context import THE_REST, Context, squares_of
from threadmod.rulesets.hedge.reading.tokens import at
from threadmod.rulesets.hedge.squares import Square, distance

KIT = ("artefact", "special", "siege_weapon", "boat", "ship")


def head_count(clause: Clause) -> int:
    """The armies named, archers apart: a number, THE_REST, or 0 if the clause does not say."""
    named = clause.take("armies", "number")
    counts = [token.count or 0 for token in named if token.counted or token.kind == "number"]
    bare = [token for token in named if token.kind == "number"]
    is_total = any(at(clause.before(number), 0).text.lower() in ("to", "now") for number in bare)
    if 0 in counts or len(counts) > 1 or is_total:
        raise Unclear("How many armies?")
    if counts:
        return counts[0]
    if clause.find("rest", "all") and not (clause.verb == "scout" and any(not t.inflected for t in named)):
        return THE_REST
    if any(token.count is None for token in named):
        return 0
    return int(bool(named) or clause.has("another"))


def _force(clause: Clause) -> tuple[int, int]:
    """All the living armies, and how many of them are archers."""
    if clause.tokens[0].means("they") and at(clause.tokens, 1).means("break"):  # "They and 3 more".
        raise Unclear("How many armies is that in all?")
    for bows in clause.find("bows"):  # "2 of them with bows"
        carriers = [token for token in clause.before(bows, 4) if token.means("number", "armies")]
        if not bows.counted and carriers and len(clause.find("number", "armies")) > 1:
            bows.count, bows.counted = carriers[-1].count, True
            clause.taken.add(carriers[-1])
    for archers in clause.find("archers"):  # "2 of them are archers"
        numbers = [token for token in clause.before(archers, 4) if token.kind == "number"]
        if not archers.counted and numbers and (clause.has("including") or clause.lead(archers).means("is")):
            archers.count, archers.counted = numbers[-1].count, True
            clause.taken.add(numbers[-1])
    named = clause.find("archers")
    archers_named = clause.amount("archers") or clause.amount("bows")
    parts = [token for token in clause.find("armies", "number") if token.counted or token.kind == "number"]
    if len(parts) == 2 and parts[0].count == (parts[1].count or 0) + archers_named and archers_named:
        clause.taken.add(parts[1])  # "5 armies (3 infantry, 2 archers)"
        return head_count(clause), archers_named
    armies = head_count(clause)
    if not named or not armies:
        return armies or (archers_named if named else 0), archers_named
    joined_by = clause.lead(max(named[0], *parts[:1], named[0], key=lambda token: token.start))
    added = joined_by.text.lower() in ("and", "+", "&", "plus", ",") and not clause.has("including")
    if added and armies > 0:
        return armies + archers_named, archers_named
    if clause.has("including") or named[0].aside:
        return armies, archers_named
    raise Unclear("Are the archers among those armies or as well as them?")


def kit_of(clause: Clause, context: Context) -> dict[str, Any]:
    """What goes with a force, as the fields of a march."""
    built = {entry.order.item: entry.order.count for entry in context.entries if isinstance(entry.order, o.Build)}
    for item in clause.find("siege_weapon", "boat", "ship"):
        if item.count is None and not clause.has("all", "my"):
            item.count = built.get(cast(o.Item, item.value))  # "The catapults" are the ones just built.
    special: dict[str, int] = {}
    for unit in clause.take("special"):
        if unit.count is None or unit.value in special:
            raise Unclear(f"How many: {unit.text}?")
        special[unit.value] = unit.count
    kit = {
        "special": special,
        "siege_weapons": clause.amount("siege_weapon"),
        "boats": clause.amount("boat"),
        "ships": clause.amount("ship"),
        "artefacts": tuple(dict.fromkeys(token.value for token in clause.take("artefact"))),
        "via": _crossed(clause, context),
        "ally": _ally(clause, context),
    }
    return {field: value for field, value in kit.items() if value}


def _crossed(clause: Clause, context: Context) -> str | None:
    names = [name for name in clause.find("name") if clause.lead(name).means("via")]
    lands = [land for land in clause.find("county") if clause.lead(land).means("via") and not clause.has("my")]
    lands += [it for it in clause.find("there") if at(clause.before(it), 0).means("via")]  # "March through it".
    if not names and lands:
        names = context.names or lands
    clause.taken.update(names)
    return context.lord([name for name in names if name.kind == "name"]) if names else None


def _ally(clause: Clause, context: Context) -> str | None:
    names = clause.find("name")
    if clause.has("joint"):
        return context.lord([name for name in names if clause.lead(name).means("with", "joint")] or names)
    if any(clause.lead(name).text.lower() in ("with", "w/") for name in names):
        raise Unclear("Is that a lord joining the attack, or an artefact, or only story?")
    return None


def just_built(clause: Clause, context: Context) -> dict[str, Any]:
    """The equipment in "Build a ship. Load 8 armies onto it", or in "Build 2 catapults. They go to R9"."""
    entry = context.entries[-1] if context.entries else None
    if entry is None or not isinstance(built := entry.order, o.Build) or clause.has(built.item, "boat", "ship"):
        return {}
    pronouns = {token.text.lower() for token in clause.tokens} & {"it", "them", "they", "her", "aboard", "both"}
    if pronouns and built.item == "bows":
        raise Unclear("Do the new bows go with them, and how many?")
    return {f"{built.item}s": built.count} if pronouns else {}


def _just_hired(clause: Clause, context: Context) -> int:
    """The armies in "Buy 2 armies and send them to S7"."""
    entry = context.entries[-1] if context.entries else None
    if entry is None or entry.line != context.line or not isinstance(bought := entry.order, o.Buy):
        return 0
    only_them = at(clause.after(clause.head), 0).text.lower() == "them" and not clause.has("with", "joint", "more")
    return bought.count if bought.resource == "armies" and only_them else 0


def march(clause: Clause, context: Context) -> list[o.Order]:
    # Where they set out from makes no difference, unless it is a fort's garrison or an enemy being driven out.
    if not clause.has("fort") and not (clause.has("foe") and len(clause.find("square")) == 1):
        clause.taken.update(s for s in clause.find("square") if clause.lead(s).text.lower() == "from")
    if not clause.has("foe") and any(Clause(clause.before(s)).says("off", "out of") for s in clause.find("square")):
        raise Unclear("Do those armies march on that square, or leave it?")
    each = clause.has("each") and len(clause.find("square")) > 1
    targets = clause.squares() if each else [context.place(clause, "Which one square is the march on?")]
    armies, archers = _force(clause)
    armies = armies or _just_hired(clause, context)
    if not armies and clause.has("they") and context.entries:
        earlier = context.entries[-1].order
        if isinstance(earlier, o.March) and earlier.condition and not clause.has(*KIT):
            return [replace(earlier, to=targets[0], condition=None)]
    kit = just_built(clause, context) | kit_of(clause, context)
    if not armies or (each and (kit or armies == THE_REST)) or (archers > armies > 0):
        raise Unclear(f"How many armies march on {targets[0]}?")
    if "ships" not in kit and "boats" not in kit and any(t.text.lower().startswith("sail") for t in clause.tokens):
        raise Unclear("In how many boats or ships?")
    return [o.March(target, armies, archers, **kit) for target in targets]


def _take_from_castle(clause: Clause) -> None:
    """Armies come from the castle unless the order says otherwise, so saying it adds nothing."""
    leads = [clause.lead(castle) for castle in clause.find("castle", "home")]
    clause.taken.update(lead for lead in leads if lead.means("from"))


def go(clause: Clause, context: Context) -> list[o.Order]:
    """Armies sent somewhere with no word of why are marching, unless the place is a fort of their own."""
    _take_from_castle(clause)
    if clause.has("fort") and clause.find("from"):
        return withdraw(clause, context)
    squares = {token.value for token in clause.find("square")}
    if clause.has("siege") and clause.has("they") and not clause.has("go", "reinforce"):
        raise Unclear("Are those armies at the siege already, or joining it?")
    hostile = clause.has("foe", "siege", "siege_weapon", "archers")
    besieged = [entry.order.at for entry in context.entries if isinstance(entry.order, o.ContinueSiege)]
    hostile = hostile or any(square in besieged for square in squares or [context.square])
    if not hostile and clause.has("garrison"):
        return garrison(clause, context)
    if not hostile and (squares & context.forts or (not squares and context.square in context.forts)):
        return garrison(clause, context)
    if not hostile and (forts := clause.find("fort")):
        own = at(clause.before(forts[0]), 0).means("my") or clause.lead(forts[0]).means("into")
        if own or clause.verb in ("reinforce", "get"):
            return garrison(clause, context)
        if not clause.lead(forts[0]).means("on"):
            raise Unclear("Is that an attack on the fort, or a garrison for it?")
    if clause.verb == "reinforce" and not hostile:
        raise Unclear("Is that a siege or a fort being reinforced?")
    marches = march(clause, context)
    errand = any(t.means("to", "for") and at(clause.after(t), 0).means("word", "a", "state") for t in clause.tokens)
    if errand and any(isinstance(order, o.March) and order.armies == 1 for order in marches):
        raise Unclear("Is that one army marching or scouting?")
    return marches


def patrol(clause: Clause, context: Context) -> list[o.Order]:
    fort = None
    if len(squares := clause.find("square")) == 3:
        homes = [s for s in squares if any(t.means("fort", "garrison", "from") for t in clause.before(s, 3))][:1]
        homes = [s for s in squares if at(clause.after(s), 0).means("fort", "garrison")] or homes
        clause.taken.update(homes[:1])
        fort = Square(homes[0].value) if homes else None
    elif clause.says("its", "their") and context.square in context.forts:  # "Its 2 armies patrol".
        fort = context.square
    elif clause.has("fort", "garrison", "including") or clause.says("its", "their", "reservist", "reservists"):
        raise Unclear("Is it a fort's garrison that patrols? From which fort, and which two squares?")
    beat = clause.squares()
    if len(beat) != 2 or (distance(*beat) != 1 and not clause.has("boat", "ship")):
        raise Unclear("A patrol covers two adjacent squares: which?")
    unnumbered = fort or clause.has("armies", "they", "each")
    earlier = context.entries[-1].order if context.entries else None
    if clause.has("they") and not clause.has(*TROOPS) and isinstance(earlier, o.March) and earlier.condition:
        return [o.Patrol((beat[0], beat[1]), earlier.armies, fort)]  # "If not, they patrol instead".
    armies = head_count(clause) or (0 if unnumbered else 1)  # The rules say "assign an army".
    if not armies or (fort and armies == THE_REST) or clause.has("each"):
        raise Unclear("How many armies patrol?")
    kit = kit_of(clause, context)
    if set(kit) - {"boats", "ships", "artefacts"}:
        raise Unclear("A patrol can take only boats, ships and artefacts: what goes with it?")
    return [o.Patrol((beat[0], beat[1]), armies, fort, **kit)]


def garrison(clause: Clause, context: Context) -> list[o.Order]:
    armies = head_count(clause) or _just_hired(clause, context)
    _take_from_castle(clause)
    if armies <= 0 or clause.find("from"):
        raise Unclear("How many armies join or leave the garrison?")
    for entry in context.entries[-1:]:
        fort = entry.order
        if isinstance(fort, o.BuildFort) and not fort.armies and set(_named(clause)) <= {fort.at}:
            clause.squares()
            entry.order = replace(fort, armies=armies)
            return []
        if isinstance(fort, o.Repair) and fort.at != o.CASTLE and clause.says("its") and not clause.has("square"):
            return [o.Garrison(fort.at, armies)]
    place = context.place(clause, "Which fort?")
    context.forts.add(place)
    return [o.Garrison(place, armies)]


def _named(clause: Clause) -> list[str]:
    return [token.value for token in clause.find("square")]


def withdraw(clause: Clause, context: Context) -> list[o.Order]:
    if clause.has("fort") and [clause.lead(s).value for s in clause.find("square")] == ["from", "to"]:
        return _transfer(clause, context)
    place = context.place(clause, "Withdraw from where?")
    if not clause.has("siege") and (clause.has("fort", "garrison") or place in context.forts):
        armies = head_count(clause)
        if armies <= 0 or clause.has("foe") or clause.verb == "abandon":
            raise Unclear(f"How many armies leave the fort at {place}, or is a siege being lifted?")
        leads = [clause.lead(token) for token in clause.tokens if token.means("square", "fort")]
        if any(lead.means("to", "into") and lead.text.lower() != "in" for lead in leads):
            raise Unclear("Which fort do they leave, and where do they go?")
        return [o.Garrison(place, -armies)]
    if clause.verb == "abandon" and not clause.has("siege"):
        raise Unclear(f"What is abandoned at {place}?")
    if clause.has("all"):
        head_count(clause)
    return [o.Withdraw(place)]


def _transfer(clause: Clause, context: Context) -> list[o.Order]:
    """ "Move 2 armies from the K9 fort to the L9 fort"."""
    squares, armies = clause.squares(), head_count(clause)
    if len(squares) != 2 or len(clause.find("fort")) != 2 or armies <= 0 or clause.has("foe", "siege", "name"):
        raise Unclear("How many armies leave which fort, and for where?")
    context.forts.update(squares)
    return [o.Garrison(squares[0], -armies), o.Garrison(squares[1], armies)]


def continue_siege(clause: Clause, context: Context) -> list[o.Order]:
    what = clause.head.text.lower().partition(" ")[2]
    is_named = clause.has("siege", "march") or (clause.has("fort") and not clause.has("garrison"))
    if not is_named and not what.endswith(("ing", "siege")):
        raise Unclear("What is to be continued?")
    if clause.has("more") and clause.has(*TROOPS):
        (reinforcement,) = march(clause, context)[:1]
        return [o.ContinueSiege(squares_of(reinforcement)[0]), reinforcement]
    if clause.has("there", "they") or Clause(clause.before(clause.head, 9)).has("square"):
        head_count(clause)  # "With the 5 already there", "the 5 at K9 continue".
    return [o.ContinueSiege(context.place(clause, "Which siege?"))]


def sally(clause: Clause, context: Context) -> list[o.Order]:
    from_within = any(t.means("sally") and "siege" not in t.text.lower() for t in clause.tokens) or clause.has("from")
    if not from_within:
        raise Unclear("Is that a sally from inside, or an attack from outside?")
    place = context.place(clause, "From which fort?") if clause.has("square", "fort") else o.CASTLE
    defenders = [foe.count or 0 for foe in clause.find("foe") if foe.counted and foe.text.lower() == "defenders"]
    armies = defenders[0] if defenders else head_count(clause)
    if not armies or (armies == THE_REST and place != o.CASTLE):
        raise Unclear("How many armies sally?")
    return [o.Sally(place, armies)]


def stay(clause: Clause, context: Context) -> list[o.Order]:
    """Staying needs no order, but those who stay are not among "the rest"."""
    if clause.has("siege") and clause.has("square") and not clause.has("home", "castle"):
        return continue_siege(clause, context)
    last = context.entries[-1].order if context.entries else None
    if isinstance(last, o.BuildFort) and not last.armies and clause.has("there", "fort"):
        return garrison(clause, context)
    already_there = Clause(clause.before(clause.head, 12)).has("fort", "garrison")
    if not already_there and _stays_elsewhere(clause):
        raise Unclear("Is that a patrol, a garrison or a march?")
    if not clause.has("fort", "garrison") and clause.has(*TROOPS):
        staying = head_count(clause) + clause.amount("archers")
        if context.at_home is not None and staying != THE_REST:
            context.at_home = context.at_home + staying if staying else None
    clause.take("square", "number", "armies", "archers", "bows", "special", "siege_weapon", "boat", "ship")
    if clause.has("home", "castle", "fort"):
        clause.take("artefact")
    return []


def _stays_elsewhere(clause: Clause) -> bool:
    """Armies only stay where they are by default in their own castle. "2 hold the hill" sends them somewhere."""
    if clause.has("castle", "home") or _holds_the_fort(clause):
        return any(at(clause.after(name), 0).means("castle") for name in clause.find("name"))
    departs = clause.head.text.lower().startswith("leave") and Clause(clause.before(clause.head)).has(*TROOPS)
    return clause.has("square", "fort", "siege") or departs or (clause.has("site") and clause.has(*TROOPS))


def _holds_the_fort(clause: Clause) -> bool:
    """Said of "the rest", with no square, it is only the saying."""
    return clause.says("hold", "holds") and clause.has("rest") and clause.has("fort") and not clause.has("square")


def equip(clause: Clause, context: Context) -> list[o.Order]:
    """An afterthought about a force already sent: "One of them carries the Bloody Standard"."""
    named = set(clause.squares())
    moves = [entry for entry in context.moves() if named <= set(squares_of(entry.order))]
    if clause.has("scout", "march", "patrol"):
        moves = [entry for entry in moves if clause.has(entry.kind)]
    moves = [entry for entry in moves if entry.line == context.line][-1:] or moves
    kit = kit_of(clause, context)
    if len(moves) != 1 or any(not hasattr(moves[0].order, key) for key in kit):
        raise Unclear("Which force does that go with?")
    order = moves[0].order
    if "artefacts" in kit:
        clause.taken.update(token for token in clause.find("number", "armies") if token.count in (1, None))
        kit["artefacts"] = tuple(dict.fromkeys(getattr(order, "artefacts", ()) + kit["artefacts"]))
    if any(getattr(order, key) and getattr(order, key) != value for key, value in kit.items() if key != "artefacts"):
        raise Unclear("Is that as well as what the force already has?")
    moves[0].order = replace(order, **kit)
    return []


def arm(clause: Clause, context: Context) -> list[o.Order]:
    """An afterthought about the march just ordered: "Two of them are archers"."""
    entry = context.moves()[-1]
    counts = {token.count for token in clause.take("number", "armies", "archers", "bows") if token.counted}
    counts |= {token.count for token in clause.tokens if token.kind == "number"}
    archers = counts.pop() or 0 if len(counts) == 1 else 0
    if not isinstance(entry.order, o.March) or entry.order.archers or not 0 < archers <= entry.order.armies:
        raise Unclear("How many archers, and with which march?")
    entry.order = replace(entry.order, archers=archers)
    return []
