"""Whether words that have the shape of an order are meant as one, now and without conditions.

The rules look at where a word stands, and cues.toml says which class it is in. What leads up to an order must be known
to commit to it. What follows it is let by, unless it qualifies the order, points back at it or looks like another.
"""

import re
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise, takewhile, zip_longest
from typing import Any

from threadmod.orders.clauses import IDLE, OPENERS, Clause, Phrase, besides, has
from threadmod.orders.grammar import Match
from threadmod.orders.tokens import Token

_SHORT = 6  # Words. A longer clause with "it" or "that" in it is seldom about the order.
_INFLECTED = re.compile("([^s]s|ed|ing)$")
_REACH = 12  # Clauses, on either side of an order in its sentence.


class Stance(Enum):
    """Each value completes "The PM ..."."""

    REFUSED = "says what not to do"
    CONDITIONAL = "is conditional"
    LATER = "may be meant for another time"
    TENTATIVE = "may not be final"
    TAKEN_BACK = "may take an order back"
    QUESTION = "is a question"
    HEDGED = "is hedged"
    BYGONE = "may speak of the past"
    REPORTED = "may be talk, or about someone else"
    CHOICE = "offers a choice"
    QUALIFIED = "has words that may change the order"
    ANOTHER = "may hold an order that was not understood"


MUSING = (Stance.QUESTION, Stance.HEDGED, Stance.BYGONE, Stance.REPORTED)
"""Stances that a firm order can overrule."""

_BY_CUE = {
    "proviso": Stance.CONDITIONAL,
    "condition": Stance.CONDITIONAL,
    "later": Stance.LATER,
    "tentative": Stance.TENTATIVE,
    "hearsay": Stance.REPORTED,
    "bygone": Stance.BYGONE,
    "hedge": Stance.HEDGED,
    "alternative": Stance.CHOICE,
}
_COMMITS = ("intent", "request", "revision", "result", "joint", "contrast", "affirmation")
_AGAINST = ("negation", "refusal", "retraction")


def _cued(phrases: Sequence[Phrase], *cues: str) -> Stance | None:
    return next((stance for cue, stance in _BY_CUE.items() if cue in (cues or _BY_CUE) and has(phrases, cue)), None)


def is_about_others(phrases: Sequence[Phrase]) -> bool:
    """Whether its subject is somebody else."""
    first = next(iter(besides(phrases, "reason", "result", "purpose", "condition", "hedge")), None)
    is_name = first is not None and first.is_noun and "number" not in first.tokens[0].senses
    return (
        is_name or any(each.of("other") and each.of("subject") for each in phrases) or bool(first and first.of("other"))
    )


def _around(clauses: Sequence[Clause], at: int) -> tuple[list[Clause], list[Clause]]:
    """The clauses of its sentence before it and after it, the nearest first."""
    before, after = clauses[max(at - _REACH, 0) : at][::-1], clauses[at + 1 : at + _REACH]
    sentence = clauses[at].sentence
    return [each for each in before if each.sentence == sentence], [each for each in after if each.sentence == sentence]


def is_a_mention(clauses: Sequence[Clause], at: int, match: Match[Any]) -> bool:
    """Nouns alone are an order only in a clause of their own, and a verb alone is none in "a lucky draw"."""
    clause, (first, *rest) = clauses[at], match.tokens
    if not rest and "verb" in first.senses and has(clause.lead[-1:], "article"):
        return True
    if not match.bare:
        return False
    before, after = _around(clauses, at)
    runs_on = any(each.match not in (None, clause.match) and not each.opens(*OPENERS) for each in after[:1])
    is_addressed = bool(first.nouns) and has((clause.lead or (before or [clause])[0].lead)[-1:], "greeting")
    is_pronoun = not rest and bool(first.senses) and not first.nouns and "verb" not in first.senses
    return (
        is_addressed
        or (runs_on and not clause.end)
        or (is_pronoun and (len(clauses) > 1 or bool(besides(clause.phrases, "revision")) or clause.opens("purpose")))
        or bool(besides(clause.lead, "intent", "request", "revision", "result", "retraction", "permission", "hedge"))
        or any(each.words != "it is" for each in besides(clause.tail, "revision", "later"))
    )


