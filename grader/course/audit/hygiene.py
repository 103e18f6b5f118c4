"""Faults that show in a solution notebook's text: above all, ways for CI to pass without running a cell."""

import ast
import builtins
import re
import textwrap
from collections.abc import Collection, Iterator

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from grader.course.release import AssignmentSource
from grader.messages import tr
from grader.notebook.cells import grading, tags_of
from grader.notebook.schemes import scheme_of
from grader.notebook.translation import pieces_of, read_catalogue

_EXCUSING_TAGS = {"nbval-skip", "nbval-raises-exception", "raises-exception", "skip-execution"}
_EXCUSING_COMMENT = re.compile(r"#\s*(NBVAL_SKIP|NBVAL_RAISES_EXCEPTION)")


def hygiene_faults(name: str, solution: NotebookNode) -> Iterator[str]:
    for place, cell in enumerate(solution.cells, 1):
        where = {"file": f"{name}.ipynb", "cell": cell.get("id", place)}
        tags = set(tags_of(cell))
        if cell.cell_type == "code":
            for excuse in sorted(tags & _EXCUSING_TAGS) + _EXCUSING_COMMENT.findall(cell.source):
                yield tr(
                    "{file}, cell {cell}: with {excuse}, nbval passes it whatever it does. Remove that.",
                    excuse=excuse,
                    **where,
                )
        if "threshold" in tags and not _asserts(cell):
            yield tr("{file}, cell {cell}: a threshold cell must be plain Python with an assert.", **where)
        if tags & {"demo", "threshold"} and grading(cell):
            yield tr("{file}, cell {cell}: a demo or threshold cell cannot be an nbgrader cell too.", **where)


def hygiene_notes(name: str, solution: NotebookNode, supplied: Collection[str]) -> Iterator[str]:
    """`supplied` are the functions that a check defines, if the notebook does not."""
    if any(cell.get("outputs") for cell in solution.cells):
        yield tr("{file} is saved with outputs. The release clears them.", file=f"{name}.ipynb")
    for cell in solution.cells:
        items, points = scheme_of(cell).items if grading(cell) else (), grading(cell).get("points", 0)
        if 0 < (total := sum(item.points for item in items if item.points > 0)) < points - 1e-9:
            yield tr(
                "{question}: its marking scheme gives {total:g} of its {points:g} points.",
                question=grading(cell)["grade_id"],
                total=total,
                points=points,
            )
    if names := sorted(_undefined(solution).difference(supplied)):
        yield tr(
            "{file} uses {names}, which none of its cells defines. Is a cell missing?",
            file=f"{name}.ipynb",
            names=", ".join(names),
        )


def translation_notes(source: AssignmentSource) -> Iterator[str]:
    """The cells that students get in English, as after a teacher's edit."""
    for code, file in source.catalogues.items():
        catalogue = read_catalogue(file)
        for name, notebook in source.notebooks.items():
            for place, cell in enumerate(notebook.cells, 1):
                if missing := [piece.text for piece in pieces_of(cell) if piece not in catalogue]:
                    yield tr(
                        "{file}, cell {cell}, stays English in the edition {language}: "
                        "`{text}` has no translation.",
                        file=f"{name}.ipynb",
                        cell=cell.get("id", place),
                        language=code,
                        text=textwrap.shorten(missing[0], 60, placeholder=" …"),
                    )


def _undefined(solution: NotebookNode) -> set[str]:
    """What splitting a chapter leaves behind. Grading skips the demonstrations, so it would not show."""
    sources = [cell.source for cell in solution.cells if cell.cell_type == "code"]
    code = "\n".join(map(TransformerManager().transform_cell, sources))
    if re.search(r"import \*|run_\w+_magic\('(?!matplotlib|config)", code):
        return set()  # These may define anything.
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return set()
    read = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for part in ("name", "asname", "arg"):
        bound |= {str(getattr(node, part, "")).partition(".")[0] for node in nodes}
    return set(read) - bound - {*dir(builtins), "display", "get_ipython"}


def _asserts(cell: NotebookNode) -> bool:
    """That one of its asserts also runs is for the pytest plug-in to see."""
    try:
        nodes = ast.walk(ast.parse(cell.source if cell.cell_type == "code" else ""))
    except SyntaxError:  # A cell magic may or may not run what follows it.
        return False
    return any(isinstance(node, ast.Assert) for node in nodes)
