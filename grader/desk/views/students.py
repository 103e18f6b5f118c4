"""The review queue, and one student's work: why it waits, what differs, and what can be done about it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from grader.desk.access import allow, has_whole_class, is_staff, is_teacher, the_desk
from grader.desk.differences import comparisons
from grader.desk.marks import Stale, fingerprint, read_text
from grader.desk.queues import ClassWork
from grader.desk.regrades import regrades_of
from grader.desk.uploads import named_files, names_as_sent, plain_name, readable_submission
from grader.desk.views.finding import attachment, grade_at, opened
from grader.errors import UsageError
from grader.messages import tr
from grader.nbgrader_io import export_folders
from grader.pages.stored import stored
from grader.pages.story import tell
from grader.record import settling
from grader.record.doubts import doubts_about_missing
from grader.record.facts import GROUP, Chosen, Flag, HandIn, Reply, Settled
from grader.record.grades import StudentGrade
from grader.record.in_lms import read_in_lms
from grader.record.scores import Score
from grader.record.terms import Reason

routes = Blueprint("students", __name__)
_STUDENT = "/a/<assignment>/students/<handle>"


@routes.get("/a/<assignment>/review")
@allow(is_staff)
def review() -> str:
    the_desk().take_in_outside_changes(g.assignment)
    with opened() as work:
        nobodys = doubts_about_missing(work.record) if is_teacher(g.holder) else []
        return render_template(
            "review.html", work=work, handles=work.in_review(), requests=work.requests(), nobodys=nobodys
        )


@routes.post("/a/<assignment>/nobodys")
def settle_nobodys() -> ResponseReturnValue:
    with opened() as work, work.record.record.deciding("grader settle", g.assignment):
        shown = request.form.getlist("subject")
        work.record.add(
            *(_settled(one, "") for one in doubts_about_missing(work.record) if one.subject in shown)
        )
    return redirect(url_for(".review"), 303)


@routes.post("/a/<assignment>/nobodys/claim")
def claim() -> ResponseReturnValue:
    with opened() as work:
        student = work.record.roster.find(request.form.get("student", ""))
    _grade_upload(student)
    return redirect(url_for("overview.grading"), 303)


@routes.get(_STUDENT)
@allow(is_staff)
def student(handle: str) -> str:
    with opened() as work:
        grade = grade_at(work, handle)
        story = "\n".join(tell(work.record, grade.student))
        members, following = work.record.teams.team(grade.student), _following(work, handle)
        regrades, uploads = regrades_of(work.record, grade.student), names_as_sent(work.record, grade.student)
        in_lms = {one: read_in_lms(work.record, one, work.record.grade_of(one)).text for one in members}
    contested = _contested(grade)
    decisions = defaultdict(list)  # One action settles all the reasons of a kind and subject.
    for reason in dict.fromkeys(grade.reasons):
        if reason.cell not in [score.question.cell for score in contested]:
            decisions[reason.kind, reason.subject or reason.text].append(reason)
    return render_template(
        "student.html",
        handle=handle,
        grade=grade,
        contested=contested,
        in_lms={student: text for student, text in in_lms.items() if text not in grade.why},
        decisions=decisions.values(),
        regrades=regrades,
        uploads=uploads,
        members=members,
        following=following,
        version=_version(grade),
        files=[list(_files(hand_in)) for hand_in in grade.hand_ins],
        comparisons=list(comparisons(the_desk().course, grade)),
        story=story,
    )


@routes.post(f"{_STUDENT}/settle")
@allow(is_staff)
def settle(handle: str) -> ResponseReturnValue:
    with _deciding(handle) as (work, grade):
        if reason := _named(grade.reasons):
            is_for_all = (
                reason.kind == "rescaled" and "everyone" in request.form and has_whole_class(g.holder)
            )
            work.record.add(_settled(reason, "" if is_for_all else grade.student))
            whose = grade.group or grade.student
            flash(tr("Settled for everyone.") if is_for_all else tr("Settled for {name}.", name=whose))
    return _onward(handle)


@routes.post(f"{_STUDENT}/keep-overrides")
@allow(is_staff)
def keep_overrides(handle: str) -> ResponseReturnValue:
    with _deciding(handle) as (work, grade):
        cells = [score.question.cell for score in _contested(grade)]
        doubts = [reason for reason in grade.reasons if reason.cell in cells and reason.subject]
        work.record.add(*(_settled(reason, grade.student) for reason in doubts))
    return _onward(handle)


@routes.post(f"{_STUDENT}/drop-overrides")
@allow(is_staff)
def drop_overrides(handle: str) -> ResponseReturnValue:
    with _deciding(handle) as (work, grade):
        for score in grade.graded_scores:
            if score.mark and "/".join(score.question.cell) in request.form.getlist("question"):
                settling.drop_override(work.record, grade, score.question.cell, g.holder.name)
    return _back(handle)


@routes.post(f"{_STUDENT}/reopen")
@allow(is_staff)
def reopen(handle: str) -> ResponseReturnValue:
    with _deciding(handle) as (work, grade):
        for reason in grade.settled:
            if reason.kind == request.form["kind"]:
                settling.reopen(work.record, grade, reason, g.holder.name)
    flash(tr("That is under review again, and the grade is withheld."))
    return _back(handle)


@routes.post(f"{_STUDENT}/choose")
@allow(is_staff)
def choose(handle: str) -> ResponseReturnValue:
    with _deciding(handle) as (work, grade):
        chosen = _hand_in(grade, request.form["hand_in"])
        work.record.add(Chosen(student=chosen.student, who=g.holder.name, hand_in=chosen.key))
    with the_desk().course.lock(), opened() as work:
        export_folders.refresh(work.record)
    return _back(handle)


@routes.post(f"{_STUDENT}/reply")
@allow(is_staff)
def reply(handle: str) -> ResponseReturnValue:
    if not (text := read_text(request.form["text"])):
        raise UsageError(tr("Write the reply that the student will read."))
    with opened() as work:
        waiting = {str(asked.id): asked for asked in work.requests().get(handle, ())}
        grade_at(work, handle)
        if not (asked := waiting.get(request.form["request"])):
            raise Stale(tr("This request has a reply already. Reload the page."))
        work.record.add(Reply(student=asked.student, who=g.holder.name, request=asked.id, text=text))
    flash(tr("The reply is on the student's page."))
    return _onward(handle)


@routes.post(f"{_STUDENT}/flag")
@allow(is_staff)
def flag(handle: str) -> ResponseReturnValue:
    with opened() as work:
        grade = grade_at(work, handle)
        if not any(reason.kind == "flag" for reason in grade.reasons):
            work.record.add(Flag(student=grade.hand_in.student, who=g.holder.name))
    flash(tr("Flagged. The grade is withheld until the flag is settled under Review."))
    return "", 204


@routes.post(f"{_STUDENT}/upload")
def upload(handle: str) -> ResponseReturnValue:
    with opened() as work:
        student = grade_at(work, handle).student
    if student.startswith(GROUP):
        raise UsageError(tr("This group has no members yet. Name them with `grader groups`."))
    _grade_upload(student)
    return redirect(url_for("overview.grading", student=handle), 303)


def _grade_upload(student: str) -> None:
    desk, files = the_desk(), named_files(request.files.getlist("work"))
    with readable_submission(
        files, g.assignment, {g.assignment: desk.public_part(g.assignment).source.notebooks}
    ):
        desk.grading.start(g.assignment, student, files)


@routes.get(f"{_STUDENT}/files/<key>/<int:number>")
@allow(is_staff)
def file(handle: str, key: str, number: int) -> ResponseReturnValue:
    with opened() as work:
        files = list(_files(_hand_in(grade_at(work, handle), key)).items())
    if number >= len(files):
        abort(404, tr("There is no such file."))
    name, digest = files[number]
    return attachment(plain_name(name), stored(the_desk().course, name, digest))


@contextmanager
def _deciding(handle: str) -> Iterator[tuple[ClassWork, StudentGrade]]:
    """One transaction, on the work as the page showed it."""
    with opened() as work, work.transaction():
        grade = work.record.grade_of(grade_at(work, handle).student)
        if not grade or _version(grade) != request.form.get("version"):
            raise Stale(
                tr("This work or its marks changed after you opened the page. Reload it, and look again.")
            )
        yield work, grade


def _contested(grade: StudentGrade) -> list[Score]:
    """The marks in doubt that override a score of the grader's own. The page shows both numbers."""
    doubted = {reason.cell for reason in grade.reasons if reason.subject}
    return [
        score for score in grade.graded_scores if score.question.cell in doubted and score.auto is not None
    ]


