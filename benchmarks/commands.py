"""The processor time of a term's commands and pages, on a small and a large course of plain assignments."""

import argparse
import io
import json
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import measure
from grader.course.folder import open_course
from grader.course.links import Holder
from grader.course.release import load_source
from grader.desk.app import create_app
from grader.desk.state import Desk
from grader.files import scratch_folder
from grader.jobs.release import release
from grader.nbgrader_io.opening import open_record
from tests.engine.courses import answer, asserts, notebook, work_on

ASSIGNMENTS, QUESTIONS = ("hw1", "hw2", "hw3"), 10
DUE = "2020-01-01 12:00 UTC"  # No work has a time, so all of it waits for `settle`.
SETTINGS = f"""
c.Grader.late_percent_per_day = 10
c.Grader.slip_days = 2
c.Grader.categories = {{
    "Work": {{"weight": 60, "assignments": {list(ASSIGNMENTS)}, "drop_lowest": 1}},
    "Exam": {{"weight": 40, "assignments": ["exam"]}},
}}
c.Grader.letters = {{"A": 90, "B": 80, "F": 0}}
"""
COMMANDS = (
    "--version",
    "doctor",
    "grade hw1",
    "show hw1 s0001",
    "scores exam exam.csv --max 50",
    "extend hw1 --from days.csv",
    "excuse hw1 s0001",
    "undo",
    "accommodate s0002 --days 2",
    "settle hw1 untimed",
    "release hw2 --open",
    "invite --url https://course.example.org --to links.csv",
    "feedback hw1 --publish",
    "export --final --to final.csv",
    "audit hw1",
    "copy ../next-year",
    "erase s0003 --yes",
)
TEACHERS_PAGES = ("/", "/a/hw1/", "/a/hw1/review", "/term", "/term/final.csv", "/people/s0001", "/links")
STUDENTS_PAGES = ("/me", "/me/hw2/download", "/me/hw1/feedback/hw1")


def graded_course(root: Path, students: int) -> None:
    ids = [f"s{number:04}" for number in range(students)]
    root.mkdir()
    for file, text in {
        "nbgrader_config.py": f"c = get_config(){SETTINGS}",
        "class.csv": "id,name\n" + "".join(f"{student},Sample {student}\n" for student in ids),
        "exam.csv": "student,score\n" + "".join(f"{student},40\n" for student in ids),
        "days.csv": "student,days\n" + "".join(f"{student},1\n" for student in ids[::10]),
    }.items():
        (root / file).write_text(text, "utf-8")
    for name in ASSIGNMENTS:
        _hand_in(root, name, ids)
    measure(["grader", "roster", "class.csv"], root)
    for name in ASSIGNMENTS:
        measure(["grader", "due", name, DUE], root)
        measure(["grader", "grade", name], root)
    for name in ASSIGNMENTS[1:]:
        measure(["grader", "settle", name, "untimed"], root)


def _hand_in(root: Path, name: str, ids: list[str]) -> None:
    cells = []
    for number in range(QUESTIONS):
        question = f"{name}_{number}"
        cells += [
            answer(question, f"{question} = {number}"),
            asserts(f"test_{question}", f"assert {question} == {number}"),
        ]
    (root / "source" / name).mkdir(parents=True)
    (root / "source" / name / f"{name}.ipynb").write_text(json.dumps(notebook(*cells)), "utf-8")
    release(course := open_course(root), name)
    source = load_source(course, name)
    for number, student in enumerate(ids):
        wrong = f"{name}_{number % QUESTIONS}"
        (folder := course.submitted(student, name)).mkdir(parents=True)
        work = work_on(source, name, **{wrong: f"{wrong} = -{number + 1}"})
        (folder / f"{name}.ipynb").write_text(json.dumps(work), "utf-8")


def timed_commands(root: Path) -> Iterator[tuple[str, float]]:
    for command in COMMANDS:
        yield command, measure(["grader", *command.split()], root).processor_seconds


def timed_pages(root: Path) -> Iterator[tuple[str, float]]:
    """Each page is loaded twice. The first time also compiles its template, and may read the class."""
    with open_record(open_course(root)) as record:
        desk = Desk(record)
        desk.takes_hand_ins = True
        app = create_app(desk)
        keys = desk.links.issue([desk.links.teacher, Holder("s0001", "student")])
        for key, pages in zip(keys, (TEACHERS_PAGES, STUDENTS_PAGES), strict=True):
            client = app.test_client()
            client.get(f"/?key={key}")
            for page in pages:
                for title in (f"{page}, first", page):
                    start = time.process_time()
                    assert client.get(page).status_code == 200, page
                    yield title, time.process_time() - start
        work = (root / "submitted/s0004/hw2/hw2.ipynb").read_bytes()
        start = time.process_time()
        reply = app.test_client().post(
            "/api/hand-ins",
            data={"work": (io.BytesIO(work), "hw2.ipynb")},
            headers={"Authorization": f"Bearer {keys[1]}"},
        )
        assert reply.status_code == 200, reply.text
        yield "/api/hand-ins", time.process_time() - start
        desk.close()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--small", type=int, default=30, help="students")
    parser.add_argument("--large", type=int, default=600, help="students")
    options = parser.parse_args()
    seconds = []
    for students in (options.small, options.large):
        with scratch_folder() as folder:
            graded_course(root := folder / "course", students)
            seconds.append(dict([*timed_commands(root), *timed_pages(root)]))
    print(f"| | {options.small} students | {options.large} | Each further student |\n|---|---|---|---|")
    for title, small in seconds[0].items():
        large = seconds[1][title]
        further = 1000 * (large - small) / (options.large - options.small)
        print(f"| `{title}` | {small:.2f} s | {large:.2f} s | {further:.1f} ms |")


if __name__ == "__main__":
    main()
