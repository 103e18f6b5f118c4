"""Formgrader shows a notebook unsanitised, with the teacher's rights. This makes one safe to store for it."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from nbformat import NotebookNode, from_dict

from grader.notebook.cells import grading, is_answer
from grader.notebook.markup import Renderer, attachments_of, cleaner, is_added, our_metadata, picture
from grader.notebook.reading import text_of

_CLEANER = cleaner()
# MathJax commands that set a link, a style or an attribute, or that load code.
_ACTIVE_TEX = re.compile(
    r"\\(?=(?:href|url|require|style|class|cssId|data|unicode|mmlToken|bbox)(?![A-Za-z]))"
)
# As entities these mean nothing to Markdown, and the same as before to the browser and MathJax.
_OPAQUE = {ord(character): f"&#{ord(character)};" for character in "\n\r$\\[`*_"}
_CELL_METADATA = ("nbgrader", "grader", "tags", "alt", "deletable", "editable")
_CACHED_CHARS = 10_000


def sanitise(notebook: NotebookNode) -> NotebookNode:
    """A shallow copy. Where a cell's text had to change, `metadata.grader.typed` holds it as it was typed."""
    metadata = {name: value for name, value in notebook.metadata.items() if name != "widgets"}
    cells = [NotebookNode(_cell(cell)) for cell in notebook.cells]
    return NotebookNode(notebook, metadata=NotebookNode(metadata), cells=cells)


def _cell(original: NotebookNode) -> dict[str, Any]:
    metadata = NotebookNode(
        {name: kept for name, kept in original["metadata"].items() if name in _CELL_METADATA}
    )
    cell = {**original, "metadata": metadata}
    if original["cell_type"] == "code":
        return cell | {"outputs": [from_dict(_output(output)) for output in original.get("outputs", [])]}
    if attachments := attachments_of(original):
        cell["attachments"] = from_dict(attachments)
    else:
        cell.pop("attachments", None)
    is_students = is_answer(original) or is_added(original)
    if grading(original).get("locked") and not is_students:
        return cell
    typed = text_of(original["source"])
    if original["cell_type"] == "raw":
        shown = _defused(html.escape(html.unescape(typed), quote=False))
    elif attachments or len(typed) > _CACHED_CHARS:
        shown = _markdown(typed, attachments, is_students)
    else:
        shown = _short_markdown(typed, is_students)
    if shown != typed:
        metadata["grader"] = {"typed": typed, **our_metadata(original)}
    return cell | {"source": shown}


@lru_cache(maxsize=1024)
def _short_markdown(source: str, is_students: bool) -> str:
    return _markdown(source, {}, is_students)


def _markdown(source: str, attachments: dict[str, dict[str, str]], is_students: bool) -> str:
    """The source itself if Formgrader would make nothing but harmless HTML of it, else the cleaned HTML."""
    # A heading's anchor takes its text as its id, which could be the id of a box for marks.
    renderer = Renderer(attachments, anchors=is_students)
    rendered = renderer.to_html(source)
    if not renderer.departs and _spelled_alike(_html(rendered)) == _spelled_alike(rendered):
        return source
    # One line in a div is one block of HTML to Markdown, which passes it on untouched.
    return f"<div>{_html(Renderer(attachments).to_html(source)).translate(_OPAQUE)}</div>"


def _spelled_alike(markup: str) -> str:
    return markup.replace("&quot;", '"').replace("&nbsp;", "\xa0").replace(" />", ">")


def _html(markup: str) -> str:
    return _defused(_CLEANER.clean(markup))


def _defused(text: str) -> str:
    return _ACTIVE_TEX.sub("\\\\\N{WORD JOINER}", text)


def _output(output: Mapping[str, Any]) -> Mapping[str, Any]:
    if "data" not in output:
        return output  # Streams and tracebacks are escaped when they are shown.
    given, data, metadata = output["data"], {}, {}
    if best := picture(given, svg_is_text=True):
        mime, data[mime] = best
        size = output.get("metadata", {}).get(mime)
        if isinstance(size, Mapping):
            metadata[mime] = {side: size[side] for side in ("width", "height") if type(size.get(side)) is int}
    elif markup := _html(text_of(given.get("text/html"))).strip():
        data["text/html"] = markup
    elif markdown := text_of(given.get("text/markdown")):
        data["text/html"] = _html(Renderer({}).to_html(markdown))
    elif tex := text_of(given.get("text/latex")):
        data["text/html"] = _html(html.escape(tex))
    data["text/plain"] = text_of(given.get("text/plain"))
    return {**output, "data": data, "metadata": metadata}
