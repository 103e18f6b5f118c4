"""A release: the student version, and its cells in the gradebook for `nbgrader autograde`."""

from pathlib import Path

from grader.course.folder import Course
from grader.course.release import load_source, write_release
from grader.nbgrader_io.export_rows import define
from grader.nbgrader_io.opening import open_assignment


def release(course: Course, assignment: str) -> Path:
    with course.lock(), open_assignment(course, assignment) as record:
        folder = write_release(course, assignment)
        define(record, load_source(course, assignment))
    return folder
