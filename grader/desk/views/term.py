"""The term on one page, and one student's term."""

import time
from dataclasses import dataclass

from flask import Blueprint, abort, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from grader.desk.access import allow, is_staff, the_desk
from grader.desk.queues import is_in_section
from grader.desk.views.finding import opened
from grader.messages import tr, trn
from grader.record.term import TermGrade

routes = Blueprint("term", __name__)
BEHIND_PERCENT = 60
_AT_A_TIME = 20


@dataclass(frozen=True)
class TermRow:
    grade: TermGrade

    @property
    def so_far(self) -> float | None:
        """In a course without categories, the share of the points that are settled."""
        if self.grade.categories:
            return self.grade.so_far
        settled = [outcome for outcome in self.grade.work.values() if outcome.state in ("graded", "missing")]
        most = sum(outcome.out_of for outcome in settled)
        return 100 * sum(outcome.score or 0 for outcome in settled) / most if most else None

    @property
    def behind(self) -> str:
        """Why the student seems to be falling behind, if they do."""
        due = [
            outcome.state
            for outcome in self.grade.work.values()
            if outcome.state not in ("not_due", "excused")
        ]
        if (missing := due.count("missing")) > 1 or due[-1:] == ["missing"]:
            return trn("The last assignment is missing.", "{count} assignments are missing.", missing)
        if self.so_far is not None and self.so_far < BEHIND_PERCENT:
            return tr("The grade so far is below {percent}%.", percent=BEHIND_PERCENT)
        return ""


@routes.get("/term")
@allow(is_staff)
def term() -> str:
    rows = _rows()
    return render_template("term.html", rows=rows, names=list(rows[0].grade.work) if rows else [])


@routes.get("/people/<student>")
@allow(is_staff)
def person(student: str) -> str:
    rows = _rows(student) or abort(404, tr("There is no such student."))
    return render_template("person.html", row=rows[0])


@routes.get("/a/<assignment>/people/<student>")
@allow(is_staff)
def work_of(student: str) -> ResponseReturnValue:
    """Lead to a student's work, or to their term if they handed in none."""
    with opened() as work:
        grade = work.record.grade_of(student)
        if grade and (handle := work.handle(grade)) in work.grades:
            return redirect(url_for("students.student", handle=handle))
    return redirect(url_for(".person", student=student))


def _rows(student: str = "") -> list[TermRow]:
    """A few students at a time, so that no hand-in or marker waits for the whole class."""
    desk, grades = the_desk(), []
    with desk.term() as whole_term:
        people = [person for one, person in whole_term.roster.people.items() if student in ("", one)]
    # A person may be there under several ids.
    chosen = sorted({person.student for person in people if is_in_section(person, g.holder.section)})
    for start in range(0, len(chosen), _AT_A_TIME):
        time.sleep(0.001)  # Python's locks are not fair.
        with desk.term() as whole_term:
            known = [one for one in chosen[start : start + _AT_A_TIME] if one in whole_term.roster.people]
            grades += whole_term.grades(students=known) if known else []
    return list(map(TermRow, grades))
