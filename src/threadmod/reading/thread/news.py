"""What one post by a moderator announces: a count, deaths, replacements, a new phase, the end of the game."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from threadmod.reading.english import is_ordinary
from threadmod.reading.text import Style, Text
from threadmod.reading.thread.accounts import Accounts

_LONGEST_LINE = 600
_MOST_LINES = 300
_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBERS = {word: number for words in (_CARDINALS, _ORDINALS) for number, word in enumerate(words.split())}
_N = rf"(\d{{1,2}}|{_CARDINALS.replace(' ', '|')})(?![a-z\d])"
_DAY = rf"\b(?:day ?#?|d(?=\d)){_N}"
_NIGHT = rf"\b(?:night ?#?|n(?=\d)){_N}"
_BEGINS = (
    r"[ ,:]+(?:phase )?(?:has |is |shall |will )?(?:now |officially |finally )*"
    r"(?:beg[iua]ns?|start(?:s|ed)?|dawn(?:s|ed)|open(?:s|ed)?|commence[sd]?|fall(?:s|en)|arrived|underway|here)\b"
)
_IT_IS = r"\b(?:it is|it['’]?s|welcome to|start of|dawn of|beginning of|begin|start|we are in|now in|enter) (?:now )?"
_LATER = re.compile(r"\b(?:when|once|after|since|until|before|if|unless|as soon as)\b|(?:will|shall) (?!now)", re.I)
_NOT_YET = re.compile(r" (?:in|when|once|after|at|on|tomorrow|as soon|soon|shortly)\b", re.I)


def _opening(numbered: str, bare: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{numbered}|\b{bare}){_BEGINS}|{_IT_IS}(?:{numbered}|{bare}\b)|^\W*{numbered}\W*$", re.I)


_DAWN = _opening(_DAY, "day(?:time)?")
_DUSK = _opening(_NIGHT, "night(?:time)?")
_NIGHT_ENDS = re.compile(rf"(?:{_NIGHT}|\bnight) (?:has |is )?(?:now )?(?:over|ended|ends(?= and|\W*$))\b", re.I)
_QUIET_NIGHT = re.compile(
    r"\b(?:no ?(?:one|body) (?:has |was |is )?(?:died|dies|dead|(?:been )?killed)|no deaths?)", re.I
)
_NIGHT_TALK = re.compile(
    rf"\bnight (?:actions?|choices|deadline)\b|\b(?:send|submit|get)\b.{{0,30}}\bactions\b|\bactions are due\b|"
    rf"(?:{_NIGHT}|\bnight) (?:will )?(?:ends?|lasts?)\b|\bdeadline for {_NIGHT}",
    re.I,
)

COUNT_HEADING = re.compile(
    r"vot(?:e|ing)s? ?-?(?:count|tally|total)|\bvc\b|\bfinal count\b|\bnot? ?-?voting\b|^current votes", re.I | re.M
)
NOT_VOTING = re.compile(r"[\W\d]*(?:not? ?-?vot(?:ing|e|ers)|non-?voters|unvoted|idle|abstain\w*)\b", re.I)
LIVING_HEADING = re.compile(r"(?:(?:the|alive|living|players?|list) ?){1,3}(?:\(\d+\))?(?::|$)", re.I)
_COUNT_OF_DAY = re.compile(
    rf"(?:count|vc)\W{{0,4}}d?(\d)[.-]\d|{_DAY}.{{0,20}}(?:count|vc)\b|(?:count|vc)\b.{{0,16}}{_DAY}", re.I
)
_ALIVE = re.compile(
    rf"\b{_N}\)? (?:players? |people |of you )?(?:still |left |are )?(?:alive|living|remaining players)"
    rf"|\bwith {_N} (?:players?|people|voters|votes (?:in|available)|left|remaining)\b|\balive: ?{_N}",
    re.I,
)
_THRESHOLD = re.compile(r"\bto (?:lynch|eliminate|hammer|execute)\b|\b[le]-\d|\bday (?:\w+ )?(?:will )?end", re.I)
_TALLIED = re.compile(r"[(\[]\d\d?(?: votes?)?[)\]]|[:–-] ?\d\d?\b|\b\d\d? votes?\b")

_VOTED_OUT = re.compile(r"\b(?:lynched|elim(?:inat|m)ed|executed|exiled|yeeted|hanged|hung|voted out)\b", re.I)
_DIES = re.compile(
    rf"{_VOTED_OUT.pattern}|\b(?:(?:mod|night|day)?-?killed|shot(?<!-shot)|died|dies|dead|murdered|slain|stabbed|"
    r"removed from the game)\b",
    re.I,
)
_SPARED = re.compile(
    r"\bno ?(?:one|body) (?:has been|was|is) (?:lynched|eliminated)|"
    r"\b(?:end(?:s|ed) (?:in|with)|there (?:is|was)|voted for) (?:a )?no[ -](?:lynch|elimination)",
    re.I,
)
_FLIP = re.compile(r"^\s*[,(–—-]\s*(?:an? |the )?([^,.!()]{2,40})|\b(?:was|were) (?:an?|the) ([^,.!()]{2,40})", re.I)
_ROLE = re.compile(
    r"\b(?:vanilla|town(?:ie|sperson)?|mafia|mafioso|goon|villager|werewolf|scum|serial killer|cop|doctor|vt|"
    r"godfather|roleblocker|jailkeeper|tracker|vigilante|mason|survivor|cult\w*|third.party)\b",
    re.I,
)
_WAS = re.compile(r"\W*(?:\w+ )?(?:was|were|is)\b|\s*[,:(–—-]|\W*(?:the|an?)\b", re.I)
_SUPPOSED = re.compile(r"\b(?:will|would|could|should|may|might|if|unless|not|never|to be)\b|n['’]t\b|\?", re.I)
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.!?])\s+")
_WON = re.compile(
    r"\b(?:town|mafia|scum|village|\w*wolves|killer|sk|cult)(?:ies|s| team)? (?:has |have )?(?:wins?|won|victory|"
    r"(?:is |are )?victorious)\b(?! (?:when|if|con|once|by|with))|\bgame(?: is|['’]s)?(?: now)? over\b|\bendgamed\b|"
    r"\bgame (?:has )?end(?:s|ed) (?:in|with)\b|"
    r"\bsurviv\w+\W+(?:and|to) w[io]n|\bcongrat\w+\W+(?:to )?(?:the )?(?:town|mafia|scum)",
    re.I,
)
_REPLACES = re.compile(
    r"\b(?:(?P<passive>(?:(?:has been|is being|was|is|will be|being|has|gets) )?(?:now )?(?:force.?)?"
    r"(?:replaced|subbed|filled|taken over)(?: out)? (?:by|with))"
    r"|(?:(?:has|is|will be|will|who|who is|who will be|for|shall) )?(?:\w+ly |now )?"
    r"(?:repla?c(?:es|ed|ing|e)(?: in(?:to)?)?(?: for)?|(?:sub(?:s|bed|bing)?|steps?|stepping|is|comes?) in for|"
    r"tak(?:es?|ing|en) over(?: for| from)?|(?:the|as a|our) replacement for))\b(?! out\b)",
    re.I,
)
_CLAUSE_END = re.compile(
    r"[!?;:()]|\.(?: |$)| [-–—] |\b(?:effective|as of|starting|immediately|in post)\b|['’]s\b", re.I
)
_HEADS = re.compile(r"[(\[][^()\[\]\n]{0,80}\bhydra\b[^()\[\]\n]{0,80}[)\]]|\bhydra(?: of|:) [^.\n]{0,80}", re.I)
_GREETING = re.compile(r"^.*\b(?:welcome(?: to)?|thanks?(?: you)?(?: to)?|(?:hello|hi) to),? ", re.I)
_ALSO = re.compile(r",? and |, | & ")


class Replacement(NamedTuple):
    new: str
    old: str


class News(Struct, frozen=True, kw_only=True):
    roll: frozenset[str] = frozenset()  # Everyone that a vote count names.
    whole_roll: bool = False  # The count lists those who are not voting too.
    alive: int | None = None  # As in "With 9 alive".
    flips: dict[str, bool] = {}  # Who is said to have died, and whether that is plain: a death and a role.
    voted_out: frozenset[str] = frozenset()  # Those of them who were eliminated.
    spared: bool = False  # The day ends with no elimination.
    dawn: bool = False
    nightfall: bool = False  # It says that the night begins.
    dusk: bool = False  # It says that, or speaks as if it had.
    day: int | None = None  # The day that it opens or counts.
    night: int | None = None
    won: bool = False
    leaving: frozenset[str] = frozenset()  # Those named in talk of replacing.

    @property
    def living(self) -> int | None:
        return self.alive or (len(self.roll) if self.whole_roll else None)


def lines_of(text: Text) -> list[str]:
    """A moderator's own lines. Some put their counts in a code block, or in a quote that is nobody's."""
    unsaid = Style.STRUCK | Style.QUOTE if text.quoted else Style.STRUCK
    lines = (line.strip() for line in without_heads(text.without(unsaid).plain).split("\n"))
    return [line if len(line) <= _LONGEST_LINE else line[-_LONGEST_LINE:] for line in lines if line][:_MOST_LINES]


def without_heads(words: str) -> str:
    """A hydra is one account that several members share. Their own accounts are not playing."""
    return _HEADS.sub("", words) if "ydra" in words else words


def read_news(lines: Sequence[str], accounts: Accounts) -> News:
    whole = "\n".join(lines)
    counted = _count_lines(lines, whole, accounts)
    roll = frozenset(named.account for line in counted for named in accounts.named_in(line))
    sentences = [part for line in lines if line not in counted for part in _SENTENCE_END.split(line)]
    in_count = not all(map(LIVING_HEADING.match, counted))
    dawn, dusk = _opened(_DAWN, sentences, in_count), _opened(_DUSK, sentences, in_count)
    day = _number(dawn) or _number(_COUNT_OF_DAY.search(whole))
    flips = dict(_flips(sentences, accounts))
    morning = any(_says(pattern, sentences) for pattern in (_NIGHT_ENDS, _QUIET_NIGHT))
    return News(
        roll=roll,
        whole_roll=bool(roll) and any(NOT_VOTING.match(line) for line in lines),
        alive=_number(_ALIVE.search(whole)),
        flips=flips,
        voted_out=frozenset(
            named.account for each in sentences if _VOTED_OUT.search(each) for named in accounts.named_in(each)
        ).intersection(flips),
        spared=_says(_SPARED, sentences),
        nightfall=bool(dusk),
        dawn=bool(dawn) or morning,
        dusk=bool(dusk) or (not dawn and not morning and _NIGHT_TALK.search(whole) is not None),
        day=day,
        night=_number(dusk),
        won=_says(_WON, sentences),
        leaving=frozenset(n.account for each in sentences if "replac" in each.lower() for n in accounts.named_in(each)),
    )


def _number(match: re.Match[str] | None) -> int | None:
    written = match[match.lastindex].lower() if match and match.lastindex else ""
    return int(written) if written.isdecimal() else _NUMBERS.get(written)


def _says(pattern: re.Pattern[str], sentences: list[str]) -> bool:
    return any((match := pattern.search(each)) and not _LATER.search(each, 0, match.end()) for each in sentences)


def _opened(pattern: re.Pattern[str], sentences: list[str], in_count: bool) -> re.Match[str] | None:
    """Where it says that a phase begins now. "Day 2" on a line of its own does, unless it heads a count."""
    found = [
        match
        for sentence in sentences
        for match in pattern.finditer(sentence)
        if not _LATER.search(sentence, 0, match.end())
        and not _NOT_YET.match(sentence, match.end())
        and not (in_count and match.lastindex == pattern.groups)
    ]
    return max(found, key=lambda match: bool(match.lastindex), default=None)


def _count_lines(lines: Sequence[str], whole: str, accounts: Accounts) -> set[str]:
    """The lines of a vote count, in any layout: those that hold names and little else."""
    if not (COUNT_HEADING.search(whole) or _THRESHOLD.search(whole) or len(_TALLIED.findall(whole)) > 2):
        return set()
    listing = {line for line in lines if _is_listing(line, accounts)}
    named = {each.account for line in listing for each in accounts.named_in(line)}
    return listing if len(named) > 2 else set()


def _is_listing(line: str, accounts: Accounts) -> bool:
    if NOT_VOTING.match(line):
        return True
    if len(line.split()) > 12 + 4 * sum(map(line.count, ",;[")) or not (named := accounts.named_in(line)):
        return False
    rest = " ".join(_outside(line, ((each.start, each.end) for each in named)))
    if _ROLE.search(rest) or re.search(r"repla|prod|v/?la", rest, re.I):
        return False
    return len(re.findall(r"\b(?!votes?\b)[^\W\d]{2,}", rest)) <= len(named) and (
        len(named) > 1 or not _DIES.search(rest)
    )


def _flips(sentences: list[str], accounts: Accounts) -> Iterator[tuple[str, bool]]:
    plain: dict[str, bool] = {}
    for number, sentence in enumerate(sentences):
        following = " ".join(sentences[number + 1 : number + 3])
        if (
            len(sentence) < 30
            and _DIES.search(sentences[number - 1][-40:] if number else "")
            and _ROLE.search(following)
        ):
            for each in accounts.named_in(sentence):  # "Last night there died... / Ann / Cop".
                plain.setdefault(each.account, False)
        if not (_DIES.search(sentence) or _ROLE.search(sentence)) or _SUPPOSED.search(sentence):
            continue
        named = accounts.named_in(sentence)
        if not named:
            continue
        rest = sentence
        for each in named:
            rest = rest[: each.start] + " " * (each.end - each.start) + rest[each.end :]
        dies = _DIES.search(rest)
        role = _ROLE.search(rest, named[0].end) if dies or _WAS.match(sentence, named[0].end) else None
        if dies or (role and role.start() - named[0].end < 40 and not _is_wagon(sentence)):
            shown = dies and (role or _ROLE.search(following))
            for each in named:
                plain[each.account] = plain.get(each.account, False) or bool(shown)
    yield from plain.items()


def _is_wagon(line: str) -> bool:
    """A player's name may hold a role, and a misspelt one is not known for a name."""
    return NOT_VOTING.match(line) is not None or _TALLIED.search(re.sub(r"\d[ -]?shot", "", line.lower())) is not None


