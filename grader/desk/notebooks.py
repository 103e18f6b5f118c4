"""What a marker reads: the question from the source, and the answer from the notebook that was graded."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from grader.course.folder import Course
from grader.notebook.cells import grade_id_of, grading, is_answer, is_live
from grader.notebook.markup import attachments_of, is_added, typed_source
from grader.notebook.reading import MAX_CELLS, read_notebooks, text_of
from grader.notebook.schemes import Scheme, model_answer, scheme_of
from grader.pages.rendering import Files, cell_html, code_html, files_in, plain_html, prose_html, source_html
from grader.pages.stored import files_beside, graded_cells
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


class TeachersNotebooks:
    """An assignment's source as it is saved now."""

    def __init__(self, folder: Path) -> None:
        notebooks = {}
        with suppress(ValueError):  # The teacher is in the middle of an edit.
            notebooks = read_notebooks(folder)
        cells = [cell for notebook in notebooks.values() for cell in notebook.cells]
        self.given_texts = {cell.source.strip() for cell in cells if not is_answer(cell)}
        self.asked = cache(partial(_asked_in, notebooks, files_in(folder)))


def _asked_in(source: Mapping[str, NotebookNode], files: Files, question: Question) -> Asked:
    name, grade_id = question.cell
    cells = source[name].cells if name in source else []
    places = {grading(cell).get("grade_id"): place for place, cell in enumerate(cells)}
    if grade_id not in places:
        return Asked()
    cell = cells[places[grade_id]]
    if question.kind == "task":
        return Asked(source_html(cell, model_answer(cell.source), files), scheme=scheme_of(cell))
    answers = [place for place in range(places[grade_id] + 1) if is_answer(cells[place])]
    test = code_html(cell.source) if question.kind == "test" else Markup()
    if not answers:
        return Asked(test=test, scheme=scheme_of(cell))
    place = named if test and (named := places.get(exercise_name(grade_id))) in answers else answers[-1]
    answer = cells[place]
    return Asked(
        prompt=_prompt(cells[:place], files),
        model=source_html(answer, model_answer(answer.source), files),
        test=test,
        scheme=scheme_of(cell),
        answer_id=grading(answer)["grade_id"],
    )


def _prompt(above: Sequence[NotebookNode], files: Files) -> Markup:
    """The prose above an answer, from its last heading on."""
    for cell in reversed(above):
        if is_answer(cell) or grading(cell).get("grade"):
            break
        if cell.cell_type == "markdown" and not is_live(cell):
            lines, start, is_code = model_answer(cell.source).split("\n"), 0, False
            for place, line in enumerate(lines):
                is_code ^= line.startswith("```")
                start = place if line.startswith("#") and not is_code else start
            return prose_html("\n".join(lines[start:]), attachments_of(cell), files)
    return Markup()


class MarkedWork:
    """One student's notebooks as they were graded, and the files beside them."""

    def __init__(self, course: Course, grade: StudentGrade) -> None:
        self._course, self._grade = course, grade
        self._files = files_beside(course, grade)

    def cells(self, notebook: str) -> list[dict[str, Any]]:
        return graded_cells(self._course, self._grade, notebook)

    def text(self, notebook: str, answer_id: str) -> str:
        return next(
            (typed_source(cell) for cell in self.cells(notebook) if grade_id_of(cell) == answer_id != ""), ""
        )

    def remains(self, given: Collection[str]) -> Markup:
        """Of unreadable work: the text of each cell that is still whole, unless it is among the `given`."""
        texts = []
        for name in self._grade.hand_in.files:
            content = (self._files(name) or b"")[:_MAX_REMAINS_BYTES].decode(errors="replace")
            for found in islice(_SOURCE.finditer(content), MAX_CELLS):
                with suppress(ValueError, RecursionError):
                    texts.append(text_of(_JSON.raw_decode(content, found.end())[0]).strip())
        return Markup().join(plain_html(text) for text in dict.fromkeys(texts) if text and text not in given)

    def answer(self, notebook: str, answer_id: str) -> Markup:
        """With the cells that the student added right below it. With no `answer_id`, all that they wrote."""
        cells = self.cells(notebook)
        if answer_id:
            onward = list(dropwhile(lambda cell: grade_id_of(cell) != answer_id, cells))
            cells = [*onward[:1], *takewhile(is_added, onward[1:])]
        return Markup().join(
            cell_html(cell, self._files)
            for cell in cells
            if is_answer(cell) or (is_added(cell) and typed_source(cell).strip())
        )

    def whole(self, notebook: str, tests: Collection[str]) -> list[tuple[str, bool, Markup]]:
        """Each cell's grade id, whether it is the student's, and how it looks. Tests come without outputs."""
        return [
            (
                grade_id_of(cell),
                is_answer(cell) or is_added(cell),
                cell_html({**cell, "outputs": []} if grade_id_of(cell) in tests else cell, self._files),
            )
            for cell in self.cells(notebook)
        ]
