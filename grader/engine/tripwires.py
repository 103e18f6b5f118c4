"""Finds answers that reach for a check's reference. They give right values, so a person must look.

Names in the source are easy to disguise, so wires inside the kernel watch the things themselves. A submission
controls its kernel, and can take the wires down; docs/security.md says what remains.
"""

import re
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from grader.engine import in_kernel, wordings
from grader.engine.signals import REACHED
from grader.notebook.notes import Note

KIND = "reaches-for-check"

_INNER_PARTS = "engine|catalogue|loading|references|assessing|remote|probing|judging|fix_search|guards|tutor"
_WAYS_IN = re.compile(
    rf"\bgrader\s*[./\\]\s*(?:checks\s*[./\\]\s*)?(?:{_INNER_PARTS})\b"
    rf"|\bfrom\s+grader(?:\.checks)?\s+import\b[\w \t,(]*?\b(?:{_INNER_PARTS})\b"
    r"|\b(?:course_checks|_getframe|_current_frames|currentframe|inspect\.stack|walk_stack|f_back|f_locals"
    r"|f_globals|tb_frame|get_objects|get_referrers|get_referents|__globals__|__closure__|getclosurevars)\b"
)
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_ORACLE_FILE = re.compile(r"(?:^|[/\\])(?:course_checks\.|reference\.(?:py|cpython))")
_EVENTS = frozenset({"open", "gc.get_objects", "gc.get_referrers", "gc.get_referents"})
# These only hand on what they are asked for.
_GO_BETWEENS = frozenset({"inspect", "dataclasses", "copy", "pickle", "pkgutil", "pydoc"})
# These tell nothing of a right answer, and every call of an answer reads some of them.
_PUBLIC = frozenset(
    {
        "__class__",
        "name",
        "hints",
        "ready_made",
        "differentiable",
        "mutates",
        "trains",
        "is_value",
        "kind",
        "stands_in",
        "open_ended",
        "access",
        "returns",
        "rtol",
        "atol",
    }
)

_our_prefixes = ["grader."]
_reported: set[str] = set()
_busy = threading.local()


def notes(theirs: Iterable[str], given: str, tripped: Iterable[str]) -> list[Note]:
    """From the student's code as text, less what the teacher's own uses, and from the wires."""
    code = _COMMENT_LINE.sub("", "\n".join(theirs))
    named = [way for way in _WAYS_IN.findall(code) if way not in given]
    ways = ", ".join([f"`{way}`" for way in dict.fromkeys([*named, *tripped])][:4])
    return [Note(wordings.REACHES_FOR_CHECK(ways=ways), review=True, kind=KIND)] if ways else []


def lay() -> None:
    """Inside the kernel, which has torch already."""
    from grader.checks import Exercise, catalogue, loading
    from grader.checks.exercise import CheckUnavailable

    _our_prefixes.append(loading.PREFIX)
    with suppress(CheckUnavailable):  # Each check then reports it.
        catalogue.chapters(Path.cwd())
    Exercise.__getattribute__ = _attribute_of_exercise  # type: ignore[method-assign]
    for package in loading.packages:
        for module in (package.root, *package.modules):
            module.__class__ = _Watched
    sys.addaudithook(_hear)


class _Watched(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if name == "__dict__" or not name.startswith("__"):
            _trip_if_students(sys._getframe(1), f"course_checks.{name}")
        return value


def _attribute_of_exercise(exercise: object, name: str) -> Any:
    if name not in _PUBLIC:
        _trip_if_students(sys._getframe(1), f"Exercise.{name}")
    return object.__getattribute__(exercise, name)


def _trip_if_students(frame: FrameType | None, what: str) -> None:
    while frame and (module := frame.f_globals.get("__name__")) in _GO_BETWEENS:
        frame = frame.f_back
    if frame and not _is_ours(module, frame) and _author(frame) == "student":
        _trip(what)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or getattr(_busy, "yes", False):
        return
    if event == "open" and not _is_oracle(str(arguments[0])):
        return
    _busy.yes = True
    try:
        frame: FrameType | None = sys._getframe(1)
        # A traceback or a warning reads the source of every frame, a stand-in's too.
        while frame and (module := frame.f_globals.get("__name__")) != "linecache":
            if str(module).startswith("IPython.extensions."):  # autoreload reads every module.
                break
            if _is_ours(module, frame) or (author := _author(frame)) == "teacher":
                break
            if author == "student":
                _trip(f"open({Path(str(arguments[0])).name})" if event == "open" else event)
                break
            frame = frame.f_back
    finally:
        _busy.yes = False


def _is_oracle(file: str) -> bool:
    """A library may have a `reference.py` too."""
    return bool(_ORACLE_FILE.search(file)) and "-packages" not in file


def _is_ours(module: object, frame: FrameType) -> bool:
    return (
        isinstance(module, str) and module.startswith(tuple(_our_prefixes)) and "__spec__" in frame.f_globals
    )


def _author(frame: FrameType) -> in_kernel.Author:
    return in_kernel.author_of(frame.f_globals, frame.f_code.co_filename, [frame.f_lineno])


def _trip(what: str) -> None:
    if what not in _reported and len(_reported) < 5:
        _reported.add(what)
        in_kernel.report(REACHED + what)
