"""Writes what a clone of a course needs to validate itself: a workflow, pins and pytest's settings."""

import sys
from collections.abc import Iterator
from importlib.metadata import distribution

from jinja2 import Environment, PackageLoader
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from grader.course.folder import Course
from grader.files import remove, write_whole

_PROJECT = "linear-nets-course"
_TEACHERS_TO_EDIT = {"pytest.ini": "pytest.ini.j2", ".github/workflows/course.yml": "course.yml.j2"}
_OURS = "`grader upgrade` writes this file again."


def write_ci(course: Course, wheel_name: str, wheel: bytes) -> None:
    """The wheel goes into the course, since no package index has this project. A teacher's edits stay."""
    templates = Environment(loader=PackageLoader(__package__, "files"), keep_trailing_newline=True)
    values = {
        "source": course.layout.source_directory,
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "wheel": wheel_name,
        "pins": sorted(_pins(_PROJECT, set())),
    }
    files = {
        name: template for name, template in _TEACHERS_TO_EDIT.items() if not (course.root / name).exists()
    }
    requirements = course.root / "requirements.txt"
    if not requirements.exists() or _OURS.encode() in requirements.read_bytes():
        files[requirements.name] = "requirements.txt.j2"
        for older in course.root.glob(f"wheels/{_PROJECT.replace('-', '_')}-*.whl"):
            remove(older)
        write_whole(course.root / "wheels" / wheel_name, wheel)
    for name, template in files.items():
        write_whole(course.root / name, templates.get_template(template).render(values).encode())


def _pins(name: str, seen: set[str]) -> Iterator[str]:
    """All that it needs on every system, as installed here. CI's system may not be the teacher's."""
    for requirement in map(Requirement, distribution(name).requires or ()):
        needed = canonicalize_name(requirement.name)
        if requirement.marker is None and needed not in seen:
            seen.add(needed)
            yield f"{needed}=={Version(distribution(needed).version).public}"
            yield from _pins(needed, seen)
