"""A course that is served: its class list, a hidden test, and the real `grader serve`."""

import csv
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import nbformat
from nbformat import v4

from grader.course.folder import Course
from grader.jobs.decisions import set_due
from grader.jobs.serving import set_open
from tests.desk.classes import homework, role, tiny_course

GRADER = str(Path(sys.executable).parent / "grader")
HIDDEN = "assert square(-12345) == 152399025, 'a large negative number'"
PEOPLE = [("ada", "Ada Sample", "A"), ("bob", "Bøb Müller-Sample", "A"), ("cy", "Sample, Cy", "B")]
_T = TypeVar("_T")


def run(course: Course, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [GRADER, *map(str, arguments)]
    return subprocess.run(command, cwd=course.root, capture_output=True, encoding="utf-8", timeout=300)


def served_course(root: Path, is_open: bool = True) -> Course:
    """`hw` has 6 public points, 3 for a test with a hidden part, and 4 for a written answer."""
    test = f"assert square(1) == 1\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS"
    hidden = v4.new_code_cell(test, metadata=role("test_signs", grade=True, locked=True, points=3))
    settings = "c.Grader.categories = {'Homework': {'weight': 100, 'assignments': ['hw']}}\n"
    settings += "c.Grader.slip_days = 2\nc.Grader.late_percent_per_day = 10\nc.Grader.cell_seconds = 8\n"
    course = tiny_course(root, [hidden], settings)
    write_class_list(course, PEOPLE)
    set_due(course, "hw", None)
    if is_open:
        set_open(course, "hw", True)
    return course


def write_class_list(course: Course, people: Sequence[tuple[str, str, str]]) -> None:
    with (course.root / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("student", "name", "section"), *people])
    done = run(course, "roster", "class.csv")
    assert done.returncode == 0, done.stderr


def work(course: Course, why: str | None = None, square: str = "x * x") -> bytes:
    return nbformat.writes(homework(course, why, square)).encode()


def links_in(file: Path) -> dict[str, str]:
    return {row["student"]: row["link"] for row in csv.DictReader(file.read_text("utf-8-sig").splitlines())}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name: str) -> str:
    import pytest

    return shutil.which(name) or pytest.skip(f"this test needs {name} on PATH")


def eventually(look: Callable[[], _T], seconds: float = 120) -> _T:
    end = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return found


class Serving:
    """`grader serve` on a port of its own choice. What it says on stderr goes to `log`."""

    def __init__(self, course: Course, *options: str, before: Sequence[str] = ()) -> None:
        self.log = course.root.parent / f"{course.root.name}.log"
        with self.log.open("a") as log:
            command = [*before, GRADER, "serve", "--port", "0", *options]
            self.process = subprocess.Popen(
                command, cwd=course.root, stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert self.process.stdout
        line = self.process.stdout.readline()
        assert line.startswith("Serving at "), self.log.read_text()
        self.address = line.split()[-1]

    def __enter__(self) -> "Serving":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.printed = self.process.communicate()[0] + self.log.read_text()
