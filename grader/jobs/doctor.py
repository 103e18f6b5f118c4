"""Is this installation in working order? Each part is tried, not merely looked for."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

from packaging.requirements import Requirement

from grader.errors import UsageError
from grader.layout import DISTRIBUTION
from grader.messages import tr
from grader.runner import Kernels, Limits, NoSandbox, RunnerError, Step, run, start_kernels
from grader.runner.kernels import FORKED_IPYKERNEL

_PIP = f'"{sys.executable}" -m pip install'


@dataclass(frozen=True)
class Finding:
    text: str
    cure: str = ""  # Empty when all is well.
    essential: bool = True  # Whether grading needs it.


def examine() -> Iterator[Finding]:
    faults = list(_library_faults())
    python = sys.version.split()[0]
    yield from faults or [Finding(tr("Python {version}, with every library in range", version=python))]
    yield _imports("grader.checks.remote", tr("The checks load"), f"{_PIP} --force-reinstall torch")
    cure = tr("Only the notebooks' demonstrations need it: {pip} --no-deps d2l==1.0.3", pip=_PIP)
    yield _imports("d2l.torch", tr("d2l loads"), cure, essential=False)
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
            yield Finding(tr("{library} is not installed", library=requirement.name), cure)
        else:
            if not requirement.specifier.contains(found, prereleases=True):
                # Another ipykernel costs only speed.
                essential = requirement.name != "ipykernel"
                text = tr(
                    "{library} {version} is outside {range}",
                    library=requirement.name,
                    version=found,
                    range=requirement.specifier,
                )
                yield Finding(text, cure, essential)


def _imports(module: str, success: str, cure: str, essential: bool = True) -> Finding:
    child = subprocess.run([sys.executable, "-c", f"import {module}"], capture_output=True, text=True)
    if child.returncode == 0:
        return Finding(success)
    cause = (child.stderr.strip().splitlines() or [str(child.returncode)])[-1]
    return Finding(tr("{module} does not load: {cause}", module=module, cause=cause), cure, essential)


def _kernels() -> Iterator[Finding]:
    try:
        try:
            kernels = _try_a_kernel(sandbox=True)
        except NoSandbox as refusal:
            _try_a_kernel(sandbox=False)
            text = tr("There is no sandbox. Your own notebooks run, but `grader grade` will refuse, and say:")
            yield Finding(text, str(refusal).replace("\n", "\n    "), essential=False)
            return
    except RunnerError as error:
        yield Finding(tr("No kernel runs: {error}", error=error), f"{_PIP} --force-reinstall ipykernel")
        return
    yield Finding(tr("The sandbox is proven: {sandbox}", sandbox=kernels.sandbox))
    if not kernels.warm:
        text = tr("With this ipykernel each kernel starts cold, so grading is several times slower")
        yield Finding(text, f'{_PIP} "ipykernel=={FORKED_IPYKERNEL}.*"', essential=False)


def _try_a_kernel(sandbox: bool) -> Kernels:
    with start_kernels(sandbox=sandbox) as kernels:
        (outcome,) = run(kernels, [Step("1 + 1")], {}, Limits())
    if outcome.ending != "ok":
        raise RunnerError(outcome.reason)
    return kernels


def _course() -> Iterator[Finding]:
    # Only now is nbgrader known to be there.
    from grader.course.folder import open_course
    from grader.course.release import is_stale
    from grader.layout import CONFIG_FILE

    if not Path(CONFIG_FILE).is_file():
        return
    try:
        course = open_course()
        settings = course.settings
        stale = [assignment for assignment in course.assignments() if is_stale(course, assignment)]
    except UsageError as error:
        yield Finding(str(error), tr("Correct that, and run `grader doctor` again."))
        return
    if not settings.sandbox:
        text = tr("This course turns the sandbox off, so students' code runs with your rights")
        yield Finding(text, tr("Remove `c.Grader.sandbox = False` from {file}.", file=CONFIG_FILE), False)
    if stale:
        yield Finding(
            tr("Not released as the source now stands: {assignments}", assignments=", ".join(stale)),
            "grader release",
            False,
        )
    else:
        yield Finding(tr("The course in {folder} is released and up to date", folder=course.root))
