"""Which part of a role each limit and modifier in its name goes to, and what it does there."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from threadmod.errors import Problem
from threadmod.mafia.abilities import SERIAL_KILLER, Ability
from threadmod.mafia.role_names import NameWord, Term
from threadmod.mafia.roles import TEAM_KILL, UNIVERSAL_BACKUP, Role, key, tagged

ACTIVATED = NameWord("modifier", "Activated")

_LIMITABLE = ("bulletproof", "innocent child", UNIVERSAL_BACKUP)
_SWITCHABLE = ("bulletproof", "innocent child", "ascetic", "godfather", "macho", "miller")


@dataclass(eq=False)
class Piece:
    """A term of a name, the role that it stands for, and the words that have been bound to it."""

    term: Term
    role: Role
    bound: list[NameWord] = field(default_factory=list)
    takes_limits: bool = False

    @property
    def core(self) -> Role:
        """What limits apply to, which for a Backup is the role that it waits for."""
        return self.role.backups[0] if self.role.backups and not self.role.abilities else self.role

    def become(self, core: Role) -> None:
        self.role = core if self.core is self.role else replace(self.role, backups=(core,))

    def words(self, kind: str) -> list[str]:
        return [word.text for word in self.bound if word.kind == kind]


def bind(pieces: Sequence[Piece], after: Sequence[NameWord], written: str, *, normal: bool, mafia: bool) -> None:
    """A limit or a modifier goes to the next role that can take it or, if none follows, to the last."""
    _find_takers(pieces, normal=normal, mafia=mafia)
    words = [(at, word) for at, piece in enumerate(pieces) for word in piece.term.before]
    words += [(len(pieces), word) for word in after]
    for at, word in sorted(words, key=lambda each: each[1] != ACTIVATED):
        nearest = [*pieces[at:], *reversed(pieces[:at])]
        if at == len(pieces) and not normal:
            nearest.sort(key=lambda piece: not piece.core.own_abilities)
        takers = [piece for piece in nearest if _takes(piece, word, normal=normal)]
        takers += [piece for piece in nearest if _could_take(piece, word)]
        if not takers:
            verb = "limit" if word.kind == "limit" else "change"
            raise Problem(f"{written!r} has no ability for {word.text} to {verb}.")
        takers[0].bound.append(word)
    acting = [piece for piece in pieces if piece.core.own_abilities]
    shared = [] if normal else _pool_limits(acting)
    for piece in pieces:
        piece.become(_limited(piece.core, [*piece.bound, *shared * (piece in acting[1:])], written))


def spelt(pieces: Sequence[Piece], name_of: Callable[[Piece], str], *, normal: bool) -> str:
    """Limits stand before modifiers, "Odd-Night Macho Cop", and outside Normal games before other passives too."""
    done: list[str] = []
    stretch: list[str] = []
    for piece in filter(name_of, pieces):
        stretch += [*piece.words("modifier"), name_of(piece)]
        if piece.takes_limits or piece.bound or (normal and not (piece.term.entry.modifier or piece.term.entry.tags)):
            done, stretch = [*done, *piece.words("limit"), *stretch], []
    return " ".join([*done, *stretch])


def _find_takers(pieces: Sequence[Piece], *, normal: bool, mafia: bool) -> None:
    """Ninja and Strongman take limits as forms of a kill, but are only modifiers in "Ninja Tracker"."""
    kills = mafia or any("kill" in each.effects for piece in pieces for each in piece.core.abilities)
    for at, piece in enumerate(pieces):
        led = [each for each in pieces[at + 1 :] if each.core.own_abilities and SERIAL_KILLER not in each.core.kinds]
        if normal and led and piece.core.tags == ("ninja",) and not piece.core.abilities:
            led[0].become(replace(led[0].core, tags=("ninja",)).armed_with_tags())
            piece.become(replace(piece.core, tags=()))
        is_a_kill = bool(piece.core.tags) and (normal or (kills and not led))
        piece.takes_limits = is_a_kill or bool(piece.core.own_abilities or set(piece.core.traits) & set(_LIMITABLE))


def _pool_limits(acting: Sequence[Piece]) -> list[NameWord]:
    """Outside Normal games a limit covers all of a hybrid's abilities, unless two have their own shots or nights."""
    if any(sum(sort in " ".join(piece.words("limit")) for piece in acting) > 1 for sort in ("Shot", "Night")):
        return []
    limits = [word for piece in acting for word in piece.bound if word.kind == "limit"]
    for piece in acting:
        piece.bound = [word for word in piece.bound if word not in limits] + limits * (piece is acting[0])
    return limits


