"""Arranges a graded notebook for its author: answers beside their verdicts, and the chapter folded away."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar, Self

from markupsafe import Markup

from grader.course.gate.secrets import Secret, secrets_of
from grader.course.release import AssignmentSource
from grader.engine.results import Cell
from grader.messages import tr
from grader.notebook.cells import RawCell, grade_id_of, grading, is_answer, is_live
from grader.notebook.markup import alt_texts, is_added, typed_source
from grader.pages.figures import Drawn, figures_asked_about, key_of
from grader.pages.rendering import Files, comment_html, output_html, picture_html, source_html
from grader.pages.verdicts import ShownScore, exercise_name
from grader.record.grades import StudentGrade

_HEADING = re.compile(r"<h[1-4]>(.*?)</h[1-4]>", re.DOTALL)
_NO_RESPONSE = "No response."  # nbgrader's own comment on an untouched answer, not a marker's.


@dataclass(frozen=True)
class TeachersSide:
    """What all the pages of an assignment take from its source."""

    released: Mapping[Cell, str] = field(default_factory=dict)  # Each cell's text, without hidden parts.
    secrets: Sequence[Secret] = ()
    asked_about: Mapping[Cell, RawCell] = field(default_factory=dict)  # A question's demonstration, run.

    @classmethod
    def of(cls, source: AssignmentSource, drawn: Drawn) -> Self:
        released: dict[Cell, str] = {}
        asked_about = {}
        for name, notebook in source.notebooks.items():
            released |= {(name, grade_id_of(cell)): cell.source for cell in notebook.cells}
            cells = {key_of(cell): cell for cell in notebook.cells}
            for grade_id, key in figures_asked_about(notebook.cells):
                asked_about[name, grade_id] = {**cells[key], "outputs": drawn.get(key, ())}
        return cls(released, secrets_of(source), asked_about)


@dataclass(frozen=True)
class Remark:
    html: Markup
    is_on_earlier: bool  # The answer has changed since the marker wrote it.


@dataclass(frozen=True)
class AnswerSection:
    kind: ClassVar[str] = "exercise"
    name: str
    prompt: Markup = Markup()
    work: list[Markup] = field(default_factory=list)
    figures: list[Markup] = field(default_factory=list)
    verdicts: list[ShownScore] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


@dataclass(frozen=True)
class GivenCells:
    """Cells of the chapter itself, with the plots that they drew."""

    kind: ClassVar[str] = "passage"
    parts: list[Markup] = field(default_factory=list)
    plots: list[Markup] = field(default_factory=list)

    @property
    def headings(self) -> list[str]:
        return [title for part in self.parts for title in _headings(part)]


@dataclass(frozen=True)
class Addition:
    kind: ClassVar[str] = "addition"
    work: list[Markup]


Section = AnswerSection | GivenCells | Addition


def outline(
    cells: Sequence[RawCell], notebook: str, grade: StudentGrade, files: Files, side: TeachersSide
) -> list[Section]:
    """Arrange cells that have passed the gate. Every score and comment gets a place."""
    scores = {grade_id: score for (name, grade_id), score in grade.scores.items() if name == notebook}
    doubted = {reason.cell for reason in grade.reasons}
    asked_about = {key_of(demo) for demo in side.asked_about.values()}
    own_figures: dict[str, list[Markup]] = defaultdict(list)

    def text(cell: RawCell) -> Markup:
        """Stock nbgrader puts hidden tests and mark schemes back into the teacher's cells."""
        is_teachers = grade_id_of(cell) and not is_answer(cell)
        source = side.released.get((notebook, grade_id_of(cell)), "") if is_teachers else typed_source(cell)
        return source_html(cell, source, files)

    def outputs(cell: RawCell) -> list[tuple[Markup, bool]]:
        alts = alt_texts(cell)
        pictures = [(output, picture_html(output, alts)) for output in cell.get("outputs", [])]
        return [(plot or output_html(output, files), bool(plot)) for output, plot in pictures]

    def work(cell: RawCell) -> list[Markup]:
        return [text(cell), *(shown for shown, _ in outputs(cell))]

    def figures_of(demo: RawCell) -> list[Markup]:
        """The student's own, or else the solution's, or else the author's words for them."""
        plots = own_figures[key_of(demo)] or [shown for shown, is_plot in outputs(demo) if is_plot]
        words = tr(
            "Your file has no copy of the figure. It shows this: {figure}", figure=" ".join(alt_texts(demo))
        )
        return plots or [Markup('<p class="faint">{}</p>').format(words)]

    def place(grade_id: str, exercise: AnswerSection) -> None:
        if score := scores.pop(grade_id, None):
            if score.question.kind != "code":
                exercise.verdicts.append(ShownScore(score, score.question.cell in doubted))
            if (comment := score.comment) and comment.text != _NO_RESPONSE:
                exercise.remarks.append(Remark(comment_html(comment.text), comment.answer != score.answer))

    sections: list[Section] = []
    answers: dict[str, AnswerSection] = {}
    latest: AnswerSection | None = None
    prompt: GivenCells | None = None  # The passage whose last part is prose that no exercise has taken.
    for cell in cells:
        role = grading(cell)
        grade_id = role.get("grade_id", "")
        if role.get("solution") or role.get("task"):
            if role.get("task"):
                exercise = AnswerSection(grade_id, text(cell))
            else:
                exercise = AnswerSection(grade_id, prompt.parts.pop() if prompt else Markup(), work(cell))
            if demo := side.asked_about.get((notebook, grade_id)):
                exercise.figures.extend(figures_of(demo))
            place(grade_id, exercise)
            sections.append(exercise)
            answers[grade_id], latest, prompt = exercise, None if exercise.verdicts else exercise, None
        elif role.get("grade"):
            tested = answers.get(exercise_name(grade_id)) or latest
            if tested is None:
                sections.append(tested := AnswerSection(exercise_name(grade_id)))
            place(grade_id, tested)
            prompt = None
        elif is_added(cell):
            if typed_source(cell).strip():
                sections.append(Addition(work(cell)))
        elif not is_live(cell):
            if not (sections and isinstance(passage := sections[-1], GivenCells)):
                sections.append(passage := GivenCells())
            passage.parts.append(text(cell))
            for shown, is_plot in outputs(cell):
                if is_plot and key_of(cell) in asked_about:
                    own_figures[key_of(cell)].append(shown)
                else:
                    (passage.plots if is_plot else passage.parts).append(shown)
            prompt = passage if cell["cell_type"] == "markdown" else None
    for grade_id in list(scores):
        place(grade_id, exercise := AnswerSection(exercise_name(grade_id)))
        sections += [exercise] if exercise.verdicts or exercise.remarks else []
    return [section for section in sections if not isinstance(section, GivenCells) or section.parts]


@lru_cache(maxsize=1024)
def _headings(part: Markup) -> tuple[str, ...]:
    return tuple(Markup(title).striptags() for title in _HEADING.findall(part))
