"""Keeps the record of an assignment's right results beside its `course_checks.py`.

It lies in the source, since stock `nbgrader autograde` copies in the source's files but not its notebooks.
Results differ in their last digits between machines, so they are recorded again only when the source changes.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from grader.course.borrowing import asked_names, borrow_checks, cells_in
from grader.course.samples import samples_in
from grader.course.sources import contents, is_notebook
from grader.errors import UsageError
from grader.files import digest_of, scratch_folder, write_whole
from grader.layout import CHECKS_FILE, PRIVATE_FOLDER, RECORD_FILE, RECORD_FILES, decides_no_score
from grader.messages import tr
from grader.notebook.cells import checked_name, code_of, grading, tags_of

_SECONDS = 600


def refresh_record(source: Path, ignore: list[str]) -> None:
    """Does nothing while all that the results follow from stays the same."""
    if not (cells := cells_in(source)):
        return
    borrow_checks(source, cells)
    if not any((place / CHECKS_FILE).is_file() for place in (source, source / PRIVATE_FOLDER)):
        _replace_records(source, None)
        return
    order = _order(source, cells, contents(source, ignore))
    with suppress(OSError, ValueError, KeyError):
        record = json.loads((source / RECORD_FILE).read_bytes())
        is_whole = (source / PRIVATE_FOLDER / RECORD_FILE).is_file() == record["has_private"]
        if is_whole and record["source"] == order["source"] and record["solution"] in ("", order["solution"]):
            return
    with working_copy(source, RECORD_FILE) as copy:
        _run_recorder(source.name, copy, order)
        _replace_records(source, copy)


@contextmanager
def working_copy(source: Path, *without: str) -> Iterator[Path]:
    """A solution may write files. The copy lies beside the source, so that its relative paths hold."""
    with scratch_folder(source.parent) as copy:
        shutil.copytree(source, copy, ignore=shutil.ignore_patterns(*without), dirs_exist_ok=True)
        yield copy


def graded_names(cells: Sequence[NotebookNode]) -> list[str]:
    """The exercises whose test cells carry points."""
    return sorted(filter(None, (checked_name(cell.source) for cell in cells if grading(cell).get("points"))))


def _order(source: Path, cells: Sequence[NotebookNode], files: Mapping[str, bytes]) -> dict[str, Any]:
    """What the recorder is told. The solution's code counts only if some result is taken from it."""
    parts = {
        name: data.replace(b"\r\n", b"\n")
        for name, data in files.items()
        if not (decides_no_score(name) or is_notebook(name))
    }
    graded, given = graded_names(cells), _given_code(source, cells)
    code = [(cell.source, sorted(tags_of(cell))) for cell in cells if cell.cell_type == "code"]
    return {
        "source": digest_of({**parts, "": json.dumps([graded, given]).encode()}),
        "solution": digest_of({"": json.dumps(code).encode()}),
        "graded": graded,
        "given": given,
    }


def _given_code(source: Path, cells: Sequence[NotebookNode]) -> dict[str, str]:
    """The first right sample answer to each exercise that no assignment of the course asks any more."""
    code = code_of(cells)
    rights = {sample.exercise: sample.source for sample in reversed(samples_in(source)) if sample.right}
    absent = {name for name in rights if f"def {name}(" not in code} - _checked(cells)
    for other in sorted(source.parent.glob("[!.]*/")) if absent else ():
        absent -= _checked(cells_in(other))
    return {name: rights[name] for name in sorted(absent)}


def _checked(cells: Sequence[NotebookNode]) -> set[str]:
    """Those that a cell checks. A demonstration may still wait for one that has been deleted."""
    return {checked_name(cell.source) or "" for cell in cells} & asked_names(cells)


def _run_recorder(assignment: str, folder: Path, order: dict[str, Any]) -> None:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-X", "utf8", "-m", "grader.course.recorder"],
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


def _replace_records(source: Path, made_in: Path | None) -> None:
    for name in reversed(RECORD_FILES):  # The one with the fingerprint last.
        if made_in and (made_in / name).is_file():
            write_whole(source / name, (made_in / name).read_bytes())
        elif (source / name).is_file():
            (source / name).unlink()
