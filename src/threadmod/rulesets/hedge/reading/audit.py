"""The last pass over a post, which makes sure that nothing is dropped in silence.

The grammar never decides that words are only chat. Each square, amount and order verb that it has not turned into an
order or a question arrives here, and is a doubt unless the orders account for it or it has one of the excuses below.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.chat import comments_on_a_square, describes_the_map, is_report
from threadmod.rulesets.hedge.reading.clauses import FACTS, TROOPS, WEAK, Clause, is_income
from threadmod.rulesets.hedge.reading.context import squares_of
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.trades import EQUIPMENT, MATERIALS, PRICE
from threadmod.rulesets.hedge.reading.vocabulary import is_plain

Amount = tuple[str, int]

_ORDERS_OF_VERB: dict[str, tuple[type[o.Order], ...]] = {
    **dict.fromkeys(("march", "reinforce", "continue"), (o.March, o.ContinueSiege, o.Sally, o.Garrison)),
    **dict.fromkeys(("build", "buy"), (o.Build, o.BuildFort, o.Expand, o.Buy)),
    **dict.fromkeys(("withdraw", "abandon"), (o.Withdraw, o.Garrison)),
    **dict.fromkeys(("dismantle", "burn", "fill", "flood", "wall"), (o.Dismantle,)),
    "expand": (o.Expand, o.March),
    "garrison": (o.Garrison, o.BuildFort),
    "scout": (o.Scout,),
    "patrol": (o.Patrol,),
    "sally": (o.Sally,),
    "sell": (o.Sell,),
    "give": (o.Give,),
    "allow": (o.AllowPassage,),
    "repay": (o.Repay,),
    "repair": (o.Repair,),
}
_RULE_WORDS = (
    *("march", "attack", "besieg", "scout", "patrol", "build", "buy", "sell", "repair", "repay", "sally", "expand"),
    *("dismantl", "garrison", "withdraw"),
)
_BOOKKEEPING = (
    *("of", "cost", "price", "worth", "used", "gone"),
    *("exactly", "just", "only", "altogether", "i", "will", "be"),
)
_WOOD_EACH = {"bows": (1, 2), "siege_weapon": (2,), "boat": (2,), "ship": (6, 8)}  # With and without a workshop.
_FEATURE_STONE = 10


@dataclass
class Leftover:
    """A clause, and those of its tokens that went into no order and no question."""

    clause: Clause
    tokens: list[Token]
    words: str
    asks: bool  # Its sentence is a question.
    in_story: bool
    line: int


def unaccounted(leftover: Leftover, orders: Sequence[o.Order]) -> Token | None:
    """The first square, amount or order verb that nothing explains."""
    clause = leftover.clause
    if is_income(clause):
        return None
    suspects = (token for token in leftover.tokens if _is_unexplained(token, leftover, orders))
    return next((token for token in suspects if not _is_denied(token, clause)), None)


def _is_unexplained(token: Token, leftover: Leftover, orders: Sequence[o.Order]) -> bool:
    clause = leftover.clause
    if token.kind == "square":
        return not _square_is_explained(token, clause, orders)
    if not leftover.asks and _is_vague_order(token, clause, orders):
        return True
    if _is_amount(token, leftover, orders):
        return not _amount_is_explained(token, clause, orders)
    return _is_command(token, leftover, orders) and not any(isinstance(x, _ORDERS_OF_VERB[token.value]) for x in orders)


def _is_amount(token: Token, leftover: Leftover, orders: Sequence[o.Order]) -> bool:
    clause = leftover.clause
    if token.kind == "number":  # One that counts nothing of the game's, as in "36 hours", is no amount.
        return token.text[0].isdigit() and not at(clause.after(token), 0).means("word", "foe", "earlier", "site")
    if token.kind == "artefact":
        return not leftover.asks and (token.text[0].isupper() or clause.has("verb", "with"))
    if not token.means("thing", "special", "feature"):
        return False
    if token.counted:
        return token.count != 1 or not leftover.asks  # "Can one unit carry it?"
    if token.means("special", "archers", *EQUIPMENT) and Clause(clause.before(token)).has("the", "my"):
        return not leftover.asks and not _is_sent(token, orders)
    single = at(clause.before(token), 0).means("a", "another") and token.means("feature", "special", *EQUIPMENT)
    single |= token.kind == "feature" and clause.verb in ("get", "spend")
    shared_out = token.means(*MATERIALS) and clause.has("name", "you", "him", "debt", "hedge", "all", "rest", *WEAK)
    return (single or shared_out) and not leftover.asks


def _is_sent(kit: Token, orders: Sequence[o.Order]) -> bool:
    """Whether "the catapults" or "my skeletons" go with some force, or there is no march for them to go with."""
    field = "special" if kit.kind == "special" else {"bows": "archers"}.get(kit.value, f"{kit.value.rstrip('s')}s")
    return any(getattr(x, field, None) for x in orders) or not any(isinstance(x, o.March) for x in orders)


def _is_command(token: Token, leftover: Leftover, orders: Sequence[o.Order]) -> bool:
    """One of the rules' own verbs, or a word for one that opens a clause and has an object or no order beside it."""
    if at(leftover.clause.after(token), 0).means("is"):
        return False  # "Patrols are for cowards".
    if token.kind != "verb" or token.value in (*WEAK, "stay") or token.noun or token.inflected or leftover.asks:
        return False
    clause = leftover.clause
    opens = all(word.means("break", "please") for word in clause.before(token, 9))
    acts = not orders or clause.has("thing", "site", "foe", "direction") or clause.has("buy")
    return token.text.lower().startswith(_RULE_WORDS) or (opens and acts)


