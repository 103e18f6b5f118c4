"""The kinds of general mistake. When two explanations fit, their kinds decide which one is told."""

from grader.checks.exercise import Mistake


class Slip(Mistake):
    """A definite fault in one line. It is told in place of what was inferred from a shape or an error."""


class Habit(Slip):
    """Code that plainly tries the right thing and does another. It is told along with its effect."""


class Decisive(Habit):
    """Code that does not work on what the check gives it, so that its results point to no true cause."""


class ClearError(Slip):
    """An exception that has only one cause."""


class Exact(Mistake):
    """A mistake whose test reproduces the wrong numbers, so that the result alone proves it."""


class Witnessed(Mistake):
    """A fault that the probe saw the code commit. It may well not be the only one."""
