"""Finding the votes, unvotes and near-votes in a post. Whom a vote names is left to `targets`."""

import enum
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from threadmod.reading.runs import Mark, Run, runs_of
from threadmod.reading.text import Text

MOST_CALLS = 30
"""A post with more votes than this is read by its last ones. Those in quotes and the like are limited apart."""
NOT_TAGGED = "it is not in vote tags"
_LONGEST_VOTE_LINE = 300


class VoteRules(Struct, frozen=True, kw_only=True):
    convention: Literal["red", "bold"]
    tags_only: bool = False
    own_line: bool = False
    bold_and_red: bool = False
    spoilers_count: bool = False


class Form(enum.Enum):
    """How plainly the words announce a vote, which decides what to do if they name nobody."""

    FORMAL = enum.auto()  # A vote tag, or "Vote: X".
    INFORMAL = enum.auto()  # "vote X", opening a clause.
    NAME = enum.auto()  # Red words, or those after a plain "unvote": a vote or unvote only if they are a name.


class Call(Struct, frozen=True, kw_only=True, gc=False):
    """Words that look like a vote or an unvote."""

    words: str
    written: str = ""  # The part that should name the target.
    unvote: bool = False
    form: Form = Form.FORMAL
    void: str = ""  # Why it does not count, if it does not.
    arguable: bool = False  # It is void for its formatting alone, so a moderator might let it stand.
    guess: str = ""  # Why it may not have been meant as a vote, though it is counted.
    follows_unvote: bool = False  # A bare name just after "unvote", which may be the old target or the new.
    runs_on: bool = False  # A sentence on a later line of the same red, as when a colour tag is left unclosed.
    alone: bool = False  # Red words with a line to themselves, which are seldom there for emphasis.
    second: bool = False  # "Second vote: Ann".


class _Keyword(NamedTuple):
    start: int
    end: int
    unvote: bool
    colon: bool


_VOTE = r"(?:vote|ovte|voet|vtoe|vot\we|v\wote|vo\wte|vot(?=:))"
_KEYWORD = re.compile(  # A bold "Unvote" and a bold "Vote" with no space between them run together.
    r"(?=[unrvo])(?:(?<![a-z])|(?<=unvote))"
    rf"(?:(?:(u[nm]-? ?|nu)|re-?)?{_VOTE}(?!(?!vote)[a-z'’])( ?[:;=])?|unvoting\b|^voting(?=:| \w+\W*$))",
    re.I | re.M,
)
_SECOND = re.compile(r"\b(?:second(?:ary)?|2nd|other|extra)(?: vote)?\W*$", re.I)
_TAG_LABEL = re.compile(r"(UN)?VOTE:")
_CONDITION = re.compile(r"(?:^|[.!?] )(?:if|unless|once|when)\b[^.!?]*$", re.I)
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,.;:!?/&()*#>…—–-]|\b(?:and|so|then|now|ok|okay|confirm|ebwop|i|i'll|i will)|u[nm]vote)[\W_]*$", re.I
)
_OTHER_KIND = re.compile(  # What makes the next word something other than a vote to eliminate, here and now.
    r"\b(?:pre|fake|not|don'?t|never|intent|would|if|spirit(?:ual)?|mental|pseudo|vig)[ -]*$"
    r"|(?<!going )(?<!have )(?<!time )\bto $"
    r"|\b(?!self|counter|unvote)[a-z]+-$",
    re.I,
)
_ADDRESSED = re.compile(
    r"\b(?:why|please|pl[sz]|you|u|we|let'?s|should|must|can|could|every\w+|all|people|guys|just|go|my|your|his|her|"
    r"their|the|a|this|that|no|he|she|they)\b|['’]s\b",
    re.I,
)
_TELLS_OTHERS = re.compile(r"\W*(?:me|him|her|them|please|pl[sz]|now)\b", re.I)
_SUSPICION = re.compile(r"\b(?:[fh]os|igmeoy|finger of suspicion)\b", re.I)
_BROKEN_TAG = re.compile(
    r"[\[{][/\\]?(?P<opener>(?:un)?vot\w|u?v)[\]\[}=]\s*(?P<inside>[^\[\]{}\n]{0,60})"
    r"|\[[/\\]?b[\]\[}]\s*(?P<bolded>(?:un)?vote[^\[\]\n]{0,60})"
    r"|^\W{0,3}(?P<before>(?:un)?vote[^\[\]\n]{0,60})\[[/\\](?:b|v|vote|color)\b",
    re.I | re.M,
)
_PLAIN_VOTE = re.compile(r"^[^\w\n\"“>]{0,4}(?:unvote[^\w\n]{1,3})?(vote ?: *([^\n]{1,40}))$", re.I | re.M)
_PLAIN_UNVOTE = re.compile(
    r"(?:^|(?<=[.!?] )) ?(?:(?:ok|okay|so|well|fine|anyway|also|right|alright),? )?(unvote)"
    r"(?: *(?:$|[.,!;])| (?:for now|and|while)\b|:? ([^\n.,!;?]{1,30})(?:$|[.,;]))",
    re.I | re.M,
)
_NEGATION = re.compile(r"(?:(?<!why )\bnot|n['’]t|\bnever) $", re.I)
_ALSO_PROSE = frozenset({"nobody", "no one", "sleep", "skip", "pass"})
_LEADS_TO_VOTE = re.compile(r"\b(?:vote|voting)(?: (?:goes|is|for|on|to))*[ :]*$", re.I)
_WAGON = re.compile(  # "Ann (2): Bob, Cy", "Ann: 2 (Bob, Cy)" or "Ann - 2 - Bob, Cy".
    r"[^,:(\[]{1,40}(?:(?:: ?)?[(\[]\d\d?(?: votes?)?[)\]] ?[:–-]|[:–-] ?\d\d?(?: votes?)?(?: ?[:(\[]| [–-]))"
)
_PETITION_FIRST = re.compile(r"(?:oppose )?(?:extend|extension|shorten)(?:[,.;!]| and) +(?=\S+(?: \S+){,2}$)", re.I)
_REPORTS = re.compile(r"\b(?:said|says|saying|wrote|posted|typed|with|his|her|their|your)[ ,:]+[\"“]$", re.I)
_ENDS_IN_UNVOTE = re.compile(r"\bunvot(?:e|ing)[ :]*$", re.I)