def _is_vague_order(token: Token, clause: Clause, orders: Sequence[o.Order]) -> bool:
    """No square, amount or verb of the rules, yet no chat: "add a feature", "more men for the giant", "west again"."""
    if token.means("direction"):
        return not orders
    if token.means("joint") and clause.has("name", "march"):
        return not any(getattr(order, "ally", None) for order in orders)
    if token.means(*WEAK):
        opens = all(word.means("break", "please") or word.text == "I" for word in clause.before(token, 9))
        wanted = clause.has("site", "foe", "another", "materials", "wares", "cap", "feature", *EQUIPMENT)
        acts = opens and (wanted or (not orders and token is clause.tokens[0]))
    else:
        sent = token.means("armies") and clause.has("foe", "site") and not clause.has("castle", "county", "home")
        acts = sent or _is_acted_on(token, clause)
    return acts and not clause.has("state", "not") and not clause.head.inflected


def _is_acted_on(noun: Token, clause: Clause) -> bool:
    """Something of the game's as the object of an unknown command: "ditch the fort", "disband an army"."""
    if not noun.means("site", "thing", "special", "patrol", "garrison") or noun.means("ground", "county"):
        return False
    lead_up = [word for word in clause.before(noun, 9) if not word.means("break", "please", "filler")]
    if not 2 <= len(lead_up) <= 4 or not lead_up[-1].means("the", "my", "a"):
        return False
    verb = lead_up[-3] if len(lead_up) > 2 and is_plain(lead_up[-2].text) else lead_up[-2]
    commands = verb.means("word", "go") and not is_plain(verb.text) and not verb.text.endswith(("ed", "s"))
    return commands and all(is_plain(word.text) for word in lead_up if word.start < verb.start)


