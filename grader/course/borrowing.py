"""An exercise that is moved to another assignment keeps its check: the release copies it to `borrowed/`.

The copy follows its origin while there is one, and stays when the origin is deleted.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode, ValidationError

from grader import layout
from grader.files import remove, visible_files, write_whole
from grader.notebook.cells import code_of
from grader.notebook.reading import read_notebooks

_CALLS = re.compile(r"\b(?:check|hint|solved|answered)\(([^)]*)")
_REVISED = re.compile(r"""\b(?:revise|private_cases)\(\s*(?:name\s*=\s*)?["'](\w+)""")
_IMPORTS_MODULES = re.compile(rb"(?m)^\s*from \.")
_DECLARED = re.compile(r"""\b(?:ask_\w+|Exercise)\(\s*(?:name\s*=\s*)?["'](\w+)""")


def borrow_checks(source: Path, cells: Sequence[NotebookNode]) -> None:
    """Brings `borrowed/` up to date with the exercises that the assignment asks and does not declare."""
    if not cells:
        return  # A copy may be the last there is, and must outlast a merge conflict in the notebook.
    shelf, asked = source / layout.BORROWED_FOLDER, asked_names(cells)
    copies = [copy for copy in sorted(shelf.glob("*/")) if layout.has_checks(copy)]
    missing = asked and (asked | _found(_REVISED, source)) - declared_names(source)
    others = [other for other in sorted(source.parent.glob("[!.]*/")) if other != source]
    ours = sorted((layout.installed_course() / "solutions").glob("*/"))
    lent = set()
    for origin in (*others, *copies, *ours) if missing else ():
        if origin.name not in lent and (names := missing & declared_names(origin)):
            missing -= names
            lent.add(origin.name)
            _mirror(check_files(origin), shelf / origin.name)
    for copy in copies:
        if copy.name not in lent:
            remove(copy)
    if lent and not layout.has_checks(source):
        write_whole(source / layout.CHECKS_FILE, b"EXERCISES = []\n")
    with suppress(OSError):
        shelf.rmdir()


def cells_in(source: Path) -> list[NotebookNode]:
    """Those of all its notebooks; none if one cannot be read, which the release then says."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, ValidationError):
        return [cell for notebook in read_notebooks(source).values() for cell in notebook.cells]
    return []


def asked_names(cells: Sequence[NotebookNode]) -> set[str]:
    """The exercises that the cells name. Another course may have a `check` of its own."""
    if "grader.checks" not in (code := code_of(cells)):
        return set()
    return set(re.findall(r"""["'](\w+)["']""", " ".join(_CALLS.findall(code))))


def declared_names(source: Path) -> set[str]:
    """Read from the text, since importing the checks takes seconds."""
    return _found(_DECLARED, source)


def check_files(source: Path) -> dict[str, bytes]:
    """The files of an assignment, but for its notebooks and what the release generates."""
    return {name: (source / name).read_bytes() for name in _names(source, "*") if _is_written(name)}


def _found(pattern: re.Pattern[str], source: Path) -> set[str]:
    if not layout.has_checks(source):
        return set()
    files = [name for name in _names(source, "*.py") if name != layout.SAMPLES_FILE]
    lists = [name for name in files if name.endswith(layout.CHECKS_FILE)]
    if not any(_IMPORTS_MODULES.search((source / name).read_bytes()) for name in lists):
        files = lists  # The modules beside them are not in use.
    return {
        found for name in files for found in pattern.findall((source / name).read_text("utf-8", "replace"))
    }


def _names(source: Path, pattern: str) -> Collection[str]:
    names = visible_files(source, f"**/{pattern}")
    return [name for name in names if not name.startswith(f"{layout.BORROWED_FOLDER}/")]


def _is_written(name: str) -> bool:
    return not name.endswith((".ipynb", layout.RECORD_FILE))


def _mirror(files: dict[str, bytes], copy: Path) -> None:
    present = check_files(copy)
    for name in present.keys() - files.keys():
        remove(copy / name)
    for name, data in files.items():
        if present.get(name) != data:
            write_whole(copy / name, data)
