"""`grader export --final` for a class, and for one ten times its size: at most 12 times the time and memory.

python -m benchmarks.final_grades [--students 300] [--assignments 10]

One student of each kind is graded in this process, and their facts are copied for the class.
The copies have nbgrader's rows, but no folders.
"""

import argparse
import csv
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

from grader.course.folder import Course, open_course
from grader.course.people import Person
from grader.files import scratch_folder
from grader.jobs.grade import grade_class
from grader.jobs.intake import Delivery
from grader.jobs.release import release
from grader.nbgrader_io.opening import open_record
from grader.record.assignment import AssignmentRecord
from grader.record.enrolment import import_roster
from grader.record.facts import Due, Fact, HandIn, Run
from grader.record.term import Term
from tests.record.homework import Homework, Work
from tests.record.teacher import score_here

LIMIT = 12
FIRST_DUE = datetime(2026, 1, 9, 17)
# By a student's number: their answer, and the hours after the due date. The last kind hands in nothing.
KINDS = [("right", -1), ("wrong", -1), ("right", 1), None]


def make_term(root: Path, students: int, assignments: int) -> None:
    names = [f"hw{number:02}" for number in range(assignments)]
    settings = {
        "late_percent_per_day": 10,
        "slip_days": 1,
        "categories": {"Homework": {"weight": 100, "assignments": names, "drop_lowest": 1}},
        "letters": {"A": 90, "F": 0},
    }
    config = "".join(f"c.Grader.{name} = {value!r}\n" for name, value in settings.items())
    (root / "nbgrader_config.py").write_text(config, "utf-8")
    course = open_course(root)
    ids = [f"s{number:05}" for number in range(students)]
    with open_record(course) as record:
        people = {line: Person(student, f"Sample {student}") for line, student in enumerate(ids)}
        import_roster(record, people, "class.csv")
    for week, name in enumerate(names):
        _grade_models(course, name, ids, FIRST_DUE + timedelta(weeks=week))
    with open_record(course) as record:
        term = Term(record)
        for week, name in enumerate(names):
            term.of(name).add(Due(time=FIRST_DUE + timedelta(weeks=week)), *_copies(term.of(name), ids))


def _grade_models(course: Course, name: str, ids: list[str], due: datetime) -> None:
    course.source(name).mkdir(parents=True)
    (course.source(name) / "hw.ipynb").write_text(Homework(why_points=0).notebook(), "utf-8")
    release(course, name)
    for student, kind in zip(ids, KINDS, strict=False):
        if kind:
            (folder := course.submitted(student, name)).mkdir(parents=True)
            (folder / "hw.ipynb").write_text(Work(kind[0]).file(), "utf-8")
            (folder / "timestamp.txt").write_text(f"{due + timedelta(hours=kind[1])} UTC", "utf-8")
    with mock.patch("grader.jobs.batch.score_class", score_here):
        grade_class(course, name, Delivery(), jobs=1)


def _copies(record: AssignmentRecord, ids: list[str]) -> Iterator[Fact]:
    models = [
        [fact for fact in record.facts_of(model) if isinstance(fact, HandIn | Run)]
        for model in ids[: len(KINDS)]
    ]
    for number, student in list(enumerate(ids))[len(KINDS) :]:
        for fact in models[number % len(KINDS)]:
            own = replace(fact, key=f"{record.assignment}-{student}") if isinstance(fact, HandIn) else fact
            yield replace(own, student=student)


def export(root: Path) -> tuple[float, float]:
    """The command's processor seconds and its peak memory in MB."""
    process = subprocess.Popen(["grader", "export", "--final"], cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The export failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def check(root: Path, students: int, assignments: int) -> None:
    # Of those who are always late, one day is a slip day, and one 90 is dropped.
    late = (100 + 90 * (assignments - 2)) / (assignments - 1)
    wanted = [(100, 40, round(late, 2), 0)[number % len(KINDS)] for number in range(students)]
    with (root / "grades-final.csv").open(encoding="utf-8-sig", newline="") as file:
        if [float(row["percent"] or "nan") for row in csv.DictReader(file)] != wanted:
            sys.exit("The final grades are not those worked by hand.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300, help="In the smaller class.")
    parser.add_argument("--assignments", type=int, default=10)
    options, measured = parser.parse_args(), []
    for students in (options.students, 10 * options.students):
        with scratch_folder() as root:
            make_term(root, students, options.assignments)
            measured.append(export(root))
            check(root, students, options.assignments)
        print(f"{students:,} students: {measured[-1][0]:.1f} s, {measured[-1][1]:.0f} MB", flush=True)
    time, memory = (large / small for small, large in zip(*measured, strict=True))
    print(f"Ten times the class: {time:.1f} times the time, {memory:.1f} times the memory (limit {LIMIT})")
    if max(time, memory) > LIMIT:
        sys.exit(1)


if __name__ == "__main__":
    main()
