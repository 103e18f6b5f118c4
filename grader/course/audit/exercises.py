"""Puts an assignment's checks to work in this process: as the grader has them, and as a class has them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import matplotlib

from grader.checks import catalogue, tutor
from grader.checks.exercise import Chapter, CheckUnavailable, Exercise
from grader.checks.references import SEEDS
from grader.course.audit.diagnoses import diagnosis_faults
from grader.course.audit.giveaways import Candidates, giveaway_faults
from grader.course.audit.rehearsal import Rehearsal, rehearse
from grader.course.folder import Course
from grader.course.recording import graded_names, working_copy
from grader.course.release import AssignmentSource
from grader.course.samples import SampleAnswer, samples_in
from grader.errors import UsageError
from grader.layout import PRIVATE_FOLDER, REFERENCE_FILE, has_checks
from grader.messages import tr
from grader.notebook.cells import checked_name, grading, is_answer, is_test


def asked_exercises(source: AssignmentSource, folder: Path) -> dict[str, tuple[Chapter, Exercise]]:
    """Those that a test cell checks. The notebook rules: any other is no part of the assignment."""
    names = filter(None, map(checked_name, source.tests.values()))
    return {name: catalogue.find(name, folder) for name in names}


def asked_samples(folder: Path, exercises: Mapping[str, Exercise]) -> list[SampleAnswer]:
    samples = samples_in(folder)
    for name in {sample.exercise for sample in samples} - exercises.keys():
        catalogue.lookup(name, catalogue.chapters(folder))  # A deleted exercise is no fault, but a typo is.
    return [sample for sample in samples if sample.exercise in exercises]


def exercise_faults(
    course: Course,
    source: AssignmentSource,
    exercises: Mapping[str, Exercise],
    samples: Sequence[SampleAnswer],
    candidates: Candidates,
) -> list[str]:
    """`candidates` are the functions and values that the course hands out."""
    folder = course.source(source.assignment)
    # Or a figure would open a window and wait. MPLBACKEND would also reach nbval's later kernels.
    matplotlib.use("agg")
    faults = [*_unchecked(source, folder), *_unknown_credit(exercises)]
    for title, notebook in source.notebooks.items():
        checked = [checked_name(cell.source) or "" for cell in notebook.cells if is_test(cell)]
        if not (here := [name for name in checked if name in exercises]):
            continue
        stubs = {grading(cell)["grade_id"]: cell.source for cell in notebook.cells if is_answer(cell)}
        blanks = {name: stubs[name] for name in here if name in stubs and exercises[name].substitute}
        with _inside_a_copy(folder) as copy:
            try:
                rehearsal = rehearse(copy / f"{title}.ipynb")
            except CheckUnavailable as error:
                cure = tr("Give that cell the tag `demo`, or take the tag from a cell that it needs.")
                raise UsageError(f"{error}\n{cure}") from error
            for name in here:
                own = [sample for sample in samples if sample.exercise == name]
                faults += diagnosis_faults(rehearsal, exercises[name], own, blanks)
            faults += giveaway_faults(
                rehearsal, [name for name in graded_names(notebook.cells) if name in here], candidates
            )
            if source.private_files or source.references:
                with _inside_a_copy(folder, PRIVATE_FOLDER, REFERENCE_FILE) as handed_out:
                    faults += _learners_faults(replace(rehearsal, folder=handed_out), here)
    return faults


def _unchecked(source: AssignmentSource, folder: Path) -> Iterator[str]:
    cells = [cell for notebook in source.notebooks.values() for cell in notebook.cells]
    known = catalogue.by_name(catalogue.chapters(folder)[:1]) if has_checks(folder) else {}
    code = "\n".join(cell.source.replace("'", '"') for cell in cells)
    for name in (grading(cell)["grade_id"] for cell in cells if is_answer(cell)):
        if name in known and f'check("{name}")' not in code:
            yield tr(
                '{name}: nothing checks this answer. Add a test cell that consists of check("{name}").',
                name=name,
            )


def _unknown_credit(exercises: Mapping[str, Exercise]) -> Iterator[str]:
    for name, exercise in exercises.items():
        known = [mistake.name for mistake in exercise.mistakes]
        for stray in exercise.credit.keys() - set(known):
            yield tr(
                "{name}: credit names the mistake {stray}, which is not among its mistakes: {known}.",
                name=name,
                stray=stray,
                known=str(known),
            )


def _learners_faults(rehearsal: Rehearsal, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        try:
            verdicts = [rehearsal.verdict(name, seed) for seed in SEEDS]
            failed = [one for one in verdicts if one.state not in ("right", "recorded", "waiting")]
            cause = " ".join(failed[0].lines) if failed else ""
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
        if cause:
            yield tr(
                "{name}: the check fails for a learner, who has neither private/ nor reference.py. {cause}",
                name=name,
                cause=cause,
            )
            return


@contextmanager
def _inside_a_copy(source: Path, *without: str) -> Iterator[Path]:
    with working_copy(source, *without) as copy, chdir(copy), patch.object(tutor, "folder", copy):
        yield copy
