"""Brings the sources of a folder from version 0.1 or 0.2, whose checks lay in the package, to format 3.

The notebooks stay as they are. Each step finds its own work, so a run that is cut off can be repeated.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from grader import layout
from grader.course import old_checks
from grader.course.borrowing import asked_names, borrow_checks, cells_in, check_files, declared_names
from grader.course.folder import Course
from grader.course.recording import graded_names, refresh_record
from grader.course.release import AssignmentSource
from grader.course.sources import contents, keeping_grades, same_digests
from grader.course.template import BASE_FILE, Chapters, base_chapters, read_chapters
from grader.errors import UsageError
from grader.files import remove, write_whole, write_zip
from grader.layout import (
    BORROWED_FOLDER,
    CHECKS_FILE,
    PRIVATE_FOLDER,
    RECORD_FILE,
    REFERENCE_FILE,
    SAMPLES_FILE,
)

_OLD_SAMPLES = "answers"
_OLD_SPELLING = re.compile(rb"\b(?:CHAPTER|points)\s*=|\.chapters\b")
_RECORDED_SINCE = b'"version": 2'


def migrate_sources(course: Course) -> None:
    if not any(_needs_migration(course, assignment) for assignment in course.assignments()):
        return
    with course.lock():
        old = [assignment for assignment in course.assignments() if _needs_migration(course, assignment)]
        with keeping_grades(course):
            _back_up(course, old)
            base = dict(base_chapters(course))
            for assignment in old:
                source = course.source(assignment)
                for name, data in _rewritten(source).items():
                    write_whole(source / name, data)
                if _lacks_our_checks(source):
                    _add_our_checks(course, assignment, base)
                _move_samples(course, assignment, base)
            for assignment in old:
                borrow_checks(course.source(assignment), cells_in(course.source(assignment)))
        with suppress(OSError):
            (course.root / _OLD_SAMPLES).rmdir()
        for assignment in old:
            _add_checks_to_release(course, assignment)


def files_before_migration(course: Course, source: AssignmentSource) -> Mapping[str, bytes]:
    """The supporting files that an earlier version graded with, if the assignment has not changed since."""
    if len(same_digests(course, source.digest)) == 1:
        return source.files
    files = {name: data for name, data in source.files.items() if not layout.is_check(name)}
    for backup in sorted(course.private.glob("before-format-3-*.zip"), reverse=True):
        if old := read_chapters(backup).get(f"solutions/{source.assignment}/{CHECKS_FILE}"):
            files[CHECKS_FILE] = old
    return files


def _needs_migration(course: Course, assignment: str) -> bool:
    source = course.source(assignment)
    if _samples_file(course, assignment) or _rewritten(source):
        return True
    return not _has_new_record(source) and not (source / BORROWED_FOLDER).is_dir() and _asks_for_ours(source)


def _has_new_record(source: Path) -> bool:
    with suppress(OSError), (source / RECORD_FILE).open("rb") as record:
        return _RECORDED_SINCE in record.read(40)
    return False


def _asks_for_ours(source: Path) -> bool:
    missing = (asked := asked_names(cells_in(source))) and asked - declared_names(source)
    chapters = (layout.installed_course() / "solutions").glob("*/")
    return bool(missing) and any(missing & declared_names(chapter) for chapter in chapters)


def _rewritten(source: Path) -> dict[str, bytes]:
    """The teacher's own files that change, in the order in which to write them."""
    changed = {}
    for name in (f"{PRIVATE_FOLDER}/{CHECKS_FILE}", CHECKS_FILE):
        data = (source / name).read_bytes() if (source / name).is_file() else b""
        if not data or (_has_new_record(source) and not _OLD_SPELLING.search(data)):
            continue
        with suppress(SyntaxError, UnicodeDecodeError):  # Loading the file names the line.
            before = data.decode("utf-8-sig").replace("\r\n", "\n")
            text = old_checks.modernised(before)
            if name == CHECKS_FILE:
                public, reference = old_checks.without_answers(text, graded_names(cells_in(source)))
                present = source / REFERENCE_FILE
                if reference and (not present.exists() or present.read_bytes() == reference.encode()):
                    text, changed[REFERENCE_FILE] = public, reference.encode()
            if text != before:
                changed[name] = text.encode()
    return changed


