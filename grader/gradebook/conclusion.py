"""From what a worker found to the result that stands. A fault of ours is never a student's zero."""

from collections.abc import Mapping
from dataclasses import replace

from grader.engine.brief import Brief, points_by_test
from grader.engine.results import Cell, Graded
from grader.gradebook.handins import HandIn
from grader.gradebook.results import Result, Status
from grader.notebook.notes import Note


def conclude(
    assignment: str,
    brief: Brief,
    handin: HandIn,
    graded: Graded,
    unsound: Mapping[Cell, str],
    fingerprint: str,
) -> Result:
    submission = handin.submission
    cells = [
        replace(
            cell,
            state="not graded",
            score=None,
            message="The teacher's solution fails this test too.",
            mistake="",
            misconception="",
        )
        if cell.state == "wrong" and (cell.notebook, cell.grade_id) in unsound
        else cell
        for cell in graded.cells
    ]
    notes = [*submission.notes, *graded.notes]
    ungraded: dict[str, list[str]] = {}
    for cell in cells:
        if cell.score is None and cell.message:
            ungraded.setdefault(cell.message, []).append(cell.grade_id)
    notes += [Note(f"No score yet for {', '.join(ids)}. {why}", True) for why, ids in ungraded.items()]
    status: Status = "needs_review" if any(note.review for note in notes) else "graded"
    if submission.problem:
        status, notes = "unreadable", [Note(submission.problem, True), *notes]
    markable = {"/".join(cell): digest or "" for cell, digest in graded.answers.items()}
    markable |= {
        f"{cell.notebook}/{cell.grade_id}": str(cell.score) for cell in cells if cell.score is not None
    }
    settled = submission.problem or (graded.notebooks and not ungraded)
    return Result(
        student=submission.student,
        assignment=assignment,
        status=status,
        auto_max=sum(points_by_test(brief.notebooks).values()),
        cells=tuple(cells),
        notes=tuple(note.text for note in notes),
        reasons=tuple(note.text for note in notes if note.review),
        late=submission.late,
        name=submission.name,
        lms=submission.lms,
        lms_id=handin.lms_id,
        receipts=handin.receipts,
        markable=markable,
        fingerprint=fingerprint if settled else "",
    )
