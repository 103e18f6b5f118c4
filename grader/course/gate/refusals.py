"""Why an assignment may not be handed out as it is. Each reason names the file and the cure."""

import json
from collections.abc import Iterator
from itertools import combinations
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from nbformat import NotebookNode

from grader.course.gate.markers import HIDDEN_TESTS, MARK_SCHEME, SOLUTION, Marker, marker_in
from grader.course.gate.secrets import secrets_of
from grader.course.gate.texts import compact, text_of
from grader.errors import UsageError
from grader.layout import PRIVATE_FOLDER, RECORD_FILE
from grader.messages import tr
from grader.notebook.cells import grading, is_answer

if TYPE_CHECKING:
    from grader.course.release import AssignmentSource


def require_safe(source: "AssignmentSource") -> None:
    if reasons := refusals(source):
        heading = tr("{assignment} was not handed out.", assignment=source.assignment)
        raise UsageError("\n  ".join([heading, *reasons]))


def refusals(source: "AssignmentSource") -> list[str]:
    return [
        *_stray_markers(source),
        *_missed_solutions(source),
        *_doubles(source),
        *_copies(source),
        *_keys(source),
    ]


def _stray_markers(source: "AssignmentSource") -> Iterator[str]:
    for name, notebook in source.notebooks.items():
        cells = source.solutions[name].cells
        written = {line for cell in cells for line in cell.source.splitlines()}
        strays = [*(_uncut_region(cell, written) for cell in notebook.cells), *map(_lone_end, cells)]
        for line, marker in dict.fromkeys(filter(None, strays)):
            yield tr(
                "{file}: the text at `{line}` would be handed out. Put it between lines with `{begin}` and "
                "`{end}`, in a cell of that kind; or, if it is for students, reword that line.",
                file=f"{name}.ipynb",
                line=line.strip(),
                begin=Marker(marker.region, True),
                end=Marker(marker.region, False),
            )


def _missed_solutions(source: "AssignmentSource") -> Iterator[str]:
    """Where nbgrader knows neither marker, it clears the whole cell, and a function's heading with it."""
    for name, notebook in source.notebooks.items():
        released = {grading(cell).get("grade_id"): cell.source for cell in notebook.cells}
        for cell in source.solutions[name].cells:
            if cell.cell_type != "code" or not is_answer(cell):
                continue
            given, stub = "", released.get(grading(cell).get("grade_id"))
            for line in cell.source.splitlines():
                if marker_in(line) == Marker(SOLUTION, True):
                    if stub is not None and given not in stub:
                        yield tr(
                            "{file}: nbgrader does not know `{line}`, so students would not get the code "
                            "above it. Write `### BEGIN SOLUTION` and `### END SOLUTION`.",
                            file=f"{name}.ipynb",
                            line=line.strip(),
                        )
                    break
                given = given or ("" if line.lstrip().startswith("#") else line.strip())


def _lone_end(solution: NotebookNode) -> tuple[str, Marker] | None:
    """nbgrader drops an end that has no beginning without a word, and keeps the code above it."""
    is_open = follows_code = False
    for line in filter(str.strip, solution.source.splitlines()):
        marker = marker_in(line)
        if marker == Marker(SOLUTION, False) and follows_code and not is_open:
            return line, marker
        follows_code = marker is None
        is_open = marker.begins if marker else is_open or "BEGIN SOLUTION" in line
    return None


def _uncut_region(cell: NotebookNode, written: set[str]) -> tuple[str, Marker] | None:
    """A marker that nbgrader left, unless it only points a student to the place of their answer."""
    lines = [line for line in cell.source.splitlines() if line.strip()]
    for place, line in enumerate(lines):
        if marker := marker_in(line):
            inside = lines[place + 1 :] if marker.begins else lines[:place][::-1]
            code = [text for text in inside if not text.lstrip().startswith("#")]
            is_stub = is_answer(cell) and code and code[0] not in written
            if marker.region != SOLUTION or (inside and not is_stub):
                return line, marker
    return None


def _doubles(source: "AssignmentSource") -> Iterator[str]:
    """JupyterLab's Duplicate makes a notebook that would be released, and counted, a second time."""
    answers = {
        name: {(grading(cell).get("grade_id"), cell.source) for cell in notebook.cells if grading(cell)}
        for name, notebook in source.solutions.items()
    }
    for first, second in combinations(sorted(answers, key=len), 2):
        if first in second and 2 * len(answers[first] & answers[second]) > len(answers[first]):
            yield tr(
                "{copy} is a copy of {file}, so each question would count twice. Move it out of the folder.",
                copy=f"{second}.ipynb",
                file=f"{first}.ipynb",
            )


def _copies(source: "AssignmentSource") -> Iterator[str]:
    secrets = secrets_of(source)
    notebooks = {
        f"{name}.ipynb": json.dumps(notebook).encode() for name, notebook in source.notebooks.items()
    }
    for name, data in sorted({**source.files, **notebooks}.items()):
        text = text_of(data)
        if PRIVATE_FOLDER in (part.strip().lower() for part in PurePosixPath(name).parts[:-1]):
            yield tr(
                "{file} would be handed out, since only private/, beside the notebook, is kept back. "
                "Move it there.",
                file=name,
            )
        elif found := [secret.place for secret in secrets if secret.is_in(text)]:
            yield tr(
                "{file} would be handed out, and gives away {secret}. "
                "Take that out, or move the file into private/.",
                file=name,
                secret=found[0],
            )
        elif name in source.files and _has_region(text):
            yield tr(
                "{file} would be handed out with a solution or a hidden test in it: only notebooks are cut. "
                "Take that out, or move the file into private/.",
                file=name,
            )


def _has_region(text: bytes) -> bool:
    return any(
        all(compact(str(Marker(region, begins))) in text for begins in (True, False))
        for region in (SOLUTION, HIDDEN_TESTS, MARK_SCHEME)
    )


def _keys(source: "AssignmentSource") -> Iterator[str]:
    for name in json.loads(source.files.get(RECORD_FILE, b"{}")).get("keys", ()):
        yield tr(
            "course_checks.py would be handed out with the answer to `{name}`, which carries points. "
            "Move the answer to reference.py, or the whole question to private/course_checks.py.",
            name=name,
        )
