"""From the votes written in posts to the tally: counting, refusing or asking about each, and saying why."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from msgspec.structs import replace

from threadmod.engine import Choice, Post, Question, Slot, Table
from threadmod.mafia.count import target_name
from threadmod.mafia.day_options import SITE_COUNTER_RULES, DayOptions, vote_rules
from threadmod.mafia.doubts import Doubt, Doubts
from threadmod.mafia.tally import Ballot, Tally, Target
from threadmod.reading.names import Found, Match, Names, NotFound, Unsure
from threadmod.reading.near_misses import near_misses
from threadmod.reading.targets import NOBODY, UNVOTE, Targets, Unknown, names_nobody
from threadmod.reading.text import Text
from threadmod.reading.votes import NOT_TAGGED, Call, Form, read_calls

MOST_DISMISSED = 5
"""After the moderator has ruled this many of a player's votes to be none, their unclear votes are not asked about."""
_MOST_CHOICES = 7
_LONGEST_QUOTE = 80
_NO_VOTE = "none"
_RULING = "your ruling"
_LOCKED = "votes are locked in this game"


class BallotBox:
    def __init__(self, tally: Tally, table: Table[DayOptions], names: Names, explain: Callable[[Post, str], None]):
        self.tally = tally
        self.rules = vote_rules(table.options, table.site_votes)
        self.doubts = Doubts(tally)
        self.history: list[Ballot] = []
        self.near_votes: dict[Slot, str] = {}  # For each player, a badly formatted vote later than their last good one.
        self._table = table
        self._targets = Targets(names, table.moderators, tally.shown_total)
        self._name_changes = table.roster.name_changes()
        self._earlier_targets: dict[int, Targets] = {}
        self._explain = explain
        self._dismissed: Counter[Slot] = Counter()

    def read(self, post: Post, text: Text, barred: str, ends_day: Callable[[Target], bool]) -> None:
        """`barred` says why no vote in this post can count. `ends_day` is asked after each vote that does."""
        calls = read_calls(text, self.rules)
        if self.rules is SITE_COUNTER_RULES:  # The site refuses a post whose vote tag names no living player.
            calls = [replace(c, void="") if c.void == NOT_TAGGED and names_nobody(c.written) else c for c in calls]
        has_vote = any(not call.void and not call.unvote for call in calls)
        before = self.tally.targets_of(post.slot) if post.slot is not None else []
        doubt = self.doubts.open_for(post.slot) if post.slot is not None else None
        has_voted = False
        for index, call in enumerate(calls):
            if post.slot is None or barred:
                self._pass_over(post, call, call.void or barred)
            elif call.void:
                self._near_vote(post, post.slot, replace(call, arguable=call.arguable and not has_vote), index)
            elif call.unvote:
                self._unvote(post, post.slot, call)
            elif call.runs_on and has_voted:
                self._pass_over(post, call, "the red only runs on from the vote above it")
            elif (target := self._vote(post, post.slot, call, index, before, doubt)) is not None:
                has_voted = True
                barred = "it comes after the hammer" if ends_day(target) else ""

    def point_out(self, post: Post, voter: Slot, text: Text) -> None:
        """Tell the moderator of what a player may think they have done, where nothing was counted."""
        has_counted = any(ballot.post == post.id for ballot in self.history[-1:])
        held = self.tally.targets_of(voter)
        for miss in near_misses(text, red=self.rules.convention == "red"):
            named = self._targets.names.resolve(miss.name, self.tally.living) if miss.name else None
            is_no_change = isinstance(named, NotFound) or (isinstance(named, Found) and named.slot in held)
            is_settled = has_counted and not isinstance(named, Found)  # A vote can be corrected in its own post.
            if miss.changes_vote and (is_settled or is_no_change or not (held or self.doubts.open_for(voter))):
                continue
            self._explain(post, f'Not counted: "{miss.words}", as {miss.why}.')
            self.near_votes[voter] = f'Post {post.number}: {post.author}\'s "{miss.words}" is not counted: {miss.why}.'

    def record(self, voter: Slot, target: Target | None, post: Post | None = None, guess: str = "") -> None:
        """Enter a vote, or with no target an unvote."""
        self.tally.cast(self._ballot(voter, target, post, guess))

    def _ballot(self, voter: Slot, target: Target | None, post: Post | None, guess: str = "") -> Ballot:
        post_id, number = (post.id, post.number) if post else (None, None)
        ballot = Ballot(voter=voter, target=target, order=len(self.history), post=post_id, number=number, guess=guess)
        self.history.append(ballot)
        self.doubts.supersede(voter)
        self.near_votes.pop(voter, None)
        return ballot

    def _pass_over(self, post: Post, call: Call, why: str) -> None:
        if call.form is not Form.NAME or self._targets.names.mentions(call.written[:_LONGEST_QUOTE]):
            self._explain(post, f"{_quoted(call)} is not counted: {why}.")

    def _near_vote(self, post: Post, voter: Slot, call: Call, index: int) -> None:
        """A vote with the wrong formatting is not counted, but if it would be the hammer the moderator decides."""
        match = self._target_of(call, voter, post) if call.arguable else None
        if call.unvote or not isinstance(match, Found) or match.slot in self.tally.targets_of(voter):
            self._pass_over(post, call, call.void)
            return
        votes = self.tally.total(match.slot) + self.tally.weight(voter)
        if self._table.options.hammer and self.tally.can_fall(match.slot) and votes >= self.tally.needed(match.slot):
            why = f"would be the hammer, but {call.void}"
            self._ask(post, voter, call, index, why, offered=[match.slot], possible=[match.slot])
        else:
            self._pass_over(post, call, call.void)
            self.near_votes[voter] = f"Post {post.number}: {post.author}'s {_quoted(call)} is not counted: {call.void}."

    def _unvote(self, post: Post, voter: Slot, call: Call) -> None:
        held = self.tally.targets_of(voter)
        name_matters = call.form is Form.NAME or len(held) > 1
        match = self._targets.names.resolve(call.written, held) if name_matters else None
        named = match.slot if isinstance(match, Found) else None
        if call.form is Form.NAME and call.unvote and named not in held:  # They are telling someone else to unvote.
            return
        if held and self._table.options.locked_votes:
            self._explain(post, f"{_quoted(call)} is not counted: {_LOCKED}.")
            return
        self._ballot(voter, None, post)
        self.tally.unvote(voter, named)
        self._explain(post, f"{_quoted(call)} is an unvote.")

    def _vote(
        self, post: Post, voter: Slot, call: Call, index: int, before: list[Target], doubt: Doubt | None
    ) -> Target | None:
        match self._target_of(call, voter, post):
            case Found(slot=slot) if slot == UNVOTE or (call.follows_unvote and slot in before):
                self._unvote(post, voter, call)
            case Found(slot=slot) if call.follows_unvote and doubt and slot in doubt.possible:
                self._unvote(post, voter, call)
                if slot not in doubt.likely:
                    reading = "is taken for the name of their unclear vote, and not for a new one"
                    self.near_votes[voter] = f"Post {post.number}: {post.author}'s {_quoted(call)} {reading}."
            case _ if call.follows_unvote and doubt and doubt.written.casefold() == call.written.casefold():
                self._unvote(post, voter, call)
            case Found(slot=slot) if call.second and self._cannot_split(voter, slot):
                both = [*self.tally.targets_of(voter), slot]
                why = "is a second vote, and this game does not let a vote be split"
                return self._ask(post, voter, call, index, why, offered=both, possible=both)
            case Found() as found:
                return self._count(post, voter, call, found)
            case Unsure(candidates=slots):
                why = f"could mean {' or '.join(map(self._name, slots))}"
                return self._ask(post, voter, call, index, why, offered=slots, possible=slots)
            case Unknown(suggestions=slots):
                anyone = [*sorted(self.tally.living), NOBODY]
                return self._ask(post, voter, call, index, "names no player", offered=slots, possible=anyone)
            case NotFound():
                self._explain(post, f"{_quoted(call)} is not a vote: it names no player.")
        return None

    def _target_of(self, call: Call, voter: Slot, post: Post) -> Match | Unknown:
        """A name that somebody took, or brought into the game, after this post cannot take its vote away."""
        era = bisect_right(self._name_changes, post.time)
        if era < len(self._name_changes):
            if era not in self._earlier_targets:
                names = self._table.roster.names(post.time)
                self._earlier_targets[era] = Targets(names, self._table.moderators, self.tally.shown_total)
            then = self._earlier_targets[era].of(call, voter, post, self.tally.living)
            is_exact_now = self._targets.names.is_name(call.written)
            if isinstance(then, Found) and then.sure:
                return then
            if is_exact_now and isinstance(then, Found):  # The change may have been made well before it was seen.
                now = self._targets.of(call, voter, post, self.tally.living)
                return Unsure((then.slot, now.slot)) if isinstance(now, Found) and now.slot != then.slot else now
        return self._targets.of(call, voter, post, self.tally.living)

    def _cannot_split(self, voter: Slot, target: Target) -> bool:
        is_apart = self.tally.could_split(voter) and target not in self.tally.targets_of(voter)
        return is_apart and not self._table.options.split_votes

    def _splits(self, post: Post, voter: Slot, call: Call, target: Target) -> bool:
        """A vote that is called the second, or that follows another in the same post."""
        may_split = self._table.options.split_votes and self.tally.could_split(voter)
        is_apart = may_split and target != self.tally.targets_of(voter)[0]
        return is_apart and (call.second or self._follows_other_vote(post, target))

    def _count(self, post: Post, voter: Slot, call: Call, found: Found) -> Target | None:
        splits = self._splits(post, voter, call, found.slot)
        is_one_post = splits and self._follows_other_vote(post, found.slot)
        if refusal := self._refusal(voter, found.slot, adds=is_one_post):
            self._explain(post, f"{_quoted(call)} is not counted: {refusal}.")
            return None
        if (
            call.form is Form.NAME
            and found.why != _RULING
            and not splits
            and self._follows_other_vote(post, found.slot)
        ):
            call = replace(call, guess="it is the last of several red names")
        reasons = "; ".join(filter(None, (found.why, call.guess)))
        reading = f"{_quoted(call)} is a vote for {self._name(found.slot)} ({reasons})"
        sure = found.sure and not call.guess
        enter = self.tally.split if splits else self.tally.cast
        enter(self._ballot(voter, found.slot, post, "" if sure else reading))
        self._explain(post, f"{reading}." if sure else f"{reading}, by a likely guess.")
        return found.slot

    def _follows_other_vote(self, post: Post, target: Target) -> bool:
        """A second red name with no unvote before it may be a change of mind, or only a list of suspects."""
        if post.slot is None or not self.history or self.tally.separate_votes(post.slot) > 1:
            return False
        last = self.history[-1]
        return (last.post, last.voter) == (post.id, post.slot) and last.target not in (None, target)

    def _refusal(self, voter: Slot, target: Target, *, adds: bool = False) -> str:
        options = self._table.options
        if target == NOBODY and not options.no_elimination:
            return "this game has no vote for no elimination"
        if not self.tally.may_be_voted(target):
            return f"{self._name(target)} {'cannot be voted for' if target in self.tally.living else 'is dead'}"
        held = self.tally.targets_of(voter)
        moves = len(held) >= self.tally.separate_votes(voter) and target not in held and not adds
        if moves and (options.locked_votes or options.unvote_first):
            return _LOCKED if options.locked_votes else "this game asks for an unvote first"
        return ""

    def _ask(
        self,
        post: Post,
        voter: Slot,
        call: Call,
        index: int,
        why: str,
        *,
        offered: Collection[Target],
        possible: Iterable[Target],
    ) -> Target | None:
        """Put a doubtful vote to the moderator or, if they have answered, count it as they said."""
        key = f"{post.key} {post.revision} vote {index}"
        unread = ""
        while (answer := self._table.answers.get(key)) is not None:
            if answer == _NO_VOTE or self._meant(answer) is not None:
                return self._answered(post, voter, call, answer)
            key, unread = f"{key}+", f"Your answer {answer[:_LONGEST_QUOTE]!r} does not name one player. "
        possible = [target for target in possible if not self._refusal(voter, target)]
        if not possible or self._dismissed[voter] >= MOST_DISMISSED:
            self._explain(post, f"{_quoted(call)} is not counted: it {why}.")
            return None
        by_votes = sorted(possible, key=self.tally.total, reverse=True)
        likeliest = [target for target in dict.fromkeys([*offered, *by_votes]) if target in possible][:_MOST_CHOICES]
        question = Question(
            key=key,
            text=f"{unread}{post.author}'s {_quoted(call)} in post {post.number} {why}. Whom is it a vote for?",
            choices=(*map(self._choice, likeliest), Choice(_NO_VOTE, "It is not a vote")),
            in_words=True,
            alias=call.written if not call.void and self._targets.is_nickname(call.written) else "",
            about=post.key,
        )
        self.doubts.add(Doubt(voter, frozenset(possible), question, call.written, frozenset(offered)))
        self._explain(post, f"{_quoted(call)} is not counted until you rule on it: it {why}.")
        return None

    def _meant(self, answer: str) -> Target | None:
        """An answer is a choice's value or, in the moderator's own words, a name."""
        slot = answer.removeprefix("slot ")
        if slot != answer and slot.lstrip("-").isdecimal():
            return int(slot)
        return self._targets.ruled(answer, self.tally.living)

    def _answered(self, post: Post, voter: Slot, call: Call, answer: str) -> Target | None:
        target = None if answer == _NO_VOTE else self._meant(answer)
        if target is not None and target != UNVOTE:
            return self._count(post, voter, replace(call, guess=""), Found(target, _RULING, sure=True))
        if target == UNVOTE:
            self._unvote(post, voter, call)
        else:
            self._dismissed[voter] += 1
            self.doubts.supersede(voter)
            self._explain(post, f"{_quoted(call)} is not a vote, by your ruling.")
        return None

    def _choice(self, target: Target) -> Choice:
        return Choice(f"slot {target}", self._name(target), None if target == NOBODY else target)

    def _name(self, target: Target) -> str:
        return target_name(target, self._table.roster)


def _quoted(call: Call) -> str:
    return f'"{call.words[:_LONGEST_QUOTE]}{"..." if len(call.words) > _LONGEST_QUOTE else ""}"'
