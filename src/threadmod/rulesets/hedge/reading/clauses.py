"""Cuts a sentence into clauses, each holding at most one kind of order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from threadmod.rulesets.hedge.reading.tokens import NOTHING, OPEN_CLASSES, Token, at
from threadmod.rulesets.hedge.squares import Square

WEAK = ("go", "spend", "get")
MOVING = ("march", "scout", "patrol", "garrison", "reinforce", "sally", "go")
FACTS = ("square", "number", "thing", "special", "feature", "artefact")
TROOPS = ("armies", "archers", "number", "rest", "all", "another")

_YIELDS = ("gold", "wood", "stone", "armies")


class Unclear(Exception):
    """A clause looks like an order but cannot be read safely. The message is the question to ask."""


@dataclass
class Clause:
    """Reading one takes the tokens it can explain. Any fact left over makes the reading doubtful."""

    tokens: list[Token]
    implied: str = ""  # A verb carried over from the clause before or from a heading.
    conditional: bool = False  # It follows an "if", whose square it need not name again.
    taken: set[Token] = field(default_factory=set)
    guessed: list[Token] = field(default_factory=list)  # An unknown word that its shape shows to be the verb.

    @property
    def head(self) -> Token:
        """The verb that says most: "send a scout" is scouting."""
        verbs = [token for token in self.tokens if token.kind == "verb"]
        if len(verbs) < 2:
            return verbs[0] if verbs else NOTHING
        return min(verbs, key=lambda verb: (verb.value in WEAK, verb.noun, verb.value != "go"))

    @property
    def verb(self) -> str:
        return self.head.value or self.implied

    def has(self, *meanings: str) -> bool:
        for token in self.tokens:
            if token.kind in meanings or (token.value in meanings and token.kind not in OPEN_CLASSES):
                return True
        return False

    def says(self, *words: str) -> bool:
        return any(token.text.lower() in words for token in self.tokens)

    def find(self, *meanings: str) -> list[Token]:
        return [token for token in self.tokens if token.means(*meanings) and token not in self.taken]

    def take(self, *meanings: str) -> list[Token]:
        found = self.find(*meanings)
        self.taken.update(found)
        return found

    def squares(self) -> list[Square]:
        return list(dict.fromkeys(Square(token.value) for token in self.take("square")))

    def amount(self, thing: str) -> int:
        """How many of a thing the clause names; 0 if it names none."""
        found = self.take(thing)
        counts = {token.count for token in found if token.counted} or {token.count for token in found}
        if len(counts) > 1 or None in counts or 0 in counts or (len(found) > 1 and all(t.counted for t in found)):
            raise Unclear(f"How many: {found[0].text}?")
        return counts.pop() or 0 if counts else 0

    def before(self, token: Token, reach: int = 1) -> list[Token]:
        index = 0 if token is NOTHING else self.tokens.index(token)
        return self.tokens[max(index - reach, 0) : index]

    def after(self, token: Token, reach: int = 1) -> list[Token]:
        index = 0 if token is NOTHING else self.tokens.index(token) + 1
        return self.tokens[index : index + reach]

    def lead(self, token: Token) -> Token:
        """The word that introduces a token: "from" in "from the old fort at K12"."""
        for earlier in reversed(self.before(token, 7)):
            describes = earlier.text.lower() in ("at", "on", "in") and at(self.before(earlier), 0).means("site", "name")
            describes |= earlier.kind == "square" and token.kind == "site" and self.before(token) == [earlier]
            if not (describes or earlier.means("word", "the", "my", "a", "site", "name", "title", "foe", "link")):
                return earlier
        return NOTHING


def is_concrete(clause: Clause) -> bool:
    """Whether it names a square or a number of something, as story and chat seldom do."""
    return any(t.kind == "square" or t.text.isdigit() or (t.counted and t.kind != "foe") for t in clause.tokens)


def is_income(clause: Clause) -> bool:
    """ "Collect 2 gold, 1 army", "+1 wood from the forest", "that's 2 gold a turn"."""
    if clause.verb or clause.has("square", "name", "you", "him", "to", "please"):
        return False
    if not all(thing.means(*_YIELDS) for thing in clause.find("thing")):
        return False
    listed = [token for token in clause.tokens if not token.means("break", "stop")]
    if at(listed, 0).means("received") and all(token.kind == "thing" for token in listed[1:]):
        return len(listed) > 1
    sources = clause.find("forest", "village", "mine", "quarry", "feature")
    return clause.has("rate") or any(clause.lead(source).text.lower() == "from" for source in sources)


def clauses(sentence: list[Token]) -> list[Clause]:
    found: list[Clause] = []
    waiting: list[Token] = []  # The subject of a verb yet to come.
    fragments = [Clause(tokens) for tokens in _fragments(sentence)]
    for index, fragment in enumerate(fragments):
        last = found[-1] if found else None
        bare = not fragment.verb and not _is_remark(fragment)
        if last and not waiting and _lists_income(last, fragments[index:]):
            last.tokens += fragment.tokens
        elif (
            bare and (Clause(waiting).has("garrison") or _belongs_ahead(last, fragments[index:]))
        ) or _is_garrison_subject(fragments[index:]):
            waiting += fragment.tokens
        elif last and not waiting and _continues(last, fragment):
            last.tokens += fragment.tokens
        else:
            found.append(Clause(waiting + fragment.tokens, _carried_verb(last, fragment)))
            waiting = []
    return [*found, Clause(waiting)] if waiting else found


def _fragments(sentence: list[Token]) -> Iterator[list[Token]]:
    """Cut at commas and conjunctions, and where a second order starts without one."""
    fragment: list[Token] = []
    for index, token in enumerate(sentence):
        after_a_label = token.text == ":" and len(fragment) <= 2 and at(sentence, index - 1).means("to", "with")
        breaks = token.means("break") and not token.aside and not after_a_label  # "With: 4 armies" is one phrase.
        tots_up = (
            token.means("tally")
            and not token.aside
            and token.text.lower().startswith(("which", "leav", "giv", "to get"))
        )
        breaks = breaks or tots_up or _opens_purpose(fragment, sentence[index:])
        if fragment and (breaks or _starts_again(Clause(fragment), token, sentence[index + 1 : index + 3])):
            yield fragment
            fragment = []
        fragment.append(token)
    if fragment:
        yield fragment


def _opens_purpose(so_far: list[Token], rest: list[Token]) -> bool:
    """In "buy 2 stone to use next turn", only the purpose is for later."""
    if rest[0].text.lower() not in ("to", "for", "before", "ready", "in", "as", "ahead"):
        return False
    if not at(rest, 1).means("verb", "word", "later", "a") or not Clause(so_far).has(*FACTS):
        return False
    return Clause(list(takewhile(lambda token: not token.means("break"), rest))).has("later")


def _starts_again(so_far: Clause, token: Token, following: list[Token]) -> bool:
    if token.kind != "verb" or token.noun or token.aside or so_far.verb in ("", *WEAK) or so_far.head.noun:
        return False
    if so_far.verb == "allow" or token.means("allow") or not so_far.has(*FACTS):
        return False
    if so_far.tokens[-1].text.lower() == "be" or (token.means("repay") and so_far.verb == "give"):
        return False
    if token.means("stay") and token.text.endswith("ing") and so_far.verb == "withdraw":
        return False  # "Recall the army sitting in the fort".
    if token.value == so_far.verb or token.value in WEAK:
        return so_far.has("square") and any(ahead.count is not None and ahead.kind != "foe" for ahead in following)
    return not (so_far.verb in ("sally", "reinforce", "continue") and token.means("march"))


def _is_remark(fragment: Clause) -> bool:
    stated = any(token.means("state") and not token.aside for token in fragment.tokens)
    return (stated and not fragment.has("including")) or fragment.has("later", "earlier")


def _belongs_ahead(last: Clause | None, fragments: list[Clause]) -> bool:
    """Whether a fragment with no verb starts the next clause: "3 armies and a skeleton march"."""
    first = fragments[0]
    if not first.has(*FACTS, "more", "they", "name", "hedge", "rest", "site", "modal") or _is_whole_move(first):
        return False
    if last and last.has("tally", "received") and first.has("wood", "stone", "gold") and not first.has("square"):
        return False  # "Collected 2 gold and 2 wood".
    if (first.has("please") and first.has("feature")) or (_is_bargain(first) and first.has("name") and first.has("to")):
        return False  # A wish or a gift needs no verb.
    if last is None or (not last.verb and not _is_whole_move(last)):
        return True
    if first.tokens[0].text not in (",", "then") or not first.has(*TROOPS, "special"):
        return False
    for fragment in fragments[1:]:
        if fragment.tokens[0].text.lower() not in ("and", "+", "&", "plus"):
            return False
        if fragment.verb:
            return fragment.verb in MOVING and any(t.means(*FACTS) for t in fragment.before(fragment.head, 4))
    return False


def _lists_income(last: Clause, fragments: list[Clause]) -> bool:
    """Income runs on to the end of its sentence if nothing but amounts follows."""
    whole = Clause([token for part in (last, *fragments) for token in part.tokens])
    return last.has("received") and last.has("thing") and is_income(whole)


def _is_garrison_subject(fragments: list[Clause]) -> bool:
    """ "The garrison of Q9, all 3 of them, sallies"."""
    if not (fragments[0].head.noun and fragments[0].verb == "garrison"):
        return False
    action = next((fragment for fragment in fragments[1:] if fragment.verb), None)
    return action is not None and action.verb in ("patrol", "sally", "stay") and action.tokens[0].text == ","


def _is_whole_move(fragment: Clause) -> bool:
    troops = [token for token in fragment.find(*TROOPS) if not token.aside]
    return bool(troops) and fragment.has("square")


def _lists_square(fragment: Clause) -> bool:
    """A further square with its armies after it: "and K12 with 2"."""
    return at(fragment.tokens, 1).kind == "square" and fragment.has(*TROOPS)


def _is_bargain(clause: Clause) -> bool:
    """Both sides of one dealing: "6 wood for 3 gold", "2 gold to Pike"."""
    if clause.has("name") and clause.has("wood", "stone", "gold") and clause.verb in ("", "give", "go", "spend"):
        return True
    return clause.has("gold") and clause.has("wood", "stone", "armies") and clause.has("for", "on", "into", "arrow")


def _has_unknown_verb(fragment: Clause) -> bool:
    """In "buy 2 stone, hoard 3 wood" the wood is not bought."""
    counted = [token for token in fragment.find("thing") if token.counted]
    return bool(counted) and Clause(fragment.before(counted[0], 9)).has("word") and not fragment.has("more")


def _continues(last: Clause, fragment: Clause) -> bool:
    if fragment.verb:
        return _shares_verb(last, fragment)
    if _is_remark(fragment):
        return False
    if _is_bargain(last) and _is_bargain(fragment):
        return False
    if last.verb in ("buy", "sell", "give") and last.has("thing") and _has_unknown_verb(fragment):
        return False
    if last.verb in ("march", "go") and last.has("square") and last.has(*TROOPS) and _lists_square(fragment):
        return False
    if _is_whole_move(fragment):
        if last.verb == "patrol" and len(last.find("square")) == 1:
            return True
        if last.verb in MOVING and not last.has(*TROOPS) and _lists_square(fragment):
            return True  # The number at the end of a list of squares is for them all.
        return not last.has("square") and (last.verb in MOVING or last.has("fort"))
    if fragment.has("home", "castle") and fragment.has(*TROOPS):
        return False
    if last.verb in ("repair", "dismantle") and fragment.has("site"):
        return not last.has("site")
    if fragment.has("hedge") and at(fragment.tokens, 1).means("with"):
        return True
    short = len([token for token in fragment.tokens if not token.means("break", "stop")]) <= 2
    return fragment.has(*FACTS, "name", "joint", "each", "twice", "or", "rest", "site", "direction") or short


def _stands_apart(last: Clause, fragment: Clause) -> bool:
    """Another time, another's doing, or a dealing that is already whole."""
    if fragment.has("later", "earlier", "not") or last.has("later", "earlier"):
        return True
    if last.head.inflected and Clause(last.before(last.head, 2)).has("foe"):
        return True
    if at(fragment.tokens, 1).text.lower().replace("’", "'") in ("he's", "she's"):
        return True
    return last.verb == "go" and last.has("wood", "stone", "gold") and last.has("castle", "name", "debt")


