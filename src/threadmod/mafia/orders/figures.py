"""Figures of speech, such as "Ann has to go", which give an order without naming an action."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from threadmod.mafia.abilities import Ability
from threadmod.mafia.orders import cues, remarks
from threadmod.mafia.orders.clauses import Clause
from threadmod.mafia.orders.cues import NAME, any_of
from threadmod.mafia.orders.verbs import inflections

_LEAD_IN = any_of(
    """ok; okay; alright; right; so; well; yeah; sorry; but; please; tonight; just; (?:i )?think(?= ill); im afraid;
    lets; go ahead and; i; im; ive; ill; we; were; am; will; shall; going to; gonna; want to; id like to; its;
    time (?:for|to); for tonight; (?:and )?(?:we|weve|the team)(?: has| have)? (?:agreed?|decided):?"""
)
_TAIL = any_of("(?:for )?tonight; please; then; now; this (?:time|evening); for the night; overnight; again")
_AUXILIARY = "(?:s| (?:will|shall|must|can|is|are|to|(?:is going|gets|has|needs) to|is gonna))?"
_SYMBOLS = {"*": NAME + _AUXILIARY, "*s": NAME + "s", "_": r"\w+", "their": "(?:his|her|their)"}
_OPTIONAL_OR_WORD = re.compile(r"\((.+?)\)|(\S+)")
_TO_LEARN = any_of("find out; tell me; show me")
_PRONOUN = any_of("he; she; him; her")

_OF_THE_TARGET = re.compile(rf"(?:(?:because|since|as|i think) )?(?:{NAME}|(?:s?hes?|his|her)\b)")
_CONFERS = any_of(f"(?:talked|discussed|spoke) (?:it |this )?(?:over )?(?:with|to) {NAME}$")
_RESERVATION = any_of("but; though; still; yet; for now; safe; spared; lucky; lives?; wait; problem")
_DAY_TALK = any_of(
    r"(?:lynch|vot|wagon|hang|elim|push|replac|modkill|predict|prod|inactiv)\w*; rope; day ?\d*; today; bet"
)


def ability_in(clause: Clause, abilities: Sequence[Ability]) -> Ability | None:
    """The one ability that the clause is a figure of speech for."""
    words = clause.words if clause.names else _PRONOUN.sub(chr(cues.FIRST_MARK), clause.words, count=1)
    fitting = [each for each in abilities if not each.variant_of and any(_fits(words, e) for e in each.effects)]
    return fitting[0] if len(fitting) == 1 else None


def is_pass(clause: Clause) -> bool:
    return _fits(clause.words, "pass")


def is_harmless(clause: Clause) -> bool:
    """Only a courtesy or a word about the target may stand beside a figure. "I'll vote her tomorrow" undoes one."""
    words = clause.words
    signs = (_DAY_TALK, _RESERVATION, remarks.LATER_ON, remarks.HEARSAY, cues.HEDGE, cues.PASS)
    if clause.asks or clause.conditional or remarks.is_negated(words) or any(sign.search(words) for sign in signs):
        return False
    return bool(_OF_THE_TARGET.match(words) or _CONFERS.search(words)) or set(re.findall(r"\w+", words)) <= cues.FILLER


def _fits(words: str, effect: str) -> bool:
    figure = _figures().get(effect)
    return bool(figure and figure.fullmatch(" " + _TO_LEARN.sub("learn", words)))


@cache
def _figures() -> dict[str, re.Pattern[str]]:
    table = tomllib.loads(files(__package__).joinpath("figures.toml").read_text(encoding="utf-8"))
    before, after = f"(?: {_LEAD_IN.pattern}){{0,6}}", f"(?: {_TAIL.pattern}){{0,2}}"
    return {
        effect: re.compile(f"{before}(?:{'|'.join(map(_pattern, figures))}){after}")
        for effect, figures in table.items()
    }


def _pattern(figure: str) -> str:
    """The notation of figures.toml as a regular expression, in which every word brings the space before it."""
    return "".join(
        f"(?:{_pattern(optional)})?" if optional else f" (?:{'|'.join(map(_forms, word.split('/')))})"
        for optional, word in _OPTIONAL_OR_WORD.findall(figure.replace("'", ""))
    )


def _forms(word: str) -> str:
    return _SYMBOLS.get(word) or "|".join(re.escape(form) for form, is_past in inflections(word) if not is_past)
