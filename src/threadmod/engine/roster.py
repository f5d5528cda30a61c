"""Who plays. A slot is a place in the game, and outlives the people who hold it."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from threadmod.errors import Problem
from threadmod.reading.names import Found, Names, Unsure

Slot = int
"""A position in the player list, from 0."""

_ALWAYS = datetime.min.replace(tzinfo=UTC)


class Account(Struct, frozen=True):
    name: str
    id: int | None = None  # The forum's member id. Once it is known, the name is only a label.
    since: datetime | None = None  # When it replaced in.
    until: datetime | None = None  # When it was replaced out.
    old_names: tuple[str, ...] = ()  # The latest first.
    renamed: tuple[datetime, ...] = ()  # When each of those was seen to change, as far as that is known.

    def names_at(self, time: datetime | None) -> tuple[str, ...]:
        """Without any name that it had yet to bring into the game."""
        if time and self.since and time < self.since:
            return ()
        return (self.name, *self.old_names)[sum(time < each for each in self.renamed) if time else 0 :]

    def speaks_at(self, time: datetime) -> bool:
        return (self.since is None or self.since <= time) and (self.until is None or time < self.until)

    def is_member(self, member_id: int | None, name: str) -> bool:
        if self.id is not None and member_id is not None:
            return self.id == member_id
        return self.name.casefold() == name.casefold()


@lru_cache(maxsize=8)
def _names(known: tuple[tuple[str, ...], ...], aliases: tuple[tuple[str, Slot], ...]) -> Names:
    """Shared between phases and replays, since it remembers whom each nickname resembles."""
    return Names(dict(enumerate(known)), dict(aliases))


class Roster(Struct, frozen=True):
    accounts: tuple[tuple[Account, ...], ...] = ()  # Per slot: its holder, their other accounts, earlier holders.
    aliases: dict[str, Slot] = {}
    words: dict[str, str] = {}  # The players' own words for things, as the moderator has taught them.

    @classmethod
    def of(cls, players: Iterable[str | Sequence[str]]) -> "Roster":
        """Each player is a name, or a name followed by their other accounts."""
        return cls(tuple(tuple(map(Account, [each] if isinstance(each, str) else each)) for each in players))

    @property
    def slots(self) -> range:
        return range(len(self.accounts))

    def holder(self, slot: Slot) -> Account:
        return self.accounts[slot][0]

    def name(self, slot: Slot) -> str:
        return self.holder(slot).name

    def name_at(self, slot: Slot, time: datetime) -> str:
        """Whoever held the slot then."""
        return next((each.name for each in self.accounts[slot] if each.speaks_at(time)), self.name(slot))

    def name_changes(self) -> list[datetime]:
        accounts = (account for slot in self.accounts for account in slot)
        return sorted(time for account in accounts for time in (account.since, *account.renamed) if time)

    def names(self, at: datetime | None = None) -> Names:
        known = (tuple(name for account in accounts for name in account.names_at(at)) for accounts in self.accounts)
        return _names(tuple(known), tuple(self.aliases.items()))

    def find(self, written: str) -> Slot:
        """The slot a moderator means in a ruling or a game file, where a guess is not good enough."""
        match self.names().resolve(written):
            case Found(slot=slot, sure=True):
                return slot
            case Found(slot=slot):
                raise Problem(f"No player is called {written!r}. Did you mean {self.name(slot)}?")
            case Unsure(candidates=candidates):
                raise Problem(f"{written!r} could be {' or '.join(map(self.name, candidates))}.")
        raise Problem(f"No player is called {written!r}.")

    def slot_of(self, member_id: int | None, name: str, at: datetime) -> Slot | None:
        """The slot that this member spoke for at that time. For one who died and replaced back in, the later."""
        held = [
            (account.since or _ALWAYS, slot)
            for slot, accounts in enumerate(self.accounts)
            for account in accounts
            if account.is_member(member_id, name) and account.speaks_at(at)
        ]
        return max(held)[1] if held else None

    def knows(self, member_id: int | None, name: str) -> bool:
        """Whether this member holds a slot or ever did."""
        return any(account.is_member(member_id, name) for accounts in self.accounts for account in accounts)

    def seated(self, account: Account) -> "Roster":
        return replace(self, accounts=(*self.accounts, (account,)))

    def replaced(self, slot: Slot, newcomer: Account, at: datetime) -> "Roster":
        earlier = (replace(each, until=each.until or at) for each in self.accounts[slot])
        return self._with(slot, (replace(newcomer, since=at), *earlier))

    def with_account(self, slot: Slot, other: Account) -> "Roster":
        holder, *rest = self.accounts[slot]
        return self._with(slot, (holder, other, *rest))

    def with_name(self, slot: Slot, name: str) -> "Roster":
        """For a holder whose member id is unknown. When the name changed is too, so both count from the start."""
        holder, *rest = self.accounts[slot]
        return self._with(slot, (replace(holder, name=name, old_names=(holder.name, *holder.old_names)), *rest))

    def with_alias(self, alias: str, slot: Slot) -> "Roster":
        return replace(self, aliases=self.aliases | {alias: slot})

    def with_word(self, word: str, meaning: str) -> "Roster":
        return replace(self, words=self.words | {word.casefold(): meaning})

    def having_seen(self, member_id: int, name: str, now: datetime | None = None) -> "Roster":
        """Learn an account's member id from its name, or its new name from its id."""

        def updated(account: Account) -> Account:
            if not account.is_member(member_id, name):
                return account
            renamed = account.name.casefold() != name.casefold()
            old_names = (account.name, *account.old_names) if renamed else account.old_names
            times = (now, *account.renamed) if renamed and now else account.renamed
            return replace(account, id=member_id, name=name, old_names=old_names, renamed=times)

        return replace(self, accounts=tuple(tuple(map(updated, accounts)) for accounts in self.accounts))

    def _with(self, slot: Slot, accounts: tuple[Account, ...]) -> "Roster":
        return replace(self, accounts=(*self.accounts[:slot], accounts, *self.accounts[slot + 1 :]))
