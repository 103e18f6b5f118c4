"""All that shapes an assignment, and its digest. A grade that was made for another digest is outdated."""

import json
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbgrader.utils import find_all_files
from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from grader.course.folder import Course
from grader.course.recording import RECORDS
from grader.files import digest_of, sha256

# Settings that decide no test's score. Any other, a plug-in's too, is taken to shape the assignment.
_UNRELATED = (
    *("*Exchange*", "*Authenticator*", "*App.*", "NbGrader.*", "Application.*", "CourseDirectory.*"),
    *("*Late*", "*Feedback*", "*Export*", "*HeaderFooter.*"),
    *("Grader.late_percent_per_day", "Grader.time_zone", "Grader.course_name"),
)
_BY_ASSIGNMENT = "Autograde.exclude_overwriting"
_SHARED_BYTES = 100_000_000


def contents(course: Course, folder: Path) -> dict[str, bytes]:
    files = [Path(file) for file in find_all_files(str(folder), course.layout.ignore)]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def is_notebook(name: str) -> bool:
    return name.endswith(".ipynb") and "/" not in name


def shaping_files(course: Course, assignment: str) -> dict[str, bytes]:
    """The source folder, and under `../` what nbgrader brings in from elsewhere, and the settings."""
    outside = {
        "header.ipynb": course.config.IncludeHeaderFooter.get("header"),
        "footer.ipynb": course.config.IncludeHeaderFooter.get("footer"),
        "autotests.yml": course.config.InstantiateTests.get("autotest_filename", "autotests.yml"),
    }
    return {
        **contents(course, course.source(assignment)),
        **{
            f"../{name}": (course.root / path).read_bytes()
            for name, path in outside.items()
            if path and (course.root / path).is_file()
        },
        "../shared": ascii([_outline(course, name) for name in course.settings.shared_folders]).encode(),
        "../settings": json.dumps(
            _settings(course.config, assignment), sort_keys=True, default=_stable
        ).encode(),
    }


def assignment_digest(files: Mapping[str, bytes]) -> str:
    """Of `shaping_files`. Running a source notebook and saving it does not change it."""
    return digest_of(
        {
            name: _as_written(data) if name.endswith(".ipynb") else data
            for name, data in files.items()
            if name not in RECORDS  # They follow from the rest.
        }
    )


def _outline(course: Course, shared: str) -> list[tuple[str, int, str]]:
    """A shared data folder may be huge, so beyond a budget only the names and sizes of its files are read."""
    place, budget, found = course.root / Path(shared).expanduser(), _SHARED_BYTES, []
    for file in (
        sorted(map(Path, find_all_files(str(place), course.layout.ignore))) or [place] * place.is_file()
    ):
        size = file.stat().st_size
        budget -= (cost := max(size, 50_000) * (size <= budget))
        found.append((file.relative_to(place).as_posix(), size, sha256(file.read_bytes()) if cost else ""))
    return found


def _as_written(notebook: bytes) -> bytes:
    try:
        parsed = json.loads(notebook)
        cells = [
            (
                cell["cell_type"],
                "".join(cell["source"]),
                cell.get("attachments") or None,
                [cell["metadata"].get(name) or None for name in ("nbgrader", "tags")],
            )
            for cell in parsed["cells"]
        ]
        kernel = parsed["metadata"].get("kernelspec", {}).get("name")
    except (ValueError, LookupError, TypeError, AttributeError):
        return notebook
    return json.dumps([kernel, cells], sort_keys=True).encode()


def _settings(config: Config, assignment: str) -> dict[str, Any]:
    named = {
        f"{section}.{name}": value
        for section, values in config.items()
        if isinstance(values, Config)
        for name, value in values.items()
    }
    if own := named.pop(_BY_ASSIGNMENT, {}).get(assignment):
        named[_BY_ASSIGNMENT] = {assignment: own}
    return {name: value for name, value in named.items() if not any(fnmatch(name, p) for p in _UNRELATED)}


def _stable(value: Any) -> Any:
    """A setting that JSON cannot hold, without the memory address that `repr` would give."""
    if isinstance(value, LazyConfigValue):
        return value.to_dict()
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, Path):
        return str(value)
    if code := getattr(value, "__code__", None):
        return [value.__qualname__, [each for each in code.co_consts if isinstance(each, int | float | str)]]
    return getattr(value, "__qualname__", type(value).__qualname__)
