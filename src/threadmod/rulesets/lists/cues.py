"""The words that go round a list. They are matched in lower case, without apostrophes, and with each name one mark."""

import re

from threadmod.rulesets.daynight.orders.cues import FILLER, NAME

_GAP = r"[^\w\ue000-\uf8ff]"  # Punctuation or space. `\W` would swallow a name's mark.
_LIST = r"(?= ?(?:list|order|targets?|priorit\w+|picks?|:))"

HEADINGS = {
    "elimination": re.compile(
        r"\b(?:elim\w*|lynch\w*|vot(?:e|es|ing)|yeet\w*|suspects?|suspicions?|scum ?(?:list|reads)"
        rf"|(?:day|main|own|normal){_LIST})\b"
    ),
    "kill": re.compile(rf"\b(?:(?:night ?)?kill(?:s|ing)?|nks?|murders?|shoot|(?:hit|mafia|team|factional){_LIST})\b"),
    "protect": re.compile(rf"\b(?:protect\w*|prot|sav(?:e|es|ing)|heal(?:s|ing)?|doc(?:tor)?{_LIST})\b"),
    "inspect": re.compile(rf"\b(?:inspect\w*|investigat\w+|check(?:s|ing)?|cop{_LIST})\b"),
    "action": re.compile(rf"\b(?:actions?|(?:night|role|power|ability){_LIST})\b"),
    "backup": re.compile(r"\b(?:back[ -]?up|fall ?back|otherwise|failing that|in case|if not|if that fails)\b"),
    "sheep": re.compile(r"\b(?:sheep(?:s|ing)?|follow(?:ing)?|copy(?:ing)?|mirror(?:ing)?|same(?: list)? as)\b"),
}
LIST_WORD = re.compile(r"\b(?:lists?|order|ranking|priorit\w+)\b")
BOTH = re.compile(r"\b(?:and|both)\b|[&/+]")
SAME = re.compile(r"\b(?:same|ditto|too|as well|also)\b")

IF_SHEEPING_FAILS = re.compile(
    rf"\b(?:if|in case|should) (?:he|she|they|hes|shes|theyre|we|that|it|my sheep|{NAME})(?: is| are)? "
    r"(?:also )?(?:sheep\w*(?: me| us| each other)?(?: back| too)?|dies?|dead|loops?|fails|doesnt work)"
    r"(?: or (?:sheeps? me|dies?))?"
)
STOPS_SHEEPING = re.compile(
    rf"\b(?:(?:stop|cancel|no longer|no more|done|drop|forget)(?: my| the)? sheep(?:ing)?|unsheep)\b(?: {NAME})?"
)
SHEEP_TAIL = re.compile(r"\b(?:votes?|lists?|elim\w*|lead|all|game|with)\b")

_SCUMMIEST = r"(?:most (?:sus\w*|scummy)|scummiest)"
FORWARDS = re.compile(
    rf"\b(?:(?:most(?: sus\w*| scummy| wanted)?|scum\w*|mafia|top|highest|worst|first){_GAP}+(?:to{_GAP}+)?"
    r"(?:(?:least|lowest)(?: sus\w*| scummy| wanted)?|(?:most )?town\w*|bottom|last)"
    rf"|{_SCUMMIEST} (?:first|(?:at the |on )top)|(?:1|one) (?:is|being) (?:the )?{_SCUMMIEST})\b"
)
BACKWARDS = re.compile(
    r"<|\b(?:least|lowest|town(?:iest|y|ier|reads?)?|trust\w*|innocent|revers\w+|backwards?|bottom|ascending|upside"
    r"|last to|opposite|other way|invert\w*|best|worst|bad|favou?rite|most|(?:1|one) (?:is|being|means)"
    r"|(?:safe|nice|clean|clear|strong|weak|\w+i)est)\b"
)
DIRECTION = re.compile(r"^(?:from )?(?:\w+ ){1,2}to(?: \w+){1,2}$|\b(?:order|revers\w+|backwards?)\b")
REARRANGES = re.compile(
    r"\b(?:swap\w*|switch\w*|mov(?:e|ing)|above|below|higher|lower|top|bottom|first|last|tied?|equal|unless|if"
    r"|except|remove|ignore|scratch|instead|cancel|disregard)\b"
)
THE_REST = re.compile(
    r"\b(?:every(?:one|body) else|(?:the )?(?:rest|others))(?: (?:in any order|in whatever order|dont matter))?\b"
)
SIGN_OFF = re.compile(rf"\b(?:thanks|thank you|thx|ty|cheers|regards|yours)\b{_GAP}*({NAME}){_GAP}*$")
INTRODUCTION = re.compile(rf"{_GAP}*(?:(?:hi|hey|hello|this is|its|from){_GAP}+)*({NAME})(?: ?:| here\b|s(?= \w))")
BARE_ROLE = re.compile(r"^[-*=# ]{0,9}(doc|doctor|cop|mafia)[-*=# ]{0,9}$", re.MULTILINE)
SELF = re.compile(r"(?:and |then |finally )*(me|myself|self)(?: last)?")

NUMBER = re.compile(r"(?<!\w)(\d{1,3})(?:st|nd|rd|th)?(?!\w)")
PHASE = re.compile(r"\b(night|day|n|d) ?\d+\b")
TIE = re.compile(r"(?<![>\d-])=(?!>)|/|\bor\b")
WORD = re.compile(r"[^\W\d_]+")

GLUE = frozenset({"and", "then", "next", "followed", "by", "finally", "lastly", "st", "nd", "rd", "th"})
HEADING_WORDS = FILLER | frozenset(
    """an are below cop doc doctor follows following from goes goon heres highest lists list mafia most mine own please
    priorities priority rank ranked ranking revised send sending submission submit submitting suspicious team these top
    updated use using wish full entire official""".split()  # noqa: SIM905
)
"""Words that may lead up to the first name of a list with no colon or line break between."""
