"""What the players may see of the books. Nothing prepared, and no mission's notes, is listed here."""

from typing import Any

from threadmod.engine import Roster, Slot
from threadmod.rulesets.heroes.city import BASE_MODIFIERS, BASES, INCOMES, City, Hero
from threadmod.rulesets.heroes.options import Options


def hero_view(hero: Hero) -> dict[str, Any]:
    shown = ("name", "powers", "traits", "fame", "infamy", "motivation", "villain", "away")
    return {field: getattr(hero, field) for field in shown}


def team_view(city: City, slot: Slot, roster: Roster, options: Options) -> dict[str, Any]:
    team = city.teams[slot]
    return {
        "name": team.name,
        "player": roster.name(slot),
        "members": [hero_view(hero) for hero in team.members],
        "about_leader": team.about_leader,
        "fame": team.fame,
        "infamy": team.infamy,
        "villainous": team.is_villainous(options),
        "most_members": team.most_members(options),
        "spots": team.spots(options),
        "income": INCOMES[team.income],
        "base": f"{BASES[team.base]} (+{BASE_MODIFIERS[team.base]})",
        "description": team.description,
        "location": team.location,
        "ethos": team.ethos,
        "reputation": [f"{amount:+} {place}" for place, amount in team.reputation.items() if amount],
        "crossovers": team.crossovers,
    }


def city_view(city: City, roster: Roster, options: Options) -> dict[str, Any]:
    return {
        "teams": [team_view(city, slot, roster, options) for slot in city.teams],
        "pool": [hero_view(hero) for hero in city.pool],
        "rogues": [hero_view(hero) for hero in city.rogues],
        "memorial": [
            {"hero": hero_view(each.hero), "group": each.group, "place": each.place, "cause": each.cause}
            for each in city.memorial
        ],
        "missions": [{"name": each.name, "place": each.neighbourhood, "text": each.text} for each in city.missions],
        "opportunities": [
            {"name": each.name, "text": each.text, "choices": each.choices, "teams": each.teams}
            for each in city.opportunities
        ],
        "missions_done": city.missions_done,
        "missions_to_play": city.missions_to_play(options),
    }


def standings(city: City, roster: Roster) -> list[dict[str, Any]]:
    """The best first: by fame less infamy, and then by reputation over the whole city. Equals share a place."""
    scores = {slot: (team.fame - team.infamy, sum(team.reputation.values())) for slot, team in city.teams.items()}
    return [
        {
            "place": 1 + sum(other > scores[slot] for other in scores.values()),
            "name": team.name,
            "player": roster.name(slot),
            "fame": team.fame,
            "infamy": team.infamy,
            "reputation": scores[slot][1],
        }
        for slot, team in sorted(city.teams.items(), key=lambda each: scores[each[0]], reverse=True)
    ]


def hero_line(hero: Hero) -> str:
    """For the moderator's questions."""
    renown = f"fame {hero.fame}" + (f", infamy {hero.infamy}" if hero.infamy else "")
    wants = f" Motivation: {hero.motivation}." if hero.motivation else ""
    return f"{hero.name} ({renown}). Powers: {', '.join(hero.powers)}. Traits: {', '.join(hero.traits)}.{wants}"
