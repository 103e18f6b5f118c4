"""A teacher's week in one call, on a sample class."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from nbformat.v4 import new_code_cell

from grader.course.folder import Course, open_course
from grader.course.links import Holder, Links
from grader.course.release import load_source
from grader.course.samples import samples_in
from grader.course.template import create_course
from grader.jobs.export import export_table
from grader.jobs.grade import ClassResult, grade_class
from grader.jobs.release import release
from grader.jobs.samples.downloads import sample_class, serialised, write_canvas_zip
from grader.jobs.samples.work import fill, pick_answers
from grader.jobs.samples.written import ANSWERS
from grader.jobs.serving import PORT, set_open
from grader.messages import tr
from grader.notebook.cells import is_answer
from grader.pages.class_report import write_report
from grader.runner import start_kernels

_DOWNLOAD = "sample-class.zip"
_STUDENTS = 24


@dataclass(frozen=True)
class Demo:
    outcome: ClassResult
    places: Mapping[str, Path]
    link: str  # A sample student's, to `grader serve` on this machine.


def run_demo(folder: Path, on_progress: Callable[[int, int], None]) -> Demo:
    """Runs again in a folder that it made before, but never puts sample students into a real course."""
    course = open_course(folder) if (folder / _DOWNLOAD).is_file() else create_course(folder)
    (course.root / _DOWNLOAD).touch()
    with start_kernels(trusted=True) as kernels:
        # The sample answers are ours. This is not saved, so real work in this folder is still refused.
        course.config.Grader.sandbox = kernels.isolated
    for assignment in course.assignments():
        release(course, assignment)
    assignment = course.assignments()[0]
    _write_sample_class(course, assignment)
    outcome = grade_class(course, assignment, course.root / _DOWNLOAD, on_progress=on_progress)
    export_table(course, course.root / "grades.csv")
    instructive = max(outcome.results, key=lambda result: sum(bool(cell.mistake) for cell in result.cells))
    places = {
        tr("A feedback page"): course.feedback(instructive.student, assignment) / f"{assignment}.html",
        tr("The class report"): write_report(course, assignment),
        tr("The grades"): course.root / "grades.csv",
        tr("The download"): course.root / _DOWNLOAD,
    }
    set_open(course, assignment, True)
    (key,) = Links(course).issue([Holder(instructive.student, "student")])
    return Demo(outcome, places, f"http://127.0.0.1:{PORT}/?key={key}")


def _write_sample_class(course: Course, assignment: str) -> None:
    source, rng = load_source(course, assignment), random.Random(0)
    samples = samples_in(course.source(assignment))
    blank = source.notebooks[assignment]
    works = [fill(source), fill(source, written=True), blank]
    works += [
        fill(source, pick_answers(samples, rng.uniform(0.5, 0.95), rng))
        for _ in range(_STUDENTS - len(works))
    ]
    for work, text in zip(works[3:], cycle(ANSWERS)):
        for cell in work.cells:
            if cell.cell_type == "markdown" and is_answer(cell):
                cell.source = text
    *students, undecided, cut_off = sample_class(assignment, blank, works, _STUDENTS)
    two_answers = fill(source)
    two_answers.cells.append(
        new_code_cell(next(sample.source for sample in samples if not sample.right), id="again")
    )
    students += [
        replace(undecided, files=(("homework.ipynb", serialised(two_answers)),)),
        replace(cut_off, files=(("homework.ipynb", serialised(works[0])[:5000]),)),
    ]
    write_canvas_zip(course.root / _DOWNLOAD, students)
