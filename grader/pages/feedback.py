"""One self-contained page for each of a student's notebooks."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme

from grader.course.folder import Course
from grader.files import sha256
from grader.pages.outline import Exercise, outline
from grader.pages.templating import fill_page, stamp_on, write_page
from grader.pages.verdicts import Verdict
from grader.record.grades import StudentGrade
from grader.record.lateness import clock


@dataclass(frozen=True)
class Tally:
    """One notebook's points."""

    earned: float  # With the extra credit, and after the penalty.
    possible: float
    extra: float
    penalty: float
    unmarked: float
    is_begun: bool


def write_feedback(course: Course, standing: StudentGrade) -> list[Path]:
    """Returns the pages. One is rewritten only if it is damaged, or its facts or this code have changed."""
    autograded = course.autograded(standing.student, standing.assignment)
    folder = course.feedback(standing.student, standing.assignment)
    names = sorted({name for name, _ in standing.scores} | standing.hand_in.notebooks.keys())
    pages = [folder / f"{name}.html" for name in names]
    facts = ascii((standing, _own_version()))
    for page in pages:
        notebook = autograded / f"{page.stem}.ipynb"
        stamp = sha256(f"{facts}{_version(notebook)}".encode())
        if stamp_on(page) != stamp:
            _write(course, page, notebook, standing, stamp, len(pages) > 1)
    for page in set(folder.glob("*.html")) - set(pages):
        if stamp_on(page):  # Ours, of a notebook that has been renamed or removed. Its score is an old one.
            page.unlink()
    return pages


def _write(
    course: Course, page: Path, notebook: Path, standing: StudentGrade, stamp: str, several: bool
) -> None:
    name, sections = page.stem, []
    if standing.run and standing.status != "unreadable":
        is_shown = notebook.is_file() and not standing.hand_in.problem
        cells = json.loads(notebook.read_bytes())["cells"] if is_shown else []
        sections = outline(cells, name, standing, notebook.parent, _private_regions(course))
    exercises = [section for section in sections if isinstance(section, Exercise)]
    filled = fill_page(
        "feedback.html",
        notebook=name,
        is_one_of_several=several,
        standing=standing,
        handed_in=standing.hand_in.time and clock(standing.hand_in.time, course.settings.time_zone),
        sections=sections,
        exercises=exercises,
        tally=_tally(
            [each for exercise in exercises for each in exercise.verdicts], standing.penalties.get(name, 0)
        ),
        notes=[note.text for note in standing.notes if not note.private],
        percent_per_day=course.settings.late_percent_per_day if standing.penalties else 0,
    )
    write_page(page, filled, stamp)


def _tally(verdicts: Sequence[Verdict], penalty: float) -> Tally:
    counted = [each for each in verdicts if not each.score.question.is_extra]
    earned = sum(each.points or 0 for each in verdicts)
    return Tally(
        earned=max(earned - penalty, min(earned, 0)),
        possible=sum(each.score.question.points for each in counted),
        extra=earned - sum((each.points or 0) - each.extra for each in counted),
        penalty=min(penalty, max(earned, 0)),
        unmarked=sum(each.score.question.points for each in verdicts if each.points is None),
        is_begun=any(each.points is not None for each in verdicts),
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
    return sha256(b"".join(file.read_bytes() for file in files))
