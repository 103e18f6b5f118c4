"""On a course folder that the first release wrote; see write_format_1.py."""

import csv
import shutil
import tarfile
from pathlib import Path
from unittest import mock

import pytest

from grader.errors import UsageError
from grader.jobs import decisions
from grader.record.stored import stored_files
from tests.record.homework import Homework, Work
from tests.record.teacher import Teacher

GRADES = {
    "11": 15,
    "12": 13,
    "13": None,
    "14": 6,
    "15": 7,
    "16": 10,
    "17": None,
    "18": None,
    "19": None,
    "20": None,
}
COLUMNS = ("name", "status", "score", "max_score", "auto_score", "late", "email")


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "data/format-1.tar.gz") as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(tmp_path)
    return Teacher.of(tmp_path / "course")


def as_first_exported(teacher):
    with (teacher.root / "exported.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def columns(rows):
    return {student: [row[name] for name in COLUMNS] for student, row in rows.items()}


def test_it_exports_what_the_first_release_did_before_and_after_grading(old):
    assert columns(old.rows()) == columns(as_first_exported(old))
    assert old.exported() == GRADES
    assert old.grade().rescored == {}
    assert columns(old.rows()) == columns(as_first_exported(old))


def test_comments_late_flags_and_replaced_files_are_kept(old):
    assert old.grade_of("11").scores["hw", "why"].comment.text == "Good."
    replaced, counted = old.grade_of("12").hand_ins
    assert (replaced.late, counted.late, counted.lms, counted.lms_id) == (False, True, "canvas", "12")
    assert stored_files(old.course, replaced) == {"hw.ipynb": Work("wrong", "Two.").file().encode()}
    assert [[each.kind for each in old.grade_of(student).reasons] for student in ("13", "19")] == [
        ["changed"],
        ["flag"],
    ]


def test_its_reviews_can_still_be_settled_in_formgrader(old):
    old.rows()
    for student in "13", "17", "19":
        old.flag(student, False)
    assert old.exported() == GRADES | {"13": 15, "17": 10, "19": 10}


def test_the_backup_is_the_gradebook_as_it_was(old):
    tables = "select name from sqlite_master order by name"
    before = old.sql(tables), old.sql("select * from grade")
    old.rows()
    (backup,) = old.course.private.glob("backups/format-1*")
    assert (backup / ".grader/roster.jsonl").is_file() and (
        backup / "autograded/11/hw/grader-result.json"
    ).is_file()
    shutil.copyfile(backup / "gradebook.db", old.root / "gradebook.db")
    assert (old.sql(tables), old.sql("select * from grade")) == before
    old.accept_restore()
    assert old.exported() == GRADES


def test_a_migration_that_is_cut_off_starts_again(old):
    with (
        mock.patch("grader.nbgrader_io.format_1._result", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        old.rows()
    assert old.exported() == GRADES


def test_its_downloads_again_bring_no_old_work_back(old):
    old.grade(old.root / "tuesday.zip")
    assert old.exported() == GRADES
    old.grade(old.root / "monday.zip")
    assert old.exported() == GRADES


def test_a_source_that_was_edited_since_withholds_the_grades_and_keeps_the_marks(old):
    old.edit(Homework(square_points=8))
    assert set(old.exported().values()) == {None}
    old.grade()
    assert [old.exported()[student] for student in ("11", "12", "16")] == [17, 15, 12]


def test_undo_does_not_take_back_the_whole_past(old):
    with pytest.raises(UsageError, match="cannot be taken back"):
        decisions.undo(old.course, reverse=False)
    assert old.exported() == GRADES
