"""All that shapes an assignment, and its digest. A grade that was made for another digest is outdated."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbgrader.utils import find_all_files
from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from grader.course.folder import Course
from grader.course.settings import POLICIES
from grader.course.wording import without_wording
from grader.files import digest_of, sha256, write_whole
from grader.layout import RECORD_FILES, decides_no_score

# Settings that decide no test's score. Any other, a plug-in's too, is taken to shape the assignment.
_UNRELATED = (
    *("*Exchange*", "*Authenticator*", "*App.*", "NbGrader.*", "Application.*", "CourseDirectory.*"),
    *("*Late*", "*Feedback*", "*Export*", "*HeaderFooter.*"),
    *(f"Grader.{name}" for name in (*POLICIES, "time_zone", "course_name")),
)
_BY_ASSIGNMENT = "Autograde.exclude_overwriting"
_SHARED_BYTES = 100_000_000
_MIGRATED = "migrated-sources.json"
_SOLUTION = re.compile(r"^.*BEGIN SOLUTION(?s:.*?)END SOLUTION.*$", re.MULTILINE)
_MARK_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME(?s:.*?)END MARK SCHEME.*$", re.MULTILINE)
_Cell = tuple[str, str, Any, list[Any]]  # Type, source, attachments, and nbgrader's metadata and the tags.


def contents(folder: Path, ignore: list[str]) -> dict[str, bytes]:
    """`ignore` has nbgrader's patterns for the files that are no part of an assignment."""
    files = [Path(file) for file in find_all_files(str(folder), ignore)]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def is_notebook(name: str) -> bool:
    return name.endswith(".ipynb") and "/" not in name


def shaping_files(course: Course, assignment: str) -> dict[str, bytes]:
    """The source folder, and under `../` what nbgrader brings in from elsewhere, and the settings."""
    outside = {f"{part}.ipynb": file for part, file in course.header_and_footer().items()}
    autotests = course.config.InstantiateTests.get("autotest_filename", "autotests.yml")
    outside["autotests.yml"] = course.root / autotests
    return {
        **contents(course.source(assignment), course.layout.ignore),
        **{f"../{name}": file.read_bytes() for name, file in outside.items() if file.is_file()},
        "../shared": ascii([_outline(course, name) for name in course.settings.shared_folders]).encode(),
        "../settings": _settings(course.config, assignment, (*_UNRELATED, "Grader.sandbox")),
    }


def assignment_digest(files: Mapping[str, bytes]) -> str:
    """Of `shaping_files`: all that decides a score. Prose does not, nor do a notebook's outputs."""
    deciding = {name: data for name, data in files.items() if not decides_no_score(name)}
    for name, data in deciding.items():
        if name.endswith(".ipynb"):
            deciding[name] = _without_prose(data)
        elif name.endswith(".py") and b"grader.checks" in data:
            deciding[name] = without_wording(data)
    return digest_of(deciding)


def same_digests(course: Course, digest: str) -> frozenset[str]:
    """This digest, and those that the same assignment had before a migration."""
    return frozenset({digest, *_read_migrated(course).get(digest, ())})


@contextmanager
def keeping_grades(course: Course) -> Iterator[None]:
    """Migrate the course's source files within this, and no grade is outdated.

    The old digests are written down first, so that a migration that was killed can be run again.
    """
    with course.lock():
        known = _read_migrated(course)
        for assignment in course.assignments():
            files = shaping_files(course, assignment)
            same = same_digests(course, assignment_digest(files))
            # The teacher may have set c.Grader.sandbox for this version, after the last run.
            settings = (files["../settings"], _settings(course.config, assignment, _UNRELATED))
            same |= {_format_2_digest({**files, "../settings": given}) for given in settings}
            known.setdefault(f"was/{assignment}", sorted(same))
        write_whole(course.private / _MIGRATED, json.dumps(known).encode())
        yield
        for assignment in course.assignments():
            digest = assignment_digest(shaping_files(course, assignment))
            known[digest] = sorted({*known.get(digest, ()), *known.pop(f"was/{assignment}", ())})
        write_whole(course.private / _MIGRATED, json.dumps(known).encode())


