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
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from grader.engine import tripwires
from grader.engine.batch import shortfalls_of, where_sound
from grader.engine.judges import judge_for
from grader.engine.packed import packed_release, unpack
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec, Task
from grader.engine.task import perform
from grader.engine.workers import kernels_for
from grader.errors import UsageError
from grader.files import scratch_folder, sha256, write_whole
from grader.notebook.cells import grading, is_extra_credit
from grader.notebook.notes import Unreadable
from grader.notebook.reading import parse
from grader.notebook.recognition import catalogue, recognise
from grader.runner import RunnerError
from grader.submissions.collecting import catalogue_for, read_submitted

ASSIGNMENTS = "assignments"
MEMORY_MB = 2048  # The largest chapter peaks at 1.55 GB without the sandbox, with the CUDA build of torch.
_MEMORY_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_STUDENTS_USER = "nobody"

Releases = Mapping[str, Mapping[str, NotebookNode]]


def run_autograder(root: Path, assignments: Sequence[str]) -> None:
    file = root / "results" / "results.json"
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    require_memory(_MEMORY_LIMITS)
    for folder in (root, root / "source", root / "submission", file.parent):
        folder.chmod(0o700)
    with scratch_folder() as workspace:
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
                    f"This container has {megabytes} MB of memory, and grading needs {MEMORY_MB}. "
                    "Choose more in the assignment's Autograder Settings, then regrade."
                )


def as_results(spec: GradingSpec, graded: Graded, lines: Sequence[str]) -> dict[str, Any]:
    """`lines` head the page. Raises UsageError if a test could not be graded."""
    if causes := [f"{cell.grade_id}: {cell.message}" for cell in graded.cells if cell.score is None]:
        raise UsageError(" ".join(causes))
    extra = {
        (name, grading(cell).get("grade_id"))
        for name, notebook in spec.notebooks.items()
        for cell in filter(is_extra_credit, notebook.cells)
    }
    # Gradescope has no state between graded and not, and nobody is sure to look.
    held = any(note.kind == tripwires.KIND for note in graded.notes)
    tests: list[dict[str, Any]] = [
        {
            "name": cell.grade_id.removeprefix("check_"),
            "score": 0 if held else cell.score,
            "max_score": 0 if (cell.notebook, cell.grade_id) in extra else cell.max_score,
            "status": "passed" if cell.state == "right" and not held else "failed",
            "output": cell.message,
            "visibility": "visible",
        }
        for cell in graded.cells
    ]
    notes = [note for note in graded.notes if not note.private]
    if reasons := [note.text for note in notes if note.review]:
        tests.insert(0, _alert("Provisional score: ask your teacher to look", reasons))
    return _page("needs_review" if reasons else "graded", [*lines, *(note.text for note in notes)], tests)


def _grade(root: Path, assignments: Sequence[str], workspace: Path) -> dict[str, Any]:
    packed, upload = root / "source" / ASSIGNMENTS, root / "submission"
    if not any(path.is_file() for path in upload.rglob("*")):
        return _not_graded("This upload holds no file.")
    releases = {folder.name: packed_release(folder) for folder in sorted(packed.iterdir())}
    found = assignments if len(assignments) == 1 else _worked_on(releases, assignments, upload)
    if len(found) > 1:
        return _not_graded(f"This upload holds work on {' and '.join(found)}. Hand in only one of them.")
    assignment = (found or assignments)[0]
    submission = read_submitted(upload, assignment, catalogue_for(releases, assignment), workspace)
    if submission.problem:
        return _not_graded(" ".join([str(submission.problem), *(note.text for note in submission.notes)]))

    key = os.urandom(32)
    spec, solution = unpack(packed / assignment, key)
    spec = replace(spec, hidden=(root,), kernel_user=_STUDENTS_USER if os.geteuid() == 0 else "")
    notebooks = {name: each.path.read_bytes() for name, each in submission.notebooks.items()}
    task = Task(
        "student", key, notebooks, {name: path.read_bytes() for name, path in submission.files.items()}
    )
    with kernels_for(spec, trusted=True) as kernels, judge_for(spec, kernels) as judge:
        # The solution is done and gone before any of the student's code runs.
        shortfalls = shortfalls_of(perform(spec, solution, kernels, judge))
        graded = where_sound(perform(spec, task, kernels, judge), shortfalls)
    receipts = [f"Receipt of {name}: {sha256(data)}" for name, data in notebooks.items()]
    lines = [f"Graded as {assignment}, without the written answers.", *receipts]
    return as_results(spec, replace(graded, notes=submission.notes + graded.notes), lines)


def _worked_on(releases: Releases, assignments: Sequence[str], upload: Path) -> list[str]:
    """The assignments whose notebooks are among these files. An untouched one gives way to any other."""
    course, found = catalogue(releases), []
    for file in upload.rglob("*.ipynb*"):
        with suppress(Unreadable, OSError):
            found.append(recognise(parse(file.read_bytes(), file.name)["cells"], file.name, "", course))
    known = [each for each in found if each and each.assignment in assignments]
    return sorted({each.assignment for each in [each for each in known if not each.blank] or known})


def _not_graded(cause: str) -> dict[str, Any]:
    lines = ["NOT GRADED. The 0 says nothing of your work: hand in the notebook again.", cause]
    return _page("unreadable", lines, [_alert("Not graded: hand in the notebook again", [cause])])


def _alert(name: str, lines: Sequence[str]) -> dict[str, Any]:
    shown = {"status": "failed", "output": "\n".join(lines), "visibility": "visible"}
    return {"name": name, "score": 0, "max_score": 0, **shown}


def _page(status: str, lines: Sequence[str], tests: list[dict[str, Any]]) -> dict[str, Any]:
    # Gradescope's default for `output` renders some HTML, and these lines quote the student's file names.
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    score = sum(test["score"] for test in tests)
    return {
        "score": score,
        "output": "\n".join(lines),
        **formats,
        "tests": tests,
        "extra_data": {"status": status},
    }


if __name__ == "__main__":
    try:
        run_autograder(Path(sys.argv[1]), sys.argv[2:])
    except (UsageError, RunnerError) as error:
        sys.exit(f"Not graded, through no fault of the student's: {error}")