def _is_denied(token: Token, clause: Clause) -> bool:
    """ "No marching", "I won't attack B6", "can't afford a Moat"."""
    if len(clause.find("not")) > 1 or any(word.text.lower() in ("except", "without") for word in clause.find("not")):
        return False  # "No reason not to buy 2 stone", "nothing except 1 boat".
    if token.kind == "verb" and clause.has("not") and not clause.has(*FACTS, "site", "foe"):
        return True
    lead_up = [word for word in clause.before(token, 12) if not word.means("the", "a", "to", "on")]
    denials = [index for index, word in enumerate(lead_up) if word.means("not", "rather")]
    if not denials:
        return False
    since = Clause([*lead_up[denials[-1] + 1 :], token])
    return not since.has("break", "stop") and len(since.find("verb")) <= 1 and len(lead_up) - denials[-1] <= 5


def _square_is_explained(square: Token, clause: Clause, orders: Sequence[o.Order]) -> bool:
    if is_report(clause) or describes_the_map(clause):
        return True
    if comments_on_a_square(clause) and any(isinstance(order, o.March | o.Scout | o.Patrol) for order in orders):
        return True
    is_about_foes = Clause(clause.before(square, 2)).has("foe") and not clause.verb and not clause.has("my", "to")
    if any(troops.counted or not (troops.spoken or is_about_foes) for troops in clause.find(*TROOPS)):
        return False
    if Clause(clause.before(square, 3)).has("castle") and not clause.verb and not clause.has("to", "on"):
        return True  # The address at the head of a post.
    return any(square.value in squares_of(order) for order in orders) and not clause.has("name", "you", "him")


def _amount_is_explained(amount: Token, clause: Clause, orders: Sequence[o.Order]) -> bool:
    if is_report(clause):
        return True
    if amount.aside:
        clause = Clause([token for token in clause.tokens if token.aside])
    if clause.has("received") and not clause.has("square", "arrow", "you"):
        return True
    ordered = {name for x in orders for name in (getattr(x, "feature", ""), *getattr(x, "artefacts", ()))}
    if amount.value in ordered and not clause.has("another", "you", "him"):
        return True
    if clause.has("name", "you", "him", "hedge", "please"):
        return False
    is_stock = amount.kind != "feature" or Clause(clause.before(amount, 9)).has("tally") or clause.has("for", "cap")
    if (
        is_stock
        and clause.has("tally", "cap")
        and not clause.has("square", "site")
        and not (clause.has("more") and amount.means("armies"))
        and clause.verb in ("", "get", "stay")
    ):
        return not (clause.has("gold") and clause.has("for"))
    if amount.kind == "number" and at(clause.before(amount), 0).means("is") and not clause.has("word", "to", "on"):
        return any(count == amount.count for _, count in _prices(orders))  # "That's 10".
    if not amount.counted and amount.means(*EQUIPMENT):
        return any(getattr(order, "item", "") == amount.value for order in orders) and not clause.has("another")
    is_bookkeeping = all(word.value in _BOOKKEEPING for word in clause.find("word"))
    is_bookkeeping &= not clause.has("more", "another", "to", "site")
    return (is_bookkeeping or amount.aside) and (amount.value, amount.count) in _prices(orders)


def _prices(orders: Sequence[o.Order]) -> set[Amount]:
    """What the orders cost or fetch, singly and in all, and the armies they use."""
    prices = [price for order in orders for price in _price(order)]
    totals: Counter[str] = Counter()
    for thing, count in prices:
        totals[thing] += count
    sold = sum(order.count for order in orders if isinstance(order, o.Sell))
    used = sum(getattr(order, "armies", isinstance(order, o.Scout)) for order in orders)
    return {*prices, *totals.items(), ("gold", sold // PRICE), ("armies", used)}


def _price(order: o.Order) -> Iterator[Amount]:
    match order:
        case o.Buy():
            yield "gold", PRICE * order.count
        case o.Sell():
            yield "gold", order.count // PRICE
        case o.Repay():
            yield "gold", order.gold
        case o.Build():
            yield from (("wood", each * order.count) for each in _WOOD_EACH[order.item])
        case o.Expand():
            yield "stone", _FEATURE_STONE
        case o.BuildFort() | o.Repair():
            yield from (("wood", order.wood), ("stone", order.stone))
