"""A class on one of four LMSs, from the downloads to the grades and pages that the LMS would hold.

The course is tiny, since the point is who gets which grade. Each is compared with plain arithmetic.
"""

import json
import math
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from tests.lms.sites import SITES, WORTH, Attempt, Party, Site, Student, as_csv

DUE = datetime(2027, 1, 29, 17)
EARLY, LATER = DUE + timedelta(hours=1), DUE + timedelta(days=20)  # When the teacher downloads.
CONFIG = """c.CourseDirectory.course_id = "term"
c.Grader.time_zone = "America/New_York"
c.Grader.late_percent_per_day = 10
"""
# A party's attempts, as hours after the due date and points of 10. None is a file that is cut off.
HABITS: Sequence[Sequence[tuple[float, int | None]]] = [
    [(-30, 4), (25, 10)],
    [(-0.5, 10)],
    [(0.5, 6)],
    [],
    [(-3, None)],
    [(-50, 10), (-5, 4)],
    [(49, 10)],
    [(-2, None), (23, 6)],
    [(130, 4)],
    [(-17, 0)],
    [(-8, 6)],
]

Run = Callable[..., object]  # Runs `grader` with these arguments in the course folder.


@dataclass(frozen=True)
class Outcome:
    grades: int
    pages_by_hand: int
    faults: list[str]


def notebook(exercise: str, answers: Sequence[str]) -> bytes:
    """Two exercises, worth 4 and 6 points."""

    def cell(source: str, name: str, **role: object) -> dict[str, object]:
        flags = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "grade_id": name}
        blank: dict[str, object] = {"cell_type": "code", "outputs": [], "execution_count": None}
        return {**blank, "source": source, "metadata": {"nbgrader": flags | role}}

    cells = []
    for points, answer in zip((4, 6), answers, strict=True):
        name = f"{exercise}_{points}"
        cells.append(cell(f"def {name}():\n{answer}", name, solution=True))
        cells.append(
            cell(f"assert {name}() == {points}", f"test_{name}", grade=True, locked=True, points=points)
        )
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}
    ).encode()


def attempt(exercise: str, whose: int, hours: float, points: int | None) -> Attempt:
    right = [points in (4, 10), points in (6, 10)]
    answers = [
        f"    return {n if is_right else 0}  # {whose}, {hours}"
        for n, is_right in zip((4, 6), right, strict=True)
    ]
    work = notebook(exercise, answers)
    return Attempt(DUE + timedelta(hours=hours), work[:200] if points is None else work, points)


def sample_site(lms: str, assignment: str, size: int, group_size: int) -> Site:
    firsts = ("Sample", "Échantillon", "样本", "O'Sample")
    students = [Student(number, firsts[number % 4], f"No {number:03}") for number in range(size)]
    if lms != "brightspace":  # Whose download has only names to go by.
        students[1] = replace(students[0], number=1)
    parties = []
    for number, start in enumerate(range(0, size, group_size)):
        habit = HABITS[number % len(HABITS)]
        attempts = [attempt(assignment, number, hours, points) for hours, points in habit]
        if lms == "moodle" and habit is HABITS[-1]:
            attempts = [replace(each, is_draft=True) for each in attempts]
        group = f"Team {number}" if group_size > 1 else None
        parties.append(Party(number, tuple(students[start : start + group_size]), group, tuple(attempts)))
    return SITES[lms](7001 + (group_size > 1), f"Week_{group_size} {assignment}", DUE, parties)


def deserved(attempts: Sequence[Attempt], extension: int) -> float | None:
    if not attempts or attempts[-1].points is None or attempts[-1].is_draft:
        return None
    days = max(0, math.ceil((attempts[-1].time - DUE) / timedelta(days=1)) - extension)
    return max(0, attempts[-1].points - days) / 10 * WORTH


def make_course(root: Path, run: Run) -> None:
    (root / "nbgrader_config.py").write_text(CONFIG, "utf-8")
    for assignment in ("alone", "together"):
        answers = [f"    ### BEGIN SOLUTION\n    return {n}\n    ### END SOLUTION" for n in (4, 6)]
        (root / "source" / assignment).mkdir(parents=True)
        (root / "source" / assignment / f"{assignment}.ipynb").write_bytes(notebook(assignment, answers))
    run("release")


