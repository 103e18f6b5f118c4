"""One student's work, read back from the store."""

import json
from contextlib import suppress
from typing import Any

from grader.course.folder import Course
from grader.errors import UsageError
from grader.messages import current_language, tr
from grader.notebook.translation import language_in
from grader.pages.rendering import Files, files_in
from grader.record.grades import StudentGrade
from grader.record.stored import store_of
from grader.submissions.store import Lost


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


def files_beside(course: Course, grade: StudentGrade) -> Files:
    """The student's files, and else the release's."""

    def read(name: str) -> bytes | None:
        if name not in grade.hand_in.files:
            return files_in(course.release(grade.assignment))(name)
        with suppress(UsageError):
            return stored(course, name, grade.hand_in.files[name])
        return None

    return read
