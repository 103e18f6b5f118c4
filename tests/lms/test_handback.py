from pathlib import Path
from zipfile import ZipFile

import pytest
from nbgrader.utils import notebook_hash

from grader.course.exchange import return_feedback
from grader.course.folder import open_course
from grader.errors import UsageError
from tests.lms.conftest import BROKEN, CONFIG, RIGHT, WRITTEN, WRONG, canvas, moodle


def zipped(teacher):
    shown = teacher.run("feedback", "hw1", "--zip", "back.zip")
    with ZipFile("back.zip") as archive:
        return archive.namelist(), shown


def test_pages_follow_the_marker(teacher):
    teacher.grade({"ada.ipynb": WRITTEN})
    assert "No mark yet for why" in teacher.run("feedback", "hw1")
    before = Path("feedback/ada/hw1/hw.html").read_bytes()
    with open_course().gradebook() as gradebook:
        grade = gradebook.find_grade("why", "hw", "hw1", "ada")
        grade.manual_score, grade.needs_manual_grade = 3.25, False
        gradebook.db.commit()
    assert zipped(teacher)[0] == ["ada/hw.html"]
    with ZipFile("back.zip") as archive:
        assert b"13.25" in archive.read("ada/hw.html") and b"13.25" not in before


def test_moodle_zip_has_the_participant_where_moodle_looks_for_it(teacher):
    teacher.grade({moodle(501, "Ada_Sample"): RIGHT})
    teacher.grade({"bo.ipynb": RIGHT})
    names, shown = zipped(teacher)
    assert names == ["Ada Sample_501_assignsubmission_file_/hw.html", "to-send-by-hand/bo/hw.html"]
    assert "bo  The LMS has no sure place" in shown


def test_only_final_pages_are_returned_and_they_are_as_many_as_the_exported_grades(teacher):
    teacher.grade({"ada.ipynb": WRITTEN})
    with pytest.raises(UsageError, match="No page shows a final grade"):
        zipped(teacher)
    teacher.grade({"bo.ipynb": RIGHT, "cy.ipynb": BROKEN})
    assert zipped(teacher)[0] == ["bo/hw.html"]
    assert [student for student, score in teacher.scores().items() if score] == ["bo"]
    assert "for 3 students." in teacher.run("feedback", "hw1", "--zip", "back.zip", "--unfinished")


@pytest.mark.parametrize(
    ("folder", "names"),
    [
        ("Team A_3_assignsubmission_file", ["Team A_3_assignsubmission_file_"]),
        ("Team A_8_assignsubmission_file", ["6", "7"]),  # An older Moodle would give it to participant 8.
        ("Team A_3_assignsubmission_file_", [f"Sample {n}_{n}_assignsubmission_file_" for n in (6, 7)]),
    ],
)
def test_a_moodle_groups_page_reaches_nobody_else_whichever_way_its_number_is_read(teacher, folder, names):
    header = "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)\n"
    rows = [f"Participant {n},Sample {n},Submitted,Team {team},,15,-\n" for n, team in enumerate("AAB", 6)]
    teacher.grade({f"{folder}/hw.ipynb": RIGHT}, "--worksheet", teacher.save(header + "".join(rows)))
    assert zipped(teacher)[0] == [f"{name}/hw.html" for name in names]


def test_canvas_zip_is_named_after_the_students_files_even_if_an_email_replaced_them(teacher):
    teacher.grade({"sampleada_LATE_4417_9001_hw_1.ipynb": WRONG, "team_2_4418_9002_work.ipynb": RIGHT})
    teacher.email("4417", RIGHT)
    assert zipped(teacher)[0] == ["sampleada_LATE_4417_9001_hw_1.html", "team_n2_4418_9002_work.html"]


def test_a_zip_is_written_whole_or_not_at_all_and_never_over_the_download(teacher, monkeypatch):
    teacher.grade({canvas(11): RIGHT, canvas(12): WRONG})
    with pytest.raises(UsageError, match="would be overwritten"):
        teacher.run("feedback", "hw1", "--zip", "download.zip")
    zipped(teacher)
    before = Path("back.zip").read_bytes()

    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(ZipFile, "write", fill_the_disk)
    with pytest.raises(UsageError, match="No space left"):
        zipped(teacher)
    assert Path("back.zip").read_bytes() == before


NBEXCHANGE = """
import pathlib
from nbgrader.exchange.abc import ExchangeReleaseFeedback

class ByStudentAndTime(ExchangeReleaseFeedback):
    def start(self):
        time = pathlib.Path("feedback", self.coursedir.student_id, "hw1/timestamp.txt").read_text()
        pathlib.Path(f"returned-{self.coursedir.student_id}").write_text(time)

c.ExchangeFactory.release_feedback = ByStudentAndTime
"""


def test_an_exchange_without_secrets_gets_the_final_pages_by_student_and_time(teacher):
    teacher.save(CONFIG + NBEXCHANGE, "nbgrader_config.py")
    for student, work in (("ada", RIGHT), ("bo", WRITTEN)):
        Path(f"submitted/{student}/hw1").mkdir(parents=True)
        teacher.save(work.file(), f"submitted/{student}/hw1/hw.ipynb")
        teacher.save("2026-10-01 12:00:00.250000 UTC", f"submitted/{student}/hw1/timestamp.txt")
    teacher.run("grade", "hw1")
    teacher.run("feedback", "hw1", "--exchange")
    returned = {file.name: file.read_text() for file in Path().glob("returned-*")}
    assert returned == {"returned-ada": "2026-10-01 12:00:00.250000 UTC"}


def test_exchange_returns_pages_to_those_who_submitted_there(teacher):
    for student in ("ada", "bo"):
        Path(f"submitted/{student}/hw1").mkdir(parents=True)
        teacher.save(WRONG.file(), f"submitted/{student}/hw1/hw.ipynb")
    teacher.save("2026-10-01 12:00:00 PDT", "submitted/ada/hw1/timestamp.txt")
    teacher.save("receipt", "submitted/ada/hw1/submission_secret.txt")
    assert "2 graded" in teacher.run("grade", "hw1")
    teacher.run("groups", "hw1", teacher.save("student,group\nada,Pair\nbo,Pair"))
    teacher.email("ada", RIGHT)
    assert "bo  Did not submit through the exchange" in teacher.run("feedback", "hw1", "--exchange")
    (page,) = Path("exchange/small/feedback").iterdir()
    assert page.stem == notebook_hash(secret="receipt", notebook_id="hw")
    assert page.read_bytes() == Path("feedback/ada/hw1/hw.html").read_bytes()
    page.unlink()
    return_feedback(open_course(), "hw1", "*")  # What `nbgrader release_feedback` does.
    assert page.is_file()
