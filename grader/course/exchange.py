"""nbgrader's exchange: the folder through which a class on one machine fetches and submits."""

from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from nbgrader.exchange.default import Exchange

from grader.course.complaints import listening
from grader.course.folder import Course
from grader.student.files import UPLOAD_FOLDER

_READABLE = 0o444


def exchange_root(course: Course) -> Path:
    return course.root / Exchange(config=course.config).root


def prepare_exchange(course: Course) -> None:
    """Makes the exchange folder if it is this course's own. One elsewhere is its administrator's."""
    if exchange_root(course).is_relative_to(course.root):
        exchange_root(course).mkdir(parents=True, exist_ok=True)


def publish(course: Course, assignment: str) -> None:
    """Offers the released assignment in the students' Assignment List."""
    prepare_exchange(course)
    _exchange(course, course.layout_for(assignment), "ReleaseAssignment", f"publish {assignment}", force=True)


def may_hold_work(course: Course, assignment: str) -> bool:
    inbound = exchange_root(course) / course.layout.course_id / "inbound"
    return "collect" in course.config.ExchangeFactory or any(inbound.glob(f"*+{assignment}+*"))


def collect(course: Course, assignment: str) -> list[str]:
    """Copies new submissions to `submitted/`. Returns the exchange's warnings."""
    # The Assignment List sends the whole folder, and with it the older copy that `hand_in()` wrote.
    layout = course.layout_for(assignment)
    layout.ignore = [*layout.ignore, UPLOAD_FOLDER]
    return _exchange(course, layout, "Collect", f"collect {assignment}", update=True)


def return_feedback(course: Course, assignment: str, student: str) -> None:
    """Offers one student's feedback pages, which need the `submission_secret.txt` of their submission."""
    # nbgrader copies a page with its mode, whatever the umask made that. In the exchange its name is secret.
    modes = {page: page.stat().st_mode for page in course.feedback(student, assignment).glob("*.html")}
    closed = {page: mode for page, mode in modes.items() if mode & _READABLE != _READABLE}
    try:
        for page, mode in closed.items():
            page.chmod(mode | _READABLE)
        layout = course.layout_for(assignment, student_id=student)
        _exchange(course, layout, "ReleaseFeedback", f"return the feedback of {student}")
    finally:
        for page, mode in closed.items():
            page.chmod(mode)


def _exchange(course: Course, layout: CourseDirectory, action: str, task: str, **settings: Any) -> list[str]:
    with listening(task) as (parent, warnings):
        shared = {"parent": parent, "config": course.config}
        getattr(ExchangeFactory(**shared), action)(
            coursedir=layout,
            authenticator=Authenticator(**shared),
            **shared,
            **settings,
        ).start()
    return [" ".join(warning.getMessage().split()) for warning in warnings]