def _read_migrated(course: Course) -> dict[str, list[str]]:
    file = course.private / _MIGRATED
    return json.loads(file.read_bytes()) if file.exists() else {}


def _format_2_digest(files: Mapping[str, bytes]) -> str:
    """Version 0.2 took in the prose, the sample answers and the sandbox setting too."""
    return digest_of(
        {
            name: _digested_cells(data, lambda cell: cell) if name.endswith(".ipynb") else data
            for name, data in files.items()
            if name not in RECORD_FILES
        }
    )


def _outline(course: Course, shared: str) -> list[tuple[str, int, str]]:
    """A shared data folder may be huge, so beyond a budget only the names and sizes of its files are read."""
    place, budget, found = course.root / Path(shared).expanduser(), _SHARED_BYTES, []
    files = [place] if place.is_file() else map(Path, find_all_files(str(place), course.layout.ignore))
    for file in sorted(files):
        size, digest = file.stat().st_size, ""
        if size <= budget:
            budget -= max(size, 50_000)
            digest = sha256(file.read_bytes())
        found.append((file.relative_to(place).as_posix(), size, digest))
    return found


def _without_prose(notebook: bytes) -> bytes:
    def decisive(cell: _Cell) -> _Cell | None:
        kind, source, _, (role, tags) = cell
        role = {name: value for name, value in (role or {}).items() if name != "checksum"}
        if kind == "code":
            return kind, source, None, [role, tags]
        if role.get("grade") or role.get("solution") or role.get("task"):
            # An answer is untouched if it is what the release made of this cell.
            return kind, stub_of(source) if role.get("solution") else "", None, [role, tags]
        return None

    return _digested_cells(notebook, decisive)


def stub_of(source: str) -> str:
    """What stands around the solution in an answer cell. nbgrader clears all of one that marks none."""
    stub, count = _SOLUTION.subn("", _MARK_SCHEME.sub("", source))
    return stub.strip() if count else ""


def _digested_cells(notebook: bytes, kept: Callable[[_Cell], _Cell | None]) -> bytes:
    try:
        parsed = json.loads(notebook)
        cells = [
            kept(
                (
                    cell["cell_type"],
                    "".join(cell["source"]),
                    cell.get("attachments") or None,
                    [cell["metadata"].get(name) or None for name in ("nbgrader", "tags")],
                )
            )
            for cell in parsed["cells"]
        ]
        kernel = parsed["metadata"].get("kernelspec", {}).get("name")
    except (ValueError, LookupError, TypeError, AttributeError):
        return notebook
    return json.dumps([kernel, list(filter(None, cells))], sort_keys=True).encode()


def _settings(config: Config, assignment: str, unrelated: Sequence[str]) -> bytes:
    named = {
        f"{section}.{name}": value
        for section, values in config.items()
        if isinstance(values, Config)
        for name, value in values.items()
    }
    if own := named.pop(_BY_ASSIGNMENT, {}).get(assignment):
        named[_BY_ASSIGNMENT] = {assignment: own}
    kept = {name: value for name, value in named.items() if not any(fnmatch(name, p) for p in unrelated)}
    return json.dumps(kept, sort_keys=True, default=_stable).encode()


def _stable(value: Any) -> Any:
    """A setting that JSON cannot hold, without the memory address that `repr` would give."""
    if isinstance(value, LazyConfigValue):
        return value.to_dict()
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, Path):
        return str(value)
    if code := getattr(value, "__code__", None):
        return [value.__qualname__, [one for one in code.co_consts if isinstance(one, int | float | str)]]
    return getattr(value, "__qualname__", type(value).__qualname__)
