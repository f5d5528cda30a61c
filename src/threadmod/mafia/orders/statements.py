"""What one clause of a PM says."""

import enum
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import pairwise

from threadmod.engine import Slot
from threadmod.mafia.abilities import Ability
from threadmod.mafia.orders import cues, figures, remarks
from threadmod.mafia.orders.clauses import MARK, Clause, Named
from threadmod.mafia.orders.verbs import Verb
from threadmod.reading.names import Found, Names, NotFound

_WORD = re.compile(r"[^\W\d_]+")
_AND_SELF = re.compile(r" (?:and|with) (?:me|myself)\b")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six")
_STRANGE_LINKS = 3  # How many unexpected words may stand between a verb and its target.


@dataclass(frozen=True, kw_only=True)
class Sender:
    slot: Slot
    abilities: tuple[Ability, ...]  # Spent ones too, so that an order for one is recognised and can be refused.
    names: Names
    living: Collection[Slot]
    partners: Collection[Slot] = ()  # Who else may be named to perform a team action.
    likeliest: tuple[Ability, ...] = ()  # What a bare name means, if not any of `abilities`.
    standing: tuple[Ability, ...] = ()  # What they have ordered already, which "change that to Ann" refers to.
    night: int | None = None  # Its number, if it is known to be one.
    by_day: bool = False

    def means_another_phase(self, words: str) -> bool:
        if self.by_day:
            return bool(remarks.TONIGHT.search(words))
        written = remarks.NIGHT_NUMBER.findall(words)
        numbers = {_NUMBERS.index(each) if each in _NUMBERS else int(each) for each in written}
        return self.night is not None and bool(numbers - {self.night})


class Says(enum.Enum):
    ORDER = enum.auto()  # It may lack its ability or its targets, which another clause then supplies.
    PASS = enum.auto()
    RETRACTION = enum.auto()  # "Scratch that."
    REFUSAL = enum.auto()  # "Don't shoot Ann."
    PERFORMER = enum.auto()  # "Bob will do it."
    FOREIGN = enum.auto()  # An order for an ability the sender lacks.
    TALK = enum.auto()


@dataclass(eq=False)
class Statement:
    says: Says
    clause: Clause
    abilities: tuple[Ability, ...] = ()
    targets: list[Named] = field(default_factory=list)
    performer: Named | None = None
    doubt: str = ""  # Why it cannot be taken at its word. Completes "The PM ...".
    bare: bool = False  # It has names but no verb.
    pronoun: bool = False  # Its target is "him", "her" or "them".
    revises: bool = False  # It, or something since the last order, signals a change of mind.
    listed: bool = False  # It is an item in a list of opinions, such as "Town: Ann, Bob".
    parts: tuple[Clause, ...] = ()  # Later clauses that completed it.


def statement_of(clause: Clause, sender: Sender) -> Statement:
    statement = _read(clause, sender)
    if statement.says in (Says.TALK, Says.FOREIGN):
        return statement
    if len(clause.cast) > 1 and any(_is_partner(target, sender) for target in statement.targets):
        kills = any(ability.team for ability in statement.abilities or sender.abilities)
        statement.doubt = "seems to aim at a partner" if kills and statement.says is Says.ORDER else statement.doubt
    if clause.conditional:
        statement.doubt = "is conditional"
    elif clause.asks:
        statement.doubt = "is a question"
    elif cues.HEDGE.search(clause.words):
        statement.doubt = statement.doubt or "does not settle on one order"
    return statement


