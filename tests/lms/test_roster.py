import pytest
from typer.testing import CliRunner

from grader.cli.main import teachers_app
from grader.errors import UsageError
from tests.lms.conftest import RIGHT, WRONG, canvas, moodle

CLASS = "id,first name,last name,email\nada,Ada,Sample,ada@example.org\nbo,Bo,Sample,bo@example.org\n"
NAMESAKES = "id,name,email\nada1,Ada Sample,one@example.org\nada2,Ada Sample,two@example.org\n"
CANVAS = 'Student,ID,SIS User ID,SIS Login ID,Section\n"Sample, Ada",4417,S1,ada,A\n"Sample, Bo",4418,S2,bo,A'


def brightspace(number, name):
    return f"{number}-90210 - {name} - Jan 20, 2027 105 PM/hw.ipynb"


@pytest.mark.parametrize(
    ("file", "unlisted"),
    [
        (canvas(4417, "sampleada"), "4417"),
        (moodle(4417, "Ada Sample"), "4417"),
        (brightspace(4417, "Ada Sample"), "4417"),
        ("Homework_ada_attempt_2027-01-20-10-00-00_hw.ipynb", "ada"),
    ],
)
@pytest.mark.parametrize("roster_first", [True, False])
def test_one_person_is_one_student_whenever_the_roster_comes(teacher, file, unlisted, roster_first):
    if roster_first:
        teacher.roster(CLASS)
    teacher.grade({file: WRONG})
    assert "Handed in nothing for hw1: 1\n  bo (Bo Sample)" in teacher.roster(CLASS)
    teacher.grade({file.replace("hw.ipynb", "again.ipynb"): RIGHT})
    assert teacher.exported("student", "name", "score") == [
        ("ada" if roster_first else unlisted, "Ada Sample", "10"),
        ("bo", "Bo Sample", ""),
    ]


def test_a_roster_joins_the_moodle_ids_of_several_assignments(teacher):
    teacher.grade({moodle(501, "Ada Sample"): RIGHT})
    teacher.grade({moodle(801, "Ada Sample"): WRONG}, assignment="hw2")
    assert teacher.scores() == {"501": "10", "801": "4"}
    teacher.roster(CLASS)
    assert teacher.exported("student", "score")[:2] == [("501", "10"), ("501", "4")]


def test_namesakes_stay_apart_until_the_worksheet_says_who_is_who(teacher):
    teacher.roster(NAMESAKES)
    teacher.grade({moodle(501, "Ada Sample"): RIGHT, moodle(502, "Ada Sample"): WRONG})
    assert teacher.exported("student", "status")[2:] == [("ada1", "needs_review"), ("ada2", "needs_review")]
    teacher.roster(
        "Identifier,Full name,Email address,Grade,Maximum Grade\n"
        "Participant 502,Ada Sample,one@example.org,,10.00\nParticipant 501,Ada Sample,two@example.org,,10.00"
    )
    assert teacher.scores("email") == {"two@example.org": "10", "one@example.org": "4"}


def test_brightspace_namesakes_stay_apart_until_a_list_has_their_ids(teacher):
    teacher.roster(NAMESAKES)
    teacher.grade({brightspace(501, "Ada Sample"): RIGHT, brightspace(502, "Ada Sample"): WRONG})
    assert teacher.scores() == {"501": "10", "502": "4", "ada1": "", "ada2": ""}
    teacher.roster("email,brightspace id\none@example.org,502\ntwo@example.org,501")
    assert teacher.scores("email") == {"two@example.org": "10", "one@example.org": "4"}


@pytest.mark.parametrize("roster_first", [True, False])
def test_neither_of_two_namesakes_is_taken_for_the_one_on_the_list(teacher, roster_first):
    if roster_first:
        teacher.roster(CLASS)
    teacher.grade({moodle(501, "Bo Sample"): RIGHT, moodle(502, "Bo Sample"): WRONG})
    assert "not on the list: 2" in teacher.roster(CLASS)
    assert teacher.scores() == {"501": "10", "502": "4", "ada": "", "bo": ""}


def test_a_namesake_in_a_later_download_never_takes_the_others_place(teacher):
    teacher.roster(CLASS)
    teacher.grade({moodle(501, "Ada Sample"): RIGHT})
    teacher.grade({moodle(502, "Ada Sample"): WRONG})
    assert teacher.scores() == {"502": "4", "ada": "", "bo": ""}


def test_a_participant_number_that_equals_someone_elses_id_is_not_them(teacher):
    teacher.grade({moodle(7, "Cy Third"): RIGHT})
    teacher.roster("id,name\n7,Ada First\n8,Bo Second")
    teacher.grade({moodle(8, "Di Fourth"): WRONG})
    assert teacher.scores("name") == {"Cy Third": "10", "Ada First": "", "Bo Second": "", "Di Fourth": "4"}


def test_with_a_class_list_a_file_is_a_listed_students_or_nobodys(teacher):
    teacher.roster(CANVAS)
    shown = teacher.grade({"ada.ipynb": RIGHT, "homework.ipynb": WRONG, "mine/hw.ipynb": WRONG})
    assert teacher.scores() == {"4417": "10", "4418": ""}
    assert "homework.ipynb: its name fits nobody on the class list" in shown
    teacher.grade({"bo.ipynb": RIGHT, "Bo Sample.ipynb": WRONG})
    assert teacher.exported("status")[1] == ("needs_review",)


def test_importing_again_updates_even_after_a_spreadsheet_dropped_the_zeros(teacher):
    teacher.roster("id,name\n007,Ada Sample\n008,Bo Sample")
    shown = teacher.roster('id,name\n7,"Married, Ada"\n9,Cy Sample')
    assert "1 added, 1 updated.\n  007 (Married, Ada) was called Ada Sample" in shown
    assert "earlier list: 1\n  008" in shown


def test_nothing_is_imported_from_a_list_with_one_bad_row(teacher):
    teacher.roster(CLASS)
    with pytest.raises(UsageError, match="line 3: this row mixes the ids of the students ada and bo"):
        teacher.roster("id,name,email\ncy,Cy,cy@example.org\nada,Ada,bo@example.org")
    assert "on the class list: 2" in teacher.run("roster")


def test_grade_exits_with_1_while_a_file_belongs_to_nobody(teacher):
    def status():
        return CliRunner().invoke(teachers_app(), ["grade", "hw1"]).exit_code

    teacher.roster(CANVAS)
    teacher.grade({"ada.ipynb": RIGHT, "homework.ipynb": WRONG})
    assert status() == 1
    teacher.email("bo", WRONG)
    assert status() == 0
