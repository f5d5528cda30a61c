"""Finding account names in a moderator's lines, before it is known which of them share a slot."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from threadmod.reading.english import is_jargon, is_ordinary
from threadmod.reading.names import LONGEST_NAME, Found, Names
from threadmod.reading.spelling import spelling

_TOKEN = re.compile(r"[^\W_]+")
_BETWEEN_NAMES = re.compile(r"[^\w .'’-]|[.-] | -")
_SHORTEST_RUN_TOGETHER = 4


class Named(NamedTuple):
    start: int
    end: int
    account: str
    in_full: bool = False


class Accounts:
    """Moderators mostly paste names in full, so those are looked up first, and `Names` is asked about the rest."""

    def __init__(self, accounts: Iterable[str]) -> None:
        self._by_key: dict[str, str] = {}
        for account in accounts:
            self._by_key.setdefault(spelling(account).key or account, account)
        self._starts = {key[:length] for key in self._by_key for length in range(1, len(key) + 1)}
        self._names = Names({number: [account] for number, account in enumerate(self._by_key.values())})
        self.meant_by = cache(self._meant_by)
        self.named_in = cache(self._named_in)

    def _meant_by(self, written: str) -> str | None:
        """The account that these words, as a whole, clearly mean."""
        if account := self._by_key.get(spelling(written).key or written):
            return account
        match = self._names.resolve(written)
        return self._names.accounts[match.slot][0] if isinstance(match, Found) and match.sure else None

    def _named_in(self, line: str) -> list[Named]:
        tokens = list(_TOKEN.finditer(line))
        named: list[Named] = []
        strange: list[re.Match[str]] = []  # The words since the last name or everyday word.
        first = 0
        while first < len(tokens):
            token = tokens[first]
            account, length = self._in_full(tokens, first)
            everyday = not account and (token[0].isdigit() or is_ordinary(token[0]) or is_jargon(token[0]))
            if strange and (account or everyday or _BETWEEN_NAMES.search(line, strange[-1].end(), token.start())):
                named += self._loosely(line, strange)
                strange = []
            if account:
                named.append(Named(token.start(), tokens[first + length - 1].end(), account, in_full=True))
            elif not everyday:
                strange.append(token)
            first += length
        return [*named, *self._loosely(line, strange)]

    def _in_full(self, tokens: list[re.Match[str]], first: int) -> tuple[str | None, int]:
        """The longest name that starts at a word, and how many words it takes."""
        found: tuple[str | None, int] = None, 1
        key = ""
        for last in range(first, len(tokens)):
            word = tokens[last][0]
            key += word.lower() if word.isascii() else spelling(word).key
            if key not in self._starts:
                break
            if key in self._by_key:
                found = self._by_key[key], last - first + 1
        return found

    def _loosely(self, line: str, words: list[re.Match[str]]) -> Iterator[Named]:
        if not words or words[-1].end() - words[0].start() > LONGEST_NAME:
            return
        start, end = words[0].start(), words[-1].end()
        joined = line[start:end].lower()
        inside = [key for key in self._by_key if len(key) >= _SHORTEST_RUN_TOGETHER and key in joined]
        if len(inside) > 1:  # Names with only a change of colour between them.
            for key in sorted(inside, key=joined.index):
                yield Named(start + joined.index(key), start + joined.index(key) + len(key), self._by_key[key])
        elif end - start > 2 and (account := self.meant_by(line[start:end])):
            yield Named(start, end, account)
