"""A student's page, and what `hand_in()` talks to. Templates get only what the student may see."""

import math
from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import quote

from flask import (
    Blueprint,
    Response,
    abort,
    flash,
    g,
    jsonify,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from grader.course.people import Person
from grader.desk import throttle
from grader.desk.access import allow, is_student, the_desk
from grader.desk.public import PublicResult, files_for_students, total_of
from grader.desk.regrades import MAX_REQUEST_CHARS, MAX_REQUESTS, Regrade, regrades_of
from grader.desk.uploads import named_files, names_as_sent, readable_submission
from grader.desk.views.finding import attachment
from grader.engine.results import Cell
from grader.files import zipped
from grader.jobs.serving import offer_of
from grader.lms.columns import is_safe
from grader.messages import language, languages, tr
from grader.notebook.notes import Note, Unreadable
from grader.notebook.reading import parse, read_notebooks
from grader.notebook.recognition import catalogue, recognise
from grader.pages.feedback import feedback_page, notebooks_of
from grader.pages.templating import points
from grader.record.assignment import AssignmentRecord
from grader.record.database import now
from grader.record.facts import HandIn, RegradeRequest
from grader.record.grades import StudentGrade
from grader.record.lateness import clock
from grader.record.receiving import receive_on_server
from grader.record.wordings import AFTER_FEEDBACK
from grader.submissions.collecting import Releases

routes = Blueprint("learner", __name__)
_MOST_FLASHED = 1_500  # It travels in a cookie.
_FEEDBACK_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
)


@dataclass(frozen=True)
class PublishedGrade:
    score: float | None
    max_score: float
    notebooks: list[str]
    questions: list[Cell]


@dataclass(frozen=True)
class Card:
    """One assignment on a student's page."""

    assignment: str
    is_open: bool
    can_download: bool
    is_excused: bool
    deadline: datetime | None
    hand_ins: tuple[HandIn, ...]
    uploads: dict[str, tuple[str, ...]]
    counted: str  # That hand-in's key.
    lateness: str
    results: list[PublicResult] | None
    feedback: PublishedGrade | None
    regrades: list[Regrade]


@routes.before_request
def _identify() -> None:
    g.held.enter_context(the_desk().throttle.turn(g.holder.name))
    with the_desk().term() as term:
        roster = term.roster
    # A name on the Hub is a login. Somebody's surname that equals it proves nothing.
    known = [roster.people[g.holder.name]] if g.holder.name in roster.people else []
    known = known or list(roster.directory.with_ids_of(Person(login=g.holder.name, email=g.holder.name)))
    g.student, g.name = (known[0].student, known[0].name) if len(known) == 1 else (g.holder.name, "")
    if g.student in roster.dropped or not is_safe(g.student):
        abort(403, tr("You are not on this course's class list. Ask your teacher."))


@routes.get("/me")
@allow(is_student)
def page() -> str:
    cards = [_card(assignment) for assignment in _listed()]
    with the_desk().term() as term:
        slip_days = term.slip_days_left(g.student) if the_desk().course.settings.slip_days else None
    names = {}
    for code in languages():
        with language(code):
            names[code] = tr("English")  # Each catalogue gives its own language's name for this.
    return render_template(
        "learner.html", cards=cards, slip_days=slip_days, languages=names, total_of=total_of
    )


@routes.post("/me/language")
@allow(is_student)
def choose_language() -> ResponseReturnValue:
    session["language"] = request.form["language"] if request.form["language"] in languages() else "en"
    return redirect(url_for(".page"), 303)


@routes.get("/me/<assignment>/download")
@allow(is_student)
def download() -> Response:
    desk = the_desk()
    with desk.record(g.assignment) as record:
        if not offer_of(record).opened:
            abort(404, tr("This course has no such assignment."))
    files = files_for_students(desk.course, desk.public_part(g.assignment).source, request.url_root)
    if len(files) == 1:
        return attachment(*files.popitem())
    packed = zipped((f"{g.assignment}/{name}", data) for name, data in files.items())
    _count(throttle.MEGABYTES, len(packed))
    return attachment(f"{g.assignment}.zip", packed)


