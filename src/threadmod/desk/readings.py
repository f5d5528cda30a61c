"""How a post or PM was read, in words for the moderator."""

from collections.abc import Iterable

from threadmod.store.evidence import Seen


def readings_of(seen: Seen) -> tuple[str, ...]:
    """For showing beside its author's name, with which some of them start."""
    return tuple(reading.removeprefix(f"{seen.author}: ") for reading in seen.readings)


def as_sentences(readings: Iterable[str]) -> str:
    return " ".join(f"{reading.rstrip('.')}." for reading in readings)
