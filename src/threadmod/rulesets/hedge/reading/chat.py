"""Sentences that name squares or amounts, and yet by their form cannot be the poster's order for this turn."""

from threadmod.rulesets.hedge.reading.clauses import TROOPS, Clause, clauses, is_concrete
from threadmod.rulesets.hedge.reading.tokens import Token, at
from threadmod.rulesets.hedge.reading.vocabulary import is_plain

_GOODS = ("thing", "special", "feature", "artefact")
_INTENT = ("next", "mine", "ours", "due")
_FIRST_PERSON = ("i", "we", "i'll", "we'll", "i'm", "we're", "my", "our", "me", "us")


def is_chat(sentence: list[Token]) -> bool:
    whole = Clause(sentence)
    if "?" in sentence[-1].text:
        return _asks_for_facts(whole)
    # With "my" or "please", words addressed to someone may be a request to the moderator.
    addressed = Clause(sentence[:3]).has("name") and whole.has("you") and not whole.has("my", "me", "please")
    parts = [part for part in clauses(sentence) if is_concrete(part)] if addressed else []
    return bool(parts) and all(_is_advice(part, whole) for part in parts)


def _is_advice(clause: Clause, sentence: Clause) -> bool:
    """ "Orla, you should attack K9 with 5"."""
    subject = Clause([token for token in sentence.tokens if token.start < clause.head.start][-4:])
    return subject.has("you") and subject.has("modal") and not clause.has("wood", "stone", "gold", "via")


def _asks_for_facts(question: Clause) -> bool:
    """ "Is K9 a hill?", "are you going for K9?", "Orla took K9 with 3?", but not "should I attack K9?"."""
    if not question.has("square") or question.says("can", "could", "would", "will", "mind"):
        return False
    if question.verb and (question.head.inflected or not question.has(*TROOPS, *_GOODS, "please")):
        subject = question.before(question.head, 3)
        is_own = any(token.text.lower().replace("’", "'") in _FIRST_PERSON for token in subject)
        return Clause(subject).has("you", "name", "foe") and not is_own
    opening = [token for token in question.tokens if not token.means("break", "name", "filler")]
    is_open = at(opening, 0).means("is") or Clause(question.tokens[:1]).says("who", "whose", "why", "does", "did")
    return is_open and not question.verb and not question.has(*TROOPS, *_GOODS)


def is_report(clause: Clause) -> bool:
    """What has happened: "lost 3 armies at G6", "the dragon moved to K9", "K9 went badly"."""
    if not clause.verb or clause.head.noun:
        return clause.has("befell")
    subject = [token for token in clause.before(clause.head, 3) if not token.means("is")]
    doer = at(subject, len(subject) - 1)
    befell_a_square = doer.kind == "square" and not clause.has(*TROOPS, *_GOODS) and clause.head.means("go")
    return clause.head.inflected and (Clause(subject[-2:]).has("foe") or befell_a_square)


def describes_the_map(clause: Clause) -> bool:
    """ "C11 village (2 Squelsh)", "there are wolves at K9", "a mine at E9!"."""
    if clause.verb or clause.has(*TROOPS, *_GOODS, "to", "into") or not clause.has("site", "foe"):
        return False
    opening = next(token for token in clause.tokens if not token.means("break", "filler") and not is_plain(token.text))
    if opening.kind == "square":
        return not clause.has("my")
    exists = any(token.text.lower().startswith("there") for token in clause.tokens)
    return exists or (opening.means("a") and not clause.has("fort"))


def comments_on_a_square(clause: Clause) -> bool:
    """ "The fort at K9 looks nasty", "Orla took K9". In a post that moves nobody, these may be hints at an order."""
    if clause.has(*TROOPS, *_GOODS, "to", "my", "siege") or not clause.has("square"):
        return False
    if clause.verb:
        doer = at(clause.before(clause.head), 0)
        is_a_lord = doer.means("name", "word") and doer.text.istitle() and not is_plain(doer.text)
        return is_a_lord and clause.head.inflected and clause.verb == "march"
    copula = next(iter(clause.find("is")), None)
    if copula is None or not Clause(clause.before(copula)).has("square"):
        return False
    if not clause.has("site", "foe") and not clause.says("looks", "seems", "was"):
        return False
    return not any(word.text.endswith(("ed", "ing")) or word.value in _INTENT for word in clause.after(copula, 3))
