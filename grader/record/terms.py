"""An assignment as it now stands, and the reasons for which one of its grades is withheld."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from grader.engine.results import Cell
from grader.messages import Message
from grader.record.facts import Comment, Mark, Question, RubricItem, Run, Settled
from grader.record.lateness import Policy
from grader.record.questions import follow
from grader.record.sheet_facts import Worksheet, WorksheetRow


@dataclass(frozen=True)
class Terms:
    """What is the same for the whole class."""

    assignment: str
    digest: str
    questions: tuple[Question, ...]
    due: datetime | None
    lms_zone: str  # Of an LMS's times that name none: the course's, or else the due date's.
    policy: Policy
    rubric: Mapping[tuple[Cell, str], RubricItem]  # By cell and key, without those that were removed.
    undone: frozenset[int]
    settled: Collection[Settled]  # For everyone.
    earlier_digests: frozenset[str] = frozenset()  # What `digest` was before a migration.
    wordings: Mapping[Cell, str] = field(default_factory=dict)  # A digest of what each question asks.
    added_at: Mapping[Cell, int] = field(default_factory=dict)  # The id of the fact that first had each.
    columns: Mapping[str, str] = field(default_factory=dict)  # The heading in each LMS.
    is_dated: bool = True  # It has a due date, or the teacher has said that it has none.
    maybe_was: Sequence[str] = ()  # Assignments whose source is gone, and which may be this one.
    worksheets: Sequence[Worksheet] = ()  # In the order in which they were graded.

    def most(self, tests_only: bool = False) -> float:
        return most_of([question for question in self.questions if question.kind == "test" or not tests_only])

    def rows_of(self, participant: str) -> list[WorksheetRow]:
        return [sheet.rows[participant] for sheet in self.worksheets if participant in sheet.rows]

    def is_current(self, source: str) -> bool:
        """Whether a run that was made for this digest counts."""
        return source == self.digest or source in self.earlier_digests

    def is_outdated(self, run: Run) -> bool:
        """Prose outdates no run, unless questions have changed places under the same ids."""
        return not self.is_current(run.source) or any(self._follow(key) != key[0] for key in run.wordings)

    def cell_of(self, fact: Mark | Comment | RubricItem) -> Cell:
        """Where its question is now, after any renaming or renumbering."""
        return self._follow((fact.cell, fact.asked))

    def _follow(self, key: tuple[Cell, str]) -> Cell:
        if key not in self._followed:
            self._followed[key] = follow([question.cell for question in self.questions], self.wordings, *key)
        return self._followed[key]

    @cached_property
    def _followed(self) -> dict[tuple[Cell, str], Cell]:
        return {}


@dataclass(frozen=True)
class Reason:
    """Why a grade is withheld. `Settled(kind, subject)` ends it; with no subject, only its cure does."""

    kind: str
    message: Message
    subject: str = ""
    cell: Cell | None = None

    @property
    def text(self) -> str:
        return str(self.message)

    def is_settled_by(self, facts: Sequence[Settled]) -> bool:
        keys = (self.kind, self.subject), ("", self.subject.partition(" ")[0])
        about = [fact for fact in facts if (fact.kind, fact.subject) in keys]
        return bool(self.subject and about) and not max(about, key=lambda fact: fact.id).reversed


def most_of(questions: Sequence[Question]) -> float:
    return sum(question.points for question in questions if not question.is_extra)
