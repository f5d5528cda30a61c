"""What a clause with no order in it says of the orders around it.

It is let by, unless it qualifies an order, points back at one or looks like another.
"""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any

from threadmod.orders.clauses import IDLE, Clause, Phrase, besides, has
from threadmod.orders.grammar import Match
from threadmod.orders.judge import COMMITS, INFLECTED, Stance, cued, has_main_clause, is_about_others

_SHORT = 6  # Words. A longer clause with "it" or "that" in it is seldom about the order.


def of_remark(clause: Clause, *, final: bool) -> Stance | None:
    """What a clause with no order in it says of the order before it. None if it leaves that alone."""
    words, before, after = clause.lead, clause.before, clause.after
    if _is_a_condition_on_it(clause):
        return Stance.CONDITIONAL
    if _demurs(words):
        return Stance.QUALIFIED
    if _is_of_others(clause) or clause.opens("reason", "condition") or _gives_an_aim(clause):
        return None
    goes_on = words[0].words == "and" and any(each.opens("cause") for each in before[:1])
    if goes_on and not (cued(words) or has(words, "retraction")):
        return None  # "... because he is rich and we are not".
    if words[-1].words == "first" and len(besides(words)) > 1:
        return Stance.CONDITIONAL  # "... but ask Ann first".
    if has(words, "tentative"):
        return Stance.TENTATIVE
    is_told = "?" not in clause.end or has(words, "request", "permission")
    if takes_back(words) or (is_told and _points_back(words)):
        return Stance.TAKEN_BACK
    is_cut_short = bool(after) and not clause.end and not after[0].opens("proviso", "contrast")
    is_cut_short = is_cut_short and (words[-1].words == "not sure" or not after[0].opens("condition"))
    is_cut_short |= words[0].words == "not sure" and any(each.opens("contrast") for each in after[:1])
    if not (is_cut_short or besides(words, "later", "hedge", "negation", "pointer", *COMMITS)) and cued(words):
        return cued(words, "later", "hedge")
    is_replaced = has(words, "speaker") and words[-1].words in ("instead", "after all")
    if is_replaced or _objects(words) or _declines(clause) or _bids(words):
        return Stance.QUALIFIED
    if clause.opens("alternative") and ((not before and words[0].words != "either") or has(words, "revision")):
        return Stance.CHOICE
    is_short = len(besides(words, "intent")) <= 3
    if final and is_short and has(words, "negation", "later") and has(words, "pointer") and has(words, "speaker"):
        return Stance.QUALIFIED
    return None


def _is_a_condition_on_it(clause: Clause) -> bool:
    """A condition hangs on the order unless its sentence has begun on some other subject, or it has its own sequel."""
    before, after = clause.before, clause.after
    is_of_the_order = not before or not besides(before[0].lead) or has(before[0].lead, "pointer", "affirmation")
    follows_it = any(each.match is not None for each in before)
    if clause.opens("proviso"):
        return is_of_the_order or follows_it
    if not clause.opens("condition"):
        return False
    has_a_sequel = "?" in (after or [clause])[-1].end or has_main_clause([clause, *after])
    return has(clause.lead[-2:], "retraction") or (is_of_the_order and not (follows_it or has_a_sequel))


def _is_of_others(clause: Clause) -> bool:
    """It is about someone else, goes on with their doings, or is said to them: "Ann, stay out of this"."""
    words, opening = clause.lead, clause.before[-1] if clause.before else clause
    if opening is not clause and all(each.match is None for each in clause.before) and not has(words, "speaker"):
        is_addressed = opening.end[:1] in (",", ":") and all(each.is_noun for each in opening.lead)
        goes_on = is_about_others(opening.lead) and INFLECTED.search((besides(words) or words)[0].words)
        if (is_addressed or goes_on) and not has(words, "retraction", "revision"):
            return True
    return is_about_others(words) or (has(words[-1:], "hearsay") and any(each.is_noun for each in words))


def _gives_an_aim(clause: Clause) -> bool:
    """ "Burn it so Ann can't have it": a "so" straight after an order, with a subject that is not the speaker."""
    follows = any(each.match is not None and each.end in ("", ")", "(") for each in clause.before[:1])
    return follows and clause.lead[0].words == "so" and not has(clause.lead, "speaker", "retraction")


def is_for_a_while(clause: Clause) -> bool:
    """ "Saving it until I need it" is as good as no condition."""
    lasts = any(each.lead[0].words in ("until", "till", "for when") for each in clause.after[:1] if each.lead)
    return lasts and not any(has(each.lead, "condition", "proviso") for each in (*clause.before, clause))


def bears_out_a_pass(clause: Clause, stance: Stance | None) -> bool:
    """Putting an action off, or declining it, agrees with a pass."""
    words = clause.lead
    puts_off = stance is not Stance.TENTATIVE and has(words, "later") and not has(words, "revision")
    is_how_long = bool(clause.before) and words[0].words in ("until", "till", "for when")
    is_why = stance is Stance.TAKEN_BACK and words[0].words == "it is" and not takes_back(words)  # "It's too early".
    return puts_off or is_how_long or is_why or _objects(words) or (stance is Stance.QUALIFIED and _declines(clause))


