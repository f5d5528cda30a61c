"""Reads the sentences of a post in order, setting aside story, plans and chat, and asking about the rest."""

import re
from bisect import bisect_left
from itertools import dropwhile

from msgspec.structs import replace

from threadmod.rulesets.hedge.orders import Condition, Order
from threadmod.rulesets.hedge.reading.audit import Leftover, unaccounted
from threadmod.rulesets.hedge.reading.chat import is_chat
from threadmod.rulesets.hedge.reading.clauses import FACTS, MOVING, TROOPS, WEAK, Clause, Unclear, clauses, is_concrete
from threadmod.rulesets.hedge.reading.conditions import OPPOSITE, on_spoils, read_condition, split_condition
from threadmod.rulesets.hedge.reading.context import Context, Entry, quoted, squares_of
from threadmod.rulesets.hedge.reading.corrections import amend, corrects, limits, taken_back
from threadmod.rulesets.hedge.reading.grammar import read_clause
from threadmod.rulesets.hedge.reading.headings import Headings
from threadmod.rulesets.hedge.reading.lines import (
    ITALIC,
    SPOILER,
    STRUCK,
)
from threadmod.rulesets.hedge.reading.moves import KIT
from threadmod.rulesets.hedge.reading.records import Doubt
from threadmod.rulesets.hedge.reading.sentences import joined, sentences
from threadmod.rulesets.hedge.reading.timing import is_history, plans
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.trades import MATERIALS
from threadmod.rulesets.hedge.reading.wording import Reading, stray_word
from threadmod.rulesets.hedge.squares import Square

_NEARBY = 40  # Tokens on either side of a sentence that it may lean on.
_LIMITING = ("don't", "don’t", "dont", "do", "only", "avoid", "stop", "turn back", "run away", "back off")
_CATCHING_UP = re.compile(r"\b(missed|catch(ing)?.?up|(forgot to|didn.?t) post|double (scout|income)|two turns)", re.I)

MAX_ORDERS = 60
MAX_SENTENCE = 120  # Tokens. Reading a sentence takes time that grows faster than its length.


def _only_counts(clause: Clause) -> bool:
    """ "Two scouts this turn"."""
    return all(token.means("number", "scout", "now", "from", "break", "stop") for token in clause.tokens)


def _only_announces(clause: Clause) -> bool:
    """ "Scouting only this turn" says nothing that a scouting order elsewhere in the post would not."""
    if clause.verb == "scout" and (clause.tokens[-1].text == ":" or _only_counts(clause)):
        return True
    detail = (*FACTS, *TROOPS, "site", "foe", "direction", "name", "more", "there", "hedge", "same", "to", "on")
    return clause.verb in ("march", "scout", "patrol") and not clause.has(*detail)


class Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.doubts: list[Doubt] = []
        self._story_doubts: list[Doubt] = []  # Raised only if the post has no orders outside its story.
        self._counsel: list[Doubt] = []  # Advice in the story; raised unless the lord goes on to reject it.
        self._announced: dict[Doubt, str] = {}  # Raised unless an order with that verb follows.
        self._settled: set[Token] = set()  # Those that went into an order, a question or a plan for another turn.
        self._leftovers: list[Leftover] = []
        self._headings = Headings()
        self._readings: list[Reading] = []  # The clauses of the present sentence, each with its orders.
        self._line = self._mask = ""
        self._has_condition = False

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
        context.square, context.names = None, []
        if not tokens or self._is_only_heading(whole):
            return
        labelled = tokens[0].means("later", "earlier") and at(tokens, 1).text == ":"
        if labelled or self._headings.another_turn:
            if whole.verb and not whole.head.inflected and is_concrete(whole):
                self._story_doubts.append(Doubt(self._words(tokens), "Is that for this turn?"))
            return
        for sentence in joined(sentences(tokens)):
            if len(sentence) <= MAX_SENTENCE:
                first = bisect_left(tokens, sentence[0].start, key=lambda token: token.start)
                context.nearby = Clause(tokens[max(first - _NEARBY, 0) : first + len(sentence) + _NEARBY])
                earlier = [entry.order for entry in context.entries]
                self._read_sentence(sentence)
                self._check_wording(sentence, earlier)
                self._keep_leftovers(sentence)
            elif Clause(sentence).has("verb", *FACTS):
                self._doubt(sentence, "This sentence is too long to read: what does it order?")
            if len(context.entries) + len(self.doubts) > MAX_ORDERS:
                return

    def _is_only_heading(self, whole: Clause) -> bool:
        is_heading = self._headings.note(whole, self._words(whole.tokens), self._is_story(whole.tokens), self.context)
        if is_heading and whole.tokens[-1].text != ":" and not whole.head.text.endswith("s"):
            self._keep_leftovers(whole.tokens)  # A lone "Scout" may be an order that lacks its squares.
        return is_heading

    def _check_wording(self, sentence: list[Token], earlier: list[Order]) -> None:
        """Withhold the orders of a sentence if a word in it, or the heading over it, may change their meaning."""
        readings, self._readings = self._readings, []
        if not any(orders for _, orders in readings):
            return
        words = self._words(sentence)
        if proviso := self._headings.proviso:
            doubt = Doubt(f"{proviso} / {words}", "Is that ordered for this turn, and on what condition?")
        elif stray := stray_word(readings):
            doubt = Doubt(words, f"Does “{stray.text}” change this order?")
        else:
            return
        self.context.entries = [entry for entry in self.context.entries if any(entry.order is old for old in earlier)]
        self._settled.update(sentence)
        (self._story_doubts if self._is_only_story(sentence) else self.doubts).append(doubt)

    def _keep_leftovers(self, sentence: list[Token]) -> None:
        for clause in clauses(sentence):
            left = [token for token in clause.tokens if token not in self._settled]
            if Clause(left).has("verb", "direction", "joint", "site", *FACTS):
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
        if is_chat(sentence):
            self._settled.update(sentence)
            self.context.names += whole.find("name")
        elif whole.has("same") and not whole.has("square"):
            self._doubt(sentence, "Which orders are repeated?")
        elif whole.has("counsel"):
            if is_concrete(whole):
                self._settled.update(sentence)
                excuse = Clause(list(dropwhile(lambda token: token.text.lower() != "but", sentence)))
                dropped = excuse.has("name", "not", "foe") and not is_concrete(excuse)  # "...but Orla got there first".
                doubt = Doubt(self._words(sentence), "Is that advice taken, or only story?")
                (self._story_doubts if dropped else self._counsel).append(doubt)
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
                self._readings.append((clause, []))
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
        standing = [(entry, entry.order) for entry in context.entries]
        orders = read_clause(clause, context)
        amended = [entry.order for entry, order in standing if entry.order is not order]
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
        lead_in = [part for part, given in self._readings if not given]
        on_credit = clause.verb not in ("march", "scout") and any(part.has("spoils") for part in (*lead_in, clause))
        if orders and (condition or on_credit):
            context.condition = self._condition(condition, orders[0]) if condition else on_spoils(context)
            orders = [replace(order, condition=context.condition) for order in orders]
        self._readings.append((clause, orders or amended))
        words, in_story = self._words(clause.tokens), self._is_story(clause.tokens)
        in_spoiler = self._mask[clause.tokens[0].start] == SPOILER
        context.entries += [Entry(order, words, context.line, in_story, in_spoiler) for order in orders]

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
