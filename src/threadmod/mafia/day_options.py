"""A game's rules for its days."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from threadmod.reading.votes import VoteRules

_Share = Annotated[float, Meta(gt=0, le=1)]

SITE_COUNTER_RULES = VoteRules(convention="bold", tags_only=True)


class DayOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Keys of the game file's `[rules]`; docs/votes.md describes them. A rule set's options inherit from this."""

    votes: Literal["red", "bold"] | None = None  # None: the site's convention.
    tags_only: bool = False
    site_counter: bool | None = None  # The site's own counter runs in the thread. None: once it has posted there.
    own_line: bool = False
    unvote_first: bool = False
    locked_votes: bool = False
    split_votes: bool = False  # A vote that is worth two may be shared between two players.
    bold_and_red: bool = False
    spoilers_count: bool = False

    hammer: bool = True
    at_deadline: Literal["plurality", "majority"] = "plurality"
    ties: Literal["nobody", "random", "first", "ask"] = "nobody"
    no_elimination: bool = True
    no_elimination_at_half: bool = False
    lock_at_hammer: bool = False

    extensions: Annotated[int, Meta(ge=0, le=100)] = 0  # How many the players can win in one day.
    extend_hours: Annotated[float, Meta(gt=0, le=1000)] = 24
    extend_share: _Share = 1 / 3
    shorten: bool = False
    shorten_share: _Share = 0.51
    opposers_subtract: bool = True


def vote_rules(options: DayOptions, site_votes: Literal["red", "bold"]) -> VoteRules:
    if options.site_counter:
        return SITE_COUNTER_RULES
    return VoteRules(
        convention="red" if options.bold_and_red else options.votes or site_votes,
        tags_only=options.tags_only,
        own_line=options.own_line,
        bold_and_red=options.bold_and_red,
        spoilers_count=options.spoilers_count,
    )
