"""The table of docs/benchmarks.md: `grader` beside stock nbgrader and the floor, all in one run."""

import argparse
import compileall
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from statistics import median
from unittest import mock

import nbformat
import torch
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from benchmarks import otter_baseline
from benchmarks.harness import (
    FIRST,
    executed,
    measure,
    sample_works,
    scratch_course,
    source_of,
    submit,
    without_demos,
)
from grader.course.audit.rehearsal import rehearse
from grader.course.folder import Course
from grader.notebook.cells import checked_name, is_test
from grader.runner.sandbox.view import PACKAGE

Scores = list[dict[str, float | None]]
Timed = tuple[float, Scores]  # Seconds a submission.
GRADE = ["grader", "grade", FIRST]


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    against: str = ""
    result: str = ""
    target: str = ""
    met: bool = True


@cache
def works_of(assignment: str, count: int, wrong: int) -> list[NotebookNode]:
    with scratch_course(assignment) as course:
        return list(sample_works(course, assignment, count, wrong))


def ours(assignment: str, works: Sequence[NotebookNode], like_for_like: bool = False) -> Timed:
    with scratch_course(assignment, demos=not like_for_like) as course:
        _submit_all(course, assignment, works)
        usage = measure(["grader", "grade", assignment, "--json", "out.json"], course.root, like_for_like)
        if "no sandbox" in usage.output:
            raise SystemExit(f"This benchmark is of the sandboxed path. {usage.output}")
        results = json.loads((course.root / "out.json").read_bytes())["submissions"]
        results.sort(key=lambda result: result["student"])
        scores = [{name: cell["score"] for name, cell in result["cells"].items()} for result in results]
        return usage.seconds / len(works), scores


def stock(assignment: str, works: Sequence[NotebookNode], like_for_like: bool = False) -> Timed:
    """Its start-up is timed apart and left out: over a whole class it would come to almost nothing."""
    with scratch_course(assignment, demos=not like_for_like) as course:
        _submit_all(course, assignment, works)
        seconds = 0.0
        for step in ("autograde", "generate_feedback"):
            command = ["nbgrader", step, assignment]
            seconds += measure(command, course.root, like_for_like).seconds
            seconds -= measure(command, course.root, like_for_like).seconds  # Nothing is left to do.
        tests = {cell.metadata.nbgrader.grade_id for cell in works[0].cells if is_test(cell)}
        with Gradebook(course.layout.db_url, course.layout.course_id) as gradebook:
            found = sorted(gradebook.assignment_submissions(assignment), key=lambda work: work.student_id)
            grades = [work.notebooks[0].grades for work in found]
            scores = [
                {grade.name: grade.auto_score for grade in row if grade.name in tests} for row in grades
            ]
        return seconds / len(works), scores


def floor(works: Sequence[NotebookNode]) -> float:
    """The given cells, the answers and their checks in this warm process, on one core."""
    torch.set_num_threads(1)
    with scratch_course(FIRST, demos=False) as course:
        seconds = []
        # Twice, since an answer may be the first to import a part of torch or SymPy.
        for number, work in enumerate([*works, *works]):
            file = submit(course, FIRST, number, work)
            exercises = [checked_name(cell.source) for cell in work.cells if is_test(cell)]
            start = time.process_time()
            rehearsal = rehearse(file)
            for exercise in filter(None, exercises):
                rehearsal.verdict(exercise, number, read_code=False)
            seconds.append(time.process_time() - start)
    return sum(seconds[len(works) :]) / len(works)


def like_for_like(options: argparse.Namespace) -> Iterator[Row]:
    works = list(map(without_demos, works_of(FIRST, options.students, options.wrong)))
    theirs, mine = stock(FIRST, works[: options.sample], True), ours(FIRST, works, True)
    yield _faster(
        f"Like for like: one core each, {options.wrong} wrong answers in each", theirs, mine, target=20
    )
    least = floor(works[:30])
    yield Row(
        "The floor: the students' code and the checks, warm",
        f"{least:.3f} s",
        "",
        f"{least / mine[0]:.0%} of ours",
    )


def sandboxes(options: argparse.Namespace) -> Iterator[Row]:
    works = works_of(FIRST, options.students, options.wrong)
    timed: dict[str, list[Timed]] = {"namespaces": [], "landlock": [], "landlock-4": []}
    for _, backend in product(range(options.repeats), timed):
        with mock.patch.dict(os.environ, GRADER_SANDBOX=backend):
            timed[backend].append(ours(FIRST, works))
    if any(scores != timed["namespaces"][0][1] for runs in timed.values() for _, scores in runs):
        raise SystemExit("The scores differ between the sandboxes.")
    seconds = {backend: median(taken for taken, _ in runs) for backend, runs in timed.items()}
    against = seconds.pop("namespaces")
    for backend, taken in seconds.items():
        yield _slower(f"Grading under {backend}, against namespaces", taken, against, target=1.2)


def as_used(options: argparse.Namespace, assignment: str = FIRST) -> Iterator[Row]:
    works = works_of(assignment, options.students, options.wrong)
    theirs = stock(assignment, works[: options.sample])
    yield _faster(f"As a teacher runs both, chapter {assignment[:2]}", theirs, ours(assignment, works))


def chapters(options: argparse.Namespace) -> Iterator[Row]:
    with scratch_course(FIRST) as course:
        others = course.assignments()[1:]
    for assignment in others:
        yield from as_used(options, assignment)


def otter(options: argparse.Namespace) -> Iterator[Row]:
    if not otter_baseline.available():
        raise SystemExit("Otter is not installed: pip install '.[bench]'")
    works = list(map(without_demos, works_of(FIRST, options.students, options.wrong)))
    theirs = otter_baseline.grade(works[: options.sample])
    yield _faster("Otter, no demonstrations and no feedback page", theirs, ours(FIRST, works))


