"""The words of a role's name, such as "2-Shot Mafia Backup Role Cop". docs/roles.md gives the grammar."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, NamedTuple

from threadmod.errors import Problem
from threadmod.mafia.roles import WEREWOLF, RoleEntry, Side, key
from threadmod.orders.tokens import ENGLISH

SIDES: dict[str, Side] = {"Town": "town", "Mafia": "mafia", WEREWOLF: "mafia", "": "solo"}  # By team.
JOAT, INVENTOR, INFORMED = "Jack of all Trades", "Inventor", "Informed"  # These are followed by brackets.

_MAX_WORDS = 12
_MAX_BRACKET = 1000
_NUMBERS = ENGLISH["numbers"].split()[1:11]  # One to ten.
_NUMBER = re.compile(rf"\b({'|'.join(_NUMBERS)})(?=\b|shot)")
_BRACKET = re.compile(r"[(\[](.*)[)\]]|:(.*)", re.DOTALL)
_LIMITS = {
    re.compile(r"(\d{1,2}) ?shots?\b"): "{}-Shot",
    re.compile(r"night ?(\d{1,2}(?: (?:and )?\d{1,2}\b(?! shot))*)\b"): "Night {}",
    re.compile(r"(odd|even) ?nights?\b"): "{}-Night",
    re.compile(r"non ?(consecutive)(?: nights?\b(?! \d+\b(?! shot)))?"): "Non-{}",
    re.compile(r"(novice)\b"): "{}",
}

Kind = Literal["role", "team", "letter", "limit", "modifier", "backup", "link"]


class NameWord(NamedTuple):
    kind: Kind
    text: str  # As it is written in a flip.
    entry: RoleEntry = RoleEntry()


_GRAMMAR = {
    **{team: NameWord("team", team) for team in SIDES if team},
    **dict.fromkeys(("Solo", "Third Party", "3rd Party"), NameWord("team", "")),
    **{letter: NameWord("letter", letter) for letter in "ABCD"},
    **{word: NameWord("modifier", word) for word in ("Day", "Activated")},
    **{word: NameWord("link", word) for word in ("Enabler", "Finder", "Immune")},
    "Backup": NameWord("backup", "Backup"),
}


@dataclass(eq=False)
class Term:
    """One role in a name, with the words that go with it."""

    name: str
    entry: RoleEntry
    before: list[NameWord] = field(default_factory=list)  # The limits and modifiers since the last role.
    is_backup: bool = False
    link: str = ""
    letter: str = ""
    bracket: str = ""

    @property
    def written(self) -> str:
        linked = f"{self.name}{' ' if self.link == 'Enabler' else '-'}{self.link}" if self.link else self.name
        return f"Backup {linked}" if self.is_backup else linked


class RoleName(NamedTuple):
    team: str | None  # None if it names no side.
    letter: str
    terms: list[Term]
    after: list[NameWord]  # Limits and modifiers that no role follows.


class RoleWords:
    def __init__(self, entries: Mapping[str, tuple[str, RoleEntry]]) -> None:
        """`entries` are keyed by each way of writing them, and outrank the grammar's own words."""
        known = _GRAMMAR | {
            written: NameWord("modifier" if _only_modifies(entry) else "role", name, entry)
            for written, (name, entry) in entries.items()
        }
        self._words = {_plain(written).replace(" ", ""): word for written, word in known.items()}

    def read(self, written: str, *, brackets: bool = True) -> RoleName:
        bracket = _BRACKET.search(written) if brackets else None
        if bracket and _plain(written).replace(" ", "") not in self._words:
            name = self.read(f"{written[: bracket.start()]} {written[bracket.end() :]}", brackets=False)
            inside = (bracket[1] or bracket[2] or "").strip()
            if takers := [term for term in name.terms if term.name in (JOAT, INVENTOR, INFORMED)]:
                if len(inside) > _MAX_BRACKET:
                    raise Problem(f"The brackets in a role's name can hold at most {_MAX_BRACKET} characters.")
                takers[0].bracket = inside
                return name
        if len(key(written).split()) > _MAX_WORDS:
            raise Problem(f"A role's name can have at most {_MAX_WORDS} words.")
        return self._grouped(list(self._split(written)), written)

    def listed(self, bracket: str) -> list[Term]:
        """A list of roles, parted by commas, slashes or only spaces."""
        items = re.split(r"[,;/]|\band\b", bracket)
        names = [self._grouped(list(self._split(item.strip())), bracket) for item in items if item.strip()]
        if any(name.team is not None or name.after for name in names):
            raise Problem(f"{bracket!r} must list only roles, each with any limit before it.")
        return [term for name in names for term in name.terms]

    def _split(self, written: str) -> Iterator[NameWord]:
        """The longest name wins: a Vanilla Cop is not a Vanilla who is a Cop."""
        words = _plain(written).split()
        while words:
            lengths = range(min(len(words), _MAX_WORDS), 0, -1)
            found = [(n, self._words[joined]) for n in lengths if (joined := "".join(words[:n])) in self._words]
            for pattern, form in _LIMITS.items():
                if match := pattern.match(" ".join(words)):
                    detail = " and ".join(match[1].replace("and", "").title().split())
                    found.append((len(match[0].split()), NameWord("limit", form.format(detail))))
            if not found:
                raise Problem(f"{written!r} is not a role: {words[0]!r} is unknown.{self._hint(words)}")
            length, word = max(found, key=lambda each: each[0])
            yield word
            words = words[length:]

    def _hint(self, words: list[str]) -> str:
        known = {written: word.text or "Third Party" for written, word in self._words.items()}
        known |= {key(each).replace(" ", ""): each for each in ("Odd-Night", "Even-Night", "Non-Consecutive", "Novice")}
        close = [each for n in (1, 2) for each in get_close_matches("".join(words[:n]), known, n=1, cutoff=0.7)]
        return f" Did you mean {known[close[0]]}?" if close else ""

    def _grouped(self, words: list[NameWord], written: str) -> RoleName:
        teams = {word.text for word in words if word.kind == "team"}
        teams -= {"Mafia"} if WEREWOLF in teams else set()
        if len(teams) > 1:
            raise Problem(f"{written!r} names two sides.")
        terms: list[Term] = []
        waiting: list[NameWord] = []
        letter, is_backup = "", False
        for last, word in zip([None, *words], words, strict=False):
            follows_role = last is not None and last.kind == "role"
            if word.kind == "role":
                terms.append(Term(word.text, word.entry, waiting, is_backup))
                waiting, is_backup = [], False
            elif word.kind in ("limit", "modifier"):
                waiting.append(word)
            elif word.kind == "backup":
                is_backup = True
            elif word.kind == "link" and follows_role:
                terms[-1].link = word.text
            elif word.kind == "letter" and follows_role and terms[-1].entry.chats:
                terms[-1].letter = word.text
            elif word.kind == "letter" and last and last.kind == "team" and SIDES[last.text] == "mafia":
                letter = word.text
            elif word.kind != "team":
                needs = "a role, as in Cop" if word.kind == "link" else "a team or a chat, as in Mafia"
                raise Problem(f"{written!r} is not a role: {word.text} must follow {needs} {word.text}.")
        if is_backup and "universalbackup" in self._words:
            terms += self.read("Universal Backup").terms
        return RoleName(next(iter(teams), None), letter, terms, waiting)


def _only_modifies(entry: RoleEntry) -> bool:
    return entry.modifier and bool(entry.tags)


def _plain(written: str) -> str:
    """Without what makes no difference: case, marks, number words and British spellings."""
    text = _NUMBER.sub(lambda match: str(_NUMBERS.index(match[1]) + 1), key(written))
    return re.sub(r"iser\b", "izer", text.replace("neighbour", "neighbor"))
