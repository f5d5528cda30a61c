"""What a deal depends on besides the seed, and dealing again from it."""

import base64
import hmac
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from threadmod.engine import Dice, Roster, Table
from threadmod.errors import Problem
from threadmod.gamefile import MAX_PLAYERS, SETUP, GameFile, Name, read_options
from threadmod.rulesets import load_ruleset


class Setup(Struct, frozen=True):
    ruleset: str
    players: Annotated[tuple[Annotated[tuple[Name, ...], Meta(min_length=1)], ...], Meta(max_length=MAX_PLAYERS)]
    rules: dict[str, Any]
    files: dict[str, str]


def setup_of(file: GameFile, seed: str) -> Setup | None:
    """Only the `[rules]` keys that bear on the deal, since it will be published. None if nothing is dealt."""
    settings = file.settings
    players = tuple((each,) if isinstance(each, str) else each for each in settings.players)
    setup = Setup(file.rules.name, players, settings.rules, file.snapshot.files)
    if settings.under_way or not (dealt := deal(setup, seed)):
        return None

    def unless_it_matters(shorter: Setup) -> Setup:
        with suppress(Problem):
            if deal(shorter, seed) == dealt:
                return shorter
        return setup

    for key in settings.rules:
        setup = unless_it_matters(replace(setup, rules={k: v for k, v in setup.rules.items() if k != key}))
    for name in file.snapshot.files:
        setup = unless_it_matters(replace(setup, files={k: v for k, v in setup.files.items() if k != name}))
    return setup


def deal(setup: Setup, seed: str) -> list[tuple[str, str]]:
    """Each player and their role, from the same code that starts a game."""

    def read(name: str) -> str:
        if name not in setup.files:
            raise Problem("The file is not part of the set-up")
        return setup.files[name]

    rules, roster = load_ruleset(setup.ruleset), Roster.of(setup.players)
    options = read_options(rules, setup.rules, "The set-up", read)
    state = rules.start(Table(options=options, roster=roster, plan=SETUP, dice=Dice(seed, SETUP.name))).state
    return [(roster.name(slot), role) for slot, role in sorted(rules.roles(state).items())]


def encoded(setup: Setup) -> str:
    """Base 64, which no forum turns into smileys or links."""
    return base64.b64encode(msgspec.json.encode(setup)).decode()


def decoded(code: str) -> Setup:
    try:
        return msgspec.json.decode(base64.b64decode(code, validate=True), type=Setup)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise Problem("The set-up lines cannot be read.") from None


def setup_hash(code: str, seed: str) -> str:
    """Keyed by the seed, or the players could find a closed set-up by hashing guesses."""
    return hmac.digest(seed.encode(), code.encode(), "sha256").hex()
