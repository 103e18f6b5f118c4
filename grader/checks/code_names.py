"""The names in compiled code, with those in its inner functions."""

import dis
from collections.abc import Iterator
from types import CodeType


def names_mentioned(code: CodeType) -> Iterator[str]:
    """Attributes and imports too. It is far quicker than `names_in`."""
    return (name for part in _parts(code) for name in part.co_names)


def names_in(code: CodeType, *operations: str) -> Iterator[str]:
    """Those that one of these instructions refers to."""
    steps = (step for part in _parts(code) for step in dis.get_instructions(part))
    return (step.argval for step in steps if step.opname in operations)


def _parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _parts(inner)
