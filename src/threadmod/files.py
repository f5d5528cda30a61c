"""Reading the files a moderator writes, with errors that name the file and the key."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from threadmod.errors import Problem

T = TypeVar("T")

MAX_FILE_BYTES = 2_000_000


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise Problem(f"{path}: not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}.") from None
    if len(text) > MAX_FILE_BYTES:
        raise Problem(f"{path}: larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB.")
    return text


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step with one that only its owner can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
    partial.replace(path)


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """Text pasted from a forum brings no-break spaces, and accents in pieces that would match no member's name."""
    text = unicodedata.normalize("NFC", text.replace("\xa0", " "))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1].strip()[:80] if number else ""
        hint = ' Use straight quotes (").' if re.search("[“”‘’]", line) else ""
        raise Problem(f"{source}: not valid TOML: {error}{': ' + line if line else '.'}{hint}") from None
    except RecursionError:
        raise Problem(f"{source}: nested too deeply.") from None


def convert(
    data: object, shape: type[T], source: str, under: str = "", hook: Callable[[type, Any], Any] | None = None
) -> T:
    """Check parsed TOML against a struct. `under` is the table the data came from."""
    try:
        return msgspec.convert(data, shape, strict=False, dec_hook=hook)
    except msgspec.ValidationError as error:
        fault, _, where = str(error).partition(" - at `$")
        key = (under + where.rstrip("`")).lstrip(".")
        fault = re.sub(r"^Object (contains|missing)", lambda m: "has an" if m[1] == "contains" else "lacks the", fault)
        fault = fault.replace("field", "key")
        raise Problem(f"{source}: {key + ': ' if key else ''}{fault.rstrip('.')}.") from None
