"""What the autograder found for one submission, and its file beside the autograded notebooks."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from grader.engine.results import CellResult
from grader.errors import UsageError

RESULT_FILE = "grader-result.json"
_VERSION = 1

Status = Literal["graded", "needs_review", "unreadable"]


@dataclass(frozen=True)
class Result:
    student: str
    assignment: str
    status: Status
    auto_max: float
    cells: tuple[CellResult, ...] = ()  # Empty when unreadable.
    notes: tuple[str, ...] = ()  # For teacher and student,
    reasons: tuple[str, ...] = ()  # and those among them that call for a person.
    late: bool = False  # The LMS's flag.
    name: str | None = None  # As the LMS spelled it.
    lms: str | None = None
    lms_id: str | None = None
    receipts: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of each notebook as handed in.
    markable: Mapping[str, str] = field(default_factory=dict)  # A digest of what each mark would be about.
    fingerprint: str = ""  # Of all that the result depends on; empty if it should be tried again.
    outdated: bool = False  # A run set out to replace this result, and has not done so yet.

    @property
    def auto_score(self) -> float | None:
        scores = [cell.score for cell in self.cells if cell.score is not None]
        return None if self.status == "unreadable" or (self.cells and not scores) else sum(scores)


def save_result(folder: Path, result: Result) -> None:
    draft = folder / f".{RESULT_FILE}"
    draft.write_text(json.dumps({"version": _VERSION, **asdict(result)}, indent=1), "utf-8")
    draft.replace(folder / RESULT_FILE)


def load_result(folder: Path) -> Result | None:
    try:
        stored = json.loads((folder / RESULT_FILE).read_text("utf-8"))
    except (FileNotFoundError, ValueError):
        return None
    if stored.pop("version") > _VERSION:
        raise UsageError(f"{folder / RESULT_FILE} was written by a newer grader; upgrade this one.")
    stored["cells"] = tuple(CellResult(**cell) for cell in stored["cells"])
    return Result(**stored | {name: tuple(stored[name]) for name in ("notes", "reasons")})
