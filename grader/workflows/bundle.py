"""The student bundle: the notebooks, and the part of this package that checks them."""

import json
import re
import stat
import tomllib
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat

from grader.course.folder import Course
from grader.course.release import Master, load_master
from grader.course.template import template_root
from grader.student.files import RELEASE_FOLDER

Files = dict[str, bytes]

_PACKAGE = Path(__file__).parents[1]
_LEARNERS_PARTS = (
    *("__init__.py", "errors.py", "quick_imports.py", "cli/__init__.py", "cli/learner.py"),
    *("files.py", "notebook/", "student/", "chapters/", "checks/", "datasets/"),
)
_LEARNERS_DEPENDENCIES = re.compile(r"# learner: begin\n(.*?)# learner: end", re.DOTALL)
_FOLDER = "linear-nets"
# Under their real names, Git would obey these here and a wheel would leave them out.
_RENAMED = {"gitignore": ".gitignore", "validate.yml": ".github/workflows/validate.yml"}


def student_bundle(course: Course, assignments: Sequence[str]) -> Files:
    settings = project_settings()
    dependencies = _LEARNERS_DEPENDENCIES.findall(settings)[0]
    project = tomllib.loads(settings)["project"]
    filled = templates(
        "students",
        version=project["version"],
        python=project["requires-python"],
        dependencies=json.dumps(tomllib.loads(f"list = [{dependencies}]")["list"], indent=4),
        example=f"my-work/{assignments[0]}",
        cell_seconds=f"{course.settings.limits.cell_seconds:.0f}",
    )
    files = {
        _RENAMED.get(name.removesuffix(".in"), name.removesuffix(".in")): data
        for name, data in filled.items()
    }
    files["LICENSE"] = (template_root() / "LICENSE").read_bytes()
    files |= within(
        "grader", {name: data for name, data in package().items() if name.startswith(_LEARNERS_PARTS)}
    )
    for assignment in assignments:
        files |= within(f"{RELEASE_FOLDER}/{assignment}", released(load_master(course, assignment)))
    return within(_FOLDER, files)


def released(master: Master) -> Files:
    notebooks = {
        f"{name}.ipynb": nbformat.writes(each).encode() + b"\n" for name, each in master.notebooks.items()
    }
    return {**master.files, **notebooks}


def package() -> Files:
    """Our own code and data, without the course that a wheel carries inside it."""
    files = {file.relative_to(_PACKAGE): file for file in _PACKAGE.rglob("*") if file.is_file()}
    return {
        name.as_posix(): file.read_bytes()
        for name, file in files.items()
        if not name.is_relative_to("course/template")
        and not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def project_settings() -> str:
    return (template_root() / "pyproject.toml").read_text("utf-8")


def templates(audience: str, **values: str) -> Files:
    """The files of `handouts/<audience>`, with each `@name@` replaced by its value."""
    folder = Path(__file__).with_name("handouts") / audience
    return {
        file.name: re.sub(r"@([a-z_]+)@", lambda found: values[found[1]], file.read_text("utf-8")).encode()
        for file in folder.iterdir()
        if file.is_file() and not file.name.startswith(".")
    }


def within(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def write_zip(file: Path, files: Mapping[str, bytes]) -> None:
    """The same files give the same bytes. A script is executable, wherever the zip is made."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions are not read.
            entry.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
