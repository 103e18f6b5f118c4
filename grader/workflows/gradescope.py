"""The autograder zip for Gradescope: this package, the course, and the two scripts that it asks for."""

import re
import shlex
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version

import nbformat

from grader.course.folder import CONFIG_FILE, Course
from grader.course.release import load_master
from grader.notebook.cells import checked_name
from grader.workflows.bundle import Files, package, project_settings, released, templates, within
from grader.workflows.gradescope_run import MEMORY_MB

# The teacher's own file may hold a database's password and name plug-ins, so only these are handed on.
_SECTIONS = ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme")


def gradescope_bundle(course: Course, assignments: Sequence[str]) -> Files:
    files = templates(
        "gradescope", python="{}.{}".format(*sys.version_info), assignments=shlex.join(assignments)
    )
    files["requirements.txt"] = _requirements().encode()
    files |= within("package/grader", package())
    with_solutions = _needs_solutions(course, assignments)
    files[f"course/{CONFIG_FILE}"] = _config(course, with_solutions).encode()
    # The other assignments are there so that a notebook handed in by mistake is called by its name.
    for assignment in course.assignments():
        master = load_master(course, assignment)
        source = released(master)
        if with_solutions and assignment in assignments:
            source |= {
                f"{name}.ipynb": nbformat.writes(each).encode() for name, each in master.solutions.items()
            }
        files |= within(f"course/source/{assignment}", source)
    return files


def advice(course: Course, assignments: Sequence[str]) -> list[str]:
    lines = [
        f"In Gradescope's Autograder Settings choose at least {MEMORY_MB / 1024:g} GB of memory: "
        "its default of 768 MB is too little.",
        "Keep the Ubuntu base image. Written answers are not in the score: add manual grading for them.",
    ]
    if len(assignments) > 1:
        lines.append("It grades whichever of these is handed in. To accept only one, pass --assignment.")
    if _needs_solutions(course, assignments):
        lines.append(
            "It holds your solutions and hidden tests, which code can read where there is no sandbox."
        )
    return lines


def _needs_solutions(course: Course, assignments: Sequence[str]) -> bool:
    """A check has its own oracle. Only the solution can show that a plain test is able to pass there."""
    masters = [load_master(course, assignment) for assignment in assignments]
    return not all(checked_name(test) for each in masters for test in each.tests.values())


def _config(course: Course, with_solutions: bool) -> str:
    settings = {
        f"{section}.{name}": value for section in _SECTIONS for name, value in course.config[section].items()
    }
    settings |= {f"Grader.{name}": value for name, value in asdict(course.settings.limits).items()}
    settings["ClearSolutions.enabled"] = with_solutions
    plain = {name: value for name, value in settings.items() if isinstance(value, str | int | float | dict)}
    return "c = get_config()\n" + "".join(f"c.{name} = {value!r}\n" for name, value in plain.items())


def _requirements() -> str:
    """The versions installed here, so that Gradescope scores as the teacher's machine does."""
    names = [
        re.split(r"[^\w.-]", each)[0] for each in tomllib.loads(project_settings())["project"]["dependencies"]
    ]
    return "".join(f"{name}=={version(name).partition('+')[0]}\n" for name in names)
