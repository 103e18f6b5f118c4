"""A small course whose results are entered straight into a real gradebook, so that no kernel is needed."""

import csv
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
import typer
from grader.gradebook.results import Result, save_result
from nbgrader.api import Gradebook, Student
from typer.testing import CliRunner

from grader.cli import marks
from grader.course.folder import Course, open_course
from grader.engine.results import CellResult
from grader.gradebook.roster import identify

CONFIG = """c.CourseDirectory.course_id = "small"
c.Exchange.root = "exchange"
c.LateSubmissionPlugin.penalty_method = "zero"
"""


@dataclass
class Teacher:
    """Each of hw1 and hw2 has a test cell worth 6 points and a written answer worth 4."""

    course: Course
    gradebook: Gradebook  # Kept open: each new one compiles its queries again.

    def grade(self, lms, lms_id, name=None, assignment="hw1", auto=6, written=4, status="graded", **more):
        student = identify(self.course, assignment)(lms, lms_id, name)
        gradebook = self.gradebook
        if gradebook.db.get(Student, student) is None:
            gradebook.add_student(student, last_name=name)
        with gradebook.db.no_autoflush:
            submission = gradebook.add_submission(assignment, student, timestamp=more.get("timestamp"))
        (notebook,) = submission.notebooks
        notebook.flagged = status == "needs_review"
        for grade in notebook.grades:
            if status != "unreadable":
                grade.auto_score, grade.manual_score = (
                    (auto, None) if grade.name == "test" else (None, written)
                )
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
        gradebook.db.commit()
        cells = () if status == "unreadable" else (CellResult("nb", "test", "right", auto, 6),)
        reasons = () if status == "graded" else (f"The cause of {status}.",)
        for folder in (
            self.course.autograded(student, assignment),
            self.course.submitted(student, assignment),
        ):
            folder.mkdir(parents=True)
        result = Result(
            student, assignment, status, 6, cells, reasons, reasons, name=name, lms=lms, lms_id=lms and lms_id
        )
        save_result(self.course.autograded(student, assignment), result)
        record = json.dumps({"uploads": [more.get("upload", "nb.ipynb")]})
        (self.course.submitted(student, assignment) / "grader-intake.json").write_text(record, "utf-8")
        return student

    def run(self, *arguments):
        app = typer.Typer()
        for command in (marks.roster, marks.export, marks.feedback):
            app.command()(command)
        outcome = CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
        assert outcome.exit_code == 0, outcome.output
        return outcome.output

    def save(self, text, name="list.csv"):
        Path(name).write_text(text, "utf-8")
        return name

    def roster(self, text):
        return self.run("roster", self.save(text))

    def read(self, name, separator=","):
        with Path(name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter=separator))

    def exported(self, *columns, options=()):
        self.run("export", *options)
        header, *rows = self.read("grades.csv")
        return [tuple(row[header.index(column)] for column in columns) for row in rows]

    def students(self):
        with self.course.gradebook() as gradebook:
            return {each.id: (each.first_name, each.last_name) for each in gradebook.students}


@pytest.fixture(scope="package")
def small_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("small")
    (root / "nbgrader_config.py").write_text(CONFIG, "utf-8")
    (root / "exchange").mkdir()
    with open_course(root).gradebook() as gradebook:
        for name in ("hw1", "hw2"):
            (root / "source" / name).mkdir(parents=True)
            (root / "source" / name / "nb.ipynb").touch()
            gradebook.add_assignment(name, duedate="2026-10-05 12:00")
            gradebook.add_notebook("nb", name)
            gradebook.add_grade_cell("test", "nb", name, max_score=6, cell_type="code")
            gradebook.add_grade_cell("essay", "nb", name, max_score=4, cell_type="markdown")
            gradebook.add_solution_cell("essay", "nb", name)
    return root


@pytest.fixture
def teacher(small_course, tmp_path, monkeypatch):
    shutil.copytree(small_course, tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    course = open_course()
    with course.gradebook() as gradebook:
        yield Teacher(course, gradebook)
