from pathlib import Path

import pytest

from grader.errors import UsageError

GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Homework 1 (7),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,3.00,20.00,(read only)
"Sample, Ada",1,S1,ada,A,3.00,,100
"Sample, Bo",2,S2,bo,A,2.00,,66
"Sample, Cy",3,S3,cy,A,1.00,12.00,33
"Sample, Di",4,S4,di,A,1.00,EX,33
"""
GERMAN = """ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Zuletzt geändert (Bewertung);Kommentar
Teilnehmer/in1;Sample, Ada;Abgegeben;;15,00;Ja;-;"- gut;
weiter so"
Teilnehmer/in2;=Bo;Abgegeben;;15,00;Ja;-;
Teilnehmer/in3;Cy;Keine Abgabe;;15,00;Ja;-;
"""
ENGLISH = """Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade)
Participant 1,Ada Sample,ada@example.org,Submitted,,10.00,-
"""


def moodle(teacher, text, *options):
    return teacher.run("export", "--format", "moodle", "--worksheet", teacher.save(text), *options)


@pytest.fixture
def mixed_class(teacher):
    teacher.roster("id\na\nb\nc\nd\ne\nf\ng")
    teacher.grade(None, "a", auto=2.5)
    teacher.grade(None, "b", written=None)
    teacher.grade(None, "c", status="needs_review")
    teacher.grade(None, "d", status="unreadable")
    teacher.grade(None, "f", timestamp="2026-10-06 12:00")
    teacher.course.submitted("g", "hw1").mkdir(parents=True)
    return teacher


def test_only_finished_work_has_a_score(mixed_class):
    assert mixed_class.exported("status", "score", "max_score", "auto_score", "late", "late_penalty") == [
        ("graded", "6.5", "10", "2.5", "no", "0"),
        ("needs_marking", "", "10", "6", "no", ""),
        ("needs_review", "", "10", "", "no", ""),
        ("unreadable", "", "10", "", "no", ""),
        ("missing", "", "10", "", "no", ""),
        ("graded", "0", "10", "6", "yes", "10"),
        ("needs_review", "", "10", "", "no", ""),
    ]
    shown = mixed_class.run("export")
    for line in (
        "2 graded, 5 left blank",
        "b  No mark yet for essay",
        "d  The cause of unr",
        "g  Handed in but",
    ):
        assert line in shown


def test_autograded_only_waits_for_no_marker_but_still_for_a_review(mixed_class):
    rows = mixed_class.exported("score", "max_score", options=["--autograded-only"])
    assert rows == [(score, "6") for score in ("2.5", "6", "", "", "", "0", "")]


def test_many_left_out_are_summarised(teacher):
    teacher.roster("id\n" + "\n".join(f"s{number}" for number in range(100)))
    teacher.grade(None, "s0")
    shown = teacher.run("export")
    assert "and 96 more" in shown and len(shown.splitlines()) < 10


def test_names_stay_whole_and_stay_text(teacher):
    for number, name in enumerate(["Sample, Ada", "=1+1", "+A1", "-2+3", "@SUM(A1)", "样本"]):
        teacher.grade("moodle", str(number), name)
    names = [name for (name,) in teacher.exported("name")]
    assert names == ["Sample, Ada", "'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "样本"]
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_canvas_file_needs_no_roster(teacher):
    teacher.grade("canvas", "4417", "sampleada")
    teacher.grade("canvas", "4417", "sampleada", "hw2", status="unreadable")
    teacher.grade("canvas", "anon_Ab3xY")
    teacher.grade(None, "12", auto=0)
    assert "anonymous" in teacher.run("export", "--format", "canvas")
    assert teacher.read("grades-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1", "hw2"],
        ["    Points Possible", "", "", "", "", "10", "10"],
        ["12", "", "", "12", "", "4", ""],  # Not under ID, where it would be some other Canvas user.
        ["sampleada", "4417", "", "", "", "10", ""],
    ]


def test_canvas_gradebook_lends_its_column_and_keeps_grades_given_there(teacher):
    teacher.grade("canvas", "1", "sampleada", auto=3)
    teacher.grade(None, "bo", written=None)
    teacher.grade("canvas", "4", "sampledi")
    teacher.grade("canvas", "5", "sampleada")
    command = ("export", "--format", "canvas", "--worksheet", teacher.save(GRADEBOOK))
    with pytest.raises(UsageError, match=r"--column; it has: Quiz \(5\), Homework 1 \(7\)"):
        teacher.run(*command)
    shown = teacher.run(*command, "--column", "homework 1")
    rows = teacher.read("grades-canvas.csv")
    assert [row[5:] for row in rows] == [["Homework 1 (7)"], ["20"], ["14"], [""], ["12.00"], ["EX"]]
    assert rows[2][:5] == ["Sample, Ada", "1", "S1", "ada", "A"]
    assert "Scaled from 10 points to 20" in shown and "5 (sampleada)  No row" in shown


@pytest.mark.parametrize("headings", ["Bewertung;Bestwertung", "Arvosana;Maksimi"])
def test_moodle_worksheet_is_filled_in_its_own_language_and_scale(teacher, headings):
    teacher.grade("moodle", "1", "Sample, Ada", auto=3)
    teacher.grade("moodle", "2", "=Bo", status="unreadable")
    teacher.grade("moodle", "77", "Sample, Ada", "hw2")
    shown = moodle(teacher, GERMAN.replace("Bewertung;Bestwertung", headings))
    expected = teacher.read("list.csv", ";")
    expected[1][3], expected[2][1] = "10,50", "'=Bo"
    assert teacher.read("grades-moodle.csv", ";") == expected
    assert "hw1: 1 graded, 2 left blank" in shown and "Scaled from 10 points to 15" in shown


def test_extra_credit_is_capped_because_moodle_would_skip_the_row(teacher):
    teacher.grade("moodle", "1", "Ada Sample", written=5)
    assert "capped 1" in moodle(teacher, ENGLISH)
    assert teacher.read("grades-moodle.csv")[1][4] == "10.00"


def test_work_from_the_exchange_finds_its_row_once_the_assignment_is_named(teacher):
    teacher.roster("username,email\nada,ada@example.org")
    teacher.grade(None, "ada")
    teacher.grade(None, "ada", assignment="hw2", auto=0)
    with pytest.raises(UsageError, match="hw1 or hw2. Choose with --assignment"):
        moodle(teacher, ENGLISH)
    moodle(teacher, ENGLISH, "--assignment", "hw2")
    assert teacher.read("grades-moodle.csv")[1][4] == "4.00"


@pytest.mark.parametrize(
    ("worksheet", "options", "message"),
    [
        (ENGLISH, ["--to", "./list.csv"], "is the worksheet"),
        (ENGLISH, ["--assignment", "hw2"], "Nothing is graded yet in hw2"),
        (ENGLISH.replace("Participant 1", "Participant 9"), [], "another assignment"),
        (ENGLISH.replace("Maximum grade", "Scale").replace("10.00", "Fail Pass"), [], "no maximum grade"),
        (ENGLISH + ENGLISH.splitlines()[1], [], "line 3: Participant 1 is also on line 2"),
        (
            GERMAN.replace("15,00", "1,50", 1),
            [],
            "line 2: the maximum grade is '1,50', but in other rows it is 15",
        ),
        (GRADEBOOK, [], "not a Moodle grading worksheet"),
    ],
)
def test_a_worksheet_that_does_not_fit_is_refused_and_untouched(teacher, worksheet, options, message):
    teacher.grade("moodle", "1", "Ada Sample")
    with pytest.raises(UsageError, match=message):
        moodle(teacher, worksheet, *options)
    assert Path("list.csv").read_text("utf-8") == worksheet
    assert not Path("grades-moodle.csv").exists()