@routes.post("/me/<assignment>/hand-in")
@allow(is_student)
def upload() -> ResponseReturnValue:
    _require_listed()
    flash("\n".join(_take(g.assignment, _uploaded())[1])[:_MOST_FLASHED])
    return redirect(url_for(".page"), 303)


@routes.post("/api/hand-ins")
@allow(is_student)
def hand_in() -> Response:
    files = _uploaded()
    assignment = _recognised(*next(iter(files.items())))
    taken, sentences = _take(assignment, files)
    return jsonify(sentences=sentences, score_path=f"api/scores/{quote(assignment)}/{taken.key}")


@routes.get("/api/scores/<assignment>/<key>")
@allow(is_student)
def score(key: str) -> Response:
    """No lines until the public checks have run."""
    _require_listed()
    card = _card(g.assignment)
    if key not in (taken.key for taken in card.hand_ins):
        abort(404, tr("There is no such hand-in."))
    if key != card.counted:
        return jsonify(lines=[tr("Another hand-in counts in place of this one. Your page shows which.")])
    if card.results is None:
        return jsonify(lines=[])
    earned, most = map(points, total_of(card.results))
    lines = [tr("Score on the public checks: {score} of {most}.", score=earned, most=most)]
    if short := [result.name for result in card.results if result.state != "right"]:
        lines.append(tr("Not fully right yet: {exercises}.", exercises=", ".join(short)))
    return jsonify(lines=lines)


@routes.get("/me/<assignment>/feedback/<notebook>")
@allow(is_student)
def feedback(notebook: str) -> Response:
    with the_desk().record(g.assignment) as record:
        grade = _published_grade(record)
    if notebook not in notebooks_of(grade):
        abort(404, tr("There is no such page."))
    filled = feedback_page(the_desk().course, grade, notebook)
    return Response(filled, mimetype="text/html", headers={"Content-Security-Policy": _FEEDBACK_POLICY})


@routes.post("/me/<assignment>/regrade")
@allow(is_student)
def ask_for_regrade() -> ResponseReturnValue:
    text = request.form.get("text", "").replace("\r\n", "\n").strip()
    with the_desk().record(g.assignment) as record:
        cells = {
            "/".join(score.question.cell): score.question.cell
            for score in _published_grade(record).graded_scores
        }
        if (
            not (cell := cells.get(request.form.get("question", "")))
            or not 0 < len(text) <= MAX_REQUEST_CHARS
        ):
            abort(
                422,
                tr("Choose a question, and say why in at most {most:,} characters.", most=MAX_REQUEST_CHARS),
            )
        earlier = [regrade for regrade in regrades_of(record, g.student) if regrade.request.cell == cell]
        if any(not regrade.reply for regrade in earlier):
            abort(409, tr("You have asked about this question already. The reply will appear on your page."))
        if len(earlier) >= MAX_REQUESTS:
            abort(
                409,
                tr(
                    "You have asked about this question {most} times. Talk to your teacher.",
                    most=MAX_REQUESTS,
                ),
            )
        record.append([RegradeRequest(student=g.student, who=g.student, cell=cell, text=text)])
    flash(tr("Your request is sent. The reply will appear here."))
    return redirect(url_for(".page"), 303)


def _listed() -> list[str]:
    desk = the_desk()
    with desk.term() as term:
        return [name for name in desk.course.assignments() if offer_of(term.of(name)).is_listed]


def _require_listed() -> None:
    if g.assignment not in _listed():
        abort(404, tr("This course has no such assignment."))


def _published_grade(record: AssignmentRecord) -> StudentGrade:
    grade = record.grade_of(g.student)
    if not (grade and offer_of(record).shows_feedback(grade)):
        abort(404, tr("There is no such page."))
    return grade


