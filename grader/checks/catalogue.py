"""Finds the exercises that a notebook can check, each with its right answers from where they are at hand."""

import difflib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from grader import layout
from grader.checks import codec, loading
from grader.checks.exercise import Case, Chapter, CheckUnavailable, Exercise, the_solution
from grader.checks.questions import withheld
from grader.checks.references import RecordedDraws, with_draws, with_reference
from grader.checks.revisions import Revision
from grader.layout import BORROWED_FOLDER, CHECKS_FILE, PRIVATE_FOLDER, RECORD_FILE, REFERENCE_FILE
from grader.messages import Message, tr

PRIVATE_CHECKS = f"{PRIVATE_FOLDER}/{CHECKS_FILE}"
_ALWAYS_WATCHED = (
    CHECKS_FILE,
    REFERENCE_FILE,
    RECORD_FILE,
    PRIVATE_CHECKS,
    f"{PRIVATE_FOLDER}/{RECORD_FILE}",
)

Chapters = tuple[Chapter, ...]
_loaded: dict[tuple[Path, bool], tuple[list[Path], object, Chapters]] = {}
_pinned: dict[Path, Chapters] = {}
_loading: set[Path] = set()
# From the warm parent, by the digest of the teacher's files. Their folders are relative.
preloaded: dict[str, Chapters] = {}


def find(name: str, folder: Path) -> tuple[Chapter, Exercise]:
    """The exercise of this name, for a notebook in `folder`."""
    found = by_name(chapters(folder)).get(name) or lookup(name, (*chapters(folder), *_nearby(folder)))
    if found[1].access != "withheld" and not _has_answer(found[1]):
        raise CheckUnavailable(
            tr(
                "{name} is compared with the solution's results, which are not in {file}.\n"
                "A teacher runs `grader release` to record them. "
                "A learner needs that file beside the notebook.",
                name=name,
                file=RECORD_FILE,
            )
        )
    return found


def by_name(among: Chapters) -> dict[str, tuple[Chapter, Exercise]]:
    return {one.name: (chapter, one) for chapter in reversed(among) for one in chapter.exercises}


def lookup(name: str, among: Chapters) -> tuple[Chapter, Exercise]:
    known = by_name(among)
    if name in known:
        return known[name]
    if near := difflib.get_close_matches(name, known, 1, cutoff=0.65):
        raise CheckUnavailable(
            tr('There is no exercise called "{name}". Did you mean "{near}"?', name=name, near=near[0])
        )
    raise CheckUnavailable(
        tr(
            'There is no exercise called "{name}". Is it in a {file} beside the notebook?',
            name=name,
            file=CHECKS_FILE,
        )
    )


def chapters(folder: Path) -> Chapters:
    """The chapters of a notebook in `folder`: its own, and then those that it took exercises from."""
    if folder in _pinned:
        return _pinned[folder]
    folder = folder.absolute()
    if source := layout.source_of_copy(folder):
        return _cached(source, alone=True)
    return _cached(folder) if layout.has_checks(folder) else tuple(_nearby(folder))


def pin(folder: Path, digest: str) -> None:
    """For a kernel that grades: it loads the checks before any student's code runs, and never looks again."""
    moved = (replace(one, folder=one.folder and folder / one.folder) for one in preloaded.get(digest, ()))
    with suppress(CheckUnavailable):  # Each check then reports it.
        _pinned[folder] = tuple(moved) or chapters(folder)


def declared(folder: Path, *, private: bool) -> Chapters:
    """The chapters as their Python files have them, with or without the private ones."""
    found: Chapters = ()
    for place in (*sorted((folder / BORROWED_FOLDER).glob("*/")), folder):
        with_private = private and (place / PRIVATE_CHECKS).is_file()
        package = loading.load(place)
        found = (Chapter(place.name, [], place, package), *found)
        found = _apply(package.checks, CHECKS_FILE, found)
        found = _apply(package.module(PRIVATE_CHECKS) if with_private else None, PRIVATE_CHECKS, found)
    return tuple(
        replace(
            chapter, exercises=[with_reference(one, chapter.package.reference) for one in chapter.exercises]
        )
        if chapter.package
        else chapter
        for chapter in found
    )


def _nearby(folder: Path) -> Iterator[Chapter]:
    """For a notebook that is away from its checks, as on Colab."""
    for place in layout.assignments_near(folder.absolute()):
        if place not in _loading:
            with suppress(CheckUnavailable):  # It may be another assignment's trouble.
                yield from _cached(place)


