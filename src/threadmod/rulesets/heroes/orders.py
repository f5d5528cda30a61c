"""What a team can order in each phase: a recruit, who goes on which mission, and which opportunities it takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from threadmod.orders import Grammar, Match, Players, Slots, Token, UnclearError, Vocabulary, Words, naming
from threadmod.reading.names import Names
from threadmod.rulesets.heroes.city import CRITERIA, Mission, Opportunity, Team

_REST = "(the rest)"  # Stands in an order until the whole post has been matched.


def _by_nickname(names: Sequence[str]) -> Players:
    """Heroes are shortened and misspelt just as players are. Each stands for its place in `names`."""
    return Players(Names({at: [name] for at, name in enumerate(names)}))


@dataclass(frozen=True)
class Attempt:
    """With neither a hero nor a criterion, a pass."""

    hero: str = ""
    criterion: str = ""
    spots: int | None = None

    def __str__(self) -> str:
        if self.criterion:
            return f"tryout for {self.criterion}" + (f", {self.spots} of the open spots" if self.spots else "")
        return f"recruit {self.hero}" if self.hero else "pass"


class Recruiting(Grammar[Attempt]):
    vocabulary = Vocabulary.load(__package__, "recruiting.toml")

    def __init__(self, heroes: Sequence[str], own_names: Sequence[str] = ()) -> None:
        """`own_names` are the team's and its members', which a player may write for "we"."""
        self.heroes = heroes
        self.nouns = {"hero": _by_nickname(heroes), "us": Words(own_names, weak=True)}

    def build(self, name: str, slots: Slots) -> list[Attempt]:
        if name == "recruit":
            return [Attempt(self.heroes[slots["hero"]])]
        if name != "tryout":
            return [Attempt()] if name == "pass" else []
        criteria = list(dict.fromkeys(slots.all("criterion")))
        tryouts = [[Attempt(criterion=each, spots=slots.get("number"))] for each in criteria or CRITERIA]
        if len(tryouts) > 1:
            raise UnclearError("does not say what the tryout is judged on", *tryouts)
        return tryouts[0]

    def clash(self, earlier: Attempt, later: Attempt) -> bool:
        return True

    def check(self, orders: Sequence[Attempt], unread: Sequence[Token]) -> None:
        named = [[Attempt(self.heroes[token.value("hero")])] for token in naming(unread, "hero")]
        recruits = any(token.value("verb") == "recruit" for token in unread)
        if not orders and (named or recruits):
            raise UnclearError("speaks of a recruit, but gives no clear order", *named, faint=not recruits)


class Assignment(NamedTuple):
    who: str
    mission: str  # "" for staying in.

    def __str__(self) -> str:
        return f"{self.who} to {self.mission}" if self.mission else f"{self.who} stays home"


class Assigning(Grammar[Assignment]):
    vocabulary = Vocabulary.load(__package__, "assigning.toml")

    def __init__(self, team: Team, missions: Sequence[Mission], placed: Mapping[str, str]) -> None:
        """`placed` is where earlier posts have sent heroes, who are then not among "the rest"."""
        self.people = [hero.name for hero in team.members] + team.crossovers
        self.available = [hero.name for hero in team.available]
        self.missions = [mission.name for mission in missions]
        self.standing = [Assignment(*each) for each in placed.items()]
        self.nouns = {
            "hero": _by_nickname(self.people),
            "mission": Words({each.name: [each.name, each.neighbourhood] for each in missions}, partly=True),
            "team": Words([team.name], weak=True),
        }

    def match(self, tokens: Sequence[Token]) -> Iterator[Match[Assignment]]:
        matches = list(super().match(tokens))
        placed = {order.who for orders in (self.standing, *(each.orders for each in matches)) for order in orders}
        rest = [hero for hero in self.available if hero not in placed]
        for match in matches:
            orders = [o._replace(who=who) for o in match.orders for who in (rest if o.who == _REST else [o.who])]
            yield replace(match, orders=orders)

    def build(self, name: str, slots: Slots) -> list[Assignment] | None:
        if name == "except":
            raise UnclearError("makes an exception")
        if name == "pass" and self.standing:
            raise UnclearError("passes, which may take back earlier orders or be for the rest", [Assignment(_REST, "")])
        if name in ("pass", "done"):
            return [Assignment(_REST, "")]
        if name == "trade":
            who, where = zip(*self.standing, strict=True) if len(self.standing) == 2 else ((), ())
            return list(map(Assignment, who, reversed(where))) or None
        named, places = [self.people[at] for at in slots.all("hero")], set(slots.all("mission"))
        places |= {self.missions[number - 1] for number in slots.all("number") if 0 < number <= len(self.missions)}
        if name == "join":  # Whoever is joined was placed by an earlier post.
            others = [self.people[at] for at in slots.all("other")]
            places = {each.mission for each in self.standing if each.mission and (each.who in others or not others)}
        if name == "there":
            places = {token.value("mission") for token in naming(self.tokens, "mission")}
        if name == "kept":
            return [each for each in self.standing if each.who in named] or None
        if name != "stay" and (len(places) != 1 or (name == "join" and naming(self.tokens, "mission"))):
            return None
        groups = {"all": self.available, "rest": [_REST], "leader": self.people[:1]}
        called = slots.all("group") + ["all"] * len(slots.all("team"))
        going = named + [who for group in called for who in groups[group]]
        if named and "all" in called:
            guess = [Assignment(who, *places or [""]) for who in named]
            raise UnclearError("names both the whole team and some of it", guess)
        return [Assignment(who, *places or [""]) for who in dict.fromkeys(going)]

    def clash(self, earlier: Assignment, later: Assignment) -> bool:
        return earlier.who == later.who

    def check(self, orders: Sequence[Assignment], unread: Sequence[Token]) -> None:
        heroes = {self.people[token.value("hero")] for token in naming(unread, "hero")}
        sends = any(token.value("verb") == "send" for token in unread)
        if heroes - {order.who for order in (*orders, *(() if sends else self.standing))}:
            raise UnclearError("names a hero, but not where they go", faint=not (orders or sends))
        unmanned = {t.value("mission") for t in naming(unread, "mission")} - {order.mission for order in orders}
        if (sends and not orders) or (unmanned and set(self.available) - {order.who for order in orders}):
            raise UnclearError("does not say who goes where", faint=not (orders or sends))


class Pick(NamedTuple):
    opportunity: str
    choice: str = ""
    taken: bool = True

    def __str__(self) -> str:
        return f"{'take' if self.taken else 'decline'} {self.opportunity}" + (self.choice and f" ({self.choice})")


def picks_for(opportunities: Sequence[Opportunity]) -> list[Pick]:
    return [Pick(each.name, choice) for each in opportunities for choice in each.choices or [""]]


class Choosing(Grammar[Pick]):
    vocabulary = Vocabulary.load(__package__, "choosing.toml")

    def __init__(self, listed: Sequence[Opportunity], offered: Sequence[Opportunity], team: str = "") -> None:
        """`listed` is all of them, as numbered in the thread. Those `offered` are open to the team."""
        self.listed = [each.name for each in listed]
        self.offered = [each.name for each in offered]
        self.picks = picks_for(listed)
        self.nouns = {
            "us": Words([team], weak=True),
            "offer": Words(self.listed, partly=True),
            "choice": Words({pick: [pick.choice] for pick in self.picks if pick.choice}, partly=True, verbs=True),
        }

    def match(self, tokens: Sequence[Token]) -> Iterator[Match[Pick]]:
        matches = list(super().match(tokens))
        decided = {pick.opportunity for match in matches for pick in match.orders}
        rest = [Pick(name, taken=False) for name in self.offered if name not in decided]
        for match in matches:
            has_verb = match.tokens[0].senses.keys() & {"choice", "us"} and match.tokens[1:]  # "Rent the lighthouse".
            orders = rest if Pick(_REST) in match.orders else match.orders
            yield replace(match, orders=orders, bare=match.bare and not has_verb)

    def build(self, name: str, slots: Slots) -> list[Pick] | None:
        if name == "leave_all":
            return [Pick(_REST)]
        numbered = [self.listed[number - 1] for number in slots.all("number") if 0 < number <= len(self.listed)]
        named = list(dict.fromkeys(slots.all("offer") + numbered))
        if slots.all("number") and not numbered:
            return None
        if name == "leave":
            return [Pick(each, taken=False) for each in named]
        if choice := slots.get("choice"):
            return [choice] if named in ([], [choice.opportunity]) else None
        fitting = [[pick] for pick in self.picks if pick.opportunity in (named or self.offered)]
        if len(fitting) > 1:
            raise UnclearError("does not say which is taken", *fitting)
        return fitting[0] if fitting else None

    def clash(self, earlier: Pick, later: Pick) -> bool:
        return earlier.opportunity == later.opportunity

    def check(self, orders: Sequence[Pick], unread: Sequence[Token]) -> None:
        if not orders and naming(unread, "offer") + naming(unread, "choice"):
            raise UnclearError("names an opportunity, but gives no answer", faint=True)
