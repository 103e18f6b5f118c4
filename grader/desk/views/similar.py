"""Pairs of similar work, side by side. Nothing here changes a grade."""

import threading

from flask import Blueprint, g, render_template
from werkzeug.exceptions import NotFound

from grader.course.release import load_source
from grader.desk.access import allow, has_whole_class, the_desk
from grader.desk.views.finding import opened
from grader.errors import UsageError
from grader.messages import tr
from grader.pages.similarity import WEAK, Pair, pairs_among
from grader.record.grades import StudentGrade

routes = Blueprint("similar", __name__)
_searching = threading.Lock()


@routes.get("/a/<assignment>/similar")
@allow(has_whole_class)
def pairs() -> str:
    found, people = _search()
    return render_template("similar.html", pairs=found, people=people, weak=WEAK)


@routes.get("/a/<assignment>/similar/<one>/<other>")
@allow(has_whole_class)
def pair(one: str, other: str) -> str:
    found, people = _search()
    for place, candidate in enumerate(found):
        if {people[student][0] for student in candidate.students} == {one, other}:
            return render_template("pair.html", pairs=found, place=place, people=people)
    raise NotFound(tr("These two are not among the similar pairs."))


def _search() -> tuple[list[Pair], dict[str, tuple[str, StudentGrade]]]:
    """With each student's handle and grade. It takes seconds, so markers do not wait for it."""
    desk = the_desk()
    with opened() as work:
        if not work.record.has_source:
            raise UsageError(
                tr("{name} has no source, so its given cells cannot be told from answers.", name=g.assignment)
            )
        grades = work.record.grades()
        people = {grade.student: (work.handle(grade), grade) for grade in grades}
    compared = [(grade.student, grade.hand_in.key, grade.run and grade.run.id) for grade in grades]
    with _searching:
        if g.assignment not in desk.pairs or desk.pairs[g.assignment][0] != compared:
            source = load_source(desk.course, g.assignment)
            desk.pairs[g.assignment] = compared, pairs_among(desk.course, source, grades)
        return desk.pairs[g.assignment][1], people
