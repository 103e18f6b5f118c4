"""One question across the class: its answers, and its rubric."""

from collections import Counter

from flask import Blueprint, flash, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from grader.desk import rubrics
from grader.desk.access import the_desk
from grader.desk.marks import Stale
from grader.desk.notebooks import Work
from grader.desk.queues import ClassWork
from grader.desk.rubrics import Row
from grader.desk.views.finding import QUESTION, question_at, seat_at, url_of
from grader.errors import UsageError
from grader.record.facts import Question

routes = Blueprint("questions", __name__)
_NEW_ROWS, _MOST_SETS = 3, 30


@routes.get(f"{QUESTION}/")
def question(notebook: str, grade_id: str) -> str:
    desk = the_desk()
    with desk.open(g.assignment) as work:
        question = question_at(work, notebook, grade_id)
        queue = work.queues[question.cell]
        scores = {handle: work.standings[handle].scores[question.cell] for handle in queue.handles}
        holders = desk.holds.of_others(seat_at(question.cell))
        return render_template(
            "question.html",
            question=question,
            queue=queue,
            scores=scores,
            waiting=set(queue.waiting),
            standings=work.standings,
            holders={each: name for key, name in holders.items() for each in queue.alike.get(key, ())},
            alike=_alike(work, question),
            rubric=rubrics.rubric_of(work.book, question, desk.asked(work, question).scheme),
            uses=_uses(work, question),
        )


@routes.get(f"{QUESTION}/rubric")
def rubric(notebook: str, grade_id: str) -> str:
    with the_desk().open(g.assignment) as work:
        return _editor(work, question_at(work, notebook, grade_id))


@routes.post(f"{QUESTION}/rubric")
def save_rubric(notebook: str, grade_id: str) -> ResponseReturnValue:
    desk, form = the_desk(), request.form
    rows = [
        Row(key, form.get(f"points-{key}", ""), form.get(f"text-{key}", ""), f"remove-{key}" in form)
        for key in dict.fromkeys(name.removeprefix("text-") for name in form if name.startswith("text-"))
    ]
    with desk.open(g.assignment) as work:
        question, book = question_at(work, notebook, grade_id), work.book
        try:
            with book.record.transaction():
                items = rubrics.rubric_of(book, question, desk.asked(work, question).scheme)
                changed = rubrics.changes(rows, question, items, g.marker.name)
                if changed and rubrics.rubric_version(items) not in (form.get("version"), form.get("over")):
                    raise Stale("Someone changed the rubric while you were editing it.")
                scores = (each.scores[question.cell] for each in work.standings.values())
                effect = rubrics.effect(items, changed, scores)
                if changed:
                    book.add(*rubrics.unrecorded(items, g.marker.name), *changed)
            if changed:
                flash(effect)
        except UsageError as error:
            return _editor(work, question, rows, error), 409 if isinstance(error, Stale) else 422
    return redirect(_back(question), 303)


def _editor(work: ClassWork, question: Question, typed: list[Row] | None = None, error: object = None) -> str:
    scheme = the_desk().asked(work, question).scheme
    items = rubrics.rubric_of(work.book, question, scheme)
    rows = [Row(item.key, f"{item.points:.12g}", item.text) for item in items]
    return render_template(
        "rubric.html",
        question=question,
        rubric=items,
        rows=typed or [*rows, *(Row(f"new{number}") for number in range(_NEW_ROWS))],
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
        standing = work.standings[handles[0]]
        if not (result := standing.scores[question.cell].result) or result.state != "right":
            text = Work(desk.course, standing).text(question.cell[0], desk.asked(work, question).answer_id)
            found.append((handles, text))
    return found


def _uses(work: ClassWork, question: Question) -> Counter[str]:
    return Counter(item.key for each in work.standings.values() for item in each.scores[question.cell].items)


def _back(question: Question) -> str:
    if handle := request.args.get("answer"):
        return url_of("answers.answer", question.cell, handle=handle)
    return url_of("questions.question", question.cell)
