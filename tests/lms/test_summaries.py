"""What `grade` and `due` tell the teacher."""

from tests.lms.conftest import RIGHT, canvas
from tests.record.homework import Homework


def test_a_note_that_the_whole_class_gets_is_printed_once(teacher):
    teacher.grade({canvas(number): RIGHT for number in range(1, 6)})
    teacher.save(Homework(tests_negatives=True).notebook(), "source/hw1/hw.ipynb")
    said = teacher.run("grade", "hw1")
    assert said.count("The same note for 5 students (1, 2, 3, 4, 5): ") == 1
    assert "  note" not in said


def test_a_note_that_few_get_names_them(teacher):
    teacher.save(Homework(tests_negatives=True).notebook(), "source/hw1/hw.ipynb")
    said = teacher.grade({canvas(1): RIGHT, canvas(2): RIGHT})
    assert [line.split()[1] for line in said.splitlines() if line.startswith("  note")] == ["1", "2"]


def test_times_that_make_work_late_say_so(teacher):
    teacher.run("due", "hw1", "2027-01-29 17:00 UTC")
    assert "late" not in teacher.grade({canvas(1): RIGHT, canvas(2): RIGHT}).split("Feedback:")[0]
    times = teacher.save("student,submitted\n1,2027-01-29 17:30 UTC\n2,2027-01-29 16:30 UTC")
    assert "Handed in late: 1." in teacher.run("grade", "hw1", "--times", times)


def test_a_due_date_shown_in_utc_names_the_setting_for_local_time(teacher):
    assert "c.Grader.time_zone" in teacher.run("due", "hw1", "2027-01-29 17:00 Europe/Paris")
    teacher.configure(time_zone="Europe/Paris")
    said = teacher.run("due", "hw1")
    assert "17:00 CET" in said and "UTC" not in said
