"""What students do to their notebooks, for the demo, the tests and the benchmarks.

A recoverable edit takes a filled-in notebook and returns a new one that must get the same score. The edits
compose in any order; one that finds nothing to work on returns the notebook as it was.
"""

import ast
import copy
import re
from collections.abc import Callable, Mapping
from random import Random

from nbformat import NotebookNode, from_dict

from grader.notebook.cells import grading, is_answer

Cells = list[NotebookNode]
Edit = Callable[[NotebookNode, Random], None]

_CHECK = re.compile(r'check\("\w+"\)')


def _duplicate_cell(notebook: NotebookNode, rng: Random) -> None:
    for index in _one(rng, _where(notebook, lambda cell: "def " in cell.source or bool(grading(cell)))):
        notebook.cells.insert(index + 1, _copy_of(notebook.cells[index], rng))


def _split_answer(notebook: NotebookNode, rng: Random) -> None:
    """In the middle of the function. JupyterLab gives both halves the cell's metadata."""
    for index in _one(rng, _answers(notebook)):
        cell = notebook.cells[index]
        lines = cell.source.split("\n")
        function = _functions(cell)[0]
        cut = rng.choice(range(function.lineno, function.end_lineno or 0) or [len(lines)])
        lower = _copy_of(cell, rng)
        cell.source, lower.source = "\n".join(lines[:cut]).rstrip("\n"), "\n".join(lines[cut:]).lstrip("\n")
        notebook.cells.insert(index + 1, lower)


def _merge_cells(notebook: NotebookNode, rng: Random) -> None:
    """An answer with the cell above or below. The cell that was selected keeps its type and metadata."""
    cells = notebook.cells
    pairs = [top for index in _answers(notebook) for top in (index - 1, index) if 0 <= top < len(cells) - 1]
    for top in _one(rng, [top for top in pairs if all(_can_merge(notebook, top + n) for n in (0, 1))]):
        merged = rng.choice(cells[top : top + 2])
        merged.source = f"{cells[top].source}\n\n{cells[top + 1].source}"
        cells[top : top + 2] = [merged]


def _delete_given_cell(notebook: NotebookNode, rng: Random) -> None:
    def is_given(cell: NotebookNode) -> bool:
        if _tree(cell) is None or re.search(r"\b(def|import) ", cell.source):
            return False
        is_locked = grading(cell).get("locked") or _CHECK.fullmatch(cell.source)
        return bool(is_locked) or "demo" in cell.metadata.get("tags", ())

    for index in _one(rng, [index for index in _where(notebook, is_given) if _is_whole(notebook, index)]):
        del notebook.cells[index]


def _move_cell(notebook: NotebookNode, rng: Random) -> None:
    checks = _where(notebook, lambda cell: bool(_CHECK.fullmatch(cell.source)))
    for index in _one(rng, _answers(notebook) + checks):
        _insert_anywhere(notebook, notebook.cells.pop(index), rng)


def _answer_as_markdown(notebook: NotebookNode, rng: Random) -> None:
    for index in _one(rng, _answers(notebook)):
        cell = notebook.cells[index]
        cell.cell_type = rng.choice(["markdown", "raw"])
        del cell["outputs"], cell["execution_count"]
        if cell.cell_type == "markdown" and rng.random() < 0.5:
            cell.source = f"```python\n{cell.source}\n```"


def _answer_in_new_cell(notebook: NotebookNode, rng: Random) -> None:
    """Above or below the stub, which is left standing."""
    for index in _one(rng, _answers(notebook)):
        cell = notebook.cells[index]
        function = _functions(cell)[0]
        if len(getattr(_tree(cell), "body", ())) == 1:
            notebook.cells.insert(index + rng.randint(0, 1), _new_cell("code", cell.source, rng))
            signature = f"def {function.name}({ast.unparse(function.args)}):"
            cell.source = f"{signature}\n    # YOUR CODE HERE\n    raise NotImplementedError()"


