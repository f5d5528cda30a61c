"""Sign-up character sheets: the game's form, filled in as people do. Each fact but the name needs its label."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from threadmod.orders.tokens import words_of
from threadmod.reading.text import NOT_SAID, Style, Text
from threadmod.rulesets.hedge.orders import Sheet
from threadmod.rulesets.hedge.reading.parts import parts_in
from threadmod.rulesets.hedge.squares import Square, parse_square
from threadmod.rulesets.hedge.tables import Tables, load_tables

MAX_LINES = 300
MAX_LINE = 600
MAX_NAME = 60
MAX_PROSE = 3000

_LABELS = {
    "name": r"(?:(?:character|lord)(?:'?s)? )?name|character",
    "title": "title",
    "background": "back ?ground|bg|class",
    "castle": "(?:castle )?(?:location|square|position|loc)",
    "castle_name": "castle(?: name)?",
    "colour": "(?:border |county )?colou?rs?|borders?",
    "features": "(?:castle |starting )?features?",
    "equipment": "equipment",
    "other": r"army|defen[cs]e|(?:wood |stone )?production|wood|stone|recruitment|gold|income|debt|forts?|art[ei]facts?"
    r"|special units?|bio|notes?",
}
_LABEL = re.compile(
    r"(?:^[\W\d]{0,5}|[,;|.] ?)(?:"
    + "|".join(f"(?P<{key}>{label})" for key, label in _LABELS.items())
    + r")(?: ?\([^()]{0,80}\) ?[:=]?| ?[:=]| [-–—] |(?= [A-Z]-?\d))",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\b(marquess/marchioness|marquess|marquise?|marchioness|countess|count|princess|prince|lady|lord)\b[: ]+\[?(\w.*)",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)")
_SQUARE = re.compile(r"(?<![\w'’])(?:[A-Z] ?-?\d\d?|[a-z]-?\d\d?|\d\d?-?[A-Za-z])\b")
_NEEDED = {"name": "lord's name", "background": "background", "castle": "castle square", "colour": "border colour"}


def read_sheet(text: Text, tables: Tables | None = None) -> Sheet | None:
    """None if the post holds no character sheet."""
    tables = tables or load_tables()
    known = list(tables.backgrounds)
    # People fill in the form inside a code block, or inside their quotation of it.
    for unsaid in (NOT_SAID, Style.STRUCK | Style.QUOTE):
        lines = [line.strip()[:MAX_LINE] for line in text.without(unsaid).plain.splitlines()[:MAX_LINES]]
        fields, loose = _fields(lines, tables)
        if len(fields.keys() & {"background", "castle", "castle_name", "colour", "features"}) >= 2:
            break
    else:
        return _unlabelled(" ".join(lines)[:MAX_PROSE], tables, known)
    faults: list[str] = []
    title, name = _lord(fields, loose)
    background = _background(fields.get("background", ""), known, faults)
    castle = _castle(fields.get("castle") or fields.get("castle_name", ""), faults)
    chosen = _features(fields.get("features", ""), tables, faults)
    bows, siege_weapons = _armoury(fields, tables, faults) if background == "Armourer" else (0, 0)
    castle_name = re.sub(r"(?:,| at| in| on)? ?\(?\b[A-Za-z]-?\d{1,2}\b\)?", "", fields.get("castle_name", ""))
    colour = _tidy(_BRACKETS.sub("", fields.get("colour", "")))
    colour = "" if colour.lower().endswith("/etc") else colour
    given = {"name": name, "background": fields.get("background"), "castle": castle or faults, "colour": colour}
    faults += [f"The sheet gives no {what}." for key, what in _NEEDED.items() if not given[key]]
    if not castle and not any("castle square" in fault for fault in faults):
        faults.append("The sheet gives no castle square.")
    return Sheet(
        name, title, background, _tidy(castle_name), castle, colour, chosen, bows, siege_weapons, tuple(faults)
    )


def _unlabelled(prose: str, tables: Tables, backgrounds: Sequence[str]) -> Sheet | None:
    """A sign-up in prose is not guessed at, but neither is it passed over as chat."""
    if not _TITLE.search(prose) or not any(name.casefold() in prose.casefold() for name in backgrounds):
        return None
    if {"square", "feature"} <= {part.kind for part in parts_in(prose, tables)}:
        return Sheet(faults=("It is not in the form of a sheet, with a label for each line.",))
    return None


def _names_feature(words: str, tables: Tables) -> bool:
    return any(part.kind == "feature" for part in parts_in(f"a {words}", tables))


def _fields(lines: list[str], tables: Tables) -> tuple[dict[str, str], list[str]]:
    """The value after each label, and the lines under no label. A list may run on below its label."""
    fields: dict[str, str] = {}
    loose = []
    open_key = last_key = ""
    for line in lines:
        labels = list(_LABEL.finditer(line))
        if not labels and last_key == "features" and _names_feature(" ".join(line.split()[:2]), tables):
            fields["features"] += f"\n{line}"
            continue
        last_key = (labels[-1].lastgroup or "") if labels else ""
        if not labels and open_key and line:
            fields[open_key] += f"\n{line}" if fields[open_key] else line
            open_key = open_key if open_key in ("features", "equipment") else ""
            continue
        loose.append(line[: labels[0].start()] if labels else line)
        open_key = open_key if not line and open_key and not fields[open_key] else ""
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            key, value = label.lastgroup or "", line[label.end() : following.start() if following else None].strip()
            if not value and (inside := _BRACKETS.search(label[0])) and not label[0].endswith(":"):
                value = inside[0].strip("()")
            if not fields.get(key):
                fields[key] = value
                open_key = "" if value else key
    return fields, loose


def _tidy(value: str) -> str:
    return value.strip(' \t[]*"“”.,:;!-')[:MAX_NAME].strip()


def _lord(fields: dict[str, str], loose: list[str]) -> tuple[str, str]:
    """The title and the name."""
    named = fields.get("name", "")
    titled = [match for line in ([named] if named else loose) if (match := _TITLE.search(line))]
    titled = [match for match in titled if match.start() < 4] or [m for m in titled if m[2][0].isupper()]
    if not titled:
        short = [line for line in loose if line and len(line.split()) <= 4 and line.istitle() and line[-1].isalpha()]
        return _tidy(fields.get("title", "")), _tidy(named or (short[0] if len(short) == 1 else ""))
    title = "" if "/" in titled[0][1] else titled[0][1].capitalize()
    name = _tidy(re.split(r"[,(!]|(?<=\w{3})\. | [-–—] ", titled[0][2])[0])
    return title, "" if name.lower() == "name" else name


def _background(written: str, known: Sequence[str], faults: list[str]) -> str:
    if not written:
        return ""
    choice = " ".join(words_of(_BRACKETS.sub("", written) or written)).replace("armorer", "armourer")
    words = set(choice.split())
    found = [name for name in known if set(words_of(name)) <= words]
    found = found or [name for name in known if set(words_of(name)) & words]
    if not found and (
        near := process.extractOne(choice, known, scorer=fuzz.ratio, processor=str.lower, score_cutoff=80)
    ):
        found = [near[0]]
    if len(found) != 1:
        faults.append(f"Which one background is meant by “{written[:MAX_NAME]}”?")
    return found[0] if len(found) == 1 else ""


def _castle(written: str, faults: list[str]) -> Square | None:
    found = _SQUARE.findall(_BRACKETS.sub("", written)) or _SQUARE.findall(written)
    named = list(dict.fromkeys(filter(None, map(parse_square, found))))
    if len(named) > 1:
        faults.append(f"Which castle square is meant: {' or '.join(named[:4])}?")
    return named[0] if len(named) == 1 else None


def _features(written: str, tables: Tables, faults: list[str]) -> tuple[str, ...]:
    written = re.sub(r"\((x ?\d|\d ?x?)\)", lambda count: f" x{count[1].strip('x ')}", written, flags=re.IGNORECASE)
    chosen: list[str] = []
    lines = [line.partition(":") for line in _BRACKETS.sub("", written).splitlines()]
    # A feature is often pasted from the rules with what it does.
    listed = ",".join(f"{name}:{more}" if _names_feature(more, tables) else name for name, _, more in lines)
    for item in re.split(r"[,;/&]|\band\b|\+(?! ?\d)", listed):
        item = re.split(r":| [-–—] |\+", item.strip(" -*•"))[0]
        parts = parts_in(f": {item}", tables)
        found = [part for part in parts if part.kind == "feature"]
        if any(part.means("cue", "number") for part in parts) or not all(part.count for part in found):
            faults.append(f"Which features are meant by “{_tidy(item)}”?")
        elif not found and any(part.kind != "mark" for part in parts) and not any(part.count for part in parts):
            faults.append(f"“{_tidy(item)}” is not a castle feature.")
        else:
            chosen += [part.value for part in found for _ in range(min(max(part.count or 1, 1), 9))]
    if not written:
        faults.append("The sheet gives no features.")
    return tuple(chosen)


def _armoury(fields: dict[str, str], tables: Tables, faults: list[str]) -> tuple[int, int]:
    """Armourer: "2 bows, or 2 siege weapons, or one of each"."""
    for written in (fields.get("equipment", ""), fields["background"]):
        parts = parts_in(written, tables)
        bows = [part for part in parts if part.means("bows")]
        weapons = [part for part in parts if part.means("siege_weapon", "siege")]
        if any(part.word == "or" for part in parts):
            continue
        total = sum(part.count or 0 for part in bows + weapons if not part.soft)
        if "one of each" in written.lower() or (bows and weapons and total <= 2):
            return 1, 1
        if bool(bows) != bool(weapons) and total in (0, 2):
            return (2, 0) if bows else (0, 2)
    faults.append("An Armourer chooses 2 bows, 2 siege weapons, or one of each.")
    return 0, 0
