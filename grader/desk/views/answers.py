"""Marking one answer, and going on to the next."""

from flask import Blueprint, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from grader.desk import marks, rubrics
from grader.desk.access import the_desk
from grader.desk.marks import Stale, Typed, version_of
from grader.desk.notebooks import Work
from grader.desk.queues import ClassWork, is_waiting
from grader.desk.views.finding import QUESTION, question_at, seat_at, standing_at, url_of
from grader.engine.results import Cell
from grader.errors import UsageError
from grader.pages.rendering import comment_html
from grader.record.facts import Question

routes = Blueprint("answers", __name__)
_ANSWER = f"{QUESTION}/answers/<handle>"
_COMMENTS_ON_KEYS, _COMMENTS_OFFERED = 9, 30


@routes.get(f"{QUESTION}/next")
def next_unmarked(notebook: str, grade_id: str) -> ResponseReturnValue:
    with the_desk().open(g.assignment) as work:
        return redirect(_next(work, question_at(work, notebook, grade_id).cell, ""))


@routes.get(_ANSWER)
def answer(notebook: str, grade_id: str, handle: str) -> str:
    with the_desk().open(g.assignment) as work:
        return _page(work, question_at(work, notebook, grade_id), handle)


@routes.post(_ANSWER)
def save(notebook: str, grade_id: str, handle: str) -> ResponseReturnValue:
    form = request.form
    typed = Typed(
        tuple(form.getlist("item")), *(form.get(name, "") for name in ("points", "extra", "comment"))
    )
    with the_desk().open(g.assignment) as work:
        question, standing = question_at(work, notebook, grade_id), standing_at(work, handle)
        go, score = form.get("go", "next"), standing.scores[question.cell]
        # Passing by changes nothing. Only saving on purpose confirms a mark that is in doubt.
        is_confirmed = go == "next" and score.mark and is_waiting(standing, score) and typed != Typed()
        if typed.digest != form.get("shown") or is_confirmed or "over" in form:
            try:
                _record(work, question, handle, typed)
            except UsageError as error:
                return _page(work, question, handle, typed, error), 409 if isinstance(error, Stale) else 422
            work.catch_up()
        return redirect(_onward(work, question.cell, handle, go), 303)


@routes.post(f"{_ANSWER}/hold")
def hold(notebook: str, grade_id: str, handle: str) -> ResponseReturnValue:
    with the_desk().open(g.assignment) as work:
        cell = question_at(work, notebook, grade_id).cell
        if handle in work.standings:
            the_desk().holds.renew(seat_at(cell), g.marker.name, work.likeness(handle, cell))
    return "", 204


@routes.get("/a/<assignment>/notebooks/<handle>/<notebook>")
def notebook(handle: str, notebook: str) -> str:
    desk = the_desk()
    with desk.open(g.assignment) as work:
        standing = standing_at(work, handle)
    results = {
        cell[1]: each.result for cell, each in standing.scores.items() if cell[0] == notebook and each.result
    }
    cells = Work(desk.course, standing).whole(notebook, results)
    return render_template("notebook.html", name=notebook, cells=cells, results=results)


@routes.post("/preview")
def preview() -> str:
    return comment_html(marks.read_text(request.form.get("comment", "")))


@routes.post("/names")
def names() -> ResponseReturnValue:
    session["names"] = not session.get("names")
    return "", 204


