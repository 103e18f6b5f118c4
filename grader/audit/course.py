"""The whole audit, assignment by assignment."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.audit.diagnoses import diagnosis_faults
from grader.audit.hygiene import hygiene_faults
from grader.audit.leaks import handed_out, leak_faults
from grader.audit.rehearsal import rehearse
from grader.audit.specimens import Specimen, specimens_for
from grader.checks import catalogue
from grader.course.brief import make_brief
from grader.course.folder import Course
from grader.course.release import Master, is_stale, load_master, solved_notebook
from grader.engine.brief import Brief, Task, points_by_test
from grader.engine.pools import kernels_for
from grader.engine.results import CellResult
from grader.engine.task import perform
from grader.runner import Kernels


@dataclass(frozen=True)
class Findings:
    assignment: str
    examined: str
    faults: Sequence[str]


def audit_course(course: Course, assignments: Sequence[str]) -> Iterator[Findings]:
    masters = {assignment: load_master(course, assignment) for assignment in course.assignments()}
    public = handed_out(list(masters.values()))
    kernels: dict[str | None, Kernels] = {}
    with ExitStack() as stack:
        for master in (masters[assignment] for assignment in assignments):
            brief = make_brief(course, master, (course.root,))
            if brief.kernel_name not in kernels:
                kernels[brief.kernel_name] = stack.enter_context(kernels_for(brief))
            specimens = specimens_for(course.root, master.assignment)
            faults = [
                fault for name, each in master.solutions.items() for fault in hygiene_faults(name, each)
            ]
            if is_stale(course, master.assignment):
                faults.append(f"{course.release(master.assignment)} is stale. Run `grader release`.")
            faults += leak_faults(master, public)
            scoring = list(_scoring_faults(master, brief, kernels[brief.kernel_name]))
            # Specimens say little, and may not even run, while the solution itself fails.
            faults += scoring or _exercise_faults(course, master, brief, specimens)
            wrong = sum(not specimen.right for specimen in specimens)
            examined = (
                f"{len(master.tests)} tests, {wrong} wrong and {len(specimens) - wrong} right specimens"
            )
            yield Findings(master.assignment, examined, faults)


def _scoring_faults(master: Master, brief: Brief, kernels: Kernels) -> Iterator[str]:
    def grade(notebooks: Mapping[str, NotebookNode]) -> Sequence[CellResult]:
        files = {name: json.dumps(notebook).encode() for name, notebook in notebooks.items()}
        return perform(brief, Task("audit", b"audit", files, {}), kernels).cells

    for cell in grade({name: solved_notebook(master, name) for name in master.notebooks}):
        if cell.state != "right":
            yield f"{cell.grade_id}: the solution does not get full marks. {' '.join(cell.message.split())}"
    for cell in grade(master.notebooks):
        if cell.score:
            yield f"{cell.grade_id}: the blank notebook scores {cell.score:g}."


def _exercise_faults(
    course: Course, master: Master, brief: Brief, specimens: Sequence[Specimen]
) -> Iterator[str]:
    folder = course.source(master.assignment)
    used = set(brief.checks.values())
    for exercise in catalogue.exercises_of(master.assignment, folder):
        if exercise.name not in used:
            yield f'{exercise.name}: no test cell consists of check("{exercise.name}").'
    for unknown in sorted({specimen.exercise for specimen in specimens} - used):
        yield f"{unknown}: has specimens, but is not an exercise of this assignment."
    points = points_by_test(master.notebooks)
    for name in dict.fromkeys(notebook for notebook, _ in brief.checks):
        rehearsal = rehearse(folder / f"{name}.ipynb")
        answers = [
            cell for cell in master.notebooks[name].cells if is_solution(cell) and cell.cell_type == "code"
        ]
        blanks = {cell.metadata.nbgrader.grade_id: cell.source for cell in answers}
        blanks = {answer: source for answer, source in blanks.items() if answer in used}
        for test in (test for test in brief.checks if test[0] == name):
            exercise = catalogue.find(brief.checks[test], folder)[1]
            if exercise.points != points[test]:
                yield f"{exercise.name}: {exercise.points:g} points in the check, {points[test]:g} here."
            own = [specimen for specimen in specimens if specimen.exercise == exercise.name]
            yield from diagnosis_faults(rehearsal, exercise, own, blanks)
