"""From a download to notebooks that can be graded: which file is whose, and repair of what students broke."""

from grader.intake.collecting import collect
from grader.intake.model import Intake, Note, Repaired, Submission, Unmatched, Unreadable, Upload
from grader.intake.reading import read_notebook
from grader.intake.rebuilding import repair

__all__ = [
    "Intake",
    "Note",
    "Repaired",
    "Submission",
    "Unmatched",
    "Unreadable",
    "Upload",
    "collect",
    "read_notebook",
    "repair",
]
