"""From one clause to its orders: chooses the reading, then checks that it explains every fact in the clause."""

from collections.abc import Callable

from threadmod.rulesets.hedge.orders import BuildFort, ContinueSiege, Order
from threadmod.rulesets.hedge.reading import moves, scouting, trades
from threadmod.rulesets.hedge.reading.chat import comments_on_a_square, is_report
from threadmod.rulesets.hedge.reading.clauses import (
    FACTS,
    MOVING,
    TROOPS,
    WEAK,
    Clause,
    Unclear,
    is_concrete,
    is_income,
)
from threadmod.rulesets.hedge.reading.commitment import check_commitment, is_denied, is_from_me
from threadmod.rulesets.hedge.reading.context import Context
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.trades import MATERIALS
from threadmod.rulesets.hedge.reading.vocabulary import is_plain

Reading = Callable[[Clause, Context], list[Order]]

_BY_VERB: dict[str, Reading] = {
    "march": moves.march,
    "scout": scouting.scout,
    "patrol": moves.patrol,
    "garrison": moves.garrison,
    "reinforce": moves.go,
    "continue": moves.continue_siege,
    "sally": moves.sally,
    "stay": moves.stay,
    "buy": trades.buy,
    "sell": trades.sell,
    "give": trades.give,
    "allow": trades.allow,
    "repay": trades.repay,
    "repair": trades.repair,
    **dict.fromkeys(("withdraw", "abandon"), moves.withdraw),
    **dict.fromkeys(("build", "expand"), trades.acquire),
    **dict.fromkeys(("dismantle", "burn", "fill", "flood", "wall"), trades.dismantle),
}
_ERRANDS = ("march", "scout", "patrol")
_GRANTING = ("let", "letting", "can", "may", "free", "welcome")
_PLAIN_ORDERS = ("march", "attack", "scout", "patrol", "build", "buy", "sell", "repair", "repay", "sally", "expand")


def read_clause(clause: Clause, context: Context) -> list[Order]:
    """Raises `Unclear` if the clause looks like an order and cannot be read safely.

    The tokens that the reading explains are left in `clause.taken`; the audit answers for the rest.
    """
    reading = _reading(clause, context)
    if reading is None:
        return _passage(clause, context)
    if is_denied(clause):
        return []
    if reading is not moves.stay:
        check_commitment(clause, context)
    orders = reading(clause, context)
    if left := [token for token in clause.find(*FACTS) if not _is_harmless(token, clause)]:
        raise Unclear(f"What does “{left[0].text}” mean here?")
    if reading is not moves.stay:
        clause.taken.update(token for token in clause.tokens if not (token.aside and token.means(*MATERIALS)))
    return orders


def _reading(clause: Clause, context: Context) -> Reading | None:
    if _names_archers(clause, context):
        return moves.arm
    if _is_afterthought(clause, context):
        return moves.equip
    if _is_news(clause) or is_income(clause) or comments_on_a_square(clause):
        return None
    if _mans_new_fort(clause, context):
        return moves.garrison
    if not clause.verb:
        clause.implied = _implied_verb(clause, context)
    elif clause.conditional and clause.verb == "garrison" and clause.head.text.lower().endswith(" in"):  # "Move in".
        clause.head.value = "garrison" if clause.has("fort") or context.square in context.forts else "march"
    if clause.verb == "garrison" and clause.has("castle") and not clause.has("fort", "square", "from"):
        return moves.stay
    if clause.verb == "garrison" and clause.has("fort") and clause.has("wood", "stone"):
        return trades.acquire  # "5 wood -> fort at K12, manned by 2".
    if clause.verb in _BY_VERB:
        acts_on_it = context.square and clause.verb not in MOVING and Clause(clause.after(clause.head)).has("there")
        acts_on_it = acts_on_it or " it " in clause.head.text.lower()
        return _BY_VERB[clause.verb] if acts_on_it or _has_object(clause) else None
    if clause.has("siege") and clause.has("square") and not clause.has("state"):
        return moves.go if clause.has(*TROOPS) else _unknown
    return _weak_reading(clause, context) if clause.verb else _verbless_reading(clause)


