"""A teacher at the command line of a tiny course. Everything is real but the kernel."""

import csv
import shutil
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grader.cli.main import teachers_app
from grader.course.folder import open_course
from grader.jobs.release import release
from tests.record.homework import Homework, Work
from tests.record.teacher import score_here

CONFIG = 'c.CourseDirectory.course_id = "small"\nc.Exchange.root = "exchange"\n'
# Of 15 points: 10, 4, a written answer to mark, and a file that is cut off.
RIGHT, WRONG, WRITTEN, BROKEN = Work(), Work("wrong"), Work(why="Signs."), Work(is_readable=False)

_APP = teachers_app()


def run(*arguments):
    outcome = CliRunner().invoke(_APP, [str(each) for each in arguments], catch_exceptions=False)
    assert outcome.exit_code in (0, 1), outcome.output
    return outcome.output


def canvas(number, name="sample", attachment=900):
    return f"{name}_{number}_{attachment + number}_hw.ipynb"


def moodle(number, name):
    return f"{name}_{number}_assignsubmission_file/hw.ipynb"


class Teacher:
    run = staticmethod(run)
    downloaded = datetime.now()

    def configure(self, **settings):
        lines = [f"c.Grader.{name} = {value!r}\n" for name, value in settings.items()]
        self.save(CONFIG + "".join(lines), "nbgrader_config.py")

    def grade(self, files, *options, assignment="hw1"):
        self.downloaded += timedelta(minutes=1)
        with zipfile.ZipFile("download.zip", "w") as archive:
            for name, work in files.items():
                archive.writestr(zipfile.ZipInfo(name, self.downloaded.timetuple()[:6]), work.file())
        return run("grade", assignment, "download.zip", *options)

    def email(self, student, work, *options):
        return run("grade", "hw1", self.save(work.file(), "mail.ipynb"), "--student", student, *options)

    def save(self, text, name="list.csv"):
        Path(name).write_text(text, "utf-8")
        return name

    def roster(self, text):
        return run("roster", self.save(text))

    def read(self, name, separator=","):
        with Path(name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter=separator))

    def exported(self, *columns, options=()):
        run("export", "--to", "grades.csv", *options)
        header, *rows = self.read("grades.csv")
        return [tuple(row[header.index(column)] for column in columns) for row in rows]

    def scores(self, by="student"):
        return dict(self.exported(by, "score"))


@pytest.fixture(scope="package")
def small_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("small")
    (root / "nbgrader_config.py").write_text(CONFIG, "utf-8")
    (root / "exchange").mkdir()
    for name in ("hw1", "hw2"):
        (root / "source" / name).mkdir(parents=True)
        (root / "source" / name / "hw.ipynb").write_text(Homework().notebook(), "utf-8")
        release(open_course(root), name)
    return root


@pytest.fixture
def without_kernels(monkeypatch):
    monkeypatch.setattr("grader.jobs.batch.score_class", score_here)


@pytest.fixture
def teacher(small_course, tmp_path, monkeypatch, without_kernels):
    shutil.copytree(small_course, tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return Teacher()
