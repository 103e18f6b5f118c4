"""Arranges a graded notebook for its author: answers beside their verdicts, and the chapter folded away."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar

from markupsafe import Markup

from grader.notebook.markup import alt_texts, is_live, our_metadata, typed_source
from grader.pages.rendering import Files, comment_html, output_html, picture_html, source_html
from grader.pages.verdicts import Verdict, exercise_name
from grader.record.grades import StudentGrade

_HEADING = re.compile(r"<h[1-4]>(.*?)</h[1-4]>", re.DOTALL)
_SHORTEST_SECRET = 12  # A shorter line, such as `else:`, gives nothing away and turns up by chance.
_NO_RESPONSE = "No response."  # nbgrader's own comment on an untouched answer, not a marker's.

RawCell = Mapping[str, Any]


@dataclass(frozen=True)
class Remark:
    html: Markup
    is_on_earlier: bool  # The answer has changed since the marker wrote it.


@dataclass(frozen=True)
class Exercise:
    kind: ClassVar[str] = "exercise"
    name: str
    prompt: Markup = Markup()
    work: list[Markup] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


@dataclass(frozen=True)
class Passage:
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


Section = Exercise | Passage | Addition


def outline(
    cells: Sequence[RawCell], notebook: str, standing: StudentGrade, files: Files, private: re.Pattern[str]
) -> list[Section]:
    """`private` matches the regions that only the teacher may see. Every score and comment gets a place."""
    scores = {grade_id: score for (name, grade_id), score in standing.scores.items() if name == notebook}
    doubted = {reason.cell for reason in standing.reasons}
    given = [typed_source(cell) for cell in cells if not _role(cell).get("solution")]
    secrets = frozenset(line for source in given for line in _parted(source, private)[1])

    def text(cell: RawCell) -> Markup:
        return source_html(cell, _parted(typed_source(cell), private)[0], files)

    def outputs(cell: RawCell) -> list[tuple[Markup, bool]]:
        alts = alt_texts(cell)
        pictures = [(output, picture_html(output, alts)) for output in cell.get("outputs", [])]
        return [(plot or output_html(output, secrets, files), bool(plot)) for output, plot in pictures]

    def work(cell: RawCell) -> list[Markup]:
        return [text(cell), *(shown for shown, _ in outputs(cell))]

    def place(grade_id: str, exercise: Exercise) -> None:
        if score := scores.pop(grade_id, None):
            if score.question.kind != "code":
                exercise.verdicts.append(Verdict(score, score.question.cell in doubted))
            if (comment := score.comment) and comment.text != _NO_RESPONSE:
                exercise.remarks.append(Remark(comment_html(comment.text), comment.answer != score.answer))

    sections: list[Section] = []
    answers: dict[str, Exercise] = {}
    latest: Exercise | None = None
    prompt: Passage | None = None  # The passage whose last part is prose that no exercise has taken.
    for cell in cells:
        role = _role(cell)
        grade_id = role.get("grade_id", "")
        if role.get("solution") or role.get("task"):
            if role.get("task"):
                exercise = Exercise(grade_id, text(cell))
            else:
                exercise = Exercise(grade_id, prompt.parts.pop() if prompt else Markup(), work(cell))
            place(grade_id, exercise)
            sections.append(exercise)
            answers[grade_id], latest, prompt = exercise, None if exercise.verdicts else exercise, None
        elif role.get("grade"):
            tested = answers.get(exercise_name(grade_id)) or latest
            if tested is None:
                sections.append(tested := Exercise(exercise_name(grade_id)))
            place(grade_id, tested)
            prompt = None
        elif our_metadata(cell).get("added"):
            if typed_source(cell).strip():
                sections.append(Addition(work(cell)))
        elif not is_live(cell):
            if not (sections and isinstance(passage := sections[-1], Passage)):
                sections.append(passage := Passage())
            passage.parts.append(text(cell))
            for shown, is_plot in outputs(cell):
                (passage.plots if is_plot else passage.parts).append(shown)
            prompt = passage if cell["cell_type"] == "markdown" else None
    for grade_id in list(scores):
        place(grade_id, exercise := Exercise(exercise_name(grade_id)))
        sections += [exercise] if exercise.verdicts or exercise.remarks else []
    return [section for section in sections if not isinstance(section, Passage) or section.parts]


def _role(cell: RawCell) -> Mapping[str, Any]:
    return cell.get("metadata", {}).get("nbgrader", {})


@lru_cache(maxsize=1024)  # Most cells are the same for the whole class.
def _parted(source: str, private: re.Pattern[str]) -> tuple[str, tuple[str, ...]]:
    """What the student may see of a cell, and the telling lines of the rest."""
    lines = (line.strip() for region in private.findall(source) for line in region.splitlines()[1:-1])
    return private.sub("", source), tuple(line for line in lines if len(line) >= _SHORTEST_SECRET)


@lru_cache(maxsize=1024)
def _headings(part: Markup) -> tuple[str, ...]:
    return tuple(Markup(title).striptags() for title in _HEADING.findall(part))
