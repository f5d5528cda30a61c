"""The orders in a turn post, as a grammar for `threadmod.orders`, which judges whether they are meant."""

from collections.abc import Mapping, Sequence

from threadmod.engine import Plan
from threadmod.orders import Grammar, Match, Players, Token, UnclearError, sentences
from threadmod.orders.clauses import has
from threadmod.reading.text import Text
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading.describing import describe
from threadmod.rulesets.hedge.reading.holdings import Holdings
from threadmod.rulesets.hedge.reading.matcher import RETOLD, Matcher, PostNotes
from threadmod.rulesets.hedge.reading.parts import VOCABULARY, nouns_of


class TurnGrammar(Grammar[o.Order]):
    vocabulary = VOCABULARY
    has_strikes = False  # Then an "EDIT:" explains what was struck out, and takes nothing more back.

    def __init__(self, holdings: Holdings | None = None, standing: Sequence[o.Order] = (), turn: int = 0) -> None:
        self.holdings = holdings or Holdings()
        self.standing = standing
        self.turn, self.plan = turn, Plan("Turn", turn)
        names = self.holdings.names
        self.nouns = nouns_of(self.holdings.tables) | ({"player": Players(names)} if names else {})
        self.post = PostNotes()

    def describe(self, order: o.Order) -> str:
        return describe(order)

    def clash(self, earlier: o.Order, later: o.Order) -> bool:
        """Two marches on one square are more often one order told twice, unless the second is "2 more"."""
        is_added = any(order is later for order in self.post.added)
        is_retold = earlier == later if isinstance(later, o.Give) else isinstance(later, RETOLD | o.BuildFort)
        return is_retold and o.job(earlier) == o.job(later) and not is_added

    def is_a_pass(self, order: o.Order) -> bool:
        return isinstance(order, o.Withdraw)

    def check(self, orders: Sequence[o.Order], unread: Sequence[Token]) -> None:
        """ "Never mind the G11 thing" names an earlier order only by its square."""
        is_against = has(list(VOCABULARY.cues.phrases(unread, None)), "retraction", "negation", "revision")
        if is_against and any(token.value("square") in o.places(self.standing) for token in unread):
            raise UnclearError("may take back an earlier order")
        verbs = (token.senses.get("verb") for words in sentences(unread) for token in words[:2])
        is_bidden = any(verb and not verb.weak and verb.form in ("", "ing") for verb in verbs)
        is_bidden |= len(unread) < 6 and any("feature" in token.senses for token in unread)  # "Tower time!"
        if is_bidden and not (orders or self.standing or self.post.passes or "?" in self.post.text):
            raise UnclearError("may hold an order that was not understood")

    def tokenise(self, text: Text, taught: Mapping[str, str] | None = None) -> list[Token]:
        tokens = super().tokenise(text, taught)
        self.post = PostNotes("".join(span.text for span in text.spans))
        return tokens

    def match(self, tokens: Sequence[Token]) -> list[Match[o.Order]]:
        try:
            matcher = Matcher(tokens, self.post, self.holdings, self.standing)
            return list(
                filter(None, map(matcher.reconsidered, list(matcher.matches(self.turn, has_strikes=self.has_strikes))))
            )
        except UnclearError as too_long:
            return [Match([], tokens, too_long.why)]
