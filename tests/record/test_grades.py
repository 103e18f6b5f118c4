"""Single situations, each with the grade that it must give."""

import json
import shutil
from datetime import datetime

import pytest

from grader.errors import UsageError
from grader.jobs import decisions
from grader.jobs.release import release
from grader.nbgrader_io.opening import open_assignment
from grader.pages.story import tell
from grader.record.facts import Chosen, Mark, RubricItem, Settled
from grader.record.receiving import receive_times
from tests.record.homework import Homework, Work

WHY = "hw", "why"


def canvas(teacher, attachment, work, late=False):
    return teacher.download(f"{attachment}.zip", {f"sample_{'LATE_' * late}11_{attachment}_hw.ipynb": work})


def graded(teacher, work):
    teacher.put("ada", work)
    teacher.grade()


def test_a_rerun_grades_only_what_changed_and_says_which_scores_moved(teacher):
    teacher.put("ada", Work("positive"))
    teacher.put("bo", Work("wrong"))
    assert [teacher.grade().unchanged for _ in range(2)] == [0, 2]
    teacher.put("bo", Work())
    again = teacher.grade()
    assert (again.unchanged, again.resubmitted) == (1, {"bo": (4, 10)})
    teacher.edit(Homework(tests_negatives=True))
    assert teacher.exported() == {"ada": None, "bo": None}
    assert teacher.grade().rescored == {"ada": (10, 4)}


@pytest.mark.parametrize(
    "file", ["source/hw/data.csv", "source/header.ipynb", "autotests.yml", "data/x.csv", "nbgrader_config.py"]
)
def test_whatever_shapes_the_assignment_outdates_its_grades(teacher, file):
    header = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": []}
    (teacher.root / "source/header.ipynb").write_text(json.dumps(header))
    (teacher.root / "data").mkdir()
    teacher.configure(
        "c.IncludeHeaderFooter.header = 'source/header.ipynb'\nc.Grader.shared_folders = ['data']"
    )
    graded(teacher, Work())
    header["cells"].append({"cell_type": "code", "metadata": {}, "source": "import math", "outputs": []})
    with (teacher.root / file).open("w" if "header" in file else "a") as changed:
        changed.write(json.dumps(header) if "header" in file else "c.Execute.timeout = 99")
    teacher.move_to(teacher.root)
    assert teacher.reasons("ada") == ["outdated"]


def test_a_source_that_was_only_run_and_saved_or_a_late_policy_outdates_nothing(teacher):
    graded(teacher, Work())
    source = json.loads(Homework().notebook())
    source["cells"][0].update(
        execution_count=1, outputs=[{"output_type": "stream", "name": "stdout", "text": "."}]
    )
    (teacher.root / "source/hw/hw.ipynb").write_text(json.dumps(source, indent=1))
    teacher.configure("c.Grader.late_percent_per_day = 10")
    decisions.set_due(teacher.course, "hw", None)
    assert teacher.exported() == {"ada": 10}


def test_an_upgrade_withholds_nothing_and_the_next_run_grades_again(teacher, monkeypatch):
    graded(teacher, Work())
    monkeypatch.setattr("grader.course.spec.code_digest", lambda *_: "a later version")
    assert teacher.exported() == {"ada": 10}
    assert teacher.grade().unchanged == 0


def test_a_mark_belongs_to_the_answer_that_was_seen(teacher):
    graded(teacher, Work("wrong", "I think so."))
    teacher.mark("ada", "why", 2)
    teacher.comment("ada", "why", "Nearly.")
    graded(teacher, Work("right", "I think so."))
    assert teacher.exported() == {"ada": 12}
    graded(teacher, Work(is_readable=False))
    assert teacher.grade_of("ada").status == "unreadable"
    graded(teacher, Work("right", "Something else."))
    assert (teacher.reasons("ada"), teacher.is_flagged("ada")) == (["changed"], True)
    teacher.flag("ada", False)
    assert (teacher.exported(), teacher.grade_of("ada").scores[WHY].comment.text) == ({"ada": 12}, "Nearly.")
    graded(teacher, Work("right", "A third."))
    assert teacher.reasons("ada") == ["changed"]


def test_a_mark_given_while_a_resubmission_waits_is_on_the_old_answer(teacher):
    graded(teacher, Work(why="Old."))
    teacher.put("ada", Work(why="New."))
    assert teacher.exported() == {"ada": None}
    teacher.mark("ada", "why", 5)
    teacher.grade()
    assert teacher.reasons("ada") == ["changed"]


