"""Starting a game, or one night outside any game."""

from collections.abc import Sequence
from typing import Any

from threadmod.engine import PUBLIC, Closing, Event, Phase, Plan, Slot, Table
from threadmod.engine.position import refuse_position
from threadmod.errors import Problem, about
from threadmod.mafia.roles import checked_ability
from threadmod.mafia.rules_post import rules_post
from threadmod.mafia.taking_over import take_over
from threadmod.mafia.village.state import Stage, VillageSeat
from threadmod.rulesets.spheres.creation import Creation
from threadmod.rulesets.spheres.designs import read_workshop
from threadmod.rulesets.spheres.effects import EFFECTS
from threadmod.rulesets.spheres.names import BLUE, RED, spheres_in
from threadmod.rulesets.spheres.options import SpheresOptions
from threadmod.rulesets.spheres.phases import SpheresDay, SpheresNight, SpheresTwilight
from threadmod.rulesets.spheres.position import TypedSpheresSeat
from threadmod.rulesets.spheres.routes import in_words
from threadmod.rulesets.spheres.state import RoleSheet, Spheres

FEWEST_PLAYERS = 3

PHASES: dict[Stage, type[Phase[Any, Any]]] = {
    "confirmation": Creation,
    "day": SpheresDay,
    "twilight": SpheresTwilight,
    "night": SpheresNight,
}


def start(table: Table[SpheresOptions]) -> Closing[Any]:
    """The game opens with a call for routes, unless the game file has them all."""
    options, slots = table.options, table.roster.slots
    if len(slots) < FEWEST_PLAYERS:
        raise Problem(f"players: a game of Spheres needs at least {FEWEST_PLAYERS}.")
    state = Spheres([VillageSeat(None) for _ in slots], sheets=[RoleSheet() for _ in slots])
    creation = Creation(state, table)
    for slot, design in creation.workshop.designs.items():
        state.sheets[slot].route = tuple(spheres_in(design.route))
    if table.under_way:
        if missing := [table.roster.name(slot) for slot in creation.owing()]:
            raise Problem(f"rules.designs: a game under way needs a design with a `route` for {', '.join(missing)}.")
        return take_over(creation.game, creation.cast(), TypedSpheresSeat, all_dealt=False)
    refuse_position(options.position)
    if not creation.owing():
        return creation.deal(intro=True)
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


def rules(table: Table[SpheresOptions]) -> Event:
    told = {name: getattr(table.options, name) for name in ("blue_spheres", "soft_days", "act_and_kill")}
    return rules_post(table, "spheres/rules", blue=BLUE, red=RED, everyone=table.options.wait_for == "everyone", **told)


def roles(state: Spheres) -> dict[Slot, str]:
    described = {}
    for slot, role in state.roles().items():
        sheet = state.sheets[slot]
        holds = ", ".join([*sheet.hats, *sheet.fruit])
        described[slot] = f"{role.title} ({in_words(sheet.route, '→')}){f', holding {holds}' if holds else ''}"
    return described


def lone_night(written: Sequence[str], table: Table[SpheresOptions]) -> SpheresNight:
    """A player with a design has that role. Anyone else has the common role that is written for them."""
    state = Spheres([VillageSeat(None) for _ in written], stage="night", sheets=[RoleSheet() for _ in written])
    workshop = read_workshop(table.options, table.roster)
    for slot, name in enumerate(written):
        if slot in workshop.designs:
            state.sheets[slot].asked_for = name
            workshop.equip(state, slot)
            continue
        with about("players"):
            role = state.seats[slot].role = table.options.catalogue().role(name).with_default_perk()
            for ability in role.abilities:
                checked_ability(ability, EFFECTS)
    return SpheresNight(state, table)