def _written_answer_in_new_cell(notebook: NotebookNode, rng: Random) -> None:
    for index in _one(rng, _where(notebook, _is_written_answer)):
        cell = notebook.cells[index]
        notebook.cells.insert(index + 1, _new_cell("markdown", cell.source, rng))
        cell.source = "YOUR ANSWER HERE"


def _written_answer_in_prompt(notebook: NotebookNode, rng: Random) -> None:
    cells = notebook.cells
    below_prose = [
        n for n in _where(notebook, _is_written_answer) if n and cells[n - 1].cell_type == "markdown"
    ]
    for index in _one(rng, [n for n in below_prose if not _is_written_answer(cells[n - 1])]):
        cells[index - 1].source += f"\n\n{cells.pop(index).source}"


def _add_scratch_cell(notebook: NotebookNode, rng: Random) -> None:
    scratch = [
        "import math",
        "def halve(value):\n    return value / 2",
        "print(2 + 2)",
        "# to do: read again",
    ]
    _insert_anywhere(notebook, _new_cell("code", rng.choice(scratch), rng), rng)


def _import_in_locked_cell(notebook: NotebookNode, rng: Random) -> None:
    for index in _one(rng, _where(notebook, lambda cell: bool(grading(cell).get("locked") and _tree(cell)))):
        notebook.cells[index].source = f"import itertools\n{notebook.cells[index].source}"


def _strip_metadata(notebook: NotebookNode, rng: Random) -> None:
    for cell in notebook.cells:
        cell.metadata = NotebookNode()


def _save_in_colab(notebook: NotebookNode, rng: Random) -> None:
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook.update(nbformat_minor=0, metadata=from_dict({"colab": {"provenance": []}, "kernelspec": kernel}))
    for cell in notebook.cells:
        cell.metadata = NotebookNode(id=cell.pop("id", None) or _new_id(rng))


def _paste_into_new_notebook(notebook: NotebookNode, rng: Random) -> None:
    cells = [_new_cell(cell.cell_type, cell.source, rng) for cell in notebook.cells]
    notebook.update(nbformat_minor=5, metadata=NotebookNode(), cells=cells)


def _change_kernel(notebook: NotebookNode, rng: Random) -> None:
    notebook.metadata.kernelspec = NotebookNode(name="conda-env-dl-py", display_name="dl", language="python")


def _reword_as_older_release(notebook: NotebookNode, rng: Random) -> None:
    """An earlier release had other cell ids, and another sentence under the title."""
    for cell in notebook.cells:
        if "id" in cell:
            cell.id = _new_id(rng)
    title = notebook.cells[0]
    if title.cell_type == "markdown" and title.source.startswith("# ") and "def " not in title.source:
        title.source += "\n\nThis is a draft."


def _pure(edit: Edit) -> Callable[[NotebookNode, Random], NotebookNode]:
    def apply(notebook: NotebookNode, rng: Random) -> NotebookNode:
        edited = copy.copy(notebook)
        edited.metadata = from_dict(notebook.metadata)
        edited.cells = [copy.copy(cell) for cell in notebook.cells]
        edit(edited, rng)
        return edited

    return apply


RECOVERABLE: Mapping[str, Callable[[NotebookNode, Random], NotebookNode]] = {
    "duplicated cell": _pure(_duplicate_cell),
    "split answer": _pure(_split_answer),
    "merged cells": _pure(_merge_cells),
    "deleted cell": _pure(_delete_given_cell),
    "moved cell": _pure(_move_cell),
    "answer as Markdown": _pure(_answer_as_markdown),
    "answer in a new cell": _pure(_answer_in_new_cell),
    "written answer in a new cell": _pure(_written_answer_in_new_cell),
    "written answer in the prompt": _pure(_written_answer_in_prompt),
    "scratch cell": _pure(_add_scratch_cell),
    "import in a locked cell": _pure(_import_in_locked_cell),
    "stripped metadata": _pure(_strip_metadata),
    "saved in Colab": _pure(_save_in_colab),
    "pasted into a new notebook": _pure(_paste_into_new_notebook),
    "another kernel": _pure(_change_kernel),
    "older release": _pure(_reword_as_older_release),
}

