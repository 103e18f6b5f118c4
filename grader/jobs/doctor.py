"""Is this installation in working order? Each part is tried, not merely looked for."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

from packaging.requirements import Requirement

from grader.course.settings import read_settings
from grader.errors import UsageError
from grader.runner import Limits, RunnerError, Step, run, start_kernels

DISTRIBUTION = "linear-nets-course"
_PIP = f'"{sys.executable}" -m pip install'


@dataclass(frozen=True)
class Finding:
    text: str
    cure: str = ""  # Empty when all is well.
    essential: bool = True  # Whether grading needs it.


def examine() -> Iterator[Finding]:
    faults = list(_library_faults())
    yield from faults or [Finding(f"Python {sys.version.split()[0]}, with every library in range")]
    yield _imports("grader.checks.remote", "The checks load", f"{_PIP} --force-reinstall torch")
    yield _imports(
        "d2l.torch",
        "d2l loads",
        f"Only the notebooks' demonstrations need it: {_PIP} --no-deps d2l==1.0.3",
        False,
    )
    yield from _kernels()
    if not any(fault.essential for fault in faults):
        yield from _course()


def _library_faults() -> Iterator[Finding]:
    for requirement in map(Requirement, requires(DISTRIBUTION) or []):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        cure = f'{_PIP} "{requirement.name}{requirement.specifier}"'
        try:
            found = version(requirement.name)
        except PackageNotFoundError:
            yield Finding(f"{requirement.name} is not installed", cure)
        else:
            if not requirement.specifier.contains(found, prereleases=True):
                # With another ipykernel, grading goes on in ordinary kernels.
                essential = requirement.name != "ipykernel"
                text = f"{requirement.name} {found} is outside {requirement.specifier}"
                yield Finding(text, cure, essential)


def _imports(module: str, success: str, cure: str, essential: bool = True) -> Finding:
    child = subprocess.run([sys.executable, "-c", f"import {module}"], capture_output=True, text=True)
    if child.returncode == 0:
        return Finding(success)
    cause = (child.stderr.strip().splitlines() or [f"exit status {child.returncode}"])[-1]
    return Finding(f"{module} does not load: {cause}", cure, essential)


def _kernels() -> Iterator[Finding]:
    try:
        with start_kernels(trusted=True) as kernels:
            (outcome,) = run(kernels, [Step("1 + 1")], {}, Limits())
        if outcome.ending != "ok":
            raise RunnerError(outcome.reason)
    except RunnerError as error:
        yield Finding(f"No kernel runs: {error}", f"{_PIP} --force-reinstall ipykernel")
        return
    cure = "Grade on Linux with user namespaces allowed; docs/security.md says how."
    yield (
        Finding("Kernels start warm, in a sandbox")
        if kernels.isolated
        else Finding(kernels.notice, cure, False)
    )


def _course() -> Iterator[Finding]:
    # Only now is nbgrader known to be there.
    from grader.course.folder import CONFIG_FILE, open_course
    from grader.course.release import is_stale

    if not Path(CONFIG_FILE).is_file():
        return
    try:
        course = open_course()
        read_settings(course.config)
        stale = [assignment for assignment in course.assignments() if is_stale(course, assignment)]
    except UsageError as error:
        yield Finding(str(error), "Correct that, and run `grader doctor` again.")
        return
    if stale:
        yield Finding(f"Not released as the source now stands: {', '.join(stale)}", "grader release", False)
    else:
        yield Finding(f"The course in {course.root} is released and up to date")
