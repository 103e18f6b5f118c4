"""The list of assignments, and all about one: what is left to do, the class report and every score."""

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.desk.access import allow, is_anyone, is_staff, is_student, is_teacher, the_desk
from grader.desk.queues import ClassWork, is_in_section
from grader.desk.views.finding import opened
from grader.jobs import handback, serving
from grader.lms.entries import entries_of
from grader.lms.systems import SYSTEMS
from grader.messages import tr, trn
from grader.pages.class_summary import summarise
from grader.record.doubts import doubts_about_missing

routes = Blueprint("overview", __name__)


def require_assignment() -> None:
    if g.assignment and g.assignment not in the_desk().assignments():
        g.assignment = ""
        abort(404, tr("This course has no such assignment."))


@routes.get("/")
@allow(is_anyone)
def home() -> ResponseReturnValue:
    if is_student(g.holder):
        return redirect(url_for("learner.page"))
    desk, rows = the_desk(), []
    for assignment in desk.assignments():
        with desk.open(assignment, g.holder.section) as work:
            rows.append(
                {
                    "assignment": assignment,
                    "offer": serving.offer_of(work.record),
                    "handed_in": len(work.students),
                    "unmarked": sum(len(queue.waiting) for queue in work.queues.values()),
                    "review": _to_review(work),
                    "outdated": sum(not grade.run for grade in work.grades.values()),
                }
            )
    return render_template("home.html", rows=rows)


@routes.get("/a/<assignment>/")
@allow(is_staff)
def assignment() -> str:
    the_desk().take_in_outside_changes(g.assignment)
    with opened() as work:
        entries = [entry for entry in entries_of(work.record) if is_in_section(entry.person, work.section)]
        questions, offer = work.record.terms.questions, serving.offer_of(work.record)
        queues = {question.cell: work.queues[question.cell] for question in questions}
        review, reworded, digest = _to_review(work), work.reworded(), work.version
    # Markers wait while the record is open, so the page is made afterwards.
    return render_template(
        "overview.html",
        summary=summarise(entries, questions),
        questions=[one for one in questions if one.kind in ("written", "task") or queues[one.cell].waiting],
        queues=queues,
        review=review,
        reworded=reworded,
        digest=digest,
        offer=offer,
        systems=SYSTEMS,
    )


@routes.post("/a/<assignment>/offer")
def change_offer() -> ResponseReturnValue:
    course, change = the_desk().course, request.form["change"]
    if change == "publish":
        handback.refresh(course, g.assignment)
    if change in ("open", "close"):
        serving.set_open(course, g.assignment, change == "open")
    elif count := serving.set_published(course, g.assignment, change == "publish"):
        flash(trn("1 student sees their feedback now.", "{count} students see their feedback now.", count))
    return redirect(url_for(".assignment"), 303)


@routes.post("/a/<assignment>/grading")
def grade() -> ResponseReturnValue:
    the_desk().grading.start(g.assignment)
    return redirect(url_for(".grading"), 303)


@routes.get("/a/<assignment>/grading")
def grading() -> str:
    return render_template("grading.html")


def _to_review(work: ClassWork) -> int:
    """Only the teacher settles work that is nobody's."""
    return len(work.in_review()) + (len(doubts_about_missing(work.record)) if is_teacher(g.holder) else 0)
