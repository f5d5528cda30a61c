"""Building a role from its name, out of the entries that a game knows."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from threadmod.errors import Problem, about
from threadmod.mafia.abilities import SERIAL_KILLER, Ability
from threadmod.mafia.binding import ACTIVATED, Piece, bind, combined, spelt
from threadmod.mafia.effects import EFFECTS
from threadmod.mafia.resolver import Effect
from threadmod.mafia.role_names import INFORMED, INVENTOR, JOAT, SIDES, NameWord, RoleName, RoleWords, Term
from threadmod.mafia.roles import (
    NO_CHAT,
    NO_KILL,
    TEAM_KILL,
    VANILLA,
    Role,
    RoleEntry,
    checked_ability,
    key,
    shipped_roles,
    tagged,
)

_TEAMS = {"town": "Town", "mafia": "Mafia", "solo": ""}
_TOWNIE, _GOON_COP = "Vanilla Townie", "Goon Cop"
_ONE_SHOT = NameWord("limit", "1-Shot")


class RoleCatalogue:
    def __init__(
        self,
        *tables: Mapping[str, RoleEntry],
        compose: bool = True,
        normal: bool = False,
        effects: Mapping[str, Effect] = EFFECTS,
    ) -> None:
        """An entry in a later table wins. Without `compose` a role is one entry, and nothing may be added to it."""
        self._may_compose, self._is_normal, self._effects = compose, normal, effects
        entries = [(name, entry) for table in tables for name, entry in table.items()]
        self._words = RoleWords(
            {each: (name, entry) for name, entry in entries for each in (name, *entry.also, entry.flavour_name or name)}
        )
        self._earlier = tables[:-1]

    def role(self, written: str) -> Role:
        role = self._compose(written, ())
        has_kill = any(ability.name == TEAM_KILL.name for ability in role.abilities)
        if role.side == "mafia" and not has_kill and NO_KILL not in role.traits:
            role = replace(role, abilities=(TEAM_KILL, *role.abilities))
        if self._is_normal and role.tags and not any(tagged(each, role.tags) != each for each in role.abilities):
            raise Problem(f"{written!r} has no kill for {role.tags[0].title()} to change.")
        role = role.armed_with_tags(kills_only=self._is_normal)
        role = combined(role, written) if "combined" in role.traits else role
        if "traitor" in role.traits and role.side != "mafia":
            raise Problem(f"{written!r}: a Traitor belongs to a Mafia team.")
        if len({ability.name.casefold() for ability in role.abilities}) < len(role.abilities):
            raise Problem(f"{written!r} has two abilities of the same name.")
        with about(repr(written)):
            for ability in (each for part in (role, *role.backups) for each in part.abilities):
                checked_ability(ability, self._effects)
        return replace(role, in_full=role.in_full or VANILLA)

    def _compose(self, written: str, within: tuple[str, ...]) -> Role:
        name = self._words.read(written, brackets=self._may_compose)
        terms = self._terms(name, written)
        is_plain = len(terms) == 1 and not (name.after or name.letter or terms[0].before)
        if not self._may_compose and not (is_plain and terms[0].written == terms[0].name and _is_own_side(name)):
            raise Problem(f"{written!r} is not one of this game's roles.")
        pieces = [Piece(term, self._linked(term, self._built(term, within), written)) for term in terms]
        role = _on_its_side(name, pieces)
        bind(pieces, name.after, written, normal=self._is_normal, mafia=role.side == "mafia")
        for piece in pieces:
            if piece.term.entry.town_only and not piece.term.link and role.side != "town":
                raise Problem(f"{written!r}: only the Town can have a {piece.term.name}.")
            role = role.joined(piece.role)
            flavour = {each: getattr(piece.role, each) or getattr(role, each) for each in ("flavour_name", "flavour")}
            role = replace(role, **flavour)
        modifiers = [word.text for piece in pieces for word in piece.bound]
        modifiers += [each for piece in pieces for each in piece.role.modifiers]
        return replace(
            role,
            name=spelt(pieces, lambda piece: piece.role.name, normal=self._is_normal),
            seen_as=" ".join(piece.role.seen_as for piece in pieces),
            in_full=spelt(pieces, lambda piece: piece.role.in_full or VANILLA * bool(piece.bound), normal=True),
            modifiers=tuple(modifiers),
        )

    def _terms(self, name: RoleName, written: str) -> list[Term]:
        """Each role once, as in "Seer (Cop)". A side alone is its vanilla role, and so is "Vanilla" on that side."""
        plain = {"town": _TOWNIE, "mafia": "Goon"}.get(SIDES[name.team or ""])
        if not name.terms and not (plain and self._may_compose):
            raise Problem(f"{written!r} names no role.")
        is_goon_cop_one_role = self._is_normal or name.team == "Town"  # Otherwise it is a Goon who is a Cop.
        terms: list[Term] = []
        for term in name.terms or self._words.read(plain or "").terms:
            if term.name == _TOWNIE and plain == "Goon":
                term.name, term.entry = "Goon", self._words.read("Goon").terms[0].entry
            if term.written == _GOON_COP and term.entry == shipped_roles()[_GOON_COP] and not is_goon_cop_one_role:
                terms += self._words.read("Goon").terms
                term.name, term.entry = "Cop", self._words.read("Cop").terms[0].entry
            if term.is_backup and term.entry.seen_as == VANILLA:
                terms += self._words.read("Backup").terms
                term.is_backup = False
            if terms and not term.before and _is_only_tags(term.entry) and _is_only_tags(terms[-1].entry):
                terms[-1].name += f" {term.name}"
                terms[-1].entry = RoleEntry(tags=(*terms[-1].entry.tags, *term.entry.tags))
            elif term.before or all(term.written != each.written for each in terms):
                terms.append(term)
        return terms

    def _built(self, term: Term, within: tuple[str, ...]) -> Role:
        name, entry = term.name, term.entry
        if name in within:
            if not self._earlier:
                raise Problem(f"{name} is defined in terms of itself.")
            return RoleCatalogue(*self._earlier, normal=self._is_normal, effects=self._effects)._compose(name, ())
        base = self._compose(entry.like, (*within, name)) if entry.like else Role(name="")
        abilities = (replace(each, roles=each.roles or (name,) * len(each.effects)) for each in entry.abilities or ())
        lacks = {
            NO_KILL: entry.team_kill is False or (entry.team_kill is None and entry.abilities == ()),
            NO_CHAT: entry.team_chat is False or (entry.team_chat is None and entry.chats == ()),
        }
        own = Role(
            name="",
            abilities=tuple(abilities),
            traits=(*entry.traits, *(trait for trait, is_so in lacks.items() if is_so)),
            vests=entry.vests,
            tags=entry.tags,
            chats=tuple(f"{chat} {term.letter}".strip() for chat in entry.chats or ()),
            informed=term.bracket if name == INFORMED else "",
        )
        if name == INVENTOR or (name == JOAT and term.bracket):
            own = self._listed(term) or own
        has_powers = own != Role(name="")
        in_full = entry.seen_as or (name if has_powers else base.in_full)
        side = entry.side or base.side
        return replace(
            base.joined(replace(own, kinds=(name,) * (has_powers or not entry.like))),
            name=f"{name} ({own.name})" if own.name else name,
            side=side,
            team=entry.team or (_TEAMS[side] if entry.side else base.team),
            perks=entry.perks or base.perks,
            seen_as=entry.seen_as or base.seen_as or name,
            in_full="" if in_full in (VANILLA, SERIAL_KILLER) else f"{name} ({own.name})" if own.name else in_full,
            modifiers=(*base.modifiers, *[name] * entry.modifier),
            wincon=entry.wincon or base.wincon,
            flavour_name=entry.flavour_name,
            flavour=entry.flavour,
        )

    def _listed(self, term: Term) -> Role | None:
        """A JOAT has one shot of each role in its brackets, and an Inventor gives one away."""
        items = [each for each in self._words.listed(term.bracket) if each.name != term.name]
        if not items and term.name == INVENTOR:
            raise Problem("An Inventor needs a list of what it gives, as in Inventor (Cop, Doctor).")
        whole, names = Role(name=""), []
        for item in items:
            item.before = [word for word in item.before if word != _ONE_SHOT]
            names.append(" ".join([*(word.text for word in item.before), item.written]))
            piece = Piece(item, self._linked(item, self._built(item, ()), term.bracket))
            if "ascetic" in piece.role.traits and not piece.role.abilities:
                item.before.append(ACTIVATED)
            item.before[:0] = [_ONE_SHOT] * all(not word.text.endswith("-Shot") for word in item.before)
            bind([piece], [], names[-1], normal=self._is_normal, mafia=True)
            if term.name == INVENTOR:
                if not piece.role.own_abilities:
                    raise Problem(f"An Inventor cannot give {names[-1]}, which is no ability.")
                gift = key(names[-1])
                verbs = (gift, f"give * {gift}", f"give * {gift} shot", f"{gift} shot")
                ability = Ability(name=f"give {gift}", effects=("invent",), gives=names[-1], verbs=verbs)
                piece.role = Role(name="", abilities=(replace(ability, roles=(INVENTOR,)),))
            whole = with_shots_of(whole, replace(piece.role, kinds=()))
        return replace(whole, name=", ".join(names)) if items else None

    def _linked(self, term: Term, role: Role, written: str) -> Role:
        """Backup, Enabler, Finder and Immune speak of a role that their holder does not have."""
        if term.link:
            kind = role.kinds[-1] if role.kinds else role.name
            can_stop = role.abilities or (term.link == "Enabler" and {key(kind)} & {*role.traits, *role.tags})
            if term.link != "Finder" and not can_stop:
                raise Problem(f"{written!r}: a {role.name} has nothing that an {term.link} could stop.")
            find = Ability(name=f"find {key(kind)}", effects=("find",), gives=kind, roles=(term.written,))
            role = Role(
                name="",
                kinds=(term.written,),
                abilities=(find,) * (term.link == "Finder"),
                enables=(kind,) * (term.link == "Enabler"),
                immune_to=(kind,) * (term.link == "Immune"),
            )
        if term.is_backup:
            role = Role(name="", backups=(role,), traits=("armed",) * ("armed" in role.traits))
        if term.link or term.is_backup:
            return replace(role, name=term.written, seen_as=term.written, in_full=term.written)
        return role


def with_shots_of(role: Role, more: Role) -> Role:
    """Both roles' powers, where a second limited copy of an ability adds to the shots of the first."""
    both = role.joined(more)
    abilities: dict[str, Ability] = {}
    for each in both.abilities:
        had = abilities.get(each.name, replace(each, shots=0))
        abilities[each.name] = replace(
            had, shots=None if had.shots is None or each.shots is None else had.shots + each.shots
        )
    return replace(both, abilities=tuple(abilities.values()))


def _on_its_side(name: RoleName, pieces: Sequence[Piece]) -> Role:
    """The side that the name gives, or else the last that one of its roles brings."""
    side, team = SIDES[name.team if name.team is not None else "Town"], "Town" if name.team is None else name.team
    for role in (piece.role for piece in pieces if piece.role.team != "Town"):
        if name.team is None or (role.side == side and role.team != _TEAMS[side]):
            side, team = role.side, role.team
    return Role(name="", side=side, team=f"{team} {name.letter}".strip())


def _is_own_side(name: RoleName) -> bool:
    return name.team is None or SIDES[name.team] == (name.terms[0].entry.side or "town")


def _is_only_tags(entry: RoleEntry) -> bool:
    return bool(entry.tags) and entry == RoleEntry(tags=entry.tags, also=entry.also)
