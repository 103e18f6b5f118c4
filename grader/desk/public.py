"""What a student may have of an assignment before its feedback is published."""

import json
from dataclasses import dataclass
from functools import cached_property

from grader.course.folder import Course
from grader.course.handout import released_files
from grader.course.release import AssignmentSource
from grader.engine.public import has_secrets, public_spec, public_tests
from grader.engine.results import Cell
from grader.engine.spec import GradingSpec
from grader.notebook.cells import grading, is_extra_credit
from grader.pages.verdicts import exercise_name
from grader.record.assignment import AssignmentRecord
from grader.record.facts import HandIn, Preview
from grader.record.grades import StudentGrade
from grader.record.runs import Runs


@dataclass(frozen=True)
class PublicResult:
    """It has no message: the notebook shows the same one, and a message can carry what a kernel has seen."""

    name: str
    state: str
    score: float | None  # None for a test whose points depend on a hidden part.
    points: float
    is_extra: bool


@dataclass(frozen=True)
class PublicPart:
    runs: Runs

    @property
    def source(self) -> AssignmentSource:
        return self.runs.source

    @cached_property
    def tests(self) -> dict[Cell, str]:
        return public_tests(self.runs.spec)

    @cached_property
    def own_spec(self) -> GradingSpec | None:
        """What is run for the public results, unless the graded run meets no secret and so can give them."""
        return public_spec(self.runs.spec) if has_secrets(self.runs.spec) else None

    def preview_of(self, record: AssignmentRecord, hand_in: HandIn) -> Preview | None:
        previews = (fact for fact in record.facts_of(hand_in.student) if isinstance(fact, Preview))
        wanted = hand_in.work, self.source.digest
        return next((fact for fact in previews if (fact.work, fact.source) == wanted), None)

    def results(self, record: AssignmentRecord, grade: StudentGrade) -> list[PublicResult] | None:
        """What the public tests found, whatever a marker made of it. None until they have run."""
        run = self.preview_of(record, grade.hand_in) if self.own_spec else grade.run
        if run is None or record.terms.digest != self.source.digest:
            return None
        cells = [cell for notebook in self.source.notebooks.values() for cell in notebook.cells]
        extra = {grading(cell).get("grade_id") for cell in cells if is_extra_credit(cell)}
        return [
            PublicResult(
                exercise_name(result.grade_id),
                result.state,
                result.score if self.tests[cell] == self.source.tests[cell] else None,
                result.max_score,
                result.grade_id in extra,
            )
            for result in run.cells
            if (cell := (result.notebook, result.grade_id)) in self.tests
        ]


def total_of(results: list[PublicResult]) -> tuple[float, float]:
    scored = [result for result in results if result.score is not None]
    return sum(result.score or 0 for result in scored), sum(one.points for one in scored if not one.is_extra)


def files_for_students(course: Course, source: AssignmentSource, address: str) -> dict[str, bytes]:
    """The release, through the gate. Each notebook names the server, so that `hand_in()` knows of it."""
    files = released_files(course, source)
    for name in source.notebooks:
        notebook = json.loads(files[f"{name}.ipynb"])
        notebook["metadata"].setdefault("grader", {})["server"] = address
        files[f"{name}.ipynb"] = json.dumps(notebook, indent=1, ensure_ascii=False).encode()
    return files
