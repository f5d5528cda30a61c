"""Cutting a row of tokens into statements, each with one verb: buy, play, give, theft, subvert, decoy or use."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from threadmod.rulesets.cards.aiming import NAMES_A_CARD
from threadmod.rulesets.cards.catalogue import Card
from threadmod.rulesets.cards.reading.tokens import Token


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_VERBS = {
    word: verb
    for verb, words in {
        "buy": "buy buying purchase purchasing purchases pack packs booster boosters",
        "play": "play playing plays equip equipping put putting replace replacing board bonus slot slots",
        "give": "give giving gifts send sending trade trading trades hand",
        "theft": "theft thefts thieve rob robbing",
        "subvert": "subvert subverting subverted subversion",
        "decoy": "decoy decoys pretend",
        "use": "use using cast activate",
    }.items()
    for word in words.split()
}
_SLOT_LABELS = _words("action actions target targets auto reflexive reflexives flaw flaws")
NEGATORS = _words("dont not no never wont cancel cancelling scrap forget withdraw")
REVISIONS = _words("actually instead wait scratch change changing switch correction rather")
EXCHANGES = _words("replace replacing switch switching exchange change changing")
ADDITIONS = _words("also too another well additionally plus")
PRONOUNS = _words("him her them")
_FILLER = (
    NEGATORS
    | REVISIONS
    | ADDITIONS
    | _SLOT_LABELS
    | _words(
        """a again ahead all alright am an and any as at be both but can card cards could d day decided do down finally
        first for from gave get gimme go going gonna grab guess have hello here hey hi i id ill im in into is it its
        just lastly let lets like ll loose may me mod more my n new next night now of ok okay on once onto open or order
        our over please pls pick random right s slot slots so spend spending spare still sure take taking that the then
        think this time to today tonight try up want wanna we will wish with would xp yes you everyone self myself"""
    )
)
_DETAILS = _words(
    """powers power autos common commons uncommon uncommons rare rares via through their his her alibi dummy destroying
    anything extra than thanks learn choosing naming"""
)
REASONS = _words("because since cause cos hopefully hoping though although whether")
_JOINS = _words("and then but so also plus")
_ENDS = ".!?\n"


def is_strange(token: Token) -> bool:
    """Whether it is a word that has no part in an order."""
    return token.kind == "word" and not any(token.word in known for known in (_FILLER, _VERBS, _DETAILS))


@dataclass
class Statement:
    verb: str
    sentence: int
    lead: list[str] = field(default_factory=list)  # The words before its verb.
    is_talk: bool = False  # Its verb is part of some other remark.
    tokens: list[Token] = field(default_factory=list)
    last_sentence: int = 0
    also_play: bool = False  # "Play Protect on Bob."

    def cards(self) -> list[Card]:
        return [token.card for token in self.tokens if token.card]

    def words(self) -> list[str]:
        return [token.word for token in self.tokens if token.kind in ("word", "mark")]

    def has_player(self) -> bool:
        return any(token.kind in ("player", "unclear") for token in self.tokens)


class Splitter:
    """`played` are the action cards that the sender has on their board, or has just asked to play."""

    def __init__(self, tokens: Sequence[Token], played: Collection[str], *, is_mafia: bool) -> None:
        self.statements: list[Statement] = []
        self.sentences: list[list[Token]] = [[]]
        self.spare: dict[int, list[Token]] = {}  # Each sentence's tokens that are in no statement.
        self._tokens = tokens
        self._played = set(played)
        self._is_mafia = is_mafia
        self._open: Statement | None = None
        self._lead: list[Token] = []  # The clause so far, since its last card or verb.
        for place in range(len(tokens)):
            self._take(place)

    def _take(self, place: int) -> None:
        token = self._tokens[place]
        self.sentences[-1].append(token)
        if verb := self._verb_at(place):
            self._begin(verb, place)
        elif self._open and self._closes(self._open, place):
            self._open = None
        is_a_reason = any(each.word in REASONS for each in (*self._lead, token))
        if self._open is None and not is_a_reason:
            self.spare.setdefault(len(self.sentences) - 1, []).append(token)
        elif self._open:
            self._open.tokens.append(token)
            self._open.last_sentence = len(self.sentences) - 1
            if token.card and self._open.verb == "play":
                self._played.add(token.card.name)
        if token.kind == "mark" and token.word[0] in _ENDS:
            self.sentences.append([])
        is_fresh = verb or token.kind in ("mark", "card", "pack") or token.word in _JOINS
        if is_fresh or (self._open and token.kind == "player"):
            self._lead = [token] * (token.word in ADDITIONS)
        else:
            self._lead.append(token)

    def _begin(self, verb: str, place: int) -> None:
        token, before = self._tokens[place], self._open
        is_talk = any(each.kind != "number" and each.word not in _FILLER for each in self._lead)
        if before and self._lead:
            before.tokens = [each for each in before.tokens if each not in self._lead]
        self._open = Statement(verb, len(self.sentences) - 1, [each.word for each in self._lead], is_talk)
        self._open.tokens = [each for each in self._lead if each.kind == "number" or token.word in ("slot", "slots")]
        if before and before.verb == "play" and token.card and verb == "use":
            self._open.also_play = not before.cards() or self._tokens[place - 1].word in ("and", "&", "+")
        if before and token.card and not before.cards() and not before.has_player():
            self._open.lead += before.lead
            self._open.is_talk = before.is_talk
        self.statements.append(self._open)

    def _verb_at(self, place: int) -> str:
        token, now = self._tokens[place], self._open.verb if self._open else ""
        if token.kind == "pack":
            return "" if now == "buy" and NEGATORS.isdisjoint(each.word for each in self._lead) else "buy"
        if token.card:
            return self._card_as_verb(token.card, place)
        starts_a_line = place == 0 or self._tokens[place - 1].word == "\n"
        if token.word in _SLOT_LABELS and starts_a_line and self._word(place + 1) == ":":
            return "play"
        if token.word in EXCHANGES and self._exchanges_cards(place):
            return "play"
        verb = _VERBS.get(token.word, "")
        following = next((each.card for each in self._tokens[place + 1 : place + 3] if each.card), None)
        names_a_carrier = following is not None and following.type == "target"
        if token.word in ("pass", "passing") and following:
            return "give"
        if verb == "use" and (now == "subvert" or (now == "use" and names_a_carrier)):
            return ""
        if verb == now and (now == "buy" or token.word in ("board", "bonus", "replacing", "slot", "slots")):
            return ""
        return "" if token.word == "hand" and self._word(place - 1) in ("my", "in", "their") else verb

    def _card_as_verb(self, card: Card, place: int) -> str:
        statement = self._open
        if card.type != "action":
            return "" if statement else self._bonus_choice(place)
        if statement and self._belongs_to(statement, card, place):
            return ""
        if card.effect == "steal" and self._is_mafia and (card.name not in self._played or self._names_a_card(place)):
            return "theft"
        if card.effect == "swap" and card.name not in self._played and self._exchanges_cards(place):
            return "play"
        return "give" if card.effect == "gift" and card.name not in self._played else "use"

    def _exchanges_cards(self, place: int) -> bool:
        """As in "switch my Track out for Protect", where no player comes between the two."""
        rest = [each for each in self._tokens[place + 1 : place + 7] if each.word not in ("my", "out", "card")]
        return len(rest) > 2 and bool(rest[0].card and rest[2].card) and rest[1].word in ("for", "with", "to")

    def _bonus_choice(self, place: int) -> str:
        """There is no verb in "Generous for an action slot", which picks a bonus."""
        near = {self._word(place + step) for step in range(-5, 6)}
        return "play" if self._tokens[place].card and near & {"slot", "slots", "xp"} and "for" in near else ""

    def _belongs_to(self, statement: Statement, card: Card, place: int) -> bool:
        """Whether an action card is something that the open statement speaks of, rather than a new action."""
        actions = [each for each in statement.cards() if each.type == "action"]
        if statement.verb == "use":
            wants_a_card = len(statement.cards()) == 1 and actions and actions[0].effect in NAMES_A_CARD
            return not actions or bool(wants_a_card) or self._is_a_kill(card, place)
        if statement.verb in ("subvert", "decoy"):
            return not statement.has_player() or self._is_a_kill(card, place)
        is_linked = self._word(place + 1) in ("on", "at", "both")
        gap = 1 + (is_linked and (statement.verb != "theft" or card.name in self._played))
        if statement.verb == "give" and not statement.cards():
            return True
        is_aimed = self._is_player(place + gap) or self._word(place + gap) in PRONOUNS
        return statement.verb != "buy" and not (is_aimed or self._takes_a_detail(card, place))

    def _takes_a_detail(self, card: Card, place: int) -> bool:
        after = self._tokens[place + 1 : place + 2]
        if card.effect in NAMES_A_CARD:
            return any(each.card for each in after)
        return any(each.kind == "number" or each.word in ("everyone", "myself", "self", "randomly") for each in after)

    def _is_a_kill(self, card: Card, place: int) -> bool:
        return card.effect == "kill" and self._word(place - 1) in ("a", "as", "into")

    def _names_a_card(self, place: int) -> bool:
        rest = self._tokens[place + 1 : place + 5]
        return any(each.card for each in takewhile(lambda each: each.kind != "mark" and each.word not in _JOINS, rest))

    def _closes(self, statement: Statement, place: int) -> bool:
        """A statement runs until its sentence ends or turns to something else. A list may go on over lines."""
        token = self._tokens[place]
        if token.word == "\n":
            is_list = statement.verb == "play" or statement.words()[1:2] == [":"]
            return not is_list or self._word(place + 1) == "\n"
        if token.kind == "mark":
            return token.word[0] in _ENDS and not (statement.verb == "play" and self._word(place + 1) == "\n")
        if token.kind == "player" and statement.has_player() and statement.verb in ("use", "subvert"):
            return self._is_strange(place + 1) or self._word(place + 1) in ("is", "can", "will", "get", "take")
        if token.word in REASONS:
            return True
        starts_a_clause = not self._lead and (self._tokens[place - 1].kind == "mark" or self._word(place - 1) in _JOINS)
        is_aimed = statement.verb in ("use", "subvert") and statement.has_player()
        has_a_pack = any(each.pack for each in statement.tokens)
        return self._is_strange(place) and (starts_a_clause or is_aimed or has_a_pack)

    def _is_strange(self, place: int) -> bool:
        return place < len(self._tokens) and is_strange(self._tokens[place])

    def _is_player(self, place: int) -> bool:
        return place < len(self._tokens) and self._tokens[place].kind in ("player", "unclear")

    def _word(self, place: int) -> str:
        return self._tokens[place].word if 0 <= place < len(self._tokens) else ""