def week(lms: str, assignment: str, size: int, root: Path, run: Run) -> Outcome:
    """Grades an early download, a later one and an emailed file, and then the early one by mistake."""
    site = sample_site(lms, assignment, size, 1 if assignment == "alone" else 3)
    handed_in = {each: party.attempts for party in site.parties for each in party.members}

    def save(name: str, content: bytes) -> Path:
        (root / name).write_bytes(content)
        return root / name

    def times(attempts: Mapping[Student, Sequence[Attempt]]) -> Path:
        rows = [(each.login, f"{own[-1].time:%d %b %Y %H:%M}") for each, own in attempts.items() if own]
        return save("times.csv", as_csv([("student", "submitted"), *rows]))

    def grade(now: datetime) -> None:
        save("download.zip", site.zipped(now))
        so_far = {each: party.until(now) for party in site.parties for each in party.members}
        more = {
            "canvas": ["--times", times(so_far)],
            "moodle": ["--worksheet", save("then.csv", site.sheet(now))],
        }
        run("grade", assignment, root / "download.zip", *more.get(lms, []))

    run(
        "roster",
        save(
            "class.csv",
            as_csv(
                [
                    ("username", "first name", "last name", "email"),
                    *(
                        (each.login, each.first, each.last, f"{each.login}@example.org")
                        for each in site.students
                    ),
                ]
            ),
        ),
    )
    run("roster", save("sheet.csv", site.sheet(LATER)))
    run("due", assignment, f"{DUE:%Y-%m-%d %H:%M}")
    if assignment == "together" and lms != "moodle":
        run("groups", assignment, save("groups.csv", site.groups()))
    grade(EARLY)
    grade(LATER)
    emailing = site.parties[3]
    emailed = attempt(assignment, emailing.number, 30, 10)
    sender = {emailing.members[0]: [emailed]}
    file = save("homework.ipynb", emailed.notebook)
    run(
        "grade",
        assignment,
        file,
        "--student",
        f"{emailing.members[0].login}@example.org",
        "--times",
        times(sender),
    )
    handed_in |= dict.fromkeys(emailing.members, (emailed,))
    extended, dropped = site.parties[0].members, site.parties[2].members[-1]
    for student in extended:
        run("extend", assignment, student.login, "--days", 1)
    run("drop", dropped.login)
    grade(EARLY)

    upload = ["--worksheet", root / "sheet.csv", "--assignment", assignment, "--to", root / "upload.csv"]
    upload += ["--confirm", "late-policy"]
    run("export", "--format", lms, *upload, *(["--column", site.title] * (lms != "moodle")))
    run("feedback", assignment, "--zip", root / "feedback.zip")
    run("drop", dropped.login, "--reverse")
    wanted = {each: deserved(own, each in extended) for each, own in handed_in.items() if each != dropped}
    if lms == "canvas" and assignment == "together":  # It gives the group's grade to every member.
        wanted[dropped] = deserved(handed_in[dropped], 0)
    return compare(site, {each: grade for each, grade in wanted.items() if grade is not None}, root)


def compare(site: Site, wanted: Mapping[Student, float], root: Path) -> Outcome:
    site.upload((root / "upload.csv").read_bytes())
    grades = site.grades
    faults = [
        f"{each.login} has {grades.get(each)}, not {wanted.get(each)}"
        for each in site.students
        if grades.get(each) != wanted.get(each)
    ]
    party_of = {each: party for party in site.parties for each in party.members}
    by_login = {each.login: each for each in site.students}
    by_lms, by_hand = set(), set()
    with zipfile.ZipFile(root / "feedback.zip") as archive:
        for name in archive.namelist():
            readers = site.readers_of(name, LATER)
            named = [by_login[part] for part in name.split("/") if part in by_login]
            by_lms |= set(readers)
            by_hand |= set(named)
            page = archive.read(name).decode()
            for each in (*readers, *named):
                if each in wanted and f"# {party_of[each].number}, " not in page:
                    faults.append(f"{each.login} gets a page about the work of others")
    faults += [f"{each.login} gets no page" for each in wanted.keys() - by_lms - by_hand]
    return Outcome(len(grades), len(by_hand - by_lms), faults)
