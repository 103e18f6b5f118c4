"""A teacher's correction holds, and takes nothing else with it."""

import json
from datetime import datetime

import pytest

from grader.jobs import decisions
from grader.jobs.groups import import_groups
from tests.record.homework import Homework, Work

LATE, IN_TIME = "2026-01-12 10:00:00 UTC", "2026-01-09 10:00:00 UTC"


@pytest.fixture
def strict(teacher):
    exchange = f"c.CourseDirectory.course_id = 'c'\nc.Exchange.root = {str(teacher.top / 'exchange')!r}"
    teacher.configure(
        f"c.Grader.late_percent_per_day = 10\n{exchange}\nc.ExchangeCollect.check_owner = False"
    )
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 10))
    return teacher


def list_class(teacher):
    teacher.list_class("id,name,email\nada,Sample A,a@example.org\nbo,Sample B,\ncy,Sample C,\n")


def group(teacher, *members):
    import_groups(
        teacher.course,
        "hw",
        teacher.save("groups.csv", "student,group\n" + "".join(f"{each},G\n" for each in members)),
    )


def times(teacher, **given):
    return teacher.times(given)


def as_part_two(notebook):
    return notebook.replace("double", "twice").replace("square", "power").replace("why", "how")


@pytest.fixture
def in_two_parts(teacher):
    (teacher.root / "source/hw/two.ipynb").write_text(as_part_two(Homework().notebook()))
    files = {
        "s_11_901_hw.ipynb": Work(),
        "s_11_902_two.ipynb": as_part_two(Work("wrong").file()),
        "s_11_903_data.csv": "1",
    }
    teacher.grade(teacher.download("monday.zip", files))
    assert teacher.exported() == {"11": 14}
    return teacher


def test_an_emailed_notebook_leaves_the_other_files_in_place(in_two_parts):
    in_two_parts.grade(in_two_parts.save("two.ipynb", as_part_two(Work().file())), "11")
    assert (in_two_parts.exported(), list(in_two_parts.grade_of("11").hand_in.files)) == (
        {"11": 20},
        ["data.csv"],
    )


def test_a_resubmission_that_lacks_a_notebook_is_reviewed_and_one_cleared_flag_settles_it(in_two_parts):
    in_two_parts.grade(
        in_two_parts.download("tuesday.zip", {"s_11_950_two.ipynb": as_part_two(Work().file())})
    )
    assert "fewer" in in_two_parts.reasons("11")
    in_two_parts.sql("update submitted_notebook set flagged = 0 where rowid = 1")
    assert "fewer" not in in_two_parts.reasons("11")


def in_parts(teacher, **parts):
    """Each part is a slice of the homework's cells."""
    whole = json.loads(Homework().notebook())
    for name, cells in parts.items():
        notebook = {**whole, "cells": whole["cells"][cells]}
        (teacher.root / f"source/hw/{name}.ipynb").write_text(json.dumps(notebook))


def test_a_notebook_is_split_after_it_was_handed_in_and_marks_stay(teacher):
    teacher.put("ada", Work(why="So."))
    teacher.grade()
    teacher.mark("ada", "why", 3)
    in_parts(teacher, hw=slice(2), two=slice(2, None))
    teacher.put("bo", Work())
    teacher.grade()
    assert teacher.exported() == {"ada": 13, "bo": 10}


def test_an_exercise_that_moved_to_another_notebook_is_no_silent_zero(teacher):
    in_parts(teacher, hw=slice(2), two=slice(2, None))
    whole = json.loads(Work(why="So.").file())
    parts = {"ada/a.ipynb": whole["cells"][:4], "ada/b.ipynb": whole["cells"][4:]}
    files = {name: json.dumps({**whole, "cells": cells}) for name, cells in parts.items()}
    teacher.grade(teacher.download("d.zip", files))
    assert teacher.reasons("ada") == ["notebooks"]


def test_an_emailed_file_is_not_silently_replaced_by_the_first_download(teacher):
    list_class(teacher)
    teacher.email("ada", Work())
    teacher.grade(teacher.download("d.zip", {"hw_ada_attempt_2026-01-05-10-00-00_hw.ipynb": Work("wrong")}))
    assert teacher.reasons("ada") == ["emailed"]
    teacher.flag("ada", False)
    assert teacher.exported()["ada"] == 10


def test_an_emailed_file_outlasts_the_same_download_after_the_notebook_is_renamed(teacher):
    download = teacher.download("d.zip", {"s_11_901_hw.ipynb": Work("wrong")})
    teacher.grade(download)
    teacher.email("11", Work())
    (teacher.root / "source/hw/hw.ipynb").rename(teacher.root / "source/hw/week1.ipynb")
    teacher.grade(download)
    assert teacher.exported() == {"11": 10}


def test_a_corrected_time_outlasts_the_exchange_collecting_again(strict):
    folder = strict.top / f"exchange/c/inbound/ada+hw+{LATE}+x"
    folder.mkdir(parents=True)
    for name, text in {
        "hw.ipynb": Work().file(),
        "timestamp.txt": LATE,
        "submission_secret.txt": "s",
    }.items():
        (folder / name).write_text(text)
    strict.grade()
    assert strict.grade_of("ada").lateness.days == 3
    strict.grade(times=times(strict, ada=IN_TIME))
    strict.grade()
    assert strict.exported() == {"ada": 10}


