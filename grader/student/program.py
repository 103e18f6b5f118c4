"""A chapter's whole program for the learner's notes, put together from their own answers.

Nothing in it comes from the solutions, so a class's copy of the course gives no answer away.
"""

import inspect
import io
import linecache
import re
import sys
import textwrap
from collections.abc import Mapping
from contextlib import redirect_stdout
from types import FrameType, FunctionType, ModuleType
from typing import Any

from IPython.display import Markdown, display

from grader.messages import tr
from grader.notebook.repair.statements import statements
from grader.student.commentary import Seen, commented, first_lines

_FILE = "<the whole program>"
_LEFT_FROM_THE_STUB = re.compile(
    r"^ *(### (BEGIN|END) .*|# (YOUR CODE HERE|在此编写你的代码))\n", re.MULTILINE
)


def whole_program(outline: FunctionType) -> None:
    """Runs the body of `outline` with all that it needs from the notebook, and shows that text, commented."""
    text = program_text(outline)
    watcher, printed, tracer = _Watcher(text), io.StringIO(), sys.gettrace()
    try:
        with redirect_stdout(printed):
            sys.settrace(watcher.enter)
            exec(compile(text, _FILE, "exec"), {"__name__": "__main__"})
    finally:
        sys.settrace(tracer)
        display(Markdown(f"````python\n{commented(text, watcher.seen)}````"))
        print(printed.getvalue(), end="")


class _Watcher:
    """Notes what each statement of the program left behind, the first time that it ran."""

    def __init__(self, text: str) -> None:
        self.seen: dict[int, Seen] = {}
        self._first_lines = first_lines(text)

    def enter(self, frame: FrameType, *_: Any) -> Any:
        if frame.f_code.co_filename != _FILE or frame.f_code.co_name.startswith("<"):
            return None
        running = self._first_lines.get(frame.f_lineno, 0)

        def step(frame: FrameType, event: str, result: Any) -> Any:
            nonlocal running
            reached = self._first_lines.get(frame.f_lineno, 0)
            if (reached != running or event == "return") and running not in self.seen:
                self.seen[running] = Seen.of(frame.f_globals | frame.f_locals, result)
            running = reached
            return step

        return step


def program_text(outline: FunctionType) -> str:
    namespace = outline.__globals__
    imports: list[str] = []
    definitions: list[str] = []
    found: set[str] = set()

    def add_needs(source: str, cell: str) -> None:
        """A part precedes its user."""
        needs = set().union(*(statement.needs for statement in statements(source)))
        for name in re.findall(r"\w+", source):
            if name not in needs or name not in namespace or name in found:
                continue
            found.add(name)
            value = namespace[name]
            home = _cell_of(value, namespace)
            if not home and (line := _import_of(name, value)):
                imports.append(line)
            elif type(value) in (bool, int, float, str):
                definitions.append(f"{name} = {value!r}")
            elif definition := _definition(name, home or cell):
                add_needs(definition, home or cell)
                definitions.append(definition)
            else:
                missing = tr("Copy the definition of {name} from the notebook to here.", name=name)
                definitions.append(f"# {missing}")

    source = inspect.getsource(outline)
    add_needs(source, "")
    imports.sort(key=lambda line: (line.startswith("from"), "grader" in line, line))
    parts = ["\n".join(imports), *dict.fromkeys(definitions), textwrap.dedent(source.partition("\n")[2])]
    return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def _cell_of(value: Any, namespace: Mapping[str, Any]) -> str:
    """The cell that defined this function or class, if it is the notebook's own."""
    for part in vars(value).values() if isinstance(value, type) else [value]:
        if inspect.isfunction(part) and (function := inspect.unwrap(part)).__globals__ is namespace:
            return "".join(linecache.getlines(function.__code__.co_filename))
    return ""


def _definition(name: str, cell: str) -> str:
    setting = [statement.text for statement in statements(cell) if name in statement.binds]
    return _LEFT_FROM_THE_STUB.sub("", setting[-1] + "\n").strip("\n") if setting else ""


def _import_of(name: str, value: Any) -> str:
    if isinstance(value, ModuleType):
        package, _, own_name = value.__name__.rpartition(".")
    else:
        package, own_name = getattr(value, "__module__", ""), getattr(value, "__name__", "")
        if package == "__main__" or getattr(sys.modules.get(package), own_name, None) is not value:
            return ""
        while getattr(sys.modules.get(package.rpartition(".")[0]), own_name, None) is value:
            package = package.rpartition(".")[0]
    line = f"from {package} import {own_name}" if package else f"import {own_name}"
    return line if name == own_name else f"{line} as {name}"
