from dataclasses import replace
from typing import Literal

import pytest
from msgspec import Struct

from threadmod.engine import (
    Amount,
    Closing,
    Dead,
    File,
    Living,
    Phase,
    Plan,
    Prose,
    Rest,
    RuleSet,
    Ruling,
    Rulings,
    ruling,
)
from threadmod.errors import Problem
from threadmod.testing import Game


class Nothing(Struct):
    pass


class Round(Phase):
    got = None

    def living(self):
        return [0, 1, 2, 3]

    def close(self):
        return Closing(self.state, None)

    @ruling("Remove a player.")
    def modkill(self, made: Ruling, player: Living, flip: Rest = ""):
        self.got = player, flip
        return f"Done by {made.key}."

    @ruling("Bring one back.")
    def revive(self, player: Dead):
        self.got = player

    @ruling("Confirm one.")
    def confirm(self, player: Living):
        self.got = player

    @ruling("Remove several.")
    def cull(self, *player: Living):
        self.got = player

    @ruling("Choose a phase.")
    def rule_next(self, kind: Literal["day", "night"], number: int | None = None, hours: float = 24):
        self.got = kind, number, hours

    @ruling("Set a figure.")
    def rule_set_to(self, player: Living, what: Rest, number: Amount):
        self.got = player, what, number.applied_to(10)

    @ruling("Tell a player.")
    def tell(self, player: Living, text: Prose):
        self.got = player, text

    @ruling("Load a map.")
    def rule_map(self, file: File):
        self.got = file


class LastRound(Round):
    def revive(self, player):
        self.got = "overridden"


def game_of(phase=Round):
    rules = RuleSet(
        name="rounds",
        options=Nothing,
        state=Nothing,
        start=lambda table: Closing(Nothing(), Plan("Round", 1)),
        phase=phase,
        rulings=Rulings(phase),
    )
    return Game(rules, ["Ann", "Bob", "Hazel Wren", "Ann Marie", "Eve"])


def test_usage_and_help_come_from_the_declaration():
    assert dict(game_of().rules.rulings) == {
        "modkill PLAYER [FLIP]": "Remove a player.",
        "revive PLAYER": "Bring one back.",
        "confirm PLAYER": "Confirm one.",
        "cull PLAYER...": "Remove several.",
        "next day|night [NUMBER] [HOURS]": "Choose a phase.",
        "set-to PLAYER WHAT NUMBER": "Set a figure.",
        "tell PLAYER TEXT": "Tell a player.",
        "map --file FILE": "Load a map.",
    }


@pytest.mark.parametrize(
    ("words", "body", "got"),
    [
        ("modkill bob", "", (1, "")),
        ("modkill Hazel Wren Town Cop", "", (2, "Town Cop")),
        ("modkill Ann Marie", "", (0, "Marie")),
        ("confirm Ann Marie", "", 3),
        ("revive Eve", "", 4),
        ("cull Bob Hazel Wren Ann", "", (1, 2, 0)),
        ("next NIGHT", "", ("night", None, 24)),
        ("next day 3 1.5", "", ("day", 3, 1.5)),
        ("set-to Bob wood production +2", "", (1, "wood production", 12)),
        ("set-to Bob gold =-2", "", (1, "gold", -2)),
        ("tell Bob", "From a file.", (1, "From a file.")),
        ("map", "###\n", "###\n"),
    ],
)
def test_words_become_typed_arguments(words, body, got):
    game = game_of()
    game.rule(*words.split(), body=body)
    assert game.phase.got == got


@pytest.mark.parametrize(
    ("words", "body", "error"),
    [
        ("modkill", "", r"PLAYER is missing. Write it like: modkill PLAYER \[FLIP\]"),
        ("modkill Eve", "", "Eve is dead"),
        ("revive Ann", "", "Ann is alive"),
        ("revive Eve Bob", "", "'Bob' is left over"),
        ("confirm Bob", "text", "takes no file"),
        ("next dusk", "", "not one of: day, night"),
        ("next day two", "", "not a whole number"),
        ("next day 2 nan", "", "not a number"),
        ("set-to Bob gold lots", "", "not a number such as"),
        ("map", " ", "--file FILE is missing"),
        ("dance", "", "no ruling 'dance' in Round 1"),
    ],
)
def test_a_ruling_that_does_not_fit_is_refused_whole(words, body, error):
    game = game_of()
    with pytest.raises(Problem, match=error):
        game.rule(*words.split(), body=body)
    assert game.phase.got is None


def test_what_a_ruling_returns_is_its_reading():
    game = game_of()
    game.rule("modkill", "Bob")
    assert game.phase.readings == {"ruling 1": ["Done by ruling 1."]}


def test_a_subclass_overrides_a_ruling_without_declaring_it_again():
    game = game_of(LastRound)
    game.rule("revive", "Eve")
    assert game.phase.got == "overridden"


def test_a_stored_ruling_with_words_left_over_still_stands():
    game = game_of()
    made = Ruling(verb="revive", words=("Eve", "please"), time=game.now)
    game.play.feed(replace(made, id=7))
    assert (game.phase.got, game.notes) == (4, [])
