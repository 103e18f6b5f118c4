"""What a marker reads: the question from the source, and the answer from the notebook that was graded."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from grader.course.folder import Course
from grader.notebook.cells import grading, is_answer
from grader.notebook.markup import attachments_of, is_live, our_metadata, text_in, typed_source
from grader.notebook.reading import MAX_CELLS
from grader.notebook.schemes import Scheme, model_answer, scheme_of
from grader.pages.rendering import cell_html, code_html, plain_html, prose_html, source_html
from grader.pages.stored import FilesBeside, graded_cells, id_of, role_of
from grader.pages.verdicts import exercise_name
from grader.record.facts import Question
from grader.record.grades import StudentGrade

_SOURCE, _JSON = re.compile(r'"source"\s*:\s*'), json.JSONDecoder(strict=False)
_MAX_REMAINS_BYTES = 20_000_000


@dataclass(frozen=True)
class Asked:
    """The teacher's side of one question."""

    prompt: Markup = Markup()
    model: Markup = Markup()
    test: Markup = Markup()
    scheme: Scheme = Scheme("", (), ())
    answer_id: str = ""  # The cell that holds the answer. A task has none.


def asked_in(source: Mapping[str, NotebookNode], question: Question, folder: Path) -> Asked:
    name, grade_id = question.cell
    cells = source[name].cells if name in source else []
    places = {grading(cell).get("grade_id"): place for place, cell in enumerate(cells)}
    if grade_id not in places:
        return Asked()
    cell = cells[places[grade_id]]
    if question.kind == "task":
        return Asked(source_html(cell, model_answer(cell.source), folder), scheme=scheme_of(cell))
    answers = [place for place in range(places[grade_id] + 1) if is_answer(cells[place])]
    test = code_html(cell.source) if question.kind == "test" else Markup()
    if not answers:
        return Asked(test=test, scheme=scheme_of(cell))
    place = named if test and (named := places.get(exercise_name(grade_id))) in answers else answers[-1]
    answer = cells[place]
    return Asked(
        prompt=_prompt(cells[:place], folder),
        model=source_html(answer, model_answer(answer.source), folder),
        test=test,
        scheme=scheme_of(cell),
        answer_id=grading(answer)["grade_id"],
    )


def _prompt(above: Sequence[NotebookNode], folder: Path) -> Markup:
    """The prose above an answer, from its last heading on."""
    for cell in reversed(above):
        if is_answer(cell) or grading(cell).get("grade"):
            break
        if cell.cell_type == "markdown" and not is_live(cell):
            lines, start, is_code = model_answer(cell.source).split("\n"), 0, False
            for place, line in enumerate(lines):
                is_code ^= line.startswith("```")
                start = place if line.startswith("#") and not is_code else start
            return prose_html("\n".join(lines[start:]), attachments_of(cell), folder)
    return Markup()


class MarkedWork:
    """One student's notebooks as they were graded, and the files beside them."""

    def __init__(self, course: Course, grade: StudentGrade) -> None:
        self._course, self._grade = course, grade
        self._files = FilesBeside(course, grade)

    def cells(self, notebook: str) -> list[dict[str, Any]]:
        return graded_cells(self._course, self._grade, notebook)

    def text(self, notebook: str, answer_id: str) -> str:
        return next(
            (typed_source(cell) for cell in self.cells(notebook) if id_of(cell) == answer_id != ""), ""
        )

    def remains(self, given: Collection[str]) -> Markup:
        """Of unreadable work: the text of each cell that is still whole, unless it is among the `given`."""
        texts = []
        for name in self._grade.hand_in.files:
            content = self._files.get(name, b"")[:_MAX_REMAINS_BYTES].decode(errors="replace")
            for found in islice(_SOURCE.finditer(content), MAX_CELLS):
                with suppress(ValueError, RecursionError):
                    texts.append(text_in(_JSON.raw_decode(content, found.end())[0]).strip())
        return Markup().join(plain_html(text) for text in dict.fromkeys(texts) if text and text not in given)

    def answer(self, notebook: str, answer_id: str) -> Markup:
        """With the cells that the student added right below it. With no `answer_id`, all that they wrote."""
        shown, is_below = [], False
        for cell in self.cells(notebook):
            is_added = bool(our_metadata(cell).get("added") and typed_source(cell).strip())
            if answer_id:
                is_below = id_of(cell) == answer_id or (is_below and bool(our_metadata(cell).get("added")))
                is_shown = is_below and (is_added or id_of(cell) == answer_id)
            else:
                is_shown = is_added or bool(role_of(cell).get("solution"))
            if is_shown:
                shown.append(cell_html(cell, self._files))
        return Markup().join(shown)

    def whole(self, notebook: str, tests: Collection[str]) -> list[tuple[str, bool, Markup]]:
        """Each cell's grade id, whether it is the student's, and how it looks. Tests come without outputs."""
        return [
            (
                id_of(cell),
                bool(role_of(cell).get("solution") or our_metadata(cell).get("added")),
                cell_html({**cell, "outputs": []} if id_of(cell) in tests else cell, self._files),
            )
            for cell in self.cells(notebook)
        ]
