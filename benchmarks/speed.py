"""`grader grade` beside stock nbgrader, Otter and the notebooks' own code, all in one run."""

import argparse
import time
from collections.abc import Sequence

import torch
from nbformat import NotebookNode

from benchmarks import otter_baseline
from benchmarks.harness import FIRST, measure, sample_works, scratch_course, submit, without_demos
from grader.audit.rehearsal import rehearse
from grader.course.folder import Course
from grader.gradebook.opening import read_standings

Scores = list[dict[str, float | None]]
TARGET = 15


def ours(assignment: str, works: Sequence[NotebookNode], one_core: bool = False) -> tuple[float, Scores]:
    with scratch_course(assignment) as course:
        for number, work in enumerate(works):
            submit(course, assignment, number, work)
        usage = measure(["grader", "grade", assignment], course.root, one_core)
        if "no sandbox" in usage.output:
            raise SystemExit(f"This benchmark is of the sandboxed path. {usage.output}")
        return usage.seconds / len(works), _scores(course, assignment)


def stock(assignment: str, works: Sequence[NotebookNode], one_core: bool = False) -> tuple[float, Scores]:
    """Its start-up is timed apart and left out: over a whole class it would come to almost nothing."""
    with scratch_course(assignment) as course:
        for number, work in enumerate(works):
            submit(course, assignment, number, work)
        seconds = 0.0
        for step in ("autograde", "generate_feedback"):
            command = ["nbgrader", step, assignment]
            seconds += measure(command, course.root, one_core).seconds
            seconds -= measure(command, course.root, one_core).seconds  # Nothing is left to do.
        return seconds / len(works), _scores(course, assignment)


def floor(assignment: str, works: Sequence[NotebookNode]) -> float:
    """The given cells, the answers and their checks in this warm process, on one core."""
    torch.set_num_threads(1)
    with scratch_course(assignment) as course:
        seconds = []
        for number, work in enumerate(works):
            file = submit(course, assignment, number, without_demos(work))
            start = time.perf_counter()
            rehearsal = rehearse(file)
            for exercise in rehearsal.answers:
                rehearsal.verdict(exercise, number)
            seconds.append(time.perf_counter() - start)
    return sum(seconds[1:]) / len(seconds[1:])


def _scores(course: Course, assignment: str) -> Scores:
    standings = read_standings(course, assignment)
    return [
        {cell: score.points for (_, cell), score in standing.scores.items() if cell.startswith("check_")}
        for standing in standings
    ]


def _row(label: str, theirs: tuple[float, Scores], mine: tuple[float, Scores]) -> float:
    if not theirs[1] or theirs[1] != mine[1][: len(theirs[1])]:
        raise SystemExit(f"{label}: the scores differ.\n{theirs[1]}\n{mine[1][: len(theirs[1])]}")
    print(f"| {label} | {theirs[0]:.2f} | {mine[0]:.3f} | {theirs[0] / mine[0]:.1f} |", flush=True)
    return theirs[0] / mine[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=3, help="how many of them the slow graders are given")
    options = parser.parse_args()
    with scratch_course(FIRST) as course:
        classes = {name: list(sample_works(course, name, options.students)) for name in course.assignments()}
    works = classes.pop(FIRST)
    sample = works[: options.sample]
    print("Seconds a submission, feedback included. The scores of each pair are equal.\n")
    print("| Against | Theirs | Ours | Ratio |\n|---|---|---|---|")
    mine = ours(FIRST, works)
    headline = _row("Stock nbgrader, 01", stock(FIRST, sample), mine)
    _row(
        "Stock nbgrader, 01 with its demonstrations cut out",
        stock(FIRST, list(map(without_demos, sample))),
        mine,
    )
    _row("Stock nbgrader, 01, one core each", stock(FIRST, sample, True), ours(FIRST, works, True))
    if otter_baseline.available():
        _row(
            "Otter, 01 with its demonstrations cut out, no feedback page", otter_baseline.grade(sample), mine
        )
    else:
        print("| Otter is not installed: pip install '.[bench]' | | | |")
    for assignment, others in classes.items():
        _row(
            f"Stock nbgrader, {assignment[:2]}",
            stock(assignment, others[: options.sample]),
            ours(assignment, others),
        )
    print(f"\nThe floor for 01, on one core: {floor(FIRST, works[:31]):.3f} s")
    raise SystemExit(None if headline >= TARGET else f"The target of {TARGET} times is missed.")


if __name__ == "__main__":
    main()
