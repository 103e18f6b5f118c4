"""From the parts of an address to what they name."""

from contextlib import AbstractContextManager
from io import BytesIO

from flask import Response, g, send_file, url_for
from werkzeug.exceptions import NotFound

from grader.desk.access import the_desk
from grader.desk.holds import Seat
from grader.desk.queues import ClassWork
from grader.engine.results import Cell
from grader.messages import tr
from grader.record.facts import Question
from grader.record.grades import StudentGrade

QUESTION = "/a/<assignment>/questions/<notebook>/<grade_id>"


def opened() -> AbstractContextManager[ClassWork]:
    """The work of this address's assignment, as far as this marker may see it."""
    return the_desk().open(g.assignment, g.holder.section)


def attachment(name: str, data: bytes) -> Response:
    """A file that a browser saves and does not show, whatever it holds."""
    return send_file(BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name)


def question_at(work: ClassWork, notebook: str, grade_id: str) -> Question:
    for question in work.record.terms.questions:
        if question.cell == (notebook, grade_id) and question.kind != "code":
            return question
    raise NotFound(tr("The assignment has no question {name}.", name=grade_id))


def grade_at(work: ClassWork, handle: str) -> StudentGrade:
    if handle not in work.grades:
        raise NotFound(tr("There is no such work. It may have been undone, dropped or put in a group."))
    return work.grades[handle]


def seat_at(cell: Cell) -> Seat:
    return Seat(g.browser, g.assignment, cell)


def url_of(endpoint: str, cell: Cell, **values: str | None) -> str:
    return url_for(endpoint, notebook=cell[0], grade_id=cell[1], **values)  # type: ignore[arg-type]