def _demurs(words: Sequence[Phrase]) -> bool:
    """Whoever its subject is: "No she's town", "She doesn't need it", "Bob needs it more"."""
    spelt = [each.words for each in words]
    if spelt[1:] and (spelt[0] in ("nope", "nah") or (spelt[0] == "no" and words[1].of("subject"))):
        return True
    if spelt[:1] in (["is"], ["was"]) and spelt[1:2] in (["what"], ["not"]):
        return True  # The order is its subject: "Shoot Ann... is what a fool would say".
    is_denied = spelt[-3:-1] == ["does", "not"] and words[-1].of("affirmation")
    is_of_the_act = has(words, "pointer", "affirmation") or any("verb" in each.tokens[0].senses for each in words)
    is_outdone = bool(words) and words[0].is_noun and has(words, "comparison") and is_of_the_act
    return len(words) <= _SHORT and (is_denied or is_outdone)


def _objects(words: Sequence[Phrase]) -> bool:
    """A denial with no subject but the order: "Not on a town flip", "That's not worth it"."""
    said = [each for each in words if each.of("pointer") or not each.of(*IDLE)]
    if len(said) > 2 and said[0].words == "not" and said[1].of("particle", "setting"):
        return True
    is_of_it = bool(said) and (said[0].of("pointer") or said[0].words == "it is")
    return is_of_it and any(one.of("negation") and other.of("approval") for one, other in pairwise(said))


def _declines(clause: Clause) -> bool:
    """A short "I" or "but", and "not" with a game's verb or none: "I don't want to", "but don't fight"."""
    words = clause.lead
    at = next((at for at, each in enumerate(words) if each.of("negation")), 0)
    rest = besides(words[at + 1 :], "intent")
    if not has(words[:at], "speaker", "contrast") or not rest or len(rest) > _SHORT or has(words, "hedge", "bygone"):
        return False
    verb = None if rest[0].of("light") else rest[0].tokens[0].senses.get("verb")
    is_of_the_target = rest[0].words in ("anymore", "him", "her") and len(rest) <= 2
    return is_of_the_target or (verb is not None and not verb.weak and not verb.form)


def _bids(words: Sequence[Phrase]) -> bool:
    """A short command about the order's target: "Leave her", "Let him live"."""
    said = [each for each in words if not each.of(*IDLE, "negation")]
    is_command = 1 < len(said) <= 3 and not said[0].of("subject", "purpose", "setting")
    return is_command and said[1].words in ("him", "her") and (len(said) == 2 or said[0].words == "let")


def takes_back(words: Sequence[Phrase]) -> bool:
    """A word for retracting, a second thought, or a "not" with nothing else to deny: "Nope", "I'd rather not"."""
    said = [each for each in words if each.of("revision") or not each.of(*IDLE, "intent")]
    if not said or is_about_others(words):
        return False
    for at, each in enumerate(said[:3]):
        if each.of("retraction") and not has(said[:at], "negation"):
            return True
    left = besides(said, "auxiliary", "hedge", "pointer", "affirmation", "revision", "alternative", "later")
    if left and all(each.of("negation", "refusal") for each in left):
        return True
    return len(said) <= _SHORT and (said[-1].of("negation") or _is_a_second_thought(words, said[0]))


def takes_back_a_message(clause: Clause) -> bool:
    """ "Ignore my last post", and not one thing in it."""
    said = besides(clause.lead, "intent", "revision")
    return len(said) == 2 and said[0].of("retraction") and said[1].of("earlier")


def may_alter(clause: Clause) -> bool:
    """A command with no order in it: "Swap those two", "Start from the other end"."""
    first = next(iter(besides(clause.lead, "request")), None)
    verb = first.tokens[0].senses.get("verb") if first and not first.cues else None
    return clause.opens("alteration") or (verb is not None and not (verb.weak or verb.form or "?" in clause.end))


def _is_a_second_thought(words: Sequence[Phrase], first: Phrase) -> bool:
    """ "Actually, ..." and "Let's wait", but not "I actually agree", "wait for the flip" or "hang on to it"."""
    at = words.index(first)
    is_adverb = first.words.endswith("ly") and has(words[:at], "speaker")
    has_object = any(each.words in ("to", "for") for each in words[at + 1 : at + 2])
    return first.of("revision") and not (is_adverb or has_object or has(words[:at], "article"))


