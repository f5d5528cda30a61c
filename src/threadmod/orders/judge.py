"""Whether words that have the shape of an order are meant as one, now and without conditions.

The rules look at where a word stands, and cues.toml says which class it is in. What leads up to an order must be known
to commit to it. What follows it is let by, unless it qualifies the order. remarks.py judges the other clauses.
"""

import re
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise, takewhile
from typing import Any

from threadmod.orders.clauses import AGAINST, IDLE, OPENERS, Clause, Phrase, besides, has
from threadmod.orders.grammar import Match
from threadmod.orders.tokens import Token

INFLECTED = re.compile("([^s]s|ed|ing)$")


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
COMMITS = ("intent", "request", "revision", "result", "joint", "contrast", "affirmation")


def cued(phrases: Sequence[Phrase], *cues: str) -> Stance | None:
    return next((stance for cue, stance in _BY_CUE.items() if cue in (cues or _BY_CUE) and has(phrases, cue)), None)


def is_about_others(phrases: Sequence[Phrase]) -> bool:
    """Whether its subject is somebody else."""
    first = next(iter(besides(phrases, "reason", "result", "purpose", "condition", "hedge")), None)
    if first is None:
        return False
    is_name = first.is_noun and not ("number" in first.tokens[0].senses or first.tokens[0].is_the_sender)
    return is_name or first.of("other") or any(each.of("other") and each.of("subject") for each in phrases)


def is_a_mention(clause: Clause, match: Match[Any], *, is_all: bool) -> bool:
    """Nouns alone are an order only in a clause of their own, and a verb alone is none in "a lucky draw"."""
    first, *rest = match.tokens
    if not rest and "verb" in first.senses and has(clause.lead[-1:], "article"):
        return True
    if not match.bare:
        return False
    before, after = clause.before, clause.after
    has_an_object = "verb" in first.senses and not first.nouns and any(each.nouns for each in rest)
    tail = list(takewhile(lambda each: not (has_an_object and each.of("purpose")), clause.tail))
    runs_on = any(each.match not in (None, clause.match) and not each.opens(*OPENERS) for each in after[:1])
    is_addressed = bool(first.nouns) and has((clause.lead or (before or [clause])[0].lead)[-1:], "greeting")
    is_pronoun = not rest and bool(first.senses) and not first.nouns and "verb" not in first.senses
    return (
        is_addressed
        or (bool(first.nouns) and [each.words for each in clause.lead] == ["for"] and "!" in clause.end)  # A war cry.
        or (runs_on and not clause.end)
        or (is_pronoun and (not is_all or bool(besides(clause.phrases, "revision")) or clause.opens("purpose")))
        or bool(besides(clause.lead, "intent", "request", "revision", "result", "retraction", "permission", "hedge"))
        or any(each.words != "it is" for each in besides(tail, "revision", "later"))
        or (bool(first.nouns) and [each.words for each in tail[:1]] == ["s"] and len(tail) > 1)
    )


