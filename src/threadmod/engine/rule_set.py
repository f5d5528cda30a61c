"""What a game's package hands to threadmod. No other package knows the game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Generic

from threadmod.engine import stored_state
from threadmod.engine.events import Event
from threadmod.engine.phase import Closing, OptionsT, Phase, StateT
from threadmod.engine.roster import Slot
from threadmod.engine.script import Script
from threadmod.engine.table import Table
from threadmod.errors import Problem
from threadmod.paths import shipped


def _no_roles(state: Any) -> Mapping[Slot, str]:
    return {}


@dataclass(frozen=True, kw_only=True)
class RuleSet(Generic[StateT, OptionsT]):
    """What a package registers under the `threadmod.rulesets` entry point."""

    name: str
    options: type[OptionsT]  # A Struct: the game file's `[rules]`.
    state: type[StateT]  # A Struct, stored as JSON between phases. Fields added later need defaults.
    state_version: int = 1  # Raise it when a stored field is renamed, moved, dropped or changes its meaning.
    upgrade: stored_state.Upgrade = lambda state, version: state  # JSON data of `version` to that of the next.
    start: Callable[[Table[OptionsT]], Closing[StateT]]  # Deals and opens. Raises `Problem` for a bad set-up.
    phase: Callable[[StateT, Table[OptionsT]], Phase[StateT, OptionsT]]  # The phase for `table.plan`.
    roles: Callable[[StateT], Mapping[Slot, str]] = _no_roles  # For the moderator, and for the post-game.
    rulings: Mapping[str, str] = field(default_factory=dict)  # Usage to help: `Rulings(Day, Night)`.
    # All that a player needs in order to play, from the options in force. It is public, so it is shown no state.
    rules_post: Callable[[Table[OptionsT]], Event] | None = None
    proofread: Callable[[Table[OptionsT]], Sequence[Event]] | None = None  # What `threadmod check` shows of the roles.
    open_seating: bool = False  # Players join by posting, so the game file need list none.
    joins_under_way: bool = False  # `start` honours `table.under_way`.
    reads_between_phases: bool = False  # Posts made while the opening post waits are fed to the phase it opens.
    weekends_count: bool = True  # Unless the game file says otherwise.
    templates: Path = field(default=shipped("templates"))  # Searched after the moderator's, before the shipped.
    example: Path | None = None  # A game file, which `threadmod demo` plays.
    script: Script | str | None = None  # Its scripted players. "module:NAME" is imported only when it is needed.
    commands: str | None = None  # The "module:NAME" of a click command, which becomes `threadmod <name>`.
    # What `threadmod new` writes under `[rules]`, given the site's name. Old game files keep the options' defaults.
    customs: Callable[[str], Mapping[str, object]] = lambda site: {}

    def scripted_players(self) -> Script:
        if self.script is None:
            raise Problem(f"{self.name} has no scripted players. Try it with `threadmod rehearse`.")
        script: Script = resolve_name(self.script) if isinstance(self.script, str) else self.script
        return script

    def rules_for(self, table: Table[OptionsT]) -> Event:
        if self.rules_post is None:
            raise Problem(f"{self.name} has no rules post.")
        return self.rules_post(table)

    def posting_its_rules(self) -> "RuleSet[StateT, OptionsT]":
        """The rules go ahead of the role PMs, or the leak check would take what both say for a secret."""

        def start(table: Table[OptionsT]) -> Closing[StateT]:
            deal = self.start(table)
            return replace(deal, events=[self.rules_for(table), *deal.events])

        return replace(self, start=start)

    def dump_state(self, state: StateT) -> str:
        return stored_state.dump(state, self.state_version)

    def load_state(self, stored: str) -> StateT:
        """A state of any earlier version, upgraded. Raises `Problem` for one that is newer or does not fit."""
        return stored_state.load(stored, self.state, self.state_version, self.upgrade, self.name)
