"""Which kind of order a frame would make. Its verb decides if it can, and otherwise what it names."""

from collections.abc import Callable

from threadmod.orders import UnclearError
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading import armies, dealings
from threadmod.rulesets.hedge.reading.frames import EQUIPMENT, Frame

Maker = Callable[[Frame], list[o.Order]]
Made = list[o.Order] | UnclearError | None  # None if the frame is talk.

_BY_VERB: dict[str, Maker] = {
    "scout": armies.scout,
    "patrol": armies.patrol,
    "sally": armies.sally,
    "sell": dealings.sell,
    "repay": dealings.repay,
    "repair": dealings.repair,
    "dismantle": dealings.dismantle,
    "hire": dealings.acquire,
    "buy": dealings.acquire,
    "build": dealings.acquire,
}


def made_of(frame: Frame) -> Made:
    if not (maker := maker_for(frame)):
        return None
    try:
        orders = maker(frame)
        frame.check_all_taken(orders)
    except UnclearError as unclear:
        return unclear
    return orders


def maker_for(frame: Frame) -> Maker | None:
    if frame.find("report"):
        return None
    if maker := _with_another_lord(frame):
        return maker
    if _is_a_new_fort(frame):
        return armies.build_fort
    verbs = frame.verbs[1:] if frame.verbs == ["build", "patrol"] else frame.verbs  # "Set up a patrol".
    if verb := next((each for each in verbs if each in _BY_VERB), ""):
        return _BY_VERB[verb]
    is_a_statement = frame.find("state") and not frame.find("verb", "archers", "bows")
    return None if is_a_statement else _for_a_stronghold(frame) or _for_goods(frame) or _for_a_march(frame)


def _with_another_lord(frame: Frame) -> Maker | None:
    has = frame.find
    if has("square") or not has("player", "you", "him"):
        return None
    if has("allow") or (has("via") and {"may", "can", "let", "welcome", "free"} & set(frame.words())):
        return dealings.allow
    is_handed_over = has("thing") and has("go", "spend", "repay", "to", ">") and set(frame.verbs) <= {"repay"}
    is_got = (
        frame.parts[0].means("player") and frame.after(frame.parts[0]).word == "gets" and has("gold", "wood", "stone")
    )
    return dealings.give if has("give") or is_handed_over or is_got else None


def _is_a_new_fort(frame: Frame) -> bool:
    words, forts = frame.words(), frame.find("fort")
    if not forts or not set(frame.verbs) <= {"build", "buy", "garrison", "stay"}:
        return any(part.word.startswith("fortif") for part in frame.find("build"))
    earlier = words[: frame.parts.index(forts[0])]
    if frame.find("build", "buy") or "build" in frame.verbs or {"a", "new"} & set(earlier[-2:]):
        return True
    # "Fort on K9, 5 wood", unless there is one there already.
    stands = any(part.value in frame.own("fort") for part in frame.find("square")) or frame.find("+", "more", "state")
    squares = [part.word for part in frame.find("square")]
    is_first = squares and set(earlier) <= {"-", ":", "also", *squares}
    return bool(is_first and not stands and (frame.find("wood", "stone") or not frame.find("garrison")))


def _for_a_stronghold(frame: Frame) -> Maker | None:
    has = frame.find
    is_emptied = has("withdraw") and any(part.value in frame.own("fort") for part in has("square"))
    is_counted = any(part.count for part in has("armies", "number"))
    if _is_about_a_garrison(frame) and (has("garrison") or is_counted or is_emptied):
        return armies.garrison
    is_sieging = has("siege") or any(part.form == "ing" for part in has("march"))
    goes_on = has("continue", "stay") or (has("siege") and has("go") and not has("armies", "number"))
    return armies.siege if has("withdraw") or (is_sieging and goes_on) else None


def _is_about_a_garrison(frame: Frame) -> bool:
    has, so_far = frame.find, frame.so_far
    if has("garrison") or (has("withdraw") and has("fort") and not has("siege")):
        return True
    if has("stay", "march"):
        return False
    squares = {part.value for part in has("square")} or {so_far.square for _ in has("there")}
    if squares and frame.holdings.are_known:
        return squares <= set(frame.own("fort")) and not has("siege")
    if has("fort"):
        return bool(has("into", "from", "get", "reinforce") or frame.parts[0].means("+") or not squares)
    return bool(has("there") and not has("square")) and any(isinstance(each, o.Repair) for each in so_far.orders[-1:])


def _for_goods(frame: Frame) -> Maker | None:
    has, things = frame.find, frame.find("thing")
    if has("feature") and has("castle") and has("expand", "get"):
        return dealings.acquire
    if has("square", "stay"):
        return None
    is_paid_off = any(part.word.startswith("pa") for part in has("spend")) and "off" in frame.words()
    if (has("debt") or is_paid_off) and not has("player") and has("verb", "gold", "number"):
        return dealings.repay
    is_turned_into = has("wood", "stone", "gold") and len(has("thing", "feature")) > 1 and has(">", "into", "for")
    is_exchanged = has("spend") or is_turned_into
    if is_exchanged and len(things) > 1 and things[-1].means("gold") and not has("get"):
        return dealings.sell
    is_priced = frame.parts[0].means("+") and any(piece.bracketed and piece.has("gold") for piece in frame.pieces)
    # "+2 armies" is a purchase from a lord who gains none.
    is_hired = frame.parts[0].means("+") and bool(things) and has("armies") == things and frame.holdings.are_known
    is_priced = is_priced or (is_hired and not frame.holdings.income.get("armies"))
    if has("expand") or (
        has("thing", "feature") and (has("get") or (has("grab") and not has("there")) or is_exchanged or is_priced)
    ):
        return dealings.acquire
    if has("feature") and has("go") and frame.amounts("feature"):
        return dealings.acquire
    # "Tower", "2 bows, 1 boat".
    is_a_list = all(part.means("feature", *EQUIPMENT, "mark", "wood", "stone") or part.is_idle for part in frame.parts)
    return dealings.acquire if is_a_list and has("feature", *EQUIPMENT) and not frame.pieces[0].bracketed else None


def _for_a_march(frame: Frame) -> Maker | None:
    """Armies and a square make a march even with no verb that is known, unless the words read like a report."""
    has = frame.find
    troops = [part for part in has("armies", "archers", "special", "number") if part.count]
    if has("stay") and not has("artefact"):
        return None
    if {"march", "reinforce", "expand"} & set(frame.verbs):
        return armies.march
    if has("go", "grab") and (troops or (has("square") and not any(part.form for part in has("verb")))):
        return armies.march
    strange = [part for part in frame.parts[:-1] if part.is_strange]
    is_directed = has("to", ">", "into", "armies", "with")
    is_terse = len(strange) <= (4 if is_directed else 0) and not any(part.word.endswith("ed") for part in strange)
    return armies.march if has("square") and troops and is_terse else None
