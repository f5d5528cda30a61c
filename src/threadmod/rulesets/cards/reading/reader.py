"""Reading one PM. What names no card is left to the shared reader of action PMs, and doubt to the moderator."""

import dataclasses
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from threadmod.engine import Slot
from threadmod.mafia.abilities import Ability
from threadmod.mafia.orders import cues
from threadmod.mafia.orders.reader import MAX_CHARACTERS, Sender, read_orders
from threadmod.reading.names import Names
from threadmod.reading.text import Span, Style, Text
from threadmod.rulesets.cards.aiming import NAMES_TWO_PLAYERS
from threadmod.rulesets.cards.catalogue import Card
from threadmod.rulesets.cards.orders import Buy, Give, Order, Play, Theft, Use, is_cancelled
from threadmod.rulesets.cards.reading import meanings
from threadmod.rulesets.cards.reading.accounting import ANOTHER_TIME, Account
from threadmod.rulesets.cards.reading.meanings import UnclearError
from threadmod.rulesets.cards.reading.statements import ADDITIONS, NEGATORS, PRONOUNS, REVISIONS, Splitter, Statement
from threadmod.rulesets.cards.reading.tokens import Glossary, Token, in_words, tidied, tokenise
from threadmod.rulesets.cards.transactions import only

MAX_ORDERS = 30
MAX_ACTIONS = 12
_MOST_STATEMENTS = 100
_TERSE = 6  # Tokens. A longer remark about a card is taken for talk.
KINDS: dict[str, type[Order]] = {"buy": Buy, "play": Play, "give": Give, "theft": Theft}
_SHARED_EFFECTS = {"kill": "kill", "protect": "protect", "track": "track", "patrol": "watch", "power_cop": "role_check"}
_COUNTS = re.compile(
    r"\b(my|[^\W_]{1,40}(?='s))(?:'s)? kill (?:is the one (?:that|to) |should )?counts?\b", re.IGNORECASE
)
_OF_THE_RULES = re.compile(r"how (?:much|many|do|does)\b|whats? (?:is|does|in)\b")
_ASKS_FOR_A_PACK = re.compile(r"^(?:can|could|may) i (?:please )?(?:get|have|grab) \w+ pack(?: please)? \?")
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
    night: int | None = None  # Its number, if it is one.
    by_day: bool = False

    def as_sender(self) -> Sender:
        return Sender(
            slot=self.slot, abilities=(), names=self.names, living=self.living, night=self.night, by_day=self.by_day
        )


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


def read_pm(said: str, writer: Writer, subject: str = "") -> Reading:
    if len(said) > MAX_CHARACTERS:
        return Reading(doubt=f"was not read, because it is over {MAX_CHARACTERS:,} characters long")
    reading = _Reader(tidied(said), writer).run()
    if len(reading.orders) > MAX_ORDERS or len(only(Use, reading.orders)) > MAX_ACTIONS:
        return Reading(doubt=f"was not read, because it has over {MAX_ORDERS} orders or {MAX_ACTIONS} actions")
    if reading.orders and not reading.doubt and _means_another_phase(writer, reading, subject[:200].lower()):
        reading.doubt = f"{ANOTHER_TIME}, going by its subject"
    return reading


