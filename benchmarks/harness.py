"""Sample classes, and the time and memory of a command's whole process tree."""

import copy
import json
import os
import random
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import nbclient
import nbformat
import psutil
from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.release import load_source
from grader.course.samples import samples_in
from grader.course.template import create_course
from grader.files import scratch_folder
from grader.jobs.release import release
from grader.jobs.samples.work import fill, pick_answers
from grader.notebook.cells import is_demo

FIRST = "01-linear-regression-scratch"

_executed: dict[str, NotebookNode] = {}


@dataclass(frozen=True)
class Usage:
    seconds: float
    output: str
    pss_mb: float = 0  # Peaks. PSS counts a shared page once in all, and RSS once for each process.
    rss_mb: float = 0
    processor_seconds: float = 0  # Of the command, and of the processes that it waited for.


@contextmanager
def scratch_course(assignment: str, demos: bool = True) -> Iterator[Course]:
    with scratch_folder() as folder:
        course = create_course(folder / "course")
        if not demos:
            source = source_of(course, assignment)
            nbformat.write(without_demos(nbformat.read(source, 4)), source)
        release(course, assignment)
        yield course


def source_of(course: Course, assignment: str) -> Path:
    return course.source(assignment) / f"{assignment}.ipynb"


def executed(course: Course, assignment: str) -> NotebookNode:
    """The solved notebook, as saved after a run from top to bottom."""
    if assignment not in _executed:
        _executed[assignment] = nbclient.execute(
            fill(load_source(course, assignment)),
            cwd=str(course.release(assignment)),
            kernel_name="python3",
            extra_arguments=["--log-level=ERROR"],
        )
    return _executed[assignment]


def sample_works(course: Course, assignment: str, count: int, wrong: int = 2) -> Iterator[NotebookNode]:
    """Distinct notebooks, each with so many wrong answers, saved with their figures."""
    source, rng = load_source(course, assignment), random.Random(0)
    samples = samples_in(course.source(assignment))
    mistakes: dict[str, list[str]] = {}
    for sample in samples:
        if not sample.right:
            mistakes.setdefault(sample.exercise, []).append(sample.source)
    shown = executed(course, assignment)
    for number in range(count):
        answers = pick_answers(samples, 1, rng)
        answers |= {name: rng.choice(mistakes[name]) for name in rng.sample(list(mistakes), wrong)}
        work = fill(source, answers)
        for cell, done in zip(work.cells, shown.cells, strict=True):
            if is_demo(cell):
                cell.outputs = done.outputs
            elif cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source += f"\n# Sample {number}"
        yield work


def without_demos(notebook: NotebookNode) -> NotebookNode:
    bare = copy.copy(notebook)
    bare.cells = [cell for cell in notebook.cells if not is_demo(cell)]
    return bare


def submit(course: Course, assignment: str, number: int, work: NotebookNode) -> Path:
    file = course.submitted(f"sample{number:04}", assignment) / f"{assignment}.ipynb"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(work), "utf-8")
    return file


def measure(command: Sequence[str], folder: Path, one_core: bool = False, memory: bool = False) -> Usage:
    """Exit status 1 is accepted: it means that some submissions need a person."""
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))] if one_core else []
    pss = rss = 0
    with TemporaryFile("w+", encoding="utf-8") as log:
        start, used = time.perf_counter(), _childrens_seconds()
        process = psutil.Popen([*pinned, *command], cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                tree = [member.memory_full_info() for member in [process, *process.children(recursive=True)]]
                pss = max(pss, sum(info.pss for info in tree))
                rss = max(rss, sum(info.rss for info in tree))
            with suppress(psutil.TimeoutExpired):
                process.wait(2)
        status = process.wait()
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if status not in (0, 1) or "Traceback" in output:
        raise SystemExit(f"{' '.join(command)} failed:\n{output[-3000:]}")
    return Usage(seconds, output, pss / 2**20, rss / 2**20, _childrens_seconds() - used)


def _childrens_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