def test_a_time_given_with_a_download_outlasts_that_download(strict):
    download = strict.download("d.zip", {"hw_ada_attempt_2026-01-12-10-00-00_hw.ipynb": Work()})
    strict.grade(download, times=times(strict, ada=IN_TIME))
    strict.configure("c.Grader.late_percent_per_day = 10\nc.Grader.time_zone = 'UTC'")
    strict.grade(download)
    assert strict.exported() == {"ada": 10}


def test_a_members_emailed_file_counts_though_it_is_older_than_the_groups(strict):
    group(strict, "ada", "bo")
    strict.grade(strict.download("d.zip", {"G/hw.ipynb": Work("wrong")}), times=times(strict, G=LATE))
    assert strict.exported() == {"ada": 0, "bo": 0}
    strict.grade(strict.save("mail.ipynb", Work().file()), "bo", times(strict, bo=IN_TIME))
    assert strict.exported() == {"ada": 10, "bo": 10}


def test_later_files_count_in_a_download_of_part_of_the_class(teacher, caplog):
    whole = teacher.download("a.zip", {"s_11_901_hw.ipynb": Work("wrong"), "s_12_990_hw.ipynb": Work()})
    teacher.grade(whole)
    teacher.grade(teacher.download("b.zip", {"s_11_905_hw.ipynb": Work()}))
    assert "Later files" not in caplog.text
    teacher.grade(whole)
    assert teacher.exported() == {"11": 10, "12": 10}
    assert "in place of this download's for: '11'." in caplog.text


def test_a_dropped_student_has_no_page_until_they_are_back(teacher):
    teacher.put("ada", Work())
    teacher.grade()
    decisions.drop(teacher.course, "ada", reverse=False)
    assert not (teacher.root / "feedback/ada").exists()
    decisions.drop(teacher.course, "ada", reverse=True)
    assert (teacher.root / "feedback/ada/hw/hw.html").exists()


def test_students_own_files_outdate_only_the_assignment_that_names_them(teacher):
    teacher.put("ada", Work())
    teacher.grade()
    teacher.configure("c.Autograde.exclude_overwriting = {'quiz': ['work.py']}")
    assert teacher.exported() == {"ada": 10}
    teacher.configure("c.Autograde.exclude_overwriting.update({'hw': ['work.py']})")
    assert teacher.reasons("ada") == ["outdated"]


def test_times_reach_students_who_are_new_and_those_of_an_earlier_download(strict):
    strict.grade(strict.download("a.zip", {"ada/hw.ipynb": Work(), "cy/hw.ipynb": Work()}))
    download = strict.download("b.zip", {"bo/hw.ipynb": Work(), "di/hw.ipynb": Work()})
    strict.grade(download, times=times(strict, ada=LATE, bo=LATE))
    assert strict.exported() == {"ada": 5.5, "bo": 5.5, "cy": None, "di": None}


def test_last_weeks_time_does_not_pass_for_a_resubmissions(strict):
    strict.grade(
        strict.download("a.zip", {"s_11_901_hw.ipynb": Work("wrong")}), times=times(strict, **{"11": IN_TIME})
    )
    download = strict.download("b.zip", {"s_LATE_11_950_hw.ipynb": Work()})
    for _ in range(2):
        strict.grade(download, times=times(strict, **{"11": IN_TIME}))
        assert strict.reasons("11") == ["lateness"]
    strict.grade(download, times=times(strict, **{"11": LATE}))
    assert strict.exported() == {"11": 5.5}


def test_an_extension_follows_its_student_under_any_id(strict):
    list_class(strict)
    decisions.extend(strict.course, "hw", "ada", 5)
    (strict.put("a@example.org", Work()) / "timestamp.txt").write_text(LATE)
    strict.grade()
    list_class(strict)
    assert strict.exported()["ada"] == 10
    decisions.extend(strict.course, "hw", "ada", 0)
    assert strict.exported()["ada"] == 5.5


def test_points_that_nbgrader_changed_under_a_mark_are_noticed(teacher):
    teacher.put("ada", Work(why="So."))
    teacher.grade()
    teacher.mark("ada", "why", 5)
    teacher.edit(Homework(why_points=10))
    teacher.sql("update grade_cells set max_score = 10 where max_score = 5")  # As its Generate button does.
    teacher.grade()
    assert teacher.reasons("ada") == ["rescaled"]


def test_a_groups_mark_is_one_and_stays_when_a_member_leaves(teacher):
    list_class(teacher)
    group(teacher, "ada", "bo", "cy")
    teacher.put("ada", Work(why="So."))
    teacher.grade()
    teacher.mark("ada", "why", 5)
    teacher.mark("bo", "why", 1)
    assert teacher.reasons("cy") == ["flag"]
    teacher.mark("cy", "why", 4)
    teacher.flag("cy", False)
    group(teacher, "ada", "bo")
    assert teacher.exported() == {"ada": 14, "bo": 14, "cy": None}


@pytest.mark.parametrize(("stamps", "score"), [((LATE, IN_TIME), 10), ((), None)])
def test_of_two_members_files_the_later_counts_if_that_is_known(teacher, stamps, score):
    list_class(teacher)
    for student, work, stamp in zip(("ada", "bo"), (Work(), Work("wrong")), stamps or ("", ""), strict=True):
        folder = teacher.put(student, work)
        if stamp:
            (folder / "timestamp.txt").write_text(stamp)
        teacher.grade()
    group(teacher, "ada", "bo")
    teacher.grade()
    assert teacher.exported() == {"ada": score, "bo": score, "cy": None}
