"""Marking one answer, and going on to the next."""

from flask import Blueprint, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from grader.desk import marks, rubrics
from grader.desk.access import allow, is_staff, the_desk
from grader.desk.marks import Stale, Typed, version_of
from grader.desk.notebooks import MarkedWork
from grader.desk.queues import ClassWork, is_waiting
from grader.desk.views.finding import QUESTION, grade_at, opened, question_at, seat_at, url_of
from grader.engine.results import Cell
from grader.errors import UsageError
from grader.messages import tr, trn
from grader.nbgrader_io.export_rows import mirrored
from grader.pages.rendering import comment_html
from grader.record.facts import Question
from grader.record.scores import Score

routes = Blueprint("answers", __name__)
_ANSWER = f"{QUESTION}/answers/<handle>"
_COMMENTS_ON_KEYS, _COMMENTS_OFFERED = 9, 30


@routes.get(f"{QUESTION}/next")
@allow(is_staff)
def next_unmarked(notebook: str, grade_id: str) -> ResponseReturnValue:
    the_desk().take_in_outside_changes(g.assignment)
    with opened() as work:
        return redirect(_next(work, question_at(work, notebook, grade_id).cell, ""))


@routes.get(_ANSWER)
@allow(is_staff)
def answer(notebook: str, grade_id: str, handle: str) -> str:
    with opened() as work:
        return _page(work, question_at(work, notebook, grade_id), handle)


@routes.post(_ANSWER)
@allow(is_staff)
def save(notebook: str, grade_id: str, handle: str) -> ResponseReturnValue:
    form = request.form
    typed = Typed(
        tuple(form.getlist("item")), *(form.get(name, "") for name in ("points", "extra", "comment"))
    )
    with opened() as work:
        question, grade = question_at(work, notebook, grade_id), grade_at(work, handle)
        go, score = form.get("go", "next"), grade.scores[question.cell]
        # Passing by changes nothing. Only saving on purpose confirms a mark that is in doubt.
        is_confirmed = go == "next" and score.mark and is_waiting(grade, score) and typed != Typed()
        if typed.digest != form.get("shown") or is_confirmed or "over" in form:
            try:
                _record(work, question, handle, typed)
            except UsageError as error:
                work.catch_up()
                return _page(work, question, handle, typed, error), 409 if isinstance(error, Stale) else 422
            work.catch_up()
        return redirect(_onward(work, question.cell, handle, go), 303)


@routes.post(f"{_ANSWER}/hold")
@allow(is_staff)
def hold(notebook: str, grade_id: str, handle: str) -> ResponseReturnValue:
    with opened() as work:
        cell = question_at(work, notebook, grade_id).cell
        if handle in work.grades:
            the_desk().holds.renew(seat_at(cell), g.holder.name, work.likeness(handle, cell))
    return "", 204


@routes.get("/a/<assignment>/notebooks/<handle>/<notebook>")
@allow(is_staff)
def notebook(handle: str, notebook: str) -> str:
    desk = the_desk()
    with opened() as work:
        grade = grade_at(work, handle)
    results = {
        cell[1]: score.result for cell, score in grade.scores.items() if cell[0] == notebook and score.result
    }
    cells = MarkedWork(desk.course, grade).whole(notebook, results)
    return render_template("notebook.html", name=notebook, cells=cells, results=results)


@routes.post("/preview")
@allow(is_staff)
def preview() -> str:
    return comment_html(marks.read_text(request.form.get("comment", "")))


@routes.post("/names")
@allow(is_staff)
def names() -> ResponseReturnValue:
    session["names"] = not session.get("names")
    return "", 204