def _read(clause: Clause, sender: Sender) -> Statement:
    words = clause.words
    if cues.REASON.match(words) and not (words.startswith("to ") and not clause.verbs):
        return Statement(Says.TALK, clause)
    if clause.imagined:
        return Statement(Says.TALK, clause)
    if remarks.OUTCOME.match(words) and not clause.names:
        return Statement(Says.TALK, clause)
    if not clause.names and (passed := _pass(clause)):
        return _sparing_the_team(passed, sender)
    if cues.PLAINLY.search(words) and not clause.names and sender.partners:
        return Statement(Says.TALK, clause)
    is_later = cues.LATER.search(words) or (not sender.by_day and sender.means_another_phase(words))
    if is_later and "tonight" not in words:
        return Statement(Says.TALK, clause)
    if performer := _performer(clause, sender):
        return performer
    verbs = [verb for verb in clause.verbs if not verb.sense.loose or _has_object(clause, verb)]
    return _with_verbs(clause, verbs, sender) if verbs else _without_verbs(clause, sender)


def _has_object(clause: Clause, verb: Verb) -> bool:
    needs_none = any(ability.targets == 0 or ability.variant_of for ability in verb.sense.abilities)
    is_declined = cues.NEGATED.search(clause.words[: verb.start]) and _only(clause.words[verb.end :], cues.FILLER)
    return needs_none or bool(is_declined or clause.names or cues.PRONOUN.match(clause.words[verb.end :]))


def _pass(clause: Clause) -> Statement | None:
    words = clause.words
    if figures.is_pass(clause):
        return Statement(Says.PASS, clause, _meant(clause.verbs))
    cue = cues.PASS.search(words)
    verbs = [verb for verb in clause.verbs if not (cue and cue.start() <= verb.start < cue.end() - 4)]
    nobody = cues.NOBODY.search(words)
    if nobody and not cue:
        beside = words[: nobody.start()] + words[nobody.end() :]
        follows_verb = any(verb.end <= nobody.start() for verb in verbs)
        stands_alone = _only(beside.replace("from", ""), cues.FILLER)
        cue = nobody if follows_verb or stands_alone or _befalls_nobody(clause) else None
    if not cue:
        return None
    before = words[: cue.start()]
    if cues.NEGATED.search(before) or cues.BYGONE.search(before) or cues.THE_REST.search(words):
        return Statement(Says.TALK, clause)
    if _subject(before) == "other":
        return Statement(Says.TALK, clause)
    return Statement(Says.PASS, clause, _meant(verbs))


def _sparing_the_team(passed: Statement, sender: Sender) -> Statement:
    """A Mafioso's "saving my powers" leaves the team's ordinary kill alone."""
    powers = tuple(each for each in sender.abilities if each.variant_of or not each.team)
    is_of_powers = any(each.team for each in sender.abilities) and cues.POWERS.search(passed.clause.words)
    return replace(passed, abilities=passed.abilities or powers) if is_of_powers else passed


def _befalls_nobody(clause: Clause) -> bool:
    """ "Nobody goes to jail tonight", from the one who could send them there."""
    nobody, verb = cues.NOBODY.match(clause.words), next(iter(clause.verbs), None)
    if not (nobody and verb and verb.sense.abilities):
        return False
    between, after = clause.words[nobody.end() : verb.start], clause.words[verb.end :]
    is_done_to = between.strip() or clause.words[verb.start : verb.end] == "dies"
    return bool(is_done_to and cues.PASSIVE.fullmatch(between)) and after.strip() in ("", "tonight", "this time")


def _performer(clause: Clause, sender: Sender) -> Statement | None:
    """ "Bob does the kill": the only name is a partner's, and it is not the object of a verb."""
    if len(clause.names) != 1 or not _is_partner(clause.names[0], sender) or cues.NEGATOR.search(clause.words):
        return None
    mark = MARK.search(clause.words)
    assert mark
    abilities = _meant(clause.verbs)
    is_object = any(verb.end <= mark.start() and not verb.sense.generic for verb in clause.verbs)
    if is_object and not cues.SENDS.search(clause.words):
        return None
    if any(verb.sense.foreign for verb in clause.verbs) or any(not ability.team for ability in abilities):
        return None
    is_aside = MARK.fullmatch(clause.words) and clause.bracketed
    if is_aside or (_is_doer(clause, mark) and not cues.ON_THEIR_OWN.search(clause.words)):
        return Statement(Says.PERFORMER, clause, abilities, performer=clause.names[0])
    return None


