"""`grader.chapters` under a second name, by which a teacher's `course_checks.py` may import it."""

import importlib

__path__ = importlib.import_module("grader.chapters").__path__
