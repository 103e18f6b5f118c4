"""One student's work, read back from the store."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from grader.course.folder import Course
from grader.errors import UsageError
from grader.messages import current_language, tr
from grader.notebook.markup import text_in
from grader.notebook.reading import part
from grader.notebook.translation import language_in
from grader.record.grades import StudentGrade
from grader.record.stored import store_of
from grader.submissions.store import Lost

RawCell = Mapping[str, Any]


def stored(course: Course, name: str, digest: str) -> bytes:
    try:
        return store_of(course).get({name: digest})[name]
    except Lost as error:
        text = tr("The stored copy of {name} is lost. Run `grader grade` to mend it.", name=name)
        raise UsageError(text) from error


def graded_cells(course: Course, grade: StudentGrade, notebook: str) -> list[dict[str, Any]]:
    """The notebook as it was repaired and run. It has no cells if the work is outdated or unreadable."""
    if not grade.run or notebook not in grade.run.notebooks:
        return []
    return json.loads(stored(course, notebook, grade.run.notebooks[notebook]))["cells"]


def language_of(course: Course, grade: StudentGrade) -> str:
    """That of the student's notebooks; the reader's, if none could be read."""
    for name, digest in grade.run.notebooks.items() if grade.run else ():
        return language_in(stored(course, name, digest))
    return current_language()


def role_of(cell: RawCell) -> Mapping[str, Any]:
    return part(part(cell, "metadata"), "nbgrader")


def id_of(cell: RawCell) -> str:
    return text_in(role_of(cell).get("grade_id"))


class FilesBeside(Mapping[str, bytes]):
    """The student's files, and else the release's. Only those that a cell shows are read."""

    def __init__(self, course: Course, grade: StudentGrade) -> None:
        self._course, self._digests = course, grade.hand_in.files
        self._given = course.release(grade.assignment).resolve()

    def __getitem__(self, name: str) -> bytes:
        try:
            if name in self._digests:
                return store_of(self._course).get({name: self._digests[name]})[name]
            if (file := (self._given / name).resolve()).is_relative_to(self._given) and file.is_file():
                return file.read_bytes()
        except (Lost, OSError, ValueError) as error:
            raise KeyError(name) from error
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._digests)

    def __len__(self) -> int:
        return len(self._digests)
