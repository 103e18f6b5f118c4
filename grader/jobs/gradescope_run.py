"""What `run_autograder` does on Gradescope.

Gradescope rejects results without a score, so an upload that cannot be graded gets 0, its cause, and the
advice to hand in again. A fault of ours leaves no results.json at all, which Gradescope shows as a failure
of the autograder, and its cause goes to the log that teachers see.
"""

import grader.quick_imports  # noqa: F401

# isort: split
import json
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from nbformat import NotebookNode, from_dict

from grader.course.gate.screening import screened_text
from grader.course.gate.secrets import Secret
from grader.engine.batch import shortfalls_of, where_sound
from grader.engine.packed import packed_release, unpack
from grader.engine.public import has_secrets, public_spec, public_tests
from grader.engine.spec import GradingSpec, Task
from grader.engine.task import perform
from grader.engine.workers import kernels_for
from grader.errors import UsageError
from grader.files import scratch_folder, sha256, write_whole
from grader.jobs.gradescope_results import BothRuns, LateRules, as_results, lateness_in, not_graded
from grader.layout import catalogue_name
from grader.messages import add_catalogue, current_language, language, tr
from grader.notebook.cells import is_test
from grader.notebook.notes import Unreadable
from grader.notebook.reading import parse
from grader.notebook.recognition import catalogue, recognise
from grader.notebook.translation import language_in
from grader.runner import RunnerError
from grader.submissions.collecting import catalogue_for, read_submitted

ASSIGNMENTS, POLICY_FILE, LANGUAGE_FILE = "assignments", "policy.json", "language.txt"
MEMORY_MB = 2048  # The largest chapter peaks at 1.55 GB without the sandbox, with the CUDA build of torch.
_MEMORY_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_STUDENTS_USER = "nobody"

Releases = Mapping[str, Mapping[str, NotebookNode]]


@dataclass(frozen=True)
class GradescopePolicy:
    """What the zip holds of an assignment beside its spec."""

    late_rules: LateRules
    secrets: list[Secret]


def run_autograder(root: Path, assignments: Sequence[str]) -> None:
    file = root / "results" / "results.json"
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    require_memory(_MEMORY_LIMITS)
    for folder in (root, root / "source", root / "submission", file.parent):
        folder.chmod(0o700)
    with scratch_folder() as workspace, language(_language_of(root)):
        results = _grade(root, assignments, workspace)
    write_whole(file, json.dumps(results, indent=1).encode())
    print(results["output"])


def require_memory(limits: Sequence[Path]) -> None:
    """A kernel that the container kills for want of memory would get no score."""
    for limit in limits:
        with suppress(OSError, ValueError):
            # A tenth of slack, since a host may count a gigabyte as 1,000 MB.
            if (megabytes := int(limit.read_text("utf-8")) // 2**20) < 0.9 * MEMORY_MB:
                raise UsageError(
                    tr(
                        "This container has {found} MB of memory, and grading needs {needed}. "
                        "Choose more in the assignment's Autograder Settings, then regrade.",
                        found=megabytes,
                        needed=MEMORY_MB,
                    )
                )


def _language_of(root: Path) -> str:
    """That of the student's notebooks, as in feedback; without any, the one that the zip was made in."""
    files = filter(Path.is_file, (root / "submission").rglob("*.ipynb*"))
    found = {language_in(file.read_bytes()) for file in files}
    return min(found - {"en"} or found, default=(root / "source" / LANGUAGE_FILE).read_text("utf-8"))


def _grade(root: Path, assignments: Sequence[str], workspace: Path) -> dict[str, Any]:
    packed, upload = root / "source" / ASSIGNMENTS, root / "submission"
    if not any(path.is_file() for path in upload.rglob("*")):
        return not_graded(tr("This upload holds no file."))
    releases = {folder.name: packed_release(folder) for folder in sorted(packed.iterdir())}
    found = assignments if len(assignments) == 1 else _worked_on(releases, assignments, upload)
    if len(found) > 1:
        return not_graded(
            tr(
                "This upload holds work on {assignments}. Hand in only one of them.",
                assignments=", ".join(found),
            )
        )
    assignment = (found or assignments)[0]
    submission = read_submitted(upload, assignment, catalogue_for(releases, assignment), workspace)
    if submission.problem:
        return not_graded(" ".join([str(submission.problem), *(note.text for note in submission.notes)]))

    add_catalogue(packed / assignment / catalogue_name(current_language()))
    key = os.urandom(32)
    spec, solution = unpack(packed / assignment, key)
    spec = replace(spec, hidden=(root,), kernel_user=_STUDENTS_USER if os.geteuid() == 0 else "")
    notebooks = {name: found.path.read_bytes() for name, found in submission.notebooks.items()}
    task = Task(
        "student", key, notebooks, {name: path.read_bytes() for name, path in submission.files.items()}
    )
    runs = _run(spec, solution, task)
    runs = replace(runs, public=replace(runs.public, notes=submission.notes + runs.public.notes))
    heading = [tr("Graded as {assignment}, without the written answers.", assignment=assignment)]
    heading += [
        tr("Receipt of {notebook}: {receipt}", notebook=name, receipt=sha256(data))
        for name, data in notebooks.items()
    ]
    policy = msgspec.json.decode((packed / assignment / POLICY_FILE).read_bytes(), type=GradescopePolicy)
    metadata = root / "submission_metadata.json"
    late = lateness_in(json.loads(metadata.read_bytes()) if metadata.is_file() else {})
    cells = [cell for text in runs.public.notebooks.values() for cell in json.loads(text)["cells"]]
    own = "\n".join("".join(cell["source"]) for cell in cells if not is_test(from_dict(cell)))
    screen = partial(screened_text, secrets=policy.secrets, own=own)
    return as_results(spec, runs, heading, policy.late_rules, late, screen)


def _run(spec: GradingSpec, solution: Task, task: Task) -> BothRuns:
    """The order matters where there is no sandbox: what has run may leave something for what follows."""
    specs = [public_spec(spec), spec] if has_secrets(spec) else [spec]
    # A container that allows no sandbox is still one student's alone, and `kernel_user` guards the rest.
    with kernels_for(spec, trusted=True) as kernels:
        proofs = [perform(part, solution, kernels) for part in specs]
        graded = [perform(part, task, kernels) for part in specs]
    whole = where_sound(graded[-1], shortfalls_of(proofs[-1]))
    if len(specs) == 1:
        return BothRuns(whole, whole, spec.tests.keys())
    # A visible test may rest on what a hidden one has set up.
    sound = {(cell.notebook, cell.grade_id) for cell in proofs[0].cells if cell.score == cell.max_score}
    visible = {test: code for test, code in public_tests(spec).items() if test in sound}
    shown = {test for test, code in visible.items() if code == spec.tests[test]}
    return BothRuns(graded[0], whole, shown, visible.keys() - shown)


def _worked_on(releases: Releases, assignments: Sequence[str], upload: Path) -> list[str]:
    """The assignments whose notebooks are among these files. An untouched one gives way to any other."""
    course, found = catalogue(releases), []
    for file in upload.rglob("*.ipynb*"):
        with suppress(Unreadable, OSError):
            found.append(recognise(parse(file.read_bytes(), file.name)["cells"], file.name, "", course))
    known = [work for work in found if work and work.assignment in assignments]
    return sorted({work.assignment for work in [work for work in known if not work.blank] or known})


if __name__ == "__main__":
    try:
        run_autograder(Path(sys.argv[1]), sys.argv[2:])
    except (UsageError, RunnerError) as error:
        sys.exit(tr("Not graded, through no fault of the student's: {error}", error=error))