def _is_doer(clause: Clause, name: re.Match[str]) -> bool:
    """The name stands next to the deed, as in "Bob will do it" and "done by Bob"."""
    words = clause.words
    deeds = [each.span() for each in cues.PERFORMS.finditer(words) if each[0] not in ("sent", "turn")]
    deeds += [(verb.start, verb.end) for verb in clause.verbs if verb.sense.abilities and not verb.past]
    gaps = (words[name.end() : start] if start > name.start() else words[end : name.start()] for start, end in deeds)
    return any(map(cues.TO_THE_DEED.fullmatch, gaps))


def _without_verbs(clause: Clause, sender: Sender) -> Statement:
    words = clause.words
    if not clause.names:
        if cues.RETRACTION.search(words):
            return Statement(Says.RETRACTION, clause)
        if cues.UNNAMED.search(words) and len(words.split()) <= 6:
            return Statement(Says.ORDER, clause, doubt="does not name its target", bare=True)
        agrees = cues.YES.match(words) and all(ability.targets == 0 for ability in sender.abilities)
        return Statement(Says.ORDER if agrees else Says.TALK, clause)
    kept = [mark for mark in MARK.finditer(words) if not cues.SET_ASIDE.search(words[: mark.start()])]
    targets = [clause.named(mark[0]) for mark in kept]
    rest = re.sub(r"\b(?:instead of|rather than|from|over|or|maybe|either|else|otherwise)\b", "", words)
    if not kept or (cues.NEGATED.search(words[: kept[0].start()]) and not words.startswith("no ")):
        plain = _only(cues.NEGATOR.sub("", rest), cues.FILLER)
        return Statement(Says.REFUSAL if plain else Says.TALK, clause, targets=clause.names)
    if cues.ADDRESSED.search(words) or remarks.IS_WELL.search(words):
        return Statement(Says.TALK, clause)
    if _only(re.sub(r"\bnot\b", "", rest) if len(kept) < len(clause.names) else rest, cues.FILLER):
        return Statement(Says.ORDER, clause, targets=targets, bare=True)
    return Statement(Says.TALK, clause)


def _with_verbs(clause: Clause, verbs: list[Verb], sender: Sender) -> Statement:
    words = clause.words
    marks = list(MARK.finditer(words))
    leading = [verb for verb in verbs if marks and verb.end <= marks[-1].start()] or verbs
    specific = [verb for verb in leading if not verb.sense.generic]
    verb = (specific or leading)[0]
    before = words[: verb.start]
    if cues.BYGONE.search(words[: verb.end]) and not cues.NEGATED.search(before):
        return Statement(Says.TALK, clause)
    wanted = [each for each in verbs if each is verb or not cues.NEGATED.search(words[: each.start])]
    statement = Statement(Says.ORDER, clause, _meant(wanted))
    if cues.DOOMED.fullmatch(words) and verb.sense.abilities and words[verb.start : verb.end] in ("die", "dies"):
        return replace(statement, pronoun=True)
    if MARK.search(words, verb.end) or not marks:
        statement = _active(statement, verb, leading, sender)
    else:
        statement = _passive(statement, verb, sender)
    if statement.says is Says.TALK:
        return statement
    if cues.NEGATED.search(words[: leading[0].start]) or cues.NEGATED.search(before):
        return _declined(statement, verb)
    if cues.NEGATOR.search(cues.INTERJECTION.sub("", before)):
        statement.doubt = "may be saying what not to do"
    elif _is_only_weighed(words, leading[0]) and not clause.bold:
        statement.doubt = "speaks of an action without clearly ordering it"
    return _unless_foreign(statement, specific)


def _declined(statement: Statement, verb: Verb) -> Statement:
    """ "No kill" is a pass, but "no kill last night" and "no doctor can stop this" are talk."""
    if statement.targets:
        return replace(statement, says=Says.REFUSAL, doubt="")
    if verb.sense.foreign or remarks.JUST_GONE.match(statement.clause.words, verb.end):
        return Statement(Says.TALK, statement.clause)
    return replace(statement, says=Says.PASS, doubt="")


