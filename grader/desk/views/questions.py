"""One question across the class: its answers, and its rubric."""

from collections import Counter

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.desk import rubrics
from grader.desk.access import allow, has_whole_class, is_staff, the_desk
from grader.desk.marks import Stale
from grader.desk.notebooks import MarkedWork
from grader.desk.queues import ClassWork
from grader.desk.rubrics import RubricRow
from grader.desk.views.finding import QUESTION, opened, question_at, seat_at, url_of
from grader.errors import UsageError
from grader.messages import tr, trn
from grader.record.facts import Question
from grader.record.settling import keep_marks

routes = Blueprint("questions", __name__)
_NEW_ROWS, _MOST_SETS = 3, 30


@routes.get(f"{QUESTION}/")
@allow(is_staff)
def question(notebook: str, grade_id: str) -> str:
    desk = the_desk()
    with opened() as work:
        question = question_at(work, notebook, grade_id)
        queue = work.queues[question.cell]
        scores = {handle: work.grades[handle].scores[question.cell] for handle in queue.handles}
        holders = desk.holds.of_others(seat_at(question.cell))
        return render_template(
            "question.html",
            question=question,
            queue=queue,
            reworded=work.reworded(),
            digest=work.version,
            scores=scores,
            waiting=set(queue.waiting),
            grades=work.grades,
            holders={handle: name for key, name in holders.items() for handle in queue.alike.get(key, ())},
            alike=_alike(work, question),
            rubric=rubrics.rubric_of(work.record, question, desk.asked(work, question).scheme),
            uses=_uses(work, question),
        )


@routes.get(f"{QUESTION}/rubric")
@allow(has_whole_class)
def rubric(notebook: str, grade_id: str) -> str:
    with opened() as work:
        return _editor(work, question_at(work, notebook, grade_id))


@routes.post(f"{QUESTION}/rubric")
@allow(has_whole_class)
def save_rubric(notebook: str, grade_id: str) -> ResponseReturnValue:
    desk, form = the_desk(), request.form
    rows = [
        RubricRow(key, form.get(f"points-{key}", ""), form.get(f"text-{key}", ""), f"remove-{key}" in form)
        for key in dict.fromkeys(name.removeprefix("text-") for name in form if name.startswith("text-"))
    ]
    with opened() as work:
        question, record = question_at(work, notebook, grade_id), work.record
        try:
            with work.transaction():
                items = rubrics.rubric_of(record, question, desk.asked(work, question).scheme)
                changed = rubrics.changes(rows, question, items, g.holder.name)
                if changed and rubrics.rubric_version(items) not in (form.get("version"), form.get("over")):
                    raise Stale(tr("Someone changed the rubric while you were editing it."))
                scores = (grade.scores[question.cell] for grade in work.grades.values())
                effect = rubrics.effect(items, changed, scores)
                if changed:
                    record.add(*rubrics.unrecorded(items, g.holder.name), *changed)
            if changed:
                flash(effect)
        except UsageError as error:
            return _editor(work, question, rows, error), 409 if isinstance(error, Stale) else 422
    return redirect(_back(question), 303)


@routes.post(f"{QUESTION}/keep-marks")
@allow(has_whole_class)
def keep_all_marks(notebook: str, grade_id: str) -> ResponseReturnValue:
    with opened() as work:
        cell = question_at(work, notebook, grade_id).cell
        if work.version != request.form.get("version"):
            raise Stale(
                tr("The assignment changed again after you opened the page. Reload it, and look again.")
            )
        count = keep_marks(work.record, cell, g.holder.name)
    flash(trn("1 mark is kept.", "{count} marks are kept.", count))
    return redirect(url_for("overview.assignment"), 303)


def _editor(
    work: ClassWork, question: Question, typed: list[RubricRow] | None = None, error: object = None
) -> str:
    scheme = the_desk().asked(work, question).scheme
    items = rubrics.rubric_of(work.record, question, scheme)
    rows = [RubricRow(item.key, f"{item.points:.12g}", item.text) for item in items]
    return render_template(
        "rubric.html",
        question=question,
        rubric=items,
        rows=typed or [*rows, *(RubricRow(f"new{number}") for number in range(_NEW_ROWS))],
        version=rubrics.rubric_version(items),
        scheme=scheme,
        uses=_uses(work, question),
        error=error,
        is_stale=isinstance(error, Stale),
        back=_back(question),
    )


def _alike(work: ClassWork, question: Question) -> list[tuple[list[str], str]]:
    """The largest sets of answers that can be marked as one, each with the text of its first."""
    desk = the_desk()
    found: list[tuple[list[str], str]] = []
    for handles in sorted(map(sorted, work.queues[question.cell].alike.values()), key=len, reverse=True):
        if len(handles) < 2 or len(found) == _MOST_SETS:
            break
        grade = work.grades[handles[0]]
        if not (result := grade.scores[question.cell].result) or result.state != "right":
            text = MarkedWork(desk.course, grade).text(question.cell[0], desk.asked(work, question).answer_id)
            found.append((handles, text))
    return found


def _uses(work: ClassWork, question: Question) -> Counter[str]:
    return Counter(item.key for grade in work.grades.values() for item in grade.scores[question.cell].items)


def _back(question: Question) -> str:
    if handle := request.args.get("answer"):
        return url_of("answers.answer", question.cell, handle=handle, by=request.args.get("by"))
    return url_of("questions.question", question.cell)
