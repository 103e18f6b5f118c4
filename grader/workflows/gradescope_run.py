"""What `run_autograder` does on Gradescope. Only work that was graded gets a score.

An unreadable file gets its cause and no score. A fault of ours leaves no results.json at all, which
Gradescope shows as a failure of the autograder, and its cause goes to the log that teachers see.
"""

import json
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import grader.quick_imports  # noqa: F401
from grader.course.folder import Course, open_course
from grader.course.release import read_notebooks
from grader.errors import UsageError
from grader.notebook.notes import Unreadable
from grader.notebook.reading import parse
from grader.notebook.recognition import catalogue, recognise
from grader.workflows.grade import Result, grade_class

MEMORY_MB = 2048  # The largest chapter peaks at 1.55 GB without the sandbox, with the CUDA build of torch.
_MEMORY_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def run_autograder(root: Path, assignments: Sequence[str]) -> None:
    file = root / "results" / "results.json"
    file.unlink(missing_ok=True)
    require_memory(_MEMORY_LIMITS)
    with TemporaryDirectory(prefix="grader-") as scratch:
        course = open_course(shutil.copytree(root / "source" / "course", Path(scratch, "course")))
        results = _grade(course, assignments, root / "submission", Path(scratch, "class"))
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(results, indent=1), "utf-8")
    print(results["output"])


def require_memory(limits: Sequence[Path]) -> None:
    """A kernel that the container kills for want of memory would look like the student's fault."""
    for limit in limits:
        with suppress(OSError, ValueError):
            # A tenth of slack, since a host may count a gigabyte as 1,000 MB.
            if (megabytes := int(limit.read_text("utf-8")) // 2**20) < 0.9 * MEMORY_MB:
                raise UsageError(
                    f"This container has {megabytes} MB of memory, and grading needs {MEMORY_MB}. "
                    "Choose more in the assignment's Autograder Settings, then regrade."
                )


def as_results(result: Result) -> dict[str, Any]:
    """Raises UsageError if a test could not be graded."""
    if result.status == "unreadable":
        return _not_graded(*result.notes)
    if any(cell.score is None for cell in result.cells):
        raise UsageError(" ".join(result.reasons))
    tests: list[dict[str, Any]] = [
        {
            "name": cell.grade_id.removeprefix("check_"),
            "score": cell.score,
            "max_score": cell.max_score,
            "status": "passed" if cell.state == "right" else "failed",
            "output": cell.message,
            "visibility": "visible",
        }
        for cell in result.cells
    ]
    if result.status == "needs_review":
        tests.insert(0, _alert("Provisional score: ask your teacher to look", result.reasons))
    receipts = [f"Receipt of {name}: {digest}" for name, digest in result.receipts.items()]
    lines = [f"Graded as {result.assignment}, without the written answers.", *result.notes, *receipts]
    return {"score": result.auto_score, **_page(result.status, lines, tests)}


def _grade(course: Course, assignments: Sequence[str], submission: Path, folder: Path) -> dict[str, Any]:
    found = assignments if len(assignments) == 1 else _worked_on(course, assignments, submission)
    if len(found) > 1:
        return _not_graded(f"This upload holds work on {' and '.join(found)}. Hand in only one of them.")
    assignment = (found or assignments)[0]
    # In the layout of nbgrader, or two notebooks in one folder would be taken for two students.
    shutil.copytree(submission, folder / "student" / assignment)
    if not any(path.is_file() for path in folder.rglob("*")):
        return _not_graded("This upload holds no file.")
    outcome = grade_class(course, assignment, folder, jobs=1)
    if not outcome.results:
        return _not_graded(
            "This upload holds no notebook.", *(f"{each.file}: {each.reason}" for each in outcome.unmatched)
        )
    (result,) = outcome.results
    return as_results(result)


def _worked_on(course: Course, assignments: Sequence[str], submission: Path) -> list[str]:
    """The assignments whose notebooks are among these files. An untouched one gives way to any other."""
    releases = catalogue({each: read_notebooks(course.source(each)) for each in course.assignments()})
    found = []
    for file in submission.rglob("*.ipynb*"):
        with suppress(Unreadable, OSError):
            found.append(recognise(parse(file.read_bytes(), file.name)["cells"], file.name, "", releases))
    known = [each for each in found if each and each.assignment in assignments]
    return sorted({each.assignment for each in [each for each in known if not each.blank] or known})


def _not_graded(*causes: str) -> dict[str, Any]:
    lines = ["NOT GRADED. This is not a score of zero: hand in the notebook again.", *causes]
    return _page("unreadable", lines, [_alert("Not graded: hand in the notebook again", causes)])


def _alert(name: str, lines: Sequence[str]) -> dict[str, Any]:
    return {"name": name, "status": "failed", "output": "\n".join(lines), "visibility": "visible"}


def _page(status: str, lines: Sequence[str], tests: list[dict[str, Any]]) -> dict[str, Any]:
    # Gradescope's default for `output` renders some HTML, and these lines quote the student's file names.
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return {"output": "\n".join(lines), **formats, "tests": tests, "extra_data": {"status": status}}


if __name__ == "__main__":
    try:
        run_autograder(Path(sys.argv[1]), sys.argv[2:])
    except UsageError as error:
        sys.exit(f"Not graded, through no fault of the student's: {error}")
