from pathlib import Path

import nbformat
import pytest
from nbconvert import NotebookExporter
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.converters import GenerateAssignment

from grader.notebook.cells import grading
from grader.notebook.schemes import SchemeItem, scheme_of

SOURCES = sorted(Path(__file__).parents[2].glob("solutions/*/*.ipynb"))
ANSWER = {"nbgrader": {"grade": True, "solution": True}}
BOTH = (SchemeItem(1, "Names the floor"), SchemeItem(0.5, "Asks for 100 times the data"))


def scheme(text, before="The answer.\n\n", make=new_markdown_cell, metadata=ANSWER):
    source = f"{before}=== BEGIN MARK SCHEME ===\n{text}\n=== END MARK SCHEME ==="
    return scheme_of(make(source, metadata=metadata))


@pytest.mark.parametrize(
    "layout",
    [
        "- 1: {}\n- 0.5: {}",
        "1: {}\n.5: {}",
        "* 1 - {}\r\n* 0,5 - {}\r",
        "• 1 point – {}\n\n• ½ point – {}",
        "1 pt {}\n1/2 pts. {}",
        "+1 {}\n+0.5 {}",
        "- **1 mark:** {}\n- **0.5 Marks**: {}",
        "- [1] {}\n- (0.5) {}",
        "- (1 point) {}\n- [0.5p] {}",
        "1. {} (1 point)\n2. {} (0.5 points).",
        "(1) {} (1 point)\n(2) {} (0.5 points)",
        "1. 1 point: {}\n2) 0.5 points: {}",
        "a) {} [1]\nb) {} [0.5]",
        "- {}: 1\n- {}: 0.5",
        "{} - 1 mark\n{}, half a mark",
        "One point: {}\nHalf a point: {}",
        "1\t{}\n0.5\t{}",
        "| Points | For |\n|---|---|\n| 1 | {} |\n| 0.5 | {} |",
        "| For | Points |\n|:--|--:|\n| {} | 1 |\n| {} | 0.5 |",
        "1分：{}\n2、{}（0.5分）",
        "Marking guide\n\n  - 1: {}\n  - 0.5: {}\nTotal: 1.5 points",
    ],
)
def test_a_list_reads_the_same_however_it_is_typed(layout):
    assert scheme(layout.format(*(item.text for item in BOTH))).items == BOTH


def test_an_item_may_run_over_lines_and_hold_numbers_of_its_own():
    read = scheme("- 1: Says that the loss\n  0.5: of it (2)\nis noise.\n- 2 points are outliers (1 point)")
    assert read.items[0] == SchemeItem(1, "Says that the loss 0.5: of it (2) is noise.")
    assert read.items[1] == SchemeItem(1, "2 points are outliers")


def test_a_deduction_is_negative_and_a_bullet_is_not():
    read = scheme("- 2: Right\n- -0.5: No units\n-1 Too long\n- −¼ point: Typos")
    assert [item.points for item in read.items] == [2, -0.5, -1, -0.25]


def test_text_without_points_is_kept_as_notes():
    read = scheme("Be generous.\n1. Mentions 3 bugs\n\n- 1: Names one\n\nAccept a picture.")
    assert read.items == (SchemeItem(1, "Names one"),)
    assert read.notes == ("Be generous.", "Mentions 3 bugs", "Accept a picture.")


def test_a_code_cell_holds_its_scheme_in_comments():
    code = "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION\n### "
    read = scheme("# - 1: Names the floor\n# - 0.5: Asks for 100\n#   times the data", code, new_code_cell)
    assert (read.answer, read.items) == ("def f():\n    return 1", BOTH)


def test_a_task_has_a_scheme_but_no_model_answer():
    read = scheme("- 1: Labels the axes", "Plot the loss.\n", metadata={"nbgrader": {"task": True}})
    assert (read.answer, read.items) == ("", (SchemeItem(1, "Labels the axes"),))


def test_a_cell_without_a_scheme_has_only_its_answer():
    read = scheme_of(new_markdown_cell("- 1: part of the answer", metadata=ANSWER))
    assert (read.answer, read.items, read.notes) == ("- 1: part of the answer", (), ())


@pytest.mark.parametrize("source", SOURCES, ids=lambda file: file.stem)
def test_every_written_question_has_a_scheme_that_adds_up_and_that_stock_nbgrader_withholds(source):
    notebook = nbformat.read(source, as_version=4)
    steps = GenerateAssignment.preprocessors.default()
    stock = NotebookExporter(preprocessors=[step for step in steps if step.__name__.startswith("Clear")])
    released = "\n".join(
        cell.source for cell in nbformat.reads(stock.from_notebook_node(notebook)[0], 4).cells
    )
    written = [
        cell for cell in notebook.cells if grading(cell).get("grade") and grading(cell).get("solution")
    ]
    assert written and "MARK SCHEME" not in released
    for cell in written:
        read = scheme_of(cell)
        assert sum(item.points for item in read.items) == grading(cell)["points"]
        assert read.answer and "SCHEME" not in read.answer and not read.notes
        assert not any(text[:40] in released for text in (read.answer, *(item.text for item in read.items)))
        assert f'marking_scheme("{grading(cell)["grade_id"]}")' in released
