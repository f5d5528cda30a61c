"""Starting a game of Spheres, and making a rule set of it."""

from collections.abc import Callable
from typing import Any

from threadmod.engine import PUBLIC, Closing, Event, Phase, Plan, RuleSet, Slot, Table
from threadmod.errors import Problem
from threadmod.mafia.day import DAY_RULINGS
from threadmod.mafia.night import NIGHT_RULINGS
from threadmod.mafia.village.flow import VILLAGE_RULINGS
from threadmod.mafia.village.state import Seat, Stage
from threadmod.rulesets.spheres.creation import CREATION_RULINGS, Creation, in_words
from threadmod.rulesets.spheres.flow import SPHERES_RULINGS
from threadmod.rulesets.spheres.names import BLUE, RED, spheres_in
from threadmod.rulesets.spheres.options import Options
from threadmod.rulesets.spheres.phases import SpheresDay, SpheresNight, SpheresTwilight
from threadmod.rulesets.spheres.state import Sheet, Spheres

FEWEST_PLAYERS = 3

_PHASES: dict[Stage, Callable[[Spheres, Table[Options]], Phase[Any, Any]]] = {
    "confirmation": Creation,
    "day": SpheresDay,
    "twilight": SpheresTwilight,
    "night": SpheresNight,
}


def start(table: Table[Options]) -> Closing[Any]:
    """The game opens with a call for routes, unless the game file has them all."""
    options, slots = table.options, table.roster.slots
    if len(slots) < FEWEST_PLAYERS:
        raise Problem(f"players: a game of Spheres needs at least {FEWEST_PLAYERS}.")
    state = Spheres([Seat(None) for _ in slots], sheets=[Sheet() for _ in slots])
    creation = Creation(state, table)
    for slot, design in creation.workshop.designs.items():
        state.sheets[slot].route = tuple(spheres_in(design.route))
    if not creation.owing():
        return creation.deal(options.intro)
    view = {
        "intro": options.intro,
        "players": [table.roster.name(slot) for slot in slots],
        "blue": BLUE,
        "red": RED,
        "blue_spheres": options.blue_spheres,
        "lines": {sphere: near for sphere in (*BLUE, *RED) if (near := creation.graph.neighbours(sphere))},
        "partial": creation.graph.partial,
    }
    post = Event("phase", PUBLIC, "Choose your spheres", "spheres/welcome", view)
    return Closing(state, Plan("Creation", hours=options.route_hours, soft=True), [post])


def roles(state: Spheres) -> dict[Slot, str]:
    described = {}
    for slot, role in state.roles().items():
        sheet = state.sheets[slot]
        holds = ", ".join([*sheet.hats, *sheet.fruit])
        described[slot] = f"{role.title} ({in_words(sheet.route, '→')}){f', holding {holds}' if holds else ''}"
    return described


def _rulings() -> dict[str, str]:
    """Where two tables have the same verb, the later one's usage is kept."""
    tables = (DAY_RULINGS, NIGHT_RULINGS, VILLAGE_RULINGS, CREATION_RULINGS, SPHERES_RULINGS)
    return dict({usage.split()[0]: (usage, text) for table in tables for usage, text in table.items()}.values())


RULES = RuleSet(
    name="spheres",
    options=Options,
    state=Spheres,
    start=start,
    phase=lambda state, table: _PHASES[state.stage](state, table),
    roles=roles,
    rulings=_rulings(),
    weekends_count=False,
)
