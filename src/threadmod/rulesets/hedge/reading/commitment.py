"""Whether a clause that reads as an order is the lord's own, for this turn, and meant."""

from threadmod.rulesets.hedge.reading.clauses import FACTS, MOVING, TROOPS, WEAK, Clause, Unclear, is_concrete
from threadmod.rulesets.hedge.reading.context import Context
from threadmod.rulesets.hedge.reading.tokens import Token, at

_WEIGHING = ("need", "needs", "costs", "was", "were", "lost", "seems", "looks")


def is_denied(clause: Clause) -> bool:
    head = clause.head
    near = clause.before(head, 3) if head.value else clause.tokens[:2]
    denied = any(token.means("not", "rather") and not token.aside for token in near)
    denied |= clause.has("not") and not clause.has(*FACTS, "site", "foe", "name", "direction")  # "Patrol: none".
    if denied and is_concrete(clause) and len({verb.value for verb in clause.find("verb")} - set(WEAK)) > 1:
        raise Unclear("Which part of that is ordered, and which is not?")
    return denied


def check_commitment(clause: Clause, context: Context) -> None:
    head = clause.head
    subject = clause.before(head, 99) if head.value else []
    if hedge := [token for token in clause.find("hedge", "or") if not token.aside or clause.has("or", "square")]:
        raise Unclear(f"“{hedge[0].text}” leaves it open: what exactly is ordered?")
    unsure = ("not",) if Clause(subject).has("decree") else ("not", "modal")  # "She ordered that they should march".
    if any(token.means(*unsure) and not token.aside for token in subject):
        raise Unclear("Is this an order for this turn?")
    if any(token.means("cease") or token.text.lower().startswith("cancel") for token in subject[-2:]):
        raise Unclear("Is that ordered, or called off?")
    if _is_commentary(clause, subject):
        raise Unclear("Is this an order, or only talk of one?")
    following = [token.text.lower() for token in clause.tokens if token.start > head.start and not token.aside]
    if head.value and "after" in following[1:] and "income" not in following:
        raise Unclear("Does that order wait on something?")
    for denial in clause.find("not", "rather"):
        if any(token.means(*FACTS) for token in clause.after(denial, 3)):
            raise Unclear(f"What does “{denial.text}” leave out?")
    if clause.has("twice") and clause.verb != "scout":
        raise Unclear("What is done twice?")
    lords_gain = clause.verb == "allow" or head.text.lower().endswith(" have") or is_from_me(clause)
    if not lords_gain and (_is_someone_else(subject, clause) or _points_at_another(subject, context)):
        raise Unclear("Is this the lord's own order, or talk of someone else's?")
    if head.inflected and head.means("scout") and not clause.has(*TROOPS):
        raise Unclear("Is that scouting for this turn, or a record of an earlier one?")


def _is_commentary(clause: Clause, subject: list[Token]) -> bool:
    """ "It costs 10 stone to build a Moat", "buying 2 armies is a waste"."""
    stated = [token for token in clause.find("state") if not token.aside]
    passives = [token for token in stated if _is_passive(token, clause)]
    stated = [token for token in stated if token not in passives]
    if any(token.text.lower() in _WEIGHING for token in stated if token in subject):
        return True
    opens = all(token.means("break") for token in subject) and clause.head.text.lower().endswith("ing")
    return opens and any(token.text.lower() in ("is", "was", "seems", "looks", "costs") for token in stated)


def _is_passive(auxiliary: Token, clause: Clause) -> bool:
    """ "A Moat was dug" and "a rider was sent" tell an order as story."""
    verb = at(clause.after(auxiliary), 0)
    return verb.inflected and verb.means("go", "build", "get", "buy", "sell", "repair")


def _is_someone_else(subject: list[Token], clause: Clause) -> bool:
    # Only a name from the roster is surely a lord's: "Welp, march on K12" addresses nobody.
    lords = [token for token in subject if token.kind == "name" and not token.noun]
    addressed = Clause(subject).has("you") or any(at(clause.after(lord), 0).text == "," for lord in lords)
    if clause.verb in MOVING and addressed:
        return True
    if Clause(subject[-2:]).has("foe") and not Clause(subject).has(*TROOPS, "verb", "break"):
        return True
    for index, token in enumerate(subject):
        own_character = at(subject, index - 1).means("title") or at(subject, index - 1).means("fort", "the")
        last = index >= len(subject) - 2 and not at(subject, index + 1).means("break", "number", "thing")
        if last and (token.means("you") or (token.kind == "name" and not own_character)):
            return True
    return False


def _points_at_another(subject: list[Token], context: Context) -> bool:
    """ "Orla is greedy. She will attack K9", "the Thornish are restless. They attack K9"."""
    if not subject or context.on_this_line():
        return False
    so_far = Clause([token for token in context.nearby.tokens if token.start < subject[-1].start])
    if Clause(subject).says("he", "she", "he'll", "she'll"):
        return not so_far.has("title") and (so_far.has("name") or so_far.says("think", "guess", "reckon"))
    return Clause(subject).says("they", "they'll") and so_far.has("foe") and not so_far.has(*TROOPS)


def is_from_me(clause: Clause) -> bool:
    return any(clause.lead(me).means("from") for me in clause.find("me"))
