"""Brings a course folder's chapters up to the installed version, and keeps the teacher's edits."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode

from grader.course.borrowing import declared_names
from grader.course.folder import Course
from grader.course.handout import is_handed_out
from grader.course.merging import Conflict, ancestors, merge_cells, merged
from grader.course.template import BASE_FILE, Chapters, base_chapters, installed_chapters
from grader.errors import UsageError
from grader.files import write_whole, write_zip
from grader.layout import BORROWED_FOLDER, RECORD_FILE, installed_course
from grader.messages import tr

CONFLICTS_FILE = "upgrade-conflicts.txt"


@dataclass
class Upgrade:
    """What is to be done. Files are named as in `Chapters`: `solutions/<assignment>/<file>`."""

    base: dict[str, bytes]
    files: dict[str, bytes] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)  # Modules that we dropped, and the teacher left alone.
    owners: Mapping[str, str] = field(
        default_factory=dict
    )  # Who has the checks of a chapter that was renamed.
    held: set[str] = field(default_factory=set)  # Handed out, and so left as they are.

    @property
    def assignments(self) -> list[str]:
        return sorted({self.owner(name) for name in (*self.files, *self.removed)})

    def owner(self, name: str) -> str:
        """The teacher's assignment that has this file."""
        assignment = _assignment(name)
        return assignment if name.endswith(".ipynb") else self.owners.get(assignment, assignment)


def upgrade(course: Course, even: Collection[str] = ()) -> tuple[Upgrade, Path | None]:
    """Also returns the backup of the files that it replaced. `even` are changed though handed out."""
    with course.lock():
        recorded = (course.root / BASE_FILE).is_file()
        base = base_chapters(course)
        ours = installed_chapters()
        base = {name: data for name, data in base.items() if _assignment(name)}
        homes = {name: _home(course, name) for name in map(_assignment, base)}
        files = {name: _file(course, name, homes) for name in {*base, *ours, *_notebook_names(course)}}
        yours = {name: file.read_bytes() for name, file in files.items() if file.is_file()}
        if not recorded and not any(
            ancestors(notebook, _notebooks(base)) for notebook in _notebooks(yours).values()
        ):
            raise UsageError(
                tr("{root} has none of our chapters, so there is nothing to upgrade.", root=course.root)
            )
        fixed = {name for name in course.assignments() if name not in even and is_handed_out(course, name)}
        owners = {name: home.relative_to(course.source(".")).parts[0] for name, home in homes.items()}
        plan = plan_upgrade(base, yours, ours, fixed, owners)
        backup = None
        if replaced := {name: yours[name] for name in (*plan.files, *plan.removed) if name in yours}:
            backup = course.private / f"before-upgrade-{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
            write_zip(backup, replaced)
        if plan.conflicts:
            log = course.root / CONFLICTS_FILE
            text = "".join(f"{conflict}\n\n" for conflict in plan.conflicts)
            write_whole(log, (log.read_bytes() if log.is_file() else b"") + text.encode())
        for assignment in plan.assignments:
            write_whole(unreleased_folder(course) / assignment, b"")
        for name, data in plan.files.items():
            write_whole(files[name], data)
        for name in plan.removed:
            files[name].unlink()
        # Last, so that a run that is cut off can be repeated.
        write_zip(course.root / BASE_FILE, plan.base)
    return plan, backup


def unreleased_folder(course: Course) -> Path:
    """It names each upgraded assignment until it is released, in case the upgrade is cut off."""
    return course.private / "upgraded"


