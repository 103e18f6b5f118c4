"""The teacher of a small nbgrader course, for tests of the record.

Everything is real but the kernel: the cells are run in this process, so that a term takes seconds.
"""

import csv
import json
import sqlite3
import zipfile
from contextlib import closing, suppress
from unittest import mock

from grader.course.folder import open_course
from grader.engine.answers import answers_in, read_work
from grader.engine.results import CellResult, Graded
from grader.jobs.export import export_table
from grader.jobs.grade import grade_class
from grader.jobs.intake import Delivery
from grader.jobs.release import release
from grader.lms.class_list import read_class_list
from grader.nbgrader_io.opening import open_record, read_grades
from grader.notebook.cells import grading, is_test
from grader.record.enrolment import import_roster
from tests.record.homework import Homework


def score_here(spec, solution, tasks, jobs, scheduler, meanwhile):
    meanwhile()
    for task in tasks:
        work, cells = read_work(spec, task), []
        for name, (_, repaired) in work.items():
            names = {}
            for cell in (cell for cell in repaired.notebook.cells if cell.cell_type == "code"):
                role, passed = grading(cell), False
                with suppress(Exception):
                    exec(spec.tests[name, role["grade_id"]] if is_test(cell) else cell.source, names)
                    passed = True
                if is_test(cell):
                    state, points = "right" if passed else "wrong", float(role["points"])
                    cells.append(CellResult(name, role["grade_id"], state, points * passed, points))
        notes = tuple(note for _, repaired in work.values() for note in repaired.notes)
        notebooks = {name: json.dumps(repaired.notebook) for name, (_, repaired) in work.items()}
        yield Graded(task.student, tuple(cells), notes, notebooks, answers_in(spec, task, work))


class Teacher:
    name = "hw"  # Of the assignment at hand.

    def __init__(self, top, settings="", name="course"):
        self.top, self.root = top, top / name
        (self.root / "source/hw").mkdir(parents=True)
        self.configure(settings)
        self.edit(Homework())
        release(self.course, "hw")

    @classmethod
    def of(cls, root):
        teacher = cls.__new__(cls)
        teacher.top = root.parent
        teacher.move_to(root)
        return teacher

    def configure(self, settings):
        (self.root / "nbgrader_config.py").write_text(f"c = get_config()\n{settings}\n")
        self.course = open_course(self.root)

    def move_to(self, root):
        self.root, self.course = root, open_course(root)

    def edit(self, homework):
        (self.root / "source/hw/hw.ipynb").write_text(homework.notebook())

    def put(self, student, work):
        folder = self.course.submitted(student, self.name)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "hw.ipynb").write_text(work if isinstance(work, str) else work.file())
        return folder

    def download(self, name, files):
        with zipfile.ZipFile(self.top / name, "w") as archive:
            for path, work in files.items():
                archive.writestr(path, work if isinstance(work, str) else work.file())
        return self.top / name

    def grade(self, source=None, student=None, times=None, worksheet=None, is_new=False, **options):
        delivery = Delivery(source, student, worksheet, times, is_new=is_new)
        with mock.patch("grader.jobs.batch.score_class", score_here):
            return grade_class(self.course, self.name, delivery, **options)

    def save(self, name, text):
        (self.top / name).write_text(text)
        return self.top / name

    def times(self, given):
        rows = "".join(f"{student},{time}\n" for student, time in given.items())
        return self.save("times.csv", f"student,submitted\n{rows}")

    def list_class(self, text):
        people = read_class_list(self.save("list.csv", text)).people
        with open_record(self.course) as record:
            import_roster(record, people, "list.csv")

    def email(self, student, work):
        return self.grade(self.save("emailed.ipynb", work.file()), student, is_new=True)

    def reasons(self, student):
        return [reason.kind for reason in self.grade_of(student).reasons]

    def grade_of(self, student):
        return next(each for each in read_grades(self.course, self.name) if each.student == student)

    def rows(self):
        export_table(self.course, self.top / "grades.csv")
        with (self.top / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def exported(self):
        return {
            student: float(row["score"]) if row["score"] else None for student, row in self.rows().items()
        }

    def scores_by(self, column):
        return {self.rows()[student][column]: score for student, score in self.exported().items()}

    def accept_restore(self):
        with open_record(self.course, is_restored=True):
            pass

    def connection(self):
        return closing(sqlite3.connect(self.root / "gradebook.db"))

    def sql(self, query, *values):
        with self.connection() as db, db:
            return db.execute(query, values).fetchall()

    def in_formgrader(self, student):
        """Each question's mark and points, as nbgrader's rows have them."""
        query = (
            "select b.name, manual_score, max_score from grade g join base_cell b on g.cell_id = b.id"
            f" join grade_cells c on c.id = b.id where g.notebook_id in {_THEIRS}"
        )
        return {name: (mark, points) for name, mark, points in self.sql(query, student)}

    def mark(self, student, cell, score, extra=None):
        change = "grade set manual_score = ?, extra_credit = ?, needs_manual_grade = 0"
        self.sql(f"update {change} where {_CELL} and notebook_id in {_THEIRS}", score, extra, cell, student)

    def comment(self, student, cell, text):
        self.sql(
            f"update comment set manual_comment = ? where {_CELL} and notebook_id in {_THEIRS}",
            text,
            cell,
            student,
        )

    def is_flagged(self, student):
        return any(
            flag
            for (flag,) in self.sql(f"select flagged from submitted_notebook where id in {_THEIRS}", student)
        )

    def flag(self, student, on):
        self.sql(f"update submitted_notebook set flagged = ? where id in {_THEIRS}", on, student)


_CELL = "cell_id in (select id from base_cell where name = ?)"
_THEIRS = (
    "(select n.id from submitted_notebook n join submitted_assignment a on n.assignment_id = a.id"
    " where a.student_id = ?)"
)