def _takes(piece: Piece, word: NameWord, *, normal: bool) -> bool:
    if word == ACTIVATED:
        return not piece.core.abilities and bool(piece.core.tags or set(piece.core.traits) & set(_SWITCHABLE))
    if word.kind == "modifier":
        return bool(piece.core.own_abilities)
    is_ascetic = normal and "ascetic" in piece.core.traits and _could_take(piece, word)
    return piece.takes_limits or ACTIVATED in piece.bound or is_ascetic


def _could_take(piece: Piece, word: NameWord) -> bool:
    """For a word that no acting role takes: nights can limit a passive, and a modifier can change a Goon's kill."""
    if word.kind == "limit":
        return bool(re.search("Night|Novice", word.text) and set(piece.core.traits) & set(_SWITCHABLE))
    return bool(word.entry.tags) and "compulsive" not in word.entry.tags and piece.role.side == "mafia"


def _limited(role: Role, words: Sequence[NameWord], written: str) -> Role:
    """The words bind the role's own abilities or, failing those, its Ninja or Strongman kills, or its passive."""
    if not words:
        return role
    passive = next((trait for trait in role.traits if trait in _SWITCHABLE), "")
    others = tuple(trait for trait in role.traits if trait != passive)
    if own := role.own_abilities:
        abilities = (_bound(each, words) if each in own or each.variant_of else each for each in role.abilities)
        return replace(role, abilities=tuple(abilities))
    if role.tags:
        special = replace(TEAM_KILL, name=f"{' '.join(role.tags)} kill", variant_of=TEAM_KILL.name, tags=role.tags)
        return replace(role, abilities=(*role.abilities, _bound(special, words)), tags=())
    if ACTIVATED in words:
        switch = Ability(name=passive, effects=("activate",), verbs=("activate",), tags=("unblockable", "free"))
        if passive == "innocent child":
            switch = replace(switch, name="reveal", effects=("reveal",), when="day", shots=1, tags=("free",))
        switch = replace(switch, targets=0, gives=passive, roles=role.kinds[-1:])
        return replace(role, abilities=(_bound(switch, words),), traits=others)
    if all(word.entry.tags for word in words):
        return replace(role, tags=tuple(tag for word in words for tag in word.entry.tags))
    shots = _bound(TEAM_KILL, words).shots
    if len(words) == 1 and passive == "bulletproof" and shots is not None:
        return replace(role, vests=role.vests + shots, traits=others)
    if len(words) == 1 and UNIVERSAL_BACKUP in role.traits and shots is not None:
        return replace(role, backup_shots=shots)
    if len(words) == 1 and passive and re.search("Night|Novice", words[0].text):
        return replace(role, traits=(*others, f"{key(words[0].text.replace('and', ''))} {passive}"))
    label = " ".join(word.text for word in words)
    raise Problem(f"{written!r} has no ability for {label} to limit. A passive that is Activated can take any limit.")


def _bound(ability: Ability, words: Sequence[NameWord]) -> Ability:
    for word in words:
        numbers = tuple(map(int, re.findall(r"\d+", word.text)))
        if word.entry.tags:
            ability = tagged(ability, word.entry.tags)
        elif word.text.endswith("-Shot"):
            ability = replace(ability, shots=numbers[0])
        elif numbers:
            ability = replace(
                ability, nights=(*(ability.nights if isinstance(ability.nights, tuple) else ()), *numbers)
            )
        elif word.text.endswith("-Night"):
            ability = replace(ability, nights="odd" if word.text.startswith("Odd") else "even")
        elif word.text == "Novice":
            ability = replace(ability, from_night=2)
        elif word.text == "Day":
            ability = replace(ability, when="day")
        elif word.text == "Non-Consecutive":
            ability = replace(ability, consecutive=False)
    return ability


def combined(role: Role, written: str) -> Role:
    """One order uses every ability, under the limits of them all."""
    own = [each for each in role.own_abilities if each.when == "night"]
    if len(own) < 2 or any(each.targets != 1 for each in own):
        raise Problem(f"{written!r}: Combined needs two night abilities, each with one target.")
    whole = replace(
        own[0],
        effects=tuple(effect for each in own for effect in each.effects),
        roles=tuple(name for each in own for name in each.roles),
        verbs=tuple(verb for each in own for verb in (each.name, *each.verbs)),
        tags=tuple(dict.fromkeys([*(tag for each in own for tag in each.tags), "combined"])),
        gives=next((each.gives for each in own if each.gives), ""),
        shots=min((each.shots for each in own if each.shots is not None), default=None),
        nights=next((each.nights for each in own if each.nights != "any"), own[0].nights),
        from_night=max(each.from_night for each in own),
        consecutive=all(each.consecutive for each in own),
    )
    return replace(role, abilities=(*(each for each in role.abilities if each not in own), whole))
