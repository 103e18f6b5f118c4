"""The list of assignments, and all about one: what is left to do, the class report and every score."""

from flask import Blueprint, abort, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from grader.desk.access import teacher_only, the_desk
from grader.lms.systems import SYSTEMS
from grader.pages.class_summary import summarise
from grader.pages.export import entries_of

routes = Blueprint("overview", __name__)


def require_assignment() -> None:
    if g.assignment and not the_desk().has(g.assignment):
        g.assignment = ""
        abort(404, "This course has no such assignment.")


@routes.get("/")
def home() -> str:
    desk, rows = the_desk(), []
    for assignment in desk.assignments():
        with desk.open(assignment) as work:
            standings, teams = work.standings.values(), work.book.teams
            students = {member for each in standings for member in teams.team(each.student)}
            rows.append(
                {
                    "assignment": assignment,
                    "handed_in": len(students - set(teams.roster.dropped)),
                    "unmarked": sum(len(queue.waiting) for queue in work.queues.values()),
                    "review": len(work.in_review()),
                    "outdated": sum(not each.run for each in standings),
                }
            )
    return render_template("home.html", rows=rows)


@routes.get("/a/<assignment>/")
def assignment() -> str:
    desk = the_desk()
    is_busy = not desk.notice_folders(g.assignment)
    with desk.open(g.assignment) as work:
        entries, questions = entries_of(work.book), work.book.terms.questions
        work.catch_up()  # Reading the entries has noticed any marks from Formgrader.
        queues = {each.cell: work.queues[each.cell] for each in questions}
        review = len(work.in_review())
    # Markers wait while the record is open, so the page is made afterwards.
    return render_template(
        "overview.html",
        summary=summarise(entries, questions),
        questions=[
            each for each in questions if each.kind in ("written", "task") or queues[each.cell].waiting
        ],
        queues=queues,
        review=review,
        handle_of=work.handle,
        is_busy=is_busy,
        systems=SYSTEMS,
    )


@routes.post("/a/<assignment>/grading")
def grade() -> ResponseReturnValue:
    teacher_only()
    the_desk().grading.start(g.assignment)
    return redirect(url_for(".grading"), 303)


@routes.get("/a/<assignment>/grading")
def grading() -> str:
    return render_template("grading.html")
