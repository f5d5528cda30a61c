"""The file that the moderator writes between rounds: missions, new heroes and villains, and opportunities."""

from msgspec import Struct

from threadmod.errors import Problem, about
from threadmod.files import convert, parse_toml
from threadmod.rulesets.heroes.changes import find_team
from threadmod.rulesets.heroes.city import City, Hero, Mission, Opportunity, known_place, name_key
from threadmod.rulesets.heroes.tables import listed

MOST_PER_FILE = 100


class _NewHero(Struct, forbid_unknown_fields=True):
    name: str
    powers: str | list[str] = ""
    traits: str | list[str] = ""
    fame: int = 0
    infamy: int = 0
    motivation: str = ""

    def hero(self, *, villain: bool) -> Hero:
        powers, traits = (listed(each) if isinstance(each, str) else each for each in (self.powers, self.traits))
        return Hero(self.name.strip(), powers, traits, self.fame, self.infamy, self.motivation, villain)


class _RoundFile(Struct, forbid_unknown_fields=True):
    missions: list[Mission] = []
    heroes: list[_NewHero] = []
    villains: list[_NewHero] = []
    opportunities: list[Opportunity] = []


def prepare(city: City, text: str, source: str) -> str:
    """Add a file to what is prepared, and say what it held. A mission or opportunity replaces its namesake."""
    file = convert(parse_toml(text, source), _RoundFile, source)
    counts = {part: len(getattr(file, part)) for part in file.__struct_fields__}
    if not 0 < sum(counts.values()) <= MOST_PER_FILE:
        raise Problem(f"{source}: write 1 to {MOST_PER_FILE} of {', '.join(f'[[{part}]]' for part in counts)}.")
    with about(source):
        _check_names(file.missions, "missions")
        _check_names(file.opportunities, "opportunities")
        _add(city, file)
    return ", ".join(f"{part}: {count}" for part, count in counts.items() if count)


def _check_names(entries: list[Mission] | list[Opportunity], part: str) -> None:
    keys = [name_key(entry.name) for entry in entries]
    if "" in keys or len(set(keys)) < len(keys):
        raise Problem(f"{part}: each needs a name of its own.")


def _add(city: City, file: _RoundFile) -> None:
    prepared = city.prepared
    for mission in file.missions:
        with about(mission.name):
            mission.neighbourhood = mission.neighbourhood and known_place(mission.neighbourhood)
    for opportunity in file.opportunities:
        opportunity.teams = [find_team(city, name).name for name in opportunity.teams]
    for hero in [new.hero(villain=False) for new in file.heroes] + [new.hero(villain=True) for new in file.villains]:
        prepared.heroes = [other for other in prepared.heroes if other.name != hero.name]
        city.check_new_name(hero.name)
        prepared.heroes.append(hero)
    prepared.missions = list({each.name: each for each in prepared.missions + file.missions}.values())
    prepared.opportunities = list({each.name: each for each in prepared.opportunities + file.opportunities}.values())


def reveal(city: City, phase_kind: str) -> None:
    """Make public whatever was prepared for this kind of phase."""
    prepared = city.prepared
    if phase_kind == "Recruitment":
        for hero in prepared.heroes:
            city.admit(hero)
        prepared.heroes = []
    elif phase_kind == "Missions":
        city.missions = list({each.name: each for each in city.missions + prepared.missions}.values())
        prepared.missions = []
    elif phase_kind == "Opportunities":
        city.opportunities = list({each.name: each for each in city.opportunities + prepared.opportunities}.values())
        prepared.opportunities = []
