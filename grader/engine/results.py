"""What the engine finds for one hand-in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from grader.engine import wordings
from grader.messages import QUOTED, Message
from grader.notebook.notes import Note

Cell = tuple[str, str]  # Notebook and grade id.
# Only a learner sees "recorded": the question is private, and so is judged when it is graded.
# So too "waiting": the answer calls an earlier one that is wrong, and their copy has no stand-in for it.
CellState = Literal["right", "partly right", "wrong", "not attempted", "not graded", "recorded", "waiting"]


@dataclass(frozen=True)
class NamedMistake:
    id: str
    why: Message


@dataclass(frozen=True)
class CellResult:
    """One test cell. Everything here may be shown to the student."""

    notebook: str
    grade_id: str
    state: CellState
    score: float | None  # None when not graded: a fault of ours is never a zero.
    max_score: float
    lines: tuple[Message, ...] = ()  # A test that is not graded has one, which says why.
    causes: tuple[NamedMistake, ...] = ()

    @property
    def message(self) -> str:
        return "\n".join(map(str, self.lines))

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(cause.id for cause in self.causes)

    @property
    def mistake(self) -> str:
        return self.causes[0].id if self.causes else ""

    @property
    def misconception(self) -> str:
        return str(self.causes[0].why) if self.causes else ""

    def withheld(self, why: Message) -> "CellResult":
        return not_graded((self.notebook, self.grade_id), self.max_score, why)


def from_sentences(message: str = "", mistake: str = "", misconception: str = "", **rest: Any) -> CellResult:
    """A result as formats 1 and 2 stored it."""
    lines = (QUOTED(text=message),) if message else ()
    causes = (NamedMistake(mistake, QUOTED(text=misconception)),) if mistake else ()
    return CellResult(**rest, lines=lines, causes=causes)


def not_graded(test: Cell, points: float, why: Message) -> CellResult:
    return CellResult(*test, "not graded", None, points, (why,))


TIMEOUT = NamedMistake("timeout", wordings.TIMEOUT())
SYNTAX_ERROR = NamedMistake("syntax-error", wordings.SYNTAX_ERROR())


@dataclass(frozen=True)
class Graded:
    student: str
    cells: tuple[CellResult, ...]
    notes: tuple[Note, ...] = ()
    notebooks: Mapping[str, str] = field(default_factory=dict)  # Repaired and run, as JSON.
    answers: Mapping[Cell, str | None] = field(default_factory=dict)  # See answers.py.
    notice: str = ""  # Why the kernels were not isolated.
