"""Team and leader sheets: the form's fields as players fill them in, and the rules of character creation."""

import re
import tomllib
from collections.abc import Callable, Sequence

from threadmod.errors import Problem
from threadmod.paths import packaged
from threadmod.reading.names import Found, Names
from threadmod.rulesets.heroes.city import BASES, INCOMES, LONGEST_NAME, NEIGHBOURHOODS, POINTS, Hero, Team, name_key
from threadmod.rulesets.heroes.tables import listed

LONGEST_FIELD = 1500
TRAITS = 3

_FORM = tomllib.loads(packaged(__package__, "sheet.toml"))
_FIELD_OF = {label: field for field, labels in _FORM["labels"].items() for label in labels.split()}
_ETHOS: dict[str, dict[str, str]] = _FORM["ethos"]
_LINE = re.compile(r"[\s*•-]{0,6}([A-Za-z][A-Za-z'’/ -]{1,30}?) ?(?:\([^()]{0,30}\))? ?(?::|=| [–—-] )(.*)")
_HINT = re.compile(r"\[[^\[\]]*[\])]|\(See below[^()]*\)")
_RUNNING_ON = ("appearance", "backstory", "base description", "ethos")
_NEEDED = ("team name", "base location", *_ETHOS, "name", "power", "traits")

Settle = Callable[[str, str, Sequence[str]], str]
"""Given a field, what was written in it and what it may be, asks the moderator."""


def read_fields(text: str) -> dict[str, str]:
    """Each `Label: value`, with the lines under it as far as a blank one."""
    fields: dict[str, str] = {}
    current = ""
    for line in text.splitlines():
        match = _LINE.match(line)
        if match and name_key(match[1]) in _FIELD_OF:
            current = _FIELD_OF[name_key(match[1])]
            if current == "name" and "name" in fields:
                fields.setdefault("team name", fields["name"])
            fields[current] = match[2]
        elif name_key(line[:40]) == "ethos":
            current, fields["ethos"] = "ethos", ""
        elif name_key(line[:40]) in _FIELD_OF or (not line.strip() and fields.get(current, "").strip()):
            current = ""
        elif current and _runs_on(current, fields[current]):
            fields[current] += f"\n{line}"
    values = {field: _without_hints(value[:LONGEST_FIELD]) for field, value in fields.items() if field}
    answers = _ethos_answers(values.pop("ethos", ""))
    return answers | {field: value for field, value in values.items() if value}


def _ethos_answers(written: str) -> dict[str, str]:
    """Answers listed under `Ethos` without their questions. A clause that begins none qualifies the one before."""
    answers: dict[str, str] = {}
    current = ""
    for clause in filter(None, (each.strip(" *•-") for each in re.split(r"[\n,;./]", written))):
        topics = [question for question, words in _FORM["topics"].items() if re.search(words, clause.lower())]
        current = topics[0] if topics else current
        if current:
            answers[current] = f"{answers[current]}, {clause}" if current in answers else clause
    return answers


def _runs_on(field: str, so_far: str) -> bool:
    if field == "traits":
        return len(_traits(so_far[:LONGEST_FIELD])) < TRAITS or not so_far.partition("\n")[0].strip()
    return len(so_far) < LONGEST_FIELD and (not so_far.strip() or field in _RUNNING_ON)


def _without_hints(value: str) -> str:
    """Players leave the form's bracketed hints in, or write their answer within the brackets."""
    outside = _HINT.sub("", value).strip()
    return outside or ("" if "|" in value else value.strip().strip("[]"))


def _traits(written: str) -> list[str]:
    traits = listed(written)
    if len(traits) == 1:
        traits = re.split(r"/|\. ", traits[0])
    if len(traits) == TRAITS - 1:
        traits[-1:] = traits[-1].split(" and ", 1)
    return [trait for each in traits if (trait := re.sub(r"^(and |\d[.)] ?)", "", each.strip(" *•-.")))]


def build_team(fields: dict[str, str], settle: Settle) -> Team:
    """The team that a sheet describes, its leader's power still only a theme. `Problem` says what to mend."""
    if "leader" in fields:
        fields = {"name": fields["leader"]} | fields
        if "team name" not in fields and fields["name"] != fields["leader"]:
            fields |= {"team name": fields["name"], "name": fields["leader"]}
    if missing := [field for field in _NEEDED if field not in fields]:
        raise Problem(f"It lacks: {', '.join(missing)}.")
    name, leader = " ".join(fields["team name"].split()), " ".join(fields["name"].split())
    if max(len(name), len(leader)) > LONGEST_NAME:
        raise Problem(f"A name may have at most {LONGEST_NAME} characters.")
    traits = _traits(fields["traits"])
    if len(traits) != TRAITS:
        raise Problem(f"A leader has {TRAITS} traits, and it lists {len(traits)}. Put commas between them.")
    income = INCOMES.index(_one_of("income", fields.get("income", INCOMES[0]), INCOMES, settle))
    base = BASES.index(_one_of("base size", fields.get("base size", BASES[0]), BASES, settle))
    if income + base > POINTS:
        raise Problem(f"{INCOMES[income]} income and a {BASES[base]} base cost {income + base} points, of {POINTS}.")
    location = _one_of("base location", fields["base location"], NEIGHBOURHOODS, settle)
    return Team(
        name=name,
        members=[Hero(leader, [" ".join(fields["power"].split())], traits, fame=POINTS - income - base)],
        location=location,
        income=income,
        base=base,
        description=fields.get("base description", ""),
        ethos=[_ethos(question, fields[question], settle) for question in _ETHOS],
        about_leader={field: fields[field] for field in ("gender", "appearance", "backstory") if field in fields},
        reputation={location: 1},
    )


def _one_of(field: str, written: str, allowed: Sequence[str], settle: Settle) -> str:
    mentions = Names({index: [each] for index, each in enumerate(allowed)}).mentions(written[:200])
    named = {each.match.slot for each in mentions if isinstance(each.match, Found) and each.match.sure}
    return allowed[named.pop()] if len(named) == 1 else settle(field, written, allowed)


def _ethos(question: str, written: str, settle: Settle) -> str:
    answers = _ETHOS[question]
    fitting = [answer for answer, pattern in answers.items() if re.search(pattern, written.lower().strip(" ."))]
    is_qualified = re.search(r"(?i)\b(unless|except|almost|say never|isn['’]?t|is not|second)\b|\|", written)
    return fitting[0] if len(fitting) == 1 and not is_qualified else settle(question, written, list(answers))
