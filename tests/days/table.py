"""The least rule set that has a day, for playing days through the real markup, engine and templates."""

from msgspec import Struct

from threadmod.drafting.preview import to_html
from threadmod.engine import Closing, Plan, Post, RuleSet
from threadmod.mafia.count import target_name
from threadmod.mafia.day import Day, DayOptions
from threadmod.testing import Game

PLAYERS = ["Ann", "Bob", "Cy", "Dot", "Eve", "Flo", "Gus"]


class State(Struct):
    dead: list[int] = []


class PlainDay(Day):
    def __init__(self, state, table):
        super().__init__(state, table, [slot for slot in table.roster.slots if slot not in state.dead])

    def close(self):
        out = self.verdict().eliminated
        return Closing(
            self.state, None, [self.final_count()], result="nobody" if out is None else self.roster.name(out)
        )


RULES = RuleSet(
    name="day", options=DayOptions, state=State, start=lambda _: Closing(State(), Plan("Day", 1, 72)), phase=PlainDay
)


def day(players=PLAYERS, site="mafiascum", dead=(), dice=None, **options):
    game = Game(RULES, players, options, site=site, dice=dice)
    game.state = State([game.roster.find(name) for name in dead])
    game.reopen()
    return game


def vote(game, target, *voters):
    for voter in voters:
        game.post(voter, f"[vote]{target}[/vote]")


def reply(game, author, quoted, bbcode):
    """A post that opens with a quote, headed as the forums head one."""
    html = f"<blockquote><div><cite>{quoted} wrote:</cite>Trust me.</div></blockquote>{to_html(bbcode)}"
    game.play.feed(Post(id=0, slot=game.roster.find(author), author=author, time=game.now, html=html))


def votes(game):
    ballots = [ballot for wagon in game.phase.tally.wagons().values() for ballot in wagon]
    return {game.roster.name(ballot.voter): target_name(ballot.target, game.roster) for ballot in ballots}


def reading(game, post):
    return " ".join(game.phase.readings.get(post.key, ()))
