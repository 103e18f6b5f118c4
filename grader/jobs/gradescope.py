"""The autograder zip for Gradescope: this package, the assignments, and the two scripts that it asks for."""

import shlex
import sys
from collections.abc import Sequence
from importlib.metadata import version

import msgspec
from packaging.requirements import Requirement

from grader.course.folder import Course
from grader.course.gate.secrets import secrets_of
from grader.course.release import load_source
from grader.course.spec import make_spec, solution_task
from grader.engine.packed import pack
from grader.jobs.gradescope_results import LateRules
from grader.jobs.gradescope_run import ASSIGNMENTS, LANGUAGE_FILE, MEMORY_MB, POLICY_FILE, GradescopePolicy
from grader.jobs.packing import Files, package, project_settings, templates, within
from grader.layout import catalogue_name
from grader.messages import current_language, tr
from grader.record.lateness import read_policy


def gradescope_bundle(course: Course, assignments: Sequence[str]) -> Files:
    """Each assignment goes in as nbgrader has made it here, with its header, footer and generated tests.

    The settings file stays behind: it may hold a database's password.
    """
    files = templates(
        "gradescope", python="{}.{}".format(*sys.version_info), assignments=shlex.join(assignments)
    )
    files["requirements.txt"] = _requirements().encode()
    files[LANGUAGE_FILE] = current_language().encode()
    files |= within("package/grader", package())
    for assignment in course.assignments():
        source = load_source(course, assignment)
        packed = pack(make_spec(course, source, ()), solution_task(source, b""))
        packed[POLICY_FILE] = msgspec.json.encode(GradescopePolicy(_late_rules(course), secrets_of(source)))
        packed |= {catalogue_name(code): file.read_bytes() for code, file in source.catalogues.items()}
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
        tr(
            "In Gradescope's Autograder Settings choose at least {size:g} GB of memory: "
            "its default of 768 MB is too little.",
            size=MEMORY_MB / 1024,
        ),
        tr("Keep the Ubuntu base image. Written answers are not in the score: add manual grading for them."),
        tr("Students see private questions, hidden tests and their total once you publish the grades."),
    ]
    if len(assignments) > 1:
        lines.append(tr("It grades whichever of these is handed in. To accept only one, pass --assignment."))
    if course.settings.shared_folders:
        lines.append(
            tr("It does not hold your shared folders. Put the data that it needs beside the notebook.")
        )
    return lines


def _late_rules(course: Course) -> LateRules:
    policy = read_policy(course)
    needs_teacher = bool(policy.plugin or (policy and course.settings.slip_days))
    return LateRules(policy.percent_per_day, policy.grace_minutes, policy.cutoff_days, needs_teacher)


def _requirements() -> str:
    """The versions installed here, so that Gradescope scores as the teacher's machine does."""
    names = [Requirement(line).name for line in project_settings()["project"]["dependencies"]]
    return "".join(f"{name}=={version(name).partition('+')[0]}\n" for name in names)