def of_order(clauses: Sequence[Clause], at: int, used: Sequence[Token], *, final: bool) -> Stance | None:
    """What an order's own sentence says of it. None if it is meant."""
    clause = clauses[at]
    before, after = _around(clauses, at)
    verb = next((token.senses["verb"] for token in used if "verb" in token.senses and not token.nouns), None)
    starts_with_verb = verb is not None and used[0].senses.get("verb") is verb
    # "Shooting Ann" and "the attack on B4" may be the subject of whatever follows.
    may_be_subject = not (verb and starts_with_verb and verb.form != "ing") or has(clause.lead[-1:], "article")
    has_a_verb = any(each.of("light", "article") or _INFLECTED.search(each.words) for each in besides(clause.tail)[:2])
    lead = _after_a_persona(clause.lead, verb.form if verb and starts_with_verb else "")
    if not starts_with_verb and sum(bool(token.nouns) for token in used) > 1 and _only_presents(lead):
        lead = ()
    following = clauses[at + len(after) + 1 : at + len(after) + 2]
    is_answered = any(has(each.lead[:1], "assent") and not besides(each.lead, *_COMMITS) for each in following)
    return (
        (Stance.CONDITIONAL if _answers_a_question(clause, clauses[at - 1] if at else clause) else None)
        or _of_what_precedes(clause, before)
        or _of_lead(lead, is_polite=any(has(each.phrases, "pleasantry") for each in (clause, *after)))
        or _of_tense(used[0], verb.form if verb and starts_with_verb else "", clause.lead, final=final)
        or _of_tail(clause.tail, strictly=final or (may_be_subject and has_a_verb and not has(clause.lead, "speaker")))
        or _of_what_follows(clause, after)
        or (None if is_answered else _of_question_mark(clause, after))
    )


def _after_a_persona(lead: Sequence[Phrase], form: str) -> Sequence[Phrase]:
    """In "My trusty hound tracks Ann" and "The good doctor shall save Ann", the subject is a way to say "I"."""
    at = next((at for at, each in enumerate(lead) if each.words in ("my", "our", "the")), len(lead))
    name = list(takewhile(lambda each: not each.is_noun and each.cues <= {"article", "filler"}, lead[at + 1 :]))
    rest = lead[at + 1 + len(name) :]
    words = [each.words for each in rest]
    is_particular = any(each.words != "the" for each in lead[at : at + 1]) or any(
        each.tokens[0].text.istitle() for each in name
    )  # Unlike "The fool shoots Ann".
    is_present = (form == "s" and not besides(rest)) or (form, words) == ("ing", ["is"])
    acts = words[:1] in (["will"], ["shall"]) or (is_present and is_particular)
    return rest if acts and 0 < len(name) <= 3 and not besides(lead[:at], "result") else lead


def _only_presents(lead: Sequence[Phrase]) -> bool:
    """An order that is all nouns needs no known verb: "I unleash Poison on Ann", "My deck consists of ..."."""
    said = besides(lead)
    is_plain = not (_cued(lead) or has(lead, *_AGAINST, "other") or has(said[1:], "subject") or is_about_others(lead))
    is_direct = all(each.words in ("is", "are", "am") or not each.of("auxiliary") for each in said)
    is_past_or_planned = any(each.words.endswith(("ed", " to")) or each.words == "to" for each in said)
    return (
        is_plain
        and is_direct
        and not is_past_or_planned
        and not any(each.is_noun or each.words == "you" for each in said)
    )


def _answers_a_question(clause: Clause, last: Clause) -> bool:
    """ "Ann claims? Then shoot Bob"."""
    return "?" in last.end and last is not clause and any(each.words == "then" for each in clause.lead[:1])


def _of_lead(lead: Sequence[Phrase], *, is_polite: bool) -> Stance | None:
    """Only words that commit to an order may lead up to it: "I think I'll", "please", "going to"."""
    said = besides(lead)
    if len(said) > 1 and said[0].of("auxiliary") and said[1].of("speaker"):
        return Stance.QUESTION
    left = besides(lead, *_COMMITS, *["permission"] * is_polite)
    if not left:
        return Stance.QUALIFIED if [each.words for each in lead] == ["to"] else None
    if all(each.of(*_AGAINST) for each in left):
        return Stance.REFUSED if len(left) == 1 else Stance.QUALIFIED
    if _starts_afresh(said) and not has(left, "proviso", "condition", "later", "tentative", "hedge"):
        return None
    if stance := _cued(left):
        return stance
    return Stance.QUESTION if has(left, "permission") else Stance.REPORTED


