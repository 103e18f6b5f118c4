"""What `nbgrader autograde` graded becomes a run, so that its scores and the marks on them are respected."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from grader.course.release import load_source, read_notebooks
from grader.engine.results import Cell, CellResult, CellState
from grader.files import sha256
from grader.messages import Wording
from grader.notebook.cells import grading
from grader.notebook.notes import Unreadable
from grader.notebook.reading import read_notebook
from grader.record import noticing
from grader.record.assignment import AssignmentRecord
from grader.record.facts import HandIn, Intake, Run
from grader.record.noticing import Seen, auto_scores
from grader.record.receiving import take
from grader.record.rows import Rows
from grader.record.runs import Runs
from grader.record.views import RESULT_FILE, store_of
from grader.submissions.store import Lost

ENGINE = "nbgrader"


def notice_rows(book: AssignmentRecord) -> None:
    """First nbgrader's runs, and then the marks, which may be about them."""

    @cache
    def runs() -> Runs:
        master = load_source(book.course, book.assignment)
        book.note_definition(master)
        return Runs(book.course, master)

    db = book.record.db
    with book.record.transaction():
        seen, found = noticing.read_seen(db, book.assignment, None), book.rows.read()
        for student, rows in found.items():
            before, folder = seen.get(student, Seen()), book.course.autograded(student, book.assignment)
            is_rescored = not auto_scores(rows).items() <= auto_scores(before.rows).items()
            if student in seen and not is_rescored and (folder / RESULT_FILE).exists():
                continue
            hand_in = book.history(student).counted
            run: Run | None
            if student not in seen and not (hand_in and book.has_source):
                run = without_files(book, student, rows, hand_in, _cells(book, rows))
            elif hand_in and book.has_source and _is_new(book, student, folder):
                run = _run(book, runs(), student, hand_in, rows, is_rescored)
            else:
                continue
            shown = run.answers if run else ()
            if student not in seen and run and not run.answers:
                shown = tuple((question.cell, run.work) for question in book.terms.questions)
            seen[student] = replace(before, rerun=shown)
            noticing.write_seen(db, book.assignment, student, seen[student])
        book.notice(found, seen)


def without_files(
    book: AssignmentRecord, student: str, rows: Rows, hand_in: HandIn | None, cells: list[CellResult]
) -> Run:
    """A grade whose files or source are gone is taken as it stands in nbgrader's rows."""
    if hand_in is None:
        problem = "The files are no longer in the course folder; they must be handed in again."
        key = secrets.token_hex(8)
        hand_in = HandIn(
            student=student,
            key=key,
            intake=0,
            by_hand=True,
            notebooks={},
            problem=problem,
            time=rows.timestamp,
        )
        take(book, Intake(source="the gradebook"), [hand_in])
    run = Run(student=student, work=hand_in.work, source=book.terms.digest, engine=ENGINE, cells=tuple(cells))
    book.append([run])
    return run


def _is_new(book: AssignmentRecord, student: str, folder: Path) -> bool:
    """Whether the folder holds a notebook that no run in the record made."""
    known = {
        digest for run in book.facts_of(student) if isinstance(run, Run) for digest in run.notebooks.values()
    }
    names = {question.cell[0] for question in book.terms.questions}
    return any(
        sha256(file.read_bytes()) not in known for file in folder.glob("*.ipynb") if file.stem in names
    )


def _run(
    book: AssignmentRecord, runs: Runs, student: str, hand_in: HandIn, rows: Rows, is_rescored: bool
) -> Run | None:
    folder = book.course.autograded(student, book.assignment)
    made = [fact for fact in book.facts_of(student) if isinstance(fact, Run)]
    ours = next(
        (run for run in reversed(made) if (run.work, run.source) == (hand_in.work, runs.master.digest)), None
    )
    if not _is_about(folder, hand_in, runs):
        return None
    if ours and not is_rescored:
        return ours
    # A doubt about the files is not settled by grading them with another program.
    run = runs.found_in(folder, hand_in, ENGINE, _cells(book, rows), ours.notes if ours else ())
    book.append([run] if run else [])
    return run


def _is_about(folder: Path, hand_in: HandIn, runs: Runs) -> bool:
    """Whether it was these files that nbgrader graded."""
    try:
        graded, store = read_notebooks(folder), store_of(runs.course)
        notebooks = {name: read_notebook(data, name) for name, data in store.get(hand_in.notebooks).items()}
        files = runs.task("", hand_in).files
    except (ValueError, Unreadable, Lost):
        return False
    return (
        bool(notebooks)
        and all(
            name in graded and _own(graded[name]) == _own(notebook) for name, notebook in notebooks.items()
        )
        and all(
            (folder / name).read_bytes() == data for name, data in files.items() if (folder / name).is_file()
        )
    )


def _own(notebook: NotebookNode) -> list[str]:
    """The cells that nbgrader leaves as the student wrote them."""
    return [
        cell.source.strip()
        for cell in notebook.cells
        if grading(cell).get("solution") or (cell.cell_type == "code" and not grading(cell))
    ]


def _cells(book: AssignmentRecord, rows: Rows) -> list[CellResult]:
    return results_from(
        auto_scores(rows), {each.cell: each.points for each in book.rows.questions() if each.kind == "test"}
    )


_NO_SCORE = Wording("nbgrader-gave-no-score", "nbgrader gave it no score.")


def results_from(scores: Mapping[Cell, float], tests: Mapping[Cell, float]) -> list[CellResult]:
    results = []
    for cell, most in {**dict.fromkeys(scores, 0.0), **tests}.items():
        if (score := scores.get(cell)) is None:
            results.append(CellResult(*cell, "not graded", None, most, (_NO_SCORE(),)))
        else:
            state: CellState = (
                "right" if score >= most and cell in tests else "partly right" if score else "wrong"
            )
            results.append(CellResult(*cell, state if cell in tests else "not attempted", score, most))
    return results
