"""Test cells that call `check`: the probe runs in the student's kernel, and the judge outside it."""

import hashlib
import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.engine import wordings
from grader.engine.judges import Judge, NoVerdict, remote_step, report_in, trouble_in
from grader.engine.results import Cell, CellResult, NamedMistake, not_graded
from grader.messages import Message
from grader.runner import Outcome, Runner, Step

_CLUE_SECONDS = 5


def seed_for(key: bytes, exercise: str) -> int:
    return int.from_bytes(hmac.digest(key, exercise.encode(), hashlib.sha256)[:7])


@dataclass(frozen=True)
class Check:
    test: Cell
    points: float
    exercise: str
    seed: int
    sealed: str = ""  # From the judge, if it has inputs that the kernel's own files lack.

    @property
    def has_private_inputs(self) -> bool:
        return bool(self.sealed)

    def probe(self) -> Step:
        return remote_step("observe", self.exercise, self.seed, self.sealed)

    def score(self, outcome: Outcome, judge: Judge, clues: str = "") -> tuple[CellResult, str]:
        """The result, and how deep a search in the kernel could explain it better, if any."""
        if (observed := report_in(outcome)) is None:
            return not_graded(self.test, self.points, wordings.NO_REPORT(error=trouble_in(outcome))), ""
        try:
            found: Mapping[str, Any] = judge("assess", self.exercise, self.seed, observed, self.points, clues)
        except NoVerdict as error:
            return not_graded(self.test, self.points, wordings.JUDGE_FAILED(error=str(error))), ""
        score = None if found["state"] == "recorded" else found["score"]
        lines = tuple(Message(*line) for line in found["lines"])
        causes = tuple(NamedMistake(name, Message(*why)) for name, why in found["causes"])
        return CellResult(*self.test, found["state"], score, self.points, lines, causes), found["wants_clues"]

    def clues(self, runner: Runner, depth: str) -> str | None:
        """None if the search did not come back."""
        step = remote_step("investigate", self.exercise, self.seed, depth, seconds=_CLUE_SECONDS)
        return report_in(runner.run([step])[0])
