"""Deck lists as players write them, and the checks on a deck."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from threadmod.orders import Grammar, Match, Slots, Token, UnclearError, Vocabulary, lines, naming
from threadmod.reading.english import is_ordinary
from threadmod.reading.text import Style
from threadmod.rulesets.card_table.catalogue import LONGEST_NAME, Card, Catalogue, Lookup, key_of
from threadmod.rulesets.card_table.moves import every_card
from threadmod.rulesets.card_table.options import LARGEST_DECK, Options

_BETWEEN_ENTRIES = frozenset({",", ";", "and", ".", "!", ":", "\n"})
_AROUND_A_COUNT = frozenset({"x", "*", "copies", "copy", "card", "cards", "of", ":", "-", "—", "(", ")"})
_BEFORE_A_NAME = frozenset({"•", "a", "an", "the"})
_TOTALS = frozenset({"total", "deck", "cards"})


class Line(NamedTuple):
    written: str
    copies: int | None  # None: it gives none, so it is one card or only talk.
    found: Lookup


class DeckList(Grammar[Line]):
    """The whole list is one order: a remark on any line may take it back, and no card is dropped unremarked."""

    vocabulary = Vocabulary(
        verbs={"add": "add, put in, throw in", "cut": "take out, remove, cut, drop", "swap": "replace, swap, swap out"},
        phrases={"in": "({number} (x)) (more) {card}", "out": "(all | {fewer:number} (x)) (of) {old:card}"},
        patterns={"change": ["<add> [<in>]+ (to [deck | list])", "<cut> [<out>]+", "<swap> <out> [with | for] <in>"]},
        cues={"filler": "deck, list, decklist, here [is|s], same number", "intent": "run, running, playing"},
    )
    unsaid = Style.QUOTE | Style.STRUCK  # A list often comes in a code box.
    longest = 20_000
    most_orders = LARGEST_DECK + 50

    def __init__(self, catalogue: Catalogue, earlier: Sequence[Card] = ()) -> None:
        """`earlier` is the deck that the player has sent before, which they may amend."""
        self.catalogue, self._earlier, self._amended = catalogue, earlier, Counter[str]()
        self.nouns = {"card": every_card(tuple(catalogue.cards.values()))}

    def describe(self, order: Line) -> str:
        return f"{1 if order.copies is None else order.copies} {order.written}"

    def build(self, name: str, slots: Slots) -> Sequence[Line]:
        for each in slots.items() or [slots]:
            held = self._amended[old := self._name_of(each.get("old", ""))]
            self._amended[old] -= (fewer := each.get("fewer", held))
            if each.get("old") and not 0 < fewer <= held:
                raise UnclearError("takes out cards that are not in the deck")
            if each.get("card"):
                self._amended[self._name_of(each["card"])] += each.get("number", fewer or 1)
        return []

    def _name_of(self, written: str) -> str:
        return next((card.name for card in self.catalogue.named(written)), written)

    def match(self, tokens: Sequence[Token]) -> Iterator[Match[Line]]:
        self._amended = Counter(card.name for card in self._earlier)
        if self._earlier and (changes := list(super().match(tokens))):
            amended = [Line(name, count, self.catalogue.look_up(name)) for name, count in (+self._amended).items()]
            changed = [token for change in changes for token in change.tokens]
            is_mixed = any(token not in changed for token in naming(tokens, "card"))
            doubt = "changes a deck, and names other cards" if is_mixed else max(change.doubt for change in changes)
            yield Match(amended, changed, doubt)
            return
        entries = islice((entry for line in lines(tokens) for entry in _entries(line)), 4 * self.most_orders)
        kept: list[Line] = []
        used: list[Token] = []
        for line, words in reversed([each for entry in entries for each in self._lines(entry)]):
            if line.found.sure or not _is_heading(line, words, kept):
                kept.insert(0, line)
                used[:0] = words
            else:
                yield Match((), words)
        if any(line.found.sure or (line.copies and line.found.cards) for line in kept):
            is_shared = any(token.word in ("each", "apiece") for token in used)
            yield Match(kept, used, 'gives one count for "each" of several cards' * is_shared)

    def check(self, orders: Sequence[Line], unread: Sequence[Token]) -> None:
        listed = {card.id for line in orders for card in line.found.cards}
        counted = {token.sentence for token in self.told(unread) if "number" in token.nouns}
        if self._earlier and not orders and naming(self.told(unread), "card"):
            raise UnclearError("may change their deck")
        for token in naming(unread, "card") if orders else ():
            if token.sentence in counted and listed.isdisjoint(c.id for c in self.catalogue.named(token.value("card"))):
                raise UnclearError(f"names {token.text}, but not clearly how many")

    def _lines(self, entry: list[Token]) -> Iterator[tuple[Line, list[Token]]]:
        """A card is in the list if it has a count or begins its entry. Otherwise it is part of a remark."""
        cards = [at for at, token in enumerate(entry) if "card" in token.senses]
        done = 0
        for at in cards:
            name, end = self._narrowed(entry, at)
            before = _count_in(entry[done:at][::-1])
            after = [] if before else _count_in(entry[end:])
            is_talk = end < len(entry) and all(card.token for card in self.catalogue.named(name))
            if before or after or (not is_talk and all(token.word in _BEFORE_A_NAME for token in entry[:at])):
                done = end + len(after)
                yield self._line(name, before or after), entry[at - len(before) : done]
        if not cards:
            yield from self._unknown([token for token in entry if token.word != "•"])

    def _narrowed(self, entry: list[Token], at: int) -> tuple[str, int]:
        """A card's name with any `(set 3)` or `[RARE]` that tells it from its namesakes, and where that ends."""
        name, rest = entry[at].value("card"), [token.word for token in entry[at + 1 : at + 8]]
        end = rest.index(")") if rest[:1] == ["("] and ")" in rest else 0
        if end and self.catalogue.named(narrowed := f"{name} ({' '.join(rest[1:end])})"):
            return narrowed, at + end + 2
        return entry[at].text if self.catalogue.named(entry[at].text) else name, at + 1

    def _unknown(self, entry: list[Token]) -> Iterator[tuple[Line, list[Token]]]:
        """Words that are no card's name, but have a count or are like one."""
        count = _count_in(entry) or _count_in(entry[::-1])
        count = count if any(token.nouns for token in count) else []
        name = [token for token in entry if token not in count and not token.is_mark]
        if name and (count or not all(is_ordinary(token.word) for token in name)):
            line = self._line(" ".join(dict.fromkeys(token.text for token in name)), count)
            if count or line.found.cards:
                yield line, entry

    def _line(self, name: str, count: list[Token]) -> Line:
        found = self.catalogue.look_up(name)
        dealable = [card for card in found.cards if not card.token]
        copies = next((token.value("number") for token in count if "number" in token.senses), None)
        return Line(name[:LONGEST_NAME], copies, found._replace(cards=dealable or found.cards))