def learner(options: argparse.Namespace) -> Iterator[Row]:
    commands = {
        "import": [sys.executable, "-c", "import torch"],
        "validate": ["grader", "validate", "01"],
        "submit": ["grader", "submit", "01"],
    }
    with scratch_course(FIRST) as course:
        folder = shutil.copytree(course.release(FIRST), course.root / "my-work" / FIRST)
        nbformat.write(executed(course, FIRST), folder / f"{FIRST}.ipynb")
        rounds = [
            {name: measure(command, course.root) for name, command in commands.items()}
            for _ in range(options.repeats)
        ]
    if "(100%)" not in rounds[0]["validate"].output or "once more" in rounds[0]["submit"].output:
        raise SystemExit(
            f"The notebook should be solved, and its figures current.\n{rounds[0]['submit'].output}"
        )
    seconds = {name: median(usages[name].seconds for usages in rounds) for name in commands}
    yield _slower("`validate`, against `import torch`", seconds["validate"], seconds["import"], target=2)
    yield _slower(
        "`submit` with current figures, against `validate`", seconds["submit"], seconds["validate"], 1.5
    )


def one_more(options: argparse.Namespace) -> Iterator[Row]:
    size = options.term
    works = works_of(FIRST, size + options.repeats, options.wrong)
    among, alone = [], []
    with scratch_course(FIRST) as course:
        _submit_all(course, FIRST, works[:size])
        measure(GRADE, course.root)
        for number, work in enumerate(works[size:], size):
            submit(course, FIRST, number, work)
            among.append(measure(GRADE, course.root).seconds)
            with scratch_course(FIRST) as empty:
                submit(empty, FIRST, number, work)
                alone.append(measure(GRADE, empty.root).seconds)
    yield _slower(
        f"One new submission among {size}, against that one alone", median(among), median(alone), 1.2
    )


def regrading(options: argparse.Namespace) -> Iterator[Row]:
    with scratch_course(FIRST) as course:
        _submit_all(course, FIRST, works_of(FIRST, options.term, options.wrong))
        first = measure(GRADE, course.root).seconds
        source = nbformat.read(source_of(course, FIRST), 4)
        test = next(cell for cell in source.cells if checked_name(cell.source) == "sgd")
        test.metadata.nbgrader.points += 1
        nbformat.write(source, source_of(course, FIRST))
        again = measure(GRADE, course.root).seconds
    yield _slower(f"Regrading {options.term} after one corrected test, against the first run", again, first)


def memory(options: argparse.Namespace) -> Iterator[Row]:
    with scratch_course(FIRST) as course:
        for number, work in enumerate(sample_works(course, FIRST, options.crowd, options.wrong)):
            submit(course, FIRST, number, work)
        usage = measure(GRADE, course.root, memory=True)
    pace, peak = f"{usage.seconds / options.crowd:.3f} s each", usage.pss_mb / 1000
    yield Row(
        f"Peak memory at {options.crowd:,} submissions (PSS)",
        pace,
        "",
        f"{peak:.2f} GB",
        "1.6 GB",
        peak <= 1.6,
    )


def _submit_all(course: Course, assignment: str, works: Sequence[NotebookNode]) -> None:
    for number, work in enumerate(works):
        submit(course, assignment, number, work)


def _faster(what: str, theirs: Timed, mine: Timed, target: float = 0) -> Row:
    if not theirs[1] or theirs[1] != mine[1][: len(theirs[1])]:
        raise SystemExit(f"{what}: the scores differ.\n{theirs[1]}\n{mine[1][: len(theirs[1])]}")
    ratio = theirs[0] / mine[0]
    figures = f"{mine[0]:.3f} s", f"{theirs[0]:.2f} s", f"{ratio:.1f} times as fast"
    return Row(what, *figures, f"{target:g}" if target else "", ratio >= target)


def _slower(what: str, seconds: float, against: float, target: float = 0) -> Row:
    ratio = seconds / against
    figures = f"{seconds:.2f} s", f"{against:.2f} s", f"{ratio:.2f} times as long"
    return Row(what, *figures, f"{target:g}" if target else "", not target or ratio <= target)


ROWS: dict[str, Callable[[argparse.Namespace], Iterator[Row]]] = {
    "like": like_for_like,
    "sandboxes": sandboxes,
    "used": as_used,
    "learner": learner,
    "one": one_more,
    "regrade": regrading,
    "memory": memory,
    "chapters": chapters,
    "otter": otter,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS)[:7], help="what to measure")
    parser.add_argument("--students", type=int, default=300, help="the class that is timed against others")
    parser.add_argument("--sample", type=int, default=5, help="how many of them the slow graders are given")
    parser.add_argument("--term", type=int, default=300, help="the class that is regraded, or gains one")
    parser.add_argument("--crowd", type=int, default=1000, help="the class whose memory is measured")
    parser.add_argument("--repeats", type=int, default=3, help="of a command; the median counts")
    parser.add_argument("--wrong", type=int, default=2, help="wrong answers in each submission")
    options = parser.parse_args()
    # As pip does when it installs. A sandboxed kernel cannot write bytecode, and would compile at each start.
    compileall.compile_dir(PACKAGE, quiet=1)
    print("| Measured | Ours | Against | Result | Target |\n|---|---|---|---|---|")
    missed = []
    for row in (row for name in options.rows for row in ROWS[name](options)):
        target = row.target if row.met else f"{row.target}, missed"
        print(f"| {row.what} | {row.ours} | {row.against} | {row.result} | {target} |", flush=True)
        if not row.met:
            missed.append(row.what)
    raise SystemExit("; ".join(f"Missed: {what}" for what in missed) or None)


if __name__ == "__main__":
    main()
