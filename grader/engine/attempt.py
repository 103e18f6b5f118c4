"""One run of one notebook, and what each test earns in it. Points need positive evidence."""

import secrets
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property

from nbformat import NotebookNode

from grader.engine import habits, plain_tests, wordings
from grader.engine.course_tests import Check, seed_for
from grader.engine.judges import Judge, JudgeInKernel
from grader.engine.results import TIMEOUT, Cell, CellResult
from grader.engine.spec import GradingSpec, is_skipped
from grader.files import digest_of
from grader.notebook.cells import code_of, grading, is_demo, is_test
from grader.notebook.notes import Note
from grader.runner import Folder, Kernels, Outcome, Runner, RunnerError, Step

_LOADING_SECONDS = 300
_VARIABLES = {"NBGRADER_EXECUTION": "autograde"}


@dataclass(frozen=True)
class NotebookRun:
    outcomes: Mapping[int, Outcome]  # By the cell's place in the notebook.
    results: Mapping[int, CellResult]
    folder: Folder  # As the notebook left it, if another notebook follows.
    notes: tuple[Note, ...] = ()
    repeated: frozenset[int] = frozenset()  # The tests whose result is that of a second pass.


@dataclass(frozen=True)
class Job:
    """One of the assignment's notebooks, for one student."""

    name: str
    spec: GradingSpec
    key: bytes
    folder: Folder
    kernels: Kernels
    judge: Judge
    is_solution: bool = False

    @cached_property
    def given_code(self) -> str:
        return code_of(cell for notebook in self.spec.notebooks.values() for cell in notebook.cells)

    @cached_property
    def checks(self) -> dict[Cell, Check]:
        checks = {}
        for cell in filter(is_test, self.spec.notebooks[self.name].cells):
            if exercise := self.spec.checks.get(test := self.test_of(cell)):
                seed = seed_for(self.key, exercise)
                sealed = self.judge("sealed", exercise, seed) if self.spec.private_files else ""
                checks[test] = Check(test, float(grading(cell)["points"]), exercise, seed, sealed)
        return checks

    @property
    def is_last(self) -> bool:
        return self.name == list(self.spec.notebooks)[-1]

    def test_of(self, cell: NotebookNode) -> Cell:
        return self.name, grading(cell)["grade_id"]

    def check_of(self, cell: NotebookNode) -> Check | None:
        return self.checks.get(self.test_of(cell)) if is_test(cell) else None

    def attempt(
        self, notebook: NotebookNode, with_demos: bool, without: frozenset[int] = frozenset()
    ) -> NotebookRun:
        """`without` has the places of cells to leave out."""
        cells = {
            place: cell
            for place, cell in enumerate(notebook.cells)
            if cell.cell_type == "code" and (with_demos or not is_demo(cell)) and place not in without
        }
        with Runner(self.kernels, self.folder, self.spec.limits, _VARIABLES) as runner:
            run = _LiveRun(self, runner, cells)
            run.first_pass()
            notes = run.second_pass()
            run.search_for_causes()
            folder = self.folder if self.is_last else runner.folder()
            return NotebookRun(run.outcomes, run.results, folder, notes, frozenset(run.repeated))


