"""Brings an assignment up to date: runs what is outdated, and records each student as they finish."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing

from grader.course.spec import solution_task
from grader.engine.batch import score_class
from grader.engine.pools import cores
from grader.engine.results import CellResult, Graded
from grader.engine.spec import Task, points_by_test
from grader.record import folders, views
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, HandIn
from grader.record.grades import StudentGrade
from grader.record.runs import Runs
from grader.submissions.store import Lost

_LOST = "The course folder's copy of {} is damaged or gone. Grade the download or the file again."


def outdated(
    book: AssignmentRecord, runs: Runs, standings: Sequence[StudentGrade], again: Collection[str]
) -> list[StudentGrade]:
    """Those to run. The folders of the others are rebuilt from the store where need be."""

    def is_due(standing: StudentGrade) -> bool:
        folder, run = book.course.autograded(standing.student, book.assignment), standing.run
        if run is None or standing.hand_in.problem:
            return run is None
        return (
            standing.student in again
            or run.engine != runs.engine
            or any(cell.score is None for cell in run.cells)
            or (folder.is_dir() and not (folder / views.RESULT_FILE).exists())
        )

    due = {each.hand_in.key for each in standings if is_due(each)}
    kept = [each for each in standings if each.hand_in.key not in due]
    due |= {each.hand_in.key for each in folders.refresh_autograded(book, runs.master, kept)}
    return [each for each in standings if each.hand_in.key in due]


def run_all(
    book: AssignmentRecord, runs: Runs, due: Sequence[StudentGrade], jobs: int | None, scheduler: str | None
) -> Generator[StudentGrade, None, None]:
    """Each one's new standing. A group's work is run once."""
    hand_ins = dict({each.hand_in.key: (each.student, each.hand_in) for each in due}.values())
    unrun = [Graded(student, ()) for student, hand_in in hand_ins.items() if hand_in.problem]

    def tasks() -> Iterator[Task]:
        for student, hand_in in hand_ins.items():
            if not hand_in.problem:
                try:
                    yield _task(book, runs, student, hand_in)
                except Lost as lost:
                    tests = points_by_test(runs.master.notebooks).items()
                    cells = (
                        CellResult(*cell, "not graded", None, most, _LOST.format(lost))
                        for cell, most in tests
                    )
                    unrun.append(Graded(student, tuple(cells)))

    if readable := len(hand_ins) - len(unrun):
        solution = solution_task(runs.master, runs.key(""))
        work = score_class(runs.spec, solution, tasks(), min(jobs or cores(), readable + 1), scheduler)
        with closing(work):
            for graded in work:
                yield from _record(book, runs, hand_ins[graded.student], graded)
    for graded in unrun:
        yield from _record(book, runs, hand_ins[graded.student], graded)


def _task(book: AssignmentRecord, runs: Runs, student: str, hand_in: HandIn) -> Task:
    try:
        return runs.task(student, hand_in)
    except Lost:
        folders.mend_store(book, student)
        return runs.task(student, hand_in)


def _record(book: AssignmentRecord, runs: Runs, hand_in: HandIn, graded: Graded) -> list[StudentGrade]:
    """The folder comes first: cut off in between, a mark on what it shows is reviewed, not misapplied."""
    run = runs.run(hand_in, graded)
    for student in book.teams.team(graded.student):
        if not student.startswith(GROUP) and (graded.notebooks or hand_in.problem):
            views.write_autograded(
                book.course, book.course.autograded(student, book.assignment), runs.master, hand_in, run
            )
    standings = book.add(run)
    folders.refresh_autograded(book, runs.master, [] if graded.notebooks else standings)
    return standings
