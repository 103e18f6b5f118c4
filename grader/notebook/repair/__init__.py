"""Rebuilds what a student handed in on the trusted release."""

from grader.notebook.repair.rebuilding import Repaired, repair

__all__ = ["Repaired", "repair"]
