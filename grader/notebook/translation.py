"""A notebook in another language: its prose, comments and labels are replaced, and its code stays.

Each piece is looked up by its English text. So a piece that a teacher has edited has no translation, and
stays English.
"""

import ast
import copy
import io
import re
import tokenize
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple

from nbformat import NotebookNode

from grader.messages import language, tr, trn
from grader.notebook.cells import WRITTEN_STUBS, is_answer, is_test

Kind = Literal["markdown", "code", "figure"]  # A catalogue has it as the entry's context.
Catalogue = Mapping[tuple[str, str], str]

POINTS = "<points>"  # In a catalogue's headings, so that a teacher can change a question's worth.
_WORTH = re.compile(r"^(#+ .*?)(?:([\d.]+) points?( of extra credit)?|not graded)(?=\)\s*$)", re.MULTILINE)
_LANGUAGE_IN_FILE = re.compile(rb'(?:"# language: |"edition": ?")([a-z]{2,3})\b')
_WORD = re.compile(r"(?<![\\\w.{])(?:[A-Za-z]{3,}(?![\w(])|[A-Za-z]{2} )")
_FORMULA = re.compile(r"\$.*?\$|\{[^{}]*\}")
_FOR_TOOLS = re.compile(r"#+ *(BEGIN |END |noqa|fmt:|type:|NBVAL)")
_CODE_STUB = "# YOUR CODE HERE"
_MAGIC = re.compile(r"^( *)[%!]", re.MULTILINE)
# Strings in these places name something for a program, and are not read by a person.
_TAKE_NAMES = {
    *("check", "hint", "solved", "answered", "progress", "marking_scheme", "getattr", "hasattr", "symbols"),
    *("Symbol", "einsum", "axis", "set_aspect", "set_xscale", "set_yscale", "xscale", "yscale", "device"),
}
_NAMES_A_STYLE = re.compile(
    r"(\w*(colou?r|style|scale|align|coords|weight)s?|c|ec|fc|ha|va|ls|loc|cmap|aspect|layout|marker|fmt|"
    r"reduction|dim|axis|indexing|origin|where|which|projection|histtype|interpolation|share[xy]|arrowprops|bbox)"
)


class Phrase(NamedTuple):
    kind: Kind
    text: str


def read_catalogue(file: Path) -> Catalogue:
    """The pieces of notebooks in a gettext catalogue, without those that are marked as doubtful."""
    from babel.messages.pofile import read_po

    with file.open("rb") as opened:
        entries = [entry for entry in read_po(opened) if entry.context and entry.string and not entry.fuzzy]
    return {(str(entry.context), str(entry.id)): str(entry.string) for entry in entries}


def language_in(notebook: bytes) -> str:
    """Of a notebook's file. The comment in its code lasts where an editor strips the metadata."""
    found = _LANGUAGE_IN_FILE.search(notebook)
    return found[1].decode() if found else "en"


def in_its_language(notebook: NotebookNode) -> AbstractContextManager[None]:
    """For words that are written into an edition's notebook, and so cannot be translated when shown."""
    return language(notebook.metadata.get("grader", {}).get("edition", "en"))


def pieces_of(cell: NotebookNode) -> list[Phrase]:
    """All in a cell that a person reads."""
    pieces = [Phrase("figure", text) for text in _descriptions(cell)]
    if cell.cell_type == "code":
        return [*pieces, *(Phrase("code", cell.source[start:end]) for start, end in _spans(cell))]
    if cell.source.strip() not in ("", WRITTEN_STUBS["en"]):
        pieces.append(Phrase("markdown", _WORTH.sub(rf"\1{POINTS}", cell.source.strip())))
    return pieces


def translated(notebook: NotebookNode, catalogue: Catalogue, code: str) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    with language(code):
        for cell in notebook.cells:
            _translate(cell, catalogue, code)
    notebook.metadata["grader"] = {**notebook.metadata.get("grader", {}), "edition": code}
    for cell in notebook.cells:
        if cell.cell_type == "code" and "grader.checks" in cell.source:
            cell.source = f"# language: {code}\n{cell.source}"
            break
    return notebook


