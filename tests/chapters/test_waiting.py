"""A cell that waited for an exercise does not run again by itself. No later cell may then raise NameError."""

import linecache
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

from grader.checks import catalogue, tutor, waiting
from grader.notebook.cells import is_test

ROOT = Path(__file__).parents[2]
WAITS = re.compile(r"^if (solved|answered)\(", re.MULTILINE)


def run(cell, namespace):
    linecache.cache[cell.id] = (len(cell.source), None, cell.source.splitlines(keepends=True), cell.id)
    exec(compile(cell.source, cell.id, "exec"), namespace)
    plt.close("all")


@pytest.fixture(autouse=True)
def nothing_is_drawn(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    monkeypatch.setattr("matplotlib_inline.backend_inline.set_matplotlib_formats", lambda *_: None)
    monkeypatch.setattr("grader.student.slider.slider", lambda draw, label, values, start: draw(start))
    with plt.rc_context():
        yield


@pytest.mark.parametrize("chapter", catalogue.chapters(ROOT), ids=lambda chapter: chapter.assignment)
def test_a_waiting_cell_either_runs_or_names_the_one_to_run_first(chapter, monkeypatch, capsys):
    folder = ROOT / "solutions" / chapter.assignment
    monkeypatch.chdir(folder)
    monkeypatch.setattr(tutor, "folder", folder)
    monkeypatch.setattr(waiting, "_cell_that_defines", {})
    cells = [
        cell
        for cell in nbformat.read(folder / f"{chapter.assignment}.ipynb", as_version=4).cells
        if cell.cell_type == "code"
        and not is_test(cell)
        and not {"threshold", "live"} & set(cell.metadata.get("tags", ()))
    ]
    namespace = {"__name__": "__main__"}
    monkeypatch.setattr(tutor, "_is_solved", lambda *_: False)
    for cell in cells:
        run(cell, namespace)

    monkeypatch.setattr(tutor, "_is_solved", lambda *_: True)
    namespace |= {
        each.name: each.reference() for each in chapter.exercises if each.name.startswith("predict_")
    }
    after_waiting, sent_back = dict(namespace), 0
    for cell in (cell for cell in cells if WAITS.search(cell.source)):
        namespace.clear()
        namespace.update(after_waiting)
        capsys.readouterr()
        run(cell, namespace)
        said = capsys.readouterr().out
        assert "Run this cell again when" not in said, cell.id
        sent_back += "from a cell above that was waiting" in said
    assert sent_back
