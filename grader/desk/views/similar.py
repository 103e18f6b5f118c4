"""Pairs of similar work, side by side. Nothing here changes a grade."""

import threading

from flask import Blueprint, current_app, g, render_template
from werkzeug.exceptions import NotFound

from grader.course.release import load_source
from grader.desk.access import the_desk
from grader.errors import UsageError
from grader.pages.similarity import UNSURE, WEAK, Pair, pairs_among
from grader.record.grades import StudentGrade

routes = Blueprint("similar", __name__)
_searching = threading.Lock()


@routes.get("/a/<assignment>/similar")
def pairs() -> str:
    found, people = _search()
    return render_template("similar.html", pairs=found, people=people, chips={WEAK: "weak", UNSURE: "unsure"})


@routes.get("/a/<assignment>/similar/<one>/<other>")
def pair(one: str, other: str) -> str:
    found, people = _search()
    for place, each in enumerate(found):
        if {people[student][0] for student in each.students} == {one, other}:
            return render_template("pair.html", pairs=found, place=place, people=people)
    raise NotFound("These two are not among the similar pairs.")


def _search() -> tuple[list[Pair], dict[str, tuple[str, StudentGrade]]]:
    """With each student's handle and standing. It takes seconds, so markers do not wait for it."""
    desk, kept = the_desk(), current_app.extensions.setdefault("pairs", {})
    with desk.open(g.assignment) as work:
        if not work.book.has_source:
            raise UsageError(f"{g.assignment} has no source, so its given cells cannot be told from answers.")
        standings = work.book.standings()
        people = {each.student: (work.handle(each), each) for each in standings}
    compared = [(each.student, each.hand_in.key, each.run and each.run.id) for each in standings]
    with _searching:
        if g.assignment not in kept or kept[g.assignment][0] != compared:
            master = load_source(desk.course, g.assignment)
            kept[g.assignment] = compared, pairs_among(desk.course, master, standings)
        return kept[g.assignment][1], people
