"""An assignment in the languages that its `locale/` folder has catalogues for.

An edition has the English release's files, with translated notebooks and the messages of its public checks.
"""

import ast
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from grader.layout import LOCALE_FOLDER
from grader.notebook.cells import grading
from grader.notebook.translation import read_catalogue, translated

_PROSE = re.compile(r"[A-Za-z]{2}\S* \S*[A-Za-z]{2}|\} [a-z]{2}|[A-Za-z]{2} \{")
_TAKE_NO_PROSE = {"raises", "compile", "search", "match", "fullmatch", "findall", "sub", "einsum", "symbols"}
_NO_PROSE = re.compile(r"^\^|\\[.(SswdD]|_grader_")  # A pattern, or code.


def catalogues_in(source: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted((source / LOCALE_FOLDER).glob("[!.]*.po"))}


def translated_notebooks(notebooks: Mapping[str, NotebookNode], file: Path) -> dict[str, NotebookNode]:
    catalogue = read_catalogue(file)
    edition = {name: translated(notebook, catalogue, file.stem) for name, notebook in notebooks.items()}
    for cell in (cell for notebook in edition.values() for cell in notebook.cells):
        if "checksum" in grading(cell):  # By these, nbgrader and repair know a cell that nobody has changed.
            grading(cell)["checksum"] = compute_checksum(cell)
    return edition


def sentences_in(code: bytes) -> Iterator[str]:
    """The strings of a file of checks that a learner may read: any with two words, but for docstrings."""
    pending: list[ast.AST] = [ast.parse(code)]
    while pending:
        match node := pending.pop():
            case ast.Constant(value=str(text)) if _PROSE.search(text) and not _NO_PROSE.search(text):
                yield text
            case ast.Expr(value=ast.Constant()) | ast.JoinedStr():
                pass
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _TAKE_NO_PROSE:
                pass
            case _:
                pending += reversed(list(ast.iter_child_nodes(node)))


def public_catalogue(file: Path, handed_out: Mapping[str, bytes]) -> bytes:
    """Only what the handed-out checks say in English. The whole has model answers and private replies."""
    from babel.messages.pofile import read_po, write_po

    public = {
        text for name, code in handed_out.items() if name.endswith(".py") for text in sentences_in(code)
    }
    catalogue = read_po(io.BytesIO(file.read_bytes()))
    for entry in list(catalogue):
        if entry.id and (entry.context or entry.id not in public):
            catalogue.delete(entry.id, entry.context)
    write_po(content := io.BytesIO(), catalogue, width=0, no_location=True, ignore_obsolete=True)
    return content.getvalue()
