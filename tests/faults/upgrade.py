"""A game begun by the first release's own code, from the git history, and left in mid-phase in several ways."""

import io
import itertools
import os
import pickle
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tests.faults.games import GAMES

RELEASE = "2d19c13"
HERE = Path(__file__).parent


@dataclass
class Left:
    """The state folder and the forum, as the release left them."""

    how: str
    state: Path
    time: datetime
    seq: int
    acts: tuple  # The rest of the open phase's.
    forum: bytes

    def fill(self, board):
        vars(board).update(pickle.loads(self.forum))
        board._member_ids = itertools.count(max(board.members) + 1)
        board._topic_ids = itertools.count(max(board.topics) + 1)
        board._message_ids = itertools.count(len(board.log) + 1)


def unpack_release(folder):
    """Raises `CalledProcessError` or `OSError` in a copy without the history."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=HERE.parents[1], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            path = folder / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files.extractfile(member).read())
    return folder


def begin_with_release(release, folder, name, site, seed):
    """All are of one game, with the same drafts. The last was left at rest, and the others on the way there."""
    folder.mkdir(parents=True)
    subprocess.run(
        [sys.executable, HERE / "with_the_release.py"],
        input=pickle.dumps((folder, GAMES[name], site, seed)),
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(release / "src"), str(release)])},
        check=True,
    )
    return [Left(**fields) for fields in pickle.loads((folder / "left").read_bytes())]
