"""Sign-ups: the phase before the deal, which reads ins, outs and reserves from the game's thread."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any

from threadmod.clerk.chores.wishes import Wish, read_wish
from threadmod.engine import PUBLIC, Argument, Choice, Closing, Event, Phase, Post, Roster, Slot, Table, ruling
from threadmod.engine.roster import Account
from threadmod.errors import Problem
from threadmod.gamefile import MAX_NAME, MAX_PLAYERS, Settings

FULL_KEY = "full"
_READINGS = {"in": "Signs up.", "out": "Is out.", "reserve": "Is a reserve."}
_CHOICES = (Choice("in", "In"), Choice("reserve", "A reserve"), Choice("out", "Out"), Choice("none", "No change"))


def _member(phase: Phase[None, Any], name: str) -> str:
    if len(name) > MAX_NAME:
        raise Problem(f"A name has at most {MAX_NAME} characters.")
    if name.casefold() in map(str.casefold, phase.table.moderators):
        raise Problem(f"{name} is a moderator.")
    return name


Member = Annotated[str, Argument(_member, "rest")]


class SignUps(Phase[None, Any]):
    """Those who sign up once the game is full wait in order, and move up when someone drops out."""

    talk = False

    def __init__(self, table: Table[Any], settings: Settings) -> None:
        super().__init__(None, table)
        self._places = settings.signups.players if settings.signups else MAX_PLAYERS
        self._ins = list(Roster.of(settings.players).accounts)
        self._reserves: list[tuple[Account, ...]] = []

    def living(self) -> Collection[Slot]:
        return ()

    def on_post(self, post: Post) -> None:
        said = None if post.by_moderator or post.author_id is None else read_wish(post.text)
        if said is None:
            return
        topic = post.author.casefold()
        self.withdraw(topic)
        wish = said.wish if said.sure else self.ask(post, f"Is {post.author} signing up?", _CHOICES, topic=topic)
        if wish in _READINGS:
            self._enter(Account(post.author, post.author_id), wish)
            self.read_as(post, _READINGS[wish])

    @ruling("Sign someone up.")
    def rule_in(self, name: Member) -> None:
        self._overrule(name, "in")

    @ruling("Take someone off the lists.")
    def out(self, name: Member) -> None:
        if not self._listed(Account(name)) and name.casefold() not in self._asked:
            raise Problem(f"{name} has not signed up.")
        self._overrule(name, "out")

    @ruling("List someone as a reserve.")
    def reserve(self, name: Member) -> None:
        self._overrule(name, "reserve")

    def _overrule(self, name: str, wish: Wish) -> None:
        self.withdraw(name.casefold())
        self._enter(Account(name), wish)

    def players(self) -> Roster:
        return Roster(tuple(self._ins[: self._places]))

    def reserves(self) -> list[str]:
        return [slot[0].name for slot in (*self._ins[self._places :], *self._reserves)]

    def standing(self) -> Event:
        view = {
            "players": [slot[0].name for slot in self._ins[: self._places]],
            "places": self._places,
            "reserves": self.reserves(),
        }
        return Event("count", PUBLIC, "Sign-ups", "chores/signups", view)

    def overview(self) -> Event:
        return self.standing()

    def summary(self) -> Sequence[str]:
        players = ", ".join(slot[0].name for slot in self._ins[: self._places])
        return [f"In: {players or 'nobody'}.", f"Reserves: {', '.join(self.reserves()) or 'none'}."]

    def close(self) -> Closing[None]:
        """The deal that follows is the rule set's, and is stored in place of this."""
        return Closing(None, None)

    def _listed(self, account: Account) -> tuple[Account, ...] | None:
        slots = (*self._ins, *self._reserves)
        return next((slot for slot in slots if any(each.is_member(account.id, account.name) for each in slot)), None)

    def _enter(self, account: Account, wish: str) -> None:
        """Saying it again keeps one's place."""
        slot = self._listed(account) or (account,)
        for name, entries in (("in", self._ins), ("reserve", self._reserves)):
            if name == wish and slot not in entries:
                entries.append(slot)
            elif name != wish and slot in entries:
                entries.remove(slot)
        if len(self._ins) >= self._places:
            self.tell_moderator(FULL_KEY, "Sign-ups are full", "`threadmod rule end` closes them and deals the roles.")
