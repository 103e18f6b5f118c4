"""One run of one notebook, and what each test earns in it. Points need positive evidence."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from nbformat import NotebookNode

from grader.engine import plain_tests, wordings
from grader.engine.course_tests import Check, seed_for
from grader.engine.judges import Judge, JudgeInKernel
from grader.engine.results import TIMEOUT, Cell, CellResult
from grader.engine.spec import GradingSpec, cell_key, is_skipped
from grader.messages import QUOTED
from grader.notebook.cells import grading, is_demo, is_test
from grader.runner import Folder, Kernels, Outcome, Runner, RunnerError, Step

_LOADING_SECONDS = 300
_VARIABLES = {"NBGRADER_EXECUTION": "autograde"}


@dataclass(frozen=True)
class Attempt:
    outcomes: Mapping[int, Outcome]  # By the cell's place in the notebook.
    results: Mapping[int, CellResult]
    folder: Folder  # As the notebook left it, if another notebook follows.


@dataclass(frozen=True)
class Job:
    """One of the assignment's notebooks, for one student."""

    name: str
    spec: GradingSpec
    key: bytes
    folder: Folder
    kernels: Kernels
    judge: Judge

    @cached_property
    def given_code(self) -> str:
        cells = [cell for each in self.spec.notebooks.values() for cell in each.cells]
        return "\n".join(cell.source for cell in cells if cell.cell_type == "code")

    def attempt(self, notebook: NotebookNode, with_demos: bool) -> Attempt:
        spec, receipt = self.spec, secrets.token_hex(16)
        cells = {
            place: cell
            for place, cell in enumerate(notebook.cells)
            if cell.cell_type == "code" and (with_demos or not is_demo(cell))
        }
        checks = {place: check for place, cell in cells.items() if (check := self._check(cell))}
        with Runner(self.kernels, self.folder, spec.limits, _VARIABLES) as runner:
            self._prepare(runner)
            judge = JudgeInKernel(runner) if spec.for_learner else self.judge
            steps = {
                place: replace(
                    checks[place].probe(judge, bool(spec.private_files))
                    if place in checks
                    else self._step(cell, receipt),
                    seconds=spec.rules.seconds.get(cell_key(cell)),
                )
                for place, cell in cells.items()
                if (cell.source.strip() or is_test(cell)) and not is_skipped(cell, spec.rules)
            }
            outcomes = dict(zip(steps, runner.run(list(steps.values())), strict=True))
            results, searching = {}, True
            for place, cell in cells.items():
                outcome = outcomes.get(place)
                if place in checks and outcome and outcome.ending in ("ok", "error"):
                    results[place], puzzling = checks[place].score(outcome, judge)
                    # Only after every test has run, since this tries out edits of the student's code.
                    if puzzling and searching:
                        if clues := checks[place].clues(runner):
                            results[place], _ = checks[place].score(outcome, judge, clues)
                        searching = clues is not None
                elif is_test(cell):
                    results[place] = self._result(cell, outcome, receipt)
            is_last = self.name == list(spec.notebooks)[-1]
            return Attempt(outcomes, results, self.folder if is_last else runner.folder())

    def test_of(self, cell: NotebookNode) -> Cell:
        return self.name, grading(cell)["grade_id"]

    def _check(self, cell: NotebookNode) -> Check | None:
        if is_test(cell) and (exercise := self.spec.checks.get(self.test_of(cell))):
            points = float(grading(cell)["points"])
            return Check(self.test_of(cell), points, exercise, seed_for(self.key, exercise))
        return None

    def _prepare(self, runner: Runner) -> None:
        if self.spec.kernel_name:
            return
        files = [*self.spec.files.keys() - self.spec.rules.own_files, *self.spec.private_files]
        calls = {"engine.in_kernel": f"begin({self.given_code!r}, {files!r})"}
        if self.spec.checks:
            calls |= {"checks.remote": "begin()", "engine.tripwires": "lay()"}
        call = " or ".join(f"__import__('grader.{module}').{module}.{each}" for module, each in calls.items())
        (outcome,) = runner.run([Step(call=call, seconds=_LOADING_SECONDS)])
        if outcome.ending != "ok":
            raise RunnerError(f"the checks would not load: {outcome.reason or ': '.join(outcome.error)}")

    def _step(self, cell: NotebookNode, receipt: str) -> Step:
        if not is_test(cell):
            return Step(cell.source)
        source = self.spec.tests[self.test_of(cell)]
        if self.spec.kernel_name or not source.strip():
            return Step(source)
        return Step(source, call=plain_tests.witness_call(source, receipt))

    def _result(self, cell: NotebookNode, outcome: Outcome | None, receipt: str) -> CellResult:
        test, points = self.test_of(cell), float(grading(cell)["points"])
        source = self.spec.tests[test]
        if outcome is None or not source.strip():
            return CellResult(*test, "right", points, points, (wordings.NOTHING_TO_RUN(),))
        if outcome.ending not in ("ok", "error"):
            causes = (TIMEOUT,) if outcome.ending == "timeout" else ()
            return CellResult(*test, "wrong", 0.0, points, (QUOTED(text=outcome.reason),), causes)
        return plain_tests.score(test, points, outcome, receipt, self.spec, hidden=source != cell.source)
