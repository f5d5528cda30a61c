"""What two runs of a game must agree on. Anything lost, repeated or shown to the wrong reader is a difference."""

import re
from dataclasses import dataclass, field

RENAMED, EDITED = " Renamed", "\n\nA word from the moderator."

_VARIES = re.compile(
    r"127\.0\.0\.1:\d+"
    r"|\w+day \d+ \w+ \d{4}, \d\d:\d\d C[SD]T"
    r"|\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?"
)

_RENAMED_PLAYERS = re.compile(r"\[b\]Changes since the deal\[/b\]\n(?:\[b\].+\n)+\n")
"""Where the post-game lists players who were renamed. Changes of role are compared in the states."""


def comparable(text):
    """Faults take time, so dates differ. So do the port, and the marks that two disturbances leave on purpose."""
    for mark in (RENAMED, EDITED, f" {EDITED.strip()}"):  # The last is how the post-game quotes an edited result.
        text = text.replace(mark, "")
    return _VARIES.sub("*", _RENAMED_PLAYERS.sub("", text))


@dataclass
class Record:
    sent: dict = field(default_factory=dict)  # By thread or recipient, in order.
    doors: list = field(default_factory=list)  # Each topic's lock and members, each time the game came to rest.
    inputs: list = field(default_factory=list)  # These three are by closed phase.
    draws: list = field(default_factory=list)
    states: list = field(default_factory=list)
    result: str = ""

    def differences(self, other):
        found = []
        for reader in sorted(self.sent.keys() | other.sent.keys()):
            found += _first_difference(f"sent to {reader}", self.sent.get(reader, []), other.sent.get(reader, []))
        for name in ("doors", "inputs", "draws", "states"):
            found += _first_difference(name, getattr(self, name), getattr(other, name))
        return found + _first_difference("result", [self.result], [other.result])


def _first_difference(name, calm, disturbed):
    for index, pair in enumerate(zip([*calm, None], [*disturbed, None], strict=False)):
        if pair[0] != pair[1]:
            return [f"{name}, number {index + 1}: {pair[0]!r} undisturbed, but {pair[1]!r}"]
    return []
