"""What every rule is handed: the realm, its map and tables, the dice, and somewhere to write what happened."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from threadmod.engine import Choice, Dice, Roster, Slot
from threadmod.rulesets.hedge.chart import Chart, pair
from threadmod.rulesets.hedge.chartfile import read_chart
from threadmod.rulesets.hedge.options import Options
from threadmod.rulesets.hedge.squares import Square
from threadmod.rulesets.hedge.state import Realm
from threadmod.rulesets.hedge.tables import Tables, load_tables
from threadmod.rulesets.hedge.words import in_words


class Refused(Exception):
    """Why an order cannot be carried out, raised before it has changed anything. Players may be shown it."""


class Case(NamedTuple):
    """Something that the rules leave to the game master."""

    key: str
    text: str
    choices: Sequence[Choice]
    in_words: bool = False


class Posting(NamedTuple):
    """A line in the accounts: something entered or left a lord's hands."""

    slot: Slot
    what: str
    amount: int
    why: str


def first_choice(case: Case) -> str:
    return case.choices[0].value


@dataclass
class Campaign:
    """One turn's worth. A rehearsal checks orders against the map and the accounts, and rolls nothing."""

    realm: Realm
    options: Options
    roster: Roster
    dice: Dice
    turn: int = 0
    decide: Callable[[Case], str] = first_choice
    rehearsal: bool = False
    chapter: Slot | None = None  # Whose part of the report is being written. None: the world's.
    news: dict[Slot | None, list[dict[str, Any]]] = field(default_factory=dict)
    ledger: list[Posting] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    stormed: set[Square] = field(default_factory=set)  # Sieges that have had this turn's round.
    _told: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.reload()

    def reload(self) -> None:
        """Call after a flood, or a change to the map or the tables."""
        realm = self.realm
        flooded = frozenset(square for square, tile in realm.tiles.items() if tile.terrain == "water")
        self.chart = chart_of(realm.map_text, flooded)
        tables = load_tables(*realm.additions)
        self.tables: Tables = replace(
            tables, sites=tables.sites | realm.sites, artefacts=tables.artefacts | realm.artefacts
        )

    def tell(self, kind: str, **facts: Any) -> None:
        """Add to the public report. templates/hedge/news.j2 words each kind."""
        self._write(self.chapter, kind, facts)

    def tell_victim(self, slot: Slot | None, kind: str, **facts: Any) -> None:
        """What happens to a lord in another lord's part of the report is told in their own part too."""
        if slot is not None and self.chapter not in (None, slot):
            self._write(slot, kind, facts)

    def _write(self, chapter: Slot | None, kind: str, facts: Mapping[str, Any]) -> None:
        """`variant` picks among wordings, without using the dice."""
        self._told[kind] += 1
        item = {"kind": kind, "reader": self.name(chapter), "variant": self.turn + self._told[kind], **facts}
        self.news.setdefault(chapter, []).append(item)

    def book(self, slot: Slot | None, changes: Mapping[str, int], why: str, times: int = 1) -> None:
        """The wild keep no accounts."""
        if slot is not None:
            self.ledger += [Posting(slot, what, amount * times, why) for what, amount in changes.items() if amount]

    def name(self, slot: Slot | None) -> str:
        return "" if slot is None else self.realm.lords[slot].name

    def words(self, tally: Mapping[str, int]) -> str:
        return in_words(tally, self.tables)

    def lord_called(self, player: str) -> Slot:
        """Orders name lords by their player's account."""
        for slot in self.realm.living:
            if self.roster.name(slot) == player:
                return slot
        raise Refused(f"no lord in the game is called {player}")


@lru_cache(maxsize=16)
def chart_of(map_text: str, flooded: frozenset[Square] = frozenset()) -> Chart:
    """The map, with flooded squares as sea and the land beside them as coast."""
    if not flooded:
        return read_chart(map_text, "map")
    chart = chart_of(map_text)
    shores = {(one, near) for one in flooded for near in chart.around(one) if not chart.blocked(one, near)}
    sea = chart.sea | flooded
    coast = (chart.coast | {near for _, near in shores}) - sea
    return replace(chart, sea=sea, coast=coast, water_links=chart.water_links | {pair(*shore) for shore in shores})
