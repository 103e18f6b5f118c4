import pytest

from grader.course.folder import open_course
from grader.errors import UsageError
from tests.lms.conftest import RIGHT, WRONG, canvas, moodle

ENGLISH = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
FRENCH = (
    "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Note,Note maximale,Modifiable,Remis,Noté,Avis"
)
UNKNOWN = "Tunniste,Koko nimi,Sposti,Vaihe,Porukka,Arvosana,Maksimi,Muutettavissa,Palautus,Arviointi,Palaute"
SENT, ON_TIME = "Submitted for grading", "Friday, 29 January 2021, 4:00 PM"
# The groups' ids are the numbers of participants in the other group.
TEAMS = {moodle(7, "Team A"): RIGHT, moodle(8, "Team B"): WRONG}


def sheet(teacher, header=ENGLISH, groups="ABAB", blind=False, **rows):
    """The participants 6 to 9, or a to d. Each row is a status and a time."""
    lines = [header.split(",")]
    for number, (letter, group) in enumerate(zip("abcd", groups or "    ", strict=True), 6):
        status, time = rows.get(letter, (SENT, ON_TIME))
        identity = [f"Participant {number}", f"Sample {letter.upper()}", f"{letter}@example.org"]
        lines.append([*identity, status, f"Team {group}", "", "15", "Yes", f'"{time}"', "-", ""])
    hidden = {1, 2} if blind else set()
    kept = [column for column in range(11) if column not in hidden and (groups or column != 4)]
    return teacher.save("\n".join(",".join(line[each] for each in kept) for line in lines), "sheet.csv")


def uploaded(teacher):
    teacher.run("export", "--format", "moodle", "--worksheet", "sheet.csv")
    header, *rows = teacher.read("grades-moodle.csv")
    return [row[rows[0].index("15") - 1] for row in rows]


@pytest.mark.parametrize(("header", "blind"), [(FRENCH, False), (UNKNOWN, False), (UNKNOWN, True)])
def test_a_groups_id_is_not_a_participants(teacher, header, blind):
    teacher.grade(TEAMS, "--worksheet", sheet(teacher, header, blind=blind))
    assert uploaded(teacher) == ["10.00", "4.00", "10.00", "4.00"]
    assert teacher.scores() == {"6": "10", "7": "4", "8": "10", "9": "4"}


@pytest.mark.parametrize("is_listed", [True, False])
def test_groups_graded_without_the_worksheet_reach_nobody_until_it_comes(teacher, is_listed):
    file = sheet(teacher)
    if is_listed:
        teacher.run("roster", file)
    teacher.grade(TEAMS)
    assert {name for name, score in teacher.scores("name").items() if score} == {"Team A", "Team B"}
    with pytest.raises(UsageError, match="is by groups"):
        uploaded(teacher)
    with open_course().gradebook() as gradebook:
        gradebook.find_grade("test_square", "hw", "hw1", "8").manual_score = 1
        gradebook.db.commit()
    teacher.grade(TEAMS, "--worksheet", file)
    assert uploaded(teacher) == ["10.00", "5.00", "10.00", "5.00"]
    assert teacher.scores("name") == {"Sample A": "10", "Sample B": "5", "Sample C": "10", "Sample D": "5"}
    assert "no known group" in teacher.grade({moodle(7, "Team A"): WRONG, moodle(9, "Team C"): RIGHT})
    assert uploaded(teacher) == ["4.00", "5.00"] * 2