def _starts_afresh(lead: Sequence[Phrase]) -> bool:
    """ "After much thought I will" commits to an order, unlike "I doubt I will" or "In my dreams I will"."""
    at = max((at for at, each in enumerate(lead) if each.of("speaker") or each.words == "let"), default=0)
    opening = lead[:at]
    if not opening or besides(lead[at:], *_COMMITS):
        return False
    if opening[0].of("reason"):
        return (len(opening) > 1 or opening[0].words == "as") and opening[0].words != "before"
    is_interjection = len(opening) == 1 and not opening[0].cues and not opening[0].is_noun
    return is_interjection or (opening[0].of("setting") and not has(opening, "speaker", *_AGAINST))


def _of_tense(verb: Token, form: str, lead: Sequence[Phrase], *, final: bool) -> Stance | None:
    """ "I shot Ann" and "Thanks for guarding Ann" order nothing. "Shot on Ann" does."""
    if form == "past" and (final or verb.word.endswith("ed") or has(lead, "speaker")):
        return Stance.BYGONE
    return Stance.REPORTED if form == "ing" and has(lead, "greeting") and not has(lead, "speaker") else None


def _of_tail(tail: Sequence[Phrase], *, strictly: bool) -> Stance | None:
    """The words straight after an order, up to any reason."""
    words = list(takewhile(lambda each: not each.of("purpose"), tail))
    purpose = besides(tail[len(words) + 1 :], "intent")
    if purpose and all(each.of("later", "bygone") for each in purpose):  # "... for tomorrow".
        return Stance.LATER
    if words and words[0].words == "s" and (besides(words) or words[0].tokens[0].text == "s"):
        return Stance.QUALIFIED  # "Shoot Ann's partner", or the "/s" of sarcasm.
    left = [each for each in besides(words, "affirmation") if each.of(*_AGAINST) or not each.of("revision")]
    if len(left) > 1 and left[0].of("negation", "refusal") and all(each.is_noun for each in left[1:]):
        return None  # "... instead of Bob".
    if stance := _cued(left):
        return stance
    if has(left, *_AGAINST, "auxiliary") or any(each.is_noun for each in left):
        return Stance.QUALIFIED
    return Stance.QUALIFIED if strictly and besides(left, "intent") else None


def _of_what_precedes(clause: Clause, before: Sequence[Clause]) -> Stance | None:
    """Earlier clauses govern an order, back to a "so" or a "but". The nearest comes first."""
    is_headed = False
    for nearer, each in pairwise([clause, *before]):
        if has(nearer.lead[:1], "result", "contrast"):
            break
        words = each.phrases
        is_headed = is_headed or ":" in each.end
        if _is_inverted(each) or each.opens("condition", "proviso"):
            return Stance.CONDITIONAL
        if len(words) > 1 and words[-1].of("negation") and words[-2].of("auxiliary") and each.match is None:
            return Stance.QUALIFIED  # "Do not, whatever happens, shoot Ann".
        if each.match is not None and not each.lead:
            continue
        if _must_come_first(each, nearer):
            return Stance.CONDITIONAL
        # "I might go out and shoot Ann" has one subject, and one "might".
        shares_subject = nearer.opens("joint") and not has(nearer.lead, "speaker") and not each.end
        is_fragment = len(besides(words, "intent")) <= 2 and not has(words, "auxiliary") and not each.opens("reason")
        is_fragment = is_fragment and not has(words, "retraction")
        if (is_headed or shares_subject or is_fragment) and (stance := _cued(each.lead)):
            return stance
        if (
            (shares_subject or ":" in each.end)
            and has(each.lead, "negation")
            and besides(words, "negation", "revision")
        ):
            return Stance.QUALIFIED
        is_reported = _reports(words) and not (each.opens("reason") and has(clause.lead, "speaker"))
        if is_reported or (shares_subject and each.match is None and is_about_others(words)):
            return Stance.REPORTED
    return None


def _must_come_first(clause: Clause, following: Clause) -> bool:
    """A command that is no order, before "then" or "and I": "Wait a turn, then ...", "Cross me and I ..."."""
    said = [each for each in clause.lead if not each.of(*IDLE)]
    if len(said) < 2 or clause.match is not None or said[0].is_noun or has(said, "speaker", "auxiliary"):
        return False
    is_command = said[0].words == "wait" or not (said[0].cues or _INFLECTED.search(said[0].words))
    is_at_stake = any(each.words in ("me", "my", "us", "our") for each in clause.lead) and not clause.end
    is_a_threat = is_at_stake and following.opens("joint") and has(following.lead, "speaker")
    return is_command and (is_a_threat or any(each.words == "then" for each in following.lead[:2]))


