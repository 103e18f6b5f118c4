"""What the engine finds for one hand-in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.notebook.notes import Note

Cell = tuple[str, str]  # Notebook and grade id.
# Only a learner sees "recorded": the question is private, and so is judged when it is graded.
CellState = Literal["right", "partly right", "wrong", "not attempted", "not graded", "recorded"]


@dataclass(frozen=True)
class CellResult:
    """One test cell. Everything here may be shown to the student."""

    notebook: str
    grade_id: str
    state: CellState
    score: float | None  # None when not graded: a fault of ours is never a zero.
    max_score: float
    message: str = ""  # Plain text, one sentence or so to a line.
    mistake: str = ""  # The known mistake's name,
    misconception: str = ""  # and its one-sentence explanation.

    def withheld(self, why: str) -> "CellResult":
        return CellResult(self.notebook, self.grade_id, "not graded", None, self.max_score, why)


@dataclass(frozen=True)
class Graded:
    student: str
    cells: tuple[CellResult, ...]
    notes: tuple[Note, ...] = ()
    notebooks: Mapping[str, str] = field(default_factory=dict)  # Repaired and run, as JSON.
    answers: Mapping[Cell, str | None] = field(default_factory=dict)  # See answers.py.
    notice: str = ""  # Why the kernels were not isolated.
