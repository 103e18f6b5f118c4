"""A release: the student version, and its cells in the gradebook for Formgrader and `nbgrader autograde`."""

from pathlib import Path

from grader.course.folder import Course
from grader.course.release import load_master, write_release
from grader.gradebook.opening import open_book


def release(course: Course, assignment: str) -> Path:
    with open_book(course, assignment) as book:
        folder = write_release(course, assignment)
        book.define(load_master(course, assignment))
    return folder
