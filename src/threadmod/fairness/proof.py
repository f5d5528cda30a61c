"""The lines of the post-game that a player can check, written and read in one place."""

import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote, unquote

from threadmod.drafting.escaping import printable, visible
from threadmod.drafting.preview import decode_entities
from threadmod.engine.dice import Draw, die, seed_hash
from threadmod.errors import Problem
from threadmod.fairness import setups

SEED, SETUP, DEALT, DICE, TOTAL = "Seed: ", "Set-up code: ", "Dealt to ", "Dice for ", "Dice in all: "

_RUN_LENGTH = 40  # With the next, it keeps a line too short to be cut between two posts.
_LINE_LENGTH = 1500
_WRAPPER = re.compile(r"\[/?(?:spoiler|quote|area)\b[^\[\]\n]*\]", re.IGNORECASE)
_RUN = re.compile(r"(.*/|)(\d{1,9})((?: d?\d{1,18})+)")
# What a forum, or the line's own form, would change.
_UNSAFE = re.compile(r"""[^\w/,.'"‘’“”«»()\[\]!?*#+& –—-]|(?<!\S) |&(?! )|\[(?=/?(?i:spoiler|quote|area))""")


def deal_lines(dealt: Iterable[tuple[str, str]]) -> list[str]:
    return [_tidy(f"{DEALT}{player}: {role}") for player, role in dealt]


def setup_lines(code: str) -> list[str]:
    return [SETUP + piece for piece in textwrap.wrap(code, 64)]


def dice_lines(draws: Sequence[Draw]) -> list[str]:
    """Such as `Dice for Turn 3: combat/F7/1 d6 3 4 d8 5; drops/F7/1 d20 9`. Each die takes the next number."""
    lines: list[str] = []
    for phase, of_phase in groupby(draws, lambda draw: draw.key.partition("/")[0]):
        start = f"{DICE}{_spelt(phase)}: "
        for index, run in enumerate(_runs(of_phase)):
            if index and len(lines[-1]) < _LINE_LENGTH:
                lines[-1] += f"; {run}"
            else:
                lines.append(start + run)
    return [*lines, f"{TOTAL}{len(draws)}"]


def _runs(draws: Iterable[Draw]) -> Iterator[str]:
    by_name: dict[str, list[list[Draw]]] = {}
    for draw in draws:
        name, _, number = draw.key.rpartition("/")
        runs = by_name.setdefault(name, [])
        if not runs or len(runs[-1]) == _RUN_LENGTH or runs[-1][-1].key != f"{name}/{int(number) - 1}":
            runs.append([])
        runs[-1].append(draw)
    for run in (run for runs in by_name.values() for run in runs):
        words = [_spelt(run[0].key.partition("/")[2])]
        for sides, alike in groupby(run, lambda draw: draw.sides):
            words += [f"d{sides}", *(str(draw.result) for draw in alike)]
        yield " ".join(words)


def _spelt(name: str) -> str:
    return _UNSAFE.sub(lambda match: quote(match[0]), name)


@dataclass(frozen=True)
class Proven:
    seed: str
    dice: int
    setup: setups.Setup | None
    dealt: list[tuple[str, str]]


def check(post: str, hashes: Collection[str]) -> Proven:
    """`post` is copied from the page or from its BBCode. Raises `Problem` at the first thing that does not follow."""
    lines = [_tidy(line) for line in decode_entities(_WRAPPER.sub("\n", post)).splitlines()]

    def after(start: str) -> list[str]:
        return [line.removeprefix(start) for line in lines if line.startswith(start)]

    if len(seeds := set(after(SEED))) != 1:
        raise Problem(f"The text needs one line that starts “{SEED.strip()}”. Paste one game's post-game, all of it.")
    seed = seeds.pop()
    if seed_hash(seed) not in hashes:
        raise Problem("The seed is not the one whose hash was posted at the start.")
    setup = _committed_setup("".join(after(SETUP)), seed, set(hashes) - {seed_hash(seed)})
    dealt = setups.deal(setup, seed) if setup else []
    _check_deal([DEALT + line for line in after(DEALT)], deal_lines(dealt))

    draws = [draw for line in after(DICE) for draw in _draws_in(line)]
    for draw in draws:
        if (result := die(seed, draw.key, draw.sides)) != draw.result:
            raise Problem(f"The d{draw.sides} for {draw.key} is given as {draw.result}, but the seed rolls {result}.")
    if after(TOTAL) != [str(len(draws))]:
        raise Problem(f"The text lists {len(draws)} dice, which is not its total. Paste every part once, spoilers too.")
    return Proven(seed, len(draws), setup, dealt)


def _committed_setup(code: str, seed: str, hashes: set[str]) -> setups.Setup | None:
    if code and not hashes:
        raise Problem("The deal cannot be checked without the set-up's hash. Give both hashes from the start.")
    if hashes and not code:
        raise Problem("A set-up's hash was given, but the text has no set-up. Open its spoilers before you copy it.")
    if code and hashes != {setups.setup_hash(code, seed)}:
        raise Problem("The set-up is not the one whose hash was posted at the start.")
    return setups.decoded(code) if code else None


def _check_deal(claimed: list[str], dealt: list[str]) -> None:
    if wrong := Counter(claimed) - Counter(dealt):
        raise Problem(f"“{next(iter(wrong))}” does not follow from the seed.")
    if missing := Counter(dealt) - Counter(claimed):
        raise Problem(f"The text leaves out “{next(iter(missing))}”.")


def _draws_in(line: str) -> Iterator[Draw]:
    phase, _, runs = line.partition(": ")
    for run in runs.split("; "):
        match = _RUN.fullmatch(run) if len(run) <= _LINE_LENGTH else None
        if not match:
            raise Problem(f"The dice for {phase[:60]} cannot be read at “{run[:60]}”.")
        number, sides = int(match[2]), 0
        for word in match[3].split():
            if word.startswith("d"):
                sides = int(word[1:])
            elif not sides:
                raise Problem(f"A die for {phase[:60]} has no sides, at “{run[:60]}”.")
            else:
                yield Draw(unquote(f"{phase}/{match[1]}{number}"), sides, int(word))
                number += 1


def _tidy(line: str) -> str:
    return " ".join(visible(printable(line)).split())
