"""For a learner with no teacher: the marking scheme and the model answer, once their own is written."""

from pathlib import Path

from IPython.display import Markdown, display
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from grader.layout import catalogue_name
from grader.messages import current_language, tr
from grader.notebook.cells import grading, is_unwritten
from grader.notebook.schemes import Scheme, scheme_of
from grader.notebook.translation import read_catalogue, translated
from grader.student.files import RELEASE_FOLDER, WORK_FOLDER, course_around, read_notebook

_SOURCE_FOLDER = "solutions"


def marking_scheme(question: str) -> None:
    """Shows how the written answer with this id is marked, if your course folder has the solutions."""
    display(Markdown(comparison(question, Path.cwd())))


def comparison(question: str, folder: Path) -> str:
    sources = _sources_for(folder)
    if sources is None:
        return tr(
            "This copy of the course has no marking schemes, as is usual in a class: your teacher marks this "
            "answer, and you will find the comments in your feedback. There is nothing more to do here."
        )
    questions = _written_questions(sources, "*/*.ipynb")
    if question not in questions:
        return tr(
            "There is no written question `{name}`. There are: `{names}`.",
            name=question,
            names="`, `".join(questions),
        )
    # Ids are unique only within an assignment.
    cell = _written_questions(sources / folder.name, "*.ipynb").get(question, questions[question])[0]
    if grading(cell).get("solution") and all(
        map(is_unwritten, _written_questions(folder, "*.ipynb").get(question, ()))
    ):
        return tr(
            "The saved notebook has no answer to this yet. Write your own answer first, "
            "save the notebook (Ctrl+S), and run this cell again to compare it with the marking scheme."
        )
    if (file := sources / folder.name / catalogue_name(current_language())).is_file():
        (cell,) = translated(new_notebook(cells=[cell]), read_catalogue(file), current_language()).cells
    return _as_markdown(scheme_of(cell))


def _sources_for(folder: Path) -> Path | None:
    """Only for a learner's own copy. A notebook that is being graded lies in the teacher's course too."""
    course = course_around(folder)
    if course is None or not (course / _SOURCE_FOLDER).is_dir():
        return None
    own = (course / name for name in (WORK_FOLDER, RELEASE_FOLDER, _SOURCE_FOLDER))
    return course / _SOURCE_FOLDER if any(map(folder.resolve().is_relative_to, own)) else None


def _written_questions(folder: Path, pattern: str) -> dict[str, list[NotebookNode]]:
    found: dict[str, list[NotebookNode]] = {}
    for file in sorted(folder.glob(pattern)):
        for cell in read_notebook(file).cells:
            role = grading(cell)
            if role.get("task") or (role.get("grade") and role.get("solution")):
                found.setdefault(role.get("grade_id", ""), []).append(cell)
    return found


def _as_markdown(scheme: Scheme) -> str:
    parts = []
    if scheme.items:
        parts.append(tr("**Mark your answer.** Your own words count, if they make the point."))
        parts.append("\n".join(f"- **{item.points:g}** · {item.text}" for item in scheme.items))
    parts += scheme.notes
    if scheme.answer:
        parts += [tr("**A model answer.**"), scheme.answer]
    return "\n\n".join(parts) or tr("This question has no marking scheme.")
