"""What the players may know of a day's votes: the view that the count templates are given."""

from typing import Any

from msgspec import Struct

from threadmod.engine import Roster
from threadmod.mafia.petitions import Petition, Petitions
from threadmod.mafia.tally import Ballot, Tally, Target
from threadmod.reading.targets import NOBODY


class ShownVote(Struct, frozen=True):
    name: str
    weight: int
    post: int | None  # The post's id. None if the moderator set the vote.
    number: int | None


class ShownWagon(Struct, frozen=True):
    name: str
    is_player: bool
    total: int
    needed: int
    pardoned: bool
    votes: list[ShownVote]


class ShownPetition(Struct, frozen=True):
    name: str
    in_favour: list[str]
    opposed: list[str]
    needed: int | None  # None if it cannot pass, or the moderator decides.


def target_name(target: Target | None, roster: Roster) -> str:
    if target is None:
        return "unvote"
    return "No Elimination" if target == NOBODY else roster.name(target)


def count_view(tally: Tally, petitions: Petitions, roster: Roster) -> dict[str, Any]:
    wagons = tally.wagons(shown=True)
    voting = {ballot.voter for ballots in wagons.values() for ballot in ballots}
    by_age = sorted(wagons, key=lambda target: wagons[target][-1].order)
    named = {"Extend": petitions.extend, "Shorten": petitions.shorten}
    return {
        "wagons": sorted((_wagon(t, wagons[t], tally, roster) for t in by_age), key=lambda wagon: -wagon.total),
        "not_voting": [roster.name(slot) for slot in sorted(tally.living - voting) if tally.may_vote(slot)],
        "alive": len(tally.living),
        "majority": tally.majority,
        "petitions": [
            _petition(name, each, tally, roster) for name, each in named.items() if each.stances or each.left
        ],
    }


def _wagon(target: Target, ballots: list[Ballot], tally: Tally, roster: Roster) -> ShownWagon:
    votes = [ShownVote(roster.name(b.voter), tally.shown_weight(b.voter), b.post, b.number) for b in ballots]
    return ShownWagon(
        name=target_name(target, roster),
        is_player=target != NOBODY,
        total=sum(vote.weight for vote in votes),
        needed=tally.shown_needed(target),
        pardoned=target in tally.public.pardoned,
        votes=votes,
    )


def _petition(name: str, petition: Petition, tally: Tally, roster: Roster) -> ShownPetition:
    in_favour, opposed = ([roster.name(slot) for slot in petition.side(side, tally.living)] for side in (True, False))
    return ShownPetition(name, in_favour, opposed, petition.needed(tally.living) if petition.left else None)