def plan_upgrade(
    base: Chapters,
    yours: Chapters,
    ours: Chapters,
    fixed: Collection[str],
    owners: Mapping[str, str] | None = None,
) -> Upgrade:
    plan = Upgrade(dict(ours), owners=owners or {})
    bases, news = _notebooks(base), _notebooks(ours)
    placed: dict[str, set[str]] = {}

    def settle(name: str, data: bytes | None, conflicts: list[Conflict], origins: list[str]) -> None:
        if (data is not None or conflicts) and plan.owner(name) in fixed:
            plan.held.add(plan.owner(name))
            for origin in origins:  # Its base stays, so that a later upgrade brings these changes.
                plan.base.pop(origin, None)
                plan.base.update({origin: base[origin]} if origin in base else {})
            return
        plan.conflicts += conflicts
        plan.files.update({} if data is None else {name: data})

    for name, notebook in _notebooks(yours).items():
        origins = sorted({*ancestors(notebook, bases), *({name} & bases.keys())} & news.keys())
        cells, conflicts = notebook.cells, []
        for origin in origins:
            others = [chapters[other] for other in origins if other != origin for chapters in (bases, news)]
            foreign = [cell for other in others for cell in other.cells]
            cells, held, found = merge_cells(name, bases[origin].cells, cells, news[origin].cells, foreign)
            placed.setdefault(origin, set()).update(held)
            conflicts += found
        settle(name, _written(notebook, cells) if cells != notebook.cells else None, conflicts, origins)
    for origin, held in placed.items():
        if plan.base[origin] == ours[origin]:
            known = held | {cell.id for cell in bases[origin].cells}
            for cell in (cell for cell in news[origin].cells if cell.id not in known):
                why = tr(
                    "{file}, cell {cell}: it is new, and was not added, as you lack the cell above it.",
                    file=origin,
                    cell=cell.id,
                )
                plan.conflicts.append(Conflict(origin, why, "", cell.source))
    deleted = {_assignment(name) for name in base} - {_assignment(name) for name in yours} - {""}
    # A folder of the teacher's that has the name of a new chapter gets none of its files.
    deleted |= {_assignment(name) for name in _notebooks(yours) if yours[name] != ours.get(name)} - set(
        map(_assignment, base)
    )
    for name in sorted(base.keys() - ours.keys() - bases.keys()):
        if plan.owner(name) in fixed:
            plan.base[name] = base[name]
        elif yours.get(name) == base[name]:
            plan.removed.append(name)
    for name in sorted(ours.keys() - bases.keys()):
        if name.endswith(f"/{RECORD_FILE}"):
            continue  # The release makes it anew.
        if name in yours:
            settle(name, *_merge_file(name, base.get(name), yours[name], ours[name]), [name])
        elif name not in base and _assignment(name) not in deleted:
            settle(name, ours[name], [], [name])
    return plan


def _merge_file(
    name: str, base: bytes | None, yours: bytes, ours: bytes
) -> tuple[bytes | None, list[Conflict]]:
    if ours in (base, yours) or base == yours:
        return (ours if base == yours != ours else None), []
    if base is None:
        return None, [
            Conflict(
                name, tr("{file} is new, and was not added: you have one of this name.", file=name), "", ""
            )
        ]
    try:
        texts = [data.decode().replace("\r\n", "\n") for data in (base, yours, ours)]
    except UnicodeDecodeError:
        return None, [Conflict(name, tr("We both changed {file}.", file=name), "", "")]
    if (text := merged(*texts)) is None:
        return None, [Conflict(name, tr("We both changed {file}.", file=name), texts[1], texts[2])]
    return (text.encode() if text != texts[1] else None), []


def _notebooks(chapters: Mapping[str, bytes]) -> dict[str, NotebookNode]:
    notebooks = {}
    for name in sorted(name for name in chapters if name.endswith(".ipynb")):
        try:
            notebooks[name] = nbformat.reads(chapters[name].decode("utf-8-sig"), as_version=4)
        except (ValueError, nbformat.ValidationError) as error:
            raise UsageError(
                tr("{name} is not a notebook that can be read. Nothing was changed.", name=name)
            ) from error
    return notebooks


def _written(notebook: NotebookNode, cells: list[NotebookNode]) -> bytes:
    changed = nbformat.from_dict({**notebook, "cells": cells})
    if changed.nbformat_minor < 5:  # Such a notebook has no cell ids.
        for cell in changed.cells:
            cell.pop("id", None)
    return nbformat.writes(changed).encode() + b"\n"


def _notebook_names(course: Course) -> list[str]:
    files = [
        file for assignment in course.assignments() for file in course.source(assignment).glob("*.ipynb")
    ]
    return [f"solutions/{file.parent.name}/{file.name}" for file in files]


def _assignment(name: str) -> str:
    parts = PurePosixPath(name).parts
    return parts[1] if parts[0] == "solutions" and len(parts) > 2 else ""


def _home(course: Course, assignment: str) -> Path:
    """Where the course has this chapter's checks: the teacher may have renamed or merged its folder."""
    ours, usual = declared_names(installed_course() / "solutions" / assignment), course.source(assignment)
    sources = [course.source(name) for name in course.assignments()]
    places = [usual, usual / BORROWED_FOLDER / assignment, *sources]
    places += [source / BORROWED_FOLDER / assignment for source in sources]
    return next((place for place in places if 2 * len(ours & declared_names(place)) > len(ours)), usual)


def _file(course: Course, name: str, homes: Mapping[str, Path]) -> Path:
    _, assignment, rest = name.split("/", 2)
    usual = course.source(assignment)
    return (usual if name.endswith(".ipynb") else homes.get(assignment, usual)) / rest