def _is_only_weighed(words: str, verb: Verb) -> bool:
    before, target = words[: verb.start], MARK.search(words, verb.end)
    if cues.INFINITIVE.search(before) and not cues.INTENDS.search(before):
        return True
    if cues.WOULD.search(before) and not verb.sense.generic:
        return True
    is_noun = words[verb.start : verb.end].split()[0].endswith("ing") or before.endswith("a ")
    return bool(is_noun and target and cues.APPRAISAL.match(words, target.end()))


def _unless_foreign(statement: Statement, verbs: list[Verb]) -> Statement:
    foreign = [verb for verb in verbs if verb.sense.foreign]
    if foreign and (not statement.abilities or any(verb.sense.modifier for verb in foreign)):
        is_order = statement.targets and not (statement.doubt or statement.clause.asks or statement.clause.conditional)
        return replace(statement, says=Says.FOREIGN if is_order else Says.TALK)
    if foreign and verbs[-1].sense.foreign and statement.targets:
        statement.doubt = "also names an action that its sender lacks"
    return statement


def _active(statement: Statement, verb: Verb, verbs: list[Verb], sender: Sender) -> Statement:
    """ "I shoot Ann", "Bob will kill Ann", or a verb whose target is elsewhere."""
    clause, words = statement.clause, statement.clause.words
    before = words[: verbs[0].start]
    subject = _subject(before)
    is_team = any(ability.team for ability in statement.abilities) or (verb.sense.generic and bool(sender.partners))
    if (verb.past and not cues.HAS_CHOSEN.search(words[: verb.end])) or subject == "other":
        return Statement(Says.TALK, clause)
    if subject == "name":
        doer = clause.named(MARK.findall(before)[-1])
        if _is_partner(doer, sender):
            statement.performer = doer
            if not is_team:
                return replace(statement, says=Says.FOREIGN, abilities=(), targets=clause.names)
        elif not (isinstance(doer.match, Found) and doer.match.slot == sender.slot):
            return Statement(Says.TALK, clause)
    for sent in cues.SENDS.finditer(words) if is_team else ():
        if _is_partner(clause.named(sent[1]), sender) and len(clause.names) > 1:
            statement.performer = clause.named(sent[1])
    _find_targets(statement, verb, sender)
    return statement


def _passive(statement: Statement, verb: Verb, sender: Sender) -> Statement:
    """ "Ann dies tonight", "Ann is my target", "I want Ann jailed"."""
    clause, words = statement.clause, statement.clause.words
    marks = list(MARK.finditer(words, 0, verb.start))
    if cues.PRONOUN.match(words[verb.end :]):
        return replace(statement, pronoun=True) if _subject(words[: verb.start]) != "other" else statement
    between = words[marks[-1].end() : verb.start]
    is_plain = cues.PASSIVE.fullmatch(between) and _only(words[: marks[0].start()], cues.FILLER)
    is_figure = len(clause.cast) == 1 and verb.sense.abilities and cues.PUT_UNDER.fullmatch(between)
    is_list = all(cues.AND.fullmatch(words[one.end() : other.start()]) for one, other in pairwise(marks))
    if not is_list or not (is_plain or is_figure):
        return Statement(Says.TALK, clause)
    is_state = re.fullmatch(r"s? ?(?:is )?", between) and words[verb.start : verb.end] == "dead"
    if is_state and not marks[0].start() and "tonight" not in words:
        return Statement(Says.TALK, clause)
    if not _only(words[verb.end :], cues.LINKS) and not verb.sense.abilities:
        return Statement(Says.TALK, clause)
    return replace(statement, targets=[clause.named(mark[0]) for mark in marks])


