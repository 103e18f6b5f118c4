"""Checks answers in the solution's namespace in this process, so that thousands of checks take seconds."""

import linecache
from dataclasses import dataclass
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from grader.checks import catalogue, waiting
from grader.checks.fix_search import examine
from grader.checks.guards import Namespace, captured_output
from grader.checks.judging import Verdict, judge
from grader.checks.probing import observe
from grader.course.solution import run_solution
from grader.notebook.cells import grade_id_of, is_answer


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
    cells = nbformat.read(notebook, as_version=4).cells
    answers = {
        grade_id_of(cell): cell.source for cell in cells if cell.cell_type == "code" and is_answer(cell)
    }
    return Rehearsal(notebook.parent, run_solution(notebook), answers)


def execute(source: str, namespace: Namespace) -> None:
    """Run an answer cell. The shell's own `run_cell` would format a traceback for each one that fails."""
    lines = TransformerManager().transform_cell(source).splitlines(keepends=True)
    label = f"<cell {hash(source):x}>"
    linecache.cache[label] = (len(source), None, lines, label)
    with captured_output():
        exec(compile("".join(lines), label, "exec"), namespace)
