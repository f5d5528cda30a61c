"""A kill at each step of each piece of work, one step after another."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count

SENDINGS = ("sending a pm", "sending a post", "sending a post to a locked thread")
WORK = (*SENDINGS, "closing a day", "closing a night", "closing a turn")


@dataclass
class Sweep:
    """A kill late in a sending uses the draft up, so a sweep spans games."""

    steps: Counter = field(default_factory=Counter)
    complete: set = field(default_factory=set)

    @property
    def unfinished(self):
        return [work for work in WORK if work not in self.complete]

    @property
    def wants_drafts(self):
        return not self.complete.issuperset(SENDINGS)

    def due(self, run):
        """The work that the daemon will do next, if it is still to be swept."""
        phase, ready = run.game.phase, run.ready
        if ready:
            work = {"pm": SENDINGS[0], "post": SENDINGS[1 + run.thread.locked]}.get(ready[0].action)
        else:
            work = f"closing a {phase.plan.name.split()[0].lower()}" if phase.opened and not phase.closed else None
        return None if work in self.complete else work

    def kill_at_next_step(self, run, work, poll):
        """Returns whether the round got through."""
        step, closing = self.steps[work] + 1, work.startswith("closing")
        trap = run.order(poll=poll, trap=("closing" if closing else work, step, "kill"))["trap"]
        if trap == "sprung":
            self.steps[work] = step
            run.struck[f"SIGKILL while {'closing a phase' if closing else 'sending'}"] += 1
        if trap == "finished" or (closing and trap and self.due(run) != work):
            self.complete.add(work)
        if closing and trap == "sprung" and work not in self.complete:
            return self.kill_at_next_step(run, work, poll=True)
        return trap != "sprung"

    def games_to_finish(self):
        """Names and seeds, each to be played before the next is asked for.

        Few games lock their thread, and those post in it only a few times a day, so the rest may leave that sweep
        short. It gives up on work that a whole game has not moved on, which then stays unfinished.
        """
        seeds = map(str, count(1))
        for work in WORK:
            reached = None
            while work not in self.complete and reached != self.steps[work]:
                reached = self.steps[work]
                yield "hedge" if work == "closing a turn" else "mafia", next(seeds)
