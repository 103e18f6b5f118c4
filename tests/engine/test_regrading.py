import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from grader.gradebook.opening import read_standings
from grader.reports.export import export_csv
from grader.workflows.grade import grade_class

WRONG = "def double(x):\n    return x"


def grade(plain, source=None):
    return grade_class(plain.course, "hw", source)


def standing(plain, student):
    return next(each for each in read_standings(plain.course, "hw") if each.student == student)


def test_a_rerun_grades_only_what_changed(plain):
    plain.submit("a")
    plain.submit("b", double=WRONG)
    assert grade(plain).unchanged == 0
    assert grade(plain).unchanged == 2
    plain.submit("b")
    again = grade(plain)
    assert (again.unchanged, [result.auto_score for result in again.results]) == (1, [7, 7])
    plain.source.write_text(plain.source.read_text().replace('"points": 1', '"points": 5'))
    again = grade(plain)
    assert (again.unchanged, [result.auto_score for result in again.results]) == (0, [11, 11])
    assert standing(plain, "a").max_score == 14


def test_a_deleted_gradebook_is_filled_again(plain):
    plain.submit("a")
    grade(plain)
    (plain.root / "gradebook.db").unlink()
    assert grade(plain).unchanged == 0
    assert standing(plain, "a").points_so_far == 7


def test_marks_and_comments_survive_every_regrade(plain):
    plain.submit("a", why="I think so.", double=WRONG)
    grade(plain)
    assert standing(plain, "a").status == "needs_marking"
    plain.mark("a", "why", 2, "Nearly.")

    plain.submit("a", why="I think so.")
    grade(plain)
    assert (standing(plain, "a").status, standing(plain, "a").points_so_far) == ("graded", 9)

    plain.submit("a", '{"cells": [')
    (broken,) = grade(plain).results
    assert (broken.status, broken.auto_score, standing(plain, "a").status) == (
        "unreadable",
        None,
        "unreadable",
    )
    assert "An earlier attempt scored 7" in broken.notes[-1]

    plain.submit("a", why="Something else.")
    (changed,) = grade(plain).results
    assert changed.status == "needs_review"
    assert "changed after it was marked" in changed.reasons[0]
    assert (standing(plain, "a").points_so_far, standing(plain, "a").comments["hw", "why"]) == (9, "Nearly.")

    plain.clear_flag("a")
    assert grade(plain).results[0].status == standing(plain, "a").status == "graded"


def test_a_test_that_the_solution_fails_is_nobodys_zero(plain, caplog):
    plain.submit("a")
    plain.source.write_text(
        plain.source.read_text().replace("assert double", "import not_installed; assert double")
    )
    (result,) = grade(plain).results
    assert (result.status, [cell.score for cell in result.cells]) == ("needs_review", [None, 2, 4])
    assert "not_installed" in caplog.text


def test_a_kernel_that_will_not_start_is_nobodys_zero(plain):
    plain.submit("a")
    plain.source.write_text(
        plain.source.read_text().replace('"python"', '"R"').replace('"python3"', '"absent"')
    )
    (result,) = grade(plain).results
    assert (result.status, result.auto_score) == ("needs_review", None)
    assert standing(plain, "a").status == "needs_review"


def test_without_the_sandbox_scores_are_the_same_and_the_teacher_is_told(plain, caplog):
    plain.configure("c.Grader.sandbox = False")
    plain.submit("a", double=WRONG)
    assert grade(plain).results[0].auto_score == 6
    assert "There is no sandbox" in caplog.text


def test_the_late_policy_follows_the_due_date(plain):
    plain.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    for student, day in (("early", 1), ("late", 3)):
        (plain.submit(student) / "timestamp.txt").write_text(f"2026-10-0{day} 12:00:00 UTC")
    with plain.course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw", duedate=datetime(2026, 10, 2))
    assert [result.late for result in grade(plain).results] == [False, True]
    assert [standing(plain, each).points_so_far for each in ("early", "late")] == [7, 0]
    with plain.course.gradebook() as gradebook:
        assert gradebook.find_submission("hw", "late").late_submission_penalty == 7


