"""From the parts of an address to what they name."""

from flask import g, url_for
from werkzeug.exceptions import NotFound

from grader.desk.holds import Seat
from grader.desk.queues import ClassWork
from grader.engine.results import Cell
from grader.record.facts import Question
from grader.record.grades import StudentGrade

QUESTION = "/a/<assignment>/questions/<notebook>/<grade_id>"


def question_at(work: ClassWork, notebook: str, grade_id: str) -> Question:
    for question in work.book.terms.questions:
        if question.cell == (notebook, grade_id) and question.kind != "code":
            return question
    raise NotFound(f"The assignment has no question {grade_id}.")


def standing_at(work: ClassWork, handle: str) -> StudentGrade:
    if handle not in work.standings:
        raise NotFound("There is no such work. It may have been undone, dropped or put in a group.")
    return work.fresh(handle)[0]


def seat_at(cell: Cell) -> Seat:
    return Seat(g.browser, g.assignment, cell)


def url_of(endpoint: str, cell: Cell, **values: str | None) -> str:
    return url_for(endpoint, notebook=cell[0], grade_id=cell[1], **values)  # type: ignore[arg-type]