def _find_targets(statement: Statement, verb: Verb, sender: Sender) -> None:
    clause, words = statement.clause, statement.clause.words
    marks = [
        mark
        for mark in MARK.finditer(words, verb.end)
        if clause.named(mark[0]) is not statement.performer
        and not (cues.SET_ASIDE.search(words[verb.end : mark.start()]) and len(MARK.findall(words, verb.end)) > 1)
    ]
    gap = words[verb.end : marks[0].start()] if marks else words[verb.end :]
    if cues.SELF.search(gap) or (not marks and re.search(r"\bself\W?$", words[: verb.start])):
        statement.targets.append(Named("myself", Found(sender.slot, "the sender", sure=True), clause.bold))
    elif cues.PRONOUN.match(gap) and (
        not marks or (_wants_two(statement) and cues.AND.fullmatch(cues.PRONOUN.sub("", gap)))
    ):
        statement.pronoun = True
    elif cues.UNNAMED.search(gap) and not (cues.ANYBODY.search(gap) and cues.NEGATOR.search(words)):
        statement.doubt = "does not name its target"
    elif not marks:
        statement.targets += _loosely_named(statement, gap, sender)
    elif cues.PRONOUN.match(gap):
        statement.pronoun, marks = True, []
    elif len(_strange(gap, clause, verb.end)) > _STRANGE_LINKS * (len(clause.cast) == 1) or cues.NEGATED.search(gap):
        statement.doubt = "may not mean the player it names as the target"
    for number, mark in enumerate(marks):
        link = words[marks[number - 1].end() : mark.start()] if number else ""
        if not cues.AND.fullmatch(link) and not cues.HEDGE.search(link) and not _wants_more(statement):
            break
        statement.targets.append(clause.named(mark[0]))
    if marks and _wants_more(statement) and _AND_SELF.match(words, marks[-1].end()):
        statement.targets.append(Named("myself", Found(sender.slot, "the sender", sure=True), clause.bold))


def _wants_two(statement: Statement) -> bool:
    return any(ability.targets > 1 for ability in statement.abilities)


def _wants_more(statement: Statement) -> bool:
    return any(ability.targets > len(statement.targets) for ability in statement.abilities)


def _strange(gap: str, clause: Clause, offset: int) -> list[str]:
    return [
        word[0]
        for word in _WORD.finditer(gap)
        if word[0] not in cues.LINKS
        and not any(verb.start <= offset + word.start() < verb.end for verb in clause.verbs)
    ]


def _loosely_named(statement: Statement, gap: str, sender: Sender) -> list[Named]:
    """A nickname that prose would not give away, such as "king" for Kingfisher, is clear straight after a verb."""
    written = " ".join(_strange(gap, statement.clause, len(statement.clause.words) - len(gap)))
    if not written or len(written.split()) > 2 or all(ability.targets == 0 for ability in sender.abilities):
        return []
    match = sender.names.resolve(written, sender.living)
    return [] if isinstance(match, NotFound) else [Named(written, match, statement.clause.bold)]


def _meant(verbs: Collection[Verb]) -> tuple[Ability, ...]:
    """The abilities that the verbs point to. "Ninja kill" means the variant, and a proper verb beats a loose one."""
    named = [verb.sense for verb in verbs if verb.sense.abilities]
    variants = [ability for sense in named for ability in sense.abilities if ability.variant_of]
    proper = [sense for sense in named if not sense.loose] or named
    return tuple(dict.fromkeys(variants or (ability for sense in proper for ability in sense.abilities)))


def _subject(before: str) -> str:
    """Who is said to act: `own` for the sender, `name` for a player named, or `other`."""
    subjects = [subject.lastgroup for subject in cues.SUBJECT.finditer(before)]
    return (subjects[-1] or "own") if subjects else "own"


def _is_partner(named: Named, sender: Sender) -> bool:
    return isinstance(named.match, Found) and named.match.sure and named.match.slot in sender.partners


def _only(words: str, allowed: frozenset[str]) -> bool:
    return all(word in allowed or len(word) == 1 for word in _WORD.findall(words))