def test_a_download_is_kept_with_its_late_flag_and_what_it_replaced(plain, tmp_path):
    plain.submit("17", double=WRONG)
    (tmp_path / "sample_LATE_17_900_mine.ipynb").write_text(json.dumps(plain.work()))
    assert [(each.student, each.late, each.auto_score) for each in grade(plain, tmp_path).results] == [
        ("17", True, 7)
    ]
    shutil.rmtree(tmp_path)
    again = grade(plain)
    assert (again.unchanged, again.results[0].late) == (1, True)
    (replaced,) = plain.course.private.glob("replaced/17/*/hw/hw.ipynb")
    assert "return x" in replaced.read_text()


def test_an_older_download_does_not_silently_undo_a_resubmission(plain, tmp_path):
    for name, work in (("monday", plain.work(double=WRONG)), ("friday", plain.work())):
        (tmp_path / name).mkdir()
        (tmp_path / name / "sample_17_900_mine.ipynb").write_text(json.dumps(work))
    runs = [grade(plain, tmp_path / name) for name in ("monday", "friday", "monday", "monday", "friday")]
    assert [(run.results[0].status, run.results[0].auto_score, run.unchanged) for run in runs] == [
        ("graded", 6, 0),
        ("graded", 7, 0),
        ("needs_review", 6, 0),
        ("needs_review", 6, 1),
        ("graded", 7, 0),
    ]
    assert "older download" in runs[2].results[0].reasons[0]


def test_canvas_feedback_is_named_after_the_upload_even_if_unreadable(plain, tmp_path, grader):
    (tmp_path / "sample_17_900_mine.ipynb").write_text("{")
    grade(plain, tmp_path)
    assert grader("feedback", "hw", "--zip", "back.zip", cwd=plain.root).returncode == 0
    assert ZipFile(plain.root / "back.zip").namelist() == ["sample_17_900_mine.html"]


def test_a_student_cannot_forge_the_record_of_a_download(plain):
    forged = {"lms": "canvas", "lms_id": "99", "name": "Another", "late": False, "signature": "0"}
    (plain.submit("a") / "grader-intake.json").write_text(json.dumps(forged))
    (result,) = grade(plain).results
    assert (result.status, result.lms_id) == ("needs_review", None)


def test_a_killed_run_leaves_no_process_and_resumes(namespaces, plain):
    for number in range(10):
        plain.submit(f"s{number}", double="import time; time.sleep(0.5)\ndef double(x):\n    return 2 * x")
    run = subprocess.Popen(
        [Path(sys.executable).with_name("grader"), "grade", "hw", "--jobs", "1"], cwd=plain.root
    )
    while not list(plain.root.glob("autograded/*/hw/grader-result.json")):
        assert run.poll() is None
        time.sleep(0.05)
    children = psutil.Process(run.pid).children(recursive=True)
    run.kill()
    run.wait()
    alive = psutil.wait_procs(children, timeout=20)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    resumed = grade(plain)
    assert 0 < resumed.unchanged < 10
    assert [result.auto_score for result in resumed.results] == [7] * 10


def test_a_regrade_that_is_cut_off_leaves_no_old_score_to_export(plain):
    plain.submit("a")
    grade(plain)
    plain.submit("a", double=WRONG)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grade_class(plain.course, "hw", on_progress=interrupt)
    (entry,) = export_csv(plain.course, plain.root / "grades.csv").entries
    assert (entry.score, "cut off" in entry.why) == (None, True)
    grade(plain)
    assert (standing(plain, "a").status, standing(plain, "a").points_so_far) == ("graded", 6)


def test_two_graders_at_once_take_turns(plain, grader):
    for number in range(4):
        plain.submit(f"s{number}")
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda _: grader("grade", "hw", cwd=plain.root), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    assert sorted("4 unchanged" in run.stdout for run in runs) == [False, True]
    assert [each.points_so_far for each in read_standings(plain.course, "hw")] == [7] * 4
