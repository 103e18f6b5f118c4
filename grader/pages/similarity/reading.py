"""From notebooks as they were handed in to what is compared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from nbformat import NotebookNode, from_dict

from grader.engine.results import CellResult
from grader.notebook.cells import grade_id_of, grading, is_answer, is_test
from grader.notebook.markup import is_added, typed_source
from grader.notebook.reading import parse, text_of
from grader.notebook.repair import repair
from grader.pages.similarity.work import Text, Work
from grader.pages.verdicts import exercise_name

MAX_ADDED = 200  # Cells of one student. The rest are not compared.

Notebooks = Mapping[str, NotebookNode]


def given_texts(release: Notebooks) -> list[Text]:
    return [_text(cell, cell.source) for notebook in release.values() for cell in notebook.cells]


def read_work(
    student: str,
    handed_in: Mapping[str, bytes],
    release: Notebooks,
    graded: Mapping[str, bytes],
    results: Sequence[CellResult] = (),
    group: str = "",
) -> Work:
    """The answers are those that grading found, or would find. Each notebook goes by the release's name."""
    answers, added = {}, []
    ids: dict[str, Text] = {}
    mistakes: dict[str, str] = {}
    for name in sorted(handed_in.keys() & release.keys()):
        prefix = f"{name}: " if len(release) > 1 else ""
        notebook = parse(handed_in[name], name)
        found = (
            parse(graded[name], name)
            if name in graded
            else repair(from_dict(notebook), release[name]).notebook
        )
        for cell in found["cells"]:
            if is_answer(cell):
                answers[prefix + grade_id_of(cell)] = _text(cell, typed_source(cell))
            elif is_added(cell):
                added.append(_text(cell, typed_source(cell)))
        ids.update(_own_ids(notebook["cells"], release[name]))
        tested = dict(_tested(release[name]))
        for result in results:
            if result.notebook == name and result.mistake and result.grade_id in tested:
                mistakes.setdefault(prefix + tested[result.grade_id], result.mistake)
    return Work(student, answers, tuple(added[:MAX_ADDED]), ids, mistakes, group)


def _own_ids(cells: Iterable[Mapping[str, Any]], release: NotebookNode) -> Iterator[tuple[str, Text]]:
    """Of cells as handed in, since repair numbers them anew. Jupyter adds an empty one at the end unasked."""
    released_ids = {cell.get("id") for cell in release["cells"]}
    released_texts = {cell["source"].strip() for cell in release["cells"]} - {""}
    for cell in cells:
        # Colab keeps a cell's id in its metadata.
        names = {text_of(cell.get("id")), text_of(cell["metadata"].get("id"))} - {""}
        is_released = grading(cell) or cell["source"].strip() in released_texts
        if not is_released and not names & released_ids:
            yield from ((name, _text(cell, cell["source"])) for name in names)


def _tested(release: NotebookNode) -> Iterator[tuple[str, str]]:
    """Each test, with the answer that it is named for, or else the last one above it."""
    answers = {grading(cell)["grade_id"] for cell in release.cells if is_answer(cell)}
    latest = ""
    for cell in release.cells:
        grade_id = grade_id_of(cell)
        if grade_id in answers:
            latest = grade_id
        elif is_test(cell):
            yield grade_id, name if (name := exercise_name(grade_id)) in answers else latest


def _text(cell: Mapping[str, Any], source: str) -> Text:
    return Text(source, cell["cell_type"] == "code")
