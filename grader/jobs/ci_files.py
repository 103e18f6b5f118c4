"""Writes what a clone of a course needs to validate itself: a workflow, pins and pytest's settings."""

import sys
from collections.abc import Iterator
from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from grader.course.folder import Course
from grader.files import remove, write_whole
from grader.jobs.packing import package_wheel, templates
from grader.layout import DISTRIBUTION

_OURS = b"`grader upgrade` writes this file again."


def write_ci_files(course: Course) -> None:
    """A wheel goes into the course, since no package index has this project. A teacher's own files stay."""
    wheel, wheel_data = package_wheel()
    files = templates(
        "course",
        source=course.layout.source_directory,
        python=f"{sys.version_info.major}.{sys.version_info.minor}",
        wheel=wheel,
        pins=sorted(_pins(DISTRIBUTION, set())),
    )
    files[".github/workflows/course.yml"] = files.pop("course.yml")
    for name, data in files.items():
        file = course.root / name
        if not file.exists() or _OURS in file.read_bytes():
            write_whole(file, data)
    for older in course.root.glob(f"wheels/{DISTRIBUTION.replace('-', '_')}-*.whl"):
        remove(older)
    write_whole(course.root / "wheels" / wheel, wheel_data)


def _pins(name: str, seen: set[str]) -> Iterator[str]:
    """All that it needs on every system, as installed here. CI's system may not be the teacher's."""
    for requirement in map(Requirement, distribution(name).requires or ()):
        needed = canonicalize_name(requirement.name)
        if requirement.marker is None and needed not in seen:
            seen.add(needed)
            yield f"{needed}=={Version(distribution(needed).version).public}"
            yield from _pins(needed, seen)