def read_calls(text: Text, rules: VoteRules) -> list[Call]:
    """Every vote, unvote and near-vote, in the order written."""
    runs = runs_of(text, red=rules.convention == "red" or rules.bold_and_red, spoilers=rules.spoilers_count)
    room = {True: MOST_CALLS, False: MOST_CALLS}
    calls: list[Call] = []
    for run in reversed(runs):
        aside = bool(run.aside)
        if room[aside] and (run.mark is not Mark.PLAIN or (not aside and _may_hold_one(run.text))):
            found = list(_calls_in(run, rules))[-room[aside] :]
            room[aside] -= len(found)
            calls[:0] = [_judged(call, run, rules) for call in found]
    return calls


def _may_hold_one(plain: str) -> bool:
    return "[" in plain or "{" in plain or _says_vote(plain.lower())


def _says_vote(lowered: str) -> bool:
    return "vote" in lowered and ("vote:" in lowered or "vote :" in lowered or "unvote" in lowered)


def _judged(call: Call, run: Run, rules: VoteRules) -> Call:
    if run.aside:
        call = replace(call, void=run.aside, arguable=run.aside_is_arguable and not call.void)
    elif not call.void and run.after.startswith(('"', "”")) and _REPORTS.search(run.before[-20:]):
        call = replace(call, void="it reports someone's words", arguable=True)
    elif not call.void and (fault := _house_rule_broken(call, run, rules)):
        call = replace(call, void=fault)
    if rules.tags_only or rules.bold_and_red:  # The game has said what it thinks of other formatting.
        return replace(call, arguable=False)
    return call


def _calls_in(run: Run, rules: VoteRules) -> Iterator[Call]:
    if run.mark is Mark.TAG:
        yield from _tagged(run)
    elif run.mark is Mark.PLAIN:
        yield from _unmarked(run, rules)
    elif rules.convention == "bold" or run.mark is Mark.RED:
        yield from _marked(run, names_vote=rules.convention == "red")
    else:
        yield from _wrong_colour(run)


