"""Scores a notebook as the teacher will, in a clean kernel and without changing its file."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grader.checks import catalogue
from grader.errors import UsageError
from grader.notebook.cells import is_stub, is_unwritten
from grader.student import plan
from grader.student.files import course_around, read_notebook, released_in
from grader.student.kernel import Outcome, Step, run_steps
from grader.student.plan import Cells, Code, Test
from grader.student.scorecard import Mark, Scorecard

_CHECKS_MODULE = "grader.checks.tutor"
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def score_notebook(file: Path, cell_seconds: float) -> Scorecard:
    """The card has no marks if the notebook has nothing to check."""
    cells = read_notebook(file).cells
    release = plan.likeliest_release(cells, list(_releases(file)))
    tests = plan.tests_of(release) or plan.tests_of(
        cells, plan.likeliest_exercises(cells, _assignments(file))
    )
    if not tests:
        return Scorecard(file)
    arranged = plan.arrange(cells, release, tests)
    demos = [each for each in arranged if isinstance(each, Code) and each.demo]
    done = _run([each for each in arranged if each not in demos], file.parent, cell_seconds)
    # As for the teacher, demonstrations run only if the learner's code turns out to need one.
    missing = {name for outcome in done.values() for name in _UNDEFINED.findall(outcome.error)}
    missing -= {test.name for test in tests}
    if any(missing.intersection(re.findall(r"\w+", demo.source)) for demo in demos):
        done = _run(arranged, file.parent, cell_seconds)
    marks = tuple(_mark(test, done[test]) for test in tests)
    code = {each: outcome for each, outcome in done.items() if isinstance(each, Code) and not each.demo}
    return Scorecard(file, marks, tuple(_warnings(cells, tests, marks, code)))


def _run(arranged: Sequence[Code | Test], folder: Path, cell_seconds: float) -> dict[Code | Test, Outcome]:
    preload = _CHECKS_MODULE if any(each.source is None for each in arranged) else ""
    outcomes = run_steps([_step(each) for each in arranged], folder, cell_seconds, preload)
    return dict(zip(arranged, outcomes, strict=True))


def _releases(file: Path) -> Iterator[Cells]:
    course = course_around(file.parent) or course_around(Path.cwd())
    for released in released_in(course) if course else ():
        # Someone who works in the released file has changed it, and may have broken another.
        if not released.samefile(file):
            with suppress(UsageError):
                yield read_notebook(released).cells


def _assignments(file: Path) -> list[list[catalogue.Exercise]]:
    catalogue.built_in()  # First, so that a fault of ours is not put down to the teacher's file.
    try:
        names = dict.fromkeys(chapter.assignment for chapter in catalogue.chapters(file.parent))
    except Exception as error:
        checks = file.parent / catalogue.TEACHERS_FILE
        raise UsageError(f"{checks} cannot be loaded ({error!r}). Copy it again from the release.") from error
    return [catalogue.exercises_of(name, file.parent) for name in names]


def _step(each: Code | Test) -> Step:
    if each.source is not None:
        return Step(each.source)
    assert isinstance(each, Test)
    # Not by its name in the notebook, which the learner's code may have taken for something else.
    return Step(f"__import__('sys').modules[{_CHECKS_MODULE!r}].check({each.name!r})", replay=False)


def _mark(test: Test, outcome: Outcome) -> Mark:
    if outcome.stopped:
        return Mark(test.name, "wrong", 0, test.points, outcome.stopped, stopped=True)
    error = outcome.error
    if test.source is not None:
        if error.startswith("NotImplementedError"):
            return Mark(test.name, "not attempted", 0, test.points)
        score = _credit(outcome, test.points) if outcome.ok and not error else 0
        passed = outcome.ok and not error and score == test.points
        return Mark(test.name, "right" if passed else "wrong", score, test.points, error)
    printed = "".join(output.text for output in outcome.outputs if output.get("name") == "stdout")
    if outcome.ok and not error and f"✓ {test.name} " in printed:
        return Mark(test.name, "right", test.points, test.points)
    if error.startswith("CheckFailed: ○"):
        return Mark(test.name, "not attempted", 0, test.points)
    diagnosis = textwrap.dedent(error.partition("\n")[2]) if error.startswith("CheckFailed") else error
    return Mark(test.name, "wrong", 0, test.points, diagnosis or "The check gave no verdict.")


def _credit(outcome: Outcome, points: float) -> float:
    """nbgrader's partial credit: a test cell may end in the number of points that it gives."""
    for output in outcome.outputs:
        if output.output_type == "execute_result":
            with suppress(ValueError):
                value = float(output.data.get("text/plain", ""))
                return value if 0 <= value <= points else points
    return points


def _warnings(
    cells: Cells, tests: Sequence[Test], marks: Sequence[Mark], code: dict[Code, Outcome]
) -> Iterator[str]:
    if any(not each.number for each in code):
        yield "A given cell is missing or changed. It was run as released, as it will be for the teacher."
    for each, outcome in code.items():
        trouble = outcome.stopped or textwrap.shorten(outcome.error, 200)
        expected = trouble.startswith("CheckFailed") or (each.number and is_stub(cells[each.number - 1]))
        if trouble and not expected:
            first_line = each.source.strip().splitlines()[0][:60]
            yield f"The cell that begins `{first_line}` failed. {trouble}"
    if untouched := [mark.name for mark in marks if mark.state == "not attempted"]:
        yield f"Not attempted: {', '.join(untouched)}."
    if count := sum(map(is_unwritten, cells)):
        yield f"Written answers that are still empty: {count}. A person marks those."
    if any(test.source is not None for test in tests):
        yield "The teacher's copy of a plain test cell may hold hidden tests, which cannot be run here."
