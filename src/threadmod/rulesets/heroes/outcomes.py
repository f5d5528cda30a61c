"""An outcome as the moderator types it: a story, with a line for each change to the books."""

import re
from difflib import get_close_matches

from msgspec import Struct

from threadmod.errors import Problem, about
from threadmod.rulesets.heroes.changes import CHANGES, Setting, make_change
from threadmod.rulesets.heroes.city import name_key

FORMAT = "\n".join(
    ["Write the story (BBCode is kept), and any of these on lines of their own:"]
    + [f"  {verb}: {change.rest}" for verb, change in CHANGES.declared.items()]
)

_VERBS = {name_key(verb): verb for verb in CHANGES.declared} | {
    **dict.fromkeys(("died", "dead", "death", "deaths", "killed"), "dies"),
    **dict.fromkeys(("left", "quits", "departs", "departure", "departures"), "leaves"),
    **dict.fromkeys(("powers", "newpower", "newpowers"), "power"),
    **dict.fromkeys(("traits", "newtrait"), "trait"),
    "rep": "reputation",
    "basesize": "base",
    "newhero": "hero",
    "newvillain": "villain",
}
_FIGURE = re.compile(r"\b(fame|infamy|rep(?:utation)?|income)\b", re.IGNORECASE)
_SIGNED = re.compile(r"(?<!\w)[+=−–-] ?\d")
_BULLET = re.compile(r"^[*•-] ")
_FATE = re.compile(r"(.{1,80}?):? (dies|died|leaves|retires|returns)(?:[:,] ?(.*)|\.?)", re.IGNORECASE)


class Outcome(Struct):
    story: str = ""
    changes: list[str] = []


def apply_outcome(setting: Setting, text: str) -> Outcome:
    story, changes = [], []
    for number, line in enumerate(text.splitlines(), 1):
        with about(f"Line {number} ({line.strip()[:60]})"):
            if change := _change_in(_BULLET.sub("", line.strip()), setting):
                changes.append(make_change(setting, *change))
            else:
                story.append(re.sub(r"(?i)^story: *", "", line.rstrip()))
    return Outcome("\n".join(story).strip(), changes)


def _change_in(line: str, setting: Setting) -> tuple[str, str] | None:
    """A line that looks like a change is made or refused. It never passes for story."""
    label, colon, rest = line.partition(":")
    if colon and len(label) < 20 and not setting.city.is_taken(label):
        if name_key(label) in _VERBS:
            is_empty = name_key(rest) in ("", "-", "none", "nobody")
            return None if is_empty else (_VERBS[name_key(label)], rest)
        if close := get_close_matches(name_key(label), _VERBS, n=1, cutoff=0.75):
            raise Problem(f"Did you mean `{_VERBS[close[0]]}:`? If it is story, reword it.")
    if _SIGNED.search(line) and (figure := _FIGURE.search(line)):
        return _VERBS[figure[1].lower()], _FIGURE.sub(" ", line, count=1)
    if (fate := _FATE.fullmatch(line)) and setting.city.is_taken(fate[1]):
        return _VERBS[fate[2].lower()], f"{fate[1]}, {fate[3] or ''}"
    return None
