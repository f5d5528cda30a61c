"""A ruling is declared once, on the function that carries it out. Its usage, help, checks and form follow from that."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from threadmod.engine.arguments import PLAIN, Argument, one_of
from threadmod.engine.entries import Ruling
from threadmod.errors import Problem

FunctionT = TypeVar("FunctionT", bound=Callable[..., str | None])

_MOST_WORDS_IN_A_NAME = 8


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    argument: Argument
    required: bool
    repeats: bool
    default: object

    @property
    def usage(self) -> str:
        label = f"{self.label}..." if self.repeats else self.label
        return label if self.required else f"[{label}]"


@dataclass(frozen=True)
class Declared:
    verb: str
    help: str
    function: Callable[..., str | None]
    rest: str

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Those that the moderator gives."""
        return [each for each in self._all_parameters if each]

    @property
    def usage(self) -> str:
        return " ".join([self.verb, *(each.usage for each in self.parameters)])

    def values(self, owner: Any, ruling: Ruling) -> list[Any]:
        """What to call the function with. Raises `Problem` for words that are missing, wrong or left over."""
        words = list(ruling.words)
        if len(words) == 1 and sum(each.required for each in self.parameters) > 1:
            words = words[0].split()  # The whole ruling was put in quotes.
        values: list[Any] = []
        for parameter in self._all_parameters:
            if parameter is None:
                values.append(ruling)
                continue
            later = self.parameters[self.parameters.index(parameter) + 1 :]
            written = [_take(parameter, words, later, owner, ruling.body)]
            while parameter.repeats and words:
                written.append(_take(parameter, words, [parameter], owner, ruling.body))
            if any(written):
                values += [parameter.argument.read(owner, each) for each in written]
            elif parameter.required:
                raise Problem(f"{parameter.label} is missing. Write it like: {self.usage}.")
            else:
                values.append(parameter.default)
        if not ruling.replayed:
            self._refuse_leftovers(words, ruling.body)
        return values

    def _refuse_leftovers(self, words: Sequence[str], body: str) -> None:
        if words:
            raise Problem(f"{' '.join(words)!r} is left over. Write it like: {self.usage}.")
        if body and not any(each.argument.takes in ("prose", "file") for each in self.parameters):
            raise Problem(f"This ruling takes no file. Write it like: {self.usage}.")

    @cached_property
    def _all_parameters(self) -> list[Parameter | None]:
        """None stands for one that is given the `Ruling` itself."""
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        return [None if hints[each.name] is Ruling else self._parameter(each, hints[each.name]) for each in parameters]

    def _parameter(self, parameter: inspect.Parameter, hint: Any) -> Parameter:
        argument, repeats = _argument(hint), parameter.kind is parameter.VAR_POSITIONAL
        label = (argument.takes in ("rest", "prose") and self.rest) or argument.label or parameter.name.upper()
        required = parameter.default is parameter.empty
        return Parameter(parameter.name, label, argument, required, repeats, parameter.default)


def _argument(hint: Any) -> Argument:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return _argument(next(part for part in parts if part is not NoneType))
    if origin is Annotated:
        return next(part for part in reversed(parts) if isinstance(part, Argument))
    return one_of(parts) if origin is Literal else PLAIN[hint]


def _take(parameter: Parameter, words: list[str], later: Sequence[Parameter], owner: Any, body: str) -> str:
    """Remove this parameter's words from the front, and return them."""
    takes = parameter.argument.takes
    spare = max(len(words) - sum(each.required and each.argument.takes in ("word", "name") for each in later), 1)
    if takes == "name":
        size = _size_of_name(words[: min(spare, _MOST_WORDS_IN_A_NAME)], owner, is_last=not later)
    else:
        size = {"word": 1, "file": 0}.get(takes, spare)
    written, words[:] = " ".join(words[:size]).strip(), words[size:]
    if takes in ("prose", "file") and body.strip():
        return f"{written} {body}" if written else body
    return written


def _size_of_name(words: Sequence[str], owner: Any, *, is_last: bool) -> int:
    """A name with spaces needs no quotes, unless its first word is someone else's and more could follow."""
    if len(words) < 2:
        return 1
    names = owner.roster.names()
    sizes = [size for size in range(1, len(words) + 1) if names.is_name(" ".join(words[:size]))]
    return (max if is_last else min)(sizes, default=1)


def ruling(help: str, *, verb: str = "", rest: str = "") -> Callable[[FunctionT], FunctionT]:
    """Declare a method of a phase as a ruling. What it returns is told to the moderator.

    The verb is the method's name, less any `rule_` before it. Each parameter is an argument, typed as in
    `arguments.py` or as a `Literal`; one typed `Ruling` is given the ruling itself, whose `key` names what it drafts.
    `rest` spells out the free text in the usage line.
    """

    def declare(function: FunctionT) -> FunctionT:
        name = function.__name__.strip("_").removeprefix("rule_").replace("_", "-")
        vars(function)["declared"] = Declared(verb or name, help, function, rest)
        return function

    return declare


class Rulings(Mapping[str, str]):
    """Those declared in some classes, or in a module's `globals()`, as usage to help. The first with a verb wins."""

    def __init__(self, *sources: "type | dict[str, Any] | Rulings") -> None:
        self.declared: dict[str, Declared] = {}
        for source in sources:
            for declared in _declared_in(source):
                self.declared.setdefault(declared.verb, declared)

    def carry_out(self, owner: Any, ruling: Ruling) -> str:
        """`owner` is the method's `self`, or the first argument of a module's function."""
        declared = self.declared[ruling.verb]
        is_method = "." in declared.function.__qualname__
        function = getattr(type(owner), declared.function.__name__) if is_method else declared.function
        return function(owner, *declared.values(owner, ruling)) or ""

    def __getitem__(self, usage: str) -> str:
        return self.declared[usage.partition(" ")[0]].help

    def __iter__(self) -> Iterator[str]:
        return (declared.usage for declared in self.declared.values())

    def __len__(self) -> int:
        return len(self.declared)


def by_verb(usages: Iterable[str]) -> dict[str, str]:
    return {usage.split()[0]: usage for usage in usages}


def _declared_in(source: type | dict[str, Any] | Rulings) -> Iterable[Declared]:
    if isinstance(source, Rulings):
        return source.declared.values()
    namespaces = [vars(base) for base in source.__mro__] if isinstance(source, type) else [source]
    functions = [member for each in namespaces for member in each.values() if inspect.isfunction(member)]
    return [vars(function)["declared"] for function in functions if "declared" in vars(function)]


@cache
def rulings_of(owner: type) -> Rulings:
    return Rulings(owner)