def flip_of(account: str, lines: Sequence[str], accounts: Accounts) -> str:
    """The role in "Ann, Town Cop, was killed" or "Ann is dead. She was the Cop", if it is as plain as that."""
    for number, line in enumerate(lines):
        for named in accounts.named_in(line) if _DIES.search(line) or _ROLE.search(line) else ():
            rest = " ".join([line[named.end :], *lines[number + 1 : number + 2]])
            flip = _FLIP.search(rest) if named.account == account else None
            is_theirs = flip and all(other.account == account for other in accounts.named_in(rest[: flip.end()]))
            if flip and is_theirs and _ROLE.search(role := flip[1] or flip[2]) and not _DIES.search(role):
                return role.strip(" -–—")
    return ""


def read_replacements(lines: Sequence[str], accounts: Accounts, *, strangers: bool = False) -> list[Replacement]:
    """Each "A replaces B". A name that is no known account is kept as written: some players never post.

    With `strangers`, newcomers are not expected among `accounts`, so one is never taken for a player with a like name.
    """
    found = []
    for line in lines:
        verbs = list(_REPLACES.finditer(line))
        pieces = _outside(line, (verb.span() for verb in verbs))
        for verb, before, after in zip(verbs, pieces, pieces[1:], strict=False):
            left = _beside(before, accounts, last=True, loosely=not strangers or bool(verb["passive"]))
            right = _beside(after, accounts, last=False, loosely=not strangers or not verb["passive"])
            size = min(len(left), len(right))
            pairs = zip(left[len(left) - size :], right[:size], strict=True)
            found += [Replacement(*(pair[::-1] if verb["passive"] else pair)) for pair in pairs if pair[0] != pair[1]]
    return found


def _beside(words: str, accounts: Accounts, *, last: bool, loosely: bool) -> list[str]:
    """The names next to the verb: the `last` ones in the words before it, or the first ones after it."""
    clauses = [clause for clause in _CLAUSE_END.split(words) if clause.strip(" ,")] or [""]
    clause = clauses[-1 if last else 0].strip(" ,")
    if named := [each for each in accounts.named_in(clause) if loosely or each.in_full]:
        return [each.account for each in named]
    written = (
        _ALSO.split(_GREETING.sub("", clause) if last else clause)[-1 if last else 0].strip(" .*@").removeprefix("And ")
    )
    parts = written.split()
    is_name = 0 < len(parts) <= 3 and not all(is_ordinary(part) or "replac" in part.lower() for part in parts)
    return [written] if is_name and not _SUPPOSED.search(written) else []


def _outside(line: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """What stands before, between and after the spans."""
    edges = [0, *(edge for span in spans for edge in span), len(line)]
    return [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
