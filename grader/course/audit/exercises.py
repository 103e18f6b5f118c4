"""Puts an assignment's checks to work in this process: as the grader has them, and as a learner has them."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.checks import catalogue, tutor
from grader.checks.exercise import Chapter, Exercise, the_solution
from grader.course.audit.diagnoses import diagnosis_faults
from grader.course.audit.rehearsal import Rehearsal, rehearse
from grader.course.folder import Course
from grader.course.release import AssignmentSource
from grader.course.samples import SampleAnswer, samples_in
from grader.errors import UsageError
from grader.layout import CHECKS_FILE, PRIVATE_FOLDER, REFERENCE_FILE
from grader.notebook.cells import checked_name, grading, is_test


def asked_exercises(master: AssignmentSource, source: Path) -> dict[str, tuple[Chapter, Exercise]]:
    """Those that a test cell checks. The notebook rules: any other is no part of the assignment."""
    names = filter(None, map(checked_name, master.tests.values()))
    return {name: catalogue.find(name, source) for name in names}


def asked_samples(source: Path, exercises: Mapping[str, Exercise]) -> list[SampleAnswer]:
    samples = samples_in(source)
    for name in {sample.exercise for sample in samples} - exercises.keys():
        catalogue.lookup(name, catalogue.chapters(source))  # A deleted exercise is no fault, but a typo is.
    return [sample for sample in samples if sample.exercise in exercises]


def exercise_faults(
    course: Course,
    master: AssignmentSource,
    exercises: Mapping[str, Exercise],
    specimens: Sequence[SampleAnswer],
) -> list[str]:
    source = course.source(master.assignment)
    faults = [*_unchecked(master, source), *_unknown_credit(exercises)]
    for name, notebook in master.notebooks.items():
        checked = [checked_name(cell.source) or "" for cell in notebook.cells if is_test(cell)]
        here = [each for each in checked if each in exercises]
        if not here:
            continue
        answers = {
            grading(cell)["grade_id"]: cell.source for cell in notebook.cells if grading(cell).get("solution")
        }
        # Only a function with a reference of its own can stand in for a blank.
        blanks = {each: answers[each] for each in here if each in answers and _has_reference(exercises[each])}
        with _inside_a_copy(source) as folder:
            rehearsal = _rehearsal(folder / f"{name}.ipynb")
            for each in here:
                own = [specimen for specimen in specimens if specimen.exercise == each]
                faults += diagnosis_faults(rehearsal, exercises[each], own, blanks)
            if master.private_files:
                with _inside_a_copy(source, PRIVATE_FOLDER, REFERENCE_FILE) as learners:
                    faults += _learners_faults(replace(rehearsal, folder=learners), here)
    return faults


def _has_reference(exercise: Exercise) -> bool:
    return (
        exercise.kind == "function" and exercise.access == "public" and exercise.reference is not the_solution
    )


def _unchecked(master: AssignmentSource, source: Path) -> Iterator[str]:
    cells = [cell for notebook in master.notebooks.values() for cell in notebook.cells]
    if not (source / CHECKS_FILE).is_file() and not master.private_files:
        return
    known = [exercise.name for exercise in catalogue.chapters(source)[0].exercises]
    code = "\n".join(cell.source.replace("'", '"') for cell in cells)
    for name in (grading(cell)["grade_id"] for cell in cells if grading(cell).get("solution")):
        if name in known and f'check("{name}")' not in code:
            yield f'{name}: nothing checks this answer. Add a test cell that consists of check("{name}").'


def _unknown_credit(exercises: Mapping[str, Exercise]) -> Iterator[str]:
    for name, exercise in exercises.items():
        known = [mistake.name for mistake in exercise.mistakes]
        for stray in exercise.credit.keys() - set(known):
            yield f"{name}: credit names the mistake {stray}, but it has only: {', '.join(known) or 'none'}."


def _learners_faults(rehearsal: Rehearsal, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        try:
            verdict = rehearsal.verdict(name, 0)
            cause = "" if verdict.state in ("right", "recorded") else " ".join(verdict.lines)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
        if cause:
            yield f"{name}: the check fails for a learner, who has no {PRIVATE_FOLDER}/. {cause}"
            return


def _rehearsal(notebook: Path) -> Rehearsal:
    os.environ["MPLBACKEND"] = "Agg"  # Or a figure would open a window, and wait.
    try:
        return rehearse(notebook)
    except Exception as error:
        raise UsageError(
            f"{notebook.name} stops at {type(error).__name__}: {error}, when run without its magics and its "
            "cells tagged demo. Give that tag to the cell that fails, or take it from one that it needs."
        ) from error


@contextmanager
def _inside_a_copy(source: Path, *without: str) -> Iterator[Path]:
    """A solution may write files. The copy lies beside the source, so that its relative paths hold."""
    before = tutor.folder
    with TemporaryDirectory(dir=source.parent, prefix=".audit-") as scratch, chdir(scratch):
        shutil.copytree(source, scratch, ignore=shutil.ignore_patterns(*without), dirs_exist_ok=True)
        tutor.folder = Path(scratch)
        try:
            yield tutor.folder
        finally:
            tutor.folder = before