def _is_inverted(clause: Clause) -> bool:
    """A condition with no "if": "should Ann agree"."""
    words = clause.lead
    is_inverted = len(words) > 2 and words[0].words in ("should", "were", "had") and clause.match is None
    return is_inverted and not words[1].of("intent", "article", "filler", "auxiliary") and "?" not in clause.end


def _reports(words: Sequence[Phrase]) -> bool:
    """ "Ann said", but not "as I said"."""
    return has(words[-2:], "hearsay") and not has(words, "speaker")


def _of_what_follows(clause: Clause, after: Sequence[Clause]) -> Stance | None:
    """A condition belongs to the order if nothing has come between them. Otherwise it is part of a reason."""
    for at, each in enumerate(after):
        if each.opens("condition", "proviso"):
            is_set_off = each.lead[0].of("joint", "result") or bool((after[at - 1] if at else clause).end)
            goes_on = each.lead[0].words in ("and", "n") and not has(each.lead[-2:], *_AGAINST)
            has_its_own = goes_on or (is_set_off and _has_main_clause(after[at:]))
            if each.opens("proviso") or not has_its_own:
                return Stance.CONDITIONAL
        elif _is_inverted(each):
            return Stance.CONDITIONAL
        elif each.opens("alternative"):
            return Stance.CHOICE
        elif each.opens("contrast") and has(clause.lead, "desire") and each.match is None:
            return Stance.HEDGED  # "I'd like to shoot Ann, but ...".
        elif _is_a_speech_tag(each):
            return Stance.REPORTED
        elif each.match is None and _goes_on_listing(each):
            return Stance.ANOTHER
        if besides(each.phrases) or each.match is not None:
            break
    return None


def _is_a_speech_tag(clause: Clause) -> bool:
    """ "..., Ann said", or "..., said nobody ever"."""
    words = clause.lead
    is_short = len(words) < 4 and has(words[-1:], "hearsay") and not clause.opens("reason")
    return (is_short or has(words[:1], "hearsay")) and not has(words, "speaker")


def _goes_on_listing(clause: Clause) -> bool:
    """As in "play Windfall and Zzyzx", where no such card is known."""
    left = besides(clause.lead)
    return (
        clause.opens("joint") and bool(left) and all(not each.cues and each.tokens[0].text.istitle() for each in left)
    )


def _has_main_clause(clauses: Sequence[Clause]) -> bool:
    """Whether an "if" has a consequence of its own, as in "if this works I'm a genius"."""
    words = clauses[0].phrases
    condition = next(at for at, each in enumerate(words) if each.of("condition", "proviso"))
    rest = words[condition + 1 :]
    has_second_subject = any(
        each.of("subject") and not before.of("hearsay", "intent") and (each.tokens[1:] or not following.of(*IDLE))
        for before, each, following in zip(rest, rest[1:], rest[2:], strict=False)
    )
    return has_second_subject or any(besides(each.phrases) or each.match is not None for each in clauses[1:])


def _of_question_mark(clause: Clause, after: Sequence[Clause]) -> Stance | None:
    if "?" not in (after[-1] if after else clause).end or has(clause.lead, "request", "permission"):
        return None
    is_another_question = any(each.match is None and each.lead and not each.opens("reason") for each in after)
    return None if is_another_question else Stance.QUESTION


