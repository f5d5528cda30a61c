"""Reading the files a moderator writes, with errors that name the file and the key."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, reduce
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from threadmod.errors import Problem, about
from threadmod.paths import packaged

T = TypeVar("T")

MAX_FILE_BYTES = 2_000_000

_LIKE_A_TYPO = 0.75  # Any lower, and a `day_hours` in the wrong table is taken for `prod_hours`.
_WORD = re.compile(r"[^\W_]+")
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def at_home(path: str | Path) -> Path:
    """With a leading `~` spelt out."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise Problem(f'{str(path)!r} names the home of an unknown user. For your own, start with "~/".') from None


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise Problem(f"{path}: not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}.") from None
    if len(text) > MAX_FILE_BYTES:
        raise Problem(f"{path}: {larger_than(MAX_FILE_BYTES)}")
    return text


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}.") from None
    if len(content) > limit:
        raise Problem(f"{path}: {larger_than(limit)}")
    return content


def larger_than(limit: int) -> str:
    return f"larger than the limit of {limit // 1_000_000} MB."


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
    with about(source):
        data = _as_listed(data, _type_info(shape), under)
    try:
        return msgspec.convert(data, shape, strict=False, dec_hook=hook)
    except msgspec.ValidationError as error:
        fault, _, where = str(error).partition(" - at `$")
        key = (under + where.rstrip("`")).lstrip(".")
        fault = re.sub(r"^Object (contains|missing)", lambda m: "has an" if m[1] == "contains" else "lacks the", fault)
        fault = fault.replace("field", "key")
        raise Problem(f"{source}: {key + ': ' if key else ''}{fault.rstrip('.')}.") from None


def packaged_toml(package: str, name: str, shape: type[T]) -> T:
    return convert(parse_toml(packaged(package, name), name), shape, name)


def _as_listed(data: Any, shape: inspect.Type, key: str) -> Any:
    """The same data, with each word from a fixed list spelt as the list has it. An unknown key is refused."""
    if isinstance(data, str):
        choices = list(_choices(shape))
        return _choice(data, choices, key.lstrip(".")) if choices else data
    match shape, data:
        case inspect.UnionType(types=types), _:
            return reduce(lambda value, inner: _as_listed(value, inner, key), types, data)
        case inspect.CollectionType(item_type=inner), list():
            return [
                _as_listed(item, inner, f"{key}[{n}]" if isinstance(item, dict) else key) for n, item in enumerate(data)
            ]
        case inspect.DictType(key_type=names, value_type=inner), dict():
            return {_as_listed(name, names, key): _as_listed(data[name], inner, f"{key}.{name}") for name in data}
        case inspect.StructType(fields=fields), dict():
            _refuse_unknown_keys(data, shape, key.lstrip("."))
            known = {field.encode_name: field.type for field in fields if field.encode_name in data}
            return data | {name: _as_listed(data[name], inner, f"{key}.{name}") for name, inner in known.items()}
    return data


def _refuse_unknown_keys(data: dict[str, Any], shape: inspect.StructType, table: str) -> None:
    """msgspec would refuse them too, but without the key that was probably meant."""
    if not shape.forbid_unknown_fields or (shape.tag_field and data.get(shape.tag_field) != shape.tag):
        return
    known = [field.encode_name for field in shape.fields]
    for name in data:
        if name not in known and name != shape.tag_field:
            close = get_close_matches(str(name).lower(), known, n=1, cutoff=_LIKE_A_TYPO)
            hint = f" Did you mean `{close[0]}`?" if close else ""
            raise Problem(f"{table + ': ' if table else ''}has an unknown key `{name}`.{hint}")


def _choices(shape: inspect.Type) -> Iterator[str]:
    for each in shape.types if isinstance(shape, inspect.UnionType) else [shape]:
        if isinstance(each, inspect.LiteralType):
            yield from (value for value in each.values if isinstance(value, str))


def _choice(written: str, choices: Sequence[str], key: str) -> str:
    for choice in choices:
        if _WORD.findall(choice.casefold()) == _WORD.findall(written.casefold()):
            return choice
    raise Problem(f"{key + ': ' if key else ''}{written!r} is not one of {', '.join(map(repr, choices))}.")
