"""Sites and artefacts that the game master types in: what is applied of their text, and what is left to them."""

import re
from collections.abc import Collection

from threadmod.rulesets.hedge.accounts import RATES
from threadmod.rulesets.hedge.campaign import Campaign
from threadmod.rulesets.hedge.state import Tally, add
from threadmod.rulesets.hedge.tables import Artefact, Site
from threadmod.rulesets.hedge.words import choose

_GOODS = RATES | {"army": "armies"}
_AMOUNT = r"\+?(\d{1,2}) (gold|wood|stone|armies|army|income|recruitment)(?: production)?"
_GIVES = r"(?:(?:it )?(?:gives|pays|yields|grants|produces) )?"
_AMOUNTS = rf"{_AMOUNT}(?:(?:,| and|, and) {_AMOUNT})*"
_YIELDS = re.compile(rf"{_GIVES}{_AMOUNTS}(?: (?:a|per|each|every) turn| ?/ ?turn|(?<=income)|(?<=ment)|(?<=tion))")
_POWER = re.compile(rf"{_GIVES}\+(\d) (?:to )?(attack|scouting)(?: rolls| range| distance)?")
_CONDITION = re.compile(r"\b(?:if|while|unless|when|whenever|until|only|once|after|instead|but|chance|either)\b")


def invent(game: Campaign, kind: str, written: str) -> str | None:
    """Add `Name: what it does` to a list. None if the name is missing or taken."""
    name, _, text = (part.strip() for part in written.partition(":"))
    if not name or name.casefold() in map(str.casefold, [*game.tables.sites, *game.tables.artefacts]):
        return None
    clauses = _plain_clauses(text) if game.options.typed_effects else []
    if kind == "site":
        paid: Tally = {}
        for count, what in re.findall(_AMOUNT, ", ".join(filter(_YIELDS.fullmatch, clauses))):
            add(paid, {_GOODS.get(what, what): int(count)})
        game.realm.sites[name] = Site(text, yields=paid)
    else:
        powers = {match[2]: int(match[1]) for match in map(_POWER.fullmatch, clauses) if match}
        game.realm.artefacts[name] = Artefact(text, attack=powers.get("attack", 0), scouting=powers.get("scouting", 0))
    game.reload()
    game.remarks.append(what_is_applied(game, name))
    return name


def named(game: Campaign, kind: str, written: str, listed: Collection[str]) -> str:
    """One that is listed, or a new one that is written out as for `invent`."""
    is_new = ":" in written and written not in listed
    return (is_new and invent(game, kind, written)) or choose(written, listed, game.tables)


def _plain_clauses(text: str) -> list[str]:
    """A condition anywhere may govern any of them, so then there are none."""
    text = " ".join(text.casefold().split())
    return [] if _CONDITION.search(text) else [clause.strip() for clause in re.split(r"[.;:!()]", text)]


def what_is_applied(game: Campaign, name: str) -> str:
    if name in game.tables.sites:
        applied = (paid := game.words(game.tables.sites[name].yields)) and f"pays its holder {paid} a turn"
    else:
        artefact = game.tables.artefacts[name]
        powers = {"attack": artefact.attack, "scouting": artefact.scouting}
        applied = " and ".join(f"adds {bonus} to {what}" for what, bonus in powers.items() if bonus)
    if applied:
        return f"{name} {applied}. Anything else in its text is left to you, to carry out by ruling."
    return f"{name} does nothing by itself. Its text is left to you, to carry out by ruling."


def is_by_hand(thing: Site | Artefact) -> bool:
    """Whether it has a text and nothing that the rules act on."""
    idle = not (thing.yields or thing.loot) if isinstance(thing, Site) else thing == Artefact(thing.text)
    return bool(thing.text) and idle


def remind(game: Campaign, holder: str, name: str) -> None:
    """As it changes hands, which may be weeks after it was typed."""
    thing = game.tables.sites.get(name) or game.tables.artefacts[name]
    if is_by_hand(thing):
        game.remarks.append(f"{holder} now has {name}. “{thing.text}” is left to you, to carry out by ruling.")
