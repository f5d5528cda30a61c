"""Run by `upgrade`, with the first release's `threadmod` and `tests` in place of today's. It uses only their names."""

import pickle
import random
import shutil
import sys

from tests.faults import games
from threadmod.desk import review, rulings
from threadmod.practice.faults import Fault
from threadmod.store import outbox

FORUM = ("members", "topics", "posts_by_id", "log")


class StoppedError(Exception):
    pass


class FirstPart(games.Run):
    """It stops after some pair in one of the first phases, with something left to send."""

    def __init__(self, folder, site, seed):
        super().__init__(folder / "release", "game", site, seed)
        self.folder, self.left = folder, []
        self.rng = random.Random(seed)
        self.first_seq = self.rng.randint(1, 2 if len(self.game.roster.slots) < 6 else 3)

    def _play_phase(self, phase):
        super()._play_phase(phase)
        if self.game.phase.seq == phase.seq and not self.game.record.result:  # Its deadline is soft.
            rulings.rule(self.game, "end")
            self.come_to_rest()

    def play_pair(self, pair, is_last):
        seq = self.game.phase.seq
        super().play_pair(pair, is_last)
        self.tick()
        phase = self.game.phase
        if seq < self.first_seq or (not is_last and self.rng.random() < 0.4):
            return
        if phase.seq != seq or phase.closed or (phase.ends and phase.ends <= self.clock.now()):
            return
        if phase.due and not review.queue(self.desk):
            rulings.rule(self.game, "deadline", ["+24h"])
        if not review.queue(self.desk):
            return
        pairs, last_minute = self.acts[seq]
        self.seq, self.rest = seq, (pairs[next(n for n, each in enumerate(pairs, 1) if each is pair) :], last_minute)
        self.leave("with drafts in review")
        self.moderate()
        posts = [draft for draft in outbox.pending(self.db, self.game.name) if draft.action == "post"]
        if len({draft.in_order for draft in posts}) < 2:  # Or a fault could rightly let a count overtake a notice.
            self.leave("with drafts approved")
            self.lose_a_sending()
        self.come_to_rest()
        self.leave("at rest")
        raise StoppedError

    def lose_a_sending(self):
        """The forum goes down just afterwards, so that the release cannot find out whether it arrived."""
        faults, arrives = self.stage.forum.faults, self.rng.random() < 0.5
        faults.queue(Fault.LOST_REPLY if arrives else Fault.DROPPED, lambda request: request.is_send)
        faults.queue(Fault.UNAVAILABLE, lambda _: bool(faults.fired), times=100)
        self.tick(poll=False)
        faults.clear()
        if any(draft.status == "sending" for draft in outbox.pending(self.db, self.game.name)):  # Or a limit held it.
            self.leave("with a reply lost" if arrives else "with a request lost")

    def leave(self, how):
        state = shutil.copytree(self.stage.state, self.folder / how)
        forum = {name: getattr(self.board, name) for name in FORUM}
        fields = {"how": how, "state": state, "time": self.clock.now(), "forum": pickle.dumps(forum)}
        self.left.append(fields | {"seq": self.seq, "acts": self.rest})


if __name__ == "__main__":
    folder, games.GAMES["game"], site, seed = pickle.load(sys.stdin.buffer)
    run = FirstPart(folder, site, seed)
    try:
        run.play()
    except StoppedError:
        (folder / "left").write_bytes(pickle.dumps(run.left))
