"""One self-contained page for each of a student's notebooks."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme

from grader.course.folder import Course
from grader.gradebook.standings import Standing
from grader.reports.outline import Exercise, outline
from grader.reports.pages import write_page

_STAMP_WITHIN_BYTES = 200


def write_feedback(course: Course, standing: Standing) -> list[Path]:
    """Returns the pages. One is rewritten only if its notebook, the standing or this code has changed."""
    autograded = course.autograded(standing.student, standing.assignment)
    folder = course.feedback(standing.student, standing.assignment)
    names = {file.stem for file in autograded.glob("*.ipynb")} | {name for name, _ in standing.scores}
    pages = []
    for name in sorted(names):
        notebook, page = autograded / f"{name}.ipynb", folder / f"{name}.html"
        stamp = hashlib.sha256(ascii((standing, _version(notebook), _own_version())).encode()).hexdigest()
        if not _bears(page, stamp):
            _write(page, notebook, standing, stamp, _private_regions(course))
        pages.append(page)
    return pages


def _write(page: Path, notebook: Path, standing: Standing, stamp: str, private: re.Pattern[str]) -> None:
    name, unreadable = notebook.stem, bool(standing.hand_in.problem)
    cells = json.loads(notebook.read_bytes())["cells"] if notebook.is_file() and not unreadable else []
    sections = outline(cells, name, standing, notebook.parent, private)
    verdicts = [verdict for each in sections if isinstance(each, Exercise) for verdict in each.verdicts]
    write_page(
        page,
        "feedback.html",
        stamp=stamp,
        notebook=name,
        standing=standing,
        sections=sections,
        verdicts=verdicts,
        earned=sum(verdict.mark.points or 0 for verdict in verdicts) - standing.penalties.get(name, 0),
        possible=sum(verdict.mark.question.points for verdict in verdicts),
        unmarked=sum(
            verdict.mark.question.points for verdict in verdicts if verdict.state == "awaiting a marker"
        ),
    )


def _private_regions(course: Course) -> re.Pattern[str]:
    """Grading puts hidden tests and mark schemes back into the notebook, between the course's delimiters."""

    def region(step: type[ClearHiddenTests | ClearMarkScheme], kind: str) -> str:
        names = (f"begin_{kind}_delimeter", f"end_{kind}_delimeter")  # nbgrader's spelling.
        begin, end = (
            re.escape(course.config[step.__name__].get(name, getattr(step, name).default_value))
            for name in names
        )
        return rf"^[^\n]*{begin}.*?(?:{end}[^\n]*|\Z)"

    either = f"{region(ClearHiddenTests, 'test')}|{region(ClearMarkScheme, 'mark_scheme')}"
    return re.compile(either, re.MULTILINE | re.DOTALL)


def _bears(page: Path, stamp: str) -> bool:
    try:
        with page.open("rb") as file:
            return stamp.encode() in file.read(_STAMP_WITHIN_BYTES)
    except FileNotFoundError:
        return False


def _version(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size


@cache
def _own_version() -> str:
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.glob("templates/*")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
