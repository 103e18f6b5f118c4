"""Nothing is lost, and each kind of trouble gets its cure."""

import errno
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from unittest import mock

import pytest

from grader.cli.main import main
from grader.cli.record import accept_restore
from grader.errors import UsageError
from grader.nbgrader_io.opening import open_assignment
from grader.record.facts import Comment
from grader.record.snapshots import list_snapshots
from tests.record.homework import Work
from tests.record.teacher import Teacher


@pytest.fixture
def marked(teacher):
    teacher.grade(
        teacher.download(
            "monday.zip", {"a_11_901_hw.ipynb": Work(why="So."), "b_12_902_hw.ipynb": Work("wrong")}
        )
    )
    teacher.mark("11", "why", 3)
    assert teacher.exported() == {"11": 13, "12": 4}
    return teacher


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: os.truncate(file, 0),
        lambda file: os.truncate(file, 5000),
        os.unlink,
        lambda file: file.write_text("?" * 999),
    ],
    ids=["emptied", "cut off", "deleted", "overwritten"],
)
def test_a_lost_gradebook_names_the_snapshot_that_brings_it_back(marked, damage):
    damage(marked.root / "gradebook.db")
    with pytest.raises(UsageError, match="gradebook") as refusal:
        marked.grade()
    latest = list_snapshots(marked.course.private / "snapshots")[-1]
    assert str(latest) in str(refusal.value)
    shutil.copyfile(latest, marked.root / "gradebook.db")
    assert marked.exported() == {"11": 13, "12": 4}


def test_a_gradebook_that_nbgrader_made_afresh_is_not_taken_for_the_old_one(marked):
    (marked.root / "gradebook.db").unlink()
    with mock.patch("nbgrader.api.get_alembic_version", return_value="0"), marked.course.gradebook():
        pass
    with pytest.raises(UsageError, match="has lost its students"):
        marked.grade()


@pytest.mark.parametrize("year", ["", "2999"], ids=["now", "after the clock was put back"])
def test_an_older_gradebook_is_refused_until_the_restore_is_accepted(marked, monkeypatch, year):
    first, *_, newest = list_snapshots(marked.course.private / "snapshots")
    newest = newest.rename(newest.with_name(year + newest.name[len(year) :]))
    shutil.copyfile(first, marked.root / "gradebook.db")
    for _ in range(2):
        with pytest.raises(UsageError, match=f"{newest.name}.*grader accept-restore"):
            marked.exported()
    monkeypatch.chdir(marked.root)
    accept_restore()
    assert marked.exported() == {"11": None, "12": 4}
    shutil.copyfile(newest, marked.root / "gradebook.db")
    assert marked.exported() == {"11": 13, "12": 4}


def test_a_locked_gradebook_says_so(marked):
    with closing(sqlite3.connect(marked.root / "gradebook.db")) as other:
        other.execute("begin exclusive")
        with (
            mock.patch("grader.record.database._WAIT_SECONDS", 0.05),
            pytest.raises(UsageError, match="locked"),
        ):
            marked.rows()


def test_a_gradebook_of_a_later_format_is_left_alone(marked):
    marked.sql("update grader_format set version = version + 1")
    with pytest.raises(UsageError, match="newer grader"):
        marked.rows()


def test_a_full_disk_under_the_gradebook_records_nothing_and_says_so(marked):
    with pytest.raises(UsageError, match="disk is full"), open_assignment(marked.course, "hw") as book:
        with book.record.transaction():
            book.record.db.exec_driver_sql("pragma max_page_count = 1")
        book.add(Comment(student="11", cell=("hw", "why"), answer="", text="Long. " * 100_000))
    assert marked.grade_of("11").scores["hw", "why"].comment is None


@pytest.mark.parametrize(
    ("code", "cure"), [(errno.ENOSPC, "Free some space"), (errno.EROFS, "work in a copy")]
)
def test_a_folder_that_cannot_be_written_gets_its_cure_and_no_half_file(
    marked, monkeypatch, capsys, code, cure
):
    marked.put("13", Work())
    monkeypatch.chdir(marked.root)
    monkeypatch.setattr(sys, "argv", ["grader", "grade", "hw"])
    full = OSError(code, os.strerror(code))
    with mock.patch("pathlib.Path.write_bytes", side_effect=full), pytest.raises(SystemExit, match="2"):
        main()
    assert cure in capsys.readouterr().err
    assert not list(marked.root.rglob(".grader-scratch*"))
    marked.grade()
    assert marked.exported() == {"11": 13, "12": 4, "13": 10}


def test_snapshots_rotate(marked):
    for score in range(14):
        marked.mark("11", "why", score % 2)
        marked.rows()
    assert len(list_snapshots(marked.course.private / "snapshots")) in (10, 11)  # 11 across midnight.


@pytest.mark.parametrize(
    "pattern",
    [
        "autograded/11/hw/hw.ipynb",
        "autograded/11/hw/grader-result.json",
        "submitted/11/hw/grader-intake.json",
        "feedback/11/hw/hw.html",
        ".grader/masters/hw.json",
        ".grader/files/*/*",
    ],
)
def test_a_derived_file_that_is_cut_off_is_rebuilt(marked, pattern):
    files = list(marked.root.glob(pattern))
    for file in files:
        os.truncate(file, 40)
    marked.grade(student="11" if "files" in pattern else None)
    assert marked.exported() == {"11": 13, "12": 4}
    assert any(file.stat().st_size > 40 for file in files)


def test_the_folders_are_rebuilt_from_the_record(marked):
    handed_in = (marked.root / "submitted/11/hw/hw.ipynb").read_bytes()
    for name in "submitted", "autograded", "feedback":
        shutil.rmtree(marked.root / name)
    assert marked.grade().unchanged == 2
    assert (marked.root / "submitted/11/hw/hw.ipynb").read_bytes() == handed_in
    assert (marked.root / "autograded/11/hw/hw.ipynb").is_file() and (
        marked.root / "feedback/11/hw/hw.html"
    ).is_file()


def test_files_that_are_lost_everywhere_stop_nobody_else_and_come_back_with_the_download(marked):
    shutil.rmtree(marked.root / "submitted/11")
    shutil.rmtree(marked.course.private / "files")
    marked.configure("c.Grader.cell_seconds = 40")
    marked.grade()
    assert marked.exported() == {"11": None, "12": 4}
    marked.grade(marked.top / "monday.zip")
    assert marked.exported() == {"11": 13, "12": 4}


@pytest.mark.parametrize("name", ["ML [2027] (a+b)", "50%20?x=#1", "线性 {网络}*"])
def test_any_folder_name_works(tmp_path, name):
    teacher = Teacher(tmp_path, name=name)
    teacher.put("ada", Work())
    teacher.grade()
    assert teacher.exported() == {"ada": 10}
    assert [each.name for each in tmp_path.iterdir() if each.name != "grades.csv"] == [name]
