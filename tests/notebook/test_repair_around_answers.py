"""Given cells, helpers, demonstrations and other releases."""

import json
from importlib.resources import files

import nbformat
import pytest

from grader.notebook.reading import read_notebook
from grader.notebook.repair import repair
from tests.notebook.repairing import PNG, insert, remove, repaired, text_of
from tests.notebook.small_course import (
    ANSWERS,
    FULL_MARKS,
    HELPERS,
    added,
    at,
    cell,
    code,
    filled,
    index,
    notebook,
    passed,
    prose,
    release,
    stripped,
)


def test_lines_added_to_locked_cells_run_but_changes_to_them_do_not():
    work = filled(helpers=False)
    at(work, "setup").source = (
        "import statistics\nimport math\n\nFACTOR = 5\nDATA = [1, 2, 6]\n" + HELPERS["scale"]
    )
    at(work, "check_spread").source = 'square = lambda x: x * x\nresult = check("spread", hint=True)'
    at(work, "test_rate").source = "assert rate > 0\nassert rate == 0.25"
    result, notes = repaired(work)
    assert passed(result) == FULL_MARKS and "`import statistics …`, `check_spread`, `test_rate`" in notes
    running = "\n".join(each.source for each in added(result) if each.cell_type == "code")
    for change in ("FACTOR = 5", "check(", "0.25"):
        assert change not in running and change in text_of(notebook(added(result)))


def test_copied_check_runs_once():
    work = insert(filled(mean=ANSWERS["mean"] + "\n\ncheck('mean')"), "end", code('check("mean")'))
    assert text_of(repaired(work)[0]).count("check(") == 3


def test_helper_written_further_down_runs_before_the_answer_that_needs_it():
    helpers = [code(f"{HELPERS['spread']}\n\nprint(square(2))"), code(HELPERS["scale"])]
    result, notes = repaired(insert(filled(helpers=False), "end", *helpers))
    assert passed(result) == FULL_MARKS and "moved it up" in notes
    assert result.cells[-1].source == "print(square(2))"


@pytest.mark.parametrize(
    "helper",
    [
        "def square(x):\n    return fractions.Fraction(x) ** 2",
        "Exact = fractions.Fraction\nsquare = lambda x: Exact(x) ** 2",
    ],
)
def test_import_that_an_answer_takes_from_a_demonstration_still_runs(helper):
    work = filled()
    at(work, "for-spread").source = f"import math\n{helper}"
    result, notes = repaired(work)
    assert notes == "" and "demo" in at(result, "show").metadata.tags
    assert passed(result) == FULL_MARKS


def test_added_cell_follows_the_moved_cell_that_it_needs():
    work = filled()
    result, notes = repaired(insert(work, "setup", remove(work, "rate"), code("whole = half * 2")))
    assert passed(result) == FULL_MARKS and "order" in notes
    assert result.cells[index(result, "rate") + 1].source == "whole = half * 2"


def test_a_demonstration_keeps_its_pictures_edited_or_not():
    work = filled()
    at(work, "mean").outputs = at(work, "show").outputs = [
        {"output_type": "display_data", "data": {"image/png": PNG, "text/plain": "<Figure>"}, "metadata": {}},
        {"output_type": "display_data", "data": {"image/png": '"><script>'}, "metadata": {}},
        {"output_type": "execute_result", "data": {"text/html": "<b>3</b>", "text/plain": ["3"]}},
        {"output_type": "stream", "name": "stdout", "text": "x" * 50_000},
        {"output_type": "error", "ename": "E", "evalue": "", "traceback": []},
    ]
    at(work, "show").source += "  # nice"
    result, _ = repaired(work)
    picture, value, printed = at(result, "show").outputs
    assert (picture.data, value.data) == ({"image/png": PNG}, {"text/plain": "3"}) and len(
        printed.text
    ) < 2100
    assert at(result, "mean").outputs == [] and at(result, "show").metadata.tags == ["demo"]

    at(work, "show").source += "\nprint(1)"
    edited = at(repaired(work)[0], "show")
    assert (edited.source, len(edited.outputs)) == (at(work, "show").source, 3)


def test_prose_and_demonstrations_of_a_later_release_are_no_damage():
    later = insert(release(), "title", prose("A new paragraph."), cell("code", "print(1)", tags=["demo"]))
    at(later, "title").source = "# Summaries"
    insert(later, "title", prose("How to say a lot about many numbers with a few."))
    result, notes = repaired(filled(), given=later)
    assert passed(result) == FULL_MARKS and notes == ""


def test_older_release_is_not_taken_for_the_students_edits():
    work = filled()
    work.cells[index(work, "setup")] = cell("code", "FACTOR = 2\nOLD = 1", "setup", locked=True)
    work.cells[index(work, "when")] = cell(
        "markdown", "*YOUR ANSWER HERE*", "when", solution=True, grade=True, points=2
    )
    insert(work, "end", cell("code", "assert OLD", "dropped", grade=True, points=1))
    at(work, "show").source = "import fractions\n\nprint(fractions.Fraction(mean(DATA)), 0)"
    result, notes = repaired(work)
    assert passed(result) == FULL_MARKS and "earlier version" in notes and "OLD" not in text_of(result)
    assert all(at(result, name) == at(release(), name) for name in ("when", "show"))


def test_magics_and_syntax_errors_do_not_hide_an_answer():
    broken = "def scale(values)\n    pass"
    result, _ = repaired(stripped(filled(mean="%matplotlib inline\n" + ANSWERS["mean"], scale=broken)))
    assert passed(result) == FULL_MARKS - {"check_scale"} and at(result, "scale").source == broken


@pytest.mark.parametrize("junk", [None, 7, "text", [[]], {"a": [1]}])
def test_junk_in_any_field_gives_a_valid_notebook(junk):
    for field in ("id", "metadata", "outputs", "attachments", "cell_type", "source"):
        work = json.loads(json.dumps(filled()))
        for each in work["cells"]:
            each[field] = junk
        result = repair(read_notebook(json.dumps(work).encode(), "hw.ipynb"), release())
        assert not list(nbformat.validator.iter_validate(result.notebook))


@pytest.mark.parametrize("student", ["bitdiddle", "hacker"])
@pytest.mark.parametrize("name", ["problem1.ipynb", "problem2.ipynb"])
def test_ordinary_nbgrader_submission_runs_the_code_that_stock_nbgrader_runs(student, name):
    guide = files("nbgrader") / "docs/source/user_guide"
    given = read_notebook((guide / "release/ps1" / name).read_bytes(), name)
    work = read_notebook((guide / "submitted" / student / "ps1" / name).read_bytes(), name)
    grading = {each.metadata.nbgrader.grade_id: each for each in given.cells if "nbgrader" in each.metadata}

    def as_stock(each):
        original = grading.get(each.metadata.get("nbgrader", {}).get("grade_id"))
        return original.source if original and not original.metadata.nbgrader.solution else each.source

    result, _ = repaired(work, given=given)
    kept = [each.source for each in result.cells if not each.source.startswith("*Not run")]
    assert kept == [as_stock(each) for each in work.cells]
