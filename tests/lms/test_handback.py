from pathlib import Path
from zipfile import ZipFile

import pytest
from nbgrader.utils import notebook_hash

from grader.course.exchange import return_feedback
from grader.errors import UsageError


def zipped(teacher, *options):
    shown = teacher.run("feedback", "hw1", "--zip", "back.zip", *options)
    with ZipFile("back.zip") as archive:
        return archive.namelist(), shown


def test_pages_follow_the_marker(teacher):
    teacher.grade(None, "ada", written=None)
    assert "1 to mark" in teacher.run("feedback", "hw1")
    page = Path("feedback/ada/hw1/nb.html")
    before = page.read_bytes()
    with teacher.course.gradebook() as gradebook:
        grade = gradebook.find_grade("essay", "nb", "hw1", "ada")
        grade.manual_score, grade.needs_manual_grade = 3.25, False
        gradebook.db.commit()
    assert zipped(teacher)[0] == ["ada/nb.html"]
    with ZipFile("back.zip") as archive:
        assert b"3.25" in archive.read("ada/nb.html") and b"3.25" not in before


def test_moodle_zip_has_the_participant_where_moodle_looks_for_it(teacher):
    teacher.roster("id,name\nada,Ada Sample")
    teacher.grade("moodle", "501", "Ada_Sample")
    teacher.grade(None, "bo")
    names, shown = zipped(teacher)
    assert names == ["Ada Sample_501_assignsubmission_file_/nb.html"]
    assert "bo  Their work was not in the LMS's download" in shown


def test_canvas_zip_is_named_after_the_students_files(teacher):
    teacher.grade("canvas", "4417", "sampleada", upload="sampleada_LATE_4417_9001_hw_1.ipynb")
    teacher.grade("canvas", "4418", "team_2", upload="team_2_4418_9002_work.zip/nb.ipynb")
    teacher.grade("canvas", "4419", "samplecy", status="unreadable")
    names, shown = zipped(teacher)
    assert names == ["sampleada_LATE_4417_9001_hw_1.html", "team_n2_4418_9002_work.html"]
    assert "4419  Their work was not in" in shown


def test_the_download_is_never_overwritten(teacher):
    teacher.grade("canvas", "4419", "样本", upload="样本_4419_9003_hw.ipynb")
    with ZipFile("download.zip", "w") as archive:
        archive.writestr("样本_4419_9003_hw.ipynb", "")
    with pytest.raises(UsageError, match="would be overwritten"):
        teacher.run("feedback", "hw1", "--zip", "download.zip")


def test_exchange_returns_pages_to_those_who_submitted_there(teacher):
    for student in ("ada", "bo"):
        teacher.grade(None, student)
    Path("submitted/ada/hw1/timestamp.txt").write_text("2026-10-01 12:00:00 UTC", "utf-8")
    Path("submitted/ada/hw1/submission_secret.txt").write_text("receipt", "utf-8")
    assert "bo  Did not submit through the exchange" in teacher.run("feedback", "hw1", "--exchange")
    (page,) = Path("exchange/small/feedback").iterdir()
    assert page.stem == notebook_hash(secret="receipt", notebook_id="nb")
    assert page.read_bytes() == Path("feedback/ada/hw1/nb.html").read_bytes()
    page.unlink()
    return_feedback(teacher.course, "hw1", "*")  # What `nbgrader release_feedback` does.
    assert page.is_file()
