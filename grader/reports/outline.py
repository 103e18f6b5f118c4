"""Arranges a graded notebook for its author: answers beside their verdicts, and the chapter folded away."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from markupsafe import Markup

from grader.gradebook.standings import Standing
from grader.notebook.markup import attachments_of, our_metadata, text_in
from grader.reports.cell_html import (
    code_html,
    comment_html,
    output_html,
    picture_html,
    plain_html,
    prose_html,
)
from grader.reports.verdicts import Verdict, exercise_name

_HEADING = re.compile(r"<h[1-4]>(.*?)</h[1-4]>", re.DOTALL)
_SHORTEST_SECRET = 12  # A shorter line, such as `else:`, gives nothing away and turns up by chance.
_NO_RESPONSE = "No response."  # nbgrader's own comment on an untouched answer, not a marker's.

RawCell = Mapping[str, Any]


@dataclass(frozen=True)
class Exercise:
    kind: ClassVar[str] = "exercise"
    name: str
    prompt: Markup = Markup()
    work: list[Markup] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    comment: Markup = Markup()


@dataclass(frozen=True)
class Passage:
    """Cells of the chapter itself, with the plots that they drew."""

    kind: ClassVar[str] = "passage"
    parts: list[Markup] = field(default_factory=list)
    plots: list[Markup] = field(default_factory=list)

    @property
    def headings(self) -> list[str]:
        return [Markup(title).striptags() for part in self.parts for title in _HEADING.findall(part)]


@dataclass(frozen=True)
class Addition:
    kind: ClassVar[str] = "addition"
    work: list[Markup]


Section = Exercise | Passage | Addition


def outline(
    cells: Sequence[RawCell], notebook: str, standing: Standing, folder: Path, private: re.Pattern[str]
) -> list[Section]:
    """`private` matches the regions that only the teacher may see. Every mark gets a place."""
    marks = {
        grade_id: mark
        for (name, grade_id), mark in standing.scores.items()
        if name == notebook and mark.question.kind != "code"
    }
    found = standing.run.cells if standing.run else ()
    results = {result.grade_id: result for result in found if result.notebook == notebook}
    hidden = [
        region
        for cell in cells
        if not _role(cell).get("solution")
        for region in private.findall(_source(cell))
    ]
    lines = {line.strip() for region in hidden for line in region.splitlines()[1:-1]}
    secrets = frozenset(line for line in lines if len(line) >= _SHORTEST_SECRET)

    def text(cell: RawCell) -> Markup:
        source = private.sub("", _source(cell))
        if cell["cell_type"] == "markdown":
            return prose_html(source, attachments_of(cell), folder)
        return code_html(source) if cell["cell_type"] == "code" else plain_html(source)

    def outputs(cell: RawCell) -> list[tuple[Markup, bool]]:
        pictures = [(output, picture_html(output)) for output in cell.get("outputs", [])]
        return [(plot or output_html(output, secrets, folder), bool(plot)) for output, plot in pictures]

    def work(cell: RawCell) -> list[Markup]:
        return [text(cell), *(shown for shown, _ in outputs(cell))]

    def remark(grade_id: str) -> Markup:
        score = standing.scores.get((notebook, grade_id))
        return comment_html(score.comment.text) if score and score.comment else Markup()

    sections: list[Section] = []
    answers: dict[str, Exercise] = {}
    latest: Exercise | None = None
    prompt: Passage | None = None  # The passage whose last part is prose that no exercise has taken.
    for cell in cells:
        role = _role(cell)
        grade_id = role.get("grade_id", "")
        mark, comment = marks.pop(grade_id, None), remark(grade_id)
        if role.get("solution") or role.get("task"):
            if role.get("task"):
                exercise = Exercise(grade_id, text(cell), comment=comment)
            else:
                exercise = Exercise(
                    grade_id, prompt.parts.pop() if prompt else Markup(), work(cell), [], comment
                )
            if mark:
                exercise.verdicts.append(Verdict(grade_id, mark, None, False))
            sections.append(exercise)
            answers[grade_id], latest, prompt = exercise, None if mark else exercise, None
        elif role.get("grade"):
            tested = answers.get(exercise_name(grade_id)) or latest
            if tested is None:
                sections.append(tested := Exercise(exercise_name(grade_id)))
            if mark:
                tested.verdicts.append(Verdict(grade_id, mark, results.get(grade_id), True))
            prompt = None
        elif our_metadata(cell).get("added"):
            if _source(cell).strip():
                sections.append(Addition(work(cell)))
        else:
            if not (sections and isinstance(passage := sections[-1], Passage)):
                sections.append(passage := Passage())
            passage.parts.append(text(cell))
            for shown, is_plot in outputs(cell):
                (passage.plots if is_plot else passage.parts).append(shown)
            prompt = passage if cell["cell_type"] == "markdown" else None
    for grade_id, mark in marks.items():
        verdict = Verdict(grade_id, mark, results.get(grade_id), True)
        sections.append(Exercise(verdict.name, verdicts=[verdict], comment=remark(grade_id)))
    return [section for section in sections if not isinstance(section, Passage) or section.parts]


def _role(cell: RawCell) -> Mapping[str, Any]:
    return cell.get("metadata", {}).get("nbgrader", {})


def _source(cell: RawCell) -> str:
    return text_in(our_metadata(cell).get("typed") or cell.get("source"))
