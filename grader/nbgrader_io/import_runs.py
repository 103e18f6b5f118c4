"""What `nbgrader autograde` graded becomes a run, so that its scores and the marks on them are respected."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from grader.course.release import load_source
from grader.engine.results import Cell, CellResult, CellState
from grader.files import sha256
from grader.nbgrader_io.export_rows import export_rows
from grader.nbgrader_io.import_rows import Seen, auto_scores, differs, read_seen, write_seen
from grader.nbgrader_io.labels import RESULT_FILE
from grader.nbgrader_io.rows import AssignmentRows, Rows
from grader.notebook.cells import grading
from grader.notebook.notes import Unreadable
from grader.notebook.reading import read_notebook, read_notebooks
from grader.record import wordings
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Defined, HandIn, Run
from grader.record.runs import Runs
from grader.record.stored import store_of
from grader.submissions.store import Lost

ENGINE = "nbgrader"


def import_graded(record: AssignmentRecord) -> None:
    """First nbgrader's runs, and then the marks, which may be about them. Writes only if there are any."""
    table = AssignmentRows(record.record.db, record.assignment)
    with record.record.reading():
        seen, found = read_seen(table.db, record.assignment, None), table.read()
        is_due_changed = table.exists and table.due != record.terms.due
    students = [
        student
        for student, rows in found.items()
        if student not in seen or differs(rows, seen[student]) or _is_rerun(record, student)
    ]
    if students or is_due_changed:
        with record.record.transaction():
            _import(record, AssignmentRows(table.db, table.name), students)


def _is_rerun(record: AssignmentRecord, student: str) -> bool:
    folder = record.course.autograded(student, record.assignment)
    return not (folder / RESULT_FILE).exists() and _is_new(record, student, folder)


def _import(record: AssignmentRecord, table: AssignmentRows, students: Sequence[str]) -> None:
    @cache
    def runs() -> Runs:
        source = load_source(record.course, record.assignment)
        record.define(source)
        return Runs(record.course, source)

    if students and not record.record.ledger.ever(Defined, record.assignment):
        record.append([Defined(digest=record.terms.digest, questions=table.questions())])
    seen, found = read_seen(table.db, record.assignment, students), table.read(students)
    tests = {question.cell: question.points for question in table.questions() if question.kind == "test"}
    for student, rows in found.items():
        before, folder = seen.get(student, Seen()), record.course.autograded(student, record.assignment)
        is_rescored = not auto_scores(rows).items() <= auto_scores(before.rows).items()
        if student in seen and not is_rescored and (folder / RESULT_FILE).exists():
            continue
        hand_in, cells = record.history(student).counted, results_from(auto_scores(rows), tests)
        run: Run | None
        if student not in seen and not (hand_in and record.has_source):
            run = _without_files(record, student, rows, hand_in, cells)
        elif hand_in and record.has_source and _is_new(record, student, folder):
            run = _run(record, runs(), student, hand_in, cells, is_rescored)
        else:
            continue
        shown = run.answers if run else ()
        if student not in seen and run and not run.answers:
            shown = tuple((question.cell, run.work) for question in record.terms.questions)
        seen[student] = replace(before, rerun=shown)
        write_seen(table.db, record.assignment, student, seen[student])
    export_rows(record, students if table.due == record.terms.due else None)


def _without_files(
    record: AssignmentRecord, student: str, rows: Rows, hand_in: HandIn | None, cells: list[CellResult]
) -> Run:
    """A grade whose files or source are gone is taken as it stands in nbgrader's rows."""
    if hand_in is None:
        key, problem = secrets.token_hex(8), wordings.FILES_GONE()
        hand_in = HandIn(
            student=student, key=key, by_hand=True, notebooks={}, problem=problem, time=rows.timestamp
        )
        record.append([hand_in], is_found=True)
    run = Run(
        student=student, work=hand_in.work, source=record.terms.digest, engine=ENGINE, cells=tuple(cells)
    )
    record.append([run])
    return run


def _is_new(record: AssignmentRecord, student: str, folder: Path) -> bool:
    """Whether the folder holds a notebook that no run in the record made."""
    known = {
        digest
        for run in record.facts_of(student)
        if isinstance(run, Run)
        for digest in run.notebooks.values()
    }
    names = {question.cell[0] for question in record.terms.questions}
    return any(
        sha256(file.read_bytes()) not in known for file in folder.glob("*.ipynb") if file.stem in names
    )


def _run(
    record: AssignmentRecord,
    runs: Runs,
    student: str,
    hand_in: HandIn,
    cells: list[CellResult],
    is_rescored: bool,
) -> Run | None:
    folder = record.course.autograded(student, record.assignment)
    made = [fact for fact in record.facts_of(student) if isinstance(fact, Run)]
    ours = next(
        (run for run in reversed(made) if run.work == hand_in.work and record.terms.is_current(run.source)),
        None,
    )
    if not _is_about(folder, hand_in, runs):
        return None
    if ours and not is_rescored:
        return ours
    # A doubt about the files is not settled by grading them with another program.
    run = runs.found_in(folder, hand_in, ENGINE, cells, ours.notes if ours else ())
    record.append([run] if run else [])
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


def results_from(scores: Mapping[Cell, float], tests: Mapping[Cell, float]) -> list[CellResult]:
    results = []
    for cell, most in {**dict.fromkeys(scores, 0.0), **tests}.items():
        if (score := scores.get(cell)) is None:
            results.append(CellResult(*cell, "not graded", None, most, (wordings.NO_SCORE(),)))
        else:
            state: CellState = (
                "right" if score >= most and cell in tests else "partly right" if score else "wrong"
            )
            results.append(CellResult(*cell, state if cell in tests else "not attempted", score, most))
    return results
