"""The learner's own tools. They work without nbgrader."""

from grader.student.live import hand_in

__all__ = ["hand_in"]