def _means_another_phase(writer: Writer, reading: Reading, words: str) -> bool:
    """A pack bought by day is rightly "for tonight", which is when it arrives."""
    only_buys = all(isinstance(order, Buy) for order in reading.orders)
    return not (writer.by_day and only_buys) and writer.as_sender().means_another_phase(words)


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
        self._read_otherwise: set[int] = set()
        self._corrections: set[int] = set()

    def run(self) -> Reading:
        if len(self._split.statements) > _MOST_STATEMENTS:
            return Reading(doubt=f"was not read, because it has over {MAX_ORDERS} orders")
        for statement in self._split.statements:
            try:
                self._take(statement)
            except UnclearError as unclear:
                self._doubt(str(unclear))
        if any(each.is_talk and self._could_be_meant(each) for each in self._split.statements):
            self._doubt("has an order among other talk")
        self._read_the_rest()
        if self._reading.orders:
            self._doubt(self._account().doubt())
        return self._reading

    def _account(self) -> Account:
        return Account(
            split=self._split,
            orders=self._reading.orders,
            held={*self._writer.loose, *self._writer.played},
            read_otherwise=self._read_otherwise,
            corrections=self._corrections,
            means_another_phase=partial(_means_another_phase, self._writer, self._reading),
        )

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
            return
        if NEGATORS.intersection(statement.lead):
            self._cancel(statement, kind)
            return
        words = {token.word for token in self._split.sentences[statement.sentence]}
        if words & REVISIONS and statement.sentence not in self._spoken_for and kind is not Play:
            reading.orders = [order for order in reading.orders if not isinstance(order, kind)]
        if has_matter or statement.verb in ("subvert", "play"):
            self._check_wording(statement)
            reading.orders += self._orders(statement)
            if words & ({"too", "well"} if kind is Use else ADDITIONS):  # "Also, track Bob" is rarely a second action.
                reading.added.add(kind)
        elif statement.verb == "buy" and statement.words()[0].startswith(("buy", "purchas")) and not reading.asks:
            self._doubt("does not say which pack")

    def _cancel(self, statement: Statement, kind: type[Order]) -> None:
        """With a player named, it does not undo this same PM: "Protect Bob, don't protect Cat"."""
        named = [
            token.card.name if token.card else token.pack for token in statement.tokens if token.card or token.pack
        ]
        cancelled = [(kind, name) for name in (named if kind in (Buy, Play, Give) else []) or [""]]
        self._reading.cancelled += cancelled
        players = {token.slot for token in statement.tokens if token.kind == "player"}
        if len(players) > 1 and {"so", "but", "instead", ","}.intersection(statement.words()):
            self._doubt("rules out one player, and may mean another")
        if not statement.has_player():
            self._reading.orders = [order for order in self._reading.orders if not is_cancelled(order, cancelled)]
        self._spoken_for.add(statement.sentence)

    def _could_be_meant(self, statement: Statement) -> bool:
        """Talk of what others do is common, so only what the sender could really order is asked about."""
        names, lead = {card.name for card in statement.cards()}, " ".join(statement.lead)
        is_overtaken = cues.BYGONE.search(lead) and KINDS.get(statement.verb, Use) in map(type, self._reading.orders)
        if is_overtaken or (self._reading.asks and _OF_THE_RULES.match(lead)):
            return False
        if statement.verb in ("use", "subvert"):
            return statement.has_player() and (statement.verb == "subvert" or not names.isdisjoint(self._writer.played))
        if statement.verb == "buy":
            return any(token.kind == "pack" for token in statement.tokens)
        return statement.has_player() if statement.verb == "theft" else not names.isdisjoint(self._writer.loose)

    def _check_wording(self, statement: Statement) -> None:
        if unclear := [token.word for token in statement.tokens if token.kind == "unclear"]:
            raise UnclearError(f'has an unclear name, "{unclear[0][:80]}"')
        sentences = self._split.sentences
        numbers = range(statement.sentence, statement.last_sentence + 1)
        for number in numbers if statement.cards() or statement.has_player() or statement.verb == "buy" else ():
            self._spoken_for.add(number)
            words = cues.LOOKS_FOR.sub("", cues.COURTESY.sub("", in_words(sentences[number])))
            if cues.CONDITION.search(words):
                self._doubt("has a condition")
            elif cues.HEDGE.search(words):
                self._doubt("does not sound decided")
            elif "?" in words and not (cues.REQUEST.search(words) or _ASKS_FOR_A_PACK.search(words)):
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
        if not (first.card or first.subvert or first.decoy):  # "Use it on Bob."
            played = [*(play.card for play in only(Play, orders)), *self._writer.played]
            actions = [name for name in played if self._catalogue[name].type == "action"]
            is_open = len(actions) > 1 and all(play.card != actions[0] for play in only(Play, orders))
            if is_open or any(use.target is None and use.card not in actions[:1] for use in earlier):
                raise UnclearError("does not say which action to use")
            return [replace(use, card=actions[0]) for use in uses] if actions else ()
        if first.target is None and first.aim is None and earlier:
            marked = [use for use in earlier if first.subvert and first.card in ("", use.card)]
            if marked:  # "Scan Bob. Subvert it."
                orders[orders.index(marked[-1])] = replace(marked[-1], subvert=True)
                return ()
        if first.target is None and first.aim is None and PRONOUNS.intersection(statement.words()):
            uses = [replace(first, target=self._only_player_before(statement))]
        for use in self._unaimed if first.target is not None else ():  # "Protect and Track Bob."
            if use in orders:
                orders[orders.index(use)] = replace(use, target=first.target)
        is_joined = statement.words()[-1:] in (["and"], ["&"], ["+"], [","]) and first.target is None and not first.aim
        self._unaimed = [*self._unaimed, first] if is_joined else []
        is_new = first.card in self._writer.loose and first.card not in self._writer.played
        is_listed = any(play.card == first.card for play in only(Play, orders))
        if is_new and not (is_listed or statement.also_play or first.subvert) and "to" in statement.words():
            raise UnclearError(f"may mean to use {first.card} or to give it away")
        return [*[Play(first.card)] * (statement.also_play and is_new and not is_listed), *uses]

    def _only_player_before(self, statement: Statement) -> Slot:
        tokens = (token for sentence in self._split.sentences for token in sentence)
        named = {token.slot for token in tokens if token.slot is not None and token.start < statement.tokens[0].start}
        if len(named) != 1:
            raise UnclearError("does not say whom it means")
        return named.pop()

    def _read_the_rest(self) -> None:
        """What is in no statement: "shoot Bob", "make it Ann", a bare name, a pass, or something about a card."""
        reading, held = self._reading, {*self._writer.loose, *self._writer.played}
        rest: dict[int, list[Token]] = {}
        for number, tokens in self._split.spare.items():
            cards = {token.card.name for token in tokens if token.card}
            is_terse = len(tokens) <= _TERSE and "?" not in in_words(self._split.sentences[number])
            if cards & held and is_terse:
                self._doubt("names one of their cards without a clear order")
            elif not cards and (number not in self._spoken_for or _names_someone(tokens)):
                rest[number] = tokens
        if only(Use, reading.orders):
            for number, tokens in rest.items():
                self._second_thoughts(number, tokens)
        elif rest and not reading.doubt:
            text = "\n".join(self._text[tokens[0].start : tokens[-1].end] for tokens in rest.values())
            self._read_otherwise |= rest.keys()
            self._read_plainly(text, may_doubt=not reading or any(map(_names_someone, rest.values())))

    def _second_thoughts(self, number: int, sentence: list[Token]) -> None:
        orders, words = self._reading.orders, in_words(sentence)
        named, uses = [token for token in sentence if token.kind in ("player", "unclear")], only(Use, orders)
        is_revised = not REVISIONS.isdisjoint(words.split())
        says_no_more = set(re.findall("[a-z]+", words)) <= cues.LINKS | REVISIONS
        if named and is_revised and says_no_more and len(named) == len(uses) == 1 and named[0].slot is not None:
            orders[orders.index(uses[0])] = replace(uses[0], target=named[0].slot)
            self._read_otherwise.add(number)
            self._corrections.add(number)
        elif cues.RETRACTION.search(words) or (named and (is_revised or cues.CONDITION.match(words))):
            self._doubt("has second thoughts after an order")

    def _read_plainly(self, text: str, *, may_doubt: bool) -> None:
        writer, reading = self._writer, self._reading
        names = dict.fromkeys([*writer.played, *(play.card for play in only(Play, reading.orders))])
        abilities = [_ability(self._catalogue[name]) for name in names if self._catalogue[name].type == "action"]
        known = abilities + [_ability(self._catalogue["Kill"])] * (writer.is_mafia and "Kill" not in names)
        standing = tuple(each for each in known if any(use.card == each.name for use in writer.standing))
        sender = dataclasses.replace(
            writer.as_sender(), abilities=tuple(known), likeliest=tuple(abilities), standing=standing
        )
        found = read_orders(Text((Span(text, Style.NONE),)), sender)
        for order in found.orders:
            first, second = (*order.targets, None, None)[:2]
            earlier = next((use for use in writer.standing if use.card == order.ability.name), Use(order.ability.name))
            reading.orders.append(replace(earlier, target=first, second=second, via=""))
        if (found.passes or found.withdrawn) and not found.orders:
            reading.cancelled.append((Use, ""))
        self._doubt(found.doubt if abilities and may_doubt else "")


def _ability(card: Card) -> Ability:
    targets = 0 if card.effect == "hide" else 2 if card.effect in NAMES_TWO_PLAYERS else 1
    return Ability(name=card.name, effects=(_SHARED_EFFECTS.get(card.effect, "manual"),), targets=targets)


def _names_someone(tokens: Sequence[Token]) -> bool:
    return any(token.kind in ("player", "unclear") for token in tokens)
