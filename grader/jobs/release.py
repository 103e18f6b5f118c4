"""A release: the student version, and its cells in the gradebook for Formgrader and `nbgrader autograde`."""

from pathlib import Path

from grader.course.folder import Course
from grader.course.release import load_source, write_release
from grader.record.opening import open_book


def release(course: Course, assignment: str) -> Path:
    with open_book(course, assignment) as book:
        folder = write_release(course, assignment)
        book.define(load_source(course, assignment))
    return folder