def _points_back(words: Sequence[Phrase]) -> bool:
    """A short clause that does something to "that" or "it": "Delete that", "I'll leave it for now"."""
    if len(besides(words, "intent")) > _SHORT or has(words[:1], "greeting"):
        return False
    if len(words) > 3 and words[0].words == "no" and not words[1].cues and words[2].of("auxiliary"):
        return False  # "No doctor can stop this".
    for at, (each, following) in enumerate(zip_longest(words, words[1:])):
        is_object = following is None or (following.of(*IDLE, "particle", "later") and not following.of("article"))
        if not (is_object and each.of("pointer", "affirmation")):
            continue
        verbs = besides(words[:at], "intent", "auxiliary", "subject")
        is_past = has(verbs, "bygone") or any(verb.words.endswith("ed") for verb in verbs[:1])
        is_denied = has(words[:at], "negation") and not has(words[:at], "other")
        if is_denied or (verbs and each.of("pointer") and not is_past):
            return True
    return False


def of_preamble(clause: Clause) -> Stance | None:
    """What an earlier sentence says of the orders to come."""
    words, before, after = clause.lead, clause.before, clause.after
    is_open = clause.opens("condition") and clause.end in ("\n", "…")
    is_a_heading = is_open and not (before or has_main_clause([clause, *after]))
    if is_a_heading or (clause.opens("proviso") and len(words) <= _SHORT and "." in clause.end and not before):
        return Stance.CONDITIONAL
    is_pointed = len(besides(words, "intent")) <= 3 or has(words, "pointer", "heralding")  # Not "the men got ideas".
    is_settled = is_about_others(words) or any("?" in each.end and each.match is None for each in after[-1:])
    if any(each.of("tentative") and (is_pointed or each.tokens[1:]) for each in words) and not is_settled:
        return Stance.TENTATIVE
    if has(words, "heralding") and all(each.match is None for each in after):
        sentence = [phrase for each in (*before, clause, *after) for phrase in each.lead]
        if stance := cued(sentence, "condition", "proviso", "later", "hedge", "bygone"):
            return stance
    is_a_date = has(words, "later") and not besides(words, "later", "intent", "pointer")
    return Stance.LATER if is_a_date and not (clause.end == "," and after and after[0].match is None) else None


def looks_like_an_order(phrases: Sequence[Phrase]) -> bool:
    """Whether unread words hold a game verb with a player, square or amount."""
    nouns = [at for at, each in enumerate(phrases) if each.is_noun]
    if nouns == [0] and phrases[-1].words in ("himself", "herself", "themselves"):
        return False  # "Bob can look after himself".
    for at, each in enumerate(phrases):
        token = each.tokens[0]
        if len(each.tokens) > 1 or "verb" not in token.senses or not nouns or nouns == [at]:
            continue
        if all(phrases[n].tokens[0].nouns == ["number"] and has(phrases[n:at], "auxiliary") for n in nouns):
            continue  # "Four is too many to take".
        is_theirs = any(word.tokens[-1].word in ("you", "scum", "mafia", "someone") for word in phrases[:at])
        is_theirs &= each.of("light") or not has(phrases[:at], "request")  # "Can you shoot ..." is to the moderator.
        if token.senses["verb"].weak or is_theirs or (each.of("light") and phrases[at - 1].words == "can"):
            continue
        is_faint = each.of("light") or has(phrases[max(at - 2, 0) : at], "article")  # "Ann is the obvious kill".
        is_faint |= at > 0 and phrases[at - 1].words in ("that", "this")
        if not is_faint or any(other.is_noun for other in phrases[at + 1 : at + 4]):
            return True
    return False


def names_another(clause: Clause, last: Clause, match: Match[Any]) -> bool:
    """A clause that is only another noun of the order's kind: "Shoot Ann. Bob too"."""
    words = clause.lead
    left = besides(words, "revision", "hedge", "alternative")
    if not all(each.is_noun for each in left) or has([*last.lead[-1:], *words], "greeting"):
        return False
    used = [(kind, token.value(kind)) for token in match.tokens for kind in token.senses]
    named = [(kind, each.tokens[0].value(kind)) for each in left for kind in each.tokens[0].nouns]
    return any(each not in used and each[0] in dict(used) for each in named)


def explains_an_order(clause: Clause) -> bool:
    """Whether it follows a "because", or leads to a "so" and an order."""
    ahead = next((each for each in clause.after if each.match is not None), None)
    return clause.match is None and (clause.opens("cause") or (ahead is not None and ahead.opens("result")))


def is_a_reason(clause: Clause) -> bool:
    """Whether it only says what somebody else does: "because he will kill Ann"."""
    is_an_aim = bool(besides(clause.lead, *COMMITS)) and _gives_an_aim(clause)
    # "Sending Ann seems unwise, so I send Bob".
    leads_to_an_order = any(each.match is not None and each.opens("result") for each in clause.after[:1])
    is_a_premise = leads_to_an_order and has(clause.lead[2:], "auxiliary") and not has(clause.lead, "speaker")
    follows_an_order = any(each.match is not None for each in clause.before)
    has_no_subject = follows_an_order and clause.match is not None and not has(clause.lead, "speaker", "intent")
    has_no_subject |= clause.opens("cause") and not has(clause.lead, "speaker")
    is_of_others = is_about_others(clause.lead) or has_no_subject  # "..., which makes a token".
    return is_an_aim or is_a_premise or (clause.opens("reason") and is_of_others)
