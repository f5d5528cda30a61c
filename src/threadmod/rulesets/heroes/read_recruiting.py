"""From a post to a recruitment attempt, a tryout or a pass."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from threadmod.rulesets.heroes.city import CRITERIA
from threadmod.rulesets.heroes.prose import (
    HEDGE,
    MARK,
    NEGATION,
    PASS,
    TAKING_BACK,
    Marked,
    Reading,
    find_names,
    is_plain,
)

_RECRUIT = re.compile(r"\b(recruit(s|ing|ment)?|hir(e|es|ing)|enlist(s|ing)?|invit(e|es|ing|ation)|dibs)\b")
_WANT = re.compile(
    r"\b(take|grab|pick(s|ing)?( up)?|go(es|ing)? (for|with|after)|try(ing)? (for|to get)|approach\w*|reach\w* out to"
    rf"|sign(s|ing)?( up)?|(switch|chang)\w* to|make that|offers? (a \w+ )?to) (the )?{MARK.pattern}"
    rf"|\basks? {MARK.pattern} to join"
)
_TRYOUT = re.compile(r"\btry[- ]?outs?\b|\baudition")
_CRITERION = dict(zip(CRITERIA, (r"versatil|\bvariety|\bwidest", r"\bpower(ful)?\b|strongest", "cohesi"), strict=True))
_NUMBERS = ("one", "two", "three", "four", "five", "six")
_SPOTS = re.compile(rf"\b([1-9]|{'|'.join(_NUMBERS)}) (?:\w+ )?(?:spot|slot|place|hero|member|recruit|opening|seat)")
_ONLY = re.compile(rf"\b(?<!this )(?<!round )([1-9]|{'|'.join(_NUMBERS)})\b(?! (?:for|on) )")
_REJECTED = re.compile(rf"\b(instead of|rather than|not|pass(ing)? on|skip) {MARK.pattern}")
_ORDER_WORD = re.compile(
    r"recruit\w*|hir\w+|enlist\w*|invit\w+|extends?|dibs|call|tak\w+|grab|pick\w*|get|approach\w*|reach\w*|sign\w*"
    r"|switch\w*|chang\w+|make|offers?|asks?|join|hold\w*|host\w*|run\w*|do\w*|have|tryouts?|outs|audition\w*|based"
    r"|criteri\w+|focus\w*|look\w*|fill\w*|open|empty|remaining|versatil\w+|power\w*|cohesi\w+|most|using|only|pass\w*"
    r"|skip\w*|sit\w*|nothing|spots?|slots?|places?|hero\w*|members?|openings?|seats?|two|three|four|five|six|\d"
)
_NO_RECRUIT = re.compile(r"\b(no|not|won['’]?t( be)?) recruit\w*( any\w+)?( (for us )?this \w+| for us)?\W*$")


@dataclass(frozen=True)
class Attempt:
    """With neither a hero nor a criterion, a pass."""

    hero: str = ""
    criterion: str = ""
    spots: int | None = None

    def __str__(self) -> str:
        if self.criterion:
            return f"tryout for {self.criterion}" + (f", {self.spots} of the open spots" if self.spots else "")
        return f"recruit {self.hero}" if self.hero else "pass"


def read_attempt(text: str, heroes: Sequence[str], own_names: Sequence[str] = ()) -> Reading[Attempt]:
    """`own_names` are the team's and its members', which a player may write for "we"."""
    for name in own_names:
        if not any(name.casefold() in hero.casefold() for hero in heroes):
            text = re.sub(rf"(?i)\b{re.escape(name)}\b", "we", text)
    text = re.sub(r": *\n+", ": ", text)  # A heading belongs with the line under it.
    marked = Marked(text, find_names(text, heroes))
    firm: list[Attempt] = []
    unsure: list[Attempt] = []
    in_passing: list[Attempt] = []
    stirring = False
    for whole in marked.sentences():
        sentence = _REJECTED.sub("", whole)
        named = marked.names_in(sentence)
        recruits = [Attempt(heroes[index]) for each in named for index in each.meanings]
        is_bare = not re.search(r"\w", marked.text)
        wanted = recruits if _RECRUIT.search(sentence) or _WANT.search(sentence) or is_bare else []
        if _NO_RECRUIT.search(sentence) and not named and not HEDGE.search(sentence):
            firm.append(Attempt())
            continue
        tryouts = _tryouts(marked.text) if _TRYOUT.search(sentence) else []
        attempts = (wanted + tryouts) or ([Attempt()] if PASS.search(sentence) else [])
        is_shaky = HEDGE.search(sentence) or NEGATION.search(sentence) or TAKING_BACK.search(sentence)
        is_clear = all(each.sure for each in named) and len(wanted) == len(recruits) and _is_plain(sentence)
        if TAKING_BACK.search(sentence):
            firm, unsure = [], unsure + firm
        (firm if is_clear and not is_shaky else unsure).extend(attempts)
        in_passing += recruits
        stirring |= bool(_RECRUIT.search(sentence) or TAKING_BACK.search(sentence) or sentence != whole)
        stirring |= bool(named and re.search(r"\b(instead|actually|rather|otherwise|if|backup|else)\b", sentence))
    orders = list(dict.fromkeys(firm + unsure + in_passing))
    if len(set(firm + unsure)) == 1 and firm and (len(orders) == 1 or not _has_second_thoughts(marked.text)):
        return Reading(firm[:1])
    if firm or unsure or stirring:
        return Reading(orders, "it is not one plain order")
    return Reading(orders, "it names a hero, but gives no order" if orders else "", faint=True)


def _is_plain(sentence: str) -> bool:
    """A reason may follow a name: "Recruit Lynxxx, we need a climber"."""
    order = re.split(rf"(?<={MARK.pattern})(?:,| -| because| since| as| for| to)", sentence)[0]
    return is_plain(order, _ORDER_WORD)


def _has_second_thoughts(text: str) -> bool:
    return bool(re.search(r"\b(instead|actually|wait|otherwise|if|backup|else|failing|scratch|edit|too|also)\b", text))


def _tryouts(post: str) -> list[Attempt]:
    """One for each criterion that the post may mean."""
    criteria = [criterion for criterion, pattern in _CRITERION.items() if re.search(pattern, post)]
    spots = None
    if match := _SPOTS.search(post) or _ONLY.search(post):
        spots = int(match[1]) if match[1].isdigit() else _NUMBERS.index(match[1]) + 1
    return [Attempt(criterion=criterion, spots=spots) for criterion in criteria or CRITERIA]
