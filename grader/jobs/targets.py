"""A file that a command writes must not take the place of one of the course's own."""

from collections.abc import Callable
from pathlib import Path

from grader.course.exchange import exchange_root
from grader.course.folder import Course
from grader.errors import UsageError
from grader.messages import tr


def require_free(course: Course, to: Path, is_replaceable: Callable[[Path], bool]) -> None:
    """Refuses a place in one of the course's folders, or a file in the course that is not replaceable."""
    place, folders = to.resolve(), [*course.folders(), course.private, exchange_root(course)]
    is_inside = any(
        place.is_relative_to(folder.resolve())
        for folder in folders
        if folder.resolve() != course.root.resolve()
    )
    is_gradebook = place == course.gradebook_file.resolve()
    is_taken = place.is_relative_to(course.root.resolve()) and place.is_file() and place.stat().st_size
    if is_inside or is_gradebook or (is_taken and not is_replaceable(place)):
        raise UsageError(
            tr("{file} is among the course's own files, and would be overwritten. Name another.", file=to)
        )
