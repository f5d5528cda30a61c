"""The lines of a turn post that are the player's own bookkeeping. They are claims, never orders."""

import re

_TOTALS = {
    "wood_production": "wood prod(?:uction)?",
    "army": "army(?: size)?|armies|troops",
    "defence": "(?:castle )?defen[cs]e|def|walls",
    "gold": "gold|treasury",
    "wood": "wood",
    "stone": "stone",
    "debt": "debt",
    "income": "income",
    "recruitment": "recruitment",
}
_TOTAL = re.compile(
    r"(?:^|[,;|/.]|  )[\s*•-]{0,4}(?:"
    + "|".join(f"(?P<{key}>{label})" for key, label in _TOTALS.items())
    + r") {0,9}[:=]? {0,9}(?=[+-]?\d)",
    re.IGNORECASE,
)
_PREFACE = re.compile(r"^\W{0,4}(?:sheet|stats|status|totals?|resources|now|after|current|end of turn)\W{1,4}", re.I)
_RECORD = re.compile(
    r"\W{0,4}(?:name|title|background|castle(?: name| location)?|location|(?:border )?colou?r|features|forts?"
    r"|art[ei]facts?|equipment|special units?|lands?|territory|county|holdings|squares|owned|known(?: squares)?"
    r"|scouted|explored|(?:\w+ )?production|boats|ships|bows|siege weapons|score|resources|(?:start|end) of turn"
    r"|income(?: this turn)?|army|armies(?= ?\(\d+\):$)|gold|wood|stone"
    r"|(?:remaining|unassigned)(?!.*[a-z]-?\d))"
    r" ?(?:\([^()]{0,60}\))? ?:",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)")
_RESULT = re.compile(r"(?:=|->|→) ?(-?\d{1,5})(?: ?/ ?(\d{1,5}))?")
_FIGURE = re.compile(r"([+-]?\d{1,5})(?: ?/ ?(\d{1,5}))?(?!\d| ?[-+] ?\d)")


def is_record(line: str) -> bool:
    line = _PREFACE.sub("", line)
    return bool(_TOTAL.match(line) or _RECORD.match(line))


def claims_in(line: str) -> dict[str, int]:
    """A total is the figure after its label, or the result if the sum is shown: "gold 3+2-4=1"."""
    line = _BRACKETS.sub("", _PREFACE.sub("", line))
    claims = {}
    labels = list(_TOTAL.finditer(line))
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        written = line[label.end() : following.start() if following else None]
        results = list(_RESULT.finditer(written))
        figure = results[-1] if results else _FIGURE.match(written)
        if figure and label.lastgroup:
            claims[label.lastgroup] = int(figure[1])
            if figure[2] and label.lastgroup in ("army", "defence"):
                claims[f"max_{label.lastgroup}"] = int(figure[2])
    return claims
