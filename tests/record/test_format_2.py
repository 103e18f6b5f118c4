"""On a course folder that version 0.2 wrote; see write_format_2.py."""

import shutil
import tarfile
from pathlib import Path
from unittest import mock

import pytest

from grader.course.sources import keeping_grades
from grader.jobs import decisions
from tests.record.homework import Homework
from tests.record.teacher import Teacher
from tests.record.test_migration import as_first_exported, columns

WHY = "hw", "why"
GRADES = {"11": 14, "12": 7, "13": 6, "14": 6, "15": 10, "17": 13, "18": 15, "19": 15, "21": 10}
GRADES |= dict.fromkeys(("16", "20", "22", "23"))


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "data/format-2.tar.gz") as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(tmp_path)
    return Teacher.of(tmp_path / "course")


def test_it_exports_what_it_did_before_and_after_the_download_is_graded_again(old):
    assert columns(old.rows()) == columns(as_first_exported(old))
    assert old.exported() == GRADES
    assert old.grade(old.root / "monday.zip").rescored == {}
    assert old.exported() == GRADES
    score = old.grade_of("11").scores[WHY]
    assert (score.comment.text, [item.text for item in score.items]) == ("Good.", ["Names the signs"])
    assert (old.grade_of("20").reasons[0].text, old.grade_of("19").group) == ("Look at this.", "Pair")
    assert len(old.grade_of("13").hand_ins) == 1


def test_a_time_that_it_may_have_read_in_the_due_dates_zone_is_withheld(old):
    change = "update grader_fact set body = json_set(body, ?, json(?)) where kind = ?"
    old.sql(change, "$.zone", '"Asia/Tokyo"', "Due")
    old.sql(change, "$.is_time_given", "false", "HandIn")
    assert old.reasons("12") == ["zone"]
    assert old.exported() == GRADES | {"12": None}


def test_what_was_undone_can_be_brought_back(old):
    decisions.undo(old.course, reverse=True)
    assert old.exported() == GRADES | {"11": None}


def test_its_overrides_notice_a_changed_test(old):
    old.rows()
    old.edit(Homework(tests_negatives=True))
    old.grade()
    assert old.reasons("13") == ["retested"]


def test_a_source_that_was_edited_before_the_upgrade_is_still_outdated(old):
    old.edit(Homework(square_points=8))
    assert set(old.exported().values()) == {None}


def test_a_migration_of_the_sources_that_was_killed_once_outdates_no_grade(old):
    with pytest.raises(KeyboardInterrupt), keeping_grades(old.course):
        (old.root / "source/hw/one.txt").write_text("1")
        raise KeyboardInterrupt
    with keeping_grades(old.course):
        (old.root / "source/hw/two.txt").write_text("2")
    assert old.exported() == GRADES
    (old.root / "source/hw/two.txt").write_text("3")
    assert old.reasons("11") == ["outdated"]


def test_a_migration_that_is_cut_off_starts_again_and_its_backup_can_be_restored(old):
    before = old.sql("select * from grader_fact")
    with mock.patch("grader.record.format_2._keep_verdicts", side_effect=OSError), pytest.raises(OSError):
        old.rows()
    assert old.sql("select * from grader_fact") == before
    assert old.exported() == GRADES
    shutil.copyfile(max(old.course.private.glob("backups/format-2*/*.db")), old.root / "gradebook.db")
    assert old.sql("select * from grader_fact") == before
    old.accept_restore()
    assert old.exported() == GRADES
