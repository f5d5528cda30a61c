"""Choosing the few events that open a report. templates/hedge/headlines.j2 words them."""

from collections import Counter
from typing import Any

from threadmod.rulesets.hedge.campaign import Campaign

MOST = 4
GREAT_BATTLE = 5  # Dead on both sides, counting a giant or a dragon as its hits.
_ALWAYS = ("eliminated", "timed out", "castle taken", "arrived")
_BY_WEIGHT = (
    *_ALWAYS,
    *("castle besieged", "horde", "relieved", "land seized"),
    *("fort taken", "battle", "site taken", "artefact", "land lost", "gains"),
)


def headlines(game: Campaign) -> list[dict[str, Any]]:
    """The weightiest first. Of the lesser ones, no two are of one sort or one square."""
    news = [item for chapter in game.news.values() for item in chapter]
    stories = [{**item, "story": story} for item in news if (story := _story(item)) in _BY_WEIGHT]
    gains = Counter(item["lord"] for item in news if item["kind"] == "taken" and item["lord"])
    if most := max(gains.values(), default=0):
        stories.append({"story": "gains", "lords": [lord for lord in gains if gains[lord] == most], "count": most})
    chosen: list[dict[str, Any]] = []
    for each in sorted(stories, key=lambda each: (_BY_WEIGHT.index(each["story"]), -each.get("dead", 0))):
        repeats = any(each["story"] == told["story"] or each.get("square") == told.get("square") for told in chosen)
        if each["story"] in _ALWAYS or (len(chosen) < MOST and not repeats):
            chosen.append(each)
    return chosen


def _story(item: dict[str, Any]) -> str:
    match item:
        case {"kind": "taken", "lord": "", "loser": ""} | {"kind": "combat", "attackers": [], "defenders": []}:
            return ""  # The wild, among themselves.
        case {"kind": "taken", "hold": "castle" | "fort" as hold}:
            return f"{hold} taken"
        case {"kind": "taken", "loser": loser} if loser:
            return "land seized" if item["lord"] else "land lost"
        case {"kind": "taken", "site": site} if site:
            return "site taken"
        case {"kind": "combat", "result": "besieging", "hold": "castle"}:
            return "castle besieged"
        case {"kind": "combat", "dead": dead} if dead >= GREAT_BATTLE:
            return "battle"
        case {"kind": "loot", "artefacts": found} if found:
            return "artefact"
    return str(item["kind"])