def _record(work: ClassWork, question: Question, handle: str, typed: Typed) -> None:
    book, cell, form, marker = work.book, question.cell, request.form, g.marker.name
    if "alike" in form:
        work.fresh(*work.peers(handle, cell))
    handles = [handle, *(work.peers(handle, cell) if "alike" in form else ())]
    with book.record.transaction():
        standings = book.standings([work.standings[each].student for each in handles])
        if len(standings) < len(handles) or not standings[0].run:
            raise UsageError(f"This work must be graded again first: run `grader grade {g.assignment}`.")
        rubric = rubrics.rubric_of(book, question, the_desk().asked(work, question).scheme)
        given, scores = marks.read_form(typed, question, rubric), [each.scores[cell] for each in standings]
        if not any(marks.facts_for(given, standings[0], scores[0], marker)):
            return
        if version_of(scores[0]) != form.get("over", form.get("version")):
            raise Stale("The answer or its mark changed after you opened it.")
        if "alike" in form and version_of(*scores[1:]) != form.get("peers"):
            raise UsageError(
                "The answers that are like this one have changed. Check how many, and save again."
            )
        facts = [
            fact
            for standing, score in zip(standings, scores, strict=True)
            for fact in marks.facts_for(given, standing, score, marker)
        ]
        book.add(*rubrics.unrecorded(rubric if given.items else (), marker), *facts)
    total = marks.total_of(given.score, typed.items, {item.key: item.points for item in rubric})
    said = "no mark yet" if total is None else f"{total + given.extra:g} of {question.points:g}"
    flash(f"Saved: {said}{f', for {len(handles)} answers' * (len(handles) > 1)}.", "saved")


def _onward(work: ClassWork, cell: Cell, handle: str, go: str) -> str:
    if go in ("before", "after"):
        return url_of(".answer", cell, handle=work.queues[cell].beside(handle, 1 if go == "after" else -1))
    if request.args.get("by") != "student":
        return _next(work, cell, handle)
    standing = work.standings[handle]
    cells = [score.question.cell for score in standing.graded_scores]
    for later in cells[cells.index(cell) + 1 :]:
        if is_waiting(standing, standing.scores[later]):
            return url_of(".answer", later, handle=handle, by="student")
    return url_for("students.student", handle=handle)


def _next(work: ClassWork, cell: Cell, after: str) -> str:
    """An answer that waits and that nobody else has open. It is held at once, while the record is ours."""
    holds, seat = the_desk().holds, seat_at(cell)
    queue, held = work.queues[cell], holds.of_others(seat)

    def is_free(handle: str) -> bool:
        return work.likeness(handle, cell) not in held

    while handle := next(filter(is_free, queue.waiting_after(after)), None):
        (standing,) = work.fresh(handle)  # Formgrader may have marked it.
        if standing.run and is_waiting(standing, standing.scores[cell]):
            holds.take(seat, g.marker.name, work.likeness(handle, cell))
            return url_of(".answer", cell, handle=handle)
    holds.release(seat)
    return url_of("questions.question", cell)


def _page(
    work: ClassWork, question: Question, handle: str, typed: Typed | None = None, error: object = None
) -> str:
    desk, cell, standing = the_desk(), question.cell, standing_at(work, handle)
    score, queue, asked = standing.scores[cell], work.queues[cell], desk.asked(work, question)
    peers, files = work.peers(handle, cell), Work(desk.course, standing)
    rubric = rubrics.rubric_of(work.book, question, asked.scheme)
    common = [text for text, count in queue.comments.most_common(_COMMENTS_OFFERED) if count]
    # In a steady order, so that a comment's key does not change with every use.
    on_keys = sorted(common[:_COMMENTS_ON_KEYS], key=queue.first_used.__getitem__)
    desk.holds.take(seat_at(cell), g.marker.name, work.likeness(handle, cell))
    return render_template(
        "answer.html",
        question=question,
        asked=asked,
        handle=handle,
        standing=standing,
        score=score,
        answer=files.remains(desk.given_texts(work))
        if standing.hand_in.problem
        else files.answer(cell[0], asked.answer_id),
        queue=queue,
        rubric=rubric,
        only_deducts=marks.only_deducts(rubric),
        typed=typed or marks.typed_in(score),
        shown=marks.typed_in(score).digest,
        version=version_of(score),
        peers=peers,
        peers_version=version_of(*(work.standings[each].scores[cell] for each in peers)),
        comments=(on_keys, common[_COMMENTS_ON_KEYS:]),
        holder=desk.holds.of_others(seat_at(cell)).get(work.likeness(handle, cell)),
        error=error,
        is_stale=isinstance(error, Stale),
    )
