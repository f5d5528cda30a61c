"""The moderator's hands on the table: any card can be moved, and any counter set."""

import re
from dataclasses import dataclass, field
from typing import Annotated, cast, get_args

from msgspec.structs import replace

from threadmod.engine import Argument, Dice, File, Phase, Roster, Slot, Table, ruling
from threadmod.engine.arguments import players
from threadmod.errors import Problem
from threadmod.rulesets.card_table.catalogue import LONGEST_NAME, MOST_CANDIDATES, Card, Catalogue, key_of
from threadmod.rulesets.card_table.importing import read_catalogue
from threadmod.rulesets.card_table.options import Options
from threadmod.rulesets.card_table.state import HIDDEN, CardTable, Piece, Seat, Shown, Zone, change_counter

_ZONE = r"(hand|deck|bottom|play|discard|removed)s?"
_LONGEST_RULING = 400


def _brief(owner: object, written: str) -> str:
    if len(written) > _LONGEST_RULING:
        raise Problem(f"A ruling takes at most {_LONGEST_RULING} characters.")
    return written


SEATED = players(lambda owner: owner.state.seats, "has no deck in this game")
Seated = Annotated[Slot, SEATED]
Details = Annotated[str, Argument(_brief, "rest")]


class TablePhase(Phase[CardTable, Options]):
    takes_turns = True

    def __init__(self, state: CardTable, table: Table[Options]) -> None:
        super().__init__(state, table)
        self.catalogue = Catalogue(state.cards)

    @ruling("Add cards, and update the text, image and tags of those already in it")
    def rule_catalogue(self, file: File) -> str:
        """A card keeps its identity if its name and set do, or if the name is the only one of its kind."""
        known = self.catalogue
        cards, unmatched = dict(known.cards), set(known.cards)
        for card in read_catalogue(file, "--file"):
            namesakes = [old for old in known.by_key.get(key_of(card.name), []) if old.token == card.token]
            same = [old for old in namesakes if old.id in unmatched and (len(namesakes) == 1 or old.set == card.set)]
            if same:
                old = same[0]
                unmatched.remove(old.id)
                cards[old.id] = replace(old, text=card.text or old.text, image=card.image or old.image, tags=card.tags)
            else:
                cards[max(cards) + 1] = replace(card, id=max(cards) + 1)
        self.state.cards, self.catalogue = list(cards.values()), Catalogue(cards.values())
        return f"Added {len(cards) - len(known.cards)} cards, and updated {len(known.cards) - len(unmatched)}."


