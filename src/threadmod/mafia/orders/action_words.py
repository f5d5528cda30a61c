"""Which words name an action, and which of the sender's abilities they could mean."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from threadmod.mafia.abilities import Ability
from threadmod.orders import Claim, Token, Words
from threadmod.orders.patterns import wordings
from threadmod.orders.tokens import data

_VERBS, _FIGURES = data("verbs.toml", __package__), data("figures.toml", __package__)
_MODIFIERS = ("ninja", "strongman")
_AFTER_A_PHRASE = ("tonight", "for", "please", "and", "this", "then", "again", "so", "because", "since")

Phrase = tuple[str, str]  # The words before the target, and those after it.


class Meaning(NamedTuple):
    abilities: tuple[Ability, ...] = ()  # None: it is `generic`, or an action that the sender lacks.
    generic: bool = False  # Like "target", which fits any ability.
    loose: bool = True  # It gives an order only in a clause of its own.
    figure: bool = False


class _Tails(Words):
    """The words after a target. Several are one phrase only at the end of a clause, unlike "to jail Ann"."""

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        for claim in super().find(text, tokens):
            after = tokens[claim.last + 1 : claim.last + 2]
            if claim.first == claim.last or all(token.is_mark or token.word in _AFTER_A_PHRASE for token in after):
                yield claim


class ActionWords:
    """A lexicon of verbs, whose values are keys to `meanings`. `helpers` are the verbs that the patterns ask for."""

    def __init__(self, abilities: tuple[Ability, ...], helpers: Mapping[str, Sequence[str]]) -> None:
        self.meanings = _meanings(abilities)
        self.tails = _Tails(sorted({tail for _, tail in self.meanings}), weak=True, verbs=True)
        self._verbs = Words({head: [head] for head, _ in self.meanings} | dict(helpers), verbs=True)

    def find(self, text: str, tokens: Sequence[Token]) -> Iterator[Claim]:
        for claim in self._verbs.find(text, tokens):
            is_weak = all(self.meanings.get((verb, ""), Meaning()).loose for verb in claim.sense.values)
            yield claim._replace(sense=claim.sense._replace(weak=is_weak))

    def finding_out(self, verb: str) -> Meaning:
        """The sender's abilities that answer a question which follows this verb: "see whether", "find out"."""
        stem = verb.split()[0]
        found = (meaning for (head, _), meaning in self.meanings.items() if head.split()[:1] == [stem])
        return Meaning(tuple(dict.fromkeys(ability for each in found for ability in each.abilities)))

    def spoken_of(self, token: Token) -> list[Ability]:
        """The sender's abilities that a word plainly names."""
        verbs = token.senses["verb"].values if "verb" in token.senses and not token.senses["verb"].weak else ()
        return [each for verb in verbs for each in self.meanings.get((verb, ""), Meaning()).abilities]


def together(meanings: Sequence[Meaning | None]) -> Meaning | None:
    """What several words for an action mean side by side, as in "vig kill" or "ninja shot". The last decides."""
    if None in meanings:
        return None
    particular = [each for each in meanings if each and not each.generic]
    if not particular or not particular[-1].abilities:
        return particular[-1] if particular else meanings[0]
    own = [each for each in particular if each.abilities]
    abilities = tuple(
        ability
        for ability in dict.fromkeys(ability for each in own for ability in each.abilities)
        if all({ability.name, ability.variant_of} & {other.name for other in each.abilities} for each in own)
    )
    return own[-1]._replace(abilities=abilities, loose=all(each.loose for each in own)) if abilities else None


@lru_cache(maxsize=256)
def _meanings(abilities: tuple[Ability, ...]) -> dict[Phrase, Meaning]:
    """An ability's own name and verbs outrank its effects' verbs, which outrank near ones, and those figures."""
    meanings = {_around(verb): Meaning(generic=kind == "any") for kind in _VERBS for verb in _VERBS[kind]["verbs"]}
    proper = {phrase for phrase, meaning in meanings.items() if not meaning.generic}
    for tier in ("figures", "near", "verbs", "own"):
        claims: dict[Phrase, dict[Ability, None]] = {}
        for ability in abilities:
            for phrase in _phrases(ability, tier):
                claims.setdefault(phrase, {})[ability] = None
        for phrase, claim in claims.items():
            is_loose = tier in ("figures", "near") and phrase not in proper
            meanings[phrase] = Meaning(tuple(claim), loose=is_loose, figure=tier == "figures")
    return meanings


def _phrases(ability: Ability, tier: str) -> list[Phrase]:
    if tier == "own":
        return [_around(verb.lower()) for verb in (ability.name, *ability.verbs)]
    kinds = ability.tags if ability.variant_of else (*ability.effects, *(t for t in ability.tags if t in _MODIFIERS))
    if tier == "figures":
        sides = (_around(figure) for kind in kinds for figure in _FIGURES.get(kind, ()))
        return [phrase for head, tail in sides for phrase in product(wordings(head), wordings(tail))]
    return [_around(verb) for kind in kinds for verb in _VERBS.get(kind, {}).get(tier, ())]


def _around(phrase: str) -> Phrase:
    head, _, tail = phrase.partition("*")
    return head.strip(), tail.strip()
