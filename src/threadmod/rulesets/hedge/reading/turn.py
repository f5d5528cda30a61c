"""Reads a turn post line by line, setting aside sheets, story, plans and chat, and asking about the rest."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from msgspec.structs import replace

from threadmod.reading.text import Style, Text
from threadmod.rulesets.hedge.orders import Condition, Order
from threadmod.rulesets.hedge.reading.audit import Leftover, unaccounted
from threadmod.rulesets.hedge.reading.clauses import FACTS, MOVING, TROOPS, WEAK, Clause, Unclear, clauses, is_concrete
from threadmod.rulesets.hedge.reading.conditions import OPPOSITE, read_condition, split_condition
from threadmod.rulesets.hedge.reading.context import Context, Entry, quoted, squares_of
from threadmod.rulesets.hedge.reading.corrections import amend, corrects, limits, taken_back
from threadmod.rulesets.hedge.reading.grammar import read_clause
from threadmod.rulesets.hedge.reading.lexer import Lexer
from threadmod.rulesets.hedge.reading.lines import (
    ITALIC,
    STRUCK,
    dealings_noted,
    heads_another_turn,
    holds_command,
    masked_lines,
)
from threadmod.rulesets.hedge.reading.moves import KIT
from threadmod.rulesets.hedge.reading.muster import review
from threadmod.rulesets.hedge.reading.records import Doubt, Turn
from threadmod.rulesets.hedge.reading.sentences import joined, sentences
from threadmod.rulesets.hedge.reading.timing import is_history, plans
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.totals import claims_in, is_record
from threadmod.rulesets.hedge.reading.trades import MATERIALS
from threadmod.rulesets.hedge.reading.vocabulary import vocabulary
from threadmod.rulesets.hedge.squares import Square

_LIMITING = ("don't", "don’t", "dont", "do", "only", "avoid", "stop", "turn back", "run away", "back off")
_NOT_IN_A_HEADING = (*FACTS, "site", "direction", "foe", "stop", "not", "same", "all", "correction", "if", "unless")
_CATCHING_UP = re.compile(r"\b(missed|catch(ing)?.?up|(forgot to|didn.?t) post|double (scout|income)|two turns)", re.I)

MAX_CHARACTERS = 60_000
MAX_ORDERS = 60
MAX_SENTENCE = 200  # Tokens. Reading a sentence takes time that grows faster than its length.


def read_turn(
    text: Text,
    lords: Mapping[str, Sequence[str]] = MappingProxyType({}),
    artefacts: Sequence[str] = (),
    features: Sequence[str] = (),
    units: Sequence[str] = (),
    armies: int | None = None,
) -> Turn:
    """`lords` maps the name that orders will carry to that lord's other names (account, castle).

    `artefacts`, `features` and special `units` add to the known ones. `armies` is how many the lord has free after
    income, for "everyone else"; without it the post's own sheet is used. A post past a limit is one doubt.
    """
    if text.refused or len(text.said) > MAX_CHARACTERS:
        return _refused(text.refused or f"it is over {MAX_CHARACTERS:,} characters long")
    lexer = Lexer(vocabulary(tuple(artefacts), tuple(features), tuple(units)), lords)
    reader = _Reader(Context(lords, forts=set()))
    claims: dict[str, int] = {}
    lines = [(line, mask, lexer.tokens(line)) for line, mask in masked_lines(text)]
    for line, _, tokens in lines:
        if line.lower().lstrip("-*• ").startswith("forts"):
            reader.context.forts.update(Square(token.value) for token in tokens if token.kind == "square")
    for line, mask, tokens in lines:
        if is_record(line) and not holds_command(tokens):
            claims |= claims_in(line)
            reader.context.heading = ""
            reader.context.noted |= dict.fromkeys(dealings_noted(tokens), line.strip()[:300])
        else:
            reader.read_line(line, mask, tokens)
        if len(reader.context.entries) + len(reader.doubts) > MAX_ORDERS:
            return _refused(f"it holds over {MAX_ORDERS} orders")
    if code := [run for run in text.without(Style.QUOTE | Style.STRUCK).runs(Style.CODE) if _has_orders(run, lexer)]:
        reader.doubts.append(Doubt(code[0][:200], "Are the orders in this code block meant?"))
    if doubts := reader.finish():
        reader.context.at_home = None  # An order in doubt may use armies, so "the rest" cannot be counted.
    if len(set(doubts)) > MAX_ORDERS:
        return _refused(f"it holds over {MAX_ORDERS} orders")
    doubts += review(reader.context, armies, claims.get("army"))
    return Turn(tuple(entry.order for entry in reader.context.entries), tuple(dict.fromkeys(doubts)), claims)


def _refused(why: str) -> Turn:
    return Turn(doubts=(Doubt("", f"The post was not read: {why}."),))


def _has_orders(block: str, lexer: Lexer) -> bool:
    lines = block[:MAX_CHARACTERS].splitlines()
    return any((clause := Clause(lexer.tokens(line))).has("verb") and is_concrete(clause) for line in lines)


def _only_counts(clause: Clause) -> bool:
    """ "Two scouts this turn"."""
    return all(token.means("number", "scout", "now", "from", "break", "stop") for token in clause.tokens)


def _only_announces(clause: Clause) -> bool:
    """ "Scouting only this turn" says nothing that a scouting order elsewhere in the post would not."""
    if clause.verb == "scout" and (clause.tokens[-1].text == ":" or _only_counts(clause)):
        return True
    detail = (*FACTS, *TROOPS, "site", "foe", "direction", "name", "more", "there", "hedge", "same", "to", "on")
    return clause.verb in ("march", "scout", "patrol") and not clause.has(*detail)


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.doubts: list[Doubt] = []
        self._story_doubts: list[Doubt] = []  # Raised only if the post has no orders outside its story.
        self._counsel: list[Doubt] = []  # Advice in the story; raised unless the lord goes on to reject it.
        self._announced: dict[Doubt, str] = {}  # Raised unless an order with that verb follows.
        self._settled: set[Token] = set()  # Those that went into an order, a question or a plan for another turn.
        self._leftovers: list[Leftover] = []
        self._line = self._mask = self._proviso = ""
        self._past_heading = self._has_condition = False

    def finish(self) -> list[Doubt]:
        has_orders = any(not entry.in_story for entry in self.context.entries)
        ordered = {entry.kind for entry in self.context.entries}
        unfulfilled = [doubt for doubt, verb in self._announced.items() if verb not in ordered]
        orders = [entry.order for entry in self.context.entries]
        for leftover in self._leftovers:
            if token := unaccounted(leftover, orders):
                doubt = Doubt(leftover.words, f"No order accounts for “{token.text}”: is this one?")
                if leftover.in_story:
                    self._story_doubts.append(doubt)
                else:
                    self.doubts.append(self._widened(doubt, leftover.clause, leftover.line))
        return self.doubts + unfulfilled + self._counsel + ([] if has_orders else self._story_doubts)

    def read_line(self, line: str, mask: str, tokens: list[Token]) -> None:
        context, whole = self.context, Clause(tokens)
        self._line, self._mask = line, mask
        context.line += 1
        if STRUCK in mask:
            context.struck.add(context.line)
        context.square, context.names, context.whole_line = None, [], whole
        if self._is_under_proviso(whole) or self._is_only_heading(whole):
            return
        labelled = len(tokens) > 1 and tokens[0].means("later", "earlier") and tokens[1].text == ":"
        if labelled or self._past_heading:
            if whole.verb and not whole.head.inflected and is_concrete(whole):
                self._story_doubts.append(Doubt(self._words(tokens), "Is that for this turn?"))
            return
        for sentence in joined(sentences(tokens)):
            if len(sentence) <= MAX_SENTENCE:
                self._read_sentence(sentence)
                self._keep_leftovers(sentence)
            elif Clause(sentence).has("verb", *FACTS):
                self._doubt(sentence, "This sentence is too long to read: what does it order?")
            if len(context.entries) + len(self.doubts) > MAX_ORDERS:
                return

    def _is_only_heading(self, whole: Clause) -> bool:
        """Note what the line announces for those below it, and tell whether it says nothing more."""
        tokens, has_colon = whole.tokens, self._line.rstrip().endswith(":")
        if len(tokens) > 4 or whole.has(*_NOT_IN_A_HEADING):
            if whole.verb == "scout" and has_colon and not whole.has("square", "not", "stop"):
                self.context.heading = "scout"  # "3 scouts out:"
            return False
        self.context.heading = "" if whole.verb in WEAK else whole.verb
        self._past_heading = heads_another_turn(tokens)
        if len(tokens) <= 2 and not has_colon and not whole.head.text.endswith("s"):
            self._keep_leftovers(tokens)
        return len(tokens) <= 2 or has_colon

    def _is_under_proviso(self, whole: Clause) -> bool:
        """ "If Orla agrees:" may govern any number of the lines below it, so each is asked about."""
        if whole.tokens and whole.tokens[0].means("if", "unless", "else", "hedge") and whole.tokens[-1].text == ":":
            self._proviso = self._words(whole.tokens)
        if not self._proviso or not whole.has("verb", *FACTS):
            return False
        words = " / ".join(dict.fromkeys((self._proviso, self._words(whole.tokens))))
        self.doubts.append(Doubt(words, "Is that ordered, and on what condition?"))
        return True

    def _keep_leftovers(self, sentence: list[Token]) -> None:
        for clause in clauses(sentence):
            left = [token for token in clause.tokens if token not in self._settled]
            if Clause(left).has("verb", "direction", "joint", *FACTS):
                asks = "?" in sentence[-1].text
                words, in_story = self._words(clause.tokens), self._is_only_story(clause.tokens)
                self._leftovers.append(Leftover(clause, left, words, asks, in_story, self.context.line))

    def _read_sentence(self, sentence: list[Token]) -> None:
        whole = Clause(sentence)
        self.context.may_run_twice |= bool(_CATCHING_UP.search(self._words(sentence)))
        self._has_condition |= whole.has("if", "unless", "hedge", "modal") or "?" in sentence[-1].text
        rejects_counsel = whole.has("instead") and bool(self._counsel)
        if rejects_counsel:
            self._counsel.clear()
        if whole.has("same") and not whole.has("square"):
            self._doubt(sentence, "Which orders are repeated?")
        elif whole.has("counsel"):
            if is_concrete(whole):
                self._settled.update(sentence)
                self._counsel.append(Doubt(self._words(sentence), "Is that advice taken, or only story?"))
        elif "?" in sentence[-1].text:
            if whole.verb and is_concrete(whole) and (whole.verb != "get" or whole.has("thing", "feature")):
                self._doubt(sentence, "Is that an order or a question?")
            self.context.names += whole.find("name")
        elif limits(whole, self.context):
            self._retract(sentence, "Does that order depend on this?")
        elif rejects_counsel or not corrects(whole, self.context):
            self._read_branches(sentence)
        elif not self.doubts and amend(whole, self.context):
            self._settled.update(sentence)
        else:
            self._retract(sentence, "The post changes its mind: which order stands?")

    def _read_branches(self, sentence: list[Token]) -> None:
        """ "If A, do B, otherwise do C" is read as two sentences."""
        turns = [i for i, token in enumerate(sentence) if token.means("if", "unless", "else", "likewise")]
        starts = [0, *turns[1:]] if turns and not sentence[turns[0]].means("else", "likewise") else [0, *turns]
        for start, end in zip(starts, [*starts[1:], len(sentence)], strict=True):
            branch = sentence[start:end]
            if branch and branch[0].text.lower() == "otherwise" and branch[0].start == 0 and not self._has_condition:
                self._read_clauses(clauses(branch[1:]), [])  # It only means "apart from that".
                continue
            if branch and branch[0].means("else", "likewise"):
                self._read_conditional(branch[1:], branch[:1], branch)
                continue
            before, condition, after = split_condition(branch)
            if not condition:
                self._read_clauses(clauses(before), [])
                continue
            earlier = clauses(before)
            leads = not Clause(before).has("verb", *FACTS) or (before[-1].means("break") and Clause(after).has("verb"))
            if leads or not earlier:
                self._read_clauses(earlier, [])
                self._read_conditional(after, condition, branch)
            else:
                last = max((i for i, clause in enumerate(earlier) if clause.has("verb", *FACTS)), default=0)
                if not any(clause.has("later") for clause in earlier):
                    self._read_clauses(earlier[:last], [])
                    self._read_clauses(earlier[last:], condition)
                    self._read_clauses(clauses(after), [])
                else:
                    self._read_clauses(earlier, [])
                    self._settled.update(condition)

    def _read_conditional(self, consequence: list[Token], condition: list[Token], branch: list[Token]) -> None:
        result = Clause(consequence)
        only_intended = Clause(branch).has("later") and Clause(branch).has("modal", "hedge")
        if (
            only_intended
            or Clause(condition).has("later")
            or any(clause.has("later") for clause in clauses(consequence)[:1])
        ):
            self._settled.update(condition, *(clause.tokens for clause in plans(clauses(consequence), True)))
            return
        if (
            Clause(condition).has("you")
            and not is_concrete(result)
            and not result.has("allow", "via", "cancel", "stay")
        ):
            if not Clause(condition).has(*TROOPS, "thing"):
                self._settled.update(Clause(condition).find("square")[:1])
            return  # A threat or a promise to another player.
        backs_out = result.has("cancel", "not", "withdraw") or result.verb == "stay"
        if backs_out and self.context.entries and not result.has("square"):
            last = self.context.entries[-1]
            if not last.order.condition and (last.line == self.context.line or result.has("cancel", "withdraw")):
                self._retract(branch, "When exactly is that order called off?")
        elif not consequence and self.context.entries and not is_concrete(Clause(branch)):
            if self.context.entries[-1].line == self.context.line:
                self._retract(branch, "Does that order depend on this?")
        elif not result.has("verb", *FACTS) and Clause(condition).has("verb") and is_concrete(Clause(branch)):
            self._doubt(branch, "Is this an order, and on what condition?")
        else:
            self._read_clauses(clauses(consequence), condition)

    def _read_clauses(self, found: list[Clause], condition: list[Token]) -> None:
        either = any(clause.tokens[-1].means("or") for clause in found)
        for_later = list(plans(found))
        for clause in found:
            planned = any(clause is plan for plan in for_later)
            try:
                if planned and clause.has("now") and is_concrete(clause):
                    raise Unclear("Which part of that is for this turn?")
                if either and clause.verb:
                    raise Unclear("Which of the two is ordered?")
                if planned or is_history(clause, found):
                    self._settled.update(clause.tokens, condition)
                else:
                    self._read_clause(clause, condition)
            except Unclear as question:
                if not condition and _only_announces(clause) and not self._is_story(clause.tokens):
                    self._announced[Doubt(self._words(clause.tokens), str(question))] = clause.verb
                    self._settled.update(clause.tokens)
                else:
                    self._doubt(sorted({*condition, *clause.tokens}, key=lambda token: token.start), str(question))
                self.context.square = None  # What leans on a doubtful clause is doubtful too.
                continue
            if squares := [token.value for token in clause.tokens if token.kind == "square"]:
                self.context.square = Square(squares[0]) if len(set(squares)) == 1 else None
            self.context.names += [token for token in clause.tokens if token.kind == "name"]

    def _read_clause(self, clause: Clause, condition: list[Token]) -> None:
        context = self.context
        clause.conditional = bool(condition)
        if len(judged := Clause(condition).squares()) == 1:
            context.square = judged[0]
        orders = read_clause(clause, context)
        named = {token.value for token in clause.tokens if token.kind == "square"}
        denied = not orders and clause.has("not") and clause.verb in MOVING and clause.verb not in WEAK
        if denied and any(named & set(squares_of(entry.order)) for entry in context.entries):
            self._retract(clause.tokens, "The post changes its mind: which order stands?")
        backs_out = not orders and not named and clause.has("withdraw", "cancel", "stay", "not")
        if backs_out and condition and context.entries:
            last = context.entries[-1]
            if last.line == context.line and not last.order.condition:
                self._retract([*clause.tokens, *condition], "When exactly is that order called off?")
        self._settled.update(clause.taken, condition if orders else ())
        restricts = clause.tokens[0].text.lower() == "but" and at(clause.tokens, 1).text.lower() in _LIMITING
        if restricts and not orders and any(entry.line == context.line for entry in context.moves()):
            self._retract(clause.tokens, "An order cannot be limited so: does it stand?")
        if orders and condition:
            context.condition = self._condition(condition, orders[0])
            orders = [replace(order, condition=context.condition) for order in orders]
        words, in_story = self._words(clause.tokens), self._is_story(clause.tokens)
        context.entries += [Entry(order, words, context.line, in_story) for order in orders]

    def _condition(self, tokens: list[Token], order: Order) -> Condition:
        if not tokens[0].means("else", "likewise"):
            return read_condition(tokens, order, self.context)
        entries = self.context.entries
        earlier = entries[-1].order.condition if entries else None
        if earlier is None:
            raise Unclear("On what condition?")
        return earlier if tokens[0].means("likewise") else Condition(earlier.square, OPPOSITE[earlier.outcome])

    def _retract(self, tokens: list[Token], why: str) -> None:
        """Put in doubt the earlier order that some words go back on."""
        meant = taken_back(Clause(tokens), self.context)
        self.context.entries = [entry for entry in self.context.entries if entry not in meant]
        self._settled.update(tokens)
        self.doubts.append(Doubt(quoted(meant, self._words(tokens)), why))

    def _widened(self, doubt: Doubt, clause: Clause, line: int) -> Doubt:
        """A doubt about who or what goes along is a doubt about the march beside it, which is withheld."""
        if clause.has("square", "build", "buy", *MATERIALS) or not clause.has("joint", "archers", "bows", *KIT):
            return doubt
        beside = [entry for entry in self.context.entries if entry.line == line and entry.kind == "march"]
        self.context.entries = [entry for entry in self.context.entries if entry not in beside]
        return Doubt(quoted(beside, doubt.words), doubt.why)

    def _doubt(self, tokens: list[Token], why: str) -> None:
        self._settled.update(tokens)
        doubt = Doubt(self._words(tokens), why)
        if self._is_only_story(tokens):
            self._story_doubts.append(doubt)
        else:
            self.doubts.append(self._widened(doubt, Clause(tokens), self.context.line))

    def _is_only_story(self, tokens: list[Token]) -> bool:
        return self._is_story(tokens) and not any(t.kind == "square" or t.text[0].isdigit() for t in tokens)

    def _is_story(self, tokens: list[Token]) -> bool:
        words = [token for token in tokens if not token.means("break", "stop")]
        return all(token.spoken or self._mask[token.start] == ITALIC for token in words)

    def _words(self, tokens: list[Token]) -> str:
        start = min(token.start if token.opening is None else token.opening for token in tokens)
        words = self._line[start : max(token.end for token in tokens)]
        return (words.strip(" ,:;.-") + ")" * (words.count("(") > words.count(")")))[:300]
