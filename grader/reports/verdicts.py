"""What one graded cell earned, in the words that the feedback and the class report share."""

from dataclasses import dataclass

from grader.engine.results import CellResult
from grader.gradebook.standings import Score


@dataclass(frozen=True)
class Verdict:
    """A page learns nothing else about a test cell: its source and outputs may hold hidden tests."""

    grade_id: str
    mark: Score
    result: CellResult | None
    is_test: bool

    @property
    def name(self) -> str:
        return exercise_name(self.grade_id)

    @property
    def state(self) -> str:
        if self.mark.points is None:
            return "awaiting a marker"
        if self.result and self.mark.by_hand is None and self.result.state != "not graded":
            return self.result.state
        if not self.is_test and self.mark.by_hand is None:
            return "not attempted"  # The only written answers that are scored without a marker.
        if self.mark.points >= self.mark.question.points:
            return "right"
        return "partly right" if self.mark.points > 0 else "wrong"


def exercise_name(grade_id: str) -> str:
    return grade_id.removeprefix("check_")
