"""Joining, at sign-up or later: anyone may post a sheet, and backgrounds and castle sites go to whoever asks first."""

from threadmod.engine import PUBLIC, Choice, Closing, Entry, Event, Message, Plan, Post, Slot
from threadmod.orders.tokens import plain
from threadmod.reading.text import Text
from threadmod.rulesets.hedge.campaign import Case
from threadmod.rulesets.hedge.founding import arrival_faults, found_counties, sheet_faults
from threadmod.rulesets.hedge.phase import HedgePhase
from threadmod.rulesets.hedge.reading import Sheet, read_sheet
from threadmod.rulesets.hedge.report import report
from threadmod.rulesets.hedge.state import Realm

_TURN_DOWN = "turn it down"
_ADMISSION = (Choice("in", "Let them in now"), Choice("wait", "Keep them waiting"), Choice("no", "Turn them down"))


class Joinable(HedgePhase):
    """A phase in which sheets are read. Those accepted wait in the state for a place."""

    def apply_late(self, post: Post) -> None:
        if post.by_moderator or "castle" not in post.html.casefold() or not (sheet := self._read(post.text)):
            return
        if post.slot in self.state.lords or (self.options.late_joining == "no" and post.slot not in self.state.waiting):
            self.read_as(post, "a sheet from someone who is not in the game")
            why = 'Sign-up has closed. To let people join, set `late_joining = "ask"` under [rules].'
            text = "Their lord is out, and a player has only one." if post.slot in self.state.lords else why
            self.tell_moderator(f"late sheet {post.author}", f"{post.author} posted a sheet", text)
        else:
            self._consider(self.seat(post), post, sheet)

    def admit_the_waiting(self) -> list[Slot]:
        """After the turn, as far as there is room. Whoever's sheet no longer fits keeps their place in the line."""
        game, waiting, admitted = self.game, self.state.waiting, []
        for slot, sheet in list(waiting.items()):
            if self._room() < 1 or sheet_faults(game, sheet, {}) or arrival_faults(game, sheet):
                continue
            case = Case(f"join {slot}", f"{self.roster.name(slot)} asks to join: {_in_words(sheet)}.", _ADMISSION)
            answer = "in" if self.options.late_joining == "yes" else game.decide(case)
            if answer != "wait":
                del waiting[slot]
            if answer == "in":
                found_counties(game, {slot: sheet})
                game.tell("arrived", lord=game.name(slot), square=sheet.castle, background=sheet.background)
                admitted.append(slot)
        return admitted

    def _room(self) -> int:
        return (self.options.most_lords or len(self.roster.slots)) - len(self.state.living)

    def _faults(self, slot: Slot, sheet: Sheet) -> list[str]:
        """Those at the back of the line may ask for what is taken, since it may be free when their turn comes."""
        waiting = self.state.waiting
        if [*waiting, slot].index(slot) >= self._room():
            return sheet_faults(self.game, sheet, {})
        rivals = {other: waiting[other] for other in list(waiting)[: self._room()] if other != slot}
        return sheet_faults(self.game, sheet, rivals) or arrival_faults(self.game, sheet)

    def _read(self, text: Text) -> Sheet | None:
        return read_sheet(text, self.game.tables)

    def _consider(self, slot: Slot, entry: Entry, sheet: Sheet) -> None:
        """A sound sheet replaces the player's earlier one. The game master may mend an unsound one."""
        self.game.roster = self.roster
        lines, part = entry.text.said.splitlines(), "sheet"
        self.withdraw(slot)
        while faults := self._faults(slot, sheet):
            text = (
                f"{entry.author}'s sheet: {' '.join(faults)} To mend it, type lines like `Castle Location: D15; ...`."
            )
            choices = [Choice(_TURN_DOWN, "Tell them in the thread, and wait for a new one")]
            answer = self.ask(entry, text, choices, part=part, topic=slot, in_words=True)
            if answer == _TURN_DOWN:
                view = {"player": entry.author, "faults": faults, "earlier": slot in self.state.waiting}
                self.say(f"sheet {slot}", Event("notice", PUBLIC, f"{entry.author}'s sheet", "hedge/bad_sheet", view))
            if answer in (None, _TURN_DOWN):
                self.read_as(entry, f"not accepted: {' '.join(faults)}")
                return
            mended = [line.strip() for line in str(answer).split(";")]
            lines = [line for line in lines if _label(line) not in map(_label, mended)] + mended
            sheet, part = self._read(plain("\n".join(lines))) or sheet, f"{part} again"
        self.said.pop(f"sheet {slot}", None)
        self.state.waiting[slot] = sheet
        self.read_as(entry, _in_words(sheet))


class SignUp(Joinable):
    talk = False  # Nobody owes a post, so nobody is prodded.

    def living(self) -> list[Slot]:
        return list(self.roster.slots)

    def summary(self) -> list[str]:
        return [f"{self.roster.name(slot)}: {_in_words(sheet)}" for slot, sheet in self.state.waiting.items()]

    def on_post(self, post: Post) -> None:
        if post.by_moderator:
            return
        if post.text.refused:
            self.tell_moderator(f"unread {post.author}", f"A post by {post.author} was not read", post.text.refused)
        elif sheet := self._read(post.text):
            self._consider(self.seat(post), post, sheet)

    def on_message(self, message: Message) -> None:
        if message.kind == "order" and (sheet := self._read(message.text)):
            self._consider(message.slot, message, sheet)

    def close(self) -> Closing[Realm]:
        sheets = dict(list(self.state.waiting.items())[: self._room()])
        if len(sheets) < 2:
            text = f"Sheets accepted: {len(sheets)}. To wait for more, use `threadmod rule deadline`."
            choices = [Choice("off", "Call the game off"), *([Choice("start", "Start anyway")] if sheets else [])]
            if self.ask("too few lords", text, choices) != "start":
                called_off = Event("phase", PUBLIC, "No game", "hedge/called_off")
                return Closing(self.state, None, [called_off], result="Called off")
        self.game.remarks += self.summary()
        for slot in sheets:
            del self.state.waiting[slot]
        found_counties(self.game, sheets)
        self.rule_afterwards()
        opening = report(self.game, "The lords arrive", list(sheets), self.prose)
        return Closing(self.state, Plan("Turn", 1, self.options.turn_hours), [opening], self.game.remarks)


def _label(line: str) -> str:
    return line.partition(":")[0].strip().casefold()


def _in_words(sheet: Sheet) -> str:
    return f"{sheet.name or 'a lord'}, {sheet.background}, at {sheet.castle} with {', '.join(sheet.features)}"