def _house_rule_broken(call: Call, run: Run, rules: VoteRules) -> str:
    if rules.tags_only and run.mark is not Mark.TAG:
        return NOT_TAGGED
    if rules.bold_and_red and not call.unvote and not (run.mark is Mark.RED and run.bold):
        return "it is not both bold and red"
    if rules.own_line and not _stands_alone(call, run):
        return "it is not on a line of its own"
    return ""


def _stands_alone(call: Call, run: Run) -> bool:
    lines = f"{run.before}{run.text}{run.after}".split("\n")
    line = next((line for line in lines if call.words in line), "")
    return len(line) <= _LONGEST_VOTE_LINE and not _has_words(_KEYWORD.sub("", line.replace(call.words, "")))


def _tagged(run: Run) -> Iterator[Call]:
    """A tag left unclosed swallows the rest of the post, so only the line after each label is read."""
    labels = list(_TAG_LABEL.finditer(run.text))
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        inside = run.text[label.end() : following.start() if following else None].strip()
        written = inside.partition("\n")[0].strip()
        if (keyword := _KEYWORD.match(inside)) and keyword[1]:  # Both "unvote" and "vote X" typed into one tag.
            yield from _marked(Run("\n".join(inside.split("\n")[:2]), Mark.BOLD), names_vote=False)
        elif written or label[1]:
            second = bool(_SECOND.search(run.before))
            yield Call(words=f"{label[0]} {written}".strip(), written=written, unvote=bool(label[1]), second=second)
        elif len(labels) == 1 and (written := run.after.strip()):
            yield Call(words=f"{label[0]} {written}", written=written, form=Form.INFORMAL, guess="the tag is empty")
        elif len(labels) == 1:
            yield Call(words=label[0])


def _marked(run: Run, names_vote: bool) -> Iterator[Call]:
    if not names_vote and not _KEYWORD.search(run.text):
        return
    lines = run.text.strip().split("\n")
    if ":" not in lines[0] and _NEGATION.search(run.before[-12:]):
        return
    if lines[0].lower() in _ALSO_PROSE and re.match(r" (?!for\b|then\b|it is\b)[a-z]", run.after):
        return
    for number, line in enumerate(lines):
        following = lines[number + 1] if number + 1 < len(lines) else run.after
        keywords = [_Keyword(m.start(), m.end(), m[0][0] in "uUnN", bool(m[2])) for m in _KEYWORD.finditer(line)]
        calls = list(_by_keyword(line, keywords[-MOST_CALLS:], following, names_vote))
        if calls:
            second = _SECOND.search(f"{run.before if number == 0 else ''}{line[: keywords[-1].start]}"[-30:])
            yield from (*calls[:-1], replace(calls[-1], second=True)) if second else calls
        elif names_vote:
            yield from _red_line(line.strip(), run, is_first=number == 0, is_last=number == len(lines) - 1)
        elif number == 1 and lines[0].strip(" .,:").lower() == "unvote" and len(line.split()) <= 3:
            for call in _bare_name(line.strip(), "unvote"):
                yield replace(call, guess='the word "vote" is missing')


def _red_line(line: str, run: Run, *, is_first: bool, is_last: bool) -> Iterator[Call]:
    for call in _bare_name(line, run.before if is_first else ""):
        if _WAGON.match(line + run.after if is_last else line):
            yield replace(call, void="it is a line of a vote count")
        else:
            before, after = run.before if is_first else "", run.after if is_last else ""
            runs_on = not is_first and call.form is Form.NAME and len(line.split()) > 3
            yield replace(
                call, runs_on=runs_on, alone=not _has_words(before + after), second=bool(_SECOND.search(before))
            )


