"""A word or phrase of a post, with its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

OPEN_CLASSES = ("word", "name", "feature", "artefact", "special")


@dataclass(eq=False, slots=True)
class Token:
    kind: str
    value: str
    start: int
    end: int
    text: str
    count: int | None = None
    inflected: bool = False  # A plural noun, or a verb in the past tense.
    aside: bool = False  # In brackets.
    spoken: bool = False  # In quotation marks.
    noun: bool = False  # A verb used as a noun: "the attack", "a scout".
    counted: bool = False  # Its count was written, not implied.
    opening: int | None = None  # Where that count stands, if before it.

    def means(self, *meanings: str) -> bool:
        return self.kind in meanings or (self.value in meanings and self.kind not in OPEN_CLASSES)


NOTHING = Token("nothing", "", 0, 0, "")


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING
