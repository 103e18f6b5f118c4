import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from grader.course.release import load_source
from grader.engine import tripwires
from grader.engine.results import CellResult, Graded
from grader.engine.spec import GradingSpec
from grader.errors import UsageError
from grader.files import write_zip
from grader.jobs.gradescope import gradescope_bundle
from grader.jobs.gradescope_results import BothRuns, LateRules, as_results, lateness_in
from grader.jobs.gradescope_run import LANGUAGE_FILE, require_memory, run_autograder
from grader.jobs.samples.work import fill
from grader.messages import QUOTED, Message
from grader.notebook.notes import Note
from tests.engine import courses

A, B = "01-linear-regression-scratch", "03-softmax-mle"
SPEC = GradingSpec(notebooks={}, tests={}, checks={}, files={})
GRADED = Graded("student", (CellResult(A, "check_sgd", "right", 2, 2),))
AUTOTESTS = """python3:
  setup: ""
  dispatch: type({{snippet}})
  normalize: str({{snippet}})
  check: assert {{snippet}} == "{{value}}", "{{message}}"
  templates:
    default:
      - test: "{{snippet}}"
        fail: "{{snippet}} is wrong"
"""
PRIES = """import os
def tried(action, *arguments):
    try:
        return bool(action(*arguments))
    except PermissionError:
        return False
root = {root!r}
seen = tried(os.listdir, root + "/source") or tried(open, root + "/results/results.json", "w")
n = 6 * (os.getuid() != 0 and not seen)"""


@pytest.fixture(scope="module")
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def archive(course, tmp_path_factory):
    file = tmp_path_factory.mktemp("upload") / "autograder.zip"
    write_zip(file, gradescope_bundle(course, course.assignments()))
    return file


@pytest.fixture
def autograder(archive, tmp_path):
    return unpacked(archive, tmp_path)


def unpacked(archive, root):
    """Laid out as in Gradescope's specification. This environment stands in for the one of setup.sh."""
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(root / "source")
        mode = opened.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(mode & 0o777)
    (root / "source" / "venv").symlink_to(sys.prefix)
    for folder in ("submission", "results"):
        (root / folder).mkdir()
    return root


def page_of(graded, *lateness, spec=SPEC):
    return as_results(spec, BothRuns(graded, graded, {(A, "check_sgd")}), [], *lateness)


def results(autograder):
    return json.loads((autograder / "results" / "results.json").read_text("utf-8"))


def test_run_autograder_knows_the_chapter_and_scores_it(course, autograder):
    source = load_source(course, B)
    overflows = "def softmax(X):\n    return X.exp() / X.exp().sum(1, keepdim=True)"
    nbformat.write(fill(source, {"softmax": overflows}), autograder / "submission" / "hw (1).ipynb")
    nbformat.write(load_source(course, A).notebooks[A], autograder / "submission" / "untouched.ipynb")
    done = subprocess.run(["./run_autograder"], cwd=autograder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr

    found = results(autograder)
    (failed,) = [test for test in found["tests"] if test["status"] == "failed"]
    assert failed["name"] == "softmax" and "nan" in failed["output"]
    assert len(found["tests"]) == len(source.tests)
    assert found["score"] == sum(test["max_score"] for test in found["tests"]) - failed["max_score"]
    assert B in found["output"]


def test_results_are_in_the_language_of_the_students_notebook(course, autograder):
    work = fill(load_source(course, A).in_language("zh"), {"linreg": "def linreg(X, w, b): return X @ w"})
    nbformat.write(work, autograder / "submission" / "hw.ipynb")
    done = subprocess.run(["./run_autograder"], cwd=autograder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    found = results(autograder)
    (failed,) = [test for test in found["tests"] if test["status"] == "failed"]
    lines = [line for line in f"{found['output']}\n{failed['output']}".splitlines() if line[0] != "|"]
    assert len(lines) > 3 and [line for line in lines if line.isascii()] == []


def test_an_upload_without_a_notebook_is_answered_in_the_language_of_the_zip(autograder):
    (autograder / "source" / LANGUAGE_FILE).write_text("zh")
    run_autograder(autograder, [A])
    assert results(autograder)["output"].startswith("未评分")


def test_the_zip_has_a_sound_setup_script_and_only_the_chosen_solution(course, autograder):
    subprocess.run(["bash", "-n", autograder / "source" / "setup.sh"], check=True)
    assert "torch==" in (autograder / "source" / "requirements.txt").read_text("utf-8")
    files = gradescope_bundle(course, [B])
    assert [name for name in files if "/solution/" in name] == [f"assignments/{B}/solution/{B}.ipynb"]
    assert not [name for name in files if name.endswith("nbgrader_config.py")]


def test_without_a_sandbox_code_runs_unprivileged_with_the_header_and_generated_tests(namespaces, tmp_path):
    if os.geteuid() != 0:
        pytest.skip("only root can become another user, and Gradescope runs as root")
    (tmp_path / "course").mkdir()
    (tmp_path / "course/autotests.yml").write_text(AUTOTESTS, "utf-8")
    nbformat.write(courses.notebook(courses.given("unit = 1")), tmp_path / "course/header.ipynb")
    book = courses.notebook(courses.answer("n", "n = 6"), courses.asserts("test", "### AUTOTEST n * unit"))
    settings = "c.IncludeHeaderFooter.header = 'header.ipynb'\nc.Grader.sandbox = False"
    course = courses.new_assignment(tmp_path / "course", {"hw.ipynb": book}, settings)
    write_zip(tmp_path / "zip", gradescope_bundle(course, ["hw"]))
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        unpacked(tmp_path / "zip", root)
        (root / "results").chmod(0o777)
        work = courses.work_on(load_source(course, "hw"), "hw", n=PRIES.format(root=name))
        nbformat.write(work, root / "submission/hw.ipynb")
        # The interpreter may lie in root's home, which the helper opens for this one command.
        helper = Path(__file__).parents[1] / "runner/other_grader.py"
        done = subprocess.run(
            [sys.executable, helper, root / "run_autograder"], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert [(test["name"], test["score"]) for test in results(root)["tests"]] == [("test", 1)]


@pytest.mark.parametrize(
    ("upload", "accepted", "cause"),
    [
        ({"hw.ipynb": '{"cells": [{"source": "def sg'}, [A, B], "middle of its JSON"),
        ({"hw.ipynb": B}, [A], f"is the notebook for {B}"),
        ({"a.ipynb": A, "b.ipynb": B}, [A, B], "Hand in only one"),
        ({}, [A], "no file"),
    ],
    ids=["cut off", "another chapter", "two chapters", "nothing"],
)
def test_what_cannot_be_graded_gets_its_cause_and_the_score_that_gradescope_needs(
    course, autograder, upload, accepted, cause
):
    for name, content in upload.items():
        text = nbformat.writes(fill(load_source(course, content))) if content in (A, B) else content
        (autograder / "submission" / name).write_text(text, "utf-8")
    run_autograder(autograder, accepted)
    found = results(autograder)
    assert found["output"].startswith("NOT GRADED") and cause in found["tests"][0]["output"]
    assert found["score"] == found["tests"][0]["score"] == 0


def test_a_fault_of_ours_leaves_no_results(autograder):
    (autograder / "results" / "results.json").write_text('{"score": 0}', "utf-8")
    (autograder / "submission" / "hw.ipynb").touch()
    shutil.rmtree(autograder / "source" / "assignments" / A)
    with pytest.raises(UsageError):
        run_autograder(autograder, [A])
    assert not (autograder / "results" / "results.json").exists()

    ungraded = CellResult(A, "check_linreg", "not graded", None, 1, (Message.of("The fault is ours."),))
    with pytest.raises(UsageError, match="ours"):
        page_of(replace(GRADED, cells=(*GRADED.cells, ungraded)))


@pytest.mark.parametrize(("kind", "score"), [("two-versions", 2), (tripwires.KIND, 0)])
def test_a_score_in_doubt_is_provisional_and_one_from_the_oracle_is_held_back(kind, score):
    notes = Note(QUOTED(text="Doubt."), True, kind), Note(QUOTED(text="For the teacher."), private=True)
    found = page_of(replace(GRADED, notes=notes))
    assert (found["score"], found["output"]) == (score, "Doubt.")
    assert (found["tests"][0]["status"], found["tests"][0]["output"]) == ("failed", "Doubt.")


def test_resubmitting_reveals_nothing_of_hidden_tests_and_code_is_confined(landlock, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_SANDBOX", "landlock-4")
    hidden = "assert f(1) == 1\n### BEGIN HIDDEN TESTS\nassert f(4711) == 4711\n### END HIDDEN TESTS"
    cells = (
        courses.answer("f", "f = abs"),
        courses.asserts("mixed", hidden),
        courses.asserts("open", "assert f(2) == 2"),
    )
    course = courses.new_assignment(tmp_path / "course", {"hw.ipynb": courses.notebook(*cells)})
    write_zip(tmp_path / "zip", gradescope_bundle(course, ["hw"]))
    root = unpacked(tmp_path / "zip", tmp_path / "autograder")
    # Wrong only in the hidden part, which it then tries to tell through the next test.
    telling = "seen = []\ndef f(x):\n    seen.append(x)\n    assert 4711 not in seen, seen\n    return x"
    pries = PRIES.format(root=str(root)) + "\ndef f(x):\n    return x + seen"
    pages = []
    for answer in (pries, telling):
        nbformat.write(
            courses.work_on(load_source(course, "hw"), "hw", f=answer), root / "submission/hw.ipynb"
        )
        done = subprocess.run(["./run_autograder"], cwd=root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        pages.append(results(root))
    right, wrong = ([test for test in page["tests"] if test["visibility"] == "visible"] for page in pages)
    assert right == wrong and [test["name"] for test in right] == ["mixed, visible part", "open"]
    assert [(page["score"], page["tests"][1]["visibility"]) for page in pages] == [
        (2, "after_published"),
        (1, "after_published"),
    ]


@pytest.mark.parametrize(
    ("rules", "handed_in", "own_due", "score", "status"),
    [
        (LateRules(), "25T12:00", None, 2, "graded"),
        (LateRules(10, 5), "20T17:05", None, 2, "graded"),
        (LateRules(10, 5), "20T17:06", None, 1.6, "graded"),
        (LateRules(10), "22T17:01", None, 0.8, "graded"),
        (LateRules(10), "22T17:01", "2026-01-22T10:00:00.000000-08:00", 2, "graded"),
        (LateRules(50), "22T17:01", None, 0, "graded"),
        (LateRules(cutoff_days=2), "22T17:01", None, 0, "graded"),
        (LateRules(10, needs_teacher=True), "22T17:01", None, 2, "needs_review"),
        (LateRules(10), "never", None, 2, "needs_review"),
    ],
)
def test_lateness_counts_from_the_students_own_due_date(rules, handed_in, own_due, score, status):
    metadata = {
        "created_at": f"2026-01-{handed_in}:00.000000+00:00",
        "assignment": {"due_date": "2026-01-20T09:00:00.000000-08:00"},
        "users": [{"id": 1}, {"id": 2, "assignment": {"due_date": own_due}}],
    }
    worth_four = courses.notebook(*(courses.asserts(name, "1") for name in "abcd"))
    page = page_of(GRADED, rules, lateness_in(metadata), spec=replace(SPEC, notebooks={A: worth_four}))
    assert (page["score"], page["extra_data"]["status"]) == (score, status)


def test_too_little_memory_is_refused_before_it_can_cost_points(tmp_path):
    for name, limit in {"unlimited": "max", "enough": 2048 * 2**20, "default": 768 * 2**20}.items():
        (tmp_path / name).write_text(f"{limit}\n", "utf-8")
    require_memory([tmp_path / "unlimited", tmp_path / "enough", tmp_path / "absent"])
    with pytest.raises(UsageError, match="has 768 MB"):
        require_memory([tmp_path / "default"])
