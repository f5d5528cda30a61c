"""Scripted players acting out a game on a stage, on a fast clock."""

import random
from collections.abc import Callable
from datetime import timedelta
from itertools import cycle

from threadmod.clerk.game import Game
from threadmod.clerk.replay import Replay
from threadmod.desk import review, rulings
from threadmod.engine import Act, Rules, Says, Scene, Script
from threadmod.engine.script import ScriptWithDropout
from threadmod.errors import Problem
from threadmod.practice.stage import Stage
from threadmod.rulesets import load_ruleset
from threadmod.store import games, intray, outbox

ACTS_BETWEEN_POLLS = 4
MOST_WAITS = 200  # Polls with nothing moving, after which the performance has plainly stalled.


def script_for(ruleset: str) -> Script:
    return load_ruleset(ruleset).scripted_players()


def approve_everything(stage: Stage, script: Script) -> None:
    """A moderator who agrees with every draft, and answers as the script says."""
    while items := review.queue(stage.desk):
        for item in items:
            if isinstance(item, review.QuestionItem):
                review.answer(stage.desk, item.serial, script.answer(item.question))
                break  # An answer can change the rest of the queue.
            if isinstance(item, intray.Note):
                review.dismiss(stage.desk, item.serial)
            elif item.draft.status == "draft":
                review.approve(stage.desk, item.draft.serial)
            else:
                raise Problem(f"“{item.draft.subject}”: {item.draft.error}")


class Performance:
    """`poll` has the daemon read the forum and send; `moderate` works through the review queue."""

    def __init__(
        self, stage: Stage, game: Game, script: Script, poll: Callable[[], None], moderate: Callable[[], None]
    ) -> None:
        self.stage = stage
        self.game = game
        self.script = script
        self._poll = poll
        self._moderate = moderate

    def play(self) -> str:
        """To the end of the game, and until all is sent. Returns the result."""
        while True:
            self._wait_until(self._is_at_rest)
            if result := self.game.record.result:
                return result
            self.play_phase()

    def play_phase(self) -> None:
        phase, game = self.game.phase, self.game
        if (
            isinstance(self.script, ScriptWithDropout)
            and phase.talk
            and not game.roster.knows(None, self.script.newcomer)
        ):
            self._lose_a_player(self.script)
        scene = Scene(Replay(game, phase).phase, random.Random(f"{game.record.seed} {phase.plan.name}"))
        acts = list(self.script.acts(scene))
        pause = min(timedelta(hours=phase.plan.hours or 24) / (2 * len(acts) + 2), timedelta(minutes=45))
        for number, act in enumerate(acts, 1):
            if isinstance(act, Rules) or number % ACTS_BETWEEN_POLLS == 0:
                self._attend()
            if self._has_ended(phase):
                break
            self.stage.clock.sleep(pause.total_seconds())
            self._perform(act)
        self._attend()
        if not self._has_ended(phase):
            self._run_out_the_clock()
        self._wait_until(lambda: self._has_closed(phase))

    def _lose_a_player(self, script: ScriptWithDropout) -> None:
        game, activity, hour = self.game, self.game.settings.activity, 3600
        needs = activity.prod_hours + activity.answer_hours
        if not activity.answer_hours < activity.prod_hours / 2 or needs > 0.75 * (game.phase.plan.hours or 0):
            return
        *others, silent = map(game.roster.name, game.phase.living)
        self.stage.clock.sleep(0.75 * activity.prod_hours * hour)
        for player, words in zip(others, cycle(script.small_talk)):
            self._perform(Says(player, words.format(name=silent)))
        for hours in (0.25 * activity.prod_hours, activity.answer_hours):
            self.stage.clock.sleep(hours * hour + 60)
            self._attend()
        self._perform(Rules("replace", (silent, self.stage.member(script.newcomer))))
        self._wait_until(self._is_at_rest)

    def _perform(self, act: Act) -> None:
        board, game = self.stage.board, self.game
        if isinstance(act, Rules):
            rulings.rule(game, act.verb, act.words, body=act.body)
        elif isinstance(act, Says):
            if not board.topics[game.topic].locked:
                board.post(game.topic, self.stage.member(act.author), act.bbcode)
        else:
            board.send_pm(self.stage.member(act.author), game.settings.account, game.settings.title, act.bbcode)

    def _run_out_the_clock(self) -> None:
        phase, clock = self.game.phase, self.stage.clock
        if phase.due:
            clock.sleep((phase.due - clock.now()).total_seconds() + 1)
        if phase.ends is None:
            self._attend()
            if not self._has_ended(phase):
                rulings.rule(self.game, "end")

    def _attend(self) -> None:
        self._poll()
        self._moderate()
        if outbox.ready(self.game.db, self.game.name):
            self._poll()

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        for waits in range(MOST_WAITS):
            if condition():
                return
            self.stage.clock.sleep(60 if waits < 3 else 20 * 60)  # Long waits are for an hourly PM limit.
            self._attend()
        raise Problem(f"The game has stalled in {self.game.phase.plan.name}. {self.game.record.trouble or ''}")

    def _is_at_rest(self) -> bool:
        """The story so far has gone out, and it is the players' turn or the game is over."""
        phase, waiting = self.game.phase, outbox.pending(self.game.db, self.game.name)
        if phase.closed:
            return not waiting
        return bool(phase.opened) and not self._has_ended(phase) and not any(draft.in_order for draft in waiting)

    def _has_ended(self, phase: games.PhaseRecord) -> bool:
        now = self.game.phase
        return now.seq != phase.seq or bool(now.closed) or now.has_ended(self.stage.clock.now())

    def _has_closed(self, phase: games.PhaseRecord) -> bool:
        return self.game.phase.seq != phase.seq or self.game.phase.closed is not None
