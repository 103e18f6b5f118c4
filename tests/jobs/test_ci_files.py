"""A teacher keeps a course in git, and a clone runs the commands of the workflow that `grader init` wrote."""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

WORKFLOW = ".github/workflows/course.yml"
NOTEBOOK = "solutions/07-own/07-own.ipynb"
GIT = "git -c user.name=Sample -c user.email=sample@example.org"


def shell(command, cwd, **environment):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    variables = inherited | {"PATH": path} | environment
    return subprocess.run(
        ["bash", "-ec", command], cwd=cwd, env=variables, capture_output=True, encoding="utf-8"
    )


def must(command, cwd, **environment):
    done = shell(command, cwd, **environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """Our chapters are left out: `make test` has run them."""
    top = tmp_path_factory.mktemp("ci")
    must("grader init course && cd course && rm -r solutions/* notebooks/* && grader new 07-own", top)
    must('grader due 07 "2027-03-05 23:59 UTC" && grader release 07', top / "course")
    must(
        f"touch download.zip gradebook.csv feedback.zip && git init && git add . && {GIT} commit -m A",
        top / "course",
    )
    return top / "course"


@pytest.fixture
def clone(origin, tmp_path):
    must(f"git clone {origin} clone", tmp_path)
    return tmp_path / "clone"


def commands(clone):
    steps = yaml.safe_load((clone / WORKFLOW).read_text())["jobs"]["validate"]["steps"]
    return [step["run"] for step in steps if "run" in step]


def failures(clone):
    """What the JUnit file says, which must agree with the exit status."""
    done = shell(commands(clone)[-1], clone)
    results = ElementTree.parse(clone / "results.xml")
    found = [failure.text for failure in results.iter("failure")]
    assert "audit" in [case.get("name") for case in results.iter("testcase")]
    assert done.returncode == bool(found), done.stdout + done.stderr
    return "\n".join(found)


def edit(clone, old, new):
    text = (clone / NOTEBOOK).read_text()
    assert old in text
    (clone / NOTEBOOK).write_text(text.replace(old, new))


def test_a_clone_has_no_students_data_and_passes_its_workflow(clone):
    assert not [*clone.glob("gradebook.*"), *clone.glob("[!.]*.zip")]
    assert "Due Friday" in (clone / "notebooks/07-own/07-own.ipynb").read_text()
    must(f"check-jsonschema --builtin-schema vendor.github-workflows {WORKFLOW}", clone)
    # Without an index, this passes only if the wheel and the pins are all that is needed here.
    must(commands(clone)[0], clone, PIP_DRY_RUN="1", PIP_NO_INDEX="1")
    assert failures(clone) == ""


@pytest.mark.slow
def test_a_learning_rate_too_small_fails_the_threshold_by_name(clone):
    edit(clone, "0.0, 0.5", "0.0, 0.001")
    must("grader release", clone)
    assert re.fullmatch(r"07-own: loss is \d\.\d+, but must be < 0\.02\.", failures(clone))


@pytest.mark.slow
def test_a_wrong_solution_fails(clone):
    edit(clone, "return x - x.mean()", "return x + x.mean()")
    assert "✗ centre" in failures(clone)


@pytest.mark.slow
def test_an_edit_that_was_not_released_fails(clone):
    edit(clone, "Give it to two decimals.", "Two decimals will do.")
    assert "07-own is stale. Run `grader release`." in failures(clone)


def test_seeds_tells_a_safe_threshold_from_one_that_flakes(clone):
    edit(clone, '"assert loss < 0.02"', '"assert loss < 0.02\\nassert loss < 0.01"')
    done = shell("grader seeds --runs 6", clone)
    assert (done.returncode, "✓ loss < 0.02" in done.stdout, "✗ loss < 0.01" in done.stdout) == (
        1,
        True,
        True,
    )
    assert "It failed on 6 seeds" not in done.stdout
