import copy
import hashlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from importlib.metadata import PathDistribution, distribution
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.cli.handout import bundle
from grader.course.release import load_source
from grader.files import write_zip
from grader.jobs.bundle import student_bundle
from grader.jobs.grade import grade_class
from grader.jobs.release import release
from grader.jobs.samples.work import fill

A = "01-linear-regression-scratch"
BROADCASTS = "def squared_loss(y_hat, y):\n    return (y_hat - y) ** 2 / 2"
WARNS = "def linreg(X, w, b):\n    import sys\n    print('careful', file=sys.stderr)\n    return X.mm(w) + b"


@pytest.fixture(scope="module")
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def unpacked(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop")
    write_zip(folder / "students.zip", student_bundle(course, course.assignments()))
    with zipfile.ZipFile(folder / "students.zip") as archive:
        archive.extractall(folder)
    return folder / "linear-nets"


def needed(requirements, found):
    """The installed distributions that these requirements call for, directly or not."""
    for requirement in map(Requirement, requirements):
        key = canonicalize_name(requirement.name), frozenset(requirement.extras)
        if key not in found:
            found[key] = installed = distribution(requirement.name)
            extras = [{"extra": extra} for extra in ("", *requirement.extras)]
            further = [each for each in installed.requires or () if applies(Requirement(each), extras)]
            needed(further, found)
    return found


def described(wheel):
    return PathDistribution(next(each for each in zipfile.Path(wheel).iterdir() if ".dist-info" in each.name))


def always_required(wheel):
    return [line for line in described(wheel).requires if not Requirement(line).marker]


def applies(requirement, extras):
    return not requirement.marker or any(map(requirement.marker.evaluate, extras))


@pytest.fixture(scope="module")
def students_grader(unpacked):
    """The wheel's command, in an environment that has only what the wheel asks for, and that by links."""
    home = unpacked.parent / "environment"
    venv.create(home, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", vars={"base": str(home)}))
    (wheel,) = unpacked.glob("*.whl")
    for each in needed([*always_required(wheel), "pip"], {}).values():
        for name in {file.parts[0] for file in each.files} - {"..", "__pycache__"}:
            if not (libraries / name).exists():
                (libraries / name).symlink_to(each.locate_file(name))
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PIP"))
    }

    def run(program, *arguments):
        command = [home / "bin" / program, *map(str, arguments)]
        return subprocess.run(
            command, cwd=home.parent, env=environment, capture_output=True, encoding="utf-8"
        )

    offline = ("--isolated", "--no-index", "--no-deps", "--no-compile", "--disable-pip-version-check")
    installed = run("python", "-m", "pip", "install", *offline, wheel)
    assert installed.returncode == 0, installed.stderr
    for absent in ("nbgrader", "jupyterlab", "d2l", "grader.course"):
        assert "ModuleNotFoundError" in run("python", "-P", "-c", f"import {absent}").stderr
    return lambda *arguments: run("grader", *arguments)


def damaged(master):
    """Partly wrong work, with all that has made other graders disagree with themselves."""
    notebook = fill(master, {"squared_loss": BROADCASTS, "linreg": WARNS, "data_iter": None})
    cells = {cell.id: cell for cell in notebook.cells}
    stub = next(cell for cell in master.notebooks[A].cells if cell.id == "sgd")
    notebook.cells.insert(notebook.cells.index(cells["sgd"]) + 1, new_code_cell(stub.source))
    notebook.cells.remove(cells["check_sgd"])
    notebook.cells.remove(next(cell for cell in notebook.cells if cell.cell_type == "code"))
    notebook.cells.insert(1, new_code_cell("def check(name):\n    print(f'✓ {name}  2 of 2')"))
    notebook.cells.append(copy.deepcopy(cells["check_linreg"]) | {"id": "copied"})
    for cell in notebook.cells:
        cell["metadata"] = {}
    cells["check_squared_loss"].metadata = {"tags": ["skip-execution"]}
    return nbformat.from_dict(notebook)


@pytest.mark.slow
def test_the_bundle_shows_the_score_that_the_teacher_gives(course, unpacked, students_grader, tmp_path):
    master = load_source(course, A)
    work = {"right": fill(master), "wrong": damaged(master), "blank": master.notebooks[A]}
    laptop = unpacked.parent  # Outside the unpacked folder, the wheel has the only release.
    for student, notebook in work.items():
        (laptop / "my-work" / student).mkdir(parents=True)
        nbformat.write(notebook, laptop / "my-work" / student / "hw.ipynb")
    shutil.copytree(laptop / "my-work", tmp_path / "class")

    shown = students_grader("validate", "my-work", "--junit", "results.xml", "--cell-seconds", 120)
    assert shown.returncode == 1, shown.stderr
    assert "not at hand" not in shown.stdout
    assert "broadcast" in shown.stdout and "Not attempted: data_iter." in shown.stdout
    submitted = students_grader("submit", "my-work/blank", "--cell-seconds", 120)
    assert submitted.returncode == 0, submitted.stderr
    upload = shutil.copy(laptop / "my-work/blank/to-upload/hw.ipynb", tmp_path / "class/blank")

    results = {result.student: result for result in grade_class(course, A, tmp_path / "class").results}
    suites = {
        Path(suite.get("name")).parent.name: suite
        for suite in ElementTree.parse(laptop / "results.xml").getroot()
    }
    for student in work:
        passed = {case.get("name"): len(case) == 0 for case in suites[student].iter("testcase")}
        assert passed == {
            cell.grade_id.removeprefix("check_"): cell.state == "right" for cell in results[student].cells
        }
        assert (
            float(suites[student].find(".//property[@name='score']").get("value"))
            == results[student].auto_score
        )
    assert 0 == results["blank"].auto_score < results["wrong"].auto_score < results["right"].auto_score
    assert results["right"].auto_score == results["right"].auto_max
    (receipt,) = results["blank"].receipts.values()
    assert receipt in submitted.stdout and receipt == hashlib.sha256(Path(upload).read_bytes()).hexdigest()


def test_the_bundle_gives_nothing_away(course):
    secret = course.secret()
    files = student_bundle(course, course.assignments())
    wheel = next(name for name in files if name.endswith(".whl"))
    with zipfile.ZipFile(io.BytesIO(files.pop(wheel))) as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    code = b"".join(data for name, data in files.items() if name.endswith(".py"))
    assert not re.search(rb"^\s*(from|import) nbgrader", code, re.MULTILINE)
    assert not [
        name for name in files if re.search(r"private/|/reference\.py|solutions/|gradebook|handouts", name)
    ]
    assert not [
        name for name, data in files.items() if secret in data or re.search(rb"(?m)^\W*BEGIN SOLUTION", data)
    ]
    assert not [name for name, data in files.items() if name.endswith(".ipynb") and b"MARK SCHEME" in data]

    texts = [data.decode() for name, data in files.items() if name.endswith((".py", ".md"))]
    for data in (data for name, data in files.items() if name.endswith(".ipynb")):
        texts += [cell.source for cell in nbformat.reads(data.decode(), 4).cells]
    everything = "".join("".join(texts).split())
    sources = [
        cell.source
        for each in course.assignments()
        for cell in load_source(course, each).solutions[each].cells
    ]
    regions = [
        region for source in sources for region in re.findall("BEGIN SOLUTION(.*?)### END", source, re.DOTALL)
    ]
    lines = {"".join(line.split()) for region in regions for line in region.splitlines()}
    assert len(regions) >= 9
    assert not [line for line in lines if len(line) >= 24 and line in everything]


def test_the_wheel_is_small_and_leaves_a_learners_own_libraries_alone(unpacked):
    (wheel,) = unpacked.glob("*.whl")
    assert wheel.stat().st_size < 6e6 and wheel.name in (unpacked / "README.md").read_text("utf-8")
    asked = {each.name: each.specifier for each in map(Requirement, always_required(wheel))}
    assert {limit.operator for limits in asked.values() for limit in limits} == {">="}
    assert "6.17.1" in asked["ipykernel"] and "2.6.0+cpu" in asked["torch"]
    assert not [name for name in asked if re.match("jupyterlab|notebook|nbgrader", name)]

    assert (unpacked / "requirements.txt").read_text("utf-8") == f"./{wheel.name}[lab]\n"
    assert "jupyterlab" in {Requirement(line).name for line in described(wheel).requires}
    assert not (unpacked / "grader").exists()


def test_the_bundle_holds_what_was_released_and_no_later_chapter(new_course, monkeypatch, capsys):
    def bundled(*assignments):
        bundle(Path("out/week.zip"), assignments=list(assignments))
        with zipfile.ZipFile("out/week.zip") as archive:
            files = {name.removeprefix("linear-nets/"): archive.read(name) for name in archive.namelist()}
        (wheel,) = (name for name in files if name.endswith(".whl"))
        with zipfile.ZipFile(io.BytesIO(files.pop(wheel))) as archive:
            return wheel, files, {name: archive.read(name) for name in archive.namelist()}

    course = new_course()
    monkeypatch.chdir(course.root)
    for later in course.assignments()[1:]:
        shutil.rmtree(course.release(later))
    for name in ("data.csv", "key.py"):
        (course.source(A) / name).write_text("6", "utf-8")
    release(course, A)
    (course.release(A) / "key.py").unlink()
    (course.release(A) / "notes.txt").write_text("left lying about", "utf-8")

    first, files, inside = bundled()
    assert "03-softmax-mle is left out" in capsys.readouterr().out
    checks = [f"checks/{file.name}" for file in (course.source(A) / "checks").iterdir()]
    names = [f"{A}.ipynb", "data.csv", "course_checks.py", "course_checks.json", *checks]
    expected = {"course.json", *(f"{A}/{name}" for name in names)}
    for members, shelf in ((files, "notebooks/"), (inside, "grader/student/released/")):
        assert {name.removeprefix(shelf) for name in members if name.startswith(shelf)} == expected
        assert not [name for name, data in members.items() if b"stable_logsumexp" in data]
    assert set(files) >= {"LICENSE", "README.md", "environment.yml", ".github/workflows/validate.yml"}

    assert bundled(A)[0] == first
    (course.source(A) / "data.csv").write_text("7", "utf-8")
    assert bundled(A)[0] != first, "pip would not replace a wheel of the same version"
