"""The one writer: a result goes into `autograded/` and the gradebook, beside the markers' work."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from nbformat import v4
from nbgrader.api import Gradebook, MissingEntry, Student, SubmittedAssignment
from nbgrader.utils import rmtree

from grader.course.folder import Course
from grader.engine.brief import Brief
from grader.engine.results import Graded
from grader.gradebook.handins import HandIn
from grader.gradebook.results import RESULT_FILE, Result, load_result, save_result
from grader.gradebook.standings import Standing, standings_in
from grader.notebook.sanitise import sanitise
from grader.runner.folder import lay_files

_OUTDATED_MARK = "changed after it was marked by hand; the mark was kept."


def withdraw(course: Course, earlier: Result) -> None:
    """Before a regrade: should the run be cut off, the old score must not be exported as if it held."""
    folder = course.autograded(earlier.student, earlier.assignment)
    save_result(folder, replace(earlier, fingerprint="", outdated=True))


def record(
    course: Course, gradebook: Gradebook, brief: Brief, handin: HandIn, graded: Graded, result: Result
) -> Standing:
    """The result file is written last. If the run is killed before that, the next run grades this student."""
    folder = course.autograded(result.student, result.assignment)
    earlier = load_result(folder)
    submission = _submission(gradebook, result)
    submission.timestamp = handin.submission.timestamp
    result = _with_history(result, earlier, submission)
    _write_notebooks(folder, course.submitted(result.student, result.assignment), brief, graded, result)
    _enter_scores(submission, graded, result)
    _set_flags(submission, result, earlier)
    gradebook.db.flush()
    (standing,) = standings_in(gradebook, course, result.assignment, result.student)
    for notebook in submission.notebooks:
        notebook.late_submission_penalty = standing.penalties.get(notebook.name)
    gradebook.db.commit()
    save_result(folder, result)
    return replace(standing, result=result)


def _submission(gradebook: Gradebook, result: Result) -> SubmittedAssignment:
    try:
        return gradebook.find_submission(result.assignment, result.student)
    except MissingEntry:
        if gradebook.db.get(Student, result.student) is None:
            gradebook.db.add(Student(id=result.student, last_name=result.name))
            gradebook.db.flush()
        # With autoflush SQLAlchemy warns of each row that nbgrader has made but not yet added.
        with gradebook.db.no_autoflush:
            return gradebook.add_submission(result.assignment, result.student)


def _with_history(result: Result, earlier: Result | None, submission: SubmittedAssignment) -> Result:
    """Says what this result does to the earlier one, and to marks given by hand."""
    grades = {f"{each.name}/{grade.name}": grade for each in submission.notebooks for grade in each.grades}
    before = earlier.markable if earlier else {}
    if result.status == "unreadable":
        scores = [grade.auto_score for grade in grades.values() if grade.auto_score is not None]
        withdrawn = (
            [f"An earlier attempt scored {sum(scores):g}; that score no longer counts."] if scores else []
        )
        return replace(result, notes=(*result.notes, *withdrawn), markable=before)
    reasons = [
        f"The work for {grade.name} {_OUTDATED_MARK}"
        for key, grade in grades.items()
        if grade.manual_score is not None
        and key in result.markable
        and before.get(key, result.markable[key]) != result.markable[key]
    ]
    if earlier and any(notebook.flagged for notebook in submission.notebooks):
        reasons += [each for each in earlier.reasons if each.endswith(_OUTDATED_MARK) and each not in reasons]
    return replace(
        result,
        status="needs_review" if reasons else result.status,
        notes=(*result.notes, *reasons),
        reasons=(*result.reasons, *reasons),
        markable={**before, **result.markable},
    )


def _enter_scores(submission: SubmittedAssignment, graded: Graded, result: Result) -> None:
    scores = {(cell.notebook, cell.grade_id): cell.score for cell in result.cells}
    untouched = {cell for cell, digest in graded.answers.items() if digest is None}
    for notebook in submission.notebooks:
        for grade in notebook.grades:
            cell = notebook.name, grade.name
            grade.auto_score = 0.0 if cell in untouched else scores.get(cell)
            unscored = grade.auto_score is None and grade.manual_score is None
            grade.needs_manual_grade = unscored or result.status == "unreadable"
        for comment in notebook.comments:
            comment.auto_comment = "No response." if (notebook.name, comment.name) in untouched else None


def _set_flags(submission: SubmittedAssignment, result: Result, earlier: Result | None) -> None:
    """A flag that the teacher set stays, and one that they cleared is not set again for the same reasons."""
    if earlier and (earlier.reasons, earlier.receipts) == (result.reasons, result.receipts):
        return
    if result.status == "needs_review" or (earlier and earlier.status == "needs_review"):
        for notebook in submission.notebooks:
            notebook.flagged = result.status == "needs_review"


def _write_notebooks(folder: Path, submitted: Path, brief: Brief, graded: Graded, result: Result) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        if old.is_dir():
            rmtree(str(old))
        elif old.name != RESULT_FILE:
            old.chmod(0o644)  # Stock nbgrader leaves files read-only, and Windows will not delete those.
            old.unlink()
    notebooks = graded.notebooks or dict.fromkeys(brief.notebooks, _placeholder(result))
    lay_files(folder, {**brief.files, **{f"{name}.ipynb": text.encode() for name, text in notebooks.items()}})
    for name in ("timestamp.txt", "submission_secret.txt"):  # nbgrader's exchange returns feedback by these.
        if (submitted / name).is_file():
            shutil.copyfile(submitted / name, folder / name)


def _placeholder(result: Result) -> str:
    """Formgrader lists only the submissions that have a notebook."""
    cell = v4.new_markdown_cell(
        "\n\n".join(["**This submission was not graded.**", *result.notes]), id="cause"
    )
    return json.dumps(sanitise(v4.new_notebook(cells=[cell])))
