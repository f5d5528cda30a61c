"""From the moderator's designs to roles, with a message for each thing that is wrong with them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, get_args

from msgspec.structs import replace

from threadmod.engine import Roster, Slot
from threadmod.errors import Problem, about
from threadmod.mafia.abilities import Ability, Tag
from threadmod.mafia.dealing import by_slot
from threadmod.mafia.roles import TEAM_KILL, Role, Side, checked_ability, key
from threadmod.rulesets.spheres.effects import EFFECTS, spheres_of
from threadmod.rulesets.spheres.graph import Graph, load_graph
from threadmod.rulesets.spheres.names import sphere_named, spheres_in
from threadmod.rulesets.spheres.options import Design, Hat, SpheresOptions
from threadmod.rulesets.spheres.state import Alignment, Spheres

_MAFIAKILL = ("mafia kill", "mafiakill")
_SIDES: dict[Alignment, tuple[Side, str]] = {
    "town": ("town", "Town"),
    "mafia": ("mafia", "Mafia"),
    "neutral": ("solo", "Neutral Third-Party"),
    "anti-town": ("solo", "Anti-Town Third-Party"),
}


class Workshop(NamedTuple):
    """The game file's graph, designs, hats and grants, checked, with their tags in standard form."""

    graph: Graph
    designs: dict[Slot, Design]
    hats: dict[str, Hat]
    grants: dict[str, Ability]

    def hat_abilities(self, hat: str) -> tuple[Ability, ...]:
        return self.hats[hat].abilities if hat in self.hats else ()

    def cast(self, state: Spheres, slot: Slot) -> None:
        """Give a player the role designed for them. They keep their hats and fruit."""
        design, sheet, seat = self.designs[slot], state.sheets[slot], state.seats[slot]
        side, label = _SIDES[design.alignment]
        name = design.name or sheet.asked_for or "Nameless"
        abilities = [TEAM_KILL] * (side == "mafia") + list(design.abilities)
        abilities += [ability for hat in sheet.hats for ability in self.hat_abilities(hat)]
        seat.role = Role(
            name=name,
            side=side,
            team=design.team if design.team and side == "mafia" else label,
            abilities=tuple({ability.name: ability for ability in abilities}.values()),
            traits=design.traits,
            vests=design.vests,
            chats=design.chats,
            seen_as=name,
            flavour=design.flavour,
        )
        sheet.route = tuple(spheres_in(design.route)) or sheet.route
        sheet.alignment, sheet.faction = design.alignment, design.team or ("" if side == "solo" else label)
        sheet.wincon, sheet.second_wincon = design.wincon, design.second_wincon

    def equip(self, state: Spheres, slot: Slot) -> None:
        """Give a player all that their design starts them with."""
        design, sheet = self.designs[slot], state.sheets[slot]
        sheet.hats, sheet.fruit = list(design.hats), list(design.fruit)
        self.cast(state, slot)

    def warnings(self, state: Spheres, slot: Slot) -> tuple[str, ...]:
        """The text allows exceptions, so these are only pointed out (ruling 4)."""
        design, route = self.designs[slot], state.sheets[slot].route
        warnings = [
            f"{ability.name} is tagged {sphere}, which is not on this player's route."
            for ability in design.abilities
            for sphere in spheres_of(ability)
            if sphere not in route
        ]
        if bool(design.second_wincon) != ("Second Wincon" in route):
            warnings.append("A `second_wincon` and the Second Wincon sphere go together, and this role has only one.")
        return tuple(warnings) if route else ("This player has no route.",)


def read_workshop(options: SpheresOptions, roster: Roster) -> Workshop:
    options.refuse_unused()
    with about("rules.graph"):
        graph = load_graph(options.graph)
    with about("rules.grants"):
        grants = {ability.name: ability for ability in _abilities(options.grants, options, may_kill=True)}
    hats, designs = {}, {}
    for name, hat in options.hats.items():
        with about(f"rules.hats.{name}"):
            hats[name] = replace(hat, abilities=_abilities(hat.abilities, options, may_kill=False))
    for name, design in options.designs.items():
        with about(f"rules.designs.{name}"):
            designs[name] = _checked(design, options)
    _check_hats(hats, designs.values(), grants)
    return Workshop(graph, by_slot(designs, roster, "rules.designs"), hats, grants)


def _checked(design: Design, options: SpheresOptions) -> Design:
    if design.alignment in ("neutral", "anti-town") and not design.wincon:
        raise Problem("a third party needs a `wincon`.")
    if design.team and design.alignment == "town":
        raise Problem("a `team` is for the Mafia and third parties. Set `alignment`.")
    if design.route and (fault := load_graph(options.graph).fault(spheres_in(design.route), options.blue_spheres)):
        raise Problem(f"route: {fault}.")
    if unknown := [hat for hat in design.hats if hat not in options.hats]:
        raise Problem(f"hats: {unknown[0]!r} is not under rules.hats.")
    return replace(design, abilities=_abilities(design.abilities, options, may_kill=design.alignment == "mafia"))


def _abilities(written: Iterable[Ability], options: SpheresOptions, *, may_kill: bool) -> tuple[Ability, ...]:
    abilities = tuple(checked_ability(_with_standard_tags(ability), EFFECTS) for ability in written)
    if len({ability.name.casefold() for ability in abilities}) < len(abilities):
        raise Problem("two abilities have the same name.")
    grantable = [each.name for each in options.grants if not _is_mafiakill(each)]
    for ability in abilities:
        if ability.team and not may_kill:
            raise Problem(f"{ability.name}: only the Mafia have a mafiakill.")
        if "grant" in ability.effects and ability.gives not in grantable:
            raise Problem(f"{ability.name}: `gives` must name one of rules.grants, other than a mafiakill.")
        if {"give_hat", "take_hat"} & set(ability.effects) and ability.gives not in ("", *options.hats):
            raise Problem(f"{ability.name}: `gives` must name one of rules.hats.")
    return abilities


def _is_mafiakill(ability: Ability) -> bool:
    return ability.team or any(key(tag) in _MAFIAKILL for tag in ability.tags)


def _with_standard_tags(ability: Ability) -> Ability:
    """An alternative mafiakill is a way of using the team's one kill (ruling 10)."""
    written = [tag for tag in ability.tags if key(tag) not in _MAFIAKILL]
    tags = tuple(key(tag) if key(tag) in get_args(Tag) else sphere_named(tag) for tag in written)
    if not _is_mafiakill(ability):
        return replace(ability, tags=tags)
    return replace(ability, tags=tags, team=True, variant_of="" if ability.name == TEAM_KILL.name else TEAM_KILL.name)


def _check_hats(hats: dict[str, Hat], designs: Iterable[Design], grants: dict[str, Ability]) -> None:
    """A hat can end up on any head, so its abilities may share a name with no other."""
    taken = {TEAM_KILL.name, *(name.casefold() for name in grants)}
    worn: Counter[str] = Counter()
    for design in designs:
        taken |= {ability.name.casefold() for ability in design.abilities}
        worn.update(design.hats)
    for name, hat in hats.items():
        if worn[name] > 1:
            raise Problem(f"rules.hats.{name}: there is only one of it, and it is handed out {worn[name]} times.")
        for ability in hat.abilities:
            if ability.name.casefold() in taken:
                raise Problem(f"rules.hats.{name}: another ability is called {ability.name!r}.")
            taken.add(ability.name.casefold())