def test_a_students_worksheet_gives_drafts_times_and_extensions(teacher):
    teacher.configure(late_percent_per_day=10)
    teacher.run("due", "hw1", "2094-01-29 17:00 Europe/Paris")  # Still to come.
    files = {moodle(number, f"Sample {letter}"): RIGHT for number, letter in enumerate("ABCD", 6)}
    sunday = "dimanche 31 janvier 2094, 09:00"
    rows = {
        "a": ("Remis", "vendredi 29 janvier 2094, 16:59"),
        "b": ("Brouillon (non remis)", "vendredi 29 janvier 2094, 16:00"),
        "c": ("Remis - En retard de 1 jour 16 heures", sunday),
        "d": ('"Remis - Prolongation accordée jusqu\'au : samedi 30 janvier 2094, 17:00"', sunday),
    }
    teacher.grade(files, "--worksheet", sheet(teacher, FRENCH, "", **rows))
    assert uploaded(teacher) == ["10.00", "", "", ""]  # The first was here before the deadline, in any zone.
    teacher.configure(late_percent_per_day=10, time_zone="Europe/Paris")
    assert uploaded(teacher) == ["10.00", "", "7.00", "8.50"]
    teacher.grade(files, "--worksheet", sheet(teacher, FRENCH, "", **{**rows, "b": ("Remis", sunday)}))
    assert uploaded(teacher) == ["10.00", "7.00", "7.00", "8.50"]
    sheet(teacher, FRENCH, "", **{**rows, "a": ("Remis", sunday), "b": ("Remis", sunday)})
    assert uploaded(teacher) == ["", "7.00", "7.00", "8.50"]


def test_blind_marking_and_a_draft_that_only_the_export_sees(teacher):
    shown = teacher.grade({moodle(6, "Participant"): RIGHT, moodle(7, "Participant"): WRONG})
    assert "2 graded" in shown and teacher.exported("notes") == [("",), ("",)]
    sheet(teacher, groups="", blind=True, b=("Draft (not submitted)", ON_TIME))
    assert uploaded(teacher) == ["10.00", "", "", ""]
    teacher.run("roster", sheet(teacher, groups=""))
    assert teacher.scores("name") == {"Sample A": "10", "Sample B": "", "Sample C": "", "Sample D": ""}


def test_the_worksheet_of_another_assignment_is_refused(teacher):
    with pytest.raises(UsageError, match="no row for 1 of the 1"):
        teacher.grade({moodle(106, "Sample A"): RIGHT}, "--worksheet", sheet(teacher, groups=""))


@pytest.mark.parametrize(
    "download",
    [
        {canvas(11, "pair1"): RIGHT},
        {"Homework_Pair 1_attempt_2027-01-20-10-00-00_hw.ipynb": RIGHT},
        {"77-90210 - Pair 1 - Jan 20, 2027 105 PM/hw.ipynb": RIGHT},
    ],
)
def test_groups_may_come_after_the_download_and_be_changed(teacher, caplog, download):
    teacher.roster("canvas id,name,email\n11,Ada One,\n12,Bo Two,bo@example.org\n13,Cy Three,")
    teacher.grade(download)
    assert "run `grader groups hw1 FILE`" in caplog.text
    teacher.run("groups", "hw1", teacher.save("Student;Team\nOne, Ada;Pair 1\nBO@example.org;pair 1\n13;"))
    assert teacher.scores() == {"11": "10", "12": "10", "13": ""}
    corrected = teacher.save("id,group\n11,Pair 1\n13,Pair 1")
    assert "In no group: 12" in teacher.run("groups", "hw1", corrected, "--correct")
    teacher.grade(download)
    assert teacher.scores() == {"11": "10", "12": "", "13": "10"}


def test_a_worksheet_may_give_a_group_wholly_new_members(teacher):
    head = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
    for one, other in ("Red", "Blue"), ("Blue", "Red"):
        rows = f"Participant 6,Ada One,Submitted,{one},,15\nParticipant 7,Bo Two,Submitted,{other},,15\n"
        teacher.grade({moodle(3, "Red"): RIGHT}, "--worksheet", teacher.save(head + rows))
    assert "Red: 7" in teacher.run("groups", "hw1")


def test_a_groups_name_decides_where_canvas_names_no_member(teacher):
    teacher.roster("username,name,canvas id\na,Ada One,\nb,Bo Two,12\nc,Cy Three,\nd,Di Four,")
    teacher.run("groups", "hw1", teacher.save("student,group\na,Pair 1\nb,Pair 2\nc,Pair 1\nd,Pair 3"))
    teacher.grade({canvas(11, "pair1"): RIGHT, canvas(12, "pair3"): WRONG})
    assert teacher.scores("name") == {"Ada One": "10", "Bo Two": "", "Cy Three": "10", "Di Four": "4"}


