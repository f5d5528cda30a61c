"""A day's voting, in a game or outside one. `MafiaDay` makes it part of a game."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from typing import Annotated, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from threadmod.engine import PUBLIC, Choice, Event, Phase, Player, Post, Question, Slot, Table, ruling
from threadmod.engine.arguments import living_or_nobody
from threadmod.errors import Problem
from threadmod.mafia import hand_counts
from threadmod.mafia.ballot_box import BallotBox
from threadmod.mafia.count import count_view, target_name
from threadmod.mafia.day_options import SITE_COUNTER_RULES, DayOptions
from threadmod.mafia.petitions import Petitions
from threadmod.mafia.requests import asks_for_count, read_requests
from threadmod.mafia.tally import Ballot, Modifiers, Tally, Target
from threadmod.reading.markup import read_html
from threadmod.reading.prefilter import prefilter
from threadmod.reading.targets import NOBODY, names_nobody
from threadmod.reading.text import Style, Text

__all__ = ["NOBODY", "Day", "DayOptions", "Modifiers", "Verdict"]

StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT", bound=DayOptions)


class Verdict(Struct, frozen=True, kw_only=True):
    eliminated: Slot | None
    how: Literal["hammer", "deadline", "shorten"]
    voters: tuple[Slot, ...] = ()  # Those on the winning wagon, in the order they joined it: the last one hammered.
    tied: tuple[Target, ...] = ()


class Day(Phase[StateT, OptionsT]):
    """Reads the votes and ends at the hammer. A subclass passes the living and writes `close`.

    `close` calls `verdict()` and `final_count()` before it changes who is alive.
    """

    hand_count = "A count by hand.", "Your", "you have"

    def __init__(self, state: StateT, table: Table[OptionsT], living: Iterable[Slot]) -> None:
        super().__init__(state, table)
        self.tally = Tally(living, nobody_at_half=self.options.no_elimination_at_half)
        self.hammered: Target | None = None
        self._box = BallotBox(self.tally, table, self.names, self.read_as)
        self._petitions = Petitions(self.options)
        self._at_hammer: tuple[Verdict, Event] | None = None
        self._shortened = False
        self._tie_breaks: dict[tuple[Target, ...], Target] = {}

    def living(self) -> Collection[Slot]:
        return sorted(self.tally.living)

    @property
    def history(self) -> Sequence[Ballot]:
        """Every vote and unvote that counted, in order."""
        return self._box.history

    @property
    def vote_style(self) -> Style:
        """What marks a vote in this game's posts."""
        return Style.RED if self._box.rules.convention == "red" else Style.BOLD

    # What a rule set calls, in `__init__` or in the course of the day.

    def modify(self, modifiers: Modifiers, *, secret: bool = False) -> None:
        """Replace the public modifiers or the secret ones. The count shows only the public; a secret weight wins."""
        self.tally.modify(modifiers, secret=secret)
        self._look_for_hammer()

    def remove(self, slot: Slot) -> None:
        """Take a player out of the day. Votes by and on them drop, and the majority falls. A hammer stands."""
        self.tally.remove(slot)
        self._box.doubts.supersede(slot)
        self._look_for_hammer()

    def set_living(self, living: Collection[Slot]) -> None:
        """The revived join first, so that the majority never dips on the way."""
        self.tally.living.update(living)
        for slot in sorted(self.tally.living.difference(living)):
            self.remove(slot)

    def clear_votes(self, voter: Slot | None = None) -> None:
        """Reset one player's vote, or everyone's."""
        for slot in self.living() if voter is None else [voter]:
            self.tally.unvote(slot)
            self._box.doubts.supersede(slot)

    def cast(self, voter: Slot, targets: Iterable[Target], post: Post) -> None:
        """Count votes that a rule set has read from a post itself. A hammer is looked for once all are in."""
        for target in targets:
            self._box.record(voter, target, post)
        self._look_for_hammer()

    def recount(self) -> None:
        """After a ruling on the votes, which may make a hammer or undo one."""
        self.hammered, self._at_hammer, self.over = None, None, self._shortened
        self._look_for_hammer()

    def verdict(self) -> Verdict:
        """How the day comes out if it ends now. A tie may roll dice or ask the moderator."""
        if self._at_hammer:
            verdict = self._at_hammer[0]
            return verdict if verdict.eliminated in self.tally.living else replace(verdict, eliminated=None)
        leaders = tuple(self.tally.leaders(need_majority=self.options.at_deadline == "majority"))
        tied = leaders if len(leaders) > 1 else ()
        winner = self._break_tie(tied) if tied else next(iter(leaders), None)
        return replace(self._verdict_on(winner, "shorten" if self._shortened else "deadline"), tied=tied)

    def final_count(self) -> Event:
        """The day's last count, which can lock the thread until the flip."""
        event = self._at_hammer[1] if self._at_hammer else self._count()
        verdict = self.verdict()
        eliminated = None if verdict.eliminated is None else self.roster.name(verdict.eliminated)
        locks = self.options.lock_at_hammer
        deciding = [ballot for ballot in self._guesses() if self.hammered in (None, ballot.target)]
        return replace(
            event,
            kind="hammer",
            title="Final Vote Count" if self.plan.number is None else f"{self.plan.name} Final Vote Count",
            template="daynight/count_final",
            view=event.view | {"eliminated": eliminated, "how": verdict.how, "locks": locks},
            warnings=("A guessed vote may have decided the day. Check it first.",) if deciding else (),
            lock=True if locks else None,
        )

    # What the engine calls.

    def on_post(self, post: Post) -> None:
        if post.by_counter and self.options.site_counter is None:
            self._follow_site_counter(post)
        if post.by_moderator or post.by_counter:
            self._audit(post)
            return
        hints = prefilter(post.html, self._box.rules.convention)
        if hints is None:
            return
        if hints.quoted_vote:
            self.read_as(post, f'"{hints.quoted_vote}" is not counted: it is in a quote.')
        barred = self._barred(post.slot)
        if not (hints.vote or hints.petition or hints.count_request or hints.near_miss):
            return
        text = post.text if hints.html is post.html else read_html(hints.html)
        if text.refused:
            self._unreadable(post, text.refused, barred)
        elif hints.vote:
            self._box.read(post, text, barred, self._is_hammer)
            self._watch_doubts()
        if post.slot in self.tally.living and not self.over:
            if hints.near_miss:
                self._box.point_out(post, post.slot, text)
            if hints.petition:
                self._petition(post, text, post.slot)
            if hints.count_request and asks_for_count(text):
                self.count_requested = post.time
                self.read_as(post, "Asks for a vote count.")

    @ruling("Set a vote by hand. TARGET may be `nobody`; without it the vote is cleared.", rest="TARGET")
    def rule_vote(self, voter: Player, written: Annotated[str, living_or_nobody("rest")] = "") -> str:
        target = self._ruled_target(voter, written)
        self._box.record(voter, target)
        self._box.doubts.settle(voter)
        self.recount()
        where = "is cleared" if target is None else f"is on {target_name(target, self.roster)}"
        return f"{self.roster.name(voter)}'s vote {where}."

    def deciding_posts(self) -> Collection[int]:
        wagon = [] if self.hammered is None else self.tally.wagons().get(self.hammered, [])
        return [ballot.post for ballot in wagon if ballot.post]

    def standing(self) -> Event:
        return self._count()

    def questions(self) -> list[Question]:
        need_majority = self.options.at_deadline == "majority"
        return self._box.doubts.questions(self.hammered, need_majority=need_majority) + super().questions()

    def summary(self) -> Sequence[str]:
        return [
            f"{target_name(target, self.roster)}: {self.tally.total(target)} of {self.tally.needed(target)} "
            f"({', '.join(self.roster.name(ballot.voter) for ballot in ballots)})"
            for target, ballots in sorted(self.tally.wagons().items(), key=lambda wagon: -self.tally.total(wagon[0]))
        ]

    def _guesses(self) -> list[Ballot]:
        return [ballot for wagon in self.tally.wagons().values() for ballot in wagon if ballot.guess]

    def _count(self) -> Event:
        guesses = [f"A guess in post {b.number}: {self.roster.name(b.voter)}'s {b.guess}." for b in self._guesses()]
        rules = {"hammer": self.options.hammer, "plurality": self.options.at_deadline == "plurality"}
        return Event(
            "count",
            PUBLIC,
            "Vote Count",
            "daynight/count",
            count_view(self.tally, self._petitions, self.roster) | rules | {"day": self.plan.name},
            remarks=(*guesses, *self._box.near_votes.values()),
        )

    def _barred(self, slot: Slot | None) -> str:
        if slot is None:
            return "its author is not playing"
        if self.over:
            return "it comes after the hammer" if self._at_hammer else "the day is over"
        if slot not in self.tally.living:
            return "its author is dead"
        return "" if self.tally.may_vote(slot) else "its author cannot vote today"

    def _unreadable(self, post: Post, why: str, barred: str) -> None:
        self.read_as(post, f"Not read: {why}.")
        if not barred:
            advice = f"Post {post.number} was not read: {why}. Enter any vote in it by ruling."
            self.tell_moderator(f"unreadable {post.slot}", f"A post by {post.author} could not be read", advice)

    def _is_hammer(self, target: Target) -> bool:
        if self.options.hammer and not self.over and self.tally.has_majority(target):
            self.hammered, self.over = target, True
            self._at_hammer = self._verdict_on(target, "hammer"), self._count()
        return self.over

    def _look_for_hammer(self) -> None:
        for target in self.tally.leaders(need_majority=True):
            self._is_hammer(target)
        self._watch_doubts()

    def _watch_doubts(self) -> None:
        if self.options.hammer and not self.over:
            self._box.doubts.watch_for_hammer()

    def _verdict_on(self, target: Target | None, how: Literal["hammer", "deadline", "shorten"]) -> Verdict:
        ballots = [] if target is None else self.tally.wagons()[target]
        voters = tuple(dict.fromkeys(ballot.voter for ballot in reversed(ballots)))[::-1]
        return Verdict(eliminated=None if target == NOBODY else target, how=how, voters=voters)

    def _break_tie(self, tied: tuple[Target, ...]) -> Target | None:
        if self.options.ties == "first":
            return tied[0]
        if self.options.ties == "random":
            if tied not in self._tie_breaks:
                self._tie_breaks[tied] = self.dice.of("tie").pick(sorted(tied))
            return self._tie_breaks[tied]
        if self.options.ties == "ask":
            choices = {str(target): target_name(target, self.roster) for target in sorted(tied)}
            text = f"{self.plan.name} ends in a tie between {' and '.join(choices.values())}. Who is eliminated?"
            offered = [Choice(*choice) for choice in ({str(NOBODY): "Nobody"} | choices).items()]
            answer = self.ask(f"tie {' '.join(choices)}", text, offered, topic="tie")
            return int(answer) if answer in choices else None
        return None

    def _ruled_target(self, voter: Slot, written: str) -> Target | None:
        if not self.tally.may_vote(voter):
            raise Problem(f"{self.roster.name(voter)} has no vote in {self.plan.name}.")
        if written.casefold() in ("", "unvote"):
            return None
        target = NOBODY if names_nobody(written) and not self.names.is_name(written) else self.roster.find(written)
        if not self.tally.may_be_voted(target):
            raise Problem(f"{self.roster.name(target)} cannot be voted for in {self.plan.name}.")
        return target

    def _petition(self, post: Post, text: Text, player: Slot) -> None:
        extend, shorten = self._petitions.extend, self._petitions.shorten
        for request in read_requests(text)[-4:]:
            self._petitions.record(player, request)
            stance = {True: "asks", False: "opposes the request", None: "withdraws a request"}[request.in_favour]
            self.read_as(post, f'"{request.words}" {stance} to {"extend" if request.extend else "shorten"} the day.')
        if extend.passes(self.tally.living):
            backers = [self.roster.name(slot) for slot in extend.side(True, self.tally.living)]
            extend.grant()
            self.extension += timedelta(hours=self.options.extend_hours)
            hours = f"{self.options.extend_hours:g}"
            view = {"day": self.plan.name, "hours": hours, "backers": backers, "left": extend.left}
            event = Event("deadline", PUBLIC, f"{self.plan.name} is extended", "daynight/count_extended", view)
            self.say(f"extension {self.options.extensions - extend.left}", event)
        elif shorten.passes(self.tally.living):
            self._shortened = self.over = True

    def _follow_site_counter(self, post: Post) -> None:
        """Earlier votes stand, as they were made by the rule that the players had been given."""
        if self._box.rules is not SITE_COUNTER_RULES:
            self._box.rules = SITE_COUNTER_RULES
            text = (
                f"From post {post.number} on, only vote tags count, as for the site. threadmod checks the site's "
                "counts, and posts only final ones of its own. Tell the players. To overrule this, or to apply it to "
                "the whole day, set `site_counter` under [rules]."
            )
            self.tell_moderator("site counter", "The site's vote counter runs in this thread", text)

    def _audit(self, post: Post) -> None:
        count = hand_counts.read_count(post.text, self.names, self.tally.living)
        if count is None:
            return
        kind, whose, has = ("A count by the site.", "The site's", "it has") if post.by_counter else self.hand_count
        if differences := hand_counts.differences(count, self.tally, self.roster, has):
            title = f"{whose} count in post {post.number} differs from threadmod's"
            self.tell_moderator(f"audit {post.key}", title, "\n".join(differences))
        self.read_as(post, " ".join([kind, *(differences or ["It agrees."])]))
