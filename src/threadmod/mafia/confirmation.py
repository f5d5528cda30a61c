"""Waiting for the players to say that they have read their role PMs."""

import math
import re
from collections.abc import Collection, Sequence

from threadmod.engine import PUBLIC, Closing, Entry, Event, Message, Player, Post, Slot, Table, ruling
from threadmod.engine.events import note
from threadmod.mafia.announcing import OptionsT, StateT
from threadmod.mafia.rulings import MafiaPhase

_JUST_CONFIRMS = 200  # A longer PM may hold something for the moderator to read.
_DECLINES = re.compile(r"\b(?:replac\w+|drop(?:ping)? out|can'?t play|/out)\b", re.IGNORECASE)


class Confirmation(MafiaPhase[StateT, OptionsT]):
    """Any post or PM confirms, wherever it is made.

    The thread is only ever told how many have confirmed: who is late can hint at who had a lot to read.
    """

    talk = False

    def __init__(self, state: StateT, table: Table[OptionsT]) -> None:
        super().__init__(state, table)
        self.confirmed: set[Slot] = set()

    def is_ready(self) -> bool:
        living = self.living()
        return len(self.confirmed.intersection(living)) >= math.ceil(self.options.confirm_share * len(living))

    def on_post(self, post: Post) -> None:
        self._hear(post)

    def on_message(self, message: Message) -> None:
        self._hear(message)
        said = message.text.said
        if message.chat is None and ("?" in said or len(said) > _JUST_CONFIRMS):
            self.tell_moderator(f"question {message.slot}", f"{message.author} has more to say", said[:1000])

    @ruling("Count a player as having confirmed their role.")
    def rule_confirm(self, player: Player) -> None:
        self.confirmed.add(player)
        self.over = self.is_ready()

    def owing(self) -> Collection[Slot]:
        return [slot for slot in self.living() if slot not in self.confirmed]

    def standing(self) -> Event:
        view = {"confirmed": len(self.confirmed), "players": len(self.living())}
        return Event("count", PUBLIC, "Confirmations", "daynight/confirmations", view)

    def summary(self) -> Sequence[str]:
        return [f"Yet to confirm: {self._silent() or 'nobody'}."]

    def close(self) -> Closing[StateT]:
        stragglers = note("Not everyone has confirmed", f"The game starts without word from {self._silent()}.")
        return self.go_on(first=[stragglers] if self._silent() else [])

    def _silent(self) -> str:
        return ", ".join(self.named(slot for slot in self.living() if slot not in self.confirmed))

    def _hear(self, entry: Entry) -> None:
        if entry.slot is None or entry.slot not in self.living():
            return
        if _DECLINES.search(entry.text.said):
            self.read_as(entry, "Not taken as a confirmation: they may want to leave.")
            self.tell_moderator(f"leaving {entry.slot}", f"{entry.author} may want to leave", entry.text.said[:1000])
            return
        if entry.slot not in self.confirmed:
            self.confirmed.add(entry.slot)
            self.read_as(entry, "Confirms.")
        self.over = self.is_ready()
