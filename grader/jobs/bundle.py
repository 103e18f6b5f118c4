"""The student bundle: the notebooks, and the part of this package that checks them."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat

from grader.course.folder import Course
from grader.course.handout import released_files
from grader.course.release import AssignmentSource, load_source
from grader.jobs.packing import Project, wheel
from grader.layout import installed_course
from grader.student.files import RELEASE_FOLDER
from grader.student.releases import IN_THE_WHEEL, TERMS_FILE

Files = dict[str, bytes]

_PACKAGE = Path(__file__).parents[1]
_LEARNERS_PARTS = (
    *(
        "__init__.py",
        "errors.py",
        "files.py",
        "messages.py",
        "layout.py",
        "full_width.py",
        "quick_imports.py",
    ),
    *("cli/__init__.py", "cli/learner.py"),
    *("student/", "engine/", "notebook/", "runner/", "checks/", "datasets/"),
)
_LEARNERS_DEPENDENCIES = re.compile(r"# learner: begin\n(.*?)# learner: end", re.DOTALL)
_FOLDER = "linear-nets"
_TITLE = "Linear neural networks in PyTorch"
# Under their real names, Git would obey these here and a wheel would leave them out.
_RENAMED = {"gitignore": ".gitignore", "validate.yml": ".github/workflows/validate.yml"}


def student_bundle(course: Course, assignments: Sequence[str]) -> Files:
    """The code is there twice. As a folder, it is updated by unpacking a later bundle over this one.

    As a wheel, with the notebooks inside, it is the one file that another environment needs.
    """
    masters = [load_source(course, assignment) for assignment in assignments]
    code = {name: data for name, data in package().items() if name.startswith(_LEARNERS_PARTS)}
    shelf = {TERMS_FILE: json.dumps({"cell_seconds": course.settings.limits.cell_seconds}).encode()}
    for master in masters:
        shelf |= within(master.assignment, released_files(course, master))

    project = _learners_project()
    inside = code | within(IN_THE_WHEEL.relative_to(_PACKAGE).as_posix(), shelf)
    wheel_name, wheel_data = wheel(project, within("grader", inside))
    filled = templates(
        "students",
        title=" ".join(course.settings.course_name.split()) or _TITLE,
        name=project.name,
        version=project.version,
        python=project.python,
        dependencies=json.dumps([*project.dependencies, *_editor_requirements()], indent=4),
        entry=project.scripts["grader"],
        wheel=wheel_name,
        example=assignments[0],
    )
    files = {_RENAMED.get(name, name.removesuffix(".in")): data for name, data in filled.items()}
    files |= {"LICENSE": project.licence, wheel_name: wheel_data}
    return within(_FOLDER, files | within("grader", code) | within(RELEASE_FOLDER, shelf))


def _learners_project() -> Project:
    settings = project_settings()
    project = tomllib.loads(settings)["project"]
    return Project(
        name="linear-nets-student",
        version=project["version"],
        python=project["requires-python"],
        dependencies=tomllib.loads(f"list = [{_LEARNERS_DEPENDENCIES.findall(settings)[0]}]")["list"],
        scripts={"grader": "grader.cli.learner:main"},
        licence=(installed_course() / "LICENSE").read_bytes(),
    )


def _editor_requirements() -> list[str]:
    dependencies = tomllib.loads(project_settings())["project"]["dependencies"]
    return [each for each in dependencies if each.startswith(("jupyterlab>", "ipywidgets>"))]


def released(master: AssignmentSource) -> Files:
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
    return (installed_course() / "pyproject.toml").read_text("utf-8")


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