def _shares_verb(last: Clause, fragment: Clause) -> bool:
    """Whether a second verb only carries on the first: "load 8 armies and sail for F10"."""
    if _stands_apart(last, fragment):
        return False
    if last.tokens[-1].kind == at(fragment.tokens, 1).kind == "square" and at(fragment.tokens, 2).means("to"):
        return not fragment.has(*TROOPS)  # The last square of a list, and then the list's purpose.
    if last.verb == "spend" and not last.has("feature", "square", "for", "to", "on", "into", "name", "get"):
        return fragment.verb in ("build", "buy", "get", "expand", "repair", "march", "go", "scout")
    if last.verb in ("go", "scout") and last.has("artefact") and not last.has("square", "name"):
        return fragment.verb in MOVING  # "Give the Orb to my scout and send him to K9".
    if last.verb == "scout" and not last.has("square") and fragment.verb in ("go", "scout"):
        return True
    if last.verb == "scout" and fragment.verb == "go" and fragment.head.text.split()[0].endswith(("s", "ing")):
        return not fragment.has(*TROOPS, "they", "name", "scout")  # "...and then heads for K9".
    if last.verb in MOVING and fragment.verb == "spend" and fragment.has("boat", "ship", "siege_weapon"):
        return not fragment.has("square", "wood", *TROOPS)
    if last.verb in MOVING and not last.has(*TROOPS) and fragment.verb in ("go", "spend"):
        return not fragment.has("square") or not fragment.has(*TROOPS) or not last.has("square")
    if fragment.verb not in MOVING or fragment.has(*TROOPS):
        return False
    if last.verb == "go":
        return not last.has("square", "wood", "stone", "gold") or not fragment.has("square") or last.has("boat", "ship")
    return last.verb in MOVING and fragment.verb in (last.verb, "go", "march") and not fragment.has("square", "there")


def _carried_verb(last: Clause | None, fragment: Clause) -> str:
    if fragment.verb or last is None or _is_remark(fragment):
        return ""
    if fragment.has("home", "castle") and not fragment.has("square", "stone"):
        return "stay"
    if _is_bargain(last) and _is_bargain(fragment):
        return last.verb
    if last.verb in ("repair", "dismantle") and fragment.has(*TROOPS):
        return ""
    if last.verb == "scout" and any((token.count or 0) > 1 for token in fragment.tokens):
        return ""
    return last.verb if last.verb in (*MOVING, "repair", "dismantle") and fragment.has("square", "site") else ""
