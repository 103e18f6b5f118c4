"""One self-contained page for each of a student's notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from grader.course.editions import catalogues_in
from grader.course.folder import Course
from grader.course.gate.screening import screened, screened_text
from grader.course.release import load_source
from grader.files import sha256
from grader.messages import LOCALE, add_catalogue, current_language, language
from grader.notebook.cells import is_answer
from grader.notebook.reading import text_of
from grader.pages.figures import figures_file, kept_figures
from grader.pages.outline import AnswerSection, Section, TeachersSide, outline
from grader.pages.stored import files_beside, graded_cells, language_of
from grader.pages.templating import fill_page, stamp_on, write_page
from grader.pages.verdicts import ShownScore
from grader.record.grades import StudentGrade

_sides: dict[tuple[Path, str, str], tuple[object, TeachersSide]] = {}  # The latest of each edition.


@dataclass(frozen=True)
class NotebookPoints:
    earned: float  # With the extra credit, and after the penalty.
    possible: float
    extra: float
    penalty: float
    unmarked: float
    is_begun: bool


def write_feedback(course: Course, grade: StudentGrade) -> list[Path]:
    """Write a student's pages. One is rewritten only if it is damaged, or what it shows has changed."""
    folder = course.feedback(grade.student, grade.assignment)
    pages = [folder / f"{name}.html" for name in notebooks_of(grade)]
    shown = {**vars(grade), "scores": list(grade.scores.values())}  # JSON has no pairs as keys.
    versions = _beside_version(course, grade.assignment), _own_version()
    stamp = sha256(msgspec.json.encode([shown, versions], enc_hook=ascii))
    for page in pages:
        if stamp_on(page) != stamp:
            write_page(page, feedback_page(course, grade, page.stem), stamp)
    for page in set(folder.glob("*.html")) - set(pages):
        if stamp_on(page):  # Ours, of a notebook that has been renamed or removed. Its score is an old one.
            page.unlink()
    return pages


def notebooks_of(grade: StudentGrade) -> list[str]:
    return sorted({name for name, _ in grade.scores} | grade.hand_in.notebooks.keys())


def feedback_page(course: Course, grade: StudentGrade, notebook: str) -> bytes:
    with language(language_of(course, grade)):
        return _page(course, grade, notebook)


def _page(course: Course, grade: StudentGrade, notebook: str) -> bytes:
    sections: list[Section] = []
    side, cells = TeachersSide(), []
    if grade.run and grade.status != "unreadable":
        side = _teachers_side(course, grade.assignment, grade.run.source)
        if not grade.hand_in.problem:
            cells = screened(graded_cells(course, grade, notebook), side.secrets)
        sections = outline(cells, notebook, grade, files_beside(course, grade), side)
    exercises = [section for section in sections if isinstance(section, AnswerSection)]
    own = "".join(text_of(cell["source"]) for cell in cells if is_answer(cell))
    verdicts = [verdict for exercise in exercises for verdict in exercise.verdicts]
    return fill_page(
        "feedback.html",
        notebook=notebook,
        is_one_of_several=len(notebooks_of(grade)) > 1,
        grade=grade,
        settings=course.settings,
        sections=sections,
        exercises=exercises,
        tally=_points(verdicts, grade.penalties.get(notebook, 0)),
        notes=[note.text for note in grade.notes if not note.private],
        screened=lambda text: screened_text(text, side.secrets, own),
    )


def _points(verdicts: Sequence[ShownScore], penalty: float) -> NotebookPoints:
    counted = [verdict for verdict in verdicts if not verdict.score.question.is_extra]
    earned = sum(verdict.points or 0 for verdict in verdicts)
    return NotebookPoints(
        earned=max(earned - penalty, min(earned, 0)),
        possible=sum(verdict.score.question.points for verdict in counted),
        extra=earned - sum((verdict.points or 0) - verdict.extra for verdict in counted),
        penalty=min(penalty, max(earned, 0)),
        unmarked=sum(verdict.score.question.points for verdict in verdicts if verdict.points is None),
        is_begun=any(verdict.points is not None for verdict in verdicts),
    )


def _teachers_side(course: Course, assignment: str, digest: str) -> TeachersSide:
    """Reading the source takes far longer than writing a page."""
    key, version = (
        (course.root, assignment, current_language()),
        (digest, _beside_version(course, assignment)),
    )
    if key not in _sides or _sides[key][0] != version:
        side = TeachersSide()
        if assignment in course.assignments():
            source = load_source(course, assignment)
            for catalogue in source.catalogues.values():
                add_catalogue(catalogue)
            side = TeachersSide.of(source.in_language(current_language()), kept_figures(course, assignment))
        _sides[key] = version, side
    return _sides[key][1]


def _beside_version(course: Course, assignment: str) -> list[int]:
    """Of what a page shows and no grade depends on: figures and translations."""
    files = [figures_file(course, assignment), *catalogues_in(course.source(assignment)).values()]
    return [file.stat().st_mtime_ns for file in files if file.exists()]


@cache
def _own_version() -> str:
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.glob("templates/*"), *LOCALE.glob("*.po")])
    return sha256(b"".join(file.read_bytes() for file in files))