def _translate(cell: NotebookNode, catalogue: Catalogue, code: str) -> None:
    if texts := [catalogue.get(("figure", text), text) for text in _descriptions(cell)]:
        cell.metadata.alt = texts[0] if isinstance(cell.metadata.alt, str) else texts
    if cell.cell_type == "code":
        for start, end in reversed(_spans(cell)):
            text = cell.source[start:end]
            cell.source = cell.source[:start] + catalogue.get(("code", text), text) + cell.source[end:]
    elif cell.source.strip() == WRITTEN_STUBS["en"]:
        cell.source = WRITTEN_STUBS.get(code, WRITTEN_STUBS["en"])
    elif cell.source.strip() and (text := catalogue.get(pieces_of(cell)[-1])):
        for _, points, is_extra in _WORTH.findall(cell.source):
            text = text.replace(POINTS, _worth(points, bool(is_extra)), 1)
        cell.source = text


def with_worth(heading: str, points: float, is_extra: bool) -> str:
    """An English heading that ends in its points, as `### ridge (core, 3 points)` does, with these."""
    with language("en"):
        worth = _worth(f"{points:g}" if points else "", is_extra)
    return _WORTH.sub(lambda found: found[1] + worth, heading)


def _worth(points: str, is_extra: bool) -> str:
    if not points:
        return tr("not graded")
    count = 1 if points == "1" else 2
    if is_extra:
        return trn("{points} point of extra credit", "{points} points of extra credit", count, points=points)
    return trn("{points} point", "{points} points", count, points=points)


def _descriptions(cell: NotebookNode) -> list[str]:
    alt = cell.metadata.get("alt", [])
    return [alt] if isinstance(alt, str) else list(alt)


def _spans(cell: NotebookNode) -> list[tuple[int, int]]:
    """Where a code cell has comments and strings with words in them. A string is taken with its quotes."""
    if is_test(cell):
        return []
    code = _MAGIC.sub(r"\1#", cell.source)
    lines = io.StringIO(code).readlines()
    starts = [0, *accumulate(map(len, lines))]

    def place(line: int | None, byte: int | None) -> int:
        return starts[(line or 1) - 1] + len(lines[(line or 1) - 1].encode()[:byte].decode())

    try:
        # In an answer, any other string may be the answer.
        nodes = _docstrings(ast.parse(code)) if is_answer(cell) else _strings(ast.parse(code))
        strings = [(place(n.lineno, n.col_offset), place(n.end_lineno, n.end_col_offset)) for n in nodes]
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (SyntaxError, tokenize.TokenError):
        return []
    comments: list[tuple[int, int]] = []
    for token in tokens:
        start = starts[token.start[0] - 1] + token.start[1] if token.type == tokenize.COMMENT else -1
        if start < 0 or cell.source[start] != "#" or _FOR_TOOLS.match(token.string):
            continue
        end = start + len(token.string)
        if comments and _continues(code, comments[-1], start) and token.string != _CODE_STUB:
            start = comments.pop()[0]
        comments.append((start, end))
    comments = [span for span in comments if not any(start < span[0] < end for start, end in strings)]
    spans = sorted([*strings, *comments])
    return [(start, end) for start, end in spans if _WORD.search(_FORMULA.sub("", code[start:end]))]


def _continues(code: str, comment: tuple[int, int], start: int) -> bool:
    """Whether the comment at `start` is the next line of one that has its lines to itself."""
    indent = code[code.rfind("\n", 0, comment[0]) + 1 : comment[0]]
    return not indent.strip() and code[comment[1] : start] == f"\n{indent}"


def _docstrings(tree: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            yield node.value


def _strings(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.JoinedStr() | ast.Constant(value=str()):
            yield node
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _TAKE_NAMES:
            pass
        case ast.keyword(arg=str(name)) if _NAMES_A_STYLE.fullmatch(name):
            pass
        case ast.Dict(keys=[ast.Constant(value=str(name)), *_]) if _NAMES_A_STYLE.fullmatch(name):
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child)
