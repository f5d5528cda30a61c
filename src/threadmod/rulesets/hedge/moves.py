"""The actions that put armies on the map: marching, scouting, patrolling, garrisons, sallies and withdrawals."""

from collections.abc import Collection

from threadmod.engine import Choice, Slot
from threadmod.rulesets.hedge import orders
from threadmod.rulesets.hedge.accounts import check_room, check_stock, unassigned
from threadmod.rulesets.hedge.assault import battle, fall_back, fight_through
from threadmod.rulesets.hedge.campaign import Campaign, Case, Refused
from threadmod.rulesets.hedge.estate import own_hold, own_square
from threadmod.rulesets.hedge.exploring import look_from_hill, plunder, reveal, sighting, strength_in_words
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Force, add
from threadmod.rulesets.hedge.travel import check_on_map, frontier, linked, sailing_range, scouting_path, with_passage
from threadmod.rulesets.hedge.troops import MOST_IN_A_FORT, detach, garrison_of, reseat, send_out, stand_down


def march(
    game: Campaign, slot: Slot, order: orders.March, borders: Collection[Square], allies: Collection[Slot]
) -> None:
    """Put a force on the square. Its assault waits for whoever else is on the way."""
    realm, square = game.realm, order.to
    gear = {"siege_weapon": order.siege_weapons, "boat": order.boats, "ship": order.ships}
    _check_reach(game, slot, order, borders)
    if realm.owner(square) == slot and square in borders and realm.castle(slot) and not realm.besieged(square):
        raise Refused(f"{square} is in the county already")
    units = {"army": order.armies - order.archers, "archer": order.archers}
    add(units, order.special)
    besiegers = realm.attackers(square)
    force = send_out(game, slot, "returning", square, units, gear, order.artefacts)
    if game.rehearsal:
        realm.tile(square).owner = slot if realm.owner(square) is None else realm.owner(square)
    elif any(other.owner != slot and other.owner not in allies for other in besiegers):
        _come_upon_siege(game, slot, force)
    else:
        force.duty = "holding" if realm.owner(square) == slot else "attacking"


def _check_reach(game: Campaign, slot: Slot, order: orders.March, borders: Collection[Square]) -> None:
    realm, square = game.realm, order.to
    check_on_map(game, square)
    if square in game.chart.sea:
        raise Refused(f"{square} is open water")
    if square == realm.lords[slot].seat or any(force.owner == slot for force in realm.attackers(square)):
        return
    passengers = order.armies + sum(order.special.values())
    sailing = sailing_range(game, slot, {"boat": order.boats, "ship": order.ships}, passengers)
    hosts = [host for host in realm.living if realm.lords[host].passage.get(slot, 0) >= game.turn]

    def in_reach() -> bool:
        return square in frontier(game.chart, with_passage(game, borders, hosts, sailing), sailing)

    if in_reach():
        return
    if order.via:
        hosts.append(game.lord_called(order.via))
        text = f"{game.roster.name(slot)} marches through {order.via}'s county, but no order of theirs allows it."
        choices = [Choice("no", "There is no permission"), Choice("yes", "Permission was given")]
        if in_reach() and (game.rehearsal or game.decide(Case(f"passage {slot} {order.via}", text, choices)) == "yes"):
            return
    if (order.boats or order.ships) and not sailing:
        raise Refused(f"the boats and ships named cannot carry {passengers}")
    raise Refused(f"{square} is out of reach of the border" + (", even by water" if sailing else ""))


def _come_upon_siege(game: Campaign, slot: Slot, force: Force) -> None:
    """Ruling 27: the game master says whose side the newcomers are on, where it could be either."""
    square, besiegers = force.at, game.realm.attackers(force.at)
    own = game.realm.owner(square) == slot
    choices = [Choice("relieve", "They attack the besiegers")]
    if own:
        choices.append(Choice("through", "They fight through to join the defence, under one volley"))
    elif besiegers[0].owner is not None:
        choices.append(Choice("join", "They join the siege"))
    text = f"{game.roster.name(slot)} sends {game.words(force.units)} to {square}, which is under siege."
    choice = game.decide(Case(f"siege {slot} {square}", text, choices)) if len(choices) > 1 else "relieve"
    if choice == "join":
        force.duty = "attacking"
    elif choice == "through":
        fight_through(game, force, square)
    else:
        _break_siege(game, slot, force, no_retreat=own)


