"""Brings an assignment up to date: runs what is outdated, and records each student as they finish.

No lock is held while a kernel runs, so other commands, another grader and the server go on meanwhile.
"""

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing

from grader.course.spec import solution_task
from grader.engine.batch import score_class
from grader.engine.pools import cores
from grader.engine.results import Graded, not_graded
from grader.engine.spec import Task, points_by_test
from grader.nbgrader_io import labels
from grader.nbgrader_io.export_folders import refresh_autograded, refresh_submitted
from grader.nbgrader_io.import_folders import mend_store
from grader.record import wordings
from grader.record.assignment import AssignmentRecord
from grader.record.facts import GROUP, HandIn
from grader.record.grades import StudentGrade
from grader.record.runs import Runs
from grader.submissions.store import Lost


def outdated(
    record: AssignmentRecord, runs: Runs, grades: Sequence[StudentGrade], again: Collection[str]
) -> list[StudentGrade]:
    """Those to run. The folders of the others are rebuilt from the store, so hold the course's lock."""

    def is_due(grade: StudentGrade) -> bool:
        folder, run = record.course.autograded(grade.student, record.assignment), grade.run
        if run is None or grade.hand_in.problem:
            return run is None
        return (
            grade.student in again
            or run.engine != runs.engine
            or any(cell.score is None for cell in run.cells)
            or (folder.is_dir() and not (folder / labels.RESULT_FILE).exists())
        )

    due = {grade.hand_in.key for grade in grades if is_due(grade)}
    kept = [grade for grade in grades if grade.hand_in.key not in due]
    due |= {grade.hand_in.key for grade in refresh_autograded(record, runs.source, kept)}
    return [grade for grade in grades if grade.hand_in.key in due]


def run_all(
    record: AssignmentRecord,
    runs: Runs,
    due: Sequence[StudentGrade],
    jobs: int | None,
    scheduler: str | None,
    meanwhile: Callable[[], None],
) -> Generator[StudentGrade, None, None]:
    """Each one's new grade. A group's work is run once. `meanwhile` is called once, before any result."""
    hand_ins = dict({grade.hand_in.key: (grade.student, grade.hand_in) for grade in due}.values())
    unrun = [Graded(student, ()) for student, hand_in in hand_ins.items() if hand_in.problem]

    def tasks() -> Iterator[Task]:
        for student, hand_in in hand_ins.items():
            if not hand_in.problem:
                if isinstance(task := task_for(record, runs, student, hand_in), Task):
                    yield task
                else:
                    unrun.append(task)

    if readable := len(hand_ins) - len(unrun):
        solution = solution_task(runs.source, runs.key)
        jobs = min(jobs or cores(), readable + 1)
        with closing(score_class(runs.spec, solution, tasks(), jobs, scheduler, meanwhile)) as work:
            for graded in work:
                yield from record_run(record, runs, hand_ins[graded.student], graded)
    else:
        meanwhile()
    for graded in unrun:
        yield from record_run(record, runs, hand_ins[graded.student], graded)


def task_for(record: AssignmentRecord, runs: Runs, student: str, hand_in: HandIn) -> Task | Graded:
    """Where there is nothing to run, the result."""
    if hand_in.problem:
        return Graded(student, ())
    try:
        try:
            return runs.task(student, hand_in)
        except Lost:
            mend_store(record, student)
            return runs.task(student, hand_in)
    except Lost as lost:
        why, tests = wordings.COPY_LOST(file=str(lost)), points_by_test(runs.source.notebooks)
        return Graded(student, tuple(not_graded(test, most, why) for test, most in tests.items()))


def record_run(record: AssignmentRecord, runs: Runs, hand_in: HandIn, graded: Graded) -> list[StudentGrade]:
    """Returns the grades that it touches. Work that was replaced meanwhile gets its run, but no folder."""
    course = record.course
    with course.lock():
        team = record.teams.team(graded.student)
        counted = {student: record.history(student).counted for student in team}
        if not any(record.facts_of(student) for student in team):  # Erased meanwhile.
            return []
        run = runs.run(hand_in, graded)
        # The folder comes first: cut off in between, a mark on what it shows is reviewed, not misapplied.
        for student, work in counted.items():
            is_shown = work and work.key == hand_in.key and (graded.notebooks or hand_in.problem)
            if work and is_shown and not student.startswith(GROUP):
                labels.write_autograded(
                    course, course.autograded(student, record.assignment), runs.source, work, run
                )
        grades = record.add(run)
        refresh_submitted(record, grades if hand_in.on_server else [])
        refresh_autograded(record, runs.source, [] if graded.notebooks else grades)
    return grades