def of_order(clauses: Sequence[Clause], at: int, used: Sequence[Token], *, final: bool, again: bool) -> Stance | None:
    """What an order's own sentence says of it. None if it is meant. With `again`, an earlier order stands."""
    clause, used = clauses[at], used[:40]  # One match may run through a thousand clauses.
    before, after = clause.before, clause.after
    verb = next((token.senses["verb"] for token in used if "verb" in token.senses and not token.nouns), None)
    starts_with_verb = verb is not None and used[0].senses.get("verb") is verb
    form = verb.form if verb and starts_with_verb else ""
    # "Shooting Ann" and "the attack on B4" may be the subject of whatever follows.
    may_be_subject = not starts_with_verb or form == "ing" or has(clause.lead[-1:], "article")
    has_a_verb = any(each.of("light", "article") or INFLECTED.search(each.words) for each in besides(clause.tail)[:2])
    lead = _after_a_persona([each for each in clause.lead if not (again and each.of("slip"))], form)
    if not starts_with_verb and sum(bool(token.nouns) for token in used) > 1 and _only_presents(lead):
        lead = ()
    following = clauses[at + len(after) + 1 : at + len(after) + 2]
    is_polite = any(has(each.phrases, "pleasantry") for each in (clause, *after))
    is_polite |= used[0].word == "get" and any(each.words == "could i" for each in clause.lead)
    is_polite |= again and has(clause.phrases, "revision", "refusal")  # "Could I ... instead?"
    is_polite |= any(has(each.lead, "greeting") for each in following)  # "Could I ...? Thanks."
    is_answered = any(has(each.lead[:1], "assent") and not besides(each.lead, *COMMITS) for each in following)
    return (
        (Stance.CONDITIONAL if _answers_a_question(clause, clauses[at - 1] if at else clause) else None)
        or _of_what_precedes(clause, before)
        or _of_lead(lead, is_polite=is_polite)
        or _of_tense(used[0], form, clause.lead, final=final)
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
    if cued(lead) or has(lead, *AGAINST, "other") or has(said[1:], "subject") or is_about_others(lead):
        return False
    is_direct = all(each.words in ("is", "are", "am") or not each.of("auxiliary") for each in said)
    is_past_or_planned = any(each.words.endswith(("ed", " to")) or each.words == "to" for each in said)
    return is_direct and not is_past_or_planned and not any(each.is_noun or each.words == "you" for each in said)


def _answers_a_question(clause: Clause, last: Clause) -> bool:
    """ "Ann claims? Then shoot Bob"."""
    return "?" in last.end and last is not clause and any(each.words == "then" for each in clause.lead[:1])


def _of_lead(lead: Sequence[Phrase], *, is_polite: bool) -> Stance | None:
    """Only words that commit to an order may lead up to it: "I think I'll", "please", "going to"."""
    said = besides(lead)
    if len(said) > 1 and said[0].of("auxiliary") and said[1].of("speaker"):
        return Stance.QUESTION
    left = besides(lead, *COMMITS, *["permission"] * is_polite)
    if not left:
        return Stance.QUALIFIED if [each.words for each in lead] == ["to"] else None
    if all(each.of(*AGAINST) for each in left):
        return Stance.REFUSED if len(left) == 1 else Stance.QUALIFIED
    if _starts_afresh(said) and not has(left, "proviso", "condition", "later", "tentative", "hedge"):
        return None
    if len(lead) > 1 and lead[-2].tokens[-1].word == "if" and lead[-1].of("speaker"):
        return Stance.HEDGED  # "If I shoot Ann" only weighs it.
    if stance := cued(left):
        return stance
    return Stance.QUESTION if has(left, "permission") else Stance.REPORTED


def _starts_afresh(lead: Sequence[Phrase]) -> bool:
    """ "After much thought I will" commits to an order, unlike "I doubt I will" or "In my dreams I will"."""
    at = max((at for at, each in enumerate(lead) if each.of("speaker") or each.words == "let"), default=0)
    opening = lead[:at]
    if not opening or besides(lead[at:], *COMMITS):
        return False
    if opening[0].words in ("instead of", "rather than"):
        return True
    if opening[0].of("reason"):
        return (len(opening) > 1 or opening[0].words == "as") and opening[0].words != "before"
    is_interjection = len(opening) == 1 and not opening[0].cues and not opening[0].is_noun
    return is_interjection or (opening[0].of("setting") and not has(opening, "speaker", *AGAINST))


def _of_tense(verb: Token, form: str, lead: Sequence[Phrase], *, final: bool) -> Stance | None:
    """ "I shot Ann" and "Thanks for guarding Ann" order nothing. "Shot on Ann" does."""
    if form == "past" and (final or verb.word.endswith("ed") or has(lead, "speaker")):
        return Stance.BYGONE
    is_a_noun = form == "ing" or has(lead[-1:], "article")
    return Stance.REPORTED if is_a_noun and has(lead, "greeting") and not has(lead, "speaker") else None


def _of_tail(tail: Sequence[Phrase], *, strictly: bool) -> Stance | None:
    """The words straight after an order, up to any reason."""
    words = list(takewhile(lambda each: not each.of("purpose"), tail))
    purpose = besides(tail[len(words) + 1 :], "intent")
    if purpose and all(each.of("later", "bygone") for each in purpose):  # "... for tomorrow".
        return Stance.LATER
    if words and words[0].words == "s" and (besides(words) or words[0].tokens[0].text == "s"):
        return Stance.QUALIFIED  # "Shoot Ann's partner", or the "/s" of sarcasm.
    left = [each for each in besides(words, "affirmation") if each.of(*AGAINST) or not each.of("revision")]
    if len(left) > 1 and left[0].of("negation", "refusal") and all(each.is_noun for each in left[1:]):
        return None  # "... instead of Bob".
    if stance := cued(left):
        return stance
    if has(left, *AGAINST, "auxiliary") or any(each.is_noun for each in left):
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
        if (is_headed or shares_subject or is_fragment) and (stance := cued(each.lead)):
            return stance
        is_denial = has(each.lead, "negation", "refusal") and besides(words, "negation", "revision")
        if is_denial and (shares_subject or ":" in each.end):
            return Stance.QUALIFIED
        is_reported = (_reports(words) or _is_anothers_heading(each)) and not (
            each.opens("reason") and has(clause.lead, "speaker")
        )
        if is_reported or (shares_subject and each.match is None and is_about_others(words) and besides(words)[1:]):
            return Stance.REPORTED
    return None


def _must_come_first(clause: Clause, following: Clause) -> bool:
    """A command that is no order, before "then" or "and I": "Wait a turn, then ...", "Cross me and I ..."."""
    said = [each for each in clause.lead if not each.of(*IDLE)]
    if len(said) < 2 or clause.match is not None or said[0].is_noun or has(said, "speaker", "auxiliary"):
        return False
    is_command = said[0].words == "wait" or not (said[0].cues or INFLECTED.search(said[0].words))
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


def _is_anothers_heading(clause: Clause) -> bool:
    """ "Ann's plan:", but not "Tonight's plan:"."""
    words = clause.lead
    is_owned = len(words) == 3 and not words[0].cues and words[1].words == "s"
    return ":" in clause.end and is_owned and words[2].words in ("plan", "idea", "pick", "choice", "order", "orders")


def _of_what_follows(clause: Clause, after: Sequence[Clause]) -> Stance | None:
    """A condition belongs to the order if nothing has come between them. Otherwise it is part of a reason."""
    for at, each in enumerate(after):
        if each.opens("condition", "proviso"):
            is_set_off = each.lead[0].of("joint", "result") or bool((after[at - 1] if at else clause).end)
            goes_on = each.lead[0].words in ("and", "n") and not has(each.lead[-2:], *AGAINST)
            has_its_own = goes_on or (is_set_off and has_main_clause(after[at:]))
            if each.opens("proviso") or not has_its_own:
                return Stance.CONDITIONAL
        elif _is_inverted(each):
            return Stance.CONDITIONAL
        elif each.opens("alternative"):
            return Stance.CHOICE
        elif has(clause.lead, "desire") and each.match is None and (each.opens("contrast") or _reports(each.lead[:3])):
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
    are_names = all(not each.cues and each.tokens[0].text.istitle() for each in left)
    return clause.opens("joint") and bool(left) and are_names


def has_main_clause(clauses: Sequence[Clause]) -> bool:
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
    is_polite = has(clause.lead, "request", "permission")
    if "?" not in (after[-1] if after else clause).end or is_polite:
        return None
    is_another_question = any(each.match is None and each.lead and not each.opens("reason") for each in after)
    return None if is_another_question else Stance.QUESTION
