"""The engine's part inside a Python kernel. It tells the student's code from the teacher's, and reports."""

import linecache
import os
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from grader.runner.steps import DATA_MIME

Author = Literal["student", "teacher", "library"]

teachers_lines: set[str] = set()
_teachers_files: set[str] = set()
_start: dict[str, Any] = {}


def shell() -> Any:
    return sys.modules["IPython"].get_ipython()  # Importing it would slow whoever is outside a kernel.


def begin(given_code: str, given_files: Iterable[str]) -> None:
    """Before the first cell, which may change the folder or capture what is displayed."""
    _start.update(folder=os.getcwd() + os.sep, publisher=shell().display_pub)  # noqa: PTH109
    _teachers_files.update(map(os.path.abspath, given_files))
    _start.update(given_code=given_code, stdout=sys.stdout, stderr=sys.stderr)
    note_as_teachers(given_code)
    _go_on_at_breakpoints()


def _go_on_at_breakpoints() -> None:
    """Nobody is there to type `continue`. Under ipykernel, pdb's own functions use IPython's debugger too."""
    from IPython.core.debugger import Pdb

    sys.breakpointhook = Pdb.set_trace = lambda *_, **__: None  # type: ignore[method-assign]
    Pdb.interaction = lambda debugger, *_: debugger.set_continue()  # type: ignore[method-assign]


def free_our_name() -> None:
    """A course may have a `grader.py` of its own. What we have loaded goes on working without the name."""
    ours = [name for name in sys.modules if name.partition(".")[0] == "grader"]
    _start["modules"] = [sys.modules.pop(name) for name in ours]


def undo_students_redirections() -> dict[str, Any]:
    """Text on stderr fails a test, so the streams must be the kernel's own. Returns what they had been."""
    redirected = {}
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is not _start[name]:
            assigns = re.compile(rf"\bsys\.{name}\b[\w\s,.]*=[^=]")
            if not any(map(assigns.search, _start["given_code"].splitlines())):
                redirected[name] = stream
                setattr(sys, name, _start[name])
    return redirected


def note_as_teachers(code: str) -> None:
    teachers_lines.update(filter(None, map(str.strip, code.splitlines())))


def report(text: str) -> None:
    _start["publisher"].publish({DATA_MIME: text})


def author_of(namespace: Mapping[str, Any], file: str, lines: Iterable[int | None]) -> Author:
    """Of these lines of code that has these globals. By line, since an answer's cell holds both's."""
    home = namespace.get("__file__") if namespace is not shell().user_ns else None
    if isinstance(home, str):
        home = os.path.abspath(home)  # noqa: PTH100
        if home in _teachers_files:
            return "teacher"
        if not home.startswith(_start["folder"]):
            return "library"
    elif namespace.get("__spec__"):
        return "library"
    texts = [linecache.getline(file, line).strip() for line in lines if line]
    return "teacher" if texts and teachers_lines.issuperset(texts) else "student"
