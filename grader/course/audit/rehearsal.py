"""Runs a solution notebook's code in this process, so that thousands of checks take seconds."""

import linecache
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from grader.checks import catalogue, waiting
from grader.checks.fix_search import examine
from grader.checks.guards import Namespace, captured_output
from grader.checks.judging import Verdict, judge
from grader.checks.probing import observe
from grader.notebook.cells import grading, is_answer, is_demo, is_test


@dataclass(frozen=True)
class Rehearsal:
    folder: Path
    namespace: Namespace
    answers: dict[str, str]  # The solution's code, by exercise.

    def verdict(
        self, name: str, seed: int, replacing: dict[str, str] | None = None, *, read_code: bool = True
    ) -> Verdict:
        """Checks one exercise, with the code in `replacing` in place of those answer cells."""
        chapter, exercise = catalogue.find(name, self.folder)
        solution = dict(self.namespace)
        try:
            for answer, source in (replacing or {}).items():
                self.namespace.pop(answer, None)
                execute(source, self.namespace)
            waiting.define_given(chapter.before(exercise), self.namespace)
            if read_code:
                verdict = examine(chapter, exercise, self.namespace, seed)
            else:
                verdict = judge(exercise, seed, observe(chapter, exercise, self.namespace, seed))
            return waiting.unless_waiting(verdict, chapter, exercise, self.namespace, seed)
        finally:
            self.namespace.clear()
            self.namespace.update(solution)


def rehearse(notebook: Path) -> Rehearsal:
    """Runs the cells that exercises depend on: neither tests nor demonstrations."""
    namespace: Namespace = {"__name__": "__main__"}
    answers = {}
    for cell in nbformat.read(notebook, as_version=4).cells:
        if cell.cell_type != "code" or is_test(cell) or is_demo(cell):
            continue
        if "threshold" not in cell.metadata.get("tags", ()):
            with chdir(notebook.parent):  # A cell may read the files beside the notebook.
                execute(cell.source, namespace)
        if is_answer(cell):
            answers[grading(cell)["grade_id"]] = cell.source
    return Rehearsal(notebook.parent, namespace, answers)


def execute(source: str, namespace: Namespace) -> None:
    # There is no shell here, and magics only set up the display.
    lines = TransformerManager().transform_cell(source).splitlines(keepends=True)
    lines = [line for line in lines if not line.startswith("get_ipython().")]
    label = f"<cell {hash(source):x}>"
    linecache.cache[label] = (len(source), None, lines, label)
    with captured_output():
        exec(compile("".join(lines), label, "exec"), namespace)
