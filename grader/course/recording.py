"""Keeps the record of an assignment's right results beside its `course_checks.py`.

It lies in the source, since stock `nbgrader autograde` copies in the source's files but not its notebooks.
Results differ in their last digits between machines, so they are recorded again only when the source changes.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum, find_all_files

from grader import layout
from grader.course.borrowing import asked_names, borrow_checks, code_cells
from grader.course.samples import samples_in
from grader.errors import UsageError
from grader.files import digest_of, write_whole
from grader.layout import CHECKS_FILE, PRIVATE_FOLDER, RECORD_FILE
from grader.messages import tr
from grader.notebook.cells import checked_name, grading, is_answer, tags_of

RECORDS = (RECORD_FILE, f"{PRIVATE_FOLDER}/{RECORD_FILE}")
_SECONDS = 600


def refresh_record(source: Path, ignore: list[str]) -> None:
    """Does nothing while all that the results follow from stays the same."""
    borrow_checks(source)
    if not any((place / CHECKS_FILE).is_file() for place in (source, source / PRIVATE_FOLDER)):
        _replace_records(source, {})
        return
    cells = _cells(source)
    if (source / RECORD_FILE).is_file() and _is_blank(cells):
        return
    order = _order(source, cells, ignore)
    with suppress(OSError, ValueError, KeyError):
        record = json.loads((source / RECORD_FILE).read_bytes())
        is_whole = (source / RECORDS[1]).is_file() == record["has_private"]
        if is_whole and record["source"] == order["source"] and record["solution"] in ("", order["solution"]):
            return
    # A copy, since a solution may write files; beside the source, so that its relative paths hold.
    with TemporaryDirectory(dir=source.parent, prefix=".recording-") as scratch:
        shutil.copytree(source, scratch, ignore=shutil.ignore_patterns(RECORD_FILE), dirs_exist_ok=True)
        _run_recorder(source.name, Path(scratch), order)
        made = {name: Path(scratch, name) for name in RECORDS}
        _replace_records(source, {name: file.read_bytes() for name, file in made.items() if file.is_file()})


def graded_names(source: Path) -> list[str]:
    """The exercises whose test cells carry points."""
    names = (checked_name(cell.source) for cell in _cells(source) if grading(cell).get("points"))
    return sorted(filter(None, names))


def _cells(source: Path) -> list[nbformat.NotebookNode]:
    cells = []
    for file in sorted(source.glob("[!.]*.ipynb")):
        with suppress(ValueError, AttributeError, nbformat.ValidationError):  # The release names the fault.
            cells += nbformat.convert(nbformat.reader.reads(file.read_text("utf-8-sig")), 4).cells
    return cells


def _is_blank(cells: list[nbformat.NotebookNode]) -> bool:
    """Whether these are the students' notebooks, as in a bundle for Gradescope. They have no results."""
    answers = [cell for cell in cells if is_answer(cell)]
    return bool(answers) and all(grading(cell).get("checksum") == compute_checksum(cell) for cell in answers)


def _order(source: Path, cells: list[nbformat.NotebookNode], ignore: list[str]) -> dict[str, Any]:
    """What the recorder is told. The solution's code counts only if some result is taken from it."""
    files = {
        Path(file).relative_to(source).as_posix(): Path(file) for file in find_all_files(str(source), ignore)
    }
    parts = {
        name: file.read_bytes().replace(b"\r\n", b"\n")
        for name, file in files.items()
        if not layout.decides_no_score(name) and not (file.suffix == ".ipynb" and file.parent == source)
    }
    given = _given_code(source)
    code = [(cell.source, sorted(tags_of(cell))) for cell in cells if cell.cell_type == "code"]
    return {
        "source": digest_of({**parts, "": json.dumps([graded_names(source), given]).encode()}),
        "solution": digest_of({"": json.dumps(code).encode()}),
        "given": given,
    }


def _given_code(source: Path) -> dict[str, str]:
    """The first right sample answer to each exercise that no assignment of the course asks any more."""
    code = "\n".join(code_cells(source))
    rights = {sample.exercise: sample.source for sample in reversed(samples_in(source)) if sample.right}
    absent = {name for name in rights if f"def {name}(" not in code} - _checked(source)
    for other in sorted(source.parent.glob("[!.]*/")) if absent else ():
        absent -= _checked(other)
    return {name: rights[name] for name in sorted(absent)}


def _checked(source: Path) -> set[str]:
    """Those that a cell checks. A demonstration may still wait for one that has been deleted."""
    return {checked_name(cell) or "" for cell in code_cells(source)} & asked_names(source)


def _run_recorder(assignment: str, folder: Path, order: dict[str, Any]) -> None:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-X", "utf8", "-m", "grader.checks.recorder"],
            cwd=folder,
            env={**os.environ, "MPLBACKEND": "Agg"},
            input=json.dumps(order),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        slow = tr(
            "{assignment}: the solution did not finish in {seconds} s.",
            assignment=assignment,
            seconds=_SECONDS,
        )
        raise UsageError(slow) from error
    if done.returncode:
        ended = tr("The solution ended with status {status}.", status=done.returncode)
        cause = done.stderr.strip().rpartition("\n")[2] or ended
        raise UsageError(tr("{assignment}: {cause}", assignment=assignment, cause=cause))


def _replace_records(source: Path, records: dict[str, bytes]) -> None:
    for name in reversed(RECORDS):  # The one with the fingerprint last.
        if name in records:
            write_whole(source / name, records[name])
        elif (source / name).is_file():
            (source / name).unlink()
