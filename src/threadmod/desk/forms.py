"""The rulings of a game as forms to fill in, made from their declarations."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.desk import correcting, rulings
from threadmod.desk.sheet import waiting_phase
from threadmod.engine import Phase, Rulings
from threadmod.engine.arguments import Takes
from threadmod.engine.rulings import Declared, rulings_of
from threadmod.errors import Problem
from threadmod.store.games import PhaseRecord

_WORD = re.compile(r'"([^"]*)"|(\S+)')


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    takes: Takes
    required: bool
    repeats: bool = False
    choices: tuple[str, ...] | None = None


_UNDECLARED = (
    Field("words", "Its words, with any name that has a space in double quotes", "rest", required=False),
    Field("file", "A longer text, if it takes one", "file", required=False),
)


@dataclass(frozen=True)
class Form:
    verb: str
    usage: str
    help: str
    fields: tuple[Field, ...]
    phases: tuple[PhaseRecord, ...]  # Those it could be for: one whose sheet waits, the open one, both or neither.

    @property
    def is_free_text(self) -> bool:
        return self.fields is _UNDECLARED

    def read(self, typed: Mapping[str, Sequence[str]]) -> tuple[list[str], str]:
        """The ruling's words, and its longer text."""
        words: list[str] = []
        body = ""
        for field in self.fields:
            given = [each.replace("\r\n", "\n").strip() for each in typed.get(field.name) or [""]]
            if field.required and not any(given):
                raise Problem(f"{field.label} is missing.")
            if field.takes == "file" or (field.takes == "prose" and "\n" in given[0]):
                body = given[0]
            elif self.is_free_text or (field.repeats and field.choices is None):
                words += [quoted or bare for quoted, bare in _WORD.findall(given[0])]
            else:
                words += given
        while words and not words[-1]:
            words.pop()
        return words, body


def forms(game: Game, only: Collection[str] | None = None) -> dict[str, Form]:
    """By verb. A rule set that only lists its usages gets a field for their words."""
    own = rulings.rule_set_usages(game)
    declared = (own.declared if isinstance(own, Rulings) else {}) | rulings.EVERY_GAME.declared
    played: dict[int, Phase[Any, Any]] = {}
    found = {}
    for usage, help in rulings.usages(game).items():
        verb = usage.split()[0]
        if only is not None and verb not in only:
            continue
        records = _phases_for(game, verb)
        if verb in rulings.EVERY_GAME.declared:
            fields = _fields(declared[verb], [game])
        elif verb in declared:
            played |= {each.seq: Replay(game, each).phase for each in records if each.seq not in played}
            records = tuple(each for each in records if _takes(played[each.seq], declared[verb]))
            fields = _fields(declared[verb], [played[each.seq] for each in records])
        else:
            fields = _UNDECLARED
        found[verb] = Form(verb, usage, help, fields, records)
    return found


def _phases_for(game: Game, verb: str) -> tuple[PhaseRecord, ...]:
    ended = waiting_phase(game) if correcting.phases_for(game, verb) else None
    is_open = not game.record.result or verb in rulings.AFTER_THE_END
    return tuple(filter(None, (ended, game.phase if is_open else None)))


def _takes(phase: Phase[Any, Any], declared: Declared) -> bool:
    """A day takes no `spare`. A phase that hands out rulings in its own way is left to say so itself."""
    return type(phase).on_ruling is not Phase.on_ruling or declared.verb in rulings_of(type(phase)).declared


def _fields(declared: Declared, owners: Sequence[Any]) -> tuple[Field, ...]:
    fields = []
    for each in declared.parameters:
        takes, offer = each.argument.takes, each.argument.choices
        choices = tuple(dict.fromkeys(choice for owner in owners for choice in offer(owner))) if offer else None
        spelt_out = each.label if re.fullmatch(r"[A-Z_]+", each.label) else each.name if offer else ""
        label = "The file's text" if takes == "file" else spelt_out.replace("_", " ").capitalize() or each.label
        fields.append(Field(each.name, label, takes, each.required, each.repeats, choices))
    return tuple(fields)
