"""Reading one PM. What names no card is left to the shared reader of action PMs, and doubt to the moderator."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.reading.names import Names
from threadmod.reading.text import Span, Style, Text
from threadmod.rulesets.cards.aiming import NAMES_TWO_PLAYERS
from threadmod.rulesets.cards.catalogue import Card
from threadmod.rulesets.cards.dealings import only
from threadmod.rulesets.cards.orders import Buy, Give, Order, Play, Theft, Use
from threadmod.rulesets.cards.reading import meanings
from threadmod.rulesets.cards.reading.meanings import UnclearError
from threadmod.rulesets.cards.reading.statements import ADDITIONS, NEGATORS, REVISIONS, Splitter, Statement
from threadmod.rulesets.cards.reading.tokens import Glossary, Token, tidied, tokenise
from threadmod.rulesets.daynight.abilities import Ability
from threadmod.rulesets.daynight.orders import cues
from threadmod.rulesets.daynight.orders.reader import MAX_CHARACTERS, Sender, read_orders

MAX_ORDERS = 30
MAX_ACTIONS = 12
KINDS: dict[str, type[Order]] = {"buy": Buy, "play": Play, "give": Give, "theft": Theft}
_SHARED_EFFECTS = {"kill": "kill", "protect": "protect", "track": "track", "patrol": "watch", "power_cop": "role_check"}
_COUNTS = re.compile(
    r"\b(my|[^\W_]{1,40}(?='s))(?:'s)? kill (?:is the one (?:that|to) |should )?counts?\b", re.IGNORECASE
)
_PASSES = re.compile(r"\bno (?:night )?actions?\b|\b(?:cancel|withdraw) (?:my|the) action", re.IGNORECASE)
_CANCELS_ALL = re.compile(
    r"\b(?:cancel|ignore|scrap|withdraw) (?:everything|all|my (?:last|previous) pm)", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Writer:
    slot: Slot
    names: Names
    living: Collection[Slot]
    glossary: Glossary
    loose: Collection[str]
    played: Collection[str]  # With those they have ordered played.
    is_mafia: bool
    standing: Sequence[Use] = ()


@dataclass
class Reading:
    """With a `doubt`, nothing is carried out until the moderator has ruled."""

    orders: list[Order] = field(default_factory=list)
    cancelled: list[tuple[type[Order], str]] = field(default_factory=list)  # A kind of order, and its card or any.
    added: set[type[Order]] = field(default_factory=set)  # The kinds that come on top of earlier ones.
    killer: Slot | None = None  # Whose kill is to count.
    asks: bool = False
    doubt: str = ""  # Completes "The PM ...".

    def __bool__(self) -> bool:
        return bool(self.orders or self.cancelled or self.doubt or self.killer is not None)


def read_pm(said: str, writer: Writer) -> Reading:
    if len(said) > MAX_CHARACTERS:
        return Reading(doubt=f"was not read, because it is over {MAX_CHARACTERS:,} characters long")
    reading = _Reader(tidied(said), writer).run()
    if len(reading.orders) > MAX_ORDERS or len(only(Use, reading.orders)) > MAX_ACTIONS:
        return Reading(doubt=f"was not read, because it has over {MAX_ORDERS} orders or {MAX_ACTIONS} actions")
    return reading


class _Reader:
    def __init__(self, text: str, writer: Writer) -> None:
        self._writer = writer
        self._catalogue = writer.glossary.catalogue
        self._reading = Reading(asks="?" in text)
        self._text = self._without_set_phrases(text)
        tokens = tokenise(self._text, writer.glossary, writer.names, writer.living, [*writer.loose, *writer.played])
        self._split = Splitter(tokens, writer.played, is_mafia=writer.is_mafia)
        self._unaimed: list[Use] = []  # Earlier in this sentence, waiting for a player to be named.
        self._spoken_for: set[int] = set()  # The sentences that held an order.

    def run(self) -> Reading:
        for statement in self._split.statements:
            try:
                self._take(statement)
            except UnclearError as unclear:
                self._doubt(str(unclear))
        self._read_the_rest()
        return self._reading

    def _doubt(self, why: str) -> None:
        self._reading.doubt = self._reading.doubt or why

    def _without_set_phrases(self, text: str) -> str:
        for phrase in _COUNTS.finditer(text):
            named = getattr(self._writer.names.resolve(phrase[1]), "slot", None)
            self._reading.killer = self._writer.slot if phrase[1].lower() == "my" else named
        self._reading.cancelled += [(Use, "")] * bool(_PASSES.search(text))
        self._reading.cancelled += [(kind, "") for kind in (*KINDS.values(), Use) if _CANCELS_ALL.search(text)]
        return _CANCELS_ALL.sub("", _PASSES.sub("", _COUNTS.sub("", text)))

    def _take(self, statement: Statement) -> None:
        reading, kind = self._reading, KINDS.get(statement.verb, Use)
        has_matter = any(token.kind in ("card", "pack", "player", "unclear") for token in statement.tokens)
        if statement.is_talk:
            if self._could_be_meant(statement):
                self._doubt("has an order among other talk")
            return
        if NEGATORS.intersection(statement.lead):
            cards = [card.name for card in statement.cards() if kind in (Play, Give)] or [""]
            reading.cancelled += [(kind, card) for card in cards]
            reading.orders = [
                o for o in reading.orders if not (isinstance(o, kind) and cards == [""] and not has_matter)
            ]
            self._spoken_for.add(statement.sentence)
            return
        words = {token.word for token in self._split.sentences[statement.sentence]}
        if words & REVISIONS and statement.sentence not in self._spoken_for and kind is not Play:
            reading.orders = [order for order in reading.orders if not isinstance(order, kind)]
        if has_matter or statement.verb in ("subvert", "play"):
            self._check_wording(statement)
            reading.orders += self._orders(statement)
            reading.added |= {kind} if (words & ADDITIONS and kind is not Use) or words & {"too", "well"} else set()
        elif statement.verb == "buy" and statement.words()[0].startswith(("buy", "purchas")) and not reading.asks:
            self._doubt("does not say which pack")

    def _could_be_meant(self, statement: Statement) -> bool:
        """Talk of what others do is common, so only what the sender could really order is asked about."""
        names = {card.name for card in statement.cards()}
        if statement.verb in ("use", "subvert"):
            return statement.has_player() and (statement.verb == "subvert" or not names.isdisjoint(self._writer.played))
        if statement.verb == "buy":
            return any(token.kind == "pack" for token in statement.tokens)
        return statement.has_player() if statement.verb == "theft" else not names.isdisjoint(self._writer.loose)

    def _check_wording(self, statement: Statement) -> None:
        if unclear := [token.word for token in statement.tokens if token.kind == "unclear"]:
            raise UnclearError(f'has an unclear name, "{unclear[0][:80]}"')
        sentences = self._split.sentences
        numbers = [n for n, sentence in enumerate(sentences) if any(token in statement.tokens for token in sentence)]
        for number in numbers if statement.cards() or statement.has_player() or statement.verb == "buy" else ():
            self._spoken_for.add(number)
            words = cues.LOOKS_FOR.sub("", cues.COURTESY.sub("", _in_words(sentences[number])))
            if cues.CONDITION.search(words):
                self._doubt("has a condition")
            elif cues.HEDGE.search(words):
                self._doubt("does not sound decided")
            elif "?" in words and not cues.REQUEST.search(words):
                self._doubt("may be a question rather than an order")

    def _orders(self, statement: Statement) -> Sequence[Order]:
        match statement.verb:
            case "buy":
                return list(meanings.buys(statement))
            case "play":
                return self._plays(statement)
            case "give" if not statement.cards() and any(token.word.endswith("xp") for token in statement.tokens):
                return self._shares(statement)
            case "give":
                return meanings.gifts(statement) if statement.cards() else ()
            case "theft":
                return meanings.thefts(statement)
        return self._uses(statement)

    def _plays(self, statement: Statement) -> Sequence[Order]:
        orders, earlier = self._reading.orders, only(Play, self._reading.orders)
        flaws = [play for play in earlier if self._catalogue[play.card].type == "flaw"]
        if flaws and (bonus := meanings.lone_bonus(statement)):
            orders[orders.index(flaws[-1])] = replace(flaws[-1], bonus=bonus)
        plays = meanings.plays(statement)
        named = [token.slot for token in statement.tokens if token.kind == "player"]
        actions = [play.card for play in (*earlier, *plays) if self._catalogue[play.card].type == "action"]
        if named and (len(named) > 1 or len(actions) != 1):
            raise UnclearError("names a player without saying which action is for them")
        return [*plays, *(Use(actions[0], slot) for slot in named)]

    def _shares(self, statement: Statement) -> list[Use]:
        card = next(card for card in self._catalogue.cards.values() if card.effect == "share")
        tokens = [Token("card", 0, 0, card=card), *statement.tokens]
        return meanings.uses(Statement("use", statement.sentence, tokens=tokens), self._writer.slot)

    def _uses(self, statement: Statement) -> Sequence[Order]:
        orders, uses = self._reading.orders, meanings.uses(statement, self._writer.slot)
        earlier, first = only(Use, orders), uses[0]
        if not (first.card or first.subvert or first.decoy):
            self._spoken_for.discard(statement.sentence)
            return ()
        if first.target is None and first.aim is None and earlier:
            marked = [use for use in earlier if first.subvert and first.card in ("", use.card)]
            if marked:  # "Scan Bob. Subvert it."
                orders[orders.index(marked[-1])] = replace(marked[-1], subvert=True)
                return ()
            if {"him", "her", "them"} & set(statement.words()):
                uses = [replace(first, target=earlier[-1].target)]
        for use in self._unaimed if first.target is not None else ():  # "Protect and Track Bob."
            if use in orders:
                orders[orders.index(use)] = replace(use, target=first.target)
        is_joined = statement.words()[-1:] in (["and"], ["&"], ["+"], [","]) and first.target is None and not first.aim
        self._unaimed = [*self._unaimed, first] if is_joined else []
        is_new = first.card in self._writer.loose and first.card not in self._writer.played
        is_listed = any(play.card == first.card for play in only(Play, orders))
        return [*[Play(first.card)] * (statement.also_play and is_new and not is_listed), *uses]

    def _read_the_rest(self) -> None:
        """Sentences without a card in them: "shoot Bob", "make it Ann", a bare name, a pass."""
        reading, sentences = self._reading, self._split.sentences
        rest = [each for number, each in enumerate(sentences) if each and number not in self._spoken_for]
        rest = [each for each in rest if not any(token.card for token in each)]
        if only(Use, reading.orders):
            for sentence in rest:
                self._second_thoughts(sentence)
        elif rest and not reading.doubt:
            self._read_plainly("\n".join(self._text[each[0].start : each[-1].end] for each in rest))

    def _second_thoughts(self, sentence: list[Token]) -> None:
        orders, words = self._reading.orders, _in_words(sentence)
        named, uses = [token for token in sentence if token.kind in ("player", "unclear")], only(Use, orders)
        is_revised = not REVISIONS.isdisjoint(words.split())
        if named and is_revised and len(named) == len(uses) == 1 and named[0].slot is not None:
            orders[orders.index(uses[0])] = replace(uses[0], target=named[0].slot)
        elif (named and (is_revised or cues.PROVISO.match(words) or words.startswith("if "))) or cues.RETRACTION.search(
            words
        ):
            self._doubt("has second thoughts after an order")

    def _read_plainly(self, text: str) -> None:
        writer, reading = self._writer, self._reading
        names = dict.fromkeys([*writer.played, *(play.card for play in only(Play, reading.orders))])
        abilities = [_ability(self._catalogue[name]) for name in names if self._catalogue[name].type == "action"]
        known = abilities + [_ability(self._catalogue["Kill"])] * (writer.is_mafia and "Kill" not in names)
        standing = tuple(each for each in known if any(use.card == each.name for use in writer.standing))
        sender = Sender(
            slot=writer.slot,
            abilities=tuple(known),
            names=writer.names,
            living=writer.living,
            likeliest=tuple(abilities),
            standing=standing,
        )
        found = read_orders(Text((Span(text, Style.NONE),)), sender)
        for order in found.orders:
            first, second = (*order.targets, None, None)[:2]
            earlier = next((use for use in writer.standing if use.card == order.ability.name), Use(order.ability.name))
            reading.orders.append(replace(earlier, target=first, second=second, via=""))
        if (found.passes or found.withdrawn) and not found.orders:
            reading.cancelled.append((Use, ""))
        self._doubt(found.doubt if abilities else "")


def _ability(card: Card) -> Ability:
    targets = 0 if card.effect == "hide" else 2 if card.effect in NAMES_TWO_PLAYERS else 1
    return Ability(name=card.name, effects=(_SHARED_EFFECTS.get(card.effect, "manual"),), targets=targets)


def _in_words(sentence: Sequence[Token]) -> str:
    """Without its names, so that a card or a player is never taken for a turn of phrase."""
    return " ".join(token.word if token.kind in ("word", "mark", "number") else "§" for token in sentence)
