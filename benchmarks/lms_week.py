"""300 damaged submissions, from a Canvas and a Moodle download to the file to upload, beside their twins."""

import csv
import json
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.harness import FIRST, measure, sample_works, scratch_course, submit
from grader.course.folder import Course
from grader.course.release import load_source
from grader.jobs.samples import downloads
from tests.submissions.moodle_download import write_moodle_worksheet, write_moodle_zip

STUDENTS = 300
TWINS = 30


def grade(course: Course, *source: str) -> tuple[float, list[dict[str, Any]]]:
    usage = measure(["grader", "grade", FIRST, *source, "--json", "out.json"], course.root)
    return usage.seconds, json.loads((course.root / "out.json").read_text("utf-8"))["submissions"]


def uploaded(file: Path, lms: str) -> dict[str, str]:
    with file.open(encoding="utf-8-sig", newline="") as text:
        rows = list(csv.DictReader(text))
    if lms == "canvas":
        return {row["ID"]: list(row.values())[-1] for row in rows}
    return {row["Identifier"].split()[-1]: row["Grade"] for row in rows}


def main() -> None:
    with scratch_course(FIRST) as course:
        works = list(sample_works(course, FIRST, TWINS))
        blank = load_source(course, FIRST).notebooks[FIRST]
        for number, work in enumerate(works):
            submit(course, FIRST, number, work)
        twins = [each["auto_score"] for each in grade(course)[1]]
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in blank.cells)
    students = downloads.sample_class(FIRST, blank, works, STUDENTS)
    faults = []
    for lms, write_zip in (("canvas", downloads.write_canvas_zip), ("moodle", write_moodle_zip)):
        with scratch_course(FIRST) as course:
            write_zip(course.root / "download.zip", students)
            write_moodle_worksheet(course.root / "worksheet.csv", students, points)
            seconds, results = grade(course, "download.zip")
            options = ["--worksheet", "worksheet.csv"] if lms == "moodle" else ["--confirm", "new-column"]
            measure(["grader", "export", "--format", lms, *options, "--to", "upload.csv"], course.root)
            upload = uploaded(course.root / "upload.csv", lms)
        by_student = {result["student"]: result for result in results}
        for each in students:
            result, grade_sent = by_student[each.student], upload.get(each.student, "")
            wanted = None if each.twin is None else twins[each.twin]
            explained = wanted is not None or result["notes"]
            if (result["auto_score"], float(grade_sent) if grade_sent else None) != (
                wanted,
                wanted,
            ) or not explained:
                faults.append(
                    f"{lms} {each.student} {each.damage}: {grade_sent!r} for {wanted}; {result['notes']}"
                )
        print(
            f"{lms}: {dict(Counter(result['status'] for result in results))} in {seconds:.0f} s", flush=True
        )
    raise SystemExit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
