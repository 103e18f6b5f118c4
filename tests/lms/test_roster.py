import pytest

from grader.errors import UsageError
from grader.gradebook.roster import identify

CLASS = "id,first name,last name,email\nada,Ada,Sample,ada@example.org\nbo,Bo,Sample,bo@example.org\n"
NAMESAKES = "id,name,email\nada1,Ada Sample,one@example.org\nada2,Ada Sample,two@example.org\n"
CANVAS = (
    'Student,ID,SIS User ID,SIS Login ID,Section\n"Sample, Ada",4417,S1,ada,A\n"Sample, Bo",4418,S2,bo,A\n'
)


def test_without_a_roster_a_student_is_their_lms_id(teacher):
    student_of = identify(teacher.course)
    found = [
        student_of("canvas", "4417", "sampleada"),
        student_of("moodle", "9", "Bo"),
        student_of(None, "cy", None),
    ]
    assert found == ["4417", "9", "cy"]


@pytest.mark.parametrize(("lms", "name"), [("canvas", "sampleada"), ("moodle", "Ada Sample")])
@pytest.mark.parametrize("roster_first", [True, False])
def test_one_person_is_one_student_whenever_the_roster_comes(teacher, lms, name, roster_first):
    if roster_first:
        teacher.roster(CLASS)
    student = teacher.grade(lms, "4417", name)
    shown = teacher.roster(CLASS)
    assert student == ("ada" if roster_first else "4417")
    assert teacher.students() == {student: ("Ada", "Sample"), "bo": ("Bo", "Sample")}
    assert "Handed in nothing for hw1: 1\n  bo (Bo Sample)" in shown
    assert identify(teacher.course)(lms, "4417", name) == student
    assert set(teacher.exported("student", "score")) == {(student, "10"), ("bo", "")}


def test_a_roster_joins_the_moodle_ids_of_several_assignments(teacher):
    teacher.grade("moodle", "501", "Ada Sample")
    teacher.grade("moodle", "801", "Ada Sample", "hw2", auto=1)
    assert teacher.exported("student", "status") == [("501", "graded"), ("801", "graded")]
    teacher.roster(CLASS)
    assert teacher.exported("student", "assignment", "score")[:2] == [
        ("501", "hw1", "10"),
        ("501", "hw2", "5"),
    ]
    assert identify(teacher.course)("moodle", "801", "Ada Sample") == "801"
    assert identify(teacher.course)("moodle", "990", "Ada Sample") == "501"


def test_namesakes_stay_apart_until_the_worksheet_says_who_is_who(teacher):
    teacher.roster(NAMESAKES)
    teacher.grade("moodle", "501", "Ada Sample")
    teacher.grade("moodle", "502", "Ada Sample", auto=1)
    assert teacher.exported("student", "status")[2:] == [("ada1", "needs_review"), ("ada2", "needs_review")]
    teacher.roster(
        "Identifier,Full name,Email address,Grade,Maximum Grade\n"
        "Participant 502,Ada Sample,one@example.org,,10.00\nParticipant 501,Ada Sample,two@example.org,,10.00"
    )
    assert teacher.exported("email", "score") == [("two@example.org", "10"), ("one@example.org", "5")]
    assert len(teacher.students()) == 2


def test_a_namesake_who_is_not_on_the_list_never_takes_the_others_place(teacher):
    teacher.roster(CLASS)
    student_of = identify(teacher.course, "hw2")
    assert [student_of("moodle", each, "Bo Sample") for each in ("1", "2")] == ["bo", "2"]
    assert [teacher.grade("moodle", each, "Ada Sample") for each in ("501", "502")] == ["ada", "502"]
    assert identify(teacher.course)("moodle", "801", "Ada Sample") == "801"
    assert ("ada", "The work of 502 has the same name.") in teacher.exported("student", "notes")


def test_neither_of_two_namesakes_in_a_download_is_taken_for_the_one_on_the_list(teacher):
    teacher.roster(CLASS)
    student_of = identify(teacher.course, "hw1", ["Bo Sample", "Ada Sample", "Bo Sample"])
    assert [student_of("moodle", "1", "Bo Sample"), student_of("moodle", "2", "Ada Sample")] == ["1", "ada"]


def test_a_late_roster_gives_neither_of_two_namesakes_to_its_one(teacher):
    for participant in ("501", "502"):
        teacher.grade("moodle", participant, "Ada Sample")
    assert "not on the list: 2" in teacher.roster(CLASS)
    assert set(teacher.students()) == {"501", "502", "ada", "bo"}


def test_a_participant_number_that_equals_someone_elses_id_is_not_them(teacher):
    teacher.grade("moodle", "7", "Cy Sample")
    teacher.roster("id,name\n7,Ada Sample\n8,Bo Sample")
    assert teacher.grade("moodle", "8", "Di Sample") == "moodle-8"
    assert teacher.exported("name", "score") == [
        ("Cy Sample", "10"),
        ("Ada Sample", ""),
        ("Bo Sample", ""),
        ("Di Sample", "10"),
    ]


def test_work_under_a_login_belongs_to_the_canvas_student(teacher):
    teacher.roster(CANVAS)
    assert teacher.grade(None, "ada") == "ada"
    assert teacher.exported("student", "status") == [("4417", "graded"), ("4418", "missing")]


def test_importing_again_updates_even_after_a_spreadsheet_dropped_the_zeros(teacher):
    teacher.roster("id,name\n007,Ada Sample\n008,Bo Sample")
    shown = teacher.roster('id,name\n7,"Married, Ada"\n9,Cy Sample')
    assert (
        "1 added, 1 updated.\n  007 (Married, Ada) was called Ada Sample" in shown
        and "earlier list: 1\n  008" in shown
    )
    assert teacher.students() == {
        "007": ("Ada", "Married"),
        "008": (None, "Bo Sample"),
        "9": (None, "Cy Sample"),
    }


def test_a_student_removed_from_the_gradebook_is_off_the_list(teacher):
    teacher.roster(CLASS)
    with teacher.course.gradebook() as gradebook:
        gradebook.remove_student("bo")
    teacher.grade(None, "ada")
    assert "Everyone handed in hw1" in teacher.run("roster")


def test_nothing_is_imported_from_a_list_with_one_bad_row(teacher):
    teacher.roster(CLASS)
    before = teacher.students()
    with pytest.raises(UsageError, match="line 3: this row mixes the ids of the students ada and bo"):
        teacher.roster("id,name,email\ncy,Cy,cy@example.org\nada,Ada,bo@example.org")
    assert teacher.students() == before


def test_a_roster_from_a_newer_grader_is_refused(teacher):
    (teacher.course.private / "roster.jsonl").write_text('{"version": 2}', "utf-8")
    with pytest.raises(UsageError, match="newer grader"):
        teacher.run("roster")
