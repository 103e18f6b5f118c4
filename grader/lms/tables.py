"""The plain tables of grades, for a spreadsheet or the registrar."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from grader.errors import UsageError
from grader.lms.class_list import read_worksheet
from grader.lms.columns import NoStudents
from grader.lms.entries import Entry
from grader.lms.spreadsheet import as_text, number
from grader.lms.systems import SYSTEMS
from grader.record.term import TermGrade

_COLUMNS = (
    *("student", "name", "assignment", "status", "score", "max_score", "auto_score", "auto_max"),
    *("late", "late_penalty", "student_number", "email", "notes", "group", "late_reason"),
)
_TOTALS = ("total", "max_total", "missing", "withheld", "excused")
_FINAL = ("percent", "letter", "withheld", "student_number", "email")

Rows = list[list[str]]


def is_export(file: Path) -> bool:
    """Whether the file is one of our tables or an LMS's sheet, either of which can be made again."""
    try:
        with file.open(encoding="utf-8-sig", newline="") as text:
            header = next(csv.reader(text), [])
        is_ours = any(set(own) <= set(header) for own in (_COLUMNS[:6], _TOTALS[:2], _FINAL[:3]))
        return is_ours or file.name in (f"grades-{lms}.csv" for lms in SYSTEMS) or bool(read_worksheet(file))
    except NoStudents:  # An upload in which no grade was ready.
        return True
    except (UsageError, UnicodeError, csv.Error):
        return False


def grade_rows(entries: Sequence[Entry], by_exercise: bool) -> Rows:
    """A row for each student and assignment; `by_exercise` adds a column for each question."""
    points = {id(entry): _points(entry) if by_exercise else {} for entry in entries}
    questions = list(dict.fromkeys(question for own in points.values() for question in own))
    rows = [
        [*_row(entry), *(number(points[id(entry)].get(question)) for question in questions)]
        for entry in sorted(entries, key=lambda entry: (entry.person.student, entry.assignment))
    ]
    return [[*_COLUMNS, *map(as_text, questions)], *rows]


def total_rows(grades: Sequence[TermGrade]) -> Rows:
    """A row for each student. Excused work, and work that is not due yet, adds to neither sum."""
    names = list(dict.fromkeys(name for grade in grades for name in grade.work))
    rows = [["student", "name", "student_number", "email", *map(as_text, names), *_TOTALS]]
    for grade in grades:
        person, scores = grade.person, {name: grade.work[name].score for name in grade.having("graded")}
        most = sum(grade.work[name].out_of for name in grade.having("graded", "missing", "withheld"))
        total = None if grade.withheld else sum(filter(None, scores.values()))
        rows.append(
            [
                *map(as_text, (person.student, person.name, person.number, person.email)),
                *map(number, (*map(scores.get, names), total, most)),
                *(as_text(", ".join(grade.having(state))) for state in ("missing", "withheld", "excused")),
            ]
        )
    return rows


def final_rows(grades: Sequence[TermGrade]) -> Rows:
    categories = list(dict.fromkeys(name for grade in grades for name in grade.categories))
    rows = [["student", "name", *map(as_text, categories), *_FINAL]]
    for grade in grades:
        person = grade.person
        rows.append(
            [
                *map(as_text, (person.student, person.name)),
                *map(number, (*map(grade.categories.get, categories), grade.percent)),
                *map(as_text, (grade.letter or "", ", ".join(grade.withheld), person.number, person.email)),
            ]
        )
    return rows


def _points(entry: Entry) -> dict[str, float | None]:
    """Each question's points, before any late penalty. They are withheld for a review, as the grade is."""
    scores = entry.grade.graded_scores if entry.grade else []
    uses = Counter([*_COLUMNS, *(score.question.cell[1] for score in scores)])
    is_shown = entry.status in ("graded", "needs_marking")
    points = {}
    for score in scores:
        notebook, grade_id = score.question.cell
        points[grade_id if uses[grade_id] == 1 else f"{notebook}/{grade_id}"] = (
            score.points if is_shown else None
        )
    return points


def _row(entry: Entry) -> list[str]:
    person, grade = entry.person, entry.grade
    return [
        *map(as_text, (person.student, person.name, entry.assignment)),
        entry.status,
        *map(number, (entry.score, entry.max_score, entry.auto_score, entry.auto_max)),
        "yes" if entry.late else "no",
        number(entry.late_penalty),
        *map(as_text, (person.number, person.email, " ".join((entry.why, *entry.notes)).strip())),
        *map(as_text, (grade.group, grade.lateness.text) if grade else ("", "")),
    ]
