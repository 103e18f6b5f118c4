"""The processor time of a term's commands and pages, on a small and a large course of plain assignments."""

import argparse
import json
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path

import psutil
import requests
from nbformat.v4 import new_markdown_cell

from benchmarks.harness import FIRST, measure
from grader.course.folder import open_course
from grader.course.links import Holder, Links
from grader.course.release import load_source
from grader.course.template import BASE_FILE, installed_chapters
from grader.desk.app import create_app
from grader.desk.state import LOOK_SECONDS, Desk
from grader.files import scratch_folder, write_whole, write_zip
from grader.jobs.release import release
from grader.nbgrader_io.opening import open_record
from grader.record.facts import Stray
from tests.desk.browsing import Browser
from tests.desk.serving import Serving
from tests.engine.courses import answer, asserts, given, notebook, work_on, written

Timing = tuple[str, float]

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
    "seeds hw1",
    "copy ../next-year",
    "erase s0003 --yes",
)
TEACHERS_PAGES = (
    *("/", "/a/hw1/", "/a/hw1/review", "/a/hw1/people/s0001", "/links"),
    *("/term", "/term/totals.csv", "/term/final.csv", "/people/s0001"),
)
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
    with served(root) as (_, teacher, _):
        teacher.get("/a/hw3/questions/hw3/why/next").submit("Save", points="1")  # And all the equal answers.


def _hand_in(root: Path, name: str, ids: list[str]) -> None:
    cells = []
    for number in range(QUESTIONS):
        question = f"{name}_{number}"
        cells += [
            answer(question, f"{question} = {number}"),
            asserts(f"test_{question}", f"assert {question} == {number}"),
        ]
    cells.append(given("import random\nrandom.seed(0)\nassert random.random() < 2", "threshold"))
    if name == "hw3":
        cells += [new_markdown_cell("Why?"), written("why")]
    (root / "source" / name).mkdir(parents=True)
    (root / "source" / name / f"{name}.ipynb").write_text(json.dumps(notebook(*cells)), "utf-8")
    release(course := open_course(root), name)
    source = load_source(course, name)
    for number, student in enumerate(ids):
        wrong = f"{name}_{number % QUESTIONS}"
        (folder := course.submitted(student, name)).mkdir(parents=True)
        work = work_on(source, name, **{wrong: f"{wrong} = -{number + 1}"})
        (folder / f"{name}.ipynb").write_text(json.dumps(work), "utf-8")


@contextmanager
def served(root: Path) -> Iterator[tuple[Desk, Browser, Browser]]:
    """The desk in this process, with the teacher's browser and a student's."""
    with open_record(open_course(root)) as record, closing(Desk(record)) as desk:
        desk.takes_hand_ins = True
        app = create_app(desk)
        yield desk, Browser(app, desk, desk.links.teacher), Browser(app, desk, Holder("s0001", "student"))


def timed(root: Path, command: str) -> Timing:
    return command, measure(["grader", *command.split()], root).processor_seconds


def timed_pages(root: Path) -> Iterator[Timing]:
    """Each page is loaded twice. The first time also compiles its template, and may read the class."""
    with served(root) as (_, teacher, student):
        for browser, pages in ((teacher, TEACHERS_PAGES), (student, STUDENTS_PAGES)):
            for page in pages:
                for title in (f"{page}, first", page):
                    yield title, _seconds_for(browser, page)