def test_a_name_that_fits_a_group_and_a_student_outside_it_is_nobodys(teacher):
    teacher.roster("id,name\n1,Ada One\n2,Bo Two\n3,Cy Three")
    teacher.run("groups", "hw1", teacher.save("student,group\n1,1\n2,1\n3,2"))
    assert "the group 2 and the student 2" in teacher.grade({"1/hw.ipynb": WRONG, "2/hw.ipynb": RIGHT})
    assert teacher.scores() == {"1": "4", "2": "4", "3": ""}


def test_a_lone_file_that_only_looks_like_canvass_makes_no_student(teacher):
    teacher.roster("canvas id,name\n11,Ada One")
    with pytest.raises(UsageError, match="fits nobody on the class list"):
        teacher.run("grade", "hw1", teacher.save(RIGHT.file(), "homework_2027_01_30.ipynb"))
    teacher.run("grade", "hw1", teacher.save(RIGHT.file(), canvas(11)))
    assert teacher.scores() == {"11": "10"}


def test_totals_are_withheld_until_moodles_numbers_are_joined(teacher):
    teacher.grade({moodle(6, "Ada One"): RIGHT, moodle(7, "Bo Two"): RIGHT})
    teacher.grade({moodle(16, "Ada One"): WRONG}, assignment="hw2")
    teacher.run("due", "hw2", "2026-01-29 17:00 UTC")
    totals = teacher.exported("name", "total", options=["--totals"])
    assert totals == [("Ada One", ""), ("Ada One", ""), ("Bo Two", "10")]
    teacher.roster("name\nAda One")
    assert ("Ada One", "14") in teacher.exported("name", "total", options=["--totals"])


def test_a_bad_list_of_groups_or_times_changes_nothing(teacher):
    teacher.roster("id,name\n1,Ada Sample\n2,Ada Sample\n3,Cy Sample")
    for text, message in [
        ("student,group\n3,A\n4,A", "line 3: '4' is no known student"),
        ("student,group\n3,A\nAda Sample,A", "line 3: 'Ada Sample' fits 1 and 2"),
        ("student,group\n3,A\nCy Sample,B", "line 3: 3 is in A on an earlier line"),
        ("student,section\n3,A", "no column is headed 'group'"),
    ]:
        with pytest.raises(UsageError, match=message):
            teacher.run("groups", "hw1", teacher.save(text))
    for text, message in [
        ("student,submitted\n3,01/02/2027 9:00 UTC", "line 2: 01/02/2027 does not show which number"),
        ("student,submitted\n3,2027-01-02 9:00", "line 2: The time zone .* c.Grader.time_zone"),
        ("student,submitted\n3,2027-01-02 9:00Z\n3,2027-01-03 9:00Z", "line 3: 3 has another time"),
        ("student,submitted\n9,2027-01-02 9:00Z", "'9' is no known student"),
    ]:
        with pytest.raises(UsageError, match=message):
            teacher.grade({"3.ipynb": RIGHT}, "--times", teacher.save(text))
    shown = teacher.run("groups", "hw1") + teacher.run("roster")
    assert "Groups in hw1: 0" in shown and "Handed in" not in shown


