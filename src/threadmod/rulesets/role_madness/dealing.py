"""Handing out Professions and Traits: as the moderator lists them, and the rest at random."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from threadmod.engine import Dice, Roster
from threadmod.errors import Problem, about
from threadmod.mafia.dealing import by_slot, deal
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import LOVERS, PASSIVES
from threadmod.rulesets.role_madness.state import MadnessSeat, Passive

_OTHER_NAMES = {"lover": LOVERS, "sk": "Serial Killer", "vig": "Vigilante", "vengeful": "Zombie"}
_MARKS = ("worn", "cloned")  # For a player who starts without Deathproof, or with a clone.
_SIDES = ("mafia", "town", "civilian", "civil", "third")  # A Profession implies its side, so these add nothing.


@dataclass
class Hand:
    profession: str = ""
    active: str = ""
    passive: str = ""
    marks: tuple[str, ...] = ()


def names_in(written: str, known: Collection[str]) -> list[str]:
    """The names in text such as "doctor / Bus-Driver", whatever their case and whatever separates them."""
    spellings = {other: name for other, name in _OTHER_NAMES.items() if name in known}
    spellings |= {name.casefold().replace(" ", ""): name for name in known}
    words, found = re.findall(r"[^\W_]+", written.casefold()), []
    while words:
        length = next((n for n in range(min(len(words), 5), 0, -1) if "".join(words[:n]) in spellings), 0)
        if length:
            found.append(spellings["".join(words[:length])])
        elif words[0] not in ("and", "with"):
            raise Problem(f"{words[0]!r} is none of: {', '.join(name for name in known if name not in _SIDES)}.")
        words = words[length or 1 :]
    return found


def seats_as_written(written: Sequence[str], options: MadnessOptions) -> list[MadnessSeat]:
    """For a night tried alone, where a Trait that is not named plays no part."""
    options.check()
    hands = [_read_hand(each, options, "players") for each in written]
    for hand, each in zip(hands, written, strict=True):
        if not hand.profession:
            raise Problem(f'players: {each!r} has no Profession. Write it like "Doctor, Witch, Insecure".')
    return _seats(hands)


def deal_seats(options: MadnessOptions, roster: Roster, dice: Dice, *, as_written: bool = False) -> list[MadnessSeat]:
    """With `as_written` nothing is drawn, since the players have been told what they hold."""
    options.check()
    if len(roster.slots) < 3:
        raise Problem("players: Role Madness needs at least 3, and is best with 6.")
    written = by_slot(options.deal, roster, "rules.deal")
    hands = [_read_hand(written.get(slot, ""), options, "rules.deal") for slot in roster.slots]
    fixed = {slot: hand.profession for slot, hand in enumerate(hands) if hand.profession}
    if as_written and (missing := [slot for slot in roster.slots if slot not in fixed]):
        raise Problem(f"rules.deal: a game under way needs every Profession, and {roster.name(missing[0])} has none.")
    setup = _listed(options, len(hands)) or _rolled(list(fixed.values()), len(hands), options, dice)
    for hand, profession in zip(hands, deal(setup, fixed, roster, dice), strict=True):
        hand.profession = profession
    if options.random_traits and not as_written:
        actives = [name for name, power in options.powers.items() if power.is_trait]
        pack = _pack(actives, [hand.active for hand in hands], dice.of("active traits"))
        for hand in hands:
            hand.active = hand.active or next(pack)
        _deal_passives(hands, dice)
    if sum(hand.passive == LOVERS for hand in hands) % 2:
        raise Problem("rules.deal: Lovers come in pairs, and one of them has no partner.")
    return _seats(hands)


def _read_hand(written: str, options: MadnessOptions, key: str) -> Hand:
    with about(key):
        names = names_in(written, [*options.powers, *PASSIVES, *_MARKS, *_SIDES])
    powers = [name for name in names if name in options.powers]
    professions = [name for name in powers if not options.powers[name].is_trait]
    parts = [professions, [name for name in powers if name not in professions], [n for n in names if n in PASSIVES]]
    if any(len(part) > 1 for part in parts):
        raise Problem(f"{key}: {written!r} is more than one Profession, one Active Trait and one Passive Trait.")
    profession, active, passive = ("".join(part) for part in parts)
    sides = {"town" if name.startswith("civil") else name for name in names if name in _SIDES}
    if sides and (not profession or sides != {options.powers[profession].kind}):
        raise Problem(f"{key}: {written!r} needs a Profession of that side.")
    return Hand(profession, active, passive, tuple(name for name in names if name in _MARKS))


def _listed(options: MadnessOptions, players: int) -> list[str]:
    hands = [_read_hand(each, options, "rules.professions") for each in options.professions]
    if any(hand != Hand(hand.profession) or not hand.profession for hand in hands):
        raise Problem("rules.professions: list only Professions here. Traits go in rules.deal.")
    if hands and len(hands) != players:
        raise Problem(f"rules.professions: there are {len(hands)} for {players} players.")
    return [hand.profession for hand in hands]


def _rolled(fixed: list[str], players: int, options: MadnessOptions, dice: Dice) -> list[str]:
    """The text gives no proportions. These are about a quarter Mafia and a fifth third parties: 2 and 1 in 6."""
    setup, powers = list(fixed), options.powers
    for side, wanted in {"mafia": (players + 2) // 4, "third": players // 5, "town": players}.items():
        pack = _pack([name for name in powers if powers[name].kind == side], fixed, dice.of("professions", side))
        while len(setup) < players and sum(powers[name].kind == side for name in setup) < wanted:
            setup.append(next(pack))
    return setup


def _pack(names: Sequence[str], dealt: Collection[str], dice: Dice) -> Iterator[str]:
    """Nothing comes twice until everything has come once."""
    for passes in count():
        yield from dice.shuffled(name for name in names if passes or name not in dealt)


def _deal_passives(hands: list[Hand], dice: Dice) -> None:
    dealt = [hand.passive for hand in hands]
    waiting = dice.of("passive seats").shuffled(hand for hand in hands if not hand.passive)
    if dealt.count(LOVERS) % 2 and waiting:
        waiting.pop().passive = LOVERS
    pack = _pack(PASSIVES, dealt, dice.of("passive traits"))
    while waiting:
        name = next(pack)
        needed = 2 if name == LOVERS else 1
        for _ in range(needed if len(waiting) >= needed else 0):
            waiting.pop().passive = name


def _seats(hands: Sequence[Hand]) -> list[MadnessSeat]:
    """Lovers pair off in the order of the player list."""
    lovers = [slot for slot, hand in enumerate(hands) if hand.passive == LOVERS]
    partners = dict(zip(lovers[::2], lovers[1::2], strict=False))
    partners |= {second: first for first, second in partners.items()}
    return [
        MadnessSeat(
            profession=hand.profession,
            dealt=", ".join(filter(None, (hand.profession, hand.active, hand.passive))),
            powers=list(filter(None, (hand.profession, hand.active))),
            passives=[Passive(hand.passive, partners.get(slot))] if hand.passive else [],
            deathproof="worn" not in hand.marks,
            clones=[0] if "cloned" in hand.marks else [],
        )
        for slot, hand in enumerate(hands)
    ]
