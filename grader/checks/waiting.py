"""Cells that wait for exercises, and the variables that they have yet to define."""

import dis
import linecache
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType

from grader.checks.guards import Namespace

_cell_that_defines: dict[str, str] = {}


def note_waiting(frame: FrameType) -> None:
    lines = (line.strip() for line in linecache.getlines(frame.f_code.co_filename))
    beginning = next(filter(None, lines), "")[:60]
    for name in _names(frame.f_code, "STORE_NAME"):
        _cell_that_defines.setdefault(name, beginning)


def earlier_cell_needed(frame: FrameType) -> str:
    """What to run first, if this cell reads a variable of one that was still waiting when it last ran."""
    missing = _read_by(frame.f_code, frame.f_globals) - {
        *frame.f_globals,
        *_names(frame.f_code, "STORE_NAME"),
    }
    for name, beginning in _cell_that_defines.items():
        if name in missing:
            return (
                f"This cell needs {name}, from a cell above that was waiting too. It begins `{beginning}`.\n"
                "Run that cell again and then this one, or choose Run > Run All Above Selected Cell."
            )
    return ""


def _read_by(code: CodeType, namespace: Namespace) -> set[str]:
    """The global names that the code reads, itself or through the notebook's functions."""
    found: set[str] = set()
    pending = [code]
    while pending:
        for name in set(_names(pending.pop(), "LOAD_NAME", "LOAD_GLOBAL")) - found:
            found.add(name)
            value = namespace.get(name)
            if isinstance(value, FunctionType) and value.__globals__ is namespace:
                pending.append(value.__code__)
    return found


def _names(code: CodeType, *operations: str) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname in operations)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner, *operations)
