"""submitted/ and autograded/ as views of the record. Each folder bears a label that says what it shows."""

import hmac
import json
import os
import posixpath
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from nbformat import v4

from grader.course.folder import Course
from grader.course.release import AssignmentSource
from grader.engine.results import CellResult
from grader.files import digest_of, sha256, whole, write_whole
from grader.layout import is_check
from grader.messages import tr
from grader.notebook.sanitise import sanitise
from grader.record.database import FORMAT
from grader.record.facts import HandIn, Run
from grader.record.format_2 import upgraded
from grader.record.stored import store_of, stored_files
from grader.runner.folder import lay_files

INTAKE_FILE, RESULT_FILE = "grader-intake.json", "grader-result.json"
SECRET_FILE, TIMESTAMP_FILE = "submission_secret.txt", "timestamp.txt"
_LITTER = {".ipynb_checkpoints", "__pycache__", ".DS_Store"}


def files_in(folder: Path) -> dict[str, bytes]:
    """Without the label, and without what Jupyter and Python leave when someone opens the work there."""
    files = {}
    for parent, folders, names in os.walk(folder):  # Every command reads the whole class, and rglob is slow.
        folders[:] = set(folders) - _LITTER
        above = parent[len(str(folder)) + 1 :].replace(os.sep, "/")
        for name in set(names) - _LITTER:
            if (path := posixpath.join(above, name)) != INTAKE_FILE and (file := folder / path).is_file():
                files[path] = file.read_bytes()
    return dict(sorted(files.items()))


def labelled(folder: Path, secret: bytes) -> tuple[HandIn, bool] | None:
    """The hand-in that a folder in submitted/ shows, and whether it holds no more than the store does.

    None if a person has changed the folder. The label is signed, since a student who submits through the
    exchange can put any file here.
    """
    try:
        label = json.loads((folder / INTAKE_FILE).read_bytes())
        if label.pop("signature") == signature(label, folder, secret) and label["holds"] == digest_of(
            files_in(folder)
        ):
            body = label["hand_in"] if label["version"] > 2 else upgraded("HandIn", label["hand_in"])
            return msgspec.convert(body, HandIn), label["is_copy"]
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    return None


def label_submitted(folder: Path, hand_in: HandIn, secret: bytes) -> None:
    """Labels a folder in submitted/ with the hand-in that it was imported as."""
    write_whole(folder / INTAKE_FILE, _intake_label(folder, hand_in, files_in(folder), False, secret))


def write_submitted(course: Course, folder: Path, hand_in: HandIn, secret: bytes) -> None:
    files = {**stored_files(course, hand_in), **_for_exchange(hand_in)}
    set_aside(course, folder, secret)
    with whole(folder) as draft:
        lay_files(draft, files)
        (draft / INTAKE_FILE).write_bytes(_intake_label(folder, hand_in, files_in(draft), True, secret))


def set_aside(course: Course, folder: Path, secret: bytes) -> None:
    """A folder that a person made may hold files that were not graded, and so are not in the store."""
    if folder.exists() and not ((shown := labelled(folder, secret)) and shown[1]):
        place = course.private / "set-aside" / folder.parent.name / f"{folder.name}-{secrets.token_hex(4)}"
        with whole(place) as draft:
            lay_files(draft, files_in(folder))


def signature(label: Mapping[str, object], folder: Path, secret: bytes) -> str:
    return hmac.digest(
        secret, json.dumps([folder.parent.name, label], sort_keys=True).encode(), "sha256"
    ).hex()


def shown_in(folder: Path) -> str | None:
    """The `HandIn.work` that a folder in autograded/ shows, if we wrote it."""
    return _result_label(folder).get("work")


def shows(folder: Path, hand_in: HandIn, run: Run) -> bool:
    """Whether this folder in autograded/ is whole, and of this run."""
    label = _result_label(folder)
    return label.get("shows") == _identity(hand_in, run) and all(
        (folder / name).is_file() and (folder / name).stat().st_size == size
        for name, size in label["sizes"].items()
    )


def _result_label(folder: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError, RecursionError):
        if isinstance(label := json.loads((folder / RESULT_FILE).read_bytes()), dict):
            return label
    return {}


def write_autograded(
    course: Course, folder: Path, source: AssignmentSource, hand_in: HandIn, run: Run
) -> None:
    store = store_of(course)
    notebooks = store.get(run.notebooks) or dict.fromkeys(source.notebooks, _placeholder(hand_in, run))
    files = {
        # A notebook here finds the checks in the source, so no student needs a copy of them.
        **{name: data for name, data in source.files.items() if not is_check(name)},
        **{
            name: data
            for name, data in store.get(hand_in.files).items()
            if _is_for_marker(course, source, name)
        },
        **{f"{name}.ipynb": data for name, data in notebooks.items()},
        **_for_exchange(hand_in),
    }
    label = {
        "version": FORMAT,
        "student": folder.parent.name,
        "assignment": source.assignment,
        "cells": [_as_json(cell) for cell in run.cells],
        "receipts": dict(hand_in.notebooks),
        "work": run.work,
        "shows": _identity(hand_in, run),
        "sizes": {name: len(data) for name, data in files.items()},
    }
    with whole(folder) as draft:
        lay_files(draft, {**files, RESULT_FILE: json.dumps(label, indent=1).encode()})


def _as_json(cell: CellResult) -> dict[str, object]:
    names = ("notebook", "grade_id", "state", "score", "max_score", "message", "mistake", "misconception")
    return {name: getattr(cell, name) for name in names}


def _is_for_marker(course: Course, source: AssignmentSource, name: str) -> bool:
    theirs = course.config.Autograde.get("exclude_overwriting", {}).get(source.assignment, [])
    taken = [*source.files, *(f"{notebook}.ipynb" for notebook in source.notebooks), RESULT_FILE]
    return name in theirs or not any(
        f"{a}/".startswith(f"{b}/") for file in taken for a, b in [(name, file), (file, name)]
    )


def _identity(hand_in: HandIn, run: Run) -> str:
    made_of = (run.work, run.source, sorted(run.notebooks.items()), _for_exchange(hand_in))
    return sha256(ascii(made_of).encode())


def _for_exchange(hand_in: HandIn) -> dict[str, bytes]:
    """nbgrader reads the time from the first, and its exchange returns feedback by both."""
    texts = {TIMESTAMP_FILE: hand_in.time and f"{hand_in.time} UTC", SECRET_FILE: hand_in.exchange_secret}
    return {name: text.encode() for name, text in texts.items() if text}


def _intake_label(
    folder: Path, hand_in: HandIn, files: Mapping[str, bytes], is_copy: bool, secret: bytes
) -> bytes:
    shown = json.loads(msgspec.json.encode(hand_in))
    label = {"version": FORMAT, "hand_in": shown, "holds": digest_of(files), "is_copy": is_copy}
    return json.dumps({**label, "signature": signature(label, folder, secret)}, indent=1).encode()


def _placeholder(hand_in: HandIn, run: Run) -> bytes:
    """nbgrader lists only the submissions that have a notebook."""
    lines = [
        tr("**This submission was not graded.**"),
        str(hand_in.problem or ""),
        *(n.text for n in run.notes),
    ]
    cell = v4.new_markdown_cell("\n\n".join(lines), id="cause")
    return json.dumps(sanitise(v4.new_notebook(cells=[cell]))).encode()
