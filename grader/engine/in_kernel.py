"""The engine's part inside a Python kernel. It tells the student's code from the teacher's, and reports."""

import linecache
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from IPython.core.getipython import get_ipython

from grader.runner.steps import DATA_MIME

Author = Literal["student", "teacher", "library"]

teachers_lines: set[str] = set()
_teachers_files: set[str] = set()
_start: dict[str, Any] = {}


def shell() -> Any:
    return get_ipython()


def begin(given_code: str, given_files: Iterable[str]) -> None:
    """Before the first cell, which may change the folder or capture what is displayed."""
    _start.update(folder=os.getcwd() + os.sep, publisher=shell().display_pub)  # noqa: PTH109
    _teachers_files.update(map(os.path.abspath, given_files))
    note_as_teachers(given_code)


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
