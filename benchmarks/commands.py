"""The processor time of a term's commands, on a small and a large course of plain nbgrader assignments."""

import argparse
import json
from pathlib import Path

from benchmarks.harness import measure
from grader.course.release import load_source
from grader.files import scratch_folder
from tests.engine.courses import answer, asserts, new_assignment, notebook, work_on

SETTINGS = """
c.Grader.late_percent_per_day = 10
c.Grader.slip_days = 2
c.Grader.categories = {
    "Work": {"weight": 60, "assignments": ["hw"]},
    "Exam": {"weight": 40, "assignments": ["exam"]},
}
c.Grader.letters = {"A": 90, "B": 80, "F": 0}
"""
COMMANDS = (
    "--version",
    "grade hw",
    "show hw s0001",
    "scores exam exam.csv --max 50",
    "excuse hw s0001",
    "undo",
    "accommodate s0002 --days 2",
    "release hw --open",
    "invite --url https://course.example.org --to links.csv",
    "feedback hw --publish",
    "export --final --to final.csv",
    "erase s0003 --yes",
)
QUESTIONS = 10


def graded_course(root: Path, students: int) -> None:
    cells = []
    for number in range(QUESTIONS):
        cells += [
            answer(f"q{number}", f"q{number} = {number}"),
            asserts(f"t{number}", f"assert q{number} == {number}"),
        ]
    course = new_assignment(root, {"hw.ipynb": notebook(*cells)}, SETTINGS)
    source, ids = load_source(course, "hw"), [f"s{number:04}" for number in range(students)]
    for number, student in enumerate(ids):
        wrong = f"q{number % QUESTIONS}"
        (folder := course.submitted(student, "hw")).mkdir(parents=True)
        work = work_on(source, "hw", **{wrong: f"{wrong} = -{number + 1}"})
        (folder / "hw.ipynb").write_text(json.dumps(work), "utf-8")
    (root / "class.csv").write_text("id,name\n" + "".join(f"{id},Sample {id}\n" for id in ids), "utf-8")
    (root / "exam.csv").write_text("student,score\n" + "".join(f"{id},40\n" for id in ids), "utf-8")
    for command in ("roster class.csv", "grade hw"):
        measure(["grader", *command.split()], root)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--small", type=int, default=30, help="students")
    parser.add_argument("--large", type=int, default=1000, help="students")
    options = parser.parse_args()
    seconds = []
    for students in (options.small, options.large):
        with scratch_folder() as root:
            graded_course(root, students)
            seconds.append(
                [measure(["grader", *command.split()], root).processor_seconds for command in COMMANDS]
            )
    print(
        f"| Command | {options.small} students | {options.large} | Each further student |\n|---|---|---|---|"
    )
    for command, small, large in zip(COMMANDS, *seconds, strict=True):
        further = 1000 * (large - small) / (options.large - options.small)
        print(f"| `{command}` | {small:.2f} s | {large:.2f} s | {further:.1f} ms |")


if __name__ == "__main__":
    main()
