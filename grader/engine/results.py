"""What the engine finds for one hand-in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.notebook.notes import Note

Cell = tuple[str, str]  # Notebook and grade id.
CellState = Literal["right", "partly right", "wrong", "not attempted", "not graded"]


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


@dataclass(frozen=True)
class Graded:
    student: str
    cells: tuple[CellResult, ...]
    notes: tuple[Note, ...] = ()
    notebooks: Mapping[str, str] = field(default_factory=dict)  # Repaired and run, as JSON.
    answers: Mapping[Cell, str | None] = field(default_factory=dict)  # A digest of each; None if untouched.
    notice: str = ""  # Why the kernels were not isolated.
