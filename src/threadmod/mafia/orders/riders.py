"""Who performs a team's action, and in what special way: "Kill Ann. Bob will do it", "Kill Ann, with my ninja"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from threadmod.engine import Slot
from threadmod.mafia.abilities import Ability, Order
from threadmod.mafia.orders.sender import Sender, is_the_teams
from threadmod.orders import Match, Token, UnclearError, in_order


@dataclass(frozen=True)
class Rider:
    actor: Slot | None = None
    variant: Ability | None = None


def with_riders(matches: Sequence[Match[Any]], sender: Sender) -> list[Match[Any]]:
    """Make each rider part of the team's order, so that what is said of either counts against both.

    In a message with no other order, they amend the one that stands.
    """
    riders = [match for match in matches if match.orders and isinstance(match.orders[0], Rider)]
    others = [match for match in matches if match not in riders]
    if not riders:
        return others
    if not others and (standing := list(filter(is_the_teams, sender.standing))):
        return [_ridden(Match(standing, ()), riders, sender)]
    host = next((match for match in reversed(others) if any(map(is_the_teams, match.orders))), None)
    return [_ridden(match, riders, sender) if match is host else match for match in others]


def check_performer(orders: Sequence[Any], tokens: Sequence[Token], unread: Sequence[Token], sender: Sender) -> None:
    """A partner who is the subject of unread words, beside the team's order or after it, may be meant to do it."""
    passed_over = set(unread)
    read = [token.sentence for token in tokens if "player" in token.nouns and token not in passed_over]
    if not read or not any(is_the_teams(order) and order.actor == sender.slot for order in orders):
        return
    for token in unread:
        before, after = tokens[: token.index][-1:], tokens[token.index + 1 : token.index + 3]
        opens = all(each.is_mark or each.word in ("so", "and", "have", "let") for each in before)
        is_subject = opens or any(each.word in ("he", "she") for each in after)
        named = {each.value("player") for each in after[1:] if "player" in each.nouns}
        if any("standing_by" in each.senses for each in tokens[token.index : token.index + 5]):
            continue  # "Bob is fine with it".
        if named and all(named.isdisjoint(order.targets) for order in filter(is_the_teams, orders)):
            continue  # "Bob suspects Cleo" is about somebody else.
        if is_subject and token.sentence >= read[-1] and (partner := token.value("player")) in sender.performers:
            theirs = [Order(partner, each.ability, each.targets) if is_the_teams(each) else each for each in orders]
            raise UnclearError("may name a partner to perform it", orders, theirs)


def _ridden(host: Match[Any], riders: Sequence[Match[Any]], sender: Sender) -> Match[Any]:
    actors = [rider.orders[0].actor for rider in riders if rider.orders[0].actor is not None]
    variants = [rider.orders[0].variant for rider in riders if rider.orders[0].variant]
    orders = [
        Order(actors[-1] if actors else each.actor, variants[-1] if variants else each.ability, each.targets)
        if is_the_teams(each)
        else each
        for each in host.orders
    ]
    tokens = in_order(token for match in (host, *riders) for token in match.tokens)
    named = {each.actor for each in host.orders if host.tokens} - {sender.slot}
    is_torn = len({*actors, *named}) > 1 or len(set(variants)) > 1 or any(rider.doubt for rider in riders)
    doubt = host.doubt or ("does not settle who performs the action, or how" if is_torn else "")
    return replace(host, orders=orders, tokens=tokens, doubt=doubt, others=[*host.others, host.orders])