def _lacks_our_checks(source: Path) -> bool:
    ours = declared_names(layout.installed_course() / "solutions" / source.name)
    missing = ours & asked_names(cells_in(source)) - declared_names(source)
    return bool(missing) and not layout.has_checks(source / BORROWED_FOLDER / source.name)


def _add_our_checks(course: Course, assignment: str, base: dict[str, bytes]) -> None:
    """Beside the notebook. Where the teacher has files of those names, theirs stay and ours are borrowed."""
    ours, place = layout.installed_course() / "solutions" / assignment, course.source(assignment)
    files = check_files(ours)
    taken = [
        name
        for name, data in files.items()
        if (place / name).is_file() and (place / name).read_bytes() != data
    ]
    private = f"{PRIVATE_FOLDER}/{CHECKS_FILE}"
    if taken or (private not in files and (place / private).is_file()):
        place = place / BORROWED_FOLDER / assignment
    elif (ours / RECORD_FILE).is_file():
        files[RECORD_FILE] = (ours / RECORD_FILE).read_bytes()
    base |= {f"solutions/{assignment}/{name}": data for name, data in files.items()}
    write_zip(course.root / BASE_FILE, base)
    for name in sorted(files, key=lambda name: name.endswith((CHECKS_FILE, RECORD_FILE))):
        write_whole(place / name, files[name])


def _samples_file(course: Course, assignment: str) -> Path | None:
    file = course.root / _OLD_SAMPLES / f"{assignment}.py"
    return file if file.is_file() and re.search(rb"(?m)^\W*%% *(right|wrong) ", file.read_bytes()) else None


def _move_samples(course: Course, assignment: str, base: Chapters) -> None:
    """Those that the teacher wrote or changed. Our own come with our checks."""
    if not (old := _samples_file(course, assignment)):
        return
    new = course.source(assignment) / SAMPLES_FILE
    present = new.read_bytes() if new.is_file() else b""
    known = _blocks(present) + _blocks(base.get(f"{_OLD_SAMPLES}/{assignment}.py", b""))
    if own := [block for block in _blocks(old.read_bytes()) if block not in known]:
        write_whole(new, b"\n\n".join([present.rstrip(), *own]).lstrip() + b"\n")
    remove(old)


def _blocks(samples: bytes) -> list[bytes]:
    text = samples.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return [block.strip() for block in re.split(rb"(?m)^(?=# %%)", text)[1:]]


def _back_up(course: Course, assignments: list[str]) -> None:
    files: dict[str, bytes] = {}
    for assignment in assignments:
        source = course.source(assignment)
        for file in (source / CHECKS_FILE, source / PRIVATE_FOLDER / CHECKS_FILE):
            if file.is_file():
                files[f"solutions/{assignment}/{file.relative_to(source).as_posix()}"] = file.read_bytes()
        if samples := _samples_file(course, assignment):
            files[f"{_OLD_SAMPLES}/{samples.name}"] = samples.read_bytes()
    write_zip(course.private / f"before-format-3-{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip", files)


def _add_checks_to_release(course: Course, assignment: str) -> None:
    """So that a notebook that is already released finds them. The notebook itself stays as it went out."""
    source, release = course.source(assignment), course.release(assignment)
    if not release.is_dir():
        return
    with suppress(UsageError):  # The next release says what is wrong.
        refresh_record(source, course.layout.ignore)
        for name, data in contents(source, course.layout.ignore).items():
            if layout.is_check(name) and not layout.kept_back(name):
                write_whole(release / name, data)
