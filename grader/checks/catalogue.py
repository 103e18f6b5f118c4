"""Finds exercises by name: the course's own, and a teacher's beside the notebook."""

import importlib
import pkgutil
import runpy
from functools import cache, lru_cache
from pathlib import Path

from grader import chapters as course_chapters
from grader.checks.exercise import Chapter, Exercise

TEACHERS_FILE = "course_checks.py"


def chapters(folder: Path) -> tuple[Chapter, ...]:
    """Every chapter that a notebook in `folder` can use, the teacher's first."""
    file = folder / TEACHERS_FILE
    own = (_teachers_chapter(file.resolve(), file.stat().st_mtime_ns),) if file.is_file() else ()
    return (*own, *built_in())


def find(name: str, folder: Path) -> tuple[Chapter, Exercise]:
    for chapter in chapters(folder):
        for exercise in chapter.exercises:
            if exercise.name == name:
                return chapter, exercise
    raise LookupError(f"There is no exercise called {name!r}.")


def exercises_of(assignment: str, folder: Path) -> list[Exercise]:
    """The course's exercises for the assignment, then the teacher's; one of the same name replaces ours."""
    matching = [chapter for chapter in reversed(chapters(folder)) if chapter.assignment == assignment]
    return list({exercise.name: exercise for chapter in matching for exercise in chapter.exercises}.values())


@cache
def built_in() -> tuple[Chapter, ...]:
    names = [module.name for module in pkgutil.iter_modules(course_chapters.__path__)]
    return tuple(importlib.import_module(f"{course_chapters.__name__}.{name}").CHAPTER for name in names)


@lru_cache(maxsize=4)
def _teachers_chapter(file: Path, _version: int) -> Chapter:
    return runpy.run_path(str(file))["CHAPTER"]