@dataclass
class Dealer:
    """Carries out one ruling. Each raises `Problem` before it changes anything."""

    state: CardTable
    catalogue: Catalogue
    roster: Roster
    dice: Dice
    shown: list[Shown] = field(default_factory=list)
    touched_hidden: bool = False

    @ruling(
        "Zones: hand, deck, bottom, play, discard, removed. CARD may be `top`, `top 3`, `random` or `all`",
        rest="CARD [from ZONE] to [PLAYER's] ZONE",
    )
    def move(self, player: Seated, text: Details) -> None:
        match = re.fullmatch(rf"(.+) to (?:the )?(?:(.+?)['’]?s? )??{_ZONE}", text, re.IGNORECASE)
        if not match:
            raise Problem("Write it like: move Ann Wolf from play to discard.")
        source = re.fullmatch(rf"(.+) from (?:the )?{_ZONE}", match[1], re.IGNORECASE)
        receiver = SEATED.read(self, match[2]) if match[2] else player
        seat = self.state.seats[player]
        origin, places = self._pieces(seat, source[1] if source else match[1], _zone(source[2]) if source else None)
        pieces = [seat.zone(origin)[place] for place in places]
        seat.zone(origin)[:] = [piece for place, piece in enumerate(seat.zone(origin)) if place not in places]
        target = _zone(match[3])
        for piece in reversed(pieces) if match[3].lower() == "deck" else pieces:
            card = self.catalogue.cards[piece.card]
            self.state.seats[receiver].put(piece, card, target, at_bottom=match[3].lower() == "bottom")
        self.touched_hidden = origin in HIDDEN or target in HIDDEN
        route = f"from {origin} to {'' if receiver == player else self.roster.name(receiver) + '’s '}{target}"
        name = self.roster.name(player)
        if origin in HIDDEN and target in HIDDEN:
            self.shown.append(Shown("moved", name, len(pieces), detail=route))
        else:
            self.shown += [Shown("moved", name, 1, self.catalogue.cards[each.card], route) for each in pieces]

    def _pieces(self, seat: Seat, written: str, zone: Zone | None) -> tuple[Zone, list[int]]:
        """Which zone is meant, and which places in it."""
        if some := re.fullmatch(r"top(?: (\d{1,3}))?|random|all", written.lower()):
            zone = zone or ("deck" if some[0].startswith("top") else "hand")
            places = list(range(len(seat.zone(zone))))
            if not places:
                raise Problem(f"There is nothing in their {zone}.")
            if some[0] == "random":
                return zone, [self.dice.of("random").pick(places)]
            return zone, places if some[0] == "all" else places[: int(some[1] or 1)]
        name, _, nth = written.partition(" #")
        found = self.catalogue.look_up(name)
        zones: list[Zone] = [zone] if zone else list(get_args(Zone))
        held = {each: places for each in zones if (places := _places(seat.zone(each), found.cards))}
        if not held:
            raise Problem(f"They have no card called {name!r}" + (f" in their {zone}." if zone else "."))
        if len(held) > 1:
            raise Problem(f"They have one in each of {', '.join(held)}. Add `from ZONE`.")
        ((zone, places),) = held.items()
        cards = list(dict.fromkeys(self.catalogue.cards[seat.zone(zone)[place].card] for place in places))
        only(cards, name, sure=found.sure)
        if nth and not (nth.isdecimal() and 1 <= int(nth) <= len(places)):
            raise Problem(f"They have {len(places)} of {name} there.")
        return zone, [places[int(nth or 1) - 1]]

    @ruling("Bring a card or token in from the catalogue, into play unless a zone is named", rest="CARD [to ZONE]")
    def give(self, player: Seated, text: Details) -> None:
        match = re.fullmatch(rf"(.+) to {_ZONE}", text, re.IGNORECASE)
        name, written_zone = (match[1], match[2].lower()) if match else (text, "play")
        found, zone = self.catalogue.look_up(name), _zone(written_zone)
        card = only(found.cards, name, sure=found.sure)
        if card.token and zone not in ("play", "hand"):
            raise Problem("A token can only be in play or in a hand.")
        self.state.seats[player].put(Piece(card.id), card, zone, at_bottom=written_zone == "bottom")
        self.touched_hidden = zone in HIDDEN
        self.shown.append(Shown("given", self.roster.name(player), 1, None if zone in HIDDEN else card, zone))

    @ruling("Deal from the top of their deck")
    def draw(self, player: Seated, count: int = 1) -> None:
        if not count:
            raise Problem("Deal at least one card.")
        seat = self.state.seats[player]
        drawn = seat.take_from_deck(count)
        seat.hand += drawn
        self.touched_hidden = True
        self.shown.append(Shown("draws", self.roster.name(player), len(drawn)))

    @ruling("Shuffle their deck. To shuffle cards in, move them to the deck first")
    def shuffle(self, player: Seated) -> None:
        self.state.seats[player].shuffle(self.dice.of("shuffle", player))
        self.touched_hidden = True
        self.shown.append(Shown("shuffles", self.roster.name(player)))

    @ruling("Change a player's counter, or one on a card in play; =3 sets it", rest="NAME +1 [on CARD]")
    def counter(self, player: Seated, text: Details) -> None:
        match = re.fullmatch(r"(.{1,40}?) ([+=-]) ?(-?\d{1,9})(?: on (.+))?", text, re.IGNORECASE)
        if not match:
            raise Problem("Write it like: counter Ann life -2, or counter Ann damage =3 on Wolf.")
        seat = self.state.seats[player]
        piece = seat.play[self._pieces(seat, match[4], "play")[1][0]] if match[4] else None
        amount = -int(match[3]) if match[2] == "-" else int(match[3])
        name, value = change_counter(piece or seat, match[1], amount, sets=match[2] == "=")
        card = self.catalogue.cards[piece.card] if piece else None
        self.shown.append(Shown("counter", self.roster.name(player), value, card, name))


def _zone(written: str) -> Zone:
    return cast(Zone, written.lower().replace("bottom", "deck"))


def _places(pieces: list[Piece], cards: list[Card]) -> list[int]:
    ids = {card.id for card in cards}
    return [place for place, piece in enumerate(pieces) if piece.card in ids]


def only(cards: list[Card], written: str, *, sure: bool) -> Card:
    if not cards:
        raise Problem(f"No card is called {written[:LONGEST_NAME]!r}.")
    if len(cards) > 1 or not sure:
        names = " or ".join(f"{card.name} (line {card.id})" for card in cards[:MOST_CANDIDATES])
        raise Problem(f"For {written!r}, did you mean {names}?")
    return cards[0]