def _entries(line: list[Token]) -> Iterator[list[Token]]:
    """The colon of `Windfall: 3` joins, and that of `Spells: 3 Windfall` parts."""
    entry: list[Token] = []
    for at, token in enumerate(line):
        rest = [each for each in line[at + 1 : at + 4] if not each.is_mark]
        ends_after_it = all(each.is_mark for each in line[at + 2 : at + 3])
        joins = token.word == ":" and rest and "number" in rest[0].senses and ends_after_it
        if token.word not in _BETWEEN_ENTRIES or joins:
            entry.append(token)
        elif entry:
            yield [*entry, token] if token.word == ":" else entry
            entry = []
    if entry:
        yield entry


def _count_in(tokens: list[Token]) -> list[Token]:
    """The tokens that give a count at the start of these: `3`, `x3`, `(3)`, `3 copies of` read backwards."""
    for at, token in enumerate(tokens[:4]):
        if "number" in token.senses and "card" not in token.senses:
            closes = [each for each in tokens[at + 1 : at + 2] if each.word in ("x", "(", ")") and at]
            closes += [each for each in tokens[at + 1 : at + 2] if each.word in ("copies", "copy")]
            return tokens[: at + 1 + len(closes)]
        if token.word not in _AROUND_A_COUNT:
            break
    return []


def _is_heading(line: Line, words: list[Token], below: Sequence[Line]) -> bool:
    """`Creatures (5)` is a heading, and `Harbor Kat (3)` a slip that must not vanish from the deck unremarked."""
    if line.found.close:
        return False
    running_totals = accumulate(each.copies or 1 for each in below if each.found.cards)
    is_total = any(token.word in _TOTALS for token in words)
    return is_total or words[-1].word == ":" or (words[-1].word == ")" and line.copies in list(running_totals))


def faults_in(deck: Sequence[Card], options: Options) -> list[str]:
    faults = [f"{name} is a token, and tokens are never dealt." for name in _names([c for c in deck if c.token])]
    smallest = max(options.smallest_deck, 1)
    if not smallest <= len(deck) <= options.largest_deck:
        limit = f"at least {smallest}" if len(deck) < smallest else f"at most {options.largest_deck}"
        faults.append(f"It has {len(deck)} cards, and a deck has {limit}.")
    for name, copies in Counter(card.name for card in deck).items():
        if copies > options.most_copies:
            faults.append(f"It has {copies} of {name}, and the limit is {options.most_copies}.")
    return faults + (illegal_in(deck) if options.illegal_cards == "refuse" else [])


def illegal_in(deck: Sequence[Card]) -> list[str]:
    return [f"{name} is tagged ILLEGAL." for name in _names([c for c in deck if "illegal" in map(key_of, c.tags)])]


def _names(cards: Sequence[Card]) -> list[str]:
    return list(dict.fromkeys(card.name for card in cards))
