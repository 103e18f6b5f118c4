"""What goes to students: an assignment's files, and the checks of its own chapters."""

import ast
import logging
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grader.course.banner import banner_of, gradebook_entry
from grader.course.exchange import exchange_root
from grader.course.folder import Course
from grader.course.gate.refusals import require_safe
from grader.course.recording import PRIVATE_FOLDER, TEACHERS_FILE
from grader.course.release import AssignmentSource, student_files

_log = logging.getLogger(__name__)
_PACKAGE = Path(__file__).parents[1]
_CALLS = re.compile(r"\b(?:check|hint|solved|answered|revise)\(([^)]*)")
_DECLARED = re.compile(r"""\b(?:ask_\w+|Exercise)\(\s*(?:name\s*=\s*)?["'](\w+)""")


def released_files(course: Course, master: AssignmentSource) -> dict[str, bytes]:
    """By name. A supporting file that the teacher has deleted from the release stays out."""
    require_safe(master)
    files, release = (
        student_files(master, banner_of(course, master.assignment)),
        course.release(master.assignment),
    )
    if release.is_dir():
        for name in [name for name in master.files if not (release / name).exists()]:
            del files[name]
            _log.warning(
                f"{name} is left out, as it is not in {release}. To hand it out, run `grader release`. "
                f"To keep it back for good, move it to {PRIVATE_FOLDER}/ in the source."
            )
    return files


def check_files(masters: Sequence[AssignmentSource]) -> dict[str, bytes]:
    """The files of `chapters/` that these assignments need, by their path inside the package."""
    from grader.checks import catalogue

    own = [master.files[TEACHERS_FILE] for master in masters if TEACHERS_FILE in master.files]
    asked = {name for master in masters for name in _built_in_names(master)}
    pending = [module for text in own for module in _chapter_imports(text)]
    for module, chapter in catalogue.installed().items():
        if any(each.name in asked for each in chapter.exercises):
            pending.append(module)
    files = {"chapters/__init__.py": (_PACKAGE / "chapters/__init__.py").read_bytes()}
    while pending:
        if (name := _file_of(pending.pop())) and name not in files:
            files[name] = (_PACKAGE / name).read_bytes()
            pending += _chapter_imports(files[name])
    # A chapter may borrow a module of another, whose exercises are then not listed.
    return {f"{Path(name).parent.as_posix()}/__init__.py": b"" for name in files} | files


def _built_in_names(master: AssignmentSource) -> set[str]:
    """The exercises that it names, but for the teacher's own, which may be called as one of ours is."""
    files = [master.files.get(TEACHERS_FILE), master.private_files.get(f"{PRIVATE_FOLDER}/{TEACHERS_FILE}")]
    checks = b"\n".join(filter(None, files)).decode(errors="replace")
    code = [
        cell.source for each in master.notebooks.values() for cell in each.cells if cell.cell_type == "code"
    ]
    calls = " ".join(_CALLS.findall("\n".join([*code, checks])))
    return set(re.findall(r"""["'](\w+)["']""", calls)) - set(_DECLARED.findall(checks))


def _chapter_imports(code: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                module = f"{node.module}.{alias.name}"
                yield module if _file_of(module) else str(node.module)


def _file_of(module: str) -> str:
    if not (found := re.fullmatch(r"grader\.(?:checks\.)?(chapters\..+)", module)):
        return ""
    path = found[1].replace(".", "/")
    return next((name for name in (f"{path}.py", f"{path}/__init__.py") if (_PACKAGE / name).is_file()), "")


def note_handed_out(course: Course, assignment: str) -> None:
    (course.private / f"{assignment}.handed-out").touch()


def is_handed_out(course: Course, assignment: str) -> bool:
    """Whether it has been bundled, offered in the exchange, given a due date, or handed in."""
    with gradebook_entry(course, assignment) as entry:
        if entry and (entry.duedate or entry.num_submissions):
            return True
    places = [
        course.private / f"{assignment}.handed-out",
        exchange_root(course) / course.layout.course_id / "outbound" / assignment,
        *(each / assignment for each in course.path(course.layout.submitted_directory, ".", ".").glob("*")),
    ]
    return any(place.exists() for place in places) or any(
        _has_notebook_of(file, assignment) for file in course.root.glob("*.zip") if file.name[0] != "."
    )


def _has_notebook_of(file: Path, assignment: str) -> bool:
    """A bundle that the first release made left no other trace."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return any(f"/notebooks/{assignment}/" in name for name in archive.namelist())
    return False