def _card(assignment: str) -> Card:
    public = the_desk().last_public_part(assignment)
    with the_desk().term() as term, the_desk().record(assignment) as record:
        grade, offer = record.grade_of(g.student), offer_of(record)
        shown = None
        if grade and offer.shows_feedback(grade):
            cells = [score.question.cell for score in grade.graded_scores]
            shown = PublishedGrade(grade.score, grade.max_score, notebooks_of(grade), cells)
        results: list[PublicResult] | None = []
        if grade and offer.opened:
            results = public.results(record, grade) if public else None
        return Card(
            assignment,
            is_open=offer.is_open and the_desk().takes_hand_ins,
            can_download=bool(offer.opened),
            is_excused=record.is_excused(g.student),
            deadline=term.deadline(assignment, g.student),
            hand_ins=grade.hand_ins if grade else (),
            uploads=names_as_sent(record, g.student),
            counted=grade.hand_in.key if grade else "",
            lateness=grade.lateness.text if grade else "",
            results=results,
            feedback=shown,
            regrades=regrades_of(record, g.student),
        )


def _count(limit: throttle.Limit, size: int) -> None:
    the_desk().throttle.count(g.student, limit, math.ceil(size / 1e6))


def _uploaded() -> dict[str, bytes]:
    g.arrived = now()  # Waiting for the record makes nobody late.
    _count(throttle.HAND_INS, 1)
    _count(throttle.MEGABYTES, request.content_length or 1)
    return named_files(request.files.getlist("work"))


def _releases() -> Releases:
    desk = the_desk()
    parts = {name: desk.last_public_part(name) for name in _listed()}
    return {
        name: part.source.notebooks if part else read_notebooks(desk.course.release(name))
        for name, part in parts.items()
    }


def _recognised(name: str, data: bytes) -> str:
    """The assignment that a notebook is work on. Its name only decides between assignments that are alike."""
    try:
        cells = parse(data, name)["cells"]
    except Unreadable as error:
        abort(422, str(error))
    if not (found := recognise(cells, name, "", catalogue(_releases()))):
        abort(422, tr("{file} is none of the assignments that are open on the server.", file=name))
    return found.assignment


def _is_overdue(assignment: str) -> bool:
    with the_desk().term() as term:
        deadline = term.deadline(assignment, g.student)
    return bool(deadline and g.arrived > deadline)


def _take(assignment: str, files: dict[str, bytes]) -> tuple[HandIn, list[str]]:
    """Make the work a fact, and only then say so."""
    desk = the_desk()
    with readable_submission(files, assignment, _releases()) as submission, desk.record(assignment) as record:
        offer, before = offer_of(record), record.grade_of(g.student)
        if not (offer.is_open and desk.takes_hand_ins):
            abort(409, tr("{assignment} is not open for hand-ins.", assignment=assignment))
        notes = submission.notes
        is_after_feedback = before and offer.published and before.hand_ins[0].id < offer.published.id
        if before and "ask_first" in request.form and (is_after_feedback or _is_overdue(assignment)):
            abort(
                428,
                tr(
                    "You have handed {assignment} in before, and its due date or its feedback has come "
                    "since. New work may count as late.",
                    assignment=assignment,
                ),
            )
        if is_after_feedback:
            notes += (Note(AFTER_FEEDBACK(), review=True, kind="after-feedback"),)
        taken = receive_on_server(record, g.student, replace(submission, timestamp=g.arrived, notes=notes))
        grade = record.grade_of(g.student)
    desk.news.set()
    when = clock(taken.time or taken.at, desk.course.settings.time_zone)
    sentences = [
        tr("{assignment} is handed in. The server's time: {time}.", assignment=assignment, time=when)
    ]
    for name in submission.notebooks:
        sentences.append(
            tr("The receipt for {notebook}: {receipt}", notebook=name, receipt=taken.notebooks[name])
        )
    if grade and grade.hand_in.key != taken.key:
        sentences.append(tr("Another hand-in counts in place of this one. Your page shows which."))
    elif grade and grade.lateness.text:
        sentences.append(grade.lateness.text)
    return taken, [*sentences, *(note.text for note in notes if not note.private)]