def test_times_may_come_later_and_be_taken_back(teacher):
    teacher.configure(late_percent_per_day=10, time_zone="Asia/Tokyo")
    teacher.run("due", "hw1", "2027-01-29 17:00")
    teacher.grade({"sample_LATE_1011_901_hw.ipynb": RIGHT, canvas(1012): RIGHT})
    assert teacher.scores() == {"1011": "", "1012": "10"}
    times = 'Student,Date,Time\n"1,011",01/02/2027,9:00\n1012,29/01/2027,4:59 PM'
    teacher.run("grade", "hw1", "--times", teacher.save(times))
    assert teacher.scores() == {"1011": "5.5", "1012": "10"}
    teacher.run("undo")
    assert teacher.scores() == {"1011": "", "1012": "10"}
    teacher.email("newcomer", RIGHT, "--new")
    teacher.grade({canvas(1012): RIGHT}, "--times", teacher.save(f"{times}\nnewcomer,30/01/2027,9:00"))
    assert teacher.scores() == {"1011": "5.5", "1012": "10", "newcomer": "8.5"}
    old_times = teacher.save("student,submitted\n1012,2027-01-29 16:59")
    teacher.grade({"sample_LATE_1012_2000_hw.ipynb": WRONG}, "--times", old_times)
    assert teacher.scores()["1012"] == ""


def test_an_extension_that_a_worksheet_takes_back_withholds_the_grade(teacher):
    teacher.configure(late_percent_per_day=10, time_zone="Europe/Paris")
    teacher.run("due", "hw1", "2027-01-29 17:00")
    files, sunday = (
        {moodle(6, "Sample A"): RIGHT, moodle(7, "Sample B"): RIGHT},
        "Sunday, 31 January 2027, 9:00 AM",
    )
    extended = (f'"{SENT} - Extension granted until: Monday, 1 February 2027, 5:00 PM"', sunday)
    teacher.grade(files, "--worksheet", sheet(teacher, groups="", a=extended))
    assert uploaded(teacher)[0] == "10.00"
    sheet(teacher, groups="", a=(f"{SENT} - 1 day 16 hours late", sunday))
    assert uploaded(teacher)[0] == ""
    teacher.grade(files, "--worksheet", "sheet.csv")
    assert teacher.scores()["6"] == ""
    teacher.grade(files, "--worksheet", sheet(teacher, groups="", a=extended))
    assert uploaded(teacher)[0] == "10.00"


@pytest.mark.parametrize(("friday", "monday"), [("2027-11-05", "2027-11-08"), ("2027-03-12", "2027-03-15")])
@pytest.mark.parametrize("course_zone", ["America/New_York", ""])
def test_an_extension_ends_at_the_same_time_of_day_after_the_clocks_change(
    teacher, friday, monday, course_zone
):
    teacher.configure(late_percent_per_day=10, time_zone=course_zone)
    teacher.run("due", "hw1", f"{friday} 17:00 America/New_York")
    times = f"student,submitted\na,{monday} 16:59 America/New_York\nb,{monday} 17:01 America/New_York"
    teacher.grade({"a/hw.ipynb": RIGHT, "b/hw.ipynb": RIGHT}, "--times", teacher.save(times))
    for student in "ab":
        teacher.run("extend", "hw1", student, "--days", 3)
    assert teacher.scores() == {"a": "10", "b": "8.5"}


def test_moodles_older_layout_with_a_folder_for_each_member_is_by_groups_too(teacher):
    works = {"A": RIGHT, "B": WRONG}
    files = {
        moodle(number, f"Team {group}-Sample {letter}"): works[group]
        for number, (letter, group) in enumerate(zip("ABCD", "ABAB", strict=True), 6)
    }
    teacher.grade(files, "--worksheet", sheet(teacher))
    assert uploaded(teacher) == ["10.00", "4.00", "10.00", "4.00"]
    teacher.email("b@example.org", RIGHT)
    assert uploaded(teacher) == ["10.00"] * 4


def test_work_that_did_not_come_from_moodle_goes_into_no_other_assignments_worksheet(teacher):
    teacher.roster("email,name\na@example.org,Sample A")
    teacher.email("a@example.org", RIGHT)
    words = "export", "--format", "moodle", "--assignment", "hw1", "--worksheet", sheet(teacher, groups="")
    with pytest.raises(UsageError, match="no download of hw1"):
        teacher.run(*words)
    teacher.grade({"Sample A/hw.ipynb": WRONG})
    teacher.grade({moodle(6, "Sample A"): RIGHT}, assignment="hw2")
    with pytest.raises(UsageError, match="another assignment"):
        teacher.run(*words)