def of_remark(clauses: Sequence[Clause], at: int, *, final: bool) -> Stance | None:
    """What a clause with no order in it says of the order before it. None if it leaves that alone."""
    clause, words = clauses[at], clauses[at].lead
    before, after = _around(clauses, at)
    # A condition hangs on the order unless its sentence has begun on some other subject.
    is_of_the_order = not before or not besides(before[0].lead) or has(before[0].lead, "pointer", "affirmation")
    if clause.opens("proviso") and (is_of_the_order or any(each.match is not None for each in before)):
        return Stance.CONDITIONAL
    if clause.opens("condition") and is_of_the_order and all(each.match is None for each in before):
        is_question = "?" in (after or [clause])[-1].end
        return None if is_question or _has_main_clause([clause, *after]) else Stance.CONDITIONAL
    if _demurs(words):
        return Stance.QUALIFIED
    if is_about_others(words) or clause.opens("reason", "condition") or _gives_an_aim(clause, before):
        return None
    if has(words, "tentative"):
        return Stance.TENTATIVE
    is_told = "?" not in clause.end or has(words, "request", "permission")
    if takes_back(words) or (is_told and _points_back(words)):
        return Stance.TAKEN_BACK
    is_cut_short = bool(after) and not clause.end and not after[0].opens("condition", "proviso", "contrast")
    if not (is_cut_short or besides(words, "later", "hedge", "negation", "pointer", *_COMMITS)) and _cued(words):
        return _cued(words, "later", "hedge")
    if _objects(words) or _declines(clause) or _bids(words):
        return Stance.QUALIFIED
    if clause.opens("alternative") and (not before or has(words, "revision")):
        return Stance.CHOICE
    is_short = len(besides(words, "intent")) <= 3
    if final and is_short and has(words, "negation", "later") and has(words, "pointer") and has(words, "speaker"):
        return Stance.QUALIFIED
    return None


def _gives_an_aim(clause: Clause, before: Sequence[Clause]) -> bool:
    """ "Burn it so Ann can't have it": a "so" straight after an order, with a subject that is not the speaker."""
    follows = any(each.match is not None and each.end in ("", ")", "(") for each in before[:1])
    return follows and clause.lead[0].words == "so" and not has(clause.lead, "speaker", "retraction")


def is_for_a_while(clauses: Sequence[Clause], at: int) -> bool:
    """ "Saving it until I need it" is as good as no condition."""
    before, after = _around(clauses, at)
    lasts = any(each.lead[0].words in ("until", "till", "for when") for each in after[:1] if each.lead)
    return lasts and not any(has(each.lead, "condition", "proviso") for each in (*before, clauses[at]))


def bears_out_a_pass(clause: Clause, stance: Stance | None) -> bool:
    """Putting an action off, or declining it, agrees with a pass."""
    declines = stance is Stance.QUALIFIED and _declines(clause)
    return declines or (
        stance is not Stance.TENTATIVE and has(clause.lead, "later") and not has(clause.lead, "revision")
    )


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
    return rest[0].words in ("anymore", "him", "her") or (verb is not None and not verb.weak and not verb.form)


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
        if has(words[:at], "negation") or (verbs and each.of("pointer") and not is_past):
            return True
    return False


def of_preamble(clauses: Sequence[Clause], at: int) -> Stance | None:
    """What an earlier sentence says of the orders to come."""
    clause, words, (before, after) = clauses[at], clauses[at].lead, _around(clauses, at)
    is_open = clause.end in ("\n", "…") or any(has(each.lead, "affirmation") for each in after)  # "..., do this."
    is_a_heading = clause.opens("condition") and is_open and not (before or _has_main_clause([clause]))
    is_a_heading = is_a_heading and not any(besides(each.phrases, "affirmation") for each in after)
    if is_a_heading or (clause.opens("proviso") and len(words) <= _SHORT and "." in clause.end and not before):
        return Stance.CONDITIONAL
    if has(words, "tentative") and not is_about_others(words):
        return Stance.TENTATIVE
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
        if token.senses["verb"].weak:
            continue
        is_faint = each.of("light") or has(phrases[max(at - 2, 0) : at], "article")  # "Ann is the obvious kill".
        if not is_faint or any(other.is_noun for other in phrases[at + 1 : at + 4]):
            return True
    return False


def names_another(clauses: Sequence[Clause], at: int, match: Match[Any]) -> bool:
    """A clause that is only another noun of the order's kind: "Shoot Ann. Bob too"."""
    words = clauses[at].lead
    left = besides(words, "revision", "hedge", "alternative")
    if not all(each.is_noun for each in left) or has([*clauses[at - 1].lead[-1:], *words], "greeting"):
        return False
    used = [(kind, token.value(kind)) for token in match.tokens for kind in token.senses]
    named = [(kind, each.tokens[0].value(kind)) for each in left for kind in each.tokens[0].nouns]
    return any(each not in used and each[0] in dict(used) for each in named)


def is_a_reason(clauses: Sequence[Clause], at: int) -> bool:
    """Whether it only says what somebody else does: "because he will kill Ann"."""
    clause = clauses[at]
    is_an_aim = bool(besides(clause.lead, *_COMMITS)) and _gives_an_aim(clause, _around(clauses, at)[0])
    return is_an_aim or (clause.opens("reason") and is_about_others(clause.lead))
