"""Keeps the record of a solution's results beside its `course_checks.py`.

It lies in the source, since stock `nbgrader autograde` copies in the source's files but not its notebooks.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbgrader.utils import compute_checksum, find_all_files, is_solution

from grader.errors import UsageError
from grader.files import digest_of, write_whole

# As in `grader.checks.catalogue`, which takes seconds to import.
TEACHERS_FILE, PRIVATE_FOLDER, RECORD_FILE = "course_checks.py", "private", "course_checks.json"
RECORDS = (RECORD_FILE, f"{PRIVATE_FOLDER}/{RECORD_FILE}")
_SECONDS = 600


def refresh_record(source: Path, ignore: list[str]) -> None:
    """Does nothing while the solution's code and the files beside it stay the same."""
    checks = [
        file for file in (source / TEACHERS_FILE, source / PRIVATE_FOLDER / TEACHERS_FILE) if file.is_file()
    ]
    if all(_is_complete_chapter(file.read_bytes()) for file in checks):
        _replace_records(source, {})
        return
    if (source / RECORD_FILE).is_file() and _is_blank(source):
        return
    fingerprint = _fingerprint(source, ignore)
    with suppress(OSError, ValueError, KeyError):
        record = json.loads((source / RECORD_FILE).read_bytes())
        if record["source"] == fingerprint and (source / RECORDS[1]).is_file() == record["has_private"]:
            return
    # A copy, since a solution may write files; beside the source, so that its relative paths hold.
    with TemporaryDirectory(dir=source.parent, prefix=".recording-") as scratch:
        shutil.copytree(source, scratch, ignore=shutil.ignore_patterns(RECORD_FILE), dirs_exist_ok=True)
        _run_recorder(source.name, Path(scratch), fingerprint)
        made = {name: Path(scratch, name) for name in RECORDS}
        _replace_records(source, {name: file.read_bytes() for name, file in made.items() if file.is_file()})


def _is_complete_chapter(code: bytes) -> bool:
    """A `CHAPTER` of `Exercise`s has its references, and no private part."""
    return b"CHAPTER" in code and not re.search(rb"\bEXERCISES\b|\bask_", code)


def _is_blank(source: Path) -> bool:
    """Whether these are the students' notebooks, as in a bundle for Gradescope. They have no results."""
    with suppress(ValueError, nbformat.ValidationError):
        cells = [cell for file in source.glob("*.ipynb") for cell in nbformat.read(file, 4).cells]
        answers = [cell for cell in cells if is_solution(cell)]
        return bool(answers) and all(
            each.metadata.nbgrader.get("checksum") == compute_checksum(each) for each in answers
        )
    return False


def _fingerprint(source: Path, ignore: list[str]) -> str:
    parts = {}
    for file in map(Path, find_all_files(str(source), ignore)):
        name, data = file.relative_to(source).as_posix(), file.read_bytes()
        if file.suffix == ".ipynb" and file.parent == source:
            with suppress(ValueError, nbformat.ValidationError):
                cells = nbformat.reads(data.decode("utf-8-sig"), as_version=4).cells
                code = [
                    (cell.source, cell.metadata.get("tags") or [])
                    for cell in cells
                    if cell.cell_type == "code"
                ]
                data = json.dumps(code).encode()
        if name not in RECORDS:
            parts[name] = data.replace(b"\r\n", b"\n")
    return digest_of(parts)


def _run_recorder(assignment: str, folder: Path, fingerprint: str) -> None:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-X", "utf8", "-m", "grader.checks.recorder", fingerprint],
            cwd=folder,
            env={**os.environ, "MPLBACKEND": "Agg"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise UsageError(f"{assignment}: the solution did not finish in {_SECONDS} s.") from error
    if done.returncode:
        cause = (
            done.stderr.strip().rpartition("\n")[2] or f"the solution ended with status {done.returncode}."
        )
        raise UsageError(f"{assignment}: {cause}")


def _replace_records(source: Path, records: dict[str, bytes]) -> None:
    for name in reversed(RECORDS):  # The one with the fingerprint last.
        if name in records:
            write_whole(source / name, records[name])
        elif (source / name).is_file():
            (source / name).unlink()
