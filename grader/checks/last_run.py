"""Remembers the cells whose last run failed, since the kernel still holds what they had defined before."""

import ast
import re
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from grader import full_width
from grader.messages import Message

# No parser can read these cells. A definition may be indented, or its whole cell.
_DEFINED = re.compile(r"^(?:[ \t]*(?:def|class) +(\w+)|(\w+) *(?::.*)?=(?!=))", re.MULTILINE)
_MEND = Message.of("Mend that cell and run it. Then run this check again.")


@dataclass(frozen=True)
class _Failure:
    why: tuple[Message, ...]
    held: object  # What the name stood for at the time. Any other value is newer than the failure.


_failures: dict[str, _Failure] = {}
_names_by_cell: dict[str, set[str]] = {}


def watch(shell: Any) -> None:
    if shell is not None:
        shell.events.register("post_run_cell", lambda result: _note(result, shell))


def failure_of(name: str, namespace: Mapping[str, Any]) -> tuple[Message, ...]:
    """What a check says in place of a verdict on an older definition. Empty if its cell ran well."""
    failure = _failures.get(name)
    if failure is None or failure.held is not namespace.get(name):
        return ()
    failed = Message.of(
        "The last run of your cell for {name} failed, so there is nothing new to check.", name=name
    )
    return failed, *failure.why, _MEND


def _note(result: Any, shell: Any) -> None:
    if result is None or not result.info.raw_cell:
        return
    source, cell_id = result.info.raw_cell, result.info.cell_id
    names = _names_in(source)
    why: tuple[Message, ...] = ()
    unset: set[str] = set()
    if isinstance(error := result.error_before_exec, SyntaxError):
        if explained := full_width.explain(source):
            print(*explained, sep="\n")
        why = explained or (_syntax_error(error),)
        # The typing error may be in the very line that names the answer.
        unset = names = names | _names_by_cell.get(cell_id, set())
    elif (error := result.error_in_exec) and not isinstance(error, NotImplementedError):
        why = (
            Message.of(
                "It stopped at {error}", error=traceback.format_exception_only(error)[0].strip()[:300]
            ),
        )
        unset = _not_reached(shell.transform_cell(source), error, shell.user_ns)
    for name in names | _names_by_cell.get(cell_id, set()):
        _failures.pop(name, None)
    _failures.update({name: _Failure(why, shell.user_ns.get(name)) for name in unset})
    if cell_id:
        _names_by_cell[cell_id] = names


def _names_in(source: str) -> set[str]:
    return {function or variable for function, variable in _DEFINED.findall(full_width.narrowed(source))}


def _not_reached(code: str, error: BaseException, namespace: dict[str, Any]) -> set[str]:
    """The names that the cell would have defined, from the statement that failed on."""
    lines = (line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is namespace)
    with suppress(StopIteration, SyntaxError):
        failed = next(lines)
        start = next(node.lineno for node in ast.parse(code).body if (node.end_lineno or 0) >= failed)
        return _names_in("\n".join(code.split("\n")[start - 1 :]))
    return set()


def _syntax_error(error: SyntaxError) -> Message:
    return Message.of(
        "Line {number}, `{line}`, has a syntax error: {error}",
        number=error.lineno or 1,
        line=(error.text or "").strip()[:200],
        error=error.msg,
    )
