"""A rule set's state as it is stored: JSON that says which version of the state it is."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from threadmod.errors import Problem

StateT = TypeVar("StateT")

Upgrade = Callable[[Any, int], Any]
"""From a state as plain JSON data, and its version, to the same state in the next version."""

_VERSION, _STATE = "$version", "$state"


def dump(state: object, version: int) -> str:
    """Version 1 is stored bare, as every state was before there were versions."""
    return msgspec.json.encode(state if version == 1 else {_VERSION: version, _STATE: state}).decode()


def load(stored: str, shape: type[StateT], version: int, upgrade: Upgrade, ruleset: str) -> StateT:
    data, written = msgspec.json.decode(stored), 1
    if isinstance(data, dict) and _VERSION in data:
        data, written = data[_STATE], data[_VERSION]
    if written > version:
        raise Problem(
            f"This game was stored by a newer {ruleset} (state version {written}; this one reads up to {version}). "
            "Upgrade to open it."
        )
    for step in range(written, version):
        data = upgrade(data, step)
    try:
        state = msgspec.json.decode(msgspec.json.encode(data), type=shape)
        if unknown := next(_unknown_fields(data, state, "$"), None):
            raise msgspec.ValidationError(f"Unknown field `{unknown}`")
    except msgspec.ValidationError as error:
        raise Problem(
            f"The stored game does not fit this version of {ruleset}: {error}. Go back to the version that stored it."
        ) from None
    return state


def _unknown_fields(data: Any, loaded: object, path: str) -> Iterator[str]:
    """What decoding dropped in silence: a renamed `alive` would take its default, and raise the dead.

    A plug-in's own Structs may always have relied on that, so they choose for themselves, with `forbid_unknown_fields`.
    """
    if isinstance(loaded, Struct) and isinstance(data, dict):
        names = dict(zip(loaded.__struct_encode_fields__, loaded.__struct_fields__, strict=True))
        for key, value in data.items():
            if key not in names:
                if key != loaded.__struct_config__.tag_field and type(loaded).__module__.startswith("threadmod."):
                    yield f"{path}.{key}"
            elif isinstance(value, dict | list):
                yield from _unknown_fields(value, getattr(loaded, names[key]), f"{path}.{key}")
    elif isinstance(loaded, dict) and isinstance(data, dict):
        for (key, value), each in zip(data.items(), loaded.values(), strict=False):
            yield from _unknown_fields(value, each, f"{path}.{key}")
    elif isinstance(loaded, list | tuple) and isinstance(data, list):
        for index, (value, each) in enumerate(zip(data, loaded, strict=False)):
            yield from _unknown_fields(value, each, f"{path}[{index}]")
