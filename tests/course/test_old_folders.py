"""Folders that versions 0.1 and 0.2 wrote, by write_old_chapters.py, open with all that the teacher added."""

import csv
import json
import shutil
import tarfile
from pathlib import Path

import pytest

from grader.checks import assessing, catalogue
from grader.course import migration
from grader.course.folder import open_course
from grader.course.handout import released_files
from grader.course.old_checks import modernised, without_answers
from grader.course.release import load_source
from grader.course.samples import samples_in
from grader.course.upgrade import upgrade

DATA = Path(__file__).parents[1] / "data"
SCRATCH, OWN = "01-linear-regression-scratch", "06-ridge"


def unpacked(version, folder):
    with tarfile.open(DATA / f"chapters-{version}.tar.xz") as archive:
        for member in archive:
            if member.isfile():
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder / "course"


@pytest.fixture(scope="module", params=["0.1", "0.2"])
def course(request, tmp_path_factory):
    return open_course(unpacked(request.param, tmp_path_factory.mktemp("old")))


def scores(file):
    with file.open(encoding="utf-8-sig") as table:
        return {row["assignment"]: (row["status"], float(row["score"])) for row in csv.DictReader(table)}


def verdict(folder, name, answer):
    return assessing.assess(name, 1, assessing.observe(name, 1, {name: answer}, folder), folder)


def test_grades_and_marks_stay_and_the_same_work_is_graded_alike(course, grader):
    before = scores(course.root / "grades.csv")
    assert before == {SCRATCH: ("graded", 39.5), OWN: ("graded", 2)}
    grader("export", "--to", "after.csv", cwd=course.root)
    assert scores(course.root / "after.csv") == before

    handed_in = shutil.copy(course.submitted("sample1", SCRATCH) / f"{SCRATCH}.ipynb", course.root.parent)
    done = grader(
        "grade", "01", handed_in, "--student", "sample2", "--new", "--json", "out.json", cwd=course.root
    )
    assert done.returncode == 0, done.stdout + done.stderr
    results = json.loads((course.root / "out.json").read_bytes())["submissions"]
    found = {(one["student"], one["auto_score"], one["cells"]["check_linreg"]["mistake"]) for one in results}
    assert found >= {("sample2", 38, "no-bias")} and {score for _, score, _ in found} == {38}


def test_the_teachers_own_check_works_for_a_class_without_its_reference(course):
    files = released_files(course, load_source(course, OWN))
    assert "course_checks.json" in files and not [name for name in files if b"einsum" in files[name]]
    assert verdict(course.release(OWN), "ridge", lambda w: w @ w / 2).passed
    assert verdict(course.release(OWN), "ridge", lambda w: w @ w).mistake.name == "no-half"


def test_what_was_released_finds_its_checks_with_the_teachers_words(course):
    found = verdict(course.release(SCRATCH), "linreg", lambda X, w, b: X @ w)
    assert catalogue.find("linreg", course.release(SCRATCH))[0].folder.is_relative_to(course.release(SCRATCH))
    assert found.mistake.name == "no-bias"
    if (course.source(SCRATCH) / "borrowed").exists():
        assert "You left out b." in found.lines
        assert catalogue.find("sgd", course.source(SCRATCH))[1].hints == ["Look at slide 12 again."]
    assert not list(course.release(SCRATCH).rglob("reference.py"))


def test_the_teachers_sample_answers_move_in_beside_ours_each_once(course):
    remarks = [(sample.exercise, sample.remark) for sample in samples_in(course.source(SCRATCH))]
    assert remarks.count(("linreg", "the teacher's own")) == remarks.count(("linreg", "no bias")) == 1
    assert [sample.mistake for sample in samples_in(course.source(OWN))] == ["no-half"]
    assert not (course.root / "answers").exists()


def test_opening_again_changes_nothing(course, monkeypatch):
    monkeypatch.delattr(migration, "keeping_grades")
    assert open_course(course.root).assignments() == [SCRATCH, OWN]


def test_an_upgrade_merges_the_checks_where_they_lie(course, monkeypatch):
    from grader.course import upgrade as upgrading

    ours = dict(upgrading.installed_chapters())
    ours[f"solutions/{SCRATCH}/checks/model.py"] += b"# newer\n"
    del ours[f"solutions/{SCRATCH}/checks/__init__.py"]
    monkeypatch.setattr(upgrading, "installed_chapters", lambda: ours)
    (model,) = course.source(SCRATCH).rglob("model.py")
    model.write_bytes(b"# mine\n" + model.read_bytes())
    assert SCRATCH in upgrade(course)[0].held and b"newer" not in model.read_bytes()
    upgrade(course, even=[SCRATCH])
    assert (model.read_bytes()[:7], model.read_bytes()[-8:]) == (b"# mine\n", b"# newer\n")
    assert (
        not model.with_name("__init__.py").exists()
        and len(list(course.source(SCRATCH).rglob("model.py"))) == 1
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            'EXERCISES = [ask_choice("é", "ab", points=1, hints=[])]',
            'EXERCISES = [ask_choice("é", "ab", hints=[])]',
        ),
        ("points = 3\nf(points=points)\n", "points = 3\nf(points=points)\n"),
        (
            'from grader.checks import Chapter\nCHAPTER = Chapter("a", exercises=[x])\nEXERCISES = [y]\n',
            "FIRST_EXERCISES = [x]\nEXERCISES = [y]\n\nEXERCISES = [*FIRST_EXERCISES, *EXERCISES]\n",
        ),
        (
            "from grader.checks.chapters.scratch.model import linreg\n"
            'CHAPTER = Chapter("hw", [replace(linreg, name="predict", points=7), linreg])\n',
            "from grader.checks import revise\n"
            'EXERCISES = [revise("linreg", name="predict", ), revise("linreg")]\n',
        ),
    ],
)
def test_an_old_file_is_rewritten_and_no_more(old, new):
    assert modernised(old) == modernised(new) == new


def test_only_answers_that_carry_points_leave_and_shared_helpers_stay():
    old = "SIZE = 3\nKEY = SIZE * 2\n"
    old += "EXERCISES = [ask_number('a', KEY, within=SIZE), ask_choice('b', 'xy', right='x')]\n"
    public, reference = without_answers(old, {"a"})
    assert public == old.replace("KEY = SIZE * 2\n", "").replace("KEY", "None")
    exec(reference, names := {})
    assert (names["a"], "b" in names) == (6, False)
