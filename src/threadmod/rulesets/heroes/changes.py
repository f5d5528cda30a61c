"""Changes to the books, as the moderator types them in an outcome or a ruling: `fame: Lynxxx +1`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from threadmod.engine import Argument, Rulings, ruling
from threadmod.errors import Problem
from threadmod.reading.names import Found, Names, Unsure
from threadmod.rulesets.heroes.city import BASES, INCOMES, City, Fallen, Hero, Team, name_key, neighbourhood
from threadmod.rulesets.heroes.tables import HERO_COLUMNS, VILLAIN_COLUMNS, listed, read_row

LONGEST_CHANGE = 2000
_AMOUNT = re.compile(r"(?<![\w/])([+=−–-]) ?(-?\d{1,4})(?!\w)")
_SEPARATORS = " ,:;.–—"


@dataclass(frozen=True)
class Setting:
    """What a change may leave unsaid."""

    city: City
    place: str = ""
    teams: tuple[str, ...] = ()


def _tidied(setting: Setting, text: str) -> str:
    if len(text) > LONGEST_CHANGE:
        raise Problem(f"A change takes at most {LONGEST_CHANGE} characters.")
    return " ".join(text.split())


Change = Annotated[str, Argument(_tidied, "rest")]


def find_subject(city: City, written: str) -> Hero | Team:
    named: list[Hero | Team] = [*city.teams.values(), *city.everyone()]
    match Names({index: [each.name] for index, each in enumerate(named)}).resolve(written.strip(_SEPARATORS)):
        case Found(slot=index, sure=True):
            return named[index]
        case Found(slot=index):
            raise Problem(f"Nobody is called {written!r}. Did you mean {named[index].name}?")
        case Unsure(candidates=candidates):
            raise Problem(f"{written!r} could be {' or '.join(named[index].name for index in candidates)}.")
    raise Problem(f"No team, hero or villain is called {written!r}.")


def find_among(heroes: list[Hero], city: City, written: str, where: str) -> Hero:
    found = find_subject(city, written)
    if not isinstance(found, Hero) or found not in heroes:
        raise Problem(f"{found.name} is not {where}.")
    return found


def find_team(city: City, written: str) -> Team:
    return _as_team(find_subject(city, written))


def _as_team(subject: Hero | Team) -> Team:
    if isinstance(subject, Hero):
        raise Problem(f"{subject.name} is not a team.")
    return subject


def _subject_and_rest(city: City, text: str) -> tuple[Hero | Team, str]:
    """The subject is a full name at the start or, failing that, whatever comes before the first comma or colon."""
    for word in reversed(list(re.finditer(r"[^\s,:;]+", text[:100]))):
        if city.is_taken(text[: word.end()]):
            return find_subject(city, text[: word.end()]), text[word.end() :].lstrip(_SEPARATORS)
    name, *rest = re.split(r"[,:;]| - ", text, maxsplit=1)
    return find_subject(city, name), "".join(rest).strip()


def _hero_and_rest(city: City, text: str, needs: str = "") -> tuple[Hero, str]:
    hero, rest = _subject_and_rest(city, text)
    if isinstance(hero, Team):
        raise Problem(f"{hero.name} is a team. Name one of its heroes.")
    if needs and not rest:
        raise Problem(f"Give {needs} after the name and a comma.")
    if any(city.is_taken(other) for other in listed(re.sub(r"^(and|&) ", "", rest))[:1]) and needs != "a team":
        raise Problem("Give each hero a line of their own.")
    return hero, rest


def _amount(text: str) -> tuple[str, Callable[[int], int]]:
    """The text without its amount, and the new figure for an old one."""
    amounts = list(_AMOUNT.finditer(text))
    if len(amounts) != 1:
        raise Problem("Give one amount a line, with its sign: +1, -2, or =3 to set it.")
    sign, number = amounts[0][1], int(amounts[0][2])
    rest = re.sub(r"^(for|to) | (gains?|gets?|earns?)$", "", " ".join(_AMOUNT.sub(" ", text).split()), flags=re.I)
    return rest.strip(_SEPARATORS), lambda old: number if sign == "=" else old + (number if sign == "+" else -number)


def _subjects(setting: Setting, names: str) -> list[Hero | Team]:
    if not names and len(setting.teams) != 1:
        raise Problem("Say whose.")
    if not names or setting.city.is_taken(names):
        return [find_subject(setting.city, names or setting.teams[0])]
    return [find_subject(setting.city, name) for name in re.split(r", and |, | and ", names)]


def _renown(setting: Setting, text: str, figure: str) -> str:
    names, change = _amount(text)
    lines = []
    for subject in _subjects(setting, names):
        old = getattr(subject, figure)
        kept_in = figure if isinstance(subject, Hero) else f"{figure}_bonus"
        setattr(subject, kept_in, getattr(subject, kept_in) + change(old) - old)
        lines.append(f"{subject.name}: {figure} {old} to {change(old)}.")
    return " ".join(lines)


@ruling("Change fame; =3 sets it", rest="TEAM-OR-HERO +1")
def _fame(setting: Setting, text: Change) -> str:
    return _renown(setting, text, "fame")


@ruling("Change infamy", rest="TEAM-OR-HERO +1")
def _infamy(setting: Setting, text: Change) -> str:
    return _renown(setting, text, "infamy")


@ruling("Change a team's reputation", rest="TEAM +1 [NEIGHBOURHOOD]")
def _reputation(setting: Setting, text: Change) -> str:
    names, change = _amount(text)
    place, words = setting.place, names.split()
    for start in range(len(words)):
        if (named := neighbourhood(" ".join(words[start:]))) and not setting.city.is_taken(names):
            place, names = named, re.sub(r"(^| )in$", "", " ".join(words[:start])).strip(_SEPARATORS)
            break
    teams = [_as_team(subject) for subject in _subjects(setting, names)]
    if not place:
        raise Problem("End the line with a neighbourhood.")
    for team in teams:
        team.reputation[place] = change(team.reputation.get(place, 0))
    return " ".join(f"{team.name}: reputation in {place} is now {team.reputation[place]:+}." for team in teams)


def _rank(setting: Setting, text: str, figure: str, ranks: tuple[str, ...]) -> str:
    names, _, last = text.rstrip(".").rpartition(" ")
    names, change = _amount(f"{names} ={ranks.index(last.title())}" if last.title() in ranks else text)
    teams = [_as_team(subject) for subject in _subjects(setting, names)]
    for team in teams:
        if not 0 <= (rank := change(getattr(team, figure))) < len(ranks):
            raise Problem(f"{team.name}'s {figure} is {ranks[getattr(team, figure)]}. Ranks: {', '.join(ranks)}.")
        setattr(team, figure, rank)
    return " ".join(f"{team.name}: {figure} is now {ranks[getattr(team, figure)]}." for team in teams)


@ruling("Change income, or name a rank", rest="TEAM +1")
def _income(setting: Setting, text: Change) -> str:
    return _rank(setting, text, "income", INCOMES)


@ruling("Change base size, or name a rank", rest="TEAM +1")
def _base(setting: Setting, text: Change) -> str:
    return _rank(setting, text, "base", BASES)


@ruling("Move a base", rest="TEAM, NEIGHBOURHOOD")
def _moves(setting: Setting, text: Change) -> str:
    subject, rest = _subject_and_rest(setting.city, text)
    if not (place := neighbourhood(rest.removeprefix("to "))):
        raise Problem(f"{rest!r} is not a neighbourhood.")
    _as_team(subject).location = place
    return f"{subject.name}: the base moves to {place}."


def _amend(items: list[str], text: str, name: str, what: str) -> str:
    """Add to a list or, after a minus sign, take from it. A dash with a space after it is only punctuation."""
    text = text.removeprefix("- ")
    if not text.startswith("-"):
        items += listed(text.lstrip("+"))
        return f"{name}: new {what}, {text.lstrip('+ ')}."
    lost = next((item for item in items if name_key(item) == name_key(text)), None)
    if lost is None:
        raise Problem(f"{name} has no {what} {text[1:].strip()!r}.")
    items.remove(lost)
    return f"{name}: loses the {what} {lost}."


@ruling("Add a power; -POWER takes it away", rest="HERO, POWER")
def _power(setting: Setting, text: Change) -> str:
    hero, power = _hero_and_rest(setting.city, text, "the power")
    return _amend(hero.powers, power, hero.name, "power")


@ruling("Add a trait; -TRAIT takes it away", rest="HERO, TRAIT")
def _trait(setting: Setting, text: Change) -> str:
    hero, trait = _hero_and_rest(setting.city, text, "the trait")
    return _amend(hero.traits, trait, hero.name, "trait")


@ruling("Grant a cross-over; -NAME takes it away", rest="TEAM, OTHER TEAM")
def _cross_over(setting: Setting, text: Change) -> str:
    subject, rest = _subject_and_rest(setting.city, text)
    if not rest:
        raise Problem("Give the other team's name after a comma.")
    return _amend(_as_team(subject).crossovers, rest, subject.name, "cross-over")


@ruling("Move a hero or villain to the memorial", rest="HERO, [NEIGHBOURHOOD,] CAUSE")
def _dies(setting: Setting, text: Change) -> str:
    hero, cause = _hero_and_rest(setting.city, text)
    team, place = setting.city.team_of(hero), setting.place
    first, _, rest = cause.partition(",")
    if named := neighbourhood(first):
        place, cause = named, rest
    setting.city.remove(hero)
    setting.city.memorial.append(Fallen(hero, team.name if team else "", place, cause.strip(" -")))
    return f"{hero.name} is dead."


@ruling("Bring a hero back from being away, or from the memorial", rest="HERO")
def _returns(setting: Setting, text: Change) -> str:
    city = setting.city
    for fallen in city.memorial:
        if name_key(fallen.hero.name) == name_key(text) and not city.is_taken(text):
            city.memorial.remove(fallen)
            city.admit(fallen.hero)
            return f"{fallen.hero.name} lives after all."
    hero, _ = _hero_and_rest(city, text)
    if not hero.away:
        raise Problem(f"{hero.name} is neither away nor dead.")
    hero.away = False
    return f"{hero.name} is back."


@ruling("Keep a hero from missions, as on a secondment", rest="HERO")
def _away(setting: Setting, text: Change) -> str:
    hero, _ = _hero_and_rest(setting.city, text)
    hero.away = True
    return f"{hero.name} is away, and takes no missions."


@ruling("Send a hero from their team back to the pool", rest="HERO")
def _leaves(setting: Setting, text: Change) -> str:
    """Only heroes who do not lead may leave a team."""
    hero, _ = _hero_and_rest(setting.city, text)
    if not (team := setting.city.team_of(hero)):
        raise Problem(f"{hero.name} is on no team. To take them out of the game, use `retires`.")
    if hero is team.members[0]:
        raise Problem(f"{hero.name} leads {team.name}, and leaders never quit. Name another with `leader` first.")
    setting.city.remove(hero)
    setting.city.admit(hero)
    return f"{hero.name} leaves {team.name}."


@ruling("Take a hero or villain out of the game", rest="HERO")
def _retires(setting: Setting, text: Change) -> str:
    hero, _ = _hero_and_rest(setting.city, text)
    setting.city.remove(hero)
    return f"{hero.name} drops out of the life."


@ruling("Put a hero on a team, whatever its limits", rest="HERO, TEAM")
def _joins(setting: Setting, text: Change) -> str:
    hero, rest = _hero_and_rest(setting.city, text, "a team")
    team = find_team(setting.city, rest)
    setting.city.enlist(hero, team)
    return f"{hero.name} joins {team.name}."


@ruling("Make a member their team's leader", rest="HERO")
def _leader(setting: Setting, text: Change) -> str:
    hero, _ = _hero_and_rest(setting.city, text)
    if not (team := setting.city.team_of(hero)):
        raise Problem(f"{hero.name} is on no team.")
    if hero is not team.members[0]:
        team.members.remove(hero)
        team.members.insert(0, hero)
        team.about_leader = {}
    return f"{hero.name} now leads {team.name}."


@ruling("Add to the pool", rest="NAME | POWERS | TRAITS | FAME")
def _hero(setting: Setting, text: Change) -> str:
    return f"{setting.city.introduce(read_row(text, HERO_COLUMNS)).name} enters the recruitment pool."


@ruling("Add to the rogues' gallery", rest="NAME | POWERS | TRAITS | INFAMY | MOTIVATION")
def _villain(setting: Setting, text: Change) -> str:
    return f"{setting.city.introduce(read_row(text, VILLAIN_COLUMNS)).name} enters the gallery of rogues."


CHANGES = Rulings(globals())
"""Each returns the line that the players are shown."""


def make_change(setting: Setting, verb: str, text: str) -> str:
    return CHANGES.declared[verb].function(setting, _tidied(setting, text)) or ""