def _named(reasons: tuple[Reason, ...]) -> Reason | None:
    wanted = request.form["kind"], request.form["subject"]
    return next(
        (reason for reason in reasons if reason.subject and (reason.kind, reason.subject) == wanted), None
    )


def _settled(reason: Reason, student: str) -> Settled:
    return Settled(student=student, who=g.holder.name, kind=reason.kind, subject=reason.subject)


def _version(grade: StudentGrade) -> str:
    seen = [(score.answer, score.points, score.auto) for score in grade.graded_scores]
    return fingerprint((grade.hand_in.key, len(grade.hand_ins), seen))


def _back(handle: str) -> ResponseReturnValue:
    return redirect(url_for(".student", handle=handle), 303)


def _onward(handle: str) -> ResponseReturnValue:
    with opened() as work:
        following = handle if handle in work.in_review() else _following(work, handle)
    return _back(following) if following else redirect(url_for(".review"), 303)


def _following(work: ClassWork, handle: str) -> str | None:
    """The next in the review queue."""
    others, student = [other for other in work.in_review() if other != handle], work.grades[handle].student
    return min(others, key=lambda other: work.grades[other].student < student, default=None)


def _hand_in(grade: StudentGrade, key: str) -> HandIn:
    for hand_in in grade.hand_ins:
        if hand_in.key == key:
            return hand_in
    raise NotFound(tr("There is no such hand-in. It may have been undone."))


def _files(hand_in: HandIn) -> dict[str, str]:
    return {**{f"{name}.ipynb": digest for name, digest in hand_in.notebooks.items()}, **hand_in.files}