def _implied_verb(clause: Clause, context: Context) -> str:
    """From a heading, from the siege just continued, or from the scouts just announced."""
    if clause.has("state") or not clause.has(*FACTS):
        return ""
    fits = clause.has("square") == (context.heading in (*MOVING, "repair")) or clause.has("fort", "castle")
    if context.heading and fits:
        return context.heading
    besieging = bool(context.entries) and isinstance(context.entries[-1].order, ContinueSiege)
    if besieging and clause.has("more") and _counts_troops(clause):
        return "go"
    is_run = context.nearby.verb == "scout" and len(clause.find("square")) == scouting.SCOUT_RANGE
    labelled = any(at(context.nearby.after(run), 0).text == ":" for run in context.nearby.find("runs"))
    return "scout" if is_run or (labelled and clause.has("square")) else ""


def _passage(clause: Clause, context: Context) -> list[Order]:
    """Leave to cross is the one order that needs no square, amount or set verb, so the audit cannot see it."""
    my_land = any(Clause(clause.before(land)).has("my") for land in clause.find("county"))
    if not (clause.has("name", "you") and my_land and clause.has("via", "spend")) or clause.has("not"):
        return []
    granted = any(token.text.lower() in _GRANTING for token in clause.tokens)
    if not granted or clause.has("hedge", "modal") or is_concrete(clause):
        raise Unclear("Is that leave to cross the county?")
    return trades.allow(clause, context)


def _mans_new_fort(clause: Clause, context: Context) -> bool:
    """ "Build a fort at K9, assign 3 armies"."""
    fort = context.entries[-1].order if context.entries else None
    if not isinstance(fort, BuildFort) or fort.armies or clause.verb not in ("", "go", "get", "give"):
        return False
    return _counts_troops(clause) and not clause.has("square", "home", "castle", "name", *MATERIALS)


def _is_news(clause: Clause) -> bool:
    """ "The dragon moved to K9", "they're all scouted", "the garrison at K9 is bored"."""
    subject = Clause(clause.before(clause.head, 2))
    if (
        at(clause.after(clause.head), 0).means("is")
        and clause.verb
        and not clause.has(*FACTS, "site", "foe", "direction")
    ):
        return True
    if clause.head.inflected and subject.has("state") and not clause.has(*FACTS, "site"):
        return True
    if clause.has("cap") and clause.verb in ("", *WEAK) and not clause.has("square", "feature", *MATERIALS):
        return True
    if clause.head.noun and Clause(clause.before(clause.head, 2)).has("state") and not clause.has("square", *TROOPS):
        return True  # "That's a patrol".
    if clause.head.noun and clause.verb == "garrison" and clause.has("state") and not clause.has(*TROOPS):
        return True
    return is_report(clause) and not (clause.verb and _counts_troops(clause))


def _names_archers(clause: Clause, context: Context) -> bool:
    """ "Two of them carry bows"."""
    some = clause.has("including") or (clause.tokens[0].kind == "number" and at(clause.tokens, 1).means("is"))
    among = some and clause.has("archers", "bows") and not clause.has("square", "not", "wood")
    return among and clause.verb in ("", "go", "give", "spend", "get") and bool(context.moves())


def _is_afterthought(clause: Clause, context: Context) -> bool:
    if clause.verb not in ("", "go", "give", "spend", "get", "reinforce", *_ERRANDS) or not context.moves():
        return False
    if clause.verb in _ERRANDS and not clause.head.noun and clause.has("square"):
        return False
    if context.heading in ("build", "buy") and not clause.verb:
        return False
    if clause.has("wood", "stone", "gold", "feature") or (clause.head.means("scout") and not clause.has("the", "my")):
        return False
    troops = [token for token in clause.find(*TROOPS) if not (token.count == 1 and clause.has("artefact"))]
    if troops or (clause.has("square") and clause.has("boat", "ship", "armies", "number")):
        return False
    if clause.has("joint", "via") and clause.has("name"):
        return True
    carried = clause.has("with", "they", "go", "give", "spend", *_ERRANDS)
    carried |= is_concrete(clause) and not context.nearby.says(":")  # "Works: 1 boat" may be one to build.
    return clause.has("artefact") or (clause.has(*moves.KIT) and carried and not clause.has("get"))


def _has_object(clause: Clause) -> bool:
    """A verb with nothing to act on is talk ("we shall fight"), unless it is one of the game's own, as a command."""
    head = clause.head
    if clause.verb == "stay":
        return not clause.has(*MATERIALS, "feature")
    if is_concrete(clause):
        return True
    sent = any(not verb.inflected for verb in clause.find("go"))
    if head.noun and not sent and not clause.has("allow", "sally", "direction"):
        return False
    if clause.verb == "allow":
        return clause.has("name", "you", "via", "county")
    opening = [token for token in clause.before(head, 99) if not token.means("break")]
    commands = head.text.lower().startswith(_PLAIN_ORDERS) and len(opening) <= 2
    commands &= clause.verb in MOVING or not head.text.endswith("s")  # "The loser buys the drinks".
    commands |= clause.verb == "march" and not opening and not head.inflected and clause.has("foe", "site")
    if clause.verb in MOVING and not commands:
        return clause.has("thing", "number", "all", "rest") and clause.has("site", "foe", "direction", "there", "sally")
    acts_on_site = any(not site.means("county") for site in clause.find("site"))
    return commands or acts_on_site or clause.has("thing", "special", "feature", "number")


