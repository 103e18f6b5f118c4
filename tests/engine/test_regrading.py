import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from grader.errors import UsageError
from grader.jobs.grade import grade_class
from grader.nbgrader_io.opening import read_grades

WRONG = "def double(x):\n    return x"


def grade(plain, source=None):
    return grade_class(plain.course, "hw", source)


def standing(plain, student):
    return next(each for each in read_grades(plain.course, "hw") if each.student == student)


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
    with pytest.raises(UsageError, match="'absent' is not installed"):
        grade(plain)
    plain.configure("c.Grader.sandbox = False")
    (result,) = grade(plain).results
    assert (result.status, result.auto_score) == ("needs_review", None)
    assert standing(plain, "a").status == "needs_review"


def test_without_the_sandbox_scores_are_the_same_and_the_teacher_is_told(plain, caplog):
    plain.configure("c.Grader.sandbox = False")
    plain.submit("a", double=WRONG)
    assert grade(plain).results[0].auto_score == 6
    assert "There is no sandbox" in caplog.text


def test_a_killed_run_leaves_no_process_and_resumes(namespaces, plain):
    for number in range(10):
        plain.submit(f"s{number}", double="import time; time.sleep(0.5)\ndef double(x):\n    return 2 * x")
    run = subprocess.Popen(
        [Path(sys.executable).with_name("grader"), "grade", "hw", "--jobs", "1"], cwd=plain.root
    )
    while not list(plain.root.glob("feedback/*/hw/hw.html")):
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


def test_two_graders_at_once_leave_the_right_scores(plain, grader):
    for number in range(4):
        plain.submit(f"s{number}")
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda _: grader("grade", "hw", cwd=plain.root), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    assert [each.score for each in read_grades(plain.course, "hw")] == [7] * 4
