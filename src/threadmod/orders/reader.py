"""From a message to its orders, its doubts and the words that were not read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby, islice
from typing import Generic

from threadmod.orders import judge, remarks
from threadmod.orders.amendments import amendments
from threadmod.orders.clauses import IDLE, Clause, Phrase, besides, clauses_of, has
from threadmod.orders.grammar import Grammar, Match, OrderT, UnclearError, distinct
from threadmod.orders.judge import MUSING, Stance
from threadmod.orders.tokens import Token, numbered, plain
from threadmod.reading.text import Marked, Style, Text

_LONGEST_QUOTE = 80
_MOST_QUOTES = 3
_LONGEST_AMENDMENT = 1000  # Characters. Looking for one reads the message twice more.
_LIKELY_MEANT = (Stance.QUALIFIED, Stance.ANOTHER, Stance.CHOICE)


@dataclass(frozen=True)
class Reading(Generic[OrderT]):
    """With a `doubt`, nothing is to be carried out: `orders` is only what is clear so far."""

    orders: tuple[OrderT, ...] = ()
    withdrawn: tuple[OrderT, ...] = ()  # "Don't shoot Ann", "cancel the pack".
    doubt: str = ""  # Completes "The PM ...".
    guesses: tuple[tuple[OrderT, ...], ...] = ()  # Each is all that the message may order. The best comes first.
    faint: bool = False  # The doubt is about what is most likely talk.
    name: str = ""  # A doubtful name, as typed.
    revises: bool = False  # It begins by taking something back: "Scrap my first try", "Actually, ...".
    replaces: bool = False  # It takes back the whole of an earlier message: "Ignore my last post".
    adds: bool = False  # Its first order comes on top of earlier ones: "Also, ...".
    asks: bool = False  # It has a question in it.
    stressed: bool = False  # An order is in bold, red or vote tags.
    unread: tuple[Token, ...] = ()
    marked: Marked = field(default_factory=Marked)

    @property
    def quotes(self) -> list[str]:
        """What was not read, in brief, for a receipt."""
        words = [" ".join(self.marked.text[start:end].split()) for start, end in self.marked.unread]
        quotes = [each if len(each) <= _LONGEST_QUOTE else each[: _LONGEST_QUOTE - 1].rstrip() + "…" for each in words]
        return quotes if len(quotes) <= _MOST_QUOTES else [*quotes[: _MOST_QUOTES - 1], "…", quotes[-1]]


def read(
    text: Text | str, grammar: Grammar[OrderT], *, final: bool = False, taught: Mapping[str, str] | None = None
) -> Reading[OrderT]:
    """`final` treats every order as one that cannot be undone. `taught` gives words that stand for others."""
    said = (plain(text) if isinstance(text, str) else text).without(grammar.unsaid)
    if said.refused:
        return Reading(doubt=f"was not read, because {said.refused}")
    if len(said.plain) <= grammar.longest:
        may_amend = grammar.standing and len(said.plain) <= _LONGEST_AMENDMENT
        amended = _as_an_amendment(said, grammar, final, taught) if may_amend else None
        reading = _Reader(said, grammar, final, taught).reading()
        is_plain = not reading.doubt and amended and type(amended.orders[0]) in map(type, reading.orders)
        return reading if is_plain or not amended else amended
    loud = "\n".join(dict.fromkeys(said.runs(Style.BOLD) + said.runs(Style.RED)))
    guess = read(loud, grammar, taught=taught).orders if len(loud) <= grammar.longest else ()
    why = f"was not read, because it is over {grammar.longest:,} characters long"
    return Reading(doubt=why, guesses=(guess,) if guess else ())


def _as_an_amendment(
    said: Text, grammar: Grammar[OrderT], final: bool, taught: Mapping[str, str] | None
) -> Reading[OrderT] | None:
    """The changed order is put in place of the words that change it, so that the rest is judged as ever."""
    text = "".join(span.text for span in said.spans)
    found = list(islice(amendments(grammar.tokenise(said, taught), grammar), 2))
    if len(found) != 1:
        return None
    start, end, old, words = found[0]
    reading = _Reader(plain(f"{text[:start]}{words} instead{text[end:]}"), grammar, final, taught).reading()
    if reading.doubt or len(reading.orders) != 1:
        return None
    shift = end - start - len(f"{words} instead")
    unread = tuple((a, b) if a < start else (a + shift, b + shift) for a, b in reading.marked.unread)
    withdrawn = reading.withdrawn if grammar.clash(old, reading.orders[0]) else (*reading.withdrawn, old)
    return replace(reading, withdrawn=withdrawn, revises=True, marked=Marked(text, ((start, end),), unread))


@dataclass(eq=False)
class _Statement(Generic[OrderT]):
    match: Match[OrderT]
    stance: Stance | None = None
    revises: bool = False
    adds: bool = False
    names_more: bool = False  # As in "Ann instead of Bob", where a correction could be of either.
    overruled: bool = False
    is_dated: bool = False  # Its own clause says when it is for.
    is_over: bool = False  # Or that it is past.
    is_weighed: bool = False  # It is the subject of a remark: "Blocking Ann is a waste".

    @property
    def is_firm(self) -> bool:
        return self.stance is None and not self.match.doubt

    @property
    def stressed(self) -> bool:
        return any(token.stressed for token in self.match.tokens if not token.is_mark)


class _Reader(Generic[OrderT]):
    def __init__(self, text: Text, grammar: Grammar[OrderT], final: bool, taught: Mapping[str, str] | None) -> None:
        self.grammar = grammar
        self.final = final
        self.text = "".join(span.text for span in text.spans)
        self.tokens = grammar.tokenise(text, taught)
        self.matches = [match for match in grammar.match(self.tokens) if match.tokens]
        self.clauses = self._cut()
        self.statements: dict[int, _Statement[OrderT]] = {}
        self.latest: _Statement[OrderT] | None = None
        self.preamble: Stance | None = None  # What was said before the first order, of them all.
        self.stray: Stance | None = None  # A doubt about no order in particular.
        self.revises = self.adds = False

    def _cut(self) -> list[Clause]:
        owners = {token.index: at for at, match in enumerate(self.matches) for token in match.tokens}
        return clauses_of(self.tokens, owners, self.grammar.vocabulary.cues, self.grammar.plan)

    def reading(self) -> Reading[OrderT]:
        self._drop_mentions()
        if sum(len(match.orders) + bool(match.doubt) for match in self.matches) > self.grammar.most_orders:
            return Reading(doubt=f"was not read, because it has over {self.grammar.most_orders} orders")
        self._take_corrections()
        self._judge()
        self._set_plans_aside()
        self._settle_rivals()
        return self._summed_up([each for each in self.statements.values() if not each.overruled])

    def _drop_mentions(self) -> None:
        phrases = self.grammar.vocabulary.cues.phrases(self.tokens, None) if self.matches else ()
        idioms = {token for each in phrases if each.of(*IDLE) for token in each.tokens[2:]}  # "Here goes nothing".
        mentions = {at for at, match in enumerate(self.matches) if match.bare and idioms.issuperset(match.tokens)} | {
            clause.match
            for clause in self.clauses
            if clause.match is not None
            and judge.is_a_mention(clause, self.matches[clause.match], is_all=len(self.clauses) == 1)
        }
        if mentions:
            self.matches = [match for at, match in enumerate(self.matches) if at not in mentions]
            self.clauses = self._cut()

    def _take_corrections(self) -> None:
        """ "March 2 on B4. Make that 3" changes the one number in the order before it."""
        before, latest, cue = list(self.matches), None, list[Phrase]()
        for clause in self.clauses:
            if clause.match is not None:
                is_plain = not any(each.is_noun for each in clause.phrases)
                latest, cue = clause.match if is_plain else None, []
                continue
            left = besides(clause.lead, "revision", "negation")
            latest = None if clause.opens("joint") else latest
            cue += clause.lead
            if latest is not None and len(left) == 1 and left[0].is_noun and has(cue, "revision"):
                words = [token for each in cue for token in each.tokens]
                # "No wait, 4" is a correction, but "actually not 4" is none.
                is_denied = has(list(dropwhile(lambda each: each.words == "no", clause.lead)), "negation")
                if not (is_denied or has(clause.lead, "addition")) and "?" not in clause.end:
                    self.matches[latest] = self._corrected(self.matches[latest], left[0].tokens[0], words)
            if left:
                latest, cue = None, []
        if self.matches != before:
            self.clauses = self._cut()

    def _corrected(self, match: Match[OrderT], new: Token, words: list[Token]) -> Match[OrderT]:
        old = [token for token in match.tokens if set(token.senses) & set(new.nouns)]
        if len(old) != 1:
            return match
        again = list(self.grammar.match(numbered([replace(new if each in old else each) for each in match.tokens])))
        return replace(again[0], tokens=[*match.tokens, *words]) if len(again) == 1 and again[0].orders else match

    def _judge(self) -> None:
        """Each clause holds an order, or bears on the one before it, or on those to come."""
        for at, clause in enumerate(self.clauses):
            if clause.match is not None and self._judge_order(at, clause.match):
                continue
            if remarks.looks_like_an_order(clause.phrases) and not remarks.is_a_reason(clause):
                self.stray = Stance.ANOTHER
            if self.latest is None:
                self.preamble = self.preamble or remarks.of_preamble(clause)
                self.revises |= remarks.takes_back(clause.lead)
                self.adds |= has(clause.lead[:2], "addition")
            elif clause.match is None:
                stance = remarks.of_remark(clause, final=self._is_final(self.latest.match))
                only_passes = all(self._is_a_pass(each.match) for each in self.statements.values())
                is_agreed = only_passes and remarks.bears_out_a_pass(clause, stance)
                is_agreed |= stance is Stance.TAKEN_BACK and has(clause.lead, "earlier") and self._replaces_all()
                self.latest.stance = self.latest.stance or (None if is_agreed else stance)
                if not stance and remarks.names_another(clause, self.clauses[at - 1], self.latest.match):
                    self.stray = Stance.ANOTHER

    def _judge_order(self, at: int, which: int) -> bool:
        """False if the clause holds no order after all: it was accounted for, or is what somebody else does."""
        clause, match = self.clauses[at], self.matches[which]
        if not (match.orders or match.doubt):
            return False
        again = bool(self.grammar.standing)
        stance = judge.of_order(self.clauses, at, match.tokens, final=self._is_final(match), again=again)
        is_their_pass = self._is_a_pass(match) and judge.is_about_others(clause.lead)
        if stance is Stance.REPORTED and self.matches[1:] and (is_their_pass or remarks.is_a_reason(clause)):
            return False
        if self._is_a_pass(match) and stance is Stance.CONDITIONAL and remarks.is_for_a_while(clause):
            stance = None
        if self._is_a_pass(match) and stance is Stance.REFUSED:  # "Never mind don't shoot".
            stance = None if clause.lead[-1].words == "do" else Stance.TAKEN_BACK
        if stance is Stance.REFUSED and any(each.word == "above" for each in match.tokens[:3]):
            stance = Stance.TAKEN_BACK  # "Ignore the above: ..." is no refusal of what follows.
        said = self.latest = self.statements.setdefault(which, _Statement(match))
        said.stance = said.stance or stance or self.preamble
        said.revises |= has(clause.lead, "revision") or has(clause.tail, "in its place")
        said.adds |= has(clause.phrases, "addition") or (clause.opens("joint") and not self.clauses[at - 1].end)
        said.names_more |= any(each.is_noun for each in clause.phrases)
        said.is_weighed |= said.stance is Stance.QUALIFIED and has(clause.tail[:1], "auxiliary")
        said.is_dated |= has(clause.phrases, "now", "later")
        said.is_over |= said.stance is Stance.BYGONE and has(clause.phrases, "bygone")
        if said.stance is Stance.HEDGED and has(clause.phrases, "later") and not has(clause.phrases, "now"):
            said.stance = Stance.LATER
        self.revises |= said.revises and len(self.statements) == 1
        opens_with_and = at <= 1 and clause.opens("joint") and not besides(self.clauses[0].lead)
        says_also = has(clause.phrases, "addition") or match.tokens[0].word == "also"
        self.adds |= (opens_with_and or says_also) and len(self.statements) == 1
        if remarks.looks_like_an_order(clause.tail) and not judge.is_about_others(clause.tail):
            self.stray = Stance.ANOTHER
        return True

    def _replaces_all(self) -> bool:
        """Whether "ignore my last PM" asks for nothing that the new orders would not do."""
        new = [order for match in self.matches for order in match.orders]
        standing = self.grammar.standing
        return bool(standing) and all(any(self.grammar.clash(old, each) for each in new) for old in standing)

    def _is_final(self, match: Match[OrderT]) -> bool:
        return self.final or any(map(self.grammar.is_final, match.orders))

    def _is_a_pass(self, match: Match[OrderT]) -> bool:
        return bool(match.orders) and all(map(self.grammar.is_a_pass, match.orders))

    def _set_plans_aside(self) -> None:
        """Beside a firm order, one that is plainly for another time is only a plan, and is left unread."""
        statements = self.statements.values()
        firm = [each for each in statements if each.is_firm]
        for plan in statements:
            start = plan.match.tokens[0].index
            plan.overruled = plan.is_over and any(each.match.tokens[0].index > start for each in firm)
            if firm and plan.stance is Stance.LATER and plan.is_dated and not plan.revises:
                sentence = plan.match.tokens[0].sentence
                plan.overruled = all(each.is_dated or each.match.tokens[0].sentence != sentence for each in firm)
                # "Shoot Ann. I'll shoot Ann tomorrow" may put off the very same order.
                plan.overruled &= all(each.match.orders != plan.match.orders for each in firm)

    def _settle_rivals(self) -> None:
        """A later order replaces one that was taken back or only mused on. Otherwise two that clash are a doubt."""
        statements = [each for each in self.statements.values() if not each.overruled]
        for at, later in enumerate(statements):
            earlier = [each for each in statements[:at] if not each.overruled]
            rivals = [each for each in earlier if self._clash(each.match, later.match)]
            for rival in rivals:
                self._settle(rival, later)
            if earlier and not rivals and later.revises and not later.adds:
                earlier[-1].stance = earlier[-1].stance or Stance.TAKEN_BACK
            for each in earlier:  # A bold line often repeats what the prose has said.
                is_echo = each.match.orders == later.match.orders and each.stressed != later.stressed
                each.overruled |= is_echo and each.is_firm and later.is_firm and not later.overruled

    def _clash(self, one: Match[OrderT], other: Match[OrderT]) -> bool:
        return any(self.grammar.clash(earlier, later) for earlier in one.orders for later in other.orders)

    def _settle(self, earlier: _Statement[OrderT], later: _Statement[OrderT]) -> None:
        is_same = list(earlier.match.orders) == list(later.match.orders)
        if later.stance is Stance.REFUSED:
            earlier.overruled = is_same
        elif earlier.stance is Stance.REFUSED:
            earlier.overruled = is_same and later.is_firm
        elif not later.is_firm:
            is_outshone = earlier.stressed and not later.stressed and later.stance in MUSING
            later.overruled = earlier.is_firm and (is_outshone or (is_same and later.stance is Stance.REPORTED))
        elif is_same and earlier.is_firm:
            later.overruled = True
        elif (
            earlier.stance in (*MUSING, Stance.TAKEN_BACK)
            or (earlier.is_weighed and not is_same)
            or (earlier.stance is None and later.revises and not (earlier.names_more and later.match.bare))
            or (earlier.match.bare and not later.match.bare)
        ):
            # Of "A and B. No, C", only what C clashes with is replaced.
            kept = [o for o in earlier.match.orders if not any(self.grammar.clash(o, n) for n in later.match.orders)]
            earlier.overruled = not kept
            earlier.stance = earlier.stance or (Stance.TAKEN_BACK if kept else None)
        elif earlier.is_firm:
            why = "gives two orders that cannot both stand"
            later.match = replace(later.match, doubt=why, others=[earlier.match.orders])
            earlier.overruled = True

    def _summed_up(self, statements: list[_Statement[OrderT]]) -> Reading[OrderT]:
        refused = [each for each in statements if each.stance is Stance.REFUSED and not each.match.doubt]
        doubted = [each for each in statements if not each.is_firm and each not in refused]
        firm = [each for each in statements if each.is_firm]
        used, unread = self._used_and_unread([*firm, *refused])
        reading = Reading(
            orders=tuple(order for each in firm for order in each.match.orders),
            withdrawn=tuple(order for each in refused for order in each.match.orders),
            revises=self.revises,
            replaces=any(map(remarks.takes_back_a_message, self.clauses)),
            adds=self.adds,
            asks=any(token.word == "?" for token in self.tokens),
            stressed=any(each.stressed for each in statements),
            unread=tuple(token for token in self.tokens if token in unread),
            marked=Marked(self.text, tuple(self._spans(used)), tuple(self._spans(unread))),
        )
        if doubted:
            first = doubted[0]
            return replace(
                reading,
                doubt=first.stance.value if first.stance else first.match.doubt,
                guesses=tuple(distinct(_guesses([each for each in statements if each not in refused]))),
                faint=not firm and not self.stray and all(each.stance in MUSING for each in doubted),
                name=first.match.name,
            )
        try:
            alters = self.revises or any(map(remarks.may_alter, self.clauses))
            alters &= not any(has(clause.lead, "no change") for clause in self.clauses[-1:])
            if alters and self.grammar.standing and not statements:
                raise UnclearError("may take back an earlier order")
            reasons = filter(
                remarks.explains_an_order, self.clauses if firm and not self.grammar.checks_reasons else ()
            )
            explained = {token for clause in reasons for each in clause.lead for token in each.tokens}
            self.grammar.check(reading.orders, [token for token in reading.unread if token not in explained])
        except UnclearError as unclear:
            guesses = tuple(filter(None, distinct([*unclear.guesses, reading.orders])))
            return replace(reading, doubt=unclear.why, guesses=guesses, faint=unclear.faint and not self.stray)
        guesses = (reading.orders,) if reading.orders else ()
        return replace(reading, doubt=self.stray.value, guesses=guesses) if self.stray else reading

    def _used_and_unread(self, taken: list[_Statement[OrderT]]) -> tuple[set[Token], set[Token]]:
        """Pleasantries, and the words that lead up to an order, are neither."""
        accounted = [match for match in self.matches if not (match.orders or match.doubt)]
        used = {token for match in (*accounted, *(each.match for each in taken)) for token in match.tokens}
        unread = {token for match in self.matches for token in match.tokens if token not in used}
        for clause in self.clauses:
            statement = self.statements.get(-1 if clause.match is None else clause.match)
            if statement and statement.stance is Stance.REFUSED and statement in taken:
                used.update(token for each in clause.lead for token in each.tokens)
            framing = ("intent", "request", "permission", "result", "revision") if statement in taken else ()
            for words in (clause.lead, clause.tail):
                if besides(words, *framing) or (statement and statement not in taken):
                    unread.update(token for each in words for token in each.tokens if token not in used)
        return used, {token for token in unread if not token.is_mark}

    def _spans(self, chosen: set[Token]) -> Iterator[tuple[int, int]]:
        words = (token for token in self.tokens if not token.is_mark)
        for is_chosen, run in groupby(words, chosen.__contains__):
            if is_chosen:
                tokens = list(run)
                yield tokens[0].start, tokens[-1].end


def _guesses(statements: Sequence[_Statement[OrderT]]) -> Iterator[Sequence[OrderT]]:
    def orders(chosen: Sequence[_Statement[OrderT]]) -> list[OrderT]:
        return [order for each in chosen for order in each.match.orders]

    likely = [each for each in statements if each.stance is None or each.stance in _LIKELY_MEANT]
    yield orders(likely)
    for at, each in enumerate(likely):
        for other in each.match.others:
            yield [*orders(likely[:at]), *other, *orders(likely[at + 1 :])]
    yield orders(statements)
    yield orders([each for each in statements if each.is_firm])
    for each in statements:
        yield each.match.orders
        yield from each.match.others
