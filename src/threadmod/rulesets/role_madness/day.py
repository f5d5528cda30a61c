"""The day: the vote, with its clones and abductees, and the Broadcaster."""

from collections import Counter
from collections.abc import Sequence

from threadmod.engine import PUBLIC, Choice, Event, Message, Post, Slot, Table, To
from threadmod.engine.events import note
from threadmod.mafia.day import Modifiers, Verdict
from threadmod.mafia.elimination import MafiaDay
from threadmod.mafia.orders.early import keep_for_night
from threadmod.mafia.state import Death
from threadmod.rulesets.role_madness import broadcasts
from threadmod.rulesets.role_madness.abilities import night_abilities
from threadmod.rulesets.role_madness.options import MadnessOptions
from threadmod.rulesets.role_madness.powers import BROADCASTER
from threadmod.rulesets.role_madness.rulings import MadnessPhase
from threadmod.rulesets.role_madness.state import Madness

_POST, _REFUSE, _IGNORE = "post it", "refuse it", "not a broadcast"
_CHOICES = (
    Choice(_POST, "Post it"),
    Choice(_REFUSE, "Ask them for something else"),
    Choice(_IGNORE, "It is not a broadcast"),
)


def broadcast_refusal(slot: Slot, why: str) -> Event:
    view = {"why": why, "limit": broadcasts.MAX_CHARACTERS}
    return Event("notice", To(slot), "Your broadcast", "role-madness/broadcast_refused", view)


class MadnessDay(MadnessPhase, MafiaDay[Madness, MadnessOptions]):
    def __init__(self, state: Madness, table: Table[MadnessOptions]) -> None:
        super().__init__(state, table)
        self._broadcasts: Counter[Slot] = Counter()
        self._unanswered: dict[Slot, str] = {}

    def seats_changed(self) -> None:
        """A clone doubles a vote, but the majority goes by "number of players, always"."""
        seats, living = self.state.seats, set(self.state.living())
        super().seats_changed()
        weights = {slot: 1 + len(seats[slot].clones) for slot in living}
        self.modify(
            Modifiers(
                weights=weights if "clones" in self.options.announce else {},
                voteless=frozenset(slot for slot in living if seats[slot].abducted),
                unvotable=frozenset(living.difference(self.state.within_reach(self.options))),
            )
        )
        self.modify(Modifiers(weights=weights), secret=True)

    def silenced(self) -> list[Slot]:
        return [slot for slot in self.living() if self.state.seats[slot].abducted]

    def on_post(self, post: Post) -> None:
        super().on_post(post)
        if post.slot is not None and post.slot in self.living() and self.state.seats[post.slot].abducted:
            text = f"They may not post in {self.plan.name}, and wrote post {post.number}. No vote of theirs counts."
            self.tell_moderator(f"abducted {post.slot}", f"{post.author} has posted while abducted", text)

    def on_message(self, message: Message) -> None:
        slot, seat = message.slot, self.state.seats[message.slot]
        if message.chat is not None or not seat.alive:
            return
        request, allowed = broadcasts.request_in(message), seat.powers.count(BROADCASTER)
        if not request and not (allowed and broadcasts.speaks_of_broadcasting(message)):
            keep_for_night(self, message, night_abilities(self.state, self.options, slot))
            return
        words = request.words if request else message.text.said
        faults = {
            "no trait": not allowed,
            "abducted": seat.abducted,
            "used": self._broadcasts[slot] >= allowed,
            "empty": not words,
            "too long": len(words) > broadcasts.MAX_CHARACTERS,
        }
        if why := next((fault for fault, applies in faults.items() if applies), ""):
            if request:
                self._refuse(message, why)
        else:
            self._vet(message, words, is_clear=request is not None)

    def eliminate(self, verdict: Verdict) -> Sequence[Death]:
        if verdict.eliminated is None:
            return super().eliminate(verdict)
        voters = ", ".join(self.named(verdict.voters))
        self.trace.append(f"The vote falls on {self.roster.name(verdict.eliminated)}, by {voters}.")
        self.lives.lynch(verdict.eliminated)
        return ()

    def last_pms(self, deaths: Sequence[Death]) -> Sequence[Event]:
        return [
            note(f"{self.roster.name(slot)}'s broadcast was not posted", f"The day ended before you ruled on: {words}")
            for slot, words in self._unanswered.items()
        ]

    def _vet(self, message: Message, words: str, *, is_clear: bool) -> None:
        """A broadcast needs consent. It is a question, so that no review setting can post it unseen."""
        slot = message.slot
        text = f"{message.author} {'asks' if is_clear else 'may be asking'} to broadcast: {words}"
        if self.state.seats[slot].cursed:
            words = broadcasts.garbled(words, self.dice.of("broadcast", message.key))
            text += f"\nThey are cursed, so it will read: {words}"
        text += "\nIs it fit to post? You can also type the words to post in its place."
        answer = self.ask(message, text, _CHOICES, topic=("broadcast", slot), holds=False, in_words=True)
        self._unanswered.pop(slot, None)
        if answer is None:
            self._unanswered[slot] = words
            self.read_as(message, "A broadcast, which waits for your approval.")
        elif answer == _IGNORE:
            self.read_as(message, "Not a broadcast, by your ruling.")
        elif answer == _REFUSE:
            self._refuse(message, "unfit")
        else:
            self._broadcasts[slot] += 1
            view = {"words": words if answer == _POST else answer}
            self.say(f"broadcast {message.key}", Event("notice", PUBLIC, "Broadcast", "role-madness/broadcast", view))
            self.read_as(message, "A broadcast, which you approved.")

    def _refuse(self, message: Message, why: str) -> None:
        self.read_as(message, f"A broadcast, refused ({why}).")
        self.say(f"broadcast refused {message.slot}", broadcast_refusal(message.slot, why))