def test_a_mark_above_the_maximum_cannot_be_waved_through(teacher):
    graded(teacher, Work(why="So."))
    teacher.mark("ada", "why", 5)
    teacher.edit(Homework(why_points=2))
    teacher.grade()
    teacher.flag("ada", False)
    assert (teacher.reasons("ada"), teacher.is_flagged("ada")) == (["range"], True)
    teacher.mark("ada", "why", 2, extra=1)
    assert teacher.exported() == {"ada": 13}


def test_marks_out_of_other_points_are_settled_for_the_class_at_once(teacher):
    for student in "ada", "bo":
        teacher.put(student, Work(why="So."))
    teacher.grade()
    for student in "ada", "bo":
        teacher.mark(student, "why", 4)
    teacher.edit(Homework(why_points=8))
    teacher.grade()
    (reason,) = teacher.grade_of("ada").reasons
    with open_assignment(teacher.course, "hw") as book:
        book.add(Settled(kind=reason.kind, subject=reason.subject))
    assert teacher.exported() == {"ada": 14, "bo": 14}


def test_a_test_is_added_and_removed_and_the_notebook_renamed_and_marks_stay(teacher):
    graded(teacher, Work(why="So."))
    teacher.mark("ada", "why", 3)
    teacher.edit(Homework(has_cube_test=True))
    release(teacher.course, "hw")
    teacher.grade()
    assert teacher.exported() == {"ada": 14}
    teacher.edit(Homework())
    (teacher.root / "source/hw/hw.ipynb").rename(teacher.root / "source/hw/week 1.ipynb")
    teacher.grade()
    assert teacher.exported() == {"ada": 13}
    assert teacher.in_formgrader("ada") == {"test_double": (None, 4), "test_square": (None, 6), "why": (3, 5)}


def test_a_changed_rubric_item_reaches_its_marks_and_formgraders_rows(teacher):
    graded(teacher, Work(why="So."))
    with open_assignment(teacher.course, "hw") as book:
        answer = book.grade_of("ada").scores[WHY].answer
        book.add(RubricItem(cell=WHY, key="a", text="Signs", points=2))
        book.add(Mark(student="ada", cell=WHY, answer=answer, out_of=5, score=1, items=("a",)))
    teacher.mark("ada", "why", 3, extra=0.5)
    with open_assignment(teacher.course, "hw") as book:
        book.add(RubricItem(cell=WHY, key="a", text="Signs", points=3))
    assert (teacher.exported(), teacher.in_formgrader("ada")["why"]) == ({"ada": 14.5}, (4, 5))


def test_mondays_download_after_tuesdays_does_not_count(teacher):
    teacher.grade(canvas(teacher, 902, Work()))
    teacher.grade(canvas(teacher, 901, Work("wrong")))
    assert teacher.exported() == {"11": 10}
    with open_assignment(teacher.course, "hw") as book:
        book.add(Chosen(student="11", hand_in=book.grade_of("11").hand_ins[1].key))
    teacher.grade()
    assert teacher.exported() == {"11": 4}


def test_files_that_were_handed_in_again_outlast_a_download_from_in_between(teacher):
    for attachment, square in (901, "right"), (903, "right"), (902, "wrong"):
        teacher.grade(canvas(teacher, attachment, Work(square)))
    assert teacher.exported() == {"11": 10}


def test_a_corrected_time_outlasts_the_same_download(teacher):
    teacher.configure("c.Grader.late_percent_per_day = 10\nc.Grader.time_zone = 'UTC'")
    decisions.set_due(teacher.course, "hw", datetime(2027, 1, 20))
    download = teacher.download("d.zip", {"Homework_ada_attempt_2027-01-20-10-00-00_hw.ipynb": Work()})
    teacher.grade(download)
    assert teacher.exported() == {"ada": 8.5}
    with open_assignment(teacher.course, "hw") as book:
        receive_times(book, "times.csv", {"ada": datetime(2027, 1, 19)})
    teacher.grade(download)
    assert teacher.exported() == {"ada": 10}


def test_a_download_seen_before_adds_no_fact(teacher):
    teacher.grade(canvas(teacher, 901, Work()))
    facts = teacher.sql("select * from grader_fact")
    teacher.grade(canvas(teacher, 901, Work()))
    assert teacher.sql("select * from grader_fact") == facts