def _cached(folder: Path, alone: bool = False) -> Chapters:
    """`alone` is for someone who has the whole source, and from whom nothing is kept."""
    if (entry := _loaded.get((folder, alone))) and entry[1] == _version(entry[0]):
        return entry[2]
    _loading.add(folder)
    try:
        found = _with_records(declared(folder, private=True), folder)
    finally:
        _loading.discard(folder)
    if alone:
        private = [one for chapter in found for one in chapter.exercises if one.access == "private"]
        for exercise in private:
            found = _put(replace(exercise, access="public"), found)
    files = [folder / name for name in _ALWAYS_WATCHED]
    files += [
        one.folder / name for one in found if one.folder and one.package for name in one.package.files()
    ]
    _loaded[folder, alone] = files, _version(files), found
    return found


def _version(files: Sequence[Path]) -> object:
    found = []
    for file in files:
        with suppress(FileNotFoundError, NotADirectoryError):
            status = file.stat()
            found.append((file, status.st_mtime_ns, status.st_size))
    return found


def _with_records(found: Chapters, folder: Path) -> Chapters:
    public, private = _read_record(folder), _read_record(folder / PRIVATE_FOLDER)
    for name, (_, exercise) in by_name(found).items():
        texts = [text for part in (public, private) for text in part.get("cases", {}).get(name, ())]
        if exercise.reference is not the_solution:
            continue
        if texts:
            exercise = replace(exercise, cases=_SolutionsCases(texts), stands_in=False)
        elif name in public.get("references", {}):
            exercise = with_draws(exercise, public["references"][name])
        found = _put(replace(exercise, given=public.get("given", {}).get(name, "")), found)
    known = by_name(found)
    for name, form in public.get("private", {}).items():
        if name not in known:
            found = _put(withheld(name, form["kind"], form["options"]), found, own=True)
        elif not _has_answer(exercise := known[name][1]):
            blind = withheld(name, form["kind"], form["options"])
            found = _put(replace(blind, hints=exercise.hints, core=exercise.core), found)
    return found


@dataclass(frozen=True)
class _SolutionsCases:
    """The cases on which the solution notebook was run, each with its result."""

    texts: Sequence[Mapping[str, str]]

    def __call__(self, _draw: object) -> list[Case]:
        cases = [Case(**codec.decode(text["case"]), recorded=text["seen"]) for text in self.texts]
        return [
            replace(one, about=Message(**one.about)) if isinstance(one.about, dict) else one for one in cases
        ]


def _has_answer(exercise: Exercise) -> bool:
    return exercise.reference is not the_solution or isinstance(
        exercise.cases, _SolutionsCases | RecordedDraws
    )


def _read_record(folder: Path) -> dict[str, Any]:
    file = folder / RECORD_FILE
    try:
        return _parsed(file.read_bytes()) if file.is_file() else {}
    except ValueError as error:
        cure = tr("{file} is damaged. Get a fresh copy; a teacher runs `grader release`.", file=str(file))
        raise CheckUnavailable(cure) from error


@lru_cache(maxsize=16)  # So that a grading kernel has it from the warm parent.
def _parsed(record: bytes) -> dict[str, Any]:
    return json.loads(record)


def _apply(module: ModuleType | None, file: str, found: Chapters) -> Chapters:
    if module is None or found[0].folder is None:
        return found
    with loading.errors_in(found[0].folder, file):
        if not hasattr(module, "EXERCISES"):
            raise CheckUnavailable(tr("It must list its questions as EXERCISES = [...]."))
        for item in module.EXERCISES:
            if isinstance(item, Revision) and item.name not in by_name(found):
                found = (*found, lookup(item.name, (*found, *_nearby(found[0].folder or Path())))[0])
            exercise = _exercise_from(item, found, private=file == PRIVATE_CHECKS)
            found = _put(exercise, found, own=isinstance(item, Exercise) or exercise.name != item.name)
    return found


def _exercise_from(item: object, found: Chapters, private: bool) -> Exercise:
    if isinstance(item, Revision):
        exercise = item.apply(lookup(item.name, found)[1])
        if item.adds_private_cases and not private:
            raise CheckUnavailable(
                tr("This file is handed out. Put private_cases in {file}.", file=PRIVATE_CHECKS)
            )
        return replace(exercise, access="private") if private and not item.adds_private_cases else exercise
    if not isinstance(item, Exercise):
        raise CheckUnavailable(tr("EXERCISES holds {item}, which is no question.", item=repr(item)))
    return replace(item, access="private") if private else item


def _put(exercise: Exercise, found: Chapters, own: bool = False) -> Chapters:
    """In the folder's own chapter, or else in the place of its namesake, after the same stand-ins."""
    holders = (any(one.name == exercise.name for one in chapter.exercises) for chapter in found)
    place = 0 if own else list(holders).index(True)
    exercises = {one.name: one for one in found[place].exercises} | {exercise.name: exercise}
    return (*found[:place], replace(found[place], exercises=list(exercises.values())), *found[place + 1 :])