def _record(work: ClassWork, question: Question, handle: str, typed: Typed) -> None:
    record, cell, form, marker = work.record, question.cell, request.form, g.holder.name
    handles = [handle, *(work.peers(handle, cell) if "alike" in form else ())]
    students = [work.grades[member].student for member in handles]
    with mirrored(record, students):  # A mark made with nbgrader's own tools makes this one stale.
        pass
    with work.transaction():
        grades = record.grades(students)
        if len(grades) < len(handles) or not grades[0].run:
            raise UsageError(
                tr("This work must be graded again first: run `grader grade {name}`.", name=g.assignment)
            )
        rubric = rubrics.rubric_of(record, question, the_desk().asked(work, question).scheme)
        scores = [grade.scores[cell] for grade in grades]
        given = marks.read_form(typed, scores[0], rubric)
        if not any(marks.facts_for(given, grades[0], scores[0], marker)):
            return
        if _version(work, scores[0]) != form.get("over", form.get("version")):
            raise Stale(tr("The question, the answer or its mark changed after you opened it."))
        if "alike" in form and version_of(*scores[1:]) != form.get("peers"):
            raise UsageError(
                tr("The answers that are like this one have changed. Check how many, and save again.")
            )
        facts = [
            fact
            for grade, score in zip(grades, scores, strict=True)
            for fact in marks.facts_for(given, grade, score, marker)
        ]
        record.add(*rubrics.unrecorded(rubric if given.items else (), marker), *facts)
    total = marks.total_of(given.score, typed.items, {item.key: item.points for item in rubric})
    if total is None:
        flash(tr("Saved: no mark yet."))
    else:
        given_of = {"points": total + given.extra, "most": question.points}
        flash(
            trn(
                "Saved: {points:g} of {most:g}.",
                "Saved: {points:g} of {most:g}, for {count} answers.",
                len(handles),
                **given_of,
            )
        )


def _version(work: ClassWork, score: Score) -> str:
    return version_of(score) + work.record.terms.wordings.get(score.question.cell, "")


def _onward(work: ClassWork, cell: Cell, handle: str, go: str) -> str:
    if go in ("before", "after"):
        return url_of(".answer", cell, handle=work.queues[cell].beside(handle, 1 if go == "after" else -1))
    if request.args.get("by") != "student":
        return _next(work, cell, handle)
    grade = work.grades[handle]
    cells = [score.question.cell for score in grade.graded_scores]
    for later in cells[cells.index(cell) + 1 :]:
        if is_waiting(grade, grade.scores[later]):
            return url_of(".answer", later, handle=handle, by="student")
    return url_for("students.student", handle=handle)


def _next(work: ClassWork, cell: Cell, after: str) -> str:
    """An answer that waits and that nobody else has open. It is held at once, while the record is ours."""
    holds, seat = the_desk().holds, seat_at(cell)
    queue, held = work.queues[cell], holds.of_others(seat)

    def is_free(handle: str) -> bool:
        return work.likeness(handle, cell) not in held

    if handle := next(filter(is_free, queue.waiting_after(after)), None):
        holds.take(seat, g.holder.name, work.likeness(handle, cell))
        return url_of(".answer", cell, handle=handle)
    holds.release(seat)
    return url_of("questions.question", cell)


def _page(
    work: ClassWork, question: Question, handle: str, typed: Typed | None = None, error: object = None
) -> str:
    desk, cell, grade = the_desk(), question.cell, grade_at(work, handle)
    score, queue, asked = grade.scores[cell], work.queues[cell], desk.asked(work, question)
    peers, files = work.peers(handle, cell), MarkedWork(desk.course, grade)
    rubric = rubrics.rubric_of(work.record, question, asked.scheme)
    common = [text for text, count in queue.comments.most_common(_COMMENTS_OFFERED) if count]
    # In a steady order, so that a comment's key does not change with every use.
    on_keys = sorted(common[:_COMMENTS_ON_KEYS], key=queue.first_used.__getitem__)
    desk.holds.take(seat_at(cell), g.holder.name, work.likeness(handle, cell))
    return render_template(
        "answer.html",
        question=question,
        asked=asked,
        handle=handle,
        grade=grade,
        score=score,
        answer=files.remains(desk.teachers_notebooks(g.assignment).given_texts)
        if grade.hand_in.problem
        else files.answer(cell[0], asked.answer_id),
        queue=queue,
        rubric=rubric,
        start=marks.start_of(score, rubric),
        typed=typed or marks.typed_in(score),
        shown=marks.typed_in(score).digest,
        version=_version(work, score),
        source_version=work.version,
        peers=peers,
        peers_version=version_of(*(work.grades[peer].scores[cell] for peer in peers)),
        comments=(on_keys, common[_COMMENTS_ON_KEYS:]),
        holder=desk.holds.of_others(seat_at(cell)).get(work.likeness(handle, cell)),
        error=error,
        is_stale=isinstance(error, Stale),
        is_extra_wrong=isinstance(error, marks.WrongExtra),
    )
