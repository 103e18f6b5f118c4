"""A sample class as Moodle hands it to the teacher."""

import csv
from collections.abc import Iterable
from pathlib import Path

from grader.files import zipped
from grader.jobs.samples.downloads import SampleStudent


def write_moodle_zip(path: Path, students: Iterable[SampleStudent]) -> None:
    members = (
        (f"{student.name.replace('_', ' ')}_{student.student}_assignsubmission_file/{name}", data)
        for student in students
        for name, data in student.files
    )
    path.write_bytes(zipped(members))


def write_moodle_worksheet(path: Path, students: Iterable[SampleStudent], points: float) -> None:
    rows = [
        {
            "Identifier": f"Participant {student.student}",
            "Full name": student.name,
            "Email address": f"sample{student.student}@example.org",
            "Status": "Submitted for grading" + (" - 2 hours late" if student.late else ""),
            "Grade": "",
            "Maximum Grade": f"{points:.2f}",
            "Grade can be changed": "Yes",
            "Last modified (submission)": f"Monday, 5 October 2026, {7 if student.late else 4}:00 PM",
            "Last modified (grade)": "-",
            "Feedback comments": "",
        }
        for student in students
    ]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([*rows[:1], *(row.values() for row in rows)])
