"""The "if" of a sentence. Only what the engine can judge is read; any other condition is a question."""

import re

from threadmod.rulesets.hedge.orders import Condition, March, Order, Outcome, Scout
from threadmod.rulesets.hedge.reading.clauses import Unclear
from threadmod.rulesets.hedge.reading.context import Context, squares_of
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.vocabulary import words_of
from threadmod.rulesets.hedge.squares import Square

OPPOSITE: dict[Outcome, Outcome] = {
    "taken": "not_taken",
    "not_taken": "taken",
    "empty": "occupied",
    "occupied": "empty",
}

_OUTCOMES: dict[Outcome, re.Pattern[str]] = {
    "taken": re.compile(
        r"w[io]ns?|takes?|taken|took|falls?|succe\w+|works?|captured?|victorious|victory|ours|conquer(ed)?"
        r"|dies|kill|slain|slay|prevails?|well|winning"
    ),
    "not_taken": re.compile(r"loses?|loss|defeat|fail(s|ed|ure)?|repelled|repulsed|unsuccessful|beaten|badly"),
    "empty": re.compile(r"empty|unoccupied|undefended|unguarded|clear|free|vacant|deserted|nobody|nobodys|noone"),
    "occupied": re.compile(r"occupied|defended|guarded|inhabited|defenders|enemies|(some|any)(one|body|thing)s?"),
}
_NEGATIONS = re.compile(r"not|isnt|dont|doesnt|unless|cant")
_PADDING = re.compile(
    r"if|should|once|when|provided|providing|assuming|as|so|long|only|it|its|is|are|we|i|they|that|thats|this|the|my|our|a"
    r"|turns?|out|to|be|there|theres|at|on|in|of|home|square|tile|attack|march|assault|scout|finds?|reports?|says?"
    r"|shows?|proves?|comes?|up|back|battle|fight|fort|village|hill|forest|marsh|lair|place|has|been|gets?|still|and|goes"
    r"|do|does|he|she|him|her|them|really|indeed|manage|off|siege|quarry|scouts|scouting|found|living|just|then|coast"
    r"|upon|after|theyre"
)


def split_condition(sentence: list[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """What stands before the condition, the condition, and what follows it."""
    start = next((index for index, token in enumerate(sentence) if token.means("if", "unless")), len(sentence))
    rest = range(start + 1, len(sentence))
    end = next((index for index in rest if sentence[index].text.lower() in (",", "then", ":", "-", "->")), None)
    if end is None or any(_states_outcome(sentence[start:i]) and _opens_order(sentence, i) for i in range(start, end)):
        opens = (i for i in rest if _states_outcome(sentence[start:i]) and _opens_order(sentence, i))
        end = next(opens, None) or next((i for i in rest if _opens_order(sentence, i) and start == 0), len(sentence))
    return sentence[:start], sentence[start:end], sentence[end:]


def _opens_order(sentence: list[Token], index: int) -> bool:
    token = sentence[index]
    if token.means("cancel"):
        return True
    if token.means("they", "number", "armies") and at(sentence, index + 1).kind == "verb":
        return index > 1
    return token.kind == "verb" and not token.noun and index > 2


def _states_outcome(tokens: list[Token]) -> bool:
    return any(pattern.fullmatch(word) for word in _words(tokens) for pattern in _OUTCOMES.values())


def _words(tokens: list[Token]) -> list[str]:
    text = " ".join(token.text for token in tokens if token.kind != "square").lower()
    text = re.sub(r"\b(i|we|they) (clear|beat|defeat|get|secure|claim|seize)\b", r"\1 take", text)
    return list(words_of(re.sub(r"\bno one\b|\bnothing\b", "nobody", text)))


def read_condition(tokens: list[Token], order: Order, context: Context) -> Condition:
    """The condition on `order`. It must be about a square that an earlier order in the post goes to."""
    words = _words(tokens)
    outcomes = [outcome for word in words for outcome, pattern in _OUTCOMES.items() if pattern.fullmatch(word)]
    negations = [word for word in words if _NEGATIONS.fullmatch(word)]
    padding = [word for word in words if _PADDING.fullmatch(word)]
    only_denies = not outcomes and len(negations) == 1 and len(padding) + 1 == len(words) <= 3
    if only_denies and context.condition:  # "If I don't".
        return Condition(context.condition.square, OPPOSITE[context.condition.outcome])
    if len(outcomes) != 1 or len(padding) + len(negations) + 1 != len(words):
        raise Unclear("Only whether a square is taken, not taken, empty or occupied can be judged: what is meant?")
    outcome = OPPOSITE[outcomes[0]] if len(negations) % 2 else outcomes[0]
    named = [Square(token.value) for token in tokens if token.kind == "square"]
    candidates = named or _implied_squares(outcome, order, context)
    if len(candidates) != 1:
        raise Unclear("Which square is the condition about?")
    return Condition(candidates[0], outcome)


def on_spoils(context: Context) -> Condition:
    """What is paid for "with the loot" waits on the march that wins it."""
    marches = [entry.order for entry in context.entries if isinstance(entry.order, March)]
    if len(marches) != 1:
        raise Unclear("Is that loot in hand, or does the order wait on taking a square?")
    return Condition(marches[0].to, "taken")


def _implied_squares(outcome: Outcome, order: Order, context: Context) -> list[Square]:
    earlier = context.condition
    if earlier and outcome == OPPOSITE[earlier.outcome]:
        return [earlier.square]
    kind = March if outcome in ("taken", "not_taken") else Scout
    orders = [entry.order for entry in context.entries if isinstance(entry.order, kind)]
    if not orders:
        return []
    squares = squares_of(orders[-1])
    return [square for square in squares if square in squares_of(order)] or list(squares)
