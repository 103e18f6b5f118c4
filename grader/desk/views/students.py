"""The review queue, and one student's work: why it waits, what differs, and what can be done about it."""

from collections import defaultdict

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from grader.course.folder import Busy
from grader.desk.access import teacher_only, the_desk
from grader.desk.differences import comparisons
from grader.desk.marks import Stale
from grader.desk.queues import ClassWork
from grader.desk.views.downloads import attachment, plain_name
from grader.desk.views.finding import standing_at
from grader.errors import UsageError
from grader.files import sha256
from grader.pages.stored import stored
from grader.pages.story import tell
from grader.record import folders
from grader.record.facts import GROUP, Chosen, Fact, Flag, HandIn, Settled
from grader.record.grades import StudentGrade
from grader.record.opening import open_book

routes = Blueprint("students", __name__)
_STUDENT = "/a/<assignment>/students/<handle>"


@routes.get("/a/<assignment>/review")
def review() -> str:
    with the_desk().open(g.assignment, everyone=True) as work:
        return render_template("review.html", work=work, handles=work.in_review())


@routes.get(_STUDENT)
def student(handle: str) -> str:
    desk = the_desk()
    with desk.open(g.assignment) as work:
        standing = standing_at(work, handle)
        story = "\n".join(tell(work.book, standing.student))
        members, following = work.book.teams.team(standing.student), _following(work, handle)
    decisions = defaultdict(list)  # One action settles all the reasons of a kind and subject.
    for reason in dict.fromkeys(standing.reasons):
        decisions[reason.kind, reason.subject or reason.text].append(reason)
    return render_template(
        "student.html",
        handle=handle,
        standing=standing,
        decisions=decisions.values(),
        members=members,
        following=following,
        version=_version(standing),
        files=[list(_files(each)) for each in standing.hand_ins],
        comparisons=list(comparisons(desk.course, standing)),
        story=story,
    )


@routes.post(f"{_STUDENT}/settle")
def settle(handle: str) -> ResponseReturnValue:
    kind, subject = request.form["kind"], request.form["subject"]
    with the_desk().open(g.assignment) as work:
        standing = standing_at(work, handle)
        if subject and any((each.kind, each.subject) == (kind, subject) for each in standing.reasons):
            whose = "" if kind == "rescaled" and "everyone" in request.form else standing.hand_in.student
            _decide(work, standing, Settled(student=whose, who=g.marker.name, kind=kind, subject=subject))
            flash(f"Settled for {standing.group or standing.student}." if whose else "Settled for everyone.")
        if handle in work.in_review():
            return redirect(url_for(".student", handle=handle), 303)
        following = _following(work, handle)
    return redirect(url_for(".student", handle=following) if following else url_for(".review"), 303)


@routes.post(f"{_STUDENT}/choose")
def choose(handle: str) -> ResponseReturnValue:
    desk = the_desk()
    with desk.open(g.assignment) as work:
        standing = standing_at(work, handle)
        chosen = _hand_in(standing, request.form["hand_in"])
        _decide(work, standing, Chosen(student=chosen.student, who=g.marker.name, hand_in=chosen.key))
    try:
        with desk.course.lock(wait=False), open_book(desk.course, g.assignment) as book:
            folders.refresh(book)
    except Busy:
        flash("The folders will show this hand-in after the next `grader grade`.")
    return redirect(url_for(".student", handle=handle), 303)


@routes.post(f"{_STUDENT}/flag")
def flag(handle: str) -> ResponseReturnValue:
    with the_desk().open(g.assignment) as work:
        standing = standing_at(work, handle)
        if not any(reason.kind == "flag" for reason in standing.reasons):
            work.book.add(Flag(student=standing.hand_in.student, who=g.marker.name))
    flash("Flagged. The grade is withheld until the flag is settled under Review.")
    return "", 204


@routes.post(f"{_STUDENT}/upload")
def upload(handle: str) -> ResponseReturnValue:
    teacher_only()
    desk, uploads = the_desk(), [each for each in request.files.getlist("work") if each.filename]
    files = {plain_name(each.filename or ""): each.read() for each in uploads}
    if not files or len(files) < len(uploads):
        raise UsageError("Choose a notebook or a zip. Several files need different names.")
    with desk.open(g.assignment) as work:
        student = standing_at(work, handle).student
    if student.startswith(GROUP):
        raise UsageError("This group has no members yet. Name them with `grader groups`.")
    desk.grading.start(g.assignment, student, files)
    return redirect(url_for("overview.grading", student=handle), 303)


@routes.get(f"{_STUDENT}/files/<key>/<int:number>")
def file(handle: str, key: str, number: int) -> ResponseReturnValue:
    desk = the_desk()
    with desk.open(g.assignment) as work:
        files = list(_files(_hand_in(standing_at(work, handle), key)).items())
    if number >= len(files):
        abort(404, "There is no such file.")
    name, digest = files[number]
    return attachment(plain_name(name), stored(desk.course, name, digest))


def _decide(work: ClassWork, standing: StudentGrade, decision: Fact) -> None:
    with work.book.record.transaction():
        current = work.book.standing(standing.student)
        if not current or _version(current) != request.form.get("version"):
            raise Stale(
                "This work or its marks changed after you opened the page. Reload it, and look again."
            )
        work.book.add(decision)
    work.catch_up()


def _version(standing: StudentGrade) -> str:
    seen = [(score.answer, score.points) for score in standing.graded_scores]
    return sha256(ascii((standing.hand_in.key, len(standing.hand_ins), seen)).encode())[:16]


def _following(work: ClassWork, handle: str) -> str | None:
    """The next in the review queue."""
    others, student = [each for each in work.in_review() if each != handle], work.standings[handle].student
    return min(others, key=lambda each: work.standings[each].student < student, default=None)


def _hand_in(standing: StudentGrade, key: str) -> HandIn:
    for hand_in in standing.hand_ins:
        if hand_in.key == key:
            return hand_in
    raise NotFound("There is no such hand-in. It may have been undone.")


def _files(hand_in: HandIn) -> dict[str, str]:
    return {**{f"{name}.ipynb": digest for name, digest in hand_in.notebooks.items()}, **hand_in.files}