def _by_keyword(line: str, keywords: list[_Keyword], following: str, names_vote: bool) -> Iterator[Call]:
    for keyword, upcoming in zip(keywords, [*keywords[1:], None], strict=False):
        lead = line[max(keyword.start - 30, 0) : keyword.start]
        rest = line[keyword.end : upcoming.start if upcoming else None]
        plainly = keyword.colon or _OPENS_CLAUSE.search(lead) is not None
        if _OTHER_KIND.search(lead) or lead.endswith(('"', "“")) or not (plainly or _is_terse(lead, rest)):
            continue
        words = (line[keyword.start : keyword.end] + rest).strip(" ,;")
        if keyword.unvote:
            yield from _unvote(words, rest, names_vote and not upcoming)
            continue
        if not upcoming and not _has_words(rest) and (keyword.colon or len(keywords) > 1 or not _has_words(lead)):
            rest = following
            words = f"{words} {following.strip()}".strip()
        if written := _SUSPICION.split(rest)[0].strip(" :"):
            form = Form.FORMAL if keyword.colon else Form.INFORMAL
            call = Call(words=words, written=written, form=form, guess="" if plainly else "it follows other words")
            if not keyword.colon and _CONDITION.search(line[: keyword.start][-_LONGEST_VOTE_LINE:]):
                call = replace(call, void="it hangs on a condition", arguable=True)
            yield call


def _is_terse(lead: str, rest: str) -> bool:
    """Like "Hammer vote Ann" or "Sorry but vote Ann", and unlike "Why vote Ann?" or "Everyone vote Ann"."""
    return len(lead.split()) <= 3 and len(rest.split()) <= 2 and "?" not in rest and not _ADDRESSED.search(lead)


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _unvote(words: str, rest: str, names_vote: bool) -> Iterator[Call]:
    if _TELLS_OTHERS.match(rest) and rest.startswith(" "):
        return
    old, *new = re.split(r"[,.;!]|^ and ", rest, maxsplit=1)
    yield Call(words=words, written=old.strip(), unvote=True)
    if names_vote and new:
        yield from (replace(call, follows_unvote=not old.strip()) for call in _bare_name(new[0].strip(), ""))


def _bare_name(words: str, before: str) -> Iterator[Call]:
    if not _has_words(words) or _SUSPICION.match(words) or _SUSPICION.search(before[-6:]):
        return
    written = words[petition.end() :] if (petition := _PETITION_FIRST.match(words)) else words
    if not (lead := _LEADS_TO_VOTE.search(before)):
        yield Call(words=words, written=written, form=Form.NAME, follows_unvote=bool(_ENDS_IN_UNVOTE.search(before)))
    elif _NEGATION.search(before[: lead.start()]):
        yield Call(words=words, written=written, void="the sentence says it is no vote", arguable=True)
    else:
        yield Call(words=words, written=written)


def _wrong_colour(run: Run) -> Iterator[Call]:
    """Where votes are red, an unvote counts in any formatting, and a name in another colour is suspicion."""
    for call in _marked(run, names_vote=run.mark is Mark.COLOURED):
        yield call if call.unvote else replace(call, void="it is not in red", arguable=call.form is not Form.NAME)


def _unmarked(run: Run, rules: VoteRules) -> Iterator[Call]:
    red = rules.convention == "red"
    found = []
    if "[" in run.text or "{" in run.text:
        found = [(match.start(), call) for match in _BROKEN_TAG.finditer(run.text) for call in _broken_tag(match, red)]
    if not found and _says_vote(run.text.lower()):
        fault = "it is not in red" if red else "it is not in bold or vote tags"
        for match in _PLAIN_UNVOTE.finditer(run.text):
            if run.starts_sentence(match.start()):
                unvote = Call(words=match[1], unvote=True, void="" if red else fault)
                found.append((match.start(), replace(unvote, written=match[2], form=Form.NAME) if match[2] else unvote))
        for match in _PLAIN_VOTE.finditer(run.text):
            found.append((match.start(1), Call(words=match[1], written=match[2], void=fault, arguable=True)))
    yield from (call for _, call in sorted(found, key=lambda pair: pair[0]))


def _broken_tag(match: re.Match[str], red: bool) -> Iterator[Call]:
    if match["opener"]:
        unvote, written = match["opener"][0] in "uU", match["inside"].strip()
        closes = match[0][1] in "/\\" and "[" not in match.string[match.end() : match.end() + 1]
        calls = [] if closes or not (written or unvote) else [Call(words=match[0], written=written, unvote=unvote)]
    else:
        line = match["bolded"] or match["before"]
        calls = list(_marked(Run(line, Mark.BOLD), names_vote=False))
    for call in calls:
        if red and not call.unvote:
            yield replace(call, void="it is not in red", arguable=True)
        else:
            yield replace(call, form=Form.INFORMAL, guess="its tags are broken")
