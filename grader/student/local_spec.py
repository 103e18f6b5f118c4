"""What the teacher's engine will be given for a notebook, as far as the learner's machine can know it."""

import json
import os
import secrets
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from nbformat import NotebookNode, from_dict

from grader.engine.spec import GradingSpec, Rules, Task, checks_among, kernel_of
from grader.layout import edition_of, is_private, is_reference, source_of_copy
from grader.messages import tr
from grader.notebook.cells import grading, is_test
from grader.notebook.notes import Unreadable
from grader.notebook.reading import part, read_notebook
from grader.notebook.recognition import catalogue, recognise
from grader.notebook.translation import language_in
from grader.runner import Limits
from grader.student.files import is_copy
from grader.student.files import read_notebook as read_own
from grader.student.releases import releases_near

# A notebook may lie in a folder of downloads, or in a home folder.
_MOST_FILES, _MOST_BYTES = 2000, 200_000_000


def prepare(file: Path, cell_seconds: float) -> tuple[GradingSpec, Task, str, list[str]]:
    """What the teacher's engine will be given, the notebook's name in it, and where the two may differ."""
    own = read_own(file)
    files = _files_in(file.parent, "\n".join(cell.source for cell in own.cells))
    files.pop(file.name, None)
    warnings = []
    if found := _release_of(own, file):
        folder, name = found
        edition = edition_of(folder.parent, language_in(file.read_bytes())) / folder.name
        released = _notebooks_in(folder) | _notebooks_in(edition)
        # The notebooks before this one run first, as they do for the teacher.
        notebooks = {other: released[other] for other in released if other <= name}
        files = {
            f"{later}.ipynb": json.dumps(released[later]).encode() for later in released if later > name
        } | files
        given = {
            path: data
            for path, data in _files_in(folder).items()
            if path.removesuffix(".ipynb") not in released
        }
        if source := source_of_copy(file.resolve().parent):  # Someone who studies alone gets every verdict.
            kept = _files_in(source).items()
            given |= {path: data for path, data in kept if is_private(path) or is_reference(path)}
    else:
        name, given = file.stem, {}
        notebooks = {name: _as_its_own_release(own)}
        warnings.append(tr("The released notebook is not at hand, so the tests are those in your own file."))
    rules = Rules.of(notebooks[name])
    changed = [
        path for path in given if path not in rules.own_files and _differ(given[path], files.get(path))
    ]
    warnings += [
        tr("You have changed {file}, but the teacher's own is used, here and in grading.", file=path)
        for path in changed
    ]
    tests = {
        (stem, grading(cell)["grade_id"]): cell.source
        for stem, notebook in notebooks.items()
        for cell in filter(is_test, notebook.cells)
    }
    spec = GradingSpec(
        notebooks=notebooks,
        tests=tests,
        checks=checks_among(notebooks, tests),
        files=given,
        executable=frozenset(path for path in given if found and os.access(found[0] / path, os.X_OK)),
        rules=rules,
        limits=Limits(cell_seconds, max(Limits.notebook_seconds, 10 * cell_seconds, *rules.seconds.values())),
        kernel_name=kernel_of(notebooks),
        for_learner=True,
    )
    handed_in = {stem: files.pop(f"{stem}.ipynb") for stem in notebooks if f"{stem}.ipynb" in files}
    return (
        spec,
        Task("learner", secrets.token_bytes(16), handed_in | {name: file.read_bytes()}, files),
        name,
        warnings,
    )


def _release_of(own: NotebookNode, file: Path) -> tuple[Path, str] | None:
    """The folder and name of the release that this came from, on the nearest shelf that has one."""
    tests = {
        str(part(cell.metadata, "nbgrader").get("grade_id")) for cell in own.cells if _is_marked_test(cell)
    }
    for shelf, folders in groupby(releases_near(file), key=lambda folder: folder.parent):
        # Whoever works in the released file itself has changed it.
        releases = {place.name: _notebooks_in(place) for place in folders if not place.samefile(file.parent)}
        if found := recognise(own.cells, file.name, file.resolve().parent.name, catalogue(releases)):
            cells = releases[found.assignment][found.notebook].cells
            if not tests or tests & {grading(cell).get("grade_id") for cell in cells}:
                return shelf / found.assignment, found.notebook
    return None


def _notebooks_in(folder: Path) -> dict[str, NotebookNode]:
    notebooks = {}
    for file in sorted(folder.glob("*.ipynb")):
        with suppress(Unreadable, OSError):
            notebooks[file.stem] = read_notebook(file.read_bytes(), file.name)
    return notebooks


def _is_marked_test(cell: NotebookNode) -> bool:
    role = part(cell.metadata, "nbgrader")
    return bool(role) and is_test(cell) and "grade_id" in role and isinstance(role.get("points"), int | float)


def _as_its_own_release(own: NotebookNode) -> NotebookNode:
    """With each grade id once, and nothing in the metadata that the engine cannot rely on."""
    cells, seen = [], set()
    for cell in own.cells:
        role = part(cell.metadata, "nbgrader")
        is_sound = _is_marked_test(cell) or (role.get("solution") and isinstance(role.get("grade_id"), str))
        tags = [tag for tag in ("demo", "extra-credit") if tag in str(cell.metadata.get("tags"))]
        marks = {"nbgrader": role} if is_sound and str(role["grade_id"]) not in seen else {}
        seen.add(str(role.get("grade_id")))
        cells.append({**cell, "metadata": {"tags": tags, **marks}})
    return from_dict({**own, "metadata": {"grader": part(own.metadata, "grader")}, "cells": cells})


def _files_in(folder: Path, code: str = "") -> dict[str, bytes]:
    """Past the limits, those that `code` names come first, and then the small ones."""
    sizes: dict[str, int] = {}
    for count, (parent, folders, names) in enumerate(os.walk(folder, followlinks=True)):
        place = Path(parent).relative_to(folder)
        folders[:] = [name for name in folders if not is_copy(place / name) and name != "__pycache__"]
        folders.sort(key=lambda name: name not in code)
        for name in names:
            if (folder / place / name).is_file():
                sizes[(place / name).as_posix()] = (folder / place / name).stat().st_size
        if count + len(sizes) > _MOST_FILES:
            break
    files, room = {}, _MOST_BYTES
    for name in sorted(sizes, key=lambda name: (Path(name).name not in code, sizes[name])):
        if (sizes[name] <= room or Path(name).name in code) and "\\" not in name:
            with suppress(OSError):
                files[name] = (folder / name).read_bytes()
                room -= sizes[name]
    return files


def _differ(given: bytes, theirs: bytes | None) -> bool:
    return theirs is not None and given.replace(b"\r\n", b"\n") != theirs.replace(b"\r\n", b"\n")