def _weak_reading(clause: Clause, context: Context) -> Reading | None:
    """For "send", "spend" and "get", which are as common in chat as in orders."""
    if clause.verb == "get" and is_from_me(clause):
        return trades.give  # "Orla gets 4 wood from me".
    if clause.has("me") and not clause.has("square", "feature", *trades.EQUIPMENT):
        return None
    if clause.verb == "spend" and clause.head.inflected and not clause.has("on", "for", "to", "into", "name", "debt"):
        return None  # "10 stone spent" is bookkeeping, which the audit checks against the orders.
    if clause.has("debt") and is_concrete(clause):
        return trades.repay
    if clause.has("wood", "stone") and _mends(clause):
        return trades.repair
    if clause.has("fort", "siege") and clause.has("home") and clause.has("square") and clause.verb == "go":
        return moves.withdraw
    if context.nearby.has("scout") and len(clause.find("square")) > 1 and not clause.has(*TROOPS, "each"):
        return scouting.scout  # "Two scouts. The first goes K9, K8".
    if _sends_to_last_square(clause):
        return moves.go
    if clause.has("square") or (clause.verb == "go" and clause.has("fort", "there", "into") and _counts_troops(clause)):
        builds = clause.has("fort") and (clause.has("wood", "stone") or _is_new(clause, "fort"))
        builds = builds and (clause.has("wood", "stone") or not _counts_troops(clause) or clause.has("a"))
        builds = builds or (clause.has("feature") and clause.has("castle") and not clause.has(*TROOPS))
        return trades.acquire if builds else moves.go
    if clause.verb == "go":
        return _aimless_reading(clause)
    if clause.has("feature", *trades.EQUIPMENT) and (is_concrete(clause) or _is_new(clause, "feature", "thing")):
        return trades.acquire
    gained = clause.verb == "get" and (clause.has("from", "state") or clause.head.text.lower().startswith("gain"))
    return trades.exchange if is_concrete(clause) and not gained else None


def _aimless_reading(clause: Clause) -> Reading | None:
    """Something is sent, but to no square."""
    if clause.has(*MATERIALS) and is_concrete(clause):
        return trades.exchange
    if clause.has("home", "castle"):
        return moves.stay
    aimed = clause.has("site", "foe", "direction", "name") and clause.has("thing", "all", "rest")
    return _unknown if aimed or is_concrete(clause) else None


def _mends(clause: Clause) -> bool:
    """ "Put 2 stone into the castle walls"."""
    walls = [token for token in clause.find("castle") if clause.lead(token).means("into", "on", "to")]
    return bool(walls) and not clause.has("feature", "wares", "name", "fort", "square") and is_concrete(clause)


def _sends_to_last_square(clause: Clause) -> bool:
    """ "Send 2 more", "otherwise send 1"."""
    sent = Clause(clause.after(clause.head, 4)) if clause.head.value else clause
    follows_on = clause.conditional or sent.has("more", "another")
    return clause.verb == "go" and follows_on and _counts_troops(sent) and not clause.has("home", "name", "square")


def _counts_troops(clause: Clause) -> bool:
    return any(token.count for token in clause.find("armies", "number"))


def _is_new(clause: Clause, *meanings: str) -> bool:
    """ "A Tower" is one to be built; "the tower" is scenery."""
    return any(
        at(clause.before(token), 0).means("a", "another", "ordinal", "verb") or token.text[0].isupper()
        for token in clause.find(*meanings)
    )