class _LiveRun:
    """An attempt while its kernel lives."""

    def __init__(self, job: Job, runner: Runner, cells: Mapping[int, NotebookNode]) -> None:
        self._job, self._spec, self._runner, self._cells = job, job.spec, runner, cells
        self._judge = JudgeInKernel(runner) if job.spec.for_learner else job.judge
        self._receipt = secrets.token_hex(16)
        self._depths: dict[int, str] = {}
        self.outcomes: dict[int, Outcome] = {}
        self.results: dict[int, CellResult] = {}
        self.repeated: list[int] = []

    def first_pass(self) -> None:
        self._prepare()
        steps = {
            place: self._step(cell)
            for place, cell in self._cells.items()
            if (cell.source.strip() or is_test(cell)) and not is_skipped(cell, self._spec.rules)
        }
        self.outcomes = dict(zip(steps, self._runner.run(list(steps.values())), strict=True))
        for place, cell in self._cells.items():
            if is_test(cell):
                self.results[place], self._depths[place] = self._score(cell, self.outcomes.get(place))

    def second_pass(self) -> tuple[Note, ...]:
        """Does what the learner did: goes on past a prompt, and runs a cell again after a lower one."""
        ran = {place: self._cells[place] for place in self.outcomes}
        plan = habits.second_pass(ran, self.outcomes, self.results, self._job.given_code)
        if self._spec.kernel_name or not plan.places:
            return ()
        steps = [
            (place, step)
            for place in plan.places
            for step in self._steps_apart(ran[place], plan.changed.get(place, set()))
        ]
        raised = []
        for (place, _), outcome in zip(steps, self._runner.run([step for _, step in steps]), strict=True):
            if is_test(ran[place]) and outcome.ending in ("ok", "error"):
                result, depth = self._score(ran[place], outcome)
                gain = (result.score or 0) - (self.results[place].score or 0)
                if gain > 0 or (gain == 0 and place not in plan.changed):
                    self.outcomes[place], self.results[place] = outcome, result
                    self._depths[place] = depth
                    self.repeated.append(place)
                    if gain:
                        raised.append(place)
        return plan.notes({place: self.results[place].grade_id for place in raised})

    def search_for_causes(self) -> None:
        """Only after every test has run, since this tries out edits of the student's code."""
        for place, depth in self._depths.items():
            check = self._job.check_of(self._cells[place])
            if depth and check and not check.has_private_inputs:
                if (clues := check.clues(self._runner, depth)) is None:
                    return
                if clues:
                    self.results[place], _ = check.score(self.outcomes[place], self._judge, clues)

    def _prepare(self) -> None:
        spec = self._spec
        if spec.kernel_name:
            return
        files = [*spec.files.keys() - spec.rules.own_files, *spec.private_files]
        calls = [
            ("engine.in_kernel", f"begin({self._job.given_code!r}, {files!r})"),
            ("engine.assert_monitor", "install()"),
        ]
        if spec.checks:
            calls += [
                ("checks.remote", f"begin(None, {digest_of(spec.files)!r})"),
                ("engine.tripwires", "lay()"),
            ]
        else:
            calls += [("engine.in_kernel", "free_our_name()")]
        call = " or ".join(f"__import__('grader.{module}').{module}.{function}" for module, function in calls)
        (outcome,) = self._runner.run([Step(call=call, seconds=_LOADING_SECONDS)])
        if outcome.ending != "ok":
            raise RunnerError(f"the checks would not load: {outcome.reason or ': '.join(outcome.error)}")

    def _step(self, cell: NotebookNode) -> Step:
        spec = self._spec
        if check := self._job.check_of(cell):
            step = check.probe()
        elif is_test(cell):
            source = spec.tests[self._job.test_of(cell)]
            is_watched = source.strip() and not spec.kernel_name
            step = plain_tests.watched(source, cell.source, self._receipt) if is_watched else Step(source)
        else:
            step = Step(habits.without_setup(cell.source, self._job.given_code))
        return replace(step, seconds=spec.seconds_for(cell))

    def _steps_apart(self, cell: NotebookNode, kept: Set[str]) -> list[Step]:
        step = self._step(cell)
        if is_test(cell):
            return [step]
        return [replace(step, source=part) for part in habits.parts(step.source, kept)]

    def _score(self, cell: NotebookNode, outcome: Outcome | None) -> tuple[CellResult, str]:
        """The result, and whether a search in the kernel could explain it better."""
        test, points = self._job.test_of(cell), float(grading(cell)["points"])
        source = self._spec.tests[test]
        if outcome is None or not source.strip():
            return CellResult(*test, "right", points, points, (wordings.NOTHING_TO_RUN(),)), ""
        if outcome.ending not in ("ok", "error"):
            causes = (TIMEOUT,) if outcome.ending == "timeout" else ()
            return CellResult(*test, "wrong", 0.0, points, outcome.reasons, causes), ""
        if check := self._job.check_of(cell):
            return check.score(outcome, self._judge)
        hidden = source != cell.source
        return plain_tests.score(test, points, outcome, self._receipt, self._spec, hidden), ""
