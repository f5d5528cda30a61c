"""Sign-up: anyone may post a character sheet, and backgrounds and castle sites go to whoever asks first."""

from threadmod.engine import PUBLIC, Choice, Closing, Entry, Event, Message, Plan, Post, Slot, Table
from threadmod.reading.text import Span, Style, Text
from threadmod.rulesets.hedge.founding import found_counties, sheet_faults
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.phase import HedgePhase
from threadmod.rulesets.hedge.reading import Sheet, read_sheet
from threadmod.rulesets.hedge.report import report
from threadmod.rulesets.hedge.state import Realm

_TURN_DOWN = "turn it down"


class SignUp(HedgePhase):
    talk = False  # Nobody owes a post, so nobody is prodded.

    def __init__(self, state: Realm, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.sheets: dict[Slot, Sheet] = {}

    def living(self) -> list[Slot]:
        return list(self.roster.slots)

    def summary(self) -> list[str]:
        return [f"{self.roster.name(slot)}: {_in_words(sheet)}" for slot, sheet in self.sheets.items()]

    def on_post(self, post: Post) -> None:
        if post.by_moderator:
            return
        if post.text.refused:
            self.tell_moderator(f"unread {post.author}", f"A post by {post.author} was not read", post.text.refused)
        elif sheet := self._read(post.text):
            slot = self.seat(post)
            self.game.roster = self.roster
            self._consider(slot, post, sheet)

    def on_message(self, message: Message) -> None:
        if message.kind == "order" and (sheet := self._read(message.text)):
            self._consider(message.slot, message, sheet)

    def _read(self, text: Text) -> Sheet | None:
        return read_sheet(text, list(self.game.tables.features), list(self.game.tables.backgrounds))

    def _consider(self, slot: Slot, entry: Entry, sheet: Sheet) -> None:
        """A sound sheet replaces the player's earlier one. The game master may mend an unsound one."""
        others = {other: accepted for other, accepted in self.sheets.items() if other != slot}
        lines, part = entry.text.said.splitlines(), "sheet"
        self.withdraw(slot)
        while faults := sheet_faults(self.game, sheet, others):
            text = (
                f"{entry.author}'s sheet: {' '.join(faults)} To mend it, type lines like `Castle Location: D15; ...`."
            )
            choices = [Choice(_TURN_DOWN, "Tell them in the thread, and wait for a new one")]
            answer = self.ask(entry, text, choices, part=part, topic=slot, in_words=True)
            if answer == _TURN_DOWN:
                view = {"player": entry.author, "faults": faults, "earlier": slot in self.sheets}
                self.say(f"sheet {slot}", Event("notice", PUBLIC, f"{entry.author}'s sheet", "hedge/bad_sheet", view))
            if answer in (None, _TURN_DOWN):
                self.read_as(entry, f"not accepted: {' '.join(faults)}")
                return
            mended = [line.strip() for line in str(answer).split(";")]
            lines = [line for line in lines if _label(line) not in map(_label, mended)] + mended
            sheet, part = self._read(Text((Span("\n".join(lines), Style.NONE),))) or sheet, f"{part} again"
        self.said.pop(f"sheet {slot}", None)
        self.sheets[slot] = sheet
        self.read_as(entry, _in_words(sheet))

    def close(self) -> Closing[Realm]:
        if len(self.sheets) < 2:
            text = f"Sheets accepted: {len(self.sheets)}. To wait for more, use `threadmod rule deadline`."
            choices = [Choice("off", "Call the game off"), *([Choice("start", "Start anyway")] if self.sheets else [])]
            if self.ask("too few lords", text, choices) != "start":
                called_off = Event("phase", PUBLIC, "No game", "hedge/called_off")
                return Closing(self.state, None, [called_off], result="Called off")
        self.game.remarks += self.summary()
        found_counties(self.game, self.sheets)
        self.rule_afterwards()
        opening = report(self.game, "The lords arrive", list(self.sheets), self.prose)
        return Closing(self.state, Plan("Turn", 1, self.options.turn_hours), [opening], self.game.remarks)


def _label(line: str) -> str:
    return line.partition(":")[0].strip().casefold()


def _in_words(sheet: Sheet) -> str:
    return f"{sheet.name or 'a lord'}, {sheet.background}, at {sheet.castle} with {', '.join(sheet.features)}"