def _verbless_reading(clause: Clause) -> Reading | None:
    """Shorthand such as "3 -> K12" or "Tower (10 stone)"."""
    stated = any(token.means("state") and not token.aside for token in clause.tokens)
    strange = [token for token in clause.tokens if token.kind == "word" and not token.aside and token.value != "of"]
    steps = [token for token in clause.tokens if not token.means("link", "arrow", "stop")]
    if len(steps) == scouting.SCOUT_RANGE and all(step.kind == "square" for step in steps):
        return scouting.scout  # No other order names a chain of three squares.
    if clause.has("square"):
        if stated or not clause.has(*TROOPS, *MATERIALS):
            return _unknown if _counts_troops(clause) and not clause.has("fort", "garrison") else None
        if clause.has("fort") and clause.has("wood", "stone"):
            return trades.acquire if clause.has("armies") else _unknown
        aimed = clause.has("to", "on", "into", "for", "with", "break") and not clause.has(*MATERIALS)
        if _is_bound_for_square(clause):
            clause.guessed = _unknown_verb(clause)
            return moves.go
        return moves.go if aimed and (not strange or clause.has("boat", "ship", "arrow")) else _unknown
    if clause.has("home", "castle") and clause.has(*TROOPS) and not clause.has(*MATERIALS, "feature", "more", "from"):
        return moves.stay
    if stated or not clause.has(*FACTS) or clause.has("from", "home"):
        return None
    if any(at(clause.before(item), 0).means("the") for item in clause.find("feature", *trades.EQUIPMENT)):
        return None  # "2 wood for the boat" is bookkeeping, which the audit checks against the orders.
    if clause.has("feature") and clause.has("please") and not clause.has("not"):
        return trades.acquire
    priced = len({token.value for token in clause.find("thing", "feature")}) > 1 and clause.has(*MATERIALS)
    for_lord = any(clause.lead(name).means("for") for name in clause.find("name"))
    if (
        (for_lord or (clause.has("debt", "name") and clause.has("to")))
        and clause.has(*MATERIALS)
        and is_concrete(clause)
    ):
        return trades.exchange
    traded = clause.has("to", "for", "into", "on") or any(token.aside for token in clause.find(*MATERIALS))
    if priced and is_concrete(clause) and (traded or clause.has("feature")) and len(strange) < 3:
        return trades.exchange
    aimed = clause.has("to", "on") and clause.has("site", "foe", "direction", "name")
    wished_for = _is_new(clause, "feature") and not clause.has("modal")
    bare = len(strange) <= (2 if wished_for else 0) and clause.has("feature", *trades.EQUIPMENT)
    return _unknown if bare or (is_concrete(clause) and (aimed or clause.has("armies", "archers"))) else None


def _is_bound_for_square(clause: Clause) -> bool:
    """With a verb we do not know, several armies that head for one square or an enemy in it can only be marching."""
    squares, troops = clause.find("square"), clause.find("armies", "number")
    if len(squares) != 1 or len(troops) != 1 or (troops[0].count or 0) < 2 or troops[0].start > squares[0].start:
        return False
    is_past = any(token.text.endswith("ed") for token in clause.find("word"))
    if is_past or clause.has("name", "fort", "home", "castle", "not", *MATERIALS):
        return False
    hunts = any(foe.start > troops[0].start and clause.lead(foe).means("armies") for foe in clause.find("foe"))
    hunts |= any(clause.lead(foe).means("on") for foe in clause.find("foe"))
    return hunts or clause.lead(squares[0]).text.lower() in ("to", "into", "onto", "upon", "against")


def _unknown_verb(clause: Clause) -> list[Token]:
    """The one strange word before the square, if there is only one."""
    (square,) = clause.find("square")
    strange = [t for t in clause.before(square, 99) if t.kind == "word" and not is_plain(t.text)]
    return [t for t in strange if not at(clause.before(t), 0).means("the", "my", "a")][:1]


def _unknown(clause: Clause, context: Context) -> list[Order]:
    raise Unclear("Is this an order, and if so, which?")


def _is_another_lords(token: Token, clause: Clause) -> bool:
    """ "...so she can finish her Tower", or the skeletons that a sally drives off."""
    if token.kind == "feature":
        return clause.verb == "give" and at(clause.before(token), 0).text.lower() in ("his", "her", "their", "your")
    lead_up = clause.before(token, 2)
    return clause.verb == "sally" and at(lead_up, 0).means("word", "march", "on") and at(lead_up, 1).means("the")


def _is_harmless(token: Token, clause: Clause) -> bool:
    """Sums in brackets, and nouns that only set the scene."""
    if token.aside and token.means(*MATERIALS, "feature"):
        return True
    if token.kind == "number":
        return token.aside and clause.verb not in (*MOVING, *WEAK, "")
    if token.means("special", "feature") and _is_another_lords(token, clause):
        return True
    if token.kind == "feature":
        return not _is_new(Clause([*clause.before(token), token]), "feature") or clause.has("boat", "ship")
    return token.means("armies", "gold") and not token.counted
