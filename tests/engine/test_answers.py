"""A mark's digest changes with the work that it is about, and with nothing else."""

import copy
import json

import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader.utils import compute_checksum

from grader.engine.answers import read_answers
from grader.engine.spec import GradingSpec, Task
from tests.engine.courses import answer, asserts, given, notebook, role, written

FILES = {"sketch 1.png": b"a", "notes.txt": b"b"}


def released(plain="x = 1", test="assert f()", prose="Go on.", extra=()):
    cells = [given(plain), answer("f", "..."), asserts("test", test), new_markdown_cell(prose), *extra]
    cells += [written("why"), new_markdown_cell("Plot it.", metadata=role("task", task=True, locked=True))]
    for number, cell in enumerate(cells):
        cell.id = cell.metadata.get("nbgrader", {}).get("grade_id", f"given-{number}")
        if "nbgrader" in cell.metadata:
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return notebook(*cells)


def digests(release=None, files=FILES, picture="AAAA", added="", below="", **sources):
    work = copy.deepcopy(released())
    sources = {"f": "def f():\n    return 'a b'", "why": "See ![](sketch%201.png)", **sources}
    for cell in work.cells:
        cell.source = sources.get(cell.id.replace("-", "_"), cell.source)
    work.cells[4].attachments = {"image.png": {"image/png": picture}}
    work.cells.append(given(added))
    work.cells.insert(5, new_markdown_cell(below))
    spec = GradingSpec(notebooks={"hw": release or released()}, tests={}, checks={}, files={})
    found = read_answers(spec, Task("sample", b"", {"hw": json.dumps(work).encode()}, files))
    return {grade_id: digest for (_, grade_id), digest in found.items()}


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        ({"f": "def f():  \r\n    return 'a b'\r\n\r\n"}, set()),
        ({"f": "def f():\n    return 'a  b'"}, {"f", "test", "task"}),
        ({"f": "def f():\n  return 'a b'"}, {"f", "test", "task"}),
        ({"given_0": "x = 2"}, {"test", "task"}),
        ({"added": "plot()"}, {"task"}),
        ({"why": "See that."}, {"why", "task"}),
        ({"below": "And because of this."}, {"why", "task"}),
        ({"picture": "BBBB"}, {"why", "task"}),
        ({"files": FILES | {"sketch 1.png": b"c"}}, {"why", "test", "task"}),
        ({"files": FILES | {"notes.txt": b"c"}}, {"test", "task"}),
        ({"release": released(plain="x = 3", test="assert not f()", prose="Other words.")}, set()),
        ({"release": released(extra=[given("y = 1"), asserts("new", "assert y")])}, set()),
    ],
)
def test_what_changes_a_digest(change, changed):
    before, after = digests(), digests(**change)
    assert {name for name in before if before[name] != after[name]} == changed


def test_a_digest_that_version_0_2_stored_still_holds():
    assert digests()["why"] == "dad64ca528a96a59"
    assert digests(below="More.")["why"].startswith("dad64ca528a96a59+")


def test_an_untouched_or_emptied_answer_has_none():
    found = digests(f=released().cells[1].source + "\n", why="")
    assert (found["f"], found["why"]) == (None, None) and found["test"] and found["task"]


def test_an_answer_that_repair_finds_elsewhere_counts_for_its_test():
    spec = GradingSpec(notebooks={"hw": released()}, tests={}, checks={}, files={})

    def digest(body):
        work = released()
        work.cells[1].update(cell_type="markdown", source=f"def f():\n    return {body}")
        work.cells.append(work.cells.pop(1))
        return read_answers(spec, Task("sample", b"", {"hw": json.dumps(work).encode()}, {}))["hw", "test"]

    assert digest("1") != digest("None")
