"""What reflexives and flaws do to the vote, and as each day and night ends."""

from collections.abc import Collection

from threadmod.engine import Slot
from threadmod.mafia.day import Verdict
from threadmod.mafia.tally import Tally
from threadmod.rulesets.cards.dealer import Dealer
from threadmod.rulesets.cards.deaths import Deaths
from threadmod.rulesets.cards.state import TOWN


def vote_weight(dealer: Dealer, slot: Slot, *, failed: Collection[int] = ()) -> int:
    """`failed` are the serials of Double-Voter cards that do not work today."""
    holding = dealer.holdings[slot]
    if holding.blackmailed or dealer.played(slot, "pariah"):
        return 0
    doubles = [copy for copy in dealer.played(slot, "double_voter") if copy.serial not in failed]
    return max(1 + len(doubles) * (slot not in dealer.chi_blocked) + holding.votes_moved, 0)


def eliminate(dealer: Dealer, deaths: Deaths, out: Slot, verdict: Verdict, tally: Tally) -> None:
    """The cards that an elimination sets off. It also ends Hide and Blackmail."""
    deaths.doom(out, f"voted out by {', '.join(map(dealer.name, verdict.voters))}")
    voters = [voter for voter in verdict.voters if voter in dealer.living() and not dealer.played(voter, "pariah")]
    if voters and dealer.active(out, "super_saint") and not dealer.active(voters[-1], "cautious"):
        deaths.doom(voters[-1], f"{dealer.name(out)} was a Super-Saint")
    for voter in voters:
        for copy in dealer.active(voter, "bloodthirsty"):
            dealer.earn(voter, 1, copy.card)
        if dealer.game.team(out) == TOWN and dealer.played(voter, "guilty_conscience"):
            deaths.doom(voter, "a Guilty Conscience")
    for slot in dealer.living(besides=out):
        votes = tally.total(slot) if tally.can_fall(slot) else 0
        for copy in dealer.active(slot, "thrill_seeker") if votes >= tally.total(out) - 1 else ():
            dealer.earn(slot, 2, copy.card)
    for holding in dealer.holdings:
        holding.hidden = holding.blackmailed = False


def dusk(dealer: Dealer, survivors: Collection[Slot]) -> None:
    for slot in survivors:
        for copy in dealer.played(slot, "insidious"):
            dealer.earn(slot, 1, copy.card)
        rivals = [other for other in dealer.living() if dealer.game.team(other) != dealer.game.team(slot)]
        for copy in dealer.played(slot, "mole") if rivals else ():
            dealer.earn(dealer.dice.of("mole", slot).pick(rivals), 1, f"{dealer.name(slot)}'s {copy.card}")
    for holding in dealer.holdings:
        holding.pardoned, holding.votes_moved = False, 0


def dawn(dealer: Dealer, survivors: Collection[Slot]) -> None:
    """Generous gives, survivors earn their xp, and a new cycle begins."""
    for slot in dealer.living():
        for _ in dealer.played(slot, "generous"):
            others = dealer.living(besides=slot)
            if others and (copy := dealer.random_loose(slot, "generous")):
                dealer.hand(dealer.dice.of("generous to", slot).pick(others), dealer.take(slot, copy))
    if paid := [slot for slot in survivors if not dealer.played(slot, "dense") and dealer.earn(slot, 1)]:
        dealer.trace.append(f"1 xp for surviving: {', '.join(map(dealer.name, paid))}.")
    for holding in dealer.holdings:
        holding.gained = 0
    dealer.game.has_killed.clear()
