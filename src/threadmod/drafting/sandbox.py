"""What a template may do. One that runs away fails, so that it cannot stall the other games."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment

from threadmod.drafting.escaping import BBCode

MOST_STEPS = 200_000  # Turns of a loop and calls, in one draft.
LONGEST_VALUE = 5_000_000  # Characters, items or bits that one operator may make.

_steps: ContextVar[Iterator[int]] = ContextVar("steps")


@contextmanager
def counting_steps() -> Iterator[None]:
    token = _steps.set(count())
    try:
        yield
    finally:
        _steps.reset(token)


class _CountingLoops(CodeGenerator):
    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        node.iter = nodes.Call(nodes.EnvironmentAttribute("counted"), [node.iter], [], None, None, lineno=node.lineno)
        super().visit_For(node, frame)


class Sandbox(ImmutableSandboxedEnvironment):
    code_generator_class = _CountingLoops
    intercepted_binops = frozenset(("*", "**"))

    def counted(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            _step()
            yield item

    def call(self, context: Context, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        """What a macro returns has been escaped already."""
        _step()
        result = super().call(context, callee, *args, **kwargs)
        return BBCode(result) if isinstance(callee, Macro) else result

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        for value, times in ((left, right), (right, left)):
            if isinstance(times, int) and (operator == "**" or isinstance(value, Sized)):
                size = len(value) if isinstance(value, Sized) else int(value).bit_length()
                if size * times > LONGEST_VALUE:
                    raise SecurityError(f"`{operator}` would make too large a value")
                break
        return super().call_binop(context, operator, left, right)

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A view's field wins over a dict method, so that `hand.items` means the items in the hand."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)


def _step() -> None:
    if next(_steps.get()) > MOST_STEPS:
        raise SecurityError(f"it loops or calls more than {MOST_STEPS:,} times")
