"""A class's zip: the notebooks with their checks, and a wheel of the learner's part of this package."""

import json
from collections.abc import Sequence
from pathlib import PurePosixPath

from packaging.requirements import Requirement

from grader.course.folder import Course
from grader.course.handout import released_files
from grader.course.release import load_source
from grader.files import digest_of
from grader.jobs.packing import Files, build_wheel, package, project_settings, templates, within
from grader.layout import LEARNERS_FILES, WHEELS_RELEASES, installed_course
from grader.messages import current_language, tr
from grader.student.files import RELEASE_FOLDER
from grader.student.releases import TERMS_FILE

_FOLDER = "linear-nets"
# Under their real names, Git would obey these here and a wheel would leave them out.
_RENAMED = {"gitignore": ".gitignore", "validate.yml": ".github/workflows/validate.yml"}


def student_bundle(course: Course, assignments: Sequence[str]) -> Files:
    """In the reader's language."""
    terms = {"cell_seconds": course.settings.limits.cell_seconds, "language": current_language()}
    shelf = {TERMS_FILE: json.dumps(terms).encode()}
    for assignment in assignments:
        shelf |= within(assignment, released_files(course, load_source(course, assignment)))
    licence = {"LICENSE": (installed_course() / "LICENSE").read_bytes()}
    wheel_name, wheel = _learners_wheel(shelf, licence)
    filled = templates(
        "students",
        title=" ".join(course.settings.course_name.split()) or tr("Linear neural networks in PyTorch"),
        python=project_settings()["project"]["requires-python"],
        wheel=wheel_name,
        example=assignments[0],
        extras="lab" if current_language() == "en" else f"lab,{current_language()}",
    )
    files = {_RENAMED.get(name, name): data for name, data in filled.items()}
    return within(_FOLDER, {**files, **licence, wheel_name: wheel, **within(RELEASE_FOLDER, shelf)})


def _learners_wheel(shelf: Files, licence: Files) -> tuple[str, bytes]:
    """It holds the assignments too, so that it is the one file that Colab needs beside a notebook."""
    code = {
        name: data
        for name, data in package().items()
        if any(map(PurePosixPath(name).is_relative_to, LEARNERS_FILES))
    }
    files = within("grader", code | within("/".join(WHEELS_RELEASES.parts[-2:]), shelf))
    settings = project_settings()
    # Where a library is listed twice, the first entry is the learner's.
    requirements = {Requirement(line).name: line for line in reversed(settings["project"]["dependencies"])}
    project = templates(
        "wheel",
        # With a digest, or pip would keep an earlier week's wheel.
        version=f"{settings['project']['version']}+c{digest_of(files)[:7]}",
        python=settings["project"]["requires-python"],
        **{
            part: json.dumps([requirements[name] for name in names])
            for part, names in settings["tool"]["grader"].items()
        },
    )
    return build_wheel({**files, **licence, "pyproject.toml": project["pyproject.toml.in"]})
