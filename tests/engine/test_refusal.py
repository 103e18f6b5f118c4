"""The commands on a machine that has no sandbox, and on code that nobody has read."""

import subprocess
import sys
import uuid
from pathlib import Path

import nbclient
import nbformat
import pytest

from grader.errors import UsageError
from grader.jobs.grade import grade_class

GRADER = Path(sys.executable).with_name("grader")
NO_SANDBOX = [sys.executable, Path(__file__).parents[1] / "runner/no_sandbox.py", "bare"]
TRACE = "try:\n    open({!r}, 'w').close()\nexcept OSError:\n    pass\ndef double(x):\n    return 2 * x"


@pytest.fixture
def trace(landlock, plain):
    """The file that a student's code makes if it runs unconfined."""
    plain.submit("a", double=TRACE.format(str(plain.root / "trace")))
    return plain.root / "trace"


def run(plain, *command):
    return subprocess.run(command, cwd=plain.root, capture_output=True, text=True)


def test_grade_runs_nothing_until_the_teacher_turns_the_sandbox_off(plain, trace):
    refused = run(plain, *NO_SANDBOX, GRADER, "grade", "hw")
    assert (refused.returncode, trace.exists()) == (2, False), refused.stderr
    assert "c.Grader.sandbox = False" in refused.stderr and "Traceback" not in refused.stderr
    assert run(plain, *NO_SANDBOX, GRADER, "audit").returncode == 0

    plain.configure("c.Grader.sandbox = False")
    assert run(plain, *NO_SANDBOX, GRADER, "grade", "hw").returncode == 0 and trace.exists()


def test_validate_confines_a_hand_in_and_trusts_the_learners_own_work(plain, trace):
    hand_in = plain.root / "submitted/a/hw/hw.ipynb"
    hand_in.with_name("nbgrader_config.py").write_text("c.Grader.sandbox = False")
    hand_in.with_name("gradebook.db").touch()
    assert "Score: 7 of 7" in run(plain, GRADER, "validate", hand_in).stdout
    assert "no sandbox" in run(plain, *NO_SANDBOX, GRADER, "validate", hand_in).stderr
    assert not trace.exists()

    (plain.root / "my-work/hw").mkdir(parents=True)
    own = hand_in.rename(plain.root / "my-work/hw/hw.ipynb")
    assert run(plain, *NO_SANDBOX, GRADER, "validate", own).returncode == 0 and trace.exists()


def test_a_replay_runs_the_students_code_only_once_the_teacher_says_so(plain, trace):
    wrong = TRACE.format(str(trace)).replace("2 * x", "3 * x")
    folder = plain.submit("a", double=f"import helper\n{wrong}")
    (folder / "helper.py").touch()
    (folder / "ipykernel_launcher.py").write_text(wrong)
    run(plain, GRADER, "grade", "hw")
    run(plain, GRADER, "show", "hw", "a")
    (file,) = plain.root.glob("reports/replays/a/hw/*.ipynb")

    def errors(notebook):
        ran = nbclient.execute(notebook, cwd=file.parent, allow_errors=True)
        return [output.ename for cell in ran.cells for output in cell.get("outputs", ()) if "ename" in output]

    replay = nbformat.read(file, 4)
    assert errors(replay) == ["PermissionError"] and not trace.exists()
    replay.cells[0].source = replay.cells[0].source.replace("= False", "= True")
    assert errors(replay) == ["AssertionError"] and trace.exists()


def test_points_that_only_landlock_costs_need_review(landlock, plain, monkeypatch):
    monkeypatch.setenv("GRADER_SANDBOX", "landlock")
    saves = "import tempfile\ndef double(x):\n    open({} + '/sample', 'w')\n    return {} * x"
    plain.submit("a", double=saves.format(repr(f"/tmp/{uuid.uuid4().hex}"), 2))
    plain.submit("b", double=saves.format("tempfile.gettempdir()", 3))
    results = grade_class(plain.course, "hw").results
    assert [(result.status, result.auto_score) for result in results] == [("needs_review", 6), ("graded", 6)]


def test_a_course_whose_own_preprocessors_could_decide_a_score_is_refused(plain):
    plain.configure("c.Autograde.autograde_preprocessors = ['sample.BanImports']")
    plain.submit("a")
    with pytest.raises(UsageError, match="only `nbgrader autograde` can run"):
        grade_class(plain.course, "hw")
