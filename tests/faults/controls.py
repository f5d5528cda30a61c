"""Games played without a safeguard, to show that the comparison can fail."""

from tests.faults.disturbances import DisturbedRun
from tests.faults.moderator import RESTORE

SABOTAGES = {
    "never look": ("reply lost after the forum accepted",),
    "assume it arrived": ("dropped connection",),
    "outage is silence": ("inbox unreadable",),
    "trust the backup": (RESTORE,),
    "blind to posts by hand": ("sent by hand",),
    "publish a failed PM": ("player's inbox full",),
}
"""The safeguards that `machine` can take away, and the faults that should then do harm."""


def harm_done(folder, calm, game, sabotage):
    """The differences that it makes. Faults fall at random, so it gets three tries."""
    for rng in "123":
        more = {"acts": calm.acts, "rng": rng, "kinds": SABOTAGES[sabotage], "sabotage": sabotage}
        if differences := calm.record.differences(DisturbedRun(folder / f"{sabotage} {rng}", *game, **more).play()):
            return differences
    return []