def test_replaced_files_that_come_back_in_an_undated_download_need_a_person(teacher):
    for number, square in enumerate(["wrong", "right", "wrong"]):
        teacher.grade(
            teacher.download("d.zip", {"ada/hw.ipynb": Work(square), "bo/hw.ipynb": Work(why=str(number))})
        )
    assert teacher.reasons("ada") == ["returned"]


def test_an_emailed_file_is_as_late_as_the_one_that_it_replaces_and_outlasts_the_next_download(teacher):
    broken = {"sample_LATE_11_901_hw.ipynb": Work(is_readable=False)}
    teacher.grade(teacher.download("mon.zip", broken))
    teacher.email("11", Work())
    teacher.grade(teacher.download("tue.zip", {**broken, "other_12_902_hw.ipynb": Work()}))
    assert [teacher.rows()["11"][column] for column in ("score", "late")] == ["10", "yes"]


def test_a_student_cannot_forge_what_a_download_said(teacher):
    teacher.grade(canvas(teacher, 901, Work("wrong"), late=True))
    label = teacher.root / "submitted/11/hw/grader-intake.json"
    label.write_text(
        label.read_text().replace('"late": true', '"late": false').replace('"key": "', '"key": "0')
    )
    assert teacher.rows()["11"]["late"] == "yes"


def test_undo_takes_back_a_strangers_download_whole_and_can_be_reversed(teacher):
    graded(teacher, Work())
    teacher.grade(canvas(teacher, 901, Work("wrong")))
    decisions.undo(teacher.course, reverse=False)
    assert teacher.exported() == {"ada": 10}
    assert not list(teacher.root.glob("*/11"))
    decisions.undo(teacher.course, reverse=True)
    assert teacher.exported() == {"11": 4, "ada": 10}
    assert (teacher.root / "autograded/11/hw/hw.ipynb").is_file()


def test_a_folder_that_a_person_made_is_set_aside_not_deleted(teacher):
    (teacher.put("11", Work("wrong")) / "hw (old).ipynb").write_text(Work("wrong").file())
    teacher.email("11", Work())
    assert teacher.exported() == {"11": 10}
    assert len(list(teacher.course.private.glob("set-aside/11/*/*.ipynb"))) == 2


def test_nbgraders_late_policy_due_date_and_extension_are_respected(teacher):
    teacher.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    for student, day in ("early", 1), ("late", 3):
        (teacher.put(student, Work()) / "timestamp.txt").write_text(f"2026-10-0{day} 12:00:00 UTC")
    with teacher.course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw", duedate=datetime(2026, 10, 2))
    teacher.grade()
    assert teacher.exported() == {"early": 10, "late": 0}
    with teacher.course.gradebook() as gradebook:
        assert gradebook.find_submission("hw", "late").late_submission_penalty == 10
        gradebook.grant_extension("hw", "late", days=2)
    assert teacher.exported() == {"early": 10, "late": 10}


def test_a_late_flag_without_a_time_costs_one_day_once_a_person_agrees(teacher):
    teacher.configure("c.Grader.late_percent_per_day = 20")
    teacher.grade(canvas(teacher, 901, Work(), late=True))
    assert teacher.reasons("11") == ["undated", "lateness"]
    teacher.flag("11", False)
    assert teacher.exported() == {"11": 7}


def test_grades_outlive_their_source(teacher):
    graded(teacher, Work())
    shutil.rmtree(teacher.root / "source/hw")
    assert teacher.exported() == {"ada": 10}


def test_show_tells_every_step_and_names_nobody_by_guess(teacher):
    teacher.grade(canvas(teacher, 901, Work("wrong", "So.")))
    teacher.mark("11", "why", 4)
    teacher.grade(canvas(teacher, 902, Work("right", "So.")))
    decisions.undo(teacher.course, reverse=False)
    with open_assignment(teacher.course, "hw") as book:
        story = "\n".join(tell(book, book.roster.find("sample")))
        with pytest.raises(UsageError, match="No student"):
            book.roster.find("1")
    for step in (
        "Grade: 8 of 15",
        "hand-in 1 from 901.zip",
        "Formgrader: marked why: 4 of 5",
        "took back 902.zip",
    ):
        assert step in story
