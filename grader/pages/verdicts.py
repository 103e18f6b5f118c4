"""What one graded cell earned, as its author may see it."""

from dataclasses import dataclass

from grader.record.facts import RubricItem
from grader.record.scores import Score

WAITING = "awaiting a marker"


@dataclass(frozen=True)
class ShownScore:
    """A page learns nothing else about a test cell: its source and outputs may hold hidden tests."""

    score: Score
    is_doubted: bool = False  # The mark waits for review: it is on an earlier answer, say, or too high.

    @property
    def grade_id(self) -> str:
        return self.score.question.cell[1]

    @property
    def name(self) -> str:
        return exercise_name(self.grade_id)

    @property
    def points(self) -> float | None:
        return None if self.is_doubted else self.score.points

    @property
    def items(self) -> tuple[RubricItem, ...]:
        return self.score.items if self.points is not None else ()

    @property
    def extra(self) -> float:
        return self.score.mark.extra if self.score.mark and self.points is not None else 0

    @property
    def by_hand(self) -> bool:
        return self.score.by_hand is not None and self.points is not None

    @property
    def state(self) -> str:
        if self.points is None:
            return WAITING
        if not self.by_hand:
            # The only written answers that are scored without a marker are the untouched ones.
            return self.score.result.state if self.score.result else "not attempted"
        if self.points >= self.score.question.points:
            return "right"
        return "partly right" if self.points > 0 else "wrong"


def exercise_name(grade_id: str) -> str:
    return grade_id.removeprefix("check_")
