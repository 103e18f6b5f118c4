"""Rebuilds what a student handed in on the trusted release."""

from grader.notebook.repair.literal import as_handed_in
from grader.notebook.repair.matching import is_as_released
from grader.notebook.repair.rebuilding import Repaired, repair

__all__ = ["Repaired", "as_handed_in", "is_as_released", "repair"]
