"""Finds exercises by name: the installed chapters', under a teacher's changes beside the notebook."""

import difflib
import importlib
import json
import pkgutil
import runpy
import traceback
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from grader.checks import codec
from grader.checks.exercise import Case, Chapter, Exercise, the_solution
from grader.checks.questions import withheld
from grader.checks.revisions import Revision
from grader.errors import UsageError

TEACHERS_FILE = "course_checks.py"
PRIVATE_FOLDER = "private"
# Written by the release: the solution's results, and the names and options of the private questions.
RECORD_FILE = "course_checks.json"
_CHAPTERS = "grader.chapters"

Chapters = tuple[Chapter, ...]


class CheckUnavailable(UsageError, LookupError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our stack frames."""
        return str(self).splitlines()


def find(name: str, folder: Path) -> tuple[Chapter, Exercise]:
    found = lookup(name, chapters(folder))
    exercise = found[1]
    if exercise.reference is the_solution and exercise.access != "withheld" and not _is_recorded(exercise):
        raise CheckUnavailable(
            f"{name} is compared with the solution's results, which are not in {RECORD_FILE}.\n"
            "A teacher runs `grader release` to record them. A learner needs that file beside the notebook."
        )
    return found


def by_name(among: Chapters) -> dict[str, tuple[Chapter, Exercise]]:
    return {each.name: (chapter, each) for chapter in reversed(among) for each in chapter.exercises}


def lookup(name: str, among: Chapters) -> tuple[Chapter, Exercise]:
    known = by_name(among)
    if name not in known:
        near = difflib.get_close_matches(name, known, 1, cutoff=0.65)
        cure = f'Did you mean "{near[0]}"?' if near else f"Is it in a {TEACHERS_FILE} beside the notebook?"
        raise CheckUnavailable(f'There is no exercise called "{name}". {cure}')
    return known[name]


def exercises_of(assignment: str, folder: Path) -> list[Exercise]:
    """The course's exercises for the assignment, then the teacher's; one of the same name replaces ours."""
    matching = [chapter for chapter in reversed(chapters(folder)) if chapter.assignment == assignment]
    return list({exercise.name: exercise for chapter in matching for exercise in chapter.exercises}.values())


def chapters(folder: Path) -> Chapters:
    """Every chapter that a notebook in `folder` can use, the teacher's first."""
    files = [
        part / name for part in (folder, folder / PRIVATE_FOLDER) for name in (TEACHERS_FILE, RECORD_FILE)
    ]
    version = tuple(
        (file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.is_file()
    )
    return _chapters(folder.resolve(), version) if version else built_in()


def built_in() -> Chapters:
    return tuple(installed().values())


@cache
def installed() -> dict[str, Chapter]:
    """By module. A bundle has only some chapters, and of others only the parts that those use."""
    names = [module.name for module in pkgutil.iter_modules(importlib.import_module(_CHAPTERS).__path__)]
    modules = [importlib.import_module(f"{_CHAPTERS}.{name}") for name in names]
    return {module.__name__: module.CHAPTER for module in modules if hasattr(module, "CHAPTER")}


def declared(folder: Path, *, private: bool) -> Chapters:
    """The chapters as the teacher's files declare them, with or without the private one."""
    found = _apply(folder, TEACHERS_FILE, (Chapter(folder.name, []), *built_in()))
    return _apply(folder, f"{PRIVATE_FOLDER}/{TEACHERS_FILE}", found) if private else found


@lru_cache(maxsize=4)
def _chapters(folder: Path, _version: object) -> Chapters:
    found = declared(folder, private=True)
    public, private = _read_record(folder), _read_record(folder / PRIVATE_FOLDER)
    if not (folder / PRIVATE_FOLDER / TEACHERS_FILE).is_file():
        for name, form in public.get("private", {}).items():
            found = _put(withheld(name, form["kind"], form["options"]), found, own=form["own"])
    for exercise in [
        each for chapter in found for each in chapter.exercises if each.reference is the_solution
    ]:
        texts = [text for part in (public, private) for text in part.get("cases", {}).get(exercise.name, ())]
        if texts:
            cases = _Recorded(Case(**codec.decode(each["case"]), recorded=each["seen"]) for each in texts)
            found = _put(replace(exercise, cases=cases), found)
    return found


class _Recorded(tuple[Case, ...]):
    def __call__(self, _draw: object) -> Sequence[Case]:
        return self


def _is_recorded(exercise: Exercise) -> bool:
    return isinstance(exercise.cases, _Recorded)


def _read_record(folder: Path) -> dict[str, Any]:
    file = folder / RECORD_FILE
    try:
        return json.loads(file.read_bytes()) if file.is_file() else {}
    except ValueError as error:
        raise CheckUnavailable(
            f"{file} is damaged. Get a fresh copy; a teacher runs `grader release`."
        ) from error


def _apply(folder: Path, file: str, found: Chapters) -> Chapters:
    if not (folder / file).is_file():
        return found
    private = file != TEACHERS_FILE
    try:
        with chdir(folder):  # So that the file reads data by the same paths as the notebook.
            names = runpy.run_path(str(folder / file))
        if "CHAPTER" in names and not private:
            found = (names["CHAPTER"], *found[1:])
        elif "EXERCISES" not in names:
            raise ValueError("it must list its questions as EXERCISES = [...]")
        for item in names.get("EXERCISES", ()):
            found = _put(_exercise_from(item, found, private), found, own=isinstance(item, Exercise))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each.lineno for each in frames if each.filename == str(folder / file)]
        where = f"{file}, line {lines[-1]}" if lines else file
        kind = "" if isinstance(error, CheckUnavailable) else f"{type(error).__name__}: "
        raise CheckUnavailable(f"{where}: {kind}{error}") from error
    return found


def _exercise_from(item: object, found: Chapters, private: bool) -> Exercise:
    if isinstance(item, Revision):
        exercise = item.apply(lookup(item.name, found)[1])
        if item.adds_private_cases and not private:
            raise ValueError(
                f"this file is handed out. Put private_cases in {PRIVATE_FOLDER}/{TEACHERS_FILE}."
            )
        return replace(exercise, access="private") if private and not item.adds_private_cases else exercise
    if not isinstance(item, Exercise):
        raise TypeError(f"EXERCISES holds {item!r}, which is no question.")
    return replace(item, access="private") if private else item


def _put(exercise: Exercise, found: Chapters, own: bool = False) -> Chapters:
    """In the teacher's own chapter, or else in the place of its namesake, after the same stand-ins."""
    place = 0 if own else found.index(lookup(exercise.name, found)[0])
    exercises = {each.name: each for each in found[place].exercises} | {exercise.name: exercise}
    changed = replace(found[place], exercises=list(exercises.values()))
    return (*found[:place], changed, *found[place + 1 :])
