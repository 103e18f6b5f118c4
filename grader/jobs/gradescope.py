"""The autograder zip for Gradescope: this package, the assignments, and the two scripts that it asks for."""

import re
import shlex
import sys
from collections.abc import Sequence
from importlib.metadata import version

from grader.course.folder import Course
from grader.course.release import load_source
from grader.course.spec import make_spec, solution_task
from grader.engine.packed import pack
from grader.jobs.gradescope_run import ASSIGNMENTS, MEMORY_MB
from grader.jobs.packing import Files, package, project_settings, templates, within


def gradescope_bundle(course: Course, assignments: Sequence[str]) -> Files:
    """Each assignment goes in as nbgrader has made it here, with its header, footer and generated tests.

    The settings file stays behind: it may hold a database's password.
    """
    files = templates(
        "gradescope", python="{}.{}".format(*sys.version_info), assignments=shlex.join(assignments)
    )
    files["requirements.txt"] = _requirements().encode()
    files |= within("package/grader", package())
    for assignment in course.assignments():
        master = load_source(course, assignment)
        packed = pack(make_spec(course, master, ()), solution_task(master, b""))
        # The other assignments are there so that a notebook handed in by mistake is called by its name.
        kept = {
            name: data
            for name, data in packed.items()
            if assignment in assignments or name.startswith("release/")
        }
        files |= within(f"{ASSIGNMENTS}/{assignment}", kept)
    return files


def advice(course: Course, assignments: Sequence[str]) -> list[str]:
    lines = [
        f"In Gradescope's Autograder Settings choose at least {MEMORY_MB / 1024:g} GB of memory: "
        "its default of 768 MB is too little.",
        "Keep the Ubuntu base image. Written answers are not in the score: add manual grading for them.",
        "It holds your solutions and hidden tests. Students' code runs as a user who cannot read them.",
    ]
    if len(assignments) > 1:
        lines.append("It grades whichever of these is handed in. To accept only one, pass --assignment.")
    if course.settings.shared_folders:
        lines.append("It does not hold your shared folders. Put the data that it needs beside the notebook.")
    return lines


def _requirements() -> str:
    """The versions installed here, so that Gradescope scores as the teacher's machine does."""
    names = [re.split(r"[^\w.-]", each)[0] for each in project_settings()["project"]["dependencies"]]
    return "".join(f"{name}=={version(name).partition('+')[0]}\n" for name in names)