def _break_siege(game: Campaign, slot: Slot, force: Force, *, no_retreat: bool = False) -> None:
    square, besiegers = force.at, game.realm.attackers(force.at)
    facts = {"units": game.words(force.units), "foes": strength_in_words(game, besiegers)}
    game.tell("sally" if force.duty == "sheltering" else "relief", square=square, **facts)
    if battle(game, square, [force], besiegers, no_retreat=no_retreat) == "won":
        game.tell("relieved", square=square, lord=game.name(slot))
        if game.realm.owner(square) is not None:
            plunder(game, square, slot, force.artefacts)
        reseat(game, slot)


def sally(game: Campaign, slot: Slot, order: orders.Sally) -> None:
    square, _ = own_hold(game, slot, order.at, even_besieged=True)
    if not game.realm.besieged(square):
        raise Refused(f"{square} is not under siege")
    force = detach(game, garrison_of(game, slot, square), "sheltering", order.armies, {})
    if not game.rehearsal:
        _break_siege(game, slot, force)


def besieging(game: Campaign, slot: Slot, square: Square) -> list[Force]:
    forces = [force for force in game.realm.attackers(square) if force.owner == slot]
    if not forces:
        raise Refused(f"no armies of theirs are besieging {square}")
    return forces


def withdraw(game: Campaign, slot: Slot, order: orders.Withdraw) -> None:
    forces = besieging(game, slot, order.at)
    game.tell("lifted", square=order.at, units=strength_in_words(game, forces))
    fall_back(game, forces)


def scout(game: Campaign, slot: Slot, order: orders.Scout, borders: Collection[Square], rested: list[Force]) -> Force:
    """Ruling 22. `rested` are scouts who may run again, after a missed turn. Returns the one who went."""
    gear = {"boat": order.boats, "ship": order.ships}
    path = scouting_path(game, borders, order.path, sailing_range(game, slot, gear, 1), order.artefacts)
    if rested:
        stand_down(game, rested[0], unassigned(game, slot))
    try:
        runner = send_out(game, slot, "returning", path[-1], {"army": 1}, gear, order.artefacts)
    except Refused:
        if rested:  # Its first run still used up its turn.
            rested[0] = send_out(game, slot, "returning", rested[0].at, {"army": 1}, {})
        raise
    for step, square in enumerate(() if game.rehearsal else path):
        reveal(game, square)
        occupied = any(force.owner != slot for force in game.realm.defenders(square) + game.realm.attackers(square))
        short_of = path[-1] if occupied and square != path[-1] else ""
        game.tell("scouted", at=sighting(game, square), first=step == 0, turns_back=bool(short_of), short_of=short_of)
        if not occupied:
            plunder(game, square, slot, runner.artefacts)
        look_from_hill(game, square)
        if occupied:
            break
    return runner


def patrol(game: Campaign, slot: Slot, order: orders.Patrol) -> None:
    (first, second), gear = order.squares, {"boat": order.boats, "ship": order.ships}
    sailing = sailing_range(game, slot, gear, order.armies)
    for square in order.squares:
        if own_square(game, slot, square)[1].hold:
            raise Refused(f"{square} has a stronghold, and cannot be patrolled")
    if first == second or not linked(game.chart, first, second, sailing):
        raise Refused(f"{first} and {second} are not adjacent")
    if order.fort is None:
        force = send_out(game, slot, "patrol", first, {"army": order.armies}, gear, order.artefacts)
    else:
        fort = garrison_of(game, slot, own_hold(game, slot, order.fort)[0])
        if fort.base and not all(linked(game.chart, fort.at, square, sailing) for square in order.squares):
            raise Refused(f"reservists patrol only the squares next to their fort at {fort.at}")
        force = detach(game, fort, "patrol", order.armies, gear, order.artefacts)
    force.at, force.beat = first, order.squares
    game.tell("patrol", squares=order.squares, units=game.words(force.units))


def garrison(game: Campaign, slot: Slot, order: orders.Garrison) -> None:
    square, _ = own_hold(game, slot, order.at, even_besieged=order.armies > 0)
    inside = garrison_of(game, slot, square)
    if inside.base and order.armies > 0 and inside.armies + order.armies > MOST_IN_A_FORT:
        raise Refused(f"a fort holds {MOST_IN_A_FORT} armies, and {square} has {inside.armies}")
    if -order.armies > inside.armies:
        raise Refused(f"{square} holds {game.words({'armies': inside.armies}) or 'no armies'}")
    if inside.base:
        check_room(game, slot, -order.armies)
    if game.realm.besieged(square):
        force = send_out(game, slot, "returning", square, {"army": order.armies}, {})
        if not game.rehearsal:
            _come_upon_siege(game, slot, force)
        return
    check_stock(game, slot, {"armies": max(order.armies, 0)})
    add(unassigned(game, slot).units, {"army": -order.armies})
    add(inside.units, {"army": order.armies})