def timed_forms(root: Path) -> Iterator[Timing]:
    """Each with the page that it leads to. Giving nobody's file to a student is timed as `grade`."""

    def send(browser: Browser, url: str, **form: object) -> Timing:
        title = " ".join([re.sub("[0-9a-f]{12}", "…", url), str(form.get("change", ""))]).strip()
        return f"POST {title}", _seconds_for(browser, url, {"token": browser.token, **form})

    def work() -> tuple[BytesIO, str]:
        return BytesIO((root / "submitted" / next(others) / "hw2/hw2.ipynb").read_bytes()), "hw2.ipynb"

    others, test = iter(["s0004", "s0005"]), "hw1/test_hw1_1"
    with served(root) as (desk, teacher, student):
        yield send(student, "/me/language", language="en")
        yield send(student, "/me/hw1/regrade", question=test, text="Please look again.")
        page = teacher.get("/a/hw1/people/s0001")
        url, request = page.url, page.soup.select_one("[name=request]")["value"]
        yield send(teacher, f"{url}/reply", request=request, text="It stands.")
        page.follow("test_hw1_1").submit("Save", points="1", alike=None)
        for decision in ("keep-overrides", "drop-overrides", "reopen"):
            version = teacher.get(url).soup.select_one("[name=version]")["value"]
            yield send(teacher, f"{url}/{decision}", version=version, question=test, kind="untimed")

        with desk.record("hw1") as record:
            record.add(Stray(file="Untitled.ipynb"))
        subject = teacher.get("/a/hw1/review").soup.select_one("[name=subject]")["value"]
        yield send(teacher, "/a/hw1/nobodys", subject=subject)
        _edit(root / "source/hw3/hw3.ipynb", "Why?", "Why is that?")
        time.sleep(LOOK_SECONDS)
        version = teacher.get("/a/hw3/").soup.select_one("[action$=keep-marks] [name=version]")["value"]
        yield send(teacher, "/a/hw3/questions/hw3/why/keep-marks", version=version)

        for change in ("publish", "close", "open"):
            yield send(teacher, "/a/hw2/offer", change=change)
        for url in ("/links", "/links/replace", "/links/revoke"):
            yield send(teacher, url, name="Sample Marker")
        yield send(student, "/me/hw2/hand-in", work=work())
        yield send(student, "/api/hand-ins", work=work())
        with desk.record("hw2") as record:
            key = record.history("s0001").hand_ins[-1].key
        yield "/api/scores/hw2/…", _seconds_for(student, f"/api/scores/hw2/{key}")


def _seconds_for(browser: Browser, url: str, form: dict[str, object] | None = None) -> float:
    method = "POST" if form else "GET"
    headers = {"Authorization": f"Bearer {browser.key}"} if url.startswith("/api/") else {}
    start = time.process_time()
    reply = browser.client.open(url, method=method, data=form, headers=headers, follow_redirects=True)
    assert reply.status_code == 200, (url, reply.text)
    return time.process_time() - start


def _edit(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def timed_start(root: Path) -> Timing:
    """From `grader serve` to its first page. The kernels' warm parent is not counted."""
    course = open_course(root)
    (key,) = Links(course).issue([Holder("s0002", "student")])
    with Serving(course) as server:
        requests.get(f"{server.address}?key={key}", timeout=600).raise_for_status()
        return "serve, to the first page", sum(psutil.Process(server.process.pid).cpu_times()[:2])


def timed_upkeep(root: Path) -> Iterator[Timing]:
    """The commands that follow a change to the folder."""
    course = open_course(root)
    older = course.gradebook_file.read_bytes()
    measure(["grader", "excuse", "hw2", "s0005"], root)
    course.gradebook_file.write_bytes(older)
    yield timed(root, "accept-restore")

    course.source("hw3").rename(course.source("hw3-new"))
    _edit(course.source("hw3-new") / "hw3.ipynb", "assert hw3_0 == 0", "assert not hw3_0")
    yield timed(root, "rename hw3 hw3-new")

    # One of our chapters, as a version had it whose checks lacked a line.
    base = dict(installed_chapters())
    base[f"solutions/{FIRST}/course_checks.py"] += b"# An older version\n"
    write_zip(root / BASE_FILE, base)
    for name, data in base.items():
        if name.startswith(f"solutions/{FIRST}/"):
            write_whole(root / "source" / name.removeprefix("solutions/"), data)
    yield timed(root, "upgrade")


def timings(root: Path) -> Iterator[Timing]:
    yield from (timed(root, command) for command in COMMANDS)
    yield timed_start(root)
    yield from timed_pages(root)
    yield from timed_forms(root)
    yield from timed_upkeep(root)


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
            seconds.append(dict(timings(root)))
    print(f"| | {options.small} students | {options.large} | Each further student |\n|---|---|---|---|")
    for title, small in seconds[0].items():
        large = seconds[1][title]
        further = 1000 * (large - small) / (options.large - options.small)
        print(f"| `{title}` | {small:.2f} s | {large:.2f} s | {further:.1f} ms |")


if __name__ == "__main__":
    main()
