"""A chapter as a class has it, as someone who studies alone has it, and after the teacher has cut it up."""

import ast
import copy
import json
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import nbformat
import pytest

from grader.checks import catalogue, tutor
from grader.checks.draw import Draw
from grader.checks.exercise import CheckUnavailable
from grader.course.audit.rehearsal import rehearse
from grader.course.recording import refresh_record
from grader.course.samples import samples_in
from grader.course.sources import assignment_digest

ROOT = Path(__file__).parents[2]
SCRATCH, CONCISE, LAST = "01-linear-regression-scratch", "02-linear-regression-concise", "05-generalisation"
CHAPTERS = sorted(folder.name for folder in (ROOT / "solutions").glob("0*"))
BLANK_STEP = "def optimizer_step(net, loss, optimizer, X, y):\n    raise NotImplementedError()"


@cache
def solved(assignment):
    return rehearse(ROOT / "solutions" / assignment / f"{assignment}.ipynb")


def in_zip(assignment):
    return replace(solved(assignment), folder=ROOT / "notebooks" / assignment)


@pytest.mark.parametrize("assignment", CHAPTERS)
def test_a_chapter_imports_only_the_documented_modules(assignment):
    allowed = {"checks", "checks.derivation", "checks.thresholds", "checks.training", "datasets"}
    files = [file for file in (ROOT / "solutions" / assignment).rglob("*.py") if file.name != "answers.py"]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    used = {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert {name.removeprefix("grader.") for name in used if name.startswith("grader")} <= allowed


@pytest.mark.slow
@pytest.mark.parametrize("assignment", CHAPTERS)
def test_the_zip_names_the_mistakes_that_grading_names(assignment):
    for sample in samples_in(ROOT / "solutions" / assignment):
        chapter, exercise = catalogue.find(sample.exercise, in_zip(assignment).folder)
        # With no stand-in, it runs on the learner's own earlier answer, and so may fail in another way.
        calls_own = any(
            not one.substitute and f"{one.name}(" in sample.source for one in chapter.before(exercise)
        )
        if not sample.right and not calls_own:
            verdicts = [
                rehearsal.verdict(sample.exercise, 0, {sample.exercise: sample.source})
                for rehearsal in (in_zip(assignment), solved(assignment))
            ]
            if verdicts[0].state != "recorded":
                handed_out, graded = ([mistake.name for mistake in verdict.mistakes] for verdict in verdicts)
                assert not verdicts[0].passed and handed_out[:1] == graded[:1], sample.remark


def test_in_the_zip_a_ready_made_function_stands_in_and_otherwise_the_check_waits():
    assert in_zip(SCRATCH).verdict("train_linreg", 0, {"sgd": "def sgd(*_): pass"}).passed
    waiting = in_zip(CONCISE).verdict("train_concise", 0, {"optimizer_step": BLANK_STEP})
    assert (waiting.state, waiting.score(4), "optimizer_step" in waiting.lines[0]) == ("waiting", 0, True)
    assert solved(CONCISE).verdict("train_concise", 0, {"optimizer_step": BLANK_STEP}).passed


def test_an_answer_that_does_not_call_the_wrong_one_does_not_wait():
    both = {"optimizer_step": BLANK_STEP, "train_concise": "def train_concise(*_): pass"}
    assert in_zip(CONCISE).verdict("train_concise", 0, both).state == "wrong"


def test_results_are_never_compared_with_other_inputs_than_they_were_recorded_for(monkeypatch):
    monkeypatch.setattr(Draw, "uniform", lambda draw, low, high, *shape: draw.normal(*shape))
    with pytest.raises(CheckUnavailable, match="not those for which"):
        in_zip(SCRATCH).verdict("linreg", 0)


def test_a_graded_choice_is_judged_in_a_clone_and_only_recorded_in_the_zip(tmp_path):
    shutil.copytree(ROOT / "solutions" / LAST, tmp_path / "solutions" / LAST)
    old_copy = tmp_path / "my-work" / LAST  # As version 0.2 made it, with no checks beside the notebook.
    old_copy.mkdir(parents=True)
    wrong = {"needs_more_data": 'needs_more_data = "A"'}
    assert in_zip(LAST).verdict("needs_more_data", 0, wrong).state == "recorded"
    assert replace(solved(LAST), folder=old_copy).verdict("needs_more_data", 0, wrong).mistake.name == "a"
    cases = catalogue.find("penalised_loss", old_copy)[1].cases
    assert len({cases(Draw(seed))[1]["X"].sum().item() for seed in range(9)}) == 9


def test_away_from_its_folder_a_notebook_has_its_checks_and_points(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tutor, "folder", tmp_path)
    exec("def linreg(X, w, b): return X @ w + b\ncheck('linreg')", {"check": tutor.check})
    assert "✓ linreg  2 of 2" in capsys.readouterr().out


def test_a_moved_exercise_keeps_its_check_and_a_deleted_one_is_given(tmp_path):
    origin = Path(shutil.copytree(ROOT / "solutions" / CONCISE, tmp_path / "solutions/week1"))
    notebook = nbformat.read(origin / f"{CONCISE}.ipynb", 4)
    moved = copy.deepcopy(notebook)
    imports = next(cell for cell in moved.cells if cell.cell_type == "code")
    moved.cells = [imports, *(cell for cell in moved.cells if cell.id.endswith("train_concise"))]
    notebook.cells = [
        cell for cell in notebook.cells if not cell.id.endswith(("train_concise", "optimizer_step"))
    ]
    nbformat.write(notebook, origin / f"{CONCISE}.ipynb")
    (source := tmp_path / "solutions/week2").mkdir()
    nbformat.write(moved, source / "week2.ipynb")
    with (origin / "course_checks.py").open("a") as checks:
        checks.write(
            'from grader.checks import revise\nEXERCISES += [revise("train_concise", hints=["Mine."])]\n'
        )

    refresh_record(source, [])
    assert list(json.loads((source / "course_checks.json").read_bytes())["given"]) == ["optimizer_step"]
    rehearsal = rehearse(source / "week2.ipynb")
    assert rehearsal.verdict("train_concise", 0).passed
    kept_back = shutil.ignore_patterns("private", "reference.py")
    handed_out = shutil.copytree(source, tmp_path / "laptop", ignore=kept_back)
    assert replace(rehearsal, folder=handed_out).verdict("train_concise", 0).passed
    assert catalogue.find("train_concise", handed_out)[1].hints == ["Mine."]

    shutil.rmtree(origin)
    (source / "week2.ipynb").write_text("<<<<<<< HEAD")
    refresh_record(source, [])
    assert (source / "borrowed/week1/reference.py").is_file()  # The last copy outlasts a merge conflict.


@pytest.mark.parametrize(
    ("old", "new", "is_the_same"),
    [
        ("The bias is missing,", "There is no bias,", True),
        ('"You need no loop.', '"One more hint.",\n"You need no loop.', True),
        ('"no-bias"', '"lacks-bias"', False),
        ("sd=1000", "sd=100", False),
    ],
)
def test_rewording_a_check_outdates_no_grade_but_changing_it_does(old, new, is_the_same):
    text = (ROOT / "solutions" / SCRATCH / "checks/model.py").read_text("utf-8")
    digests = {assignment_digest({"checks/model.py": one.encode()}) for one in (text, text.replace(old, new))}
    assert old in text and (len(digests) == 1) == is_the_same