UNREADABLE: Mapping[str, Callable[[bytes], bytes]] = {
    "truncated": lambda data: data[: len(data) * 2 // 3],
    "empty": lambda data: b"",
    "conflict markers": lambda data: b"<<<<<<< HEAD\n%b\n=======\n%b\n>>>>>>> origin/main\n" % (data, data),
    "saved as a web page": lambda data: b"<!DOCTYPE html>\n<html><body>Sample</body></html>\n",
    "printed as a PDF": lambda data: b"%PDF-1.7\n%%EOF\n",
}


def _one(rng: Random, indices: list[int]) -> list[int]:
    return [rng.choice(indices)] if indices else []


def _where(notebook: NotebookNode, test: Callable[[NotebookNode], bool]) -> list[int]:
    return [index for index, cell in enumerate(notebook.cells) if test(cell)]


def _tree(cell: NotebookNode) -> ast.Module | None:
    try:
        return ast.parse(cell.source) if cell.cell_type == "code" else None
    except SyntaxError:
        return None


def _functions(cell: NotebookNode) -> list[ast.FunctionDef]:
    tree = _tree(cell) if "def " in cell.source else None
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)] if tree else []


def _answers(notebook: NotebookNode) -> list[int]:
    """The cells that hold a whole answer. Once metadata is gone, an answer is a function that is checked."""
    text = "\n".join(cell.source for cell in notebook.cells)

    def holds_answer(cell: NotebookNode) -> bool:
        names = [function.name for function in _functions(cell)]
        return bool(names) and (is_answer(cell) or f'check("{names[0]}")' in text)

    return [index for index in _where(notebook, holds_answer) if _is_whole(notebook, index)]


def _is_written_answer(cell: NotebookNode) -> bool:
    is_marked = is_answer(cell) and grading(cell).get("grade")
    is_prose = cell.cell_type == "markdown" and "def " not in cell.source
    return bool(is_marked) and is_prose and cell.source != "YOUR ANSWER HERE"


def _is_lower_half(cell: NotebookNode) -> bool:
    return cell.source[:1] in (" ", ")", "]", "}") or (cell.cell_type == "code" and _tree(cell) is None)


def _is_whole(notebook: NotebookNode, index: int) -> bool:
    return not any(map(_is_lower_half, notebook.cells[index : index + 2]))


def _can_merge(notebook: NotebookNode, index: int) -> bool:
    """Prose of the student's own, or fenced code, cannot be told from code once they share a cell."""
    cell = notebook.cells[index]
    if cell.cell_type == "code":
        return _is_whole(notebook, index)
    is_prompt = cell.source.startswith("#") and index + 1 in _answers(notebook)
    return is_prompt and not is_answer(cell)


def _insert_anywhere(notebook: NotebookNode, cell: NotebookNode, rng: Random) -> None:
    places = _where(notebook, lambda below: not _is_lower_half(below))
    notebook.cells.insert(rng.choice([*places, len(notebook.cells)]), cell)


def _new_id(rng: Random) -> str:
    return f"{rng.getrandbits(48):012x}"


def _new_cell(kind: str, source: str, rng: Random) -> NotebookNode:
    cell = NotebookNode(cell_type=kind, id=_new_id(rng), metadata=NotebookNode(), source=source)
    if kind == "code":
        cell.update(outputs=[], execution_count=None)
    return cell


def _copy_of(cell: NotebookNode, rng: Random) -> NotebookNode:
    twin = _new_cell(cell.cell_type, cell.source, rng)
    twin.metadata = from_dict(cell.metadata)
    return twin
