from pathlib import Path

import pytest

from grader.course.folder import open_course
from grader.errors import UsageError
from tests.lms.conftest import BROKEN, RIGHT, WRITTEN, WRONG, canvas, moodle

GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Homework 1 (7),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,3.00,30.00,(read only)
"Sample, Ada",1,S1,ada,A,3.00,,100
"Sample, Bo",2,S2,bo,A,2.00,,66
"Sample, Cy",3,S3,cy,A,1.00,12.00,33
"Sample, Di",4,S4,di,A,1.00,EX,33
"""
GERMAN = """ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Geändert (Bewertung);Kommentar
Teilnehmer/in1;Sample, Ada;Abgegeben;;7,50;Ja;-;"- gut;
weiter so"
Teilnehmer/in2;=Bo;Abgegeben;3,00;7,50;Ja;-;
Teilnehmer/in3;Cy;Keine Abgabe;;7,50;Ja;-;
"""
ENGLISH = """Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade)
Participant 1,Ada Sample,ada@example.org,Submitted,,15.00,-
"""
BLACKBOARD = "Last Name,First Name,Username,Student ID,hw1 [Total Pts: 30 Score] |77\nSample,Ada,ada,1,\n"


def upload(teacher, lms, sheet, *options):
    return teacher.run("export", "--format", lms, "--worksheet", teacher.save(sheet), *options)


@pytest.fixture
def mixed_class(teacher):
    teacher.configure(late_percent_per_day=10)
    teacher.roster("id\na\nb\nc\nd\ne\nf")
    teacher.run("due", "hw1", "2027-01-29 17:00 UTC")
    files = {"a/hw.ipynb": WRONG, "b/hw.ipynb": WRITTEN, "c/1.ipynb": RIGHT, "c/2.ipynb": WRONG}
    early = "".join(f"{student},2027-01-28 09:00 UTC\n" for student in "abcd")
    times = teacher.save(f"student,submitted\n{early}f,2027-01-31 09:00 UTC")
    teacher.grade({**files, "d/hw.ipynb": BROKEN, "f/hw.ipynb": RIGHT}, "--times", times)
    return teacher


def test_only_finished_work_has_a_score(mixed_class):
    assert mixed_class.exported("status", "score", "max_score", "auto_score", "late", "late_penalty") == [
        ("graded", "4", "15", "4", "no", "0"),
        ("needs_marking", "", "15", "10", "no", ""),
        ("needs_review", "", "15", "", "no", ""),
        ("unreadable", "", "15", "", "no", ""),
        ("missing", "", "15", "", "no", ""),
        ("graded", "7", "15", "10", "yes", "3"),
    ]
    assert "2 days late" in mixed_class.exported("late_reason")[-1][0]
    shown = mixed_class.run("export")
    assert (
        "2 graded, 4 left out" in shown
        and "b  No mark yet for why" in shown
        and "f  3 of 15 points off" in shown
    )
    rows = mixed_class.exported("score", "max_score", options=["--autograded-only"])
    assert rows == [(score, "10") for score in ("4", "10", "", "", "", "8")]


def test_by_exercise_and_totals_withhold_what_the_grade_does(mixed_class):
    assert mixed_class.exported("test_double", "test_square", "why", options=["--by-exercise"]) == [
        ("4", "0", "0"),
        ("4", "6", ""),
        *[("", "", "")] * 3,
        ("4", "6", "0"),
    ]
    for name in ("hw1", "hw2"):
        mixed_class.run("due", name, "2026-01-29 17:00 UTC")
    mixed_class.configure()
    mixed_class.grade({"a/hw.ipynb": RIGHT, "b/hw.ipynb": RIGHT}, assignment="hw2")
    rows = mixed_class.exported("hw1", "hw2", "total", "missing", "withheld", options=["--totals"])
    assert rows[:2] + rows[4:] == [
        ("4", "10", "14", "", ""),
        ("", "10", "", "", "hw1"),
        ("", "", "0", "hw1, hw2", ""),
        ("10", "", "10", "hw2", ""),
    ]


def test_many_left_out_are_summarised(teacher):
    teacher.roster("id\n" + "\n".join(f"s{number}" for number in range(100)))
    teacher.grade({"s0.ipynb": RIGHT})
    shown = teacher.run("export")
    assert "and 96 more" in shown and len(shown.splitlines()) < 10


def test_names_stay_whole_and_stay_text(teacher):
    names = ["Sample, Ada", "=1+1", "+A1", "-2+3", "@SUM(A1)", "样本"]
    teacher.grade({moodle(number, name): RIGHT for number, name in enumerate(names)})
    assert list(teacher.scores("name")) == ["Sample, Ada", "'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "样本"]
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_canvas_without_its_gradebook_gets_a_new_column(teacher):
    teacher.grade({canvas(4417, "sampleada"): RIGHT, "anon_Ab3xY_901_hw.ipynb": RIGHT})
    teacher.grade({canvas(4417, "sampleada"): BROKEN}, assignment="hw2")
    teacher.grade({"12.ipynb": WRONG})
    shown = teacher.run("export", "--format", "canvas", "--confirm", "new-column")
    assert "anonymous" in shown
    assert teacher.read("grades-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1"],
        ["    Points Possible", "", "", "", "", "15"],
        ["12", "", "", "12", "", "4"],  # Not under ID, where it would be some other Canvas user.
        ["sampleada", "4417", "", "", "", "10"],
    ]


def test_canvas_gradebook_lends_its_column_and_keeps_grades_given_there(teacher):
    teacher.grade(
        {canvas(1, "sampleada"): WRONG, canvas(4, "sampledi"): RIGHT, canvas(5, "sampleada"): RIGHT}
    )
    teacher.grade({"bo.ipynb": RIGHT})
    with pytest.raises(UsageError, match=r"--column; it has: Quiz \(5\), Homework 1 \(7\)"):
        upload(teacher, "canvas", GRADEBOOK)
    shown = upload(teacher, "canvas", GRADEBOOK, "--column", "homework 1")
    rows = teacher.read("grades-canvas.csv")
    assert [row[5:] for row in rows] == [["Homework 1 (7)"], ["30"], ["8"], ["20"]]
    assert rows[2][:5] == ["Sample, Ada", "1", "S1", "ada", "A"]
    assert "out of 30" in shown and "keeps 12.00" in shown and "5 (sampleada)  No row" in shown
    with pytest.raises(UsageError, match="Points Possible"):
        upload(teacher, "canvas", GRADEBOOK.replace("30.00", "###"), "--column", "homework 1")


def test_moodle_worksheet_is_filled_in_its_own_language_and_overwrites_nothing_else(teacher):
    teacher.grade({moodle(1, "Sample, Ada"): RIGHT, moodle(2, "=Bo"): BROKEN})
    teacher.grade({moodle(77, "Sample, Ada"): WRONG}, assignment="hw2")
    unknown = GERMAN.replace("Bewertung;Bestwertung", "Arvosana;Maksimi")
    for sheet, grade in ((GERMAN, "5,00"), (unknown, "5,00"), (unknown.replace("7,50", "30"), "20.00")):
        assert "hw1: 1 graded, 2 left out" in upload(teacher, "moodle", sheet)
        expected = [row[:-1] for row in teacher.read("list.csv", ";")]
        expected[1][3], expected[2][1], expected[2][3] = grade, "'=Bo", ""
        assert teacher.read("grades-moodle.csv", ";") == expected


def test_extra_credit_is_capped_because_moodle_would_skip_the_row(teacher):
    teacher.grade({moodle(1, "Ada Sample"): RIGHT})
    with open_course().gradebook() as gradebook:
        gradebook.find_grade("test_square", "hw", "hw1", "1").extra_credit = 9
        gradebook.db.commit()
    upload(teacher, "moodle", ENGLISH)
    assert teacher.read("grades-moodle.csv")[1][4] == "15.00"


def test_work_from_a_folder_finds_its_row_once_the_assignment_is_named(teacher):
    teacher.roster("username,email\nada,ada@example.org")
    teacher.grade({"ada.ipynb": RIGHT})
    teacher.grade({"ada.ipynb": WRONG}, assignment="hw2")
    with pytest.raises(UsageError, match="hw1, hw2. Choose with --assignment"):
        upload(teacher, "moodle", ENGLISH)
    upload(teacher, "moodle", ENGLISH, "--assignment", "hw2")
    assert teacher.read("grades-moodle.csv")[1][4] == "4.00"


def test_a_worksheet_that_does_not_fit_is_refused_and_untouched(teacher):
    teacher.grade({moodle(1, "Ada Sample"): RIGHT})
    for lms, sheet, options, message in [
        ("moodle", ENGLISH, ["--to", "./list.csv"], "is the worksheet"),
        ("moodle", ENGLISH, ["--assignment", "hw2"], "Nothing is graded yet in hw2"),
        ("moodle", ENGLISH.replace("Participant 1", "Participant 9"), [], "another assignment"),
        (
            "moodle",
            ENGLISH.replace("Maximum grade", "Scale").replace("15.00", "Pass"),
            [],
            "no maximum grade",
        ),
        ("moodle", ENGLISH + ENGLISH.splitlines()[1], [], "line 3: Participant 1 is also on line 2"),
        (
            "moodle",
            GERMAN.replace("7,50", "1,50", 1),
            [],
            "line 2: the maximum grade is '1,50', but in other",
        ),
        ("moodle", GRADEBOOK, [], "is from Canvas, not from Moodle"),
        ("blackboard", BLACKBOARD.replace("Score", "Percentage"), [], "primary display to Score"),
    ]:
        with pytest.raises(UsageError, match=message):
            upload(teacher, lms, sheet, *options)
        assert Path("list.csv").read_text("utf-8") == sheet
        assert not list(Path().glob("grades*"))


def test_blackboard_and_brightspace_without_their_gradebooks(teacher):
    teacher.grade({"4411-90210 - Ada Sample - Jan 20, 2027 105 PM/hw.ipynb": WRONG})
    with pytest.raises(UsageError, match="No student has an id that Brightspace imports by"):
        teacher.run("export", "--format", "brightspace")
    teacher.roster("username,name\nada,Ada Sample")
    teacher.run("export", "--format", "brightspace", "--confirm", "new-column")
    assert teacher.read("grades-brightspace.csv") == [
        ["Username", "hw1 Points Grade <Numeric MaxPoints:15>", "End-of-Line Indicator"],
        ["ada", "4", "#"],
    ]
    teacher.run("export", "--format", "blackboard", "--confirm", "new-column")
    assert [row[2:] for row in teacher.read("grades-blackboard.csv")] == [["Username", "hw1"], ["ada", "4"]]
